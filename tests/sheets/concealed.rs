//! Cells that a person cannot see, and cells that only look as if they were such.

use super::workbook::{SHEET, WORKBOOK, cells, row, sheet, styled, text};
use crate::office::package::Package;
use crate::office::slides_concealed::png;

const WHITE: &str = "<color rgb='FFFFFFFF'/>";
const NO_FILL: &str = "<patternFill patternType='none'/>";

fn solid(colour: &str) -> String {
    format!("<patternFill patternType='solid'><fgColor {colour}/></patternFill>")
}

/// A plain cell, and one in this font, fill and format.
fn book(font: &str, fill: &str, code: &str, after: &str) -> Package {
    let styles = format!(
        "<numFmts><numFmt numFmtId='200' formatCode='{code}'/></numFmts><fonts><font/><font>{font}</font></fonts>\
        <fills><fill>{NO_FILL}</fill><fill>{fill}</fill></fills><cellXfs><xf/><xf fontId='1' fillId='1' numFmtId='200'/></cellXfs>\
        <dxfs><dxf><font>{WHITE}</font></dxf><dxf><fill><patternFill><bgColor rgb='FF000000'/></patternFill></fill></dxf>\
        <dxf><numFmt formatCode=';;;'/></dxf></dxfs>"
    );
    let theme = "<a:themeElements><a:clrScheme><a:dk1><a:sysClr lastClr='000000'/></a:dk1>\
        <a:lt1><a:sysClr lastClr='FFFFFF'/></a:lt1></a:clrScheme></a:themeElements>";
    sheet(&format!("<row>{}{}</row>", text("A1", "plain"), styled("B1", 1, "marked")), after).styles(&styles).part(
        WORKBOOK,
        "theme",
        "xl/theme.xml",
        "a:theme",
        theme,
    )
}

#[test]
fn text_in_the_colour_of_its_fill_is_withheld() {
    book(WHITE, NO_FILL, "", "").assert_conceals("marked");
    book("<color theme='0'/>", NO_FILL, "", "").assert_conceals("marked");
    book("<color indexed='10'/>", &solid("rgb='FFFF0000'"), "", "").assert_conceals("marked");
    book("", NO_FILL, "[White]@", "").assert_conceals("marked");
}

#[test]
fn tiny_text_and_formats_that_show_nothing_are_withheld() {
    book("<sz val='1'/>", NO_FILL, "", "").assert_conceals("marked");
    book("", NO_FILL, ";;;", "").assert_conceals("marked");
}

#[test]
fn a_cell_under_a_merge_is_withheld() {
    book("", NO_FILL, "", "<mergeCells><mergeCell ref='A1:B1'/></mergeCells>").assert_conceals("marked");
}

#[test]
fn one_run_can_be_concealed_alone() {
    let runs = format!("<si><r><t>plain </t></r><r><rPr>{WHITE}</rPr><t>marked</t></r></si>");
    let styles = format!("<fills><fill>{NO_FILL}</fill></fills><cellXfs><xf/></cellXfs>");
    let book = row("<c t='s'><v>0</v></c>").strings(&runs).styles(&styles);
    book.assert_conceals("marked");
    assert_eq!(book.texts(), ["plain "]);
}

#[test]
fn white_on_a_dark_background_stays() {
    book(WHITE, &solid("theme='1'"), "", "").assert_shows("marked");
    book(WHITE, "<gradientFill><stop><color theme='0'/></stop><stop><color theme='1'/></stop></gradientFill>", "", "")
        .assert_shows("marked");
    book("<color theme='0' tint='-0.35'/>", NO_FILL, "", "").assert_shows("marked");
    book(WHITE, NO_FILL, "[Red]@", "").assert_shows("marked");
}

/// `look` is 0 for a white font, 1 for a black fill and 2 for a format that shows nothing.
fn rule(look: u32, attributes: &str, formula: &str) -> String {
    let formula = if formula.is_empty() { String::new() } else { format!("<formula>{formula}</formula>") };
    format!(
        "<conditionalFormatting sqref='B1:B9 D9'><cfRule dxfId='{look}' {attributes}>{formula}</cfRule></conditionalFormatting>"
    )
}

#[test]
fn conditional_formats_are_worked_out_from_the_stored_values() {
    for (attributes, holding, idle) in [
        ("type='cellIs' operator='equal'", "&quot;MARKED&quot;", "&quot;other&quot;"),
        ("type='expression'", "LEN(B1)&gt;5", "LEN(B1)&gt;6"),
        ("type='expression'", "AND($A1=&quot;plain&quot;,MOD(ROW(),2)=1)", "OR(ISBLANK($A$1),COUNTIF(A:A,B1))"),
        ("type='expression'", "SUBTOTAL(103,$A$1:B1)=2", "B1=OFFSET(B1,0,-1)"),
        ("type='expression'", "WEEKDAY(46082)=1", "WEEKDAY(46082,2)=1"),
        ("type='containsText'", "NOT(ISERROR(SEARCH(&quot;ark&quot;,B1)))", "NOT(ISERROR(SEARCH(&quot;z&quot;,B1)))"),
    ] {
        for hiding in [0, 2] {
            book("", NO_FILL, "", &rule(hiding, attributes, holding)).assert_conceals("marked");
            book("", NO_FILL, "", &rule(hiding, attributes, idle)).assert_shows("marked");
        }
        book(WHITE, NO_FILL, "", &rule(1, attributes, holding)).assert_shows("marked");
        book(WHITE, NO_FILL, "", &rule(1, attributes, idle)).assert_conceals("marked");
    }
}

#[test]
fn a_rule_that_cannot_be_worked_out_neither_hides_nor_shows_text_unnoticed() {
    let unknown = |look| rule(look, "type='expression'", "TODAY()&gt;Deadline");
    book(WHITE, NO_FILL, "", &unknown(1)).assert_conceals("marked");
    book("", NO_FILL, "", &unknown(0)).assert_conceals("marked");
    book("<color rgb='FFFF0000'/>", NO_FILL, "", &unknown(1)).assert_shows("marked");
}

#[test]
fn a_colour_scale_fills_numbers() {
    let scale = "<conditionalFormatting sqref='A1:B1'><cfRule type='colorScale'><colorScale><cfvo type='min'/><cfvo type='max'/>\
        <color rgb='FFFFFFFF'/><color rgb='FF000000'/></colorScale></cfRule></conditionalFormatting>";
    let styles = format!("<fonts><font>{WHITE}</font></fonts><cellXfs><xf/></cellXfs>");
    assert_eq!(sheet("<row><c><v>11</v></c><c><v>22</v></c></row>", scale).styles(&styles).texts(), ["22"]);
}

#[test]
fn a_table_has_the_colours_of_its_style() {
    let table = |font, headers: u32| {
        let root = format!("table ref='A1:B9' headerRowCount='{headers}'");
        book(font, NO_FILL, "", "").part(
            SHEET,
            "table",
            "xl/table.xml",
            &root,
            "<tableStyleInfo name='TableStyleMedium1'/>",
        )
    };
    table(WHITE, 1).assert_shows("marked");
    table("", 1).assert_shows("marked");
    table(WHITE, 0).assert_conceals("marked");
    table("<color rgb='FF000000'/>", 1).assert_conceals("marked");
}

#[test]
fn a_sliver_of_a_row_or_column_shows_nothing() {
    let low = |points: u32| {
        sheet(&format!("<row ht='{points}'>{}</row><row>{}</row>", text("A1", "marked"), text("A2", "plain")), "")
    };
    low(2).assert_conceals("marked");
    low(9).assert_shows("marked");
    let narrow = |next: &str| {
        let book = row(&(text("A1", "marked") + &text(next, "plain")));
        book.edit(SHEET, |xml| xml.replace("<sheetData>", "<cols><col min='1' max='1' width='0.3'/></cols><sheetData>"))
    };
    narrow("B1").assert_conceals("marked");
    narrow("C1").assert_shows("marked");
}

fn under(book: Package, shape: &str) -> Package {
    let anchor = format!(
        "<oneCellAnchor><from><col>1</col><row>0</row></from><ext cx='2540000' cy='635000'/>{shape}</oneCellAnchor>"
    );
    book.part(SHEET, "drawing", "xl/drawing.xml", "wsDr", &anchor)
}

#[test]
fn a_cell_under_a_shape_or_picture_is_withheld() {
    let plain = || book("", NO_FILL, "", "");
    under(plain(), "<sp><spPr><a:solidFill><a:srgbClr val='FFFFFF'/></a:solidFill></spPr></sp>")
        .assert_conceals("marked");
    under(plain(), "<sp><spPr><a:noFill/></spPr></sp>").assert_shows("marked");
    let pictured = |upper| {
        let book = under(plain(), "<pic><blipFill><a:blip r:embed='xl/1.png'/></blipFill></pic>");
        book.file("xl/1.png", png(upper, [9, 9, 9, 255])).relate("xl/drawing.xml", "image", "xl/1.png")
    };
    pictured([9, 9, 9, 255]).assert_conceals("marked");
    pictured([0; 4]).assert_shows("marked");
}

#[test]
fn a_box_is_seen_against_the_cells_below_it() {
    let white = "<sp><txBody><a:p><a:r><a:rPr><a:solidFill><a:srgbClr val='FFFFFF'/></a:solidFill></a:rPr><a:t>boxed</a:t></a:r></a:p></txBody></sp>";
    under(book(WHITE, &solid("theme='1'"), "", ""), white).assert_shows("boxed");
    under(book("", NO_FILL, "", ""), white).assert_conceals("boxed");
}

#[test]
fn neither_a_sheets_size_nor_a_comment_in_it_hides_its_merges() {
    let long = format!("<row>{}</row>", " ".repeat(1000)).repeat(9000);
    for filler in [long.as_str(), "<!-- </sheetData></worksheet> -->"] {
        let rows = format!("<row>{}{}</row>{filler}", text("A1", "plain"), text("B1", "marked"));
        let book = sheet(&rows, "<mergeCells><mergeCell ref='A1:B1'/></mergeCells>");
        book.assert_conceals("marked");
        assert_eq!(cells(&book.read())[0]["column_span"], 2);
    }
}

#[test]
fn zeros_shown_as_blanks_hide_nothing() {
    let styles =
        "<numFmts><numFmt numFmtId='200' formatCode='0;-0;'/></numFmts><cellXfs><xf numFmtId='200'/></cellXfs>";
    let book = row("<c><v>0</v></c><c><v>7</v></c>").styles(styles);
    book.assert_shows("7");
    assert_eq!(book.texts(), ["7"]);
}
