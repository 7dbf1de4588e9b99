//! Raised and lowered runs that would change a value if they were flattened: 10⁶ must not read as 106.

use std::ops::Range;

use docmoat_protocol::{Block, Mark, Style, spells_script};

const PLAIN: &str = "0123456789+-−–=()ni ";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₙ";
/// The endings of ordinal numbers, which read the same when they are flat.
const ORDINALS: &str = "st nd rd th e er re ère eme ème es ers nde de te ste o a os as º ª";

/// Spells such runs in characters that keep the difference. It changes nothing the second time.
#[inline]
pub fn spell(block: &mut Block) {
    if block.marks.iter().any(|mark| mark.style.superscript || mark.style.subscript) {
        spell_runs(block);
    }
}

fn spell_runs(block: &mut Block) {
    let script = |mark: &Mark| (mark.style.superscript, mark.style.subscript);
    let (text, mut edits) = (&block.text, Vec::new());
    let mut runs: Vec<(Range<usize>, bool)> = Vec::new();
    for run in block.marks.chunk_by_mut(|one, next| one.end == next.start && script(one) == script(next)) {
        let bytes = run[0].start as usize..run[run.len() - 1].end as usize;
        let is_edge = |side: Option<char>| matches!(side, None | Some('\n' | '\t'));
        // A whole line has nothing to be raised above.
        if is_edge(text[..bytes.start].chars().next_back()) && is_edge(text[bytes.end..].chars().next()) {
            run.iter_mut().for_each(|mark| mark.style = Style { superscript: false, subscript: false, ..mark.style });
        } else if script(&run[0]) != (false, false) {
            runs.push((bytes, run[0].style.superscript));
        }
    }
    let mut is_denominator = false;
    for (index, (bytes, is_raised)) in runs.iter().enumerate() {
        let lowered_next = runs.get(index + 1).filter(|(_, is_raised)| !is_raised).map(|(bytes, _)| bytes);
        let is_numerator = *is_raised && starts_fraction(text, bytes, lowered_next);
        if is_numerator {
            let whole = text[..bytes.start].char_indices().next_back().filter(|(_, last)| last.is_numeric());
            edits.extend(whole.map(|(at, last)| (at, format!("{last} "))));
        } else if !is_denominator || *is_raised {
            respell(text, bytes.clone(), *is_raised, &mut edits);
        }
        is_denominator = is_numerator;
    }
    block.marks.retain(|mark| mark.style != Style::default());
    apply(block, edits);
}

/// Whether raised digits stand over a slash and lowered ones, or over the slash that only fractions have.
fn starts_fraction(text: &str, raised: &Range<usize>, lowered: Option<&Range<usize>>) -> bool {
    let slash_on = &text[raised.start + text[raised.clone()].bytes().take_while(u8::is_ascii_digit).count()..];
    let Some(denominator) = slash_on.strip_prefix(['/', '⁄']) else { return false };
    let (slash_at, below_at) = (text.len() - slash_on.len(), text.len() - denominator.len());
    slash_at > raised.start
        && below_at >= raised.end
        && denominator.starts_with(|digit: char| digit.is_ascii_digit())
        && (slash_on.starts_with('⁄') || lowered.is_some_and(|lowered| lowered.contains(&below_at)))
}

fn respell(text: &str, bytes: Range<usize>, is_raised: bool, edits: &mut Vec<(usize, String)>) {
    let (before, whole, after) = (&text[..bytes.start], &text[bytes.clone()], &text[bytes.end..]);
    let (run, start) = (whole.trim(), bytes.end - whole.trim_start().len());
    // A mark in brackets, or a sign such as ®, cannot be taken for part of a number.
    let is_mark = run.starts_with('[') || !run.contains(char::is_alphanumeric) || run.contains(['\n', '\t']);
    // Shops raise a price's cents along with their point.
    let is_cents =
        run.strip_prefix(['.', ',']).is_some_and(|it| it.len() == 2 && it.bytes().all(|it| it.is_ascii_digit()));
    if is_mark
        || is_cents
        || spells_script(run)
        || (is_raised && ORDINALS.split(' ').any(|it| it.eq_ignore_ascii_case(run)))
    {
        return;
    }
    let table = if is_raised { RAISED } else { LOWERED };
    let moved = |character| PLAIN.chars().zip(table.chars()).find(|pair| pair.0 == character).map(|pair| pair.1);
    let characters: Option<Vec<_>> = run.char_indices().map(|(at, it)| Some((start + at, moved(it)?.into()))).collect();
    let is_in_number = before.ends_with(char::is_numeric)
        || (whole.ends_with(char::is_numeric) && after.starts_with(char::is_numeric));
    // (1+r)ⁿ would become a product, and s⁻¹ a difference.
    let is_power = is_raised
        && (before.ends_with([')', ']', '}'])
            || (before.ends_with(char::is_alphabetic) && run.starts_with(['-', '−', '–'])));
    match characters {
        Some(characters) if is_in_number || is_power => edits.extend(characters),
        None if is_in_number || is_power => {
            for (at, character) in run.char_indices() {
                let open = if at > 0 {
                    ""
                } else if is_raised {
                    "^("
                } else {
                    "_("
                };
                let close = if at + character.len_utf8() == run.len() { ")" } else { "" };
                edits.push((start + at, format!("{open}{character}{close}")));
            }
        }
        _ => {}
    }
}

/// Each edit takes the place of the one character at its offset, so every offset of the block still has a place.
fn apply(block: &mut Block, edits: Vec<(usize, String)>) {
    if edits.is_empty() {
        return;
    }
    let (mut text, mut copied) = (String::with_capacity(block.text.len()), 0);
    // The end of each edit, before and after.
    let mut ends = vec![(0, 0)];
    for (at, replacement) in edits {
        if at >= copied {
            text += &block.text[copied..at];
            text += &replacement;
            copied = block.text.ceil_char_boundary(at + 1);
            ends.push((copied as u32, text.len() as u32));
        }
    }
    block.text = text + &block.text[copied..];
    let marks = block.marks.iter_mut().flat_map(|it| [&mut it.start, &mut it.end]);
    let links = block.links.iter_mut().flat_map(|it| [&mut it.start, &mut it.end]);
    let equations = block.equations.iter_mut().flat_map(|it| [&mut it.start, &mut it.end]);
    for offset in marks.chain(links).chain(equations).chain(block.cells.iter_mut().map(|cell| &mut cell.end)) {
        let (old, new) = ends[ends.partition_point(|(old, _)| old <= offset) - 1];
        *offset = *offset - old + new;
    }
}
