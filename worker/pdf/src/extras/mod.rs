//! What a PDF holds besides the content of its pages.

mod annotations;
mod fields;
mod files;
pub mod outline;
mod page_labels;
mod shown;
mod structure;

use docmoat_protocol::{Document, Format, LimitationCode, Timestamp};
use hayro_syntax::Pdf;
use hayro_syntax::object::{DateTime, Dict};

pub use self::annotations::Annotations;
pub use self::files::Files;
pub use self::page_labels::PageLabels;
pub use self::structure::Structure;
use super::file::objects::{decode_text, is_named, items};

pub fn describe(pdf: &Pdf, page_count: u32) -> Document {
    let (stated, mut document) = (pdf.metadata(), Document::new(Format::Pdf, page_count));
    document.title = stated.title.as_deref().map(decode_text);
    document.author = stated.author.as_deref().map(decode_text);
    document.created = stated.creation_date.map(timestamp);
    document.modified = stated.modification_date.map(timestamp);
    document
}

fn timestamp(time: DateTime) -> Timestamp {
    let DateTime { year, month, day, hour, minute, second, utc_offset_hour, utc_offset_minute } = time;
    let (hours, minutes) = (i16::from(utc_offset_hour), i16::from(utc_offset_minute));
    let offset_minutes = Some(60 * hours + if hours < 0 { -minutes } else { minutes });
    Timestamp { year, month, day, hour, minute, second, offset_minutes }
}

/// The parts of the whole document that are there and are not read.
pub fn unread(catalog: &Dict) -> impl Iterator<Item = LimitationCode> + use<> {
    let names: Dict = catalog.get("Names").unwrap_or_default();
    let has_entries = |tree: Dict| items(&tree, "Names").chain(items(&tree, "Kids")).next().is_some();
    let has_tree = |key| names.get(key).is_some_and(has_entries);
    let opens_with_script = catalog.get("OpenAction").is_some_and(|action| is_script(&action));
    let found = [
        (LimitationCode::ScriptsNotRead, has_tree("JavaScript") || opens_with_script || has_script_triggers(catalog)),
        (LimitationCode::XfaNotRead, catalog.get::<Dict>("AcroForm").is_some_and(|form| form.contains_key("XFA"))),
    ];
    found.into_iter().filter_map(|(code, is_there)| is_there.then_some(code))
}

fn is_script(action: &Dict) -> bool {
    is_named(action, "S", "JavaScript")
}

/// Whether an event of the document, a page or an annotation runs a script.
pub fn has_script_triggers(owner: &Dict) -> bool {
    let triggers: Dict = owner.get("AA").unwrap_or_default();
    triggers.keys().any(|event| triggers.get(event).is_some_and(|action| is_script(&action)))
}
