//! `docmoat FILE`, and `-o`.

use std::fs;
use std::path::Path;

use crate::support::server::Server;
use crate::support::*;

fn within(folder: &Path, args: &[&str]) -> Run {
    feed(docmoat().current_dir(folder).args(args), b"piped")
}

#[test]
fn a_file_with_no_command_is_read() {
    let folder = folder_with(&[("a.txt", b"one"), ("notes", b"two"), ("info", b"three")]);
    let stdout = |args: &[&str]| within(folder.path(), args).stdout;
    assert_eq!(stdout(&["a.txt"]), stdout(&["read", "a.txt"]));
    assert_eq!(stdout(&["notes", "--bare"]), "two\n");
    assert_eq!(stdout(&["--bare", "a.txt"]), "one\n");
    assert_eq!(stdout(&["-", "--bare"]), "piped\n");
    assert_eq!(
        stdout(&["info", "a.txt"]),
        within(Path::new("/"), &["info", &format!("{}/a.txt", folder.path().display())]).stdout
    );
}

#[test]
fn a_missing_file_and_a_mistyped_command_each_get_their_own_advice() {
    let folder = folder_with(&[]);
    assert!(within(folder.path(), &["report.pdf"]).stderr.contains("Check the path"));
    assert!(within(folder.path(), &["serach", "a.txt"]).stderr.contains("'search'"));
    assert!(within(folder.path(), &["--help"]).stdout.contains("Commands:"));
}

#[test]
fn the_output_file_holds_the_format_that_its_name_or_a_flag_asks_for() {
    let (folder, server) = (folder_with(&[("a.md", b"# One")]), Server::start(&[]));
    for (name, flags, format) in [
        ("b.md", &[][..], "markdown"),
        ("b.JSON", &[], "json"),
        ("b.txt", &[], "text"),
        ("b.txt", &["--format", "markdown"], "markdown"),
        ("c.txt", &["--server", &server.address], "text"),
    ] {
        let done = within(folder.path(), &[&["a.md", "-o", name], flags].concat());
        assert_eq!((done.status, &*done.stdout), (0, ""), "{}", done.stderr);
        let expected = within(folder.path(), &["read", "a.md", "--format", format]).stdout;
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), expected, "{name}");
    }
}

#[test]
fn a_failure_leaves_the_output_file_alone_and_the_document_is_never_replaced() {
    let long = "words\n".repeat(100_000);
    let folder = folder_with(&[("long.txt", long.as_bytes()), ("old.md", b"old")]);
    for name in ["old.md", "new.md"] {
        assert_eq!(within(folder.path(), &["long.txt", "-o", name, "--max-output", "200kB"]).status, 4);
    }
    assert_eq!(within(folder.path(), &["old.md", "-o", "./old.md"]).status, 2);
    assert!(within(folder.path(), &["old.md", "-o", "no/folder.md"]).stderr.contains("Check -o"));
    assert_eq!(fs::read(folder.path().join("old.md")).unwrap(), b"old");
    assert!(!folder.path().join("new.md").exists());
}

#[test]
fn the_chunks_of_good_files_are_kept_beside_a_bad_one() {
    let folder = folder_with(&[("in/a.txt", b"one"), ("in/bad.pdf", b"\0")]);
    assert_eq!(within(folder.path(), &["chunk", "in", "-o", "all.jsonl"]).status, 3);
    assert!(fs::read_to_string(folder.path().join("all.jsonl")).unwrap().contains(r#""text":"one""#));
}
