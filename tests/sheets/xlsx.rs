//! The sheets, cells and formulas of XLSX.

use serde_json::json;

use super::workbook::{SHEET, WORKBOOK, cells, formulas, row, sheet, text, workbook};
use crate::office::package::described;
use crate::support::{self, anchors, error_code, limitations, sections, statuses, texts};

fn one_cell(content: &str) -> String {
    format!("<sheetData><row>{}</row></sheetData>", text("A1", content))
}

#[test]
fn every_sheet_is_listed_in_order() {
    let book = workbook(&[&one_cell("first"), "<sheetData/>", &one_cell("third")])
        .edit(WORKBOOK, |xml| xml.replace("name='S3'", "name='P&amp;L 2' state='veryHidden'"));
    let reading = book.read();
    assert_eq!(statuses(&reading), ["text", "blank", "text"]);
    assert_eq!(anchors(&reading), ["'S1'!A1", "'P&L 2'!A1"]);
    assert_eq!(sections(&reading)[2]["hidden"], true);
    assert_eq!(texts(&book.read_with(&["--sections", "3"])), ["third"]);
}

#[test]
fn cells_carry_their_stored_values() {
    let reading =
        row("<c r='B1'><v>1.5</v></c><c t='b'><v>1</v></c><c t='e'><f>1/0</f><v>#DIV/0!</v></c><c r='F1'/>").read();
    let expected = [
        json!({"column": 2, "text": "1.5", "value": 1.5}),
        json!({"column": 3, "text": "TRUE", "value": true}),
        json!({"column": 4, "text": "#DIV/0!", "formula": "=1/0"}),
    ];
    assert_eq!(cells(&reading), expected.iter().collect::<Vec<_>>());
    assert_eq!(anchors(&reading), ["'S1'!B1:D1"]);
}

#[test]
fn shared_strings_lose_their_escapes_and_phonetic_guides() {
    let strings = "<si><t>R&amp;D_x000D_\npart_x005F_x0041_</t></si>\
        <si><r><t>東</t></r><r><rPr><strike/></rPr><t>京</t></r><rPh><t>トウキョウ</t></rPh></si>";
    let reading = row("<c r='A1' t='s'><v>1</v></c><c r='B1' t='s'><v>0</v></c>").strings(strings).read();
    assert_eq!(described(&reading, &["text", "struck"]), ["東京\tR&D\npart_x0041_ · [\"京\"]"]);
}

#[test]
fn a_missing_shared_string_is_reported() {
    let reading = row("<c t='s'><v>0</v></c><c t='s'><v>9</v></c>").strings("<si><t>here</t></si>").read();
    assert_eq!((texts(&reading), limitations(&reading)), (vec!["here"], vec!["part_unreadable"]));
}

#[test]
fn shared_formulas_move_with_their_cells() {
    let rows = "<row><c r='C1'><f t='shared' ref='C1:D2' si='0'>A1+$A1+A$1+SUM(B:B)+LOG10(T[A1])&amp;&quot;A1&quot;</f><v>1</v></c></row>\
        <row><c r='D2'><f t='shared' si='0'/><v>2</v></c><c r='E2'><f>_xlfn._xlws.SORT(A1:A2)</f><v>3</v></c></row>";
    let reading = sheet(rows, "").read();
    assert_eq!(formulas(&reading)[1..], ["=B2+$A2+B$1+SUM(C:C)+LOG10(T[A1])&\"A1\"", "=SORT(A1:A2)"]);
}

#[test]
fn a_formula_that_was_never_calculated_shows_as_itself() {
    let placeholder = row("<c><f>1+1</f><v>0</v></c>").setting("<calcPr calcId='124519' fullCalcOnLoad='1'/>");
    for book in [row("<c><f>1+1</f></c>"), row("<c><f>1+1</f><v/></c>"), placeholder] {
        let reading = book.read();
        assert_eq!((texts(&reading), limitations(&reading)), (vec!["=1+1"], vec!["formula_without_value"]));
    }
    let reading = row("<c><v>1</v></c><c t='str'><f>T(1)</f><v/></c>").read();
    assert_eq!((texts(&reading), limitations(&reading)), (vec!["1"], vec![]));
}

#[test]
fn merged_cells_come_once_with_their_spans() {
    let rows =
        format!("<row>{}{}</row><row r='2'>{}</row>", text("A1", "Title"), text("B1", "Title"), text("C2", "side"));
    let reading = sheet(&rows, "<mergeCells><mergeCell ref='A1:B2'/></mergeCells>").read();
    assert_eq!(texts(&reading), ["Title", "side"]);
    assert_eq!(*cells(&reading)[0], json!({"column": 1, "text": "Title", "column_span": 2, "row_span": 2}));
}

#[test]
fn hidden_rows_and_columns_are_marked() {
    let rows = format!("<row hidden='1'>{}</row><row>{}{}</row>", text("A1", "a"), text("A2", "b"), text("B2", "c"));
    let reading =
        workbook(&[&format!("<cols><col min='2' max='9' hidden='1'/></cols><sheetData>{rows}</sheetData>")]).read();
    assert_eq!(described(&reading, &["text", "hidden"]), ["a · true", "b\tc"]);
    assert_eq!(cells(&reading).iter().map(|cell| cell["hidden"] == true).collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn a_sparse_sheet_costs_only_its_cells_whatever_its_dimension() {
    let rows = format!("<row>{}</row><row r='1048576'>{}</row>", text("A1", "near"), text("XFD1048576", "far"));
    let book = workbook(&[&format!("<dimension ref='A1'/><sheetData>{rows}</sheetData>")]);
    assert_eq!(anchors(&book.read()), ["'S1'!A1", "'S1'!XFD1048576"]);
    assert!(support::markdown(&book.bytes()).len() < 200);
}

#[test]
fn any_spelling_of_the_xml_reads_alike() {
    let rows: String = (1..=3_000)
        .map(|row| {
            format!(
                "<row r='{row}'><c r='A{row}' s='0'><f>A1&lt;2</f><v>{row}</v></c>{}</row>",
                text(&format!("C{row}"), "é &amp; ü")
            )
        })
        .collect();
    let usual = sheet(&rows, "");
    let expected = usual.read();
    assert_eq!(texts(&expected).len(), 3_000);
    let respellings: [fn(&str) -> String; 3] = [
        |xml| xml.replace('"', "'"),
        |xml| xml.replace("<c ", "\r\n  <c ").replace("<v>", "\r\n    <v>"),
        |xml| xml.replace('<', "<x:").replace("<x:/", "</x:").replace("<x:?", "<?").replace("xmlns=", "xmlns:x="),
    ];
    for respell in respellings {
        assert!(usual.clone().edit(SHEET, respell).read()["sections"] == expected["sections"]);
    }
}

#[test]
fn a_damaged_sheet_fails_alone() {
    let book =
        workbook(&[&one_cell("cut"), &one_cell("whole")]).edit(SHEET, |xml| xml.replace("</sheetData>", "</row>"));
    let reading = book.read();
    assert_eq!((statuses(&reading), texts(&reading)), (vec!["failed", "text"], vec!["cut", "whole"]));
    assert_eq!(reading["coverage"]["extracted"], "partial");
}

#[test]
fn many_uses_of_one_long_string_count_as_expansion() {
    let book = row(&"<c t='s'><v>0</v></c>".repeat(200)).strings(&format!("<si><t>{}</t></si>", "long ".repeat(4_000)));
    assert_eq!(error_code(&book.read_with(&["--max-expansion", "1000000"])), "limit_exceeded");
}

#[test]
fn markdown_shows_formulas_on_request() {
    let book = super::workbook::row("<c r='A1'><v>2</v></c><c r='B1'><f>A1*A1|0</f><v>4</v></c>").bytes();
    let shown = |args: &[&str]| crate::support::run("read", &book, args).stdout;
    assert!(shown(&[]).contains("| 2 | 4 |"), "{}", shown(&[]));
    assert!(shown(&["--formulas"]).contains(r"| 2 | 4 (formula: `=A1*A1\|0`) |"), "{}", shown(&["--formulas"]));
}

#[test]
fn a_sparse_sheet_keeps_its_table() {
    let cell = |row: usize| super::workbook::text(&format!("{}{row}", char::from(b'A' + (row * 5 % 8) as u8)), "Words");
    let rows: String = (1..=60).map(|row| format!("<row r='{row}'>{}</row>", cell(row))).collect();
    let shown = crate::support::markdown(&super::workbook::sheet(&rows, "").bytes());
    assert_eq!((shown.matches("\n| ---").count(), shown.matches("Words").count()), (1, 60), "{shown}");
}

#[test]
fn a_rule_can_set_the_number_format() {
    let rule = "<conditionalFormatting sqref='A1:B1'><cfRule type='cellIs' operator='lessThan' dxfId='0' priority='1'>\
        <formula>1</formula></cfRule></conditionalFormatting>";
    let book = super::workbook::sheet("<row r='1'><c r='A1'><v>0.25</v></c><c r='B1'><v>3</v></c></row>", rule);
    assert_eq!(book.styles("<dxfs><dxf><numFmt numFmtId='9' formatCode='0%'/></dxf></dxfs>").texts(), ["25%\t3"]);
}
