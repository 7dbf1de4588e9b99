//! Which rows head a table.

use super::{assert_all_read_as, assert_all_show};
use crate::office::package::{self, Package};
use crate::open::opendocument::{self, p};

const ROWS: [[&str; 2]; 3] = [["Side", "State"], ["North", "Sound"], ["South", "Silted"]];

/// `row` is told whether it is the first, and is given its cells as `cell` writes them.
fn rows(cell: impl Fn(&str) -> String, row: impl Fn(bool, String) -> String) -> String {
    ROWS.iter().enumerate().map(|(index, cells)| row(index == 0, cells.map(&cell).concat())).collect()
}

fn tables(is_headed: bool) -> Vec<Vec<u8>> {
    let pick = |is_first: bool, mark: &'static str| if is_first && is_headed { mark } else { "" };
    let docx = rows(
        |text| package::cell("", &package::paragraph(text)),
        |is_first, cells| format!("<w:tr><w:trPr>{}</w:trPr>{cells}</w:tr>", pick(is_first, "<w:tblHeader/>")),
    );
    let rtf = rows(
        |text| format!(r"\intbl {text}\cell"),
        |is_first, cells| format!(r"\trowd{}\cellx2000\cellx4000{cells}\row", pick(is_first, r"\trhdr")),
    );
    let odt = rows(
        |text| format!("<table-cell>{}</table-cell>", p(text)),
        |is_first, cells| {
            let [start, end] = ["<table-header-rows>", "</table-header-rows>"].map(|tag| pick(is_first, tag));
            format!("{start}<table-row>{cells}</table-row>{end}")
        },
    );
    let html = rows(
        |text| format!("<td>{text}"),
        |is_first, cells| format!("<tr>{}", if is_first && is_headed { cells.replace("<td>", "<th>") } else { cells }),
    );
    let pptx = rows(
        |text| format!("<a:tc><a:txBody>{}</a:txBody></a:tc>", package::line(text)),
        |_, cells| format!("<a:tr h='400000'>{cells}</a:tr>"),
    );
    let grid = format!("<a:tblGrid>{}</a:tblGrid>", "<a:gridCol w='2000000'/>".repeat(2));
    let pptx = format!("<a:tbl><a:tblPr firstRow='{}'/>{grid}{pptx}</a:tbl>", u8::from(is_headed));
    vec![
        Package::word(&format!("<w:tbl>{docx}</w:tbl>")).bytes(),
        format!(r"{{\rtf1{rtf}}}").into(),
        opendocument::text(&format!("<table>{odt}</table>")).bytes(),
        format!("<html><table>{html}</table>").into(),
        Package::slides(&[&package::frame(&pptx)]).bytes(),
    ]
}

#[test]
fn a_header_row_says_so() {
    assert_all_read_as(&tables(true), &["text", "header"], &["Side\tState · true", "North\tSound", "South\tSilted"]);
}

#[test]
fn a_row_of_data_is_not_promoted() {
    assert_all_read_as(&tables(false), &["text", "header"], &["Side\tState", "North\tSound", "South\tSilted"]);
    assert_all_show(&tables(false), "| --- | --- |\n| Side | State |\n| North | Sound |");
}

#[test]
fn a_bold_first_row_heads_a_table_that_does_not_say() {
    let table = |bold: &[&str]| {
        let run = |text: &str| package::run_with(if bold.contains(&text) { "<w:b/>" } else { "" }, text);
        let cell = |text: &str| package::cell("", &package::paragraph_with("", &run(text)));
        [Package::word(&package::table("", &ROWS.map(|row| row.map(cell).concat()))).bytes()]
    };
    assert_all_read_as(&table(&ROWS[0]), &["header"], &["true", "", ""]);
    assert_all_read_as(&table(&["Side", "North", "South"]), &["header"], &["", "", ""]);
}

#[test]
fn words_head_numbers_only_if_they_name_several_columns() {
    for (first, header) in [("Side<td>Depth<td>Cost", "true"), ("East<td>n/a<td>n/a", "")] {
        let page = format!("<html><table><tr><td>{first}<tr><td>North<td>3<td>9<tr><td>South<td>2<td>8</table>");
        assert_all_read_as(&[page.into()], &["header"], &[header, "", ""]);
    }
    let form = "<html><table><tr><th>Name<td><tr><th>Side<td>North<tr><th>State<td>Sound</table>";
    assert_all_read_as(&[form.into()], &["header"], &["", "", ""]);
}
