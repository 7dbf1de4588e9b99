//! Where the formulas of a line start and end.

use super::rows::{LONGEST_SYMBOL, THIN_SPACE};
use super::signs::{self, Role};
use super::term::{LONGEST, Term};
use crate::page::Traits;

/// In ems. A wider gap lies between two cells or columns, and one as wide as the second between two numbers.
const WIDEST_SPACE: f32 = 0.75;
const NUMBER_GAP: f32 = 0.3;
/// In ems. Justification may stretch both sides of a relation this far, and as alike as the second.
const WIDEST_STRETCH: f32 = 1.5;
const ALIKE: f32 = 0.25;
/// In ems. After a comma, a formula may go on across two quads.
const WIDEST_PAUSE: f32 = 2.4;
/// In ems. The letters of a name that is set as variables are no further apart.
const KERN: f32 = 0.15;
/// In letters. A longer word is no operand.
const LONGEST_NAME: u32 = 12;

pub fn may_hold_formula(line: &[Term]) -> bool {
    line.iter().any(|term| term.holds.maths || term.holds.variable || term.holds.structure)
}

/// The terms of each formula in `line`, whose words and scripts are joined.
pub fn formulas(line: Vec<Term>) -> Vec<Vec<Term>> {
    let mut ranges = Vec::new();
    let (mut start, mut depth) = (0, 0);
    for end in 1..=line.len() {
        depth = match line[end - 1].role {
            Role::Open => depth + 1,
            Role::Close => depth.max(1) - 1,
            _ => depth,
        };
        if end == line.len() || end - start > LONGEST || !binds(&line, end, depth > 0) {
            let own = trimmed(&line, start..end);
            if is_formula(&line[own.clone()]) {
                ranges.push(own);
            }
            start = end;
            depth = 0;
        }
    }
    let (mut rest, mut taken) = (line.into_iter(), 0);
    let take = |range: std::ops::Range<usize>| {
        let skipped = range.start - std::mem::replace(&mut taken, range.end);
        rest.by_ref().skip(skipped).take(range.len()).collect()
    };
    ranges.into_iter().map(take).collect()
}

/// Vectors and matrices are set in the text's bold.
fn is_vector(term: &Term) -> bool {
    term.role == Role::Word && term.traits.has(Traits::BOLD) && term.count <= 2
}

/// Whether it is a word that nothing marks as part of a formula.
fn is_text(term: &Term) -> bool {
    // Whole sentences get typed in fonts for formulas too.
    let is_symbol = term.holds.maths && (term.count <= LONGEST_SYMBOL || term.holds.script);
    let is_short = term.count == 1 && !matches!(term.sign, 'a' | 'A' | 'I');
    term.role == Role::Word && !(is_symbol || term.holds.variable || is_short || is_vector(term))
}

/// Whether the term at `place` belongs with the one before it, should either be part of a formula.
fn binds(line: &[Term], place: usize, is_bracketed: bool) -> bool {
    let (left, right) = (&line[place - 1], &line[place]);
    let (earlier, later) = (line[..place - 1].last(), line.get(place + 1));
    let gap = left.gap_to(right);
    let is_close = gap < THIN_SPACE && !right.follows_blank;
    let is_even = |other: Option<f32>| gap < WIDEST_STRETCH && other.is_some_and(|other| (gap - other).abs() < ALIKE);
    let is_colon =
        |term: &Term, other: Option<f32>| term.sign == ':' && other.is_some_and(|it| it.min(gap) > THIN_SPACE);
    let [before, after] = [earlier.map(|earlier| earlier.gap_to(left)), later.map(|later| right.gap_to(later))];
    let is_infix = left.role.is_infix() || right.role.is_infix() || is_colon(left, before) || is_colon(right, after);
    match (left.role, right.role) {
        (Role::Text, _) | (_, Role::Text) => {
            let is_between =
                |a: Option<&Term>, b: Option<&Term>| [a, b].iter().all(|it| it.is_some_and(|it| it.holds.variable));
            is_close && (is_bracketed || is_between(earlier, Some(right)) || is_between(Some(left), later))
        }
        _ if is_text(left) || is_text(right) => {
            let (word, other) = if is_text(left) { (left, right) } else { (right, left) };
            let is_attached = match other.role {
                Role::Punctuation => is_bracketed && gap < THIN_SPACE,
                Role::Open => is_close && (is_text(left) || earlier.is_some_and(|it| !is_text(it) && it.touches(left))),
                Role::Word => is_close && gap < KERN,
                _ => is_close || is_bracketed && right.holds.variable && gap < NUMBER_GAP,
            };
            word.count <= LONGEST_NAME && (is_attached || is_infix && gap < WIDEST_SPACE)
        }
        (Role::Punctuation, _) if !is_infix => {
            let is_mapping = left.sign == ':' && earlier.is_some_and(|it| it.holds.variable && it.gap_to(left) > 0.0);
            let is_pause = left.sign != '.'
                && (left.holds.maths || is_bracketed || is_mapping || gap > WIDEST_SPACE && right.holds.variable);
            let ends_text = earlier.is_some_and(is_text) && !is_bracketed;
            !ends_text && (is_close || is_pause && gap < WIDEST_PAUSE)
        }
        (_, Role::Open) if later.is_some_and(|later| later.role == Role::Name) => gap < WIDEST_STRETCH,
        _ if gap > WIDEST_SPACE => left.role.is_infix() && is_even(before) || right.role.is_infix() && is_even(after),
        (Role::Number, Role::Number) => gap < NUMBER_GAP,
        // A number or a bracket that a word space sets off is the sentence's.
        (Role::Number, _) | (_, Role::Number)
            if !is_infix && !is_close && left.role != Role::Open && right.role != Role::Close =>
        {
            is_bracketed
                || [left, right]
                    .iter()
                    .any(|term| matches!(term.role, Role::Name | Role::Operator) || term.holds.structure)
        }
        (_, Role::Open) if !is_infix && !is_close => {
            later.is_some_and(|later| !is_text(later) && (later.role != Role::Number || gap < NUMBER_GAP))
        }
        _ => true,
    }
}

/// Without the sentence's punctuation and brackets at its ends.
fn trimmed(line: &[Term], mut range: std::ops::Range<usize>) -> std::ops::Range<usize> {
    let count = |role: Role| line[range.clone()].iter().filter(|term| term.role == role).count() as i32;
    let mut unclosed = count(Role::Open) - count(Role::Close);
    let is_stop = |term: &Term| matches!(term.role, Role::Punctuation | Role::Text) && term.is_plain();
    let is_texts = |term: &Term| term.is_plain() && matches!(term.sign, '(' | ')' | '[' | ']');
    while let [first, .., last] = &line[range.clone()] {
        let is_spare =
            |term: &Term| is_texts(term) && if term.role == Role::Open { unclosed > 0 } else { unclosed < 0 };
        // At a line's end a formula may break off, and its bracket with it.
        let goes_on = last.role.is_infix() || range.start == 0 && last.role == Role::Close;
        let dropped = if is_stop(last) || is_spare(last) && !goes_on {
            range.end -= 1;
            last
        } else if is_stop(first) || is_spare(first) && !goes_on || !signs::is_telling(first.sign) && range.start == 0 {
            range.start += 1;
            first
        } else {
            break;
        };
        unclosed += i32::from(dropped.role == Role::Close) - i32::from(dropped.role == Role::Open);
    }
    range
}

/// A formula has a variable or a structure, or states a relation. A quantity and a lone sign are text.
fn is_formula(terms: &[Term]) -> bool {
    let Term { holds, count, .. } = Term::around(terms);
    let has = |role: Role| terms.iter().any(|term| term.role == role);
    let is_greek =
        |term: &Term| term.holds.greek && (term.holds.script || term.holds.maths && count > 1 && !has(Role::Word));
    let states = terms.len() > 2 && terms[1..terms.len() - 1].iter().any(|term| term.role == Role::Relation);
    let is_applied = terms.windows(2).any(|pair| pair[0].holds.variable && pair[1].role == Role::Open);
    if terms.iter().any(|term| term.holds.variable && term.role != Role::Text) {
        holds.maths
            || holds.structure
            || holds.script && terms[0].role != Role::Number
            || states
            || is_applied
            || has(Role::Binary)
    } else {
        holds.structure
            || holds.maths && (states || (has(Role::Operator) || has(Role::Name)) && terms.len() > 1)
            || states && terms.iter().any(|term| is_vector(term) || term.role == Role::Name)
            || terms.iter().any(is_greek)
    }
}
