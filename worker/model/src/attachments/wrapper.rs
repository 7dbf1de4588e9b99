//! Takes a file out of what OLE wraps it in ([MS-OLEDS]).

use docmoat_protocol::{Damage, Foreign, Limit, NameHint};
use encoding_rs::WINDOWS_1252;
use memchr::memmem;

use super::Member;
use crate::container::{Bytes, Ole};
use crate::{Job, Result, ignore_damage};

/// With one of these, the storage is itself a document.
const DOCUMENT_STREAMS: [&str; 7] = [
    "WordDocument",
    "Workbook",
    "Book",
    "PowerPoint Document",
    "VisioDocument",
    "EncryptedPackage",
    "__properties_version1.0",
];
/// Each holds a whole file: Office's newer formats, PDF, OpenDocument twice, and a mail's attachment.
const FILE_STREAMS: [&str; 5] = ["Package", "CONTENTS", "EmbeddedOdf", "package_stream", "AttachContents"];
const NATIVE_STREAM: &str = "\u{1}Ole10Native";
const CLASS_STREAM: &str = "\u{1}CompObj";
/// What the Packager writes for a file that it holds, and does not merely link to.
const EMBEDDED_FILE: u16 = 3;

impl Member<'static> {
    /// The object in `storage`.
    pub fn of_storage(ole: &Ole, storage: &str) -> Result<Self> {
        match unwrapped(ole, storage)? {
            Some(member) => Ok(member),
            None => ole.export(storage).map(Self::whole),
        }
    }

    /// An object that is stored as a file, wrapped or not.
    pub fn of_object_file(file: Vec<u8>, job: &Job) -> Result<Self> {
        if !Ole::is_one(&file) {
            return Ok(Self::whole(file));
        }
        // A damaged one is for its own worker to judge.
        let member = ignore_damage(Ole::open(&file, job))?.map(|ole| unwrapped(&ole, "")).transpose()?.flatten();
        Ok(member.unwrap_or_else(|| Self::whole(file)))
    }

    /// An object as OLE 1 stores it: a file that the Packager has wrapped, or else a program's own data.
    pub fn of_native_data(data: Vec<u8>, job: &Job) -> Result<Self> {
        match packaged(Bytes(&data), job) {
            Some(member) => Ok(member),
            None if [&b"BM"[..], b"%PDF", b"PK"].iter().any(|start| data.starts_with(start)) || Ole::is_one(&data) => {
                Self::of_object_file(data, job)
            }
            None => Err(Foreign::OtherOle.into()),
        }
    }
}

/// `None` where the storage is the document.
fn unwrapped(ole: &Ole, storage: &str) -> Result<Option<Member<'static>>> {
    let path = |stream: &str| format!("{storage}/{stream}");
    let whole = |stream: &str| match ole.size(&path(stream)) {
        Some(size) if size > ole.job.limits.attachment_bytes => Err(Limit::Input.into()),
        _ if ole.is_whole(&path(stream)) => ole.read(&path(stream)),
        _ => Err(Damage::Truncated.into()),
    };
    let class = ignore_damage(ole.read(&path(CLASS_STREAM)))?.unwrap_or_default();
    if memmem::find(&class, b".Chart").is_some() {
        Err(Foreign::OtherOle.into())
    } else if DOCUMENT_STREAMS.iter().any(|stream| ole.has(&path(stream))) {
        Ok(None)
    } else if let Some(stream) = FILE_STREAMS.iter().find(|stream| ole.size(&path(stream)).is_some()) {
        whole(stream).map(|file| Some(Member::whole(file)))
    } else if ole.has(&path(NATIVE_STREAM)) {
        let mut data = whole(NATIVE_STREAM)?;
        data.drain(..size_of::<u32>().min(data.len()));
        Member::of_native_data(data, ole.job).map(Some)
    } else {
        Err(Foreign::OtherOle.into())
    }
}

/// A label, the file's path, where it was unpacked, its bytes, and perhaps the same three names in UTF-16.
fn packaged(mut data: Bytes, job: &Job) -> Option<Member<'static>> {
    let mut narrow = |data: &mut Bytes| {
        let text = data.take(memchr::memchr(0, data.0)? + 1)?;
        Some(job.decode(&text[..text.len() - 1], Some(WINDOWS_1252)).text.into_owned())
    };
    let [label, path] = [data.skip(2).and_then(&mut narrow)?, narrow(&mut data)?];
    data.skip(2)?.u16().filter(|&kind| kind == EMBEDDED_FILE)?;
    let mut counted = || data.u32().and_then(|length| data.take(length as usize));
    let (_, file) = (counted()?, counted()?);
    let mut wide = || data.u32().and_then(|units| data.utf16(units as usize));
    let label = wide().and_then(|_| wide()).filter(|label| !label.is_empty()).unwrap_or(label);
    let name = [&label, &path].map(|name| name.rsplit('\\').next().unwrap_or_default());
    Some(Member::whole(file.to_vec()).named(name[0]).named(name[1]).hinted(NameHint::of(name[1])))
}
