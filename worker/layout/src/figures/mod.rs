//! Charts, diagrams and pictures. Their labels are neither headings nor cells, and text flows around them.

mod clusters;
mod labels;
mod panels;
mod pictures;

use self::clusters::BACKGROUND;
pub use self::clusters::{FEWEST_MARKS, Mark};
use self::labels::Labels;
pub use self::pictures::pictures;
use super::geometry::Bounds;
use super::page::{Graphic, GraphicKind};
use super::pool::Pool;
use super::prose::Body;
use super::text::{LARGE_TYPE, Line, Text};

/// In ems of the body. A drawing that is smaller either way is an icon, and text does not flow around such a picture.
const SMALLEST: f32 = 4.0;
/// In points. A picture that is shorter both ways is an icon.
const LONGEST_ICON: f32 = 36.0;
/// In ems of the body. A caption stands this close to its figure.
pub const CAPTION_GAP: f32 = 6.0;
/// In ems of the body. The arrows, ticks and corners of a form are smaller than this, and fewer than the second. One
/// larger curve may be a frame.
const SMALLEST_CURVE: f32 = 2.0;
const FEWEST_SPECKS: usize = 24;
const MOST_FIGURES: usize = 64;
/// A chart fills at least this share of its frame.
const LEAST_FRAMED: f32 = 0.25;
/// In points. The sides of a frame meet this exactly.
const CORNER: f32 = 2.0;

#[derive(Clone)]
pub struct Figure {
    /// All that is drawn and written in it.
    pub area: Bounds,
    /// Without the margin that text may reach into.
    pub bounds: Bounds,
    pub labels: Vec<Line>,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Ruled boxes, as a form has them. They hold their labels together, and are no figure.
    Boxes,
    /// It lies within a line or a table, or text reaches over it, so it takes no room of its own.
    Inset,
    Displayed,
}

impl Figure {
    /// Takes a turned `line` for a label if it lies in the figure or at its edge.
    pub fn adopts(&mut self, line: Line, em: f32) -> bool {
        let is_label = !line.is_prose && line.size < LARGE_TYPE * em && self.area.grown(em).encloses(line.bounds);
        if is_label {
            self.labels.push(line);
        }
        is_label
    }

    fn add_labels(&mut self, labels: Vec<Line>) {
        for line in labels {
            self.area = self.area.union(line.bounds);
            self.bounds = self.bounds.union(line.bounds);
            self.labels.push(line);
        }
    }

    /// Whether `area` is mostly within this figure, or the reverse.
    fn overlaps(&self, area: Bounds) -> bool {
        self.area.holds_center_of(area) || area.holds_center_of(self.area)
    }
}

pub fn marks(shapes: &[Graphic]) -> Vec<Mark> {
    let art = shapes.iter().filter(|shape| shape.kind == GraphicKind::Art);
    art.map(|shape| Mark { bounds: shape.bounds, weight: 1 }).collect()
}

/// The figures of one page, which claim their labels from the pool as they are found.
pub struct Figures<'a> {
    shapes: &'a [Graphic],
    page: Bounds,
    em: f32,
    labels: Labels<'a>,
    found: Vec<Figure>,
}

impl<'a> Figures<'a> {
    pub fn new(text: &'a Text, body: &'a Body, shapes: &'a [Graphic], page: Bounds, pool: &Pool) -> Self {
        let labels = Labels::new(text, body, if shapes.is_empty() { None } else { Some(pool) });
        Self { shapes, page, em: body.size, labels, found: Vec::new() }
    }

    /// Charts come before tables, which their rules and frames would pass for.
    pub fn add_charts(&mut self, marks: &[Mark], pool: &mut Pool) {
        self.add_drawings(marks, pool, |_| true);
        self.fill_frames(pool);
    }

    /// Adds the other drawings and the pictures, and gives them all.
    pub fn finish(mut self, marks: &[Mark], tables: &[Bounds], pool: &mut Pool) -> Vec<Figure> {
        let (shapes, em) = (self.shapes, self.em);
        self.add_drawings(marks, pool, |area| {
            let art = shapes.iter().filter(|it| it.kind == GraphicKind::Art && area.holds_center_of(it.bounds));
            let is_curve = |shape: &Graphic| shape.bounds.width().min(shape.bounds.height()) > SMALLEST_CURVE * em;
            art.clone().nth(FEWEST_SPECKS - 1).is_some() || art.filter(|shape| is_curve(shape)).nth(1).is_some()
        });
        let is_in_table = |figure: &Figure| tables.iter().any(|table| table.touches(figure.bounds));
        self.found.retain(|figure| !figure.labels.is_empty() || !is_in_table(figure));
        self.fill_frames(pool);
        self.add_pictures(pool);
        let is_chart = |figure: &&mut Figure| figure.standing == Standing::Displayed && !figure.labels.is_empty();
        self.found.iter_mut().filter(is_chart).for_each(|figure| self.labels.claim_fringe(figure, pool));
        self.join_panels(tables, pool);
        for figure in self.found.iter_mut().filter(|figure| figure.labels.is_empty()) {
            let is_small = figure.area.width().min(figure.area.height()) <= SMALLEST * self.em;
            if is_small || is_in_table(figure) || pool.touching(figure.bounds).next().is_some() {
                figure.standing = figure.standing.min(Standing::Inset);
            }
        }
        self.found
    }

    fn add_drawings(&mut self, marks: &[Mark], pool: &mut Pool, is_drawn: impl Fn(Bounds) -> bool) {
        let is_large = |area: &Bounds| area.width().min(area.height()) >= SMALLEST * self.em;
        let areas: Vec<Bounds> = clusters::find(marks, self.page).into_iter().filter(is_large).collect();
        for area in areas.into_iter().take(MOST_FIGURES) {
            if !self.labels.are_all_in(area, pool) {
                continue;
            }
            let labels = self.labels.claim_around(area, pool);
            let mut within: Vec<&mut Figure> = self.found.iter_mut().filter(|it| it.overlaps(area)).collect();
            if within.len() > 1 {
                // Charts whose frames touch stay apart.
                for line in labels {
                    within.sort_by(|a, b| a.area.gap_to(line.bounds).total_cmp(&b.area.gap_to(line.bounds)));
                    within[0].add_labels(vec![line]);
                }
            } else if !labels.is_empty() || !within.is_empty() || pool.inside(area.grown(-self.em)).is_empty() {
                let standing =
                    if is_drawn(area) && !Labels::are_prompts(&labels) { Standing::Displayed } else { Standing::Boxes };
                self.add(area, self.em, labels, standing);
            }
        }
    }

    /// A picture with running text over it, or one that fills the page and has any, is a background.
    fn add_pictures(&mut self, pool: &mut Pool) {
        let is_large = |area: &Bounds| area.width().max(area.height()) >= LONGEST_ICON;
        for area in pictures(self.shapes).into_iter().filter(is_large).take(MOST_FIGURES) {
            let is_written_on = || {
                !pool.inside(area).is_empty() || self.found.iter().any(|it| !it.labels.is_empty() && it.overlaps(area))
            };
            if self.labels.are_all_in(area, pool) && !(area.area() >= BACKGROUND * self.page.area() && is_written_on())
            {
                // A picture with figures set over it is the plot of a chart, whose other labels stand around it.
                let is_plot = self.labels.has_values(area, pool);
                let labels = if is_plot {
                    [self.labels.claim_around(area, pool), self.labels.claim_names(area, pool)].concat()
                } else {
                    self.labels.claim_within(area, pool)
                };
                self.add(area, self.em / 2.0, labels, Standing::Displayed);
            }
        }
    }

    /// Adds a figure, which takes in those that it overlaps. Text may reach `margin` into it.
    fn add(&mut self, area: Bounds, margin: f32, labels: Vec<Line>, standing: Standing) {
        let bounds = area.grown(-margin.min(area.width().min(area.height()) / 2.0));
        let mut figure = Figure { area, bounds, labels: Vec::new(), standing };
        figure.add_labels(labels);
        for part in self.found.extract_if(.., |other| other.overlaps(area)) {
            figure.area = figure.area.union(part.area);
            figure.bounds = figure.bounds.union(part.bounds);
            figure.standing = figure.standing.max(part.standing);
            figure.labels.extend(part.labels);
        }
        self.found.push(figure);
    }

    /// A frame or a panel around one drawing holds its title and its legend too.
    fn fill_frames(&mut self, pool: &mut Pool) {
        for place in 0..self.found.len() {
            let Figure { area, bounds, standing, .. } = self.found[place];
            let fits = |frame: &Bounds| {
                frame.grown(CORNER).encloses(bounds)
                    && (LEAST_FRAMED * frame.area()..frame.area()).contains(&area.area())
                    && frame.area() < BACKGROUND * self.page.area()
                    && self.found.iter().filter(|figure| frame.holds_center_of(figure.area)).count() == 1
            };
            let frame = frames(self.shapes).filter(fits).min_by(|a, b| a.area().total_cmp(&b.area()));
            if let (Some(frame), Standing::Displayed) = (frame, standing)
                && self.labels.are_all_in(frame, pool)
            {
                self.found[place].add_labels(self.labels.claim_framed(frame, pool));
                if pool.inside(frame).is_empty() {
                    self.found[place].area = self.found[place].area.union(frame);
                }
            }
        }
    }
}

/// The filled rectangles, and the stroked ones, which come as four rules.
fn frames(shapes: &[Graphic]) -> impl Iterator<Item = Bounds> {
    let stroked = shapes.windows(4).filter(|sides| sides.iter().all(|side| side.kind == GraphicKind::Rule));
    let closed = stroked.filter_map(|sides| {
        let frame = Bounds::around(sides.iter().map(|side| side.bounds));
        let length: f32 = sides.iter().map(|side| side.bounds.width().max(side.bounds.height())).sum();
        let is_outer = sides.iter().all(|side| !side.bounds.touches(frame.grown(-2.0 * CORNER)));
        (is_outer && length > 2.0 * (frame.width() + frame.height()) - 8.0 * CORNER).then_some(frame)
    });
    shapes.iter().filter(|shape| matches!(shape.kind, GraphicKind::Fill(_))).map(|shape| shape.bounds).chain(closed)
}
