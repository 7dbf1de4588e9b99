//! Rows as a Markdown pipe table. A sheet's shows row numbers and column letters.

use std::collections::BTreeMap;
use std::io::Write;

use docmoat_protocol::{Anchor, Block};

use super::escape::{self, Escaper, Setting};
use super::runs::Marking;
use crate::delivery::anchors;

/// A sheet's rows may stand among this many columns for each of their cells, plus `SPARE_COLUMNS`, before they start a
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
                columns.len() <= allowance(row)
                    && row.cells.iter().all(|cell| columns_left.any(|(column, _)| *column == cell.column))
            }
            _ => false,
        }
    }

    /// The table that `row` needs by itself.
    pub fn of(row: &Block) -> Self {
        match row.table {
            Some(table) => Self::Own { id: Some(table.table), columns: table.columns },
            None => Self::Sheet(row.cells.iter().map(|cell| (cell.column, cell.hidden)).collect()),
        }
    }

    /// How many of a sheet's `rows` can share a table, and that table, unless the `open` one will do.
    pub fn for_sheet(rows: &[Block], open: Option<&Self>) -> (usize, Option<Self>) {
        let (mut columns, mut allowed, mut count) = (BTreeMap::new(), 0, 0);
        for row in rows {
            let added = row.cells.iter().filter(|cell| !columns.contains_key(&cell.column)).count();
            if (count + 1) * (columns.len() + added) > allowed + allowance(row) {
                break;
            }
            columns.extend(row.cells.iter().map(|cell| (cell.column, cell.hidden)));
            allowed += allowance(row);
            count += 1;
        }
        // The columns of the table before stay, where they can, since later rows may use them again.
        if let Some(Self::Sheet(before)) = open {
            let both: BTreeMap<_, _> = before.iter().copied().chain(columns.clone()).collect();
            if count * both.len() <= allowed && both.len() < before.len() + columns.len() {
                return (count, (both.len() > before.len()).then(|| Self::Sheet(both.into_iter().collect())));
            }
        }
        (count, Some(Self::Sheet(columns.into_iter().collect())))
    }

    /// Writes its head and its first row. Unless that is a header, the head is empty.
    pub fn start(&self, row: &Block, marking: Marking, out: &mut Vec<u8>) {
        let width = match self {
            Self::Own { columns, .. } if row.header => {
                self.row(row, marking, out);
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
        if !row.header || matches!(self, Self::Sheet(_)) {
            out.push(b'\n');
            self.row(row, marking, out);
        }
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

fn allowance(row: &Block) -> usize {
    COLUMNS_PER_CELL * row.cells.len() + SPARE_COLUMNS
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
