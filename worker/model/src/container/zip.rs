//! A ZIP archive's directory. The limits that it declares are checked before anything is inflated.

use std::cell::Cell;
use std::io::{Cursor, Write};

use docmoat_protocol::{Damage, Limit, Lock};
use flate2::Decompress;
use memchr::memmem;
use rustc_hash::FxHashMap;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Bytes, Stream};
use crate::{Job, Result};

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const LOCAL_HEADER_BYTES: usize = 30;
const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
const DIRECTORY_END: &[u8] = b"PK\x05\x06";
const DIRECTORY_END_64: &[u8] = b"PK\x06\x06";
/// The ZIP64 end record and its locator come right before the plain one.
const DIRECTORY_END_64_BYTES: usize = 76;
/// An entry that says what a package is takes far less.
const LARGEST_DECLARATION_BYTES: u64 = 4 << 20;
const MOST_STRAY_BYTES: usize = 1_024;
const MOST_SALVAGED_ENTRIES: usize = 100_000;

pub struct Zip<'a> {
    pub job: &'a Job<'a>,
    bytes: &'a [u8],
    entries: FxHashMap<String, Entry>,
    /// Lent to each stream in turn, since making one costs as much as inflating a small part.
    pub(super) spare_inflater: Cell<Option<Decompress>>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    header_start: u64,
    packed_size: u64,
    pub method: CompressionMethod,
    pub size: u64,
    pub checksum: u32,
}

impl<'a> Zip<'a> {
    pub fn is_one(bytes: &[u8]) -> bool {
        [LOCAL_HEADER, DIRECTORY_END, b"PK\x07\x08", b"PK00PK\x03\x04"].iter().any(|start| bytes.starts_with(start))
    }

    /// The directory of any archive, be it a package or not.
    pub fn directory(bytes: &'a [u8], job: &Job) -> Result<ZipArchive<Cursor<&'a [u8]>>> {
        let most_entries = u64::from(job.limits.entries);
        // The library builds the whole directory in memory, so a huge one is refused first.
        if declared_entries(bytes).ok_or(Damage::Truncated)? > most_entries {
            return Err(Limit::Entries.into());
        }
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Damage::Container)?;
        // The archive's own end is lost, and the library has found that of one which is stored within it.
        if bytes.starts_with(LOCAL_HEADER) && archive.offset() > 0 {
            return Err(Damage::Truncated.into());
        }
        if archive.len() as u64 > most_entries { Err(Limit::Entries.into()) } else { Ok(archive) }
    }

    /// Where an archive starts that has a few stray bytes before it.
    pub fn late_start(bytes: &[u8], job: &Job) -> Option<usize> {
        let start = memmem::find(&bytes[..bytes.len().min(MOST_STRAY_BYTES)], LOCAL_HEADER)?;
        Zip::directory(&bytes[start..], job).is_ok().then_some(start)
    }

    pub fn open(bytes: &'a [u8], job: &'a Job<'a>) -> Result<Self> {
        let archive = Self::directory(bytes, job)?;
        let mut entries = FxHashMap::with_capacity_and_hasher(archive.len(), Default::default());
        let (mut has_duplicates, mut total_size) = (archive.has_duplicate_names(), 0u64);
        for index in 0..archive.len() {
            let file = archive.by_index_data(index).map_err(|_| Damage::Container)?;
            if file.encrypted() {
                return Err(Lock::ZipEntry.into());
            }
            total_size = total_size.saturating_add(file.size());
            let entry = Entry {
                header_start: file.header_start(),
                packed_size: file.compressed_size(),
                method: file.compression(),
                size: file.size(),
                checksum: file.crc32(),
            };
            let name = fold(&String::from_utf8_lossy(file.name_raw()));
            has_duplicates |= !name.ends_with('/') && !name.is_empty() && entries.insert(name, entry).is_some();
        }
        if has_duplicates {
            return Err(Damage::DuplicateEntry.into());
        }
        if total_size > job.expansion_left() {
            return Err(Limit::Expansion.into());
        }
        Ok(Self { job, bytes, entries, spare_inflater: Cell::new(None) })
    }

    /// The entries whose own headers are left, where the directory is lost or refused. They only tell what the file is.
    pub fn salvage(bytes: &'a [u8], job: &'a Job<'a>) -> Self {
        let starts: Vec<usize> = memmem::find_iter(bytes, LOCAL_HEADER).take(MOST_SALVAGED_ENTRIES).collect();
        let directory = starts.last().and_then(|&last| Some(last + memmem::find(&bytes[last..], DIRECTORY_ENTRY)?));
        let ends = starts.iter().skip(1).copied().chain([directory.unwrap_or(bytes.len())]);
        let (mut entries, mut stored_until) = (FxHashMap::default(), 0);
        for (&start, end) in starts.iter().zip(ends) {
            // An archive that is stored within this one has headers of its own.
            if start >= stored_until
                && let Some((name, entry)) = salvaged_entry(&bytes[start..end], start as u64)
            {
                let packed_end = start + LOCAL_HEADER_BYTES + entry.packed_size as usize;
                if entry.method == CompressionMethod::STORE && packed_end <= bytes.len() {
                    stored_until = packed_end;
                }
                entries.entry(name).or_insert(entry);
            }
        }
        Self { job, bytes, entries, spare_inflater: Cell::new(None) }
    }

    /// Every file's name, in lower case with forward slashes, in no particular order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.entry(name).is_some()
    }

    /// The size that an entry declares, which reading it enforces.
    pub fn size(&self, name: &str) -> Option<u64> {
        self.entry(name).map(|entry| entry.size)
    }

    /// An entry's content as it inflates. Each reading counts against the expansion limit.
    pub fn stream(&self, name: &str) -> Result<Stream<'_>> {
        let entry = self.entry(name).ok_or(Damage::MissingPart)?;
        Stream::new(self, entry, self.packed(entry).ok_or(Damage::Container)?)
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        let (mut stream, mut content) = (self.stream(name)?, Vec::new());
        while stream.fill(&mut content)? {}
        Ok(content)
    }

    /// An entry that says what the package is. It is empty if it is missing, damaged or huge, and it is not counted.
    pub fn declaration(&self, name: &str) -> Vec<u8> {
        match self.size(name) {
            Some(..=LARGEST_DECLARATION_BYTES) => self.job.peek(|| self.read(name)).unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    fn entry(&self, name: &str) -> Option<Entry> {
        self.entries.get(name).or_else(|| self.entries.get(&fold(name))).copied()
    }

    fn packed(&self, entry: Entry) -> Option<&'a [u8]> {
        let rest = self.bytes.get(usize::try_from(entry.header_start).ok()?..)?;
        let header = rest.get(..LOCAL_HEADER_BYTES).filter(|header| header.starts_with(LOCAL_HEADER))?;
        let length = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let (name_length, extra_length) = (length(26), length(28));
        rest.get(LOCAL_HEADER_BYTES + name_length + extra_length..)?.get(..usize::try_from(entry.packed_size).ok()?)
    }
}

/// `record` is a local header and all that follows it, up to the next.
fn salvaged_entry(record: &[u8], header_start: u64) -> Option<(String, Entry)> {
    let mut header = Bytes(record.get(6..)?);
    let (flags, method, _time) = (header.u16()?, header.u16()?, header.u32()?);
    let in_header = header.take(12)?;
    let (name_length, _extra_length) = (header.u16()?, header.u16()?);
    let name = fold(&String::from_utf8_lossy(header.take(name_length.into())?));
    // A writer that streams gives these three after the content.
    let mut sums = Bytes(if flags & 8 == 0 { in_header } else { record.last_chunk::<12>()? });
    let (checksum, packed_size, size) = (sums.u32()?, sums.u32()?.into(), sums.u32()?.into());
    let method = if method == 0 { CompressionMethod::STORE } else { CompressionMethod::DEFLATE };
    Some((name, Entry { header_start, packed_size, method, size, checksum }))
}

/// The number of entries that the directory's end record gives, if there is such a record.
fn declared_entries(bytes: &[u8]) -> Option<u64> {
    let end = memmem::rfind(bytes, DIRECTORY_END)?;
    match &bytes[end.saturating_sub(DIRECTORY_END_64_BYTES)..end] {
        wide if wide.starts_with(DIRECTORY_END_64) => Some(u64::from_le_bytes(*wide.get(32..)?.first_chunk()?)),
        _ => Some(u16::from_le_bytes(*bytes.get(end + 10..)?.first_chunk()?).into()),
    }
}

/// One spelling for all those that Office takes for the same name.
fn fold(name: &str) -> String {
    let name = name.strip_prefix("./").unwrap_or(name).trim_start_matches(['/', '\\']);
    if memchr::memchr2(b'%', b'\\', name.as_bytes()).is_none() {
        return name.to_ascii_lowercase();
    }
    let mut bytes = Vec::with_capacity(name.len());
    let mut rest = name.as_bytes();
    while let [first, tail @ ..] = rest {
        let digit = |at: usize| char::from(*tail.get(at)?).to_digit(16);
        let escaped = if *first == b'%' { digit(0).zip(digit(1)) } else { None };
        let byte = escaped.map_or(*first, |(high, low)| (high * 16 + low) as u8);
        bytes.push(if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() });
        rest = if escaped.is_some() { &tail[2..] } else { tail };
    }
    String::from_utf8(bytes).unwrap_or_else(|_| name.to_ascii_lowercase())
}

/// A package of these parts, uncompressed.
pub fn pack(parts: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::STORE);
        archive.start_file(name, options).map_err(|_| Damage::DuplicateEntry)?;
        archive.write_all(&content).map_err(|_| Damage::Container)?;
    }
    Ok(archive.finish().map_err(|_| Damage::Container)?.into_inner())
}

/// The entry that `target` names when the entry `from` mentions it.
pub fn resolve(from: &str, target: &str) -> String {
    let folder = if target.starts_with(['/', '\\']) { "" } else { from.rsplit_once('/').map_or("", |split| split.0) };
    let mut name = String::with_capacity(folder.len() + target.len() + 1);
    name.push_str(folder);
    for step in target.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => name.truncate(name.rfind('/').unwrap_or(0)),
            _ => name.extend([if name.is_empty() { "" } else { "/" }, step]),
        }
    }
    name
}
