//! Proofs: small drawings of the part of a page that is in doubt, with and without some of its text.
//!
//! hayro interprets the content. Its own renderer cannot leave glyphs out or be stopped, so [`painter`] takes its place.

mod excerpt;
mod painter;
mod pictures;
mod subjects;

use std::borrow::Cow;

use docmoat_layout::geometry::Matrix;
use docmoat_layout::page::Bounds;
use docmoat_model::panics;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, FillRule, InterpreterCache, InterpreterSettings, interpret,
};
use hayro::kurbo::{Affine, BezPath, Rect, Shape};
use hayro::vello_cpu::Pixmap;
use hayro_syntax::content::TypedIter;
use hayro_syntax::object::Dict;
use hayro_syntax::page::Resources;
use rustc_hash::FxHashMap;

use self::painter::{Painter, Text};
use self::pictures::Pictures;
pub use self::subjects::Subjects;
use crate::canvas::Canvas;
use crate::layers::Layers;

/// Enough pixels to the em for the stems of letters to stand apart, and the range of pixels to the point.
const PIXELS_PER_EM: f32 = 12.0;
const SCALES: (f32, f32) = (1.0, 4.0);
const MOST_PIXELS: f32 = 4e6;
const LONGEST_SIDE: f32 = 8192.0;
/// With more places than this, it is quicker to draw all of a frame than to hold each path against them.
const MOST_WINDOWS: usize = 128;
/// What one page's proofs may cost, in about nanoseconds.
const WORK_PER_PAGE: f64 = 2.5e9;
/// The renderer keeps all that one print draws until its end, so this bounds its memory.
const WORK_PER_PRINT: f64 = 8e8;
/// What it costs to cut an excerpt, for each byte of content and for each place that a mark is held against.
const WORK_PER_EXCERPT_STEP: f64 = 2.0;
/// The renderer works in tiles of this many pixels each way, and edges between them cost it least.
const TILE: f64 = 4.0;
/// The renderer's fonts are dropped after this many proofs, so that memory does not grow with the pages read.
const MOST_CACHED_PROOFS: usize = 128;

/// Content that is drawn on a page: its own, or an annotation's appearance.
pub struct Part<'a> {
    pub content: Cow<'a, [u8]>,
    /// The dictionary whose `Resources` it uses.
    pub provider: Dict<'a>,
    pub matrix: Matrix,
    pub bounds: Option<[f64; 4]>,
    pub opacity: f32,
}

/// What is kept from one proof to the next.
#[derive(Default)]
pub struct Cache<'a> {
    objects: InterpreterCache<'a>,
    outlines: FxHashMap<u128, (BezPath, Rect)>,
    pictures: Pictures,
    proofs: usize,
}

/// Draws the proofs of one page.
pub struct Press<'a, 'p> {
    parts: &'p [Part<'a>],
    cache: &'p mut Cache<'a>,
    layers: &'p mut Layers<'a>,
    work_left: f64,
    /// What is left when the print at hand has had its share.
    print_floor: f64,
}

/// A region of the page and the pixels that it fills.
pub struct Frame {
    region: Bounds,
    /// The parts of it that are drawn, on the page and in whole pixels.
    places: Vec<Bounds>,
    windows: Vec<Rect>,
    scale: f32,
    size: [u16; 2],
}

/// One frame with and without its subjects. The alpha of `ink` is where they would paint on an empty page.
pub struct Comparison {
    pub with: Pixmap,
    pub without: Pixmap,
    pub ink: Pixmap,
}

impl Frame {
    /// A frame in which type as small as `points` can be made out at each of `places`.
    pub fn new(places: &[Bounds], points: f32) -> Self {
        let region = Bounds::around(places.iter().copied()).grown(1.0);
        let fitting = (MOST_PIXELS / region.area()).sqrt().min(LONGEST_SIDE / region.width().max(region.height()));
        let scale = ((2.0 * PIXELS_PER_EM / points).ceil() / 2.0).clamp(SCALES.0, SCALES.1).min(fitting);
        let size = [region.width(), region.height()].map(|length| ((length * scale).ceil() as u16).max(1));
        let places = if places.len() > MOST_WINDOWS { &[region] } else { places };
        let places = places.iter().map(|place| place.grown(1.0 / scale)).collect();
        let mut frame = Self { region, places, windows: Vec::new(), scale, size };
        let window = |it: &Bounds| {
            let place = Rect::new(it.left.into(), it.top.into(), it.right.into(), it.bottom.into());
            frame.transform().transform_rect_bbox(place).scale_from_origin(1.0 / TILE).expand().scale_from_origin(TILE)
        };
        frame.windows = frame.places.iter().map(window).collect();
        frame
    }

    /// The rows of pixels within `place`, as ranges of a pixmap's data.
    pub fn rows(&self, place: Bounds) -> impl Iterator<Item = std::ops::Range<usize>> + Clone + use<> {
        let [width, height] = self.size.map(usize::from);
        let pixel = |offset: f32, most: usize| ((offset * self.scale).round() as usize).min(most);
        let [left, right] = [place.left, place.right].map(|x| pixel(x - self.region.left, width));
        let [top, bottom] = [place.top, place.bottom].map(|y| pixel(y - self.region.top, height));
        (top..bottom).map(move |row| row * width + left..row * width + right.max(left))
    }

    fn transform(&self) -> Affine {
        Affine::scale(self.scale.into())
            * Affine::translate((-f64::from(self.region.left), -f64::from(self.region.top)))
    }
}

impl<'a, 'p> Press<'a, 'p> {
    pub fn new(parts: &'p [Part<'a>], cache: &'p mut Cache<'a>, layers: &'p mut Layers<'a>) -> Self {
        Self { parts, cache, layers, work_left: WORK_PER_PAGE, print_floor: 0.0 }
    }

    /// `None`, here and below, if the renderer fails or the page has spent its budget.
    pub fn compare(&mut self, frame: &Frame, canvas: &Canvas, subjects: &mut Subjects) -> Option<Comparison> {
        let excerpt = self.excerpt(frame, canvas)?;
        subjects.to_page = frame.transform().inverse();
        let (with, _) = self.print(frame, &excerpt, Text::All(Some(subjects)))?;
        let (without, ink) = self.print(frame, &excerpt, Text::Without(subjects))?;
        Some(Comparison { with, without, ink: ink? })
    }

    /// The pictures and shapes alone.
    pub fn artwork(&mut self, frame: &Frame, canvas: &Canvas) -> Option<Pixmap> {
        let excerpt = self.excerpt(frame, canvas)?;
        Some(self.print(frame, &excerpt, Text::None)?.0)
    }

    /// Of the page's own content, which is the first part.
    fn excerpt(&mut self, frame: &Frame, canvas: &Canvas) -> Option<Vec<u8>> {
        let content = &self.parts.first()?.content;
        let steps = content.len() + (canvas.paints.len() + canvas.page.glyphs.len()) * frame.places.len();
        self.affords(steps as f64 * WORK_PER_EXCERPT_STEP).then(|| excerpt::of(content, canvas, &frame.places))?
    }

    /// Counts work towards the page's budget, and says whether it was there.
    pub fn affords(&mut self, work: f64) -> bool {
        self.work_left -= work;
        self.work_left > 0.0
    }

    /// Unwinds to [`Self::print`] once the budget is spent, which is the only way to stop the interpreter.
    fn spend(&mut self, work: f64) {
        if !self.affords(work) || self.work_left < self.print_floor {
            std::panic::resume_unwind(Box::new(()));
        }
    }

    fn print(&mut self, frame: &Frame, excerpt: &[u8], text: Text) -> Option<(Pixmap, Option<Pixmap>)> {
        self.cache.proofs += 1;
        self.print_floor = self.work_left - WORK_PER_PRINT;
        let (parts, objects, xref) = (self.parts, self.cache.objects.clone(), self.layers.xref);
        let printed = panics::contain(|| {
            let mut painter = Painter::on_paper(self, frame, text);
            for (index, part) in parts.iter().enumerate() {
                let transform = frame.transform() * Affine::new(part.matrix.0);
                let outline = |[x0, y0, x1, y1]: [f64; 4]| transform * Rect::new(x0, y0, x1, y1).to_path(1.0);
                let clip = part.bounds.map_or_else(|| painter.target().to_path(1.0), outline);
                if !clip.control_box().overlaps(painter.target()) {
                    continue;
                }
                let resources = Resources::new(part.provider.get("Resources").unwrap_or_default());
                let settings = InterpreterSettings::default();
                let mut context = Context::new(transform, painter.target(), &objects, xref, settings);
                painter.push_transparency_group(part.opacity, None, BlendMode::Normal);
                painter.push_clip_path(&ClipPath { path: clip, fill: FillRule::NonZero });
                let content = if index == 0 { excerpt } else { &part.content };
                interpret(TypedIter::new(content), &resources, &mut context, &mut painter);
                painter.end_part();
            }
            painter.finish()
        });
        if printed.is_none() || self.cache.proofs > MOST_CACHED_PROOFS {
            *self.cache = Cache::default();
        }
        printed
    }
}
