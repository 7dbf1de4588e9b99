//! A page's elements and text, as one list of linked nodes that html5ever's tree builder fills.

use std::borrow::Cow;
use std::cell::{Ref, RefCell};
use std::ops::Range;

use html5ever::interface::{ElemName, ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, LocalName, Namespace, QualName, local_name, ns};

/// The document's index. It is nobody's child or sibling, so there it stands for none.
const DOCUMENT: u32 = 0;
const ATTRIBUTE_BYTES_LIKE_NODE: usize = 16;
/// The attribute that holds all the rarer ones, whose names are not interned: each name and each value ends in a null.
pub const OTHER_ATTRIBUTES: LocalName = local_name!("data");

pub struct Tree {
    items: Vec<Item>,
    attributes: Vec<(LocalName, StrTendril)>,
    attribute_bytes: usize,
    /// It has no modern doctype.
    pub is_quirky: bool,
}

#[derive(Default)]
struct Item {
    parent: u32,
    first: u32,
    last: u32,
    previous: u32,
    next: u32,
    content: Content,
}

#[derive(Default)]
enum Content {
    #[default]
    None,
    Text(StrTendril),
    Element(Name, Range<u32>),
}

#[derive(Debug)]
pub struct Name(Namespace, LocalName);

impl ElemName for Borrowed<'_> {
    fn ns(&self) -> &Namespace {
        &self.0.0
    }

    fn local_name(&self) -> &LocalName {
        &self.0.1
    }
}

#[derive(Debug)]
pub struct Borrowed<'t>(Ref<'t, Name>);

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

    fn item(&mut self, index: u32) -> &mut Item {
        &mut self.items[index as usize]
    }

    fn add(&mut self, content: Content) -> u32 {
        self.items.push(Item { content, ..Item::default() });
        self.items.len() as u32 - 1
    }

    fn add_attributes(&mut self, attributes: impl IntoIterator<Item = (LocalName, StrTendril)>) -> Range<u32> {
        let start = self.attributes.len() as u32;
        self.attributes.extend(attributes);
        start..self.attributes.len() as u32
    }

    fn detach(&mut self, index: u32) {
        let Item { parent, previous, next, .. } = *self.item(index);
        if previous != DOCUMENT || self.item(parent).first == index {
            self.join(parent, previous, next);
        }
        let item = self.item(index);
        item.parent = DOCUMENT;
        item.previous = DOCUMENT;
        item.next = DOCUMENT;
    }

    /// Makes neighbours of two children of `parent`, either of which may be none.
    fn join(&mut self, parent: u32, left: u32, right: u32) {
        *(if left == DOCUMENT { &mut self.item(parent).first } else { &mut self.item(left).next }) = right;
        *(if right == DOCUMENT { &mut self.item(parent).last } else { &mut self.item(right).previous }) = left;
    }

    fn insert(&mut self, parent: u32, before: u32, child: NodeOrText<u32>) {
        let child = match child {
            NodeOrText::AppendNode(node) => node,
            NodeOrText::AppendText(text) if text.trim_ascii().is_empty() && self.is_table_frame(parent) => return,
            NodeOrText::AppendText(text) => self.add(Content::Text(text)),
        };
        self.detach(child);
        let previous = if before == DOCUMENT { self.item(parent).last } else { self.item(before).previous };
        self.item(child).parent = parent;
        self.join(parent, previous, child);
        self.join(parent, child, before);
    }

    /// The blanks between cells would be a third of a large table's nodes.
    fn is_table_frame(&self, index: u32) -> bool {
        matches!(Node { tree: self, index }.name(), "tr" | "tbody")
    }
}

impl<'t> Node<'t> {
    fn item(self) -> &'t Item {
        &self.tree.items[self.index as usize]
    }

    fn at(self, index: u32) -> Option<Self> {
        (index != DOCUMENT).then_some(Self { index, ..self })
    }

    /// In lower case. Empty for all but elements.
    pub fn name(self) -> &'t str {
        match &self.item().content {
            Content::Element(name, _) => &name.1,
            _ => "",
        }
    }

    pub fn is_svg(self) -> bool {
        matches!(&self.item().content, Content::Element(name, _) if name.0 == ns!(svg))
    }

    pub fn is_math(self) -> bool {
        matches!(&self.item().content, Content::Element(name, _) if name.0 == ns!(mathml))
    }

    pub fn is_element(self) -> bool {
        matches!(self.item().content, Content::Element(..))
    }

    pub fn namespace(self) -> &'t str {
        if let Content::Element(name, _) = &self.item().content { &name.0 } else { "" }
    }

    pub fn index(self) -> u32 {
        self.index
    }

    /// Something that lies at an address of its own.
    pub fn identity(self) -> &'t u32 {
        &self.item().parent
    }

    pub fn as_text(self) -> Option<&'t str> {
        match &self.item().content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    fn attributes(self) -> &'t [(LocalName, StrTendril)] {
        match &self.item().content {
            Content::Element(_, range) => &self.tree.attributes[range.start as usize..range.end as usize],
            _ => &[],
        }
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

pub struct Builder(RefCell<Tree>);

impl Builder {
    pub fn new() -> Self {
        Self(RefCell::new(Tree {
            items: vec![Item::default()],
            attributes: Vec::new(),
            attribute_bytes: 0,
            is_quirky: false,
        }))
    }

    /// The work that the tree stands for, in nodes.
    pub fn weight(&self) -> usize {
        let tree = self.0.borrow();
        tree.items.len() + tree.attribute_bytes / ATTRIBUTE_BYTES_LIKE_NODE
    }
}

impl TreeSink for Builder {
    type Handle = u32;
    type Output = Tree;
    type ElemName<'a> = Borrowed<'a>;

    fn finish(self) -> Tree {
        self.0.into_inner()
    }

    fn get_document(&self) -> u32 {
        DOCUMENT
    }

    fn elem_name<'a>(&'a self, target: &'a u32) -> Borrowed<'a> {
        Borrowed(Ref::map(self.0.borrow(), |tree| match &tree.items[*target as usize].content {
            Content::Element(name, _) => name,
            _ => unreachable!("the tree builder asks only about elements"),
        }))
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> u32 {
        let mut tree = self.0.borrow_mut();
        tree.attribute_bytes += attributes.iter().map(|own| own.value.len()).sum::<usize>();
        let attributes = tree.add_attributes(attributes.into_iter().map(|own| (own.name.local, own.value)));
        tree.add(Content::Element(Name(name.ns, name.local), attributes))
    }

    fn create_comment(&self, _: StrTendril) -> u32 {
        self.0.borrow_mut().add(Content::None)
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> u32 {
        self.create_comment(data)
    }

    fn append(&self, parent: &u32, child: NodeOrText<u32>) {
        self.0.borrow_mut().insert(*parent, DOCUMENT, child);
    }

    fn append_before_sibling(&self, sibling: &u32, child: NodeOrText<u32>) {
        let mut tree = self.0.borrow_mut();
        let parent = tree.item(*sibling).parent;
        tree.insert(parent, *sibling, child);
    }

    fn append_based_on_parent_node(&self, element: &u32, previous: &u32, child: NodeOrText<u32>) {
        let has_parent = self.0.borrow_mut().item(*element).parent != DOCUMENT;
        if has_parent { self.append_before_sibling(element, child) } else { self.append(previous, child) }
    }

    fn add_attrs_if_missing(&self, target: &u32, more: Vec<Attribute>) {
        let mut tree = self.0.borrow_mut();
        let node = Node { tree: &tree, index: *target };
        let missing = more.into_iter().filter(|new| node.attribute(&new.name.local).is_none());
        let mut all: Vec<_> = missing.map(|new| (new.name.local, new.value)).collect();
        if !all.is_empty() {
            all.extend_from_slice(node.attributes());
            let all = tree.add_attributes(all);
            if let Content::Element(_, own) = &mut tree.item(*target).content {
                *own = all;
            }
        }
    }

    fn remove_from_parent(&self, target: &u32) {
        self.0.borrow_mut().detach(*target);
    }

    fn reparent_children(&self, node: &u32, new_parent: &u32) {
        let mut tree = self.0.borrow_mut();
        while let child @ 1.. = tree.item(*node).first {
            tree.insert(*new_parent, DOCUMENT, NodeOrText::AppendNode(child));
        }
    }

    fn get_template_contents(&self, target: &u32) -> u32 {
        *target
    }

    fn same_node(&self, one: &u32, other: &u32) -> bool {
        one == other
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, mode: QuirksMode) {
        self.0.borrow_mut().is_quirky = mode == QuirksMode::Quirks;
    }
}
