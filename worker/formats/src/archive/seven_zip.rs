//! A 7z archive. Its members lie in blocks, each of which unpacks only from its start.

use std::io::{self, Cursor, Read};

use docmoat_model::{Answer, Job, Member, Outbox, Result};
use docmoat_protocol::{Damage, Failure, Foreign, Format, Limit, Lock};
use sevenz_rust2::{Archive, ArchiveEntry, BlockDecoder, EncoderMethod, Error, Password};

use super::{DAMAGED, check_sizes, is_litter};

/// In the upper half of the attributes, where Unix keeps a file's kind.
const KIND: u32 = 0o170_000 << 16;
const SYMBOLIC_LINK: u32 = 0o120_000 << 16;

pub fn open(bytes: &[u8], job: &Job, answer: &mut Answer) -> Result {
    let password = job.password.map_or_else(Password::empty, Password::new);
    let archive = Archive::read(&mut Cursor::new(bytes), &password).map_err(|error| explain(&error, DAMAGED))?;
    if archive.files.len() > job.limits.entries as usize {
        return Err(Limit::Entries.into());
    }
    check_sizes(archive.files.iter().map(|file| file.size), job)?;
    answer.serve_container(Format::SevenZip, |outbox| {
        (0..archive.blocks.len()).try_for_each(|block| hand_over_block(bytes, &archive, block, &password, outbox))?;
        let mut empty = archive.files.iter().filter(|file| is_file(file) && !file.has_stream);
        empty.try_for_each(|file| outbox.offer(|| Ok(Member::whole(Vec::new()).named(&file.name))))
    })
}

fn hand_over_block(bytes: &[u8], archive: &Archive, block: usize, password: &Password, outbox: &mut Outbox) -> Result {
    let (mut source, job) = (Cursor::new(bytes), outbox.job());
    let is_locked =
        archive.blocks[block].coders.iter().any(|it| it.encoder_method_id() == EncoderMethod::ID_AES256_SHA256);
    let flaw = if is_locked { Failure::Encrypted(Lock::WrongPassword) } else { DAMAGED };
    // The library's own reader would ask the system how many threads to start.
    let decoder = BlockDecoder::new(1, block, archive, password, &mut source);
    let files: Vec<ArchiveEntry> = decoder.entries().iter().filter(|file| file.has_stream).cloned().collect();
    let (mut taken, mut outcome) = (0, Ok(()));
    let unpacked = decoder.for_each_entries(&mut |file, content| {
        if !file.has_stream {
            return Ok(true);
        }
        taken += 1;
        let mut content = content.take(file.size);
        if is_file(file) {
            outcome = outbox.offer(|| Ok(Member::stream(Some(file.size), &mut content, flaw).named(&file.name)));
        }
        if outcome.is_err() || taken == files.len() {
            return Ok(false);
        }
        // The next member starts where this one ends.
        outcome = job.expand(content.limit());
        Ok(outcome.is_ok() && io::copy(&mut content, &mut io::sink()).is_ok())
    });
    outcome?;
    let failure = unpacked.map_or_else(|error| explain(&error, flaw), |_| flaw);
    let mut rest = files[taken..].iter().filter(|file| is_file(file));
    rest.try_for_each(|file| outbox.offer(|| Ok(Member::lost(Some(file.size), failure).named(&file.name))))
}

fn is_file(file: &ArchiveEntry) -> bool {
    !file.is_directory
        && !file.is_anti_item
        && file.windows_attributes & KIND != SYMBOLIC_LINK
        && !is_litter(&file.name)
}

fn explain(error: &Error, flaw: Failure) -> Failure {
    match error {
        Error::PasswordRequired => Failure::Encrypted(Lock::PasswordNeeded),
        Error::MaybeBadPassword(_) => Failure::Encrypted(Lock::WrongPassword),
        Error::UnsupportedCompressionMethod(_) | Error::Unsupported(_) | Error::ExternalUnsupported => {
            Failure::Unsupported(Foreign::Archive)
        }
        Error::Io(error, _) if error.kind() == io::ErrorKind::UnexpectedEof => Failure::Malformed(Damage::Truncated),
        _ => flaw,
    }
}
