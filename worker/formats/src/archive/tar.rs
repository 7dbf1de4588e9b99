//! A tar file, compressed or not.

use std::io::{self, Read};

use docmoat_model::{Job, Member, Outbox, Result};
use docmoat_protocol::{Damage, Limit, LimitationCode};
use tar::{Archive, Entry, EntryType, Header};

use super::{DAMAGED, check_sizes, is_litter};

pub const HEADER_BYTES: usize = 512;
/// A flood of tiny members shows within this much.
const SURVEYED_BYTES: u64 = 64 << 20;

/// The oldest kind has no signature, only a checksum.
pub fn is_one(bytes: &[u8]) -> bool {
    let Some(header) = bytes.get(..HEADER_BYTES).map(Header::from_byte_slice) else { return false };
    let mut summed = header.clone();
    summed.set_cksum();
    header.cksum().is_ok_and(|stated| summed.cksum().is_ok_and(|sum| sum == stated))
}

/// Refuses at once what its start shows to be over the limits. It has no directory to tell that.
pub fn survey(content: impl Read, job: &Job) -> Result {
    if job.handover.is_none_or(|wanted| wanted.first > 1) {
        return Ok(());
    }
    let mut archive = Archive::new(content.take(SURVEYED_BYTES));
    let entries = archive.entries().map_err(|_| Damage::Container)?.map_while(|entry| entry.ok());
    let sizes: Vec<u64> = entries.map(|entry| entry.size()).take(job.limits.entries as usize + 1).collect();
    if sizes.len() > job.limits.entries as usize {
        Err(Limit::Entries.into())
    } else {
        check_sizes(sizes.into_iter(), job)
    }
}

pub fn hand_over(content: impl Read, outbox: &mut Outbox) -> Result {
    let job = outbox.job();
    // Members that are passed over must be unpacked too.
    let mut archive = Archive::new(content.take(job.expansion_left()));
    let mut outcome: Result = Ok(());
    for entry in archive.entries().map_err(|_| Damage::Container)? {
        let Ok(entry) = entry else {
            outcome = Err(Damage::Container.into());
            break;
        };
        let name = job.decode(&entry.path_bytes(), None).text.trim_start_matches("./").to_owned();
        if is_file(&entry) && !name.ends_with('/') && !is_litter(&name) {
            outbox.offer(|| Ok(Member::stream(Some(entry.size()), entry, DAMAGED).named(&name)))?;
        }
    }
    // A compressed file's checksum comes after the blocks that mark the end.
    let mut rest = archive.into_inner();
    let ending = outcome.and_then(|()| io::copy(&mut rest, &mut io::sink()).map_err(|_| DAMAGED.into()));
    match ending {
        _ if rest.limit() == 0 => Err(Limit::Expansion.into()),
        Ok(0) => outbox.limitation(LimitationCode::DamageRepaired),
        ending => ending.map(drop),
    }
}

fn is_file(entry: &Entry<impl Read>) -> bool {
    matches!(entry.header().entry_type(), EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse)
}
