//! Forms. A tick box becomes a character of the text. A field's value becomes a line, which a table may claim as a cell.
//! If none does, that line stands for the value and its prompt together until the page is in order.

mod boxes;
mod choices;
mod prompts;
mod search;
mod values;

use docmoat_protocol::BlockKind;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::choices::keep_with_questions;
use self::prompts::Bond;
use self::search::Search;
pub use self::values::{add_values, prepare};
use crate::block::Block;
use crate::figures::Mark;
use crate::geometry::Bounds;
use crate::page::Field;
use crate::paragraphs::{Paragraph, Question};
use crate::pool::Pool;
use crate::ruling::{Rule, Ruling};
use crate::table::Table;
use crate::text::{self, Line, Text, Word};

/// No more of a page's fields than this are given prompts, which bounds the work.
const MOST_PROMPTED: usize = 1000;
const MOST_TRIED: usize = 64;
/// In points, the type that forms are set in.
const TYPE_SIZE: (f32, f32) = (6.0, 14.0);
/// In ems. A taller field holds several lines, of which the first starts at its top.
const TALLEST_LINE: f32 = 2.5;
const BASELINE_BELOW_MIDDLE: f32 = 0.3;
/// In a table, no more than this share of the fields are anything but cells.
const MOST_MISFITS: f32 = 1.0 / 3.0;

struct Entry<'a> {
    field: &'a Field,
    value: Line,
    /// The filled lines of its value and of that value's further parts, once no table has them.
    parts: Vec<Line>,
    prompt: Vec<Line>,
    bond: Bond,
}

impl Entry<'_> {
    fn owns_prompt(&self) -> bool {
        matches!(self.bond, Bond::Open | Bond::Ruled)
    }

    /// The line that takes the room of its value and its prompt. A cell stays open to the borderless tables.
    fn stand_in(&self) -> Line {
        let own = if self.owns_prompt() { &self.prompt[..] } else { &[] };
        let Bounds { left, right, .. } = text::bounds_of(&[own, &self.parts, &[self.value]].concat());
        Line { bounds: Bounds { left, right, ..self.value.bounds }, is_field: self.bond != Bond::Heads, ..self.value }
    }

    fn paragraph(&self) -> Paragraph {
        if self.parts.is_empty() {
            return Paragraph::new(&self.prompt, BlockKind::Paragraph);
        }
        let question =
            Question { name: self.field.name.clone(), prompt: self.prompt.clone(), owns_prompt: self.owns_prompt() };
        let value = Paragraph::new(&self.parts, BlockKind::Field);
        Paragraph { bounds: self.field.bounds.union(value.bounds), question: Some(Box::new(question)), ..value }
    }
}

/// The fields of one page while it is laid out.
pub struct Form<'a> {
    entries: Vec<Entry<'a>>,
}

fn key(line: &Line) -> u32 {
    line.words.start
}

impl<'a> Form<'a> {
    /// Finds the prompts among `lines`, which run from the top down, and adds the values to them.
    /// Those are the words of `text` from `first_value` on.
    pub fn new(
        (fields, first_value): (&'a [Field], usize),
        text: &Text,
        ruling: &Ruling,
        em: f32,
        is_leftwards: bool,
        lines: &mut Vec<Line>,
    ) -> Self {
        if fields.is_empty() {
            return Self { entries: Vec::new() };
        }
        let places: Vec<Bounds> = fields.iter().take(MOST_PROMPTED).map(|field| field.bounds).collect();
        let em = em.clamp(TYPE_SIZE.0, TYPE_SIZE.1);
        *lines = part_at_fields(text, lines, &places, em);
        let search = Search { text, ruling, lines, fields: &places, em, is_leftwards };
        let mut prompts = search.prompts().into_iter();
        let entry = |(field, word): (&'a Field, usize)| {
            let found = prompts.next().unwrap_or_default();
            let prompt: Vec<Line> = found.lines.iter().map(|line| lines[*line]).collect();
            let value = value_line(&search, field.bounds, word, prompt.last());
            let mut entry = Entry { field, value, parts: Vec::new(), prompt, bond: found.bond };
            // A prompt is plain words, so a line that is more than that keeps its own block.
            let is_plain = |word: &Word| word.link == 0 && !word.is_struck && !word.is_concealed();
            let is_plain = entry.prompt.iter().flat_map(|line| text.words_of(line)).all(is_plain);
            // Running text is not broken up for a blank that nobody has filled.
            let is_running = entry.bond == Bond::Open && entry.prompt.last().is_some_and(|line| line.is_prose);
            if entry.owns_prompt() && (!is_plain || is_running && field.value.is_empty()) {
                entry.bond = Bond::Shared;
            } else if entry.owns_prompt() {
                text::rows(&mut entry.prompt);
            }
            entry
        };
        let entries: Vec<Entry> = fields.iter().zip(first_value..).map(entry).collect();
        lines.extend(entries.iter().map(|entry| entry.value).filter(|value| value.length > 0));
        Self { entries }
    }

    /// A form's boxes are no drawing, and its values no labels. Takes those that no table has out of `pool`.
    pub fn keep_from_figures(&self, pool: &mut Pool, marks: &mut Vec<Mark>) -> Vec<Line> {
        let entries = &self.entries[..self.entries.len().min(MOST_PROMPTED)];
        marks.retain(|mark| !entries.iter().any(|it| mark.bounds.holds_center_of(it.field.bounds)));
        let filled = entries.iter().map(|entry| entry.value).filter(|value| value.length > 0);
        filled.flat_map(|value| pool.claim(value.bounds, |line| key(line) == key(&value))).collect()
    }

    /// Frees the lines of those `tables` that are only a form's ruling. A table has each value in a cell of its own,
    /// and the words that ask for it in another.
    pub fn break_up(&self, tables: &mut Vec<Table>, free: &mut Vec<Line>) {
        let is_ruling = |table: &mut Table| {
            let holds = |bounds: Bounds| table.bounds.holds_center_of(bounds);
            let prompted =
                self.entries.iter().take(MOST_PROMPTED).filter(|it| it.owns_prompt() || it.bond == Bond::Heads);
            let within =
                prompted.filter(|it| holds(it.field.bounds) || it.prompt.iter().any(|line| holds(line.bounds)));
            let is_misfit = |entry: &Entry| {
                entry.bond == Bond::Open
                    || !holds(entry.field.bounds)
                    || !entry.prompt.iter().all(|line| holds(line.bounds))
            };
            text::share_of(within, is_misfit) > MOST_MISFITS
        };
        for table in tables.extract_if(.., is_ruling) {
            free.extend(table.into_lines());
        }
    }

    /// Joins each value that is still `free` with its prompt. Cells keep theirs apart, and add their tops to `ruling`.
    pub fn gather(&mut self, free: &mut Vec<Line>, ruling: &mut Ruling) {
        if self.entries.is_empty() {
            return;
        }
        // A table that was broken up may have divided a prompt's lines, so words are counted.
        let words = |line: &Line| line.words.start..line.words.end;
        let mut left: FxHashSet<u32> = free.iter().flat_map(words).collect();
        for place in 0..self.entries.len() {
            let Entry { value, bond, .. } = self.entries[place];
            if left.remove(&key(&value)) {
                let whole = if let Bond::PartOf(whole) = bond { whole } else { place };
                self.entries[whole].parts.push(value);
            }
        }
        for entry in &mut self.entries {
            entry.parts.sort_by(|a, b| a.bounds.left.total_cmp(&b.bounds.left));
            let is_claimed = entry.parts.is_empty() && entry.value.length > 0;
            if entry.owns_prompt() && (is_claimed || !entry.prompt.iter().all(|line| left.contains(&key(line)))) {
                entry.bond = Bond::Shared;
            } else if entry.owns_prompt() {
                entry.prompt.iter().flat_map(words).for_each(|word| _ = left.remove(&word));
            } else if entry.bond == Bond::Heads {
                let row = text::bounds_of(&entry.prompt).union(entry.field.bounds);
                ruling.level.push(Rule { at: entry.field.bounds.top, from: row.left, to: row.right, is_edge: true });
            }
        }
        ruling.level.sort_by(|a, b| a.at.total_cmp(&b.at));
        self.entries.retain(|entry| entry.owns_prompt() || !entry.parts.is_empty());
        free.retain(|line| left.contains(&key(line)));
        free.extend(self.entries.iter().map(Entry::stand_in));
    }

    /// Gives each field that stands in a paragraph a block of its own, in its place.
    pub fn set_apart(&self, blocks: &mut Vec<Block>) {
        if self.entries.is_empty() {
            return;
        }
        let entries: FxHashMap<u32, &Entry> = self.entries.iter().map(|entry| (key(&entry.value), entry)).collect();
        let entry = |line: &Line| entries.get(&key(line));
        for block in std::mem::take(blocks) {
            let Some(whole) = block.paragraph().filter(|it| it.lines.iter().any(|line| entry(line).is_some())) else {
                blocks.push(block);
                continue;
            };
            let parts = whole.lines.chunk_by(|a, b| entry(a).or(entry(b)).is_none()).map(|lines| {
                entry(&lines[0]).map_or_else(|| Paragraph::new(lines, BlockKind::Paragraph), |entry| entry.paragraph())
            });
            blocks.extend(parts.map(Block::Text));
        }
    }
}

/// `lines`, divided wherever a field lies between two words, and without the stray dots of widely spaced leaders.
fn part_at_fields(text: &Text, lines: &[Line], fields: &[Bounds], em: f32) -> Vec<Line> {
    /// Fewer in a row may be a decimal point.
    const DOTS_OF_LEADER: usize = 3;
    let mut parts = Vec::with_capacity(lines.len());
    let mut dots = FxHashMap::<i32, usize>::default();
    for line in lines {
        *dots.entry(line.baseline as i32).or_default() +=
            text.words_of(line).iter().filter(|it| is_dot(text, it)).count();
    }
    let is_leader = |line: &Line| {
        dots[&(line.baseline as i32)] >= DOTS_OF_LEADER && text.words_of(line).iter().all(|word| is_dot(text, word))
    };
    for line in lines.iter().filter(|line| !is_leader(line)) {
        let start = fields.partition_point(|field| field.top < line.baseline - TALLEST_LINE * em);
        let level = fields[start..].iter().take(MOST_TRIED).take_while(|field| field.top < line.bounds.center_y());
        let level: Vec<&Bounds> = level.filter(|field| field.bottom > line.bounds.center_y()).collect();
        text.divide(line, |a, b| level.iter().any(|field| (a.right..b.left).contains(&field.center_x())), &mut parts);
    }
    parts.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    parts
}

fn is_dot(text: &Text, word: &Word) -> bool {
    text.spelling(word) == "." && !word.is_concealed()
}

/// The value of the field at `place`, set in the type and on the baseline of the words in its row.
fn value_line(search: &Search, place: Bounds, word: usize, prompt: Option<&Line>) -> Line {
    let first_row = Bounds { bottom: place.bottom.min(place.top + TALLEST_LINE * search.em), ..place };
    let neighbour = search.line_before(first_row, None).map(|line| &search.lines[line]);
    let leading =
        prompt.filter(|line| line.bounds.shared_width(place) < line.size && line.bounds.shared_height(place) > 0.0);
    let model = leading.or(prompt).or(neighbour);
    let size = model.map_or(search.em, |line| line.size);
    let baseline = leading.map_or(first_row.center_y() + BASELINE_BELOW_MIDDLE * size, |line| line.baseline);
    let earlier = || search.lines[..search.lines.partition_point(|line| line.baseline < baseline)].last();
    let own = search.text.line(word..word + 1, model.or_else(earlier).map_or(0, |line| line.order));
    let (top, bottom) = (baseline - text::ASCENT * size, baseline + text::DESCENT * size);
    let (face, tag) = model.map_or((own.face, 0), |line| (line.face, line.tag));
    Line {
        bounds: Bounds { top, bottom, ..own.bounds },
        baseline,
        size,
        face,
        tag,
        is_bold: false,
        is_italic: false,
        ..own
    }
}
