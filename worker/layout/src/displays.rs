//! Formulas that stand on lines of their own.

use docmoat_math::{Construct, Face, Math};
use docmoat_protocol::BlockKind;

use super::geometry::Bounds;
use super::paragraphs::Paragraph;
use super::pool::Pool;
use super::text::{self, Formula, Line, Text, Word};

/// Formulas take more than this share of the width of a display's words.
const FORMULA_SHARE: f32 = 0.5;
/// In ems. A display starts at least this far in from the text, or has the second of white above and below it.
const INDENT: f32 = 1.6;
const SPACE: f32 = 0.75;
/// In ems. Only a display sets its fractions and limits this tall.
const TALL: f32 = 2.0;
/// A line of text has this many words, and a display no more than the second.
const FEWEST_WORDS: u32 = 4;
const MOST_WORDS: usize = 48;
/// More lines would make more LaTeX than one equation may have.
const MOST_LINES: usize = 32;
/// In ems. Text this close above or below a line shows where its column starts.
const NEAR: f32 = 3.0;
/// In ems. The lines of one display have less white between them, and their relations are as flush as the second.
const LINE_GAP: f32 = 1.1;
const FLUSH: f32 = 0.12;
/// In bytes, as `(A.10.12b)`.
const LONGEST_NUMBER: usize = 10;

/// Takes the displays out of `pool`.
pub fn find(text: &Text, pool: &mut Pool) -> Vec<Paragraph> {
    if text.formulas.is_empty() {
        return Vec::new();
    }
    let mut lines: Vec<Line> = pool.free().filter(|line| !line.is_turned).copied().collect();
    lines.sort_by_key(|line| line.order);
    let mut displays: Vec<Paragraph> = Vec::new();
    for row in lines.chunk_by_mut(Line::is_level_with).filter(|row| is_display(text, row, pool)) {
        row.sort_by(|a, b| a.bounds.left.total_cmp(&b.bounds.left));
        let bounds = room(text, row);
        match displays.last_mut() {
            Some(last) if goes_on(text, last, row) => last.append(row, 1),
            _ => displays.push(Paragraph::new(row, BlockKind::Formula)),
        }
        if let Some(last) = displays.last_mut() {
            last.bounds = last.bounds.union(bounds);
        }
    }
    displays.iter().for_each(|display| pool.remove(&display.lines));
    displays
}

fn words<'t>(text: &'t Text, row: &'t [Line]) -> impl Iterator<Item = &'t Word> {
    row.iter().flat_map(|line| text.words_of(line))
}

fn formulas<'t>(text: &'t Text, row: &'t [Line]) -> impl Iterator<Item = &'t Formula> {
    words(text, row).filter_map(|word| text.formula(word))
}

fn room(text: &Text, row: &[Line]) -> Bounds {
    formulas(text, row).fold(text::bounds_of(row), |bounds, formula| bounds.union(formula.bounds))
}

/// Whether it is an equation's number.
fn is_number(text: &Text, line: &Line) -> bool {
    let word = text.opening(line);
    let is_bracketed = word.starts_with('(') && word.ends_with(')') && word.contains(char::is_numeric);
    line.words.len() == 1 && word.len() <= LONGEST_NUMBER && is_bracketed
}

/// A display is mostly formulas, and is numbered, or else tall, spaced or indented as no line of a paragraph is.
fn is_display(text: &Text, row: &[Line], pool: &Pool) -> bool {
    if !is_mostly_formulas(text, row) {
        return false;
    }
    let (own, em) = (room(text, row), row[0].size);
    let is_other = |line: &&Line| row.iter().all(|part| part.words.start != line.words.start);
    let near: Vec<&Line> = pool.touching(own.grown(NEAR * em)).filter(is_other).collect();
    let over_or_under = || near.iter().filter(|line| line.bounds.shared_width(own) > 0.0);
    let is_alone = !near.iter().any(|line| line.is_level_with(&row[0]) && -line.bounds.shared_width(own) < INDENT * em);
    let is_spaced = over_or_under().all(|line| -line.bounds.shared_height(own) > SPACE * em);
    let margin = over_or_under().filter(|line| line.words.len() >= FEWEST_WORDS).map(|line| line.bounds.left);
    let is_indented = margin.reduce(f32::min).is_none_or(|margin| own.left > margin + INDENT * em);
    let starts_paragraph =
        near.iter().any(|line| line.is_under(&row[0]) && line.is_prose && own.right > line.bounds.right - em);
    row.len() > 1 && row.iter().any(|line| is_number(text, line))
        || is_alone && (own.height() > TALL * em || is_spaced || is_indented && !starts_paragraph)
}

/// Whether `row` is, apart from its number, and is neither a list's item nor a table's row.
fn is_mostly_formulas(text: &Text, row: &[Line]) -> bool {
    let parts = || row.iter().filter(|line| !is_number(text, line));
    let width: f32 = parts().flat_map(|line| text.words_of(line)).map(|word| word.right - word.left).sum();
    let is_cell = |line: &Line| {
        text.words_of(line).iter().all(|word| word.formula == 0)
            && text.opening(line).starts_with(|first: char| first.is_uppercase() || first.is_numeric())
    };
    formulas(text, row).map(|formula| formula.bounds.width()).sum::<f32>() > FORMULA_SHARE * width
        && words(text, row).count() <= MOST_WORDS
        && words(text, row).all(|word| !word.is_struck && !word.is_concealed())
        && !parts().any(is_cell)
        && (text.label(&row[0]).is_none() || is_number(text, &row[0]))
}

/// Whether `row` is a further line of `display`, with its relation under the one above.
fn goes_on(text: &Text, display: &Paragraph, row: &[Line]) -> bool {
    let tab = |row: &[Line]| formulas(text, row).next().and_then(|formula| formula.tab);
    let is_flush = tab(&display.lines).zip(tab(row)).is_some_and(|(a, b)| (a - b).abs() < FLUSH * row[0].size);
    is_flush
        && room(text, row).top - display.bounds.bottom < LINE_GAP * row[0].size
        && display.rows < MOST_LINES
        && row[0].baseline > display.last().baseline
}

/// The one equation that a display's `lines` make, with their words, punctuation and numbers.
pub fn equation(text: &Text, lines: &[Line]) -> Math {
    let mut rows: Vec<[Vec<Math>; 2]> = Vec::new();
    for row in lines.chunk_by(Line::is_level_with) {
        let (mut sides, mut side) = ([Vec::new(), Vec::new()], 0);
        for (place, line) in row.iter().enumerate() {
            for (index, word) in text.words_of(line).iter().enumerate() {
                let blank = if index > 0 && word.is_spaced { " " } else { "" };
                sides[side].extend((place > 0 && index == 0).then(|| Math::Text("\u{2003}".into())));
                match text.formula(word) {
                    Some(Formula { sides: [before, after], .. }) => {
                        let follows_word = index > 0 && text.words_of(line)[index - 1].formula == 0;
                        sides[side].push(Math::Text(blank.into()).styled(follows_word.then_some(Face::Words)));
                        sides[side].push(before.clone());
                        side = 1;
                        sides[side].push(after.clone());
                    }
                    None if word.is_raised || word.is_lowered => {
                        let mut parts = vec![sides[side].pop().unwrap_or(Math::EMPTY), Math::EMPTY, Math::EMPTY];
                        parts[1 + usize::from(word.is_raised)] = Math::Text(text.spelling(word).into());
                        sides[side].push(Math::Node(Construct::Scripts, parts));
                    }
                    None => {
                        sides[side].push(Math::Text([blank, text.spelling(word)].concat()).styled(Some(Face::Words)))
                    }
                }
            }
        }
        rows.push(sides);
    }
    match &rows[..] {
        [only] => Math::row(only.concat()),
        _ => {
            let line = |sides: [Vec<Math>; 2]| Math::Node(Construct::MatrixRow, sides.map(Math::row).into());
            Math::Node(Construct::Lines, rows.into_iter().map(line).collect())
        }
    }
}
