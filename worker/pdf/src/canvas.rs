//! A page as it was painted: what layout reads, and what is needed to tell which of it can be seen.

use std::ops::Range;

use docmoat_layout::geometry::{Matrix, Point, around};
use docmoat_layout::page::{Bounds, Color, Glyph, Graphic, GraphicKind, Page, Span, Traits};
use docmoat_model::caps::PAGE_GRAPHICS;
use hayro_syntax::object::ObjRef;

#[derive(Default)]
pub struct Canvas {
    /// A glyph with no known character is in it, with empty text.
    pub page: Page,
    pub runs: Vec<Run>,
    pub paints: Vec<Paint>,
    /// The paths of the paints that are not boxes.
    pub points: Vec<(Step, Point)>,
    /// The opaque, upright pictures that are painted as they are stored, in order.
    pictures: Vec<Picture>,
    pub operations: Vec<Operation>,
    pub has_unknown_glyphs: bool,
    /// A word's glyphs are all said to have no characters.
    pub has_mute_words: bool,
    /// A pattern holds text or pictures, which are not read.
    pub has_rich_patterns: bool,
    /// Some of the page could not be read.
    pub is_damaged: bool,
}

/// The glyphs from `start` up to the next run's, which were painted alike.
#[derive(Clone, Copy, PartialEq)]
pub struct Run {
    pub start: usize,
    /// How many paints lie under it.
    pub depth: usize,
    pub ink: Ink,
    /// Its font may paint nothing for these glyphs, or paint them in colours of its own.
    pub may_be_blank: bool,
    pub clip: Bounds,
    /// The clip is all of `clip`, and not some shape within it.
    pub is_clip_box: bool,
    /// Ties it to the author's structure.
    pub content_id: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    /// With its opacity.
    Plain(Color, f32),
    /// A pattern, a spot colour or a blend.
    Unknown,
    /// Invisible or transparent.
    None,
    /// It shows what is painted through it afterwards.
    Stencil,
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub bounds: Bounds,
    pub color: Option<Color>,
    /// It hides everything that is within both its bounds and its path.
    pub is_cover: bool,
    /// It leaves at least the rest of what is under it. A blend may leave nothing, and so has 1.
    pub opacity: f32,
    pub kind: PaintKind,
    /// Its path among the canvas's points. Empty if it may paint all of its bounds.
    pub path: Span,
}

pub struct Picture {
    paint: usize,
    pub reference: ObjRef,
    pub matrix: Matrix,
}

/// A command of the page's own content that paints, with those that build its path.
pub struct Operation {
    pub bytes: Range<usize>,
    /// How many paints and glyphs the canvas has after it.
    pub paints: usize,
    pub glyphs: usize,
    pub is_text: bool,
    /// If it is text, it starts where the text before it ends.
    pub goes_on: bool,
    /// It has no content of its own that could set a colour.
    pub is_flat: bool,
    /// It cannot be left out, wherever it paints.
    pub is_needed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Move,
    Line,
    /// A curve bends towards it.
    Control,
    /// A curve ends at it.
    Curve,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PaintKind {
    Fill,
    Picture,
    /// With its width.
    Stroke(f32),
    /// A glyph that is solid or large enough to be the ground or the cover of type up to some size.
    Glyph {
        index: u32,
        blots_up_to: f32,
    },
}

impl Paint {
    /// Something within `bounds` of which nothing more is known.
    pub fn unknown(bounds: Bounds) -> Self {
        Self { bounds, color: None, is_cover: false, opacity: 1.0, kind: PaintKind::Fill, path: Span::default() }
    }

    pub fn is_covering_box(&self) -> bool {
        self.is_cover && self.path.range().is_empty()
    }
}

impl Picture {
    /// `place` in shares of the picture's width and height, from its first sample.
    pub fn shares(&self, Bounds { left, top, right, bottom }: Bounds) -> Bounds {
        let [a, b, c, d, e, f] = self.matrix.0.map(|part| part as f32);
        let corners = [[left - e, top - f], [right - e, bottom - f]];
        around(corners.map(|[x, y]| [(d * x - c * y) / (a * d - b * c), 1.0 - (a * y - b * x) / (a * d - b * c)]))
    }
}

impl Canvas {
    pub fn bounds(&self) -> Bounds {
        Bounds { left: 0.0, top: 0.0, right: self.page.width, bottom: self.page.height }
    }

    /// Once there is no room, the last paint stands for all that follow.
    pub fn paint(&mut self, paint: Paint) {
        match self.paints.get_mut(PAGE_GRAPHICS) {
            Some(last) => *last = Paint::unknown(last.bounds.union(paint.bounds)),
            None => self.paints.push(paint),
        }
    }

    pub fn paint_path(&mut self, paint: Paint, points: &[(Step, Point)]) {
        let path = self.keep(points);
        self.paint(Paint { path, is_cover: paint.is_cover && !path.range().is_empty(), ..paint });
    }

    /// Where a path is among the points. Empty if there is no room for it.
    pub fn keep(&mut self, points: &[(Step, Point)]) -> Span {
        /// Longer paths are known only by their bounds, as are all once the page has this many points.
        const MOST_POINTS: (usize, usize) = (256, 1 << 20);
        let start = self.points.len() as u32;
        if points.len() <= MOST_POINTS.0 && self.points.len() < MOST_POINTS.1 {
            self.points.extend_from_slice(points);
        }
        Span { start, end: self.points.len() as u32 }
    }

    pub fn next_paint_shows(&mut self, reference: ObjRef, matrix: Matrix) {
        if self.paints.len() < PAGE_GRAPHICS {
            self.pictures.push(Picture { paint: self.paints.len(), reference, matrix });
        }
    }

    pub fn picture(&self, paint: usize) -> Option<&Picture> {
        self.pictures.get(self.pictures.binary_search_by_key(&paint, |picture| picture.paint).ok()?)
    }

    pub fn graphic(&mut self, kind: GraphicKind, bounds: Bounds) {
        if self.page.graphics.len() < PAGE_GRAPHICS {
            self.page.graphics.push(Graphic { kind, bounds });
        }
    }

    /// Says how the glyphs that follow are painted.
    pub fn begin_run(&mut self, run: Run) {
        let run = Run { start: self.page.glyphs.len(), depth: self.paints.len().min(PAGE_GRAPHICS), ..run };
        match self.runs.last_mut() {
            Some(last) if last.start == run.start => *last = run,
            Some(last) if (Run { start: last.start, ..run }) == *last => {}
            _ => self.runs.push(run),
        }
    }

    pub fn drop_glyphs_from(&mut self, start: usize) {
        self.page.glyphs.truncate(start);
        self.runs.truncate(self.runs.partition_point(|run| run.start < start));
        // What they painted is still there, and no longer known.
        for operation in self.operations.iter_mut().rev().take_while(|operation| operation.glyphs > start) {
            operation.glyphs = start;
            operation.is_needed = true;
        }
    }
}

/// Each run with the range of its glyphs, of which the page has `count`.
pub fn spans(runs: &[Run], count: usize) -> impl Iterator<Item = (&Run, Range<usize>)> {
    let ends = runs.iter().skip(1).map(|run| run.start).chain([count]);
    runs.iter().zip(ends).map(|(run, end)| (run, run.start..end))
}

/// The part that two boxes share, if they meet.
pub fn overlap(a: Bounds, b: Bounds) -> Option<Bounds> {
    let (left, top) = (a.left.max(b.left), a.top.max(b.top));
    let (right, bottom) = (a.right.min(b.right), a.bottom.min(b.bottom));
    (left <= right && top <= bottom).then_some(Bounds { left, top, right, bottom })
}

/// The box around part of a glyph: `along` in shares of its advance, and `up` in ems above its baseline.
#[inline]
pub fn glyph_box(glyph: &Glyph, along: Range<f32>, up: Range<f32>) -> Bounds {
    /// How far above the baseline the middle of a line is, in ems.
    const MIDDLE: f32 = 0.3;
    let (from, to) = (along.start * glyph.advance, along.end * glyph.advance);
    let shift = if glyph.traits.has(Traits::VERTICAL) { MIDDLE } else { 0.0 };
    let (low, high) = ((up.start - shift) * glyph.size, (up.end - shift) * glyph.size);
    if glyph.angle == 0 {
        return Bounds { left: glyph.x + from, top: glyph.y - high, right: glyph.x + to, bottom: glyph.y - low };
    }
    let (sin, cos) = f32::from(glyph.angle).to_radians().sin_cos();
    let corners = [(from, low), (from, high), (to, low), (to, high)];
    around(corners.map(|(along, up)| [glyph.x + along * cos + up * sin, glyph.y + along * sin - up * cos]))
}
