//! What a font's name and descriptor say of its looks.

use docmoat_layout::page::Traits;
use docmoat_layout::typewriter;
use docmoat_model::style::SymbolFont;
use docmoat_model::{Job, Result};
use encoding_rs::WINDOWS_1252;
use hayro_syntax::object::{Dict, Name};
use unicode_normalization::UnicodeNormalization;

use super::characters::Pictorial;
use super::maths::Alphabet;
use super::program::Program;
use super::standard::{self, FIRST_CODE, Widths};

const FIXED_PITCH: u32 = 1;
const SERIF: u32 = 1 << 1;
const SYMBOLIC: u32 = 1 << 2;
const NONSYMBOLIC: u32 = 1 << 5;
const ITALIC: u32 = 1 << 6;
const FORCE_BOLD: u32 = 1 << 18;

const BOLD_WEIGHT: f32 = 600.0;
/// In thousandths of an em. Regular text faces have stems under 100; above this range the figure is a writer's mistake.
const BOLD_STEMS: std::ops::Range<f32> = 120.0..250.0;
/// Parts of names, with those of TeX's and URW's fonts.
const BOLD_NAMES: &str = "bold black heavy demi -bd -blk cmbx cmb1 cmssbx cmmib sfbx sfsx ecbx l-medi libertinetb";
const REGULAR_NAMES: &str = "regular -roman book light";
const ITALIC_NAMES: &str = "ital oblique -it cmti cmsl sfti cmbxti cmmi eurm eurb";

pub struct Face<'a> {
    /// In lower case, without a subset's prefix.
    name: String,
    flags: u32,
    pub traits: Traits,
    pub pictorial: Option<Pictorial>,
    /// That of its letters, if it is made for formulas.
    pub alphabet: Option<Alphabet>,
    pub program: Option<Program<'a>>,
}

impl<'a> Face<'a> {
    pub fn new(font: &Dict<'a>, job: &Job) -> Result<Self> {
        let descriptor: Dict = font.get("FontDescriptor").unwrap_or_default();
        let name = font.get::<Name>("BaseFont").or_else(|| descriptor.get("FontName"));
        let name = String::from_utf8_lossy(name.as_deref().unwrap_or_default()).to_lowercase().replace(' ', "");
        let name = name.rsplit('+').next().unwrap_or_default().to_owned();
        let (flags, program) = (descriptor.get("Flags").unwrap_or(0), Program::of(&descriptor));
        let has = |parts: &str| parts.split(' ').any(|part| name.contains(part));
        let number = |key| descriptor.get::<f32>(key).unwrap_or(0.0);
        // Printer drivers call their fonts F1 or TT2, and then only the program tells.
        let is_nameless = name.chars().filter(char::is_ascii_alphabetic).count() <= 2;
        let is_bold = has(BOLD_NAMES)
            || !has(REGULAR_NAMES)
                && (flags & FORCE_BOLD != 0
                    || number("FontWeight") >= BOLD_WEIGHT
                    || BOLD_STEMS.contains(&number("StemV")) && !descriptor.contains_key("FontWeight"))
            || is_nameless && program.as_ref().map_or(Ok(false), |program| program.is_bold(job))?;
        let traits = Traits::default()
            .with(Traits::BOLD, is_bold)
            .with(Traits::ITALIC, has(ITALIC_NAMES) || flags & ITALIC != 0 || number("ItalicAngle") != 0.0)
            .with(Traits::MONOSPACED, typewriter::is_monospaced(&name) || flags & FIXED_PITCH != 0);
        let pictorial = match name.split([',', '-']).next().unwrap_or_default() {
            "symbol" | "symbolmt" | "standardsyml" => Some(Pictorial::Office(SymbolFont::Symbol)),
            "zapfdingbats" | "zapfdingbatsitc" | "dingbats" => Some(Pictorial::Dingbats),
            "wingdings" => Some(Pictorial::Office(SymbolFont::Wingdings)),
            "wingdings2" => Some(Pictorial::Office(SymbolFont::Wingdings2)),
            "wingdings3" => Some(Pictorial::Office(SymbolFont::Wingdings3)),
            "webdings" => Some(Pictorial::Office(SymbolFont::Webdings)),
            _ => None,
        };
        let alphabet = Alphabet::of(&name);
        let traits =
            traits.with(Traits::MATHS, alphabet.is_some() || pictorial == Some(Pictorial::Office(SymbolFont::Symbol)));
        Ok(Self { name, flags, traits, pictorial, alphabet, program })
    }

    pub fn is_of(&self, family: &str) -> bool {
        self.name.starts_with(family)
    }

    pub fn is_declared_text(&self) -> bool {
        self.flags & NONSYMBOLIC != 0
    }

    pub fn is_symbolic(&self) -> bool {
        self.flags & SYMBOLIC != 0
    }

    /// In ems, the width of a glyph in the standard font that a viewer would show in this one's place.
    pub fn standard_width(&self, code: u8, text: &str) -> f32 {
        let first = text.chars().next().unwrap_or(' ');
        let in_code_page = |character: char| match WINDOWS_1252.encode(character.encode_utf8(&mut [0; 4])) {
            (bytes, _, false) => bytes.first().copied(),
            _ => None,
        };
        let width = |code: u8| f32::from(self.standard_widths()[usize::from(code.saturating_sub(FIRST_CODE))]) / 1000.0;
        match self.pictorial {
            Some(_) => width(code),
            // An accented letter is as wide as its base, and a ligature about as wide as its parts.
            None if self.traits.has(Traits::MONOSPACED) || text.len() == first.len_utf8() => {
                width(in_code_page(first).or_else(|| in_code_page(first.nfd().next()?)).unwrap_or(b'n'))
            }
            None => text.chars().filter_map(in_code_page).map(width).sum(),
        }
    }

    fn standard_widths(&self) -> &'static Widths {
        let is_serif = self.name.contains("times") || self.flags & SERIF != 0;
        match (self.pictorial, is_serif, self.traits.has(Traits::BOLD), self.traits.has(Traits::ITALIC)) {
            (Some(Pictorial::Office(SymbolFont::Symbol)), ..) => &standard::SYMBOL,
            (Some(_), ..) => &standard::DINGBATS,
            _ if self.traits.has(Traits::MONOSPACED) => &standard::COURIER,
            (_, false, false, _) => &standard::HELVETICA,
            (_, false, true, _) => &standard::HELVETICA_BOLD,
            (_, true, false, false) => &standard::TIMES,
            (_, true, true, false) => &standard::TIMES_BOLD,
            (_, true, false, true) => &standard::TIMES_ITALIC,
            (_, true, true, true) => &standard::TIMES_BOLD_ITALIC,
        }
    }
}

/// Whether the widths that a font gives to ASCII's letters are those of Latin letters: `i` narrow, `m` wide, and so on.
///
/// That shows its codes to be ASCII where nothing says so. A subset numbered in order of use does not pass.
pub fn has_latin_proportions(width: impl Fn(u8) -> Option<f32>) -> bool {
    /// The least correlation, and the least in standard errors, which a few letters cannot reach by chance.
    const CORRELATION: f32 = 0.75;
    const SIGNIFICANCE: f32 = 2.0;
    let letters = (b'A'..=b'Z').chain(b'a'..=b'z');
    let stated: Vec<_> =
        letters.filter_map(|code| Some((code, width(code).filter(|width| *width != 0.0)?.abs()))).collect();
    let count = stated.len() as f32;
    [&standard::HELVETICA, &standard::TIMES].into_iter().any(|model| {
        let pairs = || stated.iter().map(|&(code, own)| (own, f32::from(model[usize::from(code - FIRST_CODE)])));
        let mean = |term: &dyn Fn((f32, f32)) -> f32| pairs().map(term).sum::<f32>() / count;
        let (own_mean, model_mean) = (mean(&|(own, _)| own), mean(&|(_, model)| model));
        let spreads = mean(&|(own, _)| (own - own_mean).powi(2)) * mean(&|(_, model)| (model - model_mean).powi(2));
        let correlation = mean(&|(own, model)| (own - own_mean) * (model - model_mean)) / spreads.sqrt();
        correlation >= CORRELATION && correlation * count.sqrt() >= SIGNIFICANCE
    })
}
