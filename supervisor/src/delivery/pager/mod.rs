//! Cuts one piece out of a reading, and streams it to a writer.

mod images;

use std::io::Write;
use std::num::NonZeroU64;
use std::ops::ControlFlow::{self, Break, Continue};

use docmoat_protocol::{Anchor, Block, BlockKind, Frame, Limitation, LimitationCode, Section, Status};

use self::images::Checkpoint;
pub use self::images::Subject;
use super::anchors::Anchors;
use super::walk::{Spot, Walk};
use super::{Consumer, Event, Render, Scope, Summary};
use crate::error::{Error, ErrorCode, Result};
use crate::image::Image;
use crate::limits::Limits;
use crate::options::{Images, Paging};

const WRITE_BYTES: usize = 64 << 10;
/// Output is held back while the reading could still turn out to have no text, and while a piece's last section
/// is unknown, but no more than this.
const MOST_HELD_BYTES: usize = 4 << 20;
/// Where a reply's bytes are bounded, no block starts after this share of them, or brings more than it in link targets.
/// Markup and escapes can make the last block a few times as long.
const TEXT_SHARE_OF_BYTES: usize = 8;
/// What parts two blocks of text.
const SEPARATOR_CHARS: u64 = 2;

/// What a server knows of its client, beyond what the request's [`Paging`] says.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub max_sections: Option<NonZeroU64>,
    /// For a client that drops a larger reply: text and images together, as they are sent.
    pub max_bytes: Option<usize>,
    /// The client takes whatever comes for the whole document, even nothing, and cannot read on.
    pub is_only_piece: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Budget {
    chars: u64,
    blocks: u64,
    sections: u64,
    images: u64,
}

const UNLIMITED: Budget = Budget { chars: u64::MAX, blocks: u64::MAX, sections: u64::MAX, images: u64::MAX };

/// Where the piece ends so far.
#[derive(Clone, Default)]
struct Position {
    /// The last of the document's own.
    section: u32,
    anchors: Anchors,
    anchor: Anchor,
}

pub struct Pager<'a> {
    walk: Walk<'a>,
    render: &'a mut dyn Render,
    out: &'a mut dyn Write,
    /// `info` succeeds on a document with no text.
    needs_text: bool,
    bounds: Bounds,
    whole_budget: Budget,
    left: Budget,
    body: Vec<u8>,
    has_written: bool,
    /// A section is shown from its first block or its end, so that a piece never ends with an empty start of one.
    shown: Option<Section>,
    /// The limitations of a section that is not shown yet.
    waiting: Vec<Limitation>,
    first_anchor: Option<String>,
    last: Position,
    next_cursor: Option<String>,
    images: Images,
    /// The sections that are to come with an image.
    pictured: Vec<Subject>,
    checkpoints: Vec<Checkpoint>,
    attached: Vec<Image>,
}

impl<'a> Pager<'a> {
    /// For `info`, which gives every section.
    pub fn new(walk: Walk<'a>, render: &'a mut dyn Render, out: &'a mut dyn Write) -> Self {
        render.source(walk.upload);
        Self {
            walk,
            render,
            out,
            needs_text: false,
            bounds: Bounds::default(),
            whole_budget: UNLIMITED,
            left: UNLIMITED,
            body: Vec::new(),
            has_written: false,
            shown: None,
            waiting: Vec::new(),
            first_anchor: None,
            last: Position::default(),
            next_cursor: None,
            images: Images::Off,
            pictured: Vec::new(),
            checkpoints: Vec::new(),
            attached: Vec::new(),
        }
    }

    /// For all of a reading, in a form that has no cursor.
    pub fn whole(self) -> Self {
        Self { needs_text: true, ..self }
    }

    /// For a reading, which ends when it has as much text, or as many images, as it may.
    pub fn paged(self, paging: &Paging, bounds: Bounds, limits: &Limits) -> Self {
        let most = |budget: Option<NonZeroU64>| budget.map_or(u64::MAX, NonZeroU64::get);
        let budget = Budget {
            chars: most(paging.max_chars),
            blocks: most(paging.max_blocks),
            sections: most(bounds.max_sections),
            images: match paging.images() {
                Images::Off => u64::MAX,
                _ if paging.region.is_some() => 1,
                _ => Images::budget(limits),
            },
        };
        Self { needs_text: true, bounds, whole_budget: budget, left: budget, images: paging.images(), ..self }
    }

    fn block(&mut self, block: &Block) -> Result<ControlFlow<()>> {
        let concealed = self.walk.levels.concealed(block);
        let block = concealed.as_ref().unwrap_or(block);
        let Some(spot) = self.walk.arrive(block)? else { return Ok(Continue(())) };
        if self.next_cursor.is_some() {
            // A piece that is full and has no text yet looks on for some.
            return Ok(if self.walk.has_text { Break(()) } else { Continue(()) });
        }
        let rest = &block.text[spot.offset..];
        let (taken, chars) = self.share_of(&rest[..self.affordable_bytes(block, spot.offset)]);
        let taken = before_equation(block, spot.offset, taken);
        let is_shown = taken > 0 || (rest.is_empty() && self.left.blocks > 0 && !self.is_full_of_bytes());
        if is_shown {
            let is_first = self.left.blocks == self.whole_budget.blocks;
            self.show_section(None, block.anchor);
            let is_inner_row = block.kind == BlockKind::Row && block.table.is_none_or(|table| table.row > 1);
            if is_first && is_inner_row && self.walk.is_resumed() {
                self.render.resume_table(self.walk.header_before(spot), &mut self.body);
            }
            let piece = if taken == block.text.len() { block } else { &block.slice(spot.offset..spot.offset + taken) };
            self.render.block(piece, &mut self.body);
            self.last.anchor = block.anchor;
            self.left.chars -= chars;
            self.left.blocks -= 1;
            if self.bounds.is_only_piece {
                self.left.chars = self.left.chars.saturating_sub(SEPARATOR_CHARS);
            }
        }
        if taken < rest.len() || !is_shown {
            self.next_cursor = self.walk.cursor(Spot { offset: spot.offset + taken, ..spot }, false);
            if self.bounds.is_only_piece {
                self.add_own_note(LimitationCode::WriteLimitReached);
            }
            return Ok(if self.walk.has_text { Break(()) } else { Continue(()) });
        }
        self.write_from(WRITE_BYTES).map(Continue)
    }

    fn is_full_of_bytes(&self) -> bool {
        let is_over = |most| self.body.len() > most / TEXT_SHARE_OF_BYTES;
        self.bounds.max_bytes.is_some_and(is_over) && self.left.blocks < self.whole_budget.blocks
    }

    fn add_own_note(&mut self, code: LimitationCode) {
        self.walk.notes.add(Limitation { code, detail: 0 }, &Scope::default(), None);
    }

    /// How many bytes of the block's text, from `offset` on, the bound on the reply's bytes leaves room for.
    fn affordable_bytes(&self, block: &Block, offset: usize) -> usize {
        let Some(max_bytes) = self.bounds.max_bytes else { return block.text.len() - offset };
        let mut room = max_bytes / TEXT_SHARE_OF_BYTES;
        if self.is_full_of_bytes() {
            return 0;
        }
        for link in block.links.iter().filter(|link| link.end as usize > offset) {
            room = room.saturating_sub(link.target.len());
            if room == 0 {
                return link.end as usize - offset;
            }
        }
        block.text.len() - offset
    }

    /// How many bytes of `text` go into this piece, and how many code points they are.
    fn share_of(&self, text: &str) -> (usize, u64) {
        let (left, whole) = (self.left.chars, self.whole_budget.chars);
        if self.left.blocks == 0 {
            return (0, 0);
        } else if whole == u64::MAX {
            return (text.len(), 0);
        }
        let chars = text.chars().count() as u64;
        if chars <= left {
            return (text.len(), chars);
        } else if chars <= whole && !self.bounds.is_only_piece {
            // The next piece can hold it unsplit.
            return (0, 0);
        }
        let most = &text[..text.char_indices().nth(left as usize).map_or(text.len(), |(end, _)| end)];
        // Split after a word if that gives up little.
        let end = most.rfind([' ', '\t', '\n']).map(|blank| blank + 1).filter(|end| 4 * end >= 3 * most.len());
        let share = &most[..end.unwrap_or(most.len())];
        (share.len(), share.chars().count() as u64)
    }

    fn show_section(&mut self, status: Option<Status>, first: Anchor) {
        let (None, Some(section)) = (&self.shown, &self.walk.section) else { return };
        let mut section = section.clone();
        section.status = status.unwrap_or(section.status);
        let is_pictured = self.images.covers(section.kind, section.status);
        if is_pictured && self.bounds.max_bytes.is_some() && !self.pictured.is_empty() {
            self.checkpoints.push(Checkpoint {
                image: self.pictured.len(),
                attachments: self.walk.levels.listed.len(),
                cursor: self.walk.cursor(Spot { block: 0, offset: 0 }, false),
                body_bytes: self.body.len(),
                notes: self.walk.notes.clone(),
                last: self.last.clone(),
            });
        }
        self.show_attachments();
        let (Some(document), Some(anchors)) = (self.walk.document(), self.walk.anchors()) else { return };
        self.render.section(&section, document, &mut self.body);
        let own = if self.walk.levels.innermost().is_none() { section.number } else { self.last.section };
        self.last = Position { section: own, anchors, anchor: first };
        self.first_anchor.get_or_insert_with(|| self.last.anchors.of(first).to_string());
        self.left.sections = self.left.sections.saturating_sub(1);
        if is_pictured {
            self.pictured.push(Subject { scope: self.walk.scope(), section: section.number });
            self.left.images -= 1;
        }
        for limitation in self.waiting.drain(..) {
            self.walk.note(limitation, Some(section.number));
        }
        self.shown = Some(section);
    }

    /// Like a section, an attachment is shown only once the piece has something of it. Says whether any was not.
    fn show_attachments(&mut self) -> bool {
        let unshown = self.walk.levels.show();
        unshown.iter().for_each(|(entry, is_resumed)| self.render.attachment(entry, *is_resumed, &mut self.body));
        !unshown.is_empty()
    }

    fn pass_boundary(&mut self, event: Event) -> Result<ControlFlow<()>> {
        let is_looking_on = self.next_cursor.is_some();
        if !is_looking_on && !matches!(event, Event::Enter(_)) && self.show_attachments() {
            // One that has no section costs a reply as much as one.
            self.left.sections = self.left.sections.saturating_sub(1);
        }
        self.walk.observe(event)?;
        match event {
            _ if is_looking_on => {}
            Event::Failed(error) => self.walk.note_failure(error),
            Event::Enter(_) if self.is_full() => self.next_cursor = self.walk.cursor_before(1),
            _ => {}
        }
        if self.next_cursor.is_some() && self.walk.has_text {
            Ok(Break(()))
        } else {
            self.write_from(WRITE_BYTES).map(Continue)
        }
    }

    fn is_full(&self) -> bool {
        self.left.sections == 0 || self.left.images == 0
    }

    fn end_section(&mut self, status: Option<Status>) {
        let Some(section) = self.shown.take() else { return };
        self.render.section_end(status.unwrap_or(section.status), &mut self.body);
    }

    fn write_from(&mut self, threshold: usize) -> Result {
        if self.body.len() < threshold {
            return Ok(());
        }
        let is_whole = self.whole_budget == UNLIMITED;
        let is_settled = is_whole && (self.walk.has_text || !self.needs_text);
        if self.has_written || is_settled || self.body.len() >= MOST_HELD_BYTES {
            self.write((is_whole && !self.walk.has_met_ocr()).then(|| self.walk.last_wanted()))?;
        }
        Ok(())
    }

    fn write(&mut self, last_shown: Option<u32>) -> Result {
        if !std::mem::replace(&mut self.has_written, true)
            && let Some(head) = self.walk.head(last_shown)
        {
            let mut opening = Vec::new();
            self.render.opening(&head, &mut opening);
            self.body.splice(..0, opening);
        }
        let outcome = self.out.write_all(&self.body);
        self.body.clear();
        outcome.map_err(Error::cannot_write)
    }

    /// Ends the reply with a cursor to the section that has just been opened. Says whether that could be done.
    pub fn stop_before_section(&mut self) -> bool {
        let has_earlier = self.first_anchor.is_some() && self.walk.section.is_some() && self.shown.is_none();
        if self.next_cursor.is_none() && has_earlier && !self.bounds.is_only_piece {
            // The cursor comes first, since what is left over is no loss to a caller who reads on.
            self.next_cursor = self.walk.cursor(Spot { block: 0, offset: 0 }, false);
            self.add_own_note(LimitationCode::OcrUnfinished);
        }
        self.next_cursor.is_some()
    }

    pub fn finish(mut self, outcome: Result) -> Result<Summary> {
        let mut summary = outcome.and_then(|()| self.walk.summary(self.last.section, self.next_cursor.take()));
        if let Ok(Summary { delivered, images, .. }) = &mut summary {
            delivered.from = self.first_anchor.take();
            delivered.to = delivered.from.is_some().then(|| self.last.anchors.of(self.last.anchor).to_string());
            images.append(&mut self.attached);
        }
        let has_shown_text = self.left.blocks < u64::MAX && self.walk.has_text;
        let has_streamed = self.has_written || (self.whole_budget == UNLIMITED && has_shown_text);
        if summary.is_ok() || has_streamed {
            self.end_section(summary.is_err().then_some(Status::Failed));
            self.render.closing(summary.as_ref(), &mut self.body);
            let written = self.write(Some(self.last.section));
            return summary.and_then(|summary| written.map(|()| summary));
        }
        summary
    }
}

/// How many bytes from `offset` on to take in place of `taken`, so that no equation is cut which the next piece can hold.
fn before_equation(block: &Block, offset: usize, taken: usize) -> usize {
    let mut cut = block.equations.iter().map(|equation| equation.start as usize..equation.end as usize);
    cut.find(|bytes| bytes.start > offset && bytes.contains(&(offset + taken))).map_or(taken, |it| it.start - offset)
}

impl Consumer for Pager<'_> {
    fn take(&mut self, event: Event) -> Result<ControlFlow<()>> {
        let frame = match event {
            Event::Frame(Frame::Block(block), _) => return self.block(block),
            Event::Frame(frame, _) => frame,
            Event::Pause => return self.write_from(1).map(Continue),
            boundary => return self.pass_boundary(boundary),
        };
        // A piece that is full of sections without text looks on, to learn whether the document has any.
        let is_looking_on = self.next_cursor.is_some();
        if let (Frame::SectionEnd(status), false) = (frame, is_looking_on) {
            self.show_section(Some(*status), Anchor::Section);
        }
        self.walk.observe(event)?;
        if matches!(frame, Frame::Section(section) if self.images.covers(section.kind, section.status)) {
            self.walk.has_text = true;
        }
        match frame {
            Frame::End if self.needs_text => match self.walk.require_text() {
                Err(error) if error.code == ErrorCode::NoText && self.bounds.is_only_piece => {
                    self.add_own_note(LimitationCode::NoText);
                    return Ok(Break(()));
                }
                outcome => return outcome.map(Break),
            },
            Frame::End => return Ok(Break(())),
            _ if is_looking_on => {}
            Frame::Outline(entry) => self.render.outline(entry, &mut self.body),
            Frame::Section(_) if self.is_full() => {
                self.next_cursor = self.walk.cursor(Spot { block: 0, offset: 0 }, false);
                if self.walk.has_text || !self.walk.covers_all() {
                    return Ok(Break(()));
                }
            }
            &Frame::Limitation(limitation) => match (&self.walk.section, &self.shown) {
                (Some(_), None) => self.waiting.push(limitation),
                (_, shown) => self.walk.note(limitation, shown.as_ref().map(|section| section.number)),
            },
            &Frame::SectionEnd(status) => {
                self.walk.notes.has_loss |= status.is_loss();
                self.end_section(Some(status));
            }
            _ => {}
        }
        self.write_from(WRITE_BYTES).map(Continue)
    }

    fn skip(&mut self, available: u32) -> u32 {
        self.walk.skip(available)
    }
}
