//! Cursors, ranges and request options. An input is a query string, then a line feed and changes to a real cursor.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use docmoat_cli::ScriptedServer;
use docmoat_protocol::*;
use docmoat_supervisor::internal::Script;
use docmoat_supervisor::{ErrorCode, Limits};
use sha2::{Digest, Sha256};

use crate::frames::text_of;
use crate::replies::ask;
use crate::wire::{self, PAGE_END, encoded};

const PAGES: u32 = 3;
const PARAGRAPHS: [&str; 3] = ["The moat holds.", "Ünïcödé 𝔘 wörds, more than one piece can hold.", "Last."];
const CHECKSUM_BYTES: usize = 4;
/// The digest that binds a cursor to its document, which is left whole so that the rest is reached.
const BINDING_BYTES: usize = 16;

fn honest_worker(request: &Request) -> Vec<u8> {
    let (asked, most, SectionRange { first, last }) = (request.limits, Limits::strict(), request.sections);
    let is_within = asked.sections <= most.max_sections
        && asked.entries <= most.max_entries
        && asked.expansion_bytes <= most.max_expansion
        && asked.depth <= most.max_depth;
    assert!(is_within, "a request raised a limit");
    assert!(0 < first && first <= last, "a worker was asked for sections {first} to {last}");
    let failure = match request.task {
        _ if request.handover.is_some_and(|it| it.contents == Contents::One) => {
            Failure::NoSuchAttachment { attachment_count: 0 }
        }
        Task::Attachments => return encoded(&[wire::document(PAGES), Frame::End]),
        Task::Render(_) => Failure::NotDrawable(Format::Pdf),
        _ if first > PAGES => Failure::OutOfRange { section_count: PAGES },
        _ if asked.sections < PAGES => Failure::LimitExceeded(Limit::Sections),
        task => {
            let blocks = PARAGRAPHS.iter().filter(|_| task == Task::Read).map(|text| wire::paragraph(text));
            let page = |number| [wire::page(number)].into_iter().chain(blocks.clone()).chain([PAGE_END]);
            let frames = [wire::document(PAGES)].into_iter().chain((first..=last.min(PAGES)).flat_map(page));
            return encoded(&frames.chain([Frame::End]).collect::<Vec<_>>());
        }
    };
    encoded(&[<Frame>::Failure(failure)])
}

fn server(cache_bytes: u64) -> ScriptedServer {
    ScriptedServer::new(Script::new(encoded(&[wire::ready()]), honest_worker), cache_bytes)
}

/// A cursor's checksum only catches accidents, so a client can make any cursor that it likes.
fn forged_cursor(changes: &[u8]) -> String {
    static REAL: LazyLock<String> =
        LazyLock::new(|| ask(&server(0), "/v1/read?max_chars=30").outcome.unwrap().unwrap());
    let (prefix, real) = REAL.split_at(1);
    let mut bytes = URL_SAFE_NO_PAD.decode(real).unwrap();
    bytes.truncate(bytes.len() - CHECKSUM_BYTES);
    bytes.resize(bytes.len().max(BINDING_BYTES + changes.len()), 0);
    bytes[BINDING_BYTES..].iter_mut().zip(changes).for_each(|(byte, change)| *byte ^= change);
    bytes.extend_from_slice(&Sha256::digest(&bytes)[..CHECKSUM_BYTES]);
    format!("{prefix}{}", URL_SAFE_NO_PAD.encode(bytes))
}

pub fn check(input: &[u8]) {
    let mut lines = input.splitn(2, |&byte| byte == b'\n');
    let query = String::from_utf8_lossy(lines.next().unwrap_or_default());
    let cursor = lines.next().map(|changes| format!("&cursor={}", forged_cursor(changes))).unwrap_or_default();
    for route in ["read?", "info?", "chunk?", "search?q=moat&", "search?"] {
        let target = format!("/v1/{route}{query}{cursor}");
        let (reply, cached) = (ask(&server(0), &target), ask(&server(1 << 20), &target));
        match &reply.outcome {
            Err(error) => {
                assert!(error.code.http_status() < 500 && !error.hint.is_empty(), "{target}: {error}");
                assert!(is_clean_line(&error.to_string()), "an error holds a control character: {error:?}");
            }
            Ok(_) if route == "read?" && reply.body.starts_with('{') => {
                let whole = PARAGRAPHS.concat().repeat(PAGES as usize);
                assert!(whole.contains(&text_of(&reply.json())), "{target} gave text that is not the document's");
            }
            Ok(_) => assert!(is_clean(&reply.body), "a control character came out: {:?}", reply.body),
        }
        // A request that lowers a limit may cross it on one path and not on the other.
        let is_limited = |code| matches!(code, ErrorCode::LimitExceeded | ErrorCode::Timeout);
        if ![&reply, &cached].iter().any(|it| it.outcome.as_ref().is_err_and(|error| is_limited(error.code))) {
            assert_eq!((reply.outcome, reply.body), (cached.outcome, cached.body), "the cache changed {target}");
        }
    }
}
