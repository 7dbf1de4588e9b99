//! A grid's cells, with the columns that they span.

use super::columns::Edge;
use super::grid::{ALIGNMENT, Grid};
use super::heads::MOST_HEAD_ROWS;
use super::{Cell, Record, Table, records};
use crate::geometry::Bounds;
use crate::ruling::between;
use crate::text::{self, Line};

/// A heading is centred in its box to within this share of the width.
const CENTRED: f32 = 0.12;
/// An upright rule that ends within this share of the table's height belongs to the head.
const DEEPEST_HEAD: f32 = 0.25;
/// In ems. The short rule under a heading is no further from its baseline.
const DEEPEST_STRADDLE: f32 = 1.3;
/// A line with no more than this share of its width before a ruled edge has only strayed over it.
const SLIGHT_OVERFLOW: f32 = 0.15;

impl Grid<'_> {
    pub fn into_table(self) -> Table {
        let stretches = records::find(&self);
        let lines = |first: usize, end: usize| &self.lines[self.rows[first].start..self.rows[end - 1].end];
        let mut rows: Vec<Record> = Vec::with_capacity(stretches.len());
        for (place, stretch) in stretches.iter().enumerate() {
            let end = stretches.get(place + 1).map_or(self.rows.len(), |next| next.first);
            let mut cells = self.cells(lines(stretch.first, end));
            let below = stretches.get(place + 1).map(|next| self.row(next.last));
            let below = below.filter(|below| place < MOST_HEAD_ROWS && !self.is_data(&cells) && below.len() > 1);
            self.widen(&mut cells, below.unwrap_or_default());
            let bounds = text::bounds_of(lines(stretch.first, stretch.last + 1));
            rows.push(Record { cells, ruled_above: stretch.ruled_above, bounds });
        }
        let mut head = self.head(&rows);
        self.lengthen(&mut rows, head.rows);
        head.rows = rows[..head.rows].iter().filter(|row| !row.cells.is_empty()).count();
        let rows = rows.into_iter().map(|row| row.cells).filter(|cells| !cells.is_empty()).collect();
        Table { bounds: self.bounds, columns: self.columns.count(), head, rows, resumes: false }
    }

    /// The lines of one row of the table, in cells.
    fn cells(&self, lines: &[Line]) -> Vec<Cell> {
        let mut placed: Vec<((usize, usize), &Line)> = lines.iter().map(|line| (self.span(line), line)).collect();
        placed.sort_by_key(|((first, _), _)| *first);
        let mut cells: Vec<Cell> = Vec::new();
        for lines in placed.chunk_by(|a, b| a.0.0 == b.0.0) {
            let (column, last) = (lines[0].0.0, lines.iter().map(|((_, last), _)| *last).max().unwrap_or(0));
            if let Some(before) = cells.last_mut() {
                before.column_span = before.column_span.min(column - before.column);
            }
            let lines = lines.iter().map(|(_, line)| **line).collect();
            cells.push(Cell { column, column_span: last + 1 - column, row_span: 1, lines });
        }
        cells
    }

    /// Text that overflows an upright rule still belongs to one cell: the one that it starts flush in, or its middle's.
    fn span(&self, line: &Line) -> (usize, usize) {
        let (first, last) = self.columns.span(line);
        let overflows = |edge: usize| {
            let Edge { x, is_ruled } = self.columns.0[edge];
            let is_slight =
                is_ruled && last == first + 1 && x - line.bounds.left < SLIGHT_OVERFLOW * line.bounds.width();
            is_slight || self.is_walled(edge, line.bounds.center_y())
        };
        if !(first..last).any(overflows) {
            return (first, last);
        }
        let is_flush = |extent: Bounds| (extent.left - line.bounds.left).abs() < ALIGNMENT * line.size;
        let own =
            if self.extents[first].is_some_and(is_flush) { first } else { self.columns.at(line.bounds.center_x()) };
        (own, own)
    }

    /// Lets headings span the empty columns beside them. `below` is the next row, if `cells` may be a tier of the head.
    fn widen(&self, cells: &mut [Cell], below: &[Line]) {
        for place in 0..cells.len() {
            let free_from = place.checked_sub(1).map_or(0, |before| cells[before].last_column() + 1);
            let free = (free_from, cells.get(place + 1).map_or(self.columns.count(), |after| after.column) - 1);
            let cell = &cells[place];
            let own = (cell.column, cell.last_column());
            if own == free {
                continue;
            }
            let span = (self.straddled(cell, free, !below.is_empty()))
                .or_else(|| self.centred_over(cell.last_line(), free, below))
                .or_else(|| self.boxed(cell, free))
                .or_else(|| (cells.len() == 1).then(|| self.cut_in(cell.last_line()))?);
            let (first, last) = span.unwrap_or(own);
            cells[place].column = first;
            cells[place].column_span = last + 1 - first;
        }
    }

    /// The columns within `free` that a short rule under `cell` joins.
    fn straddled(&self, cell: &Cell, free: (usize, usize), is_tier: bool) -> Option<(usize, usize)> {
        let line = cell.last_line();
        let depth = if is_tier { DEEPEST_STRADDLE } else { 1.0 };
        let under = between(&self.ruling.level, line.baseline, line.baseline + depth * line.size);
        let rule = under.iter().find(|rule| rule.reaches(line.bounds.center_x()))?;
        let (first, last) = (self.columns.at(rule.from + line.size), self.columns.at(rule.to - line.size));
        let is_short = first > 0 || is_tier && last + 1 < self.columns.count();
        let is_open = !(first..last).any(|edge| self.is_walled(edge, line.bounds.center_y()));
        let fits = (free.0..=cell.column).contains(&first) && (cell.last_column()..=free.1).contains(&last);
        (is_short && is_open && fits && (is_tier || !self.text.is_number(line))).then_some((first, last))
    }

    /// The columns within `free` whose upright rules leave off beside `cell`.
    fn boxed(&self, cell: &Cell, free: (usize, usize)) -> Option<(usize, usize)> {
        let (line, bounds) = (cell.last_line(), text::bounds_of(&cell.lines));
        // Where only the head has upright rules, their absence from a row says nothing.
        let head_end = line.baseline.min(self.bounds.top + DEEPEST_HEAD * self.bounds.height());
        let is_open = |edge: &usize| {
            !self.is_walled(*edge, line.bounds.center_y()) && self.walls(*edge).iter().any(|rule| rule.to > head_end)
        };
        let first = cell.column - (free.0..cell.column).rev().take_while(is_open).count();
        let last = cell.last_column() + (cell.last_column()..free.1).take_while(is_open).count();
        let (left, right) = self.reach(first, last);
        let is_centred = (bounds.center_x() - (left + right) / 2.0).abs() < CENTRED * (right - left);
        let spans = is_centred || first == cell.column && !self.text.is_number(line);
        (spans && last - first >= cell.column_span).then_some((first, last))
    }
}
