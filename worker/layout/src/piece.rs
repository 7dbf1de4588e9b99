//! What is cut into columns.

use super::figures::Figure;
use super::geometry::Bounds;
use super::paragraphs::Paragraph;
use super::table::Table;
use super::text::Line;

/// In ems, the height of the small letters.
const X_HEIGHT: f32 = 0.55;

/// Something that takes room on the page.
pub enum Piece {
    Line(Line),
    Table(Table),
    Figure(Figure),
    /// A formula or a listing on lines of its own.
    Display(Paragraph),
    /// A long level rule, which no column runs through.
    Divider(Bounds),
}

impl Piece {
    /// Its bounds, without the ascenders and descenders by which neighbouring lines overlap.
    pub fn core(&self) -> Bounds {
        match self {
            Self::Line(line) => {
                Bounds { top: line.baseline - X_HEIGHT * line.size, bottom: line.baseline, ..line.bounds }
            }
            Self::Display(display) => display.bounds,
            Self::Table(Table { bounds, .. }) | Self::Figure(Figure { bounds, .. }) | Self::Divider(bounds) => *bounds,
        }
    }

    pub fn order(&self) -> Option<u32> {
        match self {
            Self::Line(line) => Some(line.order),
            Self::Display(display) => Some(display.lines[0].order),
            Self::Table(table) => Some(table.rows[0][0].lines[0].order),
            Self::Figure(_) | Self::Divider(_) => None,
        }
    }
}
