//! Which lines are headings, and of what level.

use super::page::{BODY, BOLD, ITALIC, PROSE, Type, outline, page};
use crate::pdf::build::Pdf;
use crate::support::{blocks, read};

/// How `line` is read between two paragraphs.
fn role(face: Type, line: &str) -> String {
    let mut page = page();
    page.lines(BODY, 72.0, 200.0, &PROSE).text(face, 72.0, 275.0, line).lines(BODY, 72.0, 295.0, &PROSE);
    page.outline()[1].split(':').next().unwrap().into()
}

#[test]
fn size_and_numbering_give_the_level() {
    assert_eq!(role(Type('R', 18.0), "The walls"), "heading 1");
    assert_eq!(role(Type('R', 13.0), "The walls"), "heading 2");
    assert_eq!(role(BOLD, "The walls"), "heading 4");
    assert_eq!(role(BOLD, "2 The walls"), "heading 2");
    assert_eq!(role(BOLD, "2.1 The walls"), "heading 3");
}

#[test]
fn a_heading_may_be_in_the_type_of_the_body() {
    for (face, line) in [(BODY, "THE WALLS"), (BODY, "Walls and Towers"), (ITALIC, "The outer walls")] {
        assert_eq!(role(face, line), "heading 4", "{line}");
    }
    assert_eq!(role(BODY, "2.1 The walls"), "heading 3");
}

#[test]
fn sentences_and_formulas_are_no_headings() {
    assert_eq!(role(BOLD, "Nobody may open the gate after the bell has rung."), "paragraph");
    assert_eq!(role(BODY, "Nothing happened after that"), "paragraph");
    assert_eq!(
        role(BOLD, "Stones moved by the frost in winter            Stones moved by the ivy in summer"),
        "paragraph"
    );
    assert_eq!(role(Type('R', 14.0), "area = width x height"), "paragraph");
}

#[test]
fn a_slide_title_that_outweighs_the_body_is_still_a_heading_and_its_kicker_is_not() {
    let title = [
        "Repairs to the outer wall were finished well ahead of",
        "the winter and cost less than the council had feared",
    ];
    let mut page = page();
    page.text(Type('B', 13.0), 50.0, 170.0, "Yearly Report")
        .lines(Type('R', 20.0), 50.0, 200.0, &title)
        .lines(BODY, 50.0, 280.0, &PROSE);
    assert_eq!(
        page.outline(),
        ["paragraph: Yearly Report", "heading 1: Repairs to the", "paragraph: The keeper walks"]
    );
}

#[test]
fn a_table_of_contents_has_neither_headings_nor_rows() {
    let mut page = page();
    page.rows(BODY, &[72.0, 500.0], 200.0, 16.0, &["The moat|1", "The walls|4"]).text(BOLD, 72.0, 236.0, "Part Two");
    let kinds = page.rows(BODY, &[72.0, 500.0], 254.0, 16.0, &["The gates|9", "The keep|12"]).outline();
    assert_eq!(kinds.iter().filter(|block| block.starts_with("paragraph")).count(), 5, "{kinds:?}");
}

#[test]
fn the_outline_names_a_heading_and_its_level() {
    for (line, title) in
        [("Keeping watch", "Keeping watch"), ("Chapter Two: watch", "2: Watch"), ("IV. Watch", "Watch")]
    {
        let mut pdf = Pdf::default();
        page().text(BODY, 72.0, 180.0, line).lines(BODY, 72.0, 200.0, &PROSE).add_to(&mut pdf, "");
        let entry = pdf.add(format!("<< /Title ({title}) /Dest [{} /Fit] >>", pdf.kids[0]));
        pdf.catalog = format!("/Outlines {}", pdf.add(format!("<< /First {entry} >>")));
        assert_eq!(outline(&pdf.read())[0], format!("heading 1: {line}"));
    }
}

#[test]
fn one_type_has_one_level_throughout_the_document() {
    let mut pdf = Pdf::default();
    for number in 1..=20 {
        // The appendix is in small type, against which its headings are large.
        let (body, title) = if number > 16 { (Type('R', 7.0), "Sources") } else { (BODY, "2 The walls") };
        page()
            .text(Type('B', 12.0), 72.0, 150.0 + 8.0 * (number % 4) as f32, title)
            .lines(body, 72.0, 200.0, &PROSE)
            .add_to(&mut pdf, "");
    }
    let levels = |args: &[&str]| -> Vec<u64> {
        blocks(&read(&pdf.bytes(), args)).iter().filter_map(|block| block["level"].as_u64()).collect()
    };
    assert_eq!((levels(&[]), levels(&["--pages", "20"])), (vec![2; 20], vec![2]));
}

#[test]
fn kickers_in_a_row_head_their_columns_if_the_large_lines_under_them_head_nothing() {
    let mut page = page();
    page.lines(BODY, 72.0, 120.0, &PROSE);
    for (x, kicker, statement) in [(72.0, "Our aim", "Sound walls"), (320.0, "Our means", "Lime and patience")] {
        page.text(BODY, x, 300.0, kicker).text(Type('R', 16.0), x, 330.0, statement);
    }
    let outline = page.outline();
    assert!(
        outline.contains(&"heading 4: Our aim".into()) && outline.contains(&"paragraph: Sound walls".into()),
        "{outline:?}"
    );
}
