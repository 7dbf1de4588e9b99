//! A page as a flat list of its parts, each with the amount of visible text within it.

use std::hash::BuildHasher;
use std::ops::{AddAssign, Range};

use rustc_hash::FxBuildHasher;

use crate::web::look::Display;
use crate::web::shadow::Shadows;
use crate::web::sight::Sight;
use crate::web::tables::Table;
use crate::web::tree::{Node, Tree};

/// A block with this many letters outside links is prose: labels and menu items are shorter than a sentence.
pub const SENTENCE: u32 = 60;
pub const MOST: f32 = 0.5;
/// From here on, scripts have a character for a syllable or a word, which says as much as this many letters.
const FIRST_SYLLABIC: char = '\u{2E80}';
const LETTERS_IN_SYLLABLE: u32 = 3;

/// In the order in which they are drawn, the document first.
pub struct Parts<'t> {
    pub all: Vec<Part<'t>>,
    /// By the nodes' indexes, the part that each is or lies in.
    pub of_nodes: Vec<u32>,
}

/// An element or a run of text. A table of data or a listing is one part, since half of one would mislead.
pub struct Part<'t> {
    pub node: Node<'t>,
    pub parent: usize,
    /// The index after its last descendant.
    pub end: usize,
    /// The block whose lines it is on, which may be itself.
    pub block: usize,
    pub within: Within,
    pub is_whole: bool,
    pub is_out: bool,
    /// Of its own text.
    pub letters: u32,
    /// For a block, the letters on its own lines: all of them, and those outside links.
    pub line_letters: u32,
    pub plain_letters: u32,
    /// For a block, a hash of those letters.
    pub wording: u64,
    /// Of all within it that is not out, as of the last [`Parts::tally`].
    pub sum: Sum,
}

/// What a part is, or lies in.
#[derive(Clone, Copy, Default)]
pub struct Within {
    pub link: bool,
    pub heading: bool,
    /// A `main` or an `article`.
    pub content: bool,
    pub quotation: bool,
}

/// Amounts of text are in letters.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub text: u32,
    pub prose: u32,
    pub linked: u32,
    pub links: u32,
    pub has_title: bool,
    pub has_main: bool,
}

impl AddAssign for Sum {
    fn add_assign(&mut self, other: Self) {
        self.text = self.text.saturating_add(other.text);
        self.prose = self.prose.saturating_add(other.prose);
        self.linked = self.linked.saturating_add(other.linked);
        self.links += other.links;
        self.has_title |= other.has_title;
        self.has_main |= other.has_main;
    }
}

/// Whether `part` is more than that share of `whole`.
pub fn exceeds(part: u32, share: f32, whole: u32) -> bool {
    part as f32 > share * whole as f32
}

pub fn is_main(element: Node) -> bool {
    element.name() == "main" || element.any_attribute("role") == Some("main")
}

pub fn is_heading(element: Node) -> bool {
    matches!(element.name(), "h1" | "h2" | "h3" | "h4" | "h5" | "h6")
}

pub fn letters(text: &str) -> u32 {
    let weight = |sign| if sign < FIRST_SYLLABIC { 1 } else { LETTERS_IN_SYLLABLE };
    text.chars().filter(|sign| !sign.is_whitespace()).map(weight).fold(0, u32::saturating_add)
}

/// The hash of a text that follows another, or follows 0.
pub fn wording(before: u64, text: &str) -> u64 {
    FxBuildHasher.hash_one((before, text.trim()))
}

impl<'t> Part<'t> {
    fn new(node: Node<'t>, parent: usize, block: usize, outer: Within) -> Self {
        let name = node.name();
        let within = Within {
            link: outer.link || (name == "a" && node.attribute("href").is_some()),
            heading: outer.heading || is_heading(node),
            content: outer.content || name == "article" || is_main(node),
            quotation: outer.quotation || name == "blockquote",
        };
        let (end, letters, line_letters, plain_letters, wording, sum) = Default::default();
        let (is_whole, is_out) = (false, false);
        Self { node, parent, end, block, within, is_whole, is_out, letters, line_letters, plain_letters, wording, sum }
    }
}

impl<'t> Parts<'t> {
    /// Concealed text counts for nothing, so that it cannot steer what is read.
    pub fn of(tree: &'t Tree, shadows: &Shadows<'t>, sight: &Sight) -> Self {
        let root = Part::new(tree.root(), 0, 0, Within::default());
        let mut parts = Self { all: vec![root], of_nodes: vec![0; tree.node_count()] };
        let mut open = vec![(0, shadows.children(tree.root()))];
        while let Some((holder, children)) = open.last_mut() {
            let holder = *holder;
            let Some(node) = children.next() else {
                parts.all[holder].end = parts.all.len();
                open.pop();
                continue;
            };
            let has_words = node.as_text().is_some_and(|text| !text.trim().is_empty());
            let is_drawn = !matches!(node.name(), "" | "head" | "script" | "style" | "title");
            let is_part = (has_words || is_drawn) && !parts.all[holder].is_whole;
            let index = if is_part { parts.add(node, holder, sight) } else { holder };
            parts.of_nodes[node.index() as usize] = index as u32;
            match node.as_text() {
                Some(text) if has_words && !sight.look(node).is_concealed() => parts.count(text, index),
                None if is_drawn && node.name() != "select" => open.push((index, shadows.children(node))),
                _ => {}
            }
        }
        parts.tally();
        parts
    }

    fn add(&mut self, node: Node<'t>, parent: usize, sight: &Sight) -> usize {
        let (index, outer) = (self.all.len(), &self.all[parent]);
        let is_whole = node.is_element() && (node.name() == "pre" || Table::of(node, sight).is_some());
        let is_block = is_whole || (node.is_element() && sight.look(node).display == Display::Block);
        let part = Part::new(node, parent, if is_block { index } else { outer.block }, outer.within);
        self.all.push(Part { is_whole, end: index + 1, ..part });
        index
    }

    fn count(&mut self, text: &str, index: usize) {
        let (part, letters) = (&mut self.all[index], letters(text));
        part.letters = part.letters.saturating_add(letters);
        let (plain, block) = (if part.within.link { 0 } else { letters }, part.block);
        let block = &mut self.all[block];
        block.line_letters = block.line_letters.saturating_add(letters);
        block.plain_letters = block.plain_letters.saturating_add(plain);
        block.wording = wording(block.wording, text);
    }

    /// Puts out all that lies in a part that is out, and sums up the rest.
    pub fn tally(&mut self) {
        for index in 0..self.all.len() {
            let is_out = self.all[index].is_out || self.all[self.all[index].parent].is_out;
            let is_prose = self.is_in_prose(index);
            let part = &mut self.all[index];
            let (text, is_link) = (if is_out { 0 } else { part.letters }, part.within.link && !part.is_whole);
            let (prose, linked) = (if is_prose && !is_link { text } else { 0 }, if is_link { text } else { 0 });
            part.sum = Sum { text, prose, linked, ..Sum::default() };
            part.is_out = is_out;
        }
        for index in (1..self.all.len()).rev() {
            let Part { node, parent, ref mut sum, .. } = self.all[index];
            if sum.text > 0 {
                sum.links += u32::from(node.name() == "a" && sum.linked > 0);
                sum.has_title |= node.name() == "h1";
                sum.has_main |= is_main(node);
                let sum = *sum;
                self.all[parent].sum += sum;
            }
        }
    }

    pub fn text_left(&self) -> u32 {
        self.all.iter().filter(|part| !part.is_out).map(|part| part.letters).fold(0, u32::saturating_add)
    }

    pub fn is_in_prose(&self, index: usize) -> bool {
        let block = &self.all[self.all[index].block];
        block.is_whole || block.plain_letters >= SENTENCE
    }

    /// The prose of a part itself, without that of its children.
    pub fn own_prose(&self, index: usize) -> u32 {
        if self.all[index].letters > 0 { self.all[index].sum.prose } else { 0 }
    }

    /// A part and all within it.
    pub fn span(&self, index: usize) -> Range<usize> {
        index..self.all[index].end
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let inside = move |child: usize| (child < self.all[index].end).then_some(child);
        std::iter::successors(inside(index + 1), move |&child| inside(self.all[child].end))
    }
}
