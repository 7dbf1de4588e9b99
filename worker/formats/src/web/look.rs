//! What a reading needs to know of how a node looks.

use docmoat_model::prose::Numerals;
use docmoat_model::style::{Script, Typeface};
use docmoat_protocol::Style;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Display {
    #[default]
    Inline,
    /// On the line, with room before it, after it or both, which parts words as a blank would.
    Spaced([bool; 2]),
    /// On the line, and set off from its neighbours.
    InlineBox,
    Block,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Marker {
    None,
    #[default]
    Bullet,
    Number(Numerals),
}

/// What an element is to a table, by its name, its ARIA role or its style.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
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

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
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

/// The look of each node, by its index. Millions of nodes share a few dozen.
pub struct Looks {
    distinct: Vec<Look>,
    numbers: FxHashMap<Look, u32>,
    of_nodes: Vec<u32>,
}

impl Looks {
    pub fn new(usual: Look, node_count: usize) -> Self {
        Self { distinct: vec![usual], numbers: FxHashMap::default(), of_nodes: vec![0; node_count] }
    }

    pub fn get(&self, node: u32) -> Look {
        self.distinct[self.of_nodes[node as usize] as usize]
    }

    pub fn set(&mut self, node: u32, look: Look) {
        if look != self.get(node) {
            self.of_nodes[node as usize] = *self.numbers.entry(look).or_insert_with(|| {
                self.distinct.push(look);
                self.distinct.len() as u32 - 1
            });
        }
    }
}
