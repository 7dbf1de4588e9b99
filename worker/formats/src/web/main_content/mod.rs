//! Tells a page's main content from the menus, notices and sidebars around it, in a fixed number of passes.
//!
//! First goes what the markup calls something else, then what interrupts the column of text or lies outside it.

mod column;
mod named;
mod parts;
mod purpose;
mod trim;

use rustc_hash::FxHashSet;

use self::parts::{Parts, SENTENCE, exceeds};
use super::shadow::Shadows;
use super::sight::Sight;
use super::tree::{Node, Tree};

/// An address that starts with a slash works only on a site, and a menu has at least this many.
const LINKS_OF_SITE: usize = 10;
/// If less than a sentence and less than this share is left, the menus were the content, as in a site's map.
const LEAST_LEFT: f32 = 0.1;

/// By the nodes' indexes.
pub struct MainContent {
    holds: Vec<bool>,
    /// The pictures whose `alt` adds nothing.
    idle_descriptions: FxHashSet<u32>,
}

impl MainContent {
    /// Gives `None` where the whole page is to be read.
    pub fn of<'t>(tree: &'t Tree, shadows: &Shadows<'t>, sight: &Sight) -> Option<Self> {
        let mut parts = Parts::of(tree, shadows, sight);
        let purposes: Vec<_> = parts.all.iter().map(purpose::of).collect();
        let page = parts.all[0].sum;
        named::remove_furniture(&mut parts, &purposes);
        let rest = parts.all[0].sum;
        // A page with no sign of a site is a document, and all of it counts.
        let is_of_site = rest.text < page.text || links_to_site(&parts) >= LINKS_OF_SITE;
        let is_clear = rest.has_main || (is_of_site && rest.prose >= column::LEAST_PROSE);
        if is_clear {
            named::remove_trimmings(&mut parts, &purposes);
            let declared = column::declared(&parts);
            let column = column::within(&parts, declared.unwrap_or(0));
            trim::remove_interruptions(&mut parts, &purposes, column);
            trim::remove_bare_headings(&mut parts, column);
            trim::remove_surroundings(&mut parts, column, declared.is_some());
        }
        let left = parts.text_left();
        let is_enough = left >= SENTENCE || exceeds(left, if is_clear { 0.0 } else { LEAST_LEFT }, page.text);
        is_enough.then(|| Self {
            holds: parts.of_nodes.iter().map(|&index| !parts.all[index as usize].is_out).collect(),
            idle_descriptions: if is_clear { trim::idle_descriptions(&parts) } else { FxHashSet::default() },
        })
    }

    pub fn holds(&self, node: Node) -> bool {
        self.holds[node.index() as usize]
    }

    pub fn holds_description(&self, picture: Node) -> bool {
        self.holds(picture) && !self.idle_descriptions.contains(&picture.index())
    }
}

fn links_to_site(parts: &Parts) -> usize {
    let links = parts.all.iter().filter(|part| part.sum.linked > 0).filter_map(|part| part.node.attribute("href"));
    links.filter(|address| address.starts_with('/')).count()
}
