//! A page's elements and text, as one list of linked nodes.

mod builder;

use html5ever::tendril::StrTendril;
use html5ever::{LocalName, Namespace, local_name, ns};

pub use self::builder::Builder;

/// The document's index. It is nobody's child or sibling, so there it stands for none.
const DOCUMENT: u32 = 0;
/// The attribute that holds all the rarer ones, whose names are not interned: each name and each value ends in a null.
pub const OTHER_ATTRIBUTES: LocalName = local_name!("data");

/// A large table has a node for every six bytes of its markup, so nodes are kept small.
pub struct Tree {
    items: Vec<Item>,
    names: Vec<Name>,
    /// All texts in a row, and where each starts and the last one ends.
    text: String,
    text_bounds: Vec<u32>,
    attributes: Vec<(LocalName, StrTendril)>,
    /// It has no modern doctype.
    pub is_quirky: bool,
}

#[derive(Clone, Copy, Default)]
struct Item {
    parent: u32,
    first: u32,
    previous: u32,
    next: u32,
    content: Content,
}

#[derive(Clone, Copy, Default)]
enum Content {
    #[default]
    None,
    /// By its place in `text_bounds`.
    Text(u32),
    Element {
        name: u16,
        attribute_count: u8,
        first_attribute: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Name(Namespace, LocalName);

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    index: u32,
}

impl Tree {
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: DOCUMENT }
    }

    pub fn node_count(&self) -> usize {
        self.items.len()
    }
}

impl<'t> Node<'t> {
    fn item(self) -> &'t Item {
        &self.tree.items[self.index as usize]
    }

    fn at(self, index: u32) -> Option<Self> {
        (index != DOCUMENT).then_some(Self { index, ..self })
    }

    fn full_name(self) -> Option<&'t Name> {
        if let Content::Element { name, .. } = self.item().content {
            self.tree.names.get(usize::from(name))
        } else {
            None
        }
    }

    /// In lower case. Empty for all but elements.
    pub fn name(self) -> &'t str {
        self.full_name().map_or("", |name| &name.1)
    }

    pub fn is_svg(self) -> bool {
        self.full_name().is_some_and(|name| name.0 == ns!(svg))
    }

    pub fn is_math(self) -> bool {
        self.full_name().is_some_and(|name| name.0 == ns!(mathml))
    }

    pub fn is_element(self) -> bool {
        matches!(self.item().content, Content::Element { .. })
    }

    pub fn namespace(self) -> &'t str {
        self.full_name().map_or("", |name| &name.0)
    }

    pub fn index(self) -> u32 {
        self.index
    }

    /// Something that lies at an address of its own.
    pub fn identity(self) -> &'t u32 {
        &self.item().parent
    }

    pub fn as_text(self) -> Option<&'t str> {
        let Content::Text(number) = self.item().content else { return None };
        let bounds = &self.tree.text_bounds[number as usize..];
        Some(&self.tree.text[bounds[0] as usize..bounds[1] as usize])
    }

    fn attributes(self) -> &'t [(LocalName, StrTendril)] {
        let Content::Element { attribute_count, first_attribute, .. } = self.item().content else { return &[] };
        &self.tree.attributes[first_attribute as usize..][..attribute_count.into()]
    }

    pub fn known_attributes(self) -> impl Iterator<Item = (&'t str, &'t str)> {
        self.attributes().iter().filter(|own| own.0 != OTHER_ATTRIBUTES).map(|own| (&*own.0, &*own.1))
    }

    fn all_attributes(self) -> impl Iterator<Item = (&'t str, &'t str)> {
        let others = self.attributes().iter().find(|own| own.0 == OTHER_ATTRIBUTES);
        let mut others = others.map_or("", |own| &own.1).split('\0');
        self.known_attributes().chain(std::iter::from_fn(move || Some((others.next()?, others.next()?))))
    }

    pub fn attribute_names(self) -> impl Iterator<Item = &'t str> {
        self.all_attributes().map(|own| own.0)
    }

    pub fn attribute_bytes(self) -> usize {
        self.attributes().iter().map(|own| own.1.len()).sum()
    }

    /// Slower than [`Node::attribute`], and finds the rarer ones too.
    pub fn any_attribute(self, name: &str) -> Option<&'t str> {
        self.all_attributes().find(|own| own.0.eq_ignore_ascii_case(name)).map(|own| own.1)
    }

    /// One of those that the parser knows by name.
    pub fn attribute(self, name: &str) -> Option<&'t str> {
        self.attributes().iter().find(|attribute| &*attribute.0 == name).map(|attribute| &*attribute.1)
    }

    pub fn has(self, name: &str, value: &str) -> bool {
        self.attribute(name).is_some_and(|own| own.trim().eq_ignore_ascii_case(value))
    }

    pub fn number<T: std::str::FromStr>(self, name: &str) -> Option<T> {
        self.attribute(name)?.trim().parse().ok()
    }

    pub fn parent(self) -> Option<Self> {
        self.at(self.item().parent)
    }

    pub fn first_child(self) -> Option<Self> {
        self.at(self.item().first)
    }

    pub fn next_sibling(self) -> Option<Self> {
        self.at(self.item().next)
    }

    pub fn previous_sibling(self) -> Option<Self> {
        self.at(self.item().previous)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.first_child(), |child| child.next_sibling())
    }

    /// Its children but for blanks and comments.
    pub fn contents(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.as_text().map_or(child.is_element(), |text| !text.trim().is_empty()))
    }

    /// Every node within, in order, without the content of those that `enters` refuses.
    pub fn descendants(self, enters: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        std::iter::successors(self.first_child(), move |&node| {
            let upward = std::iter::successors(Some(node), |node| node.parent());
            let after = || upward.take_while(|node| node.index != self.index).find_map(Self::next_sibling);
            if enters(node) { node.first_child().or_else(after) } else { after() }
        })
    }

    /// The text of its own children, as for a title or a style sheet.
    pub fn own_text(self) -> String {
        self.children().filter_map(Self::as_text).collect()
    }
}
