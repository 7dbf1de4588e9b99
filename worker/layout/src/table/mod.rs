//! Tables. Rules or alignment propose an area, and one procedure then finds its columns, rows and cells.

pub mod aligned;
pub mod authored;
mod cells;
mod columns;
mod grid;
mod records;
pub mod ruled;

use super::geometry::Bounds;
use super::text::Line;

#[derive(Clone)]
pub struct Table {
    pub bounds: Bounds,
    pub columns: usize,
    /// Each with its cells that hold text, from left to right.
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn into_lines(self) -> impl Iterator<Item = Line> {
        self.rows.into_iter().flatten().flat_map(|cell| cell.lines)
    }
}

#[derive(Clone)]
pub struct Cell {
    /// From 0.
    pub column: usize,
    pub column_span: usize,
    pub row_span: usize,
    /// In rows from the top down.
    pub lines: Vec<Line>,
}

/// A set of columns, one bit each.
type Mask = u128;

/// The set of the columns `first` to `last`.
fn mask(first: usize, last: usize) -> Mask {
    (Mask::MAX >> (Mask::BITS as usize - 1 - last)) & (Mask::MAX << first)
}
