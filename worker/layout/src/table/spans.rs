//! Cells that span rows: where a rule stops short of them, or where they are centred beside several.

use super::grid::Grid;
use super::{Cell, Record};
use crate::geometry::Bounds;
use crate::lexicon;
use crate::text::{self, Line};

/// In ems. Lines this close in one cell wrap, whatever rules run beside them.
const WRAP_LEADING: f32 = 1.5;
/// A label that is centred beside a group of rows has no more lines than this.
const TALLEST_LABEL: usize = 3;
/// In ems. A label's middle is this close to that of its rows.
const CENTRED: f32 = 0.5;

impl Record {
    /// The place of the cell that covers `column`.
    fn place(&self, column: usize) -> Option<usize> {
        let place = self.cells.partition_point(|cell| cell.last_column() < column);
        self.cells.get(place).is_some_and(|cell| cell.column <= column).then_some(place)
    }

    fn cell(&self, column: usize) -> Option<&Cell> {
        Some(&self.cells[self.place(column)?])
    }

    /// Whether `cell` stands under the row's own lines, beside the gap before the next.
    fn is_above(&self, cell: &Cell) -> bool {
        cell.last_line().bounds.center_y() > self.bounds.bottom - CENTRED * cell.last_line().size / 2.0
    }
}

impl Grid<'_> {
    /// Gives cells the rows that they span, and moves each to the first of them. No cell leaves the head.
    pub fn lengthen(&self, rows: &mut [Record], head_rows: usize) {
        let (head, body) = rows.split_at_mut(head_rows);
        // Only the leading columns label groups. In others, a value in the middle row is that row's.
        let mut is_leading = true;
        for column in 0..self.columns.count() {
            let is_wide = |row: &Record| row.cell(column).is_some_and(|cell| cell.column_span > 1);
            let is_open =
                |above: &Record, row: &Record| row.ruled_above >> column & 1 == 0 && !is_wide(above) && !is_wide(row);
            let is_title = |row: &Record| matches!(&row.cells[..], [only] if only.column_span > 1);
            let is_in_group = |above: &Record, row: &Record| is_open(above, row) && !is_title(above) && !is_title(row);
            let mut has_labels = false;
            let heads = head.chunk_by_mut(is_open).map(|rows| (rows, true));
            for (rows, is_head) in heads.chain(body.chunk_by_mut(is_in_group).map(|rows| (rows, false))) {
                let groups = self.centred_groups(rows, column, is_leading || is_head);
                has_labels |= !groups.is_empty() && !is_head;
                let groups = if groups.is_empty() { self.ruled_groups(rows, column) } else { groups };
                groups.into_iter().for_each(|(first, last)| merge(&mut rows[first..=last], column));
            }
            is_leading &= has_labels;
        }
    }

    /// The first and last row of each group, if the cells of `column` are centred beside groups that make up all `rows`.
    fn centred_groups(&self, rows: &[Record], column: usize, may_be_level: bool) -> Vec<(usize, usize)> {
        let cells: Vec<(usize, &Cell)> =
            rows.iter().enumerate().filter_map(|(place, row)| Some((place, row.cell(column)?))).collect();
        let is_label = |(place, cell): &(usize, &Cell)| {
            rows[*place].is_above(cell)
                || may_be_level
                    && rows[*place].cells.len() > 1
                    && self.text.characters_of(&cell.lines[0]).any(char::is_alphanumeric)
        };
        let (Some(&(top, first)), Some(&(bottom, last))) = (cells.first(), cells.last()) else { return Vec::new() };
        if rows.len() < 2
            || top == 0 && first.lines[0].bounds.top < rows[0].bounds.top + CENTRED * first.lines[0].size
            || !cells.iter().all(is_label)
        {
            return Vec::new();
        }
        let is_one_label = bottom - top + 1 == cells.len()
            && bottom + 1 < rows.len()
            && cells.len() <= TALLEST_LABEL
            && cells.windows(2).all(|pair| self.may_wrap(pair[0].1, pair[1].1));
        let middle = |first: usize, last: usize| (rows[first].bounds.top + rows[last].bounds.bottom) / 2.0;
        let whole = first.lines[0].bounds.union(last.last_line().bounds);
        let pitch = (rows[rows.len() - 1].bounds.top - rows[0].bounds.top) / (rows.len() - 1) as f32;
        if is_one_label && (whole.center_y() - middle(0, rows.len() - 1)).abs() < pitch {
            return vec![(0, rows.len() - 1)];
        }
        let (mut groups, mut start) = (Vec::new(), 0);
        for (index, (place, cell)) in cells.iter().enumerate() {
            let offset = |end: &usize| (text::bounds_of(&cell.lines).center_y() - middle(start, *end)).abs();
            let ends = *place..cells.get(index + 1).map_or(rows.len(), |(next, _)| *next);
            let end = ends.min_by(|a, b| offset(a).total_cmp(&offset(b)));
            let Some(end) = end.filter(|end| offset(end) < CENTRED * cell.lines[0].size) else { return Vec::new() };
            groups.push((start, end));
            start = end + 1;
        }
        if start == rows.len() { groups } else { Vec::new() }
    }

    /// The groups of `rows` that one cell of `column` spans because the rules between them stop short of it, or
    /// because it stands beside the gap between two.
    fn ruled_groups(&self, rows: &[Record], column: usize) -> Vec<(usize, usize)> {
        let mut groups: Vec<(usize, usize)> = Vec::new();
        // The row in which the open stretch starts, and the last one in it that has a cell.
        let (mut top, mut filled) = (0, rows[0].cell(column).map(|cell| (&rows[0], cell)));
        for (place, row) in rows.iter().enumerate().skip(1) {
            let (above, cell) = (&rows[place - 1], row.cell(column));
            let is_straddled = above.cell(column).is_some_and(|cell| above.is_above(cell));
            let joins = match (filled, cell) {
                (Some(_), None) if is_straddled => true,
                _ if row.ruled_above == 0 => false,
                (_, None) => true,
                (None, Some(cell)) => row.is_above(cell) || self.is_boxed(column, row.bounds),
                (Some((its_row, upper)), Some(lower)) => self.wraps_onto(its_row, upper, lower),
            };
            if !joins {
                top = place;
                filled = None;
            }
            filled = cell.map(|cell| (row, cell)).or(filled);
            if joins && filled.is_some() {
                groups.pop_if(|(first, _)| *first == top);
                groups.push((top, place));
            }
        }
        groups
    }

    fn is_boxed(&self, column: usize, row: Bounds) -> bool {
        [column.saturating_sub(1), column].iter().any(|edge| self.is_walled(*edge, row.top - row.height() / 2.0))
    }

    fn may_wrap(&self, upper: &Cell, lower: &Cell) -> bool {
        !(self.text.is_number(upper.last_line()) && self.text.is_number(&lower.lines[0]))
    }

    /// A rule over a total stops short of the stubs too, so the next line must show that it is the same cell's.
    fn wraps_onto(&self, row: &Record, upper: &Cell, lower: &Cell) -> bool {
        let (above, below): (&Line, _) = (upper.last_line(), &lower.lines[0]);
        let is_drawn_within =
            row.cells.last().is_some_and(|last| (above.order..last.lines[0].order).contains(&below.order));
        let is_close = below.baseline - above.baseline < WRAP_LEADING * below.size;
        let goes_on = lexicon::runs_on(self.text.opening(below)) || self.is_boxed(lower.column, below.bounds);
        self.may_wrap(upper, lower) && (is_close && goes_on || is_drawn_within || row.is_above(upper) && is_close)
    }
}

/// Makes the cells of `column` one that spans all `rows`.
fn merge(rows: &mut [Record], column: usize) {
    let cells = rows.iter_mut().filter_map(|row| Some(row.cells.remove(row.place(column)?)));
    let lines: Vec<Line> = cells.flat_map(|cell| cell.lines).collect();
    let (row_span, first) = (rows.len(), &mut rows[0].cells);
    first.insert(first.partition_point(|cell| cell.column < column), Cell { column, column_span: 1, row_span, lines });
}
