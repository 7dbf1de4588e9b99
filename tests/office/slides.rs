//! Slides: their order, their shapes' order, what they inherit, and what is said about them.

use serde_json::json;

use super::package::*;
use crate::support::{self, blocks, limitations, sections, statuses, texts};

const NUMBER: &str = "<a:p><a:fld type='slidenum'><a:t>‹#›</a:t></a:fld></a:p>";

fn title(text: &str) -> String {
    placeholder("type='title'", "", &line(text))
}

#[test]
fn the_sample_reads_with_its_notes_and_chart() {
    let reading = support::read(&support::fixture("samples/sample.pptx"), &[]);
    assert_eq!(
        described(&reading, &["kind", "anchor", "text"])[..8],
        [
            "heading · slide 1 · Moat inspection report",
            "list_item · slide 1 · • The moat holds.",
            "list_item · slide 1 · • No repairs are needed.",
            "note · slide 1 · Mention the dredging.",
            "heading · slide 2 · Depths",
            "figure · slide 2 · ",
            "row · slide 2 · \tDepth",
            "row · slide 2 · North\t3.2 m",
        ]
    );
}

#[test]
fn slides_come_in_the_order_shown_with_hidden_and_empty_ones() {
    let swap = |xml: &str| xml.replace("/1.xml", "/x").replace("/3.xml", "/1.xml").replace("/x'", "/3.xml'");
    let deck = Package::slides(&["", "", &title("Third file")])
        .xml(SLIDE, "p:sld show='0'", &tree(&title("First file")))
        .edit(PRESENTATION, swap);
    let reading = deck.read();
    assert_eq!(described(&reading, &["anchor", "text"]), ["slide 1 · Third file", "slide 3 · First file"]);
    assert_eq!(statuses(&reading), ["text", "blank", "text"]);
    assert_eq!(sections(&reading)[2]["hidden"], true);
    assert_eq!(texts(&deck.read_with(&["--sections", "3"])), ["First file"]);
    assert_eq!(support::info(&deck.bytes())["outline"][1], json!({"level": 1, "title": "First file", "section": 3}));
}

#[test]
fn a_damaged_slide_fails_alone() {
    let reading = Package::slides(&["<p:sp>", &title("Sound")]).read();
    assert_eq!(statuses(&reading), ["failed", "text"]);
    assert_eq!(limitations(&reading), ["section_failed"]);
}

#[test]
fn the_title_comes_first_and_columns_stay_whole() {
    let shapes = [
        text_box([50, 480, 620, 30], "Below"),
        text_box([380, 120, 290, 40], "Right head"),
        text_box([380, 170, 290, 250], "Right body"),
        text_box([50, 120, 290, 40], "Left head"),
        text_box([50, 170, 290, 250], "Left body"),
        title("Title"),
    ];
    let expected = ["Title", "Left head", "Left body", "Right head", "Right body", "Below"];
    assert_eq!(Package::slides(&[&shapes.concat()]).texts(), expected);
}

#[test]
fn a_group_moves_and_scales_its_members() {
    let frame = at([50, 400, 100, 50])
        .replace("</a:xfrm>", "<a:chOff x='-12700000' y='0'/><a:chExt cx='2540000' cy='1270000'/></a:xfrm>");
    let group =
        format!("<p:grpSp><p:grpSpPr>{frame}</p:grpSpPr>{}</p:grpSp>", text_box([-1000, 0, 200, 100], "Member"));
    assert_eq!(Package::slides(&[&(group + &text_box([50, 200, 100, 50], "Above"))]).texts(), ["Above", "Member"]);
}

#[test]
fn bullets_are_inherited_and_numbers_counted_by_level() {
    let item = |properties: &str, text: &str| line(text).replace("<a:p>", &format!("<a:p>{properties}"));
    let (arabic, alpha) = (
        "<a:pPr><a:buAutoNum type='arabicPeriod' startAt='3'/></a:pPr>",
        "<a:pPr lvl='1'><a:buAutoNum type='alphaLcParenR'/></a:pPr>",
    );
    let body =
        [line("a"), item("<a:pPr><a:buNone/></a:pPr>", "b"), item(arabic, "c"), item(alpha, "d"), item(arabic, "e")];
    let styles = "<p:txStyles><p:bodyStyle><a:lvl1pPr><a:buChar char='–'/></a:lvl1pPr></p:bodyStyle></p:txStyles>";
    let master = tree(&placeholder("type='body' idx='1'", "", "")) + styles;
    let deck = Package::slides(&[&placeholder("idx='1'", "", &body.concat())]).xml(MASTER, "p:sldMaster", &master);
    assert_eq!(described(&deck.read(), &["level", "text"]), ["1 · – a", "b", "1 · 3. c", "2 · a) d", "1 · 4. e"]);
}

#[test]
fn a_template_gives_its_own_text_and_never_its_prompts() {
    let master = tree(&(title("Click to edit") + &text_box([0, 500, 200, 30], "Confidential")));
    let deck = Package::slides(&[&title("Own")]).xml(MASTER, "p:sldMaster", &master);
    assert_eq!(described(&deck.read(), &["origin", "text"]), ["Own", "master · Confidential"]);
    assert_eq!(deck.xml(LAYOUT, "p:sldLayout showMasterSp='0'", &tree("")).texts(), ["Own"]);
}

#[test]
fn a_footer_is_marked_and_a_bare_slide_number_left_out() {
    let number = placeholder("type='sldNum'", "", NUMBER);
    let shapes = [placeholder("type='ftr'", "", &line("Foot")), number, title("Own")].concat();
    assert_eq!(described(&Package::slides(&[&shapes]).read(), &["kind", "text"]), ["heading · Own", "footer · Foot"]);
}

#[test]
fn merged_cells_come_once() {
    let cell = |attributes: &str, text: &str| format!("<a:tc {attributes}><a:txBody>{}</a:txBody></a:tc>", line(text));
    let rows = [
        cell("rowSpan='2'", "Tall") + &cell("gridSpan='2'", "Wide") + &cell("hMerge='1'", ""),
        cell("vMerge='1'", "") + &cell("", "b") + &cell("", "c"),
    ];
    let table = format!("<a:tbl><a:tr>{}</a:tr></a:tbl>", rows.join("</a:tr><a:tr>"));
    let reading = Package::slides(&[&frame(&table)]).read();
    assert_eq!(texts(&reading), ["Tall\tWide", "b\tc"]);
    assert_eq!(blocks(&reading)[1]["cells"][0]["column"], 2);
}

#[test]
fn breaks_links_and_struck_words_are_kept() {
    let body = "<a:p><a:r><a:rPr strike='sngStrike'/><a:t>Old</a:t></a:r><a:br/>\
                <a:r><a:rPr><a:hlinkClick r:id='https://a.example/'/></a:rPr><a:t>New</a:t></a:r></a:p>";
    let reading = Package::slides(&[&shape("", body)]).relate(SLIDE, "hyperlink", "https://a.example/").read();
    assert_eq!(described(&reading, &["text", "struck", "links"]), ["Old\nNew · [\"Old\"] · [\"https://a.example/\"]"]);
}

#[test]
fn notes_and_both_kinds_of_comment_follow_their_slide() {
    let notes = placeholder("type='body'", "", &line("Say this"))
        + &placeholder("type='hdr'", "", &line("Handout"))
        + &shape("", NUMBER);
    let body = |text| format!("<p:txBody>{}</p:txBody>", line(text));
    let reply = format!("<p:replyLst><p:reply authorId='0'>{}</p:reply></p:replyLst>", body("Reply"));
    let comments = format!("<p:cm authorId='0'><p:text>Old</p:text></p:cm><p:cm>{reply}{}</p:cm>", body("New"));
    let deck = Package::slides(&[&title("Own")])
        .part(SLIDE, "notesSlide", "ppt/notes.xml", "p:notes", &tree(&notes))
        .part(SLIDE, "comments", "ppt/comments.xml", "p:cmLst", &comments)
        .part(PRESENTATION, "commentAuthors", "ppt/authors.xml", "p:cmAuthorLst", "<p:cmAuthor id='0' name='Legal'/>");
    let expected = [
        "note · Say this",
        "header · true · Handout",
        "comment · Legal · Old",
        "comment · New",
        "comment · Legal · Reply",
    ];
    assert_eq!(described(&deck.read(), &["kind", "hidden", "label", "text"])[1..], expected);
}

#[test]
fn notes_need_their_relationships_only_for_a_link() {
    let plain = Package::slides(&[""])
        .part(
            SLIDE,
            "notesSlide",
            "ppt/notes.xml",
            "p:notes",
            &tree(&placeholder("type='body'", "", &line("Say this"))),
        )
        .file("ppt/_rels/notes.xml.rels", "<broken");
    assert_eq!(plain.texts(), ["Say this"]);

    let body = "<a:p><a:r><a:rPr><a:hlinkClick r:id='https://a.example/'/></a:rPr><a:t>Source</a:t></a:r></a:p>";
    let deck = Package::slides(&[""])
        .part(SLIDE, "notesSlide", "ppt/notes.xml", "p:notes", &tree(&placeholder("type='body'", "", body)))
        .relate("ppt/notes.xml", "hyperlink", "https://a.example/");
    assert_eq!(described(&deck.read(), &["text", "links"]), ["Source · [\"https://a.example/\"]"]);
}

#[test]
fn a_caption_comes_before_the_frame_that_it_lies_on() {
    let shapes = text_box([0, 0, 720, 540], "Frame") + &text_box([50, 10, 600, 60], "Caption");
    assert_eq!(Package::slides(&[&shapes]).texts(), ["Caption", "Frame"]);
}

#[test]
fn a_slide_whose_template_is_damaged_says_so() {
    for part in [LAYOUT, MASTER] {
        let reading = Package::slides(&[&title("Own")]).edit(part, |xml| xml[..xml.len() - 20].into()).read();
        assert_eq!((texts(&reading), limitations(&reading)), (vec!["Own"], vec!["part_unreadable"]));
    }
}

#[test]
fn points_stay_under_their_own_subheadings() {
    let boxes = [([40, 80, 90, 30], "Gains"), ([380, 80, 300, 30], "Risks")];
    let points = [([40, 130, 300, 200], "Deeper water"), ([380, 130, 300, 200], "Higher cost")];
    let shapes: String = boxes.iter().chain(&points).map(|(at, text)| text_box(*at, text)).collect();
    assert_eq!(Package::slides(&[&shapes]).texts(), ["Gains", "Deeper water", "Risks", "Higher cost"]);
}
