//! OCR on a page that has text of its own: it reads the pictures, and checks an invisible text layer.

use std::collections::BTreeSet;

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

use crate::canvas::{Canvas, Paint, PaintKind};
use crate::drawing;

/// Pixels to the point, at which the least type that can be seen is still legible.
const PICTURE_ZOOM: f32 = 4.0;
/// A page has room for few pictures with text. Any more are a mosaic or a flood.
const MOST_PICTURES: usize = 16;

const SAMPLED_LINES: usize = 4;
/// In a shorter line, one misread letter would count for too much.
const FEWEST_LETTERS: usize = 12;
/// Two programs that read one line of print share at least this part of its runs of three letters.
const LEAST_AGREEMENT: f32 = 0.35;
/// What is taken in around a line, as a share of its height.
const LINE_MARGIN: f32 = 0.25;

/// In points. A typed line that is thicker may be a watermark, or slanted, and the picture shows around its letters.
const THICKEST_ERASED_LINE: f32 = 30.0;

/// A picture that may hold text.
pub struct Picture {
    bounds: Bounds,
    /// Its first tile, and where all of that lies.
    tile: Option<(ObjRef, Bounds)>,
}

/// A part of the page that OCR reads, with how many pictures it holds.
pub type Area = (Bounds, u32);

impl Picture {
    /// Whether it shows the same as one on another page, as a letterhead does.
    pub fn repeats(&self, other: &Self) -> bool {
        let is_alike = |own: Bounds, other: Bounds| own.grown(1.0).encloses(other) && other.grown(1.0).encloses(own);
        self.tile.zip(other.tile).is_some_and(|(own, other)| own.0 == other.0 && is_alike(own.1, other.1))
    }
}

pub fn pictures(canvas: &Canvas) -> Vec<Picture> {
    let tile = |bounds: Bounds| {
        let is_within = |paint: &Paint| paint.kind == PaintKind::Picture && bounds.grown(1.0).encloses(paint.bounds);
        let is_around = |paint: &Paint| paint.kind == PaintKind::Picture && paint.bounds.holds_center_of(bounds);
        let picture = canvas
            .picture(canvas.paints.iter().position(is_within).or_else(|| canvas.paints.iter().rposition(is_around))?)?;
        Some((picture.reference, picture.matrix.place(Bounds::of_size([1.0; 2]))))
    };
    let found = docmoat_layout::pictures(&canvas.page.graphics).into_iter();
    let found = found.filter(|bounds| may_hold_text([bounds.width(), bounds.height()]));
    found.take(MOST_PICTURES).map(|bounds| Picture { bounds, tile: tile(bounds) }).collect()
}

/// The page is drawn as it shows, so pictures that overlap are read as one.
pub fn areas<'p>(pictures: impl Iterator<Item = &'p Picture>) -> Vec<Area> {
    let mut areas: Vec<Area> = Vec::new();
    for picture in pictures {
        let (mut bounds, mut count) = (picture.bounds, 1);
        while let Some(index) = areas.iter().position(|(other, _)| other.touches(bounds.grown(-1.0))) {
            let (other, its_count) = areas.remove(index);
            (bounds, count) = (bounds.union(other), count + its_count);
        }
        areas.push((bounds, count));
    }
    areas
}

pub struct Scanner<'s, 'a> {
    pub page: &'s Page<'a>,
    pub typeset: &'s Typeset,
    pub models: &'s Models,
}

impl Scanner<'_, '_> {
    /// Writes `blocks` with the text of each picture in its place, and gives how many had any.
    pub fn write(&self, blocks: &[PlacedBlock], areas: &[Area], sink: &mut Sink) -> Result<u32> {
        let mut places: Vec<_> = areas.iter().map(|&area| (place_of(area.0, blocks), area)).collect();
        places.sort_by_key(|(place, _)| *place);
        let (mut written, mut count, mut text) = (0, 0, PictureText::default());
        for (place, (picture, pictures)) in places {
            page::write(&blocks[std::mem::replace(&mut written, place)..place], None, sink)?;
            sink.flush()?;
            count += pictures * u32::from(self.write_picture(picture, &mut text, sink)?);
        }
        page::write(&blocks[written..], None, sink).map(|()| count)
    }

    fn write_picture(&self, bounds: Bounds, text: &mut PictureText, sink: &mut Sink) -> Result<bool> {
        let framing = Framing { region: Some(bounds.into()), zoom: PICTURE_ZOOM, ..ocr::PAGE_FRAMING };
        let Ok((mut raster, view, _)) = drawing::for_ocr(self.page, &framing) else { return Ok(false) };
        // What is typed on it has been read already.
        let (thin, thick): (Vec<_>, Vec<_>) =
            self.typeset.seen_lines().partition(|(line, _)| line.width().min(line.height()) <= THICKEST_ERASED_LINE);
        thin.into_iter().for_each(|(line, _)| raster.erase(view.pixels_of(line.into())));
        let typed: String =
            thick.iter().filter(|(line, _)| line.touches(bounds)).flat_map(|(_, text)| letters(text)).collect();
        let read = |sink: &mut Sink| ocr::read(&raster, view.region.size(), self.models, sink);
        let (mut blocks, limitations) = Sink::capture(sink.job, read)?;
        blocks.retain(|block| typed.is_empty() || !typed.contains(&String::from_iter(letters(&block.text))));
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
        let all: Vec<char> = lines.iter().flat_map(|(_, letters)| letters).copied().collect();
        if all.len() < FEWEST_LETTERS {
            return Ok(false);
        }
        lines.retain(|(_, letters)| letters.len() >= FEWEST_LETTERS);
        // The longest is the likeliest to have been tampered with. The others are spread over the page.
        let longest = (0..lines.len()).max_by_key(|&index| lines[index].1.len());
        let spread = (1..SAMPLED_LINES).map(|step| (2 * step - 1) * lines.len() / (2 * SAMPLED_LINES - 2));
        let chosen: BTreeSet<usize> = longest.into_iter().chain(spread).filter(|&index| index < lines.len()).collect();
        let (raster, view, _) = drawing::for_ocr(self.page, &ocr::PAGE_FRAMING)?;
        let strip = |&index: &usize| {
            let bounds = lines[index].0;
            let strip =
                raster.part(view.pixels_of(bounds.grown(LINE_MARGIN * bounds.width().min(bounds.height())).into()));
            if strip.height > strip.width { strip.upright(Orientation::numbered(6)) } else { strip }
        };
        let mut claims: Vec<&[char]> = chosen.iter().map(|&index| &lines[index].1[..]).collect();
        if claims.is_empty() {
            claims.push(&all);
        } else if self
            .print_of(&Raster::stacked(&chosen.iter().map(strip).collect::<Vec<_>>()), job)?
            .bears_out(&claims)
        {
            return Ok(false);
        }
        // A layer may lie a little off its print, so the whole page decides.
        let print = self.print_of(&raster, job)?;
        // The program that made the layer may know a script or a hand that these models do not.
        let is_beyond_models = print.has_unread_lines && 2 * print.letters.len() < all.len();
        Ok(!print.bears_out(&claims) && !is_beyond_models)
    }

    fn print_of(&self, raster: &Raster, job: &Job) -> Result<Print> {
        let size = Size::new(raster.width as f64, raster.height as f64);
        let (blocks, limitations) = Sink::capture(job, |sink| ocr::read(raster, size, self.models, sink))?;
        let is_unread = |code| matches!(code, LimitationCode::OcrIllegible | LimitationCode::OcrUnknownScript);
        let letters = blocks.iter().flat_map(|block| letters(&block.text)).collect();
        Ok(Print { letters, has_unread_lines: limitations.iter().any(|own| is_unread(own.code)) })
    }
}

/// What OCR sees.
struct Print {
    letters: Vec<char>,
    has_unread_lines: bool,
}

impl Print {
    fn bears_out(&self, claims: &[&[char]]) -> bool {
        let printed: FxHashSet<&[char]> = self.letters.windows(3).collect();
        claims.iter().map(|claim| claim.windows(3)).all(|runs| {
            runs.clone().filter(|run| printed.contains(run)).count() as f32 >= LEAST_AGREEMENT * runs.len() as f32
        })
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
