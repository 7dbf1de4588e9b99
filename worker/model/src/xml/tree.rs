//! An element with its content, as a flat list of ranges in the text that it was read from.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::escape;
use quick_xml::events::attributes::Attributes;

use super::Ns;
use super::namespace::Prefixes;

#[derive(Default)]
pub struct Tree {
    pub(super) text: String,
    /// Where in `text` the items' offsets count from.
    pub(super) base: usize,
    /// In document order.
    pub(super) items: Vec<Item>,
    pub(super) prefixes: Prefixes,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Element,
    Text,
    Literal,
}

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub kind: Kind,
    pub namespace: Ns,
    /// Where the local name or the text starts.
    pub start: u32,
    pub attributes: u32,
    pub end: u32,
    /// The index that follows this item's content.
    pub after: u32,
}

impl Item {
    pub fn text(kind: Kind, start: u32, end: u32) -> Self {
        Self { kind, namespace: Ns::Other, start, attributes: end, end, after: 0 }
    }
}

/// Expands character references and XML's own five entities. Any other stands as it is written.
#[inline]
pub fn unescape(text: &str) -> Cow<'_, str> {
    escape::unescape(text).unwrap_or_else(|_| {
        let starts = text.match_indices('&').map(|(start, _)| start);
        let pieces = [0].into_iter().chain(starts.clone()).zip(starts.chain([text.len()]));
        let piece = |(start, end)| match &text[start..end] {
            piece if let Some(rest) = piece.strip_prefix("&#0;") => rest.into(),
            piece => escape::unescape(piece).unwrap_or(piece.into()),
        };
        pieces.map(piece).collect::<String>().into()
    })
}

/// Text as it must be written in an element or an attribute.
pub fn escaped(text: &str) -> Cow<'_, str> {
    escape::escape(text)
}

/// Each attribute's name and value as they are written.
#[inline]
pub(super) fn attributes(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut all = Attributes::new(text, 0);
    all.with_checks(false);
    all.filter_map(|attribute| {
        let attribute = attribute.ok()?;
        if let Cow::Borrowed(value) = attribute.value { Some((attribute.key.0, value)) } else { None }
    })
}

impl Tree {
    #[inline]
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    /// The element that [`Node::id`] gave `id` for.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, index: id.0 }
    }

    #[inline]
    fn slice(&self, start: u32, end: u32) -> &str {
        &self.text[self.base + start as usize..self.base + end as usize]
    }

    #[inline]
    fn characters(&self, item: &Item) -> Cow<'_, str> {
        let text = self.slice(item.start, item.end);
        if item.kind == Kind::Literal { Cow::Borrowed(text) } else { unescape(text) }
    }
}

/// An element. Lookups below a known element go by local name alone.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    index: usize,
}

/// A node's place in its tree, to keep beside the tree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(usize);

/// A part of mixed content.
pub enum Piece<'t> {
    Element(Node<'t>),
    Text(Cow<'t, str>),
}

impl<'t> Node<'t> {
    #[inline]
    fn item(self) -> &'t Item {
        &self.tree.items[self.index]
    }

    #[inline]
    pub fn name(self) -> (Ns, &'t str) {
        (self.item().namespace, self.local_name())
    }

    #[inline]
    pub fn local_name(self) -> &'t str {
        self.tree.slice(self.item().start, self.item().attributes)
    }

    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    /// Its name with its prefix.
    pub fn written_name(self) -> &'t str {
        let (item, before) = (self.item(), self.tree.slice(0, self.item().start));
        self.tree.slice(before.rfind('<').map_or(item.start, |bracket| bracket as u32 + 1), item.attributes)
    }

    /// Each attribute's name with its prefix, and its value with its references unexpanded.
    pub fn written_attributes(self) -> impl Iterator<Item = (&'t str, &'t str)> {
        attributes(self.tree.slice(self.item().attributes, self.item().end))
    }

    /// Appends it as XML, with all its content.
    pub fn write_to(self, out: &mut String) {
        let name = self.written_name();
        out.extend(["<", name, self.tree.slice(self.item().attributes, self.item().end), ">"]);
        for piece in self.pieces() {
            match piece {
                Piece::Element(child) => child.write_to(out),
                Piece::Text(text) => out.push_str(&escaped(&text)),
            }
        }
        out.extend(["</", name, ">"]);
    }

    /// About how many bytes it takes in the part.
    pub fn size(self) -> u64 {
        (self.tree.items[self.item().after as usize - 1].end - self.item().start).into()
    }

    /// What `prefix` stands for in this part.
    pub fn namespace_of(self, prefix: &str) -> Ns {
        self.tree.prefixes.get(prefix.as_bytes())
    }

    /// The attribute of this local name, unless it is a relationship's id.
    pub fn attribute(self, name: &str) -> Option<Cow<'t, str>> {
        self.find_attribute(name, |namespace| namespace != Ns::Relationships).map(unescape)
    }

    /// An attribute as it is written, which is quicker and enough for keywords, numbers and ids.
    pub fn keyword(self, name: &str) -> Option<&'t str> {
        self.find_attribute(name, |namespace| namespace != Ns::Relationships)
    }

    /// An attribute such as `r:id` or `r:embed`.
    pub fn relationship(self, name: &str) -> Option<&'t str> {
        self.find_attribute(name, |namespace| namespace == Ns::Relationships)
    }

    /// Whether any element within has such an attribute.
    pub fn holds_relationships(self) -> bool {
        let is_one = |name: &str| name.split_once(':').is_some_and(|it| self.namespace_of(it.0) == Ns::Relationships);
        let may_have_one = |node: &Self| self.tree.slice(node.item().attributes, node.item().end).contains(':');
        self.descendants().filter(may_have_one).any(|node| node.written_attributes().any(|(name, _)| is_one(name)))
    }

    pub fn number<T: FromStr>(self, name: &str) -> Option<T> {
        self.keyword(name)?.trim_ascii().parse().ok()
    }

    pub fn flag(self, name: &str) -> Option<bool> {
        self.keyword(name).map(|value| !matches!(value, "0" | "false" | "off" | "f" | "False"))
    }

    #[inline]
    fn find_attribute(self, name: &str, accepts: impl Fn(Ns) -> bool) -> Option<&'t str> {
        let is_wanted = |written: &str| match written.as_bytes().strip_suffix(name.as_bytes()) {
            Some([]) => accepts(Ns::Other),
            Some([prefix @ .., b':']) => prefix != b"xmlns" && accepts(self.tree.prefixes.get(prefix)),
            _ => false,
        };
        attributes(self.tree.slice(self.item().attributes, self.item().end))
            .find(|(written, _)| is_wanted(written))
            .map(|(_, value)| value)
    }

    #[inline]
    fn content(self) -> impl Iterator<Item = Self> + Clone {
        let (mut index, end) = (self.index + 1, self.item().after as usize);
        std::iter::from_fn(move || {
            let node = (index < end).then_some(Self { index, ..self })?;
            index = node.item().after as usize;
            Some(node)
        })
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.content().filter(|node| node.item().kind == Kind::Element)
    }

    pub fn children_named(self, name: &'t str) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |node| node.local_name() == name)
    }

    #[inline]
    pub fn child(self, name: &str) -> Option<Self> {
        self.children().find(|node| node.local_name() == name)
    }

    /// The element that these names lead down to.
    pub fn at(self, path: &[&str]) -> Option<Self> {
        path.iter().try_fold(self, |node, name| node.child(name))
    }

    /// Every element within, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let nodes = (self.index + 1..self.item().after as usize).map(move |index| Self { index, ..self });
        nodes.filter(|node| node.item().kind == Kind::Element)
    }

    pub fn descendant(self, name: &str) -> Option<Self> {
        self.descendants().find(|node| node.local_name() == name)
    }

    /// The children and the text between them.
    pub fn pieces(self) -> impl Iterator<Item = Piece<'t>> {
        self.content().map(|node| match node.item().kind {
            Kind::Element => Piece::Element(node),
            _ => Piece::Text(node.tree.characters(node.item())),
        })
    }

    /// All the text within, at any depth.
    #[inline]
    pub fn text(self) -> Cow<'t, str> {
        let items = &self.tree.items[self.index + 1..self.item().after as usize];
        let mut texts = items.iter().filter(|item| item.kind != Kind::Element).map(|item| self.tree.characters(item));
        let first = texts.next().unwrap_or_default();
        texts.fold(first, |all, next| all + next)
    }
}
