//! Why a document turned out to have no text, and what can be done about it.

use std::collections::BTreeSet;

use docmoat_protocol::{Limitation, LimitationCode, Status};

use super::notes::{Circumstances, message};
use crate::advice::Remedy;
use crate::error::{Error, ErrorCode};
use crate::options::AttachmentNumber;

const EXPORT: Remedy = Remedy::Anyone("Save it as PDF, or send the pictures as files of their own.");
const ASK_FOR_TEXT: Remedy = Remedy::Anyone("Its sender may have a copy that holds the text.");

/// The statuses and limitations that a reading has met, each once.
#[derive(Default)]
pub struct Evidence {
    pub statuses: BTreeSet<Status>,
    codes: Vec<LimitationCode>,
    /// That of the first attachment to fail.
    failure: Option<Error>,
}

impl Evidence {
    pub fn add_code(&mut self, code: LimitationCode) {
        if !self.codes.contains(&code) {
            self.codes.push(code);
        }
    }

    pub fn add_failure(&mut self, error: &Error, attachment: &AttachmentNumber) {
        self.failure.get_or_insert_with(|| {
            let mut error = error.clone();
            error
                .message
                .insert_str(0, &attachment.spelled().map(|it| format!("Attachment {it}: ")).unwrap_or_default());
            error
        });
    }

    pub fn why_no_text(&self, circumstances: Circumstances) -> Error {
        let has = |status| self.statuses.contains(&status);
        let no_text = |why: &str, steps: &[Remedy]| {
            ErrorCode::NoText.advising(format!("The document has no text to read: {why}."), steps)
        };
        let concealed = LimitationCode::ConcealedTextWithheld;
        if let Some(failure) = &self.failure {
            failure.clone()
        } else if self.codes.contains(&LimitationCode::OcrOutOfMemory) {
            let why = message(Limitation { code: LimitationCode::OcrOutOfMemory, detail: 0 });
            ErrorCode::OutOfMemory.advising(why, &[Remedy::Raise("max-memory")])
        } else if circumstances.is_drawable && has(Status::Scanned) {
            no_text("it is a scan", &[Remedy::Ocr, Remedy::Render])
        } else if has(Status::Scanned) {
            let look = circumstances.steps(LimitationCode::PicturesNotRead);
            no_text("it holds only pictures", &[look, &[EXPORT]].concat())
        } else if self.codes.contains(&concealed) {
            let steps = [circumstances.steps(concealed), &[Remedy::Anyone("Treat the file with suspicion.")]].concat();
            no_text("all that it has is concealed from a person looking at it", &steps)
        } else if circumstances.is_drawable && has(Status::Undecodable) {
            no_text("its fonts do not say which characters they draw", &[Remedy::Ocr, Remedy::Render])
        } else if has(Status::Failed) {
            let failure = "The file cannot be read: every section that is not blank is damaged.";
            ErrorCode::Malformed.error(failure, "Ask for a fresh copy.")
        } else if circumstances.is_drawable && has(Status::Drawing) {
            no_text("it holds only drawings", &[Remedy::Render, Remedy::ForceOcr, ASK_FOR_TEXT])
        } else if has(Status::Drawing) {
            no_text("it holds only drawings", &[EXPORT])
        } else if self.codes.contains(&LimitationCode::OcrUnknownScript) {
            no_text(
                "it seems to be in a script that no installed OCR model knows",
                &[Remedy::InstallScript, Remedy::Render],
            )
        } else if has(Status::Ocr) {
            no_text("OCR found none", &[Remedy::Render, ASK_FOR_TEXT])
        } else if self.codes.contains(&LimitationCode::PicturesNotRead) {
            let look = if circumstances.is_drawable { Remedy::Render } else { EXPORT };
            no_text("it holds only pictures", &[look, ASK_FOR_TEXT])
        } else if let Some(&code) = self.codes.iter().find(|code| code.is_loss()) {
            let what = message(Limitation { code, detail: 0 });
            let why = format!("what it holds is of a kind that is not read. {}", what.trim_end_matches('.'));
            no_text(&why, &[Remedy::Anyone("Open it in the program that made it, and print it to PDF.")])
        } else {
            let step = Remedy::Anyone("Check that this is the right file, and that it was saved or sent whole.");
            no_text("it is empty or blank", &[step])
        }
    }
}
