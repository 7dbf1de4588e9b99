//! Where every model writes. The sink keeps the protocol's order and caps, so a reader need not.

mod draft;
mod figures;
mod objects;
mod scans;
mod scripts;

use std::io::Write;

use docmoat_protocol::{
    Block, BlockKind, Document, Frame, Limitation, LimitationCode, OutlineEntry, Recipients, Section, Status, Task,
    caps, codec,
};

pub use self::draft::Draft;
pub use self::figures::Artwork;
use self::figures::Figures;
pub use self::objects::Object;
pub(crate) use self::objects::Shown;
pub use self::scans::may_hold_text;
use self::scans::{Scans, Stored};
use crate::clean;
use crate::job::Job;
use crate::stop::{Result, Stop, ignore_damage};

/// Writes start small and grow slowly, since a first piece waits for all the parsing that fills the write it ends in.
const FIRST_WRITE_BYTES: usize = 4 << 10;
const LARGEST_WRITE_BYTES: usize = 128 << 10;
/// A section that starts with more frames than this, and no text, is announced before its status is known.
const MOST_LEADING_FRAMES: usize = 256;

pub struct Sink<'a> {
    pub job: &'a Job<'a>,
    pub(crate) section_count: u32,
    out: &'a mut dyn Write,
    pending: Vec<u8>,
    write_at: usize,
    outline_entries: u32,
    /// The open section's first frame, until something follows it.
    unsent: Option<Section>,
    open: Option<OpenSection>,
    document_limitations: u64,
    /// Characters that have yet to be reported.
    pub(crate) withheld: usize,
    /// Likewise.
    pub(crate) pictures: u32,
    pub(crate) figures: Figures,
    /// A figure and what follows it, while its number or its section's status is not known.
    held: Vec<(Frame, Option<Box<Stored>>)>,
    pub(crate) scans: Scans,
    is_counter: bool,
    /// The embedded objects so far, where the reader can open them.
    pub(crate) objects: Option<Vec<Shown>>,
    has_reported_expansion: bool,
}

#[derive(Default)]
struct OpenSection {
    number: u32,
    name: Option<String>,
    is_hidden: bool,
    status: Option<Status>,
    has_text: bool,
    has_figures: bool,
    has_scans: bool,
    limitations: u64,
}

impl<'a> Sink<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, job: &'a Job<'a>) -> Self {
        Self {
            job,
            section_count: 0,
            out,
            pending: Vec::new(),
            write_at: FIRST_WRITE_BYTES,
            outline_entries: 0,
            unsent: None,
            open: None,
            document_limitations: 0,
            withheld: 0,
            pictures: 0,
            figures: Figures { before: job.figures_before, ..Figures::default() },
            held: Vec::new(),
            scans: Scans::default(),
            is_counter: false,
            objects: None,
            has_reported_expansion: false,
        }
    }

    /// One that only counts figures.
    pub(crate) fn counter(nowhere: &'a mut dyn Write, job: &'a Job<'a>, section_count: u32) -> Self {
        Self { section_count, is_counter: true, ..Self::new(nowhere, job) }
    }

    /// Whether only figures matter in this pass, so that slow work on text can be left out.
    pub fn is_counter(&self) -> bool {
        self.is_counter
    }

    pub(crate) fn document(&mut self, mut document: Document) -> Result {
        self.section_count = document.section_count;
        for name in [&mut document.title, &mut document.author, &mut document.camera] {
            *name = name.as_deref().and_then(|name| clean::name(name.trim()));
        }
        let Recipients { to, cc, bcc } = &mut document.recipients;
        for people in [to, cc, bcc] {
            *people = people.iter().filter_map(|person| clean::name(person)).take(caps::RECIPIENTS).collect();
        }
        for time in [&mut document.created, &mut document.modified] {
            *time = time.filter(|time| time.is_valid());
        }
        document.location = document.location.filter(|it| self.job.options.include_location && it.is_valid());
        self.send(&Frame::Document(document))
    }

    /// Only for [`SectionReader::outline`](crate::SectionReader::outline).
    pub fn outline(&mut self, level: u8, title: &str, section: Option<u32>) -> Result {
        let Some(title) = clean::name(title.trim()) else { return Ok(()) };
        if self.outline_entries == caps::OUTLINE_ENTRIES {
            return self.limitation(LimitationCode::DetailCut);
        }
        self.outline_entries += 1;
        let section = section.filter(|number| (1..=self.section_count).contains(number));
        self.send(&Frame::Outline(OutlineEntry { level: level.clamp(1, caps::LEVEL), title, section }))
    }

    pub(crate) fn open_section(&mut self, section: Section) {
        self.open = Some(OpenSection { number: section.number, ..OpenSection::default() });
        self.unsent = Some(section);
    }

    /// Gives the open section its name, size, expected status or the like. It must come before all that is written there.
    pub fn describe_section(&mut self, describe: impl FnOnce(&mut Section)) {
        if let Some(section) = &mut self.unsent {
            describe(section);
            if let Some(open) = &mut self.open {
                (open.name, open.is_hidden) = (section.name.as_deref().and_then(clean::name), section.hidden);
            }
        }
    }

    /// Its number, its name and whether it is hidden.
    pub(crate) fn open_section_facts(&self) -> (u32, Option<String>, bool) {
        self.open.as_ref().map_or((1, None, false), |open| (open.number, open.name.clone(), open.is_hidden))
    }

    /// Says once what the document has expanded to, since it shares that limit with its attachments and its holder.
    pub(crate) fn report_expansion(&mut self) -> Result {
        if std::mem::replace(&mut self.has_reported_expansion, true) || self.job.handover.is_none() {
            return Ok(());
        }
        self.send(&Frame::Expanded(self.job.limits.expansion_bytes - self.job.expansion_left()))
    }

    fn send_section(&mut self) {
        let (Some(mut section), Some(open)) = (self.unsent.take(), &mut self.open) else { return };
        open.status.get_or_insert(section.status);
        for name in [&mut section.name, &mut section.label] {
            *name = name.as_deref().and_then(clean::name);
        }
        section.size = section.size.filter(|size| size.iter().all(|length| length.is_finite() && *length >= 0.0));
        codec::encode(&Frame::<&Block>::Section(section), &mut self.pending);
    }

    /// A section that was expected to hold text and got none ends blank, or as a drawing if it has a figure.
    pub(crate) fn close_section(&mut self) -> Result {
        let Some(open) = &self.open else { return Ok(()) };
        let has_scans = open.has_scans || self.held.iter().flat_map(|held| &held.1).any(|picture| self.is_new(picture));
        let status = match open.status.or(self.unsent.as_ref().map(|section| section.status)) {
            Some(Status::Text | Status::Blank) | None if open.has_text => Status::Text,
            Some(Status::Text | Status::Blank) | None if open.has_figures => Status::Drawing,
            Some(Status::Text) | None => Status::Blank,
            Some(Status::Scanned) if has_scans => Status::Ocr,
            Some(status) => status,
        };
        if open.has_figures {
            self.describe_section(|section| section.status = status);
        }
        self.send_section();
        self.release()?;
        self.report_counts()?;
        match status {
            Status::Scanned => self.limitation(LimitationCode::ScanNotRead)?,
            Status::Drawing => self.limitation(LimitationCode::DrawingNotRead)?,
            Status::Undecodable => self.limitation(LimitationCode::UndecodableGlyphs)?,
            Status::Failed => self.limitation(LimitationCode::SectionFailed)?,
            _ => {}
        }
        self.open = None;
        self.send(&Frame::SectionEnd(status))
    }

    /// Changes the status that the open section will end with.
    pub(crate) fn set_status(&mut self, status: Status) {
        if let Some(open) = &mut self.open {
            open.status = Some(status);
        }
    }

    /// Whether the open section has had a block with text.
    pub(crate) fn has_text(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.has_text)
    }

    pub fn draft(&self) -> Draft {
        Draft { include_concealed: self.job.options.include_concealed, ..Draft::default() }
    }

    /// Sends a block of the open section, in pieces if it is long. One with only blanks is dropped, unless it is a figure.
    pub fn emit(&mut self, draft: &mut Draft) -> Result {
        draft.finish();
        self.emit_finished(draft)
    }

    #[inline]
    fn emit_finished(&mut self, draft: &mut Draft) -> Result {
        self.withheld += draft.withheld;
        let is_left_out = self.job.options.main_only
            && (draft.is_peripheral || matches!(draft.block.kind, BlockKind::Header | BlockKind::Footer));
        if !is_left_out {
            self.count_pictures(draft.pictures);
            self.limitation_if(LimitationCode::DetailCut, draft.cut)?;
        }
        let block = &draft.block;
        let (has_text, is_figure) = (!block.text.trim_start().is_empty(), block.figure.is_some());
        if let Some(open) = &mut self.open {
            open.has_text |= has_text;
            open.has_figures |= is_figure;
        }
        if !(has_text || is_figure) || self.job.task != Task::Read || self.is_counter {
            return Ok(());
        } else if is_left_out {
            // Only now, so that anchors, figures' numbers and the section's status are those of a full reading.
            return self.limitation(LimitationCode::MainContentOnly);
        } else if !is_figure && self.held.is_empty() {
            self.report_counts()?;
            return self.send_block(block);
        }
        let counts = self.take_counts();
        self.held.extend(counts.map(|count| (Frame::Limitation(count), None)));
        self.held.push((Frame::Block(block.clone()), draft.scan.take()));
        let is_settled = self.has_text() || self.held.len() > MOST_LEADING_FRAMES;
        if is_settled && self.figures.before.is_some() { self.release() } else { Ok(()) }
    }

    fn release(&mut self) -> Result {
        for (frame, picture) in std::mem::take(&mut self.held) {
            match frame {
                Frame::Block(mut block) => {
                    block.figure = block.figure.map(|number| number.saturating_add(self.figures.before.unwrap_or(0)));
                    self.send_block(&block)?;
                    picture.map_or(Ok(()), |picture| self.send_scan(&picture, block.anchor, block.hidden))?;
                }
                Frame::Limitation(limitation) => self.send(&Frame::Limitation(limitation))?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Counts characters that are withheld without passing through a draft.
    pub fn withhold(&mut self, characters: usize) {
        self.withheld += characters;
    }

    /// Counts pictures that are not read.
    pub fn count_pictures(&mut self, count: u32) {
        self.pictures = self.pictures.saturating_add(count);
    }

    #[inline]
    fn take_counts(&mut self) -> impl Iterator<Item = Limitation> + use<> {
        let withheld = std::mem::take(&mut self.withheld).try_into().unwrap_or(u32::MAX);
        let counts = [
            Limitation { code: LimitationCode::ConcealedTextWithheld, detail: withheld },
            Limitation { code: LimitationCode::PicturesNotRead, detail: std::mem::take(&mut self.pictures) },
        ];
        counts.into_iter().filter(|count| count.detail > 0)
    }

    /// They come before the next block, since a reply may end there.
    #[inline]
    pub(crate) fn report_counts(&mut self) -> Result {
        self.take_counts().try_for_each(|count| self.send(&Frame::Limitation(count)))
    }

    #[inline]
    fn send_block(&mut self, block: &Block) -> Result {
        if block.fits_frame() { self.send(&Frame::Block(block)) } else { self.send_in_pieces(block) }
    }

    fn send_in_pieces(&mut self, block: &Block) -> Result {
        let (mut start, mut length) = (0, caps::BLOCK_TEXT_BYTES / 2);
        while start < block.text.len() {
            let end = block.text.ceil_char_boundary(start + length);
            let piece = block.slice(start..end);
            if piece.fits_frame() || length == 1 {
                self.send(&Frame::Block(&piece))?;
                start = end;
                length = (2 * length).min(caps::BLOCK_TEXT_BYTES / 2);
            } else {
                length /= 2;
            }
        }
        Ok(())
    }

    /// Reports a limitation of the open section, or else of the document. Repeats are dropped.
    pub fn limitation(&mut self, code: LimitationCode) -> Result {
        self.limitation_with(code, 0)
    }

    #[inline]
    pub fn limitation_if(&mut self, code: LimitationCode, holds: bool) -> Result {
        if holds { self.limitation(code) } else { Ok(()) }
    }

    pub fn limitation_with(&mut self, code: LimitationCode, detail: u32) -> Result {
        let seen = self.open.as_mut().map_or(&mut self.document_limitations, |open| &mut open.limitations);
        let bit = 1 << code as u32;
        if std::mem::replace(seen, *seen | bit) & bit != 0 {
            return Ok(());
        } else if !self.held.is_empty() {
            self.held.push((Frame::Limitation(Limitation { code, detail }), None));
            return Ok(());
        }
        self.send(&Frame::Limitation(Limitation { code, detail }))
    }

    /// Sends what is pending, as before slow work.
    pub fn flush(&mut self) -> Result {
        self.send_section();
        self.out.write_all(&self.pending).map_err(|_| Stop::PipeClosed)?;
        self.pending.clear();
        Ok(())
    }

    pub(crate) fn send_bytes(&mut self, bytes: &[u8]) -> Result {
        bytes.chunks(LARGEST_WRITE_BYTES).try_for_each(|part| self.send(&Frame::Bytes(part.to_vec())))
    }

    pub(crate) fn send(&mut self, frame: &Frame<&Block>) -> Result {
        if self.unsent.is_some() {
            self.send_section();
        }
        codec::encode(frame, &mut self.pending);
        if self.pending.len() < self.write_at {
            return Ok(());
        }
        self.write_at = (self.write_at + self.write_at / 8).min(LARGEST_WRITE_BYTES);
        self.flush()
    }
}

/// The outcome of reading a part that the document can do without. Damage is reported, and gives `None`.
pub fn report_damage<T>(outcome: Result<T>, sink: &mut Sink) -> Result<Option<T>> {
    let part = ignore_damage(outcome)?;
    sink.limitation_if(LimitationCode::PartUnreadable, part.is_none())?;
    Ok(part)
}
