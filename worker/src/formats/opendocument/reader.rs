//! What is kept while a document's text is read, and what an element inherits from those around it.

use docmoat_protocol::Style;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Changes;
use super::lists::{ListStyle, Lists};
use super::look::{Look, Size};
use super::package::Package;
use super::styles::{Scope, Styles};
use crate::flow::{Counters, Flow, LETTER_HEIGHT, Paint, Role, is_tiny};

pub struct Reader<'r> {
    pub package: &'r Package<'r>,
    pub styles: &'r Styles,
    pub lists: Lists,
    pub headings: Counters,
    pub changes: Changes,
    /// How many footnotes, endnotes and comments there have been.
    pub cited: [u32; 3],
    /// What each form control shows, by its id.
    pub controls: FxHashMap<String, String>,
    pub used_masters: FxHashSet<&'r str>,
}

impl<'r> Reader<'r> {
    pub fn new(package: &'r Package<'r>, styles: &'r Styles) -> Self {
        Self {
            package,
            styles,
            lists: Lists::default(),
            headings: Counters::default(),
            changes: Changes::default(),
            cited: [0; 3],
            controls: FxHashMap::default(),
            used_masters: FxHashSet::default(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Context<'c> {
    pub scope: Scope,
    pub look: Look,
    pub backdrop: Paint,
    /// The page's longer side in points, or `None` where text shows whatever its size and colour.
    pub page: Option<f32>,
    /// Deleted or concealed as a whole.
    pub marks: Style,
    pub role: Role,
    pub link: Option<&'c str>,
    /// What a list takes if it names no style.
    pub list_style: Option<&'c ListStyle>,
    pub slide: Option<&'c SlideFields<'c>>,
}

/// What the fields on one slide stand for.
pub struct SlideFields<'f> {
    pub number: u32,
    /// Its header, footer and date.
    pub texts: [&'f str; 3],
}

impl Context<'_> {
    pub fn new(scope: Scope, backdrop: Paint) -> Self {
        Self {
            scope,
            look: Look::default(),
            backdrop,
            page: Some(LETTER_HEIGHT),
            marks: Style::default(),
            role: Role::Text,
            link: None,
            list_style: None,
            slide: None,
        }
    }

    /// For a note, comment or box, which takes nothing from the run that it hangs on.
    pub fn apart(&self) -> Self {
        Self { look: Look::default(), role: Role::Text, link: None, list_style: None, ..*self }
    }

    pub fn filled(&self, fill: Option<Paint>) -> Self {
        Self { backdrop: fill.unwrap_or(Paint::Clear).over(self.backdrop), ..*self }
    }

    pub fn concealed_if(&self, is_concealed: bool) -> Self {
        Self { marks: Style { concealed: self.marks.concealed || is_concealed, ..self.marks }, ..*self }
    }

    /// Whether all is hidden here, whatever its size and colour.
    pub fn vanishes(&self) -> bool {
        self.marks.concealed || self.look.vanishes == Some(true)
    }

    pub fn style(&self, flow: &Flow) -> Style {
        let is_illegible = self.page.is_some_and(|page| {
            matches!(self.look.size, Some(Size::Points(points)) if is_tiny(points, page))
                || self.look.blends_into(self.backdrop)
        });
        let concealed = self.vanishes() || flow.is_concealed() || is_illegible;
        Style { struck: self.look.is_struck == Some(true), concealed, ..self.marks }
    }
}
