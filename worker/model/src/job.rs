//! What a format is told besides the bytes, and the limits that it must keep.

use std::borrow::Cow;
use std::cell::Cell;

use docmoat_protocol::{
    Exposure, Failure, Handover, Limit, Ocr, ParseLimits, ParseOptions, Request, SectionRange, Status, Task,
};
use encoding_rs::{Encoding, UTF_8};

use crate::stop::Result;

pub struct Job<'a> {
    pub task: Task,
    pub(crate) sections: SectionRange,
    pub(crate) figures_before: Option<u32>,
    pub handover: Option<Handover>,
    pub options: &'a ParseOptions,
    pub limits: ParseLimits,
    pub password: Option<&'a str>,
    /// The encoding that the request names.
    pub encoding: Option<&'static Encoding>,
    /// The files that the request announces, for the one reader that takes them.
    pub ocr_models: Cell<Vec<Vec<u8>>>,
    /// Without them, what needs OCR is only marked or handed over.
    pub has_ocr_models: bool,
    /// How the picture that is to be read is shown, if it comes from a document.
    pub exposure: Option<Exposure>,
    expansion_left: Cell<u64>,
}

impl<'a> Job<'a> {
    pub fn new(request: &'a Request, ocr_models: Vec<Vec<u8>>) -> Self {
        let label = request.options.encoding.as_ref();
        let (task, exposure) =
            if let Task::Scan(it) = request.task { (Task::Read, Some(it)) } else { (request.task, None) };
        Self {
            task,
            exposure,
            has_ocr_models: !ocr_models.is_empty(),
            sections: request.sections,
            figures_before: if request.sections.first == 1 { Some(0) } else { request.figures_before },
            handover: request.handover,
            options: &request.options,
            limits: request.limits,
            password: request.password.as_deref(),
            encoding: label.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes())),
            ocr_models: Cell::new(ocr_models),
            expansion_left: Cell::new(request.limits.expansion_bytes),
        }
    }

    /// Whether a page or picture that would have this status is to be read by OCR.
    pub fn wants_ocr(&self, status: Status) -> bool {
        match self.options.ocr {
            Ocr::Off => false,
            Ocr::Auto => matches!(status, Status::Scanned | Status::Undecodable),
            Ocr::Force => true,
        }
    }

    /// Whether pictures are to be handed over for OCR.
    pub fn wants_scans(&self) -> bool {
        self.task == Task::Read && self.options.ocr != Ocr::Off && !self.has_ocr_models
    }

    /// Counts bytes that decompression has produced. Call it as they come, not after the last.
    #[inline]
    pub fn expand(&self, bytes: u64) -> Result {
        self.expansion_left.set(self.expansion_left.get().checked_sub(bytes).ok_or(Limit::Expansion)?);
        Ok(())
    }

    /// Runs `peek` over data that will be read again, so that the data counts only once.
    pub fn peek<T>(&self, peek: impl FnOnce() -> T) -> T {
        let left = self.expansion_left.get();
        let outcome = peek();
        self.expansion_left.set(left);
        outcome
    }

    pub fn expansion_left(&self) -> u64 {
        self.expansion_left.get()
    }

    /// `bytes` as text, in the encoding that a byte order mark names, or else the request, `label`, or UTF-8.
    pub fn decode<'b>(&self, bytes: &'b [u8], label: Option<&'static Encoding>) -> Decoded<'b> {
        let named = self.encoding.or(label);
        let (text, encoding, has_stray_bytes) = named.unwrap_or(UTF_8).decode(bytes);
        let is_named = named.is_some() || Encoding::for_bom(bytes).is_some();
        Decoded { text, encoding, has_stray_bytes, is_named }
    }
}

pub struct Decoded<'b> {
    pub text: Cow<'b, str>,
    pub encoding: &'static Encoding,
    /// Some bytes did not fit the encoding, and stand as U+FFFD.
    pub has_stray_bytes: bool,
    is_named: bool,
}

impl Decoded<'_> {
    /// For a text that is the whole file. Where UTF-8 was only assumed, a stray byte shows that it is not.
    pub fn into_whole_file(self) -> Result<Self> {
        if self.has_stray_bytes && !self.is_named { Err(Failure::UnknownEncoding.into()) } else { Ok(self) }
    }
}
