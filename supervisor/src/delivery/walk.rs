//! Follows the frames of one reading: where they have got to, and where the request's cursor says to start.

use docmoat_protocol::{
    Anchor, Block, BlockKind, Contents, Document, Frame, Limitation, LimitationCode, ParseOptions, Section,
    SectionKind, SectionRange, Status, Value,
};

use super::anchors::Anchors;
use super::attachments::Levels;
use super::cursor::{self, Cursor};
use super::no_text::Evidence;
use super::notes::{Circumstances, Idle, Notes, Scope};
use super::{Event, Head, Selection, Summary, Upload};
use crate::advice::Audience;
use crate::caps::LONGEST_HEADER_BYTES;
use crate::error::{Error, Result};
use crate::options::{AttachmentNumber, Attachments, Options};
use crate::reading::{Delivered, Extracted};

/// What workers are asked for one reply.
#[derive(PartialEq)]
pub struct Plan {
    /// The attachment to start in.
    pub start: AttachmentNumber,
    /// Of that document.
    pub sections: SectionRange,
    /// How many figures come before those sections, if the worker need not count them.
    pub figures_before: Option<u32>,
    /// What is wanted of attachments. A range of sections means the document's own alone.
    pub contents: Option<Contents>,
}

impl Plan {
    /// For these sections of the document itself.
    pub fn own(sections: SectionRange) -> Self {
        Self { start: AttachmentNumber::default(), sections, figures_before: None, contents: None }
    }

    pub fn whole(options: &Options) -> Self {
        let contents = Some(if options.attachments == Attachments::List { Contents::Names } else { Contents::Files });
        Self { contents, ..Self::own(SectionRange::ALL) }
    }
}

/// The part that a cursor reads on in. The request need not name it again.
pub fn selection_in(cursor: &str, options: &Options) -> Result<Selection> {
    let held = Cursor::decode(cursor).ok_or_else(Cursor::damaged)?.selection;
    let selection = held.unwrap_or_else(|| Selection::of(vec![SectionRange::ALL]));
    if [0, selection.asked].contains(&options.selection_digest()) { Ok(selection) } else { Err(Cursor::stale()) }
}

pub struct Walk<'a> {
    pub upload: &'a Upload,
    name: Option<&'a str>,
    options: ParseOptions,
    selection: &'a Selection,
    /// Its hull.
    range: SectionRange,
    contents: Option<Contents>,
    start: Option<Cursor>,
    parser_version: String,
    /// The outermost document.
    pub root: Option<Document>,
    pub levels: Levels,
    /// The open section.
    pub section: Option<Section>,
    next_block: u32,
    last_row: u32,
    header: Option<(u32, Block)>,
    /// How many figures come before the open section, and how many before the next block, where that is known.
    figures: [Option<u32>; 2],
    /// Whether the cursor's place has been met.
    has_started: bool,
    /// Or something else to show, so that the reply need not fail for want of text.
    pub has_text: bool,
    /// Why there may be no text.
    evidence: Evidence,
    circumstances: Circumstances,
    pub notes: Notes,
    /// Options of the request that no document so far has had a use for.
    pub idle: Vec<Idle>,
}

/// Where in a section a block's undelivered text starts.
#[derive(Clone, Copy)]
pub struct Spot {
    pub block: u32,
    pub offset: usize,
}

impl<'a> Walk<'a> {
    pub fn new(
        upload: &'a Upload,
        options: &'a Options,
        selection: &'a Selection,
        cursor: Option<&str>,
        audience: Audience,
    ) -> Result<Self> {
        let start = cursor.map(|text| Cursor::decode(text).ok_or_else(Cursor::damaged)).transpose()?;
        let (is_attachment, cursor) = (!options.selection().is_empty(), start.as_ref());
        let range = selection.hull();
        Ok(Self {
            upload,
            name: if is_attachment { None } else { options.name.as_deref() },
            options: options.for_parser(),
            selection,
            range,
            contents: Plan::whole(options).contents.filter(|_| selection.is_whole()),
            parser_version: String::new(),
            root: None,
            levels: Levels::resumed(cursor.map_or(0, |start| start.announced.into())),
            section: None,
            next_block: 0,
            last_row: 0,
            header: None,
            figures: [cursor.map_or((range.first == 1).then_some(0), |start| start.figures_before); 2],
            has_started: cursor.is_none_or(|start| (start.block, start.offset) == (0, 0)),
            has_text: cursor.is_some(),
            evidence: Evidence::default(),
            circumstances: Circumstances { audience, is_attachment, ..Default::default() },
            notes: Notes::after_loss(cursor.is_some_and(|start| start.after_loss)),
            start,
            idle: Vec::new(),
        })
    }

    pub fn plan(&self) -> Plan {
        let start = self.start.as_ref();
        Plan {
            start: AttachmentNumber(start.map(|start| start.attachment.clone()).unwrap_or_default()),
            sections: SectionRange { first: start.map_or(self.range.first, |start| start.section), ..self.range },
            // A filter keeps figures from being counted.
            figures_before: start.and_then(|start| start.figures_before).filter(|_| !self.selection.is_narrow()),
            contents: self.contents,
        }
    }

    /// The document that the frames are of now.
    pub fn document(&self) -> Option<&Document> {
        self.levels.innermost().map_or(self.root.as_ref(), |entry| entry.document.as_ref())
    }

    /// Those of the open section.
    pub fn anchors(&self) -> Option<Anchors> {
        Some(Anchors::new(self.section.as_ref()?, self.document()?, &self.levels.number()))
    }

    pub fn scope(&self) -> Scope {
        self.levels.scope(self.root.as_ref())
    }

    /// Whether a limitation holds, since a worker cannot know what becomes of the attachments that it hands over.
    pub fn holds(&self, limitation: Limitation) -> bool {
        limitation.code != LimitationCode::AttachmentsNotRead || self.contents != Some(Contents::Files)
    }

    /// Notes a limitation of the document at hand.
    pub fn note(&mut self, limitation: Limitation, section: Option<u32>) {
        if self.holds(limitation) {
            self.notes.add(limitation, &self.scope(), section);
        }
    }

    pub fn note_failure(&mut self, error: &Error) {
        let error = error.clone().addressed_to(self.circumstances.audience);
        self.levels.fail(&error);
        self.notes.add_failure(&error, &self.scope());
    }

    pub fn is_resumed(&self) -> bool {
        self.start.is_some()
    }

    /// Whether a reply may end before its last section for want of time.
    pub fn has_met_ocr(&self) -> bool {
        self.evidence.statuses.contains(&Status::Ocr)
    }

    /// Takes any event but a block.
    pub fn observe(&mut self, event: Event) -> Result {
        match event {
            Event::Frame(frame, _) => return self.observe_frame(frame),
            Event::Enter(entry) => {
                if !self.start.as_ref().is_some_and(|start| start.attachment.starts_with(&entry.number.0)) {
                    self.figures = [Some(0); 2];
                }
                self.circumstances.is_drawable |= entry.document.as_ref().is_some_and(|it| it.format.is_drawable());
                self.idle.retain(|option| !entry.document.as_ref().is_some_and(|it| option.applies_to(it.format)));
                self.has_text |= self.contents == Some(Contents::Names);
                self.header = None;
                self.levels.enter(entry);
            }
            Event::Failed(error) => {
                // The cursor's place may never come now.
                self.has_started = true;
                self.evidence.add_failure(error, &self.levels.number());
            }
            Event::Leave if !self.has_started => return Err(Cursor::damaged()),
            Event::Leave => self.levels.leave(),
            Event::Pause => {}
        }
        Ok(())
    }

    fn observe_frame(&mut self, frame: &Frame) -> Result {
        match frame {
            Frame::Ready(ready) => {
                self.parser_version.clone_from(&ready.parser_version);
                if self.start.as_ref().is_some_and(|start| start.binding != self.binding()) {
                    return Err(Cursor::stale());
                }
            }
            Frame::Document(document) if self.start.as_ref().is_some_and(|start| start.format != document.format) => {
                return Err(Cursor::stale());
            }
            Frame::Document(document) => {
                self.circumstances.is_drawable = document.format.is_drawable();
                self.idle.retain(|option| !option.applies_to(document.format));
                self.root = Some(document.clone());
            }
            Frame::Section(section) => {
                self.has_text |= section.kind == SectionKind::Image;
                let own = self.section.insert(section.clone());
                own.hidden |= self.levels.innermost().is_some_and(|entry| entry.is_hidden);
                self.next_block = 0;
                self.last_row = 0;
                self.header = None;
            }
            Frame::SectionEnd(_) if !self.has_started => return Err(Cursor::damaged()),
            Frame::SectionEnd(status) => {
                self.section = None;
                self.figures[0] = self.figures[1];
                self.evidence.statuses.insert(*status);
            }
            Frame::Limitation(limitation) if self.holds(*limitation) => {
                self.evidence.add_code(limitation.code);
                if limitation.code == LimitationCode::ConcealedTextWithheld {
                    let is_on_ocr_page = self.section.as_ref().is_some_and(|section| section.status == Status::Ocr);
                    self.circumstances.has_concealed_on_ocr_page |= is_on_ocr_page;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Passes over those of the next `available` blocks that lie before the cursor, and gives their number.
    pub fn skip(&mut self, available: u32) -> u32 {
        let (Some(start), false) = (&self.start, self.has_started) else { return 0 };
        let next_wanted = start.header.filter(|&header| header >= self.next_block).unwrap_or(start.block);
        let count = next_wanted.min(start.block).saturating_sub(self.next_block).min(available);
        self.next_block += count;
        if count > 0 {
            self.figures[1] = None;
        }
        count
    }

    /// Takes a block, and gives `None` if it lies before the cursor.
    pub fn arrive(&mut self, block: &Block) -> Result<Option<Spot>> {
        let index = self.next_block;
        self.next_block = index.saturating_add(1);
        self.has_text |= !block.text.is_empty();
        if let Some(number) = block.figure {
            self.circumstances.has_figures = true;
            self.figures[1] = self.figures[1].max(Some(number));
        }
        let (Some(Cursor { block: first, offset, header, .. }), false) = (&self.start, self.has_started) else {
            self.track_header(index, block);
            return Ok(Some(Spot { block: index, offset: 0 }));
        };
        let (first, offset, header) = (*first, *offset as usize, *header);
        if header == Some(index) {
            self.header = Some((index, block.clone()));
        }
        if index < first {
            return Ok(None);
        }
        self.has_started = true;
        if header.is_none() {
            self.track_header(index, block);
        }
        let is_inside = offset == 0 || (offset < block.text.len() && block.text.is_char_boundary(offset));
        is_inside.then_some(Some(Spot { block: index, offset })).ok_or_else(Cursor::damaged)
    }

    /// A table's header is the first row that says so. A sheet's may also be its first row that is much wider than any before, as the
    /// column names are than a title, or a row of words after a gap.
    fn track_header(&mut self, index: u32, block: &Block) {
        if block.kind != BlockKind::Row || block.continued {
            return;
        }
        let header = self.header.as_ref().map(|(_, header)| header);
        let is_header = match (block.table, block.anchor) {
            (Some(table), _) if header.and_then(|header| header.table).is_some_and(|own| own.table == table.table) => {
                return;
            }
            (Some(_), _) => block.header,
            (None, Anchor::Cells { row, .. }) => {
                let before = std::mem::replace(&mut self.last_row, row);
                let is_after_gap = before > 0 && row > before.saturating_add(1) && block.cells.len() > 1;
                let is_words = || block.cells.iter().all(|cell| cell.value == Value::None);
                let is_wider =
                    header.is_none_or(|old| old.table.is_some() || 2 * block.cells.len() > 3 * old.cells.len());
                if !(block.header || is_wider || is_after_gap && is_words()) {
                    return;
                }
                true
            }
            (None, _) => false,
        };
        self.header = (is_header && block.text.len() <= LONGEST_HEADER_BYTES).then(|| (index, block.clone()));
    }

    /// The first row of the table that the block at `spot` is in, unless that is the block itself.
    pub fn header_before(&self, spot: Spot) -> Option<&Block> {
        self.header.as_ref().filter(|(index, _)| *index < spot.block).map(|(_, header)| header)
    }

    /// A cursor into the open section. `leaves_gap` says that what comes before it was passed over.
    pub fn cursor(&self, spot: Spot, leaves_gap: bool) -> Option<String> {
        self.cursor_in(self.section.as_ref()?.number, spot, leaves_gap)
    }

    /// A cursor to the start of a section that has not been opened.
    pub fn cursor_before(&mut self, section: u32) -> Option<String> {
        self.header = None;
        self.cursor_in(section, Spot { block: 0, offset: 0 }, false)
    }

    fn cursor_in(&self, section: u32, spot: Spot, leaves_gap: bool) -> Option<String> {
        let cursor = Cursor {
            binding: self.binding(),
            format: self.root.as_ref()?.format,
            selection: Some(self.selection.clone()).filter(|own| own.asked != 0),
            attachment: self.levels.number().0,
            announced: if leaves_gap { 0 } else { self.levels.announced.min(self.levels.number().depth()) as u8 },
            section,
            block: spot.block,
            offset: spot.offset as u32,
            header: self.header.as_ref().map(|(index, _)| *index).filter(|&index| index <= spot.block),
            figures_before: self.figures[0],
            after_loss: self.notes.has_loss,
            after_gap: leaves_gap || self.start.as_ref().is_some_and(|start| start.after_gap),
        };
        Some(cursor.encode())
    }

    fn binding(&self) -> cursor::Binding {
        cursor::binding(self.upload, &self.options, self.contents, &self.parser_version)
    }

    /// The last section that the request covers.
    pub fn last_wanted(&self) -> u32 {
        self.root.as_ref().map_or(0, |document| document.section_count.min(self.range.last))
    }

    /// Whether the first request asked for every section.
    pub fn covers_all(&self) -> bool {
        !self.selection.is_narrow()
            && self.range.first == 1
            && self.root.as_ref().is_some_and(|document| self.range.last >= document.section_count)
    }

    pub fn head(&self, last_shown: Option<u32>) -> Option<Head<'_>> {
        Some(Head {
            upload: self.upload,
            name: self.name,
            document: self.root.as_ref()?,
            parser_version: &self.parser_version,
            shown: (self.plan().sections.first, last_shown),
            is_narrow: self.selection.is_narrow(),
            start: self.plan().start.spelled(),
        })
    }

    pub fn summary(&mut self, last_shown: u32, next_cursor: Option<String>) -> Result<Summary> {
        let has_seen_all = next_cursor.is_none() && self.covers_all();
        let complete = has_seen_all && !self.start.as_ref().is_some_and(|start| start.after_gap);
        let (document, Plan { start, sections, .. }) = (self.root.clone().ok_or_else(Error::internal)?, self.plan());
        for option in self.idle.drain(..) {
            self.notes.add(
                Limitation { code: LimitationCode::OptionNotApplied, detail: option as u32 },
                &Scope::default(),
                None,
            );
        }
        let past_the_last = (document.section_count.saturating_add(1), document.section_count);
        Ok(Summary {
            document,
            shown: if start.depth() > 0 { past_the_last } else { (sections.first, last_shown) },
            is_narrow: self.selection.is_narrow(),
            attachments: std::mem::take(&mut self.levels.listed),
            notes: self.notes.to_vec(self.circumstances),
            extracted: match (self.notes.has_loss, has_seen_all) {
                (true, _) => Extracted::Partial,
                (false, true) => Extracted::Complete,
                (false, false) => Extracted::Unknown,
            },
            delivered: Delivered { from: None, to: None, complete },
            next_cursor,
            images: Vec::new(),
        })
    }

    /// Fails if the whole document has gone by without any text.
    pub fn require_text(&self) -> Result {
        let leaves_some_out = !self.covers_all() || self.contents.is_none() && self.last_wanted() == 0;
        if self.has_text || leaves_some_out { Ok(()) } else { Err(self.evidence.why_no_text(self.circumstances)) }
    }
}
