//! Finds the smallest element that holds a page's main text.

use super::parts::{self, Part, Parts, exceeds};
use super::purpose;

/// With less of the page's prose than this, a `main` was put around the wrong thing.
const LEAST_IN_MAIN: f32 = 0.2;
/// In letters. Less prose than a paragraph does not show where the content is.
pub const LEAST_PROSE: u32 = 200;
/// With less of the prose than this, an element that is called an article is a teaser for another.
const LEAST_IN_ARTICLE: f32 = 0.4;
/// A child with this much of the prose is the content, and its siblings are trimmings.
const PROSE_OF_COLUMN: f32 = 0.75;
/// It needs this much of all the text too, since a catalogue's only prose is a blurb beside the goods.
const TEXT_OF_COLUMN: f32 = 0.5;

/// The element that the page calls `main`.
pub fn declared(parts: &Parts) -> Option<usize> {
    let page = parts.all[0].sum;
    parts.all.iter().rposition(|part| {
        part.sum.has_main && parts::is_main(part.node) && part.sum.prose as f32 >= LEAST_IN_MAIN * page.prose as f32
    })
}

pub fn within(parts: &Parts, outer: usize) -> usize {
    let (all, whole) = (&parts.all, parts.all[outer].sum);
    if whole.prose < LEAST_PROSE {
        return outer;
    }
    let (first, last) = posts(parts, outer);
    let holds_posts = |&index: &usize| index <= first && last < all[index].end;
    let is_article = |&index: &usize| {
        let Part { node, sum, parent, .. } = all[index];
        let is_peer = |other: usize| other != index && all[other].node.name() == "article" && all[other].sum.prose > 0;
        exceeds(sum.prose, LEAST_IN_ARTICLE, whole.prose)
            && purpose::is_article_body(node)
            && !parts.children(parent).any(is_peer)
    };
    let start = parts.span(outer).rev().filter(holds_posts).find(is_article).unwrap_or(outer);
    let whole = all[start].sum;
    let holds_most = |&index: &usize| {
        let Part { node, sum, is_whole, .. } = all[index];
        exceeds(sum.prose, PROSE_OF_COLUMN, whole.prose)
            && exceeds(sum.text, TEXT_OF_COLUMN, whole.text)
            && !(is_whole || matches!(node.name(), "" | "p" | "ul" | "ol" | "dl" | "blockquote"))
    };
    // An element with paragraphs of its own is the text, however long one of its boxes is.
    let has_paragraphs = |index| parts.children(index).any(|own| all[own].node.name() == "p" && all[own].sum.prose > 0);
    let inner =
        |&index: &usize| parts.children(index).filter(holds_posts).find(holds_most).filter(|_| !has_paragraphs(index));
    std::iter::successors(Some(start), inner).last().unwrap_or(start)
}

/// The first and the last element that is built like the one with the most paragraphs. What one template has made belongs
/// together, as a question and its answers do.
pub fn posts(parts: &Parts, outer: usize) -> (usize, usize) {
    let mut prose = vec![0u32; parts.all.len()];
    for index in parts.span(outer) {
        let holder = parts.all[parts.all[index].block].parent.max(outer);
        prose[holder] = prose[holder].saturating_add(parts.own_prose(index));
    }
    let longest = parts.span(outer).max_by_key(|&index| prose[index]).unwrap_or(outer);
    let template = |index: usize| (parts.all[index].node.name(), parts.all[index].node.attribute("class"));
    // A list or a bare box is the author's, and the template is the nearest element with a name.
    let is_named = |&index: &usize| matches!(template(index), ("section" | "article", _) | (_, Some(_)));
    let upward = std::iter::successors(Some(longest), |&index| (index > outer).then(|| parts.all[index].parent));
    let Some(post) = upward.filter(|&index| index > outer).find(is_named) else { return (longest, longest) };
    let model = template(post);
    let is_post = |&index: &usize| {
        let is_wrapper = index < post && post < parts.all[index].end;
        parts.all[index].sum.prose > 0 && template(index) == model && !is_wrapper
    };
    let mut posts = parts.span(outer).filter(is_post);
    posts.next().zip(posts.next_back()).unwrap_or((longest, longest))
}
