//! A place in a reading, with all that the next piece must know of the ones before. It holds no text and opens nothing.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use docmoat_protocol::{Contents, Format, ParseOptions, codec};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Selection, Upload};
use crate::error::{Error, ErrorCode};

/// Names the layout, and keeps a cursor from starting with the dash of a flag.
const PREFIX: char = 'c';
const CHECKSUM_BYTES: usize = 4;
const LONGEST: usize = 800;

/// A digest of the bytes, the options and the parser version.
pub type Binding = [u8; 16];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    pub binding: Binding,
    /// Bound in place of the file's name, which matters only where it changes this.
    pub format: Format,
    /// The part that the first request asked for, unless that is the whole.
    pub selection: Option<Selection>,
    /// The steps to the attachment that the place is in.
    pub attachment: Vec<u32>,
    /// How many of those an earlier piece has shown.
    pub announced: u8,
    pub section: u32,
    /// From 0, within the section.
    pub block: u32,
    /// Bytes of that block's text.
    pub offset: u32,
    /// The block that heads the table at this place.
    pub header: Option<u32>,
    /// How many figures the sections before this one have, where a piece so far has shown that.
    pub figures_before: Option<u32>,
    /// Something before this place was not extracted.
    pub after_loss: bool,
    /// Something before this place was not delivered.
    pub after_gap: bool,
}

pub fn binding(upload: &Upload, options: &ParseOptions, contents: Option<Contents>, parser_version: &str) -> Binding {
    let mut bound = Vec::new();
    codec::encode(&(upload.sha256(), options, contents, parser_version), &mut bound);
    let digest = Sha256::digest(bound);
    std::array::from_fn(|index| digest[index])
}

impl Cursor {
    pub fn encode(&self) -> String {
        let mut bytes = Vec::new();
        codec::encode(self, &mut bytes);
        bytes.drain(..codec::HEADER_BYTES);
        let checksum = Sha256::digest(&bytes);
        bytes.extend(&checksum[..CHECKSUM_BYTES]);
        format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(bytes))
    }

    pub fn decode(text: &str) -> Option<Self> {
        let bytes = URL_SAFE_NO_PAD.decode(text.trim().strip_prefix(PREFIX).filter(|it| it.len() <= LONGEST)?).ok()?;
        let (payload, checksum) = bytes.split_last_chunk::<CHECKSUM_BYTES>()?;
        let cursor: Self = Sha256::digest(payload).starts_with(checksum).then(|| codec::decode(payload).ok())??;
        let is_in_range =
            cursor.section > 0 && cursor.selection.as_ref().is_none_or(|own| own.is_valid(cursor.section));
        let steps = &cursor.attachment;
        let is_in_tree =
            !steps.contains(&0) && (steps.is_empty() || cursor.selection.as_ref().is_none_or(Selection::is_whole));
        (is_in_range && is_in_tree && usize::from(cursor.announced) <= steps.len()).then_some(cursor)
    }

    pub fn damaged() -> Error {
        ErrorCode::BadRequest
            .error("The cursor is damaged.", "Pass it exactly as it was given, or read again without a cursor.")
    }

    pub fn stale() -> Error {
        ErrorCode::StaleCursor.error(
            "The cursor is from other bytes, other options or another parser version.",
            "Send the same file with the same options, or read again without a cursor.",
        )
    }
}
