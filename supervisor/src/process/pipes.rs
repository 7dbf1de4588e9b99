//! A worker process's three pipes. Reading and writing share one loop, so that neither side can block the other.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;

use bytes::{Buf, Bytes};
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, poll};

use super::keeper::Keeper;
use super::{Link, Program, Watch, ending};
use crate::error::{Error, Result};

/// How long a cancelled job may go unnoticed.
const POLL_MILLISECONDS: u8 = 20;
/// A large document gets pipes of this size, so that the two processes seldom wait for each other.
const LARGE_PIPE_BYTES: i32 = 512 << 10;
const DEFAULT_PIPE_BYTES: usize = 64 << 10;

pub struct Pipes {
    // First, so that the worker is measured and killed before its pipes close.
    keeper: Keeper,
    program: Program,
    input: PipeWriter,
    output: PipeReader,
    errors: Option<PipeReader>,
    unsent: VecDeque<Bytes>,
    received_bytes: u64,
    error_bytes: u64,
    allowance: u64,
}

impl Pipes {
    /// Starts the process with `setup` already waiting for it.
    pub fn start(program: &Program, setup: &[u8]) -> io::Result<Self> {
        let ((its_input, mut input), (output, its_output), (errors, its_errors)) =
            (io::pipe()?, io::pipe()?, io::pipe()?);
        input.write_all(setup)?;
        fcntl(&input, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        Ok(Self {
            keeper: Keeper::start(program, [its_input.into(), its_output.into(), its_errors.into()])?,
            program: program.clone(),
            input,
            output,
            errors: Some(errors),
            unsent: VecDeque::new(),
            received_bytes: 0,
            error_bytes: 0,
            allowance: 0,
        })
    }

    /// Says whether standard output and standard error can be read without blocking.
    fn wait(&self, milliseconds: u8) -> [bool; 2] {
        let mut pipes = vec![PollFd::new(self.output.as_fd(), PollFlags::POLLIN)];
        pipes.extend(self.errors.as_ref().map(|errors| PollFd::new(errors.as_fd(), PollFlags::POLLIN)));
        if !self.unsent.is_empty() {
            pipes.push(PollFd::new(self.input.as_fd(), PollFlags::POLLOUT));
        }
        // An interrupted poll reports nothing, and the caller comes back.
        let _ = poll(&mut pipes, milliseconds);
        let is_ready = |index: usize| pipes[index].any() == Some(true);
        [is_ready(0), self.errors.is_some() && is_ready(1)]
    }

    fn write_some(&mut self) {
        while let Some(next) = self.unsent.front_mut() {
            match self.input.write(next) {
                Ok(count) if count == next.len() => drop(self.unsent.pop_front()),
                Ok(count) => return next.advance(count),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => return,
                // The worker has closed its input. Its frames or its end will say why.
                Err(_) => self.unsent.clear(),
            }
        }
    }

    /// Standard error could quote the document, so it is counted and never shown.
    fn discard_errors(&mut self) {
        match self.errors.as_mut().map(|errors| errors.read(&mut [0; DEFAULT_PIPE_BYTES])) {
            Some(Ok(count @ 1..)) => self.error_bytes += count as u64,
            _ => self.errors = None,
        }
    }
}

impl Link for Pipes {
    fn allow(&mut self, bytes: u64) {
        self.allowance = bytes;
    }

    fn has_hung_up(&self) -> bool {
        poll(&mut [PollFd::new(self.output.as_fd(), PollFlags::empty())], 0u8) != Ok(0)
    }

    fn keeper(&mut self) -> Option<&mut Keeper> {
        Some(&mut self.keeper)
    }

    fn send(&mut self, bytes: Bytes) {
        if bytes.len() > DEFAULT_PIPE_BYTES {
            // The kernel may refuse, which only costs time.
            let _ = fcntl(&self.input, FcntlArg::F_SETPIPE_SZ(LARGE_PIPE_BYTES));
            let _ = fcntl(&self.output, FcntlArg::F_SETPIPE_SZ(LARGE_PIPE_BYTES));
        }
        self.unsent.push_back(bytes);
    }

    fn receive(&mut self, buffer: &mut [u8], watch: &Watch) -> Result<usize> {
        loop {
            if (watch.is_cancelled)() {
                return Err(Error::cancelled());
            }
            self.write_some();
            // Taken before the poll, so that whatever a dead worker wrote is still read.
            let is_reaped = self.keeper.has_reaped();
            let [has_output, has_errors] = self.wait(if is_reaped { 0 } else { POLL_MILLISECONDS });
            if has_errors {
                self.discard_errors();
            }
            let count = if has_output { self.output.read(buffer).unwrap_or(0) } else { 0 };
            self.received_bytes += count as u64;
            if self.received_bytes.saturating_sub(self.allowance) + self.error_bytes > watch.limits.max_output {
                return Err(Error::too_much_output(watch.limits));
            } else if count > 0 {
                return Ok(count);
            } else if has_output || is_reaped {
                return Err(ending::explain(self.keeper.cause(), &self.program, watch.limits));
            }
        }
    }
}
