//! Glyphs that were set one after another, and what such lines do to themselves and to each other.

use std::ops::Range;

use docmoat_layout::geometry::around;
use docmoat_layout::page::{Bounds, Glyph, Page};

use crate::canvas::{Canvas, Ink, Run, glyph_box, spans};

/// A gap of more ems than these parts two lines, and two words.
const LINE_GAP: f32 = 1.5;
const WORD_GAP: f32 = 0.15;
/// In ems. A font can state any width, and a core without area would touch nothing.
const LEAST_ADVANCE: f32 = 0.03;
/// Accents and built-up signs take a few glyphs in one place, and no word can be read in this many.
const LEAST_PILE: usize = 6;
/// Piled glyphs all start within so many ems along and across their line.
const PILE_SIZE: (f32, f32) = (0.7, 0.25);
/// They take no more than this share of their own widths, which sets them apart from condensed type.
const PILED_SHARE: f32 = 0.35;
/// Lines whose baselines are closer than this many ems print over each other.
const OVERPRINTED: f32 = 0.3;
/// They do so in earnest where this many letters meet.
const LEAST_CLASHES: usize = 3;
/// A line is compared with this many of those level with it.
const MOST_NEIGHBOURS: usize = 64;

pub struct Line {
    pub glyphs: Range<usize>,
    pub run: Run,
    /// Around its glyphs' cores.
    pub core: Bounds,
    /// Other text is printed over or under it.
    pub is_overprinted: bool,
    /// How many lines of other words lie under it.
    pub tier: usize,
}

/// The part of a glyph without which it cannot be read.
pub fn core(glyph: &Glyph) -> Bounds {
    let advance =
        if glyph.text.range().is_empty() { glyph.advance } else { glyph.advance.max(LEAST_ADVANCE * glyph.size) };
    glyph_box(&Glyph { advance, ..*glyph }, 0.15..0.85, 0.0..0.55)
}

/// How far `next` starts from where `last` ends, if it goes on in the same direction.
#[inline]
fn gap(last: &Glyph, next: &Glyph) -> Option<f32> {
    if (last.size, last.angle) != (next.size, next.angle) {
        None
    } else if last.angle == 0 {
        (last.y == next.y && last.x <= next.x).then_some(next.x - last.x - last.advance)
    } else {
        Some((next.x - last.x).hypot(next.y - last.y) - last.advance)
    }
}

pub fn is_blank(page: &Page, glyph: &Glyph) -> bool {
    page.characters(glyph) == " "
}

pub fn are_in_word(page: &Page, last: &Glyph, next: &Glyph) -> bool {
    // From the ideographs up, scripts put no blanks between words.
    let stands_alone = |glyph| is_blank(page, glyph) || page.characters(glyph) >= "\u{2E80}";
    gap(last, next).is_some_and(|gap| gap <= WORD_GAP * last.size) && !stands_alone(last) && !stands_alone(next)
}

pub fn find(canvas: &Canvas) -> Vec<Line> {
    let mut lines = Vec::new();
    for (run, Range { mut start, end }) in spans(&canvas.runs, canvas.page.glyphs.len()) {
        let goes_on = |last: &Glyph, next: &Glyph| gap(last, next).is_some_and(|gap| gap <= LINE_GAP * last.size);
        for glyphs in canvas.page.glyphs[start..end].chunk_by(goes_on) {
            // Only level glyphs are known to lie between the first and the last.
            let core = match glyphs[0].angle {
                0 => core(&glyphs[0]).union(core(&glyphs[glyphs.len() - 1])),
                _ => Bounds::around(glyphs.iter().map(core)),
            };
            lines.push(Line { glyphs: start..start + glyphs.len(), run: *run, core, is_overprinted: false, tier: 0 });
            start += glyphs.len();
        }
    }
    find_overprints(&canvas.page, &mut lines);
    lines
}

fn find_overprints(page: &Page, lines: &mut [Line]) {
    let counts = |line: &Line| {
        line.glyphs.len() >= LEAST_CLASHES && line.run.ink != Ink::None && page.glyphs[line.glyphs.start].angle == 0
    };
    let mut order: Vec<_> = (0..lines.len()).filter(|index| counts(&lines[*index])).collect();
    order.sort_by(|a, b| lines[*a].core.bottom.total_cmp(&lines[*b].core.bottom));
    for (position, &one) in order.iter().enumerate() {
        let (core, size) = (lines[one].core, page.glyphs[lines[one].glyphs.start].size);
        for &other in order[position + 1..].iter().take(MOST_NEIGHBOURS) {
            if lines[other].core.bottom - core.bottom > OVERPRINTED * size {
                break;
            } else if core.shared_width(lines[other].core) < size {
                continue;
            }
            let (lower, upper) = (one.min(other), one.max(other));
            let (alike, unlike) = meetings(page, &lines[lower], &lines[upper]);
            if unlike >= LEAST_CLASHES.max(alike) {
                lines[upper].tier += 1;
                lines[upper].is_overprinted = true;
                lines[lower].is_overprinted = true;
            } else if alike >= LEAST_CLASHES && lines[lower].run.ink != lines[upper].run.ink {
                // A copy in the colour of the ground rubs its original out.
                lines[lower].is_overprinted = true;
            }
        }
    }
}

/// How many of `lower`'s letters lie under their like in `upper`, and how many under another glyph.
fn meetings(page: &Page, lower: &Line, upper: &Line) -> (usize, usize) {
    let (upper, mut alike, mut unlike) = (&page.glyphs[upper.glyphs.clone()], 0, 0);
    for glyph in page.glyphs[lower.glyphs.clone()].iter().filter(|glyph| is_letter(page, glyph)) {
        let middle = glyph.x + glyph.advance / 2.0;
        let Some(over) = upper[..upper.partition_point(|over| over.x <= middle)].last() else { continue };
        if over.x + over.advance < middle || over.is_concealed() || matches!(page.characters(over), " " | "_" | ".") {
            continue;
        }
        *if page.characters(over) == page.characters(glyph) { &mut alike } else { &mut unlike } += 1;
    }
    (alike, unlike)
}

pub fn is_letter(page: &Page, glyph: &Glyph) -> bool {
    !glyph.is_concealed() && page.characters(glyph).starts_with(char::is_alphanumeric)
}

/// The stretches of glyphs that are painted in a heap.
pub fn piles(page: &Page) -> Vec<Range<usize>> {
    let is_pile = |heap: &[Glyph]| {
        let origins = around(heap.iter().map(|glyph| [glyph.x, glyph.y]));
        let (along, across) = (origins.width().max(origins.height()), origins.width().min(origins.height()));
        let size = heap.iter().map(|glyph| glyph.size).fold(f32::MAX, f32::min);
        let widths = heap.iter().map(|glyph| glyph.advance.max(WORD_GAP * size / 2.0)).sum::<f32>();
        // Bold type is faked by painting one letter several times, and some scripts stack their marks.
        let is_new = |(index, glyph): &(usize, &Glyph)| {
            let text = page.characters(glyph);
            is_letter(page, glyph) && !is_stacking(text) && heap[..*index].iter().all(|it| page.characters(it) != text)
        };
        along <= (PILE_SIZE.0 * size).min(PILED_SHARE * widths)
            && across <= PILE_SIZE.1 * size
            && heap.iter().enumerate().filter(is_new).count() >= LEAST_PILE - 2
    };
    // Any pile holds two glyphs that are `STRIDE` apart, with the first at a multiple of it. Few such pairs are close.
    const STRIDE: usize = LEAST_PILE / 2;
    let is_close = |index: &usize| {
        let (first, last) = (&page.glyphs[*index], &page.glyphs[index + STRIDE]);
        (last.x - first.x).abs().max((last.y - first.y).abs()) <= PILE_SIZE.0 * first.size
    };
    let close = (0..page.glyphs.len().saturating_sub(STRIDE)).step_by(STRIDE).filter(is_close);
    let heaps = close.flat_map(|index| index.saturating_sub(STRIDE - 1)..=index).map(|start| start..start + LEAST_PILE);
    heaps.filter(|heap| page.glyphs.get(heap.clone()).is_some_and(is_pile)).collect()
}

/// The scripts from Hebrew to Khmer.
fn is_stacking(text: &str) -> bool {
    text.starts_with(|first| ('\u{590}'..'\u{1800}').contains(&first))
}
