//! docmoat's own lines around the content. Each is in `[[double brackets]]`, which document text cannot forge.

use std::collections::HashMap;
use std::fmt::Write;

use docmoat_protocol::{Document, Format, Section, SectionKind, Status};

use super::escape::{END_LINE, Escaper, Setting, Syntax};
use crate::advice::Dialect;
use crate::caps::{MOST_LISTED_RANGES, MOST_NOTICE_SENTENCES};
use crate::delivery::fold::is_invisible;
use crate::delivery::{Entry, Head, Summary, View, anchors};
use crate::limits::size;
use crate::options::AttachmentNumber;
use crate::reading::{Extracted, Limitation, Match};

pub const FENCE_OPEN: &str = "```untrusted-document";
pub const FENCE_CLOSE: &str = "```";
pub const MORE_FOLLOWS: &str = "[[More follows.";
pub const PARTIAL_LINE: &str = "[[partial: not everything in the file was extracted]]";

/// The first word of each marker and tag.
const MARKER_WORDS: &str = "alt attached attachment author body camera chart comment concealed created deleted diagram document \
                            endnote figure footer footnote header hidden image inserted location match matches modified more note \
                            notes of outline page partial picture read reading section sha256 sheet slide speaker stopped struck taken \
                            title";

/// Whether `text` starts as one of docmoat's own markers or tags does.
pub fn starts_like_marker(text: &str) -> bool {
    let mut shown = text.chars().filter(|&character| !is_invisible(character));
    if !shown.by_ref().take(2).eq(['['; 2]) {
        return false;
    }
    // Some start with a count, as `[[3 matches` does.
    let inside = shown.skip_while(|sign| sign.is_whitespace() || sign.is_ascii_digit());
    let word: String = inside.take_while(|&sign| sign.is_alphanumeric() || sign == '_').collect();
    MARKER_WORDS.split(' ').any(|own| own.eq_ignore_ascii_case(&word))
}

/// A name from a document or a caller, made fit for a marker.
pub fn quoted(name: &str, syntax: Syntax) -> String {
    let is_shown = |character: &char| docmoat_protocol::is_clean_line(character.encode_utf8(&mut [0; 4]));
    let mut escaper = Escaper::new(if syntax == Syntax::Plain { Syntax::Framed } else { syntax }, Setting::Quoted);
    escaper.is_crowded = name.contains(['`', '*', '~']);
    format!("\"{}\"", escaped(&name.chars().filter(is_shown).collect::<String>(), escaper))
}

fn escaped(text: &str, mut escaper: Escaper) -> String {
    let mut bytes = Vec::new();
    escaper.text(text, &mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}

fn noun(document: &Document) -> &'static str {
    anchors::noun(document.format.section_kind())
}

pub fn header(head: &Head, syntax: Syntax) -> String {
    let (document, noun) = (head.document, noun(head.document));
    let name = head.name.map(|name| format!(" {}", quoted(name, syntax))).unwrap_or_default();
    let shown = match head.shown {
        _ if let Some(number) = &head.start => format!("from attachment {number}"),
        _ if document.format.is_container() => "only attachments".into(),
        _ if document.section_count == 0 => format!("no {noun}s"),
        (first, Some(last)) if first >= last => format!("{noun} {first} of {}", document.section_count),
        (first, Some(last)) => format!("{noun}s {first}-{last} of {}", document.section_count),
        (first, None) => format!("from {noun} {first} of {}", document.section_count),
    };
    let format = document.format.name().to_uppercase();
    let shown = if head.is_narrow { format!("a part of {shown}") } else { shown };
    format!("[[document{name}: {format}, {}, {shown}]]", size(head.upload.bytes.len() as u64))
}

/// What the document says of itself, which is no more to be trusted than the rest.
pub fn claims(document: &Document, with_dates: bool, syntax: Syntax) -> Vec<String> {
    let names = [("title", &document.title), ("author", &document.author), ("camera", &document.camera)];
    let names =
        names.into_iter().filter_map(|(key, name)| Some(format!("[[{key} {}]]", quoted(name.as_ref()?, syntax))));
    let is_photo = document.format.section_kind() == SectionKind::Image;
    let created = (if is_photo { "taken" } else { "created" }, document.created, with_dates || is_photo);
    let dates = [created, ("modified", document.modified, with_dates)].into_iter().filter(|(.., is_shown)| *is_shown);
    let dates = dates.filter_map(|(key, time, _)| Some(format!("[[{key} {}]]", time?)));
    let location =
        document.location.map(|it| format!("[[location latitude {}, longitude {}]]", it.latitude, it.longitude));
    names.chain(dates).chain(location).collect()
}

/// `[[attachment 2.1 "north/bid.pdf": PDF, 79.3 KiB, 3 pages]]`
pub fn attachment(entry: &Entry, syntax: Syntax) -> String {
    let document = entry.document.as_ref();
    let facts = [
        document.map(|document| document.format.name().to_uppercase()),
        entry.bytes.map(size),
        document.filter(|it| it.section_count > 1).map(|it| format!("{} {}s", it.section_count, noun(it))),
        entry.anchor.as_ref().map(|anchor| format!("at {}", quoted(anchor, syntax))),
        entry.is_hidden.then(|| "hidden".into()),
        entry.is_concealed.then(|| "concealed".into()),
        document.is_none().then(|| if entry.is_inline { "inline" } else { "not read" }.into()),
    ];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    format!("[[attachment {} {}: {}]]", entry.number, quoted(&entry.name, syntax), facts.join(", "))
}

pub fn marker(section: &Section, document: &Document, attachment: &AttachmentNumber, syntax: Syntax) -> String {
    let holder = anchors::holder(attachment);
    let mut marker = match (section.kind, document.section_count) {
        (SectionKind::Body, 1) => format!("[[{holder}body"),
        (kind, _) => format!("[[{holder}{} {}", anchors::noun(kind), section.number),
    };
    if let Some(name) = &section.name {
        let _ = write!(marker, " {}", quoted(name, syntax));
    }
    if let Some(label) = section.label.as_ref().filter(|label| **label != section.number.to_string()) {
        let _ = write!(marker, ", printed {}", quoted(label, syntax));
    }
    if let (SectionKind::Image, Some([width, height])) = (section.kind, section.size) {
        let _ = write!(marker, ", {width:.0} x {height:.0} pixels");
    }
    let remarks = [section.hidden.then_some("hidden"), (section.status != Status::Text).then(|| section.status.name())];
    remarks.into_iter().flatten().fold(marker, |marker, remark| format!("{marker}, {remark}")) + "]]"
}

pub fn notes(summary: &Summary) -> Vec<String> {
    let places = Places::of(summary);
    let note = |note: &Limitation| {
        format!(
            "[[note {}{}: {}]]",
            note.code,
            places.name(note).map(|it| format!(", {it}")).unwrap_or_default(),
            note.message
        )
    };
    let mut lines: Vec<String> = summary.notes.iter().map(note).collect();
    if !summary.images.is_empty() {
        let labels: Vec<&str> = summary.images.iter().map(|image| image.label.as_str()).collect();
        lines.push(format!("[[attached as images, as untrusted as the text: {}]]", labels.join(", ")));
    }
    if summary.extracted == Extracted::Partial {
        lines.push(PARTIAL_LINE.into());
    }
    lines
}

/// Says where a summary's notes apply.
struct Places<'s> {
    document: &'s Document,
    /// What each attachment's sections are called, by its number.
    nouns: HashMap<&'s str, &'static str>,
}

impl<'s> Places<'s> {
    fn of(summary: &'s Summary) -> Self {
        let nouns = summary.attachments.iter().filter_map(|own| {
            let format = Format::ALL.iter().find(|format| Some(format.name()) == own.format.as_deref())?;
            Some((own.number.as_str(), anchors::noun(format.section_kind())))
        });
        Self { document: &summary.document, nouns: nouns.collect() }
    }

    /// `pages 2-4, 9` or `attachment 2 slide 1`
    fn name(&self, note: &Limitation) -> Option<String> {
        let Some(number) = note.attachment.as_deref() else {
            return listed(&note.sections, noun(self.document)).filter(|_| self.document.section_count > 1);
        };
        let noun = self.nouns.get(number).filter(|noun| **noun != anchors::noun(SectionKind::Body));
        let sections = noun.and_then(|noun| listed(&note.sections, noun)).map(|sections| format!(" {sections}"));
        Some(format!("attachment {number}{}", sections.unwrap_or_default()))
    }
}

fn listed(sections: &[u32], noun: &str) -> Option<String> {
    let runs: Vec<&[u32]> = sections.chunk_by(|before, after| before + 1 == *after).collect();
    let spelled = runs.iter().map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Some(match sections.len() {
        0 => return None,
        1 => format!("{noun} {}", sections[0]),
        count if runs.len() > MOST_LISTED_RANGES => format!("{count} {noun}s"),
        _ => format!("{noun}s {}", spelled.collect::<Vec<_>>().join(", ")),
    })
}

/// How to go on, or that there is no more.
pub fn last_line(summary: &Summary, dialect: Dialect) -> String {
    let next = match &summary.next_cursor {
        Some(cursor) => dialect.spell("cursor", cursor),
        None if summary.is_narrow => return "[[read to the end of the part that was asked for]]".into(),
        None if summary.shown.1 < summary.document.section_count => {
            dialect.spell("pages", &format!("{}-", summary.shown.1 + 1))
        }
        None => return END_LINE.into(),
    };
    more_line(&next)
}

pub fn more_line(option: &str) -> String {
    format!("{MORE_FOLLOWS} Continue with {option} ]]")
}

pub fn match_lines(matches: &[Match], view: View) -> Vec<String> {
    let (syntax, mut lines) = (View { bare: false, ..view }.syntax(), Vec::new());
    for found in matches {
        let remarks = [(found.hidden, ", hidden"), (found.concealed, ", concealed")];
        let remarks: String = remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words).collect();
        let cursor = view.dialect.spell("cursor", &found.cursor);
        let anchor = quoted(&found.anchor, syntax);
        let kind =
            if found.kind == "paragraph" { String::new() } else { format!(", {}", found.kind.replace('_', " ")) };
        let heading = found.heading.as_ref().filter(|_| found.kind != "heading");
        let heading = heading.map(|own| format!(", under {}", quoted(own, syntax))).unwrap_or_default();
        lines.push(format!(
            "\n[[match at {anchor}{kind}{heading}{remarks}]] {}",
            escaped(&found.snippet, Escaper::new(syntax, Setting::Heading))
        ));
        lines.push(format!("[[read on with {cursor} ]]"));
    }
    lines
}

/// The whole reply to a search.
pub fn matches(head: &Head, matches: &[Match], summary: &Summary, view: View) -> String {
    let mut lines = vec![header(head, View { bare: false, ..view }.syntax())];
    lines.extend(view.fence.then(|| FENCE_OPEN.into()));
    lines.extend(match_lines(matches, view));
    lines.push(if view.fence { format!("{}\n", FENCE_CLOSE) } else { String::new() });
    lines.extend(notes(summary));
    let count = format!("{} match{}", matches.len(), if matches.len() == 1 { "" } else { "es" });
    lines.push(match &summary.next_cursor {
        None => format!("[[{count}, and no more in the text that was extracted]]"),
        Some(cursor) => {
            format!("[[Stopped after {count}. Search on with {} ]]", view.dialect.spell("cursor", cursor))
        }
    });
    lines.join("\n") + "\n"
}

impl Summary {
    /// The losses as one paragraph of content, for clients that pass on nothing else.
    pub fn partial_notice(&self) -> String {
        let places = Places::of(self);
        let sentence =
            |note| format!(" {}{}", places.name(note).map(|it| format!("On {it}: ")).unwrap_or_default(), note.message);
        let mut sentences: String = self.notes.iter().take(MOST_NOTICE_SENTENCES).map(sentence).collect();
        if let Some(more @ 1..) = self.notes.len().checked_sub(MOST_NOTICE_SENTENCES) {
            let _ = write!(sentences, " There are {more} more such notes.");
        }
        format!("(docmoat: not everything in this file was extracted.{sentences})")
    }

    /// The codes of its notes, each once.
    pub fn codes(&self) -> Vec<&str> {
        let mut codes = Vec::new();
        for note in &self.notes {
            codes.extend((!codes.contains(&note.code.as_str())).then_some(note.code.as_str()));
        }
        codes
    }
}
