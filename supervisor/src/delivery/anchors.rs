//! Puts anchors into words: `page 3`, `table 2 row 5`, `'Old plan'!A1`.

use std::fmt::{self, Display, Formatter};

use docmoat_protocol::{Anchor, Document, Place, Section, SectionKind};

use crate::options::AttachmentNumber;

/// What the anchors of one section have in common.
#[derive(Clone, Default)]
pub struct Anchors {
    /// `attachment 2.1 `, or nothing.
    holder: String,
    /// `page 3`
    section: String,
    /// Whether `paragraph 12` would be ambiguous alone.
    is_one_of_many: bool,
    /// `Budget!`
    sheet: String,
}

impl Anchors {
    pub fn new(section: &Section, document: &Document, attachment: &AttachmentNumber) -> Self {
        let is_one_of_many = section.kind != SectionKind::Body || document.section_count > 1;
        Self {
            holder: holder(attachment),
            section: if is_one_of_many { format!("{} {}", noun(section.kind), section.number) } else { "body".into() },
            is_one_of_many,
            sheet: section.name.as_deref().map(sheet_prefix).unwrap_or_default(),
        }
    }

    pub fn of(&self, anchor: Anchor) -> impl Display {
        fmt::from_fn(move |out| {
            out.write_str(&self.holder)?;
            match anchor {
                Anchor::Section => out.write_str(&self.section),
                Anchor::Cells { .. } => write!(out, "{}{}", self.sheet, within(anchor)),
                _ if self.is_one_of_many => write!(out, "{} {}", self.section, within(anchor)),
                _ => within(anchor).fmt(out),
            }
        })
    }
}

/// What comes before any place in this attachment.
pub fn holder(attachment: &AttachmentNumber) -> String {
    attachment.spelled().map(|number| format!("attachment {number} ")).unwrap_or_default()
}

/// The place at which `document`, which is the attachment `holder`, shows one of its own.
pub fn place_in(place: &Place, document: &Document, holder: &AttachmentNumber) -> String {
    let mut section = Section::new(document.format.section_kind(), place.section);
    section.name.clone_from(&place.section_name);
    Anchors::new(&section, document, holder).of(place.anchor).to_string()
}

/// What to call a section that is one of several.
pub fn noun(kind: SectionKind) -> &'static str {
    if kind == SectionKind::Body { "section" } else { kind.name() }
}

/// An anchor without its section.
pub fn within(anchor: Anchor) -> impl Display {
    fmt::from_fn(move |out: &mut Formatter| match anchor {
        Anchor::Section => Ok(()),
        Anchor::Paragraph(number) => write!(out, "paragraph {number}"),
        Anchor::TableRow { table, row } => write!(out, "table {table} row {row}"),
        Anchor::Footnote(number) => write!(out, "footnote {number}"),
        Anchor::Endnote(number) => write!(out, "endnote {number}"),
        Anchor::Comment(number) => write!(out, "comment {number}"),
        Anchor::Header(number) => write!(out, "header {number}"),
        Anchor::Footer(number) => write!(out, "footer {number}"),
        Anchor::Line(number) => write!(out, "line {number}"),
        Anchor::Field(number) => write!(out, "field {number}"),
        Anchor::Attachment(number) => write!(out, "attachment {number}"),
        Anchor::Cells { row, first, last } if first == last => write!(out, "{}{row}", letters(first)),
        Anchor::Cells { row, first, last } => write!(out, "{}{row}:{}{row}", letters(first), letters(last)),
    })
}

/// Column 1 is `A`, and 27 is `AA`.
pub fn letters(column: u32) -> impl Display {
    fmt::from_fn(move |out| {
        let (mut spelled, mut start, mut rest) = ([0; 7], 7, column);
        while rest > 0 {
            start -= 1;
            spelled[start] = b'A' + ((rest - 1) % 26) as u8;
            rest = (rest - 1) / 26;
        }
        out.write_str(str::from_utf8(&spelled[start..]).unwrap_or_default())
    })
}

/// Quoted where a formula would quote it: unless it is one word that cannot be taken for a cell.
fn sheet_prefix(name: &str) -> String {
    let is_word = name.chars().all(|character| character.is_alphanumeric() || character == '_');
    let column = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_cell =
        column.len() < name.len() && column.len() <= 3 && column.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_word && !is_cell && !name.starts_with(|first: char| first.is_ascii_digit()) {
        format!("{name}!")
    } else {
        format!("'{}'!", name.replace('\'', "''"))
    }
}
