//! Office documents that are saved as one XML file. Each is put into the package that it stands for, so that one
//! reader judges what can be seen.

mod excel;
mod excel_styles;
mod parts;
mod r1c1;
mod word;

use base64::engine::{Engine, GeneralPurpose, GeneralPurposeConfig};
use docmoat_model::container::{Zip, pack};
use docmoat_model::prose::WriteFragment;
use docmoat_model::xml::{Node, Xml, as_utf8};
use docmoat_model::{Answer, Job, Result};
use docmoat_protocol::{FileType, Limit};

use crate::package::declared_type;

/// The root element comes within this much, with its namespaces.
const OPENING_BYTES: usize = 16 << 10;
/// A root's local name, and the namespace that makes it Office's.
const ROOTS: [(&str, &str, FileType); 3] = [
    ("wordDocument", "schemas.microsoft.com/office/word/2003/wordml", FileType::WordXml),
    ("Workbook", "urn:schemas-microsoft-com:office:spreadsheet", FileType::ExcelXml),
    ("package", "schemas.microsoft.com/office/2006/xmlPackage", FileType::OfficePackage),
];

/// Exports name these `.xls` and `.doc`, so the name says nothing.
pub fn detect(bytes: &[u8], job: &Job) -> Option<FileType> {
    let opening = job.decode(&bytes[..bytes.len().min(OPENING_BYTES)], None).text;
    let mut root = opening.trim_start().strip_prefix('<')?;
    while root.starts_with(['?', '!']) {
        root = root.split_once(if root.starts_with("!--") { "-->" } else { ">" })?.1.trim_start().strip_prefix('<')?;
    }
    let root = root.split('<').next()?;
    let name = root.split(char::is_whitespace).next()?.rsplit(':').next()?;
    match ROOTS.iter().find(|(own, namespace, _)| *own == name && root.contains(namespace))?.2 {
        FileType::OfficePackage => declared_type(bytes).or(Some(FileType::OfficePackage)),
        known => Some(known),
    }
}

pub fn open(own: FileType, bytes: Vec<u8>, job: &Job, write_fragment: WriteFragment, answer: &mut Answer) -> Result {
    let package = to_package(own, &bytes, job)?;
    drop(bytes);
    crate::open_package(own, &Zip::open(&package, job)?, write_fragment, answer)
}

pub(crate) fn to_package(file_type: FileType, bytes: &[u8], job: &Job) -> Result<Vec<u8>> {
    let text = as_utf8(bytes, job)?;
    let xml = Xml::from_bytes(text.as_bytes(), job)?;
    let parts = match file_type {
        FileType::WordXml => word::translate(xml.into_tree()?.root(), job)?,
        FileType::ExcelXml => excel::translate(xml, job)?,
        _ => stored_parts(xml, job)?,
    };
    drop(text);
    pack(parts)
}

/// Flat OPC has the parts themselves.
fn stored_parts(mut xml: Xml, job: &Job) -> Result<Vec<(String, Vec<u8>)>> {
    let (root, mut parts) = (xml.scope(), Vec::new());
    while xml.child(root)?.is_some() {
        let (part, mut markup) = (xml.tree()?, String::new());
        let Some(name) = part.attribute("name") else { continue };
        part.child("xmlData").into_iter().flat_map(Node::children).for_each(|root| root.write_to(&mut markup));
        parts.push((name.trim_start_matches('/').into(), part.child("binaryData").map_or(markup.into(), binary)));
        if parts.len() > job.limits.entries as usize {
            return Err(Limit::Entries.into());
        }
    }
    Ok(parts)
}

/// Empty where it is damaged, which its reader then reports.
fn binary(element: Node) -> Vec<u8> {
    // Word leaves stray bits in the last digit.
    let engine = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    engine.decode(element.text().replace(|it: char| it.is_ascii_whitespace(), "")).unwrap_or_default()
}
