//! The limitations of one reply, in the supervisor's words.

use docmoat_protocol::{Document, Format, Limitation, LimitationCode, SectionKind};

use crate::advice::{Audience, Remedy};
use crate::error::Error;
use crate::options::AttachmentNumber;
use crate::reading::{Extracted, Limitation as Note};

impl Extracted {
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Partial => "partial",
            Self::Unknown => "unknown",
        }
    }
}

/// What decides which steps can follow a note.
#[derive(Clone, Copy, Default)]
pub struct Circumstances {
    pub audience: Audience,
    /// Only pages and pictures are drawn, and so read by OCR.
    pub is_drawable: bool,
    /// The document is an attachment that is read alone, so the numbers of its own attachments are not the caller's.
    pub is_attachment: bool,
    pub has_figures: bool,
    pub has_concealed_on_ocr_page: bool,
}

impl Circumstances {
    pub fn steps(self, code: LimitationCode) -> &'static [Remedy] {
        use LimitationCode as Code;
        match code {
            Code::AttachmentsNotRead if !self.is_attachment => &[Remedy::ReadAttachment],
            Code::PicturesNotRead if self.has_figures => &[Remedy::RenderFigure],
            Code::ScanNotRead if self.is_drawable => &[Remedy::Ocr],
            Code::ConcealedTextWithheld if self.has_concealed_on_ocr_page => &[Remedy::IncludeConcealedWithoutOcr],
            Code::ConcealedTextWithheld => &[Remedy::IncludeConcealed],
            Code::TrackedChangesAccepted => &[Remedy::ShowRevisions],
            Code::DelimiterAssumed => &[Remedy::NameDelimiter],
            Code::UndecodableBytes => &[Remedy::NameOtherEncoding],
            Code::OcrUnknownScript => &[Remedy::InstallScript],
            Code::OcrUnfinished => &[Remedy::Anyone("Read on with the cursor.")],
            Code::OcrOutOfMemory => &[Remedy::Raise("max-memory")],
            Code::ImageNotAttached => &[Remedy::Anyone("Ask for that section alone.")],
            _ => &[],
        }
    }
}

/// An option that some formats have no use for.
#[derive(Clone, Copy)]
pub enum Idle {
    Images,
    ForcedOcr,
    Formulas,
    Delimiter,
    Encoding,
}

impl Idle {
    const SENTENCES: [&str; 5] = [
        "No image is attached, since only PDF pages and photos are drawn whole. Its figures can be asked for by number.",
        "OCR was not forced, since only PDF pages and photos are drawn whole.",
        "There are no formulas to show, since only sheets have them.",
        "The separator was not used, since this is no CSV file.",
        "The encoding was not used, since a PDF or a picture has no text that depends on one.",
    ];

    pub fn applies_to(self, format: Format) -> bool {
        match self {
            Self::Images | Self::ForcedOcr => format.is_drawable(),
            Self::Formulas => format.section_kind() == SectionKind::Sheet,
            Self::Delimiter => matches!(format, Format::Csv | Format::Tsv),
            Self::Encoding => !format.is_drawable(),
        }
    }
}

/// The document of the tree that a note is about.
#[derive(Clone, PartialEq)]
pub struct Scope {
    pub attachment: AttachmentNumber,
    pub section_kind: SectionKind,
}

impl Scope {
    pub fn of(attachment: AttachmentNumber, document: Option<&Document>) -> Self {
        Self { attachment, section_kind: document.map_or(SectionKind::Body, |it| it.format.section_kind()) }
    }
}

impl Default for Scope {
    fn default() -> Self {
        Self::of(AttachmentNumber::default(), None)
    }
}

#[derive(Clone)]
struct Noted {
    limitation: Limitation,
    scope: Scope,
    sections: Vec<u32>,
    /// With which an attachment failed.
    error: Option<Box<Error>>,
}

#[derive(Clone, Default)]
pub struct Notes {
    entries: Vec<Noted>,
    pub has_loss: bool,
}

impl Notes {
    pub fn after_loss(has_loss: bool) -> Self {
        Self { entries: Vec::new(), has_loss }
    }

    pub fn add(&mut self, limitation: Limitation, scope: &Scope, section: Option<u32>) {
        self.has_loss |= limitation.code.is_loss();
        let is_count = limitation.code.adds_up() && limitation.detail > 0;
        let is_same =
            |known: &Limitation| *known == limitation || is_count && known.code == limitation.code && known.detail > 0;
        // Those of one document come together.
        let mut own = self.entries.iter_mut().rev().take_while(|known| known.scope == *scope);
        match own.find(|known| is_same(&known.limitation)) {
            Some(Noted { limitation: known, sections, .. }) => {
                if is_count {
                    known.detail = known.detail.saturating_add(limitation.detail);
                }
                if sections.last() != section.as_ref() {
                    sections.extend(section);
                }
            }
            None => self.entries.push(Noted {
                limitation,
                scope: scope.clone(),
                sections: Vec::from_iter(section),
                error: None,
            }),
        }
    }

    pub fn add_failure(&mut self, error: &Error, scope: &Scope) {
        let limitation = Limitation { code: LimitationCode::AttachmentFailed, detail: 0 };
        self.has_loss = true;
        self.entries.push(Noted {
            limitation,
            scope: scope.clone(),
            sections: Vec::new(),
            error: Some(error.clone().into()),
        });
    }

    pub fn to_vec(&self, circumstances: Circumstances) -> Vec<Note> {
        self.entries.iter().map(|noted| noted.to_note(circumstances)).collect()
    }
}

impl Noted {
    fn to_note(&self, mut circumstances: Circumstances) -> Note {
        let (Limitation { code, detail }, attachment) = (self.limitation, self.scope.attachment.spelled());
        circumstances.is_drawable = matches!(self.scope.section_kind, SectionKind::Page | SectionKind::Image);
        let mut steps = circumstances.steps(code).to_vec();
        steps.extend((attachment.is_some() && steps == [Remedy::RenderFigure]).then_some(Remedy::NameAttachment));
        let sentences = match &self.error {
            Some(error) if attachment.is_some() => [error.message.clone(), error.hint.clone()],
            Some(error) => ["Not all attachments were read.".into(), format!("{} {}", error.message, error.hint)],
            None => [message(self.limitation), circumstances.audience.advise(&steps)],
        };
        let count = |counted| Some(detail).filter(|&count| count > 0 && code == counted);
        Note {
            code: code.name().into(),
            attachment,
            sections: self.sections.clone(),
            characters: count(LimitationCode::ConcealedTextWithheld),
            count: count(LimitationCode::PicturesNotRead),
            message: sentences.join(" ").trim_end().into(),
        }
    }
}

const UNKNOWN: &str = "Something was not read.";

pub fn message(Limitation { code, detail }: Limitation) -> String {
    use LimitationCode as Code;
    let sentence = match code {
        Code::PicturesNotRead if detail == 1 => "A picture was not read, nor any text in it.",
        Code::PicturesNotRead if detail > 1 => {
            return format!("{detail} pictures were not read, nor any text in them.");
        }
        Code::PicturesNotRead => "Pictures were not read, nor any text in them.",
        Code::ObjectsNotRead => "Controls, media or objects that only their own program opens were not read.",
        Code::MacrosNotRead => "The file holds macros, which were neither run nor read.",
        Code::ScriptsNotRead => "The file holds scripts, which were neither run nor read.",
        Code::StylesNotApplied => {
            "Some styles were too many to work out, so the text that they might hide was withheld."
        }
        Code::ItemFieldsNotRead => "The fields of an Outlook appointment, contact or task were not all read.",
        Code::AttachmentsNotRead => "Attached files were not read.",
        Code::AttachmentFailed => "An attachment could not be read.",
        Code::XfaNotRead => "The file holds an XFA form, which was not read.",
        Code::ChartsNotRead => "Charts were not read.",
        Code::ExternalContentNotRead => "Content that lives in another file or at an address was not fetched.",
        Code::PartUnreadable => "A part of the file is missing or damaged, and was left out.",
        Code::SectionFailed => "Damage stopped the reading here, so text may be missing.",
        Code::ScanNotRead => "This is a scan or a picture, and its text was not read.",
        Code::DrawingNotRead => "This is a drawing with no text of its own.",
        Code::UndecodableGlyphs => "Some glyphs have no known character, and were not read.",
        Code::UndecodableBytes => "Some bytes do not fit the text's encoding.",
        Code::ConcealedTextWithheld if detail == 0 => "An attachment that a person cannot reach was withheld.",
        Code::ConcealedTextWithheld => {
            let unit = if detail == 1 { "character" } else { "characters" };
            return format!("Text ({detail} {unit}) that a person looking at the document cannot see was withheld.");
        }
        Code::TextLayerUnverified => "The text is a layer over a scan, and may differ from what the scan shows.",
        Code::DamageRepaired => "The file's structure is damaged. It was rebuilt, and parts may be missing.",
        Code::FormulaWithoutValue => "Some formulas have no stored value, and are shown as formulas.",
        Code::FormulaNotRead => "Some formulas could not be read. Their stored values are given.",
        Code::NumberFormatNotApplied => "Some numbers are shown plainly, because their format could not be applied.",
        Code::TrackedChangesAccepted => "Tracked changes read as accepted.",
        Code::DelimiterAssumed => {
            let taken = match detail {
                0x2C => "the comma",
                0x3B => "the semicolon",
                0x09 => "the tab",
                0x7C => "the vertical bar",
                _ => "one of them",
            };
            return format!("More than one separator fits, and {taken} was taken.");
        }
        Code::NumberFieldsNotRead => "Some clause numbers are fields with no stored value, and are missing.",
        Code::DetailCut => "A formula, value, link, table or outline was too long, and was cut short.",
        Code::FramesNotRead => "The file holds more frames or pictures than this one, and they were not read.",
        Code::OcrUnverified => {
            return format!(
                "The text was read by OCR, with a mean confidence of {}%, and may hold errors.",
                detail.min(100)
            );
        }
        Code::OcrIllegible => "Some of what looks like text could not be read by OCR, and was left out.",
        Code::OcrUnknownScript => {
            "Some lines seem to be in a script that no installed OCR model knows, and were left out."
        }
        Code::OptionNotApplied => Idle::SENTENCES.get(detail as usize).unwrap_or(&"An option was not used."),
        Code::OcrOutOfMemory => "OCR needs more memory here than a worker may have.",
        Code::OcrUnfinished => "Time ran out before OCR reached the last page.",
        Code::FontNotDrawn => "A font is missing or damaged, so some text could not be drawn.",
        Code::PartNotDrawn => "A picture on the page is damaged, and could not be drawn.",
        Code::ScaledDown => "The image was scaled down to fit. A region shows a part of it in more detail.",
        Code::ImageNotAttached => "The image could not be made.",
        Code::NoText => "The document has no text to read.",
        Code::MainContentOnly => "Only the main content is given, as was asked. The rest is left out.",
        Code::WriteLimitReached => "The text ends at the request's writeLimit.",
        _ => UNKNOWN,
    };
    sentence.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_has_a_message_of_its_own() {
        for &code in LimitationCode::ALL {
            assert_ne!(message(Limitation { code, detail: 0 }), UNKNOWN, "{code:?}");
        }
    }
}
