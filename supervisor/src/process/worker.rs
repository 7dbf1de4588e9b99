//! One worker as a source of frames.

use std::time::Instant;

use bytes::Bytes;
use docmoat_protocol::{Failure, Frame, Ready, Request, Setup, Violation, codec};

use super::pipes::Pipes;
use super::{Clock, Link, Program, Watch, ending};
use crate::error::{Error, Result};

const FIRST_BUFFER_BYTES: usize = 8 << 10;
/// The buffer grows to this while reads fill it, and beyond only for a frame that needs more.
const BUSY_BUFFER_BYTES: usize = 256 << 10;

pub struct Worker {
    pub link: Box<dyn Link>,
    /// The one that its deadline is by, unless that is real time.
    pub clock: Option<Clock>,
    buffer: Vec<u8>,
    /// The part of `buffer` that is read and not yet decoded.
    unread: std::ops::Range<usize>,
    /// What ended it while it ran ahead. It comes after the frames before it.
    failure: Option<Error>,
}

impl Worker {
    /// Starts a worker, which locks itself down meanwhile.
    pub fn start(program: &Program, setup: &Setup) -> Result<Self> {
        Pipes::start(program, &frame_of(setup)).map(Self::over).map_err(|error| ending::not_started(&error, program))
    }

    pub fn over(link: impl Link + 'static) -> Self {
        Self { link: Box::new(link), clock: None, buffer: vec![0; FIRST_BUFFER_BYTES], unread: 0..0, failure: None }
    }

    /// Starts the clock, and waits until the worker is locked down.
    pub fn ready(&mut self, watch: &Watch) -> Result<Ready> {
        let is_version = |text: &str| {
            (1..=docmoat_protocol::caps::PARSER_VERSION_BYTES).contains(&text.len())
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".+-_".contains(&byte))
        };
        match self.next_frame(watch)? {
            Frame::Ready(ready) if is_version(&ready.parser_version) => Ok(ready),
            Frame::Failure(failure @ (Failure::Version(_) | Failure::SandboxUnavailable { .. })) => {
                Err(Error::from_failure(failure, watch.limits))
            }
            _ => Err(Violation("its first frame is not a valid Ready").into()),
        }
    }

    /// Queues the request and the bytes that it announces. They go as the worker takes them.
    pub fn send<'a>(&mut self, request: &Request, announced: impl Iterator<Item = &'a Bytes>) {
        self.link.send(frame_of(request).into());
        announced.for_each(|bytes| self.link.send(bytes.clone()));
    }

    /// Starts the clock, and waits for one frame.
    pub fn next_frame(&mut self, watch: &Watch) -> Result<Frame> {
        self.set_deadline(watch.deadline);
        loop {
            match self.buffered_frame()? {
                Some((frame, _)) => return Ok(frame),
                None => self.receive(watch)?,
            }
        }
    }

    pub fn set_deadline(&mut self, deadline: Instant) {
        if let Some(keeper) = self.link.keeper() {
            keeper.set_deadline(deadline, self.clock.clone());
        }
    }

    /// Takes in frames for later, until `watch` cancels or they come to `most_bytes`. Says whether no more will come.
    pub fn run_ahead(&mut self, most_bytes: usize, watch: &Watch) -> bool {
        let mut skimmed = 0;
        while self.unread.len() < most_bytes {
            match codec::skim(&self.buffer[self.unread.clone()][skimmed..]) {
                Ok(Some((size, false))) => skimmed += size,
                Ok(Some((_, true))) | Err(_) => return true,
                Ok(None) => match self.receive(watch) {
                    Ok(()) => {}
                    Err(error) if error == Error::cancelled() => return false,
                    Err(error) => {
                        self.failure = Some(error);
                        return true;
                    }
                },
            }
        }
        false
    }

    /// The next frame with its bytes, if all of it has arrived.
    pub fn buffered_frame(&mut self) -> Result<Option<(Frame, &[u8])>> {
        let unread = &self.buffer[self.unread.clone()];
        Ok(codec::next(unread)?.map(|(frame, size)| {
            self.unread.start += size;
            (frame, &unread[..size])
        }))
    }

    /// Waits until more bytes have arrived.
    pub fn receive(&mut self, watch: &Watch) -> Result {
        if let Some(error) = self.failure.take() {
            return Err(error);
        }
        let was_full = self.unread.end == self.buffer.len();
        // A large frame that comes a byte at a time is moved once, not once for each byte.
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
        // The codec refuses a frame over 1 MiB, so this stops at 2 MiB unless the worker runs ahead.
        if was_full && (self.buffer.len() < BUSY_BUFFER_BYTES || self.unread.end == self.buffer.len()) {
            self.buffer.resize(2 * self.buffer.len(), 0);
        }
        self.unread.end += self.link.receive(&mut self.buffer[self.unread.end..], watch)?;
        Ok(())
    }
}

pub fn frame_of(value: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    codec::encode(value, &mut bytes);
    bytes
}
