//! How a document and its attachments divide one job's limits.

use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::process::{Clock, Watch};

/// An attachment that has others after it gets this many quarters of what is left, so that it cannot starve them.
const QUARTERS: u64 = 3;
/// The last leaves its holder this much of the time, to end in good order.
const RESERVE_OF_TIME: f64 = 0.05;

#[derive(Clone, Copy)]
pub enum Resource {
    Sections,
    Entries,
    Expansion,
    Output,
}

const FLAGS: [&str; 4] = ["max-sections", "max-entries", "max-expansion", "max-output"];

/// What is left for one document and all within it.
pub struct Share {
    left: [u64; 4],
    pub deadline: Instant,
    clock: Clock,
}

impl Share {
    pub fn whole(watch: &Watch, clock: &Clock) -> Self {
        let Limits { max_sections, max_entries, max_expansion, max_output, .. } = *watch.limits;
        Self {
            left: [max_sections.into(), max_entries.into(), max_expansion, max_output],
            deadline: watch.deadline,
            clock: clock.clone(),
        }
    }

    pub fn left(&self, resource: Resource) -> u64 {
        self.left[resource as usize]
    }

    #[inline]
    pub fn spend(&mut self, resource: Resource, amount: u64) -> Result {
        let left = &mut self.left[resource as usize];
        let is_enough = amount <= *left;
        *left = left.saturating_sub(amount);
        if is_enough { Ok(()) } else { Err(Error::share_used_up(FLAGS[resource as usize])) }
    }

    /// Counts one more attachment, and fails where nothing is left for it.
    pub fn admit(&mut self, will_be_read: bool, limits: &Limits) -> Result {
        self.spend(Resource::Entries, 1)?;
        let is_used_up = |resource: &Resource| will_be_read && self.left(*resource) == 0;
        match [Resource::Sections, Resource::Output].into_iter().find(is_used_up) {
            Some(resource) => Err(Error::share_used_up(FLAGS[resource as usize])),
            None if self.clock.now() >= self.deadline => Err(Error::timeout(limits)),
            None => Ok(()),
        }
    }

    /// Runs `read` with an attachment's share, and takes from this one what it has used.
    pub fn lend<T>(&mut self, is_last: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let lent = if is_last { self.left } else { self.left.map(|left| left - left / 4 * (4 - QUARTERS)) };
        let part = if is_last { 1.0 - RESERVE_OF_TIME } else { QUARTERS as f64 / 4.0 };
        let now = self.clock.now();
        let mut share = Self {
            left: lent,
            deadline: now + self.deadline.saturating_duration_since(now).mul_f64(part),
            clock: self.clock.clone(),
        };
        let outcome = read(&mut share);
        for (index, left) in self.left.iter_mut().enumerate() {
            *left -= lent[index] - share.left[index];
        }
        outcome
    }

    /// The limits as an error should state them.
    pub fn as_limits(&self, whole: &Limits) -> Limits {
        let tenths = self.deadline.saturating_duration_since(self.clock.now()).as_millis() as u64 / 100;
        Limits { timeout: Duration::from_millis(100 * tenths), max_expansion: self.left(Resource::Expansion), ..*whole }
    }
}
