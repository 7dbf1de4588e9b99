//! Merged, nested and ragged tables.

use serde_json::json;

use super::package::*;
use crate::support::{self, blocks};

fn plain(texts: &[&str]) -> String {
    texts.iter().map(|text| cell("", &paragraph(text))).collect()
}

#[test]
fn merged_cells_come_once_with_their_spans() {
    let rows = [
        cell("<w:vMerge w:val='restart'/>", &paragraph("Tall")) + &cell("<w:gridSpan w:val='2'/>", &paragraph("Wide")),
        cell("<w:vMerge/>", "<w:p/>") + &plain(&["b", "c"]),
        plain(&["d", "e", "f"]),
    ];
    let reading = Package::word(&table("", &rows)).read();
    let cells: Vec<_> = blocks(&reading).iter().map(|row| &row["cells"]).collect();
    let first = json!([{"column": 1, "text": "Tall", "row_span": 2}, {"column": 2, "text": "Wide", "column_span": 2}]);
    assert_eq!(cells[..2], [&first, &json!([{"column": 2, "text": "b"}, {"column": 3, "text": "c"}])]);
    assert_eq!(support::anchors(&reading), ["table 1 row 1", "table 1 row 2", "table 1 row 3"]);
}

#[test]
fn a_row_that_starts_late_keeps_its_columns() {
    let rows = [plain(&["a", "b"]), "<w:trPr><w:gridBefore w:val='1'/></w:trPr>".to_owned() + &plain(&["c"])];
    let markdown = support::markdown(&Package::word(&table("", &rows)).bytes());
    assert_eq!(markdown.trim(), "| | |\n| --- | --- |\n| a | b |\n| | c |");
}

#[test]
fn a_nested_table_becomes_lines_of_its_cell() {
    let inner = table("", &[plain(&["1", "2"]), plain(&["3", "4"])]);
    let outer = table("", &[cell("", &[paragraph("Above"), inner, paragraph("Below")].concat()) + &plain(&["Right"])]);
    let reading = Package::word(&(outer + &table("", &[plain(&["Next"])]))).read();
    let expected = ["table 1 row 1 · Above\n1 | 2\n3 | 4\nBelow\tRight", "table 2 row 1 · Next"];
    assert_eq!(described(&reading, &["anchor", "text"]), expected);
}

#[test]
fn rows_and_cells_are_found_within_content_controls() {
    let control = |content: &str| format!("<w:sdt><w:sdtContent>{content}</w:sdtContent></w:sdt>");
    let row = format!("<w:tr>{}{}</w:tr>", plain(&["a"]), control(&plain(&["b"])));
    assert_eq!(Package::word(&control(&format!("<w:tbl>{}</w:tbl>", control(&row)))).texts(), ["a\tb"]);
}

#[test]
fn a_deleted_row_is_left_out() {
    let rows = ["<w:trPr><w:del/></w:trPr>".to_owned() + &plain(&["Old"]), plain(&["New"])];
    let reading = Package::word(&table("", &rows)).read();
    assert_eq!(described(&reading, &["anchor", "text"]), ["table 1 row 1 · New"]);
    assert_eq!(support::limitations(&reading), ["tracked_changes_accepted"]);
}

#[test]
fn a_very_tall_merge_loses_no_row() {
    let mut rows = vec![cell("<w:vMerge/>", "<w:p/>") + &plain(&["x"]); 2_500];
    rows[0] = cell("<w:vMerge w:val='restart'/>", &paragraph("Tall")) + &plain(&["x"]);
    let reading = Package::word(&table("", &rows)).read();
    assert_eq!(support::anchors(&reading).len(), 2_500);
    assert!(blocks(&reading).iter().all(|row| row["cells"].as_array().unwrap().last().unwrap()["column"] == 2));
}

#[test]
fn absurd_spans_cost_nothing_and_lose_no_text() {
    let wide = cell("<w:gridSpan w:val='4294967295'/>", &paragraph("a"));
    let document = Package::word(&table("", &[wide.repeat(2) + &plain(&["b"])]));
    assert_eq!(document.texts(), ["a\ta\tb"]);
    assert!(support::markdown(&document.bytes()).len() < 100_000);
}
