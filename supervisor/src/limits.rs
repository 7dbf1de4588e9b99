//! What one job may use.

use std::time::Duration;

use bytesize::{ByteSize, GIB, MIB};
use docmoat_protocol::ParseLimits;

use crate::caps::{DEEPEST_NESTING, LONGEST_TIMEOUT};

/// What one job may use, attachments included. Start from [`Limits::default`] or [`Limits::strict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes of document.
    pub max_input: u64,
    /// Bytes that the worker may send, and bytes of a reply that is held in memory.
    pub max_output: u64,
    /// Bytes of the worker's address space.
    pub max_memory: u64,
    /// Wall-clock time: of the job apart from OCR, and of each worker for OCR.
    pub timeout: Duration,
    /// The time after which a job starts no more OCR.
    pub ocr_timeout: Duration,
    /// Pages, sheets or slides.
    pub max_sections: u32,
    /// Entries in an archive, and attachments in all.
    pub max_entries: u32,
    /// Bytes that a document may decompress to.
    pub max_expansion: u64,
    /// Levels of nesting in XML.
    pub max_depth: u32,
    /// Pixels that a picture may declare.
    pub max_pixels: u32,
    /// Levels of attachments within attachments, up to 32.
    pub max_nesting: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_input: 100 * MIB,
            max_output: 256 * MIB,
            max_memory: 512 * MIB,
            timeout: Duration::from_secs(45),
            ocr_timeout: Duration::from_secs(1_800),
            max_sections: 10_000,
            max_entries: 20_000,
            max_expansion: GIB,
            max_depth: 256,
            max_pixels: 128_000_000,
            max_nesting: 8,
        }
    }
}

impl Limits {
    /// Limits for a small machine, or for uploads that are expected to be small.
    pub fn strict() -> Self {
        Self {
            max_input: 8 * MIB,
            max_output: 4 * MIB,
            max_memory: 256 * MIB,
            ocr_timeout: Duration::from_secs(120),
            max_sections: 500,
            max_entries: 2_000,
            max_expansion: 32 * MIB,
            max_depth: 128,
            max_pixels: 52_000_000,
            ..Self::default()
        }
    }

    pub(crate) fn for_parser(&self) -> ParseLimits {
        ParseLimits {
            sections: self.max_sections,
            entries: self.max_entries,
            expansion_bytes: self.max_expansion,
            depth: self.max_depth,
            pixels: self.max_pixels.into(),
            attachment_bytes: self.max_input,
        }
    }

    pub(crate) fn nesting(&self) -> usize {
        self.max_nesting.min(DEEPEST_NESTING) as usize
    }

    /// The longest that a job can take.
    #[doc(hidden)]
    pub fn total_time(&self) -> Duration {
        2 * self.wall_clock() + self.ocr_timeout.min(LONGEST_TIMEOUT)
    }

    pub(crate) fn wall_clock(&self) -> Duration {
        self.timeout.min(LONGEST_TIMEOUT)
    }
}

pub fn size(bytes: u64) -> String {
    ByteSize(bytes).to_string().replace(".0 ", " ")
}
