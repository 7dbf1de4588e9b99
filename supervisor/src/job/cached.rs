//! Where a consumer's frames come from: the cache, or a worker whose frames the cache may keep.

use std::ops::ControlFlow::{Break, Continue};

use docmoat_protocol::{SectionRange, Task};

use super::{Input, Run};
use crate::cache::{self, Cache, Entry};
use crate::delivery::{Consumer, Event};
use crate::error::ErrorCode::{Busy, Io, ProtocolViolation, SandboxUnavailable, SandboxViolation};
use crate::error::Result;

impl Run<'_> {
    pub(super) fn feed(&mut self, task: Task, input: &Input, consumer: &mut dyn Consumer) -> Result {
        if let (Some(cache), Task::Read) = (self.cache, task) {
            return self.feed_through(cache, input, consumer);
        }
        if self.job.shows_hash() {
            input.upload.hash_ahead();
        }
        let (figures_before, wanted) = (consumer.walk().figures_before(), consumer.walk().wanted());
        self.stream_after(figures_before, task, wanted, input, |event| consumer.take(event))
    }

    /// A first piece comes straight from a worker, which is killed once the piece is full. A cursor shows that the
    /// caller is paging, so the first request that has one reads the document whole, for itself and those to come.
    fn feed_through(&mut self, cache: &Cache, input: &Input, consumer: &mut dyn Consumer) -> Result {
        let (key, wanted) = (cache::key(&input.upload, &input.options, self.watch.limits), consumer.walk().wanted());
        let mut entry = cache.get(&key);
        self.record.cached = matches!(entry, Some(Entry::Whole(_)));
        // OCR is too slow to read ahead for the pieces to come.
        if entry.is_none() && consumer.walk().is_resumed() && !self.job.takes_ocr() {
            cache.put(key, entry.insert(self.read_whole(cache, input)?).clone());
        }
        if let Some(Entry::Whole(recording)) = entry {
            return recording.replay(wanted, self.watch.limits, consumer);
        }
        let mut recorder = (entry.is_none() && wanted == SectionRange::ALL).then(|| cache.recorder());
        let outcome = self.stream_after(consumer.walk().figures_before(), Task::Read, wanted, input, |event| {
            if let (Some(recorder), Event::Frame(frame, bytes)) = (&mut recorder, event) {
                recorder.record(frame, bytes);
            }
            consumer.take(event)
        });
        if let Some(recording) = recorder.and_then(|recorder| recorder.finish()) {
            cache.put(key, Entry::Whole(recording));
        }
        outcome
    }

    /// Takes at most half the time, so that the piece can still be read alone if the whole is too much.
    fn read_whole(&mut self, cache: &Cache, input: &Input) -> Result<Entry> {
        let deadline = self.watch.deadline;
        self.watch.deadline -= self.job.limits.wall_clock() / 2;
        let mut recorder = cache.recorder();
        let outcome = self.stream(Task::Read, SectionRange::ALL, input, |event| {
            let is_full = matches!(event, Event::Frame(frame, bytes) if !recorder.record(frame, bytes));
            Ok(if is_full { Break(()) } else { Continue(()) })
        });
        self.watch.deadline = deadline;
        match outcome {
            // These say nothing of the document.
            Err(error) if matches!(error.code, Io | Busy | SandboxUnavailable) => Err(error),
            // These may be an attack, which a second worker's success must not hide from the log.
            Err(error) if matches!(error.code, SandboxViolation | ProtocolViolation) => Err(error),
            _ => Ok(recorder.finish().map_or(Entry::Unfit, Entry::Whole)),
        }
    }
}
