//! Cuts one line out of the picture and lays it straight, however it slants or bends.

use kurbo::{Point, Vec2};

use super::detection::Patch;
use crate::picture::Raster;

/// The height at which the recognition network reads.
pub const HEIGHT: usize = 48;
/// The detection network was taught to shrink each line by its area over its perimeter. This many times that undoes it.
const GROWTH: f64 = 1.7;
/// A line that is this many times as long as its core is thick shows how it bends.
const SHORTEST_BENT: f64 = 20.0;
/// No line is more columns long. A rule or the edge of a page could be any number.
const MOST_COLUMNS: f64 = 16_384.0;

/// The band that a line fills.
#[derive(Clone, Copy)]
pub struct Band {
    center: Point,
    /// The way that the line reads, of length 1.
    pub direction: Vec2,
    /// Along `direction`, from `center`.
    start: f64,
    end: f64,
    /// The picture's pixels to one of the strip's.
    pub step: f64,
    /// At `u` along, the line's middle lies `bend[0] + bend[1] * u * u` below its axis.
    bend: [f64; 2],
}

impl Band {
    pub fn new(patch: &Patch, direction: Vec2) -> Self {
        let (start, end) = patch.extent(direction);
        let (length, thickness) = (end - start, patch.area() / (end - start));
        let margin = GROWTH * patch.area() / (2.0 * (length + thickness));
        let bend = if length > SHORTEST_BENT * thickness { fit_bend(patch, direction) } else { [0.0; 2] };
        let step = ((thickness + 2.0 * margin) / HEIGHT as f64).max((length + 2.0 * margin) / MOST_COLUMNS);
        Self { center: patch.center, direction, start: start - margin, end: end + margin, step, bend }
    }

    /// Its first so many columns.
    #[must_use]
    pub fn head(self, columns: usize) -> Self {
        Self { end: self.end.min(self.start + columns as f64 * self.step), ..self }
    }

    /// The same part of the picture, read the other way up.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { direction: -self.direction, start: -self.end, end: -self.start, bend: self.bend.map(|it| -it), ..self }
    }

    pub fn columns(&self) -> usize {
        (((self.end - self.start) / self.step) as usize).max(1)
    }

    /// Where in the picture a place in the strip is.
    pub fn point(&self, column: f64, row: f64) -> Point {
        let along = self.start + column * self.step;
        let down = (row - HEIGHT as f64 / 2.0) * self.step + self.bend[0] + self.bend[1] * along * along;
        self.center + along * self.direction + down * self.direction.turn_90()
    }

    pub fn cut(&self, raster: &Raster) -> Raster {
        // Large type is sampled several times for each pixel, so that no thin stroke is missed.
        let samples_per_side = (self.step.round() as usize).clamp(1, 4);
        let offset = |index: usize| (index as f64 + 0.5) / samples_per_side as f64;
        let (width, down) = (self.columns(), self.direction.turn_90() * self.step);
        let mut sums = vec![0.0; width * HEIGHT];
        for (across, below) in (0..samples_per_side.pow(2)).map(|it| (it / samples_per_side, it % samples_per_side)) {
            let tops: Vec<Point> = (0..width).map(|x| self.point(x as f64 + offset(across), offset(below))).collect();
            for (y, row) in sums.chunks_mut(width).enumerate() {
                row.iter_mut().zip(&tops).for_each(|(sum, top)| *sum += sample(raster, *top + y as f64 * down));
            }
        }
        let samples = sums.iter().map(|sum| (sum / samples_per_side.pow(2) as f32 + 0.5) as u8).collect();
        Raster { width, height: HEIGHT, channels: 1, samples }
    }
}

/// Least squares of each mark's distance from the axis against the square of its place along it.
fn fit_bend(patch: &Patch, direction: Vec2) -> [f64; 2] {
    let count = patch.marks.len() as f64;
    let offsets = || patch.marks.iter().map(|mark| *mark - patch.center);
    let mean_square = offsets().map(|it| it.dot(direction).powi(2)).sum::<f64>() / count;
    let pairs = offsets().map(|it| (it.dot(direction).powi(2) - mean_square, it.dot(direction.turn_90())));
    let (together, alone) = pairs.fold((0.0, 0.0), |sum, (x, y)| (sum.0 + x * y, sum.1 + x * x));
    [-mean_square * together / alone, together / alone]
}

/// The gray level at `point`, between the four pixels around it. Outside the picture its edge goes on.
#[inline]
pub fn sample(raster: &Raster, point: Point) -> f32 {
    let between = |place: f64, side: usize| {
        let place = (place as f32 - 0.5).clamp(0.0, (side - 1) as f32);
        (place as usize, (place as usize + 1).min(side - 1), place - (place as usize) as f32)
    };
    let ((left, right, across), (top, bottom, down)) =
        (between(point.x, raster.width), between(point.y, raster.height));
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let level = |x: usize, y: usize| f32::from(raster.samples[y * raster.width + x]);
    mix(mix(level(left, top), level(right, top), across), mix(level(left, bottom), level(right, bottom), across), down)
}
