//! TIFF, with a section for each page.

mod directories;
mod fax;
mod jpeg;
mod samples;

use std::io::Cursor;

use docmoat_model::{Job, Result, Sink, Stop};
use docmoat_protocol::{Damage, Foreign, LimitationCode};
use docmoat_vision::picture::{Orientation, Raster};
use tiff::TiffError;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use self::directories::Directories;
use super::{Dimensions, Photo};

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

/// Values of `PhotometricInterpretation`.
const BLACK_IS_ZERO: usize = 1;
const PALETTE: usize = 3;
/// Bits of `NewSubfileType` that mark a thumbnail and a mask.
const NOT_A_PAGE: usize = 0b101;
/// A fax's pixels are twice as tall as they are wide. A ratio beyond this one is a mistake.
const MOST_STRETCH: f64 = 4.5;

pub struct Tiff {
    file: Directories,
    /// Where each page's directory starts, and whether the page has a palette.
    pages: Vec<(usize, bool)>,
    is_whole: bool,
}

impl Tiff {
    pub fn open(bytes: Vec<u8>, job: &Job) -> Result<Self> {
        let file = Directories::new(bytes);
        // Each page may have a thumbnail.
        let (mut starts, is_whole) = file.chain(2 * job.limits.sections as usize)?;
        let is_page = |start: &usize| file.value(*start, Tag::NewSubfileType).unwrap_or(0) & NOT_A_PAGE == 0;
        match starts.iter().any(is_page) {
            true => starts.retain(is_page),
            false if starts.is_empty() => return Err(Damage::Truncated.into()),
            // A camera's raw file, whose chain has only previews.
            false => return Err(Foreign::Picture.into()),
        }
        let has_palette = |start: usize| file.value(start, Tag::PhotometricInterpretation) == Some(PALETTE);
        Ok(Self { pages: starts.into_iter().map(|start| (start, has_palette(start))).collect(), file, is_whole })
    }

    fn page(&mut self, index: usize) -> Result<Decoder<'_>> {
        let (start, has_palette) = self.pages[index];
        self.file.isolate(start);
        self.file.drop_impossible_tags(start);
        if has_palette {
            self.file.set_value(start, Tag::PhotometricInterpretation, BLACK_IS_ZERO);
        }
        Ok(Decoder::new(Cursor::new(&self.file.bytes[..]))
            .map_err(stop)?
            .with_limits(tiff::decoder::Limits::unlimited()))
    }
}

impl Photo for Tiff {
    fn count(&self) -> u32 {
        self.pages.len() as u32
    }

    fn limitation(&self) -> Option<LimitationCode> {
        (!self.is_whole).then_some(LimitationCode::PartUnreadable)
    }

    fn dimensions(&mut self, index: usize) -> Result<Dimensions> {
        let mut page = self.page(index)?;
        let orientation = Orientation::numbered(page.get_tag_u32(Tag::Orientation).unwrap_or(1));
        Ok(Dimensions { size: size_in_square_pixels(&mut page)?, orientation })
    }

    fn decode(&mut self, index: usize, job: &Job, sink: &mut Sink) -> Result<Raster> {
        let has_palette = self.pages[index].1;
        let mut page = self.page(index)?;
        let [width, height] = size_in_square_pixels(&mut page)?;
        jpeg::check_sizes(&mut page, job)?;
        let raster = match fax::coding(&mut page) {
            Some(coding) => fax::decode(&mut page, coding, job, sink)?,
            None => samples::decode(&mut page, has_palette, super::paper(job))?,
        };
        raster.resize(width as usize, height as usize)
    }
}

fn size_in_square_pixels(page: &mut Decoder) -> Result<[u32; 2]> {
    let (width, height) = page.dimensions().map_err(stop)?;
    let mut resolution = |tag: Tag| match page.get_tag(tag) {
        Ok(Value::Rational(dots, length)) => f64::from(dots) / f64::from(length),
        _ => f64::NAN,
    };
    let ratio = resolution(Tag::XResolution) / resolution(Tag::YResolution);
    // A fine fax has 204 by 196, which nobody sees.
    let stretched = |side: u32, by: f64| match (1.1..MOST_STRETCH).contains(&by) {
        true => (f64::from(side) * by).round() as u32,
        false => side,
    };
    Ok([stretched(width, ratio.recip()), stretched(height, ratio)])
}

fn stop(error: TiffError) -> Stop {
    match error {
        TiffError::UnsupportedError(_) => Foreign::Picture.into(),
        TiffError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => Damage::Truncated.into(),
        _ => Damage::Structure.into(),
    }
}
