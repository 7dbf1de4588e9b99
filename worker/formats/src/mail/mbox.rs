//! A mailbox of messages, each after a line that starts with `From `.

use docmoat_model::{Answer, Job, Member, Result};
use docmoat_protocol::{Format, Limit, NameHint};
use mail_parser::HeaderName;
use memchr::memmem;

use super::mime::{Parts, header_name};

/// In Thunderbird's `X-Mozilla-Status`. Such a message stays in the file until its folder is compacted.
const IS_DELETED: u16 = 0x0008;
/// No header line is longer.
const LONGEST_LINE: usize = 1_000;

/// Where each message but the first starts. Some writers leave such a line in a body unquoted, so it must have the
/// time of day, and a header must follow.
pub fn later_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let is_separator = |&start: &usize| {
        let line =
            bytes[start..].iter().take(LONGEST_LINE).position(|&byte| byte == b'\n').map(|end| &bytes[start..][..end]);
        let is_time = |signs: &[u8]| matches!(signs, [b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9']);
        let is_dated =
            line.is_some_and(|line| line.windows(4).any(is_time) || line.split(|&byte| byte == b' ').count() <= 3);
        is_dated && header_name(without_separator(&bytes[start..])).is_some()
    };
    memmem::find_iter(bytes, "\nFrom ").map(|at| at + 1).filter(is_separator)
}

/// `bytes` start with the first message's header.
pub fn open(bytes: &[u8], job: &Job, answer: &mut Answer) -> Result {
    let starts: Vec<usize> = [0].into_iter().chain(later_starts(bytes)).take(job.limits.entries as usize + 1).collect();
    if starts.len() > job.limits.entries as usize {
        return Err(Limit::Entries.into());
    }
    let ends = starts[1..].iter().copied().chain([bytes.len()]);
    let messages = starts.iter().zip(ends).map(|(&start, end)| without_separator(&bytes[start..end]));
    let (deleted, kept): (Vec<_>, Vec<_>) = messages.partition(|stored| is_deleted(stored));
    let member = |stored| {
        let head = Parts::new(job).open(stored, 0);
        let subject = head.as_ref().ok().and_then(|head| head.text(HeaderName::Subject)).unwrap_or_default();
        Ok(Member::whole(unquoted(stored)).named(subject).hinted(NameHint::Eml))
    };
    answer.serve_container(Format::Mbox, |outbox| {
        kept.iter().try_for_each(|stored| outbox.offer(|| member(stored)))?;
        deleted.iter().try_for_each(|stored| outbox.offer_concealed(|| member(stored)))
    })
}

fn is_deleted(message: &[u8]) -> bool {
    let mut header =
        message.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).take_while(|line| !line.is_empty());
    let status = header.find_map(|line| str::from_utf8(line.strip_prefix(b"X-Mozilla-Status: ")?).ok());
    status.and_then(|digits| u16::from_str_radix(digits, 16).ok()).is_some_and(|flags| flags & IS_DELETED != 0)
}

/// A message that came with a separator of its own has that too, quoted.
fn without_separator(stored: &[u8]) -> &[u8] {
    [&b"From "[..], b">From "]
        .iter()
        .fold(stored, |rest, start| if rest.starts_with(start) { after_line(rest) } else { rest })
}

fn after_line(bytes: &[u8]) -> &[u8] {
    memchr::memchr(b'\n', bytes).map_or(&[], |end| &bytes[end + 1..])
}

/// A line of the message that starts with `From ` is stored with one more `>` before it.
pub fn unquoted(stored: &[u8]) -> Vec<u8> {
    let mut message = Vec::with_capacity(stored.len());
    for line in stored.split_inclusive(|&byte| byte == b'\n') {
        let signs = line.iter().take_while(|&&byte| byte == b'>').count();
        message.extend_from_slice(&line[usize::from(signs > 0 && line[signs..].starts_with(b"From "))..]);
    }
    message
}
