//! Tables of each kind, and what only looks like one.

use super::page::{BODY, BOLD, PROSE, SMALL, TYPEWRITER, page};

const LEFTS: [f32; 3] = [76.0, 204.0, 304.0];
const STORES: [&str; 4] = ["Store|Barrels|Value", "Salt|12|340.50", "Dried fish|7|98.00", "Lamp oil||12.25"];

#[test]
fn one_table_reads_the_same_however_it_is_marked_out() {
    let heights = [188.0, 204.0, 220.0, 236.0, 252.0];
    let mut pages = [page(), page(), page(), page(), page(), page()];
    pages[1].level(72.0, 400.0, &heights).upright(188.0, 252.0, &[72.0, 200.0, 300.0, 400.0]);
    pages[2].level(72.0, 400.0, &heights);
    pages[3].level(72.0, 400.0, &[188.0, 204.0, 252.0]);
    pages[4].shade(72.0, 188.0, 328.0, 16.0).shade(72.0, 220.0, 328.0, 16.0);
    pages[5].upright(188.0, 252.0, &[200.0, 300.0]);
    for (style, page) in pages.iter_mut().enumerate() {
        page.lines(BODY, 72.0, 130.0, &PROSE).rows(BODY, &LEFTS, 200.0, 16.0, &STORES).lines(BODY, 72.0, 280.0, &PROSE);
        assert_eq!(page.table(), STORES, "style {style}");
    }
}

#[test]
fn cells_wrap_and_span_where_rules_leave_off() {
    let mut page = page();
    page.level(72.0, 400.0, &[188.0, 220.0, 248.0, 264.0]).level(200.0, 400.0, &[204.0]);
    page.upright(188.0, 264.0, &[72.0, 200.0, 400.0]).upright(204.0, 264.0, &[300.0]);
    page.text(BODY, 76.0, 208.0, "Tower").text(BODY, 285.0, 200.0, "Guards").row(BODY, &LEFTS, 216.0, "|Day|Night");
    page.row(BODY, &LEFTS, 232.0, "North\nEast|4|6").row(BODY, &LEFTS, 260.0, "South|2|3");
    assert_eq!(page.table(), ["Towerv|Guards>", "|Day|Night", "North East|4|6", "South|2|3"]);
}

#[test]
fn a_statistical_table_has_tiers_of_heads_groups_leaders_and_wrapped_stubs() {
    let lefts = [72.0, 240.0, 300.0, 380.0, 440.0];
    let mut page = page();
    page.text(BOLD, 72.0, 180.0, "Table 4. Households by ward").level(72.0, 490.0, &[188.0, 230.0, 318.0]);
    page.row(BODY, &[275.0, 415.0], 199.0, "1410|1420").level(236.0, 345.0, &[203.0]).level(376.0, 490.0, &[203.0]);
    page.row(BODY, &lefts, 214.0, "||Share of||Share of").row(BODY, &lefts, 226.0, "Ward|Number|total|Number|total");
    let body = [
        "Inner town",
        "  Castle ward ......................|1,204|(12.5)|1,310|(13.0)",
        "  Market ward .....................|980|(9.1)|(X)|(X)",
        "  Wards along the river and",
        "    the old harbour ...............|2,115|(20.4)|2,002|(19.8)",
        "Outer town",
        "  Mill ward .........................|77|(0.8)|91|(0.9)",
    ];
    page.rows(BODY, &lefts, 242.0, 12.0, &body).text(SMALL, 72.0, 328.0, "Source: Tax rolls.");
    let expected = [
        "|1410>||1420>",
        "Ward|Number|Share of total|Number|Share of total",
        "Inner town",
        "Castle ward|1,204|(12.5)|1,310|(13.0)",
        "Market ward|980|(9.1)|(X)|(X)",
        "Wards along the river and the old harbour|2,115|(20.4)|2,002|(19.8)",
        "Outer town",
        "Mill ward|77|(0.8)|91|(0.9)",
    ];
    assert_eq!(page.table(), expected);
}

#[test]
fn a_typewritten_table_is_ruled_with_dashes() {
    let rule = "-".repeat(34);
    let lines = [
        &rule,
        "Store         Barrels        Value",
        &rule,
        "Salt               12       340.50",
        "Dried fish          7        98.00",
        "Lamp oil                     12.25",
        &rule,
    ];
    assert_eq!(page().lines(TYPEWRITER, 72.0, 200.0, &lines).table(), STORES);
}

#[test]
fn rules_may_follow_the_indent_of_the_stub() {
    let mut page = page();
    page.level(190.0, 480.0, &[188.0]).level(72.0, 480.0, &[204.0, 264.0]).level(84.0, 480.0, &[220.0, 248.0]);
    page.row(BODY, &[300.0, 400.0], 200.0, "1410|1420").row(BODY, &[72.0, 300.0, 400.0], 216.0, "Tolls|(120)|(95)");
    page.row(BODY, &[84.0, 300.0, 400.0], 232.0, "Boats from\nNorway|(20)|(15)").row(
        BODY,
        &[72.0, 300.0, 400.0],
        260.0,
        "Rents|44|51",
    );
    assert_eq!(page.table(), ["|1410|1420", "Tolls|(120)|(95)", "Boats from Norway|(20)|(15)", "Rents|44|51"]);
}

#[test]
fn borderless_cells_of_running_text_are_told_by_how_they_were_drawn() {
    let lefts = [72.0, 160.0, 380.0];
    let duty = PROSE[..2].join("\n");
    let rows = [
        format!("Keeper|{duty}|Paid from the tolls of the\nwater gate"),
        format!("Deputy|{duty}|Paid from the rents of the\nmill"),
    ];
    let mut page = page();
    page.row(BOLD, &lefts, 200.0, "Office|Duty|Pay").rows(BODY, &lefts, 216.0, 26.0, &[&rows[0], &rows[1]]);
    assert_eq!(page.table(), ["Office|Duty|Pay".into(), rows[0].replace('\n', " "), rows[1].replace('\n', " ")]);
}

#[test]
fn cells_in_small_letters_are_not_taken_for_wrapped_lines() {
    let rows = [
        "Key|Kind|Meaning",
        "gate|text|name of the gate",
        "open|flag|whether carts may pass",
        "toll|number|coins for each cart",
    ];
    assert_eq!(page().level(72.0, 420.0, &[190.0, 203.0, 240.0]).rows(BODY, &LEFTS, 200.0, 12.0, &rows).table(), rows);
}

#[test]
fn text_between_two_tables_parts_them() {
    let mut page = page();
    for top in [188.0, 320.0] {
        page.shade(72.0, top, 328.0, 16.0).rows(BODY, &LEFTS, top + 12.0, 16.0, &STORES);
    }
    page.lines(
        BODY,
        72.0,
        280.0,
        &["A year later the steward counted the stores again, and he found that", "nothing had changed."],
    );
    assert_eq!(page.table(), [STORES, STORES].concat());
}

#[test]
fn a_blank_form_is_a_table() {
    let mut page = page();
    page.level(72.0, 300.0, &[188.0, 254.0]).row(BOLD, &LEFTS, 200.0, "Tower|Guards on duty");
    assert_eq!(
        page.rows(BODY, &LEFTS, 216.0, 16.0, &["North", "East", "South"]).table(),
        ["Tower|Guards on duty", "North", "East", "South"]
    );
}

#[test]
fn columns_of_prose_in_a_frame_are_no_table() {
    let mut page = page();
    page.level(60.0, 540.0, &[185.0, 245.0]).upright(185.0, 245.0, &[60.0, 300.0, 540.0]);
    page.lines(BODY, 72.0, 200.0, &PROSE).lines(BODY, 310.0, 200.0, &PROSE);
    assert_eq!(page.texts(), [PROSE.join(" "), PROSE.join(" ")]);
}

#[test]
fn a_chart_is_no_table() {
    for has_scale in [true, false] {
        let mut page = page();
        page.lines(BODY, 72.0, 130.0, &PROSE);
        if has_scale {
            page.level(100.0, 400.0, &[200.0, 225.0, 250.0, 275.0, 300.0]).rows(
                SMALL,
                &[86.0],
                203.0,
                25.0,
                &["50", "40", "30", "20", "10"],
            );
        }
        for (x, height) in [(120.0, 90.0), (190.0, 62.0), (260.0, 85.0), (330.0, 40.0)] {
            page.shade(x, 300.0 - height, 40.0, height).text(SMALL, x + 14.0, 290.0, "14").text(
                SMALL,
                x + 14.0,
                272.0,
                "23",
            );
        }
        let outline = page.row(SMALL, &[130.0, 200.0, 270.0, 340.0], 312.0, "North|East|South|West").outline();
        assert!(outline.len() == 2 && outline[1].starts_with("figure"), "{outline:?}");
    }
}

#[test]
fn a_ruled_frame_may_have_one_column() {
    let mut page = page();
    page.level(72.0, 300.0, &[188.0, 204.0, 220.0, 236.0]).upright(188.0, 236.0, &[72.0, 300.0]);
    assert_eq!(page.rows(BODY, &LEFTS, 200.0, 16.0, &["Tower", "North", "East"]).table(), ["Tower", "North", "East"]);
}

#[test]
fn a_chart_with_its_scale_underneath_is_no_table() {
    let mut page = page();
    page.upright(190.0, 270.0, &[150.0]);
    page.rows(SMALL, &[115.0, 175.0, 235.0, 295.0], 204.0, 20.0, &["North|12", "East||27", "South|||38", "West|14"]);
    page.row(SMALL, &[145.5, 205.5, 265.5, 325.5], 282.0, "10|20|30|40");
    assert_eq!(page.table(), [""; 0]);
}

#[test]
fn cells_do_not_span_under_rules_that_only_the_head_has() {
    let mut page = page();
    page.level(72.0, 400.0, &[188.0, 204.0, 300.0]).upright(188.0, 300.0, &[72.0, 400.0]);
    let rows = ["Store|Barrels|Value", "Salt|12|340.50", "|Lost|9.00", "Oil|7|98.00", "Tar|3|1.00", "Rye|5|2.50"];
    page.upright(188.0, 204.0, &[180.0, 300.0]).rows(BODY, &[76.0, 184.0, 304.0], 200.0, 16.0, &rows);
    assert_eq!(page.table(), rows);
}

#[test]
fn a_head_of_two_lines_may_have_heads_centred_beside_it() {
    let mut page = page();
    page.level(72.0, 400.0, &[186.0, 224.0, 240.0, 256.0, 272.0]).upright(186.0, 272.0, &[72.0, 200.0, 300.0, 400.0]);
    page.text(BOLD, 204.0, 199.0, "Full").row(BOLD, &LEFTS, 208.0, "Store||Value").text(BOLD, 204.0, 217.0, "Barrels");
    assert_eq!(page.rows(BODY, &LEFTS, 236.0, 16.0, &STORES[1..]).table()[0], "Store|Full Barrels|Value");
}
