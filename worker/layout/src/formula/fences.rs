//! Tall brackets, and the matrices and cases that they hold.

use docmoat_math::{Construct, Math};

use super::rows;
use super::signs::{self, Role};
use super::term::{LONGEST, Term};

/// In ems. A bracket of the text's is shorter.
const TALL: f32 = 1.14;
/// In ems. Two brackets of a pair are this alike, and what they hold overhangs them by less than the second.
const ALIKE: f32 = 0.15;
const OVERHANG: f32 = 0.3;
/// In ems. Columns have more white between them than any operator has beside it.
const COLUMN_GAP: f32 = 0.45;
const MOST_COLUMNS: usize = 32;
const MOST_OPEN: usize = 16;

pub fn join(terms: Vec<Term>) -> Vec<Term> {
    if !terms.iter().any(is_fence) {
        return terms;
    }
    let mut joined: Vec<Term> = Vec::with_capacity(terms.len());
    let mut open: Vec<usize> = Vec::new();
    for term in terms {
        while let Some(start) = open.pop_if(|start| !holds(&joined[*start], &term) || joined.len() - *start > LONGEST) {
            cases(&mut joined, start);
        }
        if !is_fence(&term) {
            joined.push(term);
        } else if let Some(pair) = open.iter().rposition(|start| closes(&joined[*start], &term)) {
            let start = open[pair];
            open.drain(pair..).skip(1).rev().for_each(|inner| cases(&mut joined, inner));
            let terms = joined.split_off(start);
            joined.push(fenced(terms, Some(term)));
        } else {
            if term.role != Role::Close && open.len() < MOST_OPEN {
                open.push(joined.len());
            }
            joined.push(term);
        }
    }
    open.into_iter().rev().for_each(|start| cases(&mut joined, start));
    joined
}

fn is_fence(term: &Term) -> bool {
    term.is_fitted
        && term.is_plain()
        && term.bounds.height() > TALL * term.size
        && (matches!(term.role, Role::Open | Role::Close) || signs::is_upright_bar(term.sign))
}

fn holds(open: &Term, term: &Term) -> bool {
    let bounds = open.bounds.grown(OVERHANG * open.size);
    (bounds.top..bounds.bottom).contains(&term.axis) && term.bounds.left > open.bounds.left
}

fn closes(open: &Term, term: &Term) -> bool {
    let is_alike = (open.bounds.height() - term.bounds.height()).abs() < ALIKE * open.size && open.is_level_with(term);
    is_alike && if signs::is_upright_bar(term.sign) { term.sign == open.sign } else { term.role == Role::Close }
}

/// Joins the bracket at `start`, which nothing closes, to the lines beside it if there are several.
fn cases(joined: &mut Vec<Term>, start: usize) {
    let (mut end, mut lines, mut right) = (start + 1, 0, f32::MAX);
    for length in rows::line_lengths(&joined[start + 1..]) {
        // What follows them all, as the equation's number does, is no case.
        if joined[end].bounds.left > right {
            break;
        }
        let own = Term::around(&joined[end..end + length]).bounds.right;
        right = if lines == 0 { own } else { right.max(own) };
        end += length;
        lines += 1;
    }
    if lines > 1 {
        let whole = fenced(joined.drain(start..end).collect(), None);
        joined.insert(start, whole);
    }
}

/// `terms` start with the opening bracket.
fn fenced(mut terms: Vec<Term>, close: Option<Term>) -> Term {
    let mut whole = Term::around(terms.iter().chain(&close));
    let open = terms.remove(0).sign;
    let lengths = rows::line_lengths(&terms);
    if lengths.len() == 1 {
        whole.axis = terms[rows::reference(&terms)].axis;
    }
    let content = if lengths.len() < 2 { rows::row(terms) } else { matrix(terms, &lengths, open) };
    let [open, close] = [Some(open), close.map(|close| close.sign)].map(|sign| sign.into_iter().collect());
    whole.built().with(Construct::Fenced { open, separator: String::new(), close }, vec![content])
}

/// Columns lie between the stripes of white that run down through all the rows.
fn matrix(terms: Vec<Term>, lengths: &[usize], open: char) -> Math {
    let mut spans: Vec<(f32, f32)> = terms.iter().map(|term| term.bounds.span(0)).collect();
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let gap = COLUMN_GAP * terms[rows::reference(&terms)].size;
    let (mut starts, mut right) = (Vec::new(), f32::MIN);
    for (from, to) in spans {
        starts.extend((from > right + gap).then_some(from));
        right = right.max(to);
    }
    starts.truncate(MOST_COLUMNS);
    let mut terms = terms.into_iter();
    let mut cells = |length: &usize| {
        let mut cells: Vec<Vec<Term>> = Vec::new();
        for term in terms.by_ref().take(*length) {
            let column = starts.partition_point(|start| *start <= term.bounds.left).max(1);
            cells.resize_with(cells.len().max(column), Vec::new);
            cells[column - 1].push(term);
        }
        cells.into_iter().map(rows::row).collect::<Vec<_>>()
    };
    if (open, lengths.len(), starts.len()) == ('(', 2, 1) {
        return Math::Node(Construct::Fraction { has_bar: false }, lengths.iter().flat_map(cells).collect());
    }
    Math::Node(
        Construct::Matrix,
        lengths.iter().map(|length| Math::Node(Construct::MatrixRow, cells(length))).collect(),
    )
}
