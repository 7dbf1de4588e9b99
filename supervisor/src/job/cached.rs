//! Where a consumer's frames come from: the cache, or a worker whose frames the cache may keep.

use std::ops::ControlFlow::{Break, Continue};

use docmoat_protocol::Task;

use super::{Input, Run};
use crate::cache::{self, Cache, Entry};
use crate::delivery::{Consumer, Plan};
use crate::error::ErrorCode::{Busy, Io, SandboxUnavailable};
use crate::error::Result;

impl Run<'_> {
    pub(super) fn feed(&mut self, task: Task, input: &Input, plan: Plan, consumer: &mut dyn Consumer) -> Result {
        if let (Some(cache), Task::Read) = (self.cache, task) {
            return self.feed_through(cache, &plan, input, consumer);
        }
        if self.job.shows_hash() {
            input.upload.hash_ahead();
        }
        self.read_tree(task, &plan, input, &mut |event| consumer.take(event))
    }

    /// A first piece comes straight from a worker, which is killed once the piece is full. A cursor shows that the
    /// caller is paging, so the first request that has one reads the document whole, for itself and those to come.
    fn feed_through(&mut self, cache: &Cache, plan: &Plan, input: &Input, consumer: &mut dyn Consumer) -> Result {
        let whole = Plan::whole(&input.options);
        let reading = (input.for_parser(), whole.contents, &input.options.password, input.unwrapped_name());
        let key = cache::key(&input.upload, &reading, self.watch.limits);
        let mut entry = cache.get(&key);
        self.record.cached = matches!(entry, Some(Entry::Whole(_)));
        if entry.is_none() && self.job.cursor().is_some() {
            cache.put(key, entry.insert(self.read_whole(cache, &whole, input)?).clone());
        }
        if let Some(Entry::Whole(recording)) = entry {
            return recording.replay(plan, self.watch.limits, consumer);
        }
        let mut recorder = (entry.is_none() && *plan == whole).then(|| cache.recorder());
        let outcome = self.read_tree(Task::Read, plan, input, &mut |event| {
            if let Some(recorder) = &mut recorder {
                recorder.record(event);
            }
            consumer.take(event)
        });
        if let Some(recording) = recorder.and_then(|recorder| recorder.finish()) {
            cache.put(key, Entry::Whole(recording));
        }
        outcome
    }

    /// Takes at most half the time, so that the piece can still be read alone if the whole is too much. It gives up at
    /// a page for OCR, which is too slow to read ahead.
    fn read_whole(&mut self, cache: &Cache, whole: &Plan, input: &Input) -> Result<Entry> {
        let deadline = self.watch.deadline;
        self.watch.deadline -= self.job.limits.wall_clock() / 2;
        self.is_reading_ahead = true;
        let mut recorder = cache.recorder();
        let outcome = self.read_tree(Task::Read, whole, input, &mut |event| {
            Ok(if recorder.record(event) { Continue(()) } else { Break(()) })
        });
        (self.watch.deadline, self.is_reading_ahead, self.ocr_before) = (deadline, false, self.clock.stopped_for());
        match outcome {
            // These say nothing of the document.
            Err(error) if matches!(error.code, Io | Busy | SandboxUnavailable) => Err(error),
            // It may be an attack, which a second worker's success must not hide from the log.
            Err(error) if error.code.is_alarm() => Err(error),
            _ => Ok(recorder.finish().map_or(Entry::Unfit, Entry::Whole)),
        }
    }
}
