//! Running headers, footers and page numbers.

use std::hash::{Hash, Hasher};

use docmoat_protocol::BlockKind;
use rustc_hash::FxHasher;

use super::geometry::Bounds;
use super::page::{Graphic, GraphicKind, Traits};
use super::paragraphs::Paragraph;
use super::prose::Body;
use super::text::{self, LARGE_TYPE, Line, SMALL_TYPE, Text};
use super::{NEIGHBOURS, lexicon, table};

/// Furniture lies within this share of the page's height from its top or bottom edge.
const MARGIN: f32 = 0.16;
/// A page number alone under a narrow text block may be this far up.
const FOLIO_MARGIN: f32 = 0.25;
/// The body seldom reaches into this share.
const OUTER_MARGIN: f32 = 0.075;
const MOST_ROWS: usize = 4;
/// A left, a middle and a right part, and a page number. More parts are a table's head.
const MOST_PARTS: usize = 4;
/// Fewer numbers in succession may be a list's.
const FEWEST_LINE_NUMBERS: usize = 12;
/// In ems. Furniture stands at least this clear of the body.
const CLEARANCE: f32 = 0.7;
/// Nothing but furniture lies within this share of the page's height from its edge.
const EDGE: f32 = 0.6 * OUTER_MARGIN;
/// Against the body's size, the largest type of furniture, of furniture so tagged, and of a running title in capitals.
const LARGEST: f32 = 1.5;
const LARGEST_ARTIFACT: f32 = 2.0;
const LARGEST_CAPITALS: f32 = 0.9;
/// In ems. A page number stands this far from the rest of its row.
const FOLIO_GAP: f32 = 3.0;
const MOST_FOLIO_WORDS: usize = 6;
/// In ems. Line numbers are set flush right, so the short ones start up to this far in.
const LINE_NUMBER_INDENT: f32 = 1.5;
const MOST_LINES_PER_NUMBER: f32 = 1.25;

/// The lines in a page's margins, by which its neighbours know their own furniture.
#[derive(Default)]
pub struct Margins(Vec<Marginal>);

struct Marginal {
    wording: u64,
    baseline: f32,
    /// If that is all it says.
    number: Option<u32>,
}

impl Margins {
    /// `lines` run from the top down.
    pub fn of(text: &Text, lines: &[Line], page: Bounds) -> Self {
        let most = MOST_ROWS * MOST_PARTS;
        let outer = lines.iter().take(most).chain(lines.iter().rev().take(most));
        let note =
            |line| Marginal { wording: wording(text, line), baseline: line.baseline, number: number(text, line) };
        Self(outer.filter(|line| depth(line, page) < MARGIN).map(note).collect())
    }
}

fn number(text: &Text, line: &Line) -> Option<u32> {
    (line.words.len() == 1).then(|| text.opening(line).parse::<u16>().ok()).flatten().map(u32::from)
}

/// Leaves out numbers, which change from page to page.
fn wording(text: &Text, line: &Line) -> u64 {
    let mut hasher = FxHasher::default();
    let words = text.spellings(std::slice::from_ref(line)).filter(|word| !lexicon::is_roman(word));
    words.flat_map(str::chars).filter(|letter| letter.is_alphabetic()).for_each(|letter| letter.hash(&mut hasher));
    hasher.finish()
}

/// How far a line is from the nearer of the top and bottom edges, as a share of the page's height.
fn depth(line: &Line, page: Bounds) -> f32 {
    (line.bounds.center_y() - page.top).min(page.bottom - line.bounds.center_y()) / page.height()
}

/// Whether a figure at `area` is a logo: it lies in a margin, where the `neighbours` have one too.
pub fn is_emblem<'a>(area: Bounds, size: [f32; 2], mut neighbours: impl Iterator<Item = &'a Graphic>) -> bool {
    let is_in_margin = |axis: usize| area.span(axis).1.min(size[axis] - area.span(axis).0) < MARGIN * size[axis];
    let is_copy = |shape: &Graphic| {
        matches!(shape.kind, GraphicKind::Art | GraphicKind::Picture) && area.grown(1.0).encloses(shape.bounds)
    };
    (is_in_margin(0) || is_in_margin(1)) && neighbours.any(is_copy)
}

pub struct Furniture<'a> {
    pub text: &'a Text,
    pub page: Bounds,
    pub body: &'a Body,
    pub neighbours: &'a [&'a Margins],
}

impl Furniture<'_> {
    /// Takes the headers and the footers out of `lines`.
    pub fn take(&self, lines: &mut Vec<Line>) -> [Vec<Paragraph>; 2] {
        let line_numbers = self.take_line_numbers(lines);
        let ranges = text::rows(lines);
        let rows: Vec<&[Line]> = ranges.iter().map(|range| &lines[range.clone()]).collect();
        let is_high = |row: &&&[Line]| row[0].baseline < self.page.center_y();
        let headers = self.count(rows.iter().copied()).min(rows.iter().take_while(is_high).count());
        let footers =
            self.count(rows.iter().rev().copied()).min(rows.iter().rev().take_while(|row| !is_high(row)).count());
        let blocks = |rows: &[&[Line]], kind| rows.iter().map(|row| Paragraph::new(row, kind)).collect();
        let mut found: [Vec<Paragraph>; 2] =
            [blocks(&rows[..headers], BlockKind::Header), blocks(&rows[rows.len() - footers..], BlockKind::Footer)];
        let count = |rows: &[&[Line]]| rows.iter().map(|row| row.len()).sum::<usize>();
        let (start, end) = (count(&rows[..headers]), count(&rows[..rows.len() - footers]));
        lines.truncate(end);
        lines.drain(..start);
        found[0].extend(line_numbers);
        found
    }

    /// Pleadings and drafts number each line in the left margin, blank ones and those in mid-sentence too.
    /// `lines` run from the top down.
    fn take_line_numbers(&self, lines: &mut Vec<Line>) -> Option<Paragraph> {
        let edge = lines.iter().map(|line| line.bounds.left).reduce(f32::min)?;
        let number = |line: &Line| {
            let is_outermost = line.words.len() == 1 && line.bounds.left < edge + LINE_NUMBER_INDENT * line.size;
            is_outermost.then(|| number(self.text, line)).flatten()
        };
        let numbers: Vec<Line> = lines.iter().filter(|line| number(line).is_some()).copied().collect();
        let counts = |a: &Line, b: &Line| number(a).map(|own| own + 1) == number(b);
        let column =
            numbers.chunk_by(counts).max_by_key(|run| run.len()).filter(|run| run.len() >= FEWEST_LINE_NUMBERS)?;
        let area = text::bounds_of(column);
        let beside = || lines.iter().filter(|line| line.bounds.shared_height(area) > 0.0 && number(line).is_none());
        let all = beside().count();
        let is_margin = beside().all(|line| line.bounds.left > area.right)
            && text::share(all, column.len()) <= MOST_LINES_PER_NUMBER
            && (all < column.len() || text::share_of(beside(), |line| line.is_prose) > 0.5);
        if !is_margin {
            return None;
        }
        let mut taken = column.iter().map(|line| line.words.start).peekable();
        lines.retain(|line| taken.next_if_eq(&line.words.start).is_none());
        Some(Paragraph::new(column, BlockKind::Header))
    }

    /// How many of `rows`, which come from the edge inwards, are furniture.
    fn count<'r>(&self, rows: impl Iterator<Item = &'r [Line]>) -> usize {
        let rows: Vec<&[Line]> = rows.take(2 * MOST_ROWS).collect();
        let clearance = |place: usize| {
            rows.get(place + 1)
                .map_or(f32::MAX, |next| -rows[place][0].bounds.shared_height(next[0].bounds) / self.body.size)
        };
        let is_furniture = |place: &usize| {
            let row = rows[*place];
            let is_isolated = *place == 0 && clearance(0) > 2.0 * CLEARANCE;
            let is_foot_folio = matches!(row, [only] if self.is_folio(only) && only.baseline > self.page.center_y());
            let margin = if is_isolated && is_foot_folio { FOLIO_MARGIN } else { MARGIN };
            row.len() <= MOST_PARTS
                && depth(&row[0], self.page) < margin
                && (self.is_running_head(row) || self.has_folio(&rows, *place) || is_isolated && self.is_far_out(row))
                && !table::is_outermost_row(&rows[*place..])
        };
        let candidates = (0..rows.len().min(MOST_ROWS)).take_while(is_furniture).count();
        let is_clear = |place: &usize| clearance(*place) > CLEARANCE || self.counts_on(rows[*place]);
        (0..candidates).rev().find(is_clear).map_or(0, |last| last + 1)
    }

    /// The largest type of `row`, against the body's.
    fn size(&self, row: &[Line]) -> f32 {
        row.iter().map(|line| line.size).fold(0.0, f32::max) / self.body.size
    }

    fn is_small(&self, row: &[Line]) -> bool {
        row.iter().all(|line| line.size < LARGE_TYPE * self.body.size || self.is_folio(line))
    }

    /// A running head repeats, as a slide's title may, but in smaller type.
    fn is_running_head(&self, row: &[Line]) -> bool {
        let is_outer = self.size(row) < LARGEST && depth(&row[0], self.page) < OUTER_MARGIN;
        let is_artifact = self.size(row) < LARGEST_ARTIFACT && row[0].face.traits.has(Traits::ARTIFACT);
        (self.is_small(row) || is_outer || is_artifact) && self.repeats(row)
    }

    /// The page number is in one of the two outer rows. Numbers on row after row are a list's.
    fn has_folio(&self, rows: &[&[Line]], place: usize) -> bool {
        let row = rows[place];
        let follows_number = place > 0 && self.is_numbered(rows[0]);
        let starts_list = row.len() > 1 && rows.get(place + 1).is_some_and(|next| self.is_numbered(next));
        place < 2 && self.is_small(row) && self.is_numbered(row) && !follows_number && !starts_list
    }

    /// Small type in the outer margin, or plain type at the very edge, lies beyond the body.
    fn is_far_out(&self, row: &[Line]) -> bool {
        let (depth, is_plain) = (depth(&row[0], self.page), self.is_small(row) && !row[0].is_bold);
        (depth < OUTER_MARGIN && self.size(row) < SMALL_TYPE || depth < EDGE && is_plain)
            && !self.text.starts_caption(row)
    }

    /// What the neighbouring pages have at the height of `line`.
    fn level_with(&self, line: &Line) -> impl Iterator<Item = &Marginal> {
        let all = self.neighbours.iter().flat_map(|margins| &margins.0);
        all.filter(|other| (other.baseline - line.baseline).abs() < line.size / 2.0)
    }

    /// A number that counts on from a neighbour's is the page's, however close a full page comes to it.
    fn counts_on(&self, row: &[Line]) -> bool {
        let ([only], Some(own)) = (row, number(self.text, &row[0])) else { return false };
        self.level_with(only)
            .filter_map(|other| other.number)
            .any(|other| (1..=NEIGHBOURS).contains(&other.abs_diff(own)))
    }

    fn repeats(&self, row: &[Line]) -> bool {
        row.iter().all(|line| line.face.traits.has(Traits::ARTIFACT))
            || row.iter().any(|line| {
                let own = wording(self.text, line);
                // Footnotes repeat too, as "Ibid." does.
                !self.text.is_number(line)
                    && !self.text.first_word(line).is_raised
                    && self.level_with(line).any(|other| other.wording == own)
            })
    }

    /// Whether a page number stands at one end of `row`, alone or set off by a bar or a wide gap.
    fn is_numbered(&self, row: &[Line]) -> bool {
        let words: Vec<&str> = self.text.spellings(row).collect();
        let is_barred = |number: &str, bar: &str| lexicon::is_page_number(number) && matches!(bar, "|" | "•" | "·");
        let is_far = |a: &Line, b: &Line| {
            let gap = b.bounds.left - a.bounds.right;
            gap > FOLIO_GAP * a.size || depth(a, self.page) < OUTER_MARGIN && !(a.is_bold && b.is_bold)
        };
        match row {
            _ if matches!(words[..], [number, bar, ..] if is_barred(number, bar)) => true,
            _ if matches!(words[..], [.., bar, number] if is_barred(number, bar)) => true,
            [only] => {
                // A running title is set off from the body by its size or its capitals.
                let is_title = only.size < LARGEST_CAPITALS * self.body.size
                    && !self.text.characters_of(only).any(char::is_lowercase);
                self.is_folio(only)
                    || is_title && [words[0], words[words.len() - 1]].into_iter().any(lexicon::is_integer)
            }
            [first, second, ..] if self.is_folio(first) && is_far(first, second) => !self.text.is_number(second),
            [.., before, last] => {
                self.is_folio(last)
                    && is_far(before, last)
                    && !self.text.is_number(before)
                    && !self.text.last_word(before).is_leader
            }
            [] => false,
        }
    }

    /// `12`, `xiv`, `- 12 -` or `Page 12 of 30`.
    fn is_folio(&self, line: &Line) -> bool {
        let words = self.text.spellings(std::slice::from_ref(line)).take(MOST_FOLIO_WORDS);
        let words = words.map(|word| word.trim_matches(['-', '–', '—', '|']));
        match words.filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
            [number] | [number, "/", _] => lexicon::is_page_number(number) && line.size < LARGEST * self.body.size,
            [name, number] | [name, number, _, _] => {
                lexicon::is_integer(number)
                    && ["page", "seite", "página"].iter().any(|known| name.eq_ignore_ascii_case(known))
            }
            _ => false,
        }
    }
}
