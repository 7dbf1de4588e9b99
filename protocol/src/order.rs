//! The rules for what a worker may send once it has a request:
//!
//! ```text
//! read:        Document (Limitation | Section (Block | Limitation | Scan Bytes+)* SectionEnd)* handover End
//! info:        the same, without Block, and with Outline before the first Section
//! attachments: Document handover End
//! render:      as read, with exactly one Picture Bytes+ in place of the Blocks
//! identify:    Identified End
//! figure:      Figure Bytes* End
//! handover:    Expanded? (Limitation | Attachment Bytes* AttachmentEnd)*, if the request has one
//! ```
//!
//! `Failure` may take the place of any frame and ends the stream. In place of the first, it may follow `Identified`.
//! `Expanded` may come right before it.

use std::fmt;

use crate::{
    Anchor, Attachment, Block, BlockKind, Contents, Document, Failure, Figure, Frame, Handover, LimitationCode, Ocr,
    OutlineEntry, Request, Section, SectionKind, SectionRange, Standing, Status, Task, caps, is_clean_line,
};

/// A broken rule, in fixed words that hold nothing the worker sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation(pub &'static str);

impl Violation {
    pub(crate) fn unless(holds: bool, rule: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self(rule)) }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0)
    }
}

impl std::error::Error for Violation {}

pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.len() <= caps::NAME_BYTES && is_clean_line(text)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Start,
    Identified,
    /// Within a figure's picture file.
    Stored,
    /// Within an attachment, which may have bytes or not.
    Attached(bool),
    /// A figure that is part of a page.
    Located,
    Between,
    Inside(SectionKind),
    /// With the bytes that are still to come.
    Pixels(SectionKind, u64),
    Ended,
}

/// Checks one worker's frames, each as it arrives.
#[derive(Debug)]
pub struct Order {
    task: Task,
    may_ask_for_ocr: bool,
    wanted: SectionRange,
    handover: Option<Handover>,
    max_sections: u32,
    include_concealed: bool,
    include_location: bool,
    state: State,
    section_count: u32,
    /// Wider than a section number, so that it can pass the last one.
    next_section: u64,
    outline_entries: u32,
    has_picture: bool,
    has_document: bool,
    is_in_section: bool,
    awaits_ocr: bool,
    has_expanded: bool,
    has_attachment: bool,
    last_block: Option<(BlockKind, Anchor)>,
    document_limitations: u64,
    section_limitations: u64,
}

const _: () = assert!(LimitationCode::ALL.len() <= u64::BITS as usize);

impl Order {
    pub fn new(request: &Request) -> Self {
        Self {
            task: if let Task::Scan(_) = request.task { Task::Read } else { request.task },
            may_ask_for_ocr: request.options.ocr != Ocr::Off && request.model_bytes.is_empty(),
            wanted: request.sections,
            handover: request.handover,
            max_sections: request.limits.sections,
            include_concealed: request.options.include_concealed,
            include_location: request.options.include_location,
            state: State::Start,
            section_count: 0,
            next_section: request.sections.first.into(),
            outline_entries: 0,
            has_picture: false,
            has_document: false,
            is_in_section: false,
            awaits_ocr: false,
            has_expanded: false,
            has_attachment: false,
            last_block: None,
            document_limitations: 0,
            section_limitations: 0,
        }
    }

    /// Whether `End` or `Failure` has come.
    pub fn has_ended(&self) -> bool {
        self.state == State::Ended
    }

    pub fn check(&mut self, frame: &Frame) -> Result<(), Violation> {
        let takes_document = !matches!(self.task, Task::Identify | Task::Figure(_));
        self.state = match (self.state, frame) {
            (State::Inside(kind), Frame::Block(block)) if self.task == Task::Read => {
                self.check_block(kind, block)?;
                self.state
            }
            (State::Ended, _) => return Err(Violation("a frame came after the last one")),
            (_, Frame::Failure(failure) | Frame::AttachmentEnd(Some(failure)))
                if matches!(failure, Failure::Version(_) | Failure::SandboxUnavailable { .. }) =>
            {
                return Err(Violation("a start-up failure came after the worker was ready"));
            }
            (_, Frame::Failure(_)) => State::Ended,
            (State::Start, Frame::Identified(_)) => State::Identified,
            (State::Identified, Frame::End) if self.task == Task::Identify => State::Ended,
            (_, Frame::Expanded(_)) if self.handover.is_some() && !self.has_expanded && !self.has_attachment => {
                self.has_expanded = true;
                self.state
            }
            (State::Between, Frame::Attachment(attachment)) => State::Attached(self.check_attachment(attachment)?),
            (State::Attached(true) | State::Stored, Frame::Bytes(bytes)) if !bytes.is_empty() => self.state,
            (State::Attached(_), Frame::AttachmentEnd(_)) => State::Between,
            (State::Stored | State::Located, Frame::End) => State::Ended,
            (State::Start, Frame::Figure(figure)) if matches!(self.task, Task::Figure(_)) => {
                let (Figure::Area { section, bbox: part } | Figure::File { section, crop: part }) = *figure;
                Violation::unless(section > 0 && part.is_valid(), "a figure's place is not valid")?;
                if matches!(figure, Figure::File { .. }) { State::Stored } else { State::Located }
            }
            (State::Start, Frame::Document(document)) if takes_document => {
                self.check_document(document)?;
                State::Between
            }
            (State::Between, Frame::Outline(entry)) if self.task == Task::Info => {
                self.check_outline(entry)?;
                State::Between
            }
            (State::Between, Frame::Section(section)) => {
                self.check_section(section)?;
                State::Inside(section.kind)
            }
            (State::Between | State::Inside(_), Frame::Limitation(limitation)) => {
                self.check_limitation(limitation.code)?;
                self.state
            }
            (State::Inside(kind), Frame::Picture(picture)) if !self.has_picture => {
                let Task::Render(framing) = &self.task else { return Err(Violation("a picture came unasked")) };
                self.has_picture = true;
                State::Pixels(kind, picture.check(framing)?)
            }
            (State::Inside(kind), Frame::Scan(scan)) if self.may_ask_for_ocr && !self.awaits_ocr => {
                let follows_figure = matches!(self.last_block.take(), Some((BlockKind::Figure, _)));
                Violation::unless(follows_figure && scan.is_valid(), "a picture has no figure or is not valid")?;
                State::Pixels(kind, scan.bytes.into())
            }
            (State::Pixels(kind, left), Frame::Bytes(bytes)) if !bytes.is_empty() => {
                match left.checked_sub(bytes.len() as u64).ok_or(Violation("a picture has too many pixels"))? {
                    0 => State::Inside(kind),
                    left => State::Pixels(kind, left),
                }
            }
            (State::Inside(_), Frame::SectionEnd(status)) => {
                Violation::unless(*status != Status::Blank || self.last_block.is_none(), "a blank section has blocks")?;
                self.is_in_section = false;
                State::Between
            }
            (State::Between, Frame::End) => {
                Violation::unless(self.has_all_sections(), "the end came before the last section")?;
                Violation::unless(self.has_attachment || !self.wants_one(), "no attachment came")?;
                Violation::unless(self.has_picture || !matches!(self.task, Task::Render(_)), "no picture came")?;
                State::Ended
            }
            _ => return Err(Violation("a frame came out of order")),
        };
        Ok(())
    }

    fn last_section(&self) -> u64 {
        if self.task == Task::Attachments { 0 } else { self.wanted.last.min(self.section_count).into() }
    }

    /// Whether the document has come, and the last of the sections that were asked for has ended.
    pub fn has_all_sections(&self) -> bool {
        self.has_document && !self.is_in_section && self.next_section > self.last_section()
    }

    fn wants_one(&self) -> bool {
        self.handover.is_some_and(|handover| handover.contents == Contents::One)
    }

    /// Says whether bytes may follow.
    fn check_attachment(&mut self, attachment: &Attachment) -> Result<bool, Violation> {
        let is_surplus = std::mem::replace(&mut self.has_attachment, true) && self.wants_one();
        let is_withheld = attachment.standing == Standing::Concealed && !self.include_concealed;
        let handover = self.handover.filter(|_| self.has_all_sections() && !is_surplus && !is_withheld);
        let handover = handover.ok_or(Violation("an attachment came early or unasked"))?;
        Violation::unless(attachment.is_valid(self.section_count), "an attachment's name or place is not valid")?;
        Ok(handover.takes_bytes(attachment.standing))
    }

    fn check_document(&mut self, document: &Document) -> Result<(), Violation> {
        (self.section_count, self.has_document) = (document.section_count, true);
        let holds_first = self.wanted.first <= self.section_count.max(1);
        Violation::unless(holds_first && self.section_count <= self.max_sections, "the section count is out of range")?;
        Violation::unless(document.file_type.format() == Ok(document.format), "the file type is of another format")?;
        let people = [&document.recipients.to, &document.recipients.cc, &document.recipients.bcc].into_iter().flatten();
        let names = [&document.title, &document.author, &document.camera].into_iter().flatten().chain(people);
        let names = names.into_iter().all(|name| is_name(name));
        let times = [document.created, document.modified].iter().flatten().all(|time| time.is_valid());
        Violation::unless(self.include_location || document.location.is_none(), "a location came unasked")?;
        let place = document.location.is_none_or(|location| location.is_valid());
        Violation::unless(names && times && place, "the document's metadata is not valid")
    }

    fn check_outline(&mut self, entry: &OutlineEntry) -> Result<(), Violation> {
        self.outline_entries += 1;
        let is_valid = self.outline_entries <= caps::OUTLINE_ENTRIES
            && self.next_section == u64::from(self.wanted.first)
            && (1..=caps::LEVEL).contains(&entry.level)
            && is_name(&entry.title)
            && entry.section.is_none_or(|number| (1..=self.section_count).contains(&number));
        Violation::unless(is_valid, "an outline entry is late, not valid or one too many")
    }

    fn check_section(&mut self, section: &Section) -> Result<(), Violation> {
        let is_next = u64::from(section.number) == self.next_section && self.next_section <= self.last_section();
        Violation::unless(is_next, "a section came out of order")?;
        Violation::unless(self.may_ask_for_ocr || !section.awaits_ocr, "a section asked for OCR unbidden")?;
        self.awaits_ocr = section.awaits_ocr;
        self.next_section += 1;
        self.is_in_section = true;
        self.last_block = None;
        self.section_limitations = 0;
        let has_size = section.size.iter().flatten().all(|length| length.is_finite() && *length >= 0.0);
        Violation::unless(
            has_size && [&section.name, &section.label].into_iter().flatten().all(|name| is_name(name)),
            "a section's name or size is not valid",
        )
    }

    fn check_block(&mut self, section: SectionKind, block: &Block) -> Result<(), Violation> {
        let this = Some((block.kind, block.anchor));
        let before = std::mem::replace(&mut self.last_block, this);
        Violation::unless(!block.continued || before == this, "a piece continues no block")?;
        let names_cells = matches!(block.anchor, Anchor::Cells { .. });
        Violation::unless(!names_cells || section == SectionKind::Sheet, "a cell address is outside a sheet")?;
        Violation::unless(self.include_concealed || !block.is_concealed(), "concealed text came unasked")?;
        block.check()
    }

    fn check_limitation(&mut self, code: LimitationCode) -> Result<(), Violation> {
        if code.adds_up() {
            return Ok(());
        }
        let seen =
            if self.state == State::Between { &mut self.document_limitations } else { &mut self.section_limitations };
        let bit = 1 << code as u32;
        Violation::unless(std::mem::replace(seen, *seen | bit) & bit == 0, "a limitation came twice")
    }
}
