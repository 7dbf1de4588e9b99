//! What is set in smaller type under or over a sign or a name, and braces that span a part.

use docmoat_math::{Construct, Math};

use super::rows;
use super::signs::Role;
use super::term::{LONGEST, TOUCHING, Term};
use crate::geometry::Bounds;

/// In ems. A limit is this well centred, and stands no further than the second from its base.
const CENTRED: f32 = 0.14;
const CLEARANCE: f32 = 0.55;
/// In ems. The limits of an integral follow its slant.
const SLANT: f32 = 0.5;
/// In ems. A limit's axis is at least this far from that of its base.
const LEAST_SHIFT: f32 = 0.42;
/// A name that takes limits has no more letters than this.
const LONGEST_BASE: usize = 12;
/// Some programs draw an operator's limits after its operand, which is shorter than this.
const LONGEST_OPERAND: usize = 128;
/// TeX draws a level brace as this many tips, with rules between them.
const TIPS: usize = 4;

pub fn join(terms: Vec<Term>) -> Vec<Term> {
    let mut joined: Vec<Term> = Vec::with_capacity(terms.len());
    let mut rest = terms.into_iter();
    while let Some(first) = rest.as_slice().first() {
        if joined.last().is_some_and(|last| {
            last.is_level_with(first) && last.bounds.left < first.bounds.left && !first.is_smaller_than(last)
        }) {
            joined.extend(rest.next());
            continue;
        }
        let (length, limit) = line_at(rest.as_slice());
        let later = &rest.as_slice()[length..];
        if let Some(count) = base_length(joined.iter().rev(), &limit) {
            let base = joined.split_off(joined.len() - count);
            joined.push(limited(base, rest.by_ref().take(length).collect()));
        } else if let Some(count) = base_length(later.iter(), &limit) {
            let limit = rest.by_ref().take(length).collect();
            joined.push(limited(rest.by_ref().take(count).collect(), limit));
        } else if let Some(operator) = (joined.iter_mut().rev().take(LONGEST_OPERAND))
            .find(|term| term.role == Role::Operator && is_limit_of(&limit, term))
        {
            *operator = limited(vec![std::mem::take(operator)], rest.by_ref().take(length).collect());
        } else {
            joined.extend(rest.next());
        }
    }
    joined
}

/// How many of the first `terms` are one short line with its scripts, and the room that they take.
fn line_at(terms: &[Term]) -> (usize, Term) {
    let (first, mut line) = (&terms[0], Term::around(&terms[..1]));
    let mut length = 1;
    for term in terms[1..].iter().take(LONGEST_OPERAND) {
        let is_script = term.is_smaller_than(first) && (term.axis - first.axis).abs() < CLEARANCE * first.size;
        let is_on_line = term.is_level_with(first) && !first.is_smaller_than(term);
        if !(is_script || is_on_line) || line.gap_to(term).abs() > 1.0 {
            break;
        }
        line.absorb(term);
        length += 1;
    }
    (length, line)
}

/// How many of `neighbours`, from the nearest on, `limit` is centred on.
fn base_length<'t>(mut neighbours: impl Iterator<Item = &'t Term>, limit: &Term) -> Option<usize> {
    let first = neighbours.next().filter(|first| limit.is_smaller_than(first))?;
    let mut base = Term::around([first]);
    for count in 1..=LONGEST_BASE {
        let letter = neighbours.next().filter(|term| term.is_level_with(first) && term.role == Role::Word);
        let is_whole = letter
            .is_none_or(|it| first.role != Role::Word || it.bounds.shared_width(base.bounds) < -TOUCHING * it.size);
        if is_whole && is_limit_of(limit, &base) {
            return Some(count);
        }
        base.absorb(letter?);
    }
    None
}

fn is_limit_of(limit: &Term, base: &Term) -> bool {
    let slack = if matches!(base.sign, '∫'..='∳') { SLANT } else { CENTRED };
    let is_clear = !(base.bounds.top..base.bounds.bottom).contains(&limit.axis) || !base.is_fitted && base.is_plain();
    limit.is_smaller_than(base)
        && (limit.bounds.center_x() - base.bounds.center_x()).abs() < slack * base.size
        && (limit.axis - base.axis).abs() > LEAST_SHIFT * base.size
        && is_clear
        && -limit.bounds.shared_height(base.bounds) < CLEARANCE * base.size
        && (base.holds.maths || limit.holds.maths || limit.holds.variable || base.role == Role::Relation)
}

fn limited(base: Vec<Term>, limit: Vec<Term>) -> Term {
    let mut whole = Term::around(base.iter().chain(&limit));
    let slot = if limit[0].axis > whole.axis { 1 } else { 2 };
    whole.holds.structure = true;
    if whole.role == Role::Word {
        whole.role = Role::Name;
    }
    let mut parts = match rows::row(base) {
        Math::Node(Construct::Limits, parts) => parts,
        base => vec![base, Math::EMPTY, Math::EMPTY],
    };
    parts[slot] = match std::mem::replace(&mut parts[slot], Math::EMPTY) {
        Math::Text(text) if text.is_empty() => rows::row(limit),
        Math::Node(Construct::Stack, lines) => Math::Node(Construct::Stack, [lines, vec![rows::row(limit)]].concat()),
        line => Math::Node(Construct::Stack, vec![line, rows::row(limit)]),
    };
    whole.with(Construct::Limits, parts)
}

/// Joins each level brace to the terms that it spans.
pub fn braces(terms: Vec<Term>) -> Vec<Term> {
    let is_tip = |term: &Term| matches!(term.sign, '⏞' | '⏟') && term.is_plain();
    if !terms.iter().any(is_tip) {
        return terms;
    }
    let mut joined: Vec<Term> = Vec::with_capacity(terms.len());
    let mut rest = terms.into_iter();
    while let Some(first) = rest.as_slice().first() {
        let tips =
            rest.as_slice().iter().take(TIPS).take_while(|term| is_tip(term) && term.is_level_with(first)).count();
        if tips == 0 {
            joined.extend(rest.next());
            continue;
        }
        let brace = Term::around(&rest.by_ref().take(tips).collect::<Vec<_>>());
        let (Bounds { left, right, .. }, is_above) = (brace.bounds.grown(TOUCHING * brace.size), brace.sign == '⏞');
        let is_spanned = |term: &&Term| {
            left < term.bounds.left
                && term.bounds.right < right
                && (term.axis > brace.axis) == is_above
                && -term.bounds.shared_height(brace.bounds) < 2.0 * brace.size
        };
        let before = joined.iter().rev().take(LONGEST).take_while(is_spanned).count();
        let after = rest.as_slice().iter().take(LONGEST).take_while(is_spanned).count();
        let part =
            if before > 0 { joined.split_off(joined.len() - before) } else { rest.by_ref().take(after).collect() };
        let Some(level) = part.get(rows::reference(&part)) else {
            joined.push(brace);
            continue;
        };
        let whole = Term { axis: level.axis, size: level.size, ..Term::around(part.iter().chain([&brace])) };
        joined.push(whole.built().with(Construct::Brace { sign: brace.sign, is_above }, vec![rows::row(part)]));
    }
    joined
}
