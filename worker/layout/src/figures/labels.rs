//! Which lines in and around a figure are its labels.

use super::Figure;
use crate::geometry::{Bounds, median, same_size};
use crate::lexicon;
use crate::pool::Pool;
use crate::prose::Body;
use crate::text::{Line, SMALL_TYPE, Text, USUAL_LEADING};

/// In ems of the body. Tick labels and legends stand this close to a chart, and an axis's name this close to them.
const REACH: f32 = 2.5;
const FRINGE: f32 = 2.0;
/// Beyond the tick labels come an axis's name and a legend.
const FRINGE_ROWS: usize = 2;
/// In bytes. Labels are on average shorter than this.
const LABEL_LENGTH: u32 = 22;
/// Fewer labels than this are allowed the length of this many.
const FEWEST_LABELS: usize = 4;
/// Type over this many times the body's size is a title's.
const LARGEST_LABEL: f32 = 1.15;
/// A figure's own type widens its reach up to this many times.
const LARGEST_EM: f32 = 2.0;
/// Labels cover no more than this share of their drawing.
const MOST_INKED: f32 = 0.25;
/// Beside a drawing, more words than this in the body's type are part of the text.
const MOST_PLAIN_WORDS: u32 = 4;
const FEWEST_PROMPTS: usize = 3;
const MOST_CAPTIONS: usize = 32;
const MOST_CAPTION_ROWS: usize = 12;
/// In ems. A caption's words start this close to its number.
const NUMBER_GAP: f32 = 8.0;

/// A caption or a source line, with the lines that it wraps onto.
pub struct Caption {
    pub bounds: Bounds,
    pub names_figure: bool,
}

impl Caption {
    pub fn is_under(&self, area: Bounds) -> bool {
        self.bounds.center_y() > area.center_y()
    }
}

pub struct Labels<'a> {
    text: &'a Text,
    body: &'a Body,
    pub captions: Vec<Caption>,
}

impl<'a> Labels<'a> {
    /// A page without shapes needs no `pool`.
    pub fn new(text: &'a Text, body: &'a Body, pool: Option<&Pool>) -> Self {
        let captions = pool.into_iter().flat_map(|pool| {
            let firsts = pool.free().filter(|line| !line.is_turned && text.is_caption_or_source(&[**line]));
            firsts.take(MOST_CAPTIONS).map(|first| caption(text, first, pool))
        });
        Self { text, body, captions: captions.collect() }
    }

    /// Whether the text in `area`, its caption apart, is as brief and sparse as labels are.
    pub fn are_all_in(&self, area: Bounds, pool: &Pool) -> bool {
        let mut inside = pool.inside(area);
        let inked: f32 = inside.iter().map(|line| line.bounds.area()).sum();
        inside.retain(|line| !self.is_caption(line));
        let length = |lines: &mut dyn Iterator<Item = &Line>| lines.map(|line| line.length).sum::<u32>();
        let (all, prose) = (length(&mut inside.iter()), length(&mut inside.iter().filter(|line| line.is_prose)));
        prose <= all / 2
            && all as usize <= LABEL_LENGTH as usize * inside.len().max(FEWEST_LABELS)
            && inked <= MOST_INKED * area.area()
    }

    /// A label is inside its drawing, or is near it, brief, and in the type of neither a paragraph nor a heading.
    pub fn claim_around(&self, area: Bounds, pool: &mut Pool) -> Vec<Line> {
        // Where the body is small print, labels may be larger, as the figures among them show.
        let values = pool.inside(area).into_iter().filter(|line| self.text.is_number(line));
        let size = median(&mut values.map(|line| line.size).collect::<Vec<_>>()).unwrap_or(0.0).max(self.body.size);
        pool.claim(area.grown(REACH * size.min(LARGEST_EM * self.body.size)), |line| {
            let is_title = self.is_title(line) && line.size >= LARGEST_LABEL * size;
            (area.encloses(line.bounds) || self.is_brief(line)) && !is_title && !self.is_caption(line)
        })
    }

    pub fn has_values(&self, area: Bounds, pool: &Pool) -> bool {
        pool.inside(area).iter().filter(|line| self.text.is_number(line)).count() >= FEWEST_LABELS
    }

    /// The names of lying bars end close to the left of their plot, in whatever type.
    pub fn claim_names(&self, plot: Bounds, pool: &mut Pool) -> Vec<Line> {
        let edge = plot.left - FRINGE * self.body.size;
        let is_name = |line: &Line| line.bounds.right > edge && !line.is_prose && line.length < LABEL_LENGTH;
        let beside = Bounds { left: plot.left - plot.width(), right: plot.left, ..plot };
        let count = pool.inside(beside).into_iter().filter(is_name).count();
        if count >= FEWEST_LABELS { pool.claim(beside, is_name) } else { Vec::new() }
    }

    pub fn claim_within(&self, area: Bounds, pool: &mut Pool) -> Vec<Line> {
        pool.claim(area, |line| {
            (area.encloses(line.bounds) || self.is_brief(line)) && !self.is_text(line) && !self.is_caption(line)
        })
    }

    pub fn claim_framed(&self, frame: Bounds, pool: &mut Pool) -> Vec<Line> {
        pool.claim(frame, |line| !(line.is_prose && self.is_in_body_type(line) || self.is_caption(line)))
    }

    /// Small type, or that of its labels, close over or under a figure, and turned type beside them, names its axes and curves.
    pub fn claim_fringe(&self, figure: &mut Figure, pool: &mut Pool) {
        let size = figure.labels.last().map_or(0.0, |label| label.size);
        for _ in 0..FRINGE_ROWS {
            let area = figure.area;
            let is_small = |line: &Line| line.size < SMALL_TYPE * self.body.size || same_size(line.size, size);
            figure.add_labels(pool.claim(area.grown(FRINGE * self.body.size), |line| {
                let is_over_or_under = (area.left..area.right).contains(&line.bounds.center_x());
                (line.is_turned || is_over_or_under && is_small(line))
                    && self.is_brief(line)
                    && !lexicon::ends_sentence(self.text.ending(line))
                    && !self.text.first_word(line).is_raised
                    && !self.is_caption(line)
            }));
        }
    }

    /// A form's prompts run to whole sentences.
    pub fn are_prompts(labels: &[Line]) -> bool {
        labels.iter().filter(|line| line.length > 2 * LABEL_LENGTH).count() >= FEWEST_PROMPTS
    }

    /// Whether `line` is a heading or part of a paragraph of the body.
    pub fn is_text(&self, line: &Line) -> bool {
        self.is_title(line) || line.is_prose && self.is_in_body_type(line)
    }

    fn is_title(&self, line: &Line) -> bool {
        line.size >= LARGEST_LABEL * self.body.size && !self.text.is_number(line)
    }

    fn is_in_body_type(&self, line: &Line) -> bool {
        same_size(line.size, self.body.size) && line.face.font == self.body.face.font
    }

    fn is_brief(&self, line: &Line) -> bool {
        let is_sentence = line.words.len() > MOST_PLAIN_WORDS || lexicon::ends_sentence(self.text.ending(line));
        !(line.is_prose
            || line.is_bold && line.size > SMALL_TYPE * self.body.size
            || is_sentence && self.is_in_body_type(line) && !self.text.is_number(line))
            && line.length < 2 * LABEL_LENGTH
    }

    fn is_caption(&self, line: &Line) -> bool {
        self.captions.iter().any(|caption| caption.bounds.holds_center_of(line.bounds))
    }
}

fn caption(text: &Text, first: &Line, pool: &Pool) -> Caption {
    let gap = if first.words.len() <= 2 { NUMBER_GAP } else { 0.0 };
    let beside = Bounds { right: first.bounds.right + gap * first.size, ..first.bounds };
    let is_wording = |line: &&Line| same_size(line.size, first.size) && !text.is_caption_or_source(&[**line]);
    let mut last = pool
        .touching(beside)
        .filter(is_wording)
        .find(|line| line.is_level_with(first) && line.bounds.left > first.bounds.left)
        .unwrap_or(first);
    let mut bounds = first.bounds.union(last.bounds);
    for _ in 1..MOST_CAPTION_ROWS {
        let under = Bounds { top: last.bounds.bottom, bottom: last.baseline + USUAL_LEADING * last.size, ..bounds };
        let goes_on = |line: &&Line| line.is_under(last) && !text.is_number(line) && is_wording(line);
        let Some(next) = pool.touching(under).find(goes_on) else { break };
        bounds = bounds.union(next.bounds);
        last = next;
    }
    Caption { bounds, names_figure: text.starts_caption(&[*first]) && !lexicon::names_table(text.opening(first)) }
}
