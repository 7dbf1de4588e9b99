//! Glyphs to formulas, each of which then stands among the page's glyphs as one.
//!
//! A formula is drawn in one go and much as it is read, so its parts are neighbours in the order of drawing. Each stage
//! joins neighbouring terms into one: signs that are put together, what bars span, limits, brackets, and then scripts.

mod bars;
mod extent;
mod fences;
mod limits;
mod marks;
mod rows;
mod signs;
mod term;

use docmoat_math::Math;

use self::bars::Bars;
use self::signs::Role;
pub use self::signs::is_sized_to_fit;
use self::term::{MOST_CHARACTERS, Term};
use super::page::{Glyph, Page, Traits};
use super::text::Formula;

/// A page with more text is a map or a chart.
const MOST_BYTES: usize = 60_000;
/// Within this many terms of a sign that is scaled to fit, there is one in the formula's own size.
const NEAR: usize = 24;
/// In ems. A second printing is shifted by less.
const OVERPRINT_SHIFT: f32 = 0.2;

/// Puts one glyph in place of each of the page's formulas, and takes their bars from its graphics.
pub fn take(page: &mut Page) -> Vec<Formula> {
    let is_sign =
        |glyph: &Glyph| glyph.traits.has(Traits::MATHS) && page.characters(glyph).starts_with(signs::is_telling);
    if page.text.len() > MOST_BYTES || !page.glyphs.iter().any(is_sign) {
        return Vec::new();
    }
    let bars = Bars::of(page);
    // An accent may stand over another.
    let terms = marks::accents(marks::accents(marks::composites(terms(page))));
    let mut terms = rows::gather(bars.span(terms));
    let (mut found, mut start) = (Vec::new(), 0);
    for length in rows::line_lengths(&terms) {
        let line = &mut terms[start..start + length];
        start += length;
        if extent::may_hold_formula(line) {
            found.extend(extent::formulas(rows::scripted(line.iter_mut().map(std::mem::take).collect(), 0)));
        }
    }
    replace(page, found, bars)
}

/// `found` has the terms of each formula, in the order of drawing.
fn replace(page: &mut Page, found: Vec<Vec<Term>>, mut bars: Bars) -> Vec<Formula> {
    let mut formulas = Vec::new();
    let mut copied = 0;
    let drawn = std::mem::take(&mut page.glyphs);
    page.glyphs.reserve(drawn.len());
    for terms in found {
        let whole = Term::around(&terms);
        let own = &drawn[whole.glyphs.range()];
        // One that has another's glyphs among its own was misread, and must not swallow them.
        let has_all = || own.iter().map(|glyph| characters(page, glyph).count()).sum::<usize>() == whole.count as usize;
        if whole.count > MOST_CHARACTERS || (whole.glyphs.start as usize) < copied || !has_all() {
            continue;
        }
        let (level, bounds) = (&terms[rows::reference(&terms)], whole.bounds);
        let (baseline, size) = (level.baseline(), level.size);
        let relation = terms.iter().position(|term| term.role == Role::Relation).unwrap_or(terms.len());
        let tab = terms.get(relation).map(|term| term.bounds.left);
        let sides = rows::sides(terms, relation);
        page.glyphs.extend_from_slice(&drawn[copied..whole.glyphs.start as usize]);
        copied = whole.glyphs.end as usize;
        bars.claim(bounds);
        // Bold and shadows are faked by printing a line again.
        let is_first_printing =
            |it: &Formula| it.bounds.grown(OVERPRINT_SHIFT * size).encloses(bounds) && it.sides == sides;
        if !formulas.iter().rev().take(NEAR).any(is_first_printing) {
            let text = page.store(Math::linear_row(&sides).trim());
            let traits = Traits::FORMULA.with(Traits::ARTIFACT, own[0].traits.has(Traits::ARTIFACT));
            page.glyphs.push(Glyph {
                text,
                x: bounds.left,
                y: baseline,
                advance: bounds.width(),
                size,
                traits,
                ..own[0]
            });
            formulas.push(Formula { start: text.start, sides, tab, bounds });
        }
        page.glyphs.extend(own.iter().filter(|glyph| glyph.is_concealed() || glyph.angle != 0));
    }
    page.glyphs.extend_from_slice(&drawn[copied..]);
    bars.remove_claimed(page);
    formulas
}

/// Those of a glyph's characters that a formula may take.
fn characters<'p>(page: &'p Page, glyph: &Glyph) -> impl Iterator<Item = char> + Clone + use<'p> {
    let is_placed = glyph.size > 0.0 && (glyph.x + glyph.y + glyph.size + glyph.advance).is_finite();
    let text = if is_placed && glyph.angle == 0 && !glyph.is_concealed() { page.characters(glyph) } else { "" };
    text.chars().filter(|sign| !sign.is_whitespace())
}

/// A term for each character.
fn terms(page: &Page) -> Vec<Term> {
    let is_variable = |glyph: &Glyph| {
        let is_italic = |letter: char| letter.is_ascii_lowercase() && glyph.traits.has(Traits::ITALIC);
        glyph.traits.has(Traits::MATHS)
            && page.characters(glyph).starts_with(|it| is_italic(it) || signs::is_italic(it))
    };
    // Where variables have a font of their own, the text's italics are only emphasis.
    let borrows_italics = !page.glyphs.iter().any(is_variable);
    let (mut terms, mut follows_blank) = (Vec::<Term>::with_capacity(page.glyphs.len()), false);
    for (glyph, place) in page.glyphs.iter().zip(0..) {
        let signs = characters(page, glyph);
        let count = signs.clone().count();
        for (sign, index) in signs.zip(0..) {
            let advance = glyph.advance / count as f32;
            let part = Glyph { x: glyph.x + index as f32 * advance, advance, ..*glyph };
            let term = Term {
                follows_blank: std::mem::take(&mut follows_blank),
                ..Term::new(sign, &part, place, borrows_italics)
            };
            match terms.last_mut() {
                Some(last) if term.overprints(last) => last.absorb(&term),
                _ => terms.push(term),
            }
        }
        follows_blank |= count == 0;
    }
    for place in 0..terms.len() {
        if terms[place].is_fitted {
            let near = terms[place.saturating_sub(NEAR)..].iter().take(2 * NEAR).filter(|term| !term.is_fitted);
            let size = near.map(|term| term.size).reduce(f32::max);
            terms[place].size = terms[place].size.min(size.unwrap_or(f32::MAX));
        }
    }
    terms
}
