//! Turns checked frames into what a caller gets: a piece of a reading, a document's facts, or matches.
//! Nothing here does input or output beyond one writer, so it can be fuzzed without a process.

mod anchors;
mod attachments;
mod chunks;
mod context;
mod cursor;
mod fold;
mod json;
mod narrowing;
mod no_text;
mod notes;
mod outline;
mod pager;
mod prose;
mod search;
mod selection;
mod values;
mod walk;
mod with_markdown;

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::thread;

use bytes::Bytes;
use docmoat_protocol::{Block, Document, Frame, OutlineEntry, Section, Status};
use sha2::{Digest, Sha256};

pub use self::anchors::{noun, place_in};
pub use self::attachments::Entry;
pub use self::chunks::Chunks;
pub use self::fold::{folded, is_unspaced};
pub use self::json::Json;
pub use self::narrowing::Narrowing;
pub use self::notes::{Circumstances, Idle, Notes, Scope};
pub use self::outline::Outline;
pub use self::pager::{Bounds, Pager};
pub use self::prose::Prose;
pub use self::prose::frame::{FENCE_CLOSE, FENCE_OPEN, MORE_FOLLOWS, PARTIAL_LINE, match_lines, more_line};
pub use self::search::Search;
pub use self::selection::Selection;
pub use self::values::Values;
pub use self::walk::{Plan, Walk, selection_in};
pub use self::with_markdown::WithMarkdown;
use crate::advice::Dialect;
use crate::error::{Error, Result};
use crate::image::Image;
use crate::reading::{Attachment, Delivered, Extracted, Limitation, Match};

/// Hashing less than this takes no longer than starting a thread.
const WORTH_A_THREAD_BYTES: usize = 128 << 10;

/// The bytes that were sent, which the supervisor only counts and hashes.
#[derive(Clone)]
pub struct Upload {
    pub bytes: Bytes,
    sha256: Arc<OnceLock<[u8; 32]>>,
}

impl From<Bytes> for Upload {
    fn from(bytes: Bytes) -> Self {
        Self::new(bytes)
    }
}

impl Upload {
    pub fn new(bytes: Bytes) -> Self {
        Self { bytes, sha256: Arc::default() }
    }

    /// Starts on the hash while a worker parses. If no thread is to be had, it is worked out when needed.
    pub fn hash_ahead(&self) {
        if self.bytes.len() >= WORTH_A_THREAD_BYTES && self.sha256.get().is_none() {
            let upload = self.clone();
            let _ = thread::Builder::new().spawn(move || *upload.sha256());
        }
    }

    /// Worked out when first needed: a whole read as Markdown never needs it.
    pub fn sha256(&self) -> &[u8; 32] {
        self.sha256.get_or_init(|| Sha256::digest(&self.bytes).into())
    }

    pub fn sha256_hex(&self) -> String {
        self.sha256().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum OutputFormat {
    #[default]
    Markdown,
    Text,
    Json,
}

/// How a reply looks.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
pub struct View {
    /// The form of the reply [default: markdown; over HTTP, json]
    #[cfg_attr(feature = "clap", arg(long, value_enum))]
    pub format: Option<OutputFormat>,
    /// Give the content alone, with no header, markers or notes
    #[cfg_attr(feature = "clap", arg(long))]
    pub bare: bool,
    /// Wrap the content in a block marked untrusted, which the document cannot close
    #[cfg_attr(feature = "clap", arg(long))]
    pub fence: bool,
    /// In Markdown and text, show each cell's formula beside its value
    #[cfg_attr(feature = "clap", arg(long))]
    pub formulas: bool,
    /// A reading in JSON holds its Markdown too.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub with_markdown: bool,
    #[cfg_attr(feature = "clap", arg(skip))]
    pub dialect: Dialect,
}

#[derive(Clone, Copy)]
pub enum Event<'f> {
    /// A checked frame, with its bytes unless it comes from the cache.
    Frame(&'f Frame, &'f [u8]),
    /// No frame is at hand for now.
    Pause,
    /// An attachment starts. Its sections and limitations follow, and then its own attachments.
    Enter(&'f Arc<Entry>),
    /// The attachment at hand cannot be read further. If there is none, the document's other attachments cannot.
    Failed(&'f Error),
    Leave,
}

/// Takes a worker's frames, from `Ready` on.
pub trait Consumer {
    /// Breaks when it has all that it needs.
    fn take(&mut self, event: Event) -> Result<ControlFlow<()>>;
    /// Passes over as many of the next `available` blocks as it has no use for, and gives their number.
    fn skip(&mut self, available: u32) -> u32;
}

/// What is known of a reading before its first section.
pub struct Head<'a> {
    pub upload: &'a Upload,
    pub name: Option<&'a str>,
    pub document: &'a Document,
    pub parser_version: &'a str,
    /// The first section in this reply, and the last if that is known yet.
    pub shown: (u32, Option<u32>),
    /// Only a part of those sections was asked for.
    pub is_narrow: bool,
    /// The attachment in which the reply starts.
    pub start: Option<String>,
}

/// What is known of a reply once it is whole.
#[derive(Clone, Debug)]
pub struct Summary {
    pub document: Document,
    /// The first and last of its own sections.
    pub shown: (u32, u32),
    /// Only a part of those was asked for.
    pub is_narrow: bool,
    pub attachments: Vec<Attachment>,
    pub notes: Vec<Limitation>,
    pub extracted: Extracted,
    pub delivered: Delivered,
    pub next_cursor: Option<String>,
    pub images: Vec<Image>,
}

pub type Renderer = Box<dyn Render + Send>;

/// Writes a reading in one form. The opening comes last in time, since it may state what was shown.
pub trait Render {
    /// Comes before all else.
    fn source(&mut self, _upload: &Upload) {}
    fn opening(&mut self, head: &Head, out: &mut Vec<u8>);
    fn outline(&mut self, _entry: &OutlineEntry, _out: &mut Vec<u8>) {}
    /// The sections from here on are this attachment's. An earlier reply has started it if it `is_resumed`.
    fn attachment(&mut self, entry: &Entry, is_resumed: bool, out: &mut Vec<u8>);
    fn section(&mut self, section: &Section, document: &Document, out: &mut Vec<u8>);
    /// The next row goes on with a table whose start an earlier reply held.
    fn resume_table(&mut self, _header: Option<&Block>, _out: &mut Vec<u8>) {}
    fn block(&mut self, block: &Block, out: &mut Vec<u8>);
    fn section_end(&mut self, _status: Status, _out: &mut Vec<u8>) {}
    fn closing(&mut self, outcome: std::result::Result<&Summary, &Error>, out: &mut Vec<u8>);
    /// The whole reply to a search, in place of all the above.
    fn matches(&mut self, _head: &Head, _matches: Vec<Match>, _summary: &Summary, _out: &mut Vec<u8>) {}
}
