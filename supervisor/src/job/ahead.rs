//! Starts workers before their turn, on cores that no job uses. Their frames wait, so that they are delivered in order.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use super::conversation::{Conversation, Question};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::process::{Core, Pool, Watch};

/// How often a lane whose worker can send no more looks whether its turn has come.
const PATIENCE: Duration = Duration::from_millis(2);

struct Errand {
    /// Its turn has come, or never will.
    is_due: AtomicBool,
    /// A lane holds the lock for as long as it has the worker.
    stage: Mutex<Stage>,
}

enum Stage {
    Waiting(Box<Question>),
    Started(Box<Conversation>),
    Taken,
}

/// The claim to one answer. Dropping it gives that up.
pub struct Ticket(Arc<Errand>);

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.is_due.store(true, Ordering::Relaxed);
    }
}

impl Ticket {
    /// The conversation as far as it has got, which may be nowhere.
    pub fn redeem(self, pool: &Pool, watch: &Watch) -> Result<Conversation> {
        self.0.is_due.store(true, Ordering::Relaxed);
        match std::mem::replace(&mut *locked(&self.0.stage), Stage::Taken) {
            Stage::Waiting(question) => Conversation::start(pool, *question, watch),
            Stage::Started(conversation) => Ok(*conversation),
            Stage::Taken => Err(Error::internal()),
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The errands that no lane has taken, the deepest first, since their turn comes soonest.
type Queue = Arc<Mutex<VecDeque<(usize, Arc<Errand>)>>>;

pub struct Lanes<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    pool: &'env Pool,
    limits: &'env Limits,
    deadline: Instant,
    queue: Queue,
}

impl<'scope, 'env> Lanes<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, pool: &'env Pool, limits: &'env Limits, deadline: Instant) -> Self {
        Self { scope, pool, limits, deadline, queue: Queue::default() }
    }

    /// Queues a question at this `depth`, unless it `is_next` and so gains nothing.
    pub fn book(&self, question: Question, depth: usize, is_next: bool) -> Ticket {
        let errand = Arc::new(Errand { is_due: false.into(), stage: Mutex::new(Stage::Waiting(question.into())) });
        if !is_next {
            let mut queue = locked(&self.queue);
            queue.retain(|(_, waiting)| !waiting.is_due.load(Ordering::Relaxed));
            let place = queue.partition_point(|(other, _)| *other >= depth);
            queue.insert(place, (depth, errand.clone()));
            drop(queue);
            self.open_lane();
        }
        Ticket(errand)
    }

    fn open_lane(&self) {
        let Some(core) = self.pool.idle_core() else { return };
        let (pool, limits, deadline, queue) = (self.pool, self.limits, self.deadline, self.queue.clone());
        // With no thread to be had, each worker starts in its turn.
        let _ =
            thread::Builder::new().spawn_scoped(self.scope, move || run_lane(&core, &queue, pool, limits, deadline));
    }
}

fn run_lane(core: &Core, queue: &Queue, pool: &Pool, limits: &Limits, deadline: Instant) {
    while !core.is_contested() {
        let Some((_, errand)) = locked(queue).pop_front() else { return };
        let is_due = || errand.is_due.load(Ordering::Relaxed);
        let mut stage = locked(&errand.stage);
        let (Stage::Waiting(question), false) = (&*stage, is_due()) else { continue };
        let watch = Watch { limits, deadline, is_cancelled: &|| false };
        // One that cannot start is tried again in its turn, where its error has a place.
        let Ok(mut conversation) = Conversation::start(pool, (**question).clone(), &watch) else { return };
        let has_finished = conversation.run_ahead(&Watch { is_cancelled: &is_due, ..watch });
        *stage = Stage::Started(conversation.into());
        drop(stage);
        // So each lane has one living worker at most.
        while !has_finished && !is_due() {
            thread::sleep(PATIENCE);
        }
    }
}
