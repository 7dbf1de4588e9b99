//! A ZIP archive that is no package.

use std::io::{Cursor, Read};

use docmoat_model::container::Zip;
use docmoat_model::{Answer, Job, Member, Outbox, Result};
use docmoat_protocol::{Damage, Failure, Foreign, Format, LimitationCode, Lock};
use zip::ZipArchive;
use zip::read::ZipReadOptions;
use zip::result::ZipError;

use super::{DAMAGED, check_sizes, is_litter};

/// Says that an entry's name is UTF-8.
const NAME_IS_UNICODE: u16 = 1 << 11;

type Archive<'b> = ZipArchive<Cursor<&'b [u8]>>;

struct Entry {
    index: usize,
    name: String,
    size: u64,
    is_locked: bool,
}

pub fn open(bytes: &[u8], job: &Job, answer: &mut Answer) -> Result {
    let mut archive = Zip::directory(bytes, job)?;
    // A damaged header fails its own member, later.
    if archive.has_overlapping_files().unwrap_or(false) {
        return Err(Damage::Overlap.into());
    }
    let entries = files(&archive, job)?;
    check_sizes(entries.iter().map(|entry| entry.size), job)?;
    answer.serve_container(Format::Zip, |outbox: &mut Outbox| {
        // The library keeps only one of two namesakes.
        if archive.has_duplicate_names() {
            outbox.limitation(LimitationCode::PartUnreadable)?;
        }
        entries.iter().try_for_each(|entry| outbox.offer(|| Ok(member(&mut archive, entry, job).named(&entry.name))))
    })
}

fn files(archive: &Archive, job: &Job) -> Result<Vec<Entry>> {
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(|_| Damage::Container)?;
        let name = match job.encoding {
            Some(_) if entry.flags().as_u16() & NAME_IS_UNICODE == 0 => job.decode(entry.name_raw(), None).text,
            _ => entry.name().map_err(|_| Damage::Container)?,
        };
        if entry.is_file() && !is_litter(&name) {
            let name = name.replace('\\', "/");
            files.push(Entry { index, name, size: entry.size(), is_locked: entry.encrypted() });
        }
    }
    Ok(files)
}

fn member<'m>(archive: &'m mut Archive, entry: &Entry, job: &Job) -> Member<'m> {
    let (size, password) = (Some(entry.size), job.password.filter(|_| entry.is_locked).map(str::as_bytes));
    if entry.is_locked && password.is_none() {
        return Member::lost(size, Failure::Encrypted(Lock::PasswordNeeded));
    }
    // The old cipher lets one wrong password in 256 pass, which then shows as damage.
    let flaw = if entry.is_locked { Failure::Encrypted(Lock::WrongPassword) } else { DAMAGED };
    match archive.by_index_with_options(entry.index, ZipReadOptions::new().password(password)) {
        Ok(file) => Member::stream(size, Box::new(file) as Box<dyn Read>, flaw),
        Err(ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_)) => {
            Member::lost(size, Failure::Unsupported(Foreign::Archive))
        }
        Err(_) => Member::lost(size, flaw),
    }
}
