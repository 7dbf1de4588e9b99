//! Mail as it travels, and as most programs save it.

use std::borrow::Cow;

use docmoat_model::prose::WriteFragment;
use docmoat_model::{Answer, Job, Result};
use docmoat_protocol::{FileType, Format, LimitationCode, NameHint};
use encoding_rs::{Encoding, UTF_8};
use mail_parser::{Address, HeaderName, HeaderValue};

use super::mime::{Part, Parts, header_name};
use super::{Attachment, BYTE_ORDER_MARK, Body, BodyKind, Message, archive, date, mailbox, mbox};
use crate::web;

const MOST_HEADER_LINES_SNIFFED: usize = 2_000;
/// Headers that programs write and people do not type at the top of a memo.
const PROGRAMS_HEADERS: [&str; 6] =
    ["mime-version", "message-id", "received", "return-path", "delivered-to", "x-mailer"];
const ADDRESS_FIELDS: [(&str, HeaderName); 5] = [
    ("From", HeaderName::From),
    ("Reply-To", HeaderName::ReplyTo),
    ("To", HeaderName::To),
    ("Cc", HeaderName::Cc),
    ("Bcc", HeaderName::Bcc),
];

/// A mail, a saved web page or a mailbox, if `bytes` are one.
pub fn detect(bytes: &[u8], job: &Job) -> Option<FileType> {
    if !is_mail(bytes, job) {
        return None;
    }
    let bytes = with_line_feeds(bytes);
    let (bytes, has_envelope) = without_envelope(&bytes);
    if has_envelope && mbox::later_starts(bytes).next().is_some() {
        return Some(FileType::Mbox);
    }
    let is_archive = Parts::new(job).open(bytes, 0).and_then(|root| archive::is_archive(&root, job));
    Some(if is_archive == Ok(true) { FileType::Mht } else { FileType::Eml })
}

fn is_mail(bytes: &[u8], job: &Job) -> bool {
    let (mut names, mut has_sender) = (Vec::new(), false);
    let end = line_end(bytes);
    let (bytes, has_envelope) = without_envelope(bytes);
    let lines = bytes.split(|&byte| byte == end).take(MOST_HEADER_LINES_SNIFFED);
    for line in lines.take_while(|line| !line.trim_ascii().is_empty()).filter(|line| !line[0].is_ascii_whitespace()) {
        let Some(name) = header_name(line) else { break };
        has_sender |= name.eq_ignore_ascii_case(b"from") && line.contains(&b'@');
        names.push(name);
    }
    let has = |wanted: &str| names.iter().any(|name| name.eq_ignore_ascii_case(wanted.as_bytes()));
    let is_by_program =
        PROGRAMS_HEADERS.into_iter().any(has) && (has_sender || has("content-type") || has("message-id"));
    match job.options.name_hint {
        NameHint::Eml => !names.is_empty(),
        NameHint::None => is_by_program || has_sender && has("subject") && (has_envelope || has("date") || has("to")),
        _ => is_by_program,
    }
}

/// Old Macs end a line with a carriage return alone.
fn line_end(bytes: &[u8]) -> u8 {
    match memchr::memchr2(b'\r', b'\n', bytes) {
        Some(at)
            if bytes[at] == b'\r'
                && !matches!(bytes.get(at + 1), Some(b'\n'))
                && !bytes[at..].starts_with(b"\r\r\n") =>
        {
            b'\r'
        }
        _ => b'\n',
    }
}

fn with_line_feeds(bytes: &[u8]) -> Cow<'_, [u8]> {
    if line_end(bytes) == b'\r' {
        bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
    } else {
        bytes.into()
    }
}

/// The message, and whether the line that starts each message of an mbox file came before it.
fn without_envelope(bytes: &[u8]) -> (&[u8], bool) {
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii_start();
    match memchr::memchr(b'\n', bytes) {
        Some(end) if bytes.starts_with(b"From ") => (&bytes[end + 1..], true),
        _ => (bytes, false),
    }
}

pub fn open(
    file_type: FileType,
    bytes: &[u8],
    job: &Job,
    write_fragment: WriteFragment,
    answer: &mut Answer,
) -> Result {
    let format = file_type.format()?;
    let bytes = with_line_feeds(bytes);
    if format == Format::Mbox {
        return mbox::open(without_envelope(&bytes).0, job, answer);
    }
    let parts = Parts::new(job);
    let (stored, has_envelope) = without_envelope(&bytes);
    let message = if has_envelope { Cow::from(mbox::unquoted(stored)) } else { stored.into() };
    let root = parts.open(&message, 0)?;
    if format == Format::Mht {
        return archive::open(root, &parts, answer);
    }
    let mut message = envelope(&root);
    add_part(&root, 0, &parts, &mut message)?;
    message.limitations.extend(parts.is_damaged.get().then_some(LimitationCode::DamageRepaired));
    message.serve(format, write_fragment, answer)
}

fn envelope(root: &Part) -> Message {
    let mut message = Message::default();
    for (name, header) in ADDRESS_FIELDS {
        let addresses = root.all(header).filter_map(HeaderValue::as_address).flat_map(Address::iter);
        let written = addresses.map(|own| mailbox(own.name().unwrap_or_default(), own.address().unwrap_or_default()));
        message.add_people(name, written.collect());
    }
    message.add_field("Subject", root.text(HeaderName::Subject).unwrap_or_default().into());
    let typed = root.text(HeaderName::Date).unwrap_or_default();
    message.date = date::parse(typed);
    if message.date.is_none() {
        message.add_field("Date", typed.into());
    }
    message
}

pub fn add_part(part: &Part, depth: u32, parts: &Parts, message: &mut Message) -> Result {
    let within = parts.within(part, depth)?;
    let is_sealed = part.media_type == "multipart/encrypted"
        || ["enveloped-data", "authEnveloped-data"].iter().any(|kind| part.has_parameter("smime-type", kind));
    // After a body, a sealed part is only an attachment.
    message.is_encrypted |= is_sealed && message.bodies.is_empty();
    if within.is_empty() {
        return match body_kind(part) {
            Some(kind) => {
                message.limitations.extend(part.has_undecodable_charset().then_some(LimitationCode::UndecodableGlyphs));
                message.bodies.push(Body {
                    kind,
                    bytes: parts.content(part)?,
                    encoding: part.encoding(),
                    stand_in: None,
                });
                Ok(())
            }
            None => attach(part, parts, message),
        };
    }
    let mut shown = Vec::new();
    for (index, inner) in within.iter().enumerate() {
        match part.media_type.as_str() {
            // The richest of the alternatives is shown, and the others say the same or say what nobody sees.
            "multipart/alternative" => {
                let before = message.bodies.len();
                add_part(inner, depth + 1, parts, message)?;
                shown = richer(shown, message.bodies.split_off(before));
            }
            "multipart/related" if index > 0 && !message.bodies.is_empty() => attach(inner, parts, message)?,
            "multipart/digest" if inner.all(HeaderName::ContentType).next().is_none() => {
                attach_mail(inner, parts, message)?;
            }
            _ => add_part(inner, depth + 1, parts, message)?,
        }
    }
    message.bodies.extend(shown);
    Ok(())
}

/// The other stands in for it, should it be HTML with nothing in it.
fn richer(earlier: Vec<Body>, later: Vec<Body>) -> Vec<Body> {
    let (mut shown, other) = if richness(&earlier) > richness(&later) { (earlier, later) } else { (later, earlier) };
    if let [only] = &mut shown[..] {
        only.stand_in = other
            .into_iter()
            .find(|body| body.kind != BodyKind::Html)
            .map(|body| Body { stand_in: None, ..body }.into())
            .or(only.stand_in.take());
    }
    shown
}

fn richness(bodies: &[Body]) -> Option<bool> {
    bodies.iter().filter(|body| !body.bytes.trim_ascii().is_empty()).map(|body| body.kind == BodyKind::Html).max()
}

fn body_kind(part: &Part) -> Option<BodyKind> {
    match part.media_type.as_str() {
        _ if part.is_attached() || part.file_name().is_some() => None,
        "text/plain" if part.has_parameter("format", "flowed") => {
            Some(BodyKind::Flowed { drops_blank: part.has_parameter("delsp", "yes") })
        }
        "text/plain" | "message/delivery-status" => Some(BodyKind::Plain),
        "text/html" => Some(BodyKind::Html),
        "text/rtf" => Some(BodyKind::Rtf),
        // Its boundary never came, so its content is all there is to show.
        other => other.starts_with("multipart/").then_some(BodyKind::Plain),
    }
}

fn attach(part: &Part, parts: &Parts, message: &mut Message) -> Result {
    if matches!(part.media_type.as_str(), "message/rfc822" | "message/global") {
        return attach_mail(part, parts, message);
    }
    let mut bytes = parts.content(part)?;
    if let Some(label) = text_label(part, &bytes) {
        bytes = self_describing(bytes, label, parts.job);
    }
    let content_id = part.text(HeaderName::ContentId).map(String::from);
    message
        .attachments
        .push(Attachment { content_id, ..Attachment::new(part.file_name(), Some(&part.media_type), bytes) });
    Ok(())
}

/// The encoding that the mail names for an attached text. ASCII is taken for UTF-8, unless the text knows better.
fn text_label(part: &Part, content: &[u8]) -> Option<&'static Encoding> {
    if !part.media_type.starts_with("text/") || part.media_type == "text/rtf" {
        return None;
    }
    let is_markup = matches!(part.media_type.as_str(), "text/html" | "text/xml");
    if part.is_labelled_ascii() && !(is_markup && web::declared_encoding(content).is_some()) {
        return Some(UTF_8);
    }
    part.encoding()
}

/// Text that names its encoding outside itself, in a form that still says so once it is taken out of the mail.
fn self_describing(bytes: Vec<u8>, label: &'static Encoding, job: &Job) -> Vec<u8> {
    // Scripts label whatever they attach as text.
    if label.is_ascii_compatible() && bytes.contains(&0) {
        return bytes;
    }
    let decoded = job.decode(&bytes, Some(label));
    match (decoded.encoding == UTF_8, decoded.has_stray_bytes) {
        (true, true) => [BYTE_ORDER_MARK, bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes)].concat(),
        (true, false) => bytes,
        (false, false) if decoded.text.as_bytes() == bytes => bytes,
        (false, _) => {
            // What did not fit becomes a byte that UTF-8 never has, so that the attachment's reader reports it.
            let mut marked = BYTE_ORDER_MARK.to_vec();
            for character in decoded.text.chars() {
                match character {
                    char::REPLACEMENT_CHARACTER if decoded.has_stray_bytes => marked.push(0xFF),
                    _ => marked.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
                }
            }
            marked
        }
    }
}

/// Only its header is looked at, and whatever is wrong with it is for its own worker to find.
fn attach_mail(part: &Part, parts: &Parts, message: &mut Message) -> Result {
    let bytes = parts.content(part)?;
    let subject =
        || Parts::new(parts.job).open(without_envelope(&bytes).0, 0).ok()?.text(HeaderName::Subject).map(String::from);
    let name = part.file_name().map(String::from).or_else(subject);
    message.attachments.push(Attachment::new(name.as_deref(), Some("message/rfc822"), bytes));
    Ok(())
}

/// The attachments of an attached mail.
pub fn attachments_of(bytes: &[u8], job: &Job) -> Result<Vec<Attachment>> {
    let (parts, mut message) = (Parts::new(job), Message::default());
    add_part(&parts.open(without_envelope(bytes).0, 0)?, 0, &parts, &mut message)?;
    Ok(message.attachments)
}
