//! One worker's answer to one request, as checked frames.

use std::ops::ControlFlow::{self, Break, Continue};

use std::time::Instant;

use bytes::Bytes;
use docmoat_protocol::{Frame, Ocr, Order, Request};

use crate::caps::MOST_BYTES_AHEAD;
use crate::delivery::Event;
use crate::error::{Error, Result};
use crate::models::OcrModels;
use crate::process::{Clock, Pool, Watch, Worker, frame_of};

/// A request with the bytes that it announces.
#[derive(Clone)]
pub struct Question {
    pub request: Request,
    pub document: Bytes,
    /// The job's. A worker for OCR goes by none, since it has a deadline of its own.
    pub clock: Option<Clock>,
}

pub struct Conversation {
    pub worker: Worker,
    pub order: Order,
    /// The first frame, until it is taken.
    ready: Option<Frame>,
}

impl Conversation {
    /// Waits for a locked worker, and queues the question for it.
    pub fn start(pool: &Pool, Question { mut request, document, clock }: Question, watch: &Watch) -> Result<Self> {
        let installed = pool.ocr_models.as_ref().filter(|_| request.options.ocr != Ocr::Off);
        let models = installed.filter(|_| clock.is_none()).map(OcrModels::contents).transpose()?;
        request.model_bytes = models.iter().flat_map(|it| &it.parts).map(|part| part.len() as u64).collect();
        let mut worker = pool.take(watch.limits, models.is_some())?;
        let deadline = if clock.is_some() { watch.deadline } else { Instant::now() + watch.limits.wall_clock() };
        worker.clock = clock;
        let mut ready = worker.ready(&Watch { deadline, ..*watch })?;
        if let Some(models) = installed {
            ready.parser_version += &format!("+ocr.{:08x}", models.fingerprint()?);
        }
        if request.handover.is_some() || installed.is_some() {
            // Those who take the frames count them one by one.
            worker.link.allow(request.limits.expansion_bytes.saturating_mul(2));
        }
        worker.send(&request, [&document].into_iter().chain(models.iter().flat_map(|it| &it.parts)));
        Ok(Self { worker, order: Order::new(&request), ready: Some(Frame::Ready(ready)) })
    }

    /// Gives `take` each frame once it is checked, until `take` breaks or the last has come.
    pub fn listen<T>(
        &mut self,
        watch: &Watch,
        mut take: impl FnMut(Event) -> Result<ControlFlow<T>>,
    ) -> Result<Option<T>> {
        let mut flow = Continue(());
        if let Some(ready) = self.ready.take() {
            flow = take(Event::Frame(&ready, &frame_of(&ready)))?;
        }
        loop {
            match flow {
                Break(outcome) => return Ok(Some(outcome)),
                Continue(()) if self.order.has_ended() => return Ok(None),
                Continue(()) => {}
            }
            // A frame is large enough that moving it out of the answer would show in a profile.
            let Some((ref frame, bytes)) = self.worker.buffered_frame()? else {
                flow = take(Event::Pause)?;
                self.worker.receive(watch)?;
                continue;
            };
            self.order.check(frame)?;
            if let Frame::Failure(failure) = frame {
                return Err(Error::from_failure(*failure, watch.limits));
            }
            flow = take(Event::Frame(frame, bytes))?;
        }
    }

    /// Lets the worker run before its turn, and says whether it has finished.
    pub fn run_ahead(&mut self, watch: &Watch) -> bool {
        let has_finished = self.worker.run_ahead(MOST_BYTES_AHEAD, watch);
        if let (true, Some(keeper)) = (has_finished, self.worker.link.keeper()) {
            keeper.usage();
        }
        has_finished
    }
}
