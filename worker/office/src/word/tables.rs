//! Tables whose rows each give the edges of their own cells. Columns and spans are worked out from those.

use docmoat_model::Result;
use docmoat_model::prose::pages::{CellBox, RowHeight, TableLayout};
use docmoat_model::prose::{Flow, Rows, Span};
use docmoat_model::style::Paint;

use super::floats::Frame;
use super::twips;

/// Word allows 63 cells in a row, and other writers a few more. Later ones get a column each.
pub const MOST_CELLS: usize = 256;
pub const MOST_NESTED_TABLES: usize = 16;
/// Edges this many twips apart or less are one line on the page.
const SAME_EDGE_TWIPS: i32 = 30;

#[derive(Clone, Copy)]
pub struct Cell {
    /// In twips.
    pub right: i32,
    /// Whether the cell before covers it.
    pub is_merged_left: bool,
    pub rows: Rows,
    pub backdrop: Paint,
    pub is_turned: bool,
}

impl Default for Cell {
    fn default() -> Self {
        Self { right: 0, is_merged_left: false, rows: Rows::Count(1), backdrop: Paint::Clear, is_turned: false }
    }
}

#[derive(Clone, Default)]
pub struct Row {
    pub left: i32,
    pub cells: Vec<Cell>,
    pub height: RowHeight,
    pub alignment: f32,
    pub is_right_to_left: bool,
    /// It repeats on each page.
    pub is_header: bool,
    /// Where the table floats.
    pub frame: Option<Frame>,
}

#[derive(Default)]
struct Open {
    is_in_row: bool,
    is_in_cell: bool,
    row: Row,
    next_cell: usize,
    /// That of the current cell.
    backdrop: Paint,
}

impl Open {
    /// Moves to the next cell. Gives it with its edges, if the row describes it.
    fn next_cell(&mut self) -> (Cell, Option<[i32; 2]>) {
        let (before, rest) = self.row.cells.split_at(self.next_cell.min(self.row.cells.len()));
        let cell = rest.first().copied().unwrap_or_default();
        let last = rest.iter().skip(1).take_while(|next| next.is_merged_left).last().or(rest.first());
        self.next_cell += 1;
        self.backdrop = cell.backdrop;
        (cell, last.map(|last| [before.last().map_or(self.row.left, |before| before.right), last.right]))
    }
}

/// The tables that are open. Only the outermost has columns: the flow makes lines of the others.
#[derive(Default)]
pub struct Tables {
    open: Vec<Open>,
    edges: Vec<i32>,
    ahead: std::vec::IntoIter<Row>,
    next_column: usize,
    is_covered: bool,
}

impl Tables {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn is_in_row(&self) -> bool {
        self.open.first().is_some_and(|outer| outer.is_in_row)
    }

    /// Whether the current cell is merged into another, so that Word shows nothing of it.
    pub fn is_covered(&self) -> bool {
        self.is_covered && !self.open.is_empty()
    }

    pub fn backdrop(&self) -> Paint {
        self.open.iter().fold(Paint::Clear, |lower, table| table.backdrop.over(lower))
    }

    /// Ends and starts tables, rows and cells, until a cell is open at `depth`.
    ///
    /// `look_ahead` describes the rows from here on at a depth: those of the outer table, or one of a nested one.
    pub fn enter(&mut self, depth: usize, mut look_ahead: impl FnMut(usize) -> Vec<Row>, flow: &mut Flow) -> Result {
        let depth = depth.min(MOST_NESTED_TABLES);
        self.leave(depth, flow)?;
        if depth > 0 && (self.open.is_empty() || !self.is_in_row() && self.ahead.len() == 0) {
            self.ahead = look_ahead(1).into_iter();
        }
        for level in 0..depth {
            let starts_table = level == self.open.len();
            if starts_table {
                if level == 0 {
                    self.edges = edges(self.ahead.as_slice());
                }
                flow.start_table(self.edges.len().saturating_sub(1) as u32)?;
                self.open.push(Open::default());
            }
            if !self.open[level].is_in_row {
                let row = if level == 0 { self.ahead.next() } else { look_ahead(level + 1).pop() };
                self.start_row(level, row.unwrap_or_default(), starts_table, flow)?;
            }
            if !std::mem::replace(&mut self.open[level].is_in_cell, true) {
                self.start_cell(level, flow);
            }
        }
        Ok(())
    }

    fn leave(&mut self, depth: usize, flow: &mut Flow) -> Result {
        while self.open.len() > depth {
            self.open.pop();
            flow.end_table()?;
        }
        Ok(())
    }

    fn start_row(&mut self, level: usize, row: Row, starts_table: bool, flow: &mut Flow) -> Result {
        if starts_table {
            let width = twips(row.cells.last().map_or(0, |last| last.right.saturating_sub(row.left)));
            let float = row.frame.map(|frame| Frame { width, ..frame }.placed().0);
            flow.lay_out_table(TableLayout { alignment: row.alignment, is_fixed: false, float });
        }
        flow.start_row()?;
        flow.lay_out_row(row.height);
        if row.is_header {
            flow.head_row();
        }
        if level == 0 {
            self.next_column = if row.cells.is_empty() { 0 } else { self.column_at(row.left) };
            flow.skip_columns(self.next_column as u32);
        }
        self.open[level] = Open { is_in_row: true, row, ..Open::default() };
        Ok(())
    }

    fn start_cell(&mut self, level: usize, flow: &mut Flow) {
        let starts_row = self.open[level].next_cell == 0;
        let (cell, edges) = self.open[level].next_cell();
        if level > 0 {
            flow.start_cell(Span::ONE);
        } else if cell.is_merged_left && !starts_row {
            self.is_covered = true;
            return;
        } else {
            let end = edges.map_or(0, |[_, right]| self.column_at(right));
            let columns = end.saturating_sub(self.next_column).max(1);
            self.next_column += columns;
            self.is_covered = !flow.start_cell(Span { columns: columns as u32, rows: cell.rows });
        }
        let edges = if self.open[level].row.is_right_to_left { None } else { edges.map(|both| both.map(twips)) };
        let is_tall = cell.rows != Rows::Count(1);
        flow.lay_out_cell(CellBox { edges, fill: cell.backdrop, is_turned: cell.is_turned, is_tall });
    }

    /// How many columns lie before an edge.
    fn column_at(&self, edge: i32) -> usize {
        self.edges.partition_point(|known| *known <= edge).saturating_sub(1)
    }

    pub fn end_cell(&mut self) {
        if let Some(innermost) = self.open.last_mut() {
            innermost.is_in_cell = false;
        }
    }

    pub fn end_row(&mut self, depth: usize, flow: &mut Flow) -> Result {
        let depth = depth.clamp(1, MOST_NESTED_TABLES);
        self.leave(depth, flow)?;
        if let Some(table) = self.open.get_mut(depth - 1) {
            *table = Open::default();
        }
        Ok(())
    }
}

/// The lines between and around the columns, from left to right.
fn edges(rows: &[Row]) -> Vec<i32> {
    let described = rows.iter().filter(|row| !row.cells.is_empty());
    let mut edges: Vec<i32> =
        described.flat_map(|row| row.cells.iter().map(|cell| cell.right).chain([row.left])).collect();
    edges.sort_unstable();
    edges.dedup_by(|later, kept| later.saturating_sub(*kept) <= SAME_EDGE_TWIPS);
    edges
}
