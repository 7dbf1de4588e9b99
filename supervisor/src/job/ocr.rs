//! Puts what OCR reads into a plain reading.
//!
//! A document's first worker has no models, and only marks the pages and hands over the pictures that need them. So a
//! document with none costs nothing more. Workers with the models take these, on all idle cores.

use std::collections::VecDeque;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::RangeInclusive;

use docmoat_protocol::{
    Block, Frame, Limitation, LimitationCode, NameHint, Ocr, PictureText, Request, Scan, Section, SectionRange, Task,
};

use super::Run;
use super::ahead::{Lanes, Ticket};
use super::conversation::{Conversation, Question};
use crate::caps::{LARGEST_OCR_SECTION_BYTES, MOST_PAGES_FOR_OCR_WORKER, MOST_WAITING_BYTES};
use crate::delivery::Event;
use crate::error::{Error, ErrorCode, Result};
use crate::process::Watch;

/// A frame takes up to this many times its bytes once it is decoded.
const DECODED_SIZE: usize = 16;

/// Whether a reading needs a [`Splice`] from this frame on.
#[inline]
pub fn is_cue(frame: &Frame) -> bool {
    matches!(frame, Frame::Scan(_) | Frame::Section(Section { awaits_ocr: true, .. }))
}

/// What the first worker has sent, and has not been delivered.
enum Item {
    Frame(Frame),
    /// With its plain frames from `Section` to `SectionEnd`, and how many figures come before it.
    Page(u32, Vec<Frame>, Option<u32>),
    Picture(Scan, Ticket),
    Failure(Error),
}

/// Pages in a row that one worker reads.
struct Stretch {
    pages: RangeInclusive<u32>,
    figures_before: Option<u32>,
    stage: Stage,
}

enum Stage {
    /// It may still grow.
    Open,
    Booked(Ticket),
    Running(Box<Conversation>),
}

/// What a splice works with, besides its own state.
pub struct Means<'m, 'r, 'scope, 'env> {
    pub run: &'m mut Run<'r>,
    pub lanes: &'m Lanes<'scope, 'env>,
    /// With the document's first worker.
    pub plain: &'m mut Conversation,
    pub watch: &'m Watch<'m>,
}

pub struct Splice {
    /// What the first worker was asked.
    question: Question,
    depth: usize,
    last_section: u32,
    cue: Option<Frame>,
    /// Each with the memory that it takes.
    items: VecDeque<(Item, usize)>,
    held_bytes: usize,
    errands: usize,
    has_all: bool,
    /// As far as the first worker has got, where that is known.
    figures: Option<u32>,
    stretches: VecDeque<Stretch>,
    finished: VecDeque<Frame>,
    picture_text: PictureText,
    /// The page at which OCR's time ran out.
    pub unfinished: Option<Frame>,
}

impl Splice {
    pub fn new(question: Question, depth: usize, section_count: u32, figures: Option<u32>, cue: Frame) -> Self {
        Self {
            last_section: question.request.sections.last.min(section_count),
            question,
            depth,
            cue: Some(cue),
            items: VecDeque::new(),
            held_bytes: 0,
            errands: 0,
            has_all: false,
            figures,
            stretches: VecDeque::new(),
            finished: VecDeque::new(),
            picture_text: PictureText::default(),
            unfinished: None,
        }
    }

    /// Whether the next frame may be long in coming.
    pub fn may_wait(&self) -> bool {
        self.finished.is_empty() && !matches!(self.items.front(), Some((Item::Frame(_), _)))
    }

    /// Gives the frames of the whole reading, up to `End` or the first `Attachment`.
    pub fn next(&mut self, means: &mut Means) -> Result<Frame> {
        loop {
            if let Some(frame) = self.finished.pop_front() {
                return Ok(frame);
            } else if self.may_wait() {
                self.read_ahead(means);
            }
            let (item, bytes) = self.items.pop_front().ok_or_else(Error::internal)?;
            self.held_bytes -= bytes;
            self.finished = match item {
                Item::Frame(frame) => {
                    if let Frame::Section(_) = frame {
                        self.picture_text = PictureText::default();
                    }
                    return Ok(frame);
                }
                Item::Page(number, plain, figures_before) => self.page(number, plain, figures_before, means)?,
                Item::Picture(scan, ticket) => self.picture(scan, ticket, means)?,
                Item::Failure(error) => return Err(error),
            }
            .into();
        }
    }

    /// Takes in the first worker's frames until there is work for every core.
    fn read_ahead(&mut self, means: &mut Means) {
        let has_room = |own: &Self| own.errands <= 2 * means.run.pool.cores() && own.held_bytes < MOST_WAITING_BYTES;
        let (run, lanes, plain) = (&*means.run, means.lanes, &mut *means.plain);
        while !self.has_all && has_room(self) && (self.errands > 0 || self.items.is_empty()) {
            let mut bytes = 0;
            let item = self.take_item(run, lanes, plain, means.watch, &mut bytes).unwrap_or_else(Item::Failure);
            self.has_all = matches!(item, Item::Failure(_) | Item::Frame(Frame::End | Frame::Attachment(_)));
            match item {
                Item::Page(number, _, figures_before) => self.add_page(number, figures_before, run, lanes),
                _ => self.book_open_stretch(lanes),
            }
            self.held_bytes += bytes;
            self.items.push_back((item, bytes));
        }
    }

    fn take_item(
        &mut self,
        run: &Run,
        lanes: &Lanes,
        plain: &mut Conversation,
        watch: &Watch,
        bytes: &mut usize,
    ) -> Result<Item> {
        let figures_before = self.figures;
        let frame = self.cue.take().map_or_else(|| plain.take_frame(watch, bytes), Ok)?;
        match frame {
            Frame::Section(Section { awaits_ocr: true, number, .. }) => {
                let frames = plain.take_section(frame, watch, bytes)?;
                frames.iter().for_each(|frame| self.count_figure(frame));
                Ok(Item::Page(number, frames, figures_before))
            }
            Frame::Scan(scan) => {
                Error::unless_input_fits(scan.bytes.into(), watch.limits)?;
                let mut file = Vec::with_capacity(scan.bytes as usize);
                while file.len() < scan.bytes as usize {
                    if let Frame::Bytes(part) = plain.take_frame(watch, &mut 0)? {
                        file.extend(part);
                    }
                }
                *bytes += file.len();
                let mut question = self.for_ocr(Task::Scan(scan.exposure), 1..=1, None);
                (question.request.document_bytes, question.document) = (file.len() as u64, file.into());
                (question.request.password, question.request.options.name_hint) = (None, NameHint::None);
                // A picture's first line is no running head.
                question.request.options.main_only = false;
                question.request.limits.expansion_bytes = run.job.limits.max_expansion;
                self.errands += 1;
                Ok(Item::Picture(scan, lanes.book(question, self.depth + 1, self.errands == 1)))
            }
            frame => {
                self.count_figure(&frame);
                Ok(Item::Frame(frame))
            }
        }
    }

    fn count_figure(&mut self, frame: &Frame) {
        if let Frame::Block(Block { figure: Some(number), .. }) = frame {
            self.figures = Some(*number);
        }
    }

    fn for_ocr(&self, task: Task, pages: RangeInclusive<u32>, figures_before: Option<u32>) -> Question {
        let sections = SectionRange { first: *pages.start(), last: *pages.end() };
        let request = Request { task, sections, figures_before, handover: None, ..self.question.request.clone() };
        Question { request, clock: None, ..self.question.clone() }
    }

    /// Stretches get shorter towards the end, so that all cores finish together. A piece may end at any page.
    fn add_page(&mut self, number: u32, figures_before: Option<u32>, run: &Run, lanes: &Lanes) {
        let first = match self.stretches.back_mut() {
            Some(Stretch { pages, stage: Stage::Open, .. }) => {
                *std::mem::replace(pages, *pages.start()..=number).start()
            }
            _ => {
                self.stretches.push_back(Stretch { pages: number..=number, figures_before, stage: Stage::Open });
                self.errands += 1;
                number
            }
        };
        let share = (self.last_section + 1 - first) / (2 * run.pool.cores() as u32);
        if run.job.is_paged() || number + 1 - first >= share.min(MOST_PAGES_FOR_OCR_WORKER) {
            self.book_open_stretch(lanes);
        }
    }

    fn book_open_stretch(&mut self, lanes: &Lanes) {
        if let Some(mut open) = self.stretches.pop_back_if(|last| matches!(last.stage, Stage::Open)) {
            let question = self.for_ocr(Task::Read, open.pages.clone(), open.figures_before);
            open.stage = Stage::Booked(lanes.book(question, self.depth + 1, self.errands == 1));
            self.stretches.push_back(open);
        }
    }

    fn page(
        &mut self,
        number: u32,
        mut plain: Vec<Frame>,
        figures_before: Option<u32>,
        means: &mut Means,
    ) -> Result<Vec<Frame>> {
        let outcome = means.run.admit_page_to_ocr().and_then(|()| self.read_page(number, figures_before, means));
        let Err(error) = outcome else { return outcome };
        let is_forced = self.question.request.options.ocr == Ocr::Force;
        let has_text = plain.iter().any(|frame| matches!(frame, Frame::Block(block) if !block.text.is_empty()));
        match error.code {
            _ if error.is_of_ocr_time => self.unfinished = plain.into_iter().next(),
            _ if is_forced || is_beyond_its_page(&error) => {}
            ErrorCode::OutOfMemory => {
                plain.insert(1, noted(LimitationCode::OcrOutOfMemory, 0));
                return Ok(plain);
            }
            // Its plain frames say what was not read.
            _ if has_text => return Ok(plain),
            _ => {}
        }
        Err(error)
    }

    /// A worker that has read other pages may have used up its time or memory on those, so a fresh one tries again.
    fn read_page(&mut self, number: u32, figures_before: Option<u32>, means: &mut Means) -> Result<Vec<Frame>> {
        let Stretch { pages, stage, .. } = self.stretches.pop_front().ok_or_else(Error::internal)?;
        let (run, last) = (&mut *means.run, *pages.end());
        let fresh = |pages, figures_before| means.lanes.book(self.for_ocr(Task::Read, pages, figures_before), 0, true);
        let outcome = match stage {
            Stage::Open => run.read_by_ocr(|run| fresh(pages, figures_before).redeem(run.pool, &run.watch)),
            Stage::Booked(ticket) => run.read_by_ocr(|run| ticket.redeem(run.pool, &run.watch)),
            Stage::Running(conversation) => match run.read_by_ocr(|_| Ok(*conversation)) {
                Err(error) if !is_beyond_its_page(&error) => {
                    run.read_by_ocr(|run| fresh(number..=last, figures_before).redeem(run.pool, &run.watch))
                }
                outcome => outcome,
            },
        };
        let (frames, stage) = match outcome {
            Ok((frames, conversation)) => (Ok(frames), Stage::Running(conversation.into())),
            Err(error) => (Err(error), Stage::Booked(fresh(number + 1..=last.max(number + 1), None))),
        };
        match stage {
            stage if number < last => {
                self.stretches.push_front(Stretch { pages: number + 1..=last, figures_before, stage })
            }
            Stage::Running(conversation) => run.retire(*conversation),
            _ => {}
        }
        self.errands -= usize::from(number == last);
        frames
    }

    fn picture(&mut self, scan: Scan, ticket: Ticket, means: &mut Means) -> Result<Vec<Frame>> {
        self.errands -= 1;
        let unread = noted(LimitationCode::PicturesNotRead, 1);
        let frames = match means.run.read_by_ocr(|run| ticket.redeem(run.pool, &run.watch)) {
            Ok((frames, conversation)) => {
                means.run.retire(conversation);
                frames
            }
            Err(error) if error.is_of_ocr_time || is_beyond_its_page(&error) => return Err(error),
            Err(error) if error.code == ErrorCode::OutOfMemory => {
                return Ok(vec![noted(LimitationCode::OcrOutOfMemory, 0), unread]);
            }
            Err(_) => return Ok(vec![unread]),
        };
        // Only its blocks and notes are taken, so that a picture can say nothing of any other place.
        let mut frames: Vec<Frame> = frames
            .into_iter()
            .filter_map(|frame| match frame {
                Frame::Block(block) => {
                    let block = Block { anchor: scan.anchor, hidden: scan.hidden, bbox: None, ..block };
                    Some(Frame::Block(self.picture_text.adopt(block)))
                }
                Frame::Limitation(own) if own.code != LimitationCode::PicturesNotRead => Some(frame),
                _ => None,
            })
            .collect();
        frames.extend((!frames.iter().any(|frame| matches!(frame, Frame::Block(_)))).then_some(unread));
        Ok(frames)
    }
}

fn noted(code: LimitationCode, detail: u32) -> Frame {
    Frame::Limitation(Limitation { code, detail })
}

/// Whether it is a sign of an attack, or a fault of the host or the models.
fn is_beyond_its_page(error: &Error) -> bool {
    use ErrorCode::{BadRequest, Busy, Io, SandboxUnavailable};
    error.code.is_alarm() || matches!(error.code, Io | Busy | SandboxUnavailable | BadRequest)
}

impl Run<'_> {
    /// A piece ends early, with a cursor, so that its caller has an answer in about the usual time.
    fn admit_page_to_ocr(&self) -> Result {
        let half = self.job.limits.wall_clock() / 2;
        let is_late =
            self.ocr_before_piece.is_some_and(|before| self.clock.stopped_for() - before.max(self.ocr_before) >= half);
        if self.is_reading_ahead || is_late && self.job.is_paged() {
            Err(Error::ocr_timeout(&self.job.limits))
        } else {
            Ok(())
        }
    }

    /// The next section that a worker with the models gives. Only that worker's own deadline runs meanwhile.
    fn read_by_ocr(&mut self, start: impl FnOnce(&Self) -> Result<Conversation>) -> Result<(Vec<Frame>, Conversation)> {
        let (limits, watch) = (self.watch.limits, self.watch);
        let most =
            if self.is_reading_ahead { limits.ocr_timeout.min(limits.wall_clock() / 2) } else { limits.ocr_timeout };
        if self.clock.stopped_for() - self.ocr_before >= most {
            return Err(Error::ocr_timeout(limits));
        }
        (self.make_room)()?;
        self.record.ocr = true;
        let (outcome, conversation) = self.clock.stop_during(|| {
            let mut conversation = start(self)?;
            let opening = conversation.listen(&watch, |event| match event {
                Event::Frame(frame @ Frame::Section(_), _) => Ok(Break(frame.clone())),
                _ => Ok(Continue(())),
            });
            let section = opening
                .and_then(|opening| conversation.take_section(opening.ok_or_else(Error::internal)?, &watch, &mut 0));
            Ok::<_, Error>((section, conversation))
        })?;
        match outcome {
            Ok(frames) => Ok((frames, conversation)),
            Err(error) => {
                self.retire(conversation);
                Err(if error.code == ErrorCode::Timeout { Error::ocr_worker_timeout(limits) } else { error })
            }
        }
    }
}

impl Conversation {
    /// Adds what it takes in memory to `bytes`.
    fn take_frame(&mut self, watch: &Watch, bytes: &mut usize) -> Result<Frame> {
        let frame = self.listen(watch, |event| {
            let Event::Frame(frame, sent) = event else { return Ok(Continue(())) };
            *bytes += size_of::<Item>() + DECODED_SIZE * sent.len();
            Ok(Break(frame.clone()))
        })?;
        frame.ok_or_else(Error::internal)
    }

    /// The frames of the section that `opening` starts.
    fn take_section(&mut self, opening: Frame, watch: &Watch, bytes: &mut usize) -> Result<Vec<Frame>> {
        let mut frames = vec![opening];
        while !matches!(frames.last(), Some(Frame::SectionEnd(_))) {
            frames.push(self.take_frame(watch, bytes)?);
            if *bytes > LARGEST_OCR_SECTION_BYTES {
                return Err(Error::too_much_for_ocr());
            }
        }
        Ok(frames)
    }
}
