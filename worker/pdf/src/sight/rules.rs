//! What the drawing commands alone prove about a glyph: that it shows, that it does not, or neither.

use std::ops::Range;

use docmoat_layout::page::{Bounds, Glyph};

use super::SCAN_SHARE;
use super::grid::Grid;
use super::ground::{Areas, Ground, Look, Touch, melts};
use super::lines;
use super::swatches::Swatches;
use crate::canvas::{Canvas, Ink, Paint, PaintKind, Run, glyph_box, overlap};
use crate::reach;

/// Rules and specks over this share of a letter's core leave it as it was.
const HARMLESS_SHARE: f32 = 0.35;
/// Paint in a letter's own colour takes none of its strokes away, so its area counts this much.
const OWN_COLOR_WEIGHT: f32 = 0.6;
/// The cores of a usual letter and of a wide one, in square ems.
const USUAL_CORE: f32 = 0.2;
const WIDE_CORE: f32 = 0.3;
/// A letter's core is halved up to this many times to find where its ground changes.
const MOST_SPLITS: u32 = 5;
/// The paints and points that one page's glyphs are held against. Then the rest are left in doubt.
const MOST_EFFORT: usize = 100_000_000;
/// A picture that shows words is at least this many times as wide as their size. An icon is not.
const LEAST_PICTURE_EMS: f32 = 3.0;
/// In ems, the height of a path that draws a letter or a line of them.
const OUTLINE_HEIGHTS: Range<f32> = 0.2..2.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Finding {
    Shows,
    /// With the lowest paint that can be seen in its place.
    Hidden(usize),
    InDoubt,
}

pub struct Rules<'a, 'f> {
    canvas: &'a Canvas,
    swatches: &'a mut Swatches<'f>,
    grid: Grid<'a>,
    near: Vec<u32>,
    /// The paints that reach the place at hand, from the bottom up.
    touching: Vec<Touch<'a>>,
    effort: usize,
    /// The paints from this one up are pictures enough to fill the page.
    scan_depth: Option<usize>,
    /// The glyphs that were met as paint around others.
    pub blots: Vec<usize>,
}

impl<'a, 'f> Rules<'a, 'f> {
    pub fn new(canvas: &'a Canvas, swatches: &'a mut Swatches<'f>) -> Self {
        swatches.begin_page();
        let mut area = 0.0;
        let scan_depth = canvas.paints.iter().rposition(|paint| {
            area += if paint.kind == PaintKind::Picture { paint.bounds.area() } else { 0.0 };
            area >= SCAN_SHARE * canvas.bounds().area()
        });
        let grid = Grid::new(&canvas.paints, canvas.bounds());
        Self {
            canvas,
            swatches,
            grid,
            near: Vec::new(),
            touching: Vec::new(),
            effort: 0,
            scan_depth,
            blots: Vec::new(),
        }
    }

    /// Judges the glyphs `own`, whose cores lie within `place`. Only `Shows` holds for each of several.
    pub fn judge(&mut self, own: Range<usize>, place: Bounds, run: &Run) -> Finding {
        if self.find_touching(own.clone(), place, run).is_none() {
            return if run.ink == Ink::None { Finding::Hidden(0) } else { Finding::InDoubt };
        }
        let glyph = &self.canvas.page.glyphs[own.start];
        // A shape of a letter's size may take one from a word that can still be read.
        let is_large =
            |paint: &Paint| paint.bounds.width().min(paint.bounds.height()) > OUTLINE_HEIGHTS.end * glyph.size;
        let covers = |paint: &Paint| paint.is_covering_box() || paint.is_cover && is_large(paint);
        let cover = self.touching.iter().rfind(|it| it.reach.is_whole && covers(it.paint));
        let lowest = cover.map_or(0, |cover| cover.index);
        if run.ink == Ink::None || cover.is_some() && lowest >= run.depth {
            return Finding::Hidden(lowest);
        }
        for touch in &self.touching {
            if let (PaintKind::Glyph { index, .. }, 1) = (touch.paint.kind, own.len()) {
                self.blots.push(index as usize);
            }
        }
        let (Ink::Plain(ink, opacity), false) = (run.ink, run.may_be_blank) else { return Finding::InDoubt };

        // The areas in which the letters may be lost, and in which they may show though the ground is their colour.
        let kept = overlap(place, run.clip).unwrap_or_default();
        // Level letters can be read from either half.
        let is_trimmed = glyph.angle == 0 && 2.0 * kept.height() >= place.height();
        let mut lost = place.area() - kept.width() * if is_trimmed { place.height() } else { kept.height() };
        let (mut found, mut strength) = (0.0, opacity);
        let (under, over) = self.touching.split_at(self.touching.partition_point(|it| it.index < run.depth));
        for Touch { paint, reach, .. } in over {
            match paint.color {
                _ if paint.opacity < 1.0 => strength *= 1.0 - paint.opacity,
                Some(color) if melts(ink, 1.0, color) => lost += OWN_COLOR_WEIGHT * reach.area,
                _ => lost += reach.area,
            }
            found += if paint.color.is_none() { reach.area } else { 0.0 };
        }
        let (core, splits) = if own.len() == 1 { (WIDE_CORE, MOST_SPLITS) } else { (USUAL_CORE, 0) };
        let harmless = HARMLESS_SHARE * place.area().min(core * glyph.size * glyph.size);
        let (canvas, swatches, effort) = (self.canvas, &mut *self.swatches, &mut self.effort);
        let mut ground = Ground { canvas, swatches, under, ink, opacity, strength, effort };
        let Areas { lost: lost_below, found: found_below } = ground.areas(place, Look::Glance);
        let may_show = run.is_clip_box && lost <= harmless;
        if may_show && lost + lost_below <= harmless {
            Finding::Shows
        } else if found + found_below <= harmless {
            Finding::Hidden(lowest)
        } else if may_show && ground.spares(place, splits, &mut (harmless - lost)) {
            Finding::Shows
        } else {
            Finding::InDoubt
        }
    }

    /// Whether paint that is known to be opaque may lie over much of a glyph.
    pub fn is_overlaid(&mut self, index: usize, run: &Run) -> bool {
        let place = lines::core(&self.canvas.page.glyphs[index]);
        let is_opaque = |paint: &Paint| paint.is_cover || paint.color.is_some() && paint.opacity >= 1.0;
        self.find_touching(index..index + 1, place, run).is_none_or(|()| {
            let over = self.touching.iter().filter(|it| it.index >= run.depth && is_opaque(it.paint));
            over.map(|it| it.reach.area).sum::<f32>() > HARMLESS_SHARE * place.area()
        })
    }

    /// Fills [`Self::touching`], unless the paints are too many.
    fn find_touching(&mut self, own: Range<usize>, place: Bounds, run: &Run) -> Option<()> {
        // Whole lines have effort set aside for them, so that a crowded corner does not cost the rest of the page.
        self.find_near(place, if own.len() > 1 { MOST_EFFORT } else { MOST_EFFORT / 2 })?;
        let (Canvas { paints, page, .. }, glyphs) = (self.canvas, &self.canvas.page.glyphs[own.clone()]);
        let has_letters = || glyphs.iter().any(|glyph| page.characters(glyph).contains(char::is_alphanumeric));
        self.touching.clear();
        for (index, paint) in self.near.iter().map(|&index| (index as usize, &paints[index as usize])) {
            if let PaintKind::Glyph { index, blots_up_to } = paint.kind {
                // Shapes of one colour are set over each other to build a larger one.
                let is_ornament = || paint.color.is_some_and(|it| run.ink == Ink::Plain(it, 1.0)) && !has_letters();
                if glyphs[0].size > blots_up_to || own.contains(&(index as usize)) || is_ornament() {
                    continue;
                }
            }
            let reach = reach::of(paint, self.canvas, place, &mut self.effort);
            if reach.area > 0.0 {
                self.touching.push(Touch { index, paint, reach });
            }
        }
        Some(())
    }

    fn find_near(&mut self, place: Bounds, most_effort: usize) -> Option<()> {
        self.near.clear();
        if self.effort > most_effort {
            return None;
        }
        self.grid.find(place, &mut self.near, &mut self.effort).then_some(())
    }

    /// Whether the paints from `lowest` up may show the words of a glyph that does not show itself.
    pub fn may_be_layer(&mut self, glyph: &Glyph, run: &Run, lowest: usize) -> bool {
        let is_unpainted = run.ink == Ink::None || run.may_be_blank;
        if self.find_near(glyph_box(glyph, 0.0..1.0, 0.0..0.7).grown(0.2 * glyph.size), MOST_EFFORT / 2).is_none() {
            return is_unpainted;
        }
        // A scanner may put its text under the picture, and a designer may forget some there.
        let is_under_scan = self.scan_depth.is_some_and(|depth| depth >= run.depth);
        let shows_words = |index: usize, paint @ Paint { bounds, kind, .. }: &Paint| match kind {
            PaintKind::Picture => {
                let is_large = bounds.width().max(bounds.height()) >= LEAST_PICTURE_EMS * glyph.size;
                (is_large || self.scan_depth.is_some()) && (is_unpainted || is_under_scan || index < run.depth)
            }
            PaintKind::Fill => {
                let ems = if glyph.angle % 180 == 90 { bounds.width() } else { bounds.height() } / glyph.size;
                !paint.is_covering_box()
                    && (OUTLINE_HEIGHTS.contains(&ems) || is_unpainted && ems > OUTLINE_HEIGHTS.start)
            }
            PaintKind::Stroke(_) | PaintKind::Glyph { .. } => false,
        };
        let is_match =
            |&index: &u32| index as usize >= lowest && shows_words(index as usize, &self.canvas.paints[index as usize]);
        self.near.iter().any(is_match)
    }
}
