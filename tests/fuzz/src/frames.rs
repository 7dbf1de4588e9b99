//! The supervisor's side of the protocol: well-formed frames in any order, through paging, chunks, Markdown and search.

use arbitrary::Unstructured;
use docmoat_cli::ScriptedServer;
use docmoat_protocol::Frame;
use docmoat_supervisor::ErrorCode;
use docmoat_supervisor::internal::Script;
use serde_json::Value;

use crate::reading::Reading;
use crate::replies::{self, ask};
use crate::wire::{self, encoded};

const QUERIES: [&str; 5] = ["moat", "a", "%5B", "%C3%A9", "end+of"];
const READ: &str = "/v1/read?concealed=include";

pub fn check(input: &[u8]) {
    let mut dice = Unstructured::new(input);
    let (mode, size, query): (u8, u8, u8) = dice.arbitrary().unwrap();
    let edits: Vec<[u8; 3]> = (0..if mode & 0xC0 == 0xC0 { 2 } else { 0 }).map(|_| dice.arbitrary().unwrap()).collect();
    let (reading, is_honest) = (Reading::new(&mut dice).unwrap(), edits.is_empty());
    let (text, query) = (reading.text(), QUERIES[usize::from(query) % QUERIES.len()]);

    let answer = move |request: &_| edits.iter().fold(reading.answer(request), disordered);
    let mut whole = wire::request(b"");
    whole.options.include_concealed = true;
    let frames = [vec![wire::ready()], answer(&whole)].concat();
    let cache_bytes = if mode & 0x20 != 0 { 1 << 20 } else { 0 };
    let server =
        ScriptedServer::new(Script::new(encoded(&[wire::ready()]), move |it| encoded(&answer(it))), cache_bytes);

    let budget = format!("max_chars={}&max_blocks={}", 4 + size % 32, 1 + size / 32);
    match mode % 4 {
        1 if size % 2 == 0 => replies::check_pictures(&server),
        0 | 1 => replies::check_each_kind(&server, &frames, query),
        2 => check_paging(&server, &budget, is_honest.then_some(&text)),
        _ if mode & 4 != 0 => replies::check_chunks(&server, 32 + usize::from(size), is_honest.then_some(&text)),
        _ => check_search(&server, query, is_honest),
    }
}

fn disordered(mut frames: Vec<Frame>, &[edit, one, other]: &[u8; 3]) -> Vec<Frame> {
    let Some(last) = frames.len().checked_sub(1) else { return frames };
    let (one, other) = (usize::from(one).min(last), usize::from(other).min(last));
    match edit % 5 {
        0 => frames.swap(one, other),
        1 => drop(frames.remove(one)),
        2 => frames.insert(other, frames[one].clone()),
        3 => frames.truncate(one),
        _ => {}
    }
    frames
}

pub fn text_of(reading: &Value) -> String {
    let blocks = reading["sections"].as_array().unwrap().iter().flat_map(|it| it["blocks"].as_array().unwrap());
    blocks.map(|block| block["text"].as_str().unwrap()).collect()
}

/// `text` is what an honest worker sends.
fn check_paging(server: &ScriptedServer, budget: &str, text: Option<&String>) {
    let (mut cursor, mut joined, mut seen) = (String::new(), String::new(), Vec::new());
    let last = loop {
        let view = if seen.len() % 2 == 0 { "format=markdown" } else { "format=markdown&fence" };
        replies::check_prose(&ask(server, &format!("{READ}&{budget}&cursor={cursor}&{view}")), view);
        let piece = ask(server, &format!("{READ}&{budget}&cursor={cursor}"));
        match &piece.outcome {
            Ok(_) => joined += &text_of(&piece.json()),
            Err(error) => {
                return assert!(text.is_none_or(String::is_empty), "an honest worker's piece failed: {error}");
            }
        }
        let Ok(Some(next)) = piece.outcome else { break piece.json() };
        assert!(!seen.contains(&next), "paging goes round in a circle");
        seen.push(next.clone());
        cursor = next;
    };
    if let Some(text) = text.filter(|text| !text.is_empty()) {
        assert_eq!(&joined, text, "the pieces do not join to the whole");
        let whole = ask(server, &format!("{READ}&whole")).json();
        assert_eq!(last["coverage"]["extracted"], whole["coverage"]["extracted"], "a loss was lost between pieces");
    }
}

fn check_search(server: &ScriptedServer, query: &str, is_honest: bool) {
    let found = ask(server, &format!("/v1/search?concealed=include&max_matches=3&q={query}"));
    if let Err(error) = &found.outcome {
        return assert!(!is_honest || matches!(error.code, ErrorCode::NoText | ErrorCode::Malformed), "{error}");
    }
    for found in found.json()["matches"].as_array().unwrap().iter().filter(|_| is_honest) {
        let rest = ask(server, &format!("{READ}&whole&cursor={}", found["cursor"].as_str().unwrap()));
        assert!(rest.outcome.is_ok(), "a match's cursor does not read on: {:?}", rest.outcome);
        let unspaced = |text: &str| text.split_whitespace().collect::<String>();
        let (rest, snippet) = (unspaced(&text_of(&rest.json())), unspaced(found["snippet"].as_str().unwrap()));
        assert!(rest.starts_with(&snippet), "a match's cursor does not lead to its snippet: {snippet:?} {rest:?}");
    }
}
