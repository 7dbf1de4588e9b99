//! One workbook from XlsxWriter, and LibreOffice's conversions of it, read alike.

use super::workbook::{cells, formulas};
use crate::office::package::described;
use crate::support::{self, fixture, limitations, sections};

/// A chart that keeps a copy of its data keeps it without the format of its cells, and so without `chart_unit`.
#[track_caller]
fn assert_reads_as_the_sample(name: &str, chart_unit: &str) {
    let reading = support::read(&fixture(name), &[]);
    assert_eq!(
        described(&reading, &["kind", "origin", "anchor", "text", "hidden", "struck", "links"]),
        [
            "row · Survey!A1 · The moat holds.",
            "row · Survey!A2:D2 · Side\tDepth\tSounded\tCost · [\"https://example.org/\"]",
            "row · Survey!A3:D3 · North\t3.2 m\t1 Mar 2026\t$1,200.00",
            "row · Survey!A4:D4 · East\t2.9 m\t2 Mar 2026\t$950.50 · [\"East\"]",
            "row · Survey!A5:D5 · Total\t$2,150.50 · true",
            "figure · chart · Survey!A8 · ",
            "caption · chart · Survey!A8 · Soundings",
            "row · chart · Survey!A8 · \tDepth",
            &format!("row · chart · Survey!A8 · North\t3.2{chart_unit}"),
            &format!("row · chart · Survey!A8 · East\t2.9{chart_unit}"),
            "paragraph · text_box · Survey!F8 · Dredge in May.",
            "comment · Survey!B3 · At low water.",
            "header · sheet 1 header 1 · Works team",
            "row · 'Old plan'!A1 · 7.5%",
        ]
    );
    assert_eq!(formulas(&reading), ["=SUM(D3:D4)", "=Survey!B3*0+0.075"]);
    assert_eq!(cells(&reading)[0]["column_span"], 4);
    assert_eq!(cells(&reading)[7]["value"], 46_082.0);
    assert_eq!(cells(&reading)[7]["hidden"], true);
    assert_eq!(sections(&reading)[1]["hidden"], true);
    assert_eq!(limitations(&reading), ["concealed_text_withheld"]);
    assert_eq!(reading["document"]["title"], "Moat survey");
}

#[test]
fn xlsx() {
    assert_reads_as_the_sample("samples/sample.xlsx", "");
}

#[test]
fn xls() {
    assert_reads_as_the_sample("samples/sample.xls", " m");
}

#[test]
fn ods() {
    assert_reads_as_the_sample("samples/sample.ods", "");
}
