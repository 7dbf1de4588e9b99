//! Sets each piece of text against the scene at all the places where it may be. It is seen if it is seen at any.

use std::ops::Range;

use docmoat_layout::geometry::Bounds;

use super::galley::Galley;
use super::places::{Bearing, Place, Shape, Sheet, Stretch, Tier, Word};
use crate::caps;
use crate::prose::Page;
use crate::scene::{Scene, Stance};
use crate::style::{Medium, Paint, Surface};

/// The most places that are tried to each side of the likeliest, down the page.
const MOST_STEPS: f32 = 24.0;
/// The most that are tried each way within a word's own area.
const MOST_TILES: f32 = 8.0;
const SWAYS: [f32; 5] = [0.0, 1.0, 0.5, 0.25, 0.75];
const COARSE_SLACKS: [f32; 6] = [-1.0, 1.0, -0.5, 0.5, -0.25, 0.25];
/// With a greater error than this, a place says little about where on its page a text is.
const LOOSE_SHARE_OF_PAGE: f32 = 0.15;
/// What sampling one shape under one tile costs, against testing its bounds.
const SAMPLING_STEPS: usize = 16;

/// What a survey has found, by the number of each run.
#[derive(Default)]
pub(super) struct Verdicts {
    is_placed: Vec<bool>,
    /// With the last run first. Letters are counted, since a pass may collapse blanks differently.
    unseen: Vec<(usize, Range<usize>)>,
    next_run: usize,
}

impl Verdicts {
    /// The bytes of the next run that cannot be seen, if it was placed.
    pub fn next(&mut self, text: &str) -> Option<Vec<Range<usize>>> {
        let run = self.next_run;
        self.next_run += 1;
        let mut letters = text.char_indices().filter(|(_, letter)| !letter.is_whitespace()).enumerate().peekable();
        let mut unseen = Vec::new();
        while let Some((_, wanted)) = self.unseen.pop_if(|last| last.0 == run) {
            let passed = std::iter::from_fn(|| letters.next_if(|(index, _)| *index < wanted.end));
            let bytes =
                passed.skip_while(|(index, _)| *index < wanted.start).map(|(_, (at, it))| at..at + it.len_utf8());
            unseen.extend(bytes.reduce(|first, last| first.start..last.end));
        }
        self.is_placed.get(run)?.then_some(unseen)
    }
}

pub(super) fn letters(text: &str) -> usize {
    text.chars().filter(|character| !character.is_whitespace()).count()
}

pub(super) struct Judge<'g> {
    galley: &'g Galley,
    is_placed: Vec<bool>,
    /// Runs, with bytes of the galley's text.
    unseen: Vec<(usize, Range<usize>)>,
    steps_left: usize,
    has_given_up: bool,
}

/// A shape that may touch a word.
#[derive(Clone, Copy)]
struct Neighbour<'s, 'r> {
    shape: &'s Shape<'r>,
    is_sure: bool,
    /// For a shape that all pages of a kind have.
    page: Option<Page>,
}

/// One guess at how the text was set.
#[derive(Clone, Copy)]
struct Guess {
    slack: f32,
    sway: f32,
    shows_unsure: bool,
    later_page: Page,
}

impl<'g> Judge<'g> {
    pub fn new(galley: &'g Galley) -> Self {
        let is_placed = vec![false; galley.runs.len()];
        Self { galley, is_placed, unseen: Vec::new(), steps_left: caps::SCENE_STEPS, has_given_up: false }
    }

    /// Withholds all text from here on.
    pub fn give_up(&mut self) {
        self.has_given_up = true;
    }

    pub fn finish(mut self) -> Verdicts {
        self.unseen.sort_by_key(|(run, bytes)| (*run, bytes.start));
        let (mut unseen, mut counted) = (Vec::<(usize, Range<usize>)>::new(), (usize::MAX, 0, 0));
        for (run, bytes) in self.unseen {
            let (from, before) =
                if counted.0 == run { (counted.1, counted.2) } else { (self.galley.runs[run].text.start, 0) };
            let start = before + letters(&self.galley.text[from.min(bytes.start)..bytes.start]);
            let end = start + letters(&self.galley.text[bytes.clone()]);
            counted = (run, bytes.end, end);
            match unseen.last_mut() {
                Some((last, letters)) if *last == run && letters.end == start => letters.end = end,
                _ => unseen.push((run, start..end)),
            }
        }
        unseen.reverse();
        Verdicts { is_placed: self.is_placed, unseen, next_run: 0 }
    }

    /// Judges the words of a stretch. The body hides a header's text only if it does so on the `only_page`.
    pub fn settle<'r>(
        &mut self,
        stretch: &Stretch,
        words: Vec<Word>,
        mut shapes: Vec<Shape<'r>>,
        sheets: &mut [Sheet<'r>; 3],
        is_only_page: bool,
    ) {
        shapes.sort_by(|one, other| one.place.spot.y.total_cmp(&other.place.spot.y));
        let (overlapping, others): (Vec<_>, Vec<_>) =
            shapes.into_iter().partition(|it| it.bearing == Bearing::Overlaps);
        for sheet in sheets.iter_mut() {
            let covers = if is_only_page { overlapping.as_slice() } else { &[] };
            for word in std::mem::take(&mut sheet.words) {
                let covers = covers.iter().filter(|shape| shape.place.tier == Tier::InFront);
                self.judge(
                    &word,
                    stretch,
                    sheet.shapes.len() + overlapping.len(),
                    sheet.shapes.iter().chain(covers).map(|it| (it, None)),
                );
            }
        }
        let on_sheets = sheets.iter().zip([Page::First, Page::Usual, Page::Even]);
        let on_sheets = on_sheets.flat_map(|(sheet, page)| sheet.shapes.iter().map(move |shape| (shape, Some(page))));
        let common: usize = sheets.iter().map(|sheet| sheet.shapes.len()).sum();
        for word in &words {
            let others = if word.place.group == Place::BODY_GROUP { &[] } else { within_reach(&others, word, stretch) };
            let overlapping = within_reach(&overlapping, word, stretch);
            let shapes = overlapping.iter().chain(others).map(|shape| (shape, None)).chain(on_sheets.clone());
            self.judge(word, stretch, common + overlapping.len() + others.len(), shapes);
        }
    }

    fn judge<'s, 'r: 's>(
        &mut self,
        word: &Word,
        stretch: &Stretch,
        count: usize,
        shapes: impl Iterator<Item = (&'s Shape<'r>, Option<Page>)>,
    ) {
        self.is_placed[word.run] = true;
        self.steps_left = self.steps_left.saturating_add(caps::SCENE_STEPS_FOR_TEXT);
        let is_seen = !word.is_cut_off && !self.has_given_up && self.spend(count).is_some() && {
            let across = |bounds: Bounds, place: &Place| (bounds.left + place.sway[0], bounds.right + place.sway[1]);
            let (left, right) = across(word.area, &word.place);
            let beside = shapes.filter(|(shape, _)| {
                let (start, end) = across(shape.bounds, &shape.place);
                start < right && left < end
            });
            let neighbour = |(shape, page): (&'s Shape<'r>, _)| {
                let is_sure = shape.is_sure_for(&word.place)?;
                (is_sure || shape.place.depth() < word.place.depth()).then_some(Neighbour { shape, is_sure, page })
            };
            let mut near: Vec<_> = beside.filter_map(neighbour).collect();
            near.sort_by_key(|near| near.shape.place.depth());
            self.is_seen(word, stretch, &near) == Some(true)
        };
        if !is_seen {
            self.unseen.push((word.run, word.text.clone()));
        }
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    /// `None` if the budget is spent.
    fn is_seen(&mut self, word: &Word, stretch: &Stretch, near: &[Neighbour]) -> Option<bool> {
        let places = || near.iter().map(|near| &near.shape.place).chain([&word.place]);
        let drift = places().map(|place| place.spot.drift).fold(0.0, f32::max);
        // Half a page each way reaches every height on a page.
        let reach = (stretch.capacity() / 2.0 / drift).min(1.0);
        let steps = if near.is_empty() { 0.0 } else { (drift * reach / word.size[1]).ceil().min(MOST_STEPS) };
        let fine = (1..=steps as u32).flat_map(|step| [-reach, reach].map(|end| end * step as f32 / steps));
        let coarse = COARSE_SLACKS.into_iter().take(if reach < 1.0 || near.is_empty() { usize::MAX } else { 0 });
        let choices = |has_choice: bool, all: usize| if has_choice { all } else { 1 };
        let sways = choices(places().any(|place| place.sway[0] != place.sway[1]), SWAYS.len());
        let presences = choices(near.iter().any(|near| !near.is_sure), 2);
        let pages = choices(near.iter().any(|near| near.page.is_some()), 2);
        // Text whose height on the page is unknown could lie on any header's logo, which proves nothing.
        let needs_most = pages > 1
            && drift > LOOSE_SHARE_OF_PAGE * stretch.capacity()
            && !self.galley.runs[word.run].is_seen_on(Surface::of(Paint::WHITE));
        if needs_most {
            let own: Vec<_> = near.iter().filter(|near| near.page.is_none()).copied().collect();
            if self.is_seen(word, stretch, &own)? {
                return Some(true);
            }
        }
        let slacks = [0.0].into_iter().chain(fine).chain(coarse);
        let mut needed = if needs_most { slacks.clone().count().div_ceil(2) } else { 1 };
        'slacks: for slack in slacks {
            for &sway in &SWAYS[..sways] {
                for &shows_unsure in &[true, false][..presences] {
                    for &later_page in &[Page::Usual, Page::Even][..pages] {
                        if self.is_seen_if(Guess { slack, sway, shows_unsure, later_page }, word, stretch, near)? {
                            needed -= 1;
                            if needed == 0 {
                                return Some(true);
                            }
                            continue 'slacks;
                        }
                    }
                }
            }
        }
        Some(false)
    }

    fn is_seen_if(&mut self, guess: Guess, word: &Word, stretch: &Stretch, near: &[Neighbour]) -> Option<bool> {
        let (own, y) = (&word.place, word.place.spot.at(guess.slack));
        let sway = |place: &Place| place.sway[0] + (place.sway[1] - place.sway[0]) * guess.sway;
        let line = stretch.on_page(y);
        let area = moved(word.area, [sway(own), if own.is_pinned { 0.0 } else { line }]);
        let page = if stretch.starts_section && stretch.page(y) == 0.0 { Page::First } else { guess.later_page };
        let shift = |near: &Neighbour| {
            let place = &near.shape.place;
            let other = place.spot.at(guess.slack);
            let is_in_column = |one, other| stretch.column(one) == stretch.column(other);
            let down = match near.page {
                Some(kind) => (kind == page).then_some(0.0)?,
                None if place.is_pinned => (stretch.page(other) == stretch.page(y)).then_some(0.0)?,
                // A page is not taken to end between a shape and its text only because it might.
                None if is_in_column(other, y) || is_in_column(place.spot.y, own.spot.y) => line + other - y,
                None => (stretch.page(other) == stretch.page(y)).then(|| stretch.on_page(other))?,
            };
            let shift = [sway(place), down];
            ((near.is_sure || guess.shows_unsure) && moved(near.shape.bounds, shift).touches(area)).then_some(shift)
        };
        self.spend(1 + near.len())?;
        let touching: Vec<_> = near.iter().filter_map(|near| Some((near.shape, shift(near)?))).collect();

        let mut edges = Bounds::of_size(stretch.size);
        if !own.is_pinned && own.stays_on_page {
            edges.top = f32::MIN;
            edges.bottom = f32::MAX;
        } else if !own.is_pinned && own.spot.y + own.spot.drift > stretch.height / 2.0 {
            // Its paragraph may have gone to the other end of a page.
            edges.top = line - stretch.size[1];
            edges.bottom = line + stretch.size[1];
        }
        let run = &self.galley.runs[word.run];
        if touching.is_empty() && edges.encloses(area) {
            return Some(run.is_seen_on(Surface::of(Paint::WHITE)));
        }
        let tiles = tiles(area, word.size);
        self.spend(SAMPLING_STEPS * (tiles.len() + 1) * (1 + touching.iter().map(|it| it.0.steps).sum::<usize>()))?;
        let mut scene = Scene::new(Some(edges), Medium::LETTER, Paint::WHITE);
        touching.iter().for_each(|(shape, shift)| scene.add(shape.layer_moved(*shift)));
        let depth = touching.partition_point(|(shape, _)| shape.place.depth() < own.depth());
        Some(tiles.into_iter().any(|tile| run.is_seen_on(scene.surface_of(&[tile], &Stance::at(depth)))))
    }
}

/// Those of the sorted `shapes` that may share a page with `word`.
fn within_reach<'s, 'r>(shapes: &'s [Shape<'r>], word: &Word, stretch: &Stretch) -> &'s [Shape<'r>] {
    let reach = stretch.capacity() + word.place.spot.drift.min(stretch.capacity());
    let [first, last] =
        [-reach, reach].map(|end| shapes.partition_point(|it| it.place.spot.y < word.place.spot.y + end));
    shapes.get(first..last).unwrap_or_default()
}

fn moved(bounds: Bounds, [x, y]: [f32; 2]) -> Bounds {
    Bounds { left: bounds.left + x, top: bounds.top + y, right: bounds.right + x, bottom: bounds.bottom + y }
}

/// Places for something of this `size` that together fill `area`.
fn tiles(area: Bounds, size: [f32; 2]) -> Vec<Bounds> {
    let [columns, rows] = [0, 1].map(|axis| {
        let (start, end) = area.span(axis);
        let count = ((end - start) / size[axis]).ceil().min(MOST_TILES);
        let count = count.max(1.0);
        let length = size[axis].min(end - start).max((end - start) / count);
        let step = (end - start - length) / (count - 1.0).max(1.0);
        (0..count as u32).map(move |index| start + step * index as f32).map(move |first| (first, first + length))
    });
    let row = |(top, bottom)| columns.clone().map(move |(left, right)| Bounds { left, top, right, bottom });
    rows.flat_map(row).collect()
}
