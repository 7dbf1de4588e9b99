//! Tells running text from cells and labels, and finds the type that the body is set in.

use rustc_hash::FxHashMap;

use super::geometry::same_size;
use super::lexicon;
use super::text::{Face, Line, RAG, TIGHTEST_LEADING, Text};

/// In ems. Even a newspaper's columns are wider.
const NARROWEST_MEASURE: f32 = 7.0;
/// In ems, from one baseline to the next: from solid to double spacing.
pub const LEADING: std::ops::Range<f32> = TIGHTEST_LEADING..2.5;
/// No more lines than this are tried as the one below, which bounds the work on a map.
const TRIED: usize = 48;
/// Sizes are counted in steps of this many points.
const SIZE_STEP: f32 = 0.25;
/// In points, for pages that have no text.
const USUAL_SIZE: f32 = 10.0;
/// Notes and tables may outweigh the body, but type with this share of the text is not a heading's.
const BODY_SHARE: f32 = 0.25;
/// In bytes of running text.
const LEAST_BODY: f32 = 100.0;
/// A slide's title may be its longest text, but wraps over fewer lines than this.
const FEWEST_BODY_LINES: u32 = 3;
/// Against running text in the body's size, what other lines and other sizes count towards the body's type.
const LOOSE_LINE_WEIGHT: f32 = 0.2;
const OTHER_SIZE_WEIGHT: f32 = 0.1;
const WIDEST_INDENT_EMS: f32 = 3.5;
/// In ems. Justified lines end this exactly on one edge.
const JUSTIFIED: f32 = 0.1;
const FEWEST_WORDS: u32 = 3;
const FEWEST_JUSTIFIED_WORDS: u32 = 5;

/// Marks the lines that wrap onto the line below, and those that they wrap onto. `lines` run from the top down.
pub fn mark(text: &Text, lines: &mut [Line]) {
    for place in 0..lines.len() {
        let upper = lines[place];
        if upper.bounds.width() < NARROWEST_MEASURE * upper.size {
            continue;
        }
        let pitch = |line: &Line| (line.baseline - upper.baseline) / upper.size;
        let is_below = |line: &Line| pitch(line) > LEADING.start && line.bounds.shared_width(upper.bounds) > 0.0;
        let mut near = lines[place + 1..].iter().take(TRIED).take_while(|line| pitch(line) < LEADING.end);
        if let Some(below) = near.position(is_below).map(|offset| place + 1 + offset)
            && wraps(text, &upper, &lines[below])
        {
            lines[place].is_prose = true;
            lines[below].is_prose = true;
        }
    }
}

/// A line wraps if it is full, and the next goes on in mid-sentence or is justified to the same edges.
fn wraps(text: &Text, upper: &Line, lower: &Line) -> bool {
    let (size, above, below) = (upper.size, upper.bounds, lower.bounds);
    let is_wordy = upper.words.len() >= FEWEST_WORDS || text.opening(upper).contains(lexicon::is_unspaced);
    let is_flush = (above.left - below.left).abs() < WIDEST_INDENT_EMS * size
        || (above.center_x() - below.center_x()).abs() < size;
    let is_full = below.right - above.right < RAG * above.width() && !text.last_word(upper).is_leader;
    let is_justified = (above.right - below.right).abs() < JUSTIFIED * size
        && upper.words.len().min(lower.words.len()) >= FEWEST_JUSTIFIED_WORDS;
    let goes_on = lexicon::runs_on(text.opening(lower)) || lexicon::hangs(text.ending(upper));
    same_size(size, lower.size)
        && is_wordy
        && is_flush
        && is_full
        && (goes_on || is_justified && !text.is_number(lower))
}

/// How much text a page sets in each size, and in how many lines.
#[derive(Default)]
pub struct Sizes(FxHashMap<u32, (f32, u32)>);

impl Sizes {
    pub fn of(lines: &[Line]) -> Self {
        let mut sizes = Self::default();
        for line in lines {
            sizes.add((line.size / SIZE_STEP).round() as u32, (weight(line), 1));
        }
        sizes
    }

    fn add(&mut self, step: u32, (weight, lines): (f32, u32)) {
        let total = self.0.entry(step).or_default();
        *total = (total.0 + weight, total.1 + lines);
    }
}

fn weight(line: &Line) -> f32 {
    line.length as f32 * if line.is_prose { 1.0 } else { LOOSE_LINE_WEIGHT }
}

/// The type of the running text, which headings and notes differ from.
#[derive(Clone, Copy)]
pub struct Body {
    pub size: f32,
    pub face: Face,
}

impl Body {
    /// `own` are the sizes of `lines`, which count double against those of the neighbouring pages.
    pub fn new<'a>(lines: &[Line], own: &Sizes, neighbours: impl Iterator<Item = &'a Sizes>) -> Self {
        let mut all = Sizes::default();
        own.0.iter().for_each(|(step, (weight, lines))| all.add(*step, (2.0 * weight, *lines)));
        neighbours.flat_map(|sizes| &sizes.0).for_each(|(step, amount)| all.add(*step, *amount));
        let is_ample = |(weight, lines): (f32, u32)| lines >= FEWEST_BODY_LINES && weight >= LEAST_BODY;
        if all.0.values().any(|amount| is_ample(*amount)) {
            all.0.retain(|_, (_, lines)| *lines >= FEWEST_BODY_LINES);
        }
        let weights = || all.0.values().map(|(weight, _)| *weight);
        let enough = weights().fold(0.0, f32::max).min((BODY_SHARE * weights().sum::<f32>()).max(LEAST_BODY));
        let step = all.0.iter().filter(|(_, (weight, _))| *weight >= enough).map(|(step, _)| *step).max();
        let size = step.map_or(USUAL_SIZE, |step| step.max(1) as f32 * SIZE_STEP);
        let mut faces: FxHashMap<_, (f32, Face)> = FxHashMap::default();
        for line in lines {
            let share = if same_size(line.size, size) { 1.0 } else { OTHER_SIZE_WEIGHT };
            faces.entry((line.face.font, line.face.color)).or_insert((0.0, line.face)).0 += share * weight(line);
        }
        Self { size, face: faces.into_values().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1 }
    }
}
