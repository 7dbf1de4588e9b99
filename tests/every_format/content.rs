//! Notes and slides, each in all the formats that have them.

use super::assert_all_read_as;
use crate::legacy::binary::{longs, shorts};
use crate::legacy::doc_file::{Doc, ENDNOTES, FOOTNOTES, plain};
use crate::legacy::ppt_file::{self, Ppt, TITLE};
use crate::office::package::{self, Package, paragraph, paragraph_with, run};
use crate::open::opendocument::{self, p};

#[test]
fn a_footnote_follows_its_paragraph_and_an_endnote_the_body() {
    let cite = |kind| format!("<w:r><w:{kind}Reference w:id='2'/></w:r>");
    let note = |kind, text| format!("<w:{kind} w:id='2'>{}</w:{kind}>", paragraph(text));
    let first = paragraph_with("", &[run("A"), cite("footnote"), run("B"), cite("endnote")].concat());
    let docx = Package::word(&(first + &paragraph("C")))
        .with("footnotes", &note("footnote", "Foot"))
        .with("endnotes", &note("endnote", "End"));
    let doc = Doc::new(&[plain("A\u{2}B\u{2}\r"), plain("C\r")])
        .region(FOOTNOTES, &[plain("\u{2} Foot\r\r")])
        .part(2, &[longs(&[1, 7]), shorts(&[1])])
        .part(3, &[longs(&[0, 7, 8])])
        .region(ENDNOTES, &[plain("\u{2} End\r\r")])
        .part(46, &[longs(&[3, 7]), shorts(&[1])])
        .part(47, &[longs(&[0, 6, 7])]);
    let rtf = r"{\rtf1 A\chftn{\footnote\chftn Foot}B\chftn{\footnote\ftnalt\chftn End}\par C\par}";
    let note = |kind, mark, text| {
        format!(
            "<note note-class='{kind}'><note-citation>{mark}</note-citation><note-body>{}</note-body></note>",
            p(text)
        )
    };
    let odt = opendocument::text(
        &(p(&format!("A{}B{}", note("footnote", "1", "Foot"), note("endnote", "i", "End"))) + &p("C")),
    );
    assert_all_read_as(
        &[docx.bytes(), doc.bytes(), rtf.into(), odt.bytes()],
        &["kind", "anchor", "label", "refers_to", "text"],
        &[
            "paragraph · paragraph 1 · A[1]B[i]",
            "note · footnote 1 · 1 · paragraph 1 · Foot",
            "paragraph · paragraph 2 · C",
            "note · endnote 1 · i · paragraph 1 · End",
        ],
    );
}

#[test]
fn a_slide_reads_from_its_title_down_and_stops_at_its_edge() {
    // In the order of the file, each with its distance from the top in points.
    let boxes = [(300, "Lower"), (900, "Outside"), (100, "Upper")];
    let shapes = boxes.map(|(top, text)| package::text_box([10, top, 100, 30], text)).concat();
    let title = package::placeholder("type='title'", &package::at([10, 400, 100, 30]), &package::line("Title"));
    let pptx = Package::slides(&[&(shapes + &title)]);
    let mut shapes = boxes.map(|(top, text)| ppt_file::words(8 * top as u16, text)).to_vec();
    shapes.push(ppt_file::text_box(3200, &[ppt_file::text(TITLE, "Title")], &[ppt_file::placeholder(13)]));
    let ppt = Ppt::default().slides(&[ppt_file::slide(&shapes, 0, &[])]);
    let frame = |class, (top, text)| {
        format!(
            "<frame {class} x='10pt' y='{top}pt' width='100pt' height='30pt'><text-box>{}</text-box></frame>",
            p(text)
        )
    };
    let frames = boxes.map(|own| frame("", own)).concat() + &frame("class='title'", (400, "Title"));
    let mut odp = opendocument::Package::new("presentation", &format!("<page master-page-name='M'>{frames}</page>"));
    odp.styles =
        "<automatic-styles><page-layout name='L'><page-layout-properties page-width='720pt' page-height='540pt'/>\
        </page-layout></automatic-styles><master-styles><master-page name='M' page-layout-name='L'/></master-styles>"
            .into();
    assert_all_read_as(
        &[pptx.bytes(), ppt.bytes(), odp.bytes()],
        &["kind", "anchor", "text"],
        &[
            "heading · slide 1 · Title",
            "paragraph · slide 1 · Upper",
            "paragraph · slide 1 · Lower",
            "concealed_text_withheld",
        ],
    );
}
