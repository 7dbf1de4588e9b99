//! A file or message that is stored within its signature (RFC 5652). The signature is not verified.

use bcder::decode::{Constructed, DecodeError, Source};
use bcder::{Mode, OctetString, Tag};
use docmoat_model::{Answer, Job, Member, Result};
use docmoat_protocol::{Damage, FileType, Format, Lock, NameHint};
use memchr::memmem;

use super::mime::header_name;

/// An object identifier of PKCS #7, as it is encoded, but for the last number.
const CONTENT_TYPE: &[u8] = b"\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07";
const SIGNED_DATA: u8 = 2;
const ENVELOPED_DATA: u8 = 3;
/// The outermost tag and its length.
const LONGEST_PREAMBLE: usize = 6;

fn content_type(bytes: &[u8]) -> Option<u8> {
    let opening = bytes.get(..LONGEST_PREAMBLE + CONTENT_TYPE.len()).filter(|opening| opening[0] == 0x30)?;
    bytes.get(memmem::find(opening, CONTENT_TYPE)? + CONTENT_TYPE.len()).copied()
}

pub fn is_signed(bytes: &[u8]) -> bool {
    content_type(bytes) == Some(SIGNED_DATA)
}

pub fn detect(bytes: &[u8], _: &Job) -> Option<FileType> {
    matches!(content_type(bytes)?, SIGNED_DATA | ENVELOPED_DATA).then_some(FileType::P7m)
}

pub fn open(_: FileType, bytes: Vec<u8>, _: &Job, answer: &mut Answer) -> Result {
    if !is_signed(&bytes) {
        return Err(Lock::UnsupportedScheme.into());
    }
    let content = Mode::Ber.decode(&bytes[..], |all| all.take_sequence(content_info)).map_err(|_| Damage::Structure)?;
    answer.serve_container(Format::P7m, |outbox| {
        // A signature that travels beside its content holds none.
        let Some(content) = &content else { return Ok(()) };
        let is_entity = header_name(content).is_some_and(|name| {
            name.eq_ignore_ascii_case(b"mime-version") || name.to_ascii_lowercase().starts_with(b"content-")
        });
        outbox.offer(|| Ok(Member::whole(&content[..]).hinted(if is_entity { NameHint::Eml } else { NameHint::None })))
    })
}

fn content_info<S: Source>(info: &mut Constructed<S>) -> std::result::Result<Option<Vec<u8>>, DecodeError<S::Error>> {
    info.skip_one()?;
    info.take_constructed_if(Tag::CTX_0, |wrapper| {
        wrapper.take_sequence(|signed| {
            // Its version and its digests.
            signed.skip_one()?;
            signed.skip_one()?;
            let content = signed.take_sequence(|encapsulated| {
                encapsulated.skip_one()?;
                encapsulated.take_opt_constructed_if(Tag::CTX_0, OctetString::take_from)
            })?;
            signed.skip_all()?;
            Ok(content.map(|content| content.into_bytes().into()))
        })
    })
}
