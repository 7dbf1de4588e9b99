//! How far the glyphs of a font for formulas reach up and down, which no table of a PDF's says.

use docmoat_layout::page::Reach;
use read_fonts::ps::cff::CffFontRef;
use read_fonts::ps::type1::Type1Font;
use read_fonts::tables::cmap::PlatformId;
use read_fonts::types::{BoundingBox, Fixed, GlyphId};
use read_fonts::{FontRef, TableProvider};
use rustc_hash::FxHashMap;

use super::characters::SYMBOL_AREA;
use super::program::{cff_table, is_symbol, is_type1, subtable};

/// More than any font for formulas has.
const MOST_GLYPHS: usize = 1 << 13;

/// By each of the ways in which a code can lead to a glyph.
#[derive(Default)]
pub struct Heights {
    /// A glyph's number, or its CID in a font that is keyed by them.
    pub by_number: FxHashMap<u32, Reach>,
    pub by_name: FxHashMap<String, Reach>,
    /// In the font's own encoding.
    pub by_code: FxHashMap<u8, Reach>,
}

impl Heights {
    pub fn of(program: &[u8]) -> Option<Self> {
        let mut heights = Self::default();
        match FontRef::from_index(program, 0) {
            _ if is_type1(program) => heights.add_type1(&Type1Font::new(program).ok()?),
            Ok(font) => match cff_table(&font) {
                Some(compact) => heights.add_compact(&compact),
                None => heights.add_true_type(&font),
            },
            Err(_) => heights.add_compact(&CffFontRef::new(program, 0, None).ok()?),
        };
        Some(heights)
    }

    fn add_codes(&mut self, glyph: impl Fn(u8) -> Option<GlyphId>) -> Option<()> {
        let entry = |code| Some((code, *self.by_number.get(&glyph(code)?.to_u32())?));
        self.by_code = (0..=u8::MAX).filter_map(entry).collect();
        Some(())
    }

    fn add_type1(&mut self, font: &Type1Font) -> Option<()> {
        for (glyph, name) in font.glyph_names().take(MOST_GLYPHS) {
            let reach = reach(font.evaluate_extents(glyph).ok().flatten(), font.upem());
            self.by_number.insert(glyph.to_u32(), reach);
            self.by_name.insert(name.into(), reach);
        }
        let encoding = font.encoding()?;
        self.add_codes(|code| encoding.map(code))
    }

    fn add_compact(&mut self, font: &CffFontRef) -> Option<()> {
        for (glyph, id) in font.charset()?.iter().take(MOST_GLYPHS) {
            let subfont = font.subfont(font.subfont_index(glyph)?, &[]).ok()?;
            let reach = reach(font.evaluate_extents(&subfont, glyph, &[]).ok().flatten(), font.upem());
            self.by_number.insert(if font.is_cid() { id.to_u16().into() } else { glyph.to_u32() }, reach);
            if !font.is_cid() {
                self.by_name.insert(String::from_utf8_lossy(font.string(id).unwrap_or_default()).into(), reach);
            }
        }
        let encoding = font.encoding()?;
        self.add_codes(|code| encoding.map(code))
    }

    fn add_true_type(&mut self, font: &FontRef) -> Option<()> {
        let (locations, outlines) = (font.loca(None).ok()?, font.glyf().ok()?);
        let em = f32::from(font.head().ok()?.units_per_em());
        for number in (0..locations.len() as u32).take(MOST_GLYPHS) {
            if let Ok(Some(glyph)) = locations.get_glyf(number.into(), &outlines) {
                self.by_number.insert(number, Reach::new(f32::from(glyph.y_min()) / em, f32::from(glyph.y_max()) / em));
            }
        }
        let table = subtable(font, is_symbol).or_else(|| subtable(font, |it, _| it == PlatformId::Macintosh))?;
        let glyph = |code| table.map_codepoint(code).filter(|glyph| *glyph != GlyphId::NOTDEF);
        self.add_codes(|code| glyph(SYMBOL_AREA | u32::from(code)).or_else(|| glyph(code.into())))
    }
}

fn reach(extent: Option<BoundingBox<Fixed>>, units_per_em: i32) -> Reach {
    let ems = |units: Fixed| units.to_f32() / units_per_em as f32;
    extent.map_or_else(Reach::default, |extent| Reach::new(ems(extent.y_min), ems(extent.y_max)))
}
