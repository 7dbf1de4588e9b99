//! What level rules make of the terms that they span: fractions, roots and overlines.

use std::ops::Range;

use docmoat_math::{Construct, Math};

use super::signs::Role;
use super::term::{LONGEST, TOUCHING, Term};
use super::{marks, rows};
use crate::geometry::Bounds;
use crate::page::{GraphicKind, Page};

/// In points.
const THICKEST: f32 = 1.6;
/// No more rules than this are tried at one place, which bounds the work on a map.
const TRIED: usize = 64;
/// In ems. A bar is this much wider at most than what it spans, on each side. A table's rules leave more.
const OVERHANG: f32 = 0.4;
/// In ems. What a bar spans starts and ends no further than this beyond it.
const SLACK: f32 = 0.15;
/// In ems. A bar lies no further than this from the type above and below it.
const CLEARANCE: f32 = 0.7;
/// In ems above the axis of the first term under it.
const OVERLINE_HEIGHT: Range<f32> = 0.25..0.85;
/// In ems. A root's bar starts this close to the top right of its sign.
const ROOT_REACH: f32 = 0.35;
/// In ems. The terms of one part of a formula are never further apart.
const WIDEST_GAP: f32 = 0.65;

/// The page's thin level rules from the top down, each with its place among the graphics.
pub struct Bars {
    rules: Vec<(Bounds, usize)>,
    claimed: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Overline,
    Root,
    Fraction,
}

impl Bars {
    pub fn of(page: &Page) -> Self {
        let shapes = page.graphics.iter().zip(0..).filter(|(shape, _)| {
            matches!(shape.kind, GraphicKind::Rule | GraphicKind::Fill(_))
                && shape.bounds.is_finite()
                && shape.bounds.height() <= THICKEST.min(shape.bounds.width())
        });
        let mut rules: Vec<_> = shapes.map(|(shape, place)| (shape.bounds, place)).collect();
        rules.sort_by(|a, b| a.0.center_y().total_cmp(&b.0.center_y()));
        Self { rules, claimed: Vec::new() }
    }

    /// The numbers and bounds of those between two heights.
    fn between(&self, top: f32, bottom: f32) -> impl Iterator<Item = (usize, Bounds)> {
        let start = self.rules.partition_point(|(rule, _)| rule.center_y() < top);
        (start..)
            .zip(self.rules[start..].iter().map(|rule| rule.0))
            .take(TRIED)
            .take_while(move |it| it.1.center_y() < bottom)
    }

    /// Notes that the rules within `formula` are its own.
    pub fn claim(&mut self, formula: Bounds) {
        let area = formula.grown(THICKEST);
        let own = self.between(area.top, area.bottom).filter(|(_, rule)| area.encloses(*rule));
        let places: Vec<usize> = own.map(|(number, _)| self.rules[number].1).collect();
        self.claimed.extend(places);
    }

    pub fn remove_claimed(mut self, page: &mut Page) {
        self.claimed.sort_unstable();
        let mut places = 0..;
        page.graphics.retain(|_| places.next().is_some_and(|place| self.claimed.binary_search(&place).is_err()));
    }

    /// Joins the terms that each bar spans. The narrowest go first, since they lie within the others.
    pub fn span(&self, terms: Vec<Term>) -> Vec<Term> {
        if self.rules.is_empty() {
            return terms;
        }
        let mut uses = self.uses(&terms);
        let width =
            |&(bar, _, kind): &(Bounds, usize, Use)| bar.width() + if kind == Use::Fraction { THICKEST } else { 0.0 };
        uses.sort_by(|a, b| width(a).total_cmp(&width(b)));
        // A joined term takes the place of its first part.
        let mut slots: Vec<Option<Term>> = terms.into_iter().map(Some).collect();
        for (bar, place, kind) in uses {
            match kind {
                Use::Overline => overline(&mut slots, bar, place),
                Use::Root => root(&mut slots, bar, place),
                Use::Fraction => fraction(&mut slots, bar, place),
            };
        }
        slots.into_iter().flatten().collect()
    }

    /// Each bar that may be a formula's, with the place of the first term that is under it or leads to it.
    fn uses(&self, terms: &[Term]) -> Vec<(Bounds, usize, Use)> {
        let mut uses: Vec<Option<(Bounds, usize, Use)>> = vec![None; self.rules.len()];
        for (place, term) in terms.iter().enumerate() {
            let (Bounds { left, top, right, .. }, em) = (term.bounds, term.size);
            // The pen goes back and down from a numerator to its denominator.
            if let Some(upper) = terms[..place].last().filter(|upper| term.axis > upper.axis + em / 2.0) {
                let between =
                    self.between(upper.axis, term.axis).filter(|(_, bar)| spans(*bar, upper) && spans(*bar, term));
                if let Some((number, bar)) =
                    between.reduce(|a, b| if b.1.width() > a.1.width() + SLACK * em { b } else { a })
                {
                    uses[number] = Some((bar, place, Use::Fraction));
                }
            }
            let (kind, heights, start, slack) = if term.sign == '√' {
                let top = if term.is_fitted { top } else { top - CLEARANCE * em };
                (Use::Root, top - ROOT_REACH * em..top.max(term.axis - em / 2.0) + ROOT_REACH * em, right, ROOT_REACH)
            } else if term.holds.maths || term.holds.variable {
                (
                    Use::Overline,
                    term.axis - OVERLINE_HEIGHT.end * em..term.axis - OVERLINE_HEIGHT.start * em,
                    left,
                    SLACK,
                )
            } else {
                continue;
            };
            let free = self.between(heights.start, heights.end).filter(|(number, _)| uses[*number].is_none());
            if let Some((number, bar)) = free.filter(|(_, bar)| (bar.left - start).abs() < slack * em).last() {
                uses[number] = Some((bar, place, kind));
            }
        }
        uses.into_iter().flatten().collect()
    }
}

fn spans(bar: Bounds, term: &Term) -> bool {
    bar.left - SLACK * term.size < term.bounds.left && term.bounds.center_x() < bar.right
}

/// The places of the terms, among those at `places`, that hang together on one side of `bar`, and their bounds.
fn spanned(
    slots: &[Option<Term>],
    places: impl Iterator<Item = usize>,
    bar: Bounds,
    is_under: bool,
) -> Option<(Range<usize>, Term)> {
    let mut terms = places.take(LONGEST).filter_map(|place| Some((place, slots[place].as_ref()?)));
    let is_spanned = |term: &Term| spans(bar, term) && (term.axis > bar.center_y()) == is_under;
    let (start, first) = terms.next().filter(|(_, first)| is_spanned(first))?;
    let (mut whole, mut end) = (Term::around([first]), start);
    for (place, term) in terms {
        let (em, bounds) = (whole.size.max(term.size), whole.bounds);
        // Only a limit stands clear of its line.
        let reach = if term.is_smaller_than(&whole) { CLEARANCE / 2.0 } else { 0.0 };
        let is_near =
            term.bounds.shared_height(bounds) > -reach * em && term.bounds.shared_width(bounds) > -WIDEST_GAP * em;
        if !is_near || !is_spanned(term) {
            // A word does not run out from under a bar.
            if is_text(term)
                && is_text(&whole)
                && term.is_level_with(&whole)
                && term.bounds.shared_width(bounds) > -TOUCHING * em
            {
                return None;
            }
            break;
        }
        whole.absorb(term);
        whole.size = em;
        end = place;
    }
    (-whole.bounds.shared_height(bar) < CLEARANCE * whole.size).then_some((start.min(end)..start.max(end) + 1, whole))
}

fn is_text(term: &Term) -> bool {
    term.role == Role::Word && !term.holds.maths && !term.holds.variable
}

fn fills(bar: Bounds, part: &Term, overhang: f32) -> bool {
    bar.width() - part.bounds.width() < 2.0 * overhang * part.size
}

fn take(slots: &mut [Option<Term>]) -> Vec<Term> {
    slots.iter_mut().filter_map(Option::take).collect()
}

fn fraction(slots: &mut [Option<Term>], bar: Bounds, place: usize) -> Option<()> {
    let (over, mut whole) = spanned(slots, (0..place).rev(), bar, false)?;
    let (under, lower) = spanned(slots, place..slots.len(), bar, true)?;
    let is_centred = |part: &Term| (part.bounds.center_x() - bar.center_x()).abs() < OVERHANG * part.size;
    if !(is_centred(&whole) && is_centred(&lower) && (fills(bar, &whole, OVERHANG) || fills(bar, &lower, OVERHANG))) {
        return None;
    }
    whole.absorb(&lower);
    // Its parts may be set a size smaller than the line that it stands in.
    let beside = [
        slots[..over.start].iter().rev().take(LONGEST).flatten().next(),
        slots.get(under.end).and_then(Option::as_ref),
    ];
    whole.axis = bar.center_y();
    whole.is_fitted = false;
    let level =
        beside.into_iter().flatten().filter(|term| term.is_level_with(&whole)).map(|term| term.size).reduce(f32::max);
    // Words over words, with nothing beside the rule, are underlined text.
    let letters = slots[over.start..under.end].iter().flatten().filter(|term| is_text(term)).count();
    if level.is_none() && 2 * letters > whole.count as usize {
        return None;
    }
    whole.size = whole.size.max(lower.size).max(level.unwrap_or(0.0));
    whole.bounds = whole.bounds.union(bar);
    let parts = [over.clone(), under].map(|places| rows::row(take(&mut slots[places])));
    slots[over.start] = Some(whole.built().with(Construct::Fraction { has_bar: true }, parts.into()));
    Some(())
}

fn root(slots: &mut [Option<Term>], bar: Bounds, place: usize) -> Option<()> {
    let (under, mut whole) = spanned(slots, place + 1..slots.len(), bar, true)?;
    let sign = slots[place].take_if(|sign| sign.sign == '√' && sign.is_plain())?;
    // The degree is drawn first, in the crook of the sign.
    let is_degree = |term: &Term| {
        term.is_smaller_than(&whole)
            && term.bounds.right > sign.bounds.left + TOUCHING * sign.size
            && (sign.bounds.top - sign.size / 2.0..whole.axis).contains(&term.axis)
            && term.bounds.right < sign.bounds.right
    };
    let start =
        place - slots[..place].iter().rev().take(LONGEST).take_while(|it| it.as_ref().is_some_and(is_degree)).count();
    let (degree, radicand) = (take(&mut slots[start..place]), take(&mut slots[under]));
    whole.axis = radicand[rows::reference(&radicand)].axis;
    degree.iter().chain([&sign]).for_each(|part| whole.absorb(part));
    whole.bounds = whole.bounds.union(bar);
    let degree = if degree.is_empty() { Math::EMPTY } else { rows::row(degree) };
    slots[start] = Some(whole.built().with(Construct::Root, vec![rows::row(radicand), degree]));
    Some(())
}

fn overline(slots: &mut [Option<Term>], bar: Bounds, place: usize) -> Option<()> {
    let (under, _) = spanned(slots, place..slots.len(), bar, true).filter(|(_, part)| fills(bar, part, SLACK))?;
    let mut whole = marks::accented(take(&mut slots[under.clone()]), None, '\u{305}');
    whole.bounds = whole.bounds.union(bar);
    slots[under.start] = Some(whole);
    Some(())
}
