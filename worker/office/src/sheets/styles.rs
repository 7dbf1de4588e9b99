//! Excel's tables of fonts, fills, colours and number formats, resolved to one style for each cell format.

use std::rc::Rc;

use docmoat_model::grid::{Alignment, CellStyle, NumberFormat, Overlay};
use docmoat_model::style::{Paint, Rgb, Script, Size, TextStyle, Typeface};
use rustc_hash::FxHashMap;

use super::tables::CustomStyle;

/// The 56 colours of Excel 97, which files index from 8. Indices below that repeat the first eight.
const DEFAULT_PALETTE: [u32; 56] = [
    0x000000, 0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF, 0x800000, 0x008000, 0x000080,
    0x808000, 0x800080, 0x008080, 0xC0C0C0, 0x808080, 0x9999FF, 0x993366, 0xFFFFCC, 0xCCFFFF, 0x660066, 0xFF8080,
    0x0066CC, 0xCCCCFF, 0x000080, 0xFF00FF, 0xFFFF00, 0x00FFFF, 0x800080, 0x800000, 0x008080, 0x0000FF, 0x00CCFF,
    0xCCFFFF, 0xCCFFCC, 0xFFFF99, 0x99CCFF, 0xFF99CC, 0xCC99FF, 0xFFCC99, 0x3366FF, 0x33CCCC, 0x99CC00, 0xFFCC00,
    0xFF9900, 0xFF6600, 0x666699, 0x969696, 0x003366, 0x339966, 0x003300, 0x333300, 0x993300, 0x993366, 0x333399,
    0x333333,
];
pub const FIXED_COLOURS: usize = 8;

/// A colour as a file names it, with a tint from -1 (black) to 1 (white).
#[derive(Clone, Copy, Default)]
pub enum Colour {
    #[default]
    Automatic,
    Exact(Rgb, f32),
    Indexed(usize, f32),
    Theme(usize, f32),
}

/// A tint as XLS and XLSB store it.
pub fn binary_tint(stored: u16) -> f32 {
    f32::from(stored.cast_signed()) / f32::from(i16::MAX)
}

/// What the numbers in a style stand for.
#[derive(Default)]
pub struct Palette {
    /// The workbook's own indexed colours, where it replaces the default ones.
    pub indexed: Vec<Option<Rgb>>,
    pub theme: Vec<Option<Rgb>>,
    /// The workbook's own number formats.
    pub codes: FxHashMap<u32, String>,
}

impl Palette {
    pub fn resolve(&self, colour: Colour) -> Option<Rgb> {
        let (base, tint) = match colour {
            Colour::Automatic => return None,
            Colour::Exact(rgb, tint) => (rgb, tint),
            Colour::Indexed(index, tint) => {
                (self.indexed.get(index).copied().flatten().or_else(|| default_colour(index))?, tint)
            }
            Colour::Theme(index, tint) => ((*self.theme.get(index)?)?, tint),
        };
        Some(base.with_lightness(1.0 - tint.abs(), tint.max(0.0)))
    }

    fn paint(&self, fill: &Fill) -> Paint {
        match *fill {
            Fill::None => Paint::Clear,
            Fill::Pattern(front, back, share) => {
                match (self.resolve(front), self.resolve(back).unwrap_or(Rgb::WHITE)) {
                    // Programs draw a solid fill in the automatic colour as black or as white.
                    (None, _) if share == 1.0 => Paint::between(Rgb::BLACK, Rgb::WHITE),
                    (front, back) => Paint::Colour(back.mixed(front.unwrap_or(Rgb::BLACK), share)),
                }
            }
            Fill::Gradient(ref stops) => stops
                .iter()
                .map(|stop| Paint::or_unknown(self.resolve(*stop)))
                .reduce(Paint::or)
                .unwrap_or(Paint::Unknown),
        }
    }

    fn number_format(&self, id: u32) -> NumberFormat {
        NumberFormat::numbered(id, self.codes.get(&id).map(String::as_str))
    }

    pub fn overlay(&self, difference: &Difference) -> Overlay {
        Overlay {
            ink: difference.ink.map(|ink| Paint::or_unknown(self.resolve(ink))),
            fill: difference.fill.as_ref().map(|fill| self.paint(fill)),
            format: match (&difference.code, difference.format_id) {
                (Some(code), _) => Some(NumberFormat::compile(code).into()),
                (None, id) => id.map(|id| self.number_format(id).into()),
            },
        }
    }

    pub fn font(&self, font: &FontEntry) -> TextStyle {
        TextStyle {
            ink: Some(Paint::or_unknown(self.resolve(font.colour))),
            size: font.points.filter(|points| *points > 0.0).map(Size::Points),
            struck: Some(font.struck),
            bold: Some(font.bold),
            italic: Some(font.italic),
            script: Some(font.script),
            typeface: Some(font.typeface),
            ..TextStyle::default()
        }
    }
}

fn default_colour(index: usize) -> Option<Rgb> {
    let [_, rgb @ ..] = DEFAULT_PALETTE.get(index.checked_sub(FIXED_COLOURS).unwrap_or(index))?.to_be_bytes();
    Some(Rgb(rgb))
}

#[derive(Clone, Copy, Default)]
pub struct FontEntry {
    pub colour: Colour,
    pub points: Option<f32>,
    pub struck: bool,
    pub bold: bool,
    pub italic: bool,
    pub script: Script,
    pub typeface: Typeface,
}

impl FontEntry {
    /// From what XLS and XLSB store: the height in twentieths of a point, the flags, the weight and the script.
    pub fn binary([height, flags, weight, script]: [u16; 4], colour: Colour, name: Option<String>) -> Self {
        const LIGHTEST_BOLD: u16 = 600;
        Self {
            colour,
            points: Some(f32::from(height) / 20.0),
            struck: flags & 0x08 != 0,
            bold: weight >= LIGHTEST_BOLD,
            italic: flags & 0x02 != 0,
            script: Script::numbered(script.into()),
            typeface: Typeface::named(&name.unwrap_or_default()),
        }
    }
}

#[derive(Clone)]
pub enum Fill {
    None,
    /// Its front and back colours, and the share of the front one.
    Pattern(Colour, Colour, f32),
    Gradient(Vec<Colour>),
}

/// Each pattern with the share of its front colour, in the order of their numbers from 1.
const PATTERNS: [(&str, f32); 18] = [
    ("solid", 1.0),
    ("mediumGray", 0.5),
    ("darkGray", 0.75),
    ("lightGray", 0.25),
    ("darkHorizontal", 0.5),
    ("darkVertical", 0.5),
    ("darkDown", 0.5),
    ("darkUp", 0.5),
    ("darkGrid", 0.5),
    ("darkTrellis", 0.75),
    ("lightHorizontal", 0.25),
    ("lightVertical", 0.25),
    ("lightDown", 0.25),
    ("lightUp", 0.25),
    ("lightGrid", 0.44),
    ("lightTrellis", 0.38),
    ("gray125", 0.125),
    ("gray0625", 0.0625),
];
pub const SOLID: u32 = 1;

pub fn pattern_number(name: &str) -> u32 {
    PATTERNS.iter().position(|pattern| pattern.0 == name).map_or(0, |index| index as u32 + 1)
}

impl Fill {
    pub fn pattern(number: u32, front: Colour, back: Colour) -> Self {
        PATTERNS
            .get(number.wrapping_sub(1) as usize)
            .map_or(Self::None, |pattern| Self::Pattern(front, back, pattern.1))
    }

    /// In a conditional format, a solid fill has the back colour.
    pub fn conditional(number: Option<u32>, front: Option<Colour>, back: Option<Colour>) -> Option<Self> {
        match number.unwrap_or(SOLID) {
            SOLID => back.or(front).map(|colour| Self::pattern(SOLID, colour, colour)),
            number => Some(Self::pattern(number, front.unwrap_or_default(), back.unwrap_or_default())),
        }
    }
}

/// What a conditional format or a table's style changes.
#[derive(Default)]
pub struct Difference {
    pub ink: Option<Colour>,
    pub fill: Option<Fill>,
    /// Its number format, spelled out or else by number.
    pub code: Option<String>,
    pub format_id: Option<u32>,
}

/// From the numbers that XLS and XLSB store.
pub fn binary_alignment(across: u16, down: u16, wraps: bool) -> Alignment {
    let share = |index: u16| [0.0, 0.5, 1.0].get(usize::from(index)).copied();
    Alignment { across: share(across.wrapping_sub(1)), down: share(down), wraps }
}

/// Indices into the other tables.
pub struct CellFormat {
    pub number_format: u32,
    pub font: usize,
    pub fill: usize,
    pub alignment: Alignment,
}

/// The tables as they are read, in whatever order.
#[derive(Default)]
pub struct StyleTables {
    pub palette: Palette,
    pub fonts: Vec<FontEntry>,
    pub fills: Vec<Fill>,
    pub formats: Vec<CellFormat>,
    pub differences: Vec<Difference>,
    pub table_styles: FxHashMap<String, CustomStyle>,
}

pub struct Styles {
    pub palette: Palette,
    pub fonts: Vec<TextStyle>,
    cells: Vec<CellStyle>,
    plain: CellStyle,
    pub overlays: Vec<Overlay>,
    pub table_styles: FxHashMap<String, CustomStyle>,
}

impl StyleTables {
    pub fn resolve(self) -> Styles {
        let fonts: Vec<TextStyle> = self.fonts.iter().map(|font| self.palette.font(font)).collect();
        let mut compiled = FxHashMap::<u32, Rc<NumberFormat>>::default();
        let ink = |font: usize| fonts.get(font)?.ink;
        let style = |format: &CellFormat| {
            let id = format.number_format;
            let compile = || Rc::new(self.palette.number_format(id));
            CellStyle {
                format: compiled.entry(id).or_insert_with(compile).clone(),
                font: fonts.get(format.font).copied().unwrap_or_default(),
                fill: self.fills.get(format.fill).map_or(Paint::Clear, |fill| self.palette.paint(fill)),
                has_own_ink: ink(format.font).is_some_and(|own| own != Paint::Unknown && Some(own) != ink(0)),
                alignment: format.alignment,
                rules: None,
            }
        };
        let cells: Vec<CellStyle> = self.formats.iter().map(style).collect();
        let overlays = self.differences.iter().map(|difference| self.palette.overlay(difference)).collect();
        Styles {
            palette: self.palette,
            fonts,
            cells,
            plain: CellStyle::default(),
            overlays,
            table_styles: self.table_styles,
        }
    }
}

impl Styles {
    #[inline]
    pub fn get(&self, index: usize) -> &CellStyle {
        self.cells.get(index).unwrap_or(&self.plain)
    }
}
