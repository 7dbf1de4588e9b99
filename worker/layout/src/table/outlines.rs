//! Groups of rules that may mark out a table: a lattice of rules that meet, or a stack of level rules of one width.

use crate::geometry::Bounds;
use crate::ruling::{Rule, Ruling, SLACK};

/// In points. No table is narrower or lower.
pub const SMALLEST: (f32, f32) = (50.0, 12.0);
/// A stub takes no more than this share of a table's width.
const WIDEST_STUB: f32 = 0.3;
/// In points. A table's rules end this close to each other.
const FLUSH: f32 = 3.0 * SLACK;

/// The bounds of each group of rules that meet, and their number. The smallest come first.
pub fn lattices(ruling: &Ruling) -> Vec<(Bounds, u32)> {
    let Ruling { level, upright } = ruling;
    let mut group: Vec<usize> = (0..level.len() + upright.len()).collect();
    let root = |group: &mut [usize], mut place: usize| {
        while group[place] != place {
            group[place] = group[group[place]];
            place = group[place];
        }
        place
    };
    for (place, rule) in level.iter().enumerate() {
        let start = upright.partition_point(|other| other.at < rule.from - SLACK);
        for (offset, other) in upright[start..].iter().take_while(|other| rule.reaches(other.at)).enumerate() {
            if other.reaches(rule.at) {
                let joined = root(&mut group, level.len() + start + offset);
                group[joined] = root(&mut group, place);
            }
        }
    }
    let upright_bounds = |rule: &Rule| Bounds { left: rule.at, top: rule.from, right: rule.at, bottom: rule.to };
    let mut found: Vec<Option<(Bounds, u32)>> = vec![None; group.len()];
    for (place, bounds) in level.iter().map(Rule::level_bounds).chain(upright.iter().map(upright_bounds)).enumerate() {
        let lattice = found[root(&mut group, place)].get_or_insert((bounds, 0));
        *lattice = (lattice.0.union(bounds), lattice.1 + 1);
    }
    let is_large = |(area, _): &(Bounds, u32)| area.width() > SMALLEST.0 && area.height() > SMALLEST.1;
    let mut found: Vec<_> = found.into_iter().flatten().filter(is_large).collect();
    found.sort_by(|a, b| a.0.area().total_cmp(&b.0.area()));
    found
}

/// Level rules that share both ends, from the top down. The widest stacks come first.
///
/// A rule may leave out the stub or follow its indent, and then counts as long as the others.
pub fn stacks(ruling: &Ruling) -> Vec<Vec<Rule>> {
    let mut stacks: Vec<Vec<Rule>> = Vec::new();
    let mut rules: Vec<Rule> = ruling.level.iter().filter(|rule| rule.length() > SMALLEST.0).copied().collect();
    rules.sort_by(|a, b| b.length().total_cmp(&a.length()));
    for rule in rules {
        let is_alike = |widest: &Rule| {
            (widest.to - rule.to).abs() < FLUSH && rule.length() > (1.0 - WIDEST_STUB) * widest.length()
        };
        match stacks.iter_mut().find(|stack| is_alike(&stack[0])) {
            Some(stack) => stack.push(Rule { from: stack[0].from, ..rule }),
            None => stacks.push(vec![rule]),
        }
    }
    stacks.iter_mut().for_each(|stack| stack.sort_by(|a, b| a.at.total_cmp(&b.at)));
    stacks
}
