//! Reads the text in a picture: finds its lines, turns them level, recognises them, and hands them to layout.

mod detection;
mod direction;
mod ink;
mod leaders;
mod lines;
mod models;
mod network;
mod page;
mod recognition;
mod rules;
mod scripts;
mod strip;

use docmoat_layout::geometry::Matrix;
use docmoat_layout::{Hierarchy, Leaf, Typeset};
use docmoat_model::style::{LETTER_HEIGHT, is_too_small};
use docmoat_model::{Result, Sink};
use docmoat_protocol::{Framing, LimitationCode, caps};
use kurbo::Size;

use self::lines::Line;
pub use self::models::{Models, run_on_this_thread};
use crate::picture::Raster;

/// A letter page gets some 230 dots to the inch, and a receipt more.
pub const PAGE_FRAMING: Framing =
    Framing { crop: None, region: None, zoom: 6.0, longest_side: caps::PICTURE_SIDE, most_pixels: 5_000_000 };
/// The page in a photo seldom fills it.
pub const PHOTO_FRAMING: Framing = Framing { zoom: 1.0, most_pixels: 12_500_000, ..PAGE_FRAMING };

/// Below this mean confidence, a line is more likely wrong than right.
const LEGIBLE: f32 = 0.6;
/// A speck or a part of a drawing reads as a character or two. More than that was text, as was a long
/// line that reads as nothing.
const MOST_STRAY_CHARACTERS: usize = 3;

/// Writes the text of a gray `raster` into the open section, whose size it fills.
pub fn read(raster: &Raster, size: Size, models: &Models, sink: &mut Sink) -> Result {
    let (direction, mut lines) = scripts::read(raster, models, &detection::find(raster, models.detection()?)?)?;
    let has_unknown_script = scripts::disown_unknown(&mut lines);
    sink.limitation_if(LimitationCode::OcrUnknownScript, has_unknown_script)?;
    let is_legible = |line: &Line| line.confidence >= LEGIBLE;
    let is_lost = |line: &Line| !is_legible(line) && !(1..=MOST_STRAY_CHARACTERS).contains(&line.length());
    sink.limitation_if(LimitationCode::OcrIllegible, !has_unknown_script && lines.iter().any(is_lost))?;
    lines.retain(is_legible);
    // A document can show a picture far smaller than its pixels would allow.
    let page_side = if sink.job.exposure.is_some() { LETTER_HEIGHT } else { size.max_side() as f32 };
    let points = |line: &Line| (line.size * size.width / raster.width as f64) as f32;
    let tiny = lines.extract_if(.., |line| is_too_small(points(line), 1.0, page_side));
    sink.withhold(tiny.map(|line| line.length()).sum());
    if lines.is_empty() {
        return sink.limitation_if(LimitationCode::PicturesNotRead, !has_unknown_script);
    }
    let sum = |value: fn(&Line) -> f32| lines.iter().map(|line| value(line) * line.length() as f32).sum::<f32>();
    let percent = 100.0 * sum(|line| line.confidence) / sum(|_| 1.0);
    sink.limitation_with(LimitationCode::OcrUnverified, percent as u32)?;

    let (page, placement) = page::level(raster, size, direction, lines);
    // Reading the pages around it too would multiply the cost of each piece.
    let typeset = Typeset::new(page).without_figures();
    let (pages, hierarchy) = ([Some(&typeset)], Hierarchy::of(&[&typeset]));
    let blocks = Leaf::new(&pages, 0).map(|leaf| leaf.blocks(None, None, &hierarchy)).unwrap_or_default();
    docmoat_model::page::write(&blocks, Some(Matrix(placement.as_coeffs())), sink)
}
