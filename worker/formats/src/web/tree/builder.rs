//! Fills a tree as html5ever's tree builder says.

use std::borrow::Cow;
use std::cell::{Ref, RefCell};

use html5ever::interface::{ElemName, ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, LocalName, Namespace, QualName};
use rustc_hash::FxHashMap;

use super::{Content, DOCUMENT, Item, Name, Node, Tree};
use crate::web::push_sparingly;

const ATTRIBUTE_BYTES_LIKE_NODE: usize = 16;

pub struct Builder(RefCell<Growing>);

struct Growing {
    tree: Tree,
    last_children: Vec<u32>,
    name_numbers: FxHashMap<Name, u16>,
    attribute_bytes: usize,
}

impl Growing {
    fn node(&self, index: u32) -> Node<'_> {
        Node { tree: &self.tree, index }
    }

    fn item(&mut self, index: u32) -> &mut Item {
        &mut self.tree.items[index as usize]
    }

    fn add(&mut self, content: Content) -> u32 {
        push_sparingly(&mut self.tree.items, Item { content, ..Item::default() });
        push_sparingly(&mut self.last_children, DOCUMENT);
        self.tree.items.len() as u32 - 1
    }

    fn add_text(&mut self, text: &str) -> u32 {
        let Tree { text: all, text_bounds, .. } = &mut self.tree;
        let number = text_bounds.len() as u32 - 1;
        all.push_str(text);
        push_sparingly(text_bounds, u32::try_from(all.len()).expect("a page has under 4 GiB of text"));
        self.add(Content::Text(number))
    }

    fn element(&mut self, name: Name, attributes: impl IntoIterator<Item = (LocalName, StrTendril)>) -> Content {
        let Tree { names, attributes: all, .. } = &mut self.tree;
        let name = *self.name_numbers.entry(name).or_insert_with_key(|name| {
            names.push(name.clone());
            u16::try_from(names.len() - 1).expect("the parser bounds the names")
        });
        let first = all.len();
        attributes.into_iter().for_each(|attribute| push_sparingly(all, attribute));
        let attribute_count = u8::try_from(all.len() - first).expect("the parser joins the rarer attributes");
        Content::Element { name, attribute_count, first_attribute: first as u32 }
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
        *(if right == DOCUMENT { &mut self.last_children[parent as usize] } else { &mut self.item(right).previous }) =
            left;
    }

    fn insert(&mut self, parent: u32, before: u32, child: NodeOrText<u32>) {
        let child = match child {
            NodeOrText::AppendNode(node) => node,
            NodeOrText::AppendText(text) if text.trim_ascii().is_empty() && self.is_table_frame(parent) => return,
            NodeOrText::AppendText(text) => self.add_text(&text),
        };
        self.detach(child);
        let previous =
            if before == DOCUMENT { self.last_children[parent as usize] } else { self.item(before).previous };
        self.item(child).parent = parent;
        self.join(parent, previous, child);
        self.join(parent, child, before);
    }

    /// The blanks between cells would be a third of a large table's nodes.
    fn is_table_frame(&self, index: u32) -> bool {
        matches!(self.node(index).name(), "tr" | "tbody")
    }
}

impl Builder {
    pub fn new() -> Self {
        let tree = Tree {
            items: vec![Item::default()],
            names: Vec::new(),
            text: String::new(),
            text_bounds: vec![0],
            attributes: Vec::new(),
            is_quirky: false,
        };
        let name_numbers = FxHashMap::default();
        Self(RefCell::new(Growing { tree, last_children: vec![DOCUMENT], name_numbers, attribute_bytes: 0 }))
    }

    /// The work that the tree stands for, in nodes.
    pub fn weight(&self) -> usize {
        let growing = self.0.borrow();
        growing.tree.items.len() + growing.attribute_bytes / ATTRIBUTE_BYTES_LIKE_NODE
    }
}

#[derive(Debug)]
pub struct Borrowed<'t>(Ref<'t, Name>);

impl ElemName for Borrowed<'_> {
    fn ns(&self) -> &Namespace {
        &self.0.0
    }

    fn local_name(&self) -> &LocalName {
        &self.0.1
    }
}

impl TreeSink for Builder {
    type Handle = u32;
    type Output = Tree;
    type ElemName<'a> = Borrowed<'a>;

    fn finish(self) -> Tree {
        let mut tree = self.0.into_inner().tree;
        tree.items.shrink_to_fit();
        tree.text.shrink_to_fit();
        tree
    }

    fn get_document(&self) -> u32 {
        DOCUMENT
    }

    fn elem_name<'a>(&'a self, target: &'a u32) -> Borrowed<'a> {
        Borrowed(Ref::map(self.0.borrow(), |growing| {
            growing.node(*target).full_name().expect("the tree builder asks only about elements")
        }))
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> u32 {
        let mut growing = self.0.borrow_mut();
        growing.attribute_bytes += attributes.iter().map(|own| own.value.len()).sum::<usize>();
        let attributes = attributes.into_iter().map(|own| (own.name.local, own.value));
        let element = growing.element(Name(name.ns, name.local), attributes);
        growing.add(element)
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
        let mut growing = self.0.borrow_mut();
        let parent = growing.item(*sibling).parent;
        growing.insert(parent, *sibling, child);
    }

    fn append_based_on_parent_node(&self, element: &u32, previous: &u32, child: NodeOrText<u32>) {
        let has_parent = self.0.borrow_mut().item(*element).parent != DOCUMENT;
        if has_parent { self.append_before_sibling(element, child) } else { self.append(previous, child) }
    }

    fn add_attrs_if_missing(&self, target: &u32, more: Vec<Attribute>) {
        let mut growing = self.0.borrow_mut();
        let node = growing.node(*target);
        let missing = more.into_iter().filter(|new| node.attribute(&new.name.local).is_none());
        let mut all: Vec<_> = missing.map(|new| (new.name.local, new.value)).collect();
        if let Some(name) = node.full_name().filter(|_| !all.is_empty()).cloned() {
            all.extend_from_slice(node.attributes());
            growing.item(*target).content = growing.element(name, all);
        }
    }

    fn remove_from_parent(&self, target: &u32) {
        self.0.borrow_mut().detach(*target);
    }

    fn reparent_children(&self, node: &u32, new_parent: &u32) {
        let mut growing = self.0.borrow_mut();
        while let child @ 1.. = growing.item(*node).first {
            growing.insert(*new_parent, DOCUMENT, NodeOrText::AppendNode(child));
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
        self.0.borrow_mut().tree.is_quirky = mode == QuirksMode::Quirks;
    }
}
