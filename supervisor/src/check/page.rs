//! Draws a built-in page and reads it by OCR. Both run libraries that reading never enters, and that ask for the time,
//! which on some hosts is a system call.

use super::{SAMPLE_TEXT, own_fault, perform};
use crate::error::{Error, ErrorCode, Result};
use crate::job::Work;
use crate::limits::Limits;
use crate::options::{Ocr, Options, Paging, Rendering};
use crate::process::Pool;

/// One line, in a Lab colour, which is drawn through an ICC profile.
const PAGE: &[u8] = include_bytes!("page.pdf");

pub fn draw(pool: &Pool, limits: &Limits) -> Result {
    let fault = match perform(pool, limits, Work::Render(Rendering::default()), Options::default(), PAGE) {
        Ok((summary, _)) => summary.notes.first().map(|note| note.message.clone()),
        Err(error) => Some(error.message),
    };
    fault.map_or(Ok(()), |fault| Err(own_fault(format!("The built-in page was not drawn right: {fault}"))))
}

pub fn read_by_ocr(pool: &Pool, limits: &Limits) -> Result {
    match text_by_ocr(pool, limits, PAGE)?.contains(SAMPLE_TEXT) {
        true => Ok(()),
        false => Err(Error::no_models("The OCR models misread a built-in line of plain print.")),
    }
}

pub fn text_by_ocr(pool: &Pool, limits: &Limits, sample: &[u8]) -> Result<String> {
    // The models must fit the memory. The other limits are about documents, and must not keep a server from starting.
    let limits = Limits { max_memory: limits.max_memory, ..Limits::default() };
    let options = Options { ocr: Some(Ocr::Force), ..Options::default() };
    match perform(pool, &limits, Work::read(Paging::default()), options, sample) {
        Ok((_, text)) => Ok(text),
        Err(error) if error.code == ErrorCode::NoText => Ok(String::new()),
        Err(error) if matches!(error.code, ErrorCode::BadRequest | ErrorCode::Busy) => Err(error),
        Err(error) if error.code == ErrorCode::OutOfMemory => Err(ErrorCode::BadRequest.error(
            "The OCR models do not fit in a worker's memory.",
            "Raise --max-memory. PP-OCRv6 small needs 512MiB for a whole page.",
        )),
        Err(error) => Err(own_fault(format!("The built-in page was not read by OCR: {}", error.message))),
    }
}
