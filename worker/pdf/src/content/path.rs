//! Paths, reduced to the rules and boxes that make tables and to the areas that they paint.

use docmoat_layout::geometry::{Point, around};
use docmoat_layout::page::{Bounds, GraphicKind};
use hayro_syntax::object::ObjRef;

use super::Interpreter;
use super::state::{Brush, Space};
use crate::canvas::{Ink, PaintKind, Step, overlap};

/// A segment whose ends differ by less than this, in points, is level or upright.
const SLACK: f32 = 0.1;
/// Past this many, only a path's bounds are kept.
const MOST_POINTS: usize = 1 << 20;
/// Boxes in one path may cut holes in each other. Up to this many are compared; more never count as covers.
const MOST_COMPARED: usize = 64;
/// A thinner shape, in points, is a rule.
const LEAST_GROUND: f32 = 1.5;
/// In points, about the thinnest line that a viewer draws.
const HAIRLINE: f32 = 0.25;
const POINTS_PER_PIECE: usize = 12;
/// A rounded box has this many curves.
const CORNERS: usize = 4;
/// Stands for a colour that cannot be told.
const SOME_GREY: [u8; 3] = [160; 3];

#[derive(Default)]
pub struct Path {
    points: Vec<(Step, Point)>,
    start: Point,
    overflow: Option<Bounds>,
    boxes: Vec<Bounds>,
    /// It becomes the clip once it is painted.
    pub is_clip: bool,
}

impl Path {
    #[inline]
    pub fn add(&mut self, step: Step, point: Point) {
        let has_room = self.points.len() < MOST_POINTS;
        match self.points.last_mut() {
            Some(last) if last.0 == Step::Move && step == Step::Move => last.1 = point,
            _ if has_room => self.points.push((step, point)),
            _ => self.overflow = Some(around([point]).union(self.overflow.unwrap_or(around([point])))),
        }
        if step == Step::Move {
            self.start = point;
        }
    }

    pub fn close(&mut self) {
        if self.points.last().is_some_and(|last| last.1 != self.start) {
            self.add(Step::Line, self.start);
        }
    }

    pub fn clear(&mut self) {
        self.points.clear();
        self.overflow = None;
        self.is_clip = false;
    }

    pub fn is_open(&self) -> bool {
        self.is_clip || !self.points.is_empty()
    }

    /// Empty if some were not kept.
    fn all_points(&self) -> &[(Step, Point)] {
        if self.overflow.is_none() { &self.points } else { &[] }
    }

    fn parts(&self) -> impl Iterator<Item = &[(Step, Point)]> {
        self.points.chunk_by(|_, next| next.0 != Step::Move).filter(|part| part.len() > 1)
    }

    fn bounds(&self) -> Option<Bounds> {
        self.parts().map(bounds).chain(self.overflow).reduce(Bounds::union)
    }

    /// Collects the parts that are upright rectangles, and says whether all are.
    fn find_boxes(&mut self) -> bool {
        let mut boxes = std::mem::take(&mut self.boxes);
        boxes.clear();
        boxes.extend(self.parts().filter(|part| is_box(part)).map(bounds));
        self.boxes = boxes;
        self.overflow.is_none() && self.boxes.len() == self.parts().count()
    }
}

fn bounds(part: &[(Step, Point)]) -> Bounds {
    around(part.iter().map(|(_, point)| *point))
}

fn is_square(from: Point, to: Point) -> bool {
    (from[0] - to[0]).abs() < SLACK || (from[1] - to[1]).abs() < SLACK
}

fn is_box(part: &[(Step, Point)]) -> bool {
    let is_straight = || part.iter().all(|(step, _)| *step != Step::Curve);
    let is_closed = || part.len() == 4 || (0..2).all(|axis| (part[0].1[axis] - part[4].1[axis]).abs() < SLACK);
    // A path that goes back the way it came has square corners too, and fills nothing.
    let goes_round = || {
        (0..2).all(|corner| !is_square(part[corner].1, part[corner + 2].1))
            || bounds(part).width().min(bounds(part).height()) < 2.0 * SLACK
    };
    (4..=5).contains(&part.len())
        && is_straight()
        && is_closed()
        && (0..4).all(|corner| is_square(part[corner].1, part[(corner + 1) % 4].1))
        && goes_round()
}

fn are_apart(boxes: &[Bounds]) -> bool {
    let meet = |a: &Bounds, b: &Bounds| overlap(*a, *b).is_some_and(|both| both.width().min(both.height()) > SLACK);
    boxes.len() <= MOST_COMPARED
        && boxes.iter().enumerate().all(|(index, a)| !boxes[..index].iter().any(|b| meet(a, b)))
}

impl Interpreter<'_, '_> {
    pub(super) fn rectangle(&mut self, [x, y, width, height]: [f64; 4]) {
        let corners = [(x + width, y), (x + width, y + height), (x, y + height), (x, y)];
        self.path.add(Step::Move, self.state.matrix.apply(x, y));
        for (x, y) in corners {
            self.path.add(Step::Line, self.state.matrix.apply(x, y));
        }
    }

    pub(super) fn finish_path(&mut self, is_filled: bool, is_stroked: bool) {
        let mut path = std::mem::take(&mut self.path);
        if let Some(whole) = path.bounds() {
            let is_boxes = (is_filled || path.is_clip) && path.find_boxes();
            if is_filled {
                self.fill(&path, whole, is_boxes);
            }
            if is_stroked {
                self.stroke(&path, whole);
            }
            if path.is_clip {
                self.clip(whole, is_boxes && path.boxes.len() == 1, path.all_points());
            }
        }
        path.clear();
        self.path = path;
    }

    pub(super) fn clip(&mut self, bounds: Bounds, is_box: bool, points: &[(Step, Point)]) {
        self.state.clip = overlap(self.state.clip, bounds).unwrap_or_default();
        if !is_box {
            self.state.clip_path = self.canvas.keep(if self.state.is_clip_box { points } else { &[] });
            self.state.is_clip_box = false;
        }
    }

    /// What is left of `bounds` once it is clipped, if it shows at all.
    pub(super) fn shown(&self, bounds: Bounds, brush: &Brush) -> Option<Bounds> {
        let is_shown =
            !self.marks.current.is_off && self.state.clip.width() > 0.0 && self.state.ink(brush) != Ink::None;
        if is_shown && bounds.is_finite() { overlap(bounds, self.state.clip) } else { None }
    }

    fn paint(&mut self, bounds: Bounds, brush: &Brush, is_box: bool) {
        self.canvas.paint(self.state.paint(brush, bounds, PaintKind::Fill, is_box));
    }

    fn fill(&mut self, path: &Path, whole: Bounds, is_boxes: bool) {
        let brush = self.state.fill;
        let is_solid = is_boxes && are_apart(&path.boxes);
        for bounds in if is_boxes { &path.boxes[..] } else { &[] } {
            if let Some(bounds) = self.shown(*bounds, &brush) {
                self.canvas.graphic(GraphicKind::Fill(brush.color.unwrap_or(SOME_GREY)), bounds);
                self.paint(bounds, &brush, is_solid);
            }
        }
        if !is_boxes && let Some(bounds) = self.shown(whole, &brush) {
            // Word processors mitre the ends of a border, which leaves it a rule all the same.
            let is_rule = whole.width().min(whole.height()) < LEAST_GROUND
                && path.points.iter().all(|point| point.0 != Step::Curve);
            self.canvas.graphic(
                if is_rule { GraphicKind::Fill(brush.color.unwrap_or(SOME_GREY)) } else { GraphicKind::Art },
                bounds,
            );
            let paint = self.state.paint(&brush, bounds, PaintKind::Fill, self.state.is_clip_box);
            self.canvas.paint_path(paint, path.all_points());
        }
    }

    fn stroke(&mut self, path: &Path, whole: Bounds) {
        let brush = self.state.stroke;
        let width = (self.state.line_width.abs() * self.state.matrix.area().sqrt()) as f32;
        if self.shown(whole.grown(width / 2.0), &brush).is_none() {
            return;
        }
        // One thick line is as good as a box.
        let is_bar = matches!(path.points[..], [(_, from), (Step::Line, to)] if is_square(from, to) && from != to)
            && width >= LEAST_GROUND
            && !self.state.is_dashed
            && self.state.matrix.is_even();
        if !is_bar {
            self.paint_line(path);
        }
        let mut art = None;
        for part in path.parts() {
            let lines = || part.windows(2).filter(|pair| pair[1].0 == Step::Line).map(|pair| (pair[0].1, pair[1].1));
            let curves = part.iter().filter(|(step, _)| *step == Step::Curve).count();
            let is_ruled = curves <= CORNERS && lines().all(|(from, to)| is_square(from, to));
            if !is_ruled || lines().next().is_none() {
                art = Some(art.map_or(bounds(part), |art: Bounds| art.union(bounds(part))));
                continue;
            }
            for line in lines().map(|(from, to)| around([from, to])) {
                if line.width() + line.height() < SLACK {
                    continue;
                }
                let rule = match line.width() > line.height() {
                    true => Bounds { top: line.top - width / 2.0, bottom: line.bottom + width / 2.0, ..line },
                    false => Bounds { left: line.left - width / 2.0, right: line.right + width / 2.0, ..line },
                };
                if let Some(rule) = overlap(rule, self.state.clip) {
                    self.canvas.graphic(GraphicKind::Rule, rule);
                    if is_bar {
                        self.paint(rule, &brush, true);
                    }
                }
            }
        }
        if let Some(art) = art.and_then(|art| overlap(art, self.state.clip)) {
            self.canvas.graphic(GraphicKind::Art, art);
        }
    }

    /// A long line is painted in pieces, so that each lies near little of the text.
    fn paint_line(&mut self, path: &Path) {
        let [a, b, c, d, ..] = self.state.matrix.0;
        let width = ((self.state.line_width.abs() * (a * a + b * b).max(c * c + d * d).sqrt()) as f32).max(HAIRLINE);
        for mut rest in path.parts() {
            while rest.len() > 1 {
                let is_end = |end: &usize| rest[*end].0 != Step::Control;
                let end = (POINTS_PER_PIECE..rest.len()).find(is_end).unwrap_or(rest.len() - 1);
                if let Some(shown) = overlap(bounds(&rest[..=end]).grown(width / 2.0), self.state.clip) {
                    let paint = self.state.paint(&self.state.stroke, shown, PaintKind::Stroke(width), false);
                    self.canvas.paint_path(paint, &rest[..=end]);
                }
                rest = &rest[end..];
            }
        }
        if let Some(rest) = path.overflow {
            self.paint(rest.grown(width), &{ self.state.stroke }, false);
        }
    }

    pub(super) fn shading(&mut self) {
        let brush = Brush { space: Space::Pattern, color: None, ..self.state.fill };
        if let Some(bounds) = self.shown(self.state.clip, &brush) {
            self.canvas.graphic(GraphicKind::Art, bounds);
            self.paint(bounds, &brush, false);
        }
    }

    pub(super) fn picture(&mut self, is_opaque: bool, reference: Option<ObjRef>) {
        let (state, brush) = (self.state, Brush { space: Space::Other, color: None, ..self.state.fill });
        if let Some(bounds) = self.shown(state.matrix.bounds([0.0, 0.0, 1.0, 1.0]), &brush) {
            // Some writers draw every rule as a stretched pixel.
            let is_rule = bounds.width().min(bounds.height()) < LEAST_GROUND && !is_opaque;
            self.canvas.graphic(if is_rule { GraphicKind::Rule } else { GraphicKind::Picture }, bounds);
            let is_solid = is_opaque && state.matrix.is_upright();
            if let Some(reference) = reference.filter(|_| is_solid && !state.is_mixed()) {
                self.canvas.next_paint_shows(reference, state.matrix);
            }
            self.canvas.paint(state.paint(&brush, bounds, PaintKind::Picture, is_solid));
        }
    }
}
