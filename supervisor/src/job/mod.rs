//! Runs one job to its end on the calling thread: from a worker or the cache, through delivery, to a writer.

mod ahead;
mod attachment;
mod cached;
mod conversation;
mod deliver;
mod figure;
mod images;
mod ocr;
mod record;
mod relay;
mod run;
mod select;
mod share;
mod tree;

use docmoat_protocol::{NameHint, ParseOptions};

pub use self::record::Record;
pub use self::run::Run;
use crate::advice::Dialect;
use crate::caps::LARGEST_ATTACHED_BYTES;
use crate::delivery::{Bounds, Chunks, Idle, Json, OutputFormat, Prose, Renderer, Upload, View, WithMarkdown};
use crate::error::{ErrorCode, Result};
use crate::limits::Limits;
use crate::options::{Chunking, Images, Ocr, Options, Paging, Rendering, Searching};

#[derive(Clone)]
pub enum Work {
    Read(Paging, Bounds),
    Chunk(Chunking),
    Info,
    Search(String, Searching),
    Render(Rendering),
}

impl Work {
    pub fn read(paging: Paging) -> Self {
        Self::Read(paging, Bounds::default())
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Read(..) => "read",
            Self::Chunk(_) => "chunk",
            Self::Info => "info",
            Self::Search(..) => "search",
            Self::Render(_) => "render",
        }
    }
}

/// All of a job but the document.
#[derive(Clone)]
pub struct Job {
    pub work: Work,
    pub options: Options,
    pub view: View,
    pub limits: Limits,
}

impl Job {
    /// For a reply that is one body, in which only JSON has a place for images.
    pub fn checked(self) -> Result<Self> {
        match &self.work {
            Work::Read(paging, _) if paging.images() != Images::Off && self.view.format != Some(OutputFormat::Json) => {
                Err(ErrorCode::BadRequest
                    .error("Images come only with JSON.", "Ask for the format json, or use render."))
            }
            _ => Ok(self),
        }
    }

    /// How many bytes a rendered image may take in Base64. MCP's clients drop a larger one.
    fn room_for_image(&self) -> usize {
        if self.view.dialect == Dialect::Mcp { LARGEST_ATTACHED_BYTES } else { usize::MAX }
    }

    /// Whether its reply is JSON lines, which have no place for notes.
    pub fn is_in_lines(&self) -> bool {
        matches!(self.work, Work::Chunk(_)) && self.view.format != Some(OutputFormat::Json)
    }

    pub fn takes_ocr(&self) -> bool {
        self.options.ocr.unwrap_or_default() != Ocr::Off
            && matches!(self.work, Work::Read(..) | Work::Chunk(_) | Work::Search(..))
    }

    /// The options that it sets and that only some formats have a use for.
    fn particular_options(&self) -> Vec<Idle> {
        let wants_all_images = matches!(&self.work, Work::Read(paging, _) if paging.images == Images::All);
        let set = [
            (Idle::Images, wants_all_images),
            (Idle::ForcedOcr, self.takes_ocr() && self.options.ocr == Some(Ocr::Force)),
            (Idle::Formulas, self.view.formulas),
            (Idle::Delimiter, self.options.delimiter.is_some()),
            (Idle::Encoding, self.options.encoding.is_some()),
        ];
        set.into_iter().filter_map(|(option, is_set)| is_set.then_some(option)).collect()
    }

    fn cursor(&self) -> Option<&str> {
        match &self.work {
            Work::Read(Paging { cursor, .. }, _) | Work::Search(_, Searching { cursor, .. }) => cursor.as_deref(),
            _ => None,
        }
    }

    /// Whether its caller takes a piece and follows the cursor.
    fn is_paged(&self) -> bool {
        let Work::Read(paging, bounds) = &self.work else { return false };
        !bounds.is_only_piece && paging.max_chars.or(paging.max_blocks).or(bounds.max_sections).is_some()
    }

    /// Whether the reply is likely to hold the document's hash, itself or within a cursor.
    fn shows_hash(&self) -> bool {
        let is_paged = matches!(&self.work, Work::Read(paging, _) if paging.max_chars.or(paging.max_blocks).is_some());
        is_paged || matches!(self.work, Work::Search(..)) || self.view.format == Some(OutputFormat::Json)
    }

    /// The renderer that the view asks for.
    pub fn renderer(&self) -> Renderer {
        match (self.view.format, &self.work) {
            (_, Work::Chunk(chunking)) => Box::new(Chunks::new(chunking.clone(), self.view)),
            (Some(OutputFormat::Json), Work::Read(..)) if self.view.with_markdown => {
                Box::new(WithMarkdown::new(self.view, self.limits.max_output))
            }
            (Some(OutputFormat::Json), work) => Box::new(Json::new(matches!(work, Work::Info))),
            (_, Work::Info) => Box::new(Prose::for_info(self.view)),
            _ => Box::new(Prose::new(self.view)),
        }
    }
}

/// One document that workers are asked about: the one that was sent, or a file within it.
#[derive(Clone)]
struct Input {
    upload: Upload,
    options: Options,
    hint: NameHint,
}

impl Input {
    fn new(upload: &Upload, job: &Job) -> Self {
        let ocr = if job.takes_ocr() { job.options.ocr } else { None };
        let hint = job.options.name.as_deref().map_or(NameHint::None, NameHint::of);
        Self { upload: upload.clone(), options: Options { ocr, ..job.options.clone() }, hint }
    }

    fn for_parser(&self) -> ParseOptions {
        ParseOptions { name_hint: self.hint, ..self.options.for_parser() }
    }
}
