//! Mail: the header's fields, the body as a mail program shows it, and a list of what is attached.

mod archive;
mod compressed_rtf;
mod date;
mod eml;
mod export;
mod header_text;
mod mime;
mod msg;

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use docmoat_model::prose::{self, Aside, Flow, Fragment, Role, WriteFragment};
use docmoat_model::{Answer, Overview, Result, SectionReader, Sink, caps, report_damage};
use docmoat_protocol::{
    Anchor, BlockKind, Document, Failure, Format, Limitation, LimitationCode, Lock, NameHint, Timestamp,
};
use encoding_rs::Encoding;

pub use self::archive::write as write_archive;
pub use self::eml::{detect, open};
pub use self::msg::open as open_msg;
use crate::web::{MailProgram, Page};

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

#[derive(Default)]
struct Message {
    /// Each with the name that its header has in a mail.
    fields: Vec<(&'static str, String)>,
    date: Option<Timestamp>,
    bodies: Vec<Body>,
    attachments: Vec<Attachment>,
    limitations: Vec<LimitationCode>,
    is_encrypted: bool,
}

struct Body {
    kind: BodyKind,
    bytes: Vec<u8>,
    encoding: Option<&'static Encoding>,
    /// The plain version, for HTML that turns out to be empty.
    stand_in: Option<Box<Body>>,
}

#[derive(Clone, Copy, PartialEq)]
enum BodyKind {
    Plain,
    /// Plain text in which a blank at a line's end joins it to the next. `delsp` takes that blank away.
    Flowed {
        drops_blank: bool,
    },
    Html,
    Rtf,
}

struct Attachment {
    name: String,
    media_type: String,
    bytes: Vec<u8>,
    /// What the body calls it by.
    content_id: Option<String>,
    /// The attachments of an attached mail.
    inner: Vec<Attachment>,
}

impl Message {
    fn add_field(&mut self, name: &'static str, value: String) {
        if !value.trim().is_empty() {
            self.fields.push((name, value));
        }
    }

    fn field(&self, name: &str) -> Option<String> {
        self.fields.iter().find(|field| field.0 == name).map(|field| field.1.clone())
    }

    fn serve(mut self, format: Format, write_fragment: WriteFragment, answer: &mut Answer) -> Result {
        if self.is_encrypted {
            return Err(Lock::UnsupportedScheme.into());
        }
        let attachments = &numbered(std::mem::take(&mut self.attachments));
        let mut document = Document::new(format, 1);
        document.title = self.field("Subject");
        document.author = self.field("From");
        document.created = self.date;
        let mut overview = self.limitations.iter().fold(Overview::new(document), |all, &code| all.with(code, true));
        if !attachments.is_empty() {
            overview
                .limitations
                .push(Limitation { code: LimitationCode::AttachmentsNotRead, detail: attachments.len() as u32 });
        }
        let body = prose::Body::new(|flow| self.write(attachments, write_fragment, flow));
        answer.serve(overview, &mut Mail { body, attachments })
    }

    fn write(&self, attachments: &[Numbered], write_fragment: WriteFragment, flow: &mut Flow) -> Result {
        let date = self.date.map(|date| ("Date", date.to_string()));
        for (number, (name, value)) in (1..).zip(self.fields.iter().chain(&date)) {
            write_field(Anchor::Field(number), name, value, flow)?;
        }
        let pictures = attachments.iter().filter_map(|(own, _)| Some((own.content_id.as_deref()?, &own.bytes[..])));
        let program = MailProgram { pictures: pictures.collect() };
        self.bodies.iter().try_for_each(|body| body.write(&program, write_fragment, flow))?;
        for (number, (Attachment { name, media_type, bytes, .. }, holder)) in (1..).zip(attachments) {
            let within = holder.map(|holder| format!(", in attachment {holder}")).unwrap_or_default();
            let text = format!("{} ({media_type}, {} bytes{within})", Aside::short_label(name), bytes.len());
            write_field(Anchor::Attachment(number), &format!("Attachment {number}"), &text, flow)?;
        }
        Ok(())
    }
}

/// An attachment, with the number of the attached mail that holds it.
type Numbered = (Attachment, Option<usize>);

struct Mail<'m, B> {
    body: B,
    attachments: &'m [Numbered],
}

impl<B: SectionReader> SectionReader for Mail<'_, B> {
    fn outline(&mut self, sections: RangeInclusive<u32>, sink: &mut Sink) -> Result {
        self.body.outline(sections, sink)
    }

    fn write(&mut self, number: u32, sink: &mut Sink) -> Result {
        self.body.write(number, sink)
    }

    fn attachment(&mut self, number: u32) -> Result<docmoat_model::Attachment<'_>> {
        let wanted = self.attachments.get((number as usize).wrapping_sub(1));
        let (wanted, _) =
            wanted.ok_or(Failure::NoSuchAttachment { attachment_count: self.attachments.len() as u32 })?;
        Ok(docmoat_model::Attachment { hint: wanted.hint(), bytes: &wanted.bytes })
    }
}

/// A mail's own attachments, then those of the mails among them.
fn numbered(own: Vec<Attachment>) -> Vec<Numbered> {
    let mut waiting: VecDeque<_> = own.into_iter().map(|attachment| (attachment, None)).collect();
    let mut all = Vec::new();
    while let Some((mut attachment, holder)) = waiting.pop_front() {
        waiting.extend(attachment.inner.drain(..).map(|inner| (inner, Some(all.len() + 1))));
        all.push((attachment, holder));
    }
    all
}

fn write_field(anchor: Anchor, name: &str, value: &str, flow: &mut Flow) -> Result {
    flow.sink.limitation_if(LimitationCode::UndecodableBytes, value.contains(char::REPLACEMENT_CHARACTER))?;
    // A line break would let a subject pass for another field.
    let line = value.split_whitespace().collect::<Vec<_>>().join(" ");
    flow.aside(Aside { label: Some(name.into()), ..Aside::of(BlockKind::Field, anchor) }, |flow| {
        flow.text(Role::Text, &line)
    })
}

/// `Name <address>`, or whichever of the two there is.
fn mailbox(name: &str, address: &str) -> String {
    match (name.trim().trim_matches('\''), address.trim()) {
        (name, "") => name.into(),
        (name, address) if name.is_empty() || name == address => address.into(),
        (name, address) if name.contains([',', '<', '@', ';', ':', '"', '(']) => {
            format!("\"{}\" <{address}>", name.replace('\\', "\\\\").replace('"', "\\\""))
        }
        (name, address) => format!("{name} <{address}>"),
    }
}

impl Attachment {
    fn new(name: Option<&str>, media_type: Option<&str>, bytes: Vec<u8>) -> Self {
        let name = name.filter(|name| !name.trim().is_empty()).unwrap_or("unnamed").into();
        let media_type = Aside::short_label(media_type.unwrap_or("application/octet-stream"));
        Self { name, media_type, bytes, content_id: None, inner: Vec::new() }
    }

    fn hint(&self) -> NameHint {
        match (self.media_type.as_str(), NameHint::of(&self.name)) {
            ("message/rfc822", _) => NameHint::Eml,
            ("text/csv", NameHint::None) => NameHint::Csv,
            ("text/html", NameHint::None) => NameHint::Html,
            (_, hint) => hint,
        }
    }
}

impl Body {
    fn write(&self, program: &MailProgram, write_fragment: WriteFragment, flow: &mut Flow) -> Result {
        let job = flow.sink.job;
        match self.kind {
            BodyKind::Rtf => report_damage(write_fragment(Fragment::MailRtf, &self.bytes, flow), flow.sink).map(drop),
            BodyKind::Html => match (Page::open(&self.bytes, self.encoding, false, job)?, &self.stand_in) {
                (page, Some(plain)) if page.is_blank() => plain.write(program, write_fragment, flow),
                (page, _) => page.write(program, flow),
            },
            kind => {
                let decoded = job.decode(&self.bytes, self.encoding);
                flow.sink.limitation_if(LimitationCode::UndecodableBytes, decoded.has_stray_bytes)?;
                write_plain(&decoded.text, kind, flow)
            }
        }
    }
}

/// Empty lines part the paragraphs, and so does a change in how deeply they are quoted.
fn write_plain(text: &str, kind: BodyKind, flow: &mut Flow) -> Result {
    let (mut paragraph, mut own_depth, mut runs_on) = (String::new(), 0, false);
    for line in text.lines().chain([""]) {
        let (depth, words) = unquoted(line, kind, own_depth > 0);
        if (depth != own_depth || words.trim().is_empty()) && !paragraph.is_empty() {
            let mut draft = flow.begin();
            draft.push(&std::mem::take(&mut paragraph)).quote(own_depth);
            flow.end(Role::Text, draft)?;
        }
        own_depth = depth;
        if words.trim().is_empty() {
            continue;
        }
        paragraph.extend((!runs_on && !paragraph.is_empty()).then_some('\n'));
        runs_on = kind != BodyKind::Plain && words.ends_with(' ') && words != "-- ";
        paragraph += match kind {
            BodyKind::Flowed { drops_blank: true } => words.strip_suffix(' ').unwrap_or(words),
            BodyKind::Flowed { .. } => words,
            _ => words.trim_end(),
        };
    }
    Ok(())
}

/// How deeply a line is quoted, and its words. In flowed text, a blank keeps a sign from counting.
fn unquoted(mut line: &str, kind: BodyKind, follows_quotation: bool) -> (u8, &str) {
    let mut depth = 0;
    // `>5 kg` is a bound.
    let is_sign = |rest: &&str| {
        kind != BodyKind::Plain
            || follows_quotation
            || !rest.starts_with(|next: char| next.is_ascii_digit() || next == '=')
    };
    while depth < caps::NESTED_QUOTATIONS
        && let Some(rest) = line.strip_prefix('>').filter(is_sign)
    {
        depth += 1;
        line = if kind == BodyKind::Plain && rest.starts_with(" >") { &rest[1..] } else { rest };
    }
    (depth, if depth > 0 || kind != BodyKind::Plain { line.strip_prefix(' ').unwrap_or(line) } else { line })
}
