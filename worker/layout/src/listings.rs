//! Programs and the like, whose lines and indentation are part of what they say.

use docmoat_protocol::BlockKind;

use super::geometry::{median, same_size};
use super::lexicon;
use super::page::Traits;
use super::paragraphs::Paragraph;
use super::pool::Pool;
use super::prose::Body;
use super::text::{self, Line, Text, Word};
use super::typewriter::{self, Typed};

/// In ems, from one baseline to the next. A listing goes on across two empty lines.
const WIDEST_PITCH: f32 = 4.2;
/// In ems. A line's number stands this close before it, and the next line starts no further aside.
const WIDEST_INDENT: f32 = 24.0;
/// In a program, at least this share of the lines have brackets, assignments or the like.
const SYNTAX_SHARE: f32 = 0.25;
/// In a typed table, at least this share of the rows are divided.
const DIVIDED_SHARE: f32 = 0.5;
/// In ems. Lines are set no further apart without an empty one between them.
const WIDEST_LEADING: f32 = 1.7;
const MOST_BLANKS: f32 = 200.0;
const MOST_LINE_BREAKS: f32 = 3.0;

/// Takes the listings out of `pool`.
pub fn find(text: &Text, body: &Body, pool: &mut Pool) -> Vec<Paragraph> {
    if !pool.free().any(|line| is_typed(text, line)) {
        return Vec::new();
    }
    let mut lines: Vec<Line> = pool.free().filter(|line| !line.is_turned).copied().collect();
    lines.sort_by_key(|line| line.order);
    let rows: Vec<&[Line]> = lines.chunk_by(Line::is_level_with).collect();
    let is_listed = |row: &[Line]| {
        let code = if row.len() > 1 && is_line_number(text, &row[0]) { &row[1] } else { &row[0] };
        is_typed(text, code) || row.len() == 1 && is_line_number(text, code)
    };
    let follows = |upper: &&[Line], lower: &&[Line]| {
        let (above, below) = (&upper[upper.len() - 1], &lower[lower.len() - 1]);
        is_listed(upper)
            && is_listed(lower)
            && (0.0..WIDEST_PITCH * above.size.max(below.size)).contains(&(below.baseline - above.baseline))
            && (lower[0].bounds.left - upper[0].bounds.left).abs() < WIDEST_INDENT * below.size
    };
    let mut listings = Vec::new();
    for rows in rows.chunk_by(follows).filter(|rows| is_listed(rows[0])) {
        let mut listing = Paragraph::new(rows[0], BlockKind::Code);
        rows[1..].iter().for_each(|row| listing.append(row, 1));
        if is_typed(text, &listing.main) && is_listing(text, body, rows) && stands_alone(&listing, pool) {
            pool.remove(&listing.lines);
            listings.push(listing);
        }
    }
    listings
}

fn is_monospaced(word: &Word) -> bool {
    word.face.traits.has(Traits::MONOSPACED)
}

fn is_typed(text: &Text, line: &Line) -> bool {
    line.face.traits.has(Traits::MONOSPACED) && {
        let words = text.words_of(line);
        let first = usize::from(words.len() > 1 && lexicon::is_integer(text.opening(line)));
        is_monospaced(&words[first]) && text.spelling(&words[first]).starts_with(|it| !lexicon::is_unspaced(it))
    }
}

fn is_line_number(text: &Text, line: &Line) -> bool {
    line.words.len() == 1 && lexicon::is_integer(text.opening(line))
}

/// Tables and whole documents are typed too, and there only a program's syntax shows a listing.
fn is_listing(text: &Text, body: &Body, rows: &[&[Line]]) -> bool {
    let spell = |row: &&[Line]| {
        let words = row.iter().flat_map(|line| text.words_of(line));
        words.flat_map(|word| [if word.is_spaced { " " } else { "" }, text.spelling(word)]).collect::<String>()
    };
    let spelled: Vec<String> = rows.iter().map(spell).collect();
    let has_syntax = |line: &String| {
        line.contains(char::is_alphabetic)
            && line.contains(['{', '}', '='])
            && !line.contains("://")
            && !line.contains("===")
            || ["()", ");", "):", "</", "/>"].iter().any(|sign| line.contains(sign))
            || matches!(line.trim(), "{" | "}")
    };
    let is_set_off = !body.face.traits.has(Traits::MONOSPACED)
        && text::share_of(rows, |row| row.iter().filter(|line| line.face.traits.has(Traits::MONOSPACED)).count() > 1)
            < DIVIDED_SHARE;
    let is_program = text::share_of(&spelled, has_syntax) >= SYNTAX_SHARE && (rows.len() > 1 || is_set_off);
    let is_address = text.opening(&rows[0][0]).contains("://");
    (is_program || is_set_off && !is_address)
        && typewriter::classify(spelled.iter().map(String::as_str)) == Typed::Listing
}

/// One typed line may be part of a paragraph, which has text flush with it just above or below.
fn stands_alone(listing: &Paragraph, pool: &Pool) -> bool {
    let own = &listing.lines[0];
    let is_of_paragraph = |line: &Line| {
        (own.is_under(line) || line.is_under(own))
            && line.is_prose
            && (line.bounds.left - own.bounds.left).abs() < own.size / 2.0
    };
    listing.rows > 1 || !pool.touching(own.bounds.grown(2.0 * own.size)).any(is_of_paragraph)
}

/// Each word of a listing, and the blanks and line breaks before it.
pub fn spaced_words<'t>(text: &'t Text, lines: &[Line]) -> Vec<(String, &'t Word)> {
    let all = || lines.iter().flat_map(|line| text.words_of(line));
    let width = |word: &Word| (word.right - word.left) / text.spelling(word).chars().count().max(1) as f32;
    let size = lines.iter().map(|line| line.size).fold(0.0, f32::max);
    let mut widths: Vec<f32> =
        all().filter(|word| is_monospaced(word) && same_size(word.size, size)).map(width).collect();
    let pitch = median(&mut widths).unwrap_or(size / 2.0);
    let steps = lines
        .windows(2)
        .filter(|pair| !pair[0].is_level_with(&pair[1]))
        .map(|pair| pair[1].baseline - pair[0].baseline);
    let leading = steps.fold(WIDEST_LEADING * size, f32::min);
    let margin = text::bounds_of(lines).left;
    let (mut spaced, mut above) = (Vec::new(), None::<f32>);
    for row in lines.chunk_by(Line::is_level_with) {
        let breaks =
            above.map_or(0.0, |above| ((row[0].baseline - above) / leading).round().clamp(1.0, MOST_LINE_BREAKS));
        let (mut white, mut right) = ("\n".repeat(breaks as usize), None);
        above = Some(row[0].baseline);
        for word in row.iter().flat_map(|line| text.words_of(line)) {
            let blanks = ((word.left - right.unwrap_or(margin)) / pitch).round().min(MOST_BLANKS) as usize;
            white += &" ".repeat(blanks.max(usize::from(word.is_spaced && right.is_some())));
            spaced.push((std::mem::take(&mut white), word));
            right = Some(word.right);
        }
    }
    spaced
}
