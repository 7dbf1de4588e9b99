//! Declarative shadow roots: a host shows its template, whose slots show the host's own children.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::Node;

/// Besides custom elements.
const HOSTS: &str = "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span";

/// By the nodes' indexes.
#[derive(Default)]
pub struct Shadows<'t> {
    pub roots: Vec<Node<'t>>,
    /// What hosts and slots have in place of their own children.
    children: FxHashMap<u32, Vec<Node<'t>>>,
    /// Children that no slot takes, and what a filled slot has of its own.
    undrawn: FxHashSet<u32>,
    /// Where a node's styles come from, if not from where its parent's do: a root, or else the page.
    scopes: FxHashMap<u32, Option<u32>>,
}

/// Nodes in the order in which they are drawn.
pub enum Children<'t> {
    Siblings(Option<Node<'t>>),
    Listed(std::vec::IntoIter<Node<'t>>),
}

impl<'t> Iterator for Children<'t> {
    type Item = Node<'t>;

    fn next(&mut self) -> Option<Node<'t>> {
        match self {
            Self::Siblings(next) => std::mem::replace(next, next.and_then(Node::next_sibling)),
            Self::Listed(nodes) => nodes.next(),
        }
    }
}

impl<'t> Shadows<'t> {
    pub fn of(page: Node<'t>) -> Self {
        let (mut shadows, mut trees) = (Self::default(), vec![page]);
        while let Some(tree) = trees.pop() {
            for root in own_nodes(tree).filter(|node| is_root(*node)) {
                let is_first = root.parent().is_some_and(|host| !shadows.children.contains_key(&host.index()));
                if is_first {
                    shadows.attach(root, (tree.index() != page.index()).then_some(tree.index()));
                    trees.push(root);
                }
            }
        }
        shadows
    }

    /// `scope` is that of its host.
    fn attach(&mut self, root: Node<'t>, scope: Option<u32>) {
        let mut slots = FxHashMap::default();
        for slot in own_nodes(root).filter(|node| node.name() == "slot") {
            slots.entry(slot.any_attribute("name").unwrap_or_default()).or_insert((slot, Vec::new()));
        }
        let (Some(host), mut own) = (root.parent(), vec![root]) else { return };
        for child in host.children().filter(|child| child.index() != root.index()) {
            match slots.get_mut(child.any_attribute("slot").unwrap_or_default()) {
                Some((_, taken)) => {
                    taken.push(child);
                    self.scopes.insert(child.index(), scope);
                }
                None => {
                    own.push(child);
                    self.undrawn.insert(child.index());
                }
            }
        }
        for (slot, mut taken) in slots.into_values().filter(|(_, taken)| !taken.is_empty()) {
            self.undrawn.extend(slot.children().map(Node::index));
            taken.extend(slot.children());
            self.children.insert(slot.index(), taken);
        }
        self.children.insert(host.index(), own);
        self.scopes.insert(root.index(), Some(root.index()));
        self.roots.push(root);
    }

    pub fn children(&self, node: Node<'t>) -> Children<'t> {
        match self.children.get(&node.index()) {
            Some(listed) => Children::Listed(listed.clone().into_iter()),
            None => Children::Siblings(node.first_child()),
        }
    }

    pub fn is_undrawn(&self, node: Node) -> bool {
        let is_root = || self.scopes.get(&node.index()) == Some(&Some(node.index()));
        self.undrawn.contains(&node.index()) || (node.name() == "template" && !is_root())
    }

    /// The root whose styles apply to `node`, where those of `outer` apply to what it is drawn in.
    pub fn scope(&self, node: Node, outer: Option<u32>) -> Option<u32> {
        self.scopes.get(&node.index()).copied().unwrap_or(outer)
    }
}

fn own_nodes(tree: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    tree.descendants(|node| node.name() != "template")
}

fn is_root(node: Node) -> bool {
    let is_host = |host: Node| host.name().contains('-') || HOSTS.split(' ').any(|name| name == host.name());
    node.name() == "template"
        && matches!(node.any_attribute("shadowrootmode"), Some("open" | "closed"))
        && node.parent().is_some_and(is_host)
}

/// A shadow tree's rules in plain selectors. Its template stands for the host's box, and a slot for what it shows.
pub fn flattened(css: &str) -> String {
    let rewrites =
        [(":host(", ":is(", ") > template"), ("::slotted(", "slot:is(*, ", ")"), ("::part(", " [part~=", "]")];
    let rewrite = |css: String, (opening, start, end): (&str, &str, &str)| {
        let mut pieces = css.split(opening);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |done, piece| {
            let (argument, rest) = piece.split_once(')').unwrap_or((piece, ""));
            done + start + argument + end + rest
        })
    };
    rewrites.into_iter().fold(css.replace("slot::slotted(", "::slotted("), rewrite).replace(":host", "template")
}
