//! Tables. Rules or alignment propose an area, and one procedure then finds its columns, rows and cells.

pub mod aligned;
pub mod authored;
mod cells;
mod columns;
mod grid;
mod heads;
mod narrow;
mod outlines;
mod reach;
mod records;
mod resumed;
mod rows;
pub mod ruled;
mod spans;

use self::heads::Head;
pub use self::heads::is_outermost_row;
pub use self::resumed::says_continued;
use super::geometry::Bounds;
use super::text::Line;

#[derive(Clone)]
pub struct Table {
    pub bounds: Bounds,
    pub columns: usize,
    pub head: Head,
    /// Each with its cells that hold text, from left to right.
    pub rows: Vec<Vec<Cell>>,
    /// It goes on from the page before. Any head that it has is a repetition.
    pub resumes: bool,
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

impl Cell {
    fn last_column(&self) -> usize {
        self.column + self.column_span - 1
    }

    fn last_line(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }
}

/// A row of a table that is being made.
struct Record {
    cells: Vec<Cell>,
    /// The columns in which a rule runs above it.
    ruled_above: Mask,
    /// Without the lines that stand between it and the next.
    bounds: Bounds,
}

/// A set of columns, one bit each.
type Mask = u128;
/// The first column, which names the rows.
const STUB: Mask = 1;

/// The set of the columns `first` to `last`.
fn mask(first: usize, last: usize) -> Mask {
    (Mask::MAX >> (Mask::BITS as usize - 1 - last)) & (Mask::MAX << first)
}
