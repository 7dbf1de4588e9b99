//! Which paragraphs are headings, and of what level.

use docmoat_protocol::BlockKind;

use super::block::Block;
use super::geometry::{Bounds, same_size};
use super::lexicon::{self, Label};
use super::page::{Title, Traits};
use super::paragraphs::{self, Paragraph};
use super::prose::Body;
use super::text::{Line, SMALL_TYPE, Text, share_of};

/// Type this many times the body's size stands out by size alone.
const LARGER: f32 = 1.12;
/// Type smaller than this many times the body's is a label's or a note's, however bold.
const SMALLEST: f32 = 0.84;
/// The least size, against the body's, of the levels 1, 2 and 3. Headings in the body's size are level 4.
pub const LEVEL_SIZES: [f32; 3] = [1.6, 1.25, 1.06];
/// In bytes without spaces. Nobody heads a section with more.
const LONGEST: u32 = 180;
/// A line above a title is a kicker if its type is less than this share of the title's.
const KICKER: f32 = 0.8;
pub const MOST_ROWS: usize = 4;
/// No more of a page's outline entries than this are looked for.
const MOST_TITLES: usize = 64;
/// In ems. A kicker or a chapter's number stands this close above its title.
pub const TITLE_GAP: f32 = 2.0;
/// In ems. A table's title stands this close above it, and starts this far in from its edge.
const TABLE_TITLE_GAP: f32 = 1.5;
const TABLE_TITLE_INDENT: f32 = 2.0;
/// A heading in the body's type is under this share of the width of its text.
const WIDEST_PLAIN: f32 = 0.8;
const LEAST_EMS_ABOVE: f32 = 0.7;
const MOST_EMS_BELOW: f32 = 2.5;
/// In bytes. Title case leaves words this short without a capital.
const LONGEST_MINOR_WORD: usize = 4;
/// In bytes. The number before a bold heading may be light, and is shorter than this.
const NUMBER_LENGTH: u32 = 8;
/// In bytes, as "March 2019 to June 2020" is without its spaces.
const LONGEST_DATE: u32 = 24;
/// More words than this before a full stop are a sentence.
const MOST_WORDS: u32 = 7;
const MOST_DISPLAY_WORDS: u32 = 12;
const MOST_TEXT_SIZE_ROWS: usize = 3;
const LEAST_LETTER_SHARE: f32 = 0.4;
/// Fewer capitals are an abbreviation.
const FEWEST_CAPITALS: usize = 5;

pub struct Headings<'a> {
    text: &'a Text,
    body: &'a Body,
    /// The names of the outline's entries, and their levels.
    titles: Vec<(String, u8)>,
}

/// A title's letters. Its numbering is left out, since an outline may shorten or drop "Chapter Two:" or "IV.".
fn name<'w>(words: impl Iterator<Item = &'w str> + Clone) -> String {
    let numbering = match words.clone().next() {
        Some(first) if lexicon::is_division(first) => 2,
        Some(first) if matches!(lexicon::label(first), Some(Label::Counter | Label::Section(_))) => 1,
        _ => 0,
    };
    let skipped = if words.clone().nth(numbering).is_some() { numbering } else { 0 };
    let letters = words.skip(skipped).flat_map(str::chars).filter(|letter| letter.is_alphabetic());
    letters.flat_map(char::to_lowercase).take(LONGEST as usize).collect()
}

impl<'a> Headings<'a> {
    pub fn new(text: &'a Text, body: &'a Body, titles: &[Title]) -> Self {
        let titles =
            titles.iter().take(MOST_TITLES).map(|title| (name(title.text.split_whitespace()), title.level)).collect();
        Self { text, body, titles }
    }

    /// If `paragraph`, which stands between these two blocks, is a heading: the outline's level for it, or else 0.
    pub fn level(&self, paragraph: &Paragraph, before: Option<&Block>, after: Option<&Block>) -> Option<u8> {
        let (text, next) = (self.text, after.and_then(Block::paragraph));
        let is_entry = |block: Option<&Block>| {
            block.and_then(Block::paragraph).is_some_and(|entry| paragraphs::is_contents_entry(text, &entry.lines))
        };
        if paragraph.rows > MOST_ROWS
            || paragraph.length() > LONGEST
            || paragraphs::is_contents_entry(text, &paragraph.lines)
            || is_entry(before) && is_entry(after)
        {
            return None;
        }
        if !self.titles.is_empty() {
            let own = name(text.spellings(&paragraph.lines));
            if let Some((_, level)) = self.titles.iter().find(|(title, _)| *title == own && !own.is_empty()) {
                return Some(*level);
            }
        }
        let depth = numbering(text, paragraph);
        let ratio = paragraph.main.size / self.body.size;
        // Modest type that is centred close over a table names the table, and no section.
        let (size, own) = (paragraph.main.size, paragraph.bounds);
        let is_over = |table: Bounds| {
            table.top - own.bottom < TABLE_TITLE_GAP * size && own.left > table.left + TABLE_TITLE_INDENT * size
        };
        let is_table_title =
            depth.is_none() && ratio < LARGER && matches!(after, Some(Block::Table(table)) if is_over(table.bounds));
        let is_heading = (self.stands_out(paragraph, next, depth) || self.stands_alone(paragraph, before, next, depth))
            && self.is_words(paragraph)
            && !self.is_sentence(paragraph)
            && !is_table_title
            && !next.is_some_and(|next| depth.is_none() && self.is_kicker(paragraph, next));
        is_heading.then_some(0)
    }

    /// Kickers in a row head their columns, if one of the large lines under them heads nothing itself.
    pub fn promote_kickers(&self, blocks: &mut [Block]) {
        let kicker = |place: usize| {
            let (own, title) = (blocks.get(place)?.paragraph()?, blocks.get(place + 1)?.paragraph()?);
            let is_pair = (own.kind, title.kind, title.level) == (BlockKind::Paragraph, BlockKind::Heading, 0);
            (is_pair && self.is_kicker(own, title) && self.is_words(own)).then_some((place, own.main))
        };
        let kickers: Vec<(usize, Line)> = (0..blocks.len()).filter_map(kicker).collect();
        let rows = kickers.chunk_by(|a, b| a.1.is_level_with(&b.1) && a.1.face == b.1.face);
        for (place, _) in rows.filter(|row| row.windows(2).any(|pair| pair[0].0 + 2 == pair[1].0)).flatten() {
            if let [Block::Text(kicker), Block::Text(title), ..] = &mut blocks[*place..] {
                std::mem::swap(&mut kicker.kind, &mut title.kind);
            }
        }
    }

    /// A line in smaller type just above a title introduces it, and heads nothing itself.
    fn is_kicker(&self, paragraph: &Paragraph, title: &Paragraph) -> bool {
        paragraph.rows == 1
            && paragraph.main.size < KICKER * title.main.size
            && title.length() <= LONGEST
            && !self.text.is_number(&title.main)
            && (0.0..TITLE_GAP * title.main.size).contains(&(title.bounds.top - paragraph.bounds.bottom))
    }

    /// A typist's heading is in the body's type: a short line on its own between two paragraphs, with a section
    /// number, in italics, or with a capital to every longer word.
    fn stands_alone(
        &self,
        paragraph: &Paragraph,
        before: Option<&Block>,
        next: Option<&Paragraph>,
        depth: Option<u8>,
    ) -> bool {
        let (text, line) = (self.text, &paragraph.main);
        let Some(next) = next.filter(|next| next.rows > 1 && next.lines[0].is_prose) else { return false };
        let is_after_paragraph = before.is_none_or(|before| {
            before.paragraph().is_some_and(|before| {
                before.kind == BlockKind::Paragraph
                    && before.last().is_prose
                    && lexicon::ends_sentence(text.ending(before.last()))
                    && line.bounds.top - before.bounds.bottom > LEAST_EMS_ABOVE * line.size
            })
        });
        let is_title_case = |word: &str| {
            word.len() <= LONGEST_MINOR_WORD || word.starts_with(char::is_uppercase) && !word.ends_with([',', ':'])
        };
        let is_marked = depth > Some(1)
            || line.is_italic && !next.main.is_italic
            || text.spellings(&paragraph.lines).all(is_title_case);
        let is_whole = text.ending(line).ends_with(|last: char| last.is_alphabetic() || last == '?')
            && !lexicon::runs_on(text.opening(&next.lines[0]));
        paragraph.lines.len() == 1 && is_after_paragraph && self.is_short_line_over(line, next) && is_whole && is_marked
    }

    /// Whether `line` is in the body's size, as `next` is, and stands short, flush and close above it.
    fn is_short_line_over(&self, line: &Line, next: &Paragraph) -> bool {
        same_size(line.size, self.body.size)
            && same_size(line.size, next.main.size)
            && line.bounds.width() < WIDEST_PLAIN * next.bounds.width()
            && (line.bounds.left - next.bounds.left).abs() < line.size
            && (0.0..MOST_EMS_BELOW * line.size).contains(&(next.bounds.top - line.bounds.bottom))
    }

    /// A heading is words, and no formula, address, list item, source line or row of cells.
    fn is_words(&self, paragraph: &Paragraph) -> bool {
        let first = &paragraph.lines[0];
        let characters = || paragraph.lines.iter().flat_map(|line| self.text.characters_of(line));
        characters().filter(|letter| letter.is_alphabetic()).count() >= 2
            && share_of(characters(), char::is_alphabetic) >= LEAST_LETTER_SHARE
            && !characters().any(|sign| lexicon::is_mathematical(sign) || sign == '@')
            && !matches!(self.text.label(first), Some(Label::Bullet | Label::Dash))
            && !lexicon::is_source_note(self.text.opening(first))
            && paragraph.lines.len() <= paragraph.rows + 1
            && !paragraph.lines.windows(2).any(|pair| are_side_by_side(&pair[0], &pair[1]))
    }

    /// A sentence shows by its punctuation or, below display sizes, by its length or a small first letter.
    fn is_sentence(&self, paragraph: &Paragraph) -> bool {
        let (opening, ending) = (self.text.opening(&paragraph.lines[0]), self.text.ending(paragraph.last()));
        let words: u32 = paragraph.lines.iter().map(|line| line.words.len()).sum();
        let is_display = paragraph.main.size > LEVEL_SIZES[1] * self.body.size;
        ending.ends_with([',', ';'])
            || ending.ends_with(['.', '。']) && words > if is_display { MOST_DISPLAY_WORDS } else { MOST_WORDS }
            || !is_display && (paragraph.rows > MOST_TEXT_SIZE_ROWS || opening.starts_with(char::is_lowercase))
    }

    fn stands_out(&self, paragraph: &Paragraph, next: Option<&Paragraph>, depth: Option<u8>) -> bool {
        let (main, body) = (&paragraph.main, self.body);
        let is_bold = paragraph.lines.iter().all(|line| line.is_bold || line.length < NUMBER_LENGTH)
            && main.is_bold
            && !body.face.traits.has(Traits::BOLD);
        let is_like_next = next.is_some_and(|next| {
            same_size(next.main.size, main.size)
                && next.main.face == main.face
                && is_capitals(self.text, next) == is_capitals(self.text, paragraph)
        });
        if main.size >= LARGER * body.size {
            return !(is_like_next && next.is_some_and(|next| next.length() > LONGEST));
        }
        let is_other_font = main.face.font != body.face.font && !main.face.traits.has(Traits::MONOSPACED);
        let is_coloured =
            main.face.color != body.face.color && self.text.words_of(main).iter().all(|word| word.link == 0);
        let is_sectioned = depth.is_some_and(|depth| depth > 1);
        let is_heavy =
            is_bold || is_coloured && main.is_bold || is_capitals(self.text, paragraph) && paragraph.rows <= 2;
        // Another font alone may be a quotation's, so it needs a second sign.
        let is_marked =
            is_heavy || is_other_font && (is_coloured || is_sectioned || main.size > LEVEL_SIZES[2] * body.size);
        let smallest = if is_bold || is_capitals(self.text, paragraph) { SMALLEST } else { SMALL_TYPE };
        is_marked && main.size >= smallest * body.size && (!is_like_next || is_sectioned || depth.is_some() && is_bold)
    }
}

/// A heading's number or date may stand apart from it, but two phrases with over an em between them are labels.
fn are_side_by_side(left: &Line, right: &Line) -> bool {
    left.is_level_with(right)
        && left.length.min(right.length) > LONGEST_DATE
        && right.bounds.left - left.bounds.right > left.size
}

/// How many parts the number at its start has.
pub fn numbering(text: &Text, paragraph: &Paragraph) -> Option<u8> {
    let opening = text.opening(&paragraph.lines[0]);
    match lexicon::label(opening) {
        Some(Label::Section(depth)) => Some(depth),
        Some(Label::Counter) => (opening.ends_with('.') && !opening.starts_with(char::is_lowercase)).then_some(1),
        _ => (lexicon::is_integer(opening) && opening.len() <= lexicon::SECTION_DIGITS).then_some(1),
    }
}

pub fn is_capitals(text: &Text, paragraph: &Paragraph) -> bool {
    let characters = || paragraph.lines.iter().flat_map(|line| text.characters_of(line));
    !characters().any(char::is_lowercase)
        && characters().filter(|letter| letter.is_uppercase()).count() >= FEWEST_CAPITALS
}
