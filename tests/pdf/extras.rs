//! Form fields, comments, links, the outline, tags, and the parts that are named and not read.

use serde_json::{Value, json};

use super::build::{Pdf, line, text};
use crate::support::{blocks, info, limitations};

/// A page that says "Page text", with annotations of these entries from the top down.
fn annotated(mut pdf: Pdf, annotations: &[&str]) -> Value {
    let placed = annotations
        .iter()
        .zip(0..)
        .map(|(entries, row)| format!("<< /Rect [72 {} 272 {}] {entries} >>", 600 - 30 * row, 620 - 30 * row));
    pdf.page(line(700, "Page text"), "", &format!("/Annots [{}]", placed.collect::<String>())).read()
}

fn of_kind(reading: &Value, kind: &str) -> Vec<String> {
    let found = blocks(reading).into_iter().filter(|block| block["kind"] == kind);
    found
        .map(|block| format!("{}={}", block["label"].as_str().unwrap_or_default(), block["text"].as_str().unwrap()))
        .collect()
}

#[test]
fn filled_fields_are_read_once_with_their_names() {
    let mut pdf = Pdf::default();
    let shown = pdf.stream("/BBox [60 0 260 20]", line(5, "Harbour Road"));
    let address = pdf.add("<< /T (address) /FT /Tx /V (Harbour Road) >>");
    let size = pdf.add("<< /T (size) /FT /Btn /Ff 32768 /V /Large >>");
    let fields = [
        &format!("/Parent {address} /T (street) /AP << /N {shown} >>"),
        "/FT /Tx /T (f2) /TU (Town) /V <FEFF004B00F6006C006E>",
        "/FT /Tx /T (empty)",
        "/FT /Tx /T (pin) /Ff 8192 /V (1234)",
        "/FT /Btn /T (agreed) /V /Yes /AS /Yes",
        &format!("/Parent {size} /AS /Off"),
        &format!("/Parent {size} /AS /Large"),
        "/FT /Ch /T (days) /Opt [[(1) (Monday)] [(2) (Tuesday)] (Never)] /V [(2) (Never)]",
    ]
    .map(|entries| format!("/Subtype /Widget {entries}"));
    let reading = annotated(pdf, &fields.each_ref().map(String::as_str));
    let expected = ["address.street=Harbour Road", "Town=Köln", "agreed=☒ Yes", "size=☒ Large", "days=Tuesday, Never"];
    assert_eq!(of_kind(&reading, "field"), expected);
    assert_eq!(blocks(&reading).len(), 1 + expected.len());
}

#[test]
fn comments_have_their_author_and_a_stamp_is_part_of_the_page() {
    let mut pdf = Pdf::default();
    let [typed, stamp] = ["Typed on", "APPROVED"].map(|shown| pdf.stream("/BBox [60 0 260 20]", line(5, shown)));
    let annotations = [
        "/Subtype /Text /T (Legal team) /Contents (Check this)",
        "/Subtype /Popup /Contents (Check this)",
        &format!("/Subtype /FreeText /Contents (Typed on) /AP << /N {typed} >>"),
        &format!("/Subtype /Stamp /AP << /N {stamp} >>"),
    ];
    let reading = annotated(pdf, &annotations);
    assert_eq!(of_kind(&reading, "comment"), ["Legal team=Check this", "=Typed on"]);
    assert_eq!(text(&reading), "Page text APPROVED Check this Typed on");
}

#[test]
fn annotations_can_be_concealed_and_can_conceal() {
    let tricks = [
        "/Subtype /Text /F 2 /Contents (Unseen)",
        "/Subtype /Widget /F 32 /FT /Tx /V (Unseen)",
        "/Subtype /Widget /Rect [0 0 0 0] /FT /Tx /V (Unseen)",
        "/Subtype /Square /Rect [100 690 200 720] /IC [0 0 0]",
    ];
    for (trick, left) in tricks.into_iter().zip(["Page text", "Page text", "Page text", "Page"]) {
        let reading = annotated(Pdf::default(), &[trick]);
        assert_eq!(
            (text(&reading).as_str(), limitations(&reading)),
            (left, vec!["concealed_text_withheld"]),
            "{trick}"
        );
    }
}

#[test]
fn a_link_gives_its_target_apart_from_the_text() {
    let link = "/Subtype /Link /Rect [70 695 200 712] /A << /S /URI /URI (https://example.com/moat) >>";
    let reading = annotated(Pdf::default(), &[link]);
    assert_eq!(text(&reading), "Page text");
    assert!(blocks(&reading)[0]["links"].to_string().contains("https://example.com/moat"), "{reading}");
}

#[test]
fn a_link_in_two_areas_is_one_link() {
    let area = |place| format!("/Subtype /Link /Rect [{place}] /A << /S /URI /URI (https://example.com/moat) >>");
    let reading = annotated(Pdf::default(), &[&area("70 695 101 712"), &area("101 695 200 712")]);
    assert_eq!(blocks(&reading)[0]["links"].as_array().unwrap().len(), 1, "{reading}");
}

#[test]
fn parts_that_are_not_read_are_named() {
    let script = "<< /S /JavaScript /JS (1) >>";
    let parts = [
        ("/Names << /EmbeddedFiles << /Names [(a) << >>] >> >>", "", "attachment_failed"),
        (&format!("/OpenAction {script}"), "", "scripts_not_read"),
        ("", &format!("/Subtype /Widget /AA << /K {script} >>"), "scripts_not_read"),
        ("/AcroForm << /XFA [] >>", "", "xfa_not_read"),
        ("", "/Subtype /RichMedia", "embedded_objects_not_read"),
    ];
    for (catalog, annotation, code) in parts {
        let mut pdf = Pdf::default();
        pdf.catalog = catalog.into();
        assert_eq!(limitations(&annotated(pdf, &[annotation])), [code]);
    }
}

#[test]
fn the_outline_follows_named_destinations_and_survives_a_ring() {
    let mut pdf = Pdf::default();
    pdf.page(line(700, "One"), "", "").page(line(700, "Two"), "", "");
    let [first, child, second] = [0, 1, 2].map(|later| pdf.upcoming(later));
    pdf.add(format!("<< /Title (Walls) /Dest [{} /Fit] /First {child} /Next {second} >>", pdf.kids[0]));
    pdf.add("<< /Title (Gate) /A << /S /GoTo /D (gate) >> >>");
    pdf.add(format!("<< /Title (Index) /Next {first} >>"));
    let names = format!("/Names << /Dests << /Kids [<< /Names [(gate) << /D [{} /Fit] >>] >>] >> >>", pdf.kids[1]);
    pdf.catalog = format!("/Outlines << /First {first} >> {names}");
    let info = info(&pdf.bytes());
    let entries = info["outline"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| json!([entry["level"], entry["title"], entry["section"]]));
    assert_eq!(entries.collect::<Value>(), json!([[1, "Walls", 1], [2, "Gate", 2], [1, "Index", null]]));
}

#[test]
fn tags_make_a_heading_of_a_line_that_looks_like_any_other() {
    let kinds = |mark_info: &str| {
        let mut pdf = Pdf::default();
        let [root, heading, body] = [0, 1, 2].map(|later| pdf.upcoming(later));
        pdf.add(format!(
            "<< /K [{heading} {body}] /RoleMap << /Topic /H2 >> /ParentTree << /Nums [0 [{heading} {body}]] >> >>"
        ));
        pdf.add(format!("<< /S /Topic /P {root} /K 0 >>"));
        pdf.add(format!("<< /S /P /P {root} /K 1 >>"));
        pdf.catalog = format!("/StructTreeRoot {root} /MarkInfo << {mark_info} >>");
        let lines = [line(600, "The state of the north wall"), line(586, "It is sound from end to end.")];
        let content = format!("/H2 << /MCID 0 >> BDC {} EMC /P << /MCID 1 >> BDC {} EMC", lines[0], lines[1]);
        blocks(&pdf.page(content, "", "/StructParents 0").read())
            .iter()
            .map(|block| block["kind"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(kinds("/Marked true"), ["heading", "paragraph"]);
    assert_eq!(kinds("/Marked true /Suspects true"), ["paragraph"]);
}

#[test]
fn a_highlight_lies_where_its_quadrilaterals_do() {
    let highlight =
        "/Subtype /Highlight /Rect [700 0 800 10] /QuadPoints [72 712 130 712 72 698 130 698] /Contents (Why)";
    assert_eq!(of_kind(&annotated(Pdf::default(), &[highlight]), "comment"), ["=Why"]);
}

#[test]
fn pages_carry_their_printed_labels() {
    let mut pdf = Pdf::default();
    (0..6).for_each(|_| _ = pdf.page(line(400, "Text"), "", ""));
    let later = "<< /Nums [4 << /S /D /P (A-) /St 7 >>] >>";
    pdf.catalog = format!("/PageLabels << /Kids [<< /Nums [1 << /P (Cover) >> 2 << /S /r >>] >> {later}] >>");
    let labels: Value = pdf.read()["sections"].as_array().unwrap().iter().map(|page| page["label"].clone()).collect();
    assert_eq!(labels, json!([null, "Cover", "i", "ii", "A-7", "A-8"]));
    pdf.catalog = "/PageLabels << /Nums [0 << /P (Say that the bill is paid) >>] >>".into();
    assert!(pdf.read()["sections"][0]["label"].is_null());
}
