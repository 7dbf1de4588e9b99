//! MathML within a page, each of whose elements has its own look, and the copies that typesetting libraries keep beside it.

use docmoat_model::math::Math;
use docmoat_model::{Job, Result};
use docmoat_protocol::Limit;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::sight::Sight;
use super::tree::Node;

/// Letters that one form of an equation may have beyond the other, as `mod` is spelled only when it is set.
const SPARE_LETTERS: usize = 6;
/// What only a picture shows is taken for an equation if it has no more letters in words than this.
const MOST_LETTERS_IN_WORDS: usize = 24;
const SHORTEST_WORD: usize = 4;

/// An equation that is out of sight as a whole is read as if it showed, so that it keeps its form.
pub fn read(math: Node, sight: &Sight, job: &Job) -> Result<Math> {
    let is_shown = !sight.look(math).is_unseen;
    construct(math, &|text| is_shown && sight.look(text).is_concealed(), job.limits.depth)
}

fn construct(element: Node, is_concealed: &dyn Fn(Node) -> bool, depth_left: u32) -> Result<Math> {
    let mut parts = Vec::new();
    for child in element.children() {
        match (child.as_text().map(str::trim_ascii), child.name()) {
            (Some(""), _) | (None, "" | "script" | "style") => {}
            (Some(text), _) => parts.push(Math::text(text.into(), is_concealed(child))),
            (None, name) if Math::is_mathml_unseen(name) => parts.push(Math::EMPTY),
            (None, _) => parts.push(construct(child, is_concealed, depth_left.checked_sub(1).ok_or(Limit::Depth)?)?),
        }
    }
    Ok(Math::of_mathml(element.name(), |name| element.any_attribute(name).map(String::from), parts))
}

/// KaTeX, MathJax and MediaWiki put an equation twice into its `holder`: as MathML, which they hide, and as it is drawn.
/// Gives the first with its element, if the second shows the same.
pub fn typeset<'t>(holder: Node<'t>, sight: &Sight, job: &Job) -> Result<Option<(Node<'t>, Math)>> {
    let Some((math, drawn)) = copies(holder).filter(|(_, drawn)| !sight.look(*drawn).is_unseen) else {
        return Ok(None);
    };
    let equation = construct(math, &|_| false, job.limits.depth)?;
    let line = equation.linear();
    let shown = drawn_text(drawn, sight, job)?;
    let is_same = if drawn.name() == "img" {
        let words = line.split(|it: char| !it.is_alphabetic()).map(|word| word.chars().count());
        words.filter(|length| *length >= SHORTEST_WORD).sum::<usize>() <= MOST_LETTERS_IN_WORDS
    } else {
        difference(&line, &shown) <= SPARE_LETTERS.min(shown.len())
    };
    Ok(is_same.then_some((math, equation)))
}

fn copies(holder: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let mut children = holder.contents();
    let (one, other, None) = (children.next()?, children.next()?, children.next()) else { return None };
    let mathml = |wrapper| match (Node::contents(wrapper).next(), Node::contents(wrapper).nth(1)) {
        (Some(only), None) if only.name() == "math" => Some(only),
        _ => None,
    };
    let is_drawn = |node: Node| node.any_attribute("aria-hidden") == Some("true");
    [(one, other), (other, one)]
        .into_iter()
        .filter(|(_, drawn)| is_drawn(*drawn))
        .find_map(|(own, drawn)| Some((mathml(own)?, drawn)))
}

/// MathJax draws each character from its code, which is in a class or an attribute.
fn drawn_text(drawn: Node, sight: &Sight, job: &Job) -> Result<String> {
    let mut text = String::new();
    for node in drawn.descendants(|_| true) {
        // Copies may lie within copies.
        job.expand(1)?;
        if !sight.look(node).is_concealed() {
            let of_class = || node.attribute("class")?.split(' ').find_map(|class| class.strip_prefix("mjx-c"));
            let code =
                node.any_attribute("data-c").or_else(of_class).and_then(|code| u32::from_str_radix(code, 16).ok());
            text += node.as_text().unwrap_or_default();
            text.extend(if node.first_child().is_none() { code.and_then(char::from_u32) } else { None });
        }
    }
    Ok(text)
}

/// How many letters and digits one text has and the other lacks.
fn difference(one: &str, other: &str) -> usize {
    let mut surplus = FxHashMap::<char, isize>::default();
    for (text, step) in [(one, 1), (other, -1)] {
        text.nfkc().filter(|it| it.is_alphanumeric()).for_each(|letter| *surplus.entry(letter).or_default() += step);
    }
    surplus.values().map(|count| count.unsigned_abs()).sum()
}
