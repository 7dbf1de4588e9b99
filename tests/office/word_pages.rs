//! Text that its place on the page hides, each case with its honest twin.

use super::package::*;

const WHITE: &str = "<w:color w:val='FFFFFF'/>";
const NAVY: &str = "<w:color w:val='000080'/>";
const BEHIND: &str = "behindDoc='1'><wp:wrapNone/";
const IN_FRONT: &str = "><wp:wrapNone/";
const PAGE_BREAK: &str = "<w:p><w:r><w:br w:type='page'/></w:r></w:p>";

/// A run with a navy rectangle of 400 by 60 points, at an offset in points.
fn rectangle(kind: &str, from: &str, [x, y]: [i32; 2], content: &str) -> String {
    let position = |axis, points: i32| {
        format!(
            "<wp:position{axis} relativeFrom='{from}'><wp:posOffset>{}</wp:posOffset></wp:position{axis}>",
            points * 12_700
        )
    };
    let fill = "<wps:spPr><a:solidFill><a:srgbClr val='000080'/></a:solidFill></wps:spPr>";
    let (across, down, shape) =
        (position('H', x), position('V', y), graphic(&format!("<wps:wsp>{fill}{content}</wps:wsp>")));
    format!(
        "<w:r><w:drawing><wp:anchor {kind}>{across}{down}<wp:extent cx='5080000' cy='762000'/>{shape}</wp:anchor></w:drawing></w:r>"
    )
}

fn here(kind: &str) -> String {
    rectangle(kind, "paragraph", [-10, -10], "")
}

fn probe(look: &str, beside: &str) -> String {
    paragraph_with("", &(run_with(look, "Probe") + beside))
}

fn boxed(at: [i32; 2], content: &str, fit: &str) -> String {
    let text = format!("<wps:txbx><w:txbxContent>{content}</w:txbxContent></wps:txbx><wps:bodyPr>{fit}</wps:bodyPr>");
    paragraph_with("", &rectangle(IN_FRONT, "page", at, &text))
}

/// With a page of plain text at its end.
fn document(body: &str) -> Package {
    Package::word(&[body, PAGE_BREAK, &paragraph("Visible")].concat())
}

#[track_caller]
fn assert_twins(cases: &[[String; 2]]) {
    for [unseen, seen] in cases {
        document(unseen).assert_conceals("Probe");
        document(seen).assert_shows("Probe");
    }
}

#[test]
fn a_shape_backs_or_covers_only_the_text_that_it_touches() {
    let after = |y| paragraph_with("", &rectangle(IN_FRONT, "page", [80, y], ""));
    let vml = |y| {
        format!(
            "<w:r><w:pict><v:rect fillcolor='navy' style='position:absolute;margin-left:-9pt;margin-top:{y}pt;width:5in;height:40pt;z-index:-1'/></w:pict></w:r>"
        )
    };
    let faint = here(IN_FRONT).replace("'000080'/>", "'000080'><a:alpha val='30000'/></a:srgbClr>");
    assert_twins(&[
        [probe(WHITE, &rectangle(BEHIND, "page", [80, 600], "")), probe(WHITE, &here(BEHIND))],
        [probe(NAVY, &here(BEHIND)), probe(NAVY, &rectangle(BEHIND, "paragraph", [0, 90], ""))],
        [probe("", &here(IN_FRONT)), probe("", &here("><wp:wrapSquare/"))],
        [probe("", &here(IN_FRONT)), probe("", &faint)],
        [probe("", "") + &after(60), probe("", "") + PAGE_BREAK + &after(60)],
        [probe("", "") + &after(60), probe("", "") + &after(300)],
        [probe(WHITE, &vml(200)), probe(WHITE, &vml(-9))],
    ]);
}

#[test]
fn text_that_is_cut_off_piled_up_or_off_the_page_is_withheld() {
    let late = "<w:p/>".repeat(7) + &probe(WHITE, "");
    let row = |rule| {
        table(
            "",
            &[format!(
                "<w:trPr><w:trHeight w:val='300' w:hRule='{rule}'/></w:trPr>{}",
                cell("", &("<w:p/><w:p/>".to_owned() + &probe("", "")))
            )],
        )
    };
    let laid = |layout: &str| paragraph_with(layout, &run("Probe"));
    assert_twins(&[
        [boxed([80, 200], &late, ""), boxed([80, 200], &late, "<a:spAutoFit/>")],
        [boxed([900, 200], &probe(WHITE, ""), ""), boxed([400, 200], &probe(WHITE, ""), "")],
        [row("exact"), row("atLeast")],
        [laid("<w:ind w:left='-9000'/>"), laid("<w:ind w:left='-900'/>")],
        [laid("<w:spacing w:line='20' w:lineRule='exact'/>"), laid("<w:spacing w:line='200' w:lineRule='exact'/>")],
        [probe("<w:spacing w:val='-110'/>", ""), probe("<w:spacing w:val='-20'/>", "")],
        [probe("<w:position w:val='-3000'/>", ""), probe("<w:position w:val='-30'/>", "")],
    ]);
}

#[test]
fn white_is_withheld_in_frames_floating_tables_and_comments() {
    document(&paragraph_with("<w:framePr w:w='3000'/>", &run_with(WHITE, "Probe"))).assert_conceals("Probe");
    document(&table("<w:tblpPr/>", &[cell("", &probe(WHITE, ""))])).assert_conceals("Probe");
    let comment = format!("<w:comment w:id='1'>{}</w:comment>", probe(WHITE, ""));
    document("<w:p><w:r><w:commentReference w:id='1'/></w:r></w:p>")
        .with("comments", &comment)
        .assert_conceals("Probe");
}

#[test]
fn the_shapes_of_a_header_lie_behind_every_page() {
    let section = "<w:sectPr><w:headerReference r:id='word/header.xml'/></w:sectPr>";
    let headed = |y| {
        let banner = paragraph_with("", &rectangle(BEHIND, "page", [80, y], ""));
        document(&(PAGE_BREAK.to_owned() + &probe(WHITE, "") + section)).with("header", &banner)
    };
    headed(60).assert_shows("Probe");
    headed(0).assert_conceals("Probe");
    let body = paragraph(&"The moat holds. ".repeat(40)).repeat(30) + &probe(WHITE, "") + section;
    let logo = paragraph_with("", &rectangle(BEHIND, "page", [80, 60], ""));
    document(&body).with("header", &logo).assert_conceals("Probe");
}

#[test]
fn a_long_document_is_checked_to_its_end_and_gives_each_block_once() {
    let long: String = (0..3_000).map(|number| paragraph(&format!("Line {number}"))).collect();
    let texts =
        document(&(long + &probe("", &here(IN_FRONT)) + "<w:p/>".repeat(9).as_str() + &paragraph("End"))).texts();
    assert_eq!((texts[1_500].as_str(), texts[texts.len() - 2].as_str()), ("Line 1500", "End"));
    assert!(!texts.concat().contains("Probe"));
}
