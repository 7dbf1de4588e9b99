//! Photos, drawn pages and OCR. The tests that need the OCR models are ignored unless asked for:
//! `DOCMOAT_OCR_MODELS=DIR cargo test pictures:: -- --ignored`.

mod figures;
mod interfaces;
mod models;
mod ocr;
mod pages;
mod photos;
mod scans;
mod within;

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbImage};

use crate::support;
use crate::support::Run;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];
/// The quarters of the test pictures, in reading order.
const FLAG: [[u8; 3]; 4] = [RED, GREEN, BLUE, WHITE];
const BILEVEL_FLAG: [[u8; 3]; 4] = [BLACK, WHITE, WHITE, WHITE];
/// The flag on a PDF page of 600 by 800.
const FLAG_PAGE: &str = "1 0 0 rg 0 400 300 400 re f 0 1 0 rg 300 400 300 400 re f 0 0 1 rg 0 0 300 400 re f";

fn picture(name: &str) -> Vec<u8> {
    support::fixture(&format!("pictures/{name}"))
}

/// How `docmoat render` ended, and the file that it wrote.
fn try_render(document: &[u8], file_name: &str, args: &[&str]) -> (Run, Option<Vec<u8>>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file_name);
    (support::run("render", document, &[&["-o", path.to_str().unwrap()], args].concat()), std::fs::read(path).ok())
}

/// The image, and the notes on it.
fn render(document: &[u8], args: &[&str]) -> (RgbImage, String) {
    let (run, file) = try_render(document, "out.png", args);
    assert_eq!(run.status, 0, "{}", run.stderr);
    (decode(&file.unwrap()), run.stderr)
}

/// The exit status and the complaint of a render that must fail, and leave no file.
fn refusal(document: &[u8], args: &[&str]) -> (i32, String) {
    let (run, file) = try_render(document, "out.png", args);
    assert!(file.is_none());
    (run.status, run.stderr)
}

fn decode(file: &[u8]) -> RgbImage {
    image::load_from_memory(file).unwrap().into_rgb8()
}

fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// The colour in the middle of each quarter. What is nearly full or empty is rounded, since some formats lose a little.
fn quarters(image: &RgbImage) -> [[u8; 3]; 4] {
    let rounded = |level: u8| match level {
        ..40 => 0,
        216.. => 255,
        _ => level,
    };
    let color = |(x, y): (u32, u32)| image.get_pixel(x * image.width() / 4, y * image.height() / 4).0.map(rounded);
    [(1, 1), (3, 1), (1, 3), (3, 3)].map(color)
}

/// Adds a page that is nothing but `image`.
fn add_scan(pdf: &mut crate::pdf::build::Pdf, image: &RgbImage) {
    let (width, height) = image.dimensions();
    let entries = format!("/Subtype /Image /Width {width} /Height {height} /BitsPerComponent 8 /ColorSpace /DeviceRGB");
    let scan = pdf.stream(&format!("{entries} /Filter /FlateDecode"), crate::pdf::build::deflate(image));
    pdf.page("600 0 0 800 0 0 cm /Scan Do", &format!("/XObject << /Scan {scan} >>"), "");
}
