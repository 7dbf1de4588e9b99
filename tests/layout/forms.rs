//! Forms: tick boxes before their labels, and values beside the words that ask for them.

use serde_json::Value;

use super::page::{BODY, PROSE, Page, SMALL, Type, page};
use crate::pdf::build::Pdf;
use crate::support::{blocks, markdown, texts};

/// Each block's text, after its prompt if it has one, and with `|` between cells.
pub fn described(reading: &Value) -> Vec<String> {
    let describe = |block: &Value| {
        let prompt = block["prompt"].as_str().map(|prompt| format!("{prompt}=")).unwrap_or_default();
        prompt + &block["text"].as_str().unwrap().replace('\t', "|")
    };
    blocks(reading).into_iter().filter(|block| block["prompt"] != block["text"]).map(describe).collect()
}

/// Reads `page` with a widget at each left end, width and baseline. A value that starts with `/` is a tick box's state.
fn filled(page: &Page, widgets: &[(u16, u16, u16, &str)]) -> Vec<String> {
    let widget = |&(x, width, y, value): &(u16, u16, u16, &str)| {
        let state = if value.starts_with('/') { format!("/Btn /AS {value}") } else { format!("/Tx /V ({value})") };
        format!("<< /Subtype /Widget /T (f) /Rect [{x} {} {} {}] /FT {state} >>", 797 - y, x + width, 810 - y)
    };
    let mut pdf = Pdf::default();
    page.add_to(&mut pdf, &format!("/Annots [{}]", widgets.iter().map(widget).collect::<String>()));
    described(&pdf.read())
}

fn question() -> Page {
    let mut page = page();
    page.row(BODY, &[72.0, 144.0, 214.0], 300.0, "Insulated?|Yes|No");
    page
}

#[test]
fn a_box_comes_before_its_label_however_it_is_made() {
    const FRAMES: &str = "130 499 9 9 re S 200 499 9 9 re S";
    let sides = |x| format!("{x} 499 9 .5 re {x} 508 9 .5 re {x} 499 .5 9 re {} 499 .5 9 re f ", x + 9);
    let drawings = [
        format!("{FRAMES} 200 499 m 209 508 l S 200 508 m 209 499 l S"),
        format!("{FRAMES} BT /R 9 Tf 201.5 500 Td (X) Tj ET"),
        format!("{FRAMES} 202.5 501.5 4 4 re f"),
        format!("{}{} 201 503 m 204 500 l 210 510 l S", sides(130), sides(200)),
        "BT /Z 10 Tf 130 500 Td (o) Tj 70 0 Td (\\376) Tj ET".into(),
    ];
    for drawing in drawings {
        let mut pdf = Pdf::default();
        let fonts = "/Font << /R << /Subtype /Type1 /BaseFont /Helvetica >> \
            /Z << /Subtype /TrueType /BaseFont /Wingdings >> >>";
        let reading = pdf.page(&question().raw(&drawing).0, fonts, "").read();
        assert_eq!(described(&reading), ["Insulated? ☐ Yes ☒ No"], "{drawing}");
    }
    let widgets = [(129, 11, 300, "/Off"), (199, 11, 300, "/On")];
    assert_eq!(filled(question().raw(FRAMES), &widgets), ["Insulated? ☐ Yes ☒ No"]);
    assert_eq!(filled(&question(), &[(166, 11, 300, "/On"), (231, 11, 300, "/Off")]), ["Insulated? ☒ Yes ☐ No"]);
}

#[test]
fn a_tick_that_cannot_be_seen_is_none() {
    let (frames, tick) = ("130 499 9 9 re S 200 499 9 9 re S", "132 501 m 137 506 l S");
    for (drawing, expected) in [
        ("134 503 m 134.02 503.02 l 134 503.02 l f".into(), "Insulated? ☐ Yes ☐ No"),
        (format!("{tick} 1 g 131.4 500.4 6.2 6.2 re f"), "Insulated? ☐ Yes ☐ No"),
        (format!("{tick} 122 492 20 24 re f"), "Insulated? Yes No"),
    ] {
        assert_eq!(question().raw(format!("{frames} {drawing}")).texts(), [expected], "{drawing}");
    }
}

#[test]
fn a_decimal_point_between_fields_stays() {
    let mut page = page();
    page.row(BODY, &[72.0, 200.0], 300.0, "Amount:|.");
    assert!(filled(&page, &[(130, 60, 300, "55"), (210, 40, 300, "20")]).concat().contains('.'));
}

#[test]
fn rows_of_answers_are_neither_a_table_nor_columns() {
    let mut page = page();
    let rows = ["Yes|No|Is the wall sound?", "Yes|No|Was the gate oiled?", "Yes|No|Is the moat full?"];
    page.rows(BODY, &[86.0, 126.0, 166.0], 300.0, 14.0, &rows);
    for y in [499, 485, 471] {
        page.raw(format!("72 {y} 9 9 re S 112 {y} 9 9 re S 72 {y} m 81 {} l S", y + 9));
    }
    assert_eq!(page.texts(), rows.map(|row| row.replace("Yes|No|", "☒ Yes ☐ No ")));
}

#[test]
fn squares_that_are_no_tick_boxes_stay_unread() {
    let squares = [
        "0.5 g 130 499 9 9 re B 1 g 200 499 9 9 re B",
        "130 499 9 9 re S 200 499 9 9 re S 120 503 m 142 503 l S 190 503 m 212 503 l S",
        "232 500 6 6 re S",
    ];
    for drawing in squares {
        assert_eq!(question().raw(drawing).texts(), ["Insulated? Yes No"], "{drawing}");
    }
}

#[test]
fn a_value_stands_in_its_place_with_the_words_that_ask_for_it() {
    let mut page = page();
    page.lines(BODY, 72.0, 140.0, &PROSE);
    page.row(BODY, &[72.0, 300.0], 220.0, "Name: ____________________|Age");
    page.lines(BODY, 72.0, 250.0, &["Days spent abroad in the", "last year"]);
    page.level(72.0, 400.0, &[290.0, 316.0]).upright(290.0, 316.0, &[72.0, 240.0, 400.0]);
    page.row(SMALL, &[75.0, 243.0], 299.0, "Street|Town");
    page.level(72.0, 200.0, &[354.0]).text(Type('R', 7.0), 72.0, 362.0, "Date of signing");
    page.text(BODY, 72.0, 400.0, "Wages . . . . . . . .").text(BODY, 72.0, 430.0, "Remarks:");
    let widgets = [
        (104, 112, 220, "Ada"),
        (322, 40, 220, "36"),
        (250, 40, 262, "12"),
        (74, 160, 312, "Quay 1"),
        (242, 150, 312, "Bergen"),
        (72, 128, 350, "1 May"),
        (200, 60, 400, "61,250"),
        (261, 20, 400, "00"),
        (130, 200, 430, ""),
    ];
    let expected = [
        "Name:=Ada",
        "Age=36",
        "Days spent abroad in the last year=12",
        "Street=Quay 1",
        "Town=Bergen",
        "Date of signing=1 May",
        "Wages=61,250 00",
        "Remarks:",
    ];
    assert_eq!(filled(&page, &widgets)[1..], expected);
}

#[test]
fn a_prompt_is_text_of_the_page_and_is_written_once() {
    let mut pdf = Pdf::default();
    let widget = "/Annots [<< /Subtype /Widget /FT /Tx /T (f1) /V (Ada) /Rect [104 497 200 510] >>]";
    page().text(BODY, 72.0, 300.0, "Name:").add_to(&mut pdf, widget);
    let reading = pdf.read();
    assert_eq!((texts(&reading), &blocks(&reading)[1]["label"]), (vec!["Name:", "Ada"], &"f1".into()));
    assert_eq!(markdown(&pdf.bytes()).trim(), "Name: Ada");
}

#[test]
fn a_value_in_a_table_is_in_its_cell() {
    let widgets = [(172, 90, 320, "2"), (272, 90, 320, "9.50"), (172, 90, 340, ""), (272, 90, 340, "4.00")];
    let mut page = page();
    page.rows(BODY, &[74.0, 174.0, 274.0], 300.0, 20.0, &["Item|Count|Price", "Rope", "Tar"]);
    let expected = ["Item|Count|Price", "Rope|2|9.50", "Tar|4.00"];
    assert_eq!(filled(&page, &widgets), expected);
    page.level(70.0, 370.0, &[286.0, 306.0, 326.0, 346.0]).upright(286.0, 346.0, &[70.0, 170.0, 270.0, 370.0]);
    assert_eq!(filled(&page, &widgets), expected);
}
