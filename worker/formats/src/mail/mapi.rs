//! A message as Outlook knows it, a set of numbered properties, whether an MSG, PST or winmail.dat file stores them.

use docmoat_model::{Job, Member, Result, ignore_damage};
use docmoat_protocol::{LimitationCode, Timestamp};
use encoding_rs::{Encoding, UTF_16LE, WINDOWS_1252};
use mail_parser::DateTime;
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::mime::Parts;
use super::{Attachment, BYTE_ORDER_MARK, Body, BodyKind, Message, compressed_rtf, date, eml, export, mailbox, signed};
use crate::web;

pub const MESSAGE_CLASS: u16 = 0x001A;
pub const SUBJECT: u16 = 0x0037;
const REPLY_NAMES: u16 = 0x0050;
/// When it was sent, or else when it arrived.
const TIMES: [u16; 2] = [0x0039, 0x0E06];
const MEETING_TIMES: [(&str, u16); 2] = [("Start", 0x0060), ("End", 0x0061)];
/// A person's name, and the properties that may hold the address. The one who is represented comes first.
const SENDERS: [(u16, [u16; 2]); 2] = [(0x0042, [0x5D02, 0x0065]), (0x0C1A, [0x5D01, 0x0C1F])];
const RECIPIENT: (u16, [u16; 2]) = (DISPLAY_NAME, [0x39FE, 0x3003]);
const RECIPIENT_TYPE: u16 = 0x0C15;
/// In the order of the recipient types, each with the property that lists only their names.
const RECIPIENT_FIELDS: [(&str, u16); 3] = [("To", 0x0E04), ("Cc", 0x0E03), ("Bcc", 0x0E02)];
pub const PLAIN_BODY: u16 = 0x1000;
const RTF_BODY: u16 = 0x1009;
const HTML_BODY: u16 = 0x1013;
const DISPLAY_NAME: u16 = 0x3001;
pub const ATTACHMENT_DATA: u16 = 0x3701;
pub const ATTACHMENT_NAMES: [u16; 3] = [0x3707, 0x3704, DISPLAY_NAME];
const ATTACHMENT_TYPE: u16 = 0x370E;
const ATTACHMENT_CONTENT_ID: u16 = 0x3712;
const INTERNET_CODE_PAGE: u16 = 0x3FDE;
const LOCALE: u16 = 0x3FF1;
pub const CODE_PAGE: u16 = 0x3FFD;

const SECONDS_FROM_1601_TO_1970: i64 = 11_644_473_600;
/// Kinds of item whose substance lies in properties of their own.
const OTHER_ITEMS: [&str; 5] = ["ipm.appointment", "ipm.schedule", "ipm.contact", "ipm.task", "ipm.distlist"];

/// A message, a recipient or an attachment.
#[derive(Default)]
pub struct Item {
    pub values: FxHashMap<u16, Value>,
    pub recipients: Vec<Item>,
    pub attachments: Vec<Item>,
}

pub enum Value {
    Number(u64),
    /// Text in the message's code page.
    Narrow(Vec<u8>),
    /// Text in UTF-16.
    Wide(Vec<u8>),
    Binary(Vec<u8>),
    Message(Box<Item>),
    /// An embedded object, if it is one that can be taken out.
    Object(Option<Box<Member<'static>>>),
    /// It is there, and damaged.
    Lost,
}

impl Item {
    pub fn into_message(self, job: &Job) -> Result<Message> {
        Properties::of(self, WINDOWS_1252, job).message()
    }
}

/// An item with the encoding of its narrow text.
struct Properties<'j> {
    item: Item,
    encoding: &'static Encoding,
    job: &'j Job<'j>,
}

impl<'j> Properties<'j> {
    fn of(item: Item, inherited: &'static Encoding, job: &'j Job<'j>) -> Self {
        let mut own = Self { item, encoding: inherited, job };
        let of_locale = || own.number(LOCALE).and_then(|locale| codepage::to_encoding(locale_code_page(locale as u16)));
        let stated = own.code_page(CODE_PAGE).or_else(of_locale).or_else(|| own.code_page(INTERNET_CODE_PAGE));
        own.encoding = stated.map_or(inherited, Encoding::output_encoding);
        own
    }

    fn within(&self, item: Item) -> Self {
        Self::of(item, self.encoding, self.job)
    }

    fn number(&self, id: u16) -> Option<u64> {
        if let Value::Number(number) = self.item.values.get(&id)? { Some(*number) } else { None }
    }

    fn code_page(&self, id: u16) -> Option<&'static Encoding> {
        codepage::to_encoding_no_replacement(self.number(id)? as u16)
    }

    fn time(&self, id: u16) -> Option<Timestamp> {
        let seconds = (self.number(id)? / 10_000_000) as i64 - SECONDS_FROM_1601_TO_1970;
        date::timestamp(&DateTime::from_timestamp(Some(seconds).filter(|&seconds| seconds > 0)?))
    }

    fn binary(&self, id: u16) -> Option<&[u8]> {
        if let Value::Binary(bytes) = self.item.values.get(&id)? { Some(bytes) } else { None }
    }

    /// A string property, as bytes that [`Job::decode`] reads rightly. Empty if there is none.
    fn string(&self, id: u16) -> Vec<u8> {
        match self.item.values.get(&id) {
            Some(Value::Narrow(bytes)) => {
                bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |it| it + 1)].into()
            }
            // The format fixes this encoding, and the mark keeps a request from naming another.
            Some(Value::Wide(bytes)) => match UTF_16LE.decode(bytes).0.trim_end_matches('\0') {
                "" => Vec::new(),
                text => [BYTE_ORDER_MARK, text.as_bytes()].concat(),
            },
            _ => Vec::new(),
        }
    }

    fn text(&self, id: u16) -> String {
        self.job.decode(&self.string(id), Some(self.encoding)).text.into_owned()
    }

    fn first_text(&self, ids: &[u16], is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        ids.iter().map(|&id| self.text(id)).find(|text| is_wanted(text))
    }

    /// Exchange's own addresses, such as `/O=…/CN=…`, mean nothing outside it.
    fn person(&self, (name, addresses): (u16, [u16; 2])) -> String {
        let address = self.first_text(&addresses, |own| own.contains('@') && !own.starts_with('/'));
        mailbox(&self.text(name), &address.unwrap_or_default())
    }

    fn message(mut self) -> Result<Message> {
        let mut message = self.envelope();
        let class = self.text(MESSAGE_CLASS).to_ascii_lowercase();
        if OTHER_ITEMS.iter().any(|other| class.starts_with(other)) {
            message.limitations.push(LimitationCode::ItemFieldsNotRead);
            for (name, id) in MEETING_TIMES {
                message.add_field(name, self.time(id).map(|time| time.to_string()).unwrap_or_default());
            }
        }
        for attachment in std::mem::take(&mut self.item.attachments) {
            self.within(attachment).attach_to(&mut message)?;
        }
        // A signed message keeps all its content in one attachment, as it was signed.
        let is_signed =
            |only: &mut Attachment| class.ends_with(".multipartsigned") && only.media_type == "multipart/signed";
        match message.attachments.pop_if(is_signed) {
            Some(signed) => {
                let parts = Parts::new(self.job);
                eml::add_part(&parts.open(&signed.bytes, 0)?, 0, &parts, &mut message)?;
                message.limitations.extend(parts.is_damaged.get().then_some(LimitationCode::DamageRepaired));
            }
            None => self.add_body(&mut message)?,
        }
        let is_only_signed = message.attachments.iter().any(|own| signed::is_signed(&own.bytes));
        let is_sealed = class == "ipm.note.smime" && message.bodies.is_empty() && !is_only_signed;
        message.is_encrypted |= is_sealed || message.attachments.iter().any(|own| own.name == "message.rpmsg");
        Ok(message)
    }

    fn envelope(&mut self) -> Message {
        let mut message = Message { date: TIMES.into_iter().find_map(|id| self.time(id)), ..Message::default() };
        let [represented, sender] = SENDERS.map(|ids| self.person(ids));
        let is_fuller = represented.is_empty() || sender.starts_with(&represented);
        message.add_field("From", if is_fuller { sender } else { represented });
        message.add_field("Reply-To", self.text(REPLY_NAMES));
        let recipients = std::mem::take(&mut self.item.recipients);
        let recipients: Vec<Self> = recipients.into_iter().map(|own| self.within(own)).collect();
        for (kind, (name, names_alone)) in (1..).zip(RECIPIENT_FIELDS) {
            let of_kind = recipients.iter().filter(|own| own.number(RECIPIENT_TYPE).unwrap_or(1) & 0xF == kind);
            let people: Vec<_> = of_kind.map(|own| own.person(RECIPIENT)).filter(|person| !person.is_empty()).collect();
            message.add_people(name, if people.is_empty() { vec![self.text(names_alone)] } else { people });
        }
        let subject = self.text(SUBJECT);
        // In a PST file, two characters may come first that say how long a prefix such as `Re: ` is.
        message.add_field("Subject", subject.chars().skip(if subject.starts_with('\u{1}') { 2 } else { 0 }).collect());
        message
    }

    /// Outlook shows the richest body that it has.
    fn add_body(&self, message: &mut Message) -> Result {
        let of_string = |kind, bytes| Body { kind, bytes, encoding: Some(self.encoding), stand_in: None };
        let html = match self.binary(HTML_BODY) {
            Some(bytes) => {
                let encoding = self.code_page(INTERNET_CODE_PAGE).or(web::declared_encoding(bytes));
                Body { encoding: encoding.or(Some(self.encoding)), ..of_string(BodyKind::Html, bytes.into()) }
            }
            None => of_string(BodyKind::Html, self.string(HTML_BODY)),
        };
        let plain = of_string(BodyKind::Plain, self.string(PLAIN_BODY));
        let mut rtf = Body { kind: BodyKind::Rtf, bytes: Vec::new(), encoding: None, stand_in: None };
        if let Some(stream) = self.binary(RTF_BODY).filter(|own| html.bytes.is_empty() && !own.is_empty()) {
            match ignore_damage(compressed_rtf::decompress(stream, self.job))? {
                Some(bytes) if plain.bytes.is_empty() || memmem::find(&bytes, b"\\fromtext").is_none() => {
                    rtf.bytes = bytes
                }
                Some(_) => {}
                None => message.limitations.push(LimitationCode::PartUnreadable),
            }
        }
        let mut bodies = [html, rtf, plain].into_iter().filter(|body| !body.bytes.is_empty());
        message.bodies.extend(bodies.next().map(|richest| Body { stand_in: bodies.next().map(Box::new), ..richest }));
        Ok(())
    }

    fn attach_to(mut self, message: &mut Message) -> Result {
        let name = self.first_text(&ATTACHMENT_NAMES, |name| !name.is_empty());
        match self.item.values.remove(&ATTACHMENT_DATA) {
            Some(Value::Binary(bytes)) => {
                let media_type = self.first_text(&[ATTACHMENT_TYPE], |own| own.contains('/'));
                let content_id = self.first_text(&[ATTACHMENT_CONTENT_ID], |id| !id.is_empty());
                let attachment = Attachment::new(name.as_deref(), media_type.as_deref(), bytes);
                message.attachments.push(Attachment { content_id, ..attachment });
            }
            Some(Value::Message(item)) => {
                let attached = self.within(*item).message()?;
                let (bytes, name) = (export::to_mime(&attached), name.or(attached.field("Subject")));
                self.job.expand(bytes.len() as u64)?;
                message.limitations.extend(attached.limitations);
                message.attachments.push(Attachment::new(name.as_deref(), Some("message/rfc822"), bytes));
            }
            Some(Value::Object(Some(object))) => message.objects.push(object.named(&name.unwrap_or_default())),
            Some(Value::Object(None)) => message.limitations.push(LimitationCode::ObjectsNotRead),
            Some(_) => message.limitations.push(LimitationCode::PartUnreadable),
            None => message.limitations.push(LimitationCode::ExternalContentNotRead),
        }
        Ok(())
    }
}

/// The code page that Windows uses for a locale.
fn locale_code_page(locale: u16) -> u16 {
    match (locale & 0x3FF, locale) {
        (_, 0x0404 | 0x0C04 | 0x1404) => 950,
        (_, 0x0C1A | 0x1C1A | 0x281A) | (0x02 | 0x19 | 0x22 | 0x23 | 0x2F | 0x3F | 0x40 | 0x44 | 0x50, _) => 1251,
        (0x05 | 0x0E | 0x15 | 0x18 | 0x1A | 0x1B | 0x1C | 0x24, _) => 1250,
        (0x01 | 0x20 | 0x29, _) => 1256,
        (0x04, _) => 936,
        (0x08, _) => 1253,
        (0x0D, _) => 1255,
        (0x11, _) => 932,
        (0x12, _) => 949,
        (0x1E, _) => 874,
        (0x1F | 0x2C | 0x43, _) => 1254,
        (0x25..=0x27, _) => 1257,
        (0x2A, _) => 1258,
        _ => 1252,
    }
}
