//! Reads a document and then its attachments, depth first, each in a worker of its own.
//!
//! Only this side numbers them and says where each starts and ends, so no worker can speak for another.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use docmoat_protocol::{
    Attachment, Contents, Document, Frame, Handover, Limitation, SectionRange, Standing, Status, Task,
};

use super::ahead::{Lanes, Ticket};
use super::attachment::{Next, Parcel};
use super::conversation::{Conversation, Question};
use super::ocr::{self, Means, Splice};
use super::relay::{Relay, Step};
use super::share::{Resource, Share};
use super::{Input, Run};
use crate::caps::{MOST_WAITING_ATTACHMENTS, MOST_WAITING_BYTES};
use crate::delivery::{Entry, Event, Plan, place_in};
use crate::error::{Error, ErrorCode, Result};
use crate::options::AttachmentNumber;
use crate::process::{Watch, frame_of};

type Take<'t> = &'t mut dyn FnMut(Event) -> Result<ControlFlow<()>>;

/// Why a document's reading ends early.
enum Halt {
    /// The consumer has all that it needs.
    Enough,
    /// The whole job fails.
    Fatal(Error),
    /// This document does.
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        // These say nothing of the document.
        let is_fatal = matches!(error.code, ErrorCode::Io | ErrorCode::Busy | ErrorCode::SandboxUnavailable);
        if is_fatal || error.is_of_ocr_time { Self::Fatal(error) } else { Self::Failed(error) }
    }
}

type Outcome<T = ()> = std::result::Result<T, Halt>;

/// Why a worker's frames are no longer taken one by one.
enum Stop {
    /// From this frame on, OCR has a part.
    Cue(Frame),
    /// Another worker has the next pages.
    Stretch,
    Over(Next),
}

/// A document of the tree.
struct Node {
    input: Input,
    number: AttachmentNumber,
    /// Until the consumer has been told of it, which waits for what its worker says that it is.
    unannounced: Option<Entry>,
    document: Option<Document>,
    is_in_section: bool,
    /// The number of its latest figure.
    figures: Option<u32>,
    has_expanded: bool,
    is_handing_over: bool,
    is_concealed: bool,
    is_hidden: bool,
    /// It is an archive that has come before, or lies within one.
    is_in_copy: bool,
}

/// An attachment that has been taken out, and whose turn is yet to come.
struct Waiting {
    entry: Entry,
    /// `None` for one that is only named.
    reading: Option<Result<(Input, Ticket)>>,
}

struct Tree<'t, 'r, 'scope, 'env> {
    run: &'t mut Run<'r>,
    task: Task,
    plan: &'t Plan,
    take: Take<'t>,
    lanes: Lanes<'scope, 'env>,
    /// The first place of each archive that has been opened, by its hash.
    archives: HashMap<[u8; 32], AttachmentNumber>,
}

impl Run<'_> {
    /// Gives `take` the events of a reading or an `info`, as `plan` says, until the last or until `take` has enough.
    pub(super) fn read_tree(&mut self, task: Task, plan: &Plan, input: &Input, take: Take) -> Result {
        let (pool, limits, deadline) = (self.pool, self.watch.limits, self.watch.deadline);
        let outcome = std::thread::scope(|scope| {
            let lanes = Lanes::new(scope, pool, limits, deadline);
            Tree { run: self, task, plan, take, lanes, archives: HashMap::new() }.root(input)
        });
        match outcome {
            Ok(()) | Err(Halt::Enough) => Ok(()),
            Err(Halt::Fatal(error) | Halt::Failed(error)) => Err(error),
        }
    }
}

impl Node {
    fn new(input: Input, entry: Option<Entry>, is_in_copy: bool) -> Self {
        let (is_concealed, is_hidden) = entry.as_ref().map_or((false, false), |it| (it.is_concealed, it.is_hidden));
        Self {
            input,
            number: entry.as_ref().map(|entry| entry.number.clone()).unwrap_or_default(),
            unannounced: entry,
            document: None,
            is_in_section: false,
            figures: None,
            has_expanded: false,
            is_handing_over: false,
            is_concealed,
            is_hidden,
            is_in_copy,
        }
    }
}

impl Tree<'_, '_, '_, '_> {
    fn root(&mut self, input: &Input) -> Outcome {
        let (watch, mut node) = (self.run.watch, Node::new(input.clone(), None, false));
        let conversation = Conversation::start(self.run.pool, self.question(input, &node.number), &watch)?;
        match self.read(&mut node, conversation, &watch, &mut Share::whole(&watch, &self.run.clock)) {
            // Its own text stands, whatever becomes of its attachments.
            Err(Halt::Failed(error)) if node.is_handing_over && !error.code.is_alarm() => self.fail(&node, &error)?,
            outcome => outcome?,
        }
        self.say(&Frame::End)
    }

    /// What the worker of the document with this `number` is asked.
    fn question(&self, input: &Input, number: &AttachmentNumber) -> Question {
        let Plan { start, sections, figures_before, contents } = self.plan;
        let (task, sections, figures_before, first) = match start.0.strip_prefix(&number.0[..]) {
            Some([]) => (self.task, *sections, *figures_before, 1),
            Some([next, ..]) => (Task::Attachments, SectionRange::ALL, None, *next),
            None => (self.task, SectionRange::ALL, None, 1),
        };
        let mut question = self.run.question(task, sections, input);
        question.request.figures_before = figures_before;
        question.request.handover = contents.map(|contents| Handover { first, contents });
        question
    }

    fn tell(&mut self, event: Event) -> Outcome {
        if (self.take)(event).map_err(Halt::Fatal)?.is_break() { Err(Halt::Enough) } else { Ok(()) }
    }

    /// Gives the consumer a frame in a worker's stead.
    fn say(&mut self, frame: &Frame) -> Outcome {
        self.tell(Event::Frame(frame, &frame_of(frame)))
    }

    fn fail(&mut self, node: &Node, error: &Error) -> Outcome {
        self.report(error)?;
        if node.is_in_section { self.say(&Frame::SectionEnd(Status::Failed)) } else { Ok(()) }
    }

    fn report(&mut self, error: &Error) -> Outcome {
        self.run.record.add_attachment_error(error.code);
        self.tell(Event::Failed(error))
    }

    fn read(&mut self, node: &mut Node, mut conversation: Conversation, watch: &Watch, share: &mut Share) -> Outcome {
        let outcome = match self.read_own(node, &mut conversation, watch, share) {
            Ok(Next::Attachment(first)) => self.read_attachments(node, first, &mut conversation, watch, share),
            outcome => outcome.map(drop),
        };
        self.run.retire(conversation);
        outcome
    }

    /// Passes on the document's own frames, up to its first attachment.
    fn read_own(&mut self, node: &mut Node, own: &mut Conversation, watch: &Watch, share: &mut Share) -> Outcome<Next> {
        let mut relay = None;
        let outcome = loop {
            let stop = own.listen(watch, |event| {
                let stop = match event {
                    Event::Frame(frame, bytes) => self.take_in_relay(node, &mut relay, frame, bytes, share),
                    pause => self.tell(pause).map(|()| None),
                };
                Ok(stop.transpose().map_or(Continue(()), Break))
            });
            let successor = match stop.map_err(Halt::from).and_then(Option::transpose) {
                Ok(Some(Stop::Cue(cue))) => match relay.as_mut().and_then(|relay| relay.worker_for_rest(self.run)) {
                    Some(successor) => successor,
                    None => break self.read_with_ocr(node, cue, own, watch, share),
                },
                Ok(Some(Stop::Stretch)) if let Some(relay) = &mut relay => relay.next_worker(self.run, &self.lanes),
                Ok(Some(Stop::Over(next))) => break Ok(next),
                Ok(_) => break Ok(Next::End),
                Err(halt) => break Err(halt),
            };
            self.run.retire(std::mem::replace(own, successor?));
        };
        node.is_handing_over = own.order.has_all_sections() && (node.has_expanded || outcome.is_ok());
        outcome
    }

    #[inline]
    fn take_in_relay(
        &mut self,
        node: &mut Node,
        relay: &mut Option<Relay>,
        frame: &Frame,
        bytes: &[u8],
        share: &mut Share,
    ) -> Outcome<Option<Stop>> {
        let next = match relay.as_mut().map_or(Ok(Step::Pass), |relay| relay.step(frame))? {
            Step::Skip => None,
            Step::Pass if ocr::is_cue(frame) => return Ok(Some(Stop::Cue(frame.clone()))),
            Step::Pass => self.take_own(node, frame, bytes, share)?,
            Step::Renumbered(figure) => self.take_own(node, &figure, &frame_of(&figure), share)?,
        };
        match (frame, &relay) {
            // An attachment's siblings already have the idle cores.
            (Frame::Document(document), None) if node.number.depth() == 0 => {
                *relay = Relay::begin(self.question(&node.input, &node.number), document, self.run, &self.lanes);
            }
            (_, Some(relay)) if relay.ends_stretch(frame) => return Ok(Some(Stop::Stretch)),
            _ => {}
        }
        Ok(next.map(Stop::Over))
    }

    fn read_with_ocr(
        &mut self,
        node: &mut Node,
        cue: Frame,
        plain: &mut Conversation,
        watch: &Watch,
        share: &mut Share,
    ) -> Outcome<Next> {
        let question = self.question(&node.input, &node.number);
        let (request, count) = (&question.request, node.document.as_ref().map_or(0, |it| it.section_count));
        let figures = node.figures.or(request.figures_before).or((request.sections.first == 1).then_some(0));
        let mut splice = Splice::new(question, node.number.depth(), count, figures, cue);
        loop {
            if splice.may_wait() {
                self.tell(Event::Pause)?;
            }
            let frame = splice.next(&mut Means { run: self.run, lanes: &self.lanes, plain, watch });
            // A cursor can lead only to a section that has been opened.
            splice.unfinished.take().map_or(Ok(()), |section| self.say(&section))?;
            let frame = frame?;
            if let Some(next) = self.take_own(node, &frame, &frame_of(&frame), share)? {
                return Ok(next);
            }
        }
    }

    /// Says what follows, once the document's own frames are over.
    #[inline]
    fn take_own(&mut self, node: &mut Node, frame: &Frame, bytes: &[u8], share: &mut Share) -> Outcome<Option<Next>> {
        match frame {
            Frame::Attachment(about) => return Ok(Some(Next::Attachment(about.clone()))),
            Frame::End => return Ok(Some(Next::End)),
            Frame::Expanded(bytes) => {
                node.has_expanded = true;
                // It has been read by now, so only those after it can be refused.
                _ = share.spend(Resource::Expansion, *bytes);
            }
            _ => self.pass_on(node, frame, bytes, share)?,
        }
        Ok(None)
    }

    #[inline]
    fn pass_on(&mut self, node: &mut Node, frame: &Frame, bytes: &[u8], share: &mut Share) -> Outcome {
        let is_root = node.number.depth() == 0;
        if share.spend(Resource::Output, bytes.len() as u64).is_err() {
            let limits = self.run.watch.limits;
            return Err(
                if is_root { Error::too_much_output(limits) } else { Error::share_used_up("max-output") }.into()
            );
        }
        match frame {
            Frame::Block(block) => node.figures = block.figure.or(node.figures),
            Frame::Document(document) if !is_root => return self.enter(node, document, share),
            Frame::Ready(_) | Frame::Identified(_) | Frame::Outline(_) if !is_root => return Ok(()),
            Frame::Document(document) => {
                self.run.record.file_type = Some(document.file_type);
                share.spend(Resource::Sections, document.section_count.into())?;
                if document.format.is_container() {
                    self.archives.insert(*node.input.upload.sha256(), AttachmentNumber::default());
                }
                node.document = Some(document.clone());
            }
            Frame::Identified(file_type) => self.run.record.file_type = Some(*file_type),
            Frame::Section(section) => {
                node.is_in_section = true;
                (self.run.on_section)(section.number, node.document.as_ref().map_or(0, |it| it.section_count));
            }
            Frame::SectionEnd(_) => node.is_in_section = false,
            _ => {}
        }
        self.tell(Event::Frame(frame, bytes))
    }

    /// Announces an attachment that its worker has opened, and fails one that may not be read.
    fn enter(&mut self, node: &mut Node, document: &Document, share: &mut Share) -> Outcome {
        node.document = Some(document.clone());
        self.announce(node)?;
        if document.format.is_container() {
            let first = self.archives.entry(*node.input.upload.sha256()).or_insert_with(|| node.number.clone());
            node.is_in_copy |= *first != node.number;
        }
        if u64::from(document.section_count) > share.left(Resource::Sections) {
            return Err(Error::share_used_up("max-sections").into());
        }
        Ok(share.spend(Resource::Sections, document.section_count.into())?)
    }

    /// Fails for an archive within itself, and for a copy within a copy, of which a nested bomb is made.
    fn check_repetition(&self, input: &Input, number: &AttachmentNumber, is_in_copy: bool) -> Result {
        match self.archives.get(input.upload.sha256()) {
            Some(first) if is_in_copy || number.0.starts_with(&first.0) => Err(Error::repeated(first.spelled())),
            _ => Ok(()),
        }
    }

    fn announce(&mut self, node: &mut Node) -> Outcome {
        let Some(entry) = node.unannounced.take() else { return Ok(()) };
        self.tell(Event::Enter(&Arc::new(Entry { document: node.document.clone(), ..entry })))
    }

    fn read_attachments(
        &mut self,
        holder: &Node,
        first: Attachment,
        conversation: &mut Conversation,
        watch: &Watch,
        share: &mut Share,
    ) -> Outcome {
        let first_step = self.plan.start.0.strip_prefix(&holder.number.0[..]).and_then(<[u32]>::first);
        let (mut steps, mut next) = (*first_step.unwrap_or(&1).., Ok(Next::Attachment(first)));
        let (mut waiting, mut limitations) = (VecDeque::<Waiting>::new(), Vec::<Limitation>::new());
        loop {
            while has_room(&waiting)
                && let Ok(Next::Attachment(about)) = next
            {
                next = conversation.take_parcel(about, watch, share).and_then(|parcel| {
                    let number = holder.number.then(steps.next().unwrap_or(u32::MAX));
                    waiting.push_back(self.prepare(holder, number, parcel, waiting.is_empty(), share));
                    conversation.next_attachment(watch, &mut limitations)
                });
            }
            let Some(attachment) = waiting.pop_front() else { break };
            share.admit(attachment.reading.is_some(), watch.limits)?;
            // Its entry is output too.
            share.spend(Resource::Output, attachment.entry.name.len() as u64)?;
            let is_last = waiting.is_empty() && !matches!(next, Ok(Next::Attachment(_)));
            share.lend(is_last, |share| self.read_attachment(attachment, holder.is_in_copy, share))?;
        }
        limitations.into_iter().try_for_each(|limitation| self.say(&Frame::Limitation(limitation)))?;
        Ok(next.map(drop)?)
    }

    fn prepare(
        &self,
        holder: &Node,
        number: AttachmentNumber,
        parcel: Parcel,
        is_next: bool,
        share: &Share,
    ) -> Waiting {
        let (Parcel { about, content }, limits) = (parcel, self.run.watch.limits);
        let document = holder.document.as_ref();
        let mut entry = Entry {
            name: document.map(|it| holder.input.name_of(&about, it.format)).unwrap_or_default(),
            anchor: about.place.as_ref().zip(document).map(|(place, it)| place_in(place, it, &holder.number)),
            bytes: about.bytes,
            sha256: None,
            document: None,
            is_hidden: about.hidden || holder.is_hidden,
            is_concealed: about.standing == Standing::Concealed || holder.is_concealed,
            is_inline: about.standing == Standing::Inline,
            number,
        };
        let reading = (self.plan.contents == Some(Contents::Files) && !entry.is_inline).then(|| {
            let input = holder.input.within(entry.name.clone(), about.hint, content?);
            (entry.bytes, entry.sha256) = (Some(input.upload.bytes.len() as u64), Some(input.upload.sha256_hex()));
            if entry.number.depth() > limits.nesting() {
                return Err(Error::nested_too_deep(limits));
            }
            self.check_repetition(&input, &entry.number, holder.is_in_copy)?;
            let mut question = self.question(&input, &entry.number);
            question.request.limits.expansion_bytes = share.left(Resource::Expansion);
            Ok((input, self.lanes.book(question, entry.number.depth(), is_next)))
        });
        Waiting { entry, reading }
    }

    /// Its failure is its own, and goes no further.
    fn read_attachment(&mut self, Waiting { entry, reading }: Waiting, is_in_copy: bool, share: &mut Share) -> Outcome {
        self.run.record.attachments += 1;
        // Its first copy may have been opened while it waited.
        let check = |own: (Input, Ticket)| self.check_repetition(&own.0, &entry.number, is_in_copy).map(|()| own);
        match reading.map(|reading| reading.and_then(check)) {
            Some(Ok((input, ticket))) => {
                let (mut node, limits) =
                    (Node::new(input, Some(entry), is_in_copy), share.as_limits(self.run.watch.limits));
                let started = ticket.redeem(self.run.pool, &self.run.watch).map_err(Halt::from);
                let watch =
                    Watch { limits: &limits, deadline: share.deadline, is_cancelled: self.run.watch.is_cancelled };
                let outcome = started.and_then(|mut conversation| {
                    conversation.worker.set_deadline(watch.deadline);
                    self.read(&mut node, conversation, &watch, share)
                });
                match outcome {
                    Err(Halt::Failed(error)) => self.announce(&mut node).and_then(|()| self.fail(&node, &error))?,
                    outcome => outcome?,
                }
            }
            unread => {
                self.tell(Event::Enter(&Arc::new(entry)))?;
                unread.and_then(Result::err).map_or(Ok(()), |error| self.report(&error))?;
            }
        }
        self.tell(Event::Leave)
    }
}

fn has_room(waiting: &VecDeque<Waiting>) -> bool {
    let held = waiting.iter().filter_map(|it| it.reading.as_ref()?.as_ref().ok()).map(|it| it.0.upload.bytes.len());
    waiting.len() < MOST_WAITING_ATTACHMENTS && held.sum::<usize>() < MOST_WAITING_BYTES
}
