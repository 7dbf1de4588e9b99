use std::process::{Command, Stdio};

use crate::support::documents::pdf;
use crate::support::*;

/// The error is on standard output as JSON and on standard error as words, and its hint holds `next_step`.
#[track_caller]
fn assert_fails(run: Run, code: &str, status: i32, next_step: &str) {
    let reply = run.json();
    assert_eq!((error_code(&reply), run.status), (code, status), "{reply}");
    assert!(reply["error"]["hint"].as_str().unwrap().contains(next_step), "{reply}");
    assert!(run.stderr.starts_with(&format!("docmoat: {code}: ")), "{}", run.stderr);
}

fn reading(path: &str) -> Command {
    let mut command = docmoat();
    command.args(["read", path, "--format", "json"]);
    command
}

#[test]
fn a_path_that_is_no_file_says_why() {
    assert_fails(feed(&mut reading("/no/such/file.pdf"), b""), "io", 1, "Check the path");
    assert_fails(feed(&mut reading("/"), b""), "bad_request", 2, "--out-dir");
    assert_fails(feed(docmoat().args(["info", "/", "--format", "json"]), b""), "io", 1, "not a folder");
}

#[test]
fn a_path_stays_text_in_the_message() {
    let run = feed(&mut reading("/no/\x1b[2J\nhint: forged"), b"");
    assert!(!run.stderr.contains('\x1b') && run.stderr.lines().count() == 2, "{:?}", run.stderr);
}

#[test]
fn empty_truncated_and_unknown_files_each_have_their_code() {
    assert_fails(feed(&mut reading("-"), b""), "no_text", 3, "right file");
    assert_fails(feed(&mut reading("-"), b" \n\t\n"), "no_text", 3, "right file");
    let document = fixture("samples/sample.docx");
    assert_fails(feed(&mut reading("-"), &document[..document.len() / 2]), "malformed", 3, "again");
    assert_fails(feed(&mut reading("-"), b"Rar!\x1A\x07\0"), "unsupported", 3, "Unpack");
}

#[test]
fn an_endless_pipe_ends_at_the_input_limit() {
    assert_fails(feed(reading("/dev/zero").args(["--max-input", "1MiB"]), b""), "too_large", 4, "--max-input");
}

#[test]
fn a_silent_pipe_ends_at_the_timeout() {
    let mut child = reading("-")
        .args(["--timeout", "0.2"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let _held_open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(4));
    assert_eq!(error_code(&serde_json::from_slice(&output.stdout).unwrap()), "timeout");
}

#[test]
fn each_limit_has_a_flag_and_a_variable_and_is_named_when_crossed() {
    let (pages, package) = (pdf(&["One.", "Two.", "Three."]), fixture("samples/sample.docx"));
    for (document, limit, value, code) in [
        (&pages, "max-input", "100", "too_large"),
        (&pages, "max-output", "40", "limit_exceeded"),
        (&pages, "max-sections", "2", "limit_exceeded"),
        (&package, "max-entries", "2", "limit_exceeded"),
        (&package, "max-expansion", "500", "limit_exceeded"),
        (&package, "max-depth", "2", "limit_exceeded"),
    ] {
        let (flag, variable) = (format!("--{limit}"), format!("DOCMOAT_{}", limit.to_uppercase().replace('-', "_")));
        assert_fails(feed(reading("-").args([&flag, value]), document), code, 4, &flag);
        assert_fails(feed(reading("-").env(variable, value), document), code, 4, &flag);
    }
}

#[test]
fn a_flag_goes_before_the_strict_set() {
    let pages = pdf(&["Words."; 501]);
    assert_eq!(error_code(&read(&pages, &["--limits", "strict"])), "limit_exceeded");
    assert_eq!(sections(&read(&pages, &["--limits", "strict", "--max-sections", "501"])).len(), 501);
}

#[test]
fn a_bad_command_line_is_a_bad_request() {
    for args in [&["--sections", "5-2"][..], &["--max-chars", "0"], &["--timeout", "soon"], &["--password", "secret"]] {
        assert_fails(feed(reading("-").args(args), b"text"), "bad_request", 2, "--help");
    }
}

#[test]
fn no_variable_can_weaken_the_sandbox() {
    let run = feed(reading("-").env("DOCMOAT_WORKER", "/bin/false").env("DOCMOAT_ALLOW_NO_LANDLOCK", "bogus"), b"text");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
}
