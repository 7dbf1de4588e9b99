//! Where a table's cells begin and end, and which of its rows are its head.

use super::page::{BODY, BOLD, PROSE, Page, Type, page};
use crate::support::blocks;

const LEFTS: [f32; 4] = [76.0, 160.0, 240.0, 320.0];

fn head_rows(page: &Page) -> usize {
    blocks(&page.read()).iter().filter(|block| block["header"] == true).count()
}

#[test]
fn a_label_spans_the_rows_that_it_is_centred_beside() {
    let body = ["|Salt|12|340", "|Oil|7|98", "|Salt|3|85", "|Oil|5|70", "|Tar|1|9"];
    for rules in [&[188.0, 204.0, 284.0][..], &[188.0, 204.0, 236.0, 284.0]] {
        let mut page = page();
        page.level(72.0, 400.0, rules).row(BOLD, &LEFTS, 200.0, "Tower|Store|Barrels|Value");
        page.text(BODY, 76.0, 224.0, "North").text(BODY, 76.0, 264.0, "South").rows(BODY, &LEFTS, 216.0, 16.0, &body);
        assert_eq!(page.table()[1..], ["Northv|Salt|12|340", body[1], "Southvv|Salt|3|85", body[3], body[4]]);
    }
}

#[test]
fn a_mark_in_the_middle_row_spans_nothing() {
    let rows = ["Tower|Day|Night|Guards", "North|x||4", "East|x|x|6", "South|x||2"];
    assert_eq!(page().level(72.0, 400.0, &[188.0, 204.0, 252.0]).rows(BODY, &LEFTS, 200.0, 16.0, &rows).table(), rows);
}

#[test]
fn a_heading_spans_the_columns_that_it_is_centred_over() {
    let mut page = page();
    // The upright rule stops short of the level ones, which must not cut the head off.
    page.level(72.0, 400.0, &[170.0, 206.0, 244.0]).upright(174.0, 204.5, &[150.0]).upright(210.0, 242.5, &[150.0]);
    page.text(BODY, 76.0, 192.0, "Tower").text(BODY, 236.0, 184.0, "Guards").row(
        BODY,
        &LEFTS,
        200.0,
        "|Day|Dusk|Night",
    );
    page.rows(BODY, &LEFTS, 220.0, 16.0, &["North|4|5|6", "South|2|2|3"]);
    assert_eq!(page.table(), ["Towerv|Guards>>", "|Day|Dusk|Night", "North|4|5|6", "South|2|2|3"]);
    assert_eq!(head_rows(&page), 2);
}

#[test]
fn a_statement_keeps_its_heads_and_its_currency_signs() {
    let lefts = [72.0, 300.0, 345.0, 390.0, 435.0];
    let body = ["Income:", "Tolls|$|120|$|195", "Rents||344||351", "Fines||100||210", "Total|$|564|$|756"];
    for is_shaded in [true, false] {
        let mut page = page();
        if is_shaded {
            page.shade(70.0, 234.0, 386.0, 13.0).shade(70.0, 260.0, 386.0, 13.0);
        }
        page.level(300.0, 456.0, &[183.0, 273.0, 286.0]).level(300.0, 366.0, &[198.0]).level(390.0, 456.0, &[198.0]);
        page.text(BODY, 72.0, 156.0, &PROSE[..2].join(" ")).text(BOLD, 350.0, 180.0, "Year ended");
        page.row(BOLD, &[310.0, 400.0], 195.0, "May 1410|May 1411").text(BODY, 352.0, 212.0, "(In crowns)");
        page.rows(BODY, &lefts, 231.0, 13.0, &body);
        let head = ["|Year ended>", "|May 1410|May 1411", "|(In crowns)>", "Income:"];
        let rows = ["Tolls|$ 120|$ 195", "Rents|344|351", "Fines|100|210", "Total|$ 564|$ 756"];
        assert_eq!(
            (page.table(), head_rows(&page)),
            ([head, rows].concat().iter().map(|row| row.to_string()).collect(), 3)
        );
    }
}

#[test]
fn a_first_row_of_data_is_no_header() {
    for (first, face, rows) in [
        ("Rye|12|340.50", BODY, 0),
        ("Rye|12|340.50", BOLD, 1),
        ("Store|1410|1420", BODY, 1),
        ("Store|Kegs|Value", BODY, 1),
    ] {
        let mut page = page();
        page.row(face, &LEFTS, 200.0, first).rows(BODY, &LEFTS, 216.0, 16.0, &["Salt|7|98.00", "Oil|3|12.25"]);
        assert_eq!((page.table().len(), head_rows(&page)), (3, rows), "{first}");
    }
}

#[test]
fn columns_may_stand_little_more_than_a_space_apart() {
    let rows = ["Date|Details|Paid", "04.02.1410|Tolls of the gate|41.20", "05.02.1410|Rent of the mill|18.00"];
    assert_eq!(page().rows(BODY, &[72.0, 126.0, 300.0], 200.0, 16.0, &rows).table(), rows);
}

#[test]
fn a_ruled_grid_survives_shared_boxes_overflows_and_watermarks() {
    let grid = |rows: &[&str]| {
        let mut page = page();
        page.level(72.0, 400.0, &[188.0, 204.0, 220.0, 236.0, 252.0, 268.0]);
        page.upright(188.0, 268.0, &[72.0, 156.0, 316.0, 400.0]).rows(BODY, &LEFTS, 200.0, 16.0, rows);
        page.lines(BODY, 72.0, 300.0, &PROSE);
        page
    };
    let shared = ["Store|Least|Most|Unit", "Salt||18|kegs", "Oil|2||jars", "Tar||4|kegs", "Rye|6||sacks"];
    assert_eq!(grid(&shared).table(), shared);
    let long = "Salt|Kept in the cellar under the tower by the north gate||345";
    let rows = ["Store|Place||Kegs", long, "Oil|Loft||7", "Tar|Yard||3", "Rye|Mill||9"];
    for degrees in [0.0, 45.0] {
        let mut page = page();
        page.raw("0.8 g").turned(Type('B', 40.0), 165.0, 266.0, degrees, "COPY").raw("0 g").raw(grid(&rows).0);
        assert_eq!(page.table(), rows.map(|row| row.replace("||", "|")));
        assert!(page.texts().contains(&"COPY".into()));
    }
}

#[test]
fn short_lines_between_two_rules_are_rows_unless_they_are_drawn_as_cells() {
    let ruled = || {
        let mut page = page();
        page.level(72.0, 400.0, &[188.0, 204.0, 244.0, 260.0, 276.0, 292.0]).row(BOLD, &LEFTS, 200.0, "Office|Holder");
        page.rows(BODY, &LEFTS, 256.0, 16.0, &["Cook|Edith", "Smith|Hugh", "Clerk|Agnes"]);
        page
    };
    let rows = ["Keeper|Walter", "Deputy|Alice", "Porter|Ralph"];
    assert_eq!(ruled().rows(BODY, &LEFTS, 216.0, 12.0, &rows).table()[1..4], rows);
    let cells = "Keeper\nDeputy\nPorter|Walter\nAlice\nRalph";
    assert_eq!(ruled().row(BODY, &LEFTS, 216.0, cells).table()[1], cells.replace('\n', " "));
}
