//! The one way in, for gateways that embed docmoat and for its own command line and servers.

mod held;
mod jobs;

use std::path::PathBuf;
use std::sync::Arc;

pub use self::held::Rest;
use self::jobs::Shared;
pub use self::jobs::{Reply, Slot};
use crate::advice::Dialect;
use crate::caps::DEFAULT_CACHE_BYTES;
use crate::delivery::{OutputFormat, Summary, Upload, Values, View};
use crate::error::{Error, Result};
use crate::job::{Job, Run, Work};
use crate::limits::Limits;
use crate::models::OcrModels;
use crate::options::{Chunking, Ocr, Options, Paging, Rendering, Searching};
use crate::process::{Program, default_workers};
use crate::reading::{Chunked, Coverage, Findings, Info, Markdown, Reading, Rendered};

/// How to set up a [`Reader`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// What each job may use.
    pub limits: Limits,
    /// How many documents are read at once, up to 256. The default is one for each core, and at least 2.
    pub workers: usize,
    /// Bytes of memory for readings that are being paged through. 0 turns the cache off.
    pub cache_size: u64,
    /// Run on seccomp alone where the kernel has no Landlock.
    pub allow_no_landlock: bool,
    /// For a job whose options do not say. The default is `Auto`, which without models is as `Off`.
    pub ocr: Ocr,
    /// The default is those of `docmoat models install`, if it has been run. Without any, a job that asks for OCR fails.
    pub ocr_models: Option<OcrModels>,
    program: Program,
}

impl Settings {
    /// The defaults, with the `docmoat` executable to start for each document.
    pub fn new(executable: impl Into<PathBuf>) -> Self {
        Self::with(Program::At(executable.into()), default_workers())
    }

    #[doc(hidden)]
    pub fn with(program: Program, workers: usize) -> Self {
        Self {
            limits: Limits::default(),
            workers,
            cache_size: DEFAULT_CACHE_BYTES,
            allow_no_landlock: false,
            ocr: Ocr::Auto,
            ocr_models: OcrModels::installed(),
            program,
        }
    }
}

/// Reads documents, each in a fresh sandboxed worker. Clones share the workers and the cache.
///
/// Its methods need a tokio runtime, and wait for a free worker. Dropping a method's future kills its worker.
#[derive(Clone)]
pub struct Reader(Arc<Shared>);

impl Reader {
    /// Starts the waiting workers. It does not prove the sandbox, but no document is parsed without one.
    pub fn new(settings: Settings) -> Self {
        let reader = Self::idle(settings, None, None);
        reader.refill();
        reader
    }

    /// A piece of a document as blocks, or all of it.
    pub async fn read(&self, document: impl Into<Vec<u8>>, options: &Options, paging: &Paging) -> Result<Reading> {
        let (values, summary) = self.values(Work::read(paging.clone()), document.into(), options).await?;
        let Summary { attachments, notes, extracted, delivered, next_cursor, images, .. } = summary;
        let Values { document, parser_version, sections, .. } = values;
        let (document, coverage) = (document.ok_or_else(Error::internal)?, Coverage { extracted, delivered });
        Ok(Reading {
            document,
            parser_version,
            sections,
            attachments,
            limitations: notes,
            coverage,
            next_cursor,
            images,
        })
    }

    /// A piece of a document as Markdown for a model, with the content fenced as untrusted.
    pub async fn markdown(&self, document: impl Into<Vec<u8>>, options: &Options, paging: &Paging) -> Result<Markdown> {
        let job = self.job(Work::read(paging.clone()), options, View { fence: true, ..View::default() });
        let Reply { body, summary, .. } = self.written(job, document.into()).await?;
        let text = String::from_utf8(body).map_err(|_| Error::internal())?;
        Ok(Markdown { text, extracted: summary.extracted, next_cursor: summary.next_cursor, images: summary.images })
    }

    /// A whole document in parts that are ready to embed and to cite.
    pub async fn chunk(&self, document: impl Into<Vec<u8>>, options: &Options, chunking: &Chunking) -> Result<Chunked> {
        let view = View { format: Some(OutputFormat::Json), ..View::default() };
        let reply = self.written(self.job(Work::Chunk(chunking.clone()), options, view), document.into()).await?;
        serde_json::from_slice(&reply.body).map_err(|_| Error::internal())
    }

    /// A PDF page or a photo as an image that holds nothing but pixels.
    pub async fn render(
        &self,
        document: impl Into<Vec<u8>>,
        options: &Options,
        rendering: &Rendering,
    ) -> Result<Rendered> {
        let reply = self.written(self.job(Work::Render(*rendering), options, View::default()), document.into()).await?;
        Ok(Rendered { file: reply.body, limitations: reply.summary.notes })
    }

    /// A document's format, metadata, outline and sections.
    pub async fn info(&self, document: impl Into<Vec<u8>>, options: &Options) -> Result<Info> {
        let (Values { document, outline, sections, .. }, summary) =
            self.values(Work::Info, document.into(), options).await?;
        let (document, Summary { attachments, notes, .. }) = (document.ok_or_else(Error::internal)?, summary);
        Ok(Info { document, outline, sections, attachments, limitations: notes })
    }

    /// Where `query` occurs, whatever its letter case and line breaks.
    pub async fn search(
        &self,
        document: impl Into<Vec<u8>>,
        query: &str,
        options: &Options,
        searching: &Searching,
    ) -> Result<Findings> {
        let work = Work::Search(query.into(), searching.clone());
        let (values, Summary { notes, next_cursor, .. }) = self.values(work, document.into(), options).await?;
        Ok(Findings { matches: values.matches, complete: next_cursor.is_none(), next_cursor, limitations: notes })
    }

    /// Has locked workers try to escape, and the OCR models read a line, as `docmoat check` does. Call it at start-up to
    /// learn of a bad host or bad models at once.
    pub async fn check(&self) -> Result<()> {
        self.prove().await.map(drop)
    }

    fn job(&self, work: Work, options: &Options, view: View) -> Job {
        Job { work, options: options.clone(), view: View { dialect: Dialect::Rust, ..view }, limits: *self.limits() }
    }

    async fn written(&self, job: Job, document: Vec<u8>) -> Result<Reply> {
        self.run(self.slot().await?, job.renderer(), job, Upload::new(document.into())).await
    }

    async fn values(&self, work: Work, document: Vec<u8>, options: &Options) -> Result<(Values, Summary)> {
        let job = self.job(work, options, View { format: Some(OutputFormat::Json), ..View::default() });
        let collect = |run: &mut Run, upload: &Upload| {
            let mut values = Values { room: Some(run.job.limits.max_output), ..Values::default() };
            let summary = run.deliver(upload, &mut values, &mut std::io::sink());
            values.room.ok_or_else(|| Error::too_much_output(&run.job.limits).worded_for(Dialect::Rust))?;
            Ok((values, summary?))
        };
        self.perform(self.slot().await?, job, Upload::new(document.into()), collect).await.map(|done| done.0)
    }
}
