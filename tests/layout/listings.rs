//! Listings, and the styles that fonts and places give to words.

use super::page::{BODY, PROSE, Page, SMALL, TYPEWRITER, page};
use crate::support::blocks;

/// Sets `lines` as a typesetter does, with no blanks before their words.
fn typed<'p>(page: &'p mut Page, x: f32, y: f32, lines: &str) -> &'p mut Page {
    for (line, row) in lines.lines().zip(0u8..) {
        let indent = (line.len() - line.trim_start().len()) as f32;
        page.text(TYPEWRITER, x + 6.0 * indent, y + 12.0 * f32::from(row), line.trim_start());
    }
    page
}

#[test]
fn a_listing_keeps_its_lines_and_indentation() {
    let listings = [
        "def weigh(crates):\n    load = 0\n\n    for crate in crates:\n        load += 9\n    return load",
        "north = 1;      // the gate\nsouth = 22;     // the well\neast = 333;     // the keep",
        "make install --prefix /opt",
    ];
    for listing in listings {
        let reading = typed(page().lines(BODY, 72.0, 200.0, &PROSE), 90.0, 270.0, listing).read();
        let last = blocks(&reading)[1];
        assert_eq!((last["kind"].as_str(), last["text"].as_str()), (Some("code"), Some(listing)));
    }
}

#[test]
fn a_listing_keeps_its_line_numbers_and_withholds_what_is_unseen() {
    let mut page = page();
    page.text(SMALL, 72.0, 200.0, "1").text(TYPEWRITER, 90.0, 200.0, "if (open) {");
    page.text(SMALL, 72.0, 212.0, "2").text(TYPEWRITER, 102.0, 212.0, "ring();");
    page.raw("1 g").text(TYPEWRITER, 150.0, 212.0, "flee();").raw("0 g");
    page.text(SMALL, 72.0, 224.0, "3").text(TYPEWRITER, 90.0, 224.0, "}");
    let lines: Vec<String> = page.texts().concat().lines().map(|line| line.trim_end().into()).collect();
    assert_eq!(lines, ["1  if (open) {", "2    ring();", "3  }"]);
}

#[test]
fn typed_prose_and_tables_are_no_listings() {
    assert_eq!(page().lines(TYPEWRITER, 72.0, 200.0, &PROSE).outline(), ["paragraph: The keeper walks"]);
    let rows = ["Side|Depth|Cost", "north|3.2|120", "east|2.9|95", "south|3.4|210"];
    let mut page = page();
    page.lines(BODY, 72.0, 200.0, &PROSE).rows(TYPEWRITER, &[72.0, 160.0, 240.0], 280.0, 12.0, &rows);
    assert_eq!(page.table(), rows);
}

#[test]
fn type_gives_words_their_styles() {
    let set = |font: &str, rise: f32, text: &str| format!("/{font} Tf {rise} Ts ({text}) Tj /R 10 Tf 0 Ts");
    let line = [
        format!("(The ) Tj {} ( is ) Tj {}", set("B 10", 0.0, "north gate"), set("I 10", 0.0, "un")),
        format!("(locked by \\() Tj {} (\\) and CO) Tj {}", set("M 10", 0.0, "key"), set("R 7", -2.0, "2")),
        format!("( as told) Tj {}", set("R 7", 4.0, "3, 4")),
    ];
    let mut page = page();
    page.lines(BODY, 72.0, 200.0, &PROSE).raw(format!("BT /R 10 Tf 72 500 Td {} ET", line.join(" ")));
    let reading = page.read();
    let block = blocks(&reading)[1];
    let text = block["text"].as_str().unwrap();
    let spans = block["spans"].as_array().unwrap().iter().map(|span| {
        let [start, end] = ["start", "end"].map(|key| span[key].as_u64().unwrap() as usize);
        format!("{} {}", span["style"].as_str().unwrap(), &text[start..end])
    });
    assert_eq!(text, "The north gate is unlocked by (key) and CO2 as told3, 4");
    assert_eq!(
        spans.collect::<Vec<_>>(),
        ["bold north gate", "italic un", "code key", "subscript 2", "superscript 3, 4"]
    );
}
