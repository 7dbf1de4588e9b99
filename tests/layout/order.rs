//! Columns, paragraphs, lists, captions and notes.

use super::page::{BODY, PROSE, SMALL, Type, page};
use crate::support::blocks;

const RIGHT: [&str; 4] = [
    "Boats come up the river with salt and timber",
    "and pay their toll at the water gate before they",
    "unload on the quay below the eastern tower",
    "where the clerk has his table.",
];

#[test]
fn columns_are_read_in_turn_whatever_order_they_were_drawn_in() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..5 {
        let mut lines = vec![(Type('B', 20.0), 150.0, 170.0, "A Title Across Both Columns")];
        for (x, column) in [(72.0, PROSE), (310.0, RIGHT)] {
            lines.extend(
                column.into_iter().zip(0u8..).map(|(line, row)| (BODY, x, 200.0 + 12.0 * f32::from(row), line)),
            );
        }
        random.shuffle(&mut lines);
        let mut page = page();
        for (face, x, y, line) in lines {
            page.text(face, x, y, line);
        }
        assert_eq!(page.texts(), ["A Title Across Both Columns".into(), PROSE.join(" "), RIGHT.join(" ")]);
    }
}

#[test]
fn a_sentence_that_turns_the_column_is_one_paragraph() {
    let texts = page().lines(BODY, 72.0, 200.0, &PROSE[..3]).lines(BODY, 310.0, 200.0, &RIGHT[1..]).texts();
    assert_eq!(texts, [[&PROSE[..3], &RIGHT[1..]].concat().join(" ")]);
}

#[test]
fn the_short_end_of_a_wide_paragraph_stays_out_of_the_columns_under_it() {
    let wide =
        ["This opening runs across the whole page, well over the gutter that parts the two columns of", "Chapter Two."];
    let mut page = page();
    page.lines(BODY, 72.0, 160.0, &wide).lines(BODY, 72.0, 200.0, &PROSE).lines(BODY, 310.0, 200.0, &RIGHT);
    assert_eq!(page.texts(), [wide.join(" "), PROSE.join(" "), RIGHT.join(" ")]);
}

#[test]
fn indents_and_spacing_part_paragraphs() {
    let mut page = page();
    page.lines(BODY, 72.0, 200.0, &PROSE).text(BODY, 84.0, 248.0, RIGHT[0]).lines(BODY, 72.0, 260.0, &RIGHT[1..]);
    assert_eq!(page.lines(BODY, 72.0, 304.0, &PROSE).texts(), [PROSE.join(" "), RIGHT.join(" "), PROSE.join(" ")]);
}

#[test]
fn stretched_spaces_do_not_part_a_justified_line() {
    let mut page = page();
    page.raw("9 Tw").lines(
        BODY,
        72.0,
        200.0,
        &["Dover, Deal, Rye, Hythe and", "Hastings, Romney, Lydd or", "Sandwich, Folkestone, Kent and"],
    );
    assert_eq!(page.outline(), ["paragraph: Dover, Deal, Rye,"]);
}

#[test]
fn list_items_keep_their_labels_lines_and_depths() {
    let mut page = page();
    page.row(BODY, &[72.0, 90.0], 200.0, "1.|Raise the bridge at dusk and make it fast\nwith both chains.");
    page.row(BODY, &[90.0, 108.0], 224.0, "(a)|Oil the chains.").row(BODY, &[72.0, 90.0], 236.0, "2.|Bar the gate.");
    assert_eq!(page.outline(), ["list_item 1: 1. Raise the", "list_item 2: (a) Oil the", "list_item 1: 2. Bar the"]);
    assert!(page.texts()[0].ends_with("fast with both chains."));
}

#[test]
fn footnotes_come_after_both_columns() {
    let mut page = page();
    page.lines(BODY, 72.0, 200.0, &PROSE).lines(
        SMALL,
        72.0,
        262.0,
        &["as the ledger of the year before had said", "about the same wall.", "1 The book is lost."],
    );
    page.lines(BODY, 310.0, 200.0, &RIGHT).lines(BODY, 310.0, 254.0, &PROSE);
    let expected = [
        "paragraph: The keeper walks",
        "paragraph: Boats come up",
        "paragraph: The keeper walks",
        "note: as the ledger",
        "note: 1 The book",
    ];
    assert_eq!(page.outline(), expected);
}

#[test]
fn a_caption_is_told_from_a_sentence_about_a_figure() {
    let mut page = page();
    page.text(BODY, 72.0, 200.0, "Figure 2. The north wall").text(BODY, 72.0, 260.0, "Figure 2 shows the wall.");
    assert_eq!(page.outline(), ["caption: Figure 2. The", "paragraph: Figure 2 shows"]);
}

#[test]
fn a_paragraph_may_turn_two_columns() {
    let mut page = page();
    for x in [20.0, 215.0, 410.0] {
        page.lines(SMALL, x, 200.0, &[PROSE[1], PROSE[2], RIGHT[1]]);
    }
    assert_eq!(page.outline(), ["paragraph: and looks for"]);
}

#[test]
fn entries_keep_their_lines() {
    let names = [
        "Ada Fletcher, Keeper of the North Gate",
        "Ben Cooper, Clerk",
        "Cecily Wright, Keeper of the Water Gate",
        "Dunstan Mason, Warden of the Walls",
        "Edith Reeve, Cook",
        "Fulk Carter, Groom",
        "Giles Ward, Porter",
    ];
    assert_eq!(page().lines(BODY, 72.0, 200.0, &names).texts(), names);
}

#[test]
fn a_sidebar_does_not_interrupt_the_text_beside_it() {
    let sidebar = ["Did you know that the", "first wall was made", "of turf and stakes?"];
    let mut page = page();
    page.shade(300.0, 196.0, 110.0, 44.0).lines(SMALL, 310.0, 210.0, &sidebar).lines(BODY, 72.0, 200.0, &PROSE);
    assert_eq!(page.texts(), [PROSE.join(" "), sidebar.join(" ")]);
}

#[test]
fn a_footnote_has_its_label_and_refers_to_the_page_that_cites_it() {
    let mut page = page();
    page.lines(BODY, 72.0, 200.0, &PROSE).text(Type('R', 7.0), 220.0, 232.0, "4").level(72.0, 150.0, &[590.0]);
    page.text(SMALL, 72.0, 602.0, "as the ledger of the year before had said of it.");
    for (mark, y) in [("4", 622.0), ("5", 632.0)] {
        page.text(Type('R', 5.0), 72.0, y - 3.0, mark).text(SMALL, 75.0, y, "See the ledger of the keeper, page 12");
    }
    let reading = page.read();
    let notes = blocks(&reading).into_iter().filter(|block| block["kind"] == "note");
    let notes: Vec<_> = notes.map(|note| (note["label"].as_str(), note["refers_to"].as_str())).collect();
    assert_eq!(notes, [(None, None), (Some("4"), Some("page 1")), (Some("5"), None)]);
}
