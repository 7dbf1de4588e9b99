//! Opaque 8-bit pixels. A photo can fill most of the worker's memory, so what can be done in place is.

use docmoat_model::Result;
use docmoat_protocol::Damage;
use pic_scale::{ImageSize, ImageStore, ImageStoreMut, PicScaleError, Resampling, ResamplingFunction, Scaler};

pub struct Raster {
    pub width: usize,
    pub height: usize,
    /// 1 for gray, or 3.
    pub channels: usize,
    pub samples: Vec<u8>,
}

/// How stored pixels become upright: rows and columns change places first, and then the axes flip.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Orientation {
    pub is_transposed: bool,
    pub flips_x: bool,
    pub flips_y: bool,
}

impl Orientation {
    /// From the number that EXIF and TIFF use.
    pub fn numbered(number: u32) -> Self {
        Self {
            is_transposed: matches!(number, 5..=8),
            flips_x: matches!(number, 2 | 3 | 6 | 7),
            flips_y: matches!(number, 3 | 4 | 7 | 8),
        }
    }

    /// These two in the order of the other pair of axes.
    pub fn transpose<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if self.is_transposed { [y, x] } else { [x, y] }
    }
}

impl Raster {
    /// From gray or RGB samples, either of which may have alpha after it. What is transparent shows `paper`, a gray.
    pub fn flatten(width: usize, height: usize, channels: usize, samples: Vec<u8>, paper: u8) -> Self {
        let over_paper = |value: u8, alpha: u8| {
            ((u16::from(value) * u16::from(alpha) + u16::from(paper) * u16::from(255 - alpha) + 127) / 255) as u8
        };
        let raster = Self { width, height, channels, samples };
        match channels {
            2 => raster.map(|[gray, alpha]| [over_paper(gray, alpha)]),
            4 => raster.map(|[r, g, b, alpha]| [r, g, b].map(|value| over_paper(value, alpha))),
            _ => raster,
        }
    }

    /// Changes each pixel into one that has no more channels.
    #[must_use]
    pub fn map<const FROM: usize, const TO: usize>(mut self, change: impl Fn([u8; FROM]) -> [u8; TO]) -> Self {
        /// Pixels go by way of a small buffer, so that the loop over them can be vectorised.
        const BATCH: usize = 1024;
        let (count, mut batch) = (self.width * self.height, [[0; TO]; BATCH]);
        for start in (0..count).step_by(BATCH) {
            let end = count.min(start + BATCH);
            let pixels = self.samples[start * FROM..end * FROM].as_chunks().0;
            batch.iter_mut().zip(pixels).for_each(|(changed, pixel)| *changed = change(*pixel));
            self.samples[start * TO..end * TO].copy_from_slice(batch[..end - start].as_flattened());
        }
        self.samples.truncate(count * TO);
        self.samples.shrink_to_fit();
        Self { channels: TO, ..self }
    }

    #[must_use]
    pub fn into_gray(self) -> Self {
        let luma = |[r, g, b]: [u8; 3]| [((77 * u16::from(r) + 150 * u16::from(g) + 29 * u16::from(b)) >> 8) as u8];
        if self.channels == 3 { self.map(luma) } else { self }
    }

    /// Keeps the part of this size that starts at `left` and `top`, which must lie inside.
    #[must_use]
    pub fn crop(mut self, [left, top]: [usize; 2], [width, height]: [usize; 2]) -> Self {
        let row_bytes = width * self.channels;
        if [width, height] == [self.width, self.height] {
            return self;
        }
        for row in 0..height {
            let start = ((top + row) * self.width + left) * self.channels;
            self.samples.copy_within(start..start + row_bytes, row * row_bytes);
        }
        self.samples.truncate(height * row_bytes);
        self.samples.shrink_to_fit();
        Self { width, height, ..self }
    }

    pub fn resize(self, width: usize, height: usize) -> Result<Self> {
        if [width, height] == [self.width, self.height] { Ok(self) } else { self.resized(width, height) }
    }

    pub fn resized(&self, width: usize, height: usize) -> Result<Self> {
        let mut target = Self { width, height, samples: vec![0; width * height * self.channels], ..*self };
        let scaler = Scaler::new(ResamplingFunction::CatmullRom);
        let (from, to) = (ImageSize::new(self.width, self.height), ImageSize::new(width, height));
        let outcome = match self.channels {
            1 => scaler.plan_planar_resampling(from, to).and_then(|plan| self.resample(&*plan, &mut target)),
            _ => scaler.plan_rgb_resampling(from, to).and_then(|plan| self.resample(&*plan, &mut target)),
        };
        outcome.map(|()| target).map_err(|_| Damage::Structure.into())
    }

    fn resample<const N: usize>(
        &self,
        plan: &Resampling<u8, N>,
        target: &mut Self,
    ) -> std::result::Result<(), PicScaleError> {
        let source = ImageStore::from_slice(&self.samples, self.width, self.height)?;
        plan.resample(&source, &mut ImageStoreMut::from_slice(&mut target.samples, target.width, target.height)?)
    }

    #[must_use]
    pub fn upright(self, orientation: Orientation) -> Self {
        if orientation == Orientation::default() {
            return self;
        }
        let [width, height] = orientation.transpose([self.width, self.height]);
        let flipped = |flips: bool, place: usize, length: usize| if flips { length - 1 - place } else { place };
        let mut samples = Vec::with_capacity(self.samples.len());
        for y in (0..height).map(|y| flipped(orientation.flips_y, y, height)) {
            for x in (0..width).map(|x| flipped(orientation.flips_x, x, width)) {
                let [column, row] = orientation.transpose([x, y]);
                let pixel = &self.samples[(row * self.width + column) * self.channels..];
                if self.channels == 1 { samples.push(pixel[0]) } else { samples.extend_from_slice(&pixel[..3]) }
            }
        }
        Self { width, height, channels: self.channels, samples }
    }
}

/// Keeps the high byte of each 16-bit sample, which is in this machine's byte order.
pub fn narrow(samples: &mut Vec<u8>) {
    let count = samples.len() / 2;
    (0..count).for_each(|index| samples[index] = samples[2 * index + usize::from(cfg!(target_endian = "little"))]);
    samples.truncate(count);
}
