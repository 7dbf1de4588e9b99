//! Outlook's messages.

use std::io::{Cursor, Write};
use std::path::Path;

use crate::support::{described, limitations, read, texts};

type Stream = (String, Vec<u8>);

pub const ATTACHMENT: &str = "/__attach_version1.0_#00000000";
/// 2026-03-01T09:00:00Z.
const TIME: u64 = (1_772_355_600 + 11_644_473_600) * 10_000_000;

pub fn message(streams: &[Stream]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for (path, content) in streams {
        file.create_storage_all(Path::new(path).parent().unwrap()).unwrap();
        file.create_stream(path).unwrap().write_all(content).unwrap();
    }
    file.into_inner().into_inner()
}

pub fn bytes(storage: &str, tag: &str, content: &[u8]) -> Stream {
    (format!("{storage}/__substg1.0_{tag}"), content.into())
}

pub fn text(storage: &str, id: &str, text: &str) -> Stream {
    bytes(storage, &format!("{id}001F"), &text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
}

fn numbers(storage: &str, header_bytes: usize, properties: &[(u32, u64)]) -> Stream {
    let entries =
        properties.iter().flat_map(|&(tag, value)| [u64::from(tag).to_le_bytes(), value.to_le_bytes()].concat());
    (format!("{storage}/__properties_version1.0"), vec![0; header_bytes].into_iter().chain(entries).collect())
}

#[test]
fn the_envelope_comes_as_fields() {
    let (first, second) = ("/__recip_version1.0_#00000000", "/__recip_version1.0_#00000001");
    let streams = [
        numbers("", 32, &[(0x0039_0040, TIME)]),
        text("", "0037", "Rope"),
        text("", "0C1A", "Works"),
        text("", "0C1F", "/O=KEEP/CN=WORKS"),
        text("", "1000", "Text\r\n\0"),
        numbers(first, 8, &[(0x0C15_0003, 2)]),
        text(first, "3003", "copy@example.org"),
        numbers(second, 8, &[(0x0C15_0003, 1)]),
        text(second, "3001", "Keep"),
        text(second, "39FE", "keep@example.org"),
    ];
    let expected = [
        "From · Works",
        "To · Keep <keep@example.org>",
        "Cc · copy@example.org",
        "Subject · Rope",
        "Date · 2026-03-01T09:00:00Z",
        "Text",
    ];
    assert_eq!(described(&read(&message(&streams), &[]), &["label", "text"]), expected);
}

#[test]
fn narrow_strings_follow_the_code_page_or_the_locale() {
    for property in [(0x3FFD_0003, 1251), (0x3FF1_0003, 0x0419)] {
        let streams = [numbers("", 32, &[property]), bytes("", "1000001E", b"\xF0\xEE\xE2")];
        assert_eq!(texts(&read(&message(&streams), &[])), ["ров"]);
    }
}

#[test]
fn the_richest_body_is_read() {
    // The first example of the compression's specification.
    let compressed = b"\x2D\0\0\0\x2B\0\0\0LZFu\xF1\xC5\xC7\xA7\x03\0\x0A\0rcpg125B2\x0A\xF3 hel\x09\0 bw\x05\xB0ld}\x0A\x80\x0F\xA0";
    let (plain, rtf) = (text("", "1000", "Plain"), bytes("", "10090102", compressed));
    assert_eq!(texts(&read(&message(&[plain.clone(), rtf.clone()]), &[])), ["hello world"]);
    assert_eq!(texts(&read(&message(&[plain.clone(), rtf, bytes("", "10130102", b"<p>Rich")]), &[])), ["Rich"]);
    let damaged = read(&message(&[plain, bytes("", "10090102", &compressed[..30])]), &[]);
    assert_eq!((texts(&damaged), limitations(&damaged)), (vec!["Plain"], vec!["part_unreadable"]));
}

#[test]
fn an_attached_message_and_its_file_can_be_read() {
    let inner = format!("{ATTACHMENT}/__substg1.0_3701000D");
    let file = format!("{inner}{ATTACHMENT}");
    let message = message(&[
        text("", "1000", "Outer"),
        numbers(&inner, 24, &[(0x0039_0040, TIME)]),
        text(&inner, "0037", "Höhe"),
        text(&inner, "1000", "Inner €"),
        text(&file, "3707", "Maße.csv"),
        bytes(&file, "37010102", b"a,b"),
    ]);
    assert_eq!(
        texts(&read(&message, &["--attachments", "list"]))[2],
        "Maße.csv (application/octet-stream, 3 bytes, in attachment 1)"
    );
    let expected = ["Höhe", "2026-03-01T09:00:00Z", "Inner €", "Maße.csv (application/octet-stream, 3 bytes)", "a\tb"];
    assert_eq!(texts(&read(&message, &["--attachment", "1"])), expected);
    assert_eq!(texts(&read(&message, &["--attachment", "2"])), ["a\tb"]);
}

#[test]
fn a_signed_message_is_read_from_what_was_signed() {
    let signed = b"Content-Type: multipart/signed; boundary=b\r\n\r\n--b\r\n\r\nSigned text\r\n--b--";
    let streams = [
        text("", "001A", "IPM.Note.SMIME.MultipartSigned"),
        text(ATTACHMENT, "370E", "multipart/signed"),
        bytes(ATTACHMENT, "37010102", signed),
    ];
    assert_eq!(texts(&read(&message(&streams), &[])), ["Signed text"]);
}

#[test]
fn an_appointment_is_not_called_complete() {
    let reading = read(&message(&[text("", "001A", "IPM.Appointment"), numbers("", 32, &[(0x0060_0040, TIME)])]), &[]);
    assert_eq!(described(&reading, &["label", "text"]), ["Start · 2026-03-01T09:00:00Z"]);
    assert_eq!(limitations(&reading), ["item_fields_not_read"]);
}

#[test]
fn the_address_for_replies_is_a_field() {
    let reading = read(&message(&[text("", "0050", "Gatehouse"), text("", "1000", "Text")]), &[]);
    assert_eq!(described(&reading, &["label", "text"]), ["Reply-To · Gatehouse", "Text"]);
}

#[test]
fn the_requested_encoding_applies_to_narrow_strings_alone() {
    let streams =
        [numbers("", 32, &[(0x3FFD_0003, 65001)]), text("", "0037", "Höhe"), bytes("", "1000001E", b"Caf\xE9")];
    let reading = read(&message(&streams), &[]);
    assert_eq!((texts(&reading), limitations(&reading)), (vec!["Höhe", "Caf\u{FFFD}"], vec!["undecodable_bytes"]));
    assert_eq!(texts(&read(&message(&streams), &["--encoding", "latin1"])), ["Höhe", "Café"]);
    assert_eq!(texts(&read(&message(&[text("", "1000", "Höhe")]), &["--encoding", "latin1"])), ["Höhe"]);
}
