//! One budget bounds a whole tree, and what asks for more gets a clear answer in little memory.

use std::io::{Cursor, Read, Write};
use std::process::Stdio;

use serde_json::Value;
use wait4::Wait4;

use super::{gzip, listed, tar};
use crate::support::documents::pdf;
use crate::support::*;

const MOST_BYTES: u64 = 150_000_000;

/// The reading, once no process of it has been seen to take much memory.
fn read_in_little_memory(document: &[u8], args: &[&str]) -> Value {
    let (file, mut printed) = (file_with(document), String::new());
    let mut command = docmoat();
    command.arg("read").arg(file.path()).args(["--format", "json"]).args(args);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
    let peak = child.wait4().unwrap().rusage.maxrss;
    assert!(peak < MOST_BYTES, "it took {peak} bytes");
    serde_json::from_str(&printed).unwrap()
}

#[track_caller]
fn assert_refused(reading: &Value, code: &str, words: &str) {
    assert_eq!(error_code(reading), code, "{}", reading["error"]);
    assert!(reading["error"].to_string().contains(words), "{}", reading["error"]);
}

#[test]
fn a_nested_bomb_leaves_its_neighbours_whole() {
    let sixteen_of = |inner: Vec<u8>| zip(&(0..16).map(|index| (format!("{index}.zip"), &inner)).collect::<Vec<_>>());
    let bomb = (0..5).fold(zip(&[("zeros", vec![0; 1 << 20])]), |inner, _| sixteen_of(inner));
    let reading = read_in_little_memory(&zip(&[("a", &b"Before."[..]), ("bomb.zip", &bomb), ("b", b"After.")]), &[]);
    assert_eq!(texts(&reading), ["Before.", "After."]);
    assert!(reading["attachments"].as_array().unwrap().iter().filter(|own| own["format"] == "zip").count() < 100);
    assert_eq!(reading["coverage"]["extracted"], "partial");
}

#[test]
fn nesting_has_a_bound() {
    let deep = (0..12).fold(b"Innermost.".to_vec(), |inner, _| gzip(&inner));
    assert_refused(&read(&deep, &[]), "limit_exceeded", "--max-nesting");
    assert_eq!(texts(&read(&deep, &["--max-nesting", "12"])), ["Innermost."]);
    assert_refused(&read(&deep, &["--attachment", &["1"; 9].join(".")]), "limit_exceeded", "--max-nesting");
}

#[test]
fn entries_that_share_their_bytes_are_refused() {
    let mut archive = zip(&[("a", "Text"), ("b", "Text")]);
    let second = archive.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    archive[second + 42..second + 46].fill(0);
    assert_refused(&read(&archive, &[]), "malformed", "overlap");
}

#[test]
fn a_flood_of_tiny_members_is_refused_before_any_is_read() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for index in 0..100_000 {
        archive.start_file(index.to_string(), stored).unwrap();
        archive.write_all(b"a").unwrap();
    }
    let one = tar(&[("a", b'0', b"a")]);
    let mailbox = "From a@example.org\nFrom: a@example.org\nMIME-Version: 1.0\n\na\n\n".repeat(100_000);
    for flood in [archive.finish().unwrap().into_inner(), gzip(&one[..1024].repeat(1_000)).repeat(100), mailbox.into()]
    {
        let reading = read_in_little_memory(&flood, &[]);
        assert_refused(&reading, "limit_exceeded", "--max-entries");
        assert!(reading["sections"].as_array().is_none_or(Vec::is_empty));
    }
}

#[test]
fn a_member_that_unpacks_past_the_largest_input_fails_alone() {
    let endless = gzip(&vec![b'a'; 1 << 20]).repeat(4_000);
    let archive = zip(&[("a.gz", &endless[..]), ("b", &vec![b'b'; 9 << 20]), ("c", b"Text")]);
    let reading = read_in_little_memory(&archive, &["--max-input", "8MiB"]);
    assert_eq!(listed(&reading, &["number"]), ["1", "1.1 · too_large", "2 · too_large", "3"]);
    assert_eq!(texts(&reading), ["Text"]);
}

#[test]
fn the_limits_count_all_files_together() {
    let pages: Vec<_> = (0..6).map(|index| (format!("{index}.pdf"), pdf(&["One.", &index.to_string()]))).collect();
    let reading = read(&zip(&pages), &["--max-sections", "7"]);
    assert!(
        sections(&reading).len() <= 7 && reading["limitations"].to_string().contains("--max-sections"),
        "{reading}"
    );

    let three = |seed: u8| zip(&["a", "b", "c"].map(|name| (name, [b'a' + seed; 1_000])));
    let nine = zip(&[("1.zip", three(1)), ("2.zip", three(2)), ("3.zip", three(3))]);
    assert_eq!(texts(&read(&nine, &[])).len(), 9);
    for limit in [["--max-entries", "8"], ["--max-expansion", "7kB"], ["--max-output", "7kB"]] {
        let reading = read(&nine, &limit);
        assert!(texts(&reading).len() < 8 && reading["limitations"].to_string().contains(limit[0]), "{reading}");
        assert_eq!(reading["coverage"]["extracted"], "partial");
    }
}
