//! Which pictures within a document go to OCR. The worker that chooses them has no models, so neither do these tests.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use docmoat_protocol::{Anchor, Frame, Ocr, Scan, SectionRange};
use image::Rgb;

use super::*;
use crate::office::package::{self, DOCUMENT, Package, SLIDE, paragraph};
use crate::open::opendocument;
use crate::pdf::build::{Pdf, deflate, line};
use crate::sheets::workbook::{self, SHEET};
use crate::support::wire::{self, Worker, encoded};
use crate::support::{docmoat, zip};

const EMU: i32 = 12_700;

fn shape(embedded: &str, more: &str, bounds: [i32; 4]) -> String {
    format!(
        "<a:blipFill><a:blip r:embed='{embedded}'>{more}</a:blip></a:blipFill><p:spPr>{}</p:spPr>",
        package::at(bounds)
    )
}

pub fn on_slides(slides: &[&str], file: &[u8]) -> Vec<u8> {
    let relate = |deck: Package, number| deck.relate(&SLIDE.replace('1', &format!("{number}")), "image", "a.png");
    (1..=slides.len()).fold(Package::slides(slides), relate).file("a.png", file).bytes()
}

pub fn slide_picture(bounds: [i32; 4]) -> String {
    format!("<p:pic>{}</p:pic>", shape("a.png", "", bounds))
}

pub fn cover(bounds: [i32; 4]) -> String {
    let fill = "<a:prstGeom prst='rect'/><a:solidFill><a:srgbClr val='FFFFFF'/></a:solidFill>";
    format!("<p:sp><p:spPr>{}{fill}</p:spPr></p:sp>", package::at(bounds))
}

/// A document of each kind that shows `file` at this size in points, after the word "Before".
pub fn showing(file: &[u8], [width, height]: [i32; 2]) -> Vec<(&'static str, Vec<u8>)> {
    let (extent, base64) = (format!("cx='{}' cy='{}'", width * EMU, height * EMU), STANDARD.encode(file));
    let picture = package::graphic("<pic:pic><pic:blipFill><a:blip r:embed='a.png'/></pic:blipFill></pic:pic>");
    let inline =
        format!("<w:p><w:r><w:drawing><wp:inline><wp:extent {extent}/>{picture}</wp:inline></w:drawing></w:r></w:p>");
    let docx = Package::word(&(paragraph("Before") + &inline)).relate(DOCUMENT, "image", "a.png").file("a.png", file);
    let slide = package::text_box([20, 20, 300, 40], "Before") + &slide_picture([20, 100, width, height]);
    let anchored = format!(
        "<oneCellAnchor><from><col>0</col><row>3</row></from><ext {extent}/><pic><blipFill><a:blip r:embed='a.png'/></blipFill></pic></oneCellAnchor>"
    );
    let xlsx = workbook::row(&workbook::text("A1", "Before")).part(SHEET, "drawing", "d.xml", "wsDr", &anchored);
    let frame = format!(
        "<draw:frame svg:width='{width}pt' svg:height='{height}pt'><draw:image><office:binary-data>{base64}</office:binary-data></draw:image></draw:frame>"
    );
    let hex: String = file.iter().map(|byte| format!("{byte:02x}")).collect();
    let rtf =
        format!(r"{{\rtf1 Before\par{{\pict\pngblip\picwgoal{}\pichgoal{} {hex}}}\par}}", 20 * width, 20 * height);
    let page = |address: &str| {
        format!("<html><p>Before</p><img src='{address}' style='width:{width}pt;height:{height}pt'/></html>")
    };
    let book = [
        ("META-INF/container.xml", "<container><rootfile full-path='a.opf'/></container>".into()),
        (
            "a.opf",
            "<package><manifest><item id='a' href='a.html'/></manifest><spine><itemref idref='a'/></spine></package>"
                .into(),
        ),
        ("a.html", page("a.png").into_bytes()),
        ("a.png", file.to_vec()),
    ];
    let mail = format!(
        "From: a@example.org\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n{}\n\
         --b\nContent-Type: image/png\nContent-ID: <a>\nContent-Transfer-Encoding: base64\n\n{base64}\n--b--",
        page("cid:a")
    );
    vec![
        ("docx", docx.bytes()),
        ("pptx", on_slides(&[&slide], file)),
        ("xlsx", xlsx.relate("d.xml", "image", "a.png").file("a.png", file).bytes()),
        ("odt", opendocument::text(&(opendocument::p("Before") + &opendocument::p(&frame))).bytes()),
        ("rtf", rtf.into()),
        ("html", page(&format!("data:image/png;base64,{base64}")).into()),
        ("epub", zip(&book)),
        ("eml", mail.into()),
    ]
}

/// Pages that each have this `content`, in which `/Picture Do` draws `image`.
pub fn pdf_showing(image: &RgbImage, pages: &[String]) -> Vec<u8> {
    let (mut pdf, (width, height)) = (Pdf::default(), image.dimensions());
    let entries = format!("/Subtype /Image /Width {width} /Height {height} /BitsPerComponent 8 /ColorSpace /DeviceRGB");
    let picture = pdf.stream(&format!("{entries} /Filter /FlateDecode"), deflate(image));
    pages.iter().for_each(|content| _ = pdf.page(content, &format!("/XObject << /Picture {picture} >>"), ""));
    pdf.bytes()
}

fn dark() -> RgbImage {
    RgbImage::from_pixel(800, 200, Rgb(BLACK))
}

fn frames(document: &[u8], first: u32) -> Vec<Frame> {
    let mut request = wire::request(document);
    (request.options.ocr, request.sections) = (Ocr::Auto, SectionRange { first, ..SectionRange::ALL });
    let mut worker = Worker::locked(docmoat().arg("worker"), wire::setup());
    worker.send(&[&encoded(&[request]), document].concat());
    let frames = worker.finish().0;
    assert_eq!(frames.last(), Some(&Frame::End));
    frames
}

fn scans(document: &[u8], first: u32) -> Vec<Scan> {
    frames(document, first)
        .into_iter()
        .filter_map(|frame| if let Frame::Scan(scan) = frame { Some(scan) } else { None })
        .collect()
}

#[test]
fn every_format_hands_over_a_picture_that_is_large_enough_to_hold_text() {
    let file = encode(dark(), ImageFormat::Png);
    for (format, document) in showing(&file, [400, 100]) {
        let found: Vec<_> = scans(&document, 1)
            .iter()
            .map(|scan| (scan.exposure.size.map(|size| size.map(f32::round)), scan.bytes as usize))
            .collect();
        assert_eq!(found, [(Some([400.0, 100.0]), file.len())], "{format}");
    }
    let icon = encode(RgbImage::new(64, 64), ImageFormat::Png);
    for (format, document) in [showing(&file, [100, 25]), showing(&file, [4, 1]), showing(&icon, [300, 300])].concat() {
        assert_eq!(scans(&document, 1), [], "{format}");
    }
}

#[test]
fn an_opendocument_crop_is_measured_at_the_picture_s_own_size() {
    let frame = format!(
        "<draw:frame draw:style-name='cut' svg:width='400pt' svg:height='50pt'><draw:image><office:binary-data>{}</office:binary-data></draw:image></draw:frame>",
        STANDARD.encode(encode(dark(), ImageFormat::Png))
    );
    let style = "<style:style style:name='cut' style:family='graphic'><style:graphic-properties fo:clip='rect(0pt, 0pt, 75pt, 0pt)'/></style:style>";
    let document = opendocument::text(&(opendocument::p("Before") + &opendocument::p(&frame))).styled(style).bytes();
    assert_eq!(scans(&document, 1)[0].exposure.crop.height, 0.5);
}

#[test]
fn a_repeat_is_not_handed_over_wherever_the_reading_starts() {
    let slide = slide_picture([20, 100, 400, 100]);
    let deck = on_slides(&["", &slide.repeat(2), &slide], &encode(dark(), ImageFormat::Png));
    assert_eq!([1, 2, 3].map(|first| scans(&deck, first).len()), [1, 1, 0]);
    assert_eq!(scans(&deck, 1)[0].anchor, Anchor::Section);

    let page = line(700, "Some typed words.") + "400 0 0 100 72 300 cm /Picture Do";
    let pdf = pdf_showing(&dark(), &[line(700, "Plain."), page.clone(), page]);
    let awaiting = |first| {
        let sections = frames(&pdf, first)
            .into_iter()
            .filter_map(|it| if let Frame::Section(own) = it { Some(own) } else { None });
        sections.filter(|section| section.awaits_ocr).map(|section| section.number).collect::<Vec<_>>()
    };
    assert_eq!([awaiting(1), awaiting(3)], [vec![2], vec![]]);
}

#[test]
fn what_nobody_sees_of_a_picture_is_not_handed_over() {
    let (file, place) = (encode(dark(), ImageFormat::Png), [20, 100, 400, 100]);
    let clear = format!("<p:pic>{}</p:pic>", shape("a.png", "<a:alphaModFix amt='1000'/>", place));
    for slide in [slide_picture(place) + &cover([0, 50, 600, 300]), slide_picture([9_000, 100, 400, 100]), clear] {
        assert_eq!(scans(&on_slides(&[&slide], &file), 1), [], "{slide}");
    }
    let half = on_slides(&[&(slide_picture(place) + &cover([0, 149, 600, 300]))], &file);
    assert_eq!(scans(&half, 1)[0].exposure.covered, [[0; 8], [u16::MAX; 8]].concat()[..]);

    let source = format!("data:image/png;base64,{}", STANDARD.encode(&file));
    let page = |style: &str, after: &str| {
        format!("<html><p>Before<p><img src='{source}' width=800 height=200 style='{style}'>{after}")
    };
    assert_eq!(scans(page("", "").as_bytes(), 1).len(), 1);
    let veil = "<div style='position:absolute;top:0;left:0;width:2000px;height:1000px;background:white'></div>";
    for page in [
        page("", veil),
        page("opacity:0.01", ""),
        page("transform:scale(0.05)", ""),
        page("position:absolute;left:-9000px", ""),
    ] {
        assert_eq!(scans(page.as_bytes(), 1), [], "{}", page.replace(&source, ""));
    }

    let window = format!(
        "<html><p>Before<div style='height:96px;overflow:hidden'><img src='{source}' width=800 height=200 style='display:block'></div>"
    );
    assert_eq!(scans(window.as_bytes(), 1)[0].exposure.covered, [[0; 8], [u16::MAX; 8]].concat()[..]);

    let floating = |left: i32| {
        let picture = package::graphic("<pic:pic><pic:blipFill><a:blip r:embed='a.png'/></pic:blipFill></pic:pic>");
        let body = format!(
            "<w:p><w:r><w:drawing><wp:anchor><wp:positionH relativeFrom='page'><wp:posOffset>{}</wp:posOffset></wp:positionH>\
             <wp:extent cx='{}' cy='{}'/><wp:wrapNone/>{picture}</wp:anchor></w:drawing></w:r></w:p>",
            left * EMU,
            400 * EMU,
            100 * EMU
        );
        Package::word(&body).relate(DOCUMENT, "image", "a.png").file("a.png", file.clone()).bytes()
    };
    assert_eq!([72, 9_000].map(|left| scans(&floating(left), 1).len()), [1, 0]);
}
