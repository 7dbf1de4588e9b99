//! Footnotes.

use docmoat_protocol::BlockKind;

use super::block::Block;
use super::geometry::same_size;
use super::lexicon;
use super::paragraphs::Paragraph;
use super::prose::Body;
use super::text::{LONGEST_MARK, SMALL_TYPE, Text};

/// No more blocks than this are tried as the text above a note, which bounds the work on a map.
const MOST_BLOCKS: usize = 200;

/// A footnote is in small type, starts with its mark, and has nothing but small type under it.
pub fn mark(text: &Text, body: &Body, blocks: &mut [Block]) {
    let is_small = |paragraph: &Paragraph| paragraph.main.size < SMALL_TYPE * body.size && !paragraph.is_label;
    let bounds = |block: &Block| match block {
        Block::Text(paragraph) => (!is_small(paragraph)).then_some(paragraph.bounds),
        Block::Table(table) => Some(table.bounds),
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

fn is_marked(text: &Text, paragraph: &Paragraph) -> bool {
    let first = &paragraph.lines[0];
    let opening = text.opening(first);
    (text.first_word(first).is_raised
        || lexicon::is_integer(opening.trim_end_matches(['.', ')'])) && opening.len() <= LONGEST_MARK as usize
        || opening.starts_with(['*', '†', '‡']))
        && !text.is_number(&paragraph.main)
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
