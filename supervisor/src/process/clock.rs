//! A job's time. It stands still while the job waits for OCR, which has a limit of its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Clone, Default)]
pub struct Clock(Arc<Mutex<Stops>>);

#[derive(Default)]
struct Stops {
    earlier: Duration,
    since: Option<Instant>,
}

impl Clock {
    pub fn now(&self) -> Instant {
        let stops = self.stops();
        stops.since.unwrap_or_else(Instant::now) - stops.earlier
    }

    /// How long it has stood still, but for the stop that it is in.
    pub fn stopped_for(&self) -> Duration {
        self.stops().earlier
    }

    pub fn stop_during<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.stops().since = Some(Instant::now());
        let outcome = wait();
        let mut stops = self.stops();
        let waited = stops.since.take().map_or(Duration::ZERO, |since| since.elapsed());
        stops.earlier += waited;
        outcome
    }

    fn stops(&self) -> MutexGuard<'_, Stops> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
