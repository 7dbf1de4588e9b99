//! Strands to words, and words to lines: the stretches of text that no wide gap divides.

use std::ops::Range;

use super::decorations::{Decoration, Decorations};
use super::letters::{FORMULA, HAIR, Letter, WIDEST_SPACE, WIDEST_STRETCH};
use super::spacing::{self, Gap};
use crate::bidi::Direction;
use crate::lexicon;
use crate::page::{Span, Tag, Traits};
use crate::text::{Face, Line, Text, Word, share_of};

/// An ellipsis has three dots, and a leader more.
const SHORTEST_LEADER: usize = 5;
/// In ems. Digit groups are parted by a thin space at most, so a wider gap lies between two numbers.
const NUMBER_GAP: f32 = 0.45;
/// In ems. A superscript's baseline is at least this far above its neighbour's.
const RAISE: f32 = 0.2;
/// In ems. A subscript's is at least this far below.
const DROP: f32 = 0.07;
/// In ems of their own. A superscript is further than this above the subscript beside it.
const SCRIPTS_APART: f32 = 0.6;
/// More letters than this are a line in smaller type, and no script. After a space, so are more than the second.
const LONGEST_SCRIPT: usize = 24;
const LONGEST_SPACED_SCRIPT: usize = 10;
/// A script is smaller than this share of its neighbour's size.
const SCRIPT_SIZE: f32 = 0.9;
/// In ems. A typewriter's space is this much wider than a printer's.
const MONOSPACE_EXTRA: f32 = 0.3;
/// In ems. All spaces of a justified line are this alike, and two neighbours as alike as the second.
const EVEN_SPACES: f32 = 0.15;
const EQUAL_SPACES: f32 = 0.03;
const FEWEST_JUSTIFIED_SPACES: usize = 3;

/// Holds the buffers that every strand reuses.
#[derive(Default)]
pub struct Compositor {
    gaps: Vec<Gap>,
    decorations: Vec<Decoration>,
}

impl Compositor {
    /// Adds the words of `strand`, whose characters are in `source`, to `text`.
    pub fn set_words(&mut self, strand: &[Letter], source: &str, decorations: &Decorations, text: &mut Text) {
        spacing::measure(strand, &mut self.gaps);
        decorations.find(strand, &mut self.decorations);
        let is_mixed = strand.iter().any(|letter| Direction::is_right_to_left(letter.first));
        let (mut start, mut base) = (0, None);
        while start < strand.len() {
            let leader = leader_length(&strand[start..]);
            let end = if leader > 0 { start + leader } else { self.word_end(strand, start, is_mixed) };
            let letters = &strand[start..end];
            let (first, last) = (&letters[0], &letters[letters.len() - 1]);
            let is_spaced = self.gaps[start].parts_words || leader > 0;
            let (is_raised, is_lowered) = script(&strand[start..], base, is_spaced);
            if !is_raised && !is_lowered {
                base = Some(last);
            }
            let formula =
                (first.first == FORMULA).then(|| text.formulas.binary_search_by_key(&first.text.start, |it| it.start));
            let from = text.characters.len() as u32;
            if is_mixed && Direction::is_right_to_left(first.first) {
                letters.iter().rev().for_each(|letter| text.characters.push_str(&source[letter.text.range()]));
            } else {
                copy(letters, source, &mut text.characters);
            }
            text.words.push(Word {
                text: Span { start: from, end: text.characters.len() as u32 },
                left: first.left,
                right: last.right.max(first.right),
                baseline: first.baseline,
                size: first.size,
                face: face_of(letters),
                tag: first.tag,
                link: self.decorations[start].link,
                formula: formula.and_then(Result::ok).map_or(0, |place| place as u16 + 1),
                is_struck: self.decorations[start].is_struck,
                is_spaced,
                is_raised,
                is_lowered,
                is_leader: leader > 0,
            });
            start = end;
        }
    }

    /// A word also ends where its letters change in a way that later stages must see.
    fn word_end(&self, strand: &[Letter], start: usize, is_mixed: bool) -> usize {
        let first = &strand[start];
        let is_bullet = !first.first.is_ascii() && lexicon::is_bullet(first.first);
        let changes_look = |letter: &Letter| {
            letter.size != first.size && (is_shifted(letter, first) || is_shifted(first, letter))
                || (letter.baseline - first.baseline).abs() > SCRIPTS_APART * first.size
                || letter.first == FORMULA
                || first.first == FORMULA
        };
        // Punctuation goes with its word whatever its weight or slant, but is no part of code.
        let changes_face = |place: usize| {
            let (letter, differs) =
                (&strand[place], |own| strand[place].face.traits.has(own) != first.face.traits.has(own));
            let parts_letters = || {
                letter.first.is_alphanumeric()
                    && strand[start..place]
                        .iter()
                        .rev()
                        .take(LONGEST_SCRIPT)
                        .any(|it| it.first.is_alphanumeric() && it.face.traits == first.face.traits)
            };
            differs(Traits::CONCEALED)
                || differs(Traits::MONOSPACED)
                || (differs(Traits::BOLD) || differs(Traits::ITALIC)) && parts_letters()
        };
        let changes_direction = |letter: &Letter| {
            let direction = Direction::of(first.first);
            direction == Direction::Neutral || direction != Direction::of(letter.first)
        };
        let differs = |place: usize| {
            let letter = &strand[place];
            let starts_leader = || !letter.first.is_ascii_alphanumeric() && leader_length(&strand[place..]) > 0;
            let follows_bullet = is_bullet && place == start + 1 && letter.first.is_alphabetic();
            self.gaps[place].parts_words
                || changes_look(letter)
                || letter.face.traits != first.face.traits && changes_face(place)
                || self.decorations[place] != self.decorations[start]
                || starts_leader()
                || follows_bullet
                || is_mixed && changes_direction(letter)
        };
        (start + 1..strand.len()).find(|place| differs(*place)).unwrap_or(strand.len())
    }
}

/// Copies the letters' characters, in one piece where they lie side by side in `source`.
fn copy(letters: &[Letter], source: &str, out: &mut String) {
    for adjacent in letters.chunk_by(|a, b| a.text.end == b.text.start) {
        out.push_str(&source[adjacent[0].text.start as usize..adjacent[adjacent.len() - 1].text.end as usize]);
    }
}

/// A word's type is that of its middle letter, unless that is punctuation.
fn face_of(letters: &[Letter]) -> Face {
    let middle = &letters[letters.len() / 2];
    std::iter::once(middle).chain(letters).find(|letter| letter.first.is_alphanumeric()).unwrap_or(middle).face
}

fn is_shifted(script: &Letter, base: &Letter) -> bool {
    script.size < SCRIPT_SIZE * base.size && !(-DROP..=RAISE).contains(&((base.baseline - script.baseline) / base.size))
}

/// Whether the first of `letters` is raised, and whether it is lowered, from `base` or else from what follows.
fn script(letters: &[Letter], base: Option<&Letter>, is_spaced: bool) -> (bool, bool) {
    let first = &letters[0];
    let is_off = |letter: &&Letter| (letter.baseline - first.baseline).abs() > HAIR * first.size;
    let longest = if is_spaced { LONGEST_SPACED_SCRIPT } else { LONGEST_SCRIPT };
    let mut near = letters.iter().take(longest + 1);
    match base.or_else(|| near.clone().find(is_off)) {
        Some(base) if is_shifted(first, base) && (letters.len() <= longest || near.any(|it| is_off(&it))) => {
            (first.baseline < base.baseline, first.baseline > base.baseline)
        }
        _ => (false, false),
    }
}

/// How many of the first letters are the dots of a leader.
fn leader_length(letters: &[Letter]) -> usize {
    let first = &letters[0];
    if !matches!(first.first, '.' | '·' | '…') {
        return 0;
    }
    let is_dot = |letter: &&Letter| letter.first == first.first && letter.is_concealed() == first.is_concealed();
    Some(letters.iter().take_while(is_dot).count()).filter(|length| *length >= SHORTEST_LEADER).unwrap_or(0)
}

/// Divides the `words` of one strand at its wide gaps.
pub fn set_lines(text: &Text, words: Range<usize>, order: u32, lines: &mut Vec<Line>) {
    let (mut start, mut is_one_line) = (words.start, None);
    for next in words.start + 1..words.end {
        if parts_cells(text, &text.words[next - 1], &text.words[next])
            || parts_lines(text, start, next, &words)
                && !*is_one_line.get_or_insert_with(|| is_justified(text, &text.words[words.clone()]))
        {
            lines.push(text.line(start..next, order));
            start = next;
        }
    }
    lines.push(text.line(start..words.end, order));
}

fn parts_cells(text: &Text, before: &Word, after: &Word) -> bool {
    before.tag != after.tag && [before, after].iter().all(|word| matches!(text.tag(word.tag), Some(Tag::Cell { .. })))
}

/// Whether all spaces of a strand are stretched alike, and its words are those of a sentence.
fn is_justified(text: &Text, words: &[Word]) -> bool {
    let gaps =
        || words.windows(2).filter(|pair| pair[1].is_spaced).map(|pair| (pair[1].left - pair[0].right) / pair[1].size);
    let widest = gaps().fold(0.0, f32::max);
    let spellings = || words.iter().map(|word| text.spelling(word));
    gaps().count() >= FEWEST_JUSTIFIED_SPACES
        && widest < WIDEST_STRETCH
        && gaps().all(|gap| gap > widest - EVEN_SPACES)
        && spellings().any(lexicon::hangs)
        && share_of(spellings(), lexicon::is_number) < 0.5
}

fn parts_lines(text: &Text, start: usize, next: usize, strand: &Range<usize>) -> bool {
    let gap_before = |place: usize| text.words[place].left - text.words[place - 1].right;
    let (before, after) = (&text.words[next - 1], &text.words[next]);
    if before.is_leader || after.is_leader {
        return before.is_leader;
    }
    let size = before.size.max(after.size);
    let gap = gap_before(next) / size - if after.face.traits.has(Traits::MONOSPACED) { MONOSPACE_EXTRA } else { 0.0 };
    if gap < NUMBER_GAP {
        return false;
    }
    let (first, second) = (text.spelling(before), text.spelling(after));
    if lexicon::is_number(second) {
        // Accountants set the currency sign at the far side of its column.
        return if lexicon::is_currency(first) { false } else { gap > WIDEST_SPACE || lexicon::is_number(first) };
    }
    if gap <= WIDEST_SPACE {
        return false;
    }
    let is_label = next == start + 1 && lexicon::label(first).is_some();
    // Justification stretches all spaces of a line alike, which the gaps between cells seldom are.
    let is_as_wide = |place: usize| (gap_before(place) - gap_before(next)).abs() < EQUAL_SPACES * size;
    let is_justified = (next > start + 1 && is_as_wide(next - 1) || next + 1 < strand.end && is_as_wide(next + 1))
        && (first.len() > 1 || second.len() > 1)
        && (first.starts_with(char::is_lowercase) || second.starts_with(char::is_lowercase));
    !(gap < WIDEST_STRETCH && second.contains(char::is_alphabetic) && (is_label || is_justified))
}
