//! Shares a long PDF's pages among workers on idle cores. Their frames come as if from one worker.

use std::collections::VecDeque;

use docmoat_protocol::{Block, Document, Format, Frame, Request, SectionRange, Task, Violation};

use super::Run;
use super::ahead::{Lanes, Ticket};
use super::conversation::{Conversation, Question};
use crate::caps::{LEAST_SHARED_PAGES, MOST_PAGES_IN_STRETCH};
use crate::error::{Error, Result};

pub struct Relay {
    /// What the first worker was asked, which is all of it.
    whole: Question,
    page_count: u32,
    last_page: u32,
    stretch_length: u32,
    /// The page that is being delivered, and the last of its stretch.
    page: u32,
    stretch_end: u32,
    /// The stretches that follow, each with its last page.
    booked: VecDeque<(u32, Ticket)>,
    /// As far as the reading has got.
    figures: u32,
    /// What to add to the numbers of the worker at hand, if it counts from its own first figure.
    shift: Option<u32>,
    /// A later worker says again what the first has said of the document.
    is_in_opening: bool,
}

pub enum Step {
    Pass,
    Skip,
    Renumbered(Box<Frame>),
}

impl Relay {
    /// `None` where more workers would gain nothing.
    pub fn begin(whole: Question, document: &Document, run: &Run, lanes: &Lanes) -> Option<Self> {
        let Request { task, sections: SectionRange { first, last }, figures_before, .. } = whole.request;
        let (last_page, figures) = (last.min(document.section_count), figures_before.or((first == 1).then_some(0))?);
        let pages = (last_page + 1).checked_sub(first).filter(|&pages| pages >= LEAST_SHARED_PAGES)?;
        if document.format != Format::Pdf || task != Task::Read || run.job.is_paged() || run.pool.idle_core().is_none()
        {
            return None;
        }
        // The pool counts two cores even where there is one.
        let cores = Some(std::thread::available_parallelism().ok()?.get()).filter(|&cores| cores > 1)?;
        let cores = (cores.min(run.pool.cores()) as u32).min(2 * pages / LEAST_SHARED_PAGES);
        // Each core gets as many stretches, so that all finish together.
        let stretch_length = pages.div_ceil(cores * pages.div_ceil(cores * MOST_PAGES_IN_STRETCH));
        let (page, stretch_end, booked) = (first, first + stretch_length - 1, VecDeque::new());
        let mut relay = Self {
            whole,
            page_count: document.section_count,
            last_page,
            stretch_length,
            page,
            stretch_end,
            booked,
            figures,
            shift: None,
            is_in_opening: false,
        };
        relay.book(run, lanes);
        Some(relay)
    }

    /// Only the worker with the last page hands over attachments.
    fn question(&self, sections: SectionRange, figures_before: u32) -> Question {
        let handover = self.whole.request.handover.filter(|_| sections.last == self.last_page);
        let request =
            Request { sections, figures_before: Some(figures_before), handover, ..self.whole.request.clone() };
        Question { request, ..self.whole.clone() }
    }

    fn book(&mut self, run: &Run, lanes: &Lanes) {
        let mut last = self.booked.back().map_or(self.stretch_end, |(last, _)| *last);
        while last < self.last_page && self.booked.len() < run.pool.cores() {
            let sections = SectionRange { first: last + 1, last: (last + self.stretch_length).min(self.last_page) };
            last = sections.last;
            self.booked.push_back((last, lanes.book(self.question(sections, 0), 0, false)));
        }
    }

    #[inline]
    pub fn step(&mut self, frame: &Frame) -> Result<Step> {
        match frame {
            Frame::Document(document) if document.section_count != self.page_count => {
                return Err(Violation("two workers disagree on a document's pages").into());
            }
            // A page is handed to OCR as a whole.
            Frame::Scan(_) => return Err(Violation("a PDF's page hands over a picture").into()),
            Frame::Section(section) => (self.page, self.is_in_opening) = (section.number, false),
            _ if self.is_in_opening => return Ok(Step::Skip),
            Frame::Block(block @ Block { figure: Some(number), .. }) => {
                self.figures = number.saturating_add(self.shift.unwrap_or(0));
                return Ok(Step::Renumbered(
                    Frame::Block(Block { figure: Some(self.figures), ..block.clone() }).into(),
                ));
            }
            _ => {}
        }
        Ok(Step::Pass)
    }

    /// Whether another worker takes over after `frame`.
    #[inline]
    pub fn ends_stretch(&self, frame: &Frame) -> bool {
        matches!(frame, Frame::SectionEnd(_)) && self.page == self.stretch_end && !self.booked.is_empty()
    }

    pub fn next_worker(&mut self, run: &Run, lanes: &Lanes) -> Result<Conversation> {
        let (last, ticket) = self.booked.pop_front().ok_or_else(Error::internal)?;
        (self.stretch_end, self.shift, self.is_in_opening) = (last, Some(self.figures), true);
        let conversation = ticket.redeem(run.pool, &run.watch);
        self.book(run, lanes);
        conversation
    }

    /// OCR shares out pages in its own way, and needs one worker for all the rest. `None` if the one at hand is that.
    pub fn worker_for_rest(&mut self, run: &Run) -> Option<Result<Conversation>> {
        self.booked.clear();
        self.shift.take()?;
        self.is_in_opening = true;
        let question = self.question(SectionRange { first: self.page, last: self.last_page }, self.figures);
        Some(Conversation::start(run.pool, question, &run.watch))
    }
}
