//! The parts of a MIME message.
//!
//! mail-parser reads the headers. Its reading of whole messages is not used: it transcodes attachments with loss,
//! nests without limit, and scans to the end of the file for each boundary that is missing.

use std::borrow::Cow;
use std::cell::Cell;

use docmoat_model::{Job, Result};
use docmoat_protocol::{Damage, Limit};
use encoding_rs::Encoding;
use mail_parser::decoders::base64::{base64_decode, base64_decode_stream};
use mail_parser::decoders::quoted_printable::quoted_printable_decode_char;
use mail_parser::parsers::MessageStream;
use mail_parser::{ContentType, Header, HeaderName, HeaderValue, MessageParser};
use memchr::memmem;

use super::header_text;

/// RFC 2046 allows 70.
const LONGEST_BOUNDARY: usize = 256;
/// These are parsed only once their pieces are counted, since mail-parser joins pieces in quadratic time.
const PARAMETERISED: [HeaderName; 2] = [HeaderName::ContentType, HeaderName::ContentDisposition];
const MOST_PARAMETER_PIECES: usize = 256;

pub struct Part<'b> {
    headers: Vec<Header<'b>>,
    body: &'b [u8],
    /// In lower case.
    pub media_type: String,
}

/// Counts a file's parts against the limits, and remembers damage.
pub struct Parts<'j> {
    pub job: &'j Job<'j>,
    parser: MessageParser,
    count: Cell<u32>,
    pub is_damaged: Cell<bool>,
}

impl<'j> Parts<'j> {
    pub fn new(job: &'j Job<'j>) -> Self {
        let parser = MessageParser::new().with_mime_headers().with_address_headers().header_text(HeaderName::Date);
        let parser = PARAMETERISED.into_iter().fold(parser, MessageParser::ignore_header);
        Self {
            job,
            parser: parser.header_text(HeaderName::Subject).default_header_ignore(),
            count: Cell::new(0),
            is_damaged: Cell::new(false),
        }
    }

    pub fn open<'b>(&self, bytes: &'b [u8], depth: u32) -> Result<Part<'b>> {
        self.count.update(|count| count + 1);
        if self.count.get() > self.job.limits.entries {
            return Err(Limit::Entries.into());
        }
        if depth > self.job.limits.depth {
            return Err(Limit::Depth.into());
        }
        let (mut headers, head) = self.headers(bytes)?;
        if let Cow::Owned(mended) = header_text::mended(head, bytes, self.job) {
            headers = self.headers(&mended)?.0.into_iter().map(Header::into_owned).collect();
        }
        let mut part = Part { headers, body: &bytes[body_start(head)..], media_type: String::new() };
        let declared =
            part.structured(HeaderName::ContentType).and_then(|own| Some([own.ctype(), own.subtype()?].join("/")));
        part.media_type = declared.unwrap_or_else(|| "text/plain".into()).to_ascii_lowercase();
        Ok(part)
    }

    /// The headers at the start of `bytes`, and the bytes that they take up.
    fn headers<'b>(&self, bytes: &'b [u8]) -> Result<(Vec<Header<'b>>, &'b [u8])> {
        let (mut stream, mut headers) = (MessageStream::new(bytes), Vec::new());
        stream.parse_headers(&self.parser, &mut headers);
        for header in headers.iter_mut().filter(|header| PARAMETERISED.contains(&header.name)) {
            let value = &bytes[header.offset_start as usize..header.offset_end as usize];
            if memchr::memchr_iter(b'*', value).nth(MOST_PARAMETER_PIECES).is_some() {
                return Err(Damage::Structure.into());
            }
            header.value = MessageStream::new(value).parse_content_type();
        }
        Ok((headers, &bytes[..stream.offset().min(bytes.len())]))
    }

    /// The parts within a multipart at `depth`. None for any other part, or if its boundary never comes.
    ///
    /// Of related parts, the one that a mail program shows comes first.
    pub fn within<'b>(&self, part: &Part<'b>, depth: u32) -> Result<Vec<Part<'b>>> {
        let mut parts = self.split(part, depth)?;
        if part.media_type == "multipart/related"
            && let Some(start) = part.parameter("start").map(|id| id.trim_matches(['<', '>', ' ']))
            && let Some(root) = parts.iter().position(|own| own.text(HeaderName::ContentId) == Some(start))
        {
            parts[..=root].rotate_right(1);
        }
        Ok(parts)
    }

    fn split<'b>(&self, part: &Part<'b>, depth: u32) -> Result<Vec<Part<'b>>> {
        let boundary = part.parameter("boundary").filter(|own| own.len() <= LONGEST_BOUNDARY);
        let (Some(boundary), true) = (boundary, part.media_type.starts_with("multipart/")) else {
            return Ok(Vec::new());
        };
        let (body, marker) = (part.body, format!("--{boundary}"));
        let (mut parts, mut start) = (Vec::new(), None);
        for at in memmem::find_iter(body, &marker).filter(|&at| at == 0 || body[at - 1] == b'\n') {
            let rest = &body[at + marker.len()..];
            let tail = &rest[..memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1)];
            let is_last = tail.trim_ascii() == b"--";
            if !is_last && !tail.trim_ascii().is_empty() {
                continue;
            }
            if let Some(content) = start.and_then(|start| body.get(start..at)) {
                let content: &[u8] = content.strip_suffix(b"\r\n").or(content.strip_suffix(b"\n")).unwrap_or(content);
                parts.push(self.open(content, depth + 1)?);
            }
            if is_last {
                return Ok(parts);
            }
            start = Some(at + marker.len() + tail.len());
        }
        self.is_damaged.set(true);
        parts.extend(start.map(|start| self.open(&body[start..], depth + 1)).transpose()?);
        Ok(parts)
    }

    /// A part's content without its transfer encoding.
    pub fn content(&self, part: &Part) -> Result<Vec<u8>> {
        let encoding = part.text(HeaderName::ContentTransferEncoding).unwrap_or_default().trim().to_ascii_lowercase();
        let content = match encoding.as_str() {
            "base64" => base64_decode(part.body).unwrap_or_else(|| {
                self.is_damaged.set(true);
                let digits = part.body.iter().filter(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte));
                base64_decode_stream(digits, part.body.len(), u8::MAX).unwrap_or_default()
            }),
            "quoted-printable" => unquote(part.body),
            _ => part.body.to_vec(),
        };
        self.job.expand(content.len() as u64)?;
        Ok(content)
    }
}

pub fn header_name(line: &[u8]) -> Option<&[u8]> {
    let length = line.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte)).count();
    (length > 0 && line.get(length) == Some(&b':')).then(|| &line[..length])
}

/// Scripts forget the empty line after the header, so the lines of `head` that follow its last field are body.
fn body_start(head: &[u8]) -> usize {
    let (mut start, mut offset, mut is_unfinished) = (None, 0, false);
    for line in head.split_inclusive(|&byte| byte == b'\n') {
        if header_name(line).is_some() {
            start = None;
        } else if !line[0].is_ascii_whitespace() && !is_unfinished {
            start = start.or(Some(offset));
        }
        (offset, is_unfinished) = (offset + line.len(), line.trim_ascii_end().ends_with(b";"));
    }
    start.unwrap_or(head.len())
}

/// Quoted-printable as mail programs read it: an `=` that escapes nothing stands for itself.
pub fn unquote(text: &[u8]) -> Vec<u8> {
    let mut pieces = text.split(|&byte| byte == b'=');
    let mut bytes = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let blanks = piece.iter().take_while(|byte| b" \t\r".contains(byte)).count();
        let escaped = piece.first_chunk().and_then(|&[high, low]| quoted_printable_decode_char(high, low));
        let (byte, rest) = match (escaped, piece.get(blanks)) {
            (Some(byte), _) => (Some(byte), &piece[2..]),
            (None, Some(b'\n')) => (None, &piece[blanks + 1..]),
            (None, None) if piece.as_ptr_range().end == text.as_ptr_range().end => break,
            _ => (Some(b'='), piece),
        };
        bytes.extend(byte);
        bytes.extend_from_slice(rest);
    }
    bytes
}

impl<'b> Part<'b> {
    pub fn all(&self, name: HeaderName<'static>) -> impl Iterator<Item = &HeaderValue<'b>> {
        self.headers.iter().filter(move |header| header.name == name).map(|header| &header.value)
    }

    pub fn text(&self, name: HeaderName<'static>) -> Option<&str> {
        self.all(name).next()?.as_text()
    }

    fn structured(&self, name: HeaderName<'static>) -> Option<&ContentType<'b>> {
        self.all(name).next()?.as_content_type()
    }

    /// A parameter of its content type.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.structured(HeaderName::ContentType)?.attribute(name)
    }

    pub fn has_parameter(&self, name: &str, value: &str) -> bool {
        self.parameter(name).is_some_and(|own| own.eq_ignore_ascii_case(value))
    }

    pub fn file_name(&self) -> Option<&str> {
        self.structured(HeaderName::ContentDisposition)
            .and_then(|own| own.attribute("filename"))
            .or(self.parameter("name"))
    }

    pub fn is_attached(&self) -> bool {
        self.structured(HeaderName::ContentDisposition).is_some_and(ContentType::is_attachment)
    }

    /// These spell other scripts in ASCII, so they would pass for it.
    pub fn has_undecodable_charset(&self) -> bool {
        let label = self.parameter("charset").unwrap_or_default().to_ascii_lowercase();
        label.ends_with("utf-7") || Encoding::for_label(label.as_bytes()) == Some(encoding_rs::REPLACEMENT)
    }

    pub fn is_labelled_ascii(&self) -> bool {
        ["us-ascii", "ascii", "ansi_x3.4-1968"].iter().any(|label| self.has_parameter("charset", label))
    }

    /// ASCII is what programs declare when they do not know, so it names no encoding. Nor does `binary`.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        if self.is_labelled_ascii() {
            return None;
        }
        let label = self.parameter("charset")?.to_ascii_lowercase();
        let by_number =
            || codepage::to_encoding_no_replacement(label.strip_prefix("cp")?.trim_matches('-').parse().ok()?);
        Encoding::for_label_no_replacement(label.as_bytes()).or_else(by_number)
    }
}
