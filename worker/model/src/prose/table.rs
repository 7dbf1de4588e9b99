//! A table's rows and spans. A table within a cell becomes lines of that cell.

use docmoat_protocol::{BlockKind, TableRow};

use super::{Flow, heads};
use crate::style::Paint;
use crate::{Draft, Result, caps};

/// Each row steps around the tall cells above it, so only this many are remembered.
const MOST_TALL_CELLS: usize = 256;
const NESTED_CELL_SEPARATOR: &str = " | ";

#[derive(Clone, Copy)]
pub struct Span {
    pub columns: u32,
    pub rows: Rows,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    /// As HTML, OpenDocument and slides say it. The cells that it covers in later rows are not announced.
    Count(u32),
    /// As Word says it: this cell starts a merge, and each later row says whether it goes on.
    Open,
    Continued,
}

impl Span {
    pub const ONE: Self = Self { columns: 1, rows: Rows::Count(1) };
}

/// A cell that reaches into later rows.
struct Tall {
    column: u32,
    columns: u32,
    last_row: u32,
    /// The index of its row and its own index there, while its height is open.
    held_at: Option<(usize, usize)>,
}

pub(super) struct Table {
    position: TableRow,
    /// The rows that are not yet out, the current one last.
    held: Vec<Draft>,
    is_in_row: bool,
    next_column: u32,
    /// In order of column.
    tall: Vec<Tall>,
    /// How many tables are open within the current cell.
    nested: u32,
    /// What parts the next text from the cell's text so far, or `None` if it has none.
    separator: Option<&'static str>,
    /// Whether the current row of a nested table has had text.
    line_has_text: bool,
    /// How many rows head it, once that is known.
    head_rows: Option<u32>,
    /// For each of the first rows, the fill that all of its cells have.
    fills: [Option<Paint>; heads::ROWS_TO_COMPARE],
}

impl Table {
    pub fn row(&self) -> u32 {
        self.position.row
    }

    pub fn write(&mut self, paragraph: &mut Draft) {
        if !self.is_in_row {
            let mut row = paragraph.clone();
            row.clear();
            self.start_row(row);
        }
        let has_text = !paragraph.trim().text().is_empty();
        if has_text && self.held.last_mut().is_some_and(|row| row.cells_mut().is_empty()) {
            self.start_cell(Span::ONE);
        }
        let Some(row) = self.held.last_mut() else { return };
        if has_text {
            row.push(self.separator.replace("\n").unwrap_or_default());
            self.line_has_text = true;
        }
        row.append(paragraph);
    }

    fn start_row(&mut self, draft: Draft) {
        self.held.push(draft);
        self.position.row = self.position.row.saturating_add(1);
        self.is_in_row = true;
        self.next_column = 1;
        self.separator = None;
    }

    fn start_cell(&mut self, span: Span) -> bool {
        let (row, columns) = (self.position.row, span.columns.max(1));
        let mut index = self.tall.partition_point(|tall| tall.column < self.next_column);
        while let Some(tall) = self.tall.get(index).filter(|tall| tall.column == self.next_column) {
            if tall.held_at.is_some() {
                break;
            }
            self.next_column = self.next_column.saturating_add(tall.columns);
            index += 1;
        }
        let column = self.next_column;
        self.next_column = column.saturating_add(columns);
        let above = self.tall.get_mut(index).filter(|tall| tall.column == column && span.rows == Rows::Continued);
        if let Some(Tall { last_row, held_at: Some((held, cell)), .. }) = above {
            *last_row = row;
            self.held[*held].cells_mut()[*cell].row_span += 1;
            // Should the covered cell have text, it is kept apart from its neighbour's.
            self.break_line();
            return false;
        }
        let held = self.held.len() - 1;
        let (rows, held_at) = match span.rows {
            Rows::Count(rows) => (rows.max(1), None),
            Rows::Open | Rows::Continued => (1, Some((held, self.held[held].cells_mut().len()))),
        };
        let cell = self.held[held].cell(column);
        cell.column_span = columns;
        cell.row_span = rows;
        self.separator = None;
        if (rows > 1 || held_at.is_some()) && self.tall.len() < MOST_TALL_CELLS {
            self.tall.insert(index, Tall { column, columns, last_row: row.saturating_add(rows - 1), held_at });
        }
        true
    }

    fn break_line(&mut self) {
        self.separator = self.separator.and(Some("\n"));
        self.line_has_text = false;
    }

    fn start_nested_cell(&mut self) {
        if self.line_has_text {
            self.separator = Some(NESTED_CELL_SEPARATOR);
        }
    }

    /// Ends the current row, and says whether the held ones can go out.
    fn end_row(&mut self) -> bool {
        let (row, is_full) = (self.position.row, self.held.len() >= caps::HELD_ROWS);
        self.is_in_row = false;
        self.tall
            .retain(|tall| if tall.held_at.is_some() { tall.last_row == row && !is_full } else { tall.last_row > row });
        let is_headed = self.head_rows.is_some() || row as usize >= heads::ROWS_TO_COMPARE;
        is_headed && self.tall.iter().all(|tall| tall.held_at.is_none())
    }
}

impl Flow<'_, '_> {
    /// Starts a table that is `columns` wide, within the current cell if there is one.
    pub fn start_table(&mut self, columns: u32) -> Result {
        self.end_listing()?;
        self.place_table();
        if let Some(table) = &mut self.story.table {
            table.nested += 1;
            return Ok(());
        }
        self.all_tables = self.all_tables.saturating_add(1);
        self.main_tables = self.main_tables.saturating_add(self.interrupted.is_empty().into());
        self.story.table = Some(Table {
            position: TableRow { table: self.all_tables, row: 0, columns },
            held: Vec::new(),
            is_in_row: false,
            next_column: 1,
            tall: Vec::new(),
            nested: 0,
            separator: None,
            line_has_text: false,
            head_rows: None,
            fills: [None; _],
        });
        Ok(())
    }

    fn outer_table(&mut self) -> Option<&mut Table> {
        self.story.table.as_mut().filter(|table| table.nested == 0)
    }

    /// Says that the current row is a header. That counts only at the top of a table.
    pub fn head_row(&mut self) {
        if let Some(table) = self.outer_table().filter(|table| table.head_rows.unwrap_or(0) + 1 == table.position.row) {
            table.head_rows = Some(table.position.row);
        }
    }

    /// Gives the current cell's fill, by which a head may be told.
    #[inline]
    pub fn shade_cell(&mut self, fill: Paint) {
        let Some(table) = self.outer_table() else { return };
        let is_first = table.held.last().is_some_and(|row| row.block.cells.len() == 1);
        if let Some(shared) = table.fills.get_mut((table.position.row as usize).wrapping_sub(1)) {
            *shared = (is_first || *shared == Some(fill)).then_some(fill);
        }
    }

    /// Starts a row, which ends where the next one starts or the table ends.
    pub fn start_row(&mut self) -> Result {
        self.place_row();
        match &mut self.story.table {
            Some(table) if table.nested > 0 => table.break_line(),
            Some(table) => {
                if table.end_row() {
                    self.release_rows()?;
                }
                let draft = self.draft();
                if let Some(table) = &mut self.story.table {
                    table.start_row(draft);
                }
            }
            None => {}
        }
        Ok(())
    }

    /// Starts a cell, which takes the paragraphs that follow. Gives `false` if the cell above covers it.
    pub fn start_cell(&mut self, span: Span) -> bool {
        self.place_cell();
        match &mut self.story.table {
            Some(table) if table.nested > 0 => table.start_nested_cell(),
            Some(table) if table.is_in_row => return table.start_cell(span),
            _ => {}
        }
        true
    }

    /// Leaves columns of the current row without a cell.
    pub fn skip_columns(&mut self, columns: u32) {
        if let Some(table) = self.outer_table() {
            table.next_column = table.next_column.saturating_add(columns);
        }
    }

    pub fn end_table(&mut self) -> Result {
        self.place_table_end();
        if let Some(table) = self.story.table.as_mut().filter(|table| table.nested > 0) {
            table.nested -= 1;
            table.break_line();
            return Ok(());
        }
        self.release_rows()?;
        self.story.table = None;
        self.release_waiting()
    }

    fn release_rows(&mut self) -> Result {
        let Some(table) = &mut self.story.table else { return Ok(()) };
        let (mut held, last) = (std::mem::take(&mut table.held), table.position);
        let head_rows = *table.head_rows.get_or_insert_with(|| heads::count(&held, &table.fills));
        let first_row = last.row.saturating_sub(held.len() as u32);
        for (index, mut draft) in (1..).zip(held.drain(..)) {
            let position = TableRow { row: first_row + index, ..last };
            draft
                .kind(BlockKind::Row)
                .table(position)
                .header(position.row <= head_rows)
                .anchor(self.row_anchor(position.row));
            self.finish_block(draft)?;
        }
        if let Some(table) = &mut self.story.table {
            table.held = held;
        }
        Ok(())
    }
}
