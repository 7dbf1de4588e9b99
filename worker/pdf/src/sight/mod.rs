//! What a person would see of a painted page: which text is concealed, and what kind of page it is.

mod concealment;
mod copies;
mod grid;
mod ground;
mod lines;
mod pixels;
mod rules;
mod swatches;

use docmoat_layout::page::{Glyph, Graphic, GraphicKind, Page};
use docmoat_protocol::{LimitationCode, Status};

pub use self::concealment::mark;
use self::lines::is_blank;
pub use self::swatches::Swatches;
use super::canvas::{Canvas, PaintKind};

/// Pictures that fill this share of a page are the page.
const SCAN_SHARE: f32 = 0.6;
/// Stamps lie within this share of the page from an edge.
const MARGIN_SHARE: f32 = 0.12;
/// A page number or a word such as COPY may lie anywhere; a header or a file number, in the margins, may be longer.
const MOST_STAMPED: (usize, usize) = (8, 300);
/// A page of text that was turned into outlines has at least this many.
const LEAST_OUTLINES: usize = 200;
/// A picture that is smaller than this, in points, is a bullet or an ornament.
const LEAST_PICTURE: f32 = 12.0;

pub struct Verdict {
    pub status: Status,
    pub limitations: Vec<LimitationCode>,
    /// Those that are not read.
    pub pictures: u32,
}

/// Comes after [`mark`], and removes the glyphs that have no characters.
pub fn survey(canvas: &mut Canvas, has_layer: bool) -> Verdict {
    let pictures = || canvas.paints.iter().filter(|paint| paint.kind == PaintKind::Picture).map(|paint| paint.bounds);
    let is_scan = pictures().map(|bounds| bounds.area()).sum::<f32>() >= SCAN_SHARE * canvas.bounds().area();
    let has_pictures = is_scan || pictures().any(|bounds| bounds.width().min(bounds.height()) >= LEAST_PICTURE);
    let page = &mut canvas.page;
    copies::remove(page);
    let mut unknown = 0;
    if canvas.has_unknown_glyphs {
        let is_unknown = |glyph: &Glyph| glyph.text.start == glyph.text.end;
        unknown = page.glyphs.iter().filter(|glyph| is_unknown(glyph) && !glyph.is_concealed()).count();
        page.glyphs.retain(|glyph| !is_unknown(glyph));
    }

    let has_text = seen(page).next().is_some();
    let is_drawn = |shape: &Graphic| shape.kind != GraphicKind::Fill([255; 3]);
    let outlines = || page.graphics.iter().filter(|shape| shape.kind == GraphicKind::Art).count();
    let status = if unknown > 0 && unknown >= seen(page).count() {
        Status::Undecodable
    } else if is_scan && !has_layer && has_only_stamps(page) || has_pictures && !has_text {
        Status::Scanned
    } else if !has_text && canvas.is_damaged {
        Status::Failed
    } else if !has_text && page.graphics.iter().any(is_drawn)
        || !has_layer && has_only_stamps(page) && outlines() >= LEAST_OUTLINES
    {
        Status::Drawing
    } else {
        Status::Text
    };
    let is_all_scan = is_scan && (has_layer || status == Status::Scanned);
    let unread = if status == Status::Scanned || is_all_scan || !has_pictures {
        0
    } else {
        docmoat_layout::pictures(&page.graphics).len().max(1)
    };
    if is_all_scan {
        // The scan is the page, and no figure on it.
        page.graphics.retain(|shape| shape.kind != GraphicKind::Picture);
    }
    let limitations = [
        (LimitationCode::TextLayerUnverified, has_layer),
        (LimitationCode::UndecodableGlyphs, unknown > 0 || canvas.has_mute_words),
        (LimitationCode::PartUnreadable, canvas.is_damaged && status != Status::Failed),
    ];
    let limitations = limitations.into_iter().filter_map(|(code, holds)| holds.then_some(code)).collect();
    Verdict { status, limitations, pictures: unread as u32 + u32::from(canvas.has_rich_patterns) }
}

fn seen(page: &Page) -> impl Iterator<Item = &Glyph> {
    page.glyphs.iter().filter(|glyph| !glyph.is_concealed() && !is_blank(page, glyph))
}

/// Whether the page has no more text than is stamped on a scan.
fn has_only_stamps(page: &Page) -> bool {
    let is_inner = |place: f32, length: f32| (MARGIN_SHARE..1.0 - MARGIN_SHARE).contains(&(place / length));
    let mut inner = seen(page).filter(|glyph| is_inner(glyph.x, page.width) && is_inner(glyph.y, page.height));
    inner.nth(MOST_STAMPED.0).is_none() && seen(page).nth(MOST_STAMPED.1).is_none()
}
