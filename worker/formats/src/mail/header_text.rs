//! Makes a header's bytes fit for mail-parser, which decodes each encoded word alone and takes 8-bit bytes for UTF-8.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use docmoat_model::Job;
use encoding_rs::Encoding;
use mail_parser::decoders::base64::base64_decode;
use memchr::memmem;

use super::mime::unquote;

/// How far into a mail the character set of its text is looked for.
const LABEL_REACH: usize = 64 << 10;
const ESCAPE: u8 = 0x1B;

/// `head` is the start of `part`. It has no label of its own, so where it is not UTF-8 it is as its text is.
pub fn mended<'b>(head: &'b [u8], part: &[u8], job: &Job) -> Cow<'b, [u8]> {
    let label = match job.encoding {
        Some(asked) => (asked.is_ascii_compatible() && !head.is_ascii()).then_some(asked),
        None if str::from_utf8(head).is_err() || head.contains(&ESCAPE) => declared_encoding(part),
        None => None,
    };
    let decoded: Cow<[u8]> =
        label.map_or(head.into(), |label| job.decode(head, Some(label)).text.into_owned().into_bytes().into());
    with_words_joined(&decoded).map_or(decoded, Cow::Owned)
}

fn declared_encoding(part: &[u8]) -> Option<&'static Encoding> {
    let opening = part[..part.len().min(LABEL_REACH)].to_ascii_lowercase();
    let value = |at: usize| opening[at + "charset".len()..].trim_ascii_start().strip_prefix(b"=");
    let rest = memmem::find_iter(&opening, b"charset").find_map(value)?;
    let label = rest.split(|byte| b"\"'; \r\n".contains(byte)).find(|word| !word.is_empty())?;
    Some(Encoding::for_label_no_replacement(label)?.output_encoding())
}

/// Mail programs cut a long text into encoded words wherever a line is full, even within a character.
fn with_words_joined(head: &[u8]) -> Option<Vec<u8>> {
    let (mut joined, mut copied, mut at) = (Vec::new(), 0, 0);
    while let Some(start) = memmem::find(&head[at..], b"=?").map(|offset| at + offset) {
        at = start + 2;
        let Some((charset, mut content, mut rest)) = encoded_word(&head[start..]) else { continue };
        let first_end = rest.len();
        // Each word of these starts and ends in ASCII, and two such shifts in a row are an error.
        let is_stateful = charset.to_ascii_lowercase().starts_with(b"iso-2022");
        while let Some((next, more, after)) = encoded_word(after_folding(rest))
            && next.eq_ignore_ascii_case(charset)
            && !is_stateful
        {
            content.extend(more);
            rest = after;
        }
        at = head.len() - rest.len();
        if rest.len() < first_end {
            let word = [b"=?", charset, b"?B?", BASE64_STANDARD.encode(content).as_bytes(), b"?="].concat();
            joined.extend([&head[copied..start], &word].concat());
            copied = at;
        }
    }
    (copied > 0).then(|| [&joined, &head[copied..]].concat())
}

/// Past the blanks between two words of one field.
fn after_folding(bytes: &[u8]) -> &[u8] {
    let rest = bytes.trim_ascii_start();
    if bytes[..bytes.len() - rest.len()].ends_with(b"\n") { bytes } else { rest }
}

/// The character set and the content of the word that `bytes` start with, and what follows it.
fn encoded_word(bytes: &[u8]) -> Option<(&[u8], Vec<u8>, &[u8])> {
    let mut fields = bytes.strip_prefix(b"=?")?.splitn(4, |&byte| byte == b'?');
    let (charset, kind, text, rest) =
        (fields.next()?, fields.next()?, fields.next()?, fields.next()?.strip_prefix(b"=")?);
    let content = match kind {
        _ if text.contains(&b'\n') => return None,
        b"B" | b"b" => base64_decode(text)?,
        b"Q" | b"q" => unquote(&text.split(|&byte| byte == b'_').collect::<Vec<_>>().join(&b"=20"[..])),
        _ => return None,
    };
    Some((charset, content, rest))
}
