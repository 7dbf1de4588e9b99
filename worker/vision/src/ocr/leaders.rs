//! Finds the rows of dots that lead the eye along a line. Detection takes the dots for part of the line, so its strip
//! sways between them and the letters, and they cannot be told by where they stand.

use std::ops::Range;

use super::ink::{Levels, stretches};
use super::strip::HEIGHT;
use crate::picture::Raster;

/// Of the strip. The lines above and below may reach into the others.
const ROWS: Range<usize> = HEIGHT / 4..HEIGHT - HEIGHT / 8;
/// In the strip's pixels. A heavy type's dots are as large as a light one's small letters, but they are solid.
const LARGEST_DOT: usize = HEIGHT / 3;
/// The least share of its box that a dot fills. A disc fills 0.79.
const SOLID: f32 = 0.6;
/// The height of a column whose ink has a gap.
const HOLLOW: u8 = u8::MAX;
/// An ellipsis with a full stop has four dots.
const FEWEST_DOTS: usize = 6;
/// Small letters beside large ones are as low as dots, but fewer than this share of them are alike.
const ALIKE: f32 = 0.85;

/// The columns of each of a leader's dots.
pub type Leader = Vec<Range<usize>>;

/// Paints the leaders out of `strip`, and gives them.
pub fn erase(strip: &mut Raster, levels: Levels) -> Vec<Leader> {
    let is_ink = levels.ink();
    let height = |x: usize| {
        let has_ink = |y: &usize| is_ink[usize::from(strip.samples[y * strip.width + x])];
        let Some((top, bottom)) = ROWS.clone().find(has_ink).zip(ROWS.clone().rfind(has_ink)) else { return 0 };
        if (top..bottom).filter(|y| !has_ink(y)).count() > 1 { HOLLOW } else { (bottom + 1 - top) as u8 }
    };
    let leaders = find(&(0..strip.width).map(height).collect::<Vec<_>>());
    for dots in &leaders {
        // A dot's faint rim is a column wider than its ink.
        let columns = dots[0].start.saturating_sub(1)..strip.width.min(dots[dots.len() - 1].end + 1);
        strip.samples.chunks_mut(strip.width).for_each(|row| row[columns.clone()].fill(levels.paper as u8));
    }
    leaders
}

/// From the height of the ink in each column.
fn find(heights: &[u8]) -> Vec<Leader> {
    let height = |blot: &Range<usize>| usize::from(heights[blot.clone()].iter().copied().max().unwrap_or(0));
    let is_dot = |blot: &Range<usize>| {
        let (width, height) = (blot.len(), height(blot));
        let area: f32 = heights[blot.clone()].iter().copied().map(f32::from).sum();
        // A dash is more than twice as wide as it is high, and a stroke the other way about.
        let is_round = width.max(height) <= LARGEST_DOT.min(2 * width.min(height) + 1);
        is_round && area >= SOLID * (width * height) as f32
    };
    // Detection may break a line within its leader, whose last few dots then run off the strip.
    let is_cut_off = |dots: &[Range<usize>]| match (dots, dots.last()) {
        ([first, second, ..], Some(last)) => first.start.min(heights.len() - last.end) <= second.start - first.end,
        _ => false,
    };
    let is_leader = |dots: &&[Range<usize>]| {
        (dots.len() >= FEWEST_DOTS || is_cut_off(dots))
            && are_alike(dots.windows(2).map(|pair| pair[1].start - pair[0].start))
            && are_alike(dots.iter().map(height))
    };
    let blots: Vec<_> = stretches(heights, true).collect();
    blots.split(|blot| !is_dot(blot)).filter(is_leader).map(<[_]>::to_vec).collect()
}

/// Whether nearly all are the median, give or take what sampling and noise make of it.
fn are_alike(measures: impl Iterator<Item = usize>) -> bool {
    let mut measures: Vec<usize> = measures.collect();
    measures.sort_unstable();
    let usual = measures[measures.len() / 2];
    let alike = measures.iter().filter(|measure| measure.abs_diff(usual) <= 1 + usual / 8).count();
    alike as f32 >= ALIKE * measures.len() as f32
}

#[cfg(test)]
mod tests {
    /// One tall stroke, blots of these widths and heights, and a margin.
    fn leaders(blots: &[(usize, u8)]) -> usize {
        let blots = blots.iter().flat_map(|&(width, height)| [vec![height; width], vec![0; 3]].concat());
        super::find(&[30, 30, 0, 0].into_iter().chain(blots).chain([0; 8]).collect::<Vec<_>>()).len()
    }

    #[test]
    fn neither_an_ellipsis_nor_dashes_nor_small_letters_are_a_leader() {
        assert_eq!(leaders(&[(4, 4), (5, 4), (4, 5)].repeat(4)), 1);
        assert_eq!(leaders(&[(13, 12); 8]), 1);
        assert_eq!(leaders(&[(13, super::HOLLOW); 8]), 0);
        assert_eq!(leaders(&[(4, 4); 4]), 0);
        assert_eq!(super::find(&[0, 3, 3, 3, 0, 0, 3, 3, 3, 0, 0, 0, 30, 30, 0, 0]), [[1..4, 6..9]]);
        assert_eq!(leaders(&[(8, 2); 12]), 0);
        assert_eq!(leaders(&[(7, 7), (2, 7), (9, 7)].repeat(4)), 0);
        assert_eq!(leaders(&[(7, 6), (7, 6), (7, 9)].repeat(4)), 0);
    }
}
