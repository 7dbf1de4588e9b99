//! What a reading needs to know of how a node looks.

use docmoat_model::prose::Numerals;
use docmoat_model::style::{Script, Typeface};
use docmoat_protocol::Style;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Display {
    #[default]
    Inline,
    /// On the line, with room before it, after it or both, which parts words as a blank would.
    Spaced([bool; 2]),
    /// On the line, and set off from its neighbours.
    InlineBox,
    Block,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Marker {
    None,
    #[default]
    Bullet,
    Number(Numerals),
}

/// What an element is to a table, by its name, its ARIA role or its style.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Part {
    #[default]
    None,
    Table,
    Head,
    Body,
    Foot,
    Row,
    Cell,
    HeadingCell,
    /// An item of a grid that picks its own cell.
    Placed,
    /// Its children stand side by side, and may be a row's cells.
    Flex,
    /// Its children fill so many columns, or an unknown number.
    Grid(u8),
}

#[derive(Clone, Copy, Default)]
pub struct Look {
    pub display: Display,
    pub part: Part,
    /// Its box is out of sight, pictures and all.
    pub is_unseen: bool,
    /// Its own text is too small, covered, or like its background.
    pub is_illegible: bool,
    pub is_struck: bool,
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_code: bool,
    pub script: Script,
    pub keeps_blanks: bool,
    pub typeface: Option<Typeface>,
    pub marker: Marker,
    pub word_list_depth: Option<u8>,
}

impl Look {
    pub fn is_concealed(&self) -> bool {
        self.is_unseen || self.is_illegible
    }

    pub fn style(&self) -> Style {
        Style {
            concealed: self.is_concealed(),
            struck: self.is_struck,
            bold: self.is_bold,
            italic: self.is_italic,
            code: self.is_code || self.is_monospaced(),
            superscript: self.script == Script::Raised,
            subscript: self.script == Script::Lowered,
            ..Style::default()
        }
    }

    pub fn is_monospaced(&self) -> bool {
        self.typeface == Some(Typeface::Monospaced)
    }
}
