//! Characters that only the embedded font program knows, and glyphs that it leaves blank.

use serde_json::Value;

use super::build::{Pdf, text};
use super::characters::{assert_reads, assert_undecodable, composite, show};
use crate::support::limitations;

pub fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// A TrueType file with only a `cmap`. Each subtable maps three codes, from its first, to glyphs 1 to 3.
fn true_type(subtables: &[(u16, u16, u16)]) -> Vec<u8> {
    let count = subtables.len() as u16;
    let mut cmap = words(&[0, count]);
    for (index, (platform, encoding, _)) in (0..).zip(subtables) {
        cmap.extend(words(&[*platform, *encoding, 0, 4 + 8 * count + 16 * index]));
    }
    for (.., first) in subtables {
        cmap.extend(words(&[6, 16, 0, *first, 3, 1, 2, 3]));
    }
    [words(&[1, 0, 1, 16, 0, 0]), b"cmap".into(), words(&[0, 0, 0, 28, 0, cmap.len() as u16]), cmap].concat()
}

fn descriptor(pdf: &mut Pdf, key: &str, entries: &str, program: impl AsRef<[u8]>) -> String {
    format!("/FontDescriptor << /Flags 4 /{key} {} >>", pdf.stream(entries, program))
}

#[test]
fn a_type_1_program_gives_its_encoding() {
    let mut pdf = Pdf::default();
    let program = "%!PS-AdobeFont-1.0\n/Encoding 256 array 0 1 255 {1 index exch /.notdef put} for
        dup 65 /alpha put dup 8#102 /beta put readonly def currentfile eexec";
    let descriptor = descriptor(&mut pdf, "FontFile", "/Length1 150 /Length2 0", program);
    assert_reads(&show(pdf, &format!("/Subtype /Type1 {descriptor}"), "(AB)"), "αβ");
}

/// Shows two glyphs of a compact font that both have this charstring.
fn compact(charstring: &[u8]) -> Value {
    let length = charstring.len() as u8;
    let parts: [&[u8]; 9] = [
        &[1, 0, 4, 1],
        &[0, 1, 1, 1, 2, b'T'],
        // The offsets of the charset, the encoding and the glyphs.
        &[0, 1, 1, 1, 7, 139 + 25, 15, 139 + 30, 16, 139 + 34, 17],
        &[0, 0, 0, 0],
        // The standard strings `AE` and `oe`, at the codes of A and B.
        &[0, 0, 138, 0, 148],
        &[0, 2, b'A', b'B'],
        &[0, 3, 1, 1, 2, 2 + length, 2 + 2 * length, 14],
        charstring,
        charstring,
    ];
    let mut pdf = Pdf::default();
    let descriptor = descriptor(&mut pdf, "FontFile3", "/Subtype /Type1C", parts.concat());
    show(pdf, &format!("/Subtype /Type1 {descriptor}"), "(AB)")
}

/// In a charstring: the number 0, and a move, a line and the end.
const ZERO: u8 = 139;
const MOVE: u8 = 21;
const LINE: u8 = 5;
const END: u8 = 14;

#[test]
fn a_compact_font_gives_its_encoding() {
    assert_reads(&compact(&[ZERO, ZERO, MOVE, ZERO + 100, ZERO, ZERO, ZERO + 100, LINE, END]), "Æœ");
}

#[test]
fn a_blank_glyph_is_withheld_however_long_its_code() {
    let there_and_back = [ZERO, ZERO, MOVE, ZERO + 100, ZERO, ZERO - 100, ZERO, LINE];
    for padding in [[ZERO, ZERO, MOVE].repeat(20), there_and_back.repeat(6)] {
        let reading = compact(&[padding, vec![END]].concat());
        assert_eq!((text(&reading).as_str(), limitations(&reading)), ("Sample", vec!["concealed_text_withheld"]));
    }
}

#[test]
fn a_true_type_subset_is_read_only_if_it_keeps_a_unicode_table() {
    let reading = |subtables: &[_]| {
        let mut pdf = Pdf::default();
        let descriptor = descriptor(&mut pdf, "FontFile2", "", true_type(subtables));
        show(pdf, &format!("/Subtype /TrueType /FirstChar 33 /Widths [500 600 400] {descriptor}"), "(!\"#)")
    };
    assert_reads(&reading(&[(1, 0, 33), (3, 1, 0x430)]), "абв");
    assert_undecodable(&reading(&[(1, 0, 33)]));
}

#[test]
fn cids_lead_through_glyph_numbers_to_the_unicode_table() {
    for (numbers, expected) in [(None, "аб"), (Some(words(&[0, 3, 1])), "ва")] {
        let mut pdf = Pdf::default();
        let descriptor = descriptor(&mut pdf, "FontFile2", "", true_type(&[(3, 1, 0x430)]));
        let map = numbers.map_or("/Identity".into(), |numbers| pdf.stream("", numbers));
        let font = composite("/Identity-H", &format!("{descriptor} /CIDToGIDMap {map}"));
        assert_reads(&show(pdf, &font, "<00010002>"), expected);
    }
}
