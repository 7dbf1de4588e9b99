//! Colours and fills.

/// What a style gives as the colour of text or of its background.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Paint {
    /// Whatever lies further behind shows through.
    #[default]
    Clear,
    Colour(Rgb),
    /// The least and the greatest value of each channel, in a gradient or a picture.
    Range(Rgb, Rgb),
    /// As ink, an automatic colour, which contrasts with anything. As a backdrop, one that could not be settled,
    /// which counts as bare white paper.
    Unknown,
}

impl Paint {
    /// As a backdrop, from 0 for black.
    pub fn gray(self) -> u8 {
        let gray = |Rgb([r, g, b])| (77 * u32::from(r) + 150 * u32::from(g) + 29 * u32::from(b)) >> 8;
        match self {
            Self::Colour(colour) => gray(colour) as u8,
            Self::Range(least, most) => gray(least).midpoint(gray(most)) as u8,
            _ => u8::MAX,
        }
    }

    pub const WHITE: Self = Self::Colour(Rgb::WHITE);

    /// A fill whose colour may be automatic, which is none.
    pub fn or_clear(colour: Option<Rgb>) -> Self {
        colour.map_or(Self::Clear, Self::Colour)
    }

    pub fn or_unknown(colour: Option<Rgb>) -> Self {
        colour.map_or(Self::Unknown, Self::Colour)
    }

    /// All colours from one to the other.
    pub fn between(one: Rgb, other: Rgb) -> Self {
        let end = |pick: fn(u8, u8) -> u8| Rgb([0, 1, 2].map(|channel| pick(one.0[channel], other.0[channel])));
        if one == other { Self::Colour(one) } else { Self::Range(end(u8::min), end(u8::max)) }
    }

    /// A backdrop that is this in some places and `other` in others.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        let (own, other) = (self.range(), other.range());
        Self::between(Self::between(own[0], other[0]).range()[0], Self::between(own[1], other[1]).range()[1])
    }

    /// Its least and greatest channels as a backdrop.
    #[inline]
    pub fn range(self) -> [Rgb; 2] {
        match self {
            Self::Colour(colour) => [colour; 2],
            Self::Range(low, high) => [low, high],
            Self::Clear | Self::Unknown => [Rgb::WHITE; 2],
        }
    }

    #[must_use]
    pub fn over(self, lower: Self) -> Self {
        if self == Self::Clear { lower } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    /// With this `share` of `other`.
    #[must_use]
    pub fn mixed(self, other: Self, share: f32) -> Self {
        let mix = |own: u8, other: u8| (f32::from(own) + (f32::from(other) - f32::from(own)) * share).round() as u8;
        Self([0, 1, 2].map(|channel| mix(self.0[channel], other.0[channel])))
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
