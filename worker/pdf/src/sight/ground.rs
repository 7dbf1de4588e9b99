//! Where ink stands out from the paints that lie under it.

use docmoat_layout::page::{Bounds, Color};
use docmoat_model::style::{Rgb, look_alike};
use smallvec::SmallVec;

use super::swatches::Swatches;
use crate::canvas::{Canvas, Paint};
use crate::reach::{self, Reach};

/// A part of a place is not divided further once no more than this share of it is in doubt.
const SETTLED_SHARE: f32 = 0.1;

/// Colours each of whose channels lies between these two.
#[derive(Clone, Copy)]
pub struct Tones {
    pub darkest: Color,
    pub lightest: Color,
}

/// A paint that reaches the place at hand.
#[derive(Clone, Copy)]
pub struct Touch<'a> {
    pub index: usize,
    pub paint: &'a Paint,
    pub reach: Reach,
}

pub struct Ground<'g, 'a> {
    pub canvas: &'g Canvas,
    pub swatches: &'g mut Swatches<'a>,
    /// From the bottom up.
    pub under: &'g [Touch<'g>],
    pub ink: Color,
    pub opacity: f32,
    /// What is left of the opacity under the tints that lie over it.
    pub strength: f32,
    pub effort: &'g mut usize,
}

/// The most of a place in which ink is lost, and in which it shows.
pub struct Areas {
    pub lost: f32,
    pub found: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// At the whole place. Only plain boxes hide what is under them, and no picture is decoded.
    Glance,
    Close,
}

impl Ground<'_, '_> {
    pub fn areas(&mut self, place: Bounds, look: Look) -> Areas {
        let (mut layers, mut base) = (SmallVec::<[_; 8]>::new(), Tones::PAPER);
        for &Touch { index, paint, mut reach } in self.under.iter().rev() {
            if look == Look::Close {
                reach = reach::of(paint, self.canvas, place, self.effort);
            }
            if reach.area == 0.0 {
                continue;
            }
            // A picture hides nothing until its data is known to be sound.
            let (tones, is_sure) = match (paint.color, self.canvas.picture(index), look) {
                (Some(color), ..) => (Some(Tones::of(color)), look == Look::Close || paint.is_covering_box()),
                (None, Some(picture), Look::Glance) => (self.swatches.palette(picture), false),
                (None, Some(picture), Look::Close) => (self.swatches.within(picture, place), true),
                (None, None, _) => (None, false),
            };
            if let Some(tones) = tones.filter(|_| is_sure && paint.is_cover && reach.is_whole) {
                base = tones;
                break;
            }
            layers.push((tones.unwrap_or(Tones::ANY), paint.opacity, reach.area));
        }
        let (mut areas, mut all) = (self.against(base, place.area()), base);
        for (tones, opacity, area) in layers.into_iter().rev() {
            let darkest = mix(tones.darkest, opacity, all.darkest);
            let mixed = Tones { darkest, lightest: mix(tones.lightest, opacity, all.lightest) };
            let Areas { lost, found } = self.against(mixed, area);
            areas = Areas { lost: areas.lost + lost, found: areas.found + found };
            all = all.union(mixed);
        }
        areas
    }

    /// Whether no more than `allowance` of the ink in `place` is lost, looking at halves of it up to `splits` times.
    pub fn spares(&mut self, place: Bounds, splits: u32, allowance: &mut f32) -> bool {
        let lost = self.areas(place, Look::Close).lost.min(place.area());
        if splits == 0 || lost <= (SETTLED_SHARE * place.area()).min(*allowance) {
            *allowance -= lost;
            return *allowance >= 0.0;
        }
        let halves = match place.width() > place.height() {
            true => [Bounds { right: place.center_x(), ..place }, Bounds { left: place.center_x(), ..place }],
            false => [Bounds { bottom: place.center_y(), ..place }, Bounds { top: place.center_y(), ..place }],
        };
        halves.into_iter().all(|half| self.spares(half, splits - 1, allowance))
    }

    fn against(&self, Tones { darkest, lightest }: Tones, area: f32) -> Areas {
        let nearest = [0, 1, 2].map(|channel| self.ink[channel].max(darkest[channel]).min(lightest[channel]));
        let may_melt = melts(self.ink, self.strength, nearest);
        let must_melt = may_melt && [darkest, lightest].into_iter().all(|end| melts(self.ink, self.opacity, end));
        Areas { lost: if may_melt { area } else { 0.0 }, found: if must_melt { 0.0 } else { area } }
    }
}

impl Tones {
    const PAPER: Self = Self::of([255; 3]);
    const ANY: Self = Self { darkest: [0; 3], lightest: [255; 3] };

    pub const fn of(color: Color) -> Self {
        Self { darkest: color, lightest: color }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            darkest: [0, 1, 2].map(|channel| self.darkest[channel].min(other.darkest[channel])),
            lightest: [0, 1, 2].map(|channel| self.lightest[channel].max(other.lightest[channel])),
        }
    }
}

fn mix(color: Color, opacity: f32, ground: Color) -> Color {
    if opacity >= 1.0 {
        return color;
    }
    let level = |color: Color, channel: usize| f32::from(color[channel]);
    [0, 1, 2].map(|at| (level(ground, at) + (level(color, at) - level(ground, at)) * opacity + 0.5) as u8)
}

/// Whether `ink` at this opacity looks like `ground`.
pub fn melts(ink: Color, opacity: f32, ground: Color) -> bool {
    look_alike(Rgb(mix(ink, opacity, ground)), Rgb(ground))
}
