//! Hands the files within a document to the supervisor, which gives each to a worker of its own.

mod objects;
mod wrapper;

use std::io::Read;

use docmoat_protocol::{Attachment, Contents, Damage, Failure, Frame, Handover, Limit, LimitationCode, Standing};

pub use self::objects::Objects;
use crate::member::{Content, Member};
use crate::sink::Sink;
use crate::{Job, Result, Stop, panics};

const PIECE_BYTES: u64 = 128 << 10;

/// Counts the attachments that a reader offers, and sends those that the request asks for.
pub struct Outbox<'s, 'a> {
    sink: &'s mut Sink<'a>,
    wanted: Handover,
    count: u32,
}

impl<'s, 'a> Outbox<'s, 'a> {
    pub(crate) fn new(sink: &'s mut Sink<'a>, wanted: Handover) -> Self {
        Self { sink, wanted, count: 0 }
    }

    pub fn job(&self) -> &'a Job<'a> {
        self.sink.job
    }

    /// Whether the request names one attachment.
    pub fn wants_one(&self) -> bool {
        self.wanted.contents == Contents::One
    }

    /// Reports what concerns the attachments as a whole.
    pub fn limitation(&mut self, code: LimitationCode) -> Result {
        self.sink.limitation(code)
    }

    /// Takes the next attachment. `open` runs only if it is wanted, and its failure or panic is that attachment's alone.
    pub fn offer<'m>(&mut self, open: impl FnOnce() -> Result<Member<'m>>) -> Result {
        self.offer_about(open, |_| {})
    }

    fn offer_about<'m>(
        &mut self,
        open: impl FnOnce() -> Result<Member<'m>>,
        describe: impl FnOnce(&mut Attachment),
    ) -> Result {
        self.count += 1;
        if self.count > self.job().limits.entries {
            return Err(Limit::Entries.into());
        } else if self.count < self.wanted.first {
            return Ok(());
        }
        self.sink.report_expansion()?;
        // What is done must not wait for an attachment that is slow, or be lost with one that takes all memory.
        self.sink.flush()?;
        let Member { mut about, content } =
            Member::or_lost(self.job().peek(|| panics::contain(open)).unwrap_or(Err(Damage::Structure.into())));
        describe(&mut about);
        let (size, takes_bytes) = (about.bytes, self.wanted.takes_bytes(about.standing));
        self.sink.send(&Frame::Attachment(about))?;
        let failure = if takes_bytes { self.send_content(size, content)? } else { None };
        self.sink.send(&Frame::AttachmentEnd(failure))?;
        if self.wants_one() { Err(Stop::Answered) } else { Ok(()) }
    }

    fn send_content(&mut self, size: Option<u64>, content: Content) -> Result<Option<Failure>> {
        let (job, too_large) = (self.job(), Some(Failure::LimitExceeded(Limit::Input)));
        let (mut stream, flaw) = match content {
            Content::Lost(failure) => return Ok(Some(failure)),
            _ if size.is_some_and(|size| size > job.limits.attachment_bytes) => return Ok(too_large),
            Content::Whole(bytes) => {
                job.expand(bytes.len() as u64)?;
                return self.sink.send_bytes(&bytes).map(|()| None);
            }
            Content::Stream(stream, flaw) => (stream, flaw),
        };
        let (mut sent, most) = (0, size.unwrap_or(job.limits.attachment_bytes));
        loop {
            let mut piece = Vec::with_capacity((most - sent).min(PIECE_BYTES) as usize);
            let outcome = panics::contain(|| stream.by_ref().take(PIECE_BYTES).read_to_end(&mut piece));
            job.expand(piece.len() as u64)?;
            sent += piece.len() as u64;
            return Ok(match outcome {
                None | Some(Err(_)) => Some(flaw),
                _ if sent > most => size.map_or(too_large, |_| Some(flaw)),
                Some(Ok(0)) => size.filter(|&size| sent < size).map(|_| Failure::Malformed(Damage::Truncated)),
                Some(Ok(_)) => {
                    self.sink.send(&Frame::Bytes(piece))?;
                    continue;
                }
            });
        }
    }

    /// Takes one that a person cannot reach. These must come after all others.
    pub fn offer_concealed<'m>(&mut self, open: impl FnOnce() -> Result<Member<'m>>) -> Result {
        if self.job().options.include_concealed {
            self.offer_about(open, |about| about.standing = Standing::Concealed)
        } else {
            self.limitation(LimitationCode::ConcealedTextWithheld)
        }
    }

    pub(crate) fn finish(self) -> Result {
        if self.wants_one() { Err(Failure::NoSuchAttachment { attachment_count: self.count }.into()) } else { Ok(()) }
    }
}
