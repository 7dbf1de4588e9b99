//! How a [`Reader`] runs jobs: its slots, waiting workers and cache, on the caller's thread or on tokio's.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bytes::Bytes;
use docmoat_protocol::FileType;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::task::spawn_blocking;

use super::held::{Held, Rest};
use super::{Reader, Settings};
use crate::advice::{Dialect, Remedy};
use crate::cache::Cache;
use crate::caps::{MOST_WORKERS, OCR_JOBS_FOR_SLOT};
use crate::check::{self, Report, Sample};
use crate::delivery::{Render, Renderer, Summary, Upload};
use crate::error::{Error, ErrorCode, Result};
use crate::job::{Job, Record, Run};
use crate::limits::Limits;
use crate::options::Ocr;
use crate::process::{Pool, Script};

pub(super) struct Shared {
    limits: Limits,
    ocr: Ocr,
    workers: usize,
    slots: Arc<Semaphore>,
    /// Those that jobs take in place of theirs when they come to OCR.
    ocr_slots: Arc<Semaphore>,
    /// Jobs that may have a worker. A slot is also held during a large reply.
    running: AtomicUsize,
    pool: Pool,
    cache: Option<Cache>,
    audit: Option<Audit>,
}

/// Is told of each job that held a slot, once its workers are gone.
type Audit = Box<dyn Fn(&Record) + Send + Sync>;

/// The right to run one job, and to hold its input and output in memory.
pub type Slot = OwnedSemaphorePermit;

#[doc(hidden)]
pub struct Reply {
    pub body: Vec<u8>,
    /// What follows `body`. Only a reply for HTTP has any.
    pub rest: Option<Rest>,
    pub summary: Summary,
    pub slot: Slot,
}

#[doc(hidden)]
impl Reader {
    /// Starts no worker yet.
    pub fn idle(settings: Settings, audit: Option<Audit>, script: Option<Script>) -> Self {
        let Settings { limits, workers, cache_size, allow_no_landlock, ocr, ocr_models, program } = settings;
        let mut pool = Pool::new(program, &limits, allow_no_landlock);
        // A single command leaves it open, since counting the cores takes longer than most readings need.
        pool.cores = if workers == 0 { OnceLock::new() } else { workers.into() };
        let workers = workers.clamp(1, MOST_WORKERS.into());
        let ocr = if ocr == Ocr::Auto && ocr_models.is_none() { Ocr::Off } else { ocr };
        pool.ocr_models = ocr_models;
        pool.script = script;
        let cache = (cache_size > 0).then(|| Cache::new(cache_size.try_into().unwrap_or(usize::MAX)));
        let (slots, running) = (Arc::new(Semaphore::new(workers)), AtomicUsize::new(0));
        let ocr_slots = Arc::new(Semaphore::new(OCR_JOBS_FOR_SLOT * workers));
        Self(Arc::new(Shared { limits, ocr, workers, slots, ocr_slots, running, pool, cache, audit }))
    }

    /// Has a worker waiting for each slot that runs no job.
    pub fn refill(&self) {
        self.0.pool.fill(self.0.workers.saturating_sub(self.0.running.load(Ordering::Relaxed)));
    }

    /// Starts the worker that a job will take, which locks itself down while the caller fetches the document.
    pub fn prepare(&self) {
        self.0.pool.fill(1);
    }

    /// Runs `job` on this thread and writes its reply as it comes. It takes no runtime and no slot.
    pub fn stream(
        &self,
        job: &Job,
        document: Bytes,
        render: &mut dyn Render,
        out: &mut dyn Write,
        is_cancelled: &dyn Fn() -> bool,
        on_section: &dyn Fn(u32, u32),
    ) -> Result<Summary> {
        let mut run = Run::new(&self.0.pool, self.0.cache.as_ref(), job, is_cancelled);
        run.on_section = on_section;
        run.deliver(&Upload::new(document), render, out)
    }

    /// Runs the checks on this thread.
    pub fn report(&self, samples: &[Sample]) -> Result<Report> {
        check::run(&self.0.pool, &self.0.limits, samples)
    }

    pub async fn prove(&self) -> Result<Report> {
        let reader = self.clone();
        let proof = move || reader.report(&[]).inspect(|_| reader.refill());
        let report = spawn_blocking(proof).await.map_err(|_| Error::internal())??;
        report.error.clone().map_or(Ok(report), Err)
    }

    /// Waits up to `time` for other owners, as jobs are, to let go. The last owner reaps the waiting workers.
    pub fn close(self, time: Duration) {
        let deadline = Instant::now() + time;
        while Arc::strong_count(&self.0) > 1 && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn limits(&self) -> &Limits {
        &self.0.limits
    }

    /// The slots in use, and all of them.
    pub fn slots(&self) -> (usize, usize) {
        (self.0.workers - self.0.slots.available_permits(), self.0.workers)
    }

    /// How many jobs have given up their slot, since they are at OCR.
    pub fn ocr_jobs(&self) -> usize {
        OCR_JOBS_FOR_SLOT * self.0.workers - self.0.ocr_slots.available_permits()
    }

    pub fn cached_bytes(&self) -> usize {
        self.0.cache.as_ref().map_or(0, Cache::bytes)
    }

    pub async fn slot(&self) -> Result<Slot> {
        self.0.slots.clone().acquire_owned().await.map_err(|_| Error::internal())
    }

    pub fn free_slot(&self) -> Option<Slot> {
        self.0.slots.clone().try_acquire_owned().ok()
    }

    pub async fn run(&self, slot: Slot, mut render: Renderer, job: Job, document: Upload) -> Result<Reply> {
        let deliver = move |run: &mut Run, upload: &Upload| {
            let mut out = Held::new(&run.job.limits, !matches!(run.job.view.dialect, Dialect::Mcp | Dialect::Rust));
            let summary = run.deliver(upload, &mut *render, &mut out)?;
            Ok((out.finish().map_err(Error::cannot_write)?, summary))
        };
        let (((body, rest), summary), slot) = self.perform(slot, job, document, deliver).await?;
        Ok(Reply { body, rest, summary, slot })
    }

    pub async fn identify(&self, slot: Slot, job: Job, document: Upload) -> Result<FileType> {
        self.perform(slot, job, document, |run, upload| run.identify(upload)).await.map(|done| done.0)
    }

    /// Hashing, checking and rendering run on a thread of their own, so that they never delay a health probe.
    pub(super) async fn perform<T: Send + 'static>(
        &self,
        slot: Slot,
        mut job: Job,
        upload: Upload,
        work: impl FnOnce(&mut Run, &Upload) -> Result<T> + Send + 'static,
    ) -> Result<(T, Slot)> {
        job.options.ocr.get_or_insert(self.0.ocr);
        let (reader, (sender, receiver), caller) = (self.clone(), oneshot::channel(), Caller::default());
        let has_left = caller.0.clone();
        spawn_blocking(move || {
            let (shared, started, is_cancelled) = (&reader.0, Instant::now(), || has_left.load(Ordering::Relaxed));
            shared.running.fetch_add(1, Ordering::Relaxed);
            let (slot, has_moved) = (RefCell::new(Some(slot)), Cell::new(false));
            let make_room = || match (!has_moved.get()).then(|| shared.ocr_slots.clone().try_acquire_owned()) {
                None => Ok(()),
                Some(Ok(own)) => {
                    slot.replace(Some(own));
                    has_moved.set(true);
                    shared.running.fetch_sub(1, Ordering::Relaxed);
                    reader.refill();
                    Ok(())
                }
                // The Rust API's callers wait their turn.
                Some(Err(_)) if job.view.dialect == Dialect::Rust => Ok(()),
                Some(Err(_)) => Err(ErrorCode::Busy.advising(
                    "As many documents as there is room for are being read by OCR.",
                    &[Remedy::Anyone("Try again later."), Remedy::SkipOcr],
                )),
            };
            let mut run = Run::new(&shared.pool, shared.cache.as_ref(), &job, &is_cancelled);
            run.make_room = &make_room;
            let outcome = work(&mut run, &upload);
            if shared.audit.is_some() {
                run.record.add_outcome(&upload, outcome.as_ref().err(), started);
            }
            drop(upload);
            let held = slot.take().ok_or_else(Error::internal);
            let _ = sender.send(outcome.and_then(|done| Ok((done, held?))));
            // The caller need not wait while the worker is reaped and replaced.
            let record = run.settle();
            shared.running.fetch_sub(usize::from(!has_moved.get()), Ordering::Relaxed);
            reader.refill();
            if let Some(audit) = &shared.audit {
                audit(&record);
            }
        });
        receiver.await.map_err(|_| Error::internal())?
    }
}

/// Tells a job when the future that waits for it is dropped.
#[derive(Default)]
struct Caller(Arc<AtomicBool>);

impl Drop for Caller {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
