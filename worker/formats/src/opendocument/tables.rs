//! Tables in text and on slides.

use docmoat_model::Result;
use docmoat_model::prose::pages::{Break, CellBox, TableLayout};
use docmoat_model::prose::{Flow, Rows, Span};
use docmoat_model::xml::{Node, Xml};

use super::styles::Family;
use super::walk::{Context, Walk};

/// What a repeat is charged at the least, so that a few bytes cannot ask for billions of cells.
const LEAST_REPEAT_BYTES: u64 = 256;

/// Writer allows 64 columns. Cells past these have no known place.
const MOST_PLACED_COLUMNS: usize = 256;

struct Table {
    columns: u32,
    alignment: f32,
    /// The lines between and around the first columns, its indent first.
    edges: Vec<f32>,
    has_started: bool,
    /// Whether the next row is a header.
    is_in_head: bool,
}

impl Walk<'_> {
    pub fn stream_table(&mut self, xml: &mut Xml, outer: &Context, flow: &mut Flow) -> Result {
        let (parent, (context, mut table)) = (xml.scope(), self.open_table(xml.element(), outer, flow));
        while xml.child(parent)?.is_some() {
            self.table_child(xml.tree()?, &mut table, &context, flow)?;
        }
        table.close(flow)
    }

    pub fn table(&mut self, node: Node, outer: &Context, flow: &mut Flow) -> Result {
        let (context, mut table) = self.open_table(node, outer, flow);
        node.children().try_for_each(|child| self.table_child(child, &mut table, &context, flow))?;
        table.close(flow)
    }

    fn open_table<'c>(&mut self, table: Node, outer: &Context<'c>, flow: &mut Flow) -> (Context<'c>, Table) {
        let style = self.styles.of_element(outer.scope, Family::Table, table);
        let own = style.layout.paragraph;
        self.turn_to(style.master_page.as_deref(), flow);
        if own.starts_page == Some(true) {
            flow.page_break(Break::Page);
        }
        let (alignment, edges) = (own.alignment.unwrap_or(0.0), vec![own.left_indent.unwrap_or(0.0)]);
        (
            outer.filled(style.fill.paint()),
            Table {
                columns: 0,
                alignment,
                edges,
                has_started: false,
                is_in_head: table.flag("use-first-row-styles") == Some(true),
            },
        )
    }

    fn table_child(&mut self, node: Node, table: &mut Table, context: &Context, flow: &mut Flow) -> Result {
        match node.local_name() {
            "table-column" => {
                let count = repeats(node, "number-columns-repeated");
                let width = self.styles.of_element(context.scope, Family::Column, node).layout.column_width;
                table.columns = table.columns.saturating_add(count);
                for _ in 0..(count as usize).min(MOST_PLACED_COLUMNS - table.edges.len()) {
                    table.edges.push(table.edges[table.edges.len() - 1] + width.unwrap_or(0.0));
                }
            }
            "soft-page-break" => flow.page_break(Break::Rendered),
            "table-row" => {
                if !std::mem::replace(&mut table.has_started, true) {
                    flow.start_table(table.columns)?;
                    flow.lay_out_table(TableLayout { alignment: table.alignment, ..TableLayout::default() });
                }
                for _ in 0..self.written_repeats(node, "number-rows-repeated")?.max(1) {
                    self.row(node, &table.edges, context, flow)?;
                    if std::mem::take(&mut table.is_in_head) {
                        flow.head_row();
                    }
                }
            }
            "table-header-rows" => {
                for row in node.children() {
                    table.is_in_head = true;
                    self.table_child(row, table, context, flow)?;
                }
            }
            name if name.starts_with("table-") => {
                node.children().try_for_each(|child| self.table_child(child, table, context, flow))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn row(&mut self, row: Node, edges: &[f32], table: &Context, flow: &mut Flow) -> Result {
        flow.start_row()?;
        let (styles, scope) = (self.styles, table.scope);
        let own = styles.of_element(scope, Family::Row, row);
        let (within_row, mut column) = (table.filled(own.fill.paint()), 0usize);
        flow.lay_out_row(own.layout.row_height.unwrap_or_default());
        let usual = row.keyword("default-cell-style-name").and_then(|name| styles.find(scope, Family::Cell, name));
        for cell in row.children() {
            let style = cell.keyword("style-name").and_then(|name| styles.find(scope, Family::Cell, name)).or(usual);
            let context = style.map_or(within_row, |style| within_row.filled(self.backdrop(style)).styled(&style.text));
            if cell.local_name() != "table-cell" {
                // What a merged cell covers is kept in the file and is not shown.
                self.blocks(cell, &context.hidden_if(true), flow)?;
                column = column.saturating_add(repeats(cell, "number-columns-repeated") as usize);
                continue;
            }
            let span = Span {
                columns: repeats(cell, "number-columns-spanned"),
                rows: Rows::Count(repeats(cell, "number-rows-spanned")),
            };
            let written = self.written_repeats(cell, "number-columns-repeated")?.max(1);
            for first in (column..).take(written as usize) {
                flow.start_cell(span);
                flow.lay_out_cell(CellBox {
                    edges: edges
                        .get(first)
                        .zip(edges.get(first + span.columns as usize))
                        .map(|(left, right)| [*left, *right]),
                    fill: context.surface.backdrop,
                    is_turned: style.is_some_and(|style| style.layout.is_turned == Some(true)),
                    is_tall: span.rows != Rows::Count(1),
                });
                self.blocks(cell, &context, flow)?;
            }
            column = column.saturating_add(repeats(cell, "number-columns-repeated") as usize);
            flow.skip_columns(repeats(cell, "number-columns-repeated") - written);
        }
        Ok(())
    }

    /// How often a row or cell is repeated, if it has text to repeat.
    pub fn written_repeats(&self, node: Node, attribute: &str) -> Result<u32> {
        let count = repeats(node, attribute);
        if count > 1 && node.text().trim().is_empty() {
            return Ok(0);
        }
        self.package.job.expand(u64::from(count - 1).saturating_mul(node.size().max(LEAST_REPEAT_BYTES)))?;
        Ok(count)
    }
}

pub fn repeats(node: Node, attribute: &str) -> u32 {
    node.number(attribute).unwrap_or(1).max(1)
}

impl Table {
    fn close(&self, flow: &mut Flow) -> Result {
        if self.has_started { flow.end_table() } else { Ok(()) }
    }
}
