//! A grid's rows of text, and how each stands to the one above.

use super::grid::Grid;
use super::{Mask, STUB};
use crate::lexicon;
use crate::text::Line;

/// In ems. Baselines closer than this are not one under the other, but cells centred beside each other.
pub const STAGGER: f32 = 0.8;
/// A head wraps over no more lines than this.
pub const TALLEST_HEAD: usize = 6;
/// Rows less than this many times the usual pitch apart have no room for another between them.
const ADJACENT: f32 = 1.6;
/// No more rows of text than this stand beside the gap between two others.
const MOST_BESIDE: usize = 4;

/// What matters about a row of text.
pub struct Row {
    /// Among the grid's rows.
    pub place: usize,
    pub filled: Mask,
    pub numbers: Mask,
    /// Columns whose text starts in mid-sentence.
    pub running_on: Mask,
    /// Columns whose text starts with a small letter.
    pub small: Mask,
    /// Columns under a line that covers several.
    pub spanned: Mask,
    pub ruled_above: Mask,
    /// From the baseline above, in ems.
    pub pitch: f32,
    pub stub: Option<Line>,
    /// When the last of it was drawn.
    pub latest: u32,
    /// It and the row above are the lines of a few cells, with more cells beside them at half height.
    pub is_flanked: bool,
    /// The row above has a heading over several of its cells.
    pub is_under_tier: bool,
    /// Its cells were drawn after all those above, and are not where those wrap.
    pub is_fresh: bool,
    /// It was begun before the row above was finished, as the lines of one cell are.
    pub is_begun_early: bool,
}

impl Row {
    pub fn new(grid: &Grid, place: usize, above: Option<&Self>) -> Self {
        let lines = grid.row(place);
        let upper = above.map_or(&[][..], |above| grid.row(above.place));
        let mut row = Self {
            place,
            filled: 0,
            numbers: 0,
            running_on: 0,
            small: 0,
            spanned: 0,
            ruled_above: above.map_or(0, |above| grid.ruled_between(above.place, place)),
            pitch: (upper.first())
                .map_or(f32::INFINITY, |above| (lines[0].baseline - above.baseline) / lines[0].size.max(above.size)),
            stub: Some(lines[0]).filter(|line| grid.columns.span(line).0 == 0),
            latest: lines.iter().map(|line| line.order).max().unwrap_or(0),
            is_flanked: false,
            is_under_tier: false,
            is_fresh: false,
            is_begun_early: false,
        };
        let upper = &upper[..upper.len().min(Mask::BITS as usize)];
        let mut is_broken_off = false;
        for line in lines {
            let (columns, opening) = (grid.columns.mask(line), grid.text.opening(line));
            let fresh = columns & !row.filled;
            row.numbers |= if grid.text.is_number(line) { fresh } else { 0 };
            let over = upper.iter().find(|upper| upper.bounds.shared_width(line.bounds) > 0.0);
            let is_hung = over.is_some_and(|upper| lexicon::hangs(grid.text.ending(upper)));
            let runs_on =
                lexicon::runs_on(opening) || opening.starts_with(['(', '&']) || row.numbers & fresh == 0 && is_hung;
            let runs_on = runs_on && (over.is_some() || above.is_none_or(|above| above.filled & columns != 0));
            row.small |= if lexicon::runs_on(opening) { fresh } else { 0 };
            row.is_begun_early |= over.is_some() && above.is_some_and(|above| line.order < above.latest);
            let is_counted = |upper: &Line| [grid.text.opening(upper), opening].into_iter().all(lexicon::is_number);
            is_broken_off |= over.is_some_and(|upper| has_room(grid, upper, line) || is_counted(upper));
            row.running_on |= if runs_on { fresh } else { 0 };
            row.spanned |= if columns.count_ones() > 1 { columns } else { 0 };
            row.filled |= columns;
        }
        if let Some(above) = above {
            let (shared, beside) = (above.filled & row.filled, filled(grid, above.place + 1..place));
            let clashes = above.numbers & row.numbers & !row.running_on != 0;
            row.is_flanked = beside.count_ones() + u32::from(!clashes) > shared.count_ones() && beside != 0;
            row.is_under_tier = heads_several(above, &row) || place <= TALLEST_HEAD && grid.is_tier(upper, lines);
            row.is_fresh = shared.count_ones() > 1
                && (is_broken_off || clashes || row.running_on == 0)
                && !row.is_begun_early
                && !lines.iter().any(|line| line.is_prose);
        }
        row
    }

    /// Whether its stub was drawn between the stub above and that row's other cells, as one cell's lines are.
    pub fn is_drawn_within(&self, above: &Self) -> bool {
        self.stub.zip(above.stub).is_some_and(|(own, upper)| upper.order < own.order && own.order < above.latest)
    }

    /// It has a stub and other cells, and none of them goes on from above.
    pub fn stands_alone(&self) -> bool {
        self.filled & STUB != 0
            && self.filled != STUB
            && self.running_on & STUB == 0
            && (self.running_on.count_ones() * 2 < self.filled.count_ones())
    }
}

pub fn filled(grid: &Grid, rows: std::ops::Range<usize>) -> Mask {
    rows.flat_map(|row| grid.row(row)).fold(0, |columns, line| columns | grid.columns.mask(line))
}

/// All rows of text but those that stand beside the gap between two adjacent ones, in columns that both leave empty
/// and that no rule crosses there.
pub fn main_rows(grid: &Grid) -> Vec<usize> {
    let masks: Vec<Mask> = (0..grid.rows.len()).map(|row| filled(grid, row..row + 1)).collect();
    let under = |row: usize| (row + 1..masks.len()).take(MOST_BESIDE + 1).find(|next| masks[*next] & masks[row] != 0);
    let pitch = |upper: usize, lower: usize| grid.row(lower)[0].baseline - grid.row(upper)[0].baseline;
    let mut pitches: Vec<f32> = (0..masks.len()).filter_map(|row| Some(pitch(row, under(row)?))).collect();
    pitches.sort_unstable_by(f32::total_cmp);
    let usual = pitches.get(pitches.len() / 3).copied().unwrap_or(0.0);
    let next = |row: &usize| {
        let is_adjacent = |next: &usize| {
            let beside = masks[row + 1..*next].iter().fold(0, |all, mask| all | mask);
            beside == 0
                || pitch(*row, *next) < ADJACENT * usual
                    && beside & (masks[*next] | grid.ruled_between(*row, *next)) == 0
        };
        Some(under(*row).filter(is_adjacent).unwrap_or(row + 1)).filter(|next| *next < masks.len())
    };
    std::iter::successors(Some(0), next).collect()
}

/// Whether `above` has a heading that spans columns which `row` fills separately.
fn heads_several(above: &Row, row: &Row) -> bool {
    // A heading over several columns may be too short to cross an edge, but then has no line of its own under it.
    let is_offset = above.filled > STUB && row.filled > STUB && above.filled & row.filled & !STUB == 0;
    row.pitch > STAGGER && (above.spanned & row.filled & !row.spanned != 0 || is_offset && above.numbers == 0)
}

/// Whether the first word of `lower` would have fitted on the line `upper`, anywhere in their column.
fn has_room(grid: &Grid, upper: &Line, lower: &Line) -> bool {
    let (word, column) = (grid.text.first_word(lower), grid.extents[grid.columns.span(upper).0]);
    column.is_some_and(|column| column.width() - upper.bounds.width() > word.right - word.left + word.size / 2.0)
}
