//! Finds the declarations that win for each element, as the tree is gone through from the top.

use std::rc::Rc;

use selectors::bloom::{BLOOM_HASH_MASK, BloomFilter};
use selectors::context::SelectorCaches;
use selectors::matching::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode, matches_selector,
    selector_may_match,
};

use super::block::{Block, Declaration, Declarations};
use super::element::Element;
use super::properties::{self, Property};
use super::selector::{Pseudo, hash};
use super::sheet::{Rule, Sheet};
use super::value::{Value, Values, commas};
use super::variables::Variables;
use super::{Budget, DEEPEST};
use crate::web::tree::Node;

const COMPONENTS_IN_STEP: usize = 8;

/// The values that are set for one element. What it inherits is left out.
#[derive(Default)]
pub struct Declared {
    values: Vec<(Property, Values)>,
    /// Each is a bit for each property.
    present: u128,
    decided: u128,
    by_browser: u128,
}

impl Declared {
    pub fn is_empty(&self) -> bool {
        self.present == 0
    }

    pub fn has(&self, property: Property) -> bool {
        self.present & 1 << property as u8 != 0
    }

    /// Whether the page itself sets it, and not the browser.
    pub fn is_stated(&self, property: Property) -> bool {
        self.present & !self.by_browser & 1 << property as u8 != 0
    }

    fn values(&self, property: Property) -> Option<&Values> {
        if self.has(property) { self.values.iter().find(|own| own.0 == property).map(|own| &own.1) } else { None }
    }

    /// Empty if it is not set.
    pub fn get(&self, property: Property) -> &[Value] {
        self.values(property).map_or(&[], |own| own)
    }

    pub fn first(&self, property: Property) -> Option<&Value> {
        self.values(property)?.first()
    }

    pub fn word(&self, property: Property) -> &str {
        self.first(property).map_or("", Value::word)
    }

    pub fn has_word(&self, property: Property, word: &str) -> bool {
        self.get(property).iter().any(|own| own.word() == word)
    }

    /// Whether it is set to something other than `none` or `auto`.
    pub fn is_used(&self, property: Property) -> bool {
        self.has(property) && !matches!(self.word(property), "none" | "auto")
    }
}

pub struct Cascade<'c> {
    /// It may change from one element to the next.
    pub sheet: &'c Sheet,
    budget: &'c Budget,
    is_quirky: bool,
    layer_ranks: Vec<usize>,
    /// Of the names of the open elements.
    ancestors: Box<BloomFilter>,
    hashes: Vec<u32>,
    caches: SelectorCaches,
    open: Vec<Level<'c>>,
    /// The depths of the open elements that declare custom properties.
    with_variables: Vec<usize>,
}

struct Level<'c> {
    first_hash: usize,
    /// With those for its pseudo-elements, from the weakest on.
    rules: Vec<&'c Rule>,
    inline: Option<Rc<Block>>,
    declared: Rc<Declared>,
}

impl Level<'_> {
    /// The page's declarations, from the weakest on.
    fn tiers(&self, pseudo: Option<Pseudo>) -> Vec<&Declarations> {
        let rules = || self.rules.iter().filter(|rule| rule.pseudo == pseudo);
        let inline = if pseudo.is_none() { self.inline.as_deref() } else { None };
        let mut tiers: Vec<_> = rules().map(|rule| &rule.block.normal).chain(inline.map(|own| &own.normal)).collect();
        // Among important declarations the order of layers is reversed.
        let important: Vec<_> = rules().filter(|rule| !rule.block.important.is_empty()).collect();
        let layers = important.chunk_by(|one, other| one.layer == other.layer).rev();
        tiers.extend(layers.flatten().map(|rule| &rule.block.important).chain(inline.map(|own| &own.important)));
        tiers
    }

    fn important_count(&self, pseudo: Option<Pseudo>) -> usize {
        self.rules.iter().filter(|rule| rule.pseudo == pseudo && !rule.block.important.is_empty()).count()
            + usize::from(pseudo.is_none() && self.inline.is_some())
    }
}

impl<'c> Cascade<'c> {
    pub fn new(sheet: &'c Sheet, budget: &'c Budget, is_quirky: bool) -> Self {
        Self {
            sheet,
            budget,
            is_quirky,
            layer_ranks: sheet.layer_ranks(),
            ancestors: Box::default(),
            hashes: Vec::new(),
            caches: SelectorCaches::default(),
            open: Vec::new(),
            with_variables: Vec::new(),
        }
    }

    /// `hints` are what the element's attributes stand for, and `defaults` the browser's own.
    pub fn enter(&mut self, node: Node, inline: Option<Rc<Block>>, hints: &Block, defaults: &Block) -> Rc<Declared> {
        let first_hash = self.hashes.len();
        let rules = if self.sheet.rules.is_empty() { Vec::new() } else { self.matching(node) };
        self.hashes[first_hash..].iter().for_each(|hash| self.ancestors.insert_hash(hash & BLOOM_HASH_MASK));
        let is_plain = rules.is_empty() && inline.is_none() && hints.is_empty() && defaults.is_empty();
        let parent = self.open.last().map(|parent| parent.declared.clone()).unwrap_or_default();
        self.open.push(Level { first_hash, rules, inline, declared: parent.clone() });
        if is_plain && parent.is_empty() {
            return parent;
        }
        let depth = self.open.len() - 1;
        let declared = Rc::new(self.resolve(None, &parent, [hints, defaults]));
        if self.open[depth].tiers(None).iter().any(|tier| !tier.variables.is_empty()) {
            self.with_variables.push(depth);
        }
        self.open[depth].declared = declared.clone();
        declared
    }

    pub fn leave(&mut self) {
        if let Some(level) = self.open.pop() {
            self.hashes.drain(level.first_hash..).for_each(|hash| self.ancestors.remove_hash(hash & BLOOM_HASH_MASK));
            self.with_variables.pop_if(|depth| *depth == self.open.len());
        }
    }

    /// For a pseudo-element of the innermost open element, if it has one.
    pub fn pseudo(&self, pseudo: Pseudo) -> Option<Declared> {
        let level = self.open.last()?;
        let has_content = |own: &Declarations| own.list.iter().any(|own| own.property == Property::Content);
        let needs_content = matches!(pseudo, Pseudo::Before | Pseudo::After);
        let mut blocks = level.rules.iter().filter(|rule| rule.pseudo == Some(pseudo)).map(|rule| &rule.block);
        let exists = blocks.any(|block| !needs_content || has_content(&block.normal) || has_content(&block.important));
        exists.then(|| self.resolve(Some(pseudo), &level.declared, [&Block::default(); 2]))
    }

    fn matching(&mut self, node: Node) -> Vec<&'c Rule> {
        let (sheet, budget, first_hash) = (self.sheet, self.budget, self.hashes.len());
        let classes = node.attribute("class").unwrap_or_default().split_ascii_whitespace();
        self.hashes.extend(classes.chain(node.attribute("id")).chain([node.name(), node.namespace()]).map(hash));
        let mut keys = self.hashes[first_hash..].to_vec();
        if sheet.has_attribute_keys {
            keys.extend(node.attribute_names().map(hash));
        }
        keys.sort_unstable();
        keys.dedup();
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut self.caches,
            if self.is_quirky { QuirksMode::Quirks } else { QuirksMode::NoQuirks },
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        let mut matched = Vec::new();
        for list in keys.iter().filter_map(|key| sheet.by_key.get(key)).chain([&sheet.keyless]) {
            for &index in if budget.spend(list.len()) { &list[..] } else { &[] } {
                let rule = &sheet.rules[index as usize];
                let element = Element { node, budget, toll: 1 + rule.size / COMPONENTS_IN_STEP };
                if selector_may_match(&rule.hashes, &self.ancestors)
                    && budget.spend(element.toll)
                    && matches_selector(&rule.selector, rule.offset, None, element, &mut context)
                    && !rule.block.is_empty()
                {
                    matched.push((self.layer_ranks[rule.layer], rule.selector.specificity(), index));
                }
            }
        }
        if budget.is_spent() {
            // They may hold answers from a tree that ended early.
            self.caches = SelectorCaches::default();
            return Vec::new();
        }
        matched.sort_unstable();
        matched.into_iter().map(|(.., index)| &sheet.rules[index as usize]).collect()
    }

    fn resolve(&self, pseudo: Option<Pseudo>, parent: &Declared, [hints, defaults]: [&Block; 2]) -> Declared {
        let Some(level) = self.open.last() else { return Declared::default() };
        let mut tiers = level.tiers(pseudo);
        let apply = |tiers: &[&Declarations]| {
            let mut resolver = Resolver { cascade: self, tiers, parent, scopes: None, own: Declared::default() };
            let mut reverted = 0;
            for tier in tiers.iter().rev().chain([&&hints.normal]) {
                self.budget.spend(tier.list.len() / COMPONENTS_IN_STEP);
                tier.list.iter().for_each(|declaration| reverted |= resolver.apply(declaration));
            }
            resolver.own.decided &= !reverted;
            resolver.own.by_browser = !resolver.own.decided;
            defaults.normal.list.iter().for_each(|declaration| _ = resolver.apply(declaration));
            resolver.own
        };
        let own = apply(&tiers);
        if !own.has(Property::AnimationName) {
            return own;
        }
        let frames = commas(own.get(Property::AnimationName)).take(DEEPEST).enumerate().filter_map(|(index, name)| {
            let [Value::Word(name) | Value::Text(name)] = name else { return None };
            self.sheet.keyframes.get(&*name.to_ascii_lowercase())?.at_rest(&own, index)
        });
        let place = tiers.len() - level.important_count(pseudo);
        tiers.splice(place..place, frames);
        apply(&tiers)
    }
}

/// Takes an element's declarations from the strongest on.
struct Resolver<'r> {
    cascade: &'r Cascade<'r>,
    tiers: &'r [&'r Declarations],
    parent: &'r Declared,
    scopes: Option<Vec<(usize, &'r Declarations)>>,
    own: Declared,
}

impl Resolver<'_> {
    /// Gives the property's bit if it goes back to the browser's own value.
    fn apply(&mut self, declaration: &Declaration) -> u128 {
        let (property, bit) = (declaration.property, 1 << declaration.property as u8);
        if self.own.decided & bit != 0 {
            return 0;
        }
        let value = match &declaration.pending {
            Some(name) => self.substituted(name, declaration),
            None => Some(declaration.value.clone()),
        };
        let keyword = value.as_ref().map_or("unset", |value| if let [only] = &**value { only.word() } else { "" });
        let reverts = keyword == "revert";
        let value = match keyword {
            "revert-layer" => return 0,
            "revert" => None,
            "inherit" | "unset" if property.is_inherited() => None,
            "inherit" => self.parent.values(property).cloned(),
            "initial" | "unset" => property.initial(),
            _ => value,
        };
        self.own.decided |= bit;
        if let Some(value) = value {
            self.cascade.budget.spend(value.len() / COMPONENTS_IN_STEP);
            self.own.present |= bit;
            self.own.values.push((property, value));
        }
        if reverts { bit } else { 0 }
    }

    fn substituted(&mut self, name: &str, declaration: &Declaration) -> Option<Values> {
        let Cascade { open, with_variables, sheet, budget, .. } = self.cascade;
        let scopes = self.scopes.get_or_insert_with(|| {
            let above = with_variables.iter().map(|&depth| (depth, open[depth].tiers(None)));
            let all = above.chain([(open.len(), self.tiers.to_vec())]);
            let all = all.flat_map(|(depth, tiers)| tiers.into_iter().map(move |tier| (depth, tier)));
            all.filter(|(_, tier)| budget.spend(1) && !tier.variables.is_empty()).collect()
        });
        let mut variables = Variables { scopes, registered: &sheet.registered, budget, open: Vec::new() };
        let value = variables.substitute(&declaration.value, open.len(), 0)?;
        let longhands = properties::expand(name, &value, false)?;
        longhands.into_iter().find(|own| own.0 == declaration.property).map(|own| own.1)
    }
}
