//! Picture files. Reading one takes only its headers; its pixels are decoded to draw it, or for OCR.

mod exif;
mod heic;
mod plain;
mod tiff;

use docmoat_model::{Answer, Drawing, Job, Overview, Result, SectionReader, Sink};
use docmoat_protocol::{Damage, Document, Exposure, FileType, Format, Framing, Limit, LimitationCode, Status};
use docmoat_vision::ocr;
use docmoat_vision::picture::{Orientation, Raster, View};

use self::exif::Exif;

/// An open picture file. Its pictures are counted from 0.
trait Photo {
    fn count(&self) -> u32 {
        1
    }

    /// What the file holds or lacks that its pictures do not show.
    fn limitation(&self) -> Option<LimitationCode>;

    fn dimensions(&mut self, index: usize) -> Result<Dimensions>;

    /// Gives pixels as stored, of the size that [`Photo::dimensions`] gave.
    fn decode(&mut self, index: usize, job: &Job, sink: &mut Sink) -> Result<Raster>;
}

#[derive(Clone, Copy)]
struct Dimensions {
    /// As stored.
    size: [u32; 2],
    orientation: Orientation,
}

pub fn detect(bytes: &[u8], _: &Job) -> Option<FileType> {
    type_of(bytes)
}

pub(crate) fn is_one(bytes: &[u8]) -> bool {
    type_of(bytes).is_some()
}

fn type_of(bytes: &[u8]) -> Option<FileType> {
    let format = match bytes {
        [0xFF, 0xD8, 0xFF, ..] => Format::Jpeg,
        [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => Format::Png,
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Format::Gif,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Format::Tiff,
        // Text can start with these letters too, but does not go on to give the size of a header.
        [b'B', b'M', ..] if matches!(bytes.get(14..18)?, [12 | 16 | 40 | 52 | 56 | 64 | 108 | 124, 0, 0, 0]) => {
            Format::Bmp
        }
        [b'R', b'I', b'F', b'F', ..] if bytes.get(8..15)? == b"WEBPVP8" => Format::Webp,
        _ if matches!(bytes.get(4..12)?, b"ftypheic" | b"ftypheix" | b"ftyphevc" | b"ftypmif1" | b"ftypmsf1") => {
            Format::Heic
        }
        _ => return None,
    };
    Some(format.usual_type())
}

pub fn open(file_type: FileType, bytes: Vec<u8>, job: &Job, answer: &mut Answer) -> Result {
    let format = file_type.format()?;
    let exif = Exif::of(&bytes);
    let photo: &mut dyn Photo = match format {
        Format::Tiff => &mut tiff::Tiff::open(bytes, job)?,
        Format::Heic => &mut heic::Heic::open(&bytes)?,
        _ => &mut plain::Plain::open(format, &bytes, exif.orientation())?,
    };
    let mut document = Document::new(format, photo.count());
    exif.describe(&mut document);
    let overview = photo.limitation().into_iter().fold(Overview::new(document), |all, code| all.with(code, true));
    answer.serve(overview, &mut Pictures { photo, models: ocr::Models::take_from(job) })
}

struct Pictures<'p> {
    photo: &'p mut dyn Photo,
    models: ocr::Models,
}

impl SectionReader for Pictures<'_> {
    fn write(&mut self, number: u32, sink: &mut Sink) -> Result {
        let (index, job) = (number as usize - 1, sink.job);
        let takes_ocr = job.has_ocr_models;
        sink.describe_section(|section| section.status = if takes_ocr { Status::Ocr } else { Status::Scanned });
        let dimensions = self.photo.dimensions(index)?;
        check_size(dimensions.size, job)?;
        sink.describe_section(|section| section.size = Some(dimensions.upright_size().map(|side| side as f32)));
        if !takes_ocr {
            sink.describe_section(|section| section.awaits_ocr = job.wants_scans());
            return Ok(());
        }
        sink.flush()?;
        let Exposure { crop, size, covered, .. } = job.exposure.unwrap_or(Exposure::WHOLE);
        let view = dimensions.view(&Framing { crop: Some(crop), ..ocr::PHOTO_FRAMING })?;
        let mut raster = dimensions.frame(self.photo.decode(index, job, sink)?.into_gray(), &view)?;
        let edges = |cell: usize, pixels: usize| cell * pixels / Exposure::CELLS..(cell + 1) * pixels / Exposure::CELLS;
        for (row, column) in (0..Exposure::CELLS.pow(2)).map(|cell| (cell / Exposure::CELLS, cell % Exposure::CELLS)) {
            if covered[row] >> column & 1 == 1 {
                raster.erase([edges(column, raster.width), edges(row, raster.height)]);
            }
        }
        // Text that is squeezed one way is as hard to read as if it were that small both ways.
        let natural = view.region.size();
        let scale = size
            .map_or(1.0, |[width, height]| (f64::from(width) / natural.width).min(f64::from(height) / natural.height));
        ocr::read(&raster, natural * scale, &self.models, sink)
    }

    fn draw(&mut self, number: u32, framing: &Framing, sink: &mut Sink) -> Result<Drawing> {
        let (index, job) = (number as usize - 1, sink.job);
        let dimensions = self.photo.dimensions(index)?;
        check_size(dimensions.size, job)?;
        let view = dimensions.view(framing)?;
        Ok(view.drawing(dimensions.frame(self.photo.decode(index, job, sink)?, &view)?, Vec::new()))
    }
}

/// The gray that lies behind the picture.
fn paper(job: &Job) -> u8 {
    job.exposure.unwrap_or(Exposure::WHOLE).backdrop
}

fn check_size([width, height]: [u32; 2], job: &Job) -> Result {
    match u64::from(width) * u64::from(height) {
        0 => Err(Damage::Structure.into()),
        pixels if pixels > job.limits.pixels => Err(Limit::Pixels.into()),
        _ => Ok(()),
    }
}

impl Dimensions {
    fn upright_size(self) -> [u32; 2] {
        self.orientation.transpose(self.size)
    }

    fn view(self, framing: &Framing) -> Result<View> {
        View::new(framing, self.upright_size().map(f64::from))
    }

    /// Turning comes last, when there are fewest pixels to turn.
    fn frame(self, stored: Raster, view: &View) -> Result<Raster> {
        let (Self { orientation, .. }, [width, height]) = (self, self.upright_size().map(f64::from));
        let region = view.region.expand();
        let left = if orientation.flips_x { width - region.x1 } else { region.x0 };
        let top = if orientation.flips_y { height - region.y1 } else { region.y0 };
        let as_stored = |pair: [f64; 2]| orientation.transpose(pair.map(|length| length as usize));
        let part = stored.crop(as_stored([left, top]), as_stored([region.width(), region.height()]));
        let [width, height] = as_stored([view.width, view.height].map(f64::from));
        Ok(part.resize(width, height)?.upright(orientation))
    }
}
