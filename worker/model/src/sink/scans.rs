//! Hands over the pictures that may hold text, for a worker with OCR's models to read.

use std::hash::BuildHasher;

use docmoat_protocol::{Anchor, Block, Exposure, Frame, Limitation, LimitationCode, Scan, Section, SectionKind, codec};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Artwork, Draft, Sink};
use crate::{Job, Result};

/// In points. A picture that is shorter than two inches is a logo or an icon, and one that is thinner than a line a rule.
const LEAST_SIDES: [f32; 2] = [12.0, 144.0];
/// As a browser shows a picture whose size nothing states.
const POINTS_IN_PIXEL: f32 = 0.75;

/// Whether a picture of this size in points is worth reading.
pub fn may_hold_text([width, height]: [f32; 2]) -> bool {
    width.min(height) >= LEAST_SIDES[0] && width.max(height) >= LEAST_SIDES[1]
}

#[derive(Clone)]
pub(crate) struct Stored {
    file: Vec<u8>,
    exposure: Exposure,
    identity: u64,
}

/// A picture is read only where it comes first.
#[derive(Default)]
pub(crate) struct Scans {
    /// The figure that each has been, by its identity. A pass that starts again meets the same numbers.
    pub met: FxHashMap<u64, u32>,
    /// Those in the sections before the request's.
    pub earlier: FxHashMap<u64, u32>,
    /// A document can show one large picture any number of times.
    unpacked_bytes: u64,
}

impl Sink<'_> {
    /// Gives `draft`, which is the latest figure, its picture if that is to be read.
    pub(crate) fn offer_scan(&mut self, draft: &mut Draft, exposure: Exposure, artwork: impl FnOnce() -> Artwork) {
        let limits = self.job.limits;
        let is_left_out = draft.is_peripheral && self.job.options.main_only;
        if is_left_out || !exposure.size.is_none_or(may_hold_text) || self.scans.unpacked_bytes > limits.expansion_bytes
        {
            return;
        }
        let Artwork::File(file, crop) = self.job.peek(artwork) else { return };
        self.scans.unpacked_bytes += file.len() as u64;
        let Ok(pixels) = imagesize::blob_size(&file) else { return };
        let crop = Artwork::shown_part(crop);
        let natural = [pixels.width as f32 * crop.width, pixels.height as f32 * crop.height];
        let fits = file.len() as u64 <= limits.attachment_bytes.min(u32::MAX.into());
        if !fits || !may_hold_text(natural.map(|side| side * POINTS_IN_PIXEL)) {
            return;
        }
        // It is no repeat if other parts of it show, or if it shows at another size altogether.
        let (part, scale) =
            ([crop.x, crop.y, crop.width, crop.height].map(f32::to_bits), exposure.size.map(|it| it[0].log2() as i32));
        let identity = FxBuildHasher.hash_one((&file, part, scale, exposure.covered));
        if *self.scans.met.entry(identity).or_insert(self.figures.count) == self.figures.count {
            draft.pictures = 0;
            draft.scan = Some(Stored { file, exposure: Exposure { crop, ..exposure }, identity }.into());
        }
    }

    pub(super) fn is_new(&self, picture: &Stored) -> bool {
        !self.scans.earlier.contains_key(&picture.identity)
    }

    pub(super) fn send_scan(&mut self, picture: &Stored, anchor: Anchor, hidden: bool) -> Result {
        if !self.is_new(picture) {
            return self.send(&Frame::Limitation(Limitation { code: LimitationCode::PicturesNotRead, detail: 1 }));
        }
        if let Some(open) = &mut self.open {
            open.has_scans = true;
        }
        self.send(&Frame::Scan(Scan { anchor, hidden, exposure: picture.exposure, bytes: picture.file.len() as u32 }))?;
        self.send_bytes(&picture.file)
    }

    /// What `write` would have written into a section, for the caller to change or to judge.
    pub fn capture(job: &Job, write: impl FnOnce(&mut Sink) -> Result) -> Result<(Vec<Block>, Vec<Limitation>)> {
        let (mut bytes, mut blocks, mut limitations) = (Vec::new(), Vec::new(), Vec::new());
        let mut sink = Sink::new(&mut bytes, job);
        sink.open_section(Section::new(SectionKind::Image, 1));
        write(&mut sink).and_then(|()| sink.report_counts()).and_then(|()| sink.flush())?;
        let mut rest = &bytes[..];
        while let Ok(Some((frame, size))) = codec::next::<Frame>(rest) {
            match frame {
                Frame::Block(block) => blocks.push(block),
                Frame::Limitation(limitation) => limitations.push(limitation),
                _ => {}
            }
            rest = &rest[size..];
        }
        Ok((blocks, limitations))
    }

    /// Sends a block that was captured.
    pub fn emit_captured(&mut self, block: Block) -> Result {
        self.emit_finished(&mut Draft { block, ..self.draft() })
    }
}
