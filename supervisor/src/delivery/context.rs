//! What a block says of those around it: the words that they stand under, their columns' names, and the notes that it cites.

use docmoat_protocol::{Block, BlockKind};

use super::folded;
use crate::caps::LONGEST_PATH_HEADING_BYTES;

/// A note's label is a number, a letter or a sign.
const LONGEST_MARK_BYTES: usize = 8;

/// On one short line, where nothing can be marked as struck or concealed, so such runs are left out.
pub fn heading_words(heading: &Block) -> String {
    let (mut kept, mut at) = (String::new(), 0);
    for mark in heading.marks.iter().filter(|mark| mark.style.struck || mark.style.deleted || mark.style.concealed) {
        kept += &heading.text[std::mem::replace(&mut at, mark.end as usize)..mark.start as usize];
    }
    shortened(&(kept + &heading.text[at..]))
}

pub fn shortened(text: &str) -> String {
    text[..text.floor_char_boundary(LONGEST_PATH_HEADING_BYTES)].split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a sheet's row could be its head, which CSV has no way to mark: it holds words, and perhaps years.
pub fn names_columns(row: &Block) -> bool {
    let is_year = |text: &str| text.parse().is_ok_and(|year: u16| (1900..2200).contains(&year));
    let mut texts = row.cell_ranges().map(|(_, range)| &row.text[range]);
    row.cells.len() > 1
        && row.text.contains(char::is_alphabetic)
        && texts.all(|text| text.contains(char::is_alphabetic) || is_year(text))
}

/// The labels of the notes that it may cite, folded: what is raised, and what stands in brackets.
pub fn note_marks(block: &Block) -> impl Iterator<Item = String> {
    let raised = block.marks.iter().filter(|mark| mark.style.superscript);
    let raised = raised.flat_map(|mark| block.text[mark.start as usize..mark.end as usize].split(','));
    let bracketed = block.text.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    raised.chain(bracketed).filter(|mark| block.kind != BlockKind::Note && mark.len() <= LONGEST_MARK_BYTES).map(folded)
}

/// Folded, if it is a note.
pub fn note_label(block: &Block) -> Option<String> {
    block.label.as_deref().filter(|_| block.kind == BlockKind::Note).map(folded)
}
