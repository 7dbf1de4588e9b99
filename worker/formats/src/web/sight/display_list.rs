//! The runs of text and the painted boxes of a page, with their places and the order in which they are painted.

use std::num::NonZeroU32;
use std::ops::Range;
use std::rc::Rc;

use docmoat_model::geometry::{Bounds, Matrix};

use super::paint::{Fill, Ink, Tint};
use crate::web::push_sparingly;

/// No letter can be made out through a gap of this many pixels.
const SLIT_PIXELS: f32 = 2.0;

/// A box that is turned by half a degree still covers nearly all that it did.
const UNNOTICED_SLANT: f64 = 0.01;

/// An item is compared with so many before it, to share what they have in common.
const RECENT_ITEMS: usize = 4;

/// A place in the tight layout, and in the loose one.
pub type Areas = [Bounds; 2];

pub struct Item {
    pub areas: Areas,
    pub shared: Rc<Shared>,
    /// That of a run.
    pub node: u32,
    /// One more than the number of the nearest panel around it.
    floor: Option<NonZeroU32>,
    /// How many of the boxes around it are out of the flow and yet to be placed.
    pub waits: u16,
    /// It lies in a box that scrolls, so it may be brought up from below or from the right.
    pub is_scrolled: bool,
    pub is_cut_off: bool,
    /// It is a panel that may be higher than it was laid out, to match its neighbours.
    pub stretches: bool,
}

impl Item {
    pub fn floor(&self) -> Option<usize> {
        self.floor.map(|own| own.get() as usize - 1)
    }

    pub fn panel(&self) -> Option<&Panel> {
        if let Kind::Panel(panel) = &self.shared.kind { Some(panel) } else { None }
    }
}

/// What the cells of a large table have in common, and keep once.
#[derive(Clone, PartialEq)]
pub struct Shared {
    pub kind: Kind,
    pub context: Context,
}

/// What an item has from the boxes around it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Context {
    /// Items of one group are in one flow, and so do not overlap.
    pub group: u32,
    pub layer: u32,
    /// The nearest panel among them.
    pub floor: Option<u32>,
    pub is_fixed: bool,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    Run(Run),
    Panel(Panel),
}

#[derive(Clone, PartialEq)]
pub struct Run {
    /// `None` for a picture, a frame or a list's item, which has no ink of its own.
    pub ink: Option<Rc<Ink>>,
    pub pixels: f32,
    /// The letters' width, as a share of their usual one.
    pub width: f32,
    pub is_frame: bool,
    pub is_picture: bool,
}

#[derive(Clone, PartialEq)]
pub struct Panel {
    pub fill: Option<Fill>,
    pub picture: Option<(Rc<str>, Tint)>,
    pub opacity: f32,
    /// It surely fills its bounds.
    pub is_solid: bool,
    pub phase: Phase,
}

/// The order of painting within a layer. Layers with a negative `z-index` come after the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Ground,
    Blocks,
    Lines,
    Layers,
}

/// A positioned box or a stacking context.
pub struct Layer {
    pub parent: u32,
    pub z_index: i32,
}

pub struct DisplayList {
    pub items: Vec<Item>,
    /// The first is the page's.
    pub layers: Vec<Layer>,
    pub canvas: Fill,
    pub has_displaced: bool,
}

impl DisplayList {
    pub fn push(&mut self, node: u32, kind: Kind, areas: Areas, context: Context) {
        let floor = context.floor.and_then(|floor| NonZeroU32::new(floor + 1));
        let own = Shared { kind, context: Context { floor: None, ..context } };
        let like = self.items.iter().rev().take(RECENT_ITEMS).find(|item| *item.shared == own);
        let shared = like.map_or_else(|| Rc::new(own), |item| item.shared.clone());
        let item =
            Item { areas, shared, node, floor, waits: 0, is_scrolled: false, is_cut_off: false, stretches: false };
        push_sparingly(&mut self.items, item);
    }

    pub fn placed(&mut self, range: Range<usize>) -> impl Iterator<Item = &mut Item> {
        self.items[range].iter_mut().filter(|item| item.waits == 0)
    }

    pub fn transform(&mut self, range: Range<usize>, matrices: [Matrix; 2]) {
        let scales = matrices.map(|Matrix([a, b, c, d, ..])| {
            let (across, down) = (a.hypot(b), c.hypot(d));
            let height = if across > 0.0 { (a * d - b * c).abs() / across } else { 0.0 };
            (height as f32, if down > 0.0 { (across / down) as f32 } else { 1.0 })
        });
        let (height, width) = if scales[0].0 > scales[1].0 { scales[0] } else { scales[1] };
        let Matrix([a, b, c, d, ..]) = matrices[0];
        let is_upright = matrices[0].is_upright() || b.abs().max(c.abs()) < UNNOTICED_SLANT * a.abs().min(d.abs());
        for item in self.placed(range) {
            item.areas = [0, 1].map(|layout| matrices[layout].place(item.areas[layout]));
            if (height, width, is_upright) == (1.0, 1.0, true) {
                continue;
            }
            match &mut Rc::make_mut(&mut item.shared).kind {
                Kind::Run(run) => {
                    run.pixels *= height;
                    run.width *= width;
                }
                Kind::Panel(panel) => panel.is_solid &= is_upright,
            }
        }
    }

    /// Cuts off what lies beyond the same edge in both layouts.
    pub fn crop(&mut self, range: Range<usize>, clips: Areas) {
        for item in self.placed(range) {
            let [tight, loose] = [0, 1].map(|layout| {
                let (area, clip) = (item.areas[layout], clips[layout]);
                let reach = area.width().min(SLIT_PIXELS) / 2.0;
                [
                    clip.width() < SLIT_PIXELS || clip.height() < SLIT_PIXELS,
                    area.right < clip.left + reach,
                    area.bottom < clip.top,
                    area.left > clip.right - reach && !item.is_scrolled,
                    area.top > clip.bottom && !item.is_scrolled,
                ]
            });
            item.is_cut_off |= tight.into_iter().zip(loose).any(|(tight, loose)| tight && loose);
            if item.panel().is_some() && !item.is_scrolled {
                item.areas = [0, 1].map(|layout| intersection(item.areas[layout], clips[layout]));
            }
        }
    }

    /// Of two items, the one with the greater key is painted later.
    pub fn order(&self, index: usize) -> Vec<(i32, Phase, usize)> {
        let item = &self.items[index];
        let phase = item.panel().map_or(Phase::Lines, |panel| panel.phase);
        let mut key = vec![(if phase == Phase::Ground { i32::MIN } else { 0 }, phase, index)];
        let mut number = item.shared.context.layer as usize;
        while number > 0 {
            key.push((self.layers[number].z_index, Phase::Layers, number));
            number = self.layers[number].parent as usize;
        }
        key.reverse();
        key
    }
}

fn intersection(area: Bounds, clip: Bounds) -> Bounds {
    let (left, top) = (area.left.max(clip.left), area.top.max(clip.top));
    Bounds { left, top, right: area.right.min(clip.right).max(left), bottom: area.bottom.min(clip.bottom).max(top) }
}
