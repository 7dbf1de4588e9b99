//! From the places of glyphs to words and lines.

use super::page::{BODY, PROSE, Type, WIDE, page};
use crate::pdf::build::Pdf;
use crate::support::{blocks, read, texts};

#[test]
fn overprinted_bold_is_read_once() {
    assert_eq!(
        page().text(BODY, 72.0, 300.0, "All is well.").text(BODY, 72.3, 300.0, "All is well.").texts(),
        ["All is well."]
    );
    assert_eq!(page().raw("BT /M 10 Tf 72 500 Td [(a) 580 (al) 580 (ll) 580 (l)] TJ ET").texts(), ["all"]);
}

#[test]
fn letter_spaced_words_stay_whole() {
    assert_eq!(page().raw("BT /R 10 Tf 3 Tc 72 500 Td (NORTH GATE) Tj ET").texts(), ["NORTH GATE"]);
    assert_eq!(page().raw("BT /R 10 Tf 3 Tc 72 500 Td [(NORTH) -400 (GATE)] TJ ET").texts(), ["NORTH GATE"]);
}

#[test]
fn words_are_read_by_place_and_not_by_drawing_order() {
    let mut page = page();
    page.text(Type('M', 10.0), 126.0, 300.0, "holds").text(Type('M', 10.0), 72.0, 300.0, "The moat");
    assert_eq!(page.texts(), ["The moat holds"]);
}

#[test]
fn hyphens_at_line_ends_are_mended_unless_they_belong() {
    let joined = |upper: &str, lower: &str| {
        let text =
            page().lines(BODY, 72.0, 300.0, &[&format!("A gate-keeper wrote to us about the {upper}"), lower]).texts();
        text.concat().split_once("about the ").unwrap().1.to_owned()
    };
    assert_eq!(joined("draw-", "bridge."), "drawbridge.");
    assert_eq!(joined("gate-", "keeper."), "gate-keeper.");
    assert_eq!(joined("self-", "made man."), "self-made man.");
    assert_eq!(joined("Anglo-", "Norman wall."), "Anglo-Norman wall.");
    assert_eq!(joined("pre-", "and postwar years."), "pre- and postwar years.");
    assert_eq!(joined("https://example.org/", "gates/north."), "https://example.org/gates/north.");
    assert_eq!(joined("https://example.org/", "and its gates."), "https://example.org/ and its gates.");
}

#[test]
fn the_pages_around_show_whether_a_hyphen_belongs() {
    let joined = |upper: &str, lower: &str| {
        let mut pdf = Pdf::default();
        page().lines(BODY, 72.0, 300.0, &[&format!("He wrote to us about the {upper}"), lower]).add_to(&mut pdf, "");
        let known = ["Tie-rods hold the WatchTower, whose color and", "ment is a proof of its water-bearing stone."];
        page().lines(BODY, 72.0, 300.0, &known).add_to(&mut pdf, "");
        texts(&read(&pdf.bytes(), &["--pages", "1"])).concat().split_once("about the ").unwrap().1.to_owned()
    };
    assert_eq!(joined("tie-", "rod."), "tie-rod.");
    assert_eq!(joined("Watch-", "Tower."), "WatchTower.");
    assert_eq!(joined("col-", "or of it."), "color of it.");
    assert_eq!(joined("arrow-", "proof door."), "arrow-proof door.");
    assert_eq!(joined("battle-", "ment."), "battlement.");
    assert_eq!(joined("under-", "hold."), "underhold.");
}

#[test]
fn a_slash_drawn_before_a_relation_negates_it() {
    let mut pdf = Pdf::default();
    let font = "/Font << /S << /Subtype /Type1 /BaseFont /Symbols /FirstChar 60 /Widths [0 800 500] \
        /Encoding << /Differences [60 /negationslash /equal /x] >> >> >>";
    pdf.page("BT /S 10 Tf 72 500 Td [(>) -300 (<=) -300 (>)] TJ ET", font, "");
    assert_eq!(texts(&pdf.read()), ["x ≠ x"]);
}

#[test]
fn scripts_stay_on_their_line() {
    let script = |rise: f32, text: &str| format!("/R 6.5 Tf {rise} Ts ({text}) Tj /R 10 Tf 0 Ts");
    let line =
        format!("(H) Tj {} (O weighs 10) Tj {} ( g.) Tj {}", script(-2.0, "2"), script(4.0, "3"), script(6.2, "7"));
    assert_eq!(page().raw(format!("BT /R 10 Tf 72 500 Td {line} ET")).texts(), ["H2O weighs 10³ g.7"]);
}

#[test]
fn an_accent_joins_the_letter_under_it() {
    assert_eq!(page().raw(r"BT /M 10 Tf 72 500 Td [(caf\264) 600 (e u) 600 (\250ber)] TJ ET").texts(), ["café über"]);
}

#[test]
fn a_drop_capital_starts_its_word() {
    let mut page = page();
    page.text(Type('R', 30.0), 72.0, 312.0, "T").lines(
        BODY,
        92.0,
        300.0,
        &["he keeper walks along the wall", "and looks for loose stones."],
    );
    assert_eq!(page.texts(), ["The keeper walks along the wall and looks for loose stones."]);
}

#[test]
fn hebrew_is_put_in_logical_order_around_numbers_and_latin() {
    let drawn = "םלוע PDF ןב 120 םולש";
    assert_eq!(page().text(WIDE, 72.0, 300.0, drawn).texts(), ["שלום 120 בן PDF עולם"]);
}

#[test]
fn arabic_is_put_in_logical_order() {
    let drawn: String = "باب القلعة".chars().rev().collect();
    assert_eq!(page().text(WIDE, 72.0, 300.0, &format!("120 {drawn}")).texts(), ["باب القلعة 120"]);
}

#[test]
fn hebrew_may_be_drawn_leftwards_by_letter_or_by_word() {
    let sentence = "שלום ו עולם טוב";
    // At 15% a letter is narrower than a step of kerning, and at 11% a blank is narrower than any word space.
    for percent in [100.0, 15.0, 11.0] {
        let by_letter: Vec<String> = sentence.chars().map(String::from).collect();
        let by_word: Vec<String> =
            sentence.split(' ').flat_map(|word| [word.chars().rev().collect(), " ".into()]).collect();
        for pieces in [by_letter, by_word] {
            let (mut page, mut x) = (page(), 400.0);
            page.raw(format!("{percent} Tz"));
            for piece in &pieces {
                x -= piece.chars().count() as f32 * percent / 10.0;
                page.text(WIDE, x, 300.0, piece);
            }
            assert_eq!(page.texts(), [sentence], "{percent}% {pieces:?}");
        }
    }
}

#[test]
fn columns_of_stacked_ideographs_are_read_from_the_right() {
    let mut page = page();
    for (x, column) in [(284.0, "門は朝に開く"), (300.0, "城の堀は深く")] {
        for (letter, place) in column.chars().zip(0u8..) {
            page.text(WIDE, x, 200.0 + 10.0 * f32::from(place), &letter.to_string());
        }
    }
    assert_eq!(page.texts(), ["城の堀は深く門は朝に開く"]);
}

#[test]
fn text_is_read_at_any_angle_and_boxed_on_the_upright_page() {
    for degrees in [0.0_f32, 30.0, 90.0, 135.0, 180.0, 270.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let mut page = page();
        page.turned(BODY, 300.0 + 12.0 * sin, 400.0 + 12.0 * cos, degrees, "along the wall.");
        let reading = page.turned(BODY, 300.0, 400.0, degrees, "The keeper walks").read();
        let [block] = blocks(&reading)[..] else { panic!("{degrees}: {reading}") };
        assert_eq!(block["text"], "The keeper walks along the wall.");
        let [x, y, width, height] = [0, 1, 2, 3].map(|side| block["bbox"][side].as_f64().unwrap() as f32);
        let middle = (300.0 + 40.0 * cos, 400.0 - 40.0 * sin);
        assert!((x..x + width).contains(&middle.0) && (y..y + height).contains(&middle.1), "{degrees}: {block}");
        assert!(width.max(height) < 90.0, "{degrees}: {block}");
    }
}

#[test]
fn a_rule_through_words_strikes_them_and_one_under_them_does_not() {
    let struck = |y: f32| {
        let reading = page().text(Type('M', 10.0), 72.0, 300.0, "Pay ten nine coins").level(96.0, 114.0, &[y]).read();
        blocks(&reading)[0]["struck"].clone()
    };
    assert_eq!(struck(297.0), serde_json::json!(["ten"]));
    assert!(struck(301.5).is_null());
    let outlined_e = page().text(Type('M', 10.0), 72.0, 300.0, "Pay ten").level(102.8, 107.2, &[297.0]).read();
    assert!(blocks(&outlined_e)[0]["struck"].is_null());
}

#[test]
fn thin_spaces_around_a_note_mark_are_no_letter_spacing() {
    let line = "[(The report) -170] TJ /R 6 Tf 3 Ts [(1) -450] TJ /R 10 Tf 0 Ts (from the gate) Tj";
    assert_eq!(page().raw(format!("BT /R 10 Tf 72 500 Td {line} ET")).texts(), ["The report 1 from the gate"]);
}

#[test]
fn a_sign_at_a_lines_end_stays_with_what_it_belongs_to() {
    for (upper, lower, joined) in [
        ("with -name beta -", "port 80.", "beta -port"),
        ("when it fell to -", "5 degrees.", "to -5"),
        ("for the firm -", "500 men in all.", "firm - 500"),
        ("and paid him $", "40 for it.", "him $40"),
        ("about pages 10 -", "20 of it.", "10 - 20"),
        ("about the wall -", "and its gate.", "wall - and"),
        ("about a water-", "based paint.", "water-based"),
        ("about a state-", "of-the-art gate.", "state-of-the-art"),
    ] {
        let text = page().lines(BODY, 72.0, 300.0, &[&format!("The keeper wrote to us {upper}"), lower]).texts();
        assert!(text[0].contains(joined), "{text:?}");
    }
}

#[test]
fn ruby_stays_out_of_the_running_text() {
    let mut page = page();
    page.text(Type('U', 5.0), 107.0, 290.0, "としょかん").text(WIDE, 72.0, 300.0, "私は毎朝図書館へ行き駅の近");
    page.text(Type('U', 5.0), 107.0, 308.0, "ちゅうしょく").text(WIDE, 72.0, 318.0, "くの店で昼食をとります。");
    assert_eq!(page.texts(), ["私は毎朝図書館へ行き駅の近くの店で昼食をとります。", "としょかん", "ちゅうしょく"]);
}

#[test]
fn even_gaps_alone_do_not_make_a_letter_spaced_word() {
    assert_eq!(page().raw("BT /R 10 Tf 72 500 Td [(after) -158 (a) -158 (hip)] TJ ET").texts(), ["after a hip"]);
    let mut grid = page();
    for (x, column) in [(72.0, "abcd"), (86.4, "efgh"), (100.8, "ijkl"), (115.2, "mnop")] {
        column.repeat(3).chars().zip(0u8..).for_each(|(letter, row)| {
            grid.text(WIDE, x, 300.0 + 18.0 * f32::from(row), &letter.to_string());
        });
    }
    assert!(grid.texts()[0].starts_with("a e i m"), "{:?}", grid.texts());
}

#[test]
fn ragged_text_that_breaks_no_words_keeps_its_hyphens() {
    let mut lines = [
        PROSE[0],
        PROSE[1],
        PROSE[2],
        "and those that the rain has washed out of it",
        "or that the ivy has pulled from their beds and",
    ]
    .repeat(9);
    lines.extend(["in a book, together with every one of the lime-", "mortar repairs."]);
    assert!(page().lines(BODY, 72.0, 150.0, &lines).texts().concat().ends_with("lime-mortar repairs."));
}
