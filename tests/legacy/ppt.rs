use std::io::Write;

use super::binary::{compound, graph, longs, record, shape, shorts};
use super::ppt_file::{
    BODY, FIRST_SLIDE, OTHER, Ppt, TITLE, document, entry, master, page, place, placeholder, slide, string, tag, text,
    text_box, words,
};
use super::{assert_withheld, cells, lines};
use crate::support::{
    error_code, fixture_path, info, limitations, read, read_with_password, sections, statuses, texts,
};

fn one_slide(shapes: &[Vec<u8>]) -> Vec<u8> {
    Ppt::default().slides(&[slide(shapes, 0, &[])]).bytes()
}

/// A slide as PowerPoint 2003 saves it, with the texts of its placeholders in the list of slides.
pub fn sample() -> Ppt {
    let listed = |top, index, purpose| text_box(top, &[record(0x0F9E, 0, &[longs(&[index])])], &[placeholder(purpose)]);
    let list = [entry(FIRST_SLIDE), text(TITLE, "Sample"), text(BODY, "The moat holds.\rSo does the gate.")];
    let margins = record(0x0FD9, 3, &[record(0x0FDA, 0, &[shorts(&[0, 0x28])]), string(2, "Keep out")]);
    let field =
        |kind, purpose| text_box(3900, &[text(OTHER, "*"), record(kind, 0, &[longs(&[0])])], &[placeholder(purpose)]);
    let prompt = text_box(100, &[text(TITLE, "Click to edit")], &[placeholder(1)]);
    let comment = tag("___PPT10", record(0x2EE0, 0, &[string(0, "Reviewer"), string(1, "Does it?")]));
    let objects = [
        document(&list, &[margins, record(0x0FF0, 2, &[entry(4)])]),
        master(&[prompt, words(3000, "Castle"), field(0x0FFA, 9), field(0x0FD8, 8)]),
        slide(&[words(2000, "Below"), listed(900, 1, 14), listed(100, 0, 13)], 4, &[comment]),
        page(0x03F0, &[text_box(100, &[text(2, "Speak up.")], &[placeholder(12)])], &[]),
    ];
    Ppt::default().save(1, &objects)
}

#[test]
#[ignore = "writes a fixture"]
fn write_the_sample() {
    std::fs::write(fixture_path("samples/sample.ppt"), sample().bytes()).unwrap();
}

#[test]
fn a_slide_has_its_title_body_master_text_footer_notes_and_comments() {
    let expected = [
        "heading: Sample",
        "list_item: • The moat holds.",
        "list_item: • So does the gate.",
        "paragraph: Below",
        "paragraph: master: Castle",
        "footer: Keep out",
        "note: Speak up.",
        "comment: Reviewer: Does it?",
    ];
    let reading = read(&sample().bytes(), &[]);
    assert_eq!(lines(&reading, &["kind", "origin", "label"]), expected);
    assert_eq!(reading["coverage"]["extracted"], "complete");
    assert_eq!(info(&sample().bytes())["outline"][0]["title"], "Sample");
}

#[test]
fn a_later_save_replaces_reorders_and_deletes_slides() {
    let saying = |content| slide(&[words(100, content)], 0, &[]);
    let ppt = Ppt::default().slides(&[saying("Old"), saying("Deleted"), saying("Moved")]);
    let ppt = ppt.save(FIRST_SLIDE, &[saying("New")]).save(1, &[document(&[entry(5), entry(3)], &[])]);
    let reading = read(&ppt.bytes(), &["--concealed", "include"]);
    assert_eq!(lines(&reading, &["anchor"]), ["slide 1: Moved", "slide 2: New"]);

    let without_user = read(&compound(&ppt.streams()[..1]), &[]);
    assert_eq!((texts(&without_user), limitations(&without_user)), (vec!["Moved", "New"], vec!["damage_repaired"]));
}

#[test]
fn hidden_blank_and_damaged_slides_are_marked() {
    let hidden = slide(&[words(100, "Spare")], 0, &[record(0x03F9, 0, &[shorts(&[0, 0, 0, 0, 0, 4, 0, 0])])]);
    let picture = slide(&[shape(9, &[(0x104, 1)], &[], &[place(0, 0)])], 0, &[]);
    let reading = read(&Ppt::default().slides(&[hidden, slide(&[], 0, &[]), record(1, 0, &[]), picture]).bytes(), &[]);
    assert_eq!(statuses(&reading), ["text", "blank", "failed", "scanned"]);
    assert_eq!(sections(&reading)[0]["hidden"], true);
}

/// A text that is all one run.
fn formatted(content: &str, run: Vec<u8>) -> [Vec<u8>; 2] {
    let length = longs(&[content.len() as u32 + 1]);
    [text(OTHER, content), record(0x0FA1, 0, &[length.clone(), shorts(&[0, 0, 0]), length, run])]
}

#[test]
fn text_that_cannot_be_seen_is_withheld() {
    let (white, first_of_scheme) = (longs(&[0x4_0000, 0xFEFF_FFFF]), longs(&[0x4_0000, 0]));
    let bytes = one_slide(&[
        text_box(100, &formatted("white", white.clone()), &[]),
        text_box(500, &formatted("background", first_of_scheme), &[]),
        text_box(900, &formatted("tiny", shorts(&[0, 2, 1])), &[]),
        words(9000, "outside"),
        shape(9, &[(0x3BF, 0x2_0002)], &[(0xC0, "switched off")], &[place(100, 1300)]),
        shape(9, &[(0x181, 0x80_0000)], &[], &[place(100, 2000)]),
        text_box(2000, &formatted("On blue", white), &[]),
    ]);
    assert_withheld(&bytes, &["white", "background", "tiny", "outside", "switched off"]);
    assert_eq!(texts(&read(&bytes, &[])), ["On blue"]);
}

#[test]
fn paragraphs_have_levels_and_numbers() {
    let at_level = |length, level| [longs(&[length]), shorts(&[level]), longs(&[0])].concat();
    let formatting = record(0x0FA1, 0, &[at_level(2, 0), at_level(2, 1), at_level(2, 0)]);
    let roman_from_four = [longs(&[0x300_0000]), shorts(&[1, 7, 4]), longs(&[0, 0])].concat();
    let numbering = tag("___PPT9", record(0x0FAC, 0, &[roman_from_four]));
    let reading = read(&one_slide(&[text_box(100, &[text(BODY, "a\rb\rc"), formatting], &[numbering])]), &[]);
    assert_eq!(lines(&reading, &["level"]), ["1: IV. a", "2: IV. b", "1: V. c"]);
}

#[test]
fn a_table_takes_its_rows_and_spans_from_where_its_boxes_lie() {
    let cell = |content, sides: [u32; 4]| {
        shape(9, &[], &[], &[record(0xF00F, 0, &[longs(&sides)]), record(0xF00D, 0, &[text(OTHER, content)])])
    };
    let frame = shape(8, &[(0x39F, 1)], &[], &[record(0xF009, 0, &[longs(&[0, 0, 30, 20])]), place(100, 100)]);
    let boxes = [
        cell("D", [20, 10, 30, 20]),
        cell("C", [10, 10, 20, 20]),
        cell("B", [10, 0, 30, 10]),
        cell("A", [0, 0, 10, 20]),
    ];
    let reading = read(&one_slide(&[record(0xF003, 0, &[frame, boxes.concat()])]), &[]);
    assert_eq!(cells(&reading), ["A at 1, 1x2", "B at 2, 2x1", "C at 2, 1x1", "D at 3, 1x1"]);
}

#[test]
fn links_and_charts_are_read_and_other_objects_and_macros_are_reported() {
    let link = record(0x0FD7, 0, &[record(0x0FD3, 0, &[longs(&[5])]), string(1, "https://example.com/")]);
    let chart = record(0x0FCC, 0, &[record(0x0FC3, 0, &[longs(&[1, 0, 6, 4, 4, 0])]), string(2, "MSGraph.Chart.8")]);
    let macros = record(0x07D0, 0, &[record(0x03FF, 0, &[record(0x0400, 0, &[longs(&[9, 1, 2])])])]);
    let action = record(0x0FF2, 0, &[record(0x0FF3, 0, &[longs(&[0, 5, 4, 0])])]);
    let linked = text_box(100, &[text(OTHER, "See here"), action, record(0x0FDF, 0, &[longs(&[4, 8])])], &[]);
    let object = |top, id| text_box(top, &[], &[record(0x0BC1, 0, &[longs(&[id])])]);
    let file = compound(&[("Workbook", graph())]);
    let mut packed = flate2::write::ZlibEncoder::new(longs(&[file.len() as u32]), flate2::Compression::fast());
    packed.write_all(&file).unwrap();
    let objects = [
        document(&[entry(FIRST_SLIDE)], &[record(0x0409, 0, &[link, chart]), macros]),
        master(&[]),
        slide(&[linked, object(900, 6), object(2000, 7)], 0, &[]),
        record(0x1011, 1, &[packed.finish().unwrap()]),
    ];
    let reading = read(&Ppt::default().save(1, &objects).bytes(), &[]);
    let expected = [r#"["https://example.com/"]: See here"#, "chart: ", "chart: \tSales", "chart: May\t12.5"];
    assert_eq!(lines(&reading, &["links", "origin"]), expected);
    let mut reported = limitations(&reading);
    reported.sort_unstable();
    assert_eq!(reported, ["embedded_objects_not_read", "macros_not_read"]);
}

#[test]
fn a_password_opens_it_and_no_other_does() {
    let bytes = Ppt::locked("sésame").slides(&[slide(&[words(100, "Locked")], 0, &[])]).bytes();
    assert_eq!(texts(&read_with_password(&bytes, "sésame")), ["Locked"]);
    assert_eq!(error_code(&read_with_password(&bytes, "other")), "encrypted");
    assert_eq!(error_code(&read(&bytes, &[])), "encrypted");
}
