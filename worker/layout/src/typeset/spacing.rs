//! Where the words of a strand part, judged from the gaps between its letters.

use super::letters::{LONGEST_LETTER, Letter, SAME_LINE};
use crate::geometry::median;
use crate::lexicon::is_unspaced;
use crate::text::share_of;

/// In ems. Kerning opens less than this, and the tightest word space more.
const WORD_GAP: f32 = 0.125;
/// In ems. Ideographs are spread to justify a line, and only a gap of half their width parts them.
const IDEOGRAPH_GAP: f32 = 0.5;
/// In ems. The least and the most that letter spacing adds.
const TRACKING: std::ops::Range<f32> = 0.06..0.46;
/// In ems. No word space is this narrow, so even figures set this far apart belong together.
const SLIGHT_TRACKING: f32 = 0.19;
/// Fewer letters show no even spacing, and fewer than the second may be a formula's or a row's.
const FEWEST_TRACKED: usize = 3;
const FEWEST_WIDELY_TRACKED: usize = 4;
const LEAST_LETTER_SHARE: f32 = 0.75;

/// The space before a letter.
#[derive(Clone, Copy)]
pub struct Gap {
    /// In ems.
    pub width: f32,
    pub parts_words: bool,
}

pub fn measure(strand: &[Letter], gaps: &mut Vec<Gap>) {
    gaps.clear();
    let Some(mut last) = strand.first() else { return };
    let mut right = last.right;
    gaps.push(Gap { width: f32::INFINITY, parts_words: true });
    let (mut was_apart, mut may_be_tracked) = (false, false);
    gaps.extend(strand[1..].iter().map(|letter| {
        let width = (letter.left - right) / letter.size.max(last.size);
        let least = if is_unspaced(letter.first) && is_unspaced(last.first) { IDEOGRAPH_GAP } else { WORD_GAP };
        // Stepping far back on the same baseline starts another text that is printed over this one.
        let restarts =
            letter.left < last.left - letter.size && (letter.baseline - last.baseline).abs() < SAME_LINE * last.size;
        right = if restarts { letter.right } else { right.max(letter.right) };
        // Words end at random, so a branch on any of these would often be mispredicted.
        let is_apart = !((width < TRACKING.start) | letter.follows_blank);
        may_be_tracked |= is_apart & was_apart;
        last = letter;
        was_apart = is_apart;
        Gap { width, parts_words: letter.follows_blank | (width > least) | restarts }
    }));
    if !may_be_tracked {
        return;
    }
    let mut start = 0;
    for end in 1..=strand.len() {
        if end == strand.len() || gaps[end].width < TRACKING.start || strand[end].follows_blank {
            if end - start >= FEWEST_TRACKED {
                close_letter_spacing(strand, gaps, start..end);
            }
            start = end;
        }
    }
}

/// Among letters that all stand apart, a word is a group with even gaps that has wider ones on both sides.
fn close_letter_spacing(strand: &[Letter], gaps: &mut [Gap], spaced: std::ops::Range<usize>) {
    let mut widths: Vec<f32> = gaps[spaced.start + 1..spaced.end].iter().map(|gap| gap.width).collect();
    widths.push(0.0);
    let Some(tracking) = median(&mut widths).filter(|tracking| TRACKING.contains(tracking)) else { return };
    let mut start = spaced.start;
    for end in spaced.start + 1..=spaced.end {
        if end < spaced.end && gaps[end].width < tracking + WORD_GAP {
            continue;
        }
        let word = &strand[start..end];
        let stands_free = gaps[start].parts_words && gaps.get(end).is_none_or(|gap| gap.parts_words);
        let is_letter = |letter: &Letter| letter.first.is_alphabetic() && letter.text.len() <= LONGEST_LETTER;
        let is_spelled = share_of(word, is_letter) >= LEAST_LETTER_SHARE && spaced.len() >= FEWEST_WIDELY_TRACKED;
        let is_single = word.iter().all(|letter| letter.text.len() as usize <= letter.first.len_utf8() + 1);
        let is_one_type = word.iter().all(|letter| letter.baseline == word[0].baseline || letter.size == word[0].size);
        // A word of one letter between two tight spaces is no spaced word, nor is a row of a grid drawn by columns.
        let is_slight = tracking < SLIGHT_TRACKING && (stands_free || spaced.len() >= FEWEST_WIDELY_TRACKED);
        let is_in_turn =
            word.windows(2).all(|pair| pair[0].text.start.abs_diff(pair[1].text.start) <= 2 * LONGEST_LETTER);
        if is_single && is_one_type && (is_slight || stands_free && is_spelled && is_in_turn) {
            gaps[start + 1..end].iter_mut().for_each(|gap| gap.parts_words = false);
        }
        start = end;
    }
}
