//! Measures the type in a strip. The network gives characters, but layout also needs gaps, sizes and weights.

use std::ops::Range;

use super::strip::HEIGHT;
use crate::picture::Raster;

/// A row with less than this share of the fullest row's ink is above the line.
const EMPTY_ROW: f32 = 0.03;
/// In ems of ink. A letter's column has more than the first, and one with more than the second is near it.
const THICKEST_RULE: f32 = 0.14;
const SHORTEST_STEM: f32 = 0.35;

pub struct Ink {
    pub levels: Levels,
    /// Rows of the strip: the top of the tallest letters, and the baseline.
    pub top: f32,
    pub baseline: f32,
    /// The mean width of an upright stroke, in columns.
    pub weight: f32,
    /// How many rows above the baseline each column's ink reaches, or 0 if it has none.
    rises: Vec<u8>,
    /// How many rows of each column have ink.
    amounts: Vec<u8>,
}

impl Ink {
    pub fn of(strip: &Raster, levels: Levels) -> Self {
        let is_ink = levels.ink();
        let rows = || strip.samples.chunks(strip.width);
        let filled: Vec<f32> =
            rows().map(|row| row.iter().filter(|level| is_ink[usize::from(**level)]).count() as f32).collect();
        let fullest = filled[HEIGHT / 4..3 * HEIGHT / 4].iter().copied().fold(1.0, f32::max);
        let top = (0..HEIGHT / 2).rfind(|&row| filled[row] < EMPTY_ROW * fullest).map_or(0, |row| row + 1);
        // Few letters reach below the baseline, so the ink falls off most steeply there.
        let fall = |row: &usize| (filled[row - 2] + filled[row - 1] - filled[*row] - filled[row + 1]) as i32;
        let baseline = (HEIGHT / 2 + 1..HEIGHT - 1).max_by_key(fall).unwrap_or(HEIGHT);

        let (mut rises, mut area, mut strokes) = (vec![0; strip.width], 0.0, 1.0);
        let mut amounts = vec![0; strip.width];
        for (y, row) in rows().enumerate().take(baseline + 2).skip(top) {
            for x in (0..row.len()).filter(|&x| is_ink[usize::from(row[x])]) {
                rises[x] = rises[x].max(baseline.saturating_sub(y) as u8);
                amounts[x] += 1;
            }
            if (HEIGHT / 2 - 2..HEIGHT / 2 + 4).contains(&y) {
                area += row.iter().map(|level| levels.share(*level)).filter(|share| *share > 0.2).sum::<f32>();
                strokes += row.windows(2).filter(|it| !is_ink[it[0] as usize] && is_ink[it[1] as usize]).count() as f32;
            }
        }
        Self { levels, top: top as f32, baseline: baseline as f32, weight: area / strokes, rises, amounts }
    }

    /// The widest stretch of blank columns that lies within `span`.
    pub fn widest_gap(&self, span: Range<usize>) -> Option<Range<usize>> {
        let rises = self.rises.get(span.start..span.end.min(self.rises.len())).unwrap_or_default();
        stretches(rises, false).max_by_key(|gap| gap.len()).map(|gap| span.start + gap.start..span.start + gap.end)
    }

    /// The columns that seem to hold a letter of this size, and no dot, dash or rule.
    pub fn lettered_columns(&self, em: f32) -> impl Iterator<Item = usize> {
        let exceeds = move |amount: &u8, ems: f32| f32::from(*amount) > ems * em;
        let reach = (em / 2.0) as usize;
        (0..self.amounts.len()).filter(move |&column| {
            let near = &self.amounts[column.saturating_sub(reach)..self.amounts.len().min(column + reach)];
            exceeds(&self.amounts[column], THICKEST_RULE) && near.iter().any(|amount| exceeds(amount, SHORTEST_STEM))
        })
    }

    /// From the first column within `span` that has ink to the last.
    pub fn trim(&self, span: Range<usize>) -> Range<usize> {
        let has_ink = |column: &usize| self.rises.get(*column).is_some_and(|rise| *rise > 0);
        span.clone().find(has_ink).zip(span.clone().rfind(has_ink)).map_or(span, |(first, last)| first..last + 1)
    }
}

/// The runs of columns whose measure is above 0, or else those whose measure is 0.
pub fn stretches(measures: &[u8], has_ink: bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    measures.chunk_by(|a, b| (*a > 0) == (*b > 0)).filter_map(move |run| {
        end += run.len();
        ((run[0] > 0) == has_ink).then_some(end - run.len()..end)
    })
}

/// The gray levels of the paper and of the strokes. Either may be the darker.
#[derive(Clone, Copy)]
pub struct Levels {
    pub paper: f32,
    pub stroke: f32,
}

impl Levels {
    /// Most of a strip is paper, and the strokes are at whichever end of the levels lies further from that.
    pub fn of(strip: &Raster) -> Self {
        let mut counts = [0; 256];
        strip.samples.iter().for_each(|level| counts[usize::from(*level)] += 1);
        let percentile = |percent: usize| {
            let mut sums = counts.iter().scan(0, |sum, count| Some(*sum + count).inspect(|next| *sum = *next));
            sums.position(|sum| 100 * sum > percent * strip.samples.len()).unwrap_or(255) as f32
        };
        let (dark, middle, light) = (percentile(2), percentile(50), percentile(98));
        match middle - dark >= light - middle {
            true => Self { paper: percentile(65), stroke: dark - 1.0 },
            false => Self { paper: percentile(35), stroke: light + 1.0 },
        }
    }

    /// How much of a pixel of this level a stroke covers.
    fn share(self, level: u8) -> f32 {
        ((f32::from(level) - self.paper) / (self.stroke - self.paper)).clamp(0.0, 1.0)
    }

    /// For each level, whether it counts as ink.
    pub fn ink(self) -> [bool; 256] {
        std::array::from_fn(|level| self.share(level as u8) > 0.45)
    }
}
