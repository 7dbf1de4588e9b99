//! A reply that is held whole, so that a late failure can still be its status.

use std::io::{self, Cursor, Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

use crate::caps::LARGEST_PLAIN_REPLY_BYTES;
use crate::error::Error;
use crate::limits::Limits;

pub(super) struct Held<'a> {
    start: Vec<u8>,
    /// A table's JSON is many times its text, and nearly all of that repeats.
    rest: Option<DeflateEncoder<Vec<u8>>>,
    may_compress: bool,
    limits: &'a Limits,
}

/// The end of a large reply, to be unpacked as it is sent.
#[doc(hidden)]
pub struct Rest {
    pub size: u64,
    pub bytes: Box<dyn Read + Send>,
}

impl<'a> Held<'a> {
    pub fn new(limits: &'a Limits, may_compress: bool) -> Self {
        Self { start: Vec::new(), rest: None, may_compress, limits }
    }

    pub fn finish(self) -> io::Result<(Vec<u8>, Option<Rest>)> {
        let Some(rest) = self.rest else { return Ok((self.start, None)) };
        let (size, packed) = (rest.total_in(), rest.finish()?);
        Ok((self.start, Some(Rest { size, bytes: Box::new(DeflateDecoder::new(Cursor::new(packed))) })))
    }
}

impl Write for Held<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const MOST_AT_ONCE: usize = 1 << 20;
        let bytes = &bytes[..bytes.len().min(MOST_AT_ONCE)];
        let held = self.start.len() + self.rest.as_ref().map_or(0, |rest| rest.get_ref().len());
        if (held + bytes.len()) as u64 > self.limits.max_output {
            Err(io::Error::other(Error::too_much_output(self.limits)))
        } else if self.may_compress && held >= LARGEST_PLAIN_REPLY_BYTES {
            self.rest.get_or_insert_with(|| DeflateEncoder::new(Vec::new(), Compression::fast())).write(bytes)
        } else {
            self.start.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
