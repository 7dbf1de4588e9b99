//! Paragraphs and words that go on across a page, a figure or a note.

use super::page::{BODY, BOLD, PROSE, SMALL, page};
use crate::pdf::build::Pdf;
use crate::support::{blocks, read, run, sections, texts};

fn bare(document: &[u8]) -> String {
    run("read", document, &["--bare"]).stdout
}

#[test]
fn a_paragraph_goes_on_to_the_next_page_if_its_sentence_does() {
    let full = "since the evening, which he then writes";
    for (ending, opening, joined) in [
        (" down", "in a book", Some("writes down in a book")),
        (" under", "Monday", Some("writes under Monday")),
        (" care-", "fully, in a book", Some("writes carefully, in a book")),
        (" half-", "asleep in a book", Some("writes half-asleep in a book")),
        (" down.", "The book", None),
        (" down", "(a) The book", None),
    ] {
        let mut pdf = Pdf::default();
        let mut first = page();
        first.lines(BODY, 72.0, 600.0, &[PROSE[0], PROSE[1], &format!("{full}{ending}")]);
        first.text(SMALL, 72.0, 660.0, "1 The book is lost.").turned(BODY, 30.0, 500.0, 90.0, "Draft");
        first.text(BODY, 300.0, 760.0, "1").add_to(&mut pdf, "");
        let rest = [&format!("{opening} that is kept by the gate and read by"), "the clerk."];
        page().lines(BODY, 72.0, 200.0, &rest).text(BODY, 300.0, 760.0, "2").add_to(&mut pdf, "");
        let (document, whole) = (pdf.bytes(), pdf.read());
        assert_eq!(sections(&whole)[1]["blocks"][0]["resumes"] == true, joined.is_some(), "{opening}");
        assert!(bare(&document).contains(joined.unwrap_or(opening)), "{}", bare(&document));
        for (section, number) in sections(&whole).iter().zip(["1", "2"]) {
            assert_eq!(&sections(&read(&document, &["--pages", number]))[0], section);
        }
    }
}

#[test]
fn a_heading_does_not_go_on_from_the_page_before() {
    let mut pdf = Pdf::default();
    page().lines(BODY, 72.0, 600.0, &PROSE[..3]).add_to(&mut pdf, "");
    page().text(BOLD, 72.0, 180.0, "The gates").lines(BODY, 72.0, 200.0, &PROSE).add_to(&mut pdf, "");
    assert!(blocks(&pdf.read()).iter().all(|block| block["resumes"].is_null()));
}

#[test]
fn a_word_goes_on_after_a_figure() {
    let mut page = page();
    page.lines(BODY, 72.0, 200.0, &[PROSE[0], PROSE[1], "since the evening, which he then writes care-"]);
    page.picture(72.0, 250.0, 200.0, 100.0).text(SMALL, 72.0, 362.0, "The north wall");
    let reading =
        page.lines(BODY, 72.0, 400.0, &["fully in a book that is kept by the gate and read", "by the clerk."]).read();
    let [first, _, rest] = texts(&reading)[..] else { panic!("{reading}") };
    assert!(first.ends_with("writes carefully") && rest.starts_with("in a book"), "{reading}");
    assert_eq!((&blocks(&reading)[2]["kind"], &blocks(&reading)[3]["resumes"]), (&"caption".into(), &true.into()));
}

#[test]
fn a_table_with_a_caption_gives_way_to_the_paragraph_that_it_interrupts() {
    let mut pdf = Pdf::default();
    page().lines(BODY, 72.0, 600.0, &PROSE[..3]).add_to(&mut pdf, "");
    let mut page = page();
    page.text(BODY, 72.0, 180.0, "Table 1. Tolls").rows(
        BODY,
        &[72.0, 150.0, 220.0],
        200.0,
        14.0,
        &["Salt|4|2", "Wool|6|5", "Tin|9|8"],
    );
    page.lines(BODY, 72.0, 280.0, &PROSE[1..]).lines(BODY, 72.0, 340.0, &PROSE).add_to(&mut pdf, "");
    assert!(bare(&pdf.bytes()).contains("writes down and looks"), "{}", bare(&pdf.bytes()));
}

#[test]
fn a_table_goes_on_to_the_next_page_under_its_one_head() {
    let (lefts, head) = ([76.0, 204.0, 304.0], "Store|Barrels|Value");
    let body = ["Salt|12|340.50", "Salt|7|98.00", "Salt|3|12.25", "Salt|5|70.00"];
    for (caption, second_head, marks) in [
        ("", "", "r---"),
        ("", head, "Rr---"),
        ("Table 1 (continued)", head, "Rr---"),
        ("Table 2. Stores", head, "H----"),
        ("", "Ward|Houses|Rent", "H----"),
    ] {
        let mut pdf = Pdf::default();
        page().row(BOLD, &lefts, 640.0, head).rows(BODY, &lefts, 658.0, 18.0, &body).add_to(&mut pdf, "");
        // The third page's rows repeat the second's, as running heads do.
        for _ in 0..2 {
            let mut next = page();
            let top = if caption.is_empty() { 60.0 } else { 170.0 };
            next.text(BODY, 76.0, top - 30.0, caption);
            next.row(BOLD, &lefts, top, second_head).rows(BODY, &lefts, top + 18.0, 18.0, &body).add_to(&mut pdf, "");
        }
        let (document, whole) = (pdf.bytes(), pdf.read());
        let second = &sections(&whole)[1];
        let rows = second["blocks"].as_array().unwrap().iter().filter(|block| block["kind"] == "row");
        let mark = |row: &serde_json::Value| match (row["header"] == true, row["resumes"] == true) {
            (true, true) => 'R',
            (true, false) => 'H',
            (false, true) => 'r',
            (false, false) => '-',
        };
        assert_eq!(rows.map(mark).collect::<String>(), marks, "{caption} {second_head}");
        assert_eq!(&sections(&read(&document, &["--pages", "2"]))[0], second);
    }
}
