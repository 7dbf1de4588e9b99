//! The formatting of text. Each entry starts with a mask that says which of its fields are there.

use docmoat_model::container::Bytes;
use docmoat_model::deck::Bullet;
use docmoat_model::prose::Numerals;
use docmoat_model::scene::ParagraphFormat;

use super::scene::UNITS_IN_POINT;
use crate::art::Record;

pub const LEVELS: usize = 5;
const MASTER_STYLE: u16 = 0x0FA3;
const SHADOW_OR_RELIEF: u16 = 0x0210;

/// The kinds of text. Those after `OTHER` vary a title or a body.
pub mod kind {
    pub const TITLE: usize = 0;
    pub const BODY: usize = 1;
    pub const OTHER: usize = 4;
    pub const CENTRED_TITLE: usize = 6;
    pub const COUNT: usize = 9;
}

/// What one layer sets of a paragraph.
#[derive(Clone, Copy, Default)]
pub struct ParagraphStyle {
    pub has_bullet: Option<bool>,
    pub has_bullet_font: Option<bool>,
    pub bullet: Option<u16>,
    pub bullet_font: Option<u16>,
    /// The alignment, the spacing of lines, the space before and after, and the left margin.
    measures: [Option<u16>; 5],
}

/// What one layer sets of a run.
#[derive(Clone, Copy, Default)]
pub struct RunStyle {
    pub has_effect: Option<bool>,
    pub is_bold: Option<bool>,
    pub is_italic: Option<bool>,
    /// Which entry of the text's numbering applies.
    pub numbering: usize,
    pub font: Option<u16>,
    pub symbol_font: Option<u16>,
    pub points: Option<u16>,
    /// Red, green and blue, then an index that may replace them.
    pub ink: Option<[u8; 4]>,
    pub rise: Option<i16>,
}

/// Reads the fields of one entry. Each is `None` where the mask leaves it out.
struct Masked<'b, 'a> {
    mask: u32,
    bytes: &'b mut Bytes<'a>,
    has_run_out: bool,
}

impl<'b, 'a> Masked<'b, 'a> {
    fn new(bytes: &'b mut Bytes<'a>) -> Option<Self> {
        Some(Self { mask: bytes.u32()?, bytes, has_run_out: false })
    }

    fn field<const N: usize>(&mut self, bits: u32) -> Option<[u8; N]> {
        if self.mask & bits == 0 {
            return None;
        }
        let field = self.bytes.array();
        self.has_run_out |= field.is_none();
        field
    }

    fn number(&mut self, bits: u32) -> Option<u16> {
        self.field(bits).map(u16::from_le_bytes)
    }

    fn skip_numbers(&mut self, all: &[u32]) {
        for bits in all {
            self.number(*bits);
        }
    }

    /// `value`, if all the entry's fields were there.
    fn end<T>(self, value: T) -> Option<T> {
        (!self.has_run_out).then_some(value)
    }
}

impl ParagraphStyle {
    pub fn read(bytes: &mut Bytes) -> Option<Self> {
        let mut entry = Masked::new(bytes)?;
        let flags = entry.number(0xF).unwrap_or(0);
        let [has_bullet, has_bullet_font] =
            [1, 2].map(|bit| (entry.mask & u32::from(bit) != 0).then_some(flags & bit != 0));
        let (bullet, bullet_font) = (entry.number(0x80), entry.number(0x10));
        // The bullet's size and colour, then alignment, spacing and indents, then tabs, then wrapping and direction.
        entry.number(0x40);
        entry.field::<4>(0x20);
        let measures = [0x800, 0x1000, 0x2000, 0x4000, 0x100].map(|bit| entry.number(bit));
        let style = Self { has_bullet, has_bullet_font, bullet, bullet_font, measures };
        entry.skip_numbers(&[0x400, 0x8000]);
        let tabs = entry.number(0x10_0000).unwrap_or(0);
        entry.bytes.skip(4 * usize::from(tabs))?;
        entry.skip_numbers(&[0x1_0000, 0xE_0000, 0x20_0000]);
        entry.end(style)
    }

    pub fn over(self, lower: Self) -> Self {
        Self {
            has_bullet: self.has_bullet.or(lower.has_bullet),
            has_bullet_font: self.has_bullet_font.or(lower.has_bullet_font),
            bullet: self.bullet.or(lower.bullet),
            bullet_font: self.bullet_font.or(lower.bullet_font),
            measures: std::array::from_fn(|index| self.measures[index].or(lower.measures[index])),
        }
    }

    /// For a paragraph in type of this size. A spacing is in percent of a line, or if negative in the slide's units.
    pub fn format(self, points: f32) -> ParagraphFormat {
        let [alignment, lines, before, after, margin] =
            self.measures.map(|own| own.map_or(0.0, |own| f32::from(own.cast_signed())));
        let space = |own: f32| if own < 0.0 { -own / UNITS_IN_POINT } else { own / 100.0 * points };
        ParagraphFormat {
            alignment: if alignment <= 2.0 { alignment / 2.0 } else { 0.0 },
            left_indent: margin / UNITS_IN_POINT,
            space_before: space(before),
            space_after: space(after),
            line_spacing: (lines > 0.0).then_some(lines / 100.0),
            line_height: (lines < 0.0).then(|| space(lines)),
            points,
            ..ParagraphFormat::default()
        }
    }
}

impl RunStyle {
    pub fn read(bytes: &mut Bytes) -> Option<Self> {
        let mut entry = Masked::new(bytes)?;
        let (flags, font) = (entry.number(0xFFFF).unwrap_or(0), entry.number(0x1_0000));
        entry.skip_numbers(&[0x20_0000, 0x40_0000]);
        let effects = entry.mask as u16 & SHADOW_OR_RELIEF;
        let [is_bold, is_italic] = [0x1, 0x2].map(|bit| (entry.mask as u16 & bit != 0).then_some(flags & bit != 0));
        let style = Self {
            is_bold,
            is_italic,
            has_effect: (effects != 0).then_some(flags & effects != 0),
            numbering: usize::from(flags >> 10 & 0xF),
            font,
            symbol_font: entry.number(0x80_0000),
            points: entry.number(0x2_0000),
            ink: entry.field(0x4_0000),
            rise: entry.field(0x8_0000).map(i16::from_le_bytes),
        };
        entry.end(style)
    }

    pub fn over(self, lower: Self) -> Self {
        Self {
            has_effect: self.has_effect.or(lower.has_effect),
            is_bold: self.is_bold.or(lower.is_bold),
            is_italic: self.is_italic.or(lower.is_italic),
            numbering: self.numbering,
            font: self.font.or(lower.font),
            symbol_font: self.symbol_font.or(lower.symbol_font),
            points: self.points.or(lower.points),
            ink: self.ink.or(lower.ink),
            rise: self.rise.or(lower.rise),
        }
    }
}

pub type Levels = [(ParagraphStyle, RunStyle); LEVELS];

/// What each kind of text inherits at each level.
#[derive(Default)]
pub struct Styles(pub [Levels; kind::COUNT]);

impl Styles {
    /// From a master, or from the document's defaults.
    pub fn read(parent: Record) -> Self {
        let mut styles = Self::default();
        for own in 0..kind::COUNT {
            let base = match own {
                kind::CENTRED_TITLE => Some(kind::TITLE),
                _ => (own > kind::OTHER).then_some(kind::BODY),
            };
            let mut fields = parent.numbered(MASTER_STYLE, own as u16).unwrap_or_default().fields();
            let count = usize::from(fields.u16().unwrap_or(0));
            for level in 0..LEVELS {
                let lower = match base {
                    Some(base) => styles.0[base][level],
                    None => styles.0[own][level.saturating_sub(1)],
                };
                let mut read = || {
                    if level >= count {
                        return None;
                    }
                    fields.skip(if base.is_some() { 2 } else { 0 })?;
                    Some((ParagraphStyle::read(&mut fields)?.over(lower.0), RunStyle::read(&mut fields)?.over(lower.1)))
                };
                styles.0[own][level] = read().unwrap_or(lower);
            }
        }
        styles
    }
}

/// Takes one entry of a text's numbering: the number that a paragraph has in place of its bullet, if any.
pub fn numbering(bytes: &mut Bytes) -> Option<Bullet> {
    const DIGITS_AND_STOP: u16 = 3;
    let mut paragraph = Masked::new(bytes)?;
    paragraph.number(0x80_0000);
    let is_numbered = paragraph.number(0x200_0000).is_some_and(|flag| flag != 0);
    let scheme = paragraph.number(0x100_0000).unwrap_or(DIGITS_AND_STOP);
    let start = paragraph.number(0x100_0000).unwrap_or(1).into();
    Masked::new(bytes)?.field::<4>(0x10_0000);
    let mut language = Masked::new(bytes)?;
    language.skip_numbers(&[0x1, 0x2, 0x4, 0x40]);
    language.field::<4>(0x20);
    let tags = language.field(0x200).map_or(0, u32::from_le_bytes);
    language.end(())?;
    bytes.skip(4 * tags as usize)?;
    let numerals = match scheme {
        0 | 8 | 9 => Numerals::LOWER_LETTERS,
        1 | 10 | 11 => Numerals::UPPER_LETTERS,
        4..=6 => Numerals::LowerRoman,
        7 | 14 | 15 => Numerals::UpperRoman,
        16 | 17 | 21 | 22 | 26 | 27 => Numerals::named("chineseCounting"),
        18..=20 => Numerals::named("decimalEnclosedCircle"),
        28 | 29 => Numerals::named("decimalFullWidth"),
        _ => Numerals::Decimal,
    };
    let (before, after) = match scheme {
        4 | 8 | 10 | 12 | 14 => ("(", ")"),
        2 | 5 | 9 | 11 | 15 => ("", ")"),
        13 | 16 | 18..=21 | 26 | 28 => ("", ""),
        _ => ("", "."),
    };
    Some(if is_numbered { Bullet::Number { numerals, before, after, start } } else { Bullet::None })
}
