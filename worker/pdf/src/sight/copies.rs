//! Drops concealed glyphs that hide nothing, because visible ones repeat them at the same place.
//!
//! Shadows, and text that is painted out and drawn again, leave such copies.

use std::hash::BuildHasher;

use docmoat_layout::page::{Glyph, Page};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::lines::is_blank;

/// A copy lies in the same square of this many points as its original, or in the next.
const SQUARE: f32 = 2.0;
/// Enough that a few hundred concealed glyphs seldom share a slot with a visible one by chance.
const SLOTS: usize = 1 << 15;
/// More rows of squares than a usual page has.
const ROWS: usize = 512;

fn square(glyph: &Glyph) -> [u16; 2] {
    [(glyph.x / SQUARE) as i32 as u16, (glyph.y / SQUARE) as i32 as u16]
}

/// A glyph's square and the eight that touch it.
fn around(glyph: &Glyph) -> impl Iterator<Item = [u16; 2]> {
    let [column, row] = square(glyph);
    (0..9).map(move |index| [column.wrapping_add_signed(index % 3 - 1), row.wrapping_add_signed(index / 3 - 1)])
}

/// Equal for glyphs that start alike and lie in one square.
fn slot(page: &Page, glyph: &Glyph, [column, row]: [u16; 2]) -> usize {
    let initial = page.text.as_bytes()[glyph.text.range()].first().copied().unwrap_or_default();
    FxBuildHasher.hash_one(u64::from(initial) << 32 | u64::from(column) << 16 | u64::from(row)) as usize % SLOTS
}

pub fn remove(page: &mut Page) {
    let mut concealed = page.glyphs.iter().filter(|glyph| glyph.is_concealed() && !is_blank(page, glyph)).peekable();
    if concealed.peek().is_none() {
        return;
    }
    // A letter here and there meets its like by chance, so a stretch goes only as a whole.
    let same_stretch = |a: &Glyph, b: &Glyph| a.is_concealed() == b.is_concealed() && (a.y - b.y).abs() <= a.size / 2.0;
    // Few visible glyphs have their like concealed nearby, and the rest need not be filed.
    let (mut is_row_wanted, mut is_wanted) = ([false; ROWS], vec![false; SLOTS]);
    for glyph in concealed {
        for near in around(glyph) {
            is_row_wanted[usize::from(near[1]) % ROWS] = true;
            is_wanted[slot(page, glyph, near)] = true;
        }
    }
    let may_be_original = |glyph: &&Glyph| {
        is_row_wanted[usize::from(square(glyph)[1]) % ROWS]
            && !glyph.is_concealed()
            && is_wanted[slot(page, glyph, square(glyph))]
    };
    let originals: FxHashSet<_> =
        page.glyphs.iter().filter(may_be_original).map(|glyph| (page.characters(glyph), square(glyph))).collect();
    let is_copy = |glyph: &Glyph| around(glyph).any(|near| originals.contains(&(page.characters(glyph), near)));
    let is_repeated = |stretch: &[Glyph]| {
        let mut inked = stretch.iter().filter(|glyph| !is_blank(page, glyph)).peekable();
        stretch[0].is_concealed() && inked.peek().is_some() && inked.all(is_copy)
    };
    if !originals.is_empty() && page.glyphs.chunk_by(same_stretch).any(is_repeated) {
        page.glyphs =
            page.glyphs.chunk_by(same_stretch).filter(|stretch| !is_repeated(stretch)).flatten().copied().collect();
    }
}
