//! Tables of a single column.

use super::grid::FEWEST_ROWS;
use super::heads::Head;
use super::{Cell, Table};
use crate::geometry::{Bounds, same_size};
use crate::pool::Pool;
use crate::ruling::Rule;
use crate::text::{self, Line, Text};

/// A box with more lines than this is a panel of text.
const TALLEST_CELL: usize = 4;
/// More than this share of the boxes hold text.
const FILLED_BOXES: f32 = 0.75;
/// As a share of the table's width, a rule that runs all the way.
const FULL_RULE: f32 = 0.9;

/// A frame that `rules` divide into three or more boxes, each with a few lines of one size.
pub fn framed(text: &Text, pool: &Pool, frame: Bounds, rules: &[Rule]) -> Option<Table> {
    let mut lines = pool.inside(frame);
    let is_undivided = text::rows(&mut lines).len() == lines.len();
    let rules: Vec<&Rule> =
        rules.iter().filter(|rule| !rule.is_edge && rule.length() > FULL_RULE * frame.width()).collect();
    let strip = |line: &Line| rules.partition_point(|rule| rule.at < line.bounds.center_y());
    let cells: Vec<&[Line]> = lines.chunk_by(|a, b| strip(a) == strip(b)).collect();
    let is_cell =
        |cell: &&[Line]| cell.len() <= TALLEST_CELL && cell.iter().all(|line| same_size(line.size, cell[0].size));
    let is_table = is_undivided
        && cells.len() >= FEWEST_ROWS
        && text::share(cells.len(), rules.len()) > FILLED_BOXES
        && cells.iter().all(is_cell)
        && !text.starts_caption(cells[0]);
    let row = |lines: &&[Line]| vec![Cell { column: 0, column_span: 1, row_span: 1, lines: lines.to_vec() }];
    let rows = is_table.then(|| cells.iter().map(row).collect())?;
    Some(Table { bounds: frame, columns: 1, head: Head::PRESUMED, rows, resumes: false })
}
