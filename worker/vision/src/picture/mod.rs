//! What drawn pages and photos share: pixels, and the part of a section that a request wants to see.

mod patches;
mod raster;
mod thumbnail;

use docmoat_model::{Drawing, Result};
use docmoat_protocol::{Failure, Framing, LimitationCode, Picture, caps};
use kurbo::Rect;

pub use self::raster::{Orientation, Raster, narrow};
pub use self::thumbnail::{has_frame_beyond, thumbnail};

/// A part of a page or photo, and the pixels that it is to fill.
#[derive(Clone, Copy)]
pub struct View {
    pub region: Rect,
    pub width: u32,
    pub height: u32,
    /// It has fewer pixels than the zoom asks for.
    is_scaled_down: bool,
    section_size: [f32; 2],
}

impl View {
    /// Fits what `framing` asks of a section of this size within its bounds.
    pub fn new(framing: &Framing, [width, height]: [f64; 2]) -> Result<Self> {
        let section_size = [width as f32, height as f32];
        let page = Rect::new(0.0, 0.0, width, height);
        let whole = framing.crop.map_or(page, |it| {
            let [x, y, across, down] = [it.x, it.y, it.width, it.height].map(f64::from);
            page.intersect(Rect::new(x * width, y * height, (x + across) * width, (y + down) * height).round())
        });
        let region = framing.region.map_or(whole, |it| {
            let [x, y, width, height] = [it.x, it.y, it.width, it.height].map(f64::from);
            whole.intersect(Rect::new(x, y, x + width, y + height))
        });
        if !region.area().is_normal() {
            return Err(Failure::RegionOutside { width: width.round() as u32, height: height.round() as u32 }.into());
        }
        let most_pixels = framing.most_pixels.clamp(1, caps::PICTURE_PIXELS);
        let longest_side = framing.longest_side.clamp(1, caps::PICTURE_SIDE).min(most_pixels);
        let fitting = (f64::from(longest_side) / region.width().max(region.height()))
            .min((f64::from(most_pixels) / region.area()).sqrt());
        let zoom = fitting.min(framing.zoom.into());
        let pixels = |length: f64, most: u32| ((length * zoom).round() as u32).clamp(1, most);
        let width = pixels(region.width(), longest_side);
        let height = pixels(region.height(), longest_side.min(most_pixels / width));
        Ok(Self { region, width, height, is_scaled_down: fitting < framing.zoom.into(), section_size })
    }

    /// `limitations` say what is missing from the pixels.
    pub fn drawing(&self, raster: Raster, mut limitations: Vec<LimitationCode>) -> Drawing {
        if self.is_scaled_down {
            limitations.push(LimitationCode::ScaledDown);
        }
        let picture =
            Picture { width: raster.width as u32, height: raster.height as u32, is_gray: raster.channels == 1 };
        Drawing { size: self.section_size, picture, samples: raster.samples, limitations }
    }
}
