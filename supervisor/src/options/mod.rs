//! What a caller may ask of a job. The command line, HTTP and the Rust API all fill these types.

mod attachments;
mod chunking;
mod pictures;
mod selection;

use std::num::{NonZeroU32, NonZeroU64};

use docmoat_protocol::{self as wire, NameHint, ParseOptions, codec};
use sha2::{Digest, Sha256};

pub use self::attachments::{AttachmentNumber, Attachments};
pub use self::chunking::{Chunking, TokenCounter};
pub use self::pictures::{ImageFormat, Images, Ocr, Region, Rendering, attached_framing};
pub(crate) use self::selection::Area;
pub use self::selection::{CellRange, Sections};

/// How to parse a document. It has no `Debug`, because it holds the password.
#[derive(Clone, Default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Options {
    /// Only these pages, sheets or slides, by number or a sheet's name: 1,3,7-9,10- or Summary
    #[cfg_attr(feature = "clap", arg(long, visible_alias = "pages", value_name = "RANGE", value_parser = Sections::parse))]
    pub sections: Option<Sections>,
    /// Only the pages that are printed with these numbers: 47, iv or 47-49
    #[cfg_attr(feature = "clap", arg(long, value_name = "LABEL"))]
    pub printed: Option<String>,
    /// Only this heading and all beneath it. Its number or some of its words will do
    #[cfg_attr(feature = "clap", arg(long, value_name = "TEXT"))]
    pub heading: Option<String>,
    /// Only these cells, as in Budget!A1:F200
    #[cfg_attr(feature = "clap", arg(long, value_name = "CELLS", value_parser = CellRange::parse))]
    pub range: Option<CellRange>,
    /// What to do with text that a person looking at the page cannot see
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t, value_name = "CHOICE"))]
    pub concealed: Concealed,
    /// Give only the main content: no running heads or page numbers, and none of a web page's menus, notices and sidebars
    #[cfg_attr(feature = "clap", arg(long))]
    pub main: bool,
    /// Whether tracked changes read as accepted, or are shown
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t, value_name = "CHOICE"))]
    pub revisions: Revisions,
    /// The encoding of text with no byte order mark, in place of UTF-8 or its own label, such as windows-1252
    #[cfg_attr(feature = "clap", arg(long, value_name = "LABEL", value_parser = parse_label))]
    pub encoding: Option<String>,
    /// The separator of a CSV file: one ASCII character, or `tab`
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHARACTER", value_parser = parse_delimiter))]
    pub delimiter: Option<u8>,
    /// The file's name, to show and as a hint where the bytes cannot tell CSV or Markdown from plain text
    #[cfg_attr(feature = "clap", arg(long))]
    pub name: Option<String>,
    /// What to do with the files within it
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t, value_name = "CHOICE"))]
    pub attachments: Attachments,
    /// Read this attachment alone, counted from 1. `nested_attachment` then counts within it
    #[cfg_attr(feature = "clap", arg(skip))]
    pub attachment: Option<NonZeroU32>,
    /// Read this attachment alone, as a document of its own: 2, or 2.1 for one within that
    #[cfg_attr(feature = "clap", arg(id = "attachment", long = "attachment", value_name = "NUMBER", value_parser = AttachmentNumber::parse))]
    pub nested_attachment: Option<AttachmentNumber>,
    /// Which pages and photos to read by OCR [default: auto where there are models, or what the server was started with]
    #[cfg_attr(feature = "clap", arg(long, env = "DOCMOAT_OCR", value_enum, value_name = "CHOICE"))]
    pub ocr: Option<Ocr>,
    /// Give the place where a photo was taken
    #[cfg_attr(feature = "clap", arg(long))]
    pub include_location: bool,
    /// The password of an encrypted document
    #[cfg_attr(feature = "clap", arg(skip))]
    pub password: Option<String>,
}

/// Which piece of a document to deliver. The default is all of it.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Paging {
    /// Stop after this many code points of text, and give a cursor
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_chars: Option<NonZeroU64>,
    /// Stop after this many blocks, and give a cursor
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_blocks: Option<NonZeroU64>,
    /// Go on from a cursor that an earlier read or search gave
    #[cfg_attr(feature = "clap", arg(long))]
    pub cursor: Option<String>,
    /// Which sections come with an image, up to 20 in a piece. It takes the JSON format
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t, value_name = "CHOICE"))]
    pub images: Images,
    /// Give the first section alone, with an enlarged image of this part of it
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,Y,W,H", value_parser = Region::parse, allow_hyphen_values = true))]
    pub region: Option<Region>,
}

/// What to look for.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Searching {
    /// Stop after this many matches, up to 1000 [default: 20]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_matches: Option<NonZeroU32>,
    /// Match a paragraph or row that has all of the words, in any order
    #[cfg_attr(feature = "clap", arg(long))]
    pub all_words: bool,
    /// Go on from the next_cursor of an earlier search
    #[cfg_attr(feature = "clap", arg(long))]
    pub cursor: Option<String>,
}

/// What to do with text that a person looking at the page cannot see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Concealed {
    /// Leave it out, and say so
    #[default]
    Withhold,
    /// Deliver it, marked
    Include,
}

/// How tracked changes read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Revisions {
    /// As if each were accepted
    #[default]
    Accept,
    /// With insertions and deletions marked
    Show,
}

#[cfg(feature = "clap")]
fn parse_label(text: &str) -> Result<String, &'static str> {
    (text.len() <= 64).then(|| text.trim().to_ascii_lowercase()).ok_or("expected a label such as windows-1252")
}

#[cfg(feature = "clap")]
fn parse_delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !matches!(byte, b'"' | b'\r' | b'\n' | 0) => Ok(byte),
        _ => Err("expected one ASCII character, or `tab`"),
    }
}

impl Options {
    /// The steps to the attachment that is to be read alone.
    pub(crate) fn selection(&self) -> Vec<u32> {
        let nested = self.nested_attachment.iter().flat_map(|number| &number.0).copied();
        self.attachment.map(NonZeroU32::get).into_iter().chain(nested).collect()
    }

    /// Tells the parts that requests name apart. It is 0 where none is named.
    pub(crate) fn selection_digest(&self) -> u32 {
        let (named, mut bytes) = ((&self.sections, &self.printed, &self.heading, &self.range), Vec::new());
        if let (None, None, None, None) = named {
            return 0;
        }
        codec::encode(&named, &mut bytes);
        Sha256::digest(bytes).iter().take(4).fold(0, |sum, &byte| sum << 8 | u32::from(byte)).max(1)
    }

    /// But for what the name suggests, which differs from one attachment to the next.
    pub(crate) fn for_parser(&self) -> ParseOptions {
        ParseOptions {
            include_concealed: self.concealed == Concealed::Include,
            show_revisions: self.revisions == Revisions::Show,
            encoding: self.encoding.clone(),
            delimiter: self.delimiter,
            name_hint: NameHint::None,
            include_location: self.include_location,
            main_only: self.main,
            ocr: match self.ocr.unwrap_or_default() {
                Ocr::Off => wire::Ocr::Off,
                Ocr::Auto => wire::Ocr::Auto,
                Ocr::Force => wire::Ocr::Force,
            },
        }
    }
}

impl Paging {
    pub(crate) fn images(&self) -> Images {
        if self.region.is_some() { Images::All } else { self.images }
    }
}
