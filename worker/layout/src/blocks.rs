//! Regions to blocks: paragraphs with the part that each plays, and tables.

use docmoat_protocol::BlockKind;

use super::block::Block;
use super::geometry::Bounds;
use super::headings::{self, Headings};
use super::lexicon::{self, Label};
use super::notes;
use super::page::{Tag, Title};
use super::paragraphs::{self, Paragraph};
use super::prose::Body;
use super::regions::Region;
use super::ruling::Ruling;
use super::text::{LARGE_TYPE, Text};

/// A paragraph that a cut has parted resumes within this many blocks.
const RESUMES_WITHIN: usize = 6;
/// In ems. An item that starts this much further in than the one before is nested in it.
const NESTING: f32 = 0.8;
/// In ems. An item that starts further in than this is in the next column.
const WIDEST_INDENT: f32 = 6.0;
const MOST_OUTER_LISTS: usize = 8;

pub fn from_regions(text: &Text, regions: Vec<Region>, is_leftwards: bool) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for region in regions {
        let lines = match region {
            Region::Text(lines) => lines,
            Region::Labels(lines) => {
                blocks.extend(paragraphs::labels(text, lines).into_iter().map(Block::Text));
                continue;
            }
            Region::Display(display) => {
                blocks.push(Block::Text(display));
                continue;
            }
            Region::Table(table) => {
                blocks.push(Block::Table(table));
                continue;
            }
            Region::Figure(figure) => {
                blocks.push(Block::Figure(figure));
                continue;
            }
        };
        let mut divided = paragraphs::divide(text, lines, is_leftwards).into_iter().peekable();
        for block in blocks.iter_mut().rev().take(RESUMES_WITHIN) {
            if let Block::Text(upper) = block
                && upper.kind == BlockKind::Paragraph
                && let Some(rest) = divided.next_if(|first| paragraphs::resumes(text, upper, first))
            {
                upper.append(&rest.lines, rest.rows);
                break;
            }
        }
        blocks.extend(divided.map(Block::Text));
    }
    blocks
}

/// Gives each paragraph its kind and level, and moves the footnotes behind the text that they interrupt.
pub fn classify(text: &Text, titles: &[Title], body: &Body, ruling: &Ruling, blocks: &mut Vec<Block>) {
    follow_tags(blocks);
    join_chapter_numbers(text, body, blocks);
    notes::mark(text, body, ruling, blocks);
    let headings = Headings::new(text, body, titles);
    let mut indents: Vec<f32> = Vec::new();
    for place in 0..blocks.len() {
        let Block::Text(paragraph) = &blocks[place] else { continue };
        let is_read = |block: &&Block| !matches!(block, Block::Figure(figure) if figure.labels.is_empty());
        let (before, after) = (blocks[..place].iter().rfind(is_read), blocks[place + 1..].iter().find(is_read));
        let first = paragraph.lines[0];
        let first_row =
            &paragraph.lines[..paragraph.lines.iter().take_while(|line| line.is_level_with(&first)).count()];

        let is_item = text.label(&first).is_some_and(|label| !matches!(label, Label::Section(_)))
            && (paragraph.lines.len() > 1 || first.words.len() > 1);
        let is_short = paragraph.rows <= headings::MOST_ROWS;
        let (kind, level) = match text.tag(paragraph.main.tag) {
            _ if paragraph.kind != BlockKind::Paragraph => continue,
            _ if text.starts_caption(first_row) => (BlockKind::Caption, 0),
            Some(Tag::Heading(level)) if level > 0 && is_short => (BlockKind::Heading, level),
            Some(Tag::Caption) => (BlockKind::Caption, 0),
            Some(Tag::Note) => (BlockKind::Note, 0),
            _ if paragraph.is_label => continue,
            _ if let Some(level) = headings.level(paragraph, before, after) => (BlockKind::Heading, level),
            Some(Tag::Heading(0)) if is_short => (BlockKind::Heading, 0),
            Some(Tag::ListItem(depth)) if is_item => (BlockKind::ListItem, depth),
            _ if is_item => (BlockKind::ListItem, nest(&mut indents, first.bounds.left, first.size)),
            _ => (BlockKind::Paragraph, 0),
        };
        if let Block::Text(paragraph) = &mut blocks[place] {
            paragraph.kind = kind;
            paragraph.level = level;
        }
        if kind != BlockKind::ListItem {
            indents.retain(|indent| *indent < first.bounds.left - NESTING * first.size);
        }
    }
    headings.promote_kickers(blocks);
    notes::move_behind_text(blocks);
    join_columns(text, blocks);
}

/// The depth of an item that starts at `left`, among the open items' `indents`.
fn nest(indents: &mut Vec<f32>, left: f32, size: f32) -> u8 {
    if indents.last().is_some_and(|last| left - last > WIDEST_INDENT * size) {
        indents.clear();
    }
    indents.retain(|indent| *indent < left - NESTING * size);
    indents.truncate(MOST_OUTER_LISTS);
    indents.push(left);
    indents.len() as u8
}

/// A large number on a line of its own belongs to the title under it.
fn join_chapter_numbers(text: &Text, body: &Body, blocks: &mut Vec<Block>) {
    blocks.dedup_by(|title, number| {
        let (Block::Text(title), Block::Text(number)) = (title, number) else { return false };
        let opening = text.opening(&number.main);
        let joins = number.lines.len() == 1
            && title.kind == BlockKind::Paragraph
            && number.main.words.len() == 1
            && lexicon::is_page_number(opening.trim_end_matches('.'))
            && number.main.size.min(title.main.size) > LARGE_TYPE * body.size
            && !text.is_number(&title.main)
            && (0.0..headings::TITLE_GAP * number.main.size).contains(&(title.bounds.top - number.bounds.bottom));
        if joins {
            number.append(&title.lines, title.rows);
        }
        joins
    });
}

/// The author's order is sound if it never steps up a column or to the left. It then settles what geometry only guesses.
fn follow_tags(blocks: &mut [Block]) {
    let tag = |block: &Block| match block {
        Block::Text(paragraph) => Some(paragraph.lines[0].tag),
        Block::Table(table) => Some(table.rows[0][0].lines[0].tag),
        Block::Figure(_) => None,
    };
    let mut places: Vec<(u16, Bounds)> = blocks.iter().filter_map(|it| Some((tag(it)?, it.bounds()))).collect();
    places.sort_by_key(|(tag, _)| *tag);
    let steps_back = |from: Bounds, to: Bounds| {
        to.bottom <= from.center_y() && to.left < from.right || to.right <= from.left && to.center_y() < from.bottom
    };
    if places.iter().all(|(tag, _)| *tag != 0) && !places.windows(2).any(|pair| steps_back(pair[0].1, pair[1].1)) {
        // A figure stays behind the block that it follows.
        let mut last = 0;
        blocks.sort_by_cached_key(|block| {
            last = tag(block).unwrap_or(last);
            last
        });
    }
}

/// A sentence that runs from the foot of one column to the top of the next is one paragraph.
fn join_columns(text: &Text, blocks: &mut Vec<Block>) {
    blocks.dedup_by(|lower, upper| {
        let (Block::Text(lower), Block::Text(upper)) = (lower, upper) else { return false };
        let is_body = |paragraph: &Paragraph| {
            matches!(paragraph.kind, BlockKind::Paragraph | BlockKind::ListItem) && !paragraph.is_label
        };
        let is_note = |paragraph: &Paragraph| paragraph.kind == BlockKind::Note;
        let joins = (is_body(upper) && is_body(lower) || is_note(upper) && is_note(lower))
            && paragraphs::turns_column(text, upper, lower);
        if joins {
            upper.append(&lower.lines, lower.rows);
        }
        joins
    });
}
