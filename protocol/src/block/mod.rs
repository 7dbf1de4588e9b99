//! A block: one located piece of text. Offsets are bytes into its `text`.

mod cells;
mod rules;
mod slice;

use serde::{Deserialize, Serialize};

use crate::named::named_enum;
use crate::{capped, caps};

named_enum! {
    /// The part that a block plays.
    #[derive(Default)]
    #[non_exhaustive]
    BlockKind {
        Heading = "heading",
        #[default]
        Paragraph = "paragraph",
        ListItem = "list_item",
        Row = "row",
        Line = "line",
        /// A footnote, endnote or speaker's note.
        Note = "note",
        Comment = "comment",
        Header = "header",
        Footer = "footer",
        Caption = "caption",
        /// A filled form field, or a mail's header or attachment.
        Field = "field",
        /// A listing, with its line breaks and indentation. Its label names its language.
        Code = "code",
        /// An equation on a line of its own.
        Formula = "formula",
        /// A picture, chart or drawing. Its text is its labels, and may be empty.
        Figure = "figure",
    }
}

named_enum! {
    /// Where text comes from that is not part of the main flow.
    #[non_exhaustive]
    Origin {
        AltText = "alt_text",
        TextBox = "text_box",
        Chart = "chart",
        Diagram = "diagram",
        /// A slide's layout or master.
        Master = "master",
        /// OCR has read it in a picture.
        Picture = "picture",
    }
}

/// A place within a section, as numbers from 1. The supervisor puts it into words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Anchor {
    /// The section itself: `page 3`, `slide 4`.
    #[default]
    Section,
    Paragraph(u32),
    TableRow {
        table: u32,
        row: u32,
    },
    Footnote(u32),
    Endnote(u32),
    Comment(u32),
    Header(u32),
    Footer(u32),
    Line(u32),
    /// Columns `first` to `last` of one row of a sheet.
    Cells {
        row: u32,
        first: u32,
        last: u32,
    },
    Field(u32),
    Attachment(u32),
}

/// Which table a row belongs to, unless it is a sheet's own row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableRow {
    /// Tells the tables of one section apart.
    pub table: u32,
    /// From 1.
    pub row: u32,
    /// The table's width, which Markdown needs at the first row.
    pub columns: u32,
}

/// A cell's stored value, where that is not simply its text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    #[default]
    None,
    Number(f64),
    Bool(bool),
    Text(String),
}

/// One cell of a row. Its text ends at `end`, and starts after the tab that follows the cell before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// From 1, rising along the row.
    pub column: u32,
    pub end: u32,
    pub column_span: u32,
    pub row_span: u32,
    pub hidden: bool,
    pub value: Value,
    /// With its leading `=`.
    pub formula: Option<String>,
}

impl Cell {
    #[inline]
    pub fn new(column: u32) -> Self {
        Self { column, end: 0, column_span: 1, row_span: 1, hidden: false, value: Value::None, formula: None }
    }
}

/// What sets a run of text apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Style {
    pub struck: bool,
    pub inserted: bool,
    pub deleted: bool,
    /// A person looking at the page cannot see it.
    pub concealed: bool,
    pub bold: bool,
    pub italic: bool,
    pub code: bool,
    pub superscript: bool,
    pub subscript: bool,
}

impl Style {
    /// As much of it as changes what the words stand for, which no form of a reading may drop.
    #[must_use]
    pub fn flags(self) -> Self {
        let Self { struck, inserted, deleted, concealed, .. } = self;
        Self { struck, inserted, deleted, concealed, ..Self::default() }
    }
}

/// A run of text with a style. A block's marks are in order and do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub start: u32,
    pub end: u32,
    pub style: Style,
}

/// A run of text that leads somewhere. A block's links are in order and do not overlap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub start: u32,
    pub end: u32,
    pub target: String,
}

/// A run of text that spells an equation on one line. A block's equations are in order and do not overlap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Equation {
    pub start: u32,
    pub end: u32,
    /// It passes [`latex::is_inert`](crate::latex::is_inert).
    pub latex: String,
}

/// Points from the top left of the upright page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub kind: BlockKind,
    pub anchor: Anchor,
    /// A heading's level or a list item's depth, from 1. Otherwise 0.
    pub level: u8,
    /// How many quotations it lies within. Each line of its text starts with that many `> `.
    pub quote_depth: u8,
    /// Folded away by the author.
    pub hidden: bool,
    /// A later piece of the block before it.
    pub continued: bool,
    /// It goes on from the last block that does not [stand aside](BlockKind::stands_aside), perhaps on the page before.
    pub resumes: bool,
    /// A row that heads its table.
    pub header: bool,
    /// A figure's number in the document, from 1.
    pub figure: Option<u32>,
    pub origin: Option<Origin>,
    /// The place that a note or comment belongs to.
    pub refers_to: Option<Anchor>,
    /// A comment's author, a field's name or a note's number as displayed.
    pub label: Option<String>,
    /// The printed words that ask for a field's value.
    pub prompt: Option<String>,
    pub table: Option<TableRow>,
    pub bbox: Option<Rect>,
    pub text: String,
    #[serde(with = "cells")]
    pub cells: Vec<Cell>,
    #[serde(deserialize_with = "capped::list::<_, _, { caps::MARKS }>")]
    pub marks: Vec<Mark>,
    #[serde(deserialize_with = "capped::list::<_, _, { caps::LINKS }>")]
    pub links: Vec<Link>,
    #[serde(deserialize_with = "capped::list::<_, _, { caps::EQUATIONS }>")]
    pub equations: Vec<Equation>,
}

impl BlockKind {
    /// Whether a paragraph or table may go on past such a block.
    pub const fn stands_aside(self) -> bool {
        matches!(self, Self::Header | Self::Footer | Self::Note | Self::Comment | Self::Caption | Self::Figure)
    }
}

impl Block {
    /// As its kind, or as the text of a picture.
    pub fn stands_aside(&self) -> bool {
        self.kind.stands_aside() || self.origin == Some(Origin::Picture)
    }

    /// Whether it is only the printed words of the field after it, which has them as its prompt too.
    pub fn is_prompt(&self) -> bool {
        self.kind == BlockKind::Paragraph && self.prompt.as_ref() == Some(&self.text)
    }

    /// The equation that a formula is, unless this is only a piece of it.
    pub fn formula(&self) -> Option<&str> {
        let whole = self.equations.first().filter(|it| it.start == 0 && it.end as usize == self.text.len())?;
        (self.kind == BlockKind::Formula).then_some(&whole.latex)
    }

    /// Each cell with the range of `text` that it holds.
    pub fn cell_ranges(&self) -> impl Iterator<Item = (&Cell, std::ops::Range<usize>)> {
        self.cells.iter().scan(0, |start, cell| {
            let end = cell.end as usize;
            Some((cell, std::mem::replace(start, end + 1)..end))
        })
    }

    /// Whether any of the text is concealed.
    pub fn is_concealed(&self) -> bool {
        self.marks.iter().any(|mark| mark.style.concealed)
    }
}
