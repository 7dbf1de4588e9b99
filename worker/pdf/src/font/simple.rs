//! Fonts with one byte to a glyph: Type 1, TrueType and Type 3.

use std::cell::OnceCell;

use docmoat_layout::geometry::Matrix;
use docmoat_model::{Job, Result};
use encoding_rs::{MACINTOSH, WINDOWS_1252};
use hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use read_fonts::ps::PredefinedEncoding;
use rustc_hash::FxHashMap;

use super::characters::{Pictorial, from_code_page, from_table, plain};
use super::face::{Face, has_latin_proportions};
use super::names;
use super::order::Order;
use super::outlines::Outlines;
use super::program::Names;
use super::shape::{self, Shape};
use super::standard::MAC_EXPERT_ENCODING;
use crate::file::objects::{document_character, is_named};
use crate::file::stream;

/// The mean width of a text font's glyphs, in ems, and the range in which that of any real font lies.
const USUAL_WIDTH: f32 = 0.52;
const PLAUSIBLE_WIDTHS: std::ops::Range<f32> = 0.3..1.3;
/// As much of a Type 3 glyph as is measured.
const MOST_PROCEDURE_BYTES: usize = 1 << 16;

#[derive(Clone, Copy)]
enum Base {
    Standard,
    Windows,
    Mac,
    MacExpert,
    Document,
}

impl Base {
    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"StandardEncoding" => Self::Standard,
            b"WinAnsiEncoding" => Self::Windows,
            b"MacRomanEncoding" => Self::Mac,
            b"MacExpertEncoding" => Self::MacExpert,
            b"PDFDocEncoding" => Self::Document,
            _ => return None,
        })
    }

    fn characters(self, code: u8) -> Option<String> {
        let character = match self {
            Self::Standard => return names::characters(PredefinedEncoding::Standard.name(code)),
            // PDF's version of the code page shows a bullet for every unused code, and a real hyphen for the soft one.
            Self::Windows if code == 0xAD => Some('-'),
            Self::Windows => from_code_page(WINDOWS_1252, code).or((code > b' ').then_some('•')),
            Self::Mac => from_code_page(MACINTOSH, code),
            Self::MacExpert => from_table(MAC_EXPERT_ENCODING, code),
            Self::Document => document_character(code),
        };
        character.map(Into::into)
    }
}

pub struct Simple<'a> {
    base: Option<Base>,
    differences: Names,
    built_in: Option<Names>,
    is_true_type: bool,
    pub is_type3: bool,
    procedures: Dict<'a>,
    /// From glyph space to text space.
    matrix: Matrix,
    first_code: usize,
    /// In text space.
    widths: Vec<f32>,
    missing_width: Option<f32>,
    has_latin_codes: OnceCell<bool>,
    order: OnceCell<Option<Order>>,
}

impl<'a> Simple<'a> {
    pub fn new(font: &Dict<'a>) -> Self {
        let (base, differences) = match font.get::<Object>("Encoding") {
            Some(Object::Name(name)) => (Some(name), Names::default()),
            Some(Object::Dict(encoding)) => (encoding.get::<Name>("BaseEncoding"), differences(&encoding)),
            _ => (None, Names::default()),
        };
        let is_type3 = is_named(font, "Subtype", "Type3");
        let matrix = font.get("FontMatrix").filter(|_| is_type3).unwrap_or([0.001, 0.0, 0.0, 0.001, 0.0, 0.0]);
        let (matrix, scale) = (Matrix(matrix), matrix[0] as f32);
        let widths = font.get::<Array>("Widths").unwrap_or_default();
        Self {
            base: base.and_then(|name| Base::named(&name)),
            differences,
            built_in: None,
            is_true_type: is_named(font, "Subtype", "TrueType"),
            is_type3,
            procedures: font.get("CharProcs").unwrap_or_default(),
            matrix,
            first_code: font.get("FirstChar").unwrap_or(0),
            widths: widths.iter::<Object>().take(256).map(|width| scale * width.into_f32().unwrap_or(0.0)).collect(),
            missing_width: font
                .get::<Dict>("FontDescriptor")
                .and_then(|it| Some(scale * it.get::<f32>("MissingWidth")?)),
            has_latin_codes: OnceCell::new(),
            order: OnceCell::new(),
        }
    }

    /// The height of the em in text space. Type 3 fonts may use any unit, so theirs is judged from their widths.
    pub fn em(&self) -> f32 {
        let used = || self.widths.iter().map(|width| width.abs()).filter(|width| *width > 0.0);
        let mean = used().sum::<f32>() / used().count() as f32;
        if self.is_type3 && mean.is_finite() && !PLAUSIBLE_WIDTHS.contains(&mean) { mean / USUAL_WIDTH } else { 1.0 }
    }

    pub fn stated_width(&self, code: u8) -> Option<f32> {
        self.widths.get(usize::from(code).checked_sub(self.first_code)?).copied()
    }

    pub fn width(&self, code: u8, text: &str, face: &Face) -> f32 {
        let fallback = if self.widths.is_empty() { None } else { self.missing_width };
        self.stated_width(code).or(fallback).unwrap_or_else(|| face.standard_width(code, text))
    }

    /// The one character that the stated encoding gives to a code.
    pub fn encoded(&self, code: u8, face: &Face) -> Option<char> {
        let is_standard = face.program.is_none() && !self.is_type3 && !face.is_symbolic();
        let text = match self.differences.get(&code.into()) {
            _ if face.pictorial.is_some() => None,
            Some(name) => names::characters(name),
            None => self.base.or(is_standard.then_some(Base::Standard))?.characters(code),
        };
        text?.parse().ok()
    }

    pub fn shape(&self, code: u8, outlines: Option<&Outlines>, job: &Job) -> Result<Shape> {
        let name = self.differences.get(&code.into());
        if self.is_type3 {
            let procedure = name.and_then(|name| self.procedures.get::<Stream>(name.as_str()));
            let Some(procedure) = procedure else { return Ok(Shape::default()) };
            let content = stream::decode_start(&procedure, MOST_PROCEDURE_BYTES, job)?.bytes;
            return Ok(shape::of_procedure(&content, self.matrix, self.em()));
        }
        let Some(outlines) = outlines else {
            return Ok(Shape { is_inked: name.is_none_or(|name| name != ".notdef"), ..Shape::default() });
        };
        let of_text = |text: Option<String>| outlines.by_character(text?.chars().next()?);
        let glyph = match (name, self.base) {
            (Some(name), _) if self.is_true_type => {
                outlines.by_name.get(name).or_else(|| of_text(names::characters(name)))
            }
            (Some(name), _) => outlines.by_name.get(name),
            (None, Some(base)) => of_text(base.characters(code)),
            (None, None) => outlines.by_code.get(&code),
        };
        if !self.is_true_type {
            return Ok(glyph.map(|glyph| outlines.shape(*glyph)).unwrap_or_default());
        }
        // Viewers differ on which of a TrueType font's tables comes first.
        let glyphs = glyph.into_iter().chain(outlines.by_code.get(&code));
        Ok(glyphs.map(|glyph| outlines.shape(*glyph)).find(|it| it.is_inked || it.reach > 0).unwrap_or_default())
    }

    /// The characters of a code that no ToUnicode map gives.
    pub fn characters(&mut self, code: u8, face: &Face, job: &Job) -> Result<Option<String>> {
        let usable = |text: Option<String>| plain(&text?, face.pictorial);
        let by_name = |name: &str| match face.pictorial {
            Some(Pictorial::Dingbats) => usable(names::dingbat(name)),
            _ => usable(names::characters(name)),
        };
        let is_drawn_by_file = self.is_type3 || face.program.is_some();
        let mut name = self.differences.get(&code.into()).cloned();
        if name.is_none() {
            if let Some(pictorial) = face.pictorial
                && (!is_drawn_by_file || self.base.is_some())
            {
                return Ok(pictorial.character(code).map(Into::into));
            }
            let assumed = if self.is_true_type && !face.is_declared_text() { Base::Windows } else { Base::Standard };
            if let Some(base) = self.base.or((!is_drawn_by_file).then_some(assumed)) {
                // Where the encoding has no glyph, a viewer draws none.
                let is_blank = code < b' ' && (!is_drawn_by_file || matches!(code, 0 | b'\t' | b'\n' | b'\r'));
                let text = usable(base.characters(code).or_else(|| Base::Windows.characters(code)));
                if text.is_some() || is_blank {
                    return Ok(text.or_else(|| Some(" ".into())));
                }
            }
        }
        if let Some(text) = name.as_deref().and_then(by_name) {
            return Ok(Some(text));
        }
        if name.is_none() || self.is_true_type {
            if let (None, Some(program)) = (&self.built_in, &face.program) {
                self.built_in = Some(program.names_by_code(job)?);
            }
            let own = self.built_in.as_ref().and_then(|names| names.get(&code.into()));
            if let Some(text) = own.and_then(|name| by_name(name)) {
                return Ok(Some(text));
            }
            name = name.or_else(|| if self.is_true_type { None } else { own.cloned() });
        }
        Ok(usable(self.unnamed(code, name.as_deref(), face)))
    }

    /// The characters of a glyph whose name is missing or in no list, if there is evidence of them.
    fn unnamed(&self, code: u8, name: Option<&str>, face: &Face) -> Option<String> {
        if name == Some(".notdef") {
            return Some(" ".into());
        }
        // A glyph that is named after its code was never renumbered.
        let is_named_after_code = name.is_some_and(|name| names::numbers(name).any(|number| number == code.into()));
        // Pieces of diagrams, such as arrowheads, are named that way too, and have no width.
        let keeps_codes = is_named_after_code && !self.is_numbered_by_use() && self.stated_width(code) != Some(0.0);
        if let Some(pictorial) = face.pictorial {
            return if keeps_codes || !self.is_numbered_by_use() {
                pictorial.character(code).map(Into::into)
            } else {
                None
            };
        }
        if let Some(number) = name.and_then(names::glyph_number)
            && let Some(order) = self.order(face)
        {
            return order.characters(number);
        }
        let is_latin = *self.has_latin_codes.get_or_init(|| has_latin_proportions(|code| self.stated_width(code)));
        let claims_latin = name.is_none() && !self.is_type3 && !face.is_symbolic();
        let is_plain = is_latin || keeps_codes || claims_latin || self.is_sparse_and_monospaced();
        match code {
            // TeX keeps its ligatures and dashes below the space, in either of its text encodings.
            ..b' ' if is_plain && self.is_type3 => {
                from_table("\0\0\0\0\0\0\0\0\0\0\0ﬀﬁﬂﬃﬄ\0\0\0\0\0–—\0\0\0\0ﬀﬁﬂﬃﬄ", code + b' ').map(Into::into)
            }
            _ if is_plain => from_code_page(WINDOWS_1252, code).map(Into::into),
            _ => None,
        }
    }

    /// The order of the font that this one was cut from, if its glyphs are named after their numbers there.
    fn order(&self, face: &Face) -> Option<Order> {
        *self.order.get_or_init(|| {
            let numbered =
                self.differences.iter().filter_map(|(code, name)| Some((names::glyph_number(name)?, *code as u8)));
            let codes: FxHashMap<_, _> = numbered.collect();
            // Where the letters have proper names, the few glyphs that lack them were numbered by the same driver.
            let has_letters = self.differences.values().any(|name| name == "e");
            Order::of(face, |number| self.stated_width(*codes.get(&number)?))
                .or_else(|| if has_letters { Order::named(face) } else { None })
        })
    }

    /// Whether the codes in use run without a gap from the lowest, as when a writer numbers glyphs as it meets them.
    fn is_numbered_by_use(&self) -> bool {
        let last_code = self.first_code.saturating_add(self.widths.len());
        let is_dense = self.widths.iter().skip(2).all(|width| *width != 0.0);
        is_dense && self.first_code <= usize::from(b'!') && last_code <= usize::from(b'z')
    }

    /// A typewriter font's widths show nothing, but the gaps between its codes do.
    fn is_sparse_and_monospaced(&self) -> bool {
        let mut used = self.widths.iter().filter(|width| **width != 0.0);
        let first = used.next();
        self.first_code >= usize::from(b' ')
            && !self.is_numbered_by_use()
            && used.clone().count() > 4
            && used.all(|width| Some(width) == first)
    }
}

fn differences(encoding: &Dict) -> Names {
    let (mut names, mut code) = (Names::default(), 0_u32);
    for item in encoding.get::<Array>("Differences").unwrap_or_default().iter::<Object>() {
        match item {
            Object::Number(number) => code = number.as_i64() as u32,
            Object::Name(name) if code < 256 => {
                names.insert(code, String::from_utf8_lossy(&name[..name.len().min(128)]).into());
                code += 1;
            }
            _ => {}
        }
    }
    names
}
