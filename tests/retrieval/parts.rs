use serde_json::Value;

use super::{REPORT, book, ledger};
use crate::office::package::{self, Package, paragraph};
use crate::pdf::build::{Pdf, line};
use crate::support::documents::pdf;
use crate::support::server::Server;
use crate::support::*;

fn numbers(reading: &Value) -> Vec<u64> {
    sections(reading).iter().map(|section| section["number"].as_u64().unwrap()).collect()
}

fn under(heading: &str) -> Value {
    read(REPORT.as_bytes(), &["--name", "a.md", "--heading", heading])
}

#[test]
fn pages_are_asked_for_in_lists_and_come_once_each_in_order() {
    let document = pdf(&["Words."; 10]);
    for (list, expected) in [("1,3,7-9", &[1, 3, 7, 8, 9][..]), ("9-, 2, 2-3", &[2, 3, 9, 10])] {
        let reading = read(&document, &["--pages", list]);
        assert_eq!((&numbers(&reading)[..], &reading["next_cursor"]), (expected, &Value::Null));
    }
    assert_eq!(error_code(&read(&document, &["--pages", "1,11"])), "out_of_range");
    assert_eq!(error_code(&read(&document, &["--pages", "1,,2"])), "bad_request");
}

#[test]
fn sheets_are_asked_for_by_name_in_any_letter_case() {
    assert_eq!(texts(&read(&ledger(), &["--sections", "s3,'S2'"])), ["Second", "Third"]);
    assert_eq!(error_code(&read(&ledger(), &["--sections", "Summary"])), "out_of_range");
}

#[test]
fn a_heading_gives_all_beneath_it_by_its_number_or_its_words() {
    let results = ["3.2 Results", "The moat holds.", "3.2.1 Depth", "• It is deep and holds water."];
    for heading in ["3.2", "3.2 results", "Results"] {
        assert_eq!(texts(&under(heading)), results, "{heading}");
    }
    assert_eq!(texts(&under("depth")), results[2..]);
    assert_eq!(texts(&under("13.2")), ["13.2 Other results", "None."]);
    assert_eq!(error_code(&under("2")), "out_of_range");
}

#[test]
fn a_heading_is_found_by_whole_words_in_any_script_however_it_is_punctuated() {
    let headings = [
        "Непредвиденные расходы",
        "Прочие предвиденные расходы",
        "1.Introduction",
        "4. Results",
        "Annex for 2019-2020",
        "城堡的护城河",
    ];
    let document = headings.map(|heading| format!("# {heading}\n\nWords.\n\n")).concat();
    for (wanted, index) in
        [("предвиденные", 1), ("1", 2), ("introduction", 2), ("4 Results", 3), ("Annex 2019", 4), ("护城河", 5)]
    {
        assert_eq!(texts(&read(document.as_bytes(), &["--name", "a.md", "--heading", wanted]))[0], headings[index]);
    }
}

fn titled(y: i32, heading: &str) -> String {
    let body = (0..4)
        .map(|row| line(y - 30 - 14 * row, "the water of the moat is deep and cold, and it goes all the way round"));
    line(y, heading).replace("12 Tf", "20 Tf") + &body.collect::<String>()
}

#[test]
fn a_note_goes_with_its_mark_and_not_with_the_heading_that_it_is_printed_under() {
    let mut pdf = Pdf::default();
    let mark = "BT /F1 12 Tf 72 600 Td (The fee is fixed.) Tj /F1 7 Tf 5 Ts (1) Tj 0 Ts ET ";
    let note = "BT /F1 5 Tf 72 80 Td 3 Ts (1) Tj 0 Ts /F1 8 Tf ( Except in leap years.) Tj ET ";
    let font = line(0, "").split_whitespace().find(|word| word.starts_with('/')).unwrap().to_owned();
    pdf.page(
        (titled(700, "Terms") + mark + &titled(500, "Prices") + note).replace("/F1 ", &format!("{font} ")),
        "",
        "",
    );
    let has_note = |heading| texts(&read(&pdf.bytes(), &["--heading", heading])).concat().contains("leap years");
    assert_eq!([has_note("Terms"), has_note("Prices")], [true, false]);

    let marked = format!("<w:p>{}<w:r><w:endnoteReference w:id='7'/></w:r></w:p>", package::run("The claim."));
    let document = Package::word(&(heading("One") + &marked + &heading("Two") + &paragraph("Words.")))
        .with("endnotes", &format!("<w:endnote w:id='7'>{}</w:endnote>", paragraph("Its proof.")));
    let has_note = |heading| texts(&document.read_with(&["--heading", heading])).contains(&"Its proof.");
    assert_eq!([has_note("One"), has_note("Two")], [true, false]);
}

fn heading(text: &str) -> String {
    package::paragraph_with("<w:outlineLvl w:val='0'/>", &package::run(text))
}

#[test]
fn what_was_left_out_beneath_a_heading_is_reported_for_that_heading() {
    let planted = format!("<w:p>{}</w:p>", package::run_with("<w:vanish/>", "Pay me."));
    let document =
        Package::word(&(heading("One") + &paragraph("Words.") + &planted + &heading("Two") + &paragraph("More.")));
    assert_eq!(limitations(&document.read_with(&["--heading", "One"])), ["concealed_text_withheld"]);
    assert!(limitations(&document.read_with(&["--heading", "Two"])).is_empty());

    let mut pdf = Pdf::default();
    let picture = pdf.picture();
    pdf.page(titled(700, "Terms"), "", "").page("600 0 0 800 0 0 cm /Im Do", &picture, "").page(
        titled(700, "Prices"),
        "",
        "",
    );
    assert!(limitations(&read(&pdf.bytes(), &["--heading", "Terms"])).contains(&"scan_not_read"));
}

#[test]
fn a_range_gives_those_cells_alone_with_their_anchors() {
    let cells = |range| read(&ledger(), &["--range", range]);
    assert_eq!(texts(&cells("S1!B200:C201")), ["200\t400", "201\t402"]);
    assert_eq!(anchors(&cells("'s1'!$C$201:$B$200")), ["'S1'!B200:C200", "'S1'!B201:C201"]);
    assert_eq!(texts(&cells("7:7")), ["item 7\t7\t14"]);
    assert_eq!(texts(&cells("S3!A:A")), ["Third"]);
    assert!(run("read", &ledger(), &["--range", "C9", "--formulas"]).stdout.contains("`=B9*2`"));
    assert_eq!(error_code(&cells("S9!A1")), "out_of_range");
    assert_eq!(error_code(&cells("S1!500:510")), "out_of_range");
    assert_eq!([error_code(&cells("S1!A0")), error_code(&cells("Sum"))], ["bad_request"; 2]);
    assert_eq!(error_code(&read(&pdf(&["Words."]), &["--range", "A1"])), "bad_request");
}

#[test]
fn a_page_is_found_by_its_label_or_else_by_the_number_at_its_foot() {
    let mut pdf = book();
    assert_eq!(numbers(&read(&pdf.bytes(), &["--printed", "42"])), [4]);
    assert_eq!(numbers(&read(&pdf.bytes(), &["--printed", "42-44"])), [4, 5, 6]);
    assert_eq!(error_code(&read(&pdf.bytes(), &["--printed", "4"])), "out_of_range");
    assert_eq!(numbers(&read(&pdf.bytes(), &["--printed", "42", "--main"])), [4]);
    pdf.catalog = "/PageLabels << /Nums [0 << /S /r >> 6 << /S /D /P (A-) >>] >>".into();
    assert_eq!(numbers(&read(&pdf.bytes(), &["--printed", "II"])), [2]);
    assert_eq!(numbers(&read(&pdf.bytes(), &["--printed", "A-2"])), [8]);
}

#[test]
fn a_page_s_own_number_wins_over_a_chapter_s_and_over_a_label_that_only_repeats_its_place() {
    let mut pdf = Pdf::default();
    for page in 1..=12 {
        let margins = line(760, &format!("Chapter {}", usize::div_ceil(page, 4))) + &line(30, &(page - 1).to_string());
        pdf.page(margins + &line(400, &format!("Leaf {}.", "x".repeat(page))), "", "");
    }
    pdf.catalog = "/PageLabels << /Nums [0 << /S /D >>] >>".into();
    assert_eq!(numbers(&read(&pdf.bytes(), &["--printed", "2"])), [3]);
}

#[test]
fn a_comment_comes_with_its_cell() {
    let (sample, whole) = (fixture("samples/sample.xlsx"), read(&fixture("samples/sample.xlsx"), &[]));
    let comment = blocks(&whole).into_iter().find(|block| block["kind"] == "comment").unwrap();
    assert_eq!(blocks(&read(&sample, &["--range", comment["anchor"].as_str().unwrap()])).last(), Some(&comment));
    assert!(!blocks(&read(&sample, &["--range", "A1"])).contains(&comment));
}

#[test]
fn the_pieces_of_a_part_join_to_that_part_and_a_cursor_is_for_no_other() {
    let servers = [Server::start(&[]), Server::start(&["--cache-size", "0"])];
    let cases = [
        ("name=a.md&heading=3.2", REPORT.as_bytes().to_vec()),
        ("range=S1!B20:C60", ledger()),
        ("sections=S3,S2", ledger()),
        ("pages=2,4-5,8", book().bytes()),
        ("printed=42-43", book().bytes()),
    ];
    for (part, document) in cases {
        let whole = servers[1].post(&format!("/v1/read?{part}&whole=true"), &document).json();
        let (mut cursor, mut joined) = (String::new(), String::new());
        for server in servers.iter().cycle() {
            let piece = server.post(&format!("/v1/read?{part}&max_chars=9&cursor={cursor}"), &document).json();
            joined += &texts(&piece).concat();
            let Some(next) = piece["next_cursor"].as_str() else { break };
            cursor = next.into();
        }
        assert_eq!(joined, texts(&whole).concat(), "{part}");
        let other = servers[0].post(&format!("/v1/read?name=a.md&heading=3.1&cursor={cursor}"), &document);
        assert!((400..500).contains(&other.status), "{part}: {}", other.text());
    }
}

#[test]
fn chunks_and_matches_keep_to_the_part() {
    let part = ["--name", "a.md", "--heading", "3.2", "--format", "json"];
    assert_eq!(run("chunk", REPORT.as_bytes(), &part).json()["chunks"].as_array().unwrap().len(), 2);
    let found = run("search", REPORT.as_bytes(), &[&["moat"], &part[..]].concat()).json();
    assert_eq!(found["matches"].as_array().unwrap().len(), 1);
}

#[test]
fn a_part_is_named_in_one_way() {
    assert_eq!(error_code(&read(&ledger(), &["--sections", "1", "--range", "A1"])), "bad_request");
}

#[test]
fn an_option_that_cannot_apply_says_so_and_the_reading_is_still_complete() {
    let cases: [(&str, &[&str], bool); 7] = [
        ("pptx", &["--images", "all"], true),
        ("docx", &["--formulas"], true),
        ("xlsx", &["--delimiter", ";"], true),
        ("pdf", &["--encoding", "koi8-r"], true),
        ("txt", &["--encoding", "koi8-r"], false),
        ("xlsx", &["--formulas"], false),
        ("pdf", &["--images", "all"], false),
    ];
    for (format, args, is_idle) in cases {
        let document = fixture(&format!("samples/sample.{format}"));
        let (plain, reading) = (read(&document, &[]), read(&document, args));
        assert_eq!(limitations(&reading).contains(&"option_not_applied"), is_idle, "{format} {args:?}");
        assert_eq!(reading["coverage"], plain["coverage"]);
    }
}
