//! Mail: the header's fields, the body as a mail program shows it, and what is attached.

mod archive;
mod compressed_rtf;
mod date;
mod eml;
mod export;
mod header_text;
mod mapi;
mod mbox;
mod mime;
mod msg;
pub mod pst;
pub mod signed;
pub mod tnef;

use std::ops::RangeInclusive;

use docmoat_model::prose::{self, Aside, Flow, Fragment, Role, WriteFragment};
use docmoat_model::{Answer, Job, Member, Outbox, Overview, Result, SectionReader, Sink, caps, report_damage};
use docmoat_protocol::{
    Anchor, BlockKind, Contents, Document, Format, Limit, LimitationCode, Lock, NameHint, Recipients, Standing,
    Timestamp,
};
use encoding_rs::Encoding;
use memchr::memmem;
use rustc_hash::FxHashSet;

pub use self::archive::write as write_archive;
pub use self::eml::{detect, open};
pub use self::msg::open as open_msg;
use crate::photo;
use crate::web::{MailProgram, Page};

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// No header line is longer.
const LONGEST_ID: usize = 998;
/// The starts of the media types that a body draws itself with, besides pictures.
const PAGE_PARTS: [&str; 3] = ["image/svg", "text/css", "font/"];
/// A mail program checks these, and does not list them. Each comes with how its content starts.
const SIGNATURES: [(&str, &[u8]); 2] = [("pkcs7-signature", b"\x30"), ("pgp-signature", b"-----BEGIN PGP ")];

#[derive(Default)]
struct Message {
    /// Each with the name that its header has in a mail.
    fields: Vec<(&'static str, String)>,
    date: Option<Timestamp>,
    bodies: Vec<Body>,
    recipients: Recipients,
    attachments: Vec<Attachment>,
    /// Those that are embedded in an RTF body.
    objects: Vec<Member<'static>>,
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
}

impl Message {
    fn add_field(&mut self, name: &'static str, value: String) {
        if !value.trim().is_empty() {
            self.fields.push((name, value));
        }
    }

    fn add_people(&mut self, name: &'static str, people: Vec<String>) {
        self.add_field(name, people.join(", "));
        match name {
            "To" => self.recipients.to = people,
            "Cc" => self.recipients.cc = people,
            "Bcc" => self.recipients.bcc = people,
            _ => {}
        }
    }

    fn field(&self, name: &str) -> Option<String> {
        self.fields.iter().find(|field| field.0 == name).map(|field| field.1.clone())
    }

    fn serve(mut self, format: Format, write_fragment: WriteFragment, answer: &mut Answer) -> Result {
        if self.is_encrypted {
            return Err(Lock::UnsupportedScheme.into());
        }
        let mut document = Document::new(format, 1);
        document.title = self.field("Subject");
        document.author = self.field("From");
        document.created = self.date;
        document.recipients = std::mem::take(&mut self.recipients);
        let (objects, standings) = (std::mem::take(&mut self.objects), self.standings());
        let has_files = !objects.is_empty() || standings.contains(&Standing::Attached);
        let overview = self.limitations.iter().fold(Overview::new(document), |all, &code| all.with(code, true));
        let object_count = objects.len();
        let body = prose::Body::new(|flow| self.write(object_count, write_fragment, flow));
        let mut mail = Mail { body, attachments: &self.attachments, standings, objects };
        answer.serve(overview.with(LimitationCode::AttachmentsNotRead, has_files), &mut mail)
    }

    fn standings(&self) -> Vec<Standing> {
        let bodies = self.bodies.iter().filter(|body| matches!(body.kind, BodyKind::Html | BodyKind::Rtf));
        let cited = bodies.flat_map(|body| memmem::find_iter(&body.bytes, "cid:").map(|at| &body.bytes[at + 4..]));
        let id_of = |rest| <[u8]>::split(rest, |byte| b"\"'> )".contains(byte)).next();
        let cited: FxHashSet<&[u8]> = cited.filter_map(|rest| id_of(&rest[..rest.len().min(LONGEST_ID)])).collect();
        let is_inline = |own: &Attachment| {
            let is_cited = own.content_id.as_ref().is_some_and(|id| cited.contains(id.as_bytes()));
            // The declared type alone could keep any file from being read.
            let is_drawn = || photo::is_one(&own.bytes) || PAGE_PARTS.iter().any(|it| own.media_type.starts_with(it));
            let is_signature = |(kind, start): &(&str, &[u8])| {
                own.media_type.ends_with(kind) && own.bytes.trim_ascii_start().starts_with(start)
            };
            is_cited && is_drawn() || SIGNATURES.iter().any(is_signature)
        };
        self.attachments.iter().map(|own| if is_inline(own) { Standing::Inline } else { Standing::Attached }).collect()
    }

    fn write(&self, object_count: usize, write_fragment: WriteFragment, flow: &mut Flow) -> Result {
        let (job, date) = (flow.sink.job, self.date.map(|date| ("Date", date.to_string())));
        for (number, (name, value)) in (1..).zip(self.fields.iter().chain(&date)) {
            write_field(Anchor::Field(number), name, value, flow)?;
        }
        let pictures = self.attachments.iter().filter_map(|own| Some((own.content_id.as_deref()?, &own.bytes[..])));
        let program = MailProgram { pictures: pictures.collect() };
        self.bodies.iter().try_for_each(|body| body.write(&program, write_fragment, flow))?;
        (1..).zip(&self.attachments).try_for_each(|(number, own)| own.write(number, None, flow))?;
        if job.handover.is_some_and(|wanted| wanted.contents == Contents::Names) {
            let nested = nested(&self.attachments, self.attachments.len() + object_count, job)?;
            let numbers = (self.attachments.len() + object_count) as u32 + 1..;
            numbers.zip(&nested).try_for_each(|(number, (own, holder))| own.write(number, Some(*holder), flow))?;
        }
        Ok(())
    }
}

struct Mail<'m, B> {
    body: B,
    attachments: &'m [Attachment],
    standings: Vec<Standing>,
    objects: Vec<Member<'static>>,
}

impl<B: SectionReader> SectionReader for Mail<'_, B> {
    fn outline(&mut self, sections: RangeInclusive<u32>, sink: &mut Sink) -> Result {
        self.body.outline(sections, sink)
    }

    fn write(&mut self, number: u32, sink: &mut Sink) -> Result {
        self.body.write(number, sink)
    }

    fn hand_over(&mut self, outbox: &mut Outbox) -> Result {
        let count = self.attachments.len() + self.objects.len();
        for (own, standing) in self.attachments.iter().zip(&self.standings) {
            outbox.offer(|| Ok(own.member().standing(*standing)))?;
        }
        self.objects.drain(..).try_for_each(|object| outbox.offer(|| Ok(object)))?;
        if outbox.wants_one() {
            nested(self.attachments, count, outbox.job())?
                .iter()
                .try_for_each(|(own, _)| outbox.offer(|| Ok(own.member())))?;
        }
        Ok(())
    }
}

/// What attached mails carry, each with its holder's number. These have numbers after the mail's own `count` too, so
/// that a list of names can reach them.
fn nested(own: &[Attachment], count: usize, job: &Job) -> Result<Vec<(Attachment, usize)>> {
    let carried = |holder: &Attachment, number: usize| {
        let is_mail = holder.media_type == "message/rfc822";
        let inner = if is_mail { eml::attachments_of(&holder.bytes, job).unwrap_or_default() } else { Vec::new() };
        inner.into_iter().map(move |inner| (inner, number))
    };
    let mut all: Vec<_> = own.iter().zip(1..).flat_map(|(holder, number)| carried(holder, number)).collect();
    let mut next = 0;
    while let Some((holder, _)) = all.get(next) {
        next += 1;
        all.extend(carried(holder, count + next).collect::<Vec<_>>());
        if all.len() > job.limits.entries as usize {
            return Err(Limit::Entries.into());
        }
    }
    Ok(all)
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
        Self { name, media_type, bytes, content_id: None }
    }

    /// Its line in the mail, with the number of the attached mail that holds it.
    fn write(&self, number: u32, holder: Option<usize>, flow: &mut Flow) -> Result {
        let Self { name, media_type, bytes, .. } = self;
        let within = holder.map(|holder| format!(", in attachment {holder}")).unwrap_or_default();
        let text = format!("{} ({media_type}, {} bytes{within})", Aside::short_label(name), bytes.len());
        write_field(Anchor::Attachment(number), &format!("Attachment {number}"), &text, flow)
    }

    fn member(&self) -> Member<'_> {
        Member::whole(&self.bytes[..]).named(&self.name).hinted(self.hint())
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
