//! The one judge of whether a person can see text. No format has a threshold of its own.

use docmoat_protocol::Style;

use super::{Paint, Rgb, Script, Size, TextStyle, Typeface};

/// Colours whose channels all lie this close look the same on a screen. The palest grey of Office is further off.
const SAME_COLOUR_DISTANCE: u8 = 10;
/// Nothing shows below this opacity.
const FAINTEST_OPACITY: f32 = 0.05;
/// Type smaller than this share of the page's longer side is a row of dots at any ordinary zoom.
const TINY_SHARE_OF_PAGE: f32 = 1.0 / 350.0;
/// Maps and drawings are made to be magnified, so this many points is legible on a page of any size.
const ALWAYS_LEGIBLE_POINTS: f32 = 3.0;
/// Letters that are squeezed to this share of their width are a smear.
const ILLEGIBLE_WIDTH: f32 = 0.1;
/// Letters narrower than this share of their width count as that much smaller.
const NARROWEST_AT_FULL_SIZE: f32 = 0.25;
/// In points, for text whose page is not known.
pub const LETTER_HEIGHT: f32 = 792.0;
/// The scripts from Hebrew to Myanmar, and Arabic's presentation forms.
const COMPLEX_SCRIPTS: [std::ops::Range<char>; 2] = ['\u{590}'..'\u{10A0}', '\u{FB1D}'..'\u{FF00}'];

/// What text is shown on.
#[derive(Clone, Copy)]
pub enum Medium {
    /// With its longer side in points.
    Page(f32),
    /// A pane for notes or comments, which shows text whatever its size and colour.
    Pane,
}

impl Medium {
    pub const LETTER: Self = Self::Page(LETTER_HEIGHT);
}

/// What text is seen against.
#[derive(Clone, Copy)]
pub struct Surface {
    pub backdrop: Paint,
    /// The share of the text's contrast that comes through what lies in front of it.
    pub clarity: f32,
    pub medium: Medium,
    /// Nothing here shows, whatever its own style says, as in a cell that a merged one covers.
    pub is_hidden: bool,
}

impl Surface {
    pub const PANE: Self = Self { medium: Medium::Pane, ..Self::of(Paint::Unknown) };

    /// A page of no known size.
    pub const fn of(backdrop: Paint) -> Self {
        Self { backdrop, clarity: 1.0, medium: Medium::LETTER, is_hidden: false }
    }

    #[must_use]
    pub fn filled(self, fill: Paint) -> Self {
        Self { backdrop: fill.over(self.backdrop), ..self }
    }

    #[must_use]
    pub fn hidden_if(self, is_hidden: bool) -> Self {
        Self { is_hidden: self.is_hidden || is_hidden, ..self }
    }

    /// Whether all that has this style is out of sight here, with the notes and shapes that hang on it.
    #[inline]
    pub fn hides(self, style: &TextStyle) -> bool {
        self.is_hidden || style.is_hidden()
    }

    /// The marks that `text` gets in a reading, `concealed` among them.
    #[inline(always)]
    pub fn judge(self, text: &str, style: &TextStyle) -> Style {
        let is_illegible = match self.medium {
            Medium::Page(side) => is_set_too_small(text, style, side) || fades_into(style, self.backdrop, self.clarity),
            Medium::Pane => false,
        };
        let script = style.placed_script();
        Style {
            concealed: self.hides(style) || is_illegible,
            struck: style.struck == Some(true) || style.struck_twice == Some(true),
            inserted: style.is_inserted,
            deleted: style.is_deleted,
            bold: style.bold == Some(true),
            italic: style.italic == Some(true),
            code: style.typeface == Some(Typeface::Monospaced),
            superscript: script == Script::Raised,
            subscript: script == Script::Lowered,
        }
    }
}

#[inline]
pub fn blends_in(style: &TextStyle, backdrop: Paint) -> bool {
    fades_into(style, backdrop, 1.0)
}

#[inline(always)]
fn fades_into(style: &TextStyle, backdrop: Paint, clarity: f32) -> bool {
    let strength = clarity * style.opacity.unwrap_or(1.0);
    match style.ink {
        _ if style.halo.is_some() && has_clear_halo(style, backdrop, clarity) => false,
        Some(Paint::Clear) => true,
        Some(Paint::Unknown) | None => is_faint(strength),
        Some(ink) => {
            let behind = style.highlight.unwrap_or_default().over(style.shading.unwrap_or_default()).over(backdrop);
            let ([ink_low, ink_high], [low, high]) = (ink.range(), behind.range());
            let contrast = distance(ink_low, high).max(distance(ink_high, low));
            is_faint(strength) || f32::from(contrast) * strength <= f32::from(SAME_COLOUR_DISTANCE)
        }
    }
}

#[cold]
fn has_clear_halo(style: &TextStyle, backdrop: Paint, clarity: f32) -> bool {
    !fades_into(&TextStyle { ink: style.halo, opacity: None, halo: None, ..*style }, backdrop, clarity)
}

#[inline]
fn distance(Rgb(one): Rgb, Rgb(other): Rgb) -> u8 {
    one[0].abs_diff(other[0]).max(one[1].abs_diff(other[1])).max(one[2].abs_diff(other[2]))
}

#[inline]
pub fn look_alike(one: Rgb, other: Rgb) -> bool {
    distance(one, other) <= SAME_COLOUR_DISTANCE
}

pub fn is_faint(opacity: f32) -> bool {
    opacity < FAINTEST_OPACITY
}

/// `width` is a share of the letters' usual one, and `page_side` the page's longer side in points.
#[inline]
pub fn is_too_small(points: f32, width: f32, page_side: f32) -> bool {
    let apparent_points = if width < NARROWEST_AT_FULL_SIZE { points * width / NARROWEST_AT_FULL_SIZE } else { points };
    width <= ILLEGIBLE_WIDTH
        || apparent_points < ALWAYS_LEGIBLE_POINTS && apparent_points < page_side * TINY_SHARE_OF_PAGE
}

#[inline]
fn is_set_too_small(text: &str, style: &TextStyle, page_side: f32) -> bool {
    let is_small = |points| is_too_small(points, style.width.unwrap_or(1.0), page_side);
    let points = if let Some(Size::Points(points)) = style.size { points } else { f32::MAX };
    let is_complex = |character| COMPLEX_SCRIPTS.iter().any(|range| range.contains(&character));
    is_small(points) && (style.complex_points.is_none_or(is_small) || !text.contains(is_complex))
}
