//! The styles of cells and of the spans within them, as a grid takes them.

use crate::flow::{Paint, Rgb};
use crate::formats::opendocument::look::{self, Size};
use crate::formats::opendocument::styles::{Family, Scope, Styles, WHITE};
use crate::grid::{CellStyle, Font};

#[derive(Clone)]
pub struct Look {
    pub style: CellStyle,
    /// Whether a date was displayed in the order of day and month that the author's machine had.
    pub follows_locale: bool,
}

pub struct Looks<'a> {
    styles: &'a Styles,
    plain: CellStyle,
}

impl<'a> Looks<'a> {
    pub fn new(styles: &'a Styles) -> Self {
        Self { styles, plain: CellStyle::default() }
    }

    pub fn cell(&self, name: Option<&str>) -> Look {
        let Some(style) = self.styles.find(Scope::Content, Family::Cell, name.unwrap_or("Default")) else {
            return Look { style: CellStyle { fill: Some(Rgb::WHITE), ..self.plain.clone() }, follows_locale: true };
        };
        let fill = colour(style.fill.paint().unwrap_or(Paint::Clear).over(WHITE)).filter(|_| !style.is_conditional);
        Look {
            style: CellStyle { font: font(style.look, Font::default()), fill, ..self.plain.clone() },
            follows_locale: style.data_style.as_deref().is_none_or(|name| self.styles.locale_dates.contains(name)),
        }
    }

    pub fn span(&self, scope: Scope, name: Option<&str>, outer: Font) -> Font {
        name.and_then(|name| self.styles.find(scope, Family::Text, name)).map_or(outer, |style| font(style.look, outer))
    }
}

fn font(look: look::Look, outer: Font) -> Font {
    Font {
        colour: look.ink.map_or(outer.colour, colour).filter(|_| !look.has_effect),
        points: match look.size {
            Some(Size::Points(points)) => Some(points),
            Some(Size::OfParent(share)) => outer.points.map(|points| points * share),
            None => outer.points,
        },
        struck: look.is_struck.unwrap_or(outer.struck),
    }
}

fn colour(paint: Paint) -> Option<Rgb> {
    if let Paint::Colour(colour) = paint { Some(colour) } else { None }
}
