//! What a caller may ask to see.

use std::num::NonZeroU32;
use std::str::FromStr;

use docmoat_protocol::caps::{PICTURE_PIXELS, PICTURE_SIDE};
use docmoat_protocol::{Framing, Rect, SectionKind, Status};

use crate::caps::{ATTACHED_PIXELS, ATTACHED_SIDE, HIGHEST_ZOOM, MOST_ATTACHED, USUAL_SIDE};
use crate::error::{Error, ErrorCode};
use crate::limits::Limits;

/// What one attached image is taken to add to a reply.
const ATTACHED_BYTES: u64 = 512 << 10;

/// What to draw.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Rendering {
    /// The page, counted from 1 [default: 1]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub page: Option<NonZeroU32>,
    /// In place of a page, the figure that has this number in the reading
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", conflicts_with = "page"))]
    pub figure: Option<NonZeroU32>,
    /// Only this part, from the top left: in points as bbox is, or in a photo's pixels
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,Y,W,H", value_parser = Region::parse, allow_hyphen_values = true))]
    pub region: Option<Region>,
    /// Pixels to the point, or to a photo's pixel, up to 8 [default: 1; for a figure on a page, 2]
    #[cfg_attr(feature = "clap", arg(long, value_name = "ZOOM", value_parser = parse_zoom))]
    pub zoom: Option<f32>,
    /// Scale down to this many pixels on the longest side, up to 8192 [default: 2048; with a zoom, 8192]
    #[cfg_attr(feature = "clap", arg(long, value_name = "PIXELS"))]
    #[cfg_attr(feature = "clap", arg(value_parser = clap::value_parser!(u32).range(1..=PICTURE_SIDE.into())))]
    pub max_side: Option<u32>,
    /// The form of the image [default: jpeg for a file named .jpg or .jpeg, or else png]
    #[cfg_attr(feature = "clap", arg(long, value_enum))]
    pub format: Option<ImageFormat>,
}

/// How an image is encoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum ImageFormat {
    /// Exact
    #[default]
    Png,
    /// Smaller for photos and scans
    #[cfg_attr(feature = "clap", value(alias = "jpg"))]
    Jpeg,
}

/// Which sections of a piece come with an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Images {
    /// None
    #[default]
    #[cfg_attr(feature = "clap", value(alias = "false"))]
    Off,
    /// Photos, and pages that are scanned, drawn or undecodable
    #[cfg_attr(feature = "clap", value(alias = "true"))]
    Auto,
    /// Every page and photo
    All,
}

/// Which pages and pictures are read by OCR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Ocr {
    /// None
    #[default]
    Off,
    /// Photos, and pages that are scanned or undecodable
    Auto,
    /// Every page and photo, in place of any text of its own
    Force,
}

/// A part of a page or photo. Parse it from `X,Y,W,H`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region(Rect);

impl Region {
    pub(crate) fn parse(text: &str) -> Result<Self, &'static str> {
        let numbers = text.trim_matches(['[', ']', ' ']).split(',').map(|number| number.trim().parse::<f32>().ok());
        match numbers.map(|number| number.filter(|it| it.is_finite())).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y, width, height]) if width > 0.0 && height > 0.0 => Ok(Self(Rect { x, y, width, height })),
            _ => Err("expected x,y,width,height, with a width and height above 0, as in 72,100,200,50"),
        }
    }
}

impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text).map_err(|why| {
            ErrorCode::BadRequest.error(format!("The region is not valid: {why}."), "Measure from the top left.")
        })
    }
}

#[cfg(feature = "clap")]
fn parse_zoom(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|zoom| is_zoom(*zoom)).ok_or("expected a number above 0, up to 8")
}

fn is_zoom(zoom: f32) -> bool {
    zoom > 0.0 && zoom <= HIGHEST_ZOOM
}

impl Rendering {
    /// For a figure that goes to a model.
    #[doc(hidden)]
    pub fn attached_figure(figure: NonZeroU32, region: Option<Region>) -> Self {
        Self {
            figure: Some(figure),
            region,
            max_side: Some(ATTACHED_SIDE),
            format: Some(ImageFormat::Jpeg),
            ..Self::default()
        }
    }

    pub(crate) fn framing(&self, limits: &Limits) -> Result<Framing, Error> {
        if !self.zoom.is_none_or(is_zoom) {
            return Err(ErrorCode::BadRequest.error("The zoom is not valid.", "Give one above 0, up to 8."));
        }
        let usual_side = if self.zoom.is_some() { PICTURE_SIDE } else { USUAL_SIDE };
        Ok(Framing {
            crop: None,
            region: self.region.map(|region| region.0),
            zoom: self.zoom.unwrap_or(1.0),
            longest_side: self.max_side.unwrap_or(usual_side).max(1),
            most_pixels: most_pixels(limits),
        })
    }
}

/// Pixels count as output at three bytes each, and take a worker several times that to draw.
fn most_pixels(limits: &Limits) -> u32 {
    (limits.max_output / 4).min(limits.max_memory / 24).clamp(1, PICTURE_PIXELS.into()) as u32
}

/// For an image that goes with a reply: as large as a model has a use for. A whole photo is never enlarged.
pub fn attached_framing(kind: SectionKind, region: Option<Region>, limits: &Limits) -> Framing {
    Framing {
        crop: None,
        region: region.map(|region| region.0),
        zoom: if kind == SectionKind::Image && region.is_none() { 1.0 } else { HIGHEST_ZOOM },
        longest_side: ATTACHED_SIDE,
        most_pixels: ATTACHED_PIXELS.min(most_pixels(limits)),
    }
}

impl Images {
    pub(crate) fn covers(self, kind: SectionKind, status: Status) -> bool {
        let is_unread = matches!(status, Status::Scanned | Status::Drawing | Status::Undecodable);
        match (self, kind) {
            (Self::Off, _) => false,
            (_, SectionKind::Page) => self == Self::All || is_unread,
            (_, kind) => kind == SectionKind::Image,
        }
    }

    /// How many go with one reply.
    pub(crate) fn budget(limits: &Limits) -> u64 {
        (limits.max_output / ATTACHED_BYTES).clamp(1, MOST_ATTACHED)
    }
}

impl ImageFormat {
    #[doc(hidden)]
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
        }
    }
}
