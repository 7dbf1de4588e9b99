//! `--main` leaves out headers, footers and page numbers, and changes nothing else.

use crate::layout::page::{BODY, BOLD, PROSE, page};
use crate::office::package::{self, DOCUMENT, Package, paragraph};
use crate::pdf::build::Pdf;
use crate::sheets::workbook::{sheet, text};
use crate::support::{blocks, limitations, read, statuses};

fn pdf() -> Vec<u8> {
    let mut pdf = Pdf::default();
    for number in 1..=4 {
        let mut page = page();
        page.text(BODY, 280.0, 740.0, &number.to_string()).lines(BODY, 72.0, 200.0, &PROSE);
        page.text(BOLD, 72.0, 90.0, "The Castle Book").add_to(&mut pdf, "");
    }
    pdf.bytes()
}

fn docx() -> Vec<u8> {
    let section = "<w:sectPr><w:headerReference w:type='default' r:id='word/top.xml'/></w:sectPr>";
    let document = Package::word(&(paragraph("Body") + section));
    document.part(DOCUMENT, "header", "word/top.xml", "w:hdr", &paragraph("Top")).bytes()
}

fn pptx() -> Vec<u8> {
    let footer = package::placeholder("type='ftr'", &package::at([10, 400, 100, 30]), &package::line("Foot"));
    Package::slides(&[&(package::text_box([10, 100, 100, 30], "Body") + &footer), &footer]).bytes()
}

#[test]
fn running_heads_are_left_out_and_the_rest_keeps_its_anchors() {
    let row = format!("<row>{}</row>", text("A1", "Body"));
    let xlsx = sheet(&row, "<headerFooter><oddHeader>Top</oddHeader></headerFooter>").bytes();
    let rtf = r"{\rtf1{\header Top\par}{\footer Foot\par}Body\par}";
    for file in [pdf(), docx(), pptx(), xlsx, rtf.into()] {
        let (main, full) = (read(&file, &["--main"]), read(&file, &[]));
        let (heads, body): (Vec<_>, Vec<_>) =
            blocks(&full).into_iter().partition(|block| block["kind"] == "header" || block["kind"] == "footer");
        assert!(!heads.is_empty() && !body.is_empty(), "{full}");
        assert_eq!(blocks(&main), body);
        assert_eq!(limitations(&main), ["main_content_only"], "{main}");
        assert_eq!(statuses(&main), statuses(&full));
        assert_eq!(main["coverage"]["extracted"], "complete");
    }
}

#[test]
fn a_document_without_any_reads_the_same() {
    let file = Package::word(&paragraph("Body")).bytes();
    assert_eq!(read(&file, &["--main"]), read(&file, &[]));
}
