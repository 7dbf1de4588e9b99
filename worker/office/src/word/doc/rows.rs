//! A row's cells, as the changes on the mark that ends it describe them.

use docmoat_model::container::Bytes;
use docmoat_model::prose::Rows;

use super::changes::{Change, code, old_shading, shading};
use super::layout;
use crate::word::{Cell, MOST_CELLS, Row, row_height};

const CELL_BYTES: usize = 20;
const SHADING_BYTES: usize = 10;
const CELLS_IN_SHADING_LIST: usize = 22;

/// Takes one change. One that is cut short or names no cell has no effect.
pub fn apply(change: Change, row: &mut Row) -> Option<()> {
    let mut operand = Bytes(change.operand);
    match change.code {
        code::CELLS => (row.left, row.cells) = cells(operand)?,
        code::ROW_HEIGHT => row.height = row_height(change.points()),
        code::OLD_ROW_ALIGNMENT | code::ROW_ALIGNMENT => row.alignment = layout::alignment(change),
        code::ROW_IS_HEADER => row.is_header = change.value() != 0,
        code::ROW_RIGHT_TO_LEFT => row.is_right_to_left = change.value() != 0,
        code::TABLE_ANCHORS | code::TABLE_LEFT | code::TABLE_TOP => layout::place(change, &mut row.frame),
        code::INSERT_CELLS => {
            let (first, count, width) =
                (usize::from(operand.u8()?).min(row.cells.len()), operand.u8()?, operand.u16()?);
            let count = usize::from(count).min(MOST_CELLS - row.cells.len());
            let right = left_of(row, first);
            row.cells.splice(first..first, std::iter::repeat_n(Cell { right, ..Cell::default() }, count));
            resize(row, first..first + count, width);
        }
        code::DELETE_CELLS => {
            let named = range(&mut operand, row)?;
            resize(row, named.clone(), 0);
            row.cells.drain(named);
        }
        code::CELL_WIDTHS => {
            let named = range(&mut operand, row)?;
            resize(row, named, operand.u16()?);
        }
        code::MERGE_CELLS => {
            let named = range(&mut operand, row)?;
            row.cells[named].iter_mut().skip(1).for_each(|cell| cell.is_merged_left = true);
        }
        code::MERGE_DOWN => {
            let cell = row.cells.get_mut(usize::from(operand.u8()?))?;
            cell.rows = rows(operand.u8()?.into());
        }
        code::SHADE_CELLS => {
            let named = range(&mut operand, row)?;
            row.cells[named].iter_mut().for_each(|cell| cell.backdrop = shading(operand.0));
        }
        code::OLD_CELL_SHADINGS => {
            for cell in &mut row.cells {
                cell.backdrop = old_shading(operand.u16()?.into());
            }
        }
        other => {
            let list = code::CELL_SHADINGS.iter().position(|known| *known == other)?;
            for cell in row.cells.iter_mut().skip(list * CELLS_IN_SHADING_LIST) {
                cell.backdrop = shading(operand.take(SHADING_BYTES)?);
            }
        }
    }
    Some(())
}

/// With the left edge of the first.
fn cells(mut operand: Bytes) -> Option<(i32, Vec<Cell>)> {
    let count = operand.u8()?;
    let mut edges = Bytes(operand.take(2 * (usize::from(count) + 1))?);
    let mut edges = std::iter::from_fn(|| edges.u16()).map(|edge| i32::from(edge as i16));
    let left = edges.next()?;
    let cell = |right| {
        let flags = operand.take(CELL_BYTES).and_then(|cell| Bytes(cell).u16()).unwrap_or(0);
        Cell {
            right,
            is_merged_left: flags & 3 == 2,
            rows: rows(flags >> 5 & 3),
            is_turned: flags >> 2 & 7 != 0,
            ..Cell::default()
        }
    };
    Some((left, edges.map(cell).collect()))
}

fn rows(merge: u16) -> Rows {
    match merge {
        1 => Rows::Continued,
        3 => Rows::Open,
        _ => Rows::Count(1),
    }
}

fn range(operand: &mut Bytes, row: &Row) -> Option<std::ops::Range<usize>> {
    Some(usize::from(operand.u8()?)..usize::from(operand.u8()?).min(row.cells.len())).filter(|named| !named.is_empty())
}

fn left_of(row: &Row, index: usize) -> i32 {
    row.cells[..index].last().map_or(row.left, |before| before.right)
}

/// Gives some cells one width, and moves those after them.
fn resize(row: &mut Row, named: std::ops::Range<usize>, width: u16) {
    let (mut old_left, mut new_left) = (row.left, row.left);
    for (index, cell) in row.cells.iter_mut().enumerate() {
        new_left += if named.contains(&index) { width.into() } else { cell.right - old_left };
        old_left = std::mem::replace(&mut cell.right, new_left);
    }
}
