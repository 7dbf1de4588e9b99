//! Tables, their rows and their cells.

use docmoat_model::Result;
use docmoat_model::prose::pages::{CellBox, ParagraphLayout, TableLayout};
use docmoat_model::prose::{Flow, Rows, Span};
use docmoat_model::style::Paint;
use docmoat_model::xml::{Node, Tree, Xml};

use super::bands::{Bands, Rank, Switches};
use super::{Context, Docx, has_on, layout, look, number, value};

/// A table while its children are read.
struct Table<'c> {
    context: Context<'c>,
    bands: Option<(&'c Bands, Switches)>,
    /// What its style, and then the table itself, puts behind all cells.
    shading: Option<Paint>,
    spacing: Option<&'c ParagraphLayout>,
    layout: TableLayout,
    is_right_to_left: bool,
    /// The lines between and around the columns, the table's indent first.
    edges: Vec<f32>,
    row: Rank,
    has_started: bool,
}

/// A row while its cells are read.
#[derive(Clone, Copy)]
struct Row {
    shading: Option<Paint>,
    next_cell: u32,
    next_column: u32,
}

fn is_row(node: Node) -> bool {
    node.local_name() == "tr" || node.descendant("tr").is_some()
}

impl<'r> Docx<'r, '_> {
    /// Reads the current element, holding one row at a time, or two if the last has a look of its own.
    pub(super) fn stream_table(&mut self, xml: &mut Xml, context: &Context, flow: &mut Flow) -> Result {
        let (scope, mut table) = (xml.scope(), Table::open(context, flow)?);
        let mut rows = || {
            let mut held: Option<Tree> = None;
            while xml.child(scope)?.is_some() {
                if !table.bands.is_some_and(|bands| bands.1.has_last_row()) {
                    self.table_child(xml.tree()?, false, &mut table, flow)?;
                    continue;
                }
                let next = xml.copied_tree()?;
                if !is_row(next.root()) {
                    self.table_child(next.root(), false, &mut table, flow)?;
                } else if let Some(row) = held.replace(next) {
                    self.table_child(row.root(), false, &mut table, flow)?;
                }
            }
            held.map_or(Ok(()), |row| self.table_child(row.root(), true, &mut table, flow))
        };
        let outcome = rows();
        table.close(flow).and(outcome)
    }

    pub(super) fn table(&mut self, node: Node, context: &Context, flow: &mut Flow) -> Result {
        let mut table = Table::open(context, flow)?;
        self.table_children(node, true, &mut table, flow)?;
        table.close(flow)
    }

    fn table_children<'c>(&mut self, parent: Node, is_last: bool, table: &mut Table<'c>, flow: &mut Flow) -> Result
    where
        'r: 'c,
    {
        let last = parent.children().filter(|child| is_row(*child)).last().map(Node::id);
        parent
            .children()
            .try_for_each(|child| self.table_child(child, is_last && last == Some(child.id()), table, flow))
    }

    fn table_child<'c>(&mut self, node: Node, is_last: bool, table: &mut Table<'c>, flow: &mut Flow) -> Result
    where
        'r: 'c,
    {
        match node.local_name() {
            "tblPr" => {
                let (styles, id) = (self.styles, value(node, "tblStyle"));
                let style = id.and_then(|id| styles.get(id));
                table.bands = id.and_then(|id| styles.bands(id)).map(|bands| (bands, Switches::of(node)));
                table.shading = look::shading_within(node, self.palette).or(style.and_then(|style| style.shading));
                table.spacing = style.map(|style| &style.layout);
                table.context.look =
                    style.map(|style| style.look).unwrap_or_default().over(&table.context.look.revisions());
                table.layout = TableLayout {
                    alignment: node.child("jc").map_or(0.0, layout::alignment),
                    is_fixed: node.child("tblLayout").is_some_and(|own| own.keyword("type") == Some("fixed")),
                    float: node.child("tblpPr").map(layout::floating_table),
                };
                table.is_right_to_left = has_on(node, "bidiVisual");
                table.edges[0] = node.child("tblInd").and_then(|own| layout::twips(own, "w")).unwrap_or(0.0);
            }
            "tblGrid" => {
                table.edges.truncate(1);
                for column in node.children_named("gridCol") {
                    table.edges.push(table.edges[table.edges.len() - 1] + layout::twips(column, "w").unwrap_or(0.0));
                }
            }
            "tr" => self.row(node, is_last, table, flow)?,
            _ => {
                if let Some((content, _)) = self.unwrap(node, &table.context, flow)? {
                    self.table_children(content, is_last, table, flow)?;
                }
            }
        }
        Ok(())
    }

    fn row(&mut self, node: Node, is_last: bool, table: &mut Table, flow: &mut Flow) -> Result {
        let properties = node.child("trPr");
        let Some(context) = self.revised(properties.into_iter().flat_map(Node::children), &table.context, flow)? else {
            return self.drop_citations(node, flow);
        };
        if std::mem::replace(&mut table.has_started, true) {
            // The rows that repeat on each page all count as the first.
            let is_first = table.row.is_first && properties.is_some_and(|own| has_on(own, "tblHeader"));
            table.row = Rank { index: table.row.index.saturating_add((!is_first).into()), is_first, is_last };
        } else {
            table.row = Rank { index: 0, is_first: true, is_last };
            table.start(flow)?;
        }
        flow.start_row()?;
        if table.row.is_first && properties.is_some_and(|own| has_on(own, "tblHeader")) {
            flow.head_row();
        }
        if let Some(height) = properties.and_then(|own| own.child("trHeight")) {
            flow.lay_out_row(layout::height(height, "val"));
        }
        let next_column = properties.and_then(|own| number(own, "gridBefore")).unwrap_or(0);
        flow.skip_columns(next_column);
        let shading = node.child("tblPrEx").and_then(|own| look::shading_within(own, self.palette));
        self.cells(node, true, &mut Row { shading, next_cell: 0, next_column }, table, &context, flow)
    }

    fn cells(
        &mut self,
        parent: Node,
        is_last: bool,
        row: &mut Row,
        table: &Table,
        outer: &Context,
        flow: &mut Flow,
    ) -> Result {
        let is_cell = |node: &Node| node.local_name() == "tc" || node.descendant("tc").is_some();
        let last = table.bands.and_then(|_| parent.children().filter(is_cell).last()).map(Node::id);
        for child in parent.children() {
            let is_last = is_last && last == Some(child.id());
            if child.local_name() == "tc" {
                self.cell(child, is_last, row, table, outer, flow)?;
            } else if let Some((content, context)) = self.unwrap(child, outer, flow)? {
                self.cells(content, is_last, row, table, &context, flow)?;
            }
        }
        Ok(())
    }

    fn cell(
        &mut self,
        cell: Node,
        is_last: bool,
        row: &mut Row,
        table: &Table,
        outer: &Context,
        flow: &mut Flow,
    ) -> Result {
        let (mut context, mut span) = (Context { spacing: table.spacing, ..*outer }, Span::ONE);
        let (mut shading, mut is_turned) = (row.shading.or(table.shading), false);
        if let Some((bands, switches)) = table.bands {
            let band =
                bands.at(switches, table.row, Rank { index: row.next_cell, is_first: row.next_cell == 0, is_last });
            context.look = band.look.over(&context.look);
            shading = band.shading.or(shading);
        }
        for setting in cell.child("tcPr").into_iter().flat_map(Node::children) {
            match setting.local_name() {
                "gridSpan" => span.columns = setting.number("val").unwrap_or(1),
                "vMerge" if setting.keyword("val") == Some("restart") => span.rows = Rows::Open,
                "vMerge" => span.rows = Rows::Continued,
                "shd" if setting.keyword("val") != Some("nil") => {
                    // A clear cell takes nothing from a band, but the table's own shading shows through.
                    let behind = row.shading.or(table.shading).unwrap_or_default();
                    shading = Some(look::shading(setting, self.palette).over(behind));
                }
                "textDirection" => is_turned = setting.keyword("val").is_some_and(layout::is_turned),
                _ => {}
            }
        }
        let (first, fill) = (row.next_column, shading.unwrap_or_default());
        row.next_cell = row.next_cell.saturating_add(1);
        row.next_column = first.saturating_add(span.columns.max(1));
        let edge = |column: u32| if table.is_right_to_left { None } else { table.edges.get(column as usize).copied() };
        let edges = edge(first).zip(edge(row.next_column)).map(Into::into);
        // Word shows nothing of a cell that the one above covers, and does not count its numbered paragraphs.
        let is_covered = !flow.start_cell(span);
        flow.lay_out_cell(CellBox { edges, fill, is_turned, is_tall: span.rows != Rows::Count(1) });
        if !is_covered || cell.descendant("t").is_some() {
            context.surface = context.surface.filled(fill).hidden_if(is_covered);
            self.blocks(cell, &context, flow)?;
            flow.settle()?;
        }
        Ok(())
    }
}

impl<'c> Table<'c> {
    fn open(context: &Context<'c>, flow: &mut Flow) -> Result<Self> {
        flow.settle()?;
        Ok(Self {
            context: *context,
            bands: None,
            shading: None,
            spacing: None,
            layout: TableLayout::default(),
            is_right_to_left: false,
            edges: vec![0.0],
            row: Rank::default(),
            has_started: false,
        })
    }

    fn start(&mut self, flow: &mut Flow) -> Result {
        flow.start_table(self.edges.len() as u32 - 1)?;
        if let Some(float) = &mut self.layout.float {
            float.size[0] = self.edges[self.edges.len() - 1] - self.edges[0];
        }
        flow.lay_out_table(self.layout);
        Ok(())
    }

    fn close(&self, flow: &mut Flow) -> Result {
        if self.has_started { flow.end_table() } else { Ok(()) }
    }
}
