//! MathML within a page, each of whose elements has its own look, and the copies that typesetting libraries keep beside it.

use docmoat_model::math::Math;
use docmoat_model::{Job, Result};
use docmoat_protocol::Limit;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::sight::Sight;
use super::tree::Node;

/// Letters that the drawn form of an equation may have beyond the other, as `mod` is spelled only when it is set.
const SPARE_LETTERS: usize = 3;
/// Comparing takes the square of this.
const MOST_DRAWN_BYTES: usize = 4096;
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
    let is_set = |node: Node| !Math::is_mathml_unseen(node.name()) && node.name() != "mphantom";
    let tokens = |names: &'static [&str]| math.descendants(is_set).filter(|node| names.contains(&node.name()));
    let is_same = if drawn.name() == "img" {
        let line = equation.linear();
        let words = line.split(|it: char| !it.is_alphabetic()).map(|word| word.chars().count());
        let in_words: usize = words.filter(|length| *length >= SHORTEST_WORD).sum();
        let in_text: usize = tokens(&["mtext", "ms"]).map(|token| token.own_text().chars().count()).sum();
        drawn.attribute("alt").is_some_and(|alt| Some(alt) == math.any_attribute("alttext"))
            && in_words.max(in_text) <= MOST_LETTERS_IN_WORDS
    } else {
        let stated = math.descendants(is_set).filter_map(|node| node.as_text()).map(telling_signs);
        agree(stated, &telling_signs(&drawn_text(drawn, sight, job)?))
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

/// Those that both forms spell alike. Brackets, roots and accents may be drawn as shapes.
fn telling_signs(text: &str) -> String {
    let signs = text.nfkc().map(|sign| if sign == '−' { '-' } else { sign });
    signs
        .filter(|&sign| (sign.is_alphanumeric() && !('\u{2B0}'..='\u{2FF}').contains(&sign)) || "+-<>.".contains(sign))
        .collect()
}

/// Whether each of the `stated` tokens is drawn, and little else. Their order differs, as a denominator may come first.
fn agree(mut stated: impl Iterator<Item = String>, drawn: &str) -> bool {
    let mut left = FxHashMap::<char, usize>::default();
    drawn.chars().for_each(|sign| *left.entry(sign).or_default() += 1);
    let mut take =
        |sign| left.get_mut(&sign).and_then(|count| count.checked_sub(1).map(|less| *count = less)).is_some();
    drawn.len() <= MOST_DRAWN_BYTES
        && stated.all(|token| token.chars().all(&mut take) && drawn.contains(&token))
        && left.iter().all(|(sign, count)| *count == 0 || sign.is_alphabetic())
        && left.values().sum::<usize>() <= SPARE_LETTERS
}
