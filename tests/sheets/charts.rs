//! Where a sheet's chart takes its data from.

use super::workbook::{SHEET, root, text, workbook};
use crate::office::package::{Package, graphic};
use crate::support::{self, limitations, texts};

/// A chart on the first sheet that keeps no data, and refers to the second by the name `sheet`.
fn without_copy(sheet: &str) -> Package {
    let rows = [
        text("B1", "Share"),
        text("A2", "North") + "<c r='B2' s='1'><v>0.075</v></c>",
        text("A3", "East") + "<c r='B3'><f>1-B2</f></c>",
    ];
    let rows = rows.map(|cells| format!("<row>{cells}</row>")).concat();
    let parts = [("tx", "B1"), ("cat", "$A$2:$A$3"), ("val", "$B$2:$B$3")]
        .map(|(part, area)| format!("<c:{part}><c:numRef><c:f>{sheet}!{area}</c:f></c:numRef></c:{part}>"));
    let chart = format!(
        "<c:chart><c:plotArea><c:barChart><c:ser>{}</c:ser></c:barChart></c:plotArea></c:chart>",
        parts.concat()
    );
    let frame = format!("<anchor><graphicFrame>{}</graphicFrame></anchor>", graphic("<c:chart r:id='xl/chart.xml'/>"));
    workbook(&["<sheetData/>", &format!("<sheetData>{rows}</sheetData>")])
        .styles("<cellXfs><xf/><xf numFmtId='10'/></cellXfs>")
        .part(SHEET, "drawing", "xl/drawing.xml", "wsDr", &frame)
        .part("xl/drawing.xml", "chart", "xl/chart.xml", "c:chartSpace", &chart)
}

#[test]
fn a_chart_without_a_copy_of_its_data_reads_the_cells() {
    let reading = without_copy("'s2'").read_with(&["--sections", "1"]);
    assert_eq!(texts(&reading), ["\tShare", "North\t7.50%", "East\t=1-B2"]);
    assert_eq!(limitations(&reading), ["formula_without_value"]);
}

#[test]
fn a_chart_of_cells_that_are_not_there_is_reported() {
    let reading = without_copy("[1]S2").read();
    assert!(limitations(&reading).contains(&"charts_not_read"));
    assert!(reading["sections"][0]["blocks"].as_array().unwrap().iter().all(|block| block["kind"] == "figure"));
}

/// The rows of a chart in a flat ODS. Its table has filler categories, then a copy of the cells `X` and of `Y`.
fn open_chart(plot: &str) -> Vec<String> {
    let cell = |text: &str| format!("<table-cell><p>{text}</p></table-cell>");
    let copy = |text: &str, range: &str| format!("<table-cell><p>{text}</p><g><desc>{range}</desc></g></table-cell>");
    let rows = [["", "Column A", "Share"].map(cell), [cell("46082"), copy("2", "X"), copy("0.075", "Y")]];
    let rows = rows.map(|row| format!("<table-row>{}</table-row>", row.concat())).concat();
    let document = format!(
        "<office:document mimetype='application/vnd.oasis.opendocument.spreadsheet'><body><spreadsheet><table><shapes>\
         <frame><object><document><automatic-styles><date-style name='N1'/><style name='day' data-style-name='N1'/>\
         <percentage-style name='N2'><number decimal-places='1'/><text>%</text></percentage-style>\
         <style name='share' data-style-name='N2'/></automatic-styles><body><chart><chart><plot-area>{plot}</plot-area>\
         <table>{rows}</table></chart></chart></body></document></object></frame></shapes></table></spreadsheet></body>\
         </office:document>"
    );
    texts(&support::read(document.as_bytes(), &[])).into_iter().map(str::to_owned).collect()
}

#[test]
fn an_opendocument_chart_gives_each_series_as_it_is_plotted() {
    let share = "series values-cell-range-address='Y' label-cell-address='B1' style-name='share'";
    let days = "<axis dimension='x' style-name='day'><categories/></axis>";
    assert_eq!(open_chart(&format!("{days}<{share}/>")), ["\tShare", "2026-03-01\t7.5%"]);
    assert_eq!(open_chart(&format!("<{share}><domain cell-range-address='X'/></series>")), ["\tShare", "2\t7.5%"]);
    assert_eq!(open_chart("<series values-cell-range-address='X'/>"), ["Series1", "2"]);
    assert_eq!(open_chart("<series values-cell-range-address='Z'/>"), ["\tColumn A\tShare", "46082\t2\t0.075"]);
}

#[test]
fn a_chart_sheet_is_listed_in_its_place() {
    let reading = workbook(&["", &format!("<sheetData><row>{}</row></sheetData>", text("A1", "Cell"))])
        .xml(SHEET, &root("chartsheet"), "")
        .read();
    assert_eq!((support::statuses(&reading).len(), texts(&reading)), (2, vec!["Cell"]));
}
