//! What an element's tag, role and names say that it is for. Authors name things in English on pages in any language.

use super::parts::{self, Part};
use crate::web::tree::Node;

/// An `id` of more words than this is made from a heading, and tells of the subject.
const MOST_WORDS_IN_ID: usize = 3;
/// No word that is looked for is longer.
const LONGEST_WORD: usize = 16;

/// The surest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// It lies over the page.
    Notice,
    /// The standard's own tags and roles for what surrounds content.
    Landmark,
    /// Named as a menu or the like.
    Navigation,
    /// Named as something that leads elsewhere.
    Promotion,
    /// Named with a word that a part of the content may have too.
    Trimming,
    /// What visitors have written below the content.
    Comments,
    /// A button or a field.
    Control,
}

pub fn of(part: &Part) -> Option<Purpose> {
    if matches!(part.node.name(), "" | "html" | "body") || is_note(part.node) {
        return None;
    }
    let mut surest = declared(part);
    each_word(part.node, |word| surest = surest.into_iter().chain(named(word, part)).min());
    surest
}

fn declared(part: &Part) -> Option<Purpose> {
    match (part.node.name(), part.node.any_attribute("role").unwrap_or_default()) {
        ("dialog", _) | (_, "dialog" | "alertdialog") => Some(Purpose::Notice),
        // It names the source.
        ("footer", _) if part.within.quotation => None,
        ("header", _) if !part.within.content => Some(Purpose::Navigation),
        ("nav" | "aside" | "footer" | "search", _)
        | (_, "navigation" | "banner" | "contentinfo" | "complementary" | "search" | "menu" | "menubar" | "toolbar") => {
            Some(Purpose::Landmark)
        }
        ("button" | "select" | "input" | "textarea" | "label", _) | (_, "button") => Some(Purpose::Control),
        _ => None,
    }
}

fn named(word: &str, part: &Part) -> Option<Purpose> {
    Some(match word {
        "cookie" | "cookies" | "consent" | "gdpr" if !part.within.content => Purpose::Notice,
        "modal" | "popup" if !part.within.content => Purpose::Notice,
        "nav" | "navbar" | "navigation" | "menu" | "menubar" | "submenu" | "megamenu" | "footer" => Purpose::Navigation,
        "breadcrumb" | "breadcrumbs" | "sidebar" | "masthead" | "topbar" | "toolbar" | "pagination" | "pager"
        | "toc" | "skip" | "modal" | "popup" | "newsletter" | "subscribe" | "signup" | "login" | "respond"
        | "share" | "sharing" | "social" | "related" | "recommended" | "recommendations" | "popular" | "trending"
        | "advert" | "advertisement" | "sponsor" | "sponsored" | "promo" => Purpose::Promotion,
        "ad" | "ads" | "cta" | "author" | "byline" | "bio" | "tags" | "meta" | "dropdown" | "filter" | "filters"
        | "facets" | "sort" | "signature" | "disclaimer" | "disclosure" | "copyright" | "announcement" | "feedback"
        | "buttons" | "controls" | "actions" | "badge" | "tooltip" | "consent" | "visually" | "sr" => Purpose::Trimming,
        // A `span` of that name is in a coloured listing.
        "comment" | "comments" | "reviews" if part.node.name() != "span" => Purpose::Comments,
        "btn" | "button" => Purpose::Control,
        _ => return None,
    })
}

/// Footnotes and warnings are often an `aside`, and belong to the text.
fn is_note(element: Node) -> bool {
    let mut is_note = matches!(element.any_attribute("role"), Some("note" | "doc-footnote" | "doc-endnotes"));
    if matches!(element.name(), "aside" | "footer") {
        each_word(element, |word| {
            is_note |= matches!(word, "note" | "footnote" | "footnotes" | "admonition" | "callout" | "warning");
        });
    }
    is_note
}

/// Whether it is named as the text of an article.
pub fn is_article_body(element: Node) -> bool {
    let (mut is_article, mut is_body) = (false, element.any_attribute("itemprop") == Some("articleBody"));
    each_word(element, |word| {
        is_body |= is_article && matches!(word, "content" | "body" | "text");
        is_article = matches!(word, "entry" | "post" | "article" | "blog" | "story");
    });
    is_body || element.name() == "article"
}

/// Visits the words of an element's classes, its `id` and its custom tag, in lower case.
fn each_word(element: Node, mut visit: impl FnMut(&str)) {
    let is_name = |id: &&str| !parts::is_heading(element) && id.split(['-', '_']).count() <= MOST_WORDS_IN_ID;
    let id = element.attribute("id").filter(is_name).filter(|_| !starts_with_heading(element));
    let tag = Some(element.name()).filter(|name| name.contains('-'));
    let classes = element.attribute("class").unwrap_or_default().split_ascii_whitespace();
    let mut lower = String::new();
    // A class with a colon or a bracket is a rule of style.
    for name in classes.chain(id).chain(tag).filter(|name| !name.contains([':', '['])) {
        // These tell of the subject, or of what is nearby.
        if matches!(words(name).next(), Some("tag" | "category" | "has" | "no" | "with" | "is")) {
            continue;
        }
        for word in words(name).filter(|word| word.len() <= LONGEST_WORD) {
            word.clone_into(&mut lower);
            lower.make_ascii_lowercase();
            visit(&lower);
        }
    }
}

/// Generators of manuals give a section the words of its heading for an `id`.
fn starts_with_heading(element: Node) -> bool {
    let is_bare = element.attribute("class").is_none_or(|class| class == "section");
    let mut contents = element.contents().filter(|child| child.first_child().is_some());
    is_bare
        && (element.name() == "section" || element.has("class", "section"))
        && contents.next().is_some_and(parts::is_heading)
}

/// Parted by signs, or by a capital after a small letter.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let is_joined = |left: &u8, right: &u8| {
        left.is_ascii_alphanumeric()
            && right.is_ascii_alphanumeric()
            && !(left.is_ascii_lowercase() && right.is_ascii_uppercase())
    };
    let pieces = name.as_bytes().chunk_by(is_joined).filter(|piece| piece[0].is_ascii_alphanumeric());
    pieces.filter_map(|piece| str::from_utf8(piece).ok())
}
