//! What layout is given: the marks on one page, whether a PDF drew them or OCR found them.
//!
//! Lengths are points from the top left of the upright page, with y growing downwards.

pub use super::geometry::Bounds;

/// sRGB.
pub type Color = [u8; 3];

#[derive(Default)]
pub struct Page {
    pub width: f32,
    pub height: f32,
    /// The characters of all glyphs, which [`Glyph::text`] points into.
    pub text: String,
    /// In the order drawn. Blanks are welcome, since they settle where words end.
    pub glyphs: Vec<Glyph>,
    /// In the order drawn.
    pub graphics: Vec<Graphic>,
    pub links: Vec<LinkArea>,
    /// The block-level elements of the author's structure that touch this page, in the author's reading order.
    pub tags: Vec<Tag>,
    /// The outline's entries that lead to this page.
    pub titles: Vec<Title>,
    pub fields: Vec<Field>,
}

impl Page {
    /// Stores the characters of one glyph.
    #[inline]
    pub fn store(&mut self, characters: &str) -> Span {
        let start = self.text.len() as u32;
        self.text.push_str(characters);
        Span { start, end: self.text.len() as u32 }
    }

    #[inline]
    pub fn characters(&self, glyph: &Glyph) -> &str {
        &self.text[glyph.text.range()]
    }
}

/// A range of bytes, as in [`Page::text`], or of other things in a list.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(crate) fn len(self) -> u32 {
        self.end - self.start
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// One drawn character, or several that cannot be told apart, as in a ligature.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glyph {
    /// In logical order, if there are several characters.
    pub text: Span,
    /// Where the glyph starts on its baseline. In vertical writing, the middle of its top edge.
    pub x: f32,
    pub y: f32,
    /// Its own width along `angle`, without letter or word spacing. Never negative.
    pub advance: f32,
    /// The height of the em as it appears on the page.
    pub size: f32,
    /// The way that `advance` points, in degrees clockwise from rightwards, below 360. Vertical writing has 90.
    pub angle: u16,
    /// Equal for glyphs of one font on this page.
    pub font: u16,
    /// From 1, its element in [`Page::tags`]. Otherwise 0.
    pub tag: u16,
    /// What chose it in its font, by which a renderer knows it. Layout does not use it.
    pub code: u16,
    pub color: Color,
    pub traits: Traits,
    /// Known only for a sign that [comes in several sizes](crate::is_sized_to_fit).
    pub reach: Reach,
}

/// How far above its baseline a glyph's outline starts and ends.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach([i8; 2]);

impl Reach {
    const STEPS_PER_EM: f32 = 24.0;

    /// In ems.
    pub fn new(foot: f32, head: f32) -> Self {
        Self([foot, head].map(|ems| (ems * Self::STEPS_PER_EM).round() as i8))
    }

    pub fn ems(self) -> Option<(f32, f32)> {
        (self.0[0] < self.0[1]).then(|| self.0.map(|steps| f32::from(steps) / Self::STEPS_PER_EM).into())
    }
}

impl Glyph {
    pub fn is_concealed(&self) -> bool {
        self.traits.has(Traits::CONCEALED)
    }
}

/// A set of a glyph's yes-or-no properties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits(u8);

impl Traits {
    pub const BOLD: Self = Self(1);
    pub const ITALIC: Self = Self(2);
    pub const MONOSPACED: Self = Self(4);
    /// Upright in a line that runs downwards, so that its position is on the line's middle.
    pub const VERTICAL: Self = Self(8);
    /// A person looking at the page cannot see it.
    pub const CONCEALED: Self = Self(16);
    /// The author's structure marks it as page furniture.
    pub const ARTIFACT: Self = Self(32);
    /// Its font is made for formulas.
    pub const MATHS: Self = Self(64);
    /// It stands for a whole formula. Only layout sets this.
    pub(crate) const FORMULA: Self = Self(128);

    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// These traits, and `other` too if `is_set`.
    #[must_use]
    pub const fn with(self, other: Self, is_set: bool) -> Self {
        if is_set { Self(self.0 | other.0) } else { self }
    }
}

/// Something visible that is not text.
#[derive(Clone, Copy, Debug)]
pub struct Graphic {
    pub kind: GraphicKind,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphicKind {
    /// One stroked segment that is level or upright, with its thickness. A stroked rectangle is four.
    Rule,
    /// One filled upright rectangle, however thin.
    Fill(Color),
    /// A path with curves or slanted segments, or a shading.
    Art,
    Picture,
}

/// A place on a form that can be filled in or ticked. What it shows is not among the glyphs.
pub struct Field {
    pub bounds: Bounds,
    pub name: String,
    /// Empty unless it is filled. A ticked box has the name of its choice.
    pub value: String,
    pub is_tick_box: bool,
}

pub struct LinkArea {
    pub bounds: Bounds,
    pub target: String,
}

/// What the author's structure says that some glyphs are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Paragraph,
    /// With its level from 1, or 0 if it states none.
    Heading(u8),
    /// A list item's label and body together, with its depth from 1.
    ListItem(u8),
    /// All that is in one cell. `table` and `row` are any numbers that tell tables and rows apart.
    Cell {
        table: u32,
        row: u32,
        column_span: u16,
        row_span: u16,
    },
    Caption,
    Note,
    /// A figure, a formula or anything else.
    Other,
}

#[derive(Clone)]
pub struct Title {
    /// From 1.
    pub level: u8,
    pub text: String,
}
