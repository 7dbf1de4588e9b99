//! Which rows head a table, and which columns their headings stand over.

use super::aligned::WIDEST_ROW_GAP;
use super::grid::{ALIGNMENT, Grid};
use super::{Cell, Mask, Record, STUB, mask};
use crate::geometry::{Bounds, same_size};
use crate::text::{Line, share_of};

pub const MOST_HEAD_ROWS: usize = 4;
/// In ems. A heading's middle is this close to that of its columns.
const CENTRED: f32 = 0.6;
/// A running head stands further off than this many times the white between a table's rows, or than the second in ems.
const SLACK: f32 = 1.2;
const CLOSE: f32 = 1.25;
const FEWEST_CELLS_AND_ROWS: usize = 5;
const YEARS: std::ops::Range<u32> = 1000..2200;

#[derive(Clone, Copy)]
pub struct Head {
    pub rows: usize,
    /// Its type or its words set it off from the body. Otherwise it is a head only for coming first.
    pub is_evident: bool,
}

impl Head {
    pub const PRESUMED: Self = Self { rows: 1, is_evident: false };
    pub const NONE: Self = Self { rows: 0, is_evident: false };
}

/// Whether the first of `rows`, which come from the page's edge inwards, is a table's: the rows after it follow closely
/// and stand in its columns. The fewer cells it has, the more rows must show that it is no running head.
pub fn is_outermost_row(rows: &[&[Line]]) -> bool {
    let [row, ..] = rows else { return false };
    let gap = |pair: &[&[Line]]| -pair[0][0].bounds.shared_height(pair[1][0].bounds) / row[0].size;
    let lines_up = |next: &[Line]| {
        let is_over_cell = |line: &Line| {
            next.iter()
                .any(|cell| cell.bounds.shared_width(line.bounds) > -line.size && same_size(cell.size, line.size))
        };
        next.len() > 1 && !next.iter().all(|line| line.is_prose) && row.iter().all(is_over_cell)
    };
    let following = || rows.windows(2).take_while(|pair| gap(pair) < WIDEST_ROW_GAP).filter(|pair| lines_up(pair[1]));
    let spacing = following().skip(1).map(gap).fold(CLOSE, f32::max);
    let lined_up = following().count();
    row.len() > 1 && lined_up > 0 && row.len() + lined_up >= FEWEST_CELLS_AND_ROWS && gap(rows) < SLACK * spacing
}

impl Grid<'_> {
    /// Whether it is a value. Years are headings as often as not.
    fn is_figure(&self, line: &Line) -> bool {
        let is_year = |part: &str| part.parse().is_ok_and(|year| YEARS.contains(&year));
        self.text.is_number(line)
            && self.text.characters_of(line).any(char::is_numeric)
            && !self.text.opening(line).split(['-', '–', '/']).next().is_some_and(is_year)
    }

    /// Whether at least half of the `cells` beside the stub are figures.
    pub fn is_data(&self, cells: &[Cell]) -> bool {
        let values = cells.iter().filter(|cell| cell.column > 0);
        share_of(values, |cell| self.is_figure(cell.last_line()) && self.text.is_number(&cell.lines[0])) >= 0.5
    }

    /// Whether its first divided row is a stub and figures, so that any head lies above it.
    pub fn opens_with_figures(&self) -> bool {
        let first = (0..self.rows.len()).map(|row| self.row(row)).find(|row| row.len() > 1);
        first.is_some_and(|row| self.columns.span(&row[0]).0 == 0 && row[1..].iter().any(|line| self.is_figure(line)))
    }

    pub fn head(&self, rows: &[Record]) -> Head {
        let [first, second, ..] = rows else { return Head::PRESUMED };
        let has_stub = |row: &Record| row.cells[0].column == 0;
        let is_ruled = |row: usize| rows.get(row).is_some_and(|row| row.ruled_above & STUB != 0);
        let is_bold = |row: &Record| row.cells.iter().all(|cell| cell.lines[0].is_bold);
        let is_styled = |row: usize| {
            let color = |row: &Record| row.cells[0].lines[0].face.color;
            rows.get(row + 1)
                .is_some_and(|next| is_bold(&rows[row]) && !is_bold(next) || color(&rows[row]) != color(next))
        };
        let is_set_off = |row: usize| is_styled(row) || is_ruled(row + 1) && !is_ruled(row + 2);
        let is_data = |row: &Record| has_stub(row) && self.is_data(&row.cells);
        let names_figures = |row: usize| !self.is_data(&rows[row].cells) && rows.get(row + 1).is_some_and(is_data);

        // A label and its value are a row of the body, and so is the title of a group.
        let label = first.cells[0].last_line();
        let is_labelled =
            label.is_bold && !is_bold(first) && first.cells.len() == 2 && second.cells[0].lines[0].is_bold
                || self.text.ending(label).ends_with(':');
        let is_group = first.cells.len() == 1 && first.cells[0].last_column() == 0 && is_data(second);
        if has_stub(first) && (is_data(first) || is_labelled) && !is_set_off(0) || is_group && !is_ruled(1) {
            return Head::NONE;
        }
        let ruled_end = (1..=MOST_HEAD_ROWS).find(|row| is_ruled(*row)).unwrap_or(0);
        let goes_on = |place: &usize| {
            let (above, row) = (&rows[place - 1], &rows[*place]);
            let divides = |over: &Cell| {
                let under = row.cells.iter().filter(|cell| (over.column..=over.last_column()).contains(&cell.column));
                under.count() > 1
            };
            let is_heading = is_set_off(*place) || names_figures(*place);
            if above.cells.len() == 1 && has_stub(above) {
                // Under a title.
                return row.cells.len() > 1 && is_heading;
            }
            let is_unit = |cell: &Cell| self.text.opening(&cell.lines[0]).starts_with(['(', '[']);
            above.cells.iter().any(divides) && (is_heading || !is_data(row))
                || !has_stub(above) && *place < ruled_end && !is_data(row) && row.cells.len() > 1
                || !has_stub(row) && (place + 1 == ruled_end || row.cells.iter().all(is_unit) && !is_data(above))
                || is_bold(above) && is_bold(row) && row.cells.len() > 1 && is_styled(*place) && names_figures(*place)
        };
        let count = 1 + (1..MOST_HEAD_ROWS.min(rows.len() - 1)).take_while(goes_on).count();
        Head { rows: count, is_evident: count > 1 || first.cells.len() > 1 && (is_styled(0) || names_figures(0)) }
    }

    /// Whether a line of `upper` heads several of `lower`, and is not just the first line of one.
    pub fn is_tier(&self, upper: &[Line], lower: &[Line]) -> bool {
        let (mut free_from, mut covered, mut is_off_axis) = (0, 0, false);
        for (place, line) in upper.iter().enumerate() {
            let next = upper.get(place + 1).map_or(self.columns.count(), |next| self.columns.span(next).0);
            let span = self.centred_over(line, (free_from, next.saturating_sub(1)), lower);
            if let Some((first, last)) = span {
                covered |= mask(first, last);
                is_off_axis |= !lower.iter().any(|under| shares_axis(line, under.bounds));
            }
            free_from = span.unwrap_or(self.columns.span(line)).1 + 1;
        }
        // Equal columns put a heading on the axis of the middle one. Such headings leave no column out.
        let is_whole = covered | STUB == mask(0, self.columns.count() - 1);
        is_off_axis || covered != 0 && is_whole && upper.iter().all(|line| line.order < lower[0].order)
    }

    /// The columns within `free` that `line` is centred over, if several lines of `below` stand in them.
    pub fn centred_over(&self, line: &Line, free: (usize, usize), below: &[Line]) -> Option<(usize, usize)> {
        let filled: Mask = below.iter().fold(0, |columns, line| columns | 1 << self.columns.span(line).0);
        let (first, last) = self.centred(line, free, filled | !STUB)?;
        ((mask(first, last) & filled).count_ones() > 1).then_some((first, last))
    }

    /// The columns of a title that is centred across the body, with or without the stub.
    pub fn cut_in(&self, line: &Line) -> Option<(usize, usize)> {
        let (last, own) = (self.columns.count() - 1, self.columns.span(line));
        let is_cell = own.0 == own.1
            && (self.text.is_number(line) || !line.is_bold && !line.is_italic)
            && self.extents[own.0].is_some_and(|column| shares_axis(line, column));
        self.centred(line, (0, last), Mask::MAX).filter(|span| span.0 <= 1 && span.1 == last && !is_cell)
    }

    /// The widest run of columns around `line` that it is centred over. It grows within `free`, and into `open` columns.
    fn centred(&self, line: &Line, free: (usize, usize), open: Mask) -> Option<(usize, usize)> {
        let (mut first, mut last) = self.columns.span(line);
        let (y, mut widest) = (line.bounds.center_y(), None);
        if first < free.0 || last > free.1 || (first..last).any(|edge| self.is_walled(edge, y)) {
            return None;
        }
        loop {
            let (left, right) = self.reach(first, last);
            let left = self.extents[first].map_or(left, |extent| extent.left);
            let offset =
                line.bounds.center_x() - (left + self.extents[last].map_or(right, |extent| extent.right)) / 2.0;
            if offset.abs() < CENTRED * line.size && first < last {
                widest = Some((first, last));
            }
            if offset < 0.0 && first > free.0 && open >> (first - 1) & 1 == 1 && !self.is_walled(first - 1, y) {
                first -= 1;
            } else if offset >= 0.0 && last < free.1 && open >> (last + 1) & 1 == 1 && !self.is_walled(last, y) {
                last += 1;
            } else {
                return widest;
            }
        }
    }
}

/// Whether `line` is flush with a side of `other`, or centred on it.
fn shares_axis(line: &Line, other: Bounds) -> bool {
    let own = line.bounds;
    let offsets = [own.left - other.left, own.right - other.right, own.center_x() - other.center_x()];
    offsets.iter().any(|offset| offset.abs() < ALIGNMENT * line.size / 2.0)
}
