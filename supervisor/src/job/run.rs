//! A job's workers, each from its request to its last frame.

use std::ops::ControlFlow::{self, Continue};
use std::time::Instant;

use docmoat_protocol::{FileType, Frame, Ocr, Order, Request, SectionRange, Task, codec};

use super::{Input, Job, Record};
use crate::advice::Audience;
use crate::cache::Cache;
use crate::delivery::{Event, Upload};
use crate::error::{Error, Result};
use crate::process::{Pool, Watch, Worker};

/// One job's use of workers. Dropping it kills and reaps them.
pub struct Run<'a> {
    pool: &'a Pool,
    pub(super) cache: Option<&'a Cache>,
    pub job: &'a Job,
    pub(super) watch: Watch<'a>,
    workers: Vec<Worker>,
    pub record: Record,
    /// Told the number of each section that a worker opens, and how many there are.
    pub on_section: &'a dyn Fn(u32, u32),
}

impl<'a> Run<'a> {
    pub fn new(pool: &'a Pool, cache: Option<&'a Cache>, job: &'a Job, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        let watch = Watch { limits: &job.limits, deadline: Instant::now() + job.limits.wall_clock(), is_cancelled };
        Self { pool, cache, job, watch, workers: Vec::new(), record: Record::of(job), on_section: &|_, _| {} }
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
        self.record
            .add_usage(&Vec::from_iter(self.workers.iter_mut().filter_map(|it| Some(it.link.keeper()?.usage()))));
        self.record
    }

    /// Gives `take` a new worker's frames, each once it is checked, until the last or until `take` has enough.
    pub(super) fn stream(
        &mut self,
        task: Task,
        sections: SectionRange,
        input: &Input,
        take: impl FnMut(Event) -> Result<ControlFlow<()>>,
    ) -> Result {
        self.stream_after(None, task, sections, input, take)
    }

    /// As [`Run::stream`], where it may be known how many figures come before the sections.
    pub(super) fn stream_after(
        &mut self,
        figures_before: Option<u32>,
        task: Task,
        sections: SectionRange,
        input: &Input,
        mut take: impl FnMut(Event) -> Result<ControlFlow<()>>,
    ) -> Result {
        let mut options = input.options.for_parser();
        if task != Task::Read {
            options.ocr = Ocr::Off;
        }
        let models = if options.ocr == Ocr::Off { None } else { self.pool.ocr_models.as_ref() };
        let request = &Request {
            task,
            sections,
            figures_before,
            options,
            limits: self.job.limits.for_parser(),
            password: input.options.password.clone(),
            document_bytes: input.upload.bytes.len() as u64,
            model_bytes: models.map_or([0; 3], |models| models.parts.each_ref().map(|part| part.len() as u64)),
        };
        let (watch, file_type, on_section) = (self.watch, &mut self.record.file_type, self.on_section);
        let worker = self.workers.push_mut(self.pool.take(watch.limits, models.is_some())?);
        let mut converse = || {
            let mut ready = worker.ready(&watch)?;
            ready.parser_version.extend(models.map(|models| format!("+ocr.{}", models.fingerprint)));
            let (ready, mut bytes, mut section_count) = (Frame::Ready(ready), Vec::new(), 0);
            codec::encode(&ready, &mut bytes);
            let mut flow = take(Event::Frame(&ready, &bytes))?;
            worker.send(request, [&input.upload.bytes].into_iter().chain(models.iter().flat_map(|it| &it.parts)));
            let mut order = Order::new(request);
            while flow.is_continue() && !order.has_ended() {
                // A frame is large enough that moving it out of the answer would show in a profile.
                let Some((ref frame, bytes)) = worker.buffered_frame()? else {
                    flow = take(Event::Pause)?;
                    worker.receive(&watch)?;
                    continue;
                };
                order.check(frame)?;
                match frame {
                    Frame::Failure(failure) => return Err(Error::from_failure(*failure, watch.limits)),
                    Frame::Document(document) => {
                        *file_type = Some(document.file_type);
                        section_count = document.section_count;
                    }
                    Frame::Identified(identified) => *file_type = Some(*identified),
                    Frame::Section(section) => on_section(section.number, section_count),
                    _ => {}
                }
                flow = take(Event::Frame(frame, bytes))?;
            }
            Ok(())
        };
        let outcome = converse();
        if let Some(keeper) = worker.link.keeper() {
            keeper.stop();
        }
        outcome
    }
}
