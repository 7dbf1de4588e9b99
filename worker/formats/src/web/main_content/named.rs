//! Removes what a page's markup says is not its content. A name is often on a wrapper of the content, as in
//! `sidebar-layout`, so each is weighed against the text that surer ones have left.

use super::column;
use super::parts::{MOST, Parts, Sum, exceeds};
use super::purpose::Purpose;

/// A tag or a role is seldom wrong, so it is believed up to this share of the prose.
const LARGEST_LANDMARK: f32 = 0.9;
/// A word that content may have too is believed only up to this share.
const LARGEST_TRIMMING: f32 = 0.25;
/// Where comments are more of the prose than this, the page is a discussion and they are its content.
const COMMENTS_OF_THREAD: f32 = 0.9;

/// What only a site has, and no document.
pub fn remove_furniture(parts: &mut Parts, purposes: &[Option<Purpose>]) {
    // A notice may be longer than the page beneath it.
    remove(parts, purposes, Purpose::Notice, |own, page| !own.has_title || !exceeds(own.prose, MOST, page.prose));
    remove(parts, purposes, Purpose::Landmark, |own, page| is_beside(own, LARGEST_LANDMARK, page));
    for purpose in [Purpose::Navigation, Purpose::Promotion] {
        remove(parts, purposes, purpose, |own, page| is_beside(own, MOST, page) && !exceeds(own.text, MOST, page.text));
    }
}

/// Bylines, small print and comments, which in a plain document are content.
pub fn remove_trimmings(parts: &mut Parts, purposes: &[Option<Purpose>]) {
    remove(parts, purposes, Purpose::Trimming, |own, page| {
        is_beside(own, LARGEST_TRIMMING, page) && !exceeds(own.text, MOST, page.text)
    });
    if !is_thread(parts, purposes) {
        remove(parts, purposes, Purpose::Comments, |own, _| !own.has_title);
    }
}

/// A title that is the site's name is a link, and has no prose with it.
fn is_beside(own: Sum, largest: f32, page: Sum) -> bool {
    !(exceeds(own.prose, largest, page.prose) || (own.has_title && (own.prose > 0 || own.links == 0)))
}

/// Replies that are built like the text which they answer are a discussion too.
fn is_thread(parts: &Parts, purposes: &[Option<Purpose>]) -> bool {
    let (first, last) = column::posts(parts, 0);
    let (mut prose, mut next, mut holds_first, mut holds_last) = (0u32, 0, false, false);
    for (index, part) in parts.all.iter().enumerate() {
        let is_comments = purposes[index] == Some(Purpose::Comments) && !part.sum.has_title && !part.sum.has_main;
        if is_comments && index >= next {
            holds_first |= parts.span(index).contains(&first);
            holds_last |= parts.span(index).contains(&last);
            (prose, next) = (prose.saturating_add(part.sum.prose), part.end);
        }
    }
    (holds_last && !holds_first) || exceeds(prose, COMMENTS_OF_THREAD, parts.all[0].sum.prose)
}

/// `may_go` is given the sums of a part and of the page.
fn remove(parts: &mut Parts, purposes: &[Option<Purpose>], purpose: Purpose, may_go: impl Fn(Sum, Sum) -> bool) {
    let page = parts.all[0].sum;
    for (part, _) in parts.all.iter_mut().zip(purposes).filter(|(_, own)| **own == Some(purpose)) {
        part.is_out |= !part.sum.has_main && may_go(part.sum, page);
    }
    parts.tally();
}
