//! Rows as a Markdown pipe table. A sheet's shows row numbers and column letters.

use std::io::Write;

use docmoat_protocol::{Anchor, Block};

use super::escape::{self, Escaper, Setting};
use super::runs::Marking;
use crate::delivery::anchors;

/// A sheet's row may stand among this many columns for each of its cells, plus `SPARE_COLUMNS`, before it starts a
/// narrower table. Blank cells then cost no more than a fixed multiple of the full ones.
const COLUMNS_PER_CELL: usize = 8;
const SPARE_COLUMNS: usize = 32;

/// The table that is being written.
pub enum Table {
    Own {
        /// `None` once its section has ended.
        id: Option<u32>,
        columns: u32,
    },
    /// Each column's number, and whether it is hidden.
    Sheet(Vec<(u32, bool)>),
}

impl Table {
    pub fn holds(&self, row: &Block) -> bool {
        match (self, row.table) {
            (Self::Own { id, columns }, Some(table)) => {
                (*id == Some(table.table) || row.resumes)
                    && row.cells.last().is_some_and(|cell| cell.column <= *columns)
            }
            (Self::Sheet(columns), None) => {
                let mut columns_left = columns.iter();
                is_dense_enough(columns, row)
                    && row.cells.iter().all(|cell| columns_left.any(|(column, _)| *column == cell.column))
            }
            _ => false,
        }
    }

    /// Starts a table with `row`. Unless that is a header, the table gets an empty one.
    pub fn start(row: &Block, before: Option<&Self>, marking: Marking, out: &mut Vec<u8>) -> Self {
        let table = match (row.table, before) {
            (Some(table), _) => Self::Own { id: Some(table.table), columns: table.columns },
            (None, Some(Self::Sheet(before))) => Self::Sheet(columns_for(row, before)),
            (None, _) => Self::Sheet(columns_for(row, &[])),
        };
        let width = match &table {
            Self::Own { columns, .. } if row.header => {
                table.row(row, marking, out);
                *columns as usize
            }
            Self::Own { columns, .. } => {
                out.extend("| ".repeat(*columns as usize).bytes().chain(*b"|"));
                *columns as usize
            }
            Self::Sheet(columns) => {
                out.extend(b"| |");
                for &(column, is_hidden) in columns {
                    let _ =
                        write!(out, " {}{} |", anchors::letters(column), if is_hidden { " [[hidden]]" } else { "" });
                }
                columns.len() + 1
            }
        };
        out.extend("\n|".bytes().chain(" --- |".repeat(width).bytes()));
        if !row.header || matches!(table, Self::Sheet(_)) {
            out.push(b'\n');
            table.row(row, marking, out);
        }
        table
    }

    pub fn row(&self, row: &Block, marking: Marking, out: &mut Vec<u8>) {
        out.push(b'|');
        match self {
            Self::Own { columns, .. } => cells(row, 1..=*columns, marking, out),
            Self::Sheet(columns) => {
                let number = if let Anchor::Cells { row, .. } = row.anchor { row } else { 0 };
                out.push(b' ');
                out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
                out.extend_from_slice(if row.hidden { b" [[hidden]] |" } else { b" |" });
                cells(row, columns.iter().map(|(column, _)| *column), marking, out);
            }
        }
    }
}

fn is_dense_enough(columns: &[(u32, bool)], row: &Block) -> bool {
    columns.len() <= COLUMNS_PER_CELL * row.cells.len() + SPARE_COLUMNS
}

/// A row that shares columns with the table before keeps that table's too, so that gaps do not keep restarting it.
fn columns_for(row: &Block, before: &[(u32, bool)]) -> Vec<(u32, bool)> {
    let own: Vec<(u32, bool)> = row.cells.iter().map(|cell| (cell.column, cell.hidden)).collect();
    if !is_dense_enough(before, row) {
        return own;
    }
    let mut both = [&own[..], before].concat();
    both.sort_by_key(|(column, _)| *column);
    both.dedup_by_key(|(column, _)| *column);
    if both.len() < own.len() + before.len() && is_dense_enough(&both, row) { both } else { own }
}

fn cells(row: &Block, columns: impl Iterator<Item = u32>, marking: Marking, out: &mut Vec<u8>) {
    let is_unmarked =
        row.marks.is_empty() && row.links.is_empty() && row.equations.is_empty() && !marking.shows_formulas;
    let mut cells = row.cell_ranges().peekable();
    for column in columns {
        if let Some((cell, range)) =
            cells.next_if(|(cell, _)| cell.column == column).filter(|(_, range)| !range.is_empty())
        {
            out.push(b' ');
            match &row.text[range.clone()] {
                text if is_unmarked && escape::is_plain(text) => out.extend_from_slice(text.as_bytes()),
                text => {
                    let escaper = &mut Escaper::new(marking.syntax, Setting::Cell);
                    escaper.is_crowded = marking.shows_formulas && cell.formula.is_some();
                    marking.write(row, range, Setting::Cell, escaper, out);
                    marking.formula(cell, text, Setting::Cell, escaper, out);
                }
            }
        }
        out.extend_from_slice(b" |");
    }
}
