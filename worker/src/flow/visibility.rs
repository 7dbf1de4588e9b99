//! When a person cannot see text: it has the colour of what lies behind it, or is too small.

/// Colours whose channels all lie this close look the same on a screen. The palest grey of Office is further off.
const SAME_COLOUR_DISTANCE: u8 = 10;
/// Type smaller than this share of the page's longer side is a row of dots at any ordinary zoom.
const TINY_SHARE_OF_PAGE: f32 = 1.0 / 350.0;
/// Posters are read close up, so this many points is legible on a page of any size.
const ALWAYS_LEGIBLE_POINTS: f32 = 4.0;
/// In points, for text whose page is not known.
pub const LETTER_HEIGHT: f32 = 792.0;
/// Nothing shows below this opacity.
pub const FAINTEST_OPACITY: f32 = 0.05;

pub fn is_tiny(points: f32, longer_side: f32) -> bool {
    points < ALWAYS_LEGIBLE_POINTS.min(longer_side * TINY_SHARE_OF_PAGE)
}

/// What a style gives as the colour of text or of its background.
#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    Clear,
    Colour(Rgb),
    /// A picture, a blend, an automatic colour, or a value that is not worked out. No text vanishes with it.
    Unknown,
}

impl Paint {
    pub fn over(self, lower: Self) -> Self {
        if self == Self::Clear { lower } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const WHITE: Self = Self([0xFF; 3]);
    pub const BLACK: Self = Self([0; 3]);

    /// Six hex digits, with or without `#`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = Some(text.strip_prefix('#').unwrap_or(text)).filter(|digits| digits.len() == 6)?;
        let [_, channels @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some(Self(channels))
    }

    pub fn vanishes_on(self, background: Self) -> bool {
        self.0.iter().zip(background.0).all(|(own, other)| own.abs_diff(other) <= SAME_COLOUR_DISTANCE)
    }

    /// The same hue and saturation, with the lightness (0 to 1) scaled and then raised, as themes vary a colour.
    pub fn with_lightness(self, scale: f32, offset: f32) -> Self {
        let channels = self.0.map(|channel| f32::from(channel) / 255.0);
        let before = (channels.into_iter().fold(0.0, f32::max) + channels.into_iter().fold(1.0, f32::min)) / 2.0;
        let after = (before * scale + offset).clamp(0.0, 1.0);
        let room = |lightness: f32| lightness.min(1.0 - lightness);
        let spread = if room(before) > 0.0 { room(after) / room(before) } else { 0.0 };
        Self(channels.map(|channel| ((after + (channel - before) * spread) * 255.0).round() as u8))
    }
}
