//! Pictures, which cross as raw pixels so that no file that a worker made can reach a client.

use serde::{Deserialize, Serialize};

use crate::{Rect, Violation, caps};

/// What to draw of a page or a photo, and how large.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Framing {
    /// All that may be drawn, in shares of the width and height, for a picture that its document has cropped.
    pub crop: Option<Rect>,
    /// In points, or in a photo's pixels. `None` is all of it.
    pub region: Option<Rect>,
    /// Pixels to the point, or to a photo's pixel. The two bounds below lower it.
    pub zoom: f32,
    pub longest_side: u32,
    pub most_pixels: u32,
}

/// Where a figure is, and how it can be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Figure {
    /// A part of a page.
    Area { section: u32, bbox: Rect },
    /// A picture file, which follows in `Bytes` frames for another worker to draw. `crop` is as in [`Framing`].
    File { section: u32, crop: Rect },
}

/// Announces pixels. They follow in `Bytes` frames: rows from the top, with no padding, a byte to a channel, sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// One channel, where there would be red, green and blue.
    pub is_gray: bool,
}

impl Picture {
    /// The bytes that follow, if a request with this `framing` may get such a picture.
    pub(crate) fn check(&self, framing: &Framing) -> Result<u64, Violation> {
        let sides = 1..=framing.longest_side.min(caps::PICTURE_SIDE);
        let pixels = u64::from(self.width) * u64::from(self.height);
        let fits = sides.contains(&self.width)
            && sides.contains(&self.height)
            && pixels <= framing.most_pixels.min(caps::PICTURE_PIXELS).into();
        Violation::unless(fits, "a picture is empty or larger than was asked for")?;
        Ok(if self.is_gray { pixels } else { 3 * pixels })
    }
}

/// Where a photo says that it was taken, in degrees north and east.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub latitude: f64,
    pub longitude: f64,
}

impl Location {
    /// Whether there is such a place.
    pub fn is_valid(&self) -> bool {
        self.latitude.abs() <= 90.0 && self.longitude.abs() <= 180.0
    }
}
