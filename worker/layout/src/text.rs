//! Words and lines, which every stage after typesetting works with.

use std::ops::Range;

use docmoat_math::Math;

use super::geometry::{Bounds, same_size};
use super::lexicon::{self, Label};
use super::page::{Color, Span, Tag, Traits};

/// In ems, how far type reaches above and below its baseline.
pub const ASCENT: f32 = 0.8;
pub const DESCENT: f32 = 0.2;
/// In ems. Baselines closer than this are one row to the eye.
const LEVEL: f32 = 0.35;
/// In ems. Wider leading than this must repeat to be believed.
pub const USUAL_LEADING: f32 = 1.65;
/// In ems. Lines of one paragraph are never set closer.
pub const TIGHTEST_LEADING: f32 = 0.8;
/// Type under this many times another's size looks smaller, and over the second clearly larger.
pub const SMALL_TYPE: f32 = 0.95;
pub const LARGE_TYPE: f32 = 1.2;
/// A full line of ragged text falls short of its measure by less than this share.
pub const RAG: f32 = 0.3;
/// In bytes. A bullet, a script or a sign is no longer.
pub const LONGEST_MARK: u32 = 3;
/// A line is bold or italic if this share of it is.
const NEARLY_ALL: f32 = 0.875;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Face {
    pub font: u16,
    pub color: Color,
    pub traits: Traits,
}

/// A word, or a part of one that differs from the rest.
#[derive(Clone, Copy)]
pub struct Word {
    /// In [`Text::characters`], in logical order.
    pub text: Span,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub face: Face,
    pub tag: u16,
    /// From 1, in the page's links. Otherwise 0.
    pub link: u16,
    /// From 1, in [`Text::formulas`]. Otherwise 0.
    pub formula: u16,
    /// There is a space on its left.
    pub is_spaced: bool,
    pub is_struck: bool,
    pub is_raised: bool,
    pub is_lowered: bool,
    /// A row of dots that leads the eye across a gap.
    pub is_leader: bool,
}

impl Word {
    pub fn is_script(&self) -> bool {
        self.is_raised || self.is_lowered
    }

    pub fn is_concealed(&self) -> bool {
        self.face.traits.has(Traits::CONCEALED)
    }
}

/// Words along one baseline with no wide gap among them. A table's row has one for each cell.
#[derive(Clone, Copy)]
pub struct Line {
    /// In [`Text::words`], from left to right.
    pub words: Span,
    /// Without a leader at its end.
    pub bounds: Bounds,
    /// Those of most of its characters.
    pub baseline: f32,
    pub size: f32,
    pub face: Face,
    pub tag: u16,
    /// Its characters, in bytes.
    pub length: u32,
    /// Rises in the order of drawing.
    pub order: u32,
    /// Nearly all of it is.
    pub is_bold: bool,
    pub is_italic: bool,
    /// Part of running text that wraps from line to line.
    pub is_prose: bool,
    /// Brought in from another direction, so that its words' places do not apply.
    pub is_turned: bool,
    /// It holds a form's question and its answer, so no borderless table takes it or runs past it.
    pub is_field: bool,
}

impl Line {
    /// Whether it is set under `upper` as the next line of a paragraph would be.
    pub fn is_under(&self, upper: &Self) -> bool {
        same_size(self.size, upper.size)
            && (TIGHTEST_LEADING..USUAL_LEADING).contains(&((self.baseline - upper.baseline) / self.size))
            && self.bounds.shared_width(upper.bounds) > 0.0
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() < LEVEL * self.size.min(other.size)
    }
}

/// A formula, which is one word of its line.
pub struct Formula {
    /// Where the characters of the glyph that stands for it start, in the page's text.
    pub start: u32,
    /// What comes before its first relation, and the rest.
    pub sides: [Math; 2],
    /// Where that relation starts, on which the lines of a display are aligned.
    pub tab: Option<f32>,
    pub bounds: Bounds,
}

/// The words of one page.
pub struct Text {
    pub characters: String,
    pub words: Vec<Word>,
    pub tags: Vec<Tag>,
    pub formulas: Vec<Formula>,
}

impl Text {
    pub fn tag(&self, number: u16) -> Option<Tag> {
        self.tags.get(usize::from(number).checked_sub(1)?).copied()
    }

    pub fn formula(&self, word: &Word) -> Option<&Formula> {
        self.formulas.get(usize::from(word.formula).checked_sub(1)?)
    }

    pub fn spelling(&self, word: &Word) -> &str {
        &self.characters[word.text.range()]
    }

    pub fn words_of(&self, line: &Line) -> &[Word] {
        &self.words[line.words.range()]
    }

    pub fn spellings(&self, lines: &[Line]) -> impl Iterator<Item = &str> + Clone {
        lines.iter().flat_map(|line| self.words_of(line)).map(|word| self.spelling(word))
    }

    pub fn first_word(&self, line: &Line) -> &Word {
        &self.words[line.words.start as usize]
    }

    pub fn last_word(&self, line: &Line) -> &Word {
        &self.words[line.words.end as usize - 1]
    }

    /// The line's first word.
    pub fn opening(&self, line: &Line) -> &str {
        self.spelling(self.first_word(line))
    }

    pub fn ending(&self, line: &Line) -> &str {
        self.spelling(self.last_word(line))
    }

    /// The line's characters without its spaces or its leader.
    pub fn characters_of(&self, line: &Line) -> impl Iterator<Item = char> {
        self.words_of(line).iter().filter(|word| !word.is_leader).flat_map(|word| self.spelling(word).chars())
    }

    /// Whether the line is a figure or a quantity, and not words.
    pub fn is_number(&self, line: &Line) -> bool {
        let mut words = self.words_of(line).iter().filter(|word| !word.is_leader && !word.is_script()).peekable();
        let is_part = |word: &str| lexicon::is_number(word) || !word.contains(char::is_alphanumeric);
        words.peek().is_some() && words.all(|word| is_part(self.spelling(word)))
    }

    /// The list label that the line starts with.
    pub fn label(&self, line: &Line) -> Option<Label> {
        let label = lexicon::label(self.opening(line))?;
        let is_set_off = self.words_of(line).get(1).is_none_or(|word| word.is_spaced);
        (is_set_off || self.opening(line).starts_with(lexicon::is_round_bullet)).then_some(label)
    }

    /// Whether `lines`, which are one row, start as "Figure 3" and "Table A.1" do.
    pub fn starts_caption(&self, lines: &[Line]) -> bool {
        let mut words = self.spellings(lines);
        words.next().is_some_and(|name| lexicon::is_caption(name, words.next(), words.next()))
    }

    /// Whether `row` starts what is written about a table or a figure, and so is no part of it.
    pub fn is_caption_or_source(&self, row: &[Line]) -> bool {
        self.starts_caption(row) || lexicon::is_source_note(self.opening(&row[0]))
    }

    /// The line that these words make. There must be at least one.
    pub fn line(&self, range: Range<usize>, order: u32) -> Line {
        let words = &self.words[range.clone()];
        let (mut main, mut lead, mut length, mut bold, mut italic) = (&words[0], 0, 0, 0, 0);
        let (mut left, mut right) = (words[0].left, words[0].left);
        for word in words.iter().filter(|word| !word.is_leader || words.len() == 1) {
            let weight = word.text.len();
            left = left.min(word.left);
            right = right.max(word.right);
            length += weight;
            bold += if word.face.traits.has(Traits::BOLD) { weight } else { 0 };
            italic += if word.face.traits.has(Traits::ITALIC) { weight } else { 0 };
            // A weighted majority vote, in which a script, a formula or a bullet counts for little.
            let vote = if word.is_script() || word.formula > 0 || weight <= LONGEST_MARK { 1 } else { weight };
            if word.face == main.face && same_size(word.size, main.size) {
                lead += vote;
            } else if lead > vote || lead == vote && word.is_script() {
                lead -= vote;
            } else {
                main = word;
                lead = vote - lead;
            }
        }
        let Word { baseline, size, face, tag, .. } = *main;
        let is_nearly_all = |part: u32| part as f32 >= NEARLY_ALL * length as f32;
        Line {
            words: Span { start: range.start as u32, end: range.end as u32 },
            bounds: Bounds { left, top: baseline - ASCENT * size, right, bottom: baseline + DESCENT * size },
            baseline,
            size,
            face,
            tag,
            length,
            order,
            is_bold: is_nearly_all(bold),
            is_italic: is_nearly_all(italic),
            is_prose: false,
            is_turned: false,
            is_field: false,
        }
    }

    /// Adds to `out` the parts of `line`, divided between each two words for which `parts` holds.
    pub fn divide(&self, line: &Line, parts: impl Fn(&Word, &Word) -> bool, out: &mut Vec<Line>) {
        let mut start = line.words.start as usize;
        for words in self.words_of(line).chunk_by(|a, b| line.is_turned || b.is_leader || !parts(a, b)) {
            let is_whole = words.len() == line.words.len() as usize;
            out.push(if is_whole { *line } else { self.line(start..start + words.len(), line.order) });
            start += words.len();
        }
    }
}

/// Sorts `lines` into rows, each from left to right, and gives the range of every row.
pub fn rows(lines: &mut [Line]) -> Vec<Range<usize>> {
    lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows = Vec::new();
    let mut start = 0;
    while let Some(first) = lines.get(start) {
        let end = start + 1 + lines[start + 1..].iter().take_while(|line| line.is_level_with(first)).count();
        lines[start..end].sort_by(|a, b| a.bounds.left.total_cmp(&b.bounds.left));
        rows.push(start..end);
        start = end;
    }
    rows
}

/// `part` as a share of `whole`. A share of nothing is 0.
pub fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// The share of `items` for which `test` holds.
pub fn share_of<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f32 {
    let (part, whole) =
        items.into_iter().fold((0, 0), |(part, whole), item| (part + usize::from(test(item)), whole + 1));
    share(part, whole)
}

pub fn bounds_of(lines: &[Line]) -> Bounds {
    Bounds::around(lines.iter().map(|line| line.bounds))
}
