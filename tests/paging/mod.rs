//! Reading in pieces: budgets, cursors and coverage.

mod long;

use std::process::Command;

use docmoat_protocol::{Frame, Ready, codec};
use serde_json::{Value, json};

use crate::support::documents::{nested, pdf, samples, table};
use crate::support::server::Server;
use crate::support::*;

/// Follows the cursors to the end. `ask` is given each one.
fn pieces(ask: impl Fn(Option<&str>) -> Value) -> Vec<Value> {
    let next = |piece: &Value| piece["next_cursor"].as_str().map(|cursor| ask(Some(cursor)));
    std::iter::successors(Some(ask(None)), next).take(100_000).collect()
}

/// Each section's facts and each block's, with split blocks and sections put together again.
fn joined(pieces: &[Value]) -> Vec<(Value, Vec<(Value, String)>)> {
    let mut whole: Vec<(Value, Vec<(Value, String)>)> = Vec::new();
    for section in pieces.iter().flat_map(sections) {
        let facts = json!(["attachment", "kind", "number", "name", "hidden", "status"].map(|key| &section[key]));
        if whole.last().is_none_or(|(last, _)| *last != facts) {
            whole.push((facts, Vec::new()));
        }
        let blocks = &mut whole.last_mut().unwrap().1;
        for block in section["blocks"].as_array().unwrap() {
            let facts = json!([block["kind"], block["anchor"], block["level"], block["hidden"], block["bbox"]]);
            if block["continued"] != true {
                blocks.push((facts.clone(), String::new()));
            }
            let (own, text) = blocks.last_mut().unwrap();
            assert_eq!(*own, facts);
            *text += block["text"].as_str().unwrap();
        }
    }
    whole
}

fn codes(pieces: &[Value]) -> std::collections::BTreeSet<&str> {
    pieces.iter().flat_map(limitations).collect()
}

#[test]
fn the_pieces_of_every_format_join_to_the_whole_under_any_budget() {
    let mut documents = samples();
    documents.push(("blanks.pdf".into(), pdf(&["", "One.", "", "", "Two words.", ""])));
    documents.push(("nested.eml".into(), nested()));
    documents.push(("wide.txt".into(), "👩‍👩‍👧 e\u{301} 漢字\tand words\n\n𝒳".into()));
    // One server replays a cached reading and the other parses anew, and a cursor must suit both.
    let servers = [Server::start(&[]), Server::start(&["--cache-size", "0"])];
    for (name, document) in documents {
        let random = std::cell::RefCell::new(fastrand::Rng::with_seed(name.bytes().map(u64::from).sum()));
        let whole = [servers[1].post(&format!("/v1/read?whole=true&name={name}"), &document).json()];
        for most_chars in [1, 7, 60, 2_000] {
            let pieces = pieces(|cursor| {
                let mut random = random.borrow_mut();
                let (chars, count) = (random.usize(1..=most_chars), random.usize(1..=4));
                let query = format!("name={name}&max_chars={chars}&max_blocks={count}&cursor={}", cursor.unwrap_or(""));
                let server = &servers[usize::from(random.usize(..most_chars + 8) > 6)];
                let piece = server.post(&format!("/v1/read?{query}"), &document).json();
                assert!(texts(&piece).concat().chars().count() <= chars && blocks(&piece).len() <= count, "{piece}");
                piece
            });
            assert_eq!(joined(&pieces), joined(&whole), "{name} within {most_chars}");
            assert_eq!(codes(&pieces), codes(&whole), "{name}");
            let (last, earlier) = pieces.split_last().unwrap();
            assert_eq!(last["coverage"]["extracted"], whole[0]["coverage"]["extracted"], "{name}");
            assert_eq!(last["coverage"]["delivered"]["complete"], true, "{name}");
            for coverage in earlier.iter().map(|piece| &piece["coverage"]) {
                assert!(coverage["extracted"] != "complete" && coverage["delivered"]["complete"] == false, "{name}");
            }
        }
    }
}

fn first_cursor(document: &[u8], args: &[&str]) -> String {
    read(document, &[args, &["--max-blocks", "1"]].concat())["next_cursor"].as_str().unwrap().into()
}

#[test]
fn a_cursor_for_other_bytes_or_options_is_stale() {
    let document = pdf(&["One.", "Two.", "Three."]);
    let cursor = first_cursor(&document, &[]);
    assert_eq!(texts(&read(&document, &["--cursor", &cursor, "--name", "renamed.pdf"])), ["Two.", "Three."]);
    assert_eq!(error_code(&read(&pdf(&["One.", "Two.", "Three!"]), &["--cursor", &cursor])), "stale_cursor");
    for option in [["--concealed", "include"], ["--revisions", "show"], ["--sections", "2-3"]] {
        assert_eq!(error_code(&read(&document, &[&["--cursor", &cursor], &option[..]].concat())), "stale_cursor");
    }
}

#[test]
fn a_cursor_from_another_parser_version_is_stale() {
    let (cursor, folder) = (first_cursor(b"one\ntwo", &[]), tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    // A worker that gives its version and says no more.
    let outcome_with = |parser_version: &str| {
        let (worker, mut ready) = (folder.path().join(parser_version), Vec::new());
        codec::encode(&<Frame>::Ready(Ready { landlock_abi: 1, parser_version: parser_version.into() }), &mut ready);
        let ready: String = ready.iter().map(|byte| format!("\\{byte:03o}")).collect();
        // Another process writes it, so that no thread here holds it open when it is run.
        feed(Command::new("install").arg("/dev/stdin").arg(&worker), format!("#!/bin/sh\nprintf '{ready}'").as_bytes());
        error_code(&read(b"one\ntwo", &["--cursor", &cursor, "--worker", worker.to_str().unwrap()])).to_owned()
    };
    assert_eq!(outcome_with("0.0.1-other"), "stale_cursor");
    assert_ne!(outcome_with(read(b"one", &[])["parser_version"].as_str().unwrap()), "stale_cursor");
}

#[test]
fn a_cursor_that_is_damaged_anywhere_is_a_bad_request() {
    let cursor = first_cursor(b"one\ntwo", &[]);
    let changed = (0..cursor.len()).step_by(5).map(|at| {
        format!("{}{}{}", &cursor[..at], if cursor[at..].starts_with('A') { 'Q' } else { 'A' }, &cursor[at + 1..])
    });
    for damaged in changed.chain([cursor[..cursor.len() - 2].into(), format!("{cursor}AA"), "é".into()]) {
        assert_eq!(error_code(&read(b"one\ntwo", &["--cursor", &damaged])), "bad_request", "{damaged}");
    }
}

#[test]
fn a_cursor_keeps_to_the_range_that_was_asked_for() {
    let document = pdf(&["One.", "Two.", "Three.", "Four."]);
    let rest = read(&document, &["--cursor", &first_cursor(&document, &["--sections", "2-3"])]);
    assert_eq!((texts(&rest), &rest["next_cursor"]), (vec!["Three."], &Value::Null));
}

#[test]
fn a_cursor_carries_an_earlier_loss() {
    let document = pdf(&["One.) Tj 3 Tr 0 -20 Td (unseen", "Two.", "Three."]);
    let rest = read(&document, &["--cursor", &first_cursor(&document, &[])]);
    assert_eq!((texts(&rest), limitations(&rest)), (vec!["Two.", "Three."], vec![]));
    assert_eq!(rest["coverage"]["extracted"], "partial");
}

#[test]
fn a_table_that_goes_on_in_markdown_repeats_its_header() {
    let (document, name) = (table(9), ["--name", "t.csv"]);
    let first = run("read", &document, &[&name[..], &["--max-blocks", "5"]].concat()).stdout;
    let cursor = first.lines().last().unwrap().split(' ').skip_while(|word| *word != "--cursor").nth(1).unwrap();
    let rest = run("read", &document, &[&name[..], &["--cursor", cursor]].concat()).stdout;
    assert!(rest.contains("| 1 | Item | Count |\n| 6 | item 5 | 5 |\n"), "{rest}");
    assert!(rest.ends_with("End of document\n") && !first.contains("End of document"));
}

#[test]
fn a_first_piece_comes_without_the_rest_being_sent() {
    let (document, limit) = (table(400_000), ["--name", "t.csv", "--max-output", "2MiB"]);
    assert_eq!(error_code(&read(&document, &limit)), "limit_exceeded");
    let first = read(&document, &[&limit[..], &["--max-chars", "100"]].concat());
    assert!(first["next_cursor"].is_string() && first["coverage"]["extracted"] == "unknown");
}
