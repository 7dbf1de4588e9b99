//! XLS as Excel 5, Excel 97 and exporting programs write it.

use serde_json::Value;

use super::biff::{
    EXCEL_5, EXCEL_97, cell, compound, label, number, record, stream, string, substream, wide, words, workbook,
};
use super::workbook::formulas;
use crate::office::package::{Package, described};
use crate::support::{self, anchors, error_code, limitations, statuses, texts};

fn read(globals: &[u8], sheet: &[Vec<u8>]) -> Value {
    support::read(&workbook(globals, &[&sheet.concat()]), &[])
}

fn formula(row: u16, result: [u8; 8], tokens: &[u8]) -> Vec<u8> {
    cell(0x0006, row, 1, &[&result[..], &[0; 6], &words(&[tokens.len() as u16]), tokens].concat())
}

#[test]
fn cells_of_every_kind_come_in_reading_order() {
    let packed = [&(1234u32 << 2 | 3).to_le_bytes()[..], &words(&[0]), &0x3FF8_0000u32.to_le_bytes(), &words(&[1])];
    let reading = read(
        &[],
        &[
            label(1, 0, "replaced"),
            cell(0x0205, 1, 2, &[0x07, 1]),
            cell(0x00BD, 0, 0, &packed.concat()),
            cell(0x0205, 1, 1, &[1, 0]),
            label(1, 0, "later"),
        ],
    );
    assert_eq!(texts(&reading), ["12.34\t1.5", "later\tTRUE\t#DIV/0!"]);
}

#[test]
fn a_shared_string_may_change_width_where_it_is_cut() {
    let first = record(0x00FC, &[&[0; 8], &words(&[5]), &[0x04], &6u32.to_le_bytes(), b"caf"]);
    let rest = [record(0x003C, &[&[1], &wide("é東"), b"gui"]), record(0x003C, &[b"de.", &string("next")])];
    let reading =
        read(&[first, rest.concat()].concat(), &[cell(0x00FD, 0, 0, &[0; 4]), cell(0x00FD, 0, 1, &[1, 0, 0, 0])]);
    assert_eq!(texts(&reading), ["café東\tnext"]);
}

#[test]
fn formulas_are_put_back_into_words() {
    let links = [record(0x01AE, &[&words(&[1, 0x0401])]), record(0x0017, &[&words(&[1, 0, 0, 0])])].concat();
    let sum = [&[0x3B][..], &words(&[0, 0, 4, 0, 0xC000]), &[0x42, 1, 4, 0, 0x1E, 2, 0, 0x05]].concat();
    let (member, text_result) = ([0x01, 1, 0, 1, 0], [0, 0, 0, 0, 0, 0, 0xFF, 0xFF]);
    let to_the_left = [&[0x4C][..], &words(&[0, 0xC0FF]), &[0x17, 1, 0, b'x', 0x08]].concat();
    let reading = read(
        &links,
        &[
            formula(0, 6f64.to_le_bytes(), &sum),
            formula(1, text_result, &member),
            record(0x04BC, &[&[0; 8], &words(&[to_the_left.len() as u16]), &to_the_left]),
            record(0x0207, &[&string("ax")]),
            formula(2, [1, 0, 1, 0, 0, 0, 0xFF, 0xFF], &member),
            formula(3, 7f64.to_le_bytes(), &[0x18, 0x7F]),
        ],
    );
    assert_eq!(texts(&reading), ["6", "ax", "TRUE", "7"]);
    assert_eq!(formulas(&reading), ["=SUM('S1'!$A$1:A5)*2", "=A2&\"x\"", "=A3&\"x\""]);
    assert_eq!(limitations(&reading), ["formula_not_read"]);
}

#[test]
fn a_true_colour_overrides_its_nearest_in_the_palette() {
    let white = [record(0x0031, &[&words(&[200, 0, 9])]), record(0x00E0, &[&[0; 20]])].concat();
    let sheet = [label(0, 0, "pale"), record(0x0014, &[&string("header")])];
    assert_eq!(limitations(&read(&white, &sheet)), ["concealed_text_withheld"]);
    let grey = record(0x087D, &[&[0; 18], &words(&[1, 0x0D, 12, 2, 0]), &[0xE0; 4]]);
    assert_eq!(texts(&read(&[white, grey].concat(), &sheet)), ["pale", "header"]);
}

#[test]
fn excel_5_has_a_code_page_and_its_own_notes_and_boxes() {
    let mut text_box = [0; 70];
    (text_box[4], text_box[10], text_box[14], text_box[44]) = (6, 2, 3, 3);
    let sheet = [
        cell(0x0204, 0, 0, b"\x03\x00\xD0\xEE\xE2"),
        record(0x005D, &[&text_box, b"box"]),
        record(0x001C, &[&words(&[0, 0, 9]), b"long "]),
        record(0x001C, &[&words(&[0xFFFF, 0, 4]), b"note"]),
        record(0x0015, &[b"\x06&Cfoot"]),
    ];
    let book = compound(&[("Book", &stream(EXCEL_5, &record(0x0042, &[&words(&[1251])]), &[&sheet.concat()]))]);
    assert_eq!(
        described(&support::read(&book, &[]), &["kind", "text"]),
        ["row · Ров", "paragraph · box", "comment · long note", "footer · foot"]
    );
}

#[test]
fn a_lone_sheet_needs_no_workbook_or_compound_file() {
    let reading =
        support::read(&substream(0, 0x10, &[cell(0x0204, 0, 0, b"\x02\x00id"), number(1, 0, 7.0)].concat()), &[]);
    assert_eq!((texts(&reading), anchors(&reading)), (vec!["id", "7"], vec!["A1", "A2"]));
}

#[test]
fn a_chart_without_cells_gives_its_own_copy() {
    let name = |text: &str| record(0x100D, &[&[0, 0, text.len() as u8, 0], text.as_bytes()]);
    let chart = [
        record(0x1003, &[]),
        name("Depth"),
        record(0x1025, &[]),
        name("Soundings"),
        record(0x1027, &[&words(&[1])]),
        record(0x1065, &[&words(&[2])]),
        label(0, 0, "North"),
        record(0x1065, &[&words(&[1])]),
        number(0, 0, 3.2),
    ];
    let reading = read(&[], &[substream(EXCEL_97, 0x20, &chart.concat())]);
    assert_eq!(
        described(&reading, &["origin", "text"]),
        ["chart · ", "chart · Soundings", "chart · \tDepth", "chart · North\t3.2"]
    );
}

#[test]
fn a_cut_workbook_says_which_sheets_are_lost() {
    let whole = stream(EXCEL_97, &[], &[&label(0, 0, "whole"), &[label(0, 0, "kept"), label(1, 0, "lost")].concat()]);
    let reading = support::read(&compound(&[("Workbook", &whole[..whole.len() - 8])]), &[]);
    assert_eq!((statuses(&reading), texts(&reading)), (vec!["text", "failed"], vec!["whole", "kept"]));
    assert_eq!(error_code(&support::read(&compound(&[("Workbook", &whole[..20])]), &[])), "malformed");
}

#[test]
fn macros_are_reported() {
    let book = compound(&[("Workbook", &stream(EXCEL_97, &[], &[&label(0, 0, "cell")])), ("_VBA_PROJECT_CUR", b"")]);
    assert_eq!(limitations(&support::read(&book, &[])), ["macros_not_read"]);
}

#[test]
fn results_that_no_program_calculated_give_way_to_their_formulas() {
    let (empty_text, doubled) = ([3, 0, 0, 0, 0, 0, 0xFF, 0xFF], [0x1E, 2, 0, 0x1E, 2, 0, 0x05]);
    let zero_for_now = cell(0x0006, 1, 1, &[&[0; 8][..], &words(&[2, 0, 0, 7]), &doubled].concat());
    let sheet = [formula(0, empty_text, &doubled), zero_for_now];
    let reading = read(&[], &sheet);
    assert_eq!((texts(&reading), limitations(&reading)), (vec!["=2*2", "=2*2"], vec!["formula_without_value"]));

    let calculator = record(0x01C1, &[&words(&[0x01C1, 0, 0x8D54, 1])]);
    assert_eq!(texts(&read(&calculator, &sheet)), ["0"]);
    assert_eq!(texts(&read(&[], &[sheet.concat(), formula(2, 4f64.to_le_bytes(), &doubled)])), ["0", "4"]);
}

#[test]
fn smartart_is_read_from_the_package_that_its_shape_keeps() {
    let model =
        "<dgm:ptLst><dgm:pt modelId='1'><dgm:t><a:p><a:r><a:t>Plan</a:t></a:r></a:p></dgm:t></dgm:pt></dgm:ptLst>";
    let (frame, data) = ("drs/e2oDoc.xml", "drs/diagrams/data1.xml");
    let package = Package::default().xml(frame, "p:E2oFrame", &format!("<dgm:relIds r:dm='{data}'/>"));
    let package = package.part(frame, "diagramData", data, "dgm:dataModel", model).bytes();
    let size = package.len() as u16;
    let drawing = [words(&[0x13, 0xF122, size + 6, 0, 0x83A9, size, 0]), package].concat();
    let picture = record(0x005D, &[&words(&[0x15, 4, 0x08, 1])]);
    let reading = read(&[], &[record(0x00EC, &[&drawing]), picture]);
    assert_eq!(described(&reading, &["origin", "text"]), ["diagram · ", "diagram · • Plan"]);
    assert!(limitations(&reading).is_empty());
}
