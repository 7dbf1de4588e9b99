//! What layout gives: blocks whose lines are joined into runs of text.

use docmoat_math::Math;
use docmoat_protocol::{BlockKind, Style, TableRow};

use super::block::Block;
use super::geometry::{Bounds, Turn};
use super::hyphens::Hyphens;
use super::lexicon::{HYPHENS, SOFT_HYPHEN};
use super::notes::{self, Marks};
use super::page::{LinkArea, Traits};
use super::paragraphs::{self, Paragraph, Question};
use super::table::Table;
use super::text::{self, LONGEST_MARK, Line, Text, Word};
use super::{bidi, displays, lexicon, listings, looks};

pub struct PlacedBlock<'p> {
    pub bounds: Bounds,
    /// It goes on from a block on the page before, or from before a figure or a note.
    pub resumes: bool,
    pub content: Content<'p>,
}

impl<'p> PlacedBlock<'p> {
    pub(crate) fn figure(bounds: Bounds, runs: Vec<Run<'p>>) -> Self {
        Self { bounds, resumes: false, content: Content::Text { kind: BlockKind::Figure, level: 0, runs } }
    }
}

pub enum Content<'p> {
    Text {
        kind: BlockKind,
        level: u8,
        runs: Vec<Run<'p>>,
    },
    /// The prompt has bounds if no other block holds its words.
    Field {
        name: String,
        prompt: Vec<Run<'p>>,
        prompt_bounds: Option<Bounds>,
        value: Vec<Run<'p>>,
    },
    /// A footnote that starts with its mark, and whether the page's text has that mark too.
    Note {
        label: String,
        is_cited: bool,
        runs: Vec<Run<'p>>,
    },
    Row {
        place: TableRow,
        is_header: bool,
        cells: Vec<Cell<'p>>,
    },
}

pub struct Cell<'p> {
    /// From 1.
    pub column: u32,
    pub column_span: u32,
    pub row_span: u32,
    pub runs: Vec<Run<'p>>,
}

/// Words that look alike and lead to one place.
pub struct Run<'p> {
    pub text: String,
    /// Whether a blank parts it from the run before.
    pub is_spaced: bool,
    pub style: Style,
    /// The equation that stands here, in place of `text`.
    pub math: Option<Box<Math>>,
    pub link: Option<&'p str>,
}

pub(crate) struct Joiner<'a, 'p> {
    text: &'a Text,
    links: &'p [LinkArea],
    has_leftwards: bool,
    hyphens: Hyphens<'a>,
    /// The traits of the body's type, which set no word apart.
    ground: Traits,
    marks: Option<Marks>,
    tables: u32,
    words: Vec<Word>,
    pub placed: Vec<PlacedBlock<'p>>,
}

impl<'a, 'p> Joiner<'a, 'p> {
    pub fn new(
        text: &'a Text,
        links: &'p [LinkArea],
        hyphens: Hyphens<'a>,
        has_leftwards: bool,
        ground: Traits,
    ) -> Self {
        Self {
            text,
            links,
            has_leftwards,
            hyphens,
            ground,
            marks: None,
            tables: 0,
            words: Vec::new(),
            placed: Vec::new(),
        }
    }

    /// `turn` takes the block's coordinates back to the page's.
    pub fn add(&mut self, block: Block, turn: Turn) {
        match block {
            Block::Table(table) => self.add_table(table, turn),
            Block::Figure(figure) => {
                let mut runs = Vec::new();
                for row in paragraphs::labels(self.text, figure.labels) {
                    let line_end =
                        Run { text: "\n".into(), is_spaced: false, style: Style::default(), math: None, link: None };
                    runs.extend(self.join(&row.lines, true).into_iter().chain([line_end]));
                }
                self.placed.push(PlacedBlock::figure(turn.bounds(figure.area), runs));
            }
            Block::Text(paragraph) => {
                let runs = self.paragraph(&paragraph);
                let (content, resumes) = (self.content(&paragraph, runs, turn), paragraph.resumes);
                self.placed.push(PlacedBlock { bounds: turn.bounds(paragraph.bounds), resumes, content });
            }
        }
    }

    fn content(&mut self, paragraph: &Paragraph, mut runs: Vec<Run<'p>>, turn: Turn) -> Content<'p> {
        if let Some(Question { name, prompt, owns_prompt }) = paragraph.question.as_deref() {
            let prompt_bounds = owns_prompt.then(|| turn.bounds(text::bounds_of(prompt)));
            return Content::Field { name: name.clone(), prompt: self.join(prompt, false), prompt_bounds, value: runs };
        }
        let Paragraph { kind, level, .. } = *paragraph;
        let Some(label) = (kind == BlockKind::Note).then(|| notes::label(self.text, paragraph)).flatten() else {
            return Content::Text { kind, level, runs };
        };
        if let [mark, words, ..] = &mut runs[..] {
            words.is_spaced |= mark.text == label;
        }
        let is_cited = self.marks.get_or_insert_with(|| Marks::of(self.text)).cite(label);
        Content::Note { label: label.into(), is_cited, runs }
    }

    /// Ends the last block's last word, `head`, with the `rest` of it from the next page, which is spelled `tail`.
    pub fn finish_word(&mut self, head: &str, tail: &str, rest: Vec<Run<'p>>) {
        let Some(PlacedBlock { content: Content::Text { runs, .. }, .. }) = self.placed.last_mut() else { return };
        let is_break = head.ends_with(SOFT_HYPHEN) || self.hyphens.is_break(head.trim_end_matches(HYPHENS), tail);
        if let Some(last) = runs.last_mut().filter(|last| is_break && last.text.ends_with(HYPHENS)) {
            last.text.pop();
        }
        runs.extend(rest);
    }

    fn add_table(&mut self, mut table: Table, turn: Turn) {
        self.tables += 1;
        let columns = table.columns;
        let all_lines = || table.rows.iter().flatten().flat_map(|cell| cell.lines.clone()).collect::<Vec<_>>();
        if self.has_leftwards && bidi::runs_leftwards(self.text, &all_lines()) {
            for cells in &mut table.rows {
                cells.reverse();
                cells.iter_mut().for_each(|cell| cell.column = columns - cell.column - cell.column_span);
            }
        }
        for (cells, row) in table.rows.iter().zip(1..) {
            let place = TableRow { table: self.tables, row, columns: columns as u32 };
            let joined = cells.iter().map(|cell| Cell {
                column: cell.column as u32 + 1,
                column_span: cell.column_span as u32,
                row_span: cell.row_span as u32,
                runs: self.cell(&cell.lines),
            });
            let content = Content::Row { place, is_header: row as usize <= table.head.rows, cells: joined.collect() };
            let own = Bounds::around(cells.iter().map(|cell| text::bounds_of(&cell.lines)));
            let bounds = Bounds { top: own.top, bottom: own.bottom, ..table.bounds.union(own) };
            let resumes = table.resumes && row as usize <= table.head.rows + 1;
            self.placed.push(PlacedBlock { bounds: turn.bounds(bounds), resumes, content });
        }
    }

    fn paragraph(&mut self, paragraph: &Paragraph) -> Vec<Run<'p>> {
        let (text, lines) = (self.text, &paragraph.lines[..]);
        let plain = |text, style| Run { text, is_spaced: false, style, math: None, link: None };
        match paragraph.kind {
            BlockKind::Formula => {
                vec![Run {
                    math: Some(Box::new(displays::equation(text, lines))),
                    ..plain(String::new(), Style::default())
                }]
            }
            BlockKind::Code => {
                let run = |(white, word): (String, &Word)| {
                    let style = Style { struck: word.is_struck, concealed: word.is_concealed(), ..Style::default() };
                    [
                        plain(white, Style::default()),
                        Run { link: self.target(word), ..plain(text.spelling(word).into(), style) },
                    ]
                };
                listings::spaced_words(text, lines).into_iter().flat_map(run).collect()
            }
            // Its weight and slant are what make it a heading.
            BlockKind::Heading => {
                let ground = self.ground;
                self.ground = ground.with(Traits::BOLD, true).with(Traits::ITALIC, paragraph.main.is_italic);
                let runs = self.join(lines, true);
                self.ground = ground;
                runs
            }
            _ => self.join(lines, true),
        }
    }

    /// A cell holds a value or a name, so a formula there is text wherever styles can say as much.
    fn cell(&mut self, lines: &[Line]) -> Vec<Run<'p>> {
        let mut runs = Vec::new();
        for run in self.join(lines, false) {
            let mut parts = Vec::new();
            if run.math.as_ref().and_then(|math| looks::flatten(math, run.style, &mut parts)).is_none() {
                runs.push(run);
                continue;
            }
            let part =
                |((text, style), place)| Run { text, style, is_spaced: run.is_spaced && place == 0, math: None, ..run };
            runs.extend(parts.into_iter().zip(0..).map(part));
        }
        runs
    }

    fn target(&self, word: &Word) -> Option<&'p str> {
        Some(self.links.get(usize::from(word.link).checked_sub(1)?)?.target.as_str())
    }

    /// `lines` as one piece of text.
    pub fn join(&mut self, lines: &[Line], keeps_leaders: bool) -> Vec<Run<'p>> {
        let (text, mut words) = (self.text, std::mem::take(&mut self.words));
        let is_leftwards = self.has_leftwards && bidi::runs_leftwards(text, lines);
        let mut backwards: Vec<bool> = Vec::new();
        words.clear();
        for row in lines.chunk_by(|a, b| a.is_level_with(b) && a.bounds.left <= b.bounds.left) {
            let start = words.len();
            for line in row {
                let first = words.len();
                words.extend_from_slice(text.words_of(line));
                if !keeps_leaders {
                    words.extract_if(first.., |word| word.is_leader).for_each(drop);
                }
                if let Some(word) = words.get_mut(first) {
                    word.is_spaced = true;
                }
            }
            if self.has_leftwards {
                backwards.extend(bidi::reorder(text, &mut words[start..], is_leftwards));
            }
            if let ([.., before, upper], [lower, ..]) = words.split_at_mut(start) {
                self.mend(Some(before), upper, lower);
            } else if let ([upper], [lower, ..]) = words.split_at_mut(start) {
                self.mend(None, upper, lower);
            }
        }
        // A label or a note's mark is set off from its text, however tightly it is printed.
        if let [first, second, ..] = &mut words[..] {
            second.is_spaced |= first.is_raised && text.spelling(second).chars().nth(2).is_some()
                || text.spelling(first).starts_with(lexicon::is_round_bullet);
        }
        let runs = self.runs(&words, &backwards);
        self.words = words;
        runs
    }

    /// Joins the last word of one line to the first of the next where the break fell inside a word.
    fn mend(&mut self, before: Option<&mut Word>, upper: &mut Word, lower: &mut Word) {
        let (head, tail) = (self.text.spelling(upper), self.text.spelling(lower));
        let is_closed_dash = head.ends_with(['–', '—']) && head.chars().nth(1).is_some();
        let is_latin = head.ends_with(lexicon::is_wide_latin) && tail.starts_with(lexicon::is_wide_latin);
        if is_closed_dash
            || head.ends_with(lexicon::is_unspaced) && tail.starts_with(lexicon::is_unspaced) && !is_latin
            || lexicon::is_broken_address(head, tail)
        {
            lower.is_spaced = false;
        }
        if let Some(before) = &before
            && upper.is_spaced
            && head.len() <= LONGEST_MARK as usize
        {
            lower.is_spaced &= !self.hyphens.is_prefix(self.text.spelling(before), head, tail);
        }
        let Some(stem) = head.strip_suffix(HYPHENS) else { return };
        let stem =
            if stem.is_empty() && !upper.is_spaced { before.map_or("", |word| self.text.spelling(word)) } else { stem };
        if stem.is_empty() {
            return;
        }
        let is_break = head.ends_with(SOFT_HYPHEN) || self.hyphens.is_break(stem, tail);
        if is_break {
            upper.text.end -= head.chars().next_back().map_or(0, char::len_utf8) as u32;
        }
        // "Pre- and postwar" leaves its hyphen hanging.
        lower.is_spaced &= !is_break && lexicon::is_conjunction(tail);
    }

    /// `backwards` says which of `words` are read leftwards, and is empty if none is.
    fn runs(&self, words: &[Word], backwards: &[bool]) -> Vec<Run<'p>> {
        let text = self.text;
        // Some producers store a bracket's shape and others its meaning. Meanings open before they close.
        let mut brackets =
            words.iter().zip(backwards).filter(|(_, is_backwards)| **is_backwards).map(|(word, _)| text.spelling(word));
        let mirrors = brackets
            .find(|word| bidi::mirrored(word).is_some())
            .is_some_and(|first| [")", "]", "}", "»"].contains(&first));
        let (look, target) = (|word: &Word| looks::style(text, word, self.ground), |word: &Word| self.target(word));
        let marks = |word: &Word| (word.face.traits, word.is_struck, word.is_raised, word.is_lowered);
        let is_plainly_alike = |a: &Word, b: &Word| marks(a) == marks(b) && !a.face.traits.has(Traits::MONOSPACED);
        let is_alike = |a: &Word, b: &Word| a.formula == b.formula && (is_plainly_alike(a, b) || look(a) == look(b));
        let (mut runs, mut place) = (Vec::new(), 0);
        // A link that wraps has an area on each line.
        for run in words.chunk_by(|a, b| is_alike(a, b) && (a.link == b.link || target(a) == target(b))) {
            let mut joined = String::with_capacity(run.iter().map(|word| word.text.len() as usize + 1).sum());
            for word in run {
                if word.is_spaced && !joined.is_empty() {
                    joined.push(' ');
                }
                let spelling = text.spelling(word);
                let mirrored = (mirrors && backwards[place]).then(|| bidi::mirrored(spelling)).flatten();
                joined.push_str(mirrored.unwrap_or(spelling));
                place += 1;
            }
            if joined.contains(SOFT_HYPHEN) {
                // One that is drawn inside a line shows as a hyphen.
                joined = joined.replace(SOFT_HYPHEN, "-");
            }
            let is_spaced = !runs.is_empty() && run[0].is_spaced;
            let math = text.formula(&run[0]).map(|formula| Box::new(Math::row(formula.sides.to_vec())));
            runs.push(Run { text: joined, is_spaced, style: look(&run[0]), math, link: target(&run[0]) });
        }
        runs
    }
}
