//! A part's bytes as text, a piece at a time.

use docmoat_protocol::{Damage, Failure};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::tree;
use crate::container::Stream;
use crate::{Job, Result};

const DECLARATION_BYTES: usize = 256;
const PIECE_BYTES: usize = 64 << 10;
/// Writers that build the text in memory declare UTF-16 whatever they save, so the bytes decide among these.
const ACCEPTED_LABELS: [&str; 7] = ["utf-8", "utf8", "utf-16", "utf-16le", "utf-16be", "us-ascii", "ascii"];

pub struct Input<'a> {
    source: Source<'a>,
    /// Read and not yet decoded.
    piece: Vec<u8>,
    decoder: Decoder,
    is_at_start: bool,
}

enum Source<'a> {
    Stream(Box<Stream<'a>>),
    Bytes(&'a [u8]),
}

impl Source<'_> {
    fn fill(&mut self, out: &mut Vec<u8>) -> Result<bool> {
        match self {
            Self::Stream(stream) => stream.fill(out),
            Self::Bytes(bytes) => {
                let piece = bytes.split_off(..bytes.len().min(PIECE_BYTES)).unwrap_or_default();
                out.extend_from_slice(piece);
                Ok(!piece.is_empty())
            }
        }
    }
}

impl<'a> Input<'a> {
    pub fn from_stream(stream: Stream<'a>) -> Result<Self> {
        Self::new(Source::Stream(Box::new(stream)))
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        Self::new(Source::Bytes(bytes))
    }

    fn new(mut source: Source<'a>) -> Result<Self> {
        let mut piece = Vec::new();
        source.fill(&mut piece)?;
        let decoder = encoding(&piece).ok_or(Damage::XmlEncoding)?.new_decoder_with_bom_removal();
        Ok(Self { source, piece, decoder, is_at_start: true })
    }

    /// Appends the next piece to `out`, or gives `false` at the end.
    pub fn fill(&mut self, out: &mut String) -> Result<bool> {
        if self.piece.is_empty() && !self.source.fill(&mut self.piece)? {
            return Ok(false);
        }
        let room = self.decoder.max_utf8_buffer_length_without_replacement(self.piece.len());
        let mut text = String::with_capacity(room.unwrap_or_default());
        let (outcome, _) = self.decoder.decode_to_string_without_replacement(&self.piece, &mut text, false);
        self.piece.clear();
        if std::mem::take(&mut self.is_at_start) && !declares_accepted_encoding(&text) {
            return Err(Damage::XmlEncoding.into());
        }
        if outcome != DecoderResult::InputEmpty {
            return Err(Damage::Xml.into());
        }
        if out.is_empty() {
            *out = text;
        } else {
            out.push_str(&text);
        }
        Ok(true)
    }
}

/// What the first bytes say, or `None` for UTF-32 and EBCDIC.
fn encoding(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0, 0, ..] | [_, _, 0, 0, ..] | [0x4C, 0x6F, 0xA7, 0x94, ..] => None,
        [0xFF, 0xFE, ..] | [_, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, ..] => Some(UTF_16BE),
        _ => Some(UTF_8),
    }
}

fn declared_labels(text: &str) -> impl Iterator<Item = &str> {
    let declaration = text.trim_start().strip_prefix("<?xml").and_then(|rest| rest.split(['?', '>']).next());
    tree::attributes(declaration.unwrap_or_default()).filter(|(name, _)| *name == "encoding").map(|(_, label)| label)
}

fn declares_accepted_encoding(text: &str) -> bool {
    declared_labels(text).all(|label| ACCEPTED_LABELS.iter().any(|accepted| accepted.eq_ignore_ascii_case(label)))
}

/// A whole file of XML in whatever encoding it declares, as UTF-8 that declares none.
pub fn as_utf8(bytes: &[u8], job: &Job) -> Result<String> {
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(DECLARATION_BYTES)]);
    let label = declared_labels(&opening).find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    let decoded = job.decode(bytes, label.map(Encoding::output_encoding));
    if decoded.has_stray_bytes {
        return Err(Failure::UnknownEncoding.into());
    }
    let text = decoded.text.trim_start();
    Ok(text.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>")).map_or(text, |split| split.1).to_owned())
}
