//! What the worker sends.

use serde::{Deserialize, Serialize};

use crate::{
    Attachment, Block, Document, Failure, Figure, FileType, Limitation, OutlineEntry, Picture, Scan, Section, Status,
};

/// The worker is locked down and waits for a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ready {
    /// The Landlock version in force, or 0 for none.
    pub landlock_abi: u32,
    /// Changes whenever a document could read differently.
    pub parser_version: String,
}

/// How a trial ended, if it did not end the worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProbeOutcome {
    Refused { errno: i32 },
    Succeeded,
}

/// `B` lets the worker send a block that it only borrows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Frame<B = Block> {
    Failure(Failure),
    Ready(Ready),
    Document(Document),
    Outline(OutlineEntry),
    Section(Section),
    Block(B),
    Limitation(Limitation),
    SectionEnd(Status),
    End,
    Probe(ProbeOutcome),
    /// The next part of an attachment, a stored picture, or a picture's pixels.
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    Picture(Picture),
    Attachment(Attachment),
    /// What the file is, where no `Document` follows to say so.
    Identified(FileType),
    Figure(Figure),
    /// With the reason, if the attachment could not be taken out whole.
    AttachmentEnd(Option<Failure>),
    /// The bytes that the document itself expanded to.
    Expanded(u64),
    Scan(Scan),
}
