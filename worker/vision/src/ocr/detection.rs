//! Finds where the lines of text are. The network marks the core of each line, and each patch of marks is one line.

use docmoat_model::Result;
use kurbo::{Point, Vec2};

use super::network::{Features, Network};
use crate::picture::Raster;

/// The network sees the picture at this many pixels, which on a letter page is some 95 dots to the inch.
const FIRST_PIXELS: f64 = 850_000.0;
/// It looks again at up to this many if the print is small.
const MOST_PIXELS: f64 = 2_400_000.0;
/// Cores that are thinner than this many of its pixels run together or go unseen.
const THINNEST_CORE: f64 = 3.5;
/// Enlarging by more than this shows nothing new.
const MOST_ENLARGEMENT: f64 = 2.0;
/// Each side of its input is a multiple of this.
const GRAIN: usize = 32;
/// How the makers normalise blue, green and red: the mean and the deviation.
const NORMALISATION: [(f32, f32); 3] = [(0.485, 0.229), (0.456, 0.224), (0.406, 0.225)];
/// A pixel above the first probability is marked, and a patch is kept if its mean is above the second.
const MARKED: f32 = 0.25;
const LIKELY: f32 = 0.5;
const FEWEST_MARKS: usize = 6;
/// A row or column whose gray levels span less than this is bare paper. The network is shown only so many of them
/// beside any print, since its time follows the area.
const LEAST_PRINT: u8 = 16;
const MARGIN: usize = 20;

/// The core of one line, in the picture's pixels.
pub struct Patch {
    pub marks: Vec<Point>,
    /// The side of the square that one mark stands for.
    pub pitch: f64,
    pub center: Point,
    /// The way that it is longest, of length 1.
    pub axis: Vec2,
    pub length: f64,
    pub thickness: f64,
}

pub fn find(raster: &Raster, network: &Network) -> Result<Vec<Patch>> {
    let scale_for = |pixels: f64| (pixels / (raster.width * raster.height) as f64).sqrt().min(MOST_ENLARGEMENT);
    let (scale, largest) = (scale_for(FIRST_PIXELS), scale_for(MOST_PIXELS));
    let patches = find_at(scale, raster, network)?;
    let usual = weighted_median(patches.iter().map(|patch| (patch.thickness * scale, patch.length)));
    match usual {
        Some(thickness) if thickness < THINNEST_CORE && largest > 1.2 * scale => find_at(largest, raster, network),
        _ => Ok(patches),
    }
}

fn find_at(scale: f64, raster: &Raster, network: &Network) -> Result<Vec<Patch>> {
    let scaled = |side: usize| (side as f64 * scale).round().max(1.0);
    let small = raster.resized(scaled(raster.width) as usize, scaled(raster.height) as usize)?;
    let level = |x: usize, y: usize| small.samples[y * small.width + x];
    let (columns, rows) =
        (shown(small.width, small.height, level), shown(small.height, small.width, |y, x| level(x, y)));
    let (width, height) = (columns.len(), rows.len());
    if width == 0 || height == 0 {
        return Ok(Vec::new());
    }
    let mut values = Vec::with_capacity(3 * width * height);
    // The last row and column are repeated to fill the input, so that there is no edge to take for a stroke.
    for y in rows.iter().map(|&y| y.min(small.height - 1)) {
        let levels = columns.iter().map(|&x| f32::from(level(x.min(small.width - 1), y)) / 255.0);
        values.extend(levels.flat_map(|level| NORMALISATION.map(|(mean, deviation)| (level - mean) / deviation)));
    }
    let (shape, mut map) = network.run(Features { width, height, channels: 3, values })?;
    if shape != [1, 1, height, width] {
        return Err(docmoat_protocol::Failure::UnusableModels.into());
    }
    let pitch = Vec2::new(raster.width as f64 / small.width as f64, raster.height as f64 / small.height as f64);
    let mut patches = Vec::new();
    for seed in 0..map.len() {
        if map[seed] > MARKED {
            let (places, sum) = take_connected(&mut map, width, seed, |probability| probability > MARKED);
            if places.len() >= FEWEST_MARKS && sum > LIKELY * places.len() as f32 {
                let mark = |place: &usize| (columns[place % width] as f64 + 0.5, rows[place / width] as f64 + 0.5);
                let marks = places.iter().map(mark).map(|(x, y)| Point::new(x * pitch.x, y * pitch.y));
                patches.push(Patch::new(marks.collect(), scale.recip()));
            }
        }
    }
    Ok(patches)
}

/// Of `count` rows or columns of this `length`, those near print, and as many after them as fill the grain.
fn shown(count: usize, length: usize, level: impl Fn(usize, usize) -> u8) -> Vec<usize> {
    let has_print = |line: usize| {
        let levels = (0..length).map(|place| level(line, place));
        let (darkest, lightest) = levels.fold((u8::MAX, 0), |(low, high), level| (low.min(level), high.max(level)));
        lightest - darkest >= LEAST_PRINT
    };
    let printed: Vec<bool> = (0..count).map(has_print).collect();
    let is_near = |line: &usize| printed[line.saturating_sub(MARGIN)..count.min(line + MARGIN + 1)].contains(&true);
    let mut lines: Vec<usize> = (0..count).filter(is_near).collect();
    let (next, lacking) = (lines.last().map_or(0, |last| last + 1), lines.len().next_multiple_of(GRAIN) - lines.len());
    lines.extend(next..next + lacking);
    lines
}

/// Clears the marked places that are joined to `seed`, and gives them with the sum of their values.
pub fn take_connected<T: Copy + Default + Into<f32>>(
    map: &mut [T],
    width: usize,
    seed: usize,
    is_marked: impl Fn(T) -> bool,
) -> (Vec<usize>, f32) {
    let (mut places, mut sum, mut done) = (vec![seed], std::mem::take(&mut map[seed]).into(), 0);
    while let Some(&place) = places.get(done) {
        done += 1;
        let beside = [(place % width > 0).then(|| place - 1), Some(place + 1).filter(|next| next % width > 0)];
        for next in beside.into_iter().chain([place.checked_sub(width), Some(place + width)]).flatten() {
            if map.get(next).is_some_and(|value| is_marked(*value)) {
                sum += std::mem::take(&mut map[next]).into();
                places.push(next);
            }
        }
    }
    (places, sum)
}

impl Patch {
    fn new(marks: Vec<Point>, pitch: f64) -> Self {
        let count = marks.len() as f64;
        let center = (marks.iter().fold(Vec2::ZERO, |sum, mark| sum + mark.to_vec2()) / count).to_point();
        let moment = |of: fn(Vec2) -> f64| marks.iter().map(|mark| of(*mark - center)).sum::<f64>();
        let axis = Vec2::from_angle(moment(|it| 2.0 * it.x * it.y).atan2(moment(|it| it.x * it.x - it.y * it.y)) / 2.0);
        let mut patch = Self { marks, pitch, center, axis, length: 0.0, thickness: 0.0 };
        let (start, end) = patch.extent(axis);
        patch.length = end - start;
        patch.thickness = patch.area() / (end - start);
        patch
    }

    pub fn area(&self) -> f64 {
        self.marks.len() as f64 * self.pitch * self.pitch
    }

    /// Where it starts and ends along `direction`, from its centre.
    pub fn extent(&self, direction: Vec2) -> (f64, f64) {
        let places = self.marks.iter().map(|mark| (*mark - self.center).dot(direction));
        let (start, end) = places.fold((0.0, 0.0), |(start, end), place| (place.min(start), place.max(end)));
        (start - self.pitch / 2.0, end + self.pitch / 2.0)
    }
}

/// The value that has half of the weight on each side, among pairs of value and weight.
pub fn weighted_median(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = pairs.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    pairs.into_iter().find_map(|(value, weight)| {
        left -= weight;
        (left <= 0.0).then_some(value)
    })
}
