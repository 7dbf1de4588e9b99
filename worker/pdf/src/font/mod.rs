//! Fonts as tables from codes to widths and characters, each entry worked out at its first use.

mod characters;
mod cmap;
mod composite;
mod contradiction;
mod face;
mod maths;
mod names;
mod order;
mod outlines;
mod program;
mod ranges;
mod shape;
mod simple;
mod standard;

use docmoat_layout::is_sized_to_fit;
use docmoat_layout::page::{Reach, Traits};
use docmoat_model::{Job, Result};
use hayro_syntax::object::{Array, Dict, Name, Object};
use rustc_hash::FxHashMap;

pub use self::characters::plain;
pub use self::cmap::Predefined;
use self::cmap::{CMap, big_endian};
use self::composite::Composite;
use self::contradiction::{Claim, are_tables_sound, contradicts};
use self::face::Face;
use self::outlines::Outlines;
use self::shape::Shape;
use self::simple::Simple;
use super::file::stream;

/// In ems. A glyph of no known character that is this wide may be a disc or a square.
const LEAST_SHAPE_WIDTH: f32 = 0.7;

/// What one code draws.
#[derive(Clone, Copy)]
pub struct Entry {
    /// Along the way of writing, in text space.
    pub advance: f32,
    pub meaning: Meaning,
    /// The last two bytes of the code.
    pub code: u16,
    /// It stands for letters, and the font is not known to paint them.
    pub may_be_blank: bool,
    /// The font is known to fill nothing for them.
    pub is_blank: bool,
    /// It is a disc, a block or another such shape.
    pub is_solid: bool,
    /// How many ems from its origin it paints, if that is further than usual. Otherwise 0.
    pub reach: u16,
    /// Only for a sign that is sized to fit a formula.
    pub height: Reach,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Character(char),
    /// An index for [`Font::sequence`].
    Sequence(u32),
    /// Part of a cluster whose characters another glyph carries.
    Nothing,
    Unknown,
}

enum Kind<'a> {
    Simple(Simple<'a>),
    Composite(Composite<'a>),
}

pub struct Font<'a> {
    pub traits: Traits,
    /// The height of the em in text space.
    pub em: f32,
    kind: Kind<'a>,
    face: Face<'a>,
    to_unicode: Option<CMap>,
    pub outlines: Option<Outlines>,
    /// Whether its own tables overrule its `ToUnicode` map, once the two have differed.
    trusts_tables: Option<bool>,
    low_codes: Box<[Option<Entry>; 256]>,
    high_codes: FxHashMap<u32, Entry>,
    sequences: Vec<String>,
}

impl<'a> Font<'a> {
    pub fn new(dict: &Dict<'a>, predefined: &mut Predefined, job: &Job) -> Result<Self> {
        let listed = dict.get::<Array>("DescendantFonts").and_then(|fonts| fonts.iter::<Dict>().next());
        let descendant = listed.or_else(|| dict.get("DescendantFonts"));
        let face = Face::new(descendant.as_ref().unwrap_or(dict), job)?;
        let kind = match descendant {
            Some(descendant) => Kind::Composite(Composite::new(dict, descendant, predefined, job)?),
            None => Kind::Simple(Simple::new(dict)),
        };
        let (em, is_vertical) = match &kind {
            Kind::Simple(simple) => (simple.em(), false),
            Kind::Composite(composite) => (1.0, composite.cmap.is_vertical),
        };
        Ok(Self {
            traits: face.traits.with(Traits::VERTICAL, is_vertical),
            em,
            outlines: match &face.program {
                Some(program) => program.read(job, |bytes| Some(Outlines::of(bytes.into())))?,
                None => None,
            },
            trusts_tables: None,
            kind,
            face,
            to_unicode: cmap_of(dict, "ToUnicode", predefined, job)?,
            low_codes: Box::new([None; 256]),
            high_codes: FxHashMap::default(),
            sequences: Vec::new(),
        })
    }

    /// Takes the first code off a string that is not empty.
    #[inline]
    pub fn split<'s>(&self, string: &'s [u8]) -> (&'s [u8], &'s [u8]) {
        match &self.kind {
            Kind::Simple(_) => string.split_at(1),
            Kind::Composite(composite) => string.split_at(composite.cmap.code_length(string).min(string.len())),
        }
    }

    #[inline]
    pub fn known(&self, code: &[u8]) -> Option<&Entry> {
        match *code {
            [low] | [0, low] => self.low_codes[usize::from(low)].as_ref(),
            _ => self.high_codes.get(&big_endian(code)),
        }
    }

    pub fn is_type3(&self) -> bool {
        matches!(&self.kind, Kind::Simple(simple) if simple.is_type3)
    }

    pub fn sequence(&self, index: u32) -> &str {
        &self.sequences[index as usize]
    }

    /// For a code that is not yet [`known`](Self::known).
    #[cold]
    pub fn learn(&mut self, code: &[u8], predefined: &mut Predefined, job: &Job) -> Result<Entry> {
        let number = big_endian(code);
        let mut text = self.mapped(number);
        if let Some(mapped) = &text
            && let Some(own) = self.own_letter(number, code.len(), job)?
            && contradicts(mapped, own)
            && self.trusts_tables(code.len(), job)?
        {
            text = Some(own.into());
        }
        let face = &self.face;
        let advance = match &mut self.kind {
            Kind::Simple(simple) => {
                if text.is_none() {
                    text = simple.characters(code[0], face, job)?;
                }
                simple.width(code[0], text.as_deref().unwrap_or_default(), face)
            }
            Kind::Composite(composite) => {
                if text.is_none() {
                    text = composite.characters(code, face, predefined, job)?;
                }
                composite.advance(composite.cmap.cid(number, code.len()))
            }
        };
        if let Some(alphabet) = self.face.alphabet {
            text = alphabet.drawn(number, text);
        }
        let characters = text.as_deref().unwrap_or_default();
        let is_fitted = self.traits.has(Traits::MATHS) && characters.starts_with(is_sized_to_fit);
        let is_shape = |it| matches!(it, '\u{2022}' | '\u{2580}'..='\u{27BF}' | '\u{2B00}'..='\u{2BFF}');
        let is_solid = text.as_ref().map_or(advance > LEAST_SHAPE_WIDTH, |text| text.starts_with(is_shape));
        let Shape { is_inked, is_blank, is_solid: is_filled, reach, height } = self.shape(code, job)?;
        let may_be_blank = characters.contains(char::is_alphanumeric) && !is_inked;
        // Viewers differ on which glyph a CID leads to.
        let is_blank = is_blank && may_be_blank && matches!(self.kind, Kind::Simple(_));
        let meaning = text.map_or(Meaning::Unknown, |text| self.store(text));
        let entry = Entry {
            advance,
            meaning,
            code: number as u16,
            may_be_blank,
            is_blank,
            is_solid: is_solid || is_filled,
            reach,
            height: height.filter(|_| is_fitted).unwrap_or_default(),
        };
        match *code {
            [low] | [0, low] => self.low_codes[usize::from(low)] = Some(entry),
            _ => drop(self.high_codes.insert(number, entry)),
        }
        Ok(entry)
    }

    /// What the `ToUnicode` map says of a code.
    fn mapped(&self, number: u32) -> Option<String> {
        let cmap = self.to_unicode.as_ref()?;
        let itself = || if cmap.is_identity() { char::from_u32(number).map(Into::into) } else { None };
        plain(&cmap.characters(number).or_else(itself)?, self.face.pictorial)
    }

    /// The letter that the font's own tables give to a code of `length` bytes.
    fn own_letter(&mut self, number: u32, length: usize, job: &Job) -> Result<Option<char>> {
        Ok(match (&mut self.kind, &self.outlines) {
            (Kind::Simple(simple), _) => simple.encoded(number as u8, &self.face),
            (Kind::Composite(composite), Some(outlines)) if !outlines.letters.is_empty() => {
                let letter = |glyph| outlines.letters.get(&glyph).filter(|_| outlines.numbered(glyph).is_inked);
                composite.glyph_number(number, length, job)?.and_then(letter).copied()
            }
            (Kind::Composite(_), _) => None,
        })
    }

    fn trusts_tables(&mut self, length: usize, job: &Job) -> Result<bool> {
        /// Text fonts have their Latin letters among this many glyphs.
        const MOST_CODES: u32 = 2048;
        if let Some(verdict) = self.trusts_tables {
            return Ok(verdict);
        }
        let mut claims = Vec::new();
        for number in 0..if length == 1 { 256 } else { MOST_CODES } {
            if let (Some(own), Some(mapped)) = (self.own_letter(number, length, job)?, self.mapped(number)) {
                let width = match &self.kind {
                    Kind::Simple(simple) => simple.stated_width(number as u8).unwrap_or_default(),
                    Kind::Composite(composite) => composite.advance(composite.cmap.cid(number, length)),
                };
                claims.push(Claim { mapped, own, width });
            }
        }
        // A viewer's own font draws just what the encoding names.
        let is_substituted = self.face.program.is_none() && matches!(&self.kind, Kind::Simple(it) if !it.is_type3);
        Ok(*self.trusts_tables.insert(is_substituted || are_tables_sound(&claims)))
    }

    fn shape(&mut self, code: &[u8], job: &Job) -> Result<Shape> {
        Ok(match (&mut self.kind, &self.outlines) {
            (Kind::Simple(simple), outlines) => simple.shape(code[0], outlines.as_ref(), job)?,
            (Kind::Composite(composite), Some(outlines)) => {
                let glyph = composite.glyph_number(big_endian(code), code.len(), job)?;
                glyph.map(|glyph| outlines.numbered(glyph)).unwrap_or_default()
            }
            (Kind::Composite(_), None) => Shape::USUAL,
        })
    }

    fn store(&mut self, text: String) -> Meaning {
        match text.chars().next() {
            None => Meaning::Nothing,
            Some(only) if only.len_utf8() == text.len() => Meaning::Character(only),
            Some(_) => {
                self.sequences.push(text);
                Meaning::Sequence(self.sequences.len() as u32 - 1)
            }
        }
    }
}

fn cmap_of(font: &Dict, key: &str, predefined: &mut Predefined, job: &Job) -> Result<Option<CMap>> {
    Ok(match font.get::<Object>(key) {
        Some(Object::Name(name)) => Some(CMap::named(&name, predefined)),
        Some(Object::Stream(stream)) => {
            let base = stream.dict().get::<Name>("UseCMap");
            let mut cmap = base.map(|name| CMap::named(&name, predefined)).unwrap_or_default();
            cmap.read(&stream::decode(&stream, job)?.bytes, predefined);
            Some(cmap)
        }
        _ => None,
    })
}
