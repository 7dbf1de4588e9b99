//! The one table of formats, and the way from bytes to a reader. A new format is a module and a row.

use docmoat_formats::{archive, epub, mail, opendocument, photo, text, web};
use docmoat_model::container::{Ole, Zip};
use docmoat_model::prose::{Flow, Fragment};
use docmoat_model::{Answer, Job, Result};
use docmoat_office::{self as office, doc, encryption, flat, ppt, rtf, xls};
use docmoat_pdf as pdf;
use docmoat_protocol::{Damage, FileType};
use memchr::memmem;

use crate::signatures;

/// How a format is told, and how it is opened, if it is read. Telling never fails, so that even a file that is locked,
/// damaged or cut short has a type.
enum Row {
    Bare(fn(&[u8], &Job) -> Option<FileType>, Option<OpenBare>),
    Zip(fn(&Zip) -> Option<FileType>, Option<OpenZip>),
    /// By how the name of a stream in a compound file's root starts.
    Ole(&'static str, FileType, Option<OpenOle>),
}

type OpenBare = fn(FileType, Vec<u8>, &Job, &mut Answer) -> Result;
type OpenZip = fn(FileType, &Zip, &mut Answer) -> Result;
type OpenOle = fn(&Ole, &mut Answer) -> Result;

/// Within each kind of container, the first row that knows a file takes it.
const FORMATS: &[Row] = &[
    Row::Bare(xls::detect_bare, Some(xls::open_bare)),
    Row::Bare(rtf::detect, Some(rtf::open)),
    Row::Bare(photo::detect, Some(photo::open)),
    Row::Bare(archive::detect, Some(archive::open)),
    Row::Bare(signatures::detect, None),
    Row::Bare(flat::detect, Some(|own, bytes, job, answer| flat::open(own, bytes, job, write_fragment, answer))),
    Row::Bare(mail::pst::detect, Some(mail::pst::open)),
    Row::Bare(mail::signed::detect, Some(mail::signed::open)),
    Row::Bare(mail::tnef::detect, Some(|_, bytes, job, answer| mail::tnef::open(&bytes, job, write_fragment, answer))),
    Row::Bare(mail::detect, Some(|own, bytes, job, answer| mail::open(own, &bytes, job, write_fragment, answer))),
    Row::Bare(pdf::detect, Some(pdf::open)),
    Row::Bare(opendocument::detect_flat, Some(opendocument::open_flat)),
    Row::Bare(web::detect, Some(web::open)),
    Row::Bare(text::detect, Some(text::open)),
    Row::Zip(office::detect_package, Some(open_office_package)),
    Row::Zip(signatures::detect_package, None),
    Row::Zip(epub::detect, Some(epub::open)),
    Row::Zip(opendocument::detect, Some(opendocument::open)),
    Row::Zip(office::detect_other_package, Some(open_office_package)),
    Row::Ole("EncryptedPackage\0", FileType::LockedOffice, None),
    Row::Ole("\tDRMContent\0", FileType::LockedOffice, None),
    Row::Ole("Workbook\0", FileType::Xls, Some(xls::open)),
    Row::Ole("Book\0", FileType::Xls, Some(xls::open)),
    Row::Ole("__substg1.0_", FileType::Msg, Some(|ole, answer| mail::open_msg(ole, write_fragment, answer))),
    Row::Ole("WordDocument\0", FileType::Doc, Some(doc::open)),
    Row::Ole("PowerPoint Document\0", FileType::Ppt, Some(ppt::open)),
    Row::Ole("VisioDocument\0", FileType::Vsd, None),
    Row::Ole("Quill\0", FileType::Publisher, None),
    Row::Ole("PerfectOffice_MAIN\0", FileType::WordPerfect, None),
    Row::Ole("PP40\0", FileType::OldPowerPoint, None),
];

fn open_office_package(file_type: FileType, zip: &Zip, answer: &mut Answer) -> Result {
    office::open_package(file_type, zip, write_fragment, answer)
}

fn write_fragment(fragment: Fragment, bytes: &[u8], flow: &mut Flow) -> Result {
    match fragment {
        Fragment::Html => web::write(bytes, flow),
        Fragment::WebArchive => mail::write_archive(bytes, flow),
        Fragment::MailRtf if let Some(markup) = rtf::wrapped_html(bytes, flow.sink.job)? => {
            web::write_mail_body(&markup, flow)
        }
        Fragment::Rtf | Fragment::MailRtf => rtf::write(bytes, flow),
        Fragment::Object(frame) => office::write_object_file(bytes, frame, flow),
    }
}

pub fn read(bytes: Vec<u8>, job: &Job, answer: &mut Answer) -> Result {
    if Zip::is_one(&bytes) {
        return read_zip(&bytes, job, answer);
    } else if Ole::is_one(&bytes) {
        return read_ole(&bytes, job, answer);
    }
    let known = FORMATS
        .iter()
        .find_map(|row| if let Row::Bare(detect, open) = row { Some((detect(&bytes, job)?, *open)) } else { None });
    let (file_type, open) = known.unwrap_or((FileType::Binary, None));
    let is_doubtful = file_type == FileType::Binary || file_type == FileType::Pdf && !bytes.starts_with(b"%PDF");
    if is_doubtful && let Some(start) = Zip::late_start(&bytes, job) {
        return read_zip(&bytes[start..], job, answer);
    }
    answer.identify(file_type)?;
    open.map_or_else(|| refuse(file_type), |open| open(file_type, bytes, job, answer))
}

fn read_zip(bytes: &[u8], job: &Job, answer: &mut Answer) -> Result {
    let detect = |zip: &Zip| {
        let known = FORMATS
            .iter()
            .find_map(|row| if let Row::Zip(detect, open) = row { Some((detect(zip)?, *open)) } else { None });
        known.unwrap_or((FileType::Zip, None))
    };
    let zip = Zip::open(bytes, job);
    let (file_type, open) = zip.as_ref().map_or_else(|_| detect(&Zip::salvage(bytes, job)), detect);
    answer.identify(file_type)?;
    if file_type == FileType::Zip {
        // An archive may hold what no package does, such as locked members.
        return archive::open_zip(bytes, job, answer);
    }
    let zip = zip?;
    open.map_or_else(|| refuse(file_type), |open| open(file_type, &zip, answer))
}

fn read_ole(bytes: &[u8], job: &Job, answer: &mut Answer) -> Result {
    let rows = || {
        FORMATS
            .iter()
            .filter_map(|row| if let Row::Ole(start, own, open) = row { Some((start, *own, *open)) } else { None })
    };
    // With no sound directory, the first name that is left tells. Those of embedded objects come later.
    let salvage = || {
        let place =
            |start: &str| memmem::find(bytes, &start.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        let first =
            rows().filter_map(|(start, own, open)| Some((place(start)?, (own, open)))).min_by_key(|found| found.0);
        first.map_or((FileType::Ole, None), |found| found.1)
    };
    let ole = match Ole::open(bytes, job) {
        Ok(ole) => ole,
        Err(stop) => return answer.identify(salvage().0).and(Err(stop)),
    };
    let names: Vec<String> = ole.names("/").iter().map(|name| name.to_lowercase() + "\0").collect();
    let (file_type, open) =
        match rows().find(|(start, ..)| names.iter().any(|name| name.starts_with(&start.to_lowercase()))) {
            Some((_, file_type, open)) => (file_type, open),
            None if ole.is_damaged() => salvage(),
            None => (FileType::Ole, None),
        };
    if encryption::holds_package(&ole) {
        return match encryption::decrypt_package(&ole) {
            Ok(package) => read_zip(&package, job, answer),
            Err(stop) => answer.identify(file_type).and(Err(stop)),
        };
    }
    answer.identify(file_type)?;
    open.map_or_else(|| refuse(file_type), |open| open(&ole, answer))
}

fn refuse(file_type: FileType) -> Result {
    file_type.format()?;
    Err(Damage::MissingPart.into())
}
