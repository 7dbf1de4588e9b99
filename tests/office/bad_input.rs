//! Packages that are broken or hostile.

use serde_json::Value;

use super::package::*;
use crate::support::{self, error_code, texts};

const CENTRAL_HEADER: &[u8] = b"PK\x01\x02";
const FLAGS_AT: usize = 8;
const CHECKSUM_AT: usize = 16;
const SIZE_AT: usize = 24;
const NAME_AT: usize = 46;

fn document() -> Package {
    Package::word(&paragraph("Body"))
}

/// Overwrites a field of the main part's entry in the archive's directory.
fn patched(mut bytes: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let is_entry =
        |&at: &usize| bytes[at..].starts_with(CENTRAL_HEADER) && bytes[at + NAME_AT..].starts_with(DOCUMENT.as_bytes());
    let start = (0..bytes.len()).find(is_entry).unwrap() + offset;
    bytes[start..start + value.len()].copy_from_slice(value);
    bytes
}

#[track_caller]
fn assert_refused(reading: &Value, code: &str, words: &str) {
    assert_eq!(error_code(reading), code, "{reading}");
    assert!(reading["error"].to_string().contains(words), "{reading}");
    assert!(reading["error"]["hint"].as_str().is_some_and(|hint| !hint.is_empty()), "{reading}");
    assert!(reading["coverage"].is_null());
}

#[test]
fn a_bomb_is_refused_whether_or_not_it_declares_its_size() {
    let bomb = Package::word(&" ".repeat(3 << 20)).bytes();
    for bytes in [bomb.clone(), patched(bomb, SIZE_AT, &100u32.to_le_bytes())] {
        assert_refused(&support::read(&bytes, &["--max-expansion", "1000000"]), "limit_exceeded", "--max-expansion");
    }
}

#[test]
fn a_part_that_is_shown_many_times_counts_each_time() {
    let charts = paragraph_with("", &drawing("<c:chart r:id='chart.xml'/>").repeat(100));
    let document = Package::word(&charts).part(DOCUMENT, "chart", "chart.xml", "c:chartSpace", &" ".repeat(100_000));
    assert_refused(&document.read_with(&["--max-expansion", "1000000"]), "limit_exceeded", "--max-expansion");
}

#[test]
fn too_many_entries_or_slides_are_refused() {
    assert_refused(&document().read_with(&["--max-entries", "2"]), "limit_exceeded", "--max-entries");
    assert_refused(&Package::slides(&[""; 3]).read_with(&["--max-sections", "2"]), "limit_exceeded", "--max-sections");
}

#[test]
fn duplicate_entries_are_refused_in_any_spelling() {
    let with_second = |name| document().file(name, "<other/>").bytes();
    let mut exact = with_second("word/document.xmL");
    while let Some(at) = exact.windows(4).position(|bytes| bytes == b".xmL") {
        exact[at + 3] = b'l';
    }
    for bytes in [exact, with_second("WORD/document.xml"), with_second("word\\document.xml")] {
        assert_refused(&support::read(&bytes, &[]), "malformed", "two entries");
    }
}

#[test]
fn an_encrypted_entry_is_refused() {
    assert_refused(&support::read(&patched(document().bytes(), FLAGS_AT, &[1]), &[]), "encrypted", "ZIP entries");
}

#[test]
fn a_wrong_checksum_is_refused() {
    assert_refused(&support::read(&patched(document().bytes(), CHECKSUM_AT, &[0; 4]), &[]), "malformed", "damaged");
}

#[test]
fn a_dtd_is_refused_in_any_part_that_is_read() {
    let declare = |xml: &str| xml.replacen("?>", "?><!DOCTYPE x [<!ENTITY a 'aaaa'>]>", 1);
    let deck = Package::slides(&[&text_box([0, 0, 9, 9], "One"), ""]);
    for package in [
        document().edit(DOCUMENT, declare),
        document().with("styles", "").edit("word/styles.xml", declare),
        deck.clone().edit("ppt/slides/2.xml", declare),
        deck.edit(MASTER, declare),
    ] {
        assert_refused(&package.read(), "malformed", "DTD");
    }
    assert_eq!(document().file("customXml/item.xml", "<!DOCTYPE x [<!ENTITY a 'a'>]><x/>").texts(), ["Body"]);
}

#[test]
fn another_encoding_is_refused() {
    assert_refused(&document().edit(DOCUMENT, |xml| xml.replace("UTF-8", "UTF-7")).read(), "malformed", "encoding");
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let nested = |depth| {
        let (open, close) = ("<w:tbl><w:tr><w:tc>".repeat(depth), "</w:tc></w:tr></w:tbl>".repeat(depth));
        Package::word(&[open, paragraph("Deep"), close].concat())
    };
    assert_eq!(nested(80).texts(), ["Deep"]);
    assert_refused(&nested(50_000).read(), "limit_exceeded", "--max-depth");
    assert_refused(&Package::slides(&[&"<p:grpSp>".repeat(50_000), ""]).read(), "limit_exceeded", "--max-depth");
}

#[test]
fn a_truncated_file_says_so() {
    let bytes = document().bytes();
    for length in [4, bytes.len() / 2, bytes.len() - 30] {
        assert_refused(&support::read(&bytes[..length], &[]), "malformed", "ends too early");
    }
}

#[test]
fn xml_that_breaks_off_never_reads_as_complete() {
    let broken = document().edit(DOCUMENT, |xml| xml.replace("</w:body></w:document>", "<w:p><w:r>"));
    assert_refused(&broken.read(), "malformed", "XML");
}

#[test]
fn damaged_styles_are_reported_and_the_text_is_read() {
    let reading = document().with("styles", "<w:style>").read();
    assert_eq!(texts(&reading), ["Body"]);
    assert_eq!(support::limitations(&reading), ["part_unreadable"]);
}

#[test]
fn a_package_without_its_main_part_is_no_archive() {
    let gutted = support::zip(&[("[Content_Types].xml", "<Types/>"), ("word/styles.xml", "<styles/>")]);
    assert_refused(&support::read(&gutted, &[]), "malformed", "missing");
}
