//! Worker processes: starting them, talking to them, and seeing each one dead.

mod clock;
mod ending;
mod keeper;
mod pipes;
mod pool;
mod script;
mod worker;

use std::path::PathBuf;
use std::time::Instant;

use bytes::Bytes;

pub use self::clock::Clock;
pub use self::keeper::{Keeper, Usage, kill_all_and_die};
pub use self::pool::{Core, Pool, default_workers};
pub use self::script::Script;
pub use self::worker::{Worker, frame_of};
use crate::error::Result;
use crate::limits::Limits;

/// The executable that is run as `PROGRAM worker`.
#[derive(Clone, Debug)]
pub enum Program {
    /// The running one, even if an upgrade has since replaced its file.
    This,
    At(PathBuf),
}

/// What ends a job from outside.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub limits: &'a Limits,
    pub deadline: Instant,
    pub is_cancelled: &'a (dyn Fn() -> bool + 'a),
}

/// The bytes to and from one worker. Fuzzers put a script in place of the process, which has nothing to end.
pub trait Link: Send {
    /// Queues bytes, which go as the worker takes them.
    fn send(&mut self, bytes: Bytes);

    /// Waits for at least one byte, or says why none will come.
    fn receive(&mut self, buffer: &mut [u8], watch: &Watch) -> Result<usize>;

    /// Lets this many bytes come beyond the limit on output, as attachments do.
    fn allow(&mut self, _bytes: u64) {}

    fn has_hung_up(&self) -> bool {
        false
    }

    fn keeper(&mut self) -> Option<&mut Keeper> {
        None
    }
}
