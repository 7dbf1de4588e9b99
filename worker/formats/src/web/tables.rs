//! Tells a table of data from one that only places things on the page, as nearly every mail's does.

use docmoat_model::prose::{Rows, Span};

use super::look::{Display, Part};
use super::sight::Sight;
use super::tree::Node;

/// The limits that browsers put on a cell.
const WIDEST_SPAN: u32 = 1_000;
const TALLEST_SPAN: u32 = 65_534;
/// Boxes that only line up like a table are one if they have this many rows, and no cell has more nodes or bytes.
const FEWEST_PLAIN_ROWS: usize = 2;
const PLAIN_CELL_NODES: usize = 8;
const PLAIN_CELL_BYTES: usize = 120;

/// A table of data.
pub struct Table {
    pub columns: u32,
    pub kind: Kind,
    /// It starts at its first row, after its caption.
    pub has_started: bool,
    pub cells: u32,
    /// Its latest row holds text that stood between its rows.
    pub is_in_stray_text: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Its rows and cells say what they are.
    Declared,
    /// Its children are rows, and theirs cells.
    FlexRows,
    /// Its children are cells.
    Grid,
}

impl Table {
    pub fn of(element: Node, sight: &Sight) -> Option<Self> {
        let (columns, kind) = match sight.look(element).part {
            Part::Table => (data_columns(element, sight)?, Kind::Declared),
            Part::Grid(columns @ 2..) => (grid_columns(element, columns.into(), sight)?, Kind::Grid),
            Part::None | Part::Placed | Part::Grid(_) => (flex_columns(element, sight)?, Kind::FlexRows),
            _ => return None,
        };
        Some(Self { columns, kind, has_started: false, cells: 0, is_in_stray_text: false })
    }
}

fn is_cell(node: &Node, sight: &Sight) -> bool {
    matches!(sight.look(*node).part, Part::Cell | Part::HeadingCell)
}

/// Data has heading cells, or text side by side. A table that holds others or the page's headings is layout, unless it
/// is ruled. So is a single row that only its style makes one.
fn data_columns(table: Node, sight: &Sight) -> Option<u32> {
    let part = |node: Node| sight.look(node).part;
    let (mut has_heading_cells, mut holds_structure) = (false, false);
    let (mut rows, mut columns, mut most_filled) = (0usize, 0u32, 0);
    let groups =
        table.descendants(|node| !matches!(part(node), Part::Table | Part::Row | Part::Cell | Part::HeadingCell));
    for row in groups.filter(|node| part(*node) == Part::Row) {
        let (mut width, mut filled) = (0u32, 0);
        for cell in row.children().filter(|cell| is_cell(cell, sight)) {
            let mut has_text = false;
            for node in cell.descendants(|node| part(node) != Part::Table) {
                has_text |= node.as_text().is_some_and(|text| !text.trim().is_empty());
                holds_structure |= part(node) == Part::Table || matches!(node.name(), "h1" | "h2" | "h3");
            }
            has_heading_cells |= part(cell) == Part::HeadingCell && has_text;
            width = width.saturating_add(span(cell).columns);
            filled += u32::from(has_text);
        }
        rows += 1;
        columns = columns.max(width);
        most_filled = most_filled.max(filled);
    }
    let is_ruled = table.attribute("border").is_some_and(|width| !width.trim().starts_with('0'));
    let is_data = if holds_structure {
        most_filled > 1 && (is_ruled || has_heading_cells)
    } else {
        (most_filled > 1 && (rows > 1 || table.name() == "table")) || has_heading_cells
    };
    is_data.then_some(columns)
}

/// How many cells `parent` holds, if it holds nothing else and each is a few words that lead nowhere.
fn plain_cells(parent: Node, sight: &Sight) -> Option<usize> {
    let is_plain = |cell: Node| {
        let mut nodes = cell.descendants(|_| true).take(PLAIN_CELL_NODES + 1).enumerate();
        let is_inline = |node: Node| !node.is_element() || sight.look(node).display != Display::Block;
        let mut room = PLAIN_CELL_BYTES;
        matches!(cell.name(), "div" | "span")
            && !sight.look(cell).is_unseen
            && sight.look(cell).part != Part::Placed
            && nodes.all(|(index, node)| {
                room = room.saturating_sub(node.as_text().map_or(0, |text| text.trim().len()));
                index < PLAIN_CELL_NODES && room > 0 && is_inline(node) && !matches!(node.name(), "img" | "svg")
            })
    };
    parent.contents().try_fold(0, |count, cell| is_plain(cell).then_some(count + 1))
}

fn grid_columns(grid: Node, columns: usize, sight: &Sight) -> Option<u32> {
    let cells = plain_cells(grid, sight)?;
    (cells % columns == 0 && cells >= FEWEST_PLAIN_ROWS * columns).then_some(columns as u32)
}

fn flex_columns(parent: Node, sight: &Sight) -> Option<u32> {
    let width = |row: Node| {
        if sight.look(row).part == Part::Flex && row.name() == "div" { plain_cells(row, sight) } else { None }
    };
    let columns = width(parent.contents().next()?).filter(|columns| *columns > 1)?;
    let rows = parent.contents().try_fold(0, |count, row| (width(row) == Some(columns)).then_some(count + 1))?;
    (rows >= FEWEST_PLAIN_ROWS).then_some(columns as u32)
}

/// Whether all of a row's cells are headings, but for an empty corner.
pub fn is_head(row: Node, sight: &Sight) -> bool {
    let mut cells = row.children().filter(|cell| is_cell(cell, sight)).peekable();
    cells.next_if(|corner| corner.first_child().is_none());
    cells.peek().is_some() && cells.all(|cell| sight.look(cell).part == Part::HeadingCell && !cell.has("scope", "row"))
}

/// A browser draws the caption and the first head at the top and the first foot at the bottom, wherever they are written.
pub fn in_drawn_order<'t>(children: impl Iterator<Item = Node<'t>>, sight: &Sight) -> Vec<Node<'t>> {
    let mut all: Vec<Node> = children.collect();
    let first = |all: &[Node], part| all.iter().position(|node| sight.look(*node).part == part);
    if let Some(foot) = first(&all, Part::Foot) {
        all[foot..].rotate_left(1);
    }
    if let Some((body, head)) = first(&all, Part::Body).zip(first(&all, Part::Head)).filter(|(body, head)| body < head)
    {
        all[body..=head].rotate_right(1);
    }
    all.sort_by_key(|node| node.name() != "caption");
    all
}

pub fn span(cell: Node) -> Span {
    let count = |name, aria, most| {
        let stated = cell.number(name).or_else(|| cell.any_attribute(aria)?.trim().parse().ok());
        stated.unwrap_or(1).clamp(1, most)
    };
    Span {
        columns: count("colspan", "aria-colspan", WIDEST_SPAN),
        rows: Rows::Count(count("rowspan", "aria-rowspan", TALLEST_SPAN)),
    }
}
