//! Files that are embedded in a document, each with the place that shows it.

use std::io::Write;

use serde_json::Value;

use super::listed;
use crate::legacy::binary::{compound, longs, record, shorts, wide};
use crate::legacy::doc_file::{self, Doc, change};
use crate::legacy::ppt_file::{self, FIRST_SLIDE, Ppt};
use crate::office::package::{self, DOCUMENT, Package, SLIDE, paragraph, paragraph_with};
use crate::open::opendocument;
use crate::pdf::build::{Pdf, line};
use crate::sheets::biff;
use crate::sheets::workbook::{SHEET, sheet, text};
use crate::support::*;

const INNER: &str = "Pay in May.";
const IN_WORD: &str = "<w:object><o:OLEObject ProgID='Package' r:id='word/embeddings/a.bin'/></w:object>";

/// A file as the Packager wraps it.
fn packaged() -> Vec<u8> {
    let counted = |bytes: &[u8]| [&longs(&[bytes.len() as u32]), bytes].concat();
    let names =
        ["C:\\Temp\\a", "Höhe.txt", "C:\\Höhe.txt"].map(|name| [longs(&[name.chars().count() as u32]), wide(name)]);
    let head = [shorts(&[2]), b"H?he.txt\0C:\\H?he.txt\0".to_vec(), shorts(&[0, 3]), counted(b"C:\\Temp\\a\0")];
    counted(&[head.concat(), counted(INNER.as_bytes()), names.concat().concat()].concat())
}

fn in_word(body: &str, object: Vec<u8>) -> Package {
    let name = "word/embeddings/a.bin";
    Package::word(&(paragraph("Before") + body)).relate(DOCUMENT, "oleObject", name).file(name, object)
}

/// A document of each of Office's formats that shows an object of this one stream, with the anchor of that place.
fn holders(name: &str, stream: &[u8]) -> Vec<(Vec<u8>, &'static str)> {
    let file = compound(&[(name, stream.to_vec())]);
    let docx = in_word(&format!("<w:p><w:r>{IN_WORD}</w:r></w:p>"), file.clone());
    let pptx = Package::slides(&[&package::frame("<p:oleObj progId='Package' r:id='a.bin'/>")]);
    let pptx = pptx.relate(SLIDE, "oleObject", "a.bin").file("a.bin", file.clone());

    let listing = "<oleObjects><oleObject progId='Package' shapeId='1025' r:id='a.bin'/></oleObjects>";
    let shape = "<v:shape id='_x0000_s1025'><ClientData ObjectType=\"Pict\"><Anchor>1,0,4,0,2,0,9,0</Anchor></ClientData></v:shape>";
    let xlsx = sheet(&format!("<row>{}</row>", text("A1", "Before")), listing).part(
        SHEET,
        "vmlDrawing",
        "a.vml",
        "xml",
        shape,
    );
    let xlsx = xlsx.relate(SHEET, "oleObject", "a.bin").file("a.bin", file.clone());

    let picture = biff::record(0x005D, &[&biff::words(&[0x15, 4, 0x08, 1, 0x09, 6, 0, 7, 0])]);
    let book = biff::stream(biff::EXCEL_97, &[], &[&[biff::label(0, 0, "Before"), picture].concat()]);
    let xls = compound(&[("Workbook", book), (&format!("MBD00000007/{name}"), stream.to_vec())]);

    let mark = doc_file::run("\u{14}", &[change(0x080A, 1), change(0x6A03, 7)]);
    let picture = doc_file::run("\u{1}", &[change(0x6A03, 0)]);
    let mut doc =
        Doc::new(&[doc_file::plain("Before\r\u{13}EMBED Package"), mark, picture, doc_file::plain("\u{15}\r")]);
    doc.data = [longs(&[68]), shorts(&[68]), vec![0; 22], shorts(&[1200, 600, 1000, 1000]), vec![0; 32]].concat();
    doc.streams = vec![(format!("ObjectPool/_7/{name}").leak(), stream.to_vec())];

    let native = if name.ends_with("Native") { &stream[4..] } else { &file };
    let data = [longs(&[0x501, 2, 8]), b"Package\0".to_vec(), longs(&[0, 0, native.len() as u32]), native.to_vec()];
    let hex: String = data.concat().iter().map(|byte| format!("{byte:02x}")).collect();
    let rtf = format!(r"{{\rtf1 Before\par{{\object\objemb{{\*\objdata {hex}}}{{\result{{\pict 00}}}}}}\par}}");

    let entry = record(0x0FCC, 0, &[record(0x0FC3, 0, &[longs(&[1, 0, 6, 0, 4, 0])]), ppt_file::string(2, "Package")]);
    let mut packed = flate2::write::ZlibEncoder::new(longs(&[file.len() as u32]), flate2::Compression::fast());
    packed.write_all(&file).unwrap();
    let ppt = [
        ppt_file::document(&[ppt_file::entry(FIRST_SLIDE)], &[record(0x0409, 0, &[entry])]),
        ppt_file::master(&[]),
        ppt_file::slide(&[ppt_file::text_box(900, &[], &[record(0x0BC1, 0, &[longs(&[6])])])], 0, &[]),
        record(0x1011, 1, &[packed.finish().unwrap()]),
    ];
    vec![
        (docx.bytes(), "paragraph 2"),
        (doc.bytes(), "paragraph 2"),
        (rtf.into(), "paragraph 2"),
        (pptx.bytes(), "slide 1"),
        (Ppt::default().save(1, &ppt).bytes(), "slide 1"),
        (xlsx.bytes(), "'S1'!B5"),
        (xls, "sheet 1"),
    ]
}

#[test]
fn every_office_format_gives_its_objects_whatever_wraps_them() {
    let workbook = biff::stream(biff::EXCEL_97, &[], &[&biff::label(0, 0, INNER)]);
    for (name, stream, expected) in [
        ("\u{1}Ole10Native", packaged(), "Höhe.txt · txt"),
        ("CONTENTS", documents::pdf(&[INNER]), "unnamed · pdf"),
        ("Package", Package::word(&paragraph(INNER)).bytes(), "unnamed · docx"),
        ("Workbook", workbook, "unnamed · xls"),
    ] {
        for (holder, anchor) in holders(name, &stream) {
            let reading = read(&holder, &[]);
            assert_eq!(
                listed(&reading, &["name", "format", "anchor"]),
                [format!("{expected} · {anchor}")],
                "{reading}"
            );
            assert_eq!(texts(&reading).last(), Some(&INNER));
            assert_eq!(texts(&read(&holder, &["--attachment", "1"])), [INNER]);
        }
    }
}

#[test]
fn an_object_that_only_its_own_program_opens_is_named() {
    for (holder, _) in holders("Drawing", b"abcdef") {
        let facts = info(&holder);
        // RTF stores controls in the same way, so it lists neither.
        if holder.starts_with(b"{") {
            assert!(limitations(&facts).contains(&"embedded_objects_not_read"));
        } else {
            assert_eq!(listed(&facts, &["number"]), ["1 · unsupported"]);
        }
    }
}

#[track_caller]
fn assert_concealed(holder: &[u8]) {
    let (withheld, included) = (read(holder, &[]), read(holder, &["--concealed", "include"]));
    assert!(!withheld.to_string().contains(INNER) && withheld["attachments"].is_null(), "{withheld}");
    assert!(limitations(&withheld).contains(&"concealed_text_withheld"), "{withheld}");
    assert_eq!(error_code(&read(holder, &["--attachment", "1"])), "out_of_range");
    assert_eq!(listed(&included, &["number", "concealed"]), ["1 · true"]);
    let last: &Value = blocks(&included).last().unwrap();
    assert!(last["text"] == INNER && last.to_string().contains("concealed"), "{last}");
}

#[test]
fn an_object_that_nobody_can_reach_is_concealed() {
    let vanished = paragraph_with("", &format!("<w:r><w:rPr><w:vanish/></w:rPr>{IN_WORD}</w:r>"));
    for body in ["", &vanished] {
        assert_concealed(&in_word(body, compound(&[("\u{1}Ole10Native", packaged())])).bytes());
    }
}

#[test]
fn a_charts_own_workbook_is_not_read_a_second_time() {
    let series = "<c:chart><c:plotArea><c:barChart><c:ser><c:val><c:numLit><c:pt idx='0'><c:v>12</c:v></c:pt></c:numLit></c:val>\
        </c:ser></c:barChart></c:plotArea></c:chart><c:externalData r:id='ppt/embeddings/a.xlsx'/>";
    let deck = Package::slides(&[&package::frame("<c:chart r:id='ppt/charts/1.xml'/>")]);
    let deck = deck.part(SLIDE, "chart", "ppt/charts/1.xml", "c:chartSpace", series).relate(
        "ppt/charts/1.xml",
        "package",
        "ppt/embeddings/a.xlsx",
    );
    let reading = deck.file("ppt/embeddings/a.xlsx", fixture("samples/sample.xlsx")).read();
    assert!(texts(&reading).concat().contains("12") && reading["attachments"].is_null(), "{reading}");
    assert!(limitations(&reading).is_empty(), "{reading}");
}

#[test]
fn opendocument_gives_the_documents_in_its_folders() {
    let inner = opendocument::text(&opendocument::p(INNER)).content();
    let with_body = |body: &str| {
        let mut package = opendocument::text(&(opendocument::p("Before") + body));
        package.more =
            vec![("Object 1/content.xml", format!("<office:document-content>{inner}</office:document-content>"))];
        package.bytes()
    };
    let shown =
        read(&with_body(&opendocument::p("<draw:frame><draw:object xlink:href='./Object 1'/></draw:frame>")), &[]);
    assert_eq!(
        (listed(&shown, &["format", "anchor"]), texts(&shown)),
        (vec!["odt · paragraph 2".into()], vec!["Before", INNER])
    );
    assert_concealed(&with_body(""));
}

/// `catalog` and `annotation` name the one embedded file as `FILE`.
fn pdf_with(catalog: &str, annotation: &str) -> Vec<u8> {
    let mut pdf = Pdf::default();
    let content = pdf.stream("", INNER);
    let file = pdf.add(format!("<< /F (a) /UF (C:/bids/terms.txt) /EF << /F {content} >> >>"));
    pdf.catalog = catalog.replace("FILE", &file);
    pdf.page(line(700, "Before"), "", &format!("/Annots [{}]", annotation.replace("FILE", &file))).bytes()
}

#[test]
fn a_pdf_gives_the_files_that_a_viewer_offers() {
    let names = "/Names << /EmbeddedFiles << /Names [(a) FILE] >> >>";
    let clip = "<< /Subtype /FileAttachment /FS FILE /Rect [72 600 92 620] >>";
    for (pdf, expected) in [
        (pdf_with(names, ""), "terms.txt"),
        (pdf_with(&format!("{names} /Collection << >> /AF [FILE]"), ""), "terms.txt"),
        (pdf_with("", clip), "terms.txt · page 1"),
        (pdf_with(names, clip), "terms.txt · page 1"),
    ] {
        let reading = read(&pdf, &[]);
        assert_eq!(
            (listed(&reading, &["name", "anchor"]), texts(&reading)),
            (vec![expected.into()], vec!["Before", INNER])
        );
        assert!(limitations(&reading).is_empty());
        assert_eq!(texts(&read(&pdf, &["--attachment", "1"])), [INNER]);
        assert_eq!(limitations(&read(&pdf, &["--pages", "1"])), ["attachments_not_read"]);
    }
    assert_concealed(&pdf_with("", &clip.replace("/Rect", "/F 2 /Rect")));
    assert_concealed(&pdf_with("/AF [FILE]", ""));
}
