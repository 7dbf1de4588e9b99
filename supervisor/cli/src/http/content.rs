//! A response's body.

use std::io::{self, Read};
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use docmoat_supervisor::internal::{Rest, Slot};
use hyper::body::{Body, Frame, SizeHint};

/// A larger reply keeps its slot until it is sent, so that slow readers cannot pile up memory.
const LARGEST_WITHOUT_SLOT: usize = 128 << 10;

#[derive(Default)]
pub struct Content {
    next: Bytes,
    rest: Option<(Rest, Slot)>,
}

struct HoldingSlot(Vec<u8>, #[expect(dead_code, reason = "it is only held")] Slot);

impl AsRef<[u8]> for HoldingSlot {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Content {
    pub fn of(bytes: impl Into<Bytes>) -> Self {
        Self { next: bytes.into(), rest: None }
    }

    pub fn of_job(start: Vec<u8>, rest: Option<Rest>, slot: Slot) -> Self {
        match rest {
            Some(rest) => Self { next: start.into(), rest: Some((rest, slot)) },
            None if start.len() > LARGEST_WITHOUT_SLOT => Self::of(Bytes::from_owner(HoldingSlot(start, slot))),
            None => Self::of(start),
        }
    }

    fn size(&self) -> u64 {
        self.next.len() as u64 + self.rest.as_ref().map_or(0, |(rest, _)| rest.size)
    }

    fn take(&mut self) -> io::Result<Bytes> {
        let Some((rest, _)) = self.rest.as_mut().filter(|_| self.next.is_empty()) else {
            return Ok(std::mem::take(&mut self.next));
        };
        let mut piece = vec![0; rest.size.min(LARGEST_WITHOUT_SLOT as u64) as usize];
        rest.bytes.read_exact(&mut piece)?;
        rest.size -= piece.len() as u64;
        Ok(piece.into())
    }
}

impl Body for Content {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        Poll::Ready((!self.is_end_stream()).then(|| self.take().map(Frame::data)))
    }

    fn is_end_stream(&self) -> bool {
        self.size() == 0
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.size())
    }
}
