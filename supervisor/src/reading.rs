//! What a `Reader` gives. The JSON of the command line and the server is written from these types, and reads into them.
//!
//! Kinds, statuses and codes are strings, as in the JSON, since later releases add to them.

use serde::{Deserialize, Serialize, Serializer};

use crate::error::Error;
use crate::image::Image;

/// A document's text, or a piece of it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Reading {
    /// The document as a whole.
    pub document: Document,
    /// Changes whenever a document could read differently.
    pub parser_version: String,
    /// The sections that this piece touches.
    pub sections: Vec<Section>,
    /// The attachments that it touches, each before those within it.
    #[serde(default)]
    pub attachments: Vec<Attachment>,
    /// What those sections leave out.
    pub limitations: Vec<Limitation>,
    /// How much was extracted, and how much of that delivered.
    pub coverage: Coverage,
    /// Reads on from the end of this piece.
    pub next_cursor: Option<String>,
    /// Those that `Paging` asked for.
    #[serde(default)]
    pub images: Vec<Image>,
}

/// A document's text, or a piece of it, ready for a model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Markdown {
    /// Holds the limitations and how to go on, too.
    pub text: String,
    /// Whether everything in the file was extracted.
    pub extracted: Extracted,
    /// Reads on from the end of this piece.
    pub next_cursor: Option<String>,
    /// Those that `Paging` asked for.
    pub images: Vec<Image>,
}

/// A whole document in parts that are ready to embed and to cite.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Chunked {
    /// The document as a whole.
    pub document: Document,
    /// In reading order.
    pub chunks: Vec<Chunk>,
    /// The files within it, each before those within that.
    pub attachments: Vec<Attachment>,
    /// What the chunks leave out.
    pub limitations: Vec<Limitation>,
    /// How much was extracted.
    pub coverage: Coverage,
}

/// One such part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chunk {
    /// The same for the same file, options and text.
    pub id: String,
    /// In Markdown.
    pub text: String,
    /// Those that it stands under, from the outermost in.
    pub headings: Vec<String>,
    /// The anchor of its first block.
    pub from: String,
    /// That of its last.
    pub to: String,
    /// The numbers of the sections that it is from.
    pub sections: Vec<u32>,
    /// Where its blocks are, if the format has places.
    pub boxes: Vec<BoundingBox>,
    /// The number of the attachment that it is from.
    pub attachment: Option<String>,
    /// Its sheet or slide is folded away by the author.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub hidden: bool,
}

/// A block's place on a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BoundingBox {
    /// The page's number.
    pub section: u32,
    /// X, y, width and height, in points from the top left.
    pub bbox: [f64; 4],
}

/// A page, photo or figure, drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rendered {
    /// The bytes of a PNG or JPEG file.
    pub file: Vec<u8>,
    /// What it lacks, such as a font that could not be drawn.
    pub limitations: Vec<Limitation>,
}

/// A document without its text.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Info {
    /// The document as a whole.
    pub document: Document,
    /// Its table of contents.
    pub outline: Vec<Heading>,
    /// Its sections, with no blocks.
    pub sections: Vec<Section>,
    /// The files within it, each before those within that.
    #[serde(default)]
    pub attachments: Vec<Attachment>,
    /// What a reading would leave out.
    pub limitations: Vec<Limitation>,
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Findings {
    /// In reading order.
    pub matches: Vec<Match>,
    /// False if the search stopped with matches left.
    pub complete: bool,
    /// Searches on from the first match that was left.
    pub next_cursor: Option<String>,
    /// What could not be searched.
    pub limitations: Vec<Limitation>,
}

/// Facts about a file. The title, author and times are the document's own claims.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub struct Document {
    /// Such as `pdf`.
    pub format: String,
    pub media_type: String,
    pub bytes: u64,
    pub sha256: String,
    pub section_count: u32,
    #[serde(skip_serializing_if = "is_unset")]
    pub author: Option<String>,
    #[serde(skip_serializing_if = "is_unset")]
    pub camera: Option<String>,
    /// ISO 8601, with a zone only if the document gives one.
    #[serde(skip_serializing_if = "is_unset")]
    pub created: Option<String>,
    #[serde(skip_serializing_if = "is_unset")]
    pub modified: Option<String>,
    #[serde(skip_serializing_if = "is_unset")]
    pub title: Option<String>,
    /// Only if it was asked for.
    #[serde(skip_serializing_if = "is_unset")]
    pub location: Option<Location>,
}

/// A file within the document: an archive's member, a mail's attachment, an embedded object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attachment {
    /// Such as `2`, or `2.1` for the first within that.
    pub number: String,
    /// The document's own claim, and only text: never use it as a path.
    pub name: String,
    /// Such as `pdf`, if it was opened.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub format: Option<String>,
    /// Its size, where that is known.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub bytes: Option<u64>,
    /// If it was taken out.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub sha256: Option<String>,
    /// Its own claim, as a document's is.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub title: Option<String>,
    /// Likewise.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub author: Option<String>,
    /// The place that shows it, such as `slide 3`.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub anchor: Option<String>,
    /// That place is folded away by the author.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub hidden: bool,
    /// A person cannot reach it, and the request asked for such content.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub concealed: bool,
    /// Its holder's own sections stand for it, as for a picture in a mail's body, so it is not read again.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub inline: bool,
    /// Why it could not be read, or not to its end.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub error: Option<Error>,
}

/// Where a photo says that it was taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// Degrees north.
    pub latitude: f64,
    /// Degrees east.
    pub longitude: f64,
}

/// One line of an outline.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Heading {
    /// From 1.
    pub level: u8,
    /// Its words.
    pub title: String,
    /// The section that it leads to, where known.
    pub section: Option<u32>,
}

/// A page, sheet, slide, picture or body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default)]
pub struct Section {
    /// `page`, `sheet`, `slide`, `image` or `body`.
    pub kind: String,
    /// From 1.
    pub number: u32,
    /// The number of the attachment that it belongs to, unless it is the document's own.
    #[serde(skip_serializing_if = "is_unset")]
    pub attachment: Option<String>,
    /// A sheet's name, for one.
    #[serde(skip_serializing_if = "is_unset")]
    pub name: Option<String>,
    /// A page's number as it is printed, where the file says.
    #[serde(skip_serializing_if = "is_unset")]
    pub label: Option<String>,
    /// Folded away by the author.
    #[serde(skip_serializing_if = "is_unset")]
    pub hidden: bool,
    /// Width and height of a page in points, or of a picture in pixels.
    #[serde(skip_serializing_if = "is_unset")]
    pub size: Option<[f64; 2]>,
    /// Such as `text`, `blank` or `scanned`.
    #[serde(skip_serializing_if = "is_unset")]
    pub status: String,
    /// In reading order.
    #[serde(skip_serializing_if = "is_unset")]
    pub blocks: Vec<Block>,
}

/// One located piece of text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default)]
pub struct Block {
    /// Such as `heading`, `paragraph` or `row`.
    pub kind: String,
    /// Such as `page 3` or `Budget!C5:E5`.
    pub anchor: String,
    /// As a person sees it.
    pub text: String,
    /// A formula's equation.
    #[serde(skip_serializing_if = "is_unset")]
    pub latex: Option<String>,
    /// A figure's number in the document, by which it can be rendered.
    #[serde(skip_serializing_if = "is_unset")]
    pub figure: Option<u32>,
    /// A heading's level or a list item's depth.
    #[serde(skip_serializing_if = "is_unset")]
    pub level: Option<u8>,
    /// A comment's author, a field's name or a note's number.
    #[serde(skip_serializing_if = "is_unset")]
    pub label: Option<String>,
    /// The printed words that ask for a field's value.
    #[serde(skip_serializing_if = "is_unset")]
    pub prompt: Option<String>,
    /// Such as `alt_text` or `chart`, for text outside the main flow.
    #[serde(skip_serializing_if = "is_unset")]
    pub origin: Option<String>,
    /// The anchor that a note or comment belongs to.
    #[serde(skip_serializing_if = "is_unset")]
    pub refers_to: Option<String>,
    /// A later piece of the block before it.
    #[serde(skip_serializing_if = "is_unset")]
    pub continued: bool,
    /// Goes on from a block on the page before, or from before a figure or a note.
    #[serde(skip_serializing_if = "is_unset")]
    pub resumes: bool,
    /// Folded away by the author.
    #[serde(skip_serializing_if = "is_unset")]
    pub hidden: bool,
    /// Holds text that a person cannot see.
    #[serde(skip_serializing_if = "is_unset")]
    pub concealed: bool,
    /// X, y, width and height, in points from the top left of the page.
    #[serde(skip_serializing_if = "is_unset")]
    pub bbox: Option<[f64; 4]>,
    /// Tells the tables of one section apart.
    #[serde(skip_serializing_if = "is_unset")]
    pub table: Option<u32>,
    /// A row that heads its table.
    #[serde(skip_serializing_if = "is_unset")]
    pub header: bool,
    /// A row's cells.
    #[serde(skip_serializing_if = "is_unset")]
    pub cells: Vec<Cell>,
    /// The runs that are set in a style, and the equations within its text.
    #[serde(skip_serializing_if = "is_unset")]
    pub spans: Vec<Span>,
    /// Runs that are struck out.
    #[serde(skip_serializing_if = "is_unset")]
    pub struck: Vec<String>,
    /// Runs that are tracked insertions.
    #[serde(skip_serializing_if = "is_unset")]
    pub inserted: Vec<String>,
    /// Runs that are tracked deletions.
    #[serde(skip_serializing_if = "is_unset")]
    pub deleted: Vec<String>,
    /// Runs that a person cannot see.
    #[serde(skip_serializing_if = "is_unset")]
    pub concealed_text: Vec<String>,
    /// Where its links lead.
    #[serde(skip_serializing_if = "is_unset")]
    pub links: Vec<String>,
    /// The words of each link.
    #[serde(skip_serializing_if = "is_unset")]
    pub link_texts: Vec<String>,
}

/// A run of a block's text that is set in a style.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Span {
    /// In code points.
    pub start: usize,
    /// In code points, after the last.
    pub end: usize,
    /// `bold`, `italic`, `code`, `superscript`, `subscript` or `math`.
    pub style: String,
    /// The equation, where the style is `math`.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub latex: Option<String>,
}

/// One cell of a row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(default)]
pub struct Cell {
    /// From 1.
    pub column: u32,
    /// As displayed.
    pub text: String,
    /// As stored, where that is not simply the text.
    #[serde(skip_serializing_if = "is_unset")]
    pub value: Option<Value>,
    /// With its leading `=`.
    #[serde(skip_serializing_if = "is_unset")]
    pub formula: Option<String>,
    /// Where it is more than 1.
    #[serde(skip_serializing_if = "is_unset")]
    pub column_span: Option<u32>,
    /// Where it is more than 1.
    #[serde(skip_serializing_if = "is_unset")]
    pub row_span: Option<u32>,
    /// In a hidden column.
    #[serde(skip_serializing_if = "is_unset")]
    pub hidden: bool,
}

/// A cell's stored value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(untagged)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Value {
    Number(#[serde(serialize_with = "whole_if_exact")] f64),
    Bool(bool),
    Text(String),
}

/// Keeps two questions apart.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Whether everything in the file was extracted.
    pub extracted: Extracted,
    /// Whether all of that has been delivered.
    pub delivered: Delivered,
}

/// The span of one piece.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Delivered {
    /// The first anchor.
    pub from: Option<String>,
    /// The last anchor.
    pub to: Option<String>,
    /// Whether this piece and those before it hold the whole document.
    pub complete: bool,
}

/// Whether everything in the file was extracted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Extracted {
    /// All of it was looked at, and nothing was left out.
    Complete,
    /// Something was left out, in this piece or an earlier one.
    Partial,
    /// Nothing was left out so far, but not all of it has been looked at.
    Unknown,
}

/// Something that a reading leaves out or cannot vouch for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limitation {
    /// Such as `pictures_not_read`.
    pub code: String,
    /// The number of the attachment that it applies to, unless that is the document itself.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub attachment: Option<String>,
    /// The sections that it applies to. Empty if it applies to the document as a whole.
    pub sections: Vec<u32>,
    /// How many characters of those sections were withheld, up to where the reply ends.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub characters: Option<u32>,
    /// Likewise, how many pictures were not read.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub count: Option<u32>,
    /// The same in a sentence.
    pub message: String,
}

/// One place where the query occurs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Match {
    /// Such as `page 3`.
    pub anchor: String,
    /// The number of the attachment that it is in.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub attachment: Option<String>,
    /// That of the block that it is in, such as `row`.
    #[serde(default)]
    pub kind: String,
    /// The last heading before it.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub heading: Option<String>,
    /// The match with some words around it, on one line.
    pub snippet: String,
    /// Reads on from the start of the snippet.
    pub cursor: String,
    /// The author folded this place away.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub hidden: bool,
    /// The snippet holds concealed text, which the request asked for.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub concealed: bool,
}

fn is_unset<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn whole_if_exact<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    // Beyond 2^53 a double skips whole numbers.
    let is_whole = number.fract() == 0.0 && number.abs() <= (1u64 << f64::MANTISSA_DIGITS) as f64;
    if is_whole { serializer.serialize_i64(*number as i64) } else { serializer.serialize_f64(*number) }
}
