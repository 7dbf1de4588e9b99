//! A character, or several that have been joined into a part of a formula.

use docmoat_math::{Construct, Face, Math};

use super::signs::{self, Role};
use crate::geometry::Bounds;
use crate::page::{Glyph, Span, Traits};

/// In ems above the baseline: the axis, on which bars lie and large signs are centred.
const AXIS: f32 = 0.25;
/// In ems, how far type reaches above and below the axis.
const HALF_HEIGHT: f32 = 0.48;
/// In ems. Terms whose axes are this close are level. The shallowest subscript lies half as far again.
const LEVEL: f32 = 0.115;
/// In ems. Some programs centre large signs only this well.
const FITTED_LEVEL: f32 = 0.2;
/// In ems. Of two terms in one size neither is a script, so more is allowed.
const EQUAL_LEVEL: f32 = 0.3;
/// A script is smaller than this share of its base's size.
const SCRIPT_SIZE: f32 = 0.9;
/// In ems. The thinnest space is wider.
pub const TOUCHING: f32 = 0.11;
/// An integral leans out of its own width, to this share of its height.
const INTEGRAL_LEAN: f32 = 0.45;
/// In terms. No part of a formula is longer, which bounds every search.
pub const LONGEST: usize = 400;
/// No formula has more.
pub const MOST_CHARACTERS: u32 = 1000;
/// Nor does one nest deeper, and writing it recurses.
const DEEPEST: usize = 48;
/// The sign of a term that is built around no character.
const BUILT: char = '\u{FFFC}';

#[derive(Default)]
pub struct Term {
    /// Its character, or the first of its base.
    pub sign: char,
    pub role: Role,
    /// Those of its sign.
    pub traits: Traits,
    /// `None` while it is no more than its sign.
    pub math: Option<Box<Math>>,
    pub bounds: Bounds,
    pub axis: f32,
    pub size: f32,
    /// From its first to its last, in the page's glyphs.
    pub glyphs: Span,
    /// Of characters.
    pub count: u32,
    pub follows_blank: bool,
    /// Its sign comes in several sizes, and its outline has given it its height.
    pub is_fitted: bool,
    pub holds: Holds,
}

/// What shows a term to be part of a formula.
#[derive(Clone, Copy, Default)]
pub struct Holds {
    /// A character of a font for formulas.
    pub maths: bool,
    pub variable: bool,
    /// A Greek letter that is part of no word.
    pub greek: bool,
    pub script: bool,
    /// What no line of text can hold, such as a fraction.
    pub structure: bool,
}

impl Term {
    /// `borrows_italics` says that the page sets its variables in the text's italics.
    pub fn new(sign: char, glyph: &Glyph, place: u32, borrows_italics: bool) -> Self {
        let Glyph { x, y, advance, size, traits, .. } = *glyph;
        // TeX's fonts call their double bar this, whether it is a bracket or a relation.
        let sign = if sign == '∥' { '‖' } else { sign };
        let maths = traits.has(Traits::MATHS);
        let is_italic = sign.is_alphabetic() && traits.has(Traits::ITALIC) && (maths || borrows_italics);
        let is_greek = signs::is_greek(sign);
        let variable = (is_italic || signs::is_mathematical_letter(sign)) && !is_greek;
        let role = if maths && (variable || is_greek) { Role::Ordinary } else { Role::of(sign) };
        let (foot, head) = glyph.reach.ems().unwrap_or((AXIS - HALF_HEIGHT, AXIS + HALF_HEIGHT));
        let advance =
            if matches!(sign, '∫'..='∳') { advance.max(INTEGRAL_LEAN * (head - foot) * size) } else { advance };
        let bounds = Bounds { left: x, top: y - head * size, right: x + advance, bottom: y - foot * size };
        Self {
            sign,
            role,
            traits,
            bounds,
            axis: bounds.center_y(),
            size,
            glyphs: Span { start: place, end: place + 1 },
            count: 1,
            is_fitted: glyph.reach.ems().is_some(),
            holds: Holds { maths, variable, greek: is_greek, ..Holds::default() },
            ..Self::default()
        }
    }

    /// A term that takes the room of `parts`, and is like the first.
    pub fn around<'t>(parts: impl IntoIterator<Item = &'t Self>) -> Self {
        let mut parts = parts.into_iter();
        let mut whole = parts.next().map_or_else(Self::default, |first| Self { math: None, ..*first });
        parts.for_each(|part| whole.absorb(part));
        whole
    }

    pub fn absorb(&mut self, other: &Self) {
        if other.glyphs.start < self.glyphs.start {
            self.glyphs.start = other.glyphs.start;
            self.follows_blank = other.follows_blank;
        }
        self.glyphs.end = self.glyphs.end.max(other.glyphs.end);
        self.bounds = self.bounds.union(other.bounds);
        self.count += other.count;
        self.holds.maths |= other.holds.maths;
        self.holds.variable |= other.holds.variable;
        self.holds.greek |= other.holds.greek;
        self.holds.script |= other.holds.script;
        self.holds.structure |= other.holds.structure;
    }

    /// With this tree. One that is too large to be part of any formula is not kept.
    #[must_use]
    pub fn with(self, construct: Construct, parts: Vec<Math>) -> Self {
        let math = match Math::Node(construct, parts) {
            _ if self.count > MOST_CHARACTERS => Math::EMPTY,
            math if depth(&math) > DEEPEST => Math::Text(math.linear()),
            math => math,
        };
        Self { math: Some(Box::new(math)), ..self }
    }

    /// As an operand that only a formula can hold.
    #[must_use]
    pub fn built(self) -> Self {
        Self {
            sign: BUILT,
            role: Role::Ordinary,
            is_fitted: false,
            holds: Holds { structure: true, ..self.holds },
            ..self
        }
    }

    pub fn into_math(self) -> Math {
        let face = match (self.traits.has(Traits::BOLD) && self.sign.is_alphanumeric(), self.traits.has(Traits::ITALIC))
        {
            _ if signs::is_mathematical_letter(self.sign) => None,
            (true, false) if self.sign.is_ascii() => Some(Face::Bold),
            (true, _) => Some(Face::BoldItalic),
            (false, false) if self.role == Role::Word => Some(Face::Upright),
            (false, _) => None,
        };
        self.math.map_or_else(|| Math::Text(self.sign.into()).styled(face), |math| *math)
    }

    pub fn is_plain(&self) -> bool {
        self.math.is_none()
    }

    pub fn baseline(&self) -> f32 {
        self.axis + AXIS * self.size
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        let slack = match self.is_smaller_than(other) || other.is_smaller_than(self) {
            false => EQUAL_LEVEL,
            true if self.is_fitted || other.is_fitted => FITTED_LEVEL,
            true => LEVEL,
        };
        (self.axis - other.axis).abs() < slack * self.size.max(other.size)
    }

    pub fn is_smaller_than(&self, other: &Self) -> bool {
        self.size < SCRIPT_SIZE * other.size
    }

    /// In ems, the white before `next`.
    pub fn gap_to(&self, next: &Self) -> f32 {
        (next.bounds.left - self.bounds.right) / self.size.max(next.size)
    }

    pub fn touches(&self, next: &Self) -> bool {
        self.gap_to(next) < TOUCHING && !next.follows_blank
    }

    /// Whether it is a second printing, for a bold effect.
    pub fn overprints(&self, other: &Self) -> bool {
        self.sign == other.sign
            && (self.bounds.left - other.bounds.left).abs() < self.bounds.width() / 4.0
            && self.is_level_with(other)
            && !self.is_fitted
    }
}

fn depth(math: &Math) -> usize {
    if let Math::Node(_, parts) = math { 1 + parts.iter().map(depth).max().unwrap_or(0) } else { 0 }
}
