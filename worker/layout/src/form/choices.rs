//! Sets each tick box as the character ☒ or ☐ before its label, in place of whatever made it.

use rustc_hash::FxHashSet;

use super::boxes::{self, EMPTY, Glyphs, Source, TICKED, TickBox};
use crate::bidi::Direction;
use crate::geometry::Bounds;
use crate::page::{Glyph, Page};
use crate::text::{self, Line, Text};

/// In ems. A label stands this close to its box, and as close as the second if it is to show that a square is a box.
const LABEL_REACH: f32 = 2.5;
const CLOSE_LABEL: f32 = 1.5;
/// In ems. Words before a box are its label if they are this much closer than those after it.
const CLOSER: f32 = 0.8;
/// In ems, a word space, and the widest one within a label.
const SPACE: f32 = 0.3;
const WIDEST_SPACE: f32 = 0.75;
/// In ems. A smaller square ends a proof or marks a point, and a larger one is a frame.
const DRAWN_SIDE: std::ops::Range<f32> = 0.7..2.2;
/// In ems. The answers to one question stand this close together.
const ANSWER_PITCH: f32 = 10.0;
/// In ems. A question stands no further from its first answer.
const QUESTION_REACH: f32 = 25.0;
/// In points. Boxes of one form differ by less, and an upright rule is thinner.
const ALIKE: f32 = 1.5;
const MOST_WALLS: usize = 1000;
const QUESTION_ENDS: [char; 4] = [':', '?', '：', '？'];

/// Where a box's character goes. Each has the place of the glyph whose type it is set in.
#[derive(Clone, Copy)]
enum Setting {
    /// Where it is, with its label after it.
    Leading(usize),
    /// Before the label that it follows on the page.
    Trailing(usize),
    /// Where it is, far from the other words of its row.
    Apart(usize),
    Alone,
}

struct Row<'a> {
    page: &'a Page,
    /// From left to right.
    boxes: &'a [TickBox],
    glyphs: Vec<usize>,
    walls: &'a [Bounds],
}

pub fn set(page: &mut Page) {
    let candidates = boxes::candidates(page);
    if candidates.is_empty() {
        return;
    }
    let glyphs = Glyphs::of(page);
    let mut boxes = boxes::inspect(candidates, &glyphs);
    let settings = arrange(&mut boxes, &glyphs);
    let is_wanted = choose(page, &boxes, &settings);
    let chosen = boxes.iter().zip(settings).zip(is_wanted).filter(|(_, is_wanted)| *is_wanted);
    replace(page, &chosen.map(|(choice, _)| choice).collect::<Vec<_>>());
}

fn is_level(a: &TickBox, b: &TickBox) -> bool {
    (a.bounds.center_y() - b.bounds.center_y()).abs() < a.bounds.height().min(b.bounds.height()) / 2.0
}

/// Sorts `boxes` into rows, and gives the setting of each.
fn arrange(boxes: &mut [TickBox], glyphs: &Glyphs) -> Vec<Setting> {
    let own: FxHashSet<usize> = boxes.iter().flat_map(|it| it.glyphs.iter().copied()).collect();
    let is_wall = |shape: &Bounds| shape.width() < 2.0 * ALIKE && shape.height() > 2.0 * ALIKE;
    let walls: Vec<Bounds> = glyphs.page.graphics.iter().map(|it| it.bounds).filter(is_wall).take(MOST_WALLS).collect();
    boxes.sort_by(|a, b| a.bounds.center_y().total_cmp(&b.bounds.center_y()));
    let mut settings = Vec::new();
    for boxes in boxes.chunk_by_mut(is_level) {
        boxes.sort_by(|a, b| a.bounds.left.total_cmp(&b.bounds.left));
        let level = glyphs.level_with(Bounds::around(boxes.iter().map(|it| it.bounds))).map(|(place, _)| place);
        let mut level: Vec<usize> = level.filter(|place| !own.contains(place)).collect();
        level.sort_by(|a, b| glyphs.page.glyphs[*a].x.total_cmp(&glyphs.page.glyphs[*b].x));
        settings.extend(Row { page: glyphs.page, boxes, glyphs: level, walls: &walls }.settings());
    }
    settings
}

impl Row<'_> {
    fn glyph(&self, place: usize) -> &Glyph {
        &self.page.glyphs[place]
    }

    /// The glyphs between the box at `place` and the one before.
    fn before(&self, place: usize) -> &[usize] {
        let up_to = |it: &TickBox| self.glyphs.partition_point(|glyph| self.glyph(*glyph).x < it.bounds.center_x());
        let start = place.checked_sub(1).map_or(0, |earlier| up_to(&self.boxes[earlier]));
        &self.glyphs[start..self.boxes.get(place).map_or(self.glyphs.len(), up_to).max(start)]
    }

    /// How many ems part a box from a glyph that may be its label's.
    fn gap(&self, own: Bounds, place: usize) -> Option<f32> {
        let glyph = self.glyph(place);
        let (left, right) = (own.right.min(glyph.x + glyph.advance), own.left.max(glyph.x));
        let parts =
            |wall: &Bounds| wall.left > left && wall.right < right && (wall.top..wall.bottom).contains(&own.center_y());
        let is_leftwards = self.page.characters(glyph).starts_with(Direction::is_right_to_left);
        let gap = (right - left) / glyph.size;
        (gap < LABEL_REACH && !is_leftwards && !self.walls.iter().any(parts)).then_some(gap)
    }

    /// A box is labelled by the words after it. If there are none, or they label the next box, by those before it.
    fn settings(&self) -> Vec<Setting> {
        let (mut settings, mut is_next_taken) = (vec![Setting::Alone; self.boxes.len()], false);
        for (place, own) in self.boxes.iter().enumerate().rev() {
            let (before, after) = (self.before(place), self.before(place + 1));
            let near = |glyph: Option<&usize>| glyph.and_then(|glyph| Some((*glyph, self.gap(own.bounds, *glyph)?)));
            let leading = if is_next_taken { None } else { near(after.first()) };
            let trailing = near(before.last()).filter(|(last, _)| !self.ends_question(*last));
            is_next_taken = false;
            settings[place] = match (trailing, leading) {
                (Some((_, gap)), _) if leading.is_none_or(|(_, other)| gap + CLOSER < other) => {
                    let start = self.label_start(before);
                    is_next_taken = start == before[0];
                    Setting::Trailing(start)
                }
                (_, Some((first, _))) => Setting::Leading(first),
                _ => before
                    .last()
                    .or(after.first())
                    .or(self.glyphs.first())
                    .map_or(Setting::Alone, |it| Setting::Apart(*it)),
            };
        }
        settings
    }

    fn ends_question(&self, place: usize) -> bool {
        self.page.characters(self.glyph(place)).ends_with(QUESTION_ENDS)
    }

    /// The first glyph of the phrase that `glyphs` end with.
    fn label_start(&self, glyphs: &[usize]) -> usize {
        let mut start = glyphs[glyphs.len() - 1];
        for &earlier in glyphs.iter().rev().skip(1) {
            let (glyph, next) = (self.glyph(earlier), self.glyph(start));
            if next.x - glyph.x - glyph.advance > WIDEST_SPACE * next.size || self.ends_question(earlier) {
                break;
            }
            start = if (glyph.y - next.y).abs() < SPACE * next.size { earlier } else { start };
        }
        start
    }
}

/// Which of `boxes` are there to be ticked. A square shows it by its label, its tick or its fellows.
fn choose(page: &Page, boxes: &[TickBox], settings: &[Setting]) -> Vec<bool> {
    let has_fellow = |place: usize, em: f32| {
        let is_fellow = |other: &TickBox| {
            is_level(other, &boxes[place]) && (other.bounds.left - boxes[place].bounds.left).abs() < ANSWER_PITCH * em
        };
        [place.wrapping_sub(1), place + 1].into_iter().filter_map(|other| boxes.get(other)).any(is_fellow)
    };
    let is_sure = |place: &usize| {
        let (own, setting) = (&boxes[*place], settings[*place]);
        let (Setting::Leading(label) | Setting::Trailing(label) | Setting::Apart(label)) = setting else {
            return false;
        };
        let Glyph { x, size, .. } = page.glyphs[label];
        let is_answer = !matches!(setting, Setting::Apart(_)) && has_fellow(*place, size);
        let is_labelled = matches!(setting, Setting::Leading(_)) && x - own.bounds.right < CLOSE_LABEL * size;
        match own.source {
            Source::Widget(_) | Source::Sign => own.is_ticked,
            Source::Square => own.is_ticked || is_answer,
            Source::Drawn => {
                DRAWN_SIDE.contains(&(own.bounds.height() / size)) && (own.is_ticked || is_answer || is_labelled)
            }
        }
    };
    let sure: Vec<&TickBox> = (0..boxes.len()).filter(is_sure).map(|place| &boxes[place]).collect();
    let is_alike = |a: &TickBox, b: &TickBox| (a.bounds.height() - b.bounds.height()).abs() < ALIKE;
    let is_wanted = |(own, setting): (&TickBox, &Setting)| {
        // With no words in its row, only its place among others can mean anything.
        let is_placed = !matches!(setting, Setting::Alone)
            || boxes.iter().any(|other| is_level(own, other) && other.is_ticked != own.is_ticked);
        match own.source {
            Source::Sign => true,
            Source::Widget(_) => is_placed,
            Source::Square => sure.iter().any(|other| other.source != Source::Drawn),
            Source::Drawn => is_placed && sure.iter().any(|other| is_alike(own, other)),
        }
    };
    boxes.iter().zip(settings).map(is_wanted).collect()
}

fn replace(page: &mut Page, choices: &[(&TickBox, Setting)]) {
    let [empty, ticked, blank] = [EMPTY, TICKED, " "].map(|characters| page.store(characters));
    let mut added: Vec<(usize, Glyph)> = Vec::new();
    for (own, setting) in choices {
        let Bounds { left, right, bottom, .. } = own.bounds;
        let (place, glyph) = match *setting {
            Setting::Leading(first) => {
                let label = page.glyphs[first];
                let x = left.min(label.x - SPACE * label.size);
                (first, Glyph { x, advance: label.x - SPACE * label.size - x, ..label })
            }
            Setting::Trailing(first) => (first, Glyph { advance: 0.0, ..page.glyphs[first] }),
            Setting::Apart(other) => {
                let other_glyph = page.glyphs[other];
                (other + usize::from(other_glyph.x < left), Glyph { x: left, advance: right - left, ..other_glyph })
            }
            Setting::Alone => {
                let glyph =
                    Glyph { x: left, y: bottom, advance: right - left, size: own.bounds.height(), ..Glyph::default() };
                (own.glyphs.first().copied().unwrap_or(page.glyphs.len()), glyph)
            }
        };
        let space = |x| (place, Glyph { text: blank, x, advance: 0.0, ..glyph });
        let sign = (place, Glyph { text: if own.is_ticked { ticked } else { empty }, ..glyph });
        added.extend([space(glyph.x), sign, space(glyph.x + glyph.advance)]);
    }
    added.sort_by_key(|(place, _)| *place);
    let gone: FxHashSet<usize> = choices.iter().flat_map(|(own, _)| own.glyphs.iter().copied()).collect();
    let mut added = added.into_iter().peekable();
    for (place, glyph) in std::mem::take(&mut page.glyphs).into_iter().enumerate() {
        page.glyphs.extend(std::iter::from_fn(|| added.next_if(|(own, _)| *own == place)).map(|(_, sign)| sign));
        page.glyphs.extend((!gone.contains(&place)).then_some(glyph));
    }
    page.glyphs.extend(added.map(|(_, sign)| sign));
    remove(&mut page.graphics, choices.iter().flat_map(|(own, _)| own.graphics.iter().copied()));
    let widget = |(own, _): &(&TickBox, _)| if let Source::Widget(place) = own.source { Some(place) } else { None };
    remove(&mut page.fields, choices.iter().filter_map(widget));
}

/// Closes the white between a question and its answers, and between those, so that no gutter runs through their row.
/// A row of nothing else is no table's.
pub fn keep_with_questions(text: &Text, lines: &mut [Line]) {
    let is_box = |word: &str| word == EMPTY || word == TICKED;
    if !lines.iter().any(|line| is_box(text.opening(line))) {
        return;
    }
    let has_box = |line: &Line| line.words.len() > 1 && text.spellings(&[*line]).any(is_box);
    for row in text::rows(lines) {
        let row = &mut lines[row];
        let (is_checklist, mut boxes) =
            (row.iter().all(|line| has_box(line) || text.ending(line).ends_with(QUESTION_ENDS)), 0);
        for place in 1..row.len() {
            let (before, next) = (row[place - 1], row[place]);
            boxes += text.spellings(&[before]).filter(|word| is_box(word)).count();
            let is_answer = is_box(text.opening(&next)) && has_box(&next);
            let reach = match text.ending(&before).ends_with(QUESTION_ENDS) {
                true if is_answer => QUESTION_REACH,
                // The question may also follow its answers.
                _ if has_box(&before) && (is_answer || boxes > 1) => ANSWER_PITCH,
                _ => continue,
            };
            if (0.0..reach * next.size).contains(&(next.bounds.left - before.bounds.right)) {
                row[place - 1].bounds.right = next.bounds.left;
            }
        }
        if is_checklist && row.iter().any(has_box) {
            row.iter_mut().for_each(|line| line.is_field = true);
        }
    }
}

fn remove<T>(items: &mut Vec<T>, places: impl Iterator<Item = usize>) {
    let (gone, mut place): (FxHashSet<usize>, _) = (places.collect(), 0..);
    items.retain(|_| place.next().is_some_and(|place| !gone.contains(&place)));
}
