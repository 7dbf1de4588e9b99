//! What lies behind and in front of a text: filled shapes from back to front, in points, with y running down.
//!
//! A reader adds the [`Layer`]s of a page, and asks for the [`Surface`] where a text stands. If it knows only the box
//! that the text is set in, a [`Typesetter`] estimates where each part of it falls.

mod fill;
mod index;
mod layer;
mod picture;
mod site;
mod typesetter;

use std::cell::Cell;

use docmoat_layout::geometry::{Bounds, Matrix, Point};

pub use self::fill::{Fill, Gradient, Rgba, Spread};
pub use self::index::Index;
pub use self::layer::{Layer, Outline, placement};
use self::layer::{Placed, Reach};
pub use self::picture::{Gallery, Picture, PictureFill, Pixels};
pub use self::site::{Frame, Part, Site};
pub use self::typesetter::{DESCENT, ParagraphFormat, Piece, TextBox, Typesetter};
use crate::caps;
use crate::style::{Medium, Paint, Rgb, Surface, is_faint};

const SAMPLES: usize = 32;
/// One sample in this many may differ from the rest: a rule or a speck neither hides a line nor makes it legible.
const SAMPLES_TO_A_STRAY: usize = 8;
/// Steps down by this share spread samples evenly, and fall in with no pattern of stripes.
const GOLDEN_SHARE: f32 = 0.618_034;

pub struct Scene<'a> {
    /// Nothing shows beyond it.
    page: Option<Bounds>,
    medium: Medium,
    /// What lies behind all layers.
    paper: Paint,
    layers: Vec<Placed<'a>>,
    index: Index,
    steps_left: Cell<usize>,
}

/// How a text stands in a scene.
#[derive(Clone, Copy)]
pub struct Stance {
    /// From the text's own coordinates to the scene's.
    pub placement: Matrix,
    /// How many layers lie behind it. The rest lie in front.
    pub depth: usize,
    /// In the text's own coordinates. What lies beyond is cut off.
    pub clip: Option<Bounds>,
}

impl Stance {
    pub fn at(depth: usize) -> Self {
        Self { placement: Matrix::IDENTITY, depth, clip: None }
    }
}

impl<'a> Scene<'a> {
    /// Without a page it has no edges, as a sheet has none.
    pub fn new(page: Option<Bounds>, medium: Medium, paper: Paint) -> Self {
        let steps_left = Cell::new(caps::SCENE_STEPS);
        Self { page, medium, paper, layers: Vec::new(), index: Index::default(), steps_left }
    }

    /// Adds a layer in front of the others. Each counts towards the depth, even one that shows nothing.
    pub fn add(&mut self, layer: Layer<'a>) {
        let placed = Placed::new(layer);
        if let Some(bounds) = placed.bounds {
            self.index.insert(self.layers.len(), bounds);
        }
        self.layers.push(placed);
    }

    /// Adds a layer that is there only some of the time, as in an animation. It may back a text, and never covers one.
    pub fn add_passing(&mut self, layer: Layer<'a>) {
        self.add(layer);
        if let Some(added) = self.layers.last_mut() {
            added.is_passing = true;
        }
    }

    pub(crate) fn has_picture(&self, layers: std::ops::Range<usize>) -> bool {
        self.layers.get(layers).unwrap_or_default().iter().any(|layer| matches!(layer.fill, Fill::Picture(_)))
    }

    /// The depth of a text that lies in front of all layers so far.
    pub fn depth(&self) -> usize {
        self.layers.len()
    }

    /// Whether `area` lies on the page and no layer comes near it.
    pub fn is_bare(&self, area: Bounds) -> bool {
        self.page.is_none_or(|page| page.encloses(area)) && self.near(area).is_some_and(|near| near.is_empty())
    }

    /// What an upright text that fills `area` is seen against.
    pub fn surface(&self, area: Bounds, depth: usize) -> Surface {
        self.surface_of(&[area], &Stance::at(depth))
    }

    /// For a text that fills one of `areas`, in its own coordinates. It is seen if it would be seen in any.
    pub fn surface_of(&self, areas: &[Bounds], stance: &Stance) -> Surface {
        self.surface_on(areas, stance, None)
    }

    /// `own` is the layer of the shape that holds the text, and so is sure to lie behind it.
    fn surface_on(&self, areas: &[Bounds], stance: &Stance, own: Option<usize>) -> Surface {
        let hidden = Surface { medium: self.medium, clarity: 0.0, ..Surface::of(Paint::Unknown) };
        let is_repeat = |index: usize| index > 0 && areas[index - 1] == areas[index];
        let distinct = (0..areas.len()).filter(|&index| !is_repeat(index));
        let seen = distinct.filter_map(|index| self.look(areas[index], stance, own));
        let joined = seen.reduce(|one, other| (one.0.or(other.0), one.1.max(other.1)));
        joined.map_or(hidden, |(backdrop, clarity)| Surface { backdrop, clarity, ..hidden })
    }

    /// The layers that touch `area`, from back to front, or `None` if there are too many to look at.
    fn near(&self, area: Bounds) -> Option<Vec<usize>> {
        let (mut near, steps) = self.index.near(area, self.allowance())?;
        self.spend(steps)?;
        near.retain(|&index| self.layers[index].bounds.is_some_and(|bounds| bounds.touches(area)));
        near.sort_unstable();
        Some(near)
    }

    fn allowance(&self) -> usize {
        self.steps_left.get() + caps::SCENE_STEPS_FOR_TEXT
    }

    fn spend(&self, steps: usize) -> Option<()> {
        let left = self.allowance().checked_sub(steps);
        self.steps_left.set(left.unwrap_or(0).min(self.steps_left.get()));
        left.map(drop)
    }

    /// The layers that show within `area`, behind the text and in front, and whether they are the same all over it.
    fn layers_at(&self, area: Bounds, stance: &Stance) -> Option<([Vec<usize>; 2], bool)> {
        let extent = Some(stance.placement.place(area)).filter(|extent| extent.is_finite())?;
        let mut behind = self.near(extent)?;
        let in_front = behind.split_off(behind.partition_point(|&index| index < stance.depth));
        behind.drain(..behind.iter().rposition(|&index| self.layers[index].blots_out(extent)).unwrap_or(0));
        let is_even = self.page.is_none_or(|page| page.encloses(extent))
            && stance.clip.is_none_or(|clip| clip.encloses(area))
            && behind.iter().chain(&in_front).all(|&index| self.layers[index].is_even_over(extent));
        Some(([behind, in_front], is_even))
    }

    /// The backdrop and the clarity, or `None` if nothing of the area shows.
    fn look(&self, area: Bounds, stance: &Stance, own: Option<usize>) -> Option<(Paint, f32)> {
        let ([behind, in_front], is_even) = self.layers_at(area, stance)?;
        let count = if is_even { 1 } else { SAMPLES };
        self.spend(count * behind.iter().chain(&in_front).map(|&index| self.layers[index].steps()).sum::<usize>())?;

        let (mut clarities, mut colours, mut is_settled) = (Vec::new(), Vec::new(), false);
        for index in 0..count {
            let x = area.left + area.width() * (index as f32 + 0.5) / count as f32;
            let y = area.top + area.height() * (0.5 + index as f32 * GOLDEN_SHARE).fract();
            let point = stance.placement.apply(x.into(), y.into());
            if !holds(stance.clip, [x, y]) || !holds(self.page, point) {
                continue;
            }
            let clarity: f32 = in_front.iter().map(|&index| self.layers[index].lets_through(point)).product();
            if is_faint(clarity) {
                continue;
            }
            clarities.push(clarity);
            for least in [Reach::Surely, Reach::Perhaps] {
                let paint = self.paint_at(point, &behind, least, own);
                is_settled |= paint != Paint::Unknown;
                colours.push(paint.range());
            }
        }
        clarities.sort_unstable_by(|one, other| other.total_cmp(one));
        let clarity = *clarities.get(count / SAMPLES_TO_A_STRAY)?;
        Some((if is_settled { range_without_strays(&colours) } else { Paint::Unknown }, clarity))
    }

    /// What `layers` and the paper make at a point. A layer counts if it reaches there at `least` so surely.
    fn paint_at(&self, point: Point, layers: &[usize], least: Reach, own: Option<usize>) -> Paint {
        let mut above = Rgba::CLEAR;
        let mut ground = self.paper;
        for &index in layers.iter().rev() {
            let colour = match self.layers[index].colour_at(point, least, own == Some(index)) {
                Some(colour) => colour,
                // What is not known may well be transparent, as charts and vector pictures mostly are.
                None if least == Reach::Surely => continue,
                None => {
                    ground = Paint::Unknown;
                    break;
                }
            };
            above = above.over(colour);
            if above.opacity >= 1.0 {
                break;
            }
        }
        above.on(ground)
    }
}

fn holds(bounds: Option<Bounds>, [x, y]: Point) -> bool {
    bounds.is_none_or(|bounds| (bounds.left..=bounds.right).contains(&x) && (bounds.top..=bounds.bottom).contains(&y))
}

fn range_without_strays(colours: &[[Rgb; 2]]) -> Paint {
    let strays = colours.len() / SAMPLES_TO_A_STRAY;
    let end = |end: usize, rank: usize| {
        Rgb([0, 1, 2].map(|channel| {
            let mut values: Vec<u8> = colours.iter().map(|range| range[end].0[channel]).collect();
            *values.select_nth_unstable(rank).1
        }))
    };
    Paint::between(end(0, strays), end(1, colours.len() - 1 - strays))
}
