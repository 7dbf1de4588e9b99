//! A message within an Outlook file has no bytes of its own, so it is handed on as a MIME message.

use base64::prelude::{BASE64_STANDARD, Engine};
use docmoat_protocol::Timestamp;
use mail_parser::DateTime;

use super::{BodyKind, Message};

/// Base64 has no `-`, so no content can end a part.
const BOUNDARY: &str = "part";

pub fn to_mime(message: &Message) -> Vec<u8> {
    let mut out = String::from("MIME-Version: 1.0\r\n");
    for (name, value) in &message.fields {
        out += &format!("{name}: {}\r\n", value.replace(['\r', '\n'], " "));
    }
    if let Some(Timestamp { year, month, day, hour, minute, second, .. }) = message.date {
        let date = DateTime { year, month, day, hour, minute, second, tz_before_gmt: false, tz_hour: 0, tz_minute: 0 };
        out += &format!("Date: {}\r\n", date.to_rfc822());
    }
    let kind = if message.is_encrypted { "encrypted" } else { "mixed" };
    out += &format!("Content-Type: multipart/{kind}; boundary={BOUNDARY}\r\n\r\n");
    let mut add = |content_type: String, bytes: &[u8]| {
        out += &format!("--{BOUNDARY}\r\nContent-Type: {content_type}\r\nContent-Transfer-Encoding: base64\r\n\r\n");
        BASE64_STANDARD.encode_string(bytes, &mut out);
        out += "\r\n";
    };
    for body in &message.bodies {
        let subtype = match body.kind {
            BodyKind::Html => "html",
            BodyKind::Rtf => "rtf",
            _ => "plain",
        };
        add(format!("text/{subtype}; charset={}", body.encoding.map_or("us-ascii", |own| own.name())), &body.bytes);
    }
    for attachment in &message.attachments {
        let media_type = attachment.media_type.replace(|sign: char| !sign.is_ascii_graphic() || sign == ';', "");
        let name = BASE64_STANDARD.encode(&attachment.name);
        let id =
            attachment.content_id.as_deref().unwrap_or_default().replace(|sign: char| !sign.is_ascii_graphic(), "");
        let id = if id.is_empty() { id } else { format!("\r\nContent-ID: <{id}>") };
        add(format!("{media_type}; name=\"=?utf-8?b?{name}?=\"{id}"), &attachment.bytes);
    }
    (out + "--" + BOUNDARY + "--\r\n").into()
}
