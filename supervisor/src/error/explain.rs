//! Puts a worker's failure codes, and the limits that a job can cross, into words.

use std::io;

use docmoat_protocol::{Damage, Failure, Foreign, Limit, Lock, VERSION, Violation};
use nix::errno::Errno;

use super::host::sandbox_unavailable;
use super::{Error, ErrorCode};
use crate::advice::Remedy;
use crate::limits::{Limits, size};

const FIGURE_OR_PDF: Remedy =
    Remedy::Anyone("Ask for one of its figures by number, or save it as PDF and render that.");

impl Error {
    pub(crate) fn from_failure(failure: Failure, limits: &Limits) -> Self {
        match failure {
            Failure::Version(theirs) => ErrorCode::ProtocolViolation.error(
                format!("The worker speaks protocol version {theirs} and the supervisor speaks {VERSION}."),
                "Use a worker from the same release.",
            ),
            Failure::SandboxUnavailable { layer, errno } => sandbox_unavailable(layer, Errno::from_raw(errno)),
            Failure::Unsupported(kind) => {
                let mut steps = vec![Remedy::Anyone(instead_of(kind))];
                if kind == Foreign::Binary {
                    steps.push(Remedy::NameEncoding("utf-16le"));
                }
                let message = format!("This file is {}, which docmoat does not read.", kind.name());
                ErrorCode::Unsupported.advising(message, &steps)
            }
            Failure::Malformed(damage) => {
                ErrorCode::Malformed.error(format!("The file cannot be read: {}.", damage.name()), repair(damage))
            }
            Failure::Encrypted(lock) => {
                ErrorCode::Encrypted.advising(format!("The file is encrypted, and {}.", lock.name()), &[unlock(lock)])
            }
            Failure::UnknownEncoding => ErrorCode::UnknownEncoding.advising(
                "The text is not valid in its encoding, which is UTF-8 unless a byte order mark or the request names another.",
                &[Remedy::NameEncoding("windows-1252"), Remedy::Anyone("Saving the file as UTF-8 settles it for good.")],
            ),
            Failure::UnknownEncodingLabel => ErrorCode::BadRequest.error(
                "The request names no known encoding.",
                "Use a WHATWG label, such as utf-8, utf-16le, windows-1252, shift_jis or gbk.",
            ),
            Failure::OutOfRange { section_count: 0 } => ErrorCode::OutOfRange.advising(
                "The document has no sections of its own.",
                &[Remedy::Anyone("Read it without a range."), Remedy::ChooseAttachment],
            ),
            Failure::OutOfRange { section_count } => ErrorCode::OutOfRange.error(
                format!("The range starts after the document's last section, which is number {section_count}."),
                format!("Ask for sections within 1-{section_count}."),
            ),
            Failure::NoSuchAttachment { attachment_count } => ErrorCode::OutOfRange.error(
                format!("There is no such attachment. The document has {attachment_count}."),
                "Read the document itself to see them listed.",
            ),
            Failure::NotDrawable(format) => ErrorCode::Unsupported.advising(
                format!("This file is {}, and only PDF pages and pictures are drawn.", format.name().to_uppercase()),
                match format {
                    _ if format.is_container() => &[Remedy::ChooseAttachment],
                    _ if format.is_mail() => &[FIGURE_OR_PDF, Remedy::ChooseAttachment],
                    _ => &[FIGURE_OR_PDF],
                },
            ),
            Failure::NoSuchFigure { figure_count } => ErrorCode::OutOfRange.error(
                format!("There is no such figure. The document has {figure_count}."),
                "Read the document to see each figure's number in its place.",
            ),
            Failure::FigureNotStored => ErrorCode::Unsupported.error(
                "This figure is not stored as an image: it is a chart, a drawing such as EMF or SVG, or a link.",
                "The reading has any words and data that it holds. To see it, save the file as PDF and render that.",
            ),
            Failure::RegionOutside { width, height } => ErrorCode::OutOfRange.error(
                format!("The region lies outside the page or picture, which is {width} by {height}."),
                "Give x, y, width and height from the top left, in points as bbox does, or in a photo's pixels.",
            ),
            Failure::UnusableModels => Self::no_models("The OCR models are damaged, or are not PP-OCR models."),
            Failure::LimitExceeded(limit) => {
                let excess = match limit {
                    Limit::Input => return Self::too_large(limits),
                    Limit::Sections => format!("The document has more than {} sections", limits.max_sections),
                    Limit::Entries => format!("The archive has more than {} entries", limits.max_entries),
                    Limit::Expansion => format!("The document expands to more than {}", size(limits.max_expansion)),
                    Limit::Depth => format!("The document nests deeper than {} levels", limits.max_depth),
                    Limit::Pixels => format!("The picture declares more than {} pixels", limits.max_pixels),
                };
                over_limit(ErrorCode::LimitExceeded, &excess, limit.name())
            }
        }
    }

    fn too_large(limits: &Limits) -> Self {
        over_limit(ErrorCode::TooLarge, &format!("The input is larger than {}", size(limits.max_input)), "max-input")
    }

    /// For a limit that a document and its attachments have used up together.
    pub(crate) fn share_used_up(flag: &'static str) -> Self {
        let message = format!("The document and its attachments together are over a limit ({flag}).");
        ErrorCode::LimitExceeded.advising(message, &[Remedy::ReadAttachment, Remedy::Raise(flag)])
    }

    pub(crate) fn nested_too_deep(limits: &Limits) -> Self {
        let excess = format!("Attachments lie more than {} levels within one another", limits.nesting());
        over_limit(ErrorCode::LimitExceeded, &excess, "max-nesting")
    }

    /// For an archive that holds itself, or that comes again within one that has come again.
    pub(crate) fn repeated(first: Option<String>) -> Self {
        let first = first.map_or("the document itself".into(), |number| format!("attachment {number}"));
        ErrorCode::LimitExceeded.error(
            format!("This archive is a copy of {first}. Copies within copies are not opened, since they make a bomb."),
            "Look there for what it holds, and treat the file with suspicion.",
        )
    }

    pub(crate) fn too_much_output(limits: &Limits) -> Self {
        let message = format!("The output is larger than {} (max-output).", size(limits.max_output));
        ErrorCode::LimitExceeded.advising(message, &[Remedy::ReadInPieces, Remedy::Raise("max-output")])
    }

    pub(crate) fn out_of_memory(limits: &Limits) -> Self {
        let excess = format!("Reading needs more than {} of memory", size(limits.max_memory));
        over_limit(ErrorCode::OutOfMemory, &excess, "max-memory")
    }

    pub(crate) fn ocr_timeout(limits: &Limits) -> Self {
        let message = format!("OCR was not done after {} s (ocr-timeout).", limits.ocr_timeout.as_secs_f64());
        let steps = [Remedy::ReadInPieces, Remedy::SkipOcr, Remedy::Raise("ocr-timeout")];
        Self { is_of_ocr_time: true, ..ErrorCode::Timeout.advising(message, &steps) }
    }

    pub(crate) fn ocr_worker_timeout(limits: &Limits) -> Self {
        let message =
            format!("OCR of one page or picture was not done after {} s (timeout).", limits.timeout.as_secs_f64());
        ErrorCode::Timeout.advising(message, &[Remedy::SkipOcr, Remedy::Raise("timeout")])
    }

    pub(crate) fn too_much_for_ocr() -> Self {
        ErrorCode::LimitExceeded
            .advising("A page that needs OCR holds far more text than any page can show.", &[Remedy::SkipOcr])
    }

    pub(crate) fn timeout(limits: &Limits) -> Self {
        ErrorCode::Timeout.advising(
            format!(
                "Reading was not done after {} s (timeout), any wait for a pager included.",
                limits.timeout.as_secs_f64()
            ),
            &[Remedy::ReadInPieces, Remedy::Raise("timeout")],
        )
    }

    pub(crate) fn cancelled() -> Self {
        ErrorCode::Io.error("The caller went away before the reading was done.", "Wait for the reply.")
    }
}

#[doc(hidden)]
impl Error {
    pub fn no_models(why: &str) -> Self {
        ErrorCode::BadRequest
            .error(why, "Run `docmoat models install`, which fetches them from their makers, PaddlePaddle.")
    }

    pub fn unless_input_fits(bytes: u64, limits: &Limits) -> Result<(), Self> {
        if bytes <= limits.max_input { Ok(()) } else { Err(Self::too_large(limits)) }
    }

    /// A writer that has its own reason to refuse passes it inside the `io::Error`.
    pub fn cannot_write(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| {
            ErrorCode::Io.error(
                format!("The output could not be written: {error}."),
                "Check that its reader is still there and that the disk has room.",
            )
        })
    }

    pub fn internal() -> Self {
        ErrorCode::Internal.error("docmoat met a fault of its own.", "Please report it.")
    }
}

impl From<Violation> for Error {
    fn from(violation: Violation) -> Self {
        ErrorCode::ProtocolViolation.error(
            format!("The worker broke the protocol: {violation}."),
            "Treat the file as hostile, and report it if you can share it.",
        )
    }
}

fn over_limit(code: ErrorCode, excess: &str, flag: &'static str) -> Error {
    code.advising(format!("{excess} ({flag})."), &[Remedy::Raise(flag)])
}

fn instead_of(kind: Foreign) -> &'static str {
    match kind {
        Foreign::Binary => "Save it as PDF, DOCX, XLSX, PPTX or UTF-8 text. It may be UTF-16 with no byte order mark.",
        Foreign::Archive => "Unpack it, or pack it again as ZIP or 7z.",
        Foreign::Executable | Foreign::Media | Foreign::Font => "Check that this is the file that you meant to send.",
        Foreign::Picture | Foreign::Avif => "Save it as JPEG or PNG.",
        Foreign::Database => "Export its tables as CSV or XLSX.",
        Foreign::Iwork => "Export it as DOCX, XLSX, PPTX or PDF.",
        Foreign::OldWord | Foreign::WordPerfect => "Save it as DOCX or PDF.",
        Foreign::Frameset => "Send the pages in the folder that was saved with it, or save it as XLSX, MHT or PDF.",
        Foreign::OldExcel => "Save it as XLSX.",
        Foreign::OldPowerPoint => "Save it as PPTX or PDF.",
        Foreign::OfficeOwnerFile => "Send the document itself, whose name does not start with ~$.",
        Foreign::AppleDouble => "Send the document itself, whose name does not start with ._",
        _ => "Save or print it as PDF.",
    }
}

fn repair(damage: Damage) -> &'static str {
    match damage {
        Damage::Truncated => "Download or copy it again.",
        Damage::Quoting => "Close the quotation mark, or save it again from the program that made it.",
        Damage::Overlap => "Archivers do not write this, and attacks do. Ask for a fresh copy.",
        Damage::Doctype | Damage::DuplicateEntry => {
            "Office programs do not write this, and attacks do. Ask for a fresh copy of the document."
        }
        _ => "Ask for a fresh copy, or save it again from the program that made it.",
    }
}

fn unlock(lock: Lock) -> Remedy {
    match lock {
        Lock::PasswordNeeded | Lock::WrongPassword => Remedy::GivePassword,
        Lock::UnsupportedScheme | Lock::ZipEntry => {
            Remedy::Anyone("Ask for a copy that is saved without the protection.")
        }
    }
}
