//! Has the model of each further script read a line in it.

use super::page::text_by_ocr;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::models::OcrModels;
use crate::process::Pool;

/// Each line is a script's name and the words of its picture.
const LINES: &str = include_str!("lines.txt");
const PICTURES: [&[u8]; OcrModels::SCRIPTS.len()] = [
    include_bytes!("arabic.png"),
    include_bytes!("cyrillic.png"),
    include_bytes!("devanagari.png"),
    include_bytes!("korean.png"),
];

pub fn read(pool: &Pool, limits: &Limits, script: &str) -> Result {
    let mut samples = LINES.lines().filter_map(|line| line.split_once(' ')).zip(PICTURES);
    let ((_, words), picture) = samples.find(|((name, _), _)| *name == script).ok_or_else(Error::internal)?;
    let text = text_by_ocr(pool, limits, picture)?;
    // This tells a model of the script from any other, and is no measure of its accuracy.
    match words.split(' ').filter(|word| !text.contains(word)).count() {
        0 | 1 => Ok(()),
        _ => Err(Error::no_models(&format!("The OCR model `{script}` misreads a built-in line of its script."))),
    }
}
