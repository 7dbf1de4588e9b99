//! Where a paragraph goes on after the end of a page, a figure or a note.

use std::ops::Range;

use docmoat_protocol::BlockKind;

use super::block::Block;
use super::geometry::same_size;
use super::lexicon;
use super::page::Span;
use super::paragraphs::{INDENT, Paragraph};
use super::text::{Line, RAG, Text};

/// The lines next to the seam that show how wide the column is.
const NEAR: usize = 4;
/// In ems. A line that is full falls short of the others by the next word, and by no more than an indent besides.
const WIDEST_INDENT: f32 = 2.0;

/// A paragraph, and the words of its page.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub text: &'a Text,
    pub paragraph: &'a Paragraph,
    pub is_leftwards: bool,
}

impl<'a> Part<'a> {
    fn opening(self) -> &'a str {
        let line = &self.paragraph.lines[0];
        if self.is_leftwards { self.text.ending(line) } else { self.text.opening(line) }
    }

    /// Without a note's mark.
    fn ending(self) -> &'a str {
        let mut words = self.text.words_of(self.paragraph.last()).iter().filter(|word| !word.is_raised);
        let last = if self.is_leftwards { words.next() } else { words.next_back() };
        last.map_or("", |word| self.text.spelling(word))
    }
}

fn widest<'a>(lines: impl Iterator<Item = &'a Line>) -> f32 {
    lines.take(NEAR).map(|line| line.bounds.width()).fold(0.0, f32::max)
}

/// Whether `lower` is the rest of `upper`: that ends in a full line and no full stop, and this starts in the same type,
/// in mid-sentence or at least with no indent.
pub fn goes_on(upper: Part, lower: Part) -> bool {
    let (before, after) = (upper.paragraph, lower.paragraph);
    let (above, below) = (before.last(), &after.lines[0]);
    let (ending, opening) = (upper.ending(), lower.opening());
    let is_running_text = matches!(before.kind, BlockKind::Paragraph | BlockKind::ListItem)
        && after.kind == BlockKind::Paragraph
        && !(before.is_label || after.is_label)
        && (above.is_prose || below.is_prose || before.rows > 1 && lexicon::hangs(ending));
    let is_same_type = same_size(above.size, below.size) && before.main.is_bold == after.main.is_bold;
    let measure = if before.rows > 1 { widest(before.lines.iter().rev()) } else { widest(after.lines.iter()) };
    let room = measure - above.bounds.width();
    if !is_running_text || !is_same_type || room > RAG * measure || lower.text.label(below).is_some() {
        return false;
    }
    let word = lower.text.first_word(below);
    let is_flush = match after.lines.get(1) {
        Some(second) => (below.bounds.left - second.bounds.left).abs() < INDENT * below.size && below.is_prose,
        None => lexicon::ends_sentence(lower.text.ending(below)),
    };
    let is_unfinished = ending.ends_with(|last: char| last.is_alphanumeric() || ",-‐–—".contains(last))
        && room < word.right - word.left + WIDEST_INDENT * below.size
        && word.face == after.main.face;
    // A word or two with no full stop are a stray label.
    let is_wordy = after.rows > 1 || is_flush || below.words.len() > 2;
    is_wordy && lexicon::is_mid_sentence(ending, opening) || is_unfinished && is_flush
}

/// The start of `lower`, if it is the end of a word that `upper` breaks off.
pub fn tail(upper: Part, lower: Part) -> Option<Line> {
    let (head, first) = (upper.text.last_word(upper.paragraph.last()), lower.paragraph.lines[0]);
    let (stem, opening) = (upper.text.spelling(head).strip_suffix(lexicon::HYPHENS)?, lower.text.opening(&first));
    let length = 1 + lower.text.words_of(&first)[1..].iter().take_while(|word| !word.is_spaced).count() as u32;
    // A paragraph of one word may itself have been taken by the page before.
    let has_words = upper.paragraph.lines.len() > 1
        || upper.text.words_of(upper.paragraph.last())[1..].iter().any(|word| word.is_spaced);
    let is_broken = has_words
        && !(stem.is_empty() && head.is_spaced || upper.is_leftwards || head.is_concealed())
        && opening.starts_with(|letter: char| letter.is_alphanumeric() && !lexicon::is_unspaced(letter))
        && !lexicon::is_conjunction(opening);
    is_broken.then_some(Line { words: Span { end: first.words.start + length, ..first.words }, ..first })
}

/// Whether the text goes on past the block at `place`, as it does past a table with a caption, and past the second
/// paragraph of a long caption.
fn floats(blocks: &[Block], place: usize) -> bool {
    let caption = |place: usize| blocks.get(place)?.paragraph().filter(|own| own.kind == BlockKind::Caption);
    let before = caption(place.wrapping_sub(1));
    match &blocks[place] {
        block if block.stands_aside() => true,
        Block::Table(_) => before.or(caption(place + 1)).is_some(),
        block => before.zip(block.paragraph()).is_some_and(|(it, own)| own.lines[0].is_under(it.last())),
    }
}

/// The place of the block that may go on from the page before. One that ends the page's text stays behind its tables.
pub fn first(blocks: &[Block]) -> Option<usize> {
    let place = (0..blocks.len()).find(|place| !floats(blocks, *place))?;
    // Nor may a table come between it and the rest of it.
    let next = blocks[place + 1..].iter().find(|block| !block.stands_aside());
    let is_last = next.is_none_or(|next| next.paragraph().is_some_and(|own| own.resumes));
    (!is_last || blocks[..place].iter().all(Block::stands_aside)).then_some(place)
}

/// Makes the paragraph after the blocks `between` go on from the one before them, which has taken its `tail`. It moves
/// ahead of them if a table is among them.
pub fn resume(blocks: &mut Vec<Block>, between: Range<usize>, tail: Option<Line>) {
    let Block::Text(paragraph) = &mut blocks[between.end] else { return };
    paragraph.resumes = true;
    if let Some(tail) = tail {
        paragraph.lines[0].words.start = tail.words.end;
        paragraph.lines.retain(|line| line.words.len() > 0);
    }
    if paragraph.lines.is_empty() {
        blocks.remove(between.end);
    } else if !blocks[between.clone()].iter().all(Block::stands_aside) {
        blocks[between.start..=between.end].rotate_right(1);
    }
}

/// Marks the paragraphs that go on after a figure, a caption, a note or a table.
pub fn mark(text: &Text, is_leftwards: bool, blocks: &mut Vec<Block>) {
    let places: Vec<usize> = (0..blocks.len()).filter(|place| !floats(blocks, *place)).collect();
    // From the end, so that no paragraph moves before its turn.
    for pair in places.windows(2).rev().filter(|pair| pair[0] + 1 < pair[1]) {
        let part = |place: usize| blocks[place].paragraph().map(|paragraph| Part { text, paragraph, is_leftwards });
        let (Some(upper), Some(lower)) = (part(pair[0]), part(pair[1])) else { continue };
        if goes_on(upper, lower) {
            let tail = tail(upper, lower);
            if let Block::Text(upper) = &mut blocks[pair[0]] {
                upper.lines.extend(tail);
            }
            resume(blocks, pair[0] + 1..pair[1], tail);
        }
    }
}
