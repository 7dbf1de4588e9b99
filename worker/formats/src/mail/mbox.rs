//! A mailbox of messages, each after a line that starts with `From `.

use docmoat_model::{Answer, Job, Member, Result};
use docmoat_protocol::{Format, Limit, NameHint};
use mail_parser::HeaderName;
use memchr::memmem;

use super::mime::{Parts, header_name};

/// Where each message but the first starts. Some writers leave such a line in a body unquoted, so a header must follow.
pub fn later_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let has_header = |start: &usize| header_name(after_line(&bytes[*start..])).is_some();
    memmem::find_iter(bytes, "\nFrom ").map(|at| at + 1).filter(has_header)
}

/// `bytes` start with the first message's header.
pub fn open(bytes: &[u8], job: &Job, answer: &mut Answer) -> Result {
    let starts: Vec<usize> = later_starts(bytes).take(job.limits.entries as usize).collect();
    if starts.len() == job.limits.entries as usize {
        return Err(Limit::Entries.into());
    }
    answer.serve_container(Format::Mbox, |outbox| {
        let mut start = 0;
        starts.iter().copied().chain([bytes.len()]).try_for_each(|end| {
            let stored = &bytes[std::mem::replace(&mut start, end)..end];
            let stored = if stored.starts_with(b"From ") { after_line(stored) } else { stored };
            outbox.offer(|| {
                let head = Parts::new(job).open(stored, 0);
                let subject = head.as_ref().ok().and_then(|head| head.text(HeaderName::Subject)).unwrap_or_default();
                Ok(Member::whole(unquoted(stored)).named(subject).hinted(NameHint::Eml))
            })
        })
    })
}

fn after_line(bytes: &[u8]) -> &[u8] {
    memchr::memchr(b'\n', bytes).map_or(&[], |end| &bytes[end + 1..])
}

/// A line of the message that starts with `From ` is stored with one more `>` before it.
fn unquoted(stored: &[u8]) -> Vec<u8> {
    let mut message = Vec::with_capacity(stored.len());
    for line in stored.split_inclusive(|&byte| byte == b'\n') {
        let signs = line.iter().take_while(|&&byte| byte == b'>').count();
        message.extend_from_slice(&line[usize::from(signs > 0 && line[signs..].starts_with(b"From "))..]);
    }
    message
}
