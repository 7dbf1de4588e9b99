//! Archives and compressed files. They have no text of their own, and each member is an attachment.

mod seven_zip;
mod tar;
mod zip;

use std::io::{self, Cursor, Read};

use bzip2::bufread::MultiBzDecoder;
use docmoat_model::{Answer, Job, Member, Outbox, Result};
use docmoat_protocol::{Damage, Failure, FileType, Format, Limit};
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;

pub use self::zip::open as open_zip;

const SIGNATURES: [(usize, &[u8], FileType); 5] = [
    (0, b"\x1F\x8B", FileType::Gzip),
    (0, b"7z\xBC\xAF\x27\x1C", FileType::SevenZip),
    (0, b"\xFD7zXZ\0", FileType::Xz),
    (4, b"1AY&SY", FileType::Bzip2),
    // It has no block, since it is empty.
    (4, b"\x17\x72\x45\x38\x50\x90", FileType::Bzip2),
];
/// What file managers and office programs leave beside people's files.
const LITTER: [&str; 5] = ["__macosx", ".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini"];
const LITTER_STARTS: [&str; 3] = ["._", "~$", ".~lock."];
const DAMAGED: Failure = Failure::Malformed(Damage::Compression);

pub fn detect(bytes: &[u8], _: &Job) -> Option<FileType> {
    let is_marked = |(at, mark, _): &&(usize, &[u8], _)| bytes.get(*at..).is_some_and(|rest| rest.starts_with(mark));
    tar::is_one(bytes).then_some(FileType::Tar).or_else(|| SIGNATURES.iter().find(is_marked).map(|known| known.2))
}

pub fn open(file_type: FileType, bytes: Vec<u8>, job: &Job, answer: &mut Answer) -> Result {
    let format = file_type.format()?;
    if format == Format::SevenZip {
        return seven_zip::open(&bytes, job, answer);
    }
    let mut opening = Vec::new();
    // Damage shows again when the content is read.
    let _ = unpacked(format, &bytes).take(tar::HEADER_BYTES as u64).read_to_end(&mut opening);
    if tar::is_one(&opening) {
        tar::survey(unpacked(format, &bytes), job)?;
        return answer.serve_container(format, |outbox| tar::hand_over(unpacked(format, &bytes), outbox));
    }
    answer.serve_container(format, |outbox| hand_over_only_file(format, &bytes, outbox))
}

fn unpacked(format: Format, bytes: &[u8]) -> Box<dyn Read + '_> {
    match format {
        Format::Gzip => Box::new(Gzip(GzDecoder::new(bytes))),
        Format::Bzip2 => Box::new(MultiBzDecoder::new(bytes)),
        Format::Xz => Box::new(XzReader::new(bytes, true)),
        _ => Box::new(Cursor::new(bytes)),
    }
}

/// Its members one after another. Zeros may follow the last, as on tape, which the library's own joiner refuses.
struct Gzip<'b>(GzDecoder<&'b [u8]>);

impl Read for Gzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match (self.0.read(buffer)?, *self.0.get_ref()) {
                (0, rest) if !buffer.is_empty() && rest.iter().any(|&byte| byte != 0) => self.0 = GzDecoder::new(rest),
                (count, _) => return Ok(count),
            }
        }
    }
}

/// Only gzip can store its name.
fn hand_over_only_file(format: Format, bytes: &[u8], outbox: &mut Outbox) -> Result {
    let gzip = (format == Format::Gzip).then(|| GzDecoder::new(bytes));
    let name = gzip.as_ref().and_then(|gzip| gzip.header()?.filename()).unwrap_or_default();
    let name = outbox.job().decode(name, None).text;
    outbox.offer(|| Ok(Member::stream(None, unpacked(format, bytes), DAMAGED).named(&name)))
}

fn is_litter(path: &str) -> bool {
    let is_step_litter = |step: &str| {
        LITTER.iter().any(|name| name.eq_ignore_ascii_case(step)) || LITTER_STARTS.iter().any(|it| step.starts_with(it))
    };
    path.split(['/', '\\']).any(is_step_litter)
}

/// Refuses an archive at once whose members state that they come to too much. One that is too large fails alone.
fn check_sizes(sizes: impl Iterator<Item = u64>, job: &Job) -> Result {
    let total = sizes.filter(|&size| size <= job.limits.attachment_bytes).fold(0, u64::saturating_add);
    if total > job.expansion_left() { Err(Limit::Expansion.into()) } else { Ok(()) }
}
