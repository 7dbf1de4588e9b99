//! What makes a block acceptable. Code that holds a checked block may index by its offsets.

use super::{Anchor, Block, BlockKind, Cell, Rect, Value};
use crate::{Violation, caps, is_clean, is_clean_line, latex};

/// No fixed-size part of a cell, mark, link or equation takes more bytes than this on the wire.
const ITEM_BYTES: usize = 40;

impl Block {
    /// Whether the block keeps to the caps and is sure to fit one frame.
    pub fn fits_frame(&self) -> bool {
        let detail = |cell: &Cell| {
            cell.formula.as_ref().map_or(0, String::len)
                + if let Value::Text(text) = &cell.value { text.len() } else { 0 }
        };
        let details = self.cells.iter().map(detail).chain(self.links.iter().map(|link| link.target.len()));
        let details = details.chain(self.equations.iter().map(|equation| equation.latex.len()));
        let items = self.cells.len() + self.marks.len() + self.links.len() + self.equations.len();
        self.text.len() <= caps::BLOCK_TEXT_BYTES
            && self.cells.len() <= caps::CELLS
            && self.marks.len() <= caps::MARKS
            && self.links.len() <= caps::LINKS
            && self.equations.len() <= caps::EQUATIONS
            && self.text.len() + items * ITEM_BYTES + details.sum::<usize>() + 3 * caps::NAME_BYTES <= caps::FRAME_BYTES
    }

    pub(crate) fn check(&self) -> Result<(), Violation> {
        let rule = Violation::unless;
        let is_figure = self.kind == BlockKind::Figure;
        rule(
            (is_figure || !self.text.is_empty()) && self.text.len() <= caps::BLOCK_TEXT_BYTES,
            "a block's text is empty or too long",
        )?;
        rule(is_clean(&self.text), "a block's text holds a control character")?;
        let is_name = |name: &Option<String>| name.as_deref().is_none_or(crate::order::is_name);
        rule(is_name(&self.label) && is_name(&self.prompt), "a block's label or prompt is not one short line")?;
        rule(is_figure == self.figure.is_some() && self.figure != Some(0), "a figure's number is misplaced")?;
        let has_level = matches!(self.kind, BlockKind::Heading | BlockKind::ListItem);
        rule(self.level <= caps::LEVEL && has_level == (self.level > 0), "a block's level does not suit its kind")?;
        rule(self.anchor.is_valid() && self.refers_to.is_none_or(Anchor::is_valid), "an anchor is out of range")?;
        rule(self.bbox.is_none_or(Rect::is_valid), "a block's box is not finite")?;
        rule(
            self.runs_are_valid(self.marks.iter().map(|mark| (mark.start, mark.end))),
            "a block's marks are misplaced",
        )?;
        rule(
            self.runs_are_valid(self.links.iter().map(|link| (link.start, link.end))),
            "a block's links are misplaced",
        )?;
        let is_target = |target: &str| target.len() <= caps::DETAIL_BYTES && is_clean_line(target);
        rule(self.links.iter().all(|link| is_target(&link.target)), "a link's target is not one line")?;
        rule(
            self.runs_are_valid(self.equations.iter().map(|equation| (equation.start, equation.end))),
            "a block's equations are misplaced",
        )?;
        rule(self.equations.iter().all(|it| latex::is_inert(&it.latex)), "an equation's LaTeX is not allowed")?;
        if self.kind == BlockKind::Row {
            rule(self.row_is_valid(), "a row's cells do not match its text or table")
        } else {
            rule(self.cells.is_empty() && self.table.is_none() && !self.header, "a block that is not a row has cells")
        }
    }

    fn runs_are_valid(&self, mut runs: impl Iterator<Item = (u32, u32)>) -> bool {
        let on_boundary = |offset: u32| self.text.is_char_boundary(offset as usize);
        let mut free_from = 0;
        runs.all(|(start, end)| {
            std::mem::replace(&mut free_from, end) <= start && start < end && on_boundary(start) && on_boundary(end)
        })
    }

    fn row_is_valid(&self) -> bool {
        let Some(last) = self.cells.last() else { return false };
        let is_placed = match self.table {
            Some(table) => table.row > 0 && last.column <= table.columns && table.columns <= caps::TABLE_COLUMNS,
            None => matches!(self.anchor, Anchor::Cells { .. }),
        };
        let mut column = 0;
        is_placed
            && last.end as usize == self.text.len()
            && self.cell_ranges().all(|(cell, range)| {
                std::mem::replace(&mut column, cell.column) < cell.column
                    && range.start <= range.end
                    && self.text.as_bytes().get(range.end).map_or(range.end == self.text.len(), |&next| next == b'\t')
                    && cell.is_valid()
            })
    }
}

impl Cell {
    fn is_valid(&self) -> bool {
        let is_detail = |text: &str| text.len() <= caps::DETAIL_BYTES && is_clean(text);
        self.column_span > 0
            && self.row_span > 0
            && self.formula.as_deref().is_none_or(is_detail)
            && match &self.value {
                Value::Number(number) => number.is_finite(),
                Value::Text(text) => is_detail(text),
                Value::None | Value::Bool(_) => true,
            }
    }
}

impl Anchor {
    /// Whether its numbers start at 1 and run forwards.
    pub fn is_valid(self) -> bool {
        match self {
            Self::Section => true,
            Self::TableRow { table, row } => table > 0 && row > 0,
            Self::Cells { row, first, last } => row > 0 && first > 0 && first <= last,
            Self::Paragraph(number)
            | Self::Footnote(number)
            | Self::Endnote(number)
            | Self::Comment(number)
            | Self::Header(number)
            | Self::Footer(number)
            | Self::Line(number)
            | Self::Field(number)
            | Self::Attachment(number) => number > 0,
        }
    }
}

impl Rect {
    /// Whether it is finite and not inside out.
    pub fn is_valid(self) -> bool {
        [self.x, self.y, self.width, self.height].iter().all(|length| length.is_finite())
            && self.width >= 0.0
            && self.height >= 0.0
    }
}
