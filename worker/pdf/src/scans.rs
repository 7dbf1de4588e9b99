//! OCR on a page that has text of its own: it reads the pictures, and checks an invisible text layer.

use docmoat_layout::geometry::Bounds;
use docmoat_layout::{Content, PlacedBlock, Typeset};
use docmoat_model::{Job, Result, Sink, may_hold_text, page};
use docmoat_protocol::{BlockKind, Framing, LimitationCode, PictureText, Rect};
use docmoat_vision::ocr::{self, Models};
use docmoat_vision::picture::{Orientation, Raster};
use hayro::kurbo::Size;
use hayro_syntax::object::ObjRef;
use hayro_syntax::page::Page;
use rustc_hash::FxHashSet;

use crate::canvas::{Canvas, PaintKind};
use crate::drawing;

/// Pixels to the point, at which the least type that can be seen is still legible.
const PICTURE_ZOOM: f32 = 4.0;
/// A page has room for few pictures with text. Any more are a mosaic or a flood.
const MOST_PICTURES: usize = 12;

const SAMPLED_LINES: usize = 4;
/// In a shorter line, one misread letter would count for too much.
const FEWEST_LETTERS: usize = 12;
/// Two programs that read one line of print share at least this part of its runs of three letters.
const LEAST_AGREEMENT: f32 = 0.35;
/// What is taken in around a line, as a share of its height.
const LINE_MARGIN: f32 = 0.25;

/// A picture that may hold text.
pub struct Picture {
    pub bounds: Bounds,
    /// That of its first tile.
    pub reference: Option<ObjRef>,
}

pub fn pictures(canvas: &Canvas) -> Vec<Picture> {
    let reference = |bounds: Bounds| {
        let is_within =
            |paint: &crate::canvas::Paint| paint.kind == PaintKind::Picture && bounds.holds_center_of(paint.bounds);
        Some(canvas.picture(canvas.paints.iter().position(is_within)?)?.reference)
    };
    let mut found: Vec<Bounds> = docmoat_layout::pictures(&canvas.page.graphics);
    found.retain(|bounds| may_hold_text([bounds.width(), bounds.height()]));
    found.truncate(MOST_PICTURES);
    // The page is drawn as it shows, so a picture on another would be read twice.
    let is_covered = |index: usize, own: &Bounds| {
        found.iter().enumerate().any(|(other, it)| it.encloses(*own) && (other < index || !own.encloses(*it)))
    };
    let apart = found.iter().enumerate().filter(|(index, own)| !is_covered(*index, own));
    apart.map(|(_, &bounds)| Picture { bounds, reference: reference(bounds) }).collect()
}

pub struct Scanner<'s, 'a> {
    pub page: &'s Page<'a>,
    pub typeset: &'s Typeset,
    pub models: &'s Models,
}

impl Scanner<'_, '_> {
    /// Writes `blocks` with the text of each picture in its place, and gives how many had any.
    pub fn write(&self, blocks: &[PlacedBlock], pictures: &[Bounds], sink: &mut Sink) -> Result<u32> {
        let mut places: Vec<_> = pictures.iter().map(|&picture| (place_of(picture, blocks), picture)).collect();
        places.sort_by_key(|(place, _)| *place);
        let (mut written, mut count, mut text) = (0, 0, PictureText::default());
        for (place, picture) in places {
            page::write(&blocks[std::mem::replace(&mut written, place)..place], None, sink)?;
            sink.flush()?;
            count += u32::from(self.write_picture(picture, &mut text, sink)?);
        }
        page::write(&blocks[written..], None, sink).map(|()| count)
    }

    fn write_picture(&self, bounds: Bounds, text: &mut PictureText, sink: &mut Sink) -> Result<bool> {
        let framing = Framing { region: Some(bounds.into()), zoom: PICTURE_ZOOM, ..ocr::PAGE_FRAMING };
        let Ok((mut raster, view, _)) = drawing::for_ocr(self.page, &framing) else { return Ok(false) };
        // What is typed on it has been read already.
        self.typeset.seen_lines().for_each(|(line, _)| raster.erase(view.pixels_of(line.into())));
        let read = |sink: &mut Sink| ocr::read(&raster, view.region.size(), self.models, sink);
        let (blocks, limitations) = Sink::capture(sink.job, read)?;
        for limitation in limitations {
            match limitation.code {
                LimitationCode::PicturesNotRead => {}
                LimitationCode::ConcealedTextWithheld => sink.withhold(limitation.detail as usize),
                code => sink.limitation_with(code, limitation.detail)?,
            }
        }
        let has_text = !blocks.is_empty();
        for mut block in blocks {
            let [x, y] = [view.region.x0, view.region.y0].map(|start| start as f32);
            block.bbox = block.bbox.map(|own| Rect { x: own.x + x, y: own.y + y, ..own });
            sink.emit_captured(text.adopt(block))?;
        }
        Ok(has_text)
    }

    /// Whether one of a sample of the page's lines says something else than is printed in its place.
    pub fn layer_disagrees(&self, job: &Job) -> Result<bool> {
        let mut lines: Vec<_> = self.typeset.seen_lines().map(|(bounds, text)| (bounds, letters(&text))).collect();
        lines.retain(|(_, letters)| letters.len() >= FEWEST_LETTERS);
        // The longest is the likeliest to have been tampered with. The others are spread over the page.
        let longest = (0..lines.len()).max_by_key(|&index| lines[index].1.len());
        let spread = (1..SAMPLED_LINES).map(|step| (2 * step - 1) * lines.len() / (2 * SAMPLED_LINES - 2));
        let chosen: std::collections::BTreeSet<usize> = longest.into_iter().chain(spread).collect();
        if longest.is_none() {
            return Ok(false);
        }
        let (raster, view, _) = drawing::for_ocr(self.page, &ocr::PAGE_FRAMING)?;
        let strip = |&index: &usize| {
            let bounds = lines[index].0;
            let strip =
                raster.part(view.pixels_of(bounds.grown(LINE_MARGIN * bounds.width().min(bounds.height())).into()));
            if strip.height > strip.width { strip.upright(Orientation::numbered(6)) } else { strip }
        };
        let sample = Raster::stacked(&chosen.iter().map(strip).collect::<Vec<_>>());
        let size = Size::new(sample.width as f64, sample.height as f64);
        let (blocks, limitations) = Sink::capture(job, |sink| ocr::read(&sample, size, self.models, sink))?;
        // The program that made the layer may know a script or a hand that these models do not.
        if limitations
            .iter()
            .any(|it| matches!(it.code, LimitationCode::OcrIllegible | LimitationCode::OcrUnknownScript))
        {
            return Ok(false);
        }
        let printed = letters(&blocks.iter().map(|block| block.text.as_str()).collect::<String>());
        let printed: FxHashSet<&[char]> = printed.windows(3).collect();
        Ok(chosen.iter().map(|&index| lines[index].1.windows(3)).any(|runs| {
            (runs.clone().filter(|run| printed.contains(run)).count() as f32) < LEAST_AGREEMENT * runs.len() as f32
        }))
    }
}

fn letters(text: &str) -> Vec<char> {
    text.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// How many blocks come before a picture's text: all up to its figure, or else all up to the last one above it.
fn place_of(picture: Bounds, blocks: &[PlacedBlock]) -> usize {
    let is_its_figure = |block: &PlacedBlock| {
        matches!(block.content, Content::Text { kind: BlockKind::Figure, .. }) && block.bounds.holds_center_of(picture)
    };
    let is_above = |block: &PlacedBlock| block.bounds.center_y() < picture.center_y();
    blocks.iter().position(is_its_figure).or_else(|| blocks.iter().rposition(is_above)).map_or(0, |last| last + 1)
}
