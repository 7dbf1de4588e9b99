//! Terms along a line: its words and numbers, its scripts, and its tree.

use docmoat_math::{Construct, Face, Math, is_function_name};

use super::signs::{self, Role};
use super::term::{Holds, LONGEST, TOUCHING, Term};
use super::{fences, limits};
use crate::page::Traits;

/// In ems. A script starts closer than this to its base.
const SCRIPT_GAP: f32 = 0.35;
/// In ems. Off the line and further than this from it, a term starts another.
const LINE_GAP: f32 = 0.6;
/// Scripts of scripts go no deeper.
const DEEPEST_SCRIPT: u8 = 4;
/// A word with more letters is no symbol, as `Aff` is.
pub const LONGEST_SYMBOL: u32 = 3;
/// More italic letters than this in one word are text, and no product of variables.
const LONGEST_PRODUCT: usize = 2;
const SHORT_WORDS: [&str; 26] = [
    "al", "an", "as", "at", "be", "by", "do", "et", "he", "if", "If", "in", "In", "is", "it", "It", "no", "of", "on",
    "or", "so", "to", "up", "us", "we", "We",
];
/// In ems. A word space is wider than this, and so is the space beside a relation.
pub const THIN_SPACE: f32 = 0.2;
/// In ems. From here on, white is a quad.
const QUAD: f32 = 0.9;

/// Joins all that does not run along a line.
pub fn gather(terms: Vec<Term>) -> Vec<Term> {
    fences::join(limits::join(limits::braces(terms)))
}

/// How many terms each line has. The pen leaves a line, or goes back past the base of its last scripts.
pub fn line_lengths(terms: &[Term]) -> Vec<usize> {
    let mut lengths = Vec::new();
    let mut rest = terms;
    while let Some(first) = rest.first() {
        let (mut base, mut bounds) = (first, first.bounds);
        let mut length = 1;
        for term in &rest[1..] {
            let is_level = term.is_level_with(base);
            let is_near =
                term.bounds.shared_height(bounds) > 0.0 && term.bounds.left < bounds.right + LINE_GAP * base.size;
            let is_onward =
                term.bounds.left > base.bounds.left + if is_level { -TOUCHING } else { TOUCHING } * base.size;
            if !(is_onward && (is_level || is_near)) {
                break;
            }
            if is_level && !term.is_smaller_than(base) || base.is_smaller_than(term) {
                base = term;
                bounds = term.bounds;
            }
            bounds = bounds.union(term.bounds);
            length += 1;
        }
        lengths.push(length);
        rest = &rest[length..];
    }
    lengths
}

/// The place of the term that gives a line its axis and its size: the first in its largest type.
pub fn reference(terms: &[Term]) -> usize {
    let Some(largest) = terms.iter().max_by(|a, b| a.size.total_cmp(&b.size)) else { return 0 };
    let first = terms.iter().position(|term| !term.is_smaller_than(largest)).unwrap_or(0);
    let is_surer = |term: &Term| !term.is_fitted && term.is_level_with(&terms[first]) && !term.is_smaller_than(largest);
    terms.iter().position(is_surer).unwrap_or(first)
}

/// The tree of a part of a formula.
pub fn row(terms: Vec<Term>) -> Math {
    tree(scripted(gather(terms), 0))
}

/// Joins a line's letters into words, and its scripts to their bases. `depth` is 0 for a line that is no script.
pub fn scripted(terms: Vec<Term>, depth: u8) -> Vec<Term> {
    let terms = words(terms);
    if terms.len() < 2 || depth > DEEPEST_SCRIPT {
        return terms;
    }
    let line = Term::around([&terms[reference(&terms)]]);
    let mut joined: Vec<Term> = Vec::with_capacity(terms.len());
    let mut rest = terms.into_iter();
    while let Some(first) = rest.as_slice().first() {
        if first.is_level_with(&line) {
            joined.extend(rest.next());
            continue;
        }
        let [lower, upper] = scripts(&mut rest, &line);
        let room = Term::around(lower.iter().chain(&upper));
        let before = joined.last().map_or(f32::MAX, |base| base.gap_to(&room));
        let after =
            rest.as_slice().first().filter(|next| next.is_level_with(&line)).map_or(f32::MAX, |base| room.gap_to(base));
        let (construct, base) = match before {
            _ if before > THIN_SPACE && after < TOUCHING => (Construct::Prescripts, rest.next()),
            ..SCRIPT_GAP => (Construct::Scripts, joined.pop()),
            _ => (Construct::Scripts, None),
        };
        let mut whole = match &base {
            Some(base) => Term::around([base, &room]),
            None => Term { role: Role::Text, axis: line.axis, size: line.size, ..room },
        };
        // A letter that is raised after a word marks a note.
        let is_mark = whole.role == Role::Word
            && lower.is_empty()
            && base.as_ref().is_some_and(|base| base.count > LONGEST_SYMBOL);
        let is_vector =
            whole.traits.has(Traits::BOLD) && !lower.is_empty() && base.as_ref().is_some_and(|base| base.count == 1);
        whole.holds.variable = whole.holds.variable && !is_mark || is_vector && whole.role == Role::Word;
        // Text has only one level of scripts.
        whole.holds.structure |= depth > 0;
        whole.holds.script = true;
        let [lower, upper] = [lower, upper].map(|script| scripted(script, depth + 1));
        whole.holds.structure |= lower.iter().chain(&upper).any(|term| term.holds.structure);
        let [lower, upper] = [lower, upper].map(tree);
        joined.push(whole.with(construct, vec![base.map_or(Math::EMPTY, Term::into_math), lower, upper]));
    }
    joined
}

/// Takes the subscript and the superscript that come next.
fn scripts(rest: &mut std::vec::IntoIter<Term>, line: &Term) -> [Vec<Term>; 2] {
    let mut scripts: [Vec<Term>; 2] = Default::default();
    let (mut side, mut right) = (None::<usize>, f32::MIN);
    while let Some(term) = rest.as_slice().first() {
        let own = usize::from(term.axis < line.axis);
        // A script's own scripts may come back as far as the line.
        let outer = side.filter(|side| {
            let script = &scripts[*side];
            term.is_smaller_than(&script[0]) && term.bounds.left > script[0].bounds.center_x()
        });
        let is_far = side.is_some() && term.bounds.left > right + SCRIPT_GAP * line.size;
        let is_second = outer.is_none() && side != Some(own) && !scripts[own].is_empty();
        if outer.is_none() && term.is_level_with(line) || is_far || is_second || scripts[own].len() > LONGEST {
            break;
        }
        right = right.max(term.bounds.right);
        scripts[*side.insert(outer.unwrap_or(own))].extend(rest.next());
    }
    scripts
}

fn words(terms: Vec<Term>) -> Vec<Term> {
    let mut joined: Vec<Term> = Vec::with_capacity(terms.len());
    let mut rest = terms.into_iter();
    while let Some(first) = rest.as_slice().first() {
        let length = word_length(rest.as_slice());
        if !matches!(first.role, Role::Word | Role::Number) || length == 1 {
            // Few languages have words of one accented letter, and those are vowels.
            let is_marked = first.role == Role::Word && !first.is_plain() && !"aeoAEO".contains(first.sign);
            let role =
                if first.role == Role::Word && first.holds.variable || is_marked { Role::Ordinary } else { first.role };
            let holds = Holds {
                variable: first.holds.variable || is_marked,
                script: first.holds.script || is_marked,
                ..first.holds
            };
            joined.extend(rest.next().map(|term| Term { role, holds, ..term }));
            continue;
        }
        let (mut whole, mut spelling) = (Term::around(&rest.as_slice()[..length]), String::with_capacity(length));
        for letter in rest.by_ref().take(length) {
            match letter.math {
                Some(math) => spelling += &math.linear(),
                None => spelling.push(letter.sign),
            }
        }
        let face = match (whole.traits.has(Traits::BOLD), whole.holds.variable) {
            (true, false) => Some(Face::Bold),
            (true, true) => Some(Face::BoldItalic),
            (false, is_italic) => (!is_italic && whole.role == Role::Word).then_some(Face::Upright),
        };
        if (is_function_name(&spelling) || spelling == "mod") && !whole.holds.variable {
            whole.role = Role::Name;
        }
        whole.holds.variable &= length <= LONGEST_PRODUCT && !SHORT_WORDS.contains(&spelling.as_str());
        whole.holds.greek = false;
        joined.push(Term { math: Some(Box::new(Math::Text(spelling).styled(face))), ..whole });
    }
    joined
}

/// How many of the first `terms` are the letters of one word, or the figures of one number.
fn word_length(terms: &[Term]) -> usize {
    let first = &terms[0];
    let look = |term: &Term| (term.traits.has(Traits::BOLD), term.traits.has(Traits::ITALIC));
    let is_bare = |term: &Term| !term.holds.script && !term.holds.structure;
    let goes_on = |place: &usize| {
        let term = &terms[*place];
        let is_point = first.role == Role::Number
            && term.sign == '.'
            && terms.get(place + 1).is_some_and(|next| next.role == Role::Number && term.touches(next));
        (is_point || term.role == first.role && look(term) == look(first) && is_bare(term))
            && terms[place - 1].touches(term)
            && term.is_level_with(first)
    };
    let is_spelled = matches!(first.role, Role::Word | Role::Number) && is_bare(first);
    1 + if is_spelled { (1..terms.len()).take_while(goes_on).count() } else { 0 }
}

fn tree(terms: Vec<Term>) -> Math {
    let length = terms.len();
    let [whole, _] = sides(terms, length);
    whole
}

/// The trees of the `terms` before the one at `middle`, and of the rest.
pub fn sides(terms: Vec<Term>, middle: usize) -> [Math; 2] {
    let (mut sides, mut last) = ([Vec::new(), Vec::new()], None);
    let mut rest = terms.into_iter().enumerate().peekable();
    while let Some((place, mut term)) = rest.next() {
        let side = &mut sides[usize::from(place >= middle)];
        let after = rest.peek().map(|(_, next)| (term.gap_to(next), next.role));
        let before = std::mem::replace(&mut last, after.map(|(gap, _)| (gap, term.role)));
        let is_spaced =
            |side: Option<(f32, Role)>| side.is_some_and(|(gap, role)| gap > THIN_SPACE && !role.is_infix());
        let is_spelled = |role: Role| matches!(role, Role::Word | Role::Name | Role::Number);
        match before {
            Some((QUAD.., role)) if !role.is_infix() && !term.role.is_infix() => {
                side.push(Math::Text("\u{2003}".into()))
            }
            Some((TOUCHING.., last)) if !last.is_infix() && is_spelled(term.role) && last != Role::Punctuation => {
                side.push(Math::Text(" ".into()));
            }
            Some((TOUCHING.., Role::Word | Role::Name)) if term.role == Role::Ordinary => {
                side.push(Math::Text(" ".into()))
            }
            _ => {}
        }
        // One glyph serves as a bracket and, with space around it, as a relation.
        match (term.sign, is_spaced(before) && is_spaced(after)) {
            ('‖', true) => term.sign = '∥',
            ('|', true) => term.sign = '∣',
            ('\\', true) => term.sign = '∖',
            _ => {}
        }
        let is_word = term.role == Role::Word && term.count > 1 && !term.holds.script && !signs::is_greek(term.sign);
        let math = match term.into_math() {
            word if is_word && (is_spaced(before) || is_spaced(after)) => {
                let blank = |side| if is_spaced(side) { " " } else { "" };
                side.pop_if(|last| matches!(last, Math::Text(text) if text == " "));
                Math::Text([blank(before), &word.linear(), blank(after)].concat()).styled(Some(Face::Words))
            }
            math => math,
        };
        side.push(math);
    }
    sides.map(|mut parts| if parts.len() == 1 { parts.remove(0) } else { Math::row(parts) })
}
