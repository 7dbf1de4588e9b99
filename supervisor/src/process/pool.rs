//! Workers that are started and locked ahead of need. Each still reads one document and dies.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use docmoat_protocol::{Setup, Trial, VERSION};

use super::{Program, Script, Worker};
use crate::error::Result;
use crate::limits::Limits;
use crate::models::OcrModels;

pub struct Pool {
    program: Program,
    /// Answers in place of the program.
    pub script: Option<Script>,
    /// What the waiting workers are locked with.
    setup: Setup,
    waiting: Mutex<VecDeque<Worker>>,
    /// What a worker for OCR is sent.
    pub ocr_models: Option<OcrModels>,
    /// How many workers should run at once.
    pub cores: OnceLock<usize>,
    cores_in_use: AtomicUsize,
}

pub fn default_workers() -> usize {
    std::thread::available_parallelism().map_or(2, NonZeroUsize::get).max(2)
}

/// A claim on one core. It is no slot, so a job that borrows some turns no other job away.
pub struct Core<'a>(&'a Pool);

impl Core<'_> {
    /// Whether jobs have come since, which need it back.
    pub fn is_contested(&self) -> bool {
        self.0.cores_in_use.load(Ordering::Relaxed) > self.0.cores()
    }
}

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.0.cores_in_use.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Pool {
    pub fn new(program: Program, limits: &Limits, allow_no_landlock: bool) -> Self {
        let setup = setup_for(limits, allow_no_landlock);
        let (waiting, cores, cores_in_use) = Default::default();
        Self { program, script: None, setup, waiting, ocr_models: None, cores, cores_in_use }
    }

    pub fn cores(&self) -> usize {
        *self.cores.get_or_init(default_workers)
    }

    /// The one that every job has.
    pub fn own_core(&self) -> Core<'_> {
        self.cores_in_use.fetch_add(1, Ordering::Relaxed);
        Core(self)
    }

    pub fn idle_core(&self) -> Option<Core<'_>> {
        Some(self.own_core()).filter(|core| !core.is_contested())
    }

    fn start(&self, setup: &Setup) -> Result<Worker> {
        self.script.clone().map_or_else(|| Worker::start(&self.program, setup), |script| Ok(Worker::over(script)))
    }

    /// Starts workers until `count` are waiting. A failure is left for the job that meets it to report.
    pub fn fill(&self, count: usize) {
        let mut waiting = self.waiting();
        let missing = count.saturating_sub(waiting.len());
        waiting.extend((0..missing).map_while(|_| self.start(&self.setup).ok()));
    }

    /// A waiting worker if it is locked as this job needs, or else a new one.
    pub fn take(&self, limits: &Limits, for_ocr: bool) -> Result<Worker> {
        let setup = Setup { for_ocr, ..setup_for(limits, self.setup.allow_no_landlock) };
        let next = || self.waiting().pop_front();
        let waiting = (setup == self.setup).then(|| std::iter::from_fn(next).find(|worker| !worker.link.has_hung_up()));
        waiting.flatten().map_or_else(|| self.start(&setup), Ok)
    }

    pub fn start_trial(&self, limits: &Limits, trial: Trial) -> Result<Worker> {
        self.start(&Setup { trial: Some(trial), ..setup_for(limits, self.setup.allow_no_landlock) })
    }

    fn waiting(&self) -> MutexGuard<'_, VecDeque<Worker>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn setup_for(limits: &Limits, allow_no_landlock: bool) -> Setup {
    Setup {
        version: VERSION,
        memory_bytes: limits.max_memory,
        // One thread cannot use more CPU than wall time, so this acts only if the supervisor is stopped.
        cpu_seconds: limits.wall_clock().as_secs() + 1,
        allow_no_landlock,
        for_ocr: false,
        trial: None,
    }
}
