//! What layout makes of a part of a page.

use super::figures::Figure;
use super::geometry::Bounds;
use super::paragraphs::Paragraph;
use super::table::Table;

#[derive(Clone)]
pub enum Block {
    Text(Paragraph),
    Table(Table),
    Figure(Figure),
}

impl Block {
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Text(paragraph) => paragraph.bounds,
            Self::Table(table) => table.bounds,
            Self::Figure(figure) => figure.area,
        }
    }

    pub fn is_figure(&self) -> bool {
        matches!(self, Self::Figure(_))
    }

    /// Whether the text goes on past it.
    pub fn stands_aside(&self) -> bool {
        self.is_figure() || self.paragraph().is_some_and(|paragraph| paragraph.kind.stands_aside())
    }

    pub fn figure_mut(&mut self) -> Option<&mut Figure> {
        if let Self::Figure(figure) = self { Some(figure) } else { None }
    }

    pub fn paragraph_mut(&mut self) -> Option<&mut Paragraph> {
        if let Self::Text(paragraph) = self { Some(paragraph) } else { None }
    }

    pub fn paragraph(&self) -> Option<&Paragraph> {
        if let Self::Text(paragraph) = self { Some(paragraph) } else { None }
    }
}
