//! OpenDocument, in a package or as one flat XML file. Elements are known by their local names.

mod blocks;
mod body;
mod changes;
mod charts;
mod encryption;
mod floats;
mod frames;
mod inline;
mod layout;
mod lists;
mod objects;
mod package;
mod properties;
mod shapes;
mod sheets;
mod slides;
mod styles;
mod tables;
mod text;
mod walk;

use docmoat_model::container::Zip;
use docmoat_model::{Answer, Job, Result};
use docmoat_protocol::{FileType, Foreign, Format, LimitationCode};
use memchr::memmem;

use self::package::{CONTENT, Package};
use self::styles::Styles;

const MEDIA_TYPE_START: &str = "application/vnd.oasis.opendocument.";
/// A flat file's root element declares some forty namespaces before it names its type.
const FLAT_OPENING_BYTES: usize = 8 << 10;

pub fn detect(zip: &Zip) -> Option<FileType> {
    match zip.declaration("mimetype").trim_ascii().strip_prefix(MEDIA_TYPE_START.as_bytes()) {
        Some(kind) => Some(of_kind(kind)),
        None if !zip.has(CONTENT) || !zip.has(package::MANIFEST) => None,
        None if zip.has("mimetype") => Some(FileType::OpenDocument),
        // Only the body can tell which it is.
        None => Some(FileType::Odt),
    }
}

pub fn detect_flat(bytes: &[u8], _: &Job) -> Option<FileType> {
    let opening = &bytes[..bytes.len().min(FLAT_OPENING_BYTES)];
    let root =
        opening.split(|&byte| byte == b'<').skip(1).find(|tag| !tag.starts_with(b"?") && !tag.starts_with(b"!"))?;
    if !opening.iter().take(4).any(|&byte| byte == b'<') || !root.starts_with(b"office:document") {
        return None;
    }
    Some(of_kind(&root[memmem::find(root, MEDIA_TYPE_START.as_bytes())? + MEDIA_TYPE_START.len()..]))
}

/// By how the rest of its media type starts.
fn of_kind(kind: &[u8]) -> FileType {
    let kinds = [
        ("text-template", FileType::Ott),
        ("text", FileType::Odt),
        ("spreadsheet-template", FileType::Ots),
        ("spreadsheet", FileType::Ods),
        ("presentation-template", FileType::Otp),
        ("presentation", FileType::Odp),
        ("graphics", FileType::Odg),
    ];
    kinds
        .into_iter()
        .find(|(start, _)| kind.starts_with(start.as_bytes()))
        .map_or(FileType::OpenDocument, |kind| kind.1)
}

pub fn open(file_type: FileType, zip: &Zip, answer: &mut Answer) -> Result {
    file_type.format()?;
    let package = Package::open(zip)?;
    match package.inner_package()? {
        Some(bytes) => serve(&Package::open(&Zip::open(&bytes, zip.job)?)?, answer),
        None => serve(&package, answer),
    }
}

pub fn open_flat(file_type: FileType, bytes: Vec<u8>, job: &Job, answer: &mut Answer) -> Result {
    file_type.format()?;
    serve(&Package::flat(&bytes, job), answer)
}

fn serve(package: &Package, answer: &mut Answer) -> Result {
    let content = package.part(CONTENT)?;
    let (mut xml, mut styles) = (content.xml()?, Styles::of(package)?);
    body::enter(&mut xml, |xml| styles.add_from_content(xml))?;
    // Headers, footers and masters are lost with a damaged part of styles.
    let overview = |format, count| {
        Result::Ok(package.overview(format, count)?.with(LimitationCode::PartUnreadable, styles.is_damaged))
    };
    match xml.element().local_name() {
        "text" => {
            let mut text = text::open(package, &styles, &content, xml);
            answer.serve_with_objects(overview(Format::Odt, 1)?, &mut text, package)
        }
        "presentation" => {
            let (count, mut deck) = slides::open(package, &styles, &content, xml)?;
            answer.serve_with_objects(overview(Format::Odp, count)?, &mut deck, package)
        }
        "spreadsheet" => {
            let (count, mut workbook) = sheets::open(package, &styles, &content, xml)?;
            answer.serve_with_objects(overview(Format::Ods, count)?, &mut workbook, package)
        }
        _ => Err(Foreign::OtherOpenDocument.into()),
    }
}
