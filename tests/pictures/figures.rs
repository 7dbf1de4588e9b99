//! The pictures that documents store, each in its place and drawn by its number.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::{ImageFormat, Rgb, RgbImage};

use super::{BLUE, FLAG, GREEN, RED, encode, quarters, refusal, render};
use crate::office::package::{self, DOCUMENT, Package, SLIDE, paragraph, paragraph_with};
use crate::open::opendocument::{self, p};
use crate::sheets::workbook::{self, WORKBOOK};
use crate::support::{blocks, described, read, run};

fn flag() -> Vec<u8> {
    encode(RgbImage::from_fn(40, 20, |x, y| Rgb(FLAG[(x / 20 + y / 10 * 2) as usize])), ImageFormat::Png)
}

fn fill(crop: &str) -> String {
    format!("<a:blip r:embed='flag.png'/>{crop}")
}

fn docx(crop: &str) -> Package {
    let picture = package::drawing(&format!("<pic:pic><pic:blipFill>{}</pic:blipFill></pic:pic>", fill(crop)));
    let body = [paragraph("Before"), paragraph_with("", &picture), paragraph("After")].concat();
    Package::word(&body).relate(DOCUMENT, "image", "flag.png").file("flag.png", flag())
}

fn slide_picture(top: i32) -> String {
    format!("<p:pic><p:blipFill>{}</p:blipFill><p:spPr>{}</p:spPr></p:pic>", fill(""), package::at([10, top, 80, 40]))
}

#[test]
fn a_picture_stands_in_its_place_and_is_drawn_by_its_number() {
    let (hex, encoded) = (flag().iter().map(|byte| format!("{byte:02x}")).collect::<String>(), STANDARD.encode(flag()));
    let shapes = [
        package::text_box([10, 300, 80, 30], "After"),
        slide_picture(100),
        package::text_box([10, 9, 80, 30], "Before"),
    ];
    let frame = format!("<frame><image><binary-data>{encoded}</binary-data></image></frame>");
    let mail = format!(
        "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\
         Content-Location: http://a.example/\n\n<p>Before<p><img src='cid:f'><p>After\n--b\nContent-Type: image/png\n\
         Content-ID: <f>\nContent-Transfer-Encoding: base64\n\n{encoded}\n--b--\n"
    );
    for file in [
        docx("").bytes(),
        Package::slides(&[&shapes.concat()]).relate(SLIDE, "image", "flag.png").file("flag.png", flag()).bytes(),
        format!(r"{{\rtf1 Before\par{{\pict\pngblip {hex}}}\par After\par}}").into(),
        opendocument::text(&[p("Before"), p(&frame), p("After")].concat()).bytes(),
        format!("<html><p>Before<p><img src='data:image/png;base64,{encoded}'><p>After").into(),
        mail.into(),
    ] {
        let reading = read(&file, &[]);
        let expected = ["paragraph · Before", "figure · 1 · ", "paragraph · After"];
        assert_eq!(described(&reading, &["kind", "figure", "text"]), expected, "{reading}");
        assert_eq!(reading["limitations"][0]["count"], 1);
        assert!(run("read", &file, &[]).stdout.contains("Before\n\n[[figure 1]]\n\nAfter"));
        assert_eq!(quarters(&render(&file, &["--figure", "1"]).0), FLAG, "{reading}");
    }
}

#[test]
fn what_is_cropped_away_is_not_drawn() {
    let image = render(&docx("<a:srcRect b='50000'/>").bytes(), &["--figure", "1"]).0;
    assert_eq!((image.dimensions(), quarters(&image)), ((40, 10), [RED, GREEN, RED, GREEN]));
}

#[test]
fn a_figure_keeps_its_number_whichever_part_is_read() {
    let slide = package::text_box([10, 9, 80, 30], "Words") + &slide_picture(100) + &slide_picture(200);
    let deck = Package::slides(&[&slide, &slide, &slide]).bytes();
    let numbers = |reading: &serde_json::Value| {
        blocks(reading).iter().filter_map(|block| block["figure"].as_u64()).collect::<Vec<_>>()
    };
    assert_eq!(numbers(&read(&deck, &["--sections", "3"])), [5, 6]);
    let (mut piece, mut all) = (read(&deck, &["--max-blocks", "2"]), Vec::new());
    while let Some(cursor) = piece["next_cursor"].as_str() {
        all.extend(numbers(&piece));
        piece = read(&deck, &["--max-blocks", "2", "--cursor", cursor]);
    }
    assert_eq!([all, numbers(&piece)].concat(), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_figure_that_cannot_be_given_says_why() {
    let (status, complaint) = refusal(&docx("").bytes(), &["--figure", "2"]);
    assert!(status == 3 && complaint.contains("out_of_range"), "{complaint}");
    for file in [docx("").file("flag.png", "no picture").bytes(), b"<html>A<img src='http://a.example/a.png'>".into()] {
        let (status, complaint) = refusal(&file, &["--figure", "1"]);
        assert!(status == 3 && complaint.contains("unsupported"), "{complaint}");
    }
}

#[test]
fn a_picture_in_a_cell_is_no_error() {
    let metadata = "<futureMetadata name='XLRICHVALUE'><bk><extLst><ext><rvb i='0'/></ext></extLst></bk></futureMetadata>\
        <valueMetadata><bk><rc t='1' v='0'/></bk></valueMetadata>";
    let structure = "<s t='_localImage'><k n='_rvRel:LocalImageIdentifier'/><k n='Text'/></s>";
    let book = workbook::row(&(workbook::text("A1", "Flag") + "<c r='B1' t='e' vm='1'><v>#VALUE!</v></c>"))
        .part(WORKBOOK, "sheetMetadata", "xl/metadata.xml", "metadata", metadata)
        .part(WORKBOOK, "rdRichValue", "xl/values.xml", "rvData", "<rv s='0'><v>0</v><v>Our colours</v></rv>")
        .part(WORKBOOK, "rdRichValueStructure", "xl/structures.xml", "rvStructures", structure)
        .part(WORKBOOK, "richValueRel", "xl/pictures.xml", "richValueRels", "<rel r:id='flag.png'/>")
        .relate("xl/pictures.xml", "image", "flag.png")
        .file("flag.png", flag());
    let expected = ["row · 'S1'!A1 · Flag", "figure · 'S1'!B1 · ", "caption · 'S1'!B1 · Our colours"];
    assert_eq!(described(&book.read(), &["kind", "anchor", "text"]), expected);
    assert_eq!(quarters(&render(&book.bytes(), &["--figure", "1"]).0)[2], BLUE);
}
