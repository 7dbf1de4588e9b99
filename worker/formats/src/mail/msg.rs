//! Outlook's messages: a compound file with a stream for each property ([MS-OXMSG]).

use docmoat_model::container::Ole;
use docmoat_model::prose::WriteFragment;
use docmoat_model::{Answer, Result, ignore_damage};
use docmoat_protocol::{Format, Limit, LimitationCode, Timestamp};
use encoding_rs::{Encoding, UTF_16LE, WINDOWS_1252};
use mail_parser::DateTime;
use memchr::memmem;

use super::mime::Parts;
use super::{Attachment, BYTE_ORDER_MARK, Body, BodyKind, Message, compressed_rtf, date, eml, export, mailbox};
use crate::web;

const MESSAGE_CLASS: u16 = 0x001A;
const SUBJECT: u16 = 0x0037;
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
const PLAIN_BODY: u16 = 0x1000;
const RTF_BODY: u16 = 0x1009;
const HTML_BODY: u16 = 0x1013;
const DISPLAY_NAME: u16 = 0x3001;
const ATTACHMENT_DATA: u16 = 0x3701;
const ATTACHMENT_NAMES: [u16; 3] = [0x3707, 0x3704, DISPLAY_NAME];
const ATTACHMENT_TYPE: u16 = 0x370E;
const ATTACHMENT_CONTENT_ID: u16 = 0x3712;
const INTERNET_CODE_PAGE: u16 = 0x3FDE;
const LOCALE: u16 = 0x3FF1;
const CODE_PAGE: u16 = 0x3FFD;

const FIXED_PROPERTIES: &str = "__properties_version1.0";
const SECONDS_FROM_1601_TO_1970: i64 = 11_644_473_600;
/// Kinds of item whose substance lies in properties of their own.
const OTHER_ITEMS: [&str; 5] = ["ipm.appointment", "ipm.schedule", "ipm.contact", "ipm.task", "ipm.distlist"];

pub fn open(ole: &Ole, write_fragment: WriteFragment, answer: &mut Answer) -> Result {
    let mut message = Storage::open(ole, String::new(), WINDOWS_1252)?.message(0)?;
    message.limitations.extend(ole.is_damaged().then_some(LimitationCode::DamageRepaired));
    message.serve(Format::Msg, write_fragment, answer)
}

/// The properties of a message, a recipient or an attachment.
struct Storage<'o, 'a> {
    ole: &'o Ole<'a>,
    path: String,
    fixed: Vec<u8>,
    /// That of its strings that are not Unicode.
    encoding: &'static Encoding,
}

impl<'o, 'a> Storage<'o, 'a> {
    fn open(ole: &'o Ole<'a>, path: String, inherited: &'static Encoding) -> Result<Self> {
        let fixed = ignore_damage(ole.read(&format!("{path}/{FIXED_PROPERTIES}")))?.unwrap_or_default();
        let mut storage = Self { ole, path, fixed, encoding: inherited };
        let of_locale =
            || storage.number(LOCALE).and_then(|locale| codepage::to_encoding(locale_code_page(locale as u16)));
        let own = storage.code_page(CODE_PAGE).or_else(of_locale).or_else(|| storage.code_page(INTERNET_CODE_PAGE));
        storage.encoding = own.map_or(inherited, Encoding::output_encoding);
        Ok(storage)
    }

    /// The entries are 16 bytes each, after a header whose length depends on the kind of storage.
    fn number(&self, id: u16) -> Option<u64> {
        let entries = self.fixed.as_rchunks::<16>().1;
        let entry = entries.iter().rfind(|entry| entry[2..4] == id.to_le_bytes())?;
        Some(u64::from_le_bytes(*entry.last_chunk()?))
    }

    fn code_page(&self, id: u16) -> Option<&'static Encoding> {
        codepage::to_encoding_no_replacement(self.number(id)? as u16)
    }

    fn time(&self, id: u16) -> Option<Timestamp> {
        let seconds = (self.number(id)? / 10_000_000) as i64 - SECONDS_FROM_1601_TO_1970;
        date::timestamp(&DateTime::from_timestamp(Some(seconds).filter(|&seconds| seconds > 0)?))
    }

    fn path_of(&self, id: u16, kind: &str) -> String {
        format!("{}/__substg1.0_{id:04X}{kind}", self.path)
    }

    /// One that is broken counts as missing, and the file as damaged.
    fn stream(&self, id: u16, kind: &str) -> Result<Option<Vec<u8>>> {
        ignore_damage(self.ole.read(&self.path_of(id, kind)))
    }

    /// A string property, as bytes that [`docmoat_model::Job::decode`] reads rightly. Empty if there is none.
    fn string(&self, id: u16) -> Result<Vec<u8>> {
        let Some(wide) = self.stream(id, "001F")? else {
            let mut narrow = self.stream(id, "001E")?.unwrap_or_default();
            while narrow.pop_if(|last| *last == 0).is_some() {}
            return Ok(narrow);
        };
        // The format fixes this encoding, and the mark keeps a request from naming another.
        Ok(match UTF_16LE.decode(&wide).0.trim_end_matches('\0') {
            "" => Vec::new(),
            text => [BYTE_ORDER_MARK, text.as_bytes()].concat(),
        })
    }

    fn text(&self, id: u16) -> Result<String> {
        Ok(self.ole.job.decode(&self.string(id)?, Some(self.encoding)).text.into_owned())
    }

    fn first_text(&self, ids: &[u16], is_wanted: impl Fn(&str) -> bool) -> Result<Option<String>> {
        ids.iter().map(|&id| self.text(id)).find(|text| !text.as_ref().is_ok_and(|text| !is_wanted(text))).transpose()
    }

    /// Exchange's own addresses, such as `/O=…/CN=…`, mean nothing outside it.
    fn person(&self, (name, addresses): (u16, [u16; 2])) -> Result<String> {
        Ok(mailbox(
            &self.text(name)?,
            &self.first_text(&addresses, |own| own.contains('@') && !own.starts_with('/'))?.unwrap_or_default(),
        ))
    }

    fn children(&self, prefix: &str) -> Result<Vec<Self>> {
        let mut names = self.ole.names(&format!("{}/", self.path));
        names.retain(|name| name.starts_with(prefix));
        names.sort_unstable();
        names.iter().map(|name| Self::open(self.ole, format!("{}/{name}", self.path), self.encoding)).collect()
    }

    fn message(&self, depth: u32) -> Result<Message> {
        if depth > self.ole.job.limits.depth {
            return Err(Limit::Depth.into());
        }
        let mut message = self.envelope()?;
        let class = self.text(MESSAGE_CLASS)?.to_ascii_lowercase();
        if OTHER_ITEMS.iter().any(|other| class.starts_with(other)) {
            message.limitations.push(LimitationCode::ItemFieldsNotRead);
            for (name, id) in MEETING_TIMES {
                message.add_field(name, self.time(id).map(|time| time.to_string()).unwrap_or_default());
            }
        }
        for attachment in self.children("__attach_version1.0_")? {
            attachment.attach_to(&mut message, depth)?;
        }
        // A signed message keeps all its content in one attachment, as it was signed.
        let is_signed =
            |only: &mut Attachment| class.ends_with(".multipartsigned") && only.media_type == "multipart/signed";
        match message.attachments.pop_if(is_signed) {
            Some(signed) => {
                let parts = Parts::new(self.ole.job);
                eml::add_part(&parts.open(&signed.bytes, depth)?, depth, &parts, &mut message)?;
                message.limitations.extend(parts.is_damaged.get().then_some(LimitationCode::DamageRepaired));
            }
            None => self.add_body(&mut message)?,
        }
        let is_sealed = class == "ipm.note.smime" && message.bodies.is_empty();
        message.is_encrypted |= is_sealed || message.attachments.iter().any(|own| own.name == "message.rpmsg");
        Ok(message)
    }

    fn envelope(&self) -> Result<Message> {
        let mut message = Message { date: TIMES.into_iter().find_map(|id| self.time(id)), ..Message::default() };
        let (represented, sender) = (self.person(SENDERS[0])?, self.person(SENDERS[1])?);
        let is_fuller = represented.is_empty() || sender.starts_with(&represented);
        message.add_field("From", if is_fuller { sender } else { represented });
        message.add_field("Reply-To", self.text(REPLY_NAMES)?);
        let recipients = self.children("__recip_version1.0_")?;
        for (kind, (name, names_alone)) in (1..).zip(RECIPIENT_FIELDS) {
            let of_kind = recipients.iter().filter(|own| own.number(RECIPIENT_TYPE).unwrap_or(1) & 0xF == kind);
            let mut people = of_kind.map(|own| own.person(RECIPIENT)).collect::<Result<Vec<_>>>()?;
            people.retain(|person| !person.is_empty());
            message.add_field(name, if people.is_empty() { self.text(names_alone)? } else { people.join(", ") });
        }
        message.add_field("Subject", self.text(SUBJECT)?);
        Ok(message)
    }

    /// Outlook shows the richest body that it has.
    fn add_body(&self, message: &mut Message) -> Result {
        let of_string = |kind, bytes| Body { kind, bytes, encoding: Some(self.encoding), stand_in: None };
        let html = match self.stream(HTML_BODY, "0102")? {
            Some(bytes) => {
                let encoding = self.code_page(INTERNET_CODE_PAGE).or(web::declared_encoding(&bytes));
                Body { encoding: encoding.or(Some(self.encoding)), ..of_string(BodyKind::Html, bytes) }
            }
            None => of_string(BodyKind::Html, self.string(HTML_BODY)?),
        };
        let plain = of_string(BodyKind::Plain, self.string(PLAIN_BODY)?);
        let mut rtf = Body { kind: BodyKind::Rtf, bytes: Vec::new(), encoding: None, stand_in: None };
        if let Some(stream) = self.stream(RTF_BODY, "0102")?.filter(|own| html.bytes.is_empty() && !own.is_empty()) {
            match ignore_damage(compressed_rtf::decompress(&stream, self.ole.job))? {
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

    fn attach_to(&self, message: &mut Message, depth: u32) -> Result {
        let name = self.first_text(&ATTACHMENT_NAMES, |name| !name.is_empty())?;
        let object = self.path_of(ATTACHMENT_DATA, "000D");
        let file = self.path_of(ATTACHMENT_DATA, "0102");
        // An attachment's reading could not tell that it was cut short.
        if self.ole.is_whole(&file) {
            let bytes = self.ole.read(&file)?;
            let media_type = self.first_text(&[ATTACHMENT_TYPE], |own| own.contains('/'))?;
            let content_id = self.first_text(&[ATTACHMENT_CONTENT_ID], |id| !id.is_empty())?;
            message
                .attachments
                .push(Attachment { content_id, ..Attachment::new(name.as_deref(), media_type.as_deref(), bytes) });
        } else if self.ole.has(&format!("{object}/{FIXED_PROPERTIES}")) {
            let attached = Self::open(self.ole, object, self.encoding)?.message(depth + 1)?;
            let bytes = export::to_mime(&attached);
            self.ole.job.expand(bytes.len() as u64)?;
            let attachment =
                Attachment::new(name.or(attached.field("Subject")).as_deref(), Some("message/rfc822"), bytes);
            message.limitations.extend(attached.limitations);
            message.attachments.push(Attachment { inner: attached.attachments, ..attachment });
        } else if self.ole.has(&object) {
            message.limitations.push(LimitationCode::ObjectsNotRead);
        } else if self.ole.is_damaged() {
            message.limitations.push(LimitationCode::PartUnreadable);
        } else {
            message.limitations.push(LimitationCode::ExternalContentNotRead);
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
