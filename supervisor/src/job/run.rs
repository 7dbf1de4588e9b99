//! A job's workers, each from its request to its last frame.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Continue};
use std::time::{Duration, Instant};

use docmoat_protocol::{Document, FileType, Frame, Ocr, Request, SectionRange, Task};

use super::conversation::{Conversation, Question};
use super::{Input, Job, Record};
use crate::advice::Audience;
use crate::cache::Cache;
use crate::delivery::{Event, Upload};
use crate::error::{Error, Result};
use crate::process::{Clock, Core, Pool, Watch, Worker};

/// Workers that have been killed and not yet waited for. Each still has its pipes.
const MOST_DYING: usize = 2;

/// One job's use of workers. Dropping it kills and reaps them.
pub struct Run<'a> {
    pub(super) pool: &'a Pool,
    _core: Core<'a>,
    pub(super) cache: Option<&'a Cache>,
    pub job: &'a Job,
    pub(super) watch: Watch<'a>,
    pub(super) clock: Clock,
    /// The time that OCR took for a reading that this job made for the cache.
    pub(super) ocr_before: Duration,
    /// The time that OCR took while the piece's part was looked for, or `None` during that.
    pub(super) ocr_before_piece: Option<Duration>,
    /// Whether it is making a reading for the cache.
    pub(super) is_reading_ahead: bool,
    /// Told before each wait for OCR, which is too long to keep other jobs waiting for.
    pub make_room: &'a dyn Fn() -> Result,
    dying: VecDeque<Worker>,
    pub record: Record,
    /// Told the number of each section that a worker opens, and how many there are.
    pub on_section: &'a dyn Fn(u32, u32),
}

impl<'a> Run<'a> {
    pub fn new(pool: &'a Pool, cache: Option<&'a Cache>, job: &'a Job, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        let watch = Watch { limits: &job.limits, deadline: Instant::now() + job.limits.wall_clock(), is_cancelled };
        let (_core, dying) = (pool.own_core(), VecDeque::new());
        Self {
            pool,
            _core,
            cache,
            job,
            watch,
            clock: Clock::default(),
            ocr_before: Duration::ZERO,
            ocr_before_piece: Some(Duration::ZERO),
            is_reading_ahead: false,
            make_room: &|| Ok(()),
            dying,
            record: Record::of(job),
            on_section: &|_, _| {},
        }
    }

    pub(super) fn audience(&self) -> Audience {
        Audience { dialect: self.job.view.dialect, has_ocr_models: self.pool.ocr_models.is_some() }
    }

    /// What the file is, which is all that is asked of the worker.
    pub fn identify(&mut self, upload: &Upload) -> Result<FileType> {
        self.stream(Task::Identify, SectionRange::ALL, &Input::new(upload, self.job), |_| Ok(Continue(())))?;
        self.record.file_type.ok_or_else(Error::internal)
    }

    /// Waits until the workers are gone, and adds what they used to the record.
    pub fn settle(mut self) -> Record {
        self.reap(0);
        self.record
    }

    /// Has the worker killed. It is waited for later, so that the job need not.
    pub(super) fn retire(&mut self, Conversation { mut worker, .. }: Conversation) {
        if let Some(keeper) = worker.link.keeper() {
            keeper.stop();
        }
        self.dying.push_back(worker);
        self.reap(MOST_DYING);
    }

    fn reap(&mut self, spared: usize) {
        for mut worker in self.dying.drain(..self.dying.len().saturating_sub(spared)) {
            self.record.add_usage(worker.link.keeper().map(|keeper| keeper.usage()).unwrap_or_default());
        }
    }

    /// One that asks for no attachments.
    pub(super) fn question(&self, task: Task, sections: SectionRange, input: &Input) -> Question {
        let mut options = input.for_parser();
        // A holder that is only asked for its attachments still gives the parser version of the reading.
        if !matches!(task, Task::Read | Task::Attachments) {
            options.ocr = Ocr::Off;
        }
        let request = Request {
            task,
            sections,
            figures_before: None,
            handover: None,
            options,
            limits: self.job.limits.for_parser(),
            password: input.options.password.clone(),
            document_bytes: input.upload.bytes.len() as u64,
            model_bytes: Vec::new(),
        };
        Question { request, document: input.upload.bytes.clone(), clock: Some(self.clock.clone()) }
    }

    /// Gives `take` a new worker's frames, each once it is checked, until the last or until `take` has enough.
    pub(super) fn stream(
        &mut self,
        task: Task,
        sections: SectionRange,
        input: &Input,
        mut take: impl FnMut(Event) -> Result<ControlFlow<()>>,
    ) -> Result {
        let mut conversation = Conversation::start(self.pool, self.question(task, sections, input), &self.watch)?;
        let outcome = conversation.listen(&self.watch, |event| {
            if let Event::Frame(&(Frame::Identified(file_type) | Frame::Document(Document { file_type, .. })), _) =
                event
            {
                self.record.file_type = Some(file_type);
            }
            take(event)
        });
        self.retire(conversation);
        outcome.map(drop)
    }
}
