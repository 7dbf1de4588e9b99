//! Footnotes.

use docmoat_protocol::BlockKind;
use rustc_hash::FxHashSet;

use super::block::Block;
use super::geometry::same_size;
use super::lexicon;
use super::paragraphs::Paragraph;
use super::prose::Body;
use super::ruling::{Ruling, between};
use super::text::{LONGEST_MARK, SMALL_TYPE, Text};

/// No more blocks than this are tried as the text above a note, which bounds the work on a map.
const MOST_BLOCKS: usize = 200;
/// In ems. The rule over the notes is this long, and stands this close above the first.
const SEPARATOR_LENGTH: std::ops::Range<f32> = 3.0..20.0;
const SEPARATOR_GAP: f32 = 1.5;
const MOST_RULES_TRIED: usize = 8;
/// In bytes, as three daggers are.
const LONGEST_LABEL: usize = 9;
const SYMBOLS: [char; 6] = ['*', '∗', '†', '‡', '§', '¶'];
const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// A footnote is in small type, starts with its mark, and has nothing but small type under it.
pub fn mark(text: &Text, body: &Body, ruling: &Ruling, blocks: &mut [Block]) {
    mark_under_separator(text, body, ruling, blocks);
    let is_small = |paragraph: &Paragraph| paragraph.main.size < SMALL_TYPE * body.size && !paragraph.is_label;
    let bounds = |block: &Block| match block {
        Block::Text(paragraph) => (!is_small(paragraph)).then_some(paragraph.bounds),
        Block::Table(table) => Some(table.bounds),
        Block::Figure(_) => None,
    };
    let large: Vec<_> = blocks.iter().filter_map(bounds).take(MOST_BLOCKS).collect();
    let is_at_foot = |own: &Paragraph| {
        let mut in_column = large.iter().filter(|other| other.shared_width(own.bounds) > 0.0).peekable();
        is_small(own) && in_column.peek().is_some() && in_column.all(|other| other.top < own.bounds.top)
    };
    let mut small: Vec<&mut Paragraph> = blocks
        .iter_mut()
        .filter_map(Block::paragraph_mut)
        .filter(|own| own.kind == BlockKind::Paragraph && is_at_foot(own))
        .collect();
    let adjoins = |upper: &&mut Paragraph, lower: &&mut Paragraph| {
        (lower.bounds.top - upper.bounds.bottom).abs() < lower.main.size && same_size(upper.main.size, lower.main.size)
    };
    for run in small.chunk_by_mut(adjoins) {
        let Some(first) = run.iter().position(|paragraph| is_marked(text, paragraph)) else { continue };
        // A note from the page before goes on above this page's first.
        let is_carried = first == 1 && run[0].rows > 1 && !text.starts_caption(&run[0].lines);
        run[first - usize::from(is_carried)..].iter_mut().for_each(|note| note.kind = BlockKind::Note);
    }
}

/// A short rule at the margin sets off notes that have no mark, or are as large as the body.
fn mark_under_separator(text: &Text, body: &Body, ruling: &Ruling, blocks: &mut [Block]) {
    for place in (1..blocks.len()).rev().take(MOST_BLOCKS) {
        let (Block::Text(first), Block::Text(_)) = (&blocks[place], &blocks[place - 1]) else { continue };
        let (bounds, size) = (first.bounds, first.main.size);
        let rules = between(&ruling.level, bounds.top - SEPARATOR_GAP * size, bounds.top);
        let has_separator = rules.iter().take(MOST_RULES_TRIED).any(|rule| {
            SEPARATOR_LENGTH.contains(&(rule.length() / body.size))
                && (-size..SEPARATOR_GAP * size).contains(&(bounds.left - rule.from))
                && rule.to < bounds.right - size
                && !rule.is_edge
        });
        if !has_separator || size >= SMALL_TYPE * body.size && !text.first_word(&first.lines[0]).is_raised {
            continue;
        }
        let is_under = |block: &Block| block.bounds().top >= bounds.top && block.bounds().shared_width(bounds) > 0.0;
        let is_small = |own: &Paragraph| SMALL_TYPE * own.main.size < size;
        if blocks.iter().filter(|block| is_under(block)).all(|block| block.paragraph().is_some_and(is_small)) {
            let notes = blocks.iter_mut().filter(|block| is_under(block)).filter_map(Block::paragraph_mut);
            notes
                .filter(|own| own.kind == BlockKind::Paragraph && same_size(own.main.size, size))
                .for_each(|note| note.kind = BlockKind::Note);
        }
    }
}

fn is_marked(text: &Text, paragraph: &Paragraph) -> bool {
    label(text, paragraph).is_some() && !text.is_number(&paragraph.main)
}

/// The mark that a note starts with.
pub fn label<'a>(text: &'a Text, note: &Paragraph) -> Option<&'a str> {
    let word = text.first_word(&note.lines[0]);
    let opening = text.spelling(word);
    let (bare, rest) = (opening.trim_end_matches(['.', ')']), opening.trim_start_matches(SYMBOLS));
    let is_whole = word.is_raised || lexicon::is_integer(bare) && opening.len() <= LONGEST_MARK as usize;
    let signs = &opening[..opening.len() - rest.trim_start_matches(RAISED_DIGITS).len()];
    let label = if is_whole { bare.trim_start_matches('(') } else { signs };
    // A section's sign starts a citation more often than a note.
    let is_mark = is_whole || !label.starts_with(['§', '¶']);
    (is_mark && (1..=LONGEST_LABEL).contains(&label.len()) && !word.is_concealed()).then_some(label)
}

/// The marks in a page's text that may cite its notes.
pub struct Marks(FxHashSet<String>);

impl Marks {
    pub fn of(text: &Text) -> Self {
        let mut marks = FxHashSet::default();
        for pair in text.words.windows(2).filter(|pair| !pair[1].is_concealed()) {
            let (spelling, rise) = (text.spelling(&pair[1]), pair[0].baseline - pair[1].baseline);
            if pair[1].is_raised && pair[1].left > pair[0].left && (0.0..pair[0].size).contains(&rise) {
                marks.extend(spelling.split(',').map(|mark| flat(mark.trim_matches(['(', ')']))));
            }
            let stem = spelling.trim_end_matches(SYMBOLS).trim_end_matches(RAISED_DIGITS);
            if !stem.is_empty() && stem.len() < spelling.len() {
                marks.insert(flat(&spelling[stem.len()..]));
            }
        }
        Self(marks)
    }

    pub fn cite(&self, label: &str) -> bool {
        self.0.contains(&flat(label))
    }
}

fn flat(mark: &str) -> String {
    let digit = |sign: char| char::from_digit(RAISED_DIGITS.iter().position(|raised| *raised == sign)? as u32, 10);
    mark.chars().map(|sign| digit(sign).unwrap_or(sign)).collect()
}

/// Moves the notes behind the columns that they interrupt, but not behind what stands under them all.
pub fn move_behind_text(blocks: &mut [Block]) {
    let is_note = |block: &Block| block.paragraph().is_some_and(|paragraph| paragraph.kind == BlockKind::Note);
    let Some(foot) = blocks.iter().filter(|block| is_note(block)).map(|note| note.bounds().bottom).reduce(f32::max)
    else {
        return;
    };
    let under = blocks.iter().rev().take_while(|block| block.bounds().top >= foot).count();
    let end = blocks.len() - under;
    blocks[..end].sort_by_key(is_note);
}
