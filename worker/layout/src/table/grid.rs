//! The lines of a possible table, sorted into rows of text and columns, and the tests of whether it is one.

use std::ops::Range;

use super::columns::{Columns, is_currency_sign, wide_gaps};
use super::{Mask, authored};
use crate::geometry::{Bounds, median};
use crate::lexicon;
use crate::ruling::{Rule, Ruling, SLACK, between};
use crate::text::{self, Line, Text, Word};

/// In ems. Where a gap this wide falls on a column's edge, it parts two cells and not two words.
const CELL_GAP: f32 = 0.42;
/// In ems. Cells of one column share their left edge, right edge or centre this closely.
pub const ALIGNMENT: f32 = 0.6;
/// The share of a table's lines that line up, where rules or the file vouch for it and where nothing does.
pub const ALIGNED: f32 = 0.6;
pub const WELL_ALIGNED: f32 = 0.7;
/// Fewer rows may line up by chance.
pub const FEWEST_ROWS: usize = 3;
/// In ems. More white than this between two rows ends even a table that is marked out.
pub const WIDEST_BLANK: f32 = 4.0;
/// In points. A rule this close to a table's side is its frame.
pub const FRAME: f32 = 5.0;
/// In ems. The words before and after a rule may reach this far over it.
const OVERHANG_BEFORE: f32 = 0.25;
const OVERHANG_AFTER: f32 = 0.1;
/// In ems. Justification stretches the space after a sentence no wider.
const WIDEST_SENTENCE_GAP: f32 = 2.0;
const MOST_RULES_TRIED: usize = 8;
/// A rule over more than this share of a column's text parts its rows.
const RULED_SHARE: f32 = 0.6;
/// In a formula, at least this share of the lines have signs or brackets.
const FORMULA_SHARE: f32 = 0.15;
/// In a table of contents, at most one entry in so many lacks a page number, or has one out of order.
const ENTRIES_PER_UNNUMBERED: usize = 8;
const ENTRIES_PER_STEP_BACK: usize = 10;

pub struct Grid<'a> {
    pub text: &'a Text,
    pub ruling: Ruling,
    pub bounds: Bounds,
    pub lines: Vec<Line>,
    /// Lines that share a baseline. A row of the table may wrap over several.
    pub rows: Vec<Range<usize>>,
    pub columns: Columns,
    /// What each column's own lines cover.
    pub extents: Vec<Option<Bounds>>,
    /// Where the table's rows start, if the file says so.
    pub row_tops: Option<Vec<f32>>,
}

impl<'a> Grid<'a> {
    /// Gives `None` unless `lines` make at least two rows and two columns.
    pub fn new(text: &'a Text, lines: &[Line], ruling: &Ruling, bounds: Bounds) -> Option<Self> {
        let mut ruling = ruling.within(bounds);
        // Shading that lies within a grid of rules only decorates it.
        let is_inner = |at: f32| at > bounds.left + FRAME && at < bounds.right - FRAME;
        if ruling.upright.iter().any(|rule| !rule.is_edge && is_inner(rule.at) && rule.length() > bounds.height() / 2.0)
        {
            ruling.upright.retain(|rule| !rule.is_edge || rule.length() > bounds.height() / 2.0);
        }
        let mut ruled_apart = part_at_rules(text, lines, &ruling.upright);
        let rows = text::rows(&mut ruled_apart);
        let columns = Columns::find(text, &ruled_apart, &rows, &ruling.upright)?;
        if rows.len() < 2 || columns.count() < 2 {
            return None;
        }
        let close = columns.close_edges(text, &ruled_apart);
        let mut lines = Vec::with_capacity(ruled_apart.len());
        for line in &ruled_apart {
            let is_wider_than_space = wide_gaps(text, line);
            let is_set_apart = |a: &Word, b: &Word| {
                let is_wide = b.left - a.right > CELL_GAP * a.size
                    || is_wider_than_space(a, b)
                        && columns.edge_between(a, b).is_some_and(|edge| close >> edge & 1 == 1)
                    || b.is_spaced && lexicon::is_number(text.spelling(a)) && lexicon::is_number(text.spelling(b));
                is_wide
                    && columns.at(a.right - a.size) != columns.at(b.left + a.size)
                    && columns.at((a.left + a.right) / 2.0) != columns.at((b.left + b.right) / 2.0)
            };
            text.divide(line, is_set_apart, &mut lines);
        }
        let rows = text::rows(&mut lines);
        let mut extents = vec![None; columns.count()];
        for line in &lines {
            if let (first, last) = columns.span(line)
                && first == last
            {
                extents[first] = Some(extents[first].map_or(line.bounds, |extent: Bounds| extent.union(line.bounds)));
            }
        }
        let row_tops = authored::tagged_tops(text, &lines);
        Some(Self { text, ruling, bounds, lines, rows, columns, extents, row_tops })
    }

    pub fn row(&self, row: usize) -> &[Line] {
        &self.lines[self.rows[row].clone()]
    }

    /// The left and right ends of the columns `first` to `last`.
    pub fn reach(&self, first: usize, last: usize) -> (f32, f32) {
        let edge = |place: Option<usize>| place.and_then(|place| self.columns.0.get(place)).map(|edge| edge.x);
        (edge(first.checked_sub(1)).unwrap_or(self.bounds.left), edge(Some(last)).unwrap_or(self.bounds.right))
    }

    /// Whether a rule runs down the right side of `column` at the height `y`.
    pub fn is_walled(&self, column: usize, y: f32) -> bool {
        self.walls(column).iter().any(|rule| (rule.from..rule.to).contains(&y))
    }

    /// The rules down the right side of `column`.
    pub fn walls(&self, column: usize) -> &[Rule] {
        let edge = self.columns.0.get(column).filter(|edge| edge.is_ruled);
        edge.map_or(&[], |edge| between(&self.ruling.upright, edge.x - 2.0 * SLACK, edge.x + 2.0 * SLACK))
    }

    /// The columns in which a level rule runs between two rows.
    pub fn ruled_between(&self, above: usize, row: usize) -> Mask {
        let middle = |row: usize| self.row(row)[0].bounds.center_y();
        let mut ruled = 0;
        for rule in between(&self.ruling.level, middle(above), middle(row)) {
            for column in self.columns.at(rule.from)..=self.columns.at(rule.to) {
                let (left, right) = self.reach(column, column);
                let extent = self.extents[column].unwrap_or(Bounds { left, right, ..self.bounds });
                ruled |= Mask::from(rule.level_bounds().shared_width(extent) > RULED_SHARE * extent.width()) << column;
            }
        }
        ruled
    }

    /// How many rows have text in more than one column.
    pub fn divided_rows(&self) -> usize {
        let column = |line: &Line| self.columns.at(line.bounds.center_x());
        let is_divided = |row: &[Line]| column(&row[0]) < column(&row[row.len() - 1]);
        (0..self.rows.len()).filter(|row| is_divided(self.row(*row))).count()
    }

    /// The share of the lines for which `test` holds.
    pub fn share(&self, test: impl Fn(&Line) -> bool) -> f32 {
        text::share_of(&self.lines, test)
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(move |line| self.columns.span(line) == (column, column))
    }

    /// The share of the lines that line up with the others of their column. One alone in its column does not.
    pub fn aligned_share(&self) -> f32 {
        let mut columns: Vec<Vec<&Line>> = vec![Vec::new(); self.columns.count()];
        for line in self.lines.iter().filter(|line| !is_currency_sign(self.text, line)) {
            columns[self.columns.span(line).0].push(line);
        }
        let count = |lines: &Vec<&Line>| {
            let sides: [fn(Bounds) -> f32; 3] = [|bounds| bounds.left, |bounds| bounds.right, Bounds::center_x];
            let usual = sides.map(|side| median(&mut lines.iter().map(|line| side(line.bounds)).collect::<Vec<_>>()));
            let is_aligned = |line: &&&Line| {
                let is_near = |side: usize| {
                    usual[side].is_some_and(|x| (sides[side](line.bounds) - x).abs() < ALIGNMENT * line.size)
                };
                (0..sides.len()).any(is_near)
            };
            Some(lines.iter().filter(is_aligned).count()).filter(|count| *count > 1).unwrap_or(0)
        };
        text::share(columns.iter().map(count).sum(), columns.iter().map(Vec::len).sum())
    }

    /// Matrices and aligned equations are set in rows and columns too.
    pub fn is_formula(&self) -> bool {
        let is_bracket =
            |line: &Line| self.text.characters_of(line).all(|sign| matches!(sign, '(' | ')' | '|' | '⏞' | '⏟'));
        self.share(|line| self.text.characters_of(line).any(lexicon::is_mathematical) || is_bracket(line))
            >= FORMULA_SHARE
    }

    /// A form to fill in has a bold head, and under it only its stubs.
    pub fn is_blank_form(&self) -> bool {
        let head = self.row(0);
        head.len() > 1
            && head.iter().all(|line| line.is_bold)
            && self.rows.len() > 2
            && self.column(0).count() == self.rows.len()
    }

    /// A table of contents has titles and one rising column of page numbers, and reads as a list.
    pub fn is_contents(&self) -> bool {
        let last = self.columns.count() - 1;
        let endings: Vec<&str> = self.column(last).map(|line| self.text.ending(line)).collect();
        let pages: Vec<u32> = endings.iter().filter_map(|ending| ending.parse().ok()).collect();
        let is_title = |line: &Line| !self.text.is_number(line);
        last <= 2
            && pages.len() >= FEWEST_ROWS
            && endings.iter().filter(|ending| !lexicon::is_page_number(ending)).count()
                <= endings.len() / ENTRIES_PER_UNNUMBERED
            && pages.windows(2).filter(|pair| pair[0] > pair[1]).count() <= pages.len() / ENTRIES_PER_STEP_BACK
            && self.column(last - 1).filter(|line| is_title(line)).count() * 2 >= pages.len()
    }
}

/// Divides `lines` at upright rules, before a currency sign that stands off, and where one cell is printed over another.
fn part_at_rules(text: &Text, lines: &[Line], upright: &[Rule]) -> Vec<Line> {
    let steps_back = |a: &Word, b: &Word| b.is_spaced && b.left < a.right - a.size && b.size == a.size;
    let (mut parts, mut printings) = (Vec::with_capacity(lines.len()), Vec::new());
    for line in lines {
        let is_apart = |a: &Word, b: &Word| {
            let rules = between(upright, a.right - OVERHANG_BEFORE * a.size, b.left + OVERHANG_AFTER * a.size);
            b.is_spaced && rules.iter().take(MOST_RULES_TRIED).any(|rule| rule.reaches(line.bounds.center_y()))
                || b.left - a.right > CELL_GAP * a.size && text.spelling(b) == "$"
        };
        printings.clear();
        text.divide(line, steps_back, &mut printings);
        for (place, printing) in printings.iter().enumerate() {
            let end = printings.get(place + 1).map(|next| next.bounds.left - printing.size);
            match end.filter(|end| *end > printing.bounds.left) {
                // A cell that overflows takes no room from the one that it runs into.
                Some(right) => parts.push(Line { bounds: Bounds { right, ..printing.bounds }, ..*printing }),
                None => text.divide(printing, is_apart, &mut parts),
            }
        }
    }
    parts
}

/// Whether `row` is a line of running text that has fallen into pieces at the wide spaces after its sentences.
pub fn is_sentences(text: &Text, row: &[Line]) -> bool {
    let is_close = |pair: &[Line]| pair[1].bounds.left - pair[0].bounds.right < WIDEST_SENTENCE_GAP * pair[0].size;
    let ends_sentence = |line: &Line| {
        let ending = text.ending(line);
        line.words.len() > 2 && ending.ends_with(['.', '?', '!']) && ending.starts_with(char::is_lowercase)
    };
    row[..row.len() - 1].iter().any(ends_sentence)
        && row.windows(2).all(is_close)
        && !row.iter().any(|line| text.is_number(line))
}
