//! An XFA form's data, and the rules by which the parts of its template find theirs.

use docmoat_model::xml::{Node, NodeId};
use rustc_hash::FxHashMap;

/// A reference has no more steps than this.
const MOST_STEPS: usize = 32;

pub struct Data<'t> {
    /// The element that holds all data.
    root: Node<'t>,
    /// Each element's children of one name, and how many of them are bound.
    children: FxHashMap<(NodeId, &'t str), (Vec<Node<'t>>, usize)>,
    first_named: FxHashMap<&'t str, Node<'t>>,
}

impl<'t> Data<'t> {
    pub fn new(root: Node<'t>) -> Self {
        let mut data = Self { root, children: FxHashMap::default(), first_named: FxHashMap::default() };
        for parent in std::iter::once(root).chain(root.descendants()) {
            data.first_named.entry(parent.local_name()).or_insert(parent);
            for child in parent.children() {
                data.children.entry((parent.id(), child.local_name())).or_default().0.push(child);
            }
        }
        data
    }

    pub fn record(&self) -> Option<Node<'t>> {
        self.root.children().next()
    }

    /// The data of up to `most` instances of a template's `part`. `scopes` are the data of the subforms around it.
    pub fn bind(&mut self, part: Node<'t>, scopes: &[Node<'t>], most: usize) -> Vec<Node<'t>> {
        let (bind, name) = (part.child("bind"), part.keyword("name").unwrap_or_default());
        match bind.and_then(|bind| bind.keyword("match")) {
            Some("none") => Vec::new(),
            Some("global") => self.first_named.get(name).into_iter().copied().collect(),
            Some("dataRef") => {
                bind.and_then(|bind| self.follow(bind.keyword("ref")?, *scopes.last()?, most)).unwrap_or_default()
            }
            _ => scopes.iter().rev().find_map(|scope| self.take(*scope, name, most)).unwrap_or_default(),
        }
    }

    /// The next children of this name that nothing is bound to.
    fn take(&mut self, parent: Node<'t>, name: &'t str, most: usize) -> Option<Vec<Node<'t>>> {
        let (all, bound) = self.children.get_mut(&(parent.id(), name))?;
        let taken: Vec<Node> = all[*bound..].iter().take(most).copied().collect();
        *bound += taken.len();
        (!taken.is_empty()).then_some(taken)
    }

    /// What a reference such as `$record.order.item[*]` leads to.
    fn follow(&mut self, reference: &'t str, scope: Node<'t>, most: usize) -> Option<Vec<Node<'t>>> {
        let (start, path) = match reference.split_once('.').unwrap_or((reference, "")) {
            ("$", path) => (scope, path),
            ("$record", path) => (self.record()?, path),
            ("$data" | "!data", path) => (self.root, path),
            _ => (scope, reference),
        };
        let mut found = vec![start];
        for step in path.split_terminator('.').take(MOST_STEPS) {
            let (name, index) =
                step.split_once('[').map_or((step, "0"), |(name, rest)| (name, rest.trim_end_matches(']')));
            found = match index {
                "*" => self.take(found[0], name, most)?,
                _ => vec![*self.children.get(&(found[0].id(), name))?.0.get(index.parse::<usize>().ok()?)?],
            };
        }
        Some(found)
    }
}
