//! One thread for each worker, which starts it, holds its deadline, kills its process group and reaps it.
//!
//! The kernel ties the parent-death signal to the thread that spawned the process, so that thread must outlive the
//! worker. A thread of its own also keeps the deadline while the job's thread is stuck on a slow reader.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fs, io};

use nix::sys::signal::{SigSet, Signal, kill, killpg, raise};
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid, waitpid};
use nix::unistd::Pid;
use wait4::Wait4;

use super::{Clock, Program};

/// How often to look for a worker that has ended while a child of its holds the pipe open.
const EXIT_CHECK_PERIOD: Duration = Duration::from_millis(25);
/// How long a worker that has closed its output gets to show an exit status.
const EXIT_GRACE: Duration = Duration::from_millis(200);

/// Workers that are not yet reaped, so that their ids cannot belong to another process.
static UNREAPED: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

pub enum Cause {
    NotStarted(io::Error),
    Exited(ExitStatus),
    Deadline,
    /// It was alive, and was killed on request.
    Stopped,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub peak_bytes: u64,
}

enum Order {
    /// By the clock, or else in real time.
    Deadline(Instant, Option<Clock>),
    AwaitExit,
    Stop,
}

/// Dropping it kills and reaps the worker.
pub struct Keeper {
    orders: Sender<Order>,
    thread: Option<JoinHandle<(Cause, Usage)>>,
    usage: Usage,
}

impl Keeper {
    /// Returns before the process exists. A failure to start it shows as its [`Cause`].
    pub fn start(program: &Program, [input, output, errors]: [Stdio; 3]) -> io::Result<Self> {
        let mut command = match program {
            Program::This => Command::new("/proc/self/exe"),
            Program::At(path) => Command::new(path),
        };
        if matches!(program, Program::This) {
            command.arg0("docmoat");
        }
        // With no `pre_exec` this is `posix_spawn`, whose cost does not grow with the supervisor's memory.
        command.arg("worker").env_clear().process_group(0).stdin(input).stdout(output).stderr(errors);
        let (orders, inbox) = mpsc::channel();
        let thread = thread::Builder::new().name("keeper".into()).spawn(move || {
            keep(command, &inbox).unwrap_or_else(|error| (Cause::NotStarted(error), Usage::default()))
        })?;
        Ok(Self { orders, thread: Some(thread), usage: Usage::default() })
    }

    pub fn set_deadline(&self, deadline: Instant, clock: Option<Clock>) {
        let _ = self.orders.send(Order::Deadline(deadline, clock));
    }

    /// Has the worker killed, without waiting for that.
    pub fn stop(&self) {
        let _ = self.orders.send(Order::Stop);
    }

    pub fn has_reaped(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Why a worker whose output has closed did that.
    pub fn cause(&mut self) -> Cause {
        let _ = self.orders.send(Order::AwaitExit);
        self.join()
    }

    /// Kills the worker if it lives, and gives what it used.
    pub fn usage(&mut self) -> Usage {
        self.stop();
        self.join();
        self.usage
    }

    fn join(&mut self) -> Cause {
        let Some(Ok((cause, usage))) = self.thread.take().map(JoinHandle::join) else { return Cause::Stopped };
        self.usage = usage;
        cause
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.usage();
    }
}

fn keep(mut command: Command, inbox: &Receiver<Order>) -> io::Result<(Cause, Usage)> {
    let child = command.spawn()?;
    // This closes the supervisor's copies of the worker's ends of the pipes.
    drop(command);
    let pid = Pid::from_raw(child.id() as i32);
    unreaped().push(pid);

    let cause = wait_for_end(pid, inbox);
    let peak_bytes = peak_memory(pid);
    kill_group(pid);
    let _ = waitid(Id::Pid(pid), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT);
    unreaped().retain(|&other| other != pid);
    // This fails only where the host process ignores SIGCHLD, and the kernel has then done the reaping.
    let Ok(ended) = child.wait4() else { return Ok((cause.unwrap_or(Cause::Stopped), Usage::default())) };
    let usage = Usage {
        cpu: ended.rusage.utime + ended.rusage.stime,
        // The second figure is only an upper bound: it includes the supervisor's own peak before the spawn.
        peak_bytes: peak_bytes.unwrap_or(ended.rusage.maxrss),
    };
    // On a loaded host a dying worker can close its pipes long before it can be reaped. Its own status then wins.
    let was_killed = ended.status.signal() == Some(Signal::SIGKILL as i32);
    let cause = if was_killed { cause } else { None };
    Ok((cause.unwrap_or(Cause::Exited(ended.status)), usage))
}

/// Gives `None` if the worker ended by itself.
fn wait_for_end(pid: Pid, inbox: &Receiver<Order>) -> Option<Cause> {
    let mut order = inbox.recv().unwrap_or(Order::Stop);
    loop {
        let (until, clock, period, cause) = match order {
            Order::Stop => return Some(Cause::Stopped),
            Order::Deadline(deadline, clock) => (deadline, clock, EXIT_CHECK_PERIOD, Cause::Deadline),
            Order::AwaitExit => (Instant::now() + EXIT_GRACE, None, Duration::from_micros(200), Cause::Stopped),
        };
        let now = || clock.as_ref().map_or_else(Instant::now, Clock::now);
        order = loop {
            match inbox.recv_timeout(period.min(until.saturating_duration_since(now()))) {
                Ok(next) => break next,
                Err(RecvTimeoutError::Disconnected) => break Order::Stop,
                Err(RecvTimeoutError::Timeout) if has_exited(pid) => return None,
                Err(RecvTimeoutError::Timeout) if now() >= until => return Some(cause),
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
    }
}

/// Leaves it unreaped, so that its id still names its group.
fn has_exited(pid: Pid) -> bool {
    let flags = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
    waitid(Id::Pid(pid), flags) != Ok(WaitStatus::StillAlive)
}

fn kill_group(pid: Pid) {
    let _ = killpg(pid, Signal::SIGKILL);
    // A worker that is not locked down can leave its group.
    let _ = kill(pid, Signal::SIGKILL);
}

fn peak_memory(pid: Pid) -> Option<u64> {
    let status = fs::read(format!("/proc/{pid}/status")).ok()?;
    let line = status.split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(b"VmHWM:"))?;
    str::from_utf8(line).ok()?.trim().strip_suffix(" kB")?.parse::<u64>().ok()?.checked_mul(1024)
}

fn unreaped() -> MutexGuard<'static, Vec<Pid>> {
    UNREAPED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills and reaps every worker, then ends this process as `signal` would have.
pub fn kill_all_and_die(signal: Signal) -> ! {
    // The lock is never released, so no job can go on to report its worker's death as a crash.
    let workers = unreaped();
    for &pid in workers.iter() {
        kill_group(pid);
        let _ = waitpid(pid, None);
    }
    let _ = SigSet::from(signal).thread_unblock();
    let _ = raise(signal);
    std::process::exit(128 + signal as i32)
}
