//! Runs one sandboxed docmoat worker per document, and delivers what it reads.
//!
//! A [`Reader`] starts the `docmoat` executable for each document, so this crate links no parser, and no byte of a
//! document is parsed in the process that embeds it.
//!
//! ```no_run
//! use docmoat_supervisor::{Options, Paging, Reader, Settings};
//!
//! # async fn example(upload: Vec<u8>) -> Result<(), docmoat_supervisor::Error> {
//! let reader = Reader::new(Settings::new("/usr/bin/docmoat"));
//! reader.check().await?;
//! let mut paging = Paging::default();
//! paging.max_chars = std::num::NonZero::new(16_000);
//! let piece = reader.markdown(upload, &Options::default(), &paging).await?;
//! println!("{}", piece.text);
//! # Ok(())
//! # }
//! ```
#![warn(missing_docs)]

#[allow(missing_docs)]
mod advice;
mod cache;
mod caps;
#[allow(missing_docs)]
mod check;
#[allow(missing_docs)]
mod delivery;
mod error;
mod image;
#[allow(missing_docs)]
mod job;
mod limits;
mod models;
mod options;
#[allow(missing_docs)]
mod process;
mod reader;
mod reading;

pub use error::{Error, ErrorCode};
pub use image::Image;
pub use limits::Limits;
pub use models::OcrModels;
pub use options::{
    AttachmentNumber, Attachments, CellRange, Chunking, Concealed, ImageFormat, Images, Ocr, Options, Paging, Region,
    Rendering, Revisions, Searching, Sections, TokenCounter,
};
pub use reader::{Reader, Settings};
pub use reading::*;

/// For `docmoat-cli` alone, as are the hidden methods of the types above. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::advice::Dialect;
    pub use crate::caps::{DEFAULT_CACHE_BYTES, LONGEST_TIMEOUT, MOST_WORKERS};
    pub use crate::check::Sample;
    pub use crate::delivery::{
        Bounds, Entry, FENCE_CLOSE, FENCE_OPEN, Head, MORE_FOLLOWS, Outline, OutputFormat, PARTIAL_LINE, Prose, Render,
        Summary, Upload, View, match_lines, more_line,
    };
    pub use crate::error::Result;
    pub use crate::job::{Job, Record, Work};
    pub use crate::process::{Program, Script, default_workers, kill_all_and_die};
    pub use crate::reader::{Reply, Rest, Slot};
}
