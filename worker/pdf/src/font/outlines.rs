//! An embedded font's glyphs: which one a code leads to, and its shape, which is measured when it is first used.

use std::cell::{Cell, OnceCell};

use docmoat_layout::geometry::Matrix;
use docmoat_model::panics;
use read_fonts::ps::cff::{CffFontRef, Subfont};
use read_fonts::ps::charstring::TransformSink;
use read_fonts::ps::type1::Type1Font;
use read_fonts::tables::cmap::{CmapIterLimits, PlatformId};
use read_fonts::tables::glyf::{Anchor, Glyph};
use read_fonts::types::GlyphId;
use read_fonts::{FontRead, FontRef, TableProvider};
use rustc_hash::FxHashMap;

use super::characters::SYMBOL_AREA;
use super::names;
use super::program::{MOST_MAPPINGS, cff_table, is_symbol, is_type1, is_unicode, subtable};
use super::shape::{Shape, Tracer};

/// A TrueType glyph is followed through this many of the glyphs that it is made of.
const MOST_COMPONENTS: usize = 32;

#[derive(Default)]
pub struct Outlines {
    source: Source,
    /// What the source takes.
    pub bytes: usize,
    /// Only in a font that is keyed by CIDs.
    by_cid: Option<FxHashMap<u32, GlyphId>>,
    /// In the font's own encoding.
    pub by_code: FxHashMap<u8, GlyphId>,
    pub by_name: FxHashMap<String, GlyphId>,
    /// By the Unicode table, and by what the names stand for.
    by_unicode: FxHashMap<char, GlyphId>,
    by_meaning: OnceCell<FxHashMap<char, GlyphId>>,
    last_subfont: Cell<Option<(u16, Subfont)>>,
    /// The ASCII letter or digit that a TrueType font's Unicode table gives to a glyph's number.
    pub letters: FxHashMap<u32, char>,
}

#[derive(Default)]
enum Source {
    Type1(Box<Type1Font>),
    Compact(Vec<u8>),
    /// With TrueType or compact outlines.
    Tables(Vec<u8>),
    #[default]
    Dropped,
}

impl Outlines {
    /// `None` if the program cannot be read, and a viewer would put another font in its place.
    pub fn of(program: Vec<u8>) -> Option<Self> {
        let mut outlines = Self { bytes: program.len(), ..Self::default() };
        outlines.source = if is_type1(&program) {
            let font = Type1Font::new(&program).ok()?;
            font.glyph_names().for_each(|(glyph, name)| outlines.add_name(name, glyph));
            outlines.add_codes(|code| font.encoding()?.map(code));
            Source::Type1(font.into())
        } else if let Ok(font) = FontRef::from_index(&program, 0) {
            match cff_table(&font) {
                Some(compact) => outlines.add_compact(&compact)?,
                None => _ = (font.loca(None).ok()?, font.glyf().ok()?),
            }
            outlines.add_tables(&font);
            Source::Tables(program)
        } else {
            outlines.add_compact(&CffFontRef::new(&program, 0, None).ok()?)?;
            Source::Compact(program)
        };
        Some(outlines)
    }

    /// Frees the program. No glyph is then known to be inked, so proofs settle them all.
    pub fn drop_source(&mut self) {
        self.source = Source::Dropped;
    }

    /// Of the glyph with this number, or this CID in a font that is keyed by them.
    pub fn numbered(&self, number: u32) -> Shape {
        let glyph = self.by_cid.as_ref().map_or(Some(number.into()), |by_cid| by_cid.get(&number).copied());
        glyph.map(|glyph| self.shape(glyph)).unwrap_or_default()
    }

    pub fn shape(&self, glyph: GlyphId) -> Shape {
        let trace = || match &self.source {
            Source::Type1(font) => {
                let mut tracer = Tracer::new(font.upem().into());
                font.evaluate_charstring(glyph, &mut TransformSink::new(&mut tracer, font.transform(None))).ok()?;
                Some(tracer)
            }
            Source::Compact(program) => self.trace_compact(&CffFontRef::new(program, 0, None).ok()?, glyph),
            Source::Tables(program) => {
                let font = FontRef::from_index(program, 0).ok()?;
                cff_table(&font).map_or_else(|| trace_true_type(&font, glyph), |it| self.trace_compact(&it, glyph))
            }
            Source::Dropped => None,
        };
        panics::contain(trace).flatten().map(|tracer| tracer.shape()).unwrap_or_default()
    }

    pub fn by_character(&self, character: char) -> Option<&GlyphId> {
        // Variants and ligatures are reached only by name.
        let plain = self.by_name.iter().filter(|(name, _)| !name.contains('.'));
        let meanings = || plain.filter_map(|(name, glyph)| Some((names::characters(name)?.parse().ok()?, *glyph)));
        self.by_unicode.get(&character).or_else(|| self.by_meaning.get_or_init(|| meanings().collect()).get(&character))
    }

    fn trace_compact(&self, font: &CffFontRef, glyph: GlyphId) -> Option<Tracer> {
        let index = font.subfont_index(glyph)?;
        let known = self.last_subfont.get().filter(|(last, _)| *last == index);
        let subfont = known.map(|(_, subfont)| subfont).or_else(|| font.subfont(index, &[]).ok())?;
        self.last_subfont.set(Some((index, subfont)));
        let mut tracer = Tracer::new(font.upem().into());
        let mut sink = TransformSink::new(&mut tracer, font.transform(&subfont, None));
        font.evaluate_charstring(&subfont, glyph, &[], &mut sink).ok()?;
        Some(tracer)
    }

    fn add_name(&mut self, name: &str, glyph: GlyphId) {
        self.by_name.entry(name.into()).or_insert(glyph);
    }

    fn add_codes(&mut self, glyph: impl Fn(u8) -> Option<GlyphId>) {
        self.by_code.extend((0..=u8::MAX).filter_map(|code| Some((code, glyph(code)?))));
    }

    fn add_compact(&mut self, font: &CffFontRef) -> Option<()> {
        let glyphs = font.charset()?.iter();
        if font.is_cid() {
            self.by_cid = Some(glyphs.map(|(glyph, cid)| (cid.to_u16().into(), glyph)).collect());
            return Some(());
        }
        for (glyph, id) in glyphs {
            self.add_name(&String::from_utf8_lossy(font.string(id).unwrap_or_default()), glyph);
        }
        match font.encoding() {
            // The library would search all the glyphs for each of its codes.
            Some(encoding) if let Some(known) = encoding.predefined() => {
                self.by_code
                    .extend((0..=u8::MAX).filter_map(|code| Some((code, *self.by_name.get(known.name(code))?))));
            }
            Some(encoding) => self.add_codes(|code| encoding.map(code)),
            None => {}
        }
        Some(())
    }

    fn add_tables(&mut self, font: &FontRef) {
        let unicode = subtable(font, is_unicode);
        let mappings = unicode.iter().flat_map(|table| table.iter_with_limits(CmapIterLimits::default()));
        for (code, glyph) in mappings.take(MOST_MAPPINGS) {
            let Some(character) = char::from_u32(code) else { continue };
            self.by_unicode.insert(character, glyph);
            if character.is_ascii_alphanumeric() {
                self.letters.insert(glyph.to_u32(), character);
            }
        }
        let own = subtable(font, is_symbol).or_else(|| subtable(font, |platform, _| platform == PlatformId::Macintosh));
        match own.or(unicode) {
            Some(table) => self.add_codes(|code| {
                let glyph = |code| table.map_codepoint(code).filter(|glyph| *glyph != GlyphId::NOTDEF);
                glyph(SYMBOL_AREA | u32::from(code)).or_else(|| glyph(code.into()))
            }),
            None if self.by_code.is_empty() => self.add_codes(|code| Some(u32::from(code).into())),
            None => {}
        }
    }
}

fn trace_true_type(font: &FontRef, glyph: GlyphId) -> Option<Tracer> {
    let (locations, outlines) = (font.loca(None).ok()?, font.glyf().ok()?.offset_data());
    let mut tracer = Tracer::new(font.head().ok()?.units_per_em().into());
    let mut waiting = vec![(glyph, tracer.matrix)];
    for _ in 0..MOST_COMPONENTS {
        let Some((glyph, matrix)) = waiting.pop() else { break };
        let index = glyph.to_u32() as usize;
        let (start, end) = (locations.get_raw(index)? as usize, locations.get_raw(index + 1)? as usize);
        // Viewers let the last glyph overrun its table.
        let end = if index + 1 == locations.len() { end.min(outlines.len()) } else { end };
        match Glyph::read(outlines.slice(start..end)?).ok() {
            Some(Glyph::Simple(simple)) => {
                tracer.matrix = matrix;
                let (mut ends, mut is_first) = (simple.end_pts_of_contours().iter().peekable(), true);
                for (index, point) in simple.points().enumerate() {
                    let (x, y) = (point.x.into(), point.y.into());
                    if is_first {
                        tracer.begin(x, y)
                    } else {
                        tracer.line(x, y)
                    }
                    is_first = ends.next_if(|end| usize::from(end.get()) <= index).is_some();
                }
            }
            Some(Glyph::Composite(whole)) => waiting.extend(whole.components().take(MOST_COMPONENTS).map(|part| {
                let [e, f] = if let Anchor::Offset { x, y } = part.anchor { [x, y].map(f64::from) } else { [0.0; 2] };
                let scales = [part.transform.xx, part.transform.yx, part.transform.xy, part.transform.yy];
                let [a, b, c, d] = scales.map(|scale| f64::from(scale.to_f32()));
                (part.glyph, Matrix([a, b, c, d, e, f]).then(matrix))
            })),
            None => {}
        }
    }
    Some(tracer)
}
