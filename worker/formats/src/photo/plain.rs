//! JPEG, PNG, GIF, WebP and BMP.

use std::io::{Cursor, ErrorKind};

use docmoat_model::{Job, Result, Sink, Stop};
use docmoat_protocol::{Damage, Foreign, Format, LimitationCode};
use docmoat_vision::picture::{Orientation, Raster, has_frame_beyond, narrow};
use image::codecs::bmp::BmpDecoder;
use image::codecs::gif::GifDecoder;
use image::codecs::jpeg::JpegDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::{ImageDecoder, ImageError, ImageResult};
use memchr::memmem;

use super::{Dimensions, Photo};

/// Careless writers let a GIF's frame reach over its canvas.
const MOST_OVERHANG_BYTES: u64 = 16 << 20;

pub struct Plain<'a> {
    /// Decoding uses it up.
    decoder: Option<Box<dyn ImageDecoder + 'a>>,
    dimensions: Dimensions,
    limitation: Option<LimitationCode>,
}

impl<'a> Plain<'a> {
    pub fn open(format: Format, bytes: &'a [u8], orientation: Orientation) -> Result<Self> {
        let (mut decoder, is_animated) = decoder(format, bytes).map_err(refusal)?;
        // Only the canvas is held against the limit on pixels, and a frame declares a size of its own.
        if format == Format::Gif {
            let mut limits = image::Limits::no_limits();
            limits.max_alloc = Some(decoder.total_bytes() + MOST_OVERHANG_BYTES);
            decoder.set_limits(limits).map_err(refusal)?;
        } else if format == Format::Webp && has_frame_beyond(decoder.dimensions(), bytes) {
            return Err(Damage::Structure.into());
        }
        let limitation = if format == Format::Jpeg && is_cut_short(bytes) {
            Some(LimitationCode::PartUnreadable)
        } else {
            is_animated.then_some(LimitationCode::FramesNotRead)
        };
        Ok(Self {
            dimensions: Dimensions { size: decoder.dimensions().into(), orientation },
            decoder: Some(decoder),
            limitation,
        })
    }
}

impl Photo for Plain<'_> {
    fn limitation(&self) -> Option<LimitationCode> {
        self.limitation
    }

    fn dimensions(&mut self, _: usize) -> Result<Dimensions> {
        Ok(self.dimensions)
    }

    fn decode(&mut self, _: usize, job: &Job, _: &mut Sink) -> Result<Raster> {
        let decoder = self.decoder.take().ok_or(Damage::Structure)?;
        let (color, mut samples) = (decoder.color_type(), vec![0; decoder.total_bytes() as usize]);
        decoder.read_image_boxed(&mut samples).map_err(refusal)?;
        if color.bytes_per_pixel() > color.channel_count() {
            narrow(&mut samples);
        }
        let [width, height] = self.dimensions.size.map(|side| side as usize);
        Ok(Raster::flatten(width, height, color.channel_count().into(), samples, super::paper(job)))
    }
}

/// With whether the file has further frames.
fn decoder<'a>(format: Format, bytes: &'a [u8]) -> ImageResult<(Box<dyn ImageDecoder + 'a>, bool)> {
    let file = Cursor::new(bytes);
    Ok(match format {
        Format::Jpeg => (Box::new(JpegDecoder::new(file)?), false),
        Format::Gif => (Box::new(GifDecoder::new(file)?), has_second_frame(bytes)),
        Format::Png => {
            let decoder = PngDecoder::new(file)?;
            let is_animated = decoder.is_apng()?;
            (Box::new(decoder), is_animated)
        }
        Format::Webp => {
            let decoder = WebPDecoder::new(file)?;
            let is_animated = decoder.has_animation();
            (Box::new(decoder), is_animated)
        }
        _ => (Box::new(BmpDecoder::new(file)?), false),
    })
}

fn has_second_frame(bytes: &[u8]) -> bool {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    options.read_info(bytes).is_ok_and(|mut frames| (0..2).all(|_| matches!(frames.next_frame_info(), Ok(Some(_)))))
}

/// The JPEG decoder fills in whatever is missing without a word, so look for the marker that ends the picture.
/// The segments before the first scan are stepped over, since a thumbnail in one has an end of its own.
fn is_cut_short(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    let mut rest = &jpeg[2..];
    while let &[0xFF, marker, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        let length = if marker == 0xFF { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    memmem::find(rest, b"\xFF\xD9").is_none()
}

fn refusal(error: ImageError) -> Stop {
    match error {
        ImageError::Unsupported(_) => Foreign::Picture.into(),
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => Damage::Truncated.into(),
        _ => Damage::Structure.into(),
    }
}
