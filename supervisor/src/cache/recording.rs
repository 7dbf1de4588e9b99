//! The events of one whole reading, and how any piece of it is given again.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use docmoat_protocol::{Failure, Frame, codec};

use crate::delivery::{Consumer, Entry, Event, Plan};
use crate::error::{Error, ErrorCode, Result};
use crate::limits::Limits;

/// What an attachment's entry or error costs beyond its names.
const ITEM_BYTES: usize = 512;

#[derive(Default)]
pub struct Recording {
    frames: Vec<u8>,
    /// Where each block starts.
    blocks: Vec<usize>,
    others: Vec<Other>,
    item_bytes: usize,
}

/// An event that is not a block.
struct Other {
    event: Stored,
    /// The attachment that it is of.
    owner: Option<Arc<Entry>>,
    part: Part,
    blocks_before: usize,
}

enum Stored {
    /// With where it starts.
    Frame(usize),
    Enter(Arc<Entry>),
    Failed(Box<Error>),
    Leave,
}

/// Where in its own document an event lies.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// Every piece that touches the document needs it.
    Frame,
    Opening,
    Section(u32),
    Handover,
}

impl Other {
    /// Whether workers that were asked as `plan` says would give it.
    fn is_in(&self, plan: &Plan) -> bool {
        let (own, start) = (self.owner.as_ref().map_or(&[][..], |entry| &entry.number.0), &plan.start.0[..]);
        match self.part {
            _ if plan.contents.is_none() && (self.part == Part::Handover || !own.is_empty()) => false,
            Part::Section(number) if own == start => (plan.sections.first..=plan.sections.last).contains(&number),
            Part::Frame | Part::Handover if start.starts_with(own) => true,
            _ => own >= start,
        }
    }
}

impl Recording {
    pub(super) fn bytes(&self) -> usize {
        self.frames.len() + size_of_val(&self.blocks[..]) + size_of_val(&self.others[..]) + self.item_bytes
    }

    fn frame_at(&self, start: usize) -> Result<Frame> {
        Ok(codec::next(&self.frames[start..])?.map_or(Frame::End, |(frame, _)| frame))
    }

    /// Gives `consumer` what workers would for this `plan`, but for the blocks that it skips.
    pub fn replay(&self, plan: &Plan, limits: &Limits, consumer: &mut dyn Consumer) -> Result {
        for (index, other) in self.others.iter().enumerate().filter(|(_, other)| other.is_in(plan)) {
            let mut flow = match &other.event {
                Stored::Frame(start) => match self.frame_at(*start)? {
                    Frame::Document(it) if plan.start.depth() == 0 && plan.sections.first > it.section_count.max(1) => {
                        return Err(Error::from_failure(
                            Failure::OutOfRange { section_count: it.section_count },
                            limits,
                        ));
                    }
                    frame => consumer.take(Event::Frame(&frame, &[]))?,
                },
                Stored::Enter(entry) => consumer.take(Event::Enter(entry))?,
                Stored::Failed(error) => consumer.take(Event::Failed(error))?,
                Stored::Leave => consumer.take(Event::Leave)?,
            };
            let end = self.others.get(index + 1).map_or(self.blocks.len(), |next| next.blocks_before);
            let mut blocks = &self.blocks[other.blocks_before..end];
            while flow == Continue(()) {
                blocks = &blocks[consumer.skip(blocks.len().try_into().unwrap_or(u32::MAX)) as usize..];
                let Some(&start) = blocks.split_off_first() else { break };
                flow = consumer.take(Event::Frame(&self.frame_at(start)?, &[]))?;
            }
            if flow == Break(()) {
                break;
            }
        }
        Ok(())
    }
}

/// Makes a [`Recording`], and gives up once that would not fit.
pub struct Recorder {
    recording: Option<Recording>,
    room: usize,
    open: Vec<Arc<Entry>>,
    part: Part,
}

impl Recorder {
    pub(super) fn new(room: usize) -> Self {
        Self { recording: Some(Recording::default()), room, open: Vec::new(), part: Part::Opening }
    }

    /// Says whether it is still recording.
    pub fn record(&mut self, event: Event) -> bool {
        let Some(recording) = &mut self.recording else { return false };
        let (start, part) = (recording.frames.len(), self.part);
        let (stored, part) = match event {
            Event::Pause => return true,
            Event::Frame(frame, bytes) => {
                recording.frames.extend_from_slice(bytes);
                match frame {
                    Frame::Block(_) => {
                        recording.blocks.push(start);
                        return self.keep_if_it_fits();
                    }
                    Frame::Section(section) => self.part = Part::Section(section.number),
                    Frame::SectionEnd(_) => self.part = Part::Handover,
                    _ => {}
                }
                let is_frame = matches!(frame, Frame::Ready(_) | Frame::Document(_) | Frame::End);
                let own = if let Frame::SectionEnd(_) = frame { part } else { self.part };
                (Stored::Frame(start), if is_frame { Part::Frame } else { own })
            }
            Event::Enter(entry) => {
                recording.item_bytes += ITEM_BYTES + entry.text_bytes();
                self.open.push(entry.clone());
                self.part = Part::Opening;
                (Stored::Enter(entry.clone()), Part::Frame)
            }
            // It may go better next time, and an attack must show in the log each time.
            Event::Failed(error)
                if error.code.is_alarm() || matches!(error.code, ErrorCode::Timeout | ErrorCode::WorkerCrashed) =>
            {
                self.recording = None;
                return false;
            }
            Event::Failed(error) => {
                recording.item_bytes += ITEM_BYTES;
                (Stored::Failed(error.clone().into()), Part::Handover)
            }
            Event::Leave => (Stored::Leave, Part::Frame),
        };
        let (owner, blocks_before) = (self.open.last().cloned(), recording.blocks.len());
        recording.others.push(Other { event: stored, owner, part, blocks_before });
        if let Event::Leave = event {
            self.open.pop();
            self.part = Part::Handover;
        }
        self.keep_if_it_fits()
    }

    fn keep_if_it_fits(&mut self) -> bool {
        self.recording.take_if(|recording| recording.bytes() > self.room).is_none()
    }

    /// The recording, if it reached the end.
    pub fn finish(self) -> Option<Arc<Recording>> {
        let mut recording = self.recording?;
        let Stored::Frame(last) = recording.others.last()?.event else { return None };
        recording.frames.shrink_to_fit();
        recording.blocks.shrink_to_fit();
        recording.others.shrink_to_fit();
        matches!(recording.frame_at(last), Ok(Frame::End)).then(|| Arc::new(recording))
    }
}
