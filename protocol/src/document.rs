//! A document and its sections.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::named::named_enum;
use crate::{FileType, Location, capped, caps};

named_enum! {
    /// A format that docmoat reads.
    #[non_exhaustive]
    Format {
        Pdf = "pdf",
        Docx = "docx",
        Xlsx = "xlsx",
        Pptx = "pptx",
        Txt = "txt",
        Xls = "xls",
        Xlsb = "xlsb",
        Ods = "ods",
        Csv = "csv",
        Tsv = "tsv",
        Doc = "doc",
        Ppt = "ppt",
        Odt = "odt",
        Odp = "odp",
        Rtf = "rtf",
        Html = "html",
        Epub = "epub",
        Eml = "eml",
        Msg = "msg",
        Jpeg = "jpeg",
        Png = "png",
        Gif = "gif",
        Webp = "webp",
        Bmp = "bmp",
        Tiff = "tiff",
        Heic = "heic",
        Mht = "mht",
        Md = "md",
        Zip = "zip",
        Tar = "tar",
        Gzip = "gzip",
        Bzip2 = "bzip2",
        Xz = "xz",
        SevenZip = "7z",
        Mbox = "mbox",
        Pst = "pst",
        Tnef = "tnef",
        P7m = "p7m",
    }
}

impl Format {
    /// What a document of this format is divided into.
    pub const fn section_kind(self) -> SectionKind {
        match self {
            Self::Pdf => SectionKind::Page,
            Self::Xlsx | Self::Xls | Self::Xlsb | Self::Ods | Self::Csv | Self::Tsv => SectionKind::Sheet,
            Self::Pptx | Self::Ppt | Self::Odp => SectionKind::Slide,
            Self::Jpeg | Self::Png | Self::Gif | Self::Webp | Self::Bmp | Self::Tiff | Self::Heic => SectionKind::Image,
            _ => SectionKind::Body,
        }
    }

    pub const fn is_mail(self) -> bool {
        matches!(self, Self::Eml | Self::Msg | Self::Tnef)
    }

    /// Whether it is one compressed file, or a compressed tar file.
    pub const fn is_compression(self) -> bool {
        matches!(self, Self::Gzip | Self::Bzip2 | Self::Xz)
    }

    /// Whether it has no sections of its own, only attachments.
    pub const fn is_container(self) -> bool {
        self.is_compression()
            || matches!(self, Self::Zip | Self::Tar | Self::SevenZip | Self::Mbox | Self::Pst | Self::P7m)
    }

    /// Whether its sections can be drawn, and so read by OCR.
    pub const fn is_drawable(self) -> bool {
        matches!(self.section_kind(), SectionKind::Page | SectionKind::Image)
    }
}

/// What is known of a document before its first section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    pub format: Format,
    /// One of those that are read as `format`.
    pub file_type: FileType,
    pub section_count: u32,
    pub title: Option<String>,
    pub author: Option<String>,
    pub created: Option<Timestamp>,
    pub modified: Option<Timestamp>,
    /// The make and model that took a photo.
    pub camera: Option<String>,
    pub location: Option<Location>,
    pub recipients: Recipients,
}

/// Those whom a mail is addressed to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recipients {
    #[serde(deserialize_with = "capped::list::<_, _, { caps::RECIPIENTS }>")]
    pub to: Vec<String>,
    #[serde(deserialize_with = "capped::list::<_, _, { caps::RECIPIENTS }>")]
    pub cc: Vec<String>,
    #[serde(deserialize_with = "capped::list::<_, _, { caps::RECIPIENTS }>")]
    pub bcc: Vec<String>,
}

impl Document {
    /// A document with no metadata.
    pub fn new(format: Format, section_count: u32) -> Self {
        Self {
            format,
            file_type: format.usual_type(),
            section_count,
            title: None,
            author: None,
            created: None,
            modified: None,
            camera: None,
            location: None,
            recipients: Recipients::default(),
        }
    }
}

/// A date and time as the document states it. It displays as ISO 8601.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timestamp {
    pub year: u16,
    pub month: u8,
    pub day: u8,
    pub hour: u8,
    pub minute: u8,
    pub second: u8,
    /// Minutes east of UTC, where the document gives a zone.
    pub offset_minutes: Option<i16>,
}

impl Timestamp {
    /// Whether such a moment exists.
    pub fn is_valid(&self) -> bool {
        let leap = self.year.is_multiple_of(4) && (!self.year.is_multiple_of(100) || self.year.is_multiple_of(400));
        let days = match self.month {
            2 => 28 + u8::from(leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        (1..=9999).contains(&self.year)
            && (1..=12).contains(&self.month)
            && (1..=days).contains(&self.day)
            && self.hour < 24
            && self.minute < 60
            && self.second < 60
            && self.offset_minutes.is_none_or(|offset| offset.unsigned_abs() < 24 * 60)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { year, month, day, hour, minute, second, offset_minutes } = *self;
        write!(out, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")?;
        match offset_minutes {
            None => Ok(()),
            Some(0) => out.write_str("Z"),
            Some(offset) => {
                let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs());
                write!(out, "{sign}{:02}:{:02}", minutes / 60, minutes % 60)
            }
        }
    }
}

/// One line of a document's table of contents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineEntry {
    /// From 1.
    pub level: u8,
    pub title: String,
    /// The section that it leads to, where known.
    pub section: Option<u32>,
}

named_enum! {
    /// What a section is. A flowing document is one `Body` and gets no invented pages.
    #[non_exhaustive]
    SectionKind {
        Page = "page",
        Sheet = "sheet",
        Slide = "slide",
        Image = "image",
        Body = "body",
    }
}

named_enum! {
    /// What a section turned out to hold.
    #[non_exhaustive]
    Status {
        Text = "text",
        Blank = "blank",
        /// A picture and no text of its own.
        Scanned = "scanned",
        /// Shapes and no text.
        Drawing = "drawing",
        Ocr = "ocr",
        /// Glyphs with no known characters.
        Undecodable = "undecodable",
        Failed = "failed",
    }
}

impl Status {
    /// Whether a person would see something in such a section that its blocks do not give.
    pub const fn is_loss(self) -> bool {
        !matches!(self, Self::Text | Self::Blank | Self::Ocr)
    }
}

/// A page, sheet, slide, picture or body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Section {
    pub kind: SectionKind,
    /// From 1.
    pub number: u32,
    pub name: Option<String>,
    /// A page's number as it is printed, where the file says.
    pub label: Option<String>,
    /// Folded away by the author.
    pub hidden: bool,
    /// As known when the section opens. The frame that closes it has the last word.
    pub status: Status,
    /// Width and height of an upright page in points, or of an upright picture in pixels.
    pub size: Option<[f32; 2]>,
    /// A worker with OCR's models is to read it again.
    pub awaits_ocr: bool,
}

impl Section {
    /// An unnamed, visible section that is expected to hold text.
    pub fn new(kind: SectionKind, number: u32) -> Self {
        Self {
            kind,
            number,
            name: None,
            label: None,
            hidden: false,
            status: Status::Text,
            size: None,
            awaits_ocr: false,
        }
    }
}
