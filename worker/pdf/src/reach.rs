//! How much of a place a slanted or curved paint can touch, which its bounds overstate.

use docmoat_layout::geometry::{Point, around};
use docmoat_layout::page::Bounds;

use crate::canvas::{Canvas, Paint, PaintKind, Step, overlap};

/// A curve is followed in this many chords.
const CHORDS: usize = 8;
/// The most that a curve strays from them, as a share of its control points' extent.
const STRAY: f32 = 0.02;
const EFFORT_PER_POINT: usize = 4;

#[derive(Clone, Copy)]
pub struct Reach {
    /// The most of the place that is painted.
    pub area: f32,
    /// All of the place is within the paint's bounds and path.
    pub is_whole: bool,
}

pub fn of(paint: &Paint, canvas: &Canvas, place: Bounds, effort: &mut usize) -> Reach {
    let (shared, points) =
        (overlap(paint.bounds, place).unwrap_or_default().area(), &canvas.points[paint.path.range()]);
    let is_whole = paint.bounds.encloses(place);
    *effort += 1;
    if points.is_empty() || shared == 0.0 {
        return Reach { area: shared, is_whole };
    }
    *effort += EFFORT_PER_POINT * points.len();
    let (mut length, mut winding) = (0.0_f32, 0);
    if let PaintKind::Stroke(width) = paint.kind {
        let place = place.grown(width / 2.0);
        chords(points, place, false, |from, to, stray| length += length_within(from, to, place.grown(stray)));
        // Its ends may be round or square.
        return Reach { area: if length > 0.0 { shared.min(width * (length + width)) } else { 0.0 }, is_whole: false };
    }
    let (x, y) = (place.center_x(), place.center_y());
    chords(points, place, true, |from, to, stray| {
        length += length_within(from, to, place.grown(stray));
        if (from[1] <= y) != (to[1] <= y) && from[0] + (y - from[1]) / (to[1] - from[1]) * (to[0] - from[0]) > x {
            winding += if from[1] <= y { 1 } else { -1 };
        }
    });
    // An odd winding is inside by either rule of filling.
    let is_whole = is_whole && length == 0.0 && winding % 2 != 0;
    Reach { area: if length > 0.0 || winding != 0 { shared } else { 0.0 }, is_whole }
}

/// Gives each straight piece of a path, and how far the path may be from it where that bears on `place`.
fn chords(points: &[(Step, Point)], place: Bounds, is_closed: bool, mut visit: impl FnMut(Point, Point, f32)) {
    for part in points.chunk_by(|_, next| next.0 != Step::Move) {
        let mut start = 0;
        for end in (1..part.len()).filter(|end| part[*end].0 != Step::Control) {
            let extent = around(part[start..=end].iter().map(|(_, point)| *point));
            let size = extent.width().max(extent.height());
            match part[start..=end] {
                _ if end - start == 1 || !extent.touches(place) => visit(part[start].1, part[end].1, 0.0),
                [(_, a), (_, b), (_, c), (_, d)] => follow([a, b, c, d], |from, to| visit(from, to, STRAY * size)),
                // Its one control point doubles either its start or its end.
                [(_, a), (_, b), (_, c)] if !is_closed => {
                    follow([a, a, b, c], |from, to| visit(from, to, STRAY * size));
                    follow([a, b, c, c], |from, to| visit(from, to, STRAY * size));
                }
                _ => visit(part[start].1, part[end].1, size),
            }
            start = end;
        }
        if is_closed {
            visit(part[start].1, part[0].1, 0.0);
        }
    }
}

fn follow([a, b, c, d]: [Point; 4], mut visit: impl FnMut(Point, Point)) {
    let mut from = a;
    for t in (1..=CHORDS).map(|step| step as f32 / CHORDS as f32) {
        let s = 1.0 - t;
        let to = [0, 1].map(|at| s * s * (s * a[at] + 3.0 * t * b[at]) + t * t * (3.0 * s * c[at] + t * d[at]));
        visit(std::mem::replace(&mut from, to), to);
    }
}

/// Above zero if the line touches `place` at all.
fn length_within(from: Point, to: Point, place: Bounds) -> f32 {
    let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
    for axis in 0..2 {
        let ((low, high), step) = (place.span(axis), to[axis] - from[axis]);
        if from[axis].max(to[axis]) < low || from[axis].min(to[axis]) > high {
            return 0.0;
        } else if step != 0.0 {
            let (one, other) = ((low - from[axis]) / step, (high - from[axis]) / step);
            enters = enters.max(one.min(other));
            leaves = leaves.min(one.max(other));
        }
    }
    let length = || ((to[0] - from[0]).powi(2) + (to[1] - from[1]).powi(2)).sqrt();
    if enters <= leaves { (leaves - enters) * length() + f32::EPSILON } else { 0.0 }
}
