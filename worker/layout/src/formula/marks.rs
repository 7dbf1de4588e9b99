//! Signs that are put together from several glyphs, and accents.

use docmoat_math::{Construct, accent};

use super::rows;
use super::signs::{self, Role};
use super::term::{LONGEST, TOUCHING, Term};

/// In ems. The glyphs of one sign overlap by more than kerning makes any.
const OVERLAP: f32 = 0.1;
/// In ems. The dots of an ellipsis stand this far apart.
const DOT_GAP: std::ops::Range<f32> = 0.08..0.3;
/// In ems. Those of an upright one are no further under each other.
const DOT_PITCH: f32 = 0.5;
/// In ems. An accent with no width is drawn this far before its place.
const MARK_OFFSET: f32 = 0.25;
/// In ems. An accent is raised no further than this over the tallest letter, and lies no further aside than the second.
const HIGHEST_ACCENT: f32 = 0.7;
const ACCENT_SKEW: f32 = 0.45;
/// In ems. A narrower accent is for one letter.
const WIDE_ACCENT: f32 = 0.8;

pub fn composites(terms: Vec<Term>) -> Vec<Term> {
    let mut joined: Vec<Term> = Vec::with_capacity(terms.len());
    for term in terms {
        match &mut joined[..] {
            [.., last] if !last.holds.maths && !term.holds.maths && term.sign != '.' => joined.push(term),
            [.., last] if is_stacked(last, &term) => {
                let foot = if term.axis > last.axis { term.sign } else { last.sign };
                last.absorb(&term);
                last.axis = last.bounds.center_y();
                last.sign = foot;
            }
            [.., last] if let Some(sign) = overlaid(last, &term) => {
                last.absorb(&term);
                last.axis = last.axis.max(term.axis);
                last.sign = sign;
                last.role = Role::of(sign);
            }
            [.., first, second] if let Some(sign) = ellipsis([first, second, &term]) => {
                let dots = Term::around([&*first, second, &term]);
                joined.truncate(joined.len() - 2);
                joined.push(Term { sign, role: Role::Ordinary, axis: dots.bounds.center_y(), ..dots });
            }
            _ => joined.push(term),
        }
    }
    for term in joined.iter_mut().filter(|term| term.count > 1 && signs::is_piece(term.sign)) {
        term.sign = signs::standing_on(term.sign);
        term.role = Role::of(term.sign);
    }
    joined
}

/// Whether these are pieces of one tall sign.
fn is_stacked(last: &Term, next: &Term) -> bool {
    signs::is_piece(last.sign)
        && signs::is_piece(next.sign)
        && (last.bounds.left - next.bounds.left).abs() < TOUCHING * next.size
        && last.bounds.shared_height(next.bounds) > -TOUCHING * next.size
}

fn overlaid(first: &Term, second: &Term) -> Option<char> {
    let has_no_width = first.bounds.width() < OVERLAP * first.size || second.sign == '\u{338}';
    let is_near = (first.axis - second.axis).abs() < first.size / 2.0 && first.gap_to(second) > -1.0 - OVERLAP;
    let overlaps = first.gap_to(second) < if has_no_width { OVERLAP } else { -OVERLAP };
    (is_near && overlaps).then(|| signs::overlaid(first.sign, second.sign))?
}

fn ellipsis(dots: [&Term; 3]) -> Option<char> {
    if !dots.iter().all(|dot| dot.sign == dots[0].sign && matches!(dot.sign, '.' | '·' | '⋅')) {
        return None;
    }
    let step = |pair: &[&Term]| ((pair[1].axis - pair[0].axis) / pair[0].size, pair[0].gap_to(pair[1]));
    let [(down, gap), (next_down, next_gap)] = [step(&dots[..2]), step(&dots[1..])];
    match (down.abs() < TOUCHING, gap < 0.0) {
        _ if (down - next_down).abs() + (gap - next_gap).abs() > TOUCHING || down > DOT_PITCH => None,
        (true, _) => DOT_GAP.contains(&gap).then_some(if dots[0].sign == '.' { '…' } else { '⋯' }),
        (false, is_upright) => Some(if is_upright { '⋮' } else { '⋱' }),
    }
}

/// Sets each accent on the neighbours that it stands over.
pub fn accents(terms: Vec<Term>) -> Vec<Term> {
    if terms.iter().all(|term| mark_of(term).is_none()) {
        return terms;
    }
    let mut joined: Vec<Term> = Vec::with_capacity(terms.len());
    let mut rest = terms.into_iter();
    while let Some(term) = rest.next() {
        let Some(mark) = mark_of(&term) else {
            joined.push(term);
            continue;
        };
        let middle = term.bounds.center_x() - if term.bounds.width() > 0.0 { 0.0 } else { MARK_OFFSET * term.size };
        let is_under = |base: &&Term| (base.axis - term.axis).abs() < HIGHEST_ACCENT * term.size;
        let skew = |base: Option<&Term>| {
            let base = base.filter(is_under).filter(|base| mark_of(base).is_none());
            base.map_or(f32::MAX, |base| (base.bounds.center_x() - middle).abs() / term.size)
        };
        let is_spanned =
            |base: &&Term| is_under(base) && (term.bounds.left..term.bounds.right).contains(&base.bounds.center_x());
        let spanned = rest.as_slice().iter().take(LONGEST).take_while(is_spanned).count();
        let (before, after) = (skew(joined.last()), skew(rest.as_slice().first()));
        let base: Vec<Term> = match before.min(after) {
            _ if spanned > 0 && term.bounds.width() > WIDE_ACCENT * term.size => rest.by_ref().take(spanned).collect(),
            ACCENT_SKEW.. => Vec::new(),
            _ if before < after => joined.pop().into_iter().collect(),
            _ => rest.next().into_iter().collect(),
        };
        joined.push(if base.is_empty() { term } else { accented(base, Some(&term), mark) });
    }
    joined
}

fn mark_of(term: &Term) -> Option<char> {
    let is_also_sign =
        term.sign.is_ascii_alphanumeric() || matches!(term.sign, '.' | '_' | '∼' | '←'..='⇿' | '\u{338}');
    if is_also_sign || !term.is_plain() { None } else { accent(term.sign) }
}

/// `glyph` is the accent's own, unless it is a rule.
pub fn accented(base: Vec<Term>, glyph: Option<&Term>, mark: char) -> Term {
    let mut whole = Term::around(&base);
    let bounds = whole.bounds;
    if let Some(glyph) = glyph {
        whole.absorb(glyph);
    }
    // A letter of the text with its accent is still part of a word.
    if base.len() > 1 || whole.holds.maths {
        whole.role = Role::Ordinary;
    }
    whole.holds.script |= whole.holds.variable || whole.holds.maths;
    Term { bounds, ..whole }.with(Construct::Accent(mark), vec![rows::row(base)])
}
