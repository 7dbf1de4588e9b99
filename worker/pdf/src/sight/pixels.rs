//! What a proof's pixels say of a glyph or a word.

use docmoat_layout::page::{Bounds, Color};
use hayro::vello_cpu::Pixmap;

use super::ground::melts;
use crate::canvas::Ink;
use crate::proof::{Comparison, Frame};

/// A glyph can be read if this share of its ink makes a difference.
const LEGIBLE_SHARE: f32 = 0.3;
/// A pixel that a glyph covers less than this, of 255, says too little.
const LEAST_COVERAGE: u8 = 48;
/// Print differs from its paper by this much, of 255. The grain of a scan does not.
const LEAST_PRINT_CONTRAST: usize = 24;
/// This share of a word's lightest and darkest pixels is dust.
const DUST_SHARE: f32 = 0.01;
/// Paper shows between letters in at least this share of a word's box.
const LEAST_PAPER_SHARE: f32 = 0.35;
/// A line through a word meets at least this many edges for each letter.
const LEAST_EDGES: f32 = 0.8;

#[derive(Clone, Copy, PartialEq)]
pub enum Marks {
    None,
    /// Something is there, but not sharp strokes on an even ground.
    Other,
    Print,
}

fn color(pixmap: &Pixmap, index: usize) -> Color {
    let pixel = pixmap.data()[index];
    [pixel.r, pixel.g, pixel.b]
}

/// Whether the subject within `place` makes a difference.
pub fn shows(proof: &Comparison, frame: &Frame, place: Bounds) -> bool {
    let (mut inked, mut seen) = (0.0, 0.0);
    for index in frame.rows(place).flatten() {
        let coverage = proof.ink.data()[index].a;
        if coverage >= LEAST_COVERAGE {
            // At the edge of a stroke the difference is as much smaller as the coverage is.
            let (with, without) = (color(&proof.with, index), color(&proof.without, index));
            let share = f32::from(coverage) / 255.0;
            let full = |at: usize| f32::from(without[at]) + (f32::from(with[at]) - f32::from(without[at])) / share;
            inked += share;
            seen += if melts([0, 1, 2].map(|at| full(at).round() as u8), 1.0, without) { 0.0 } else { share };
        }
    }
    seen > LEGIBLE_SHARE * inked
}

/// For a glyph that the renderer does not draw: whether its ink would stand out from what is there.
pub fn would_show(proof: &Comparison, frame: &Frame, place: Bounds, ink: Ink) -> bool {
    let Ink::Plain(ink, opacity) = ink else { return false };
    let pixels = frame.rows(place).flatten();
    let seen = pixels.clone().filter(|index| !melts(ink, opacity, color(&proof.without, *index))).count();
    seen as f32 >= LEGIBLE_SHARE * pixels.count() as f32
}

/// What `artwork` has at the place of a word of so many `letters`.
pub fn marks(artwork: &Pixmap, frame: &Frame, place: Bounds, letters: usize) -> Marks {
    let level = |index| {
        let [red, green, blue] = color(artwork, index).map(usize::from);
        (red + 2 * green + blue) / 4
    };
    let mut counts = [0; 256];
    frame.rows(place).flatten().for_each(|index| counts[level(index)] += 1);
    let all: usize = counts.iter().sum();
    let past_dust = |mut sum: usize| {
        move |level: &usize| {
            sum += counts[*level];
            sum as f32 > DUST_SHARE * all as f32
        }
    };
    let (dark, light) = ((0..256).find(past_dust(0)).unwrap_or(0), (0..256).rfind(past_dust(0)).unwrap_or(0));
    if light < dark + LEAST_PRINT_CONTRAST {
        return Marks::None;
    }
    let quarter = (light - dark) / 4;
    let [darks, lights] = [&counts[..=dark + quarter], &counts[light - quarter..]].map(|end| end.iter().sum::<usize>());
    let threshold = if darks > lights { dark + 3 * quarter / 2 } else { light - 3 * quarter / 2 };
    let is_edge = |a: usize, b: usize| (level(a) < threshold) != (level(b) < threshold);
    let rows: Vec<_> = frame.rows(place).collect();
    let across = rows.iter().map(|row| row.clone().skip(1).filter(|index| is_edge(index - 1, *index)).count());
    let down = (0..rows[0].len())
        .map(|column| rows.windows(2).filter(|pair| is_edge(pair[0].start + column, pair[1].start + column)).count());
    let edges = if place.width() >= place.height() { across.max() } else { across.chain(down).max() }.unwrap_or(0);
    let is_print =
        darks.max(lights) as f32 >= LEAST_PAPER_SHARE * all as f32 && edges as f32 >= LEAST_EDGES * letters as f32;
    if is_print { Marks::Print } else { Marks::Other }
}
