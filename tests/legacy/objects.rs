//! What one generation of Office keeps within the files of the other.

use super::binary::{compound, drawing, graph_with, longs, record, shape, shorts};
use super::doc_file::{Doc, plain};
use super::lines;
use crate::office::package::{DOCUMENT, Package, SLIDE, frame, line};
use crate::support::{limitations, read, texts};

#[test]
fn a_graph_chart_is_read_in_docx_and_pptx_too() {
    let object = "<w:p><w:r><w:object><o:OLEObject ProgID='MSGraph.Chart.8' r:id='a.bin'/></w:object></w:r></w:p>";
    let deck = Package::slides(&[&frame("<p:oleObj progId='MSGraph.Chart.8' r:id='a.bin'/>")]);
    for package in
        [Package::word(object).relate(DOCUMENT, "oleObject", "a.bin"), deck.relate(SLIDE, "oleObject", "a.bin")]
    {
        let reading = package.file("a.bin", compound(&[("Workbook", graph_with(true))])).read();
        assert_eq!((texts(&reading), limitations(&reading)), (vec!["\tSales", "May\t12.5"], vec![]));
    }
}

#[test]
fn smartart_is_read_from_the_package_that_its_shape_keeps() {
    let model = format!("<dgm:ptLst><dgm:pt modelId='1'><dgm:t>{}</dgm:t></dgm:pt></dgm:ptLst>", line("Plan"));
    let (frame, data) = ("drs/e2oDoc.xml", "drs/diagrams/data1.xml");
    let package = Package::default().xml(frame, "p:E2oFrame", &format!("<dgm:relIds r:dm='{data}'/>"));
    let package = package.part(frame, "diagramData", data, "dgm:dataModel", &model).bytes();
    let newer_form = record(0xF122, 1, &[shorts(&[0x83A9]), longs(&[package.len() as u32]), package]);
    // LibreOffice gives one shape several anchors.
    let anchor = [longs(&[1025]), vec![0; 22]].concat();
    let doc = Doc::new(&[plain("A\u{8}\u{8}\r")])
        .part(40, &[longs(&[1, 2, 4]), anchor.clone(), anchor])
        .part(50, &[record(0xF000, 0, &[]), vec![0], drawing(&[shape(1025, &[], &[], &[newer_form])])]);
    let reading = read(&doc.bytes(), &[]);
    assert_eq!(lines(&reading, &["origin"]), ["A", "diagram: ", "diagram: • Plan"]);
    assert!(limitations(&reading).is_empty());
}
