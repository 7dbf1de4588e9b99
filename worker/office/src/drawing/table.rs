//! A table on a slide.

use docmoat_model::Result;
use docmoat_model::deck::Body;
use docmoat_model::geometry::{Bounds, Matrix};
use docmoat_model::prose::{Flow, Role, Rows, Span};
use docmoat_model::scene::{Fill, Layer, Outline, Site, placement};
use docmoat_model::style::{Paint, Rgb};
use docmoat_model::xml::Node;

use super::table_style::TableStyle;
use super::{Canvas, ListStyle, points};

pub struct Table<'c> {
    columns: usize,
    has_head: bool,
    rows: Vec<Vec<Cell<'c>>>,
    pub layers: Vec<Layer<'c>>,
}

struct Cell<'c> {
    /// Its columns and rows. A merge leaves its other cells in the file, and shows nothing of them.
    spans: Option<[u32; 2]>,
    placement: Option<Matrix>,
    fill: Fill<'c>,
    body: Body<'c>,
}

impl<'c> Canvas<'c> {
    /// A table starts at the corner of its `frame`, and takes its size from its columns and rows.
    pub fn table(&self, table: Node<'c>, frame: Option<Matrix>) -> Result<Table<'c>> {
        let mut lefts = vec![0.0];
        for column in table.child("tblGrid").into_iter().flat_map(Node::children) {
            lefts.push(lefts[lefts.len() - 1] + points(column, "w").unwrap_or(0.0));
        }
        let edge = |edges: &[f32], index: usize| edges[index.min(edges.len() - 1)];
        let (size, style) = ([lefts.len() - 1, table.children_named("tr").count()], TableStyle::of(table, self)?);
        let (mut rows, mut tops) = (Vec::new(), vec![0.0]);
        for row in table.children_named("tr") {
            let (mut cells, mut height) = (Vec::new(), points(row, "h").unwrap_or(0.0));
            for (column, node) in row.children_named("tc").enumerate() {
                let cell = self.cell(node, style.cell([column, rows.len()], size))?;
                if let Some([columns, 1]) = cell.spans
                    && cell.body.frame.quarters == 0
                {
                    height =
                        height.max(cell.body.height(edge(&lefts, column + columns as usize) - edge(&lefts, column)));
                }
                cells.push(cell);
            }
            tops.push(tops[rows.len()] + height);
            rows.push(cells);
        }
        let mut layers = Vec::new();
        let corner = frame.map(|frame| frame.place(Bounds::of_size([1.0; 2])));
        let place = |[column, row]: [usize; 2], [columns, rows]: [usize; 2]| {
            let Bounds { left: x, top: y, .. } = corner?;
            let (left, right) = (x + edge(&lefts, column), x + edge(&lefts, column + columns));
            let bounds = Bounds { left, top: y + edge(&tops, row), right, bottom: y + edge(&tops, row + rows) };
            // Programs share out the frame's width among columns that state none.
            if bounds.width() > 0.0 { Some(placement(bounds, 0.0, [false; 2])) } else { frame }
        };
        let layer = |placement, fill| Layer { outline: Outline::Box, placement, fill };
        layers.extend(place([0, 0], size).map(|whole| layer(whole, style.background.clone())));
        for (row, cells) in rows.iter_mut().enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                cell.placement = cell.spans.and_then(|spans| place([column, row], spans.map(|span| span as usize)));
                layers.extend(cell.placement.map(|own| layer(own, cell.fill.clone())));
            }
        }
        let has_head = table.child("tblPr").and_then(|own| own.flag("firstRow")) == Some(true);
        Ok(Table { columns: size[0], has_head, rows, layers })
    }

    fn cell(&self, cell: Node<'c>, (styled_fill, ink): (Option<Fill<'c>>, Option<Rgb>)) -> Result<Cell<'c>> {
        let is_covered = ["hMerge", "vMerge"].iter().any(|merge| cell.flag(merge) == Some(true));
        let (mut style, properties) = (ListStyle::default(), cell.child("tcPr"));
        ink.into_iter().for_each(|ink| style.set_ink((Paint::Colour(ink), 1.0)));
        properties.into_iter().for_each(|own| style.apply_frame(own));
        cell.at(&["txBody", "lstStyle"]).into_iter().for_each(|list| style.apply(list, &self.painter()));
        // A row grows with its text, so that never leaves its cell.
        style.frame.shrinks = true;
        Ok(Cell {
            spans: (!is_covered).then(|| ["gridSpan", "rowSpan"].map(|span| cell.number(span).unwrap_or(1).max(1))),
            placement: None,
            fill: properties.and_then(|own| self.painter().fill_in(own)).or(styled_fill).unwrap_or_default(),
            body: cell.child("txBody").map(|body| self.body(body, &style)).transpose()?.unwrap_or_default(),
        })
    }
}

impl Table<'_> {
    pub fn write(&self, site: &Site, flow: &mut Flow) -> Result {
        flow.start_table(self.columns as u32)?;
        for (index, row) in self.rows.iter().enumerate() {
            flow.start_row()?;
            if index == 0 && self.has_head {
                flow.head_row();
            }
            for cell in row {
                if let Some([columns, rows]) = cell.spans {
                    flow.start_cell(Span { columns, rows: Rows::Count(rows) });
                    flow.shade_cell(if let Fill::Solid(_) = cell.fill {
                        cell.fill.on(Paint::WHITE)
                    } else {
                        Paint::Clear
                    });
                }
                let site = match cell.placement {
                    Some(_) => site.at(cell.placement),
                    None => Site::on(site.whole().filled(cell.fill.on(Paint::Clear))),
                };
                cell.body.write(Role::Text, &site.hidden_if(cell.spans.is_none()), flow)?;
            }
        }
        flow.end_table()
    }
}
