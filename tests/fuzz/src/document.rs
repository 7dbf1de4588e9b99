//! One format's reader: any bytes as the document.

use docmoat_protocol::{
    Contents, Format, Frame, Framing, Handover, NameHint, Request, SectionKind, SectionRange, Task,
};
use libfuzzer_sys::Corpus;

use crate::{wire, worker};

/// Low, so that a bomb is refused before it has cost the fuzzer much.
const MOST_EXPANSION_BYTES: u64 = 2 << 20;
const FRAMING: Framing = Framing { crop: None, region: None, zoom: 1.0, longest_side: 128, most_pixels: 128 * 128 };

pub fn check(format: Format, document: &[u8]) -> Corpus {
    keep_if(document, format, |found| found == format)
}

pub fn check_flat(document: &[u8]) -> Corpus {
    keep_if(document, Format::Docx, |found| matches!(found, Format::Docx | Format::Xlsx | Format::Pptx))
}

fn keep_if(document: &[u8], format: Format, is_wanted: impl Fn(Format) -> bool) -> Corpus {
    let (request, mut answer) = (request_for(format, document), Vec::new());
    assert!(docmoat_worker::answer(&request, document.to_vec(), &mut answer));
    match worker::assert_in_order(&request, &answer) {
        // Otherwise every corpus would fill with plain text.
        Frame::Document(document) if !is_wanted(document.format) => Corpus::Reject,
        _ => Corpus::Keep,
    }
}

/// The options follow from the bytes, so that an input is a plain document and still always runs the same way.
fn request_for(format: Format, document: &[u8]) -> Request {
    let dice = document.iter().fold(0u8, |sum, &byte| sum.wrapping_add(byte));
    let mut request = wire::request(document);
    request.limits.expansion_bytes = MOST_EXPANSION_BYTES;
    request.password = Some("moat".into());
    request.options.include_concealed = dice & 0x80 != 0;
    request.options.show_revisions = dice & 0x40 != 0;
    request.options.include_location = dice & 0x20 != 0;
    request.options.main_only = document.len() % 4 == 1;
    request.options.name_hint = match format {
        Format::Csv => NameHint::Csv,
        Format::Tsv => NameHint::Tsv,
        Format::Html => NameHint::Html,
        Format::Eml => NameHint::Eml,
        Format::Md => NameHint::Markdown,
        Format::Txt if dice & 0x10 != 0 => NameHint::SourceCode,
        _ => NameHint::None,
    };
    let is_picture = format.section_kind() == SectionKind::Image;
    (request.task, request.sections) = match (dice % 8, format) {
        (0, _) if dice & 0x08 != 0 => (Task::Identify, SectionRange::ALL),
        (0, _) => (Task::Info, SectionRange::ALL),
        (1, _) if dice & 0x10 != 0 && !is_picture => (Task::Attachments, SectionRange::ALL),
        (1, _) if dice & 0x08 != 0 => (Task::Figure(1 + u32::from(dice >> 5 & 1)), SectionRange::ALL),
        (1, _) => (Task::Read, SectionRange { first: 2, last: 3 }),
        (roll, _) if (is_picture && roll > 2) || (format == Format::Pdf && roll == 2) => {
            (Task::Render(FRAMING), SectionRange { first: 1, last: 1 })
        }
        _ => (Task::Read, SectionRange::ALL),
    };
    request.handover = match request.task {
        Task::Attachments => Some(Handover { first: 2, contents: Contents::One }),
        Task::Info => Some(Handover { first: 1, contents: Contents::Names }),
        Task::Read if request.sections == SectionRange::ALL => Some(Handover { first: 1, contents: Contents::Files }),
        _ => None,
    };
    request
}
