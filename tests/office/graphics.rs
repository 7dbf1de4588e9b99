//! Charts, SmartArt, pictures and objects, which all the formats share.

use serde_json::json;

use super::package::*;
use crate::support::{limitations, statuses};

fn points(kind: &str, format: &str, values: &[&str]) -> String {
    let point = |(index, value)| format!("<c:pt idx='{index}'><c:v>{value}</c:v></c:pt>");
    let points: String = values.iter().enumerate().filter(|(_, value)| !value.is_empty()).map(point).collect();
    format!("<c:{kind}Ref><c:f>Data!A1</c:f><c:{kind}Cache>{format}{points}</c:{kind}Cache></c:{kind}Ref>")
}

fn series(name: &str, values: &[&str]) -> String {
    format!(
        "<c:ser><c:tx>{}</c:tx><c:cat>{}</c:cat><c:val>{}</c:val></c:ser>",
        points("str", "", &[name]),
        points("str", "", &["North", "South"]),
        points("num", "<c:formatCode>0.0%</c:formatCode>", values)
    )
}

/// A Word document and a presentation that each show `reference`, which leads to this part.
fn showing(reference: &str, root: &str, content: &str) -> [Package; 2] {
    let document = Package::word(&(paragraph("Own") + &paragraph_with("", &drawing(reference))));
    let deck = Package::slides(&[&(text_box([0, 0, 100, 20], "Own") + &frame(reference))]);
    [(document, DOCUMENT), (deck, SLIDE)].map(|(package, from)| package.part(from, "chart", "part.xml", root, content))
}

fn charted(content: &str) -> [Package; 2] {
    showing("<c:chart r:id='part.xml'/>", "c:chartSpace", content)
}

#[test]
fn a_chart_is_its_title_and_a_table_of_displayed_values() {
    let title = format!("<c:title><c:tx><c:rich>{}</c:rich></c:tx></c:title>", line("Growth"));
    let data = series("2025", &["0.075", "0.1"]) + &series("2026", &["", "0.25"]);
    for package in
        charted(&format!("<c:chart>{title}<c:plotArea><c:barChart>{data}</c:barChart></c:plotArea></c:chart>"))
    {
        let expected = [
            "chart · ",
            "chart · Growth",
            "chart · \t2025\t2026",
            "chart · North\t7.5%",
            "chart · South\t10.0%\t25.0%",
        ];
        assert_eq!(described(&package.read(), &["origin", "text"])[1..], expected);
    }
}

#[test]
fn a_chart_of_office_2016_is_read_too() {
    let content = "<cx:chartData><cx:data id='0'><cx:strDim><cx:lvl><cx:pt idx='0'>Start</cx:pt></cx:lvl></cx:strDim>\
        <cx:numDim><cx:lvl formatCode='0.0'><cx:pt idx='0'>4</cx:pt></cx:lvl></cx:numDim></cx:data></cx:chartData>\
        <cx:chart><cx:plotArea><cx:plotAreaRegion><cx:series><cx:dataId val='0'/></cx:series>\
        </cx:plotAreaRegion></cx:plotArea></cx:chart>";
    for package in showing("<cx:chart r:id='part.xml'/>", "cx:chartSpace", content) {
        assert_eq!(package.texts(), ["Own", "\tSeries1", "Start\t4.0"]);
    }
}

#[test]
fn a_chart_without_its_data_is_reported() {
    let chart = format!("<c:chart><c:plotArea><c:barChart>{}</c:barChart></c:plotArea></c:chart>", series("A", &[]));
    for (content, code) in [(chart.as_str(), "charts_not_read"), ("<c:chart>", "part_unreadable")] {
        for package in charted(content) {
            assert_eq!(limitations(&package.read()), [code]);
        }
    }
}

#[test]
fn smartart_is_the_list_that_was_typed_even_with_a_cycle() {
    let point = |id: u32, text| format!("<dgm:pt modelId='{id}'><dgm:t>{}</dgm:t></dgm:pt>", line(text));
    let links = [(0, 1, 1), (0, 2, 0), (2, 3, 0), (3, 2, 0)]
        .map(|(from, to, order)| format!("<dgm:cxn srcId='{from}' destId='{to}' srcOrd='{order}'/>"));
    let model = format!(
        "<dgm:ptLst><dgm:pt modelId='0' type='doc'/>{}</dgm:ptLst><dgm:cxnLst>{}</dgm:cxnLst>",
        [point(1, "Build"), point(2, "Plan"), point(3, "Survey")].concat(),
        links.concat()
    );
    for package in showing("<dgm:relIds r:dm='part.xml'/>", "dgm:dataModel", &model) {
        let expected = ["diagram · ", "diagram · 1 · • Plan", "diagram · 2 · • Survey", "diagram · 1 · • Build"];
        assert_eq!(described(&package.read(), &["origin", "level", "text"])[1..], expected);
    }
}

#[test]
fn a_picture_is_reported_and_its_description_marked() {
    let described_as = |text: &str| {
        drawing("<pic:pic/>").replace("<wp:inline>", &format!("<wp:inline><wp:docPr id='1' descr='{text}'/>"))
    };
    let content = [run("Own"), described_as("A heron"), described_as("C:\\scan.PNG")].concat();
    let reading = Package::word(&paragraph_with("", &content)).read();
    assert_eq!(described(&reading, &["figure", "origin", "text"]), ["Own", "1 · ", "alt_text · A heron", "2 · "]);
    assert_eq!(limitations(&reading), ["pictures_not_read"]);
}

#[test]
fn what_is_not_read_is_named_by_slide() {
    let text = text_box([0, 0, 100, 20], "Own");
    let deck = Package::slides(&[&text, "<p:pic/>", &(text.clone() + &frame("<p:oleObj/>"))]);
    let reading = deck.relate(PRESENTATION, "vbaProject", "ppt/vbaProject.bin").read();
    assert_eq!(statuses(&reading), ["text", "scanned", "text"]);
    let sections_of = |code: &str| {
        reading["limitations"]
            .as_array()
            .unwrap()
            .iter()
            .find(|note| note["code"] == code)
            .map(|note| &note["sections"])
    };
    assert_eq!(sections_of("pictures_not_read"), Some(&json!([2])));
    assert_eq!(sections_of("embedded_objects_not_read"), Some(&json!([3])));
    assert!(sections_of("macros_not_read").is_some());
}

#[test]
fn series_are_named_placed_and_formatted_as_the_chart_shows_them() {
    let second = format!(
        "<c:ser><c:dLbls><c:numFmt formatCode='$0.00' sourceLinked='0'/></c:dLbls><c:val>{}</c:val>\
         <c:extLst><c:ext><new:datalabelsRange>{}</new:datalabelsRange></c:ext></c:extLst></c:ser>",
        points("num", "", &["2", "3"]),
        points("str", "", &["low", "high"])
    );
    let plots = format!("<c:barChart>{}</c:barChart><c:lineChart>{second}</c:lineChart>", series("A", &["1", "1"]));
    let [_, deck] = charted(&format!("<c:chart><c:plotArea>{plots}</c:plotArea></c:chart>"));
    assert_eq!(deck.texts()[1..3], ["\tA\tSeries2\tSeries2 (label)", "North\t100.0%\t$2.00\tlow"]);
}
