//! Pictures, decoded and brought down to the size at which a proof shows them.

use std::rc::Rc;

use hayro::hayro_interpret::{CacheKey, Image, ImageData, LumaData, Paint};
use hayro::kurbo::{Rect, Size};
use hayro::vello_cpu::Pixmap;
use hayro::vello_cpu::color::PremulRgba8;
use rustc_hash::FxHashMap;

use super::Press;

/// A page of A3 at 600 dots to the inch in black and white takes half of this.
const MOST_DECODED_BYTES: f64 = 150e6;
const LONGEST_SIDE: u32 = 4096;
/// A picture of up to this many samples to a pixel each way is sampled as it is.
const UNSHRUNK: u32 = 2;
/// Pages often share a background, so this many pixels are kept.
const MOST_KEPT_PIXELS: usize = 8 << 20;
const WORK_PER_BYTE: f64 = 4.0;
/// Stands for a pattern that is painted through a stencil.
const SOME_GREY: [u8; 4] = [128, 128, 128, 255];

#[derive(Default)]
pub struct Pictures {
    /// By the picture and its size.
    kept: FxHashMap<(u128, [u32; 2]), Rc<Picture>>,
    pixels: usize,
}

/// Its planes have one size.
pub struct Picture {
    color: Plane,
    alpha: Option<Plane>,
    opacity: u8,
}

/// Samples of one or three channels.
struct Plane {
    data: Vec<u8>,
    size: [u32; 2],
    channels: usize,
}

impl From<LumaData> for Plane {
    fn from(luma: LumaData) -> Self {
        Self { data: luma.data, size: [luma.width, luma.height], channels: 1 }
    }
}

impl From<ImageData> for Plane {
    fn from(image: ImageData) -> Self {
        match image {
            ImageData::Luma(luma) => luma.into(),
            ImageData::Rgb(rgb) => Self { data: rgb.data, size: [rgb.width, rgb.height], channels: 3 },
        }
    }
}

impl Press<'_, '_> {
    /// `image` with about as many pixels as `shown`, or fewer, unless it cannot be decoded.
    pub(super) fn picture(&mut self, image: &Image, shown: [u32; 2]) -> Option<Rc<Picture>> {
        let (is_stencil, dict) = match image {
            Image::Stencil(stencil) => (true, stencil.stream().dict()),
            Image::Raster(raster) => (false, raster.stream().dict()),
        };
        let shown = shown.map(|length| length.clamp(1, LONGEST_SIDE));
        // A stencil tells its colour only once it is decoded, and an inline picture has no number to know it by.
        let key = (!is_stencil && dict.obj_id().is_some()).then(|| (image.cache_key(), shown));
        if let Some(kept) = key.and_then(|key| self.cache.pictures.kept.get(&key)) {
            return Some(Rc::clone(kept));
        }
        let is_bilevel = is_stencil || dict.get("BitsPerComponent") == Some(1);
        let bytes = f64::from(image.width()) * f64::from(image.height()) * if is_bilevel { 1.0 } else { 3.0 };
        self.spend(if bytes > MOST_DECODED_BYTES { f64::INFINITY } else { bytes * WORK_PER_BYTE });
        let (mut planes, hint) = (None, Some(shown.into()));
        match image {
            Image::Raster(raster) => {
                raster.with_rgba(|color, alpha| planes = Some((color.into(), alpha.map(Plane::from), u8::MAX)), hint);
            }
            Image::Stencil(stencil) => stencil.with_stencil(
                |alpha, paint| {
                    let [color @ .., opacity] = match paint {
                        Paint::Color(color) => color.to_rgba().to_rgba8(),
                        Paint::Pattern(_) => SOME_GREY,
                    };
                    planes =
                        Some((Plane { data: color.into(), size: [1; 2], channels: 3 }, Some(alpha.into()), opacity));
                },
                hint,
            ),
        }
        let (color, alpha, opacity) = planes?;
        let picture = Rc::new(Picture::new(color, alpha, opacity, shown));
        self.spend(picture.size().area() * 4.0 * WORK_PER_BYTE);
        if let Some(key) = key {
            let pictures = &mut self.cache.pictures;
            if pictures.pixels > MOST_KEPT_PIXELS {
                *pictures = Pictures::default();
            }
            pictures.pixels += picture.size().area() as usize;
            pictures.kept.insert(key, Rc::clone(&picture));
        }
        Some(picture)
    }
}

impl Picture {
    fn new(color: Plane, alpha: Option<Plane>, opacity: u8, shown: [u32; 2]) -> Self {
        let finest = [0, 1].map(|axis| color.size[axis].max(alpha.as_ref().map_or(1, |alpha| alpha.size[axis])));
        let is_near = (0..2).all(|axis| finest[axis] <= (UNSHRUNK * shown[axis]).min(LONGEST_SIDE));
        let size = if is_near { finest } else { [0, 1].map(|axis| finest[axis].min(shown[axis])) };
        Self { color: color.resized(size), alpha: alpha.map(|alpha| alpha.resized(size)), opacity }
    }

    pub fn size(&self) -> Size {
        Size::new(self.color.size[0].into(), self.color.size[1].into())
    }

    /// The pixels of `part`, whose sides are whole numbers within the picture.
    pub fn crop(&self, part: Rect) -> Pixmap {
        let mut pixmap = Pixmap::new(part.width() as u16, part.height() as u16);
        let opaque = |[r, g, b]: [u8; 3]| PremulRgba8 { r, g, b, a: u8::MAX };
        let times = |a: u8, b: u8| (u16::from(a) * u16::from(b) / 255) as u8;
        for (row, pixels) in (part.y0 as usize..).zip(pixmap.data_mut().chunks_mut(part.width() as usize)) {
            let first = row * self.color.size[0] as usize + part.x0 as usize;
            let colors = &self.color.data[first * self.color.channels..];
            match self.color.channels {
                1 => pixels.iter_mut().zip(colors).for_each(|(pixel, grey)| *pixel = opaque([*grey; 3])),
                _ => pixels.iter_mut().zip(colors.as_chunks().0).for_each(|(pixel, color)| *pixel = opaque(*color)),
            }
            // Only a stencil has an opacity, and it always has an alpha plane.
            for (pixel, alpha) in pixels.iter_mut().zip(self.alpha.as_ref().map_or(&[][..], |it| &it.data[first..])) {
                let a = times(*alpha, self.opacity);
                *pixel = PremulRgba8 { r: times(pixel.r, a), g: times(pixel.g, a), b: times(pixel.b, a), a };
            }
        }
        pixmap.set_may_have_transparency(self.alpha.is_some());
        pixmap
    }
}

fn add(sums: &mut [u32], row: &[u8]) {
    for (sum, sample) in sums.iter_mut().zip(row) {
        *sum = sum.wrapping_add(u32::from(*sample));
    }
}

impl Plane {
    /// Each new sample is the mean of those that it takes the place of.
    fn resized(self, size: [u32; 2]) -> Self {
        if size == self.size {
            return self;
        }
        let [[width, height], [own_width, own_height]] = [size, self.size].map(|it| it.map(|length| length as usize));
        let channels = self.channels;
        let span = |index: usize, new: usize, own: usize| {
            index * own / new..((index + 1) * own / new).max(index * own / new + 1)
        };
        let columns: Vec<_> = (0..width).map(|column| span(column, width, own_width)).collect();
        let (mut resized, mut sums) = (Vec::with_capacity(width * height * channels), vec![0; own_width * channels]);
        for rows in (0..height).map(|row| span(row, height, own_height)) {
            sums.fill(0_u32);
            for row in self.data.chunks_exact(sums.len()).skip(rows.start).take(rows.len()) {
                add(&mut sums, row);
            }
            let sums = &sums[..];
            for columns in &columns {
                let share = 1.0 / (columns.len() * rows.len()) as f32;
                for channel in 0..channels {
                    let sum: u64 = columns.clone().map(|column| u64::from(sums[column * channels + channel])).sum();
                    resized.push((sum as f32 * share + 0.5) as u8);
                }
            }
        }
        Self { data: resized, size, channels }
    }
}
