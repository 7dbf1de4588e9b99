//! The definitions of a table's rows. Each may come before its cells or after them, so they are read ahead.

use docmoat_model::caps;
use docmoat_model::prose::Rows;

use super::definitions::Definitions;
use super::layout;
use super::lexer::{Group, Item, Lexer, Token};
use super::state::Shading;
use crate::word::{Cell, MOST_CELLS, MOST_NESTED_TABLES, Row, row_height, twips};

/// The groups that hold paragraphs of their own, besides those that are marked optional.
const ASIDES: [&[u8]; 7] = [b"footnote", b"shp", b"shpgrp", b"pict", b"nonesttables", b"listtext", b"pntext"];

/// A row's definition, which holds for later rows too until there is another.
#[derive(Clone, Default)]
pub struct RowDefinition {
    row: Row,
    next_cell: Cell,
    shading: Shading,
}

impl RowDefinition {
    /// Takes a control word, and says whether it was part of a definition.
    pub fn set(&mut self, name: &[u8], value: i32, definitions: &Definitions) -> bool {
        let Self { row, next_cell, shading } = self;
        match name {
            b"trowd" => *self = Self::default(),
            b"trleft" => row.left = value,
            b"clmrg" => next_cell.is_merged_left = true,
            b"clvmgf" => next_cell.rows = Rows::Open,
            b"clvmrg" => next_cell.rows = Rows::Continued,
            b"clcbpat" | b"clcbpatraw" => shading.back = definitions.colour(value),
            b"clcfpat" | b"clcfpatraw" => shading.front = definitions.colour(value),
            b"clshdng" | b"clshdngraw" => shading.dots = value,
            b"cltxtbrl" | b"cltxbtlr" | b"cltxtbrlv" => next_cell.is_turned = true,
            b"trrh" => row.height = row_height(twips(value)),
            b"trqc" => row.alignment = 0.5,
            b"trqr" => row.alignment = 1.0,
            b"trhdr" => row.is_header = true,
            b"rtlrow" => row.is_right_to_left = true,
            b"cellx" if row.cells.len() < MOST_CELLS => {
                let backdrop = std::mem::take(shading).paint();
                row.cells.push(Cell { right: value, backdrop, ..std::mem::take(next_cell) })
            }
            [b't', rest @ ..] => return layout::place(rest, value, &mut row.frame),
            _ => return false,
        }
        true
    }

    /// The rows from the one that `lexer` is in to the end of their table. `outer` says which open groups began in one.
    pub fn look_ahead(mut self, lexer: &mut Lexer, mut outer: Vec<bool>, definitions: &Definitions) -> Vec<Row> {
        let (mut rows, mut is_in_table) = (Vec::new(), true);
        while rows.len() < caps::ROWS_FOR_COLUMNS
            && let Some(token) = lexer.token()
        {
            match token {
                Token::Open if is_aside(*lexer) => _ = lexer.rest_of_group(),
                Token::Open => outer.push(is_in_table),
                Token::Close => is_in_table = outer.pop().unwrap_or(is_in_table),
                Token::Word(b"pard", _) => is_in_table = false,
                Token::Word(b"intbl", _) => is_in_table = true,
                Token::Word(b"itap", depth) => is_in_table = depth != Some(0),
                Token::Word(b"par" | b"sect", _) if !is_in_table => break,
                Token::Word(b"row", _) => rows.push(self.row.clone()),
                Token::Word(name, value) => _ = self.set(name, value.unwrap_or(0), definitions),
                _ => {}
            }
        }
        rows
    }

    /// The row of a table within others that `lexer` is in. Its definition follows its cells.
    pub fn nested(lexer: &mut Lexer, depth: usize, mut current: usize, definitions: &Definitions) -> Option<Row> {
        let mut outer = Vec::new();
        loop {
            match lexer.token()? {
                Token::Open if Group(lexer.0).name() == b"nesttableprops" => {
                    let properties = lexer.rest_of_group();
                    if current.clamp(2, MOST_NESTED_TABLES) <= depth {
                        let mut own = Self::default();
                        for item in properties.items() {
                            if let Item::Token(Token::Word(name, value)) = item {
                                own.set(name, value.unwrap_or(0), definitions);
                            }
                        }
                        return Some(own.row);
                    }
                }
                Token::Open if is_aside(*lexer) => _ = lexer.rest_of_group(),
                Token::Open => outer.push(current),
                Token::Close => current = outer.pop().unwrap_or(current),
                Token::Word(b"itap", own) => current = own.unwrap_or(1).max(0) as usize,
                Token::Word(b"cell" | b"row", _) => return None,
                _ => {}
            }
        }
    }
}

/// Whether the group that has just opened holds no text of the table.
fn is_aside(lexer: Lexer) -> bool {
    lexer.0.starts_with(b"\\*") || ASIDES.contains(&Group(lexer.0).name())
}
