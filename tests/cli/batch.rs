use std::fs;
use std::path::Path;

use crate::support::documents::pdf;
use crate::support::server::Server;
use crate::support::*;

fn batch(folder: &Path, args: &[&str]) -> Run {
    feed(docmoat().current_dir(folder).args(["read", "--out-dir"]).args(args), b"")
}

fn outputs(folder: &Path) -> Vec<(String, String)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut outputs: Vec<_> =
        entries.map(|it| (it.file_name().into_string().unwrap(), fs::read_to_string(it.path()).unwrap())).collect();
    outputs.sort();
    outputs
}

#[test]
fn one_bad_file_fails_alone_and_leaves_no_output() {
    let partial = pdf(&["Seen.) Tj 3 Tr 0 -20 Td (unseen"]);
    let long = "words\n".repeat(100_000);
    let folder =
        folder_with(&[("a.txt", b"one"), ("bad.pdf", b"\0"), ("c.pdf", &partial), ("long.txt", long.as_bytes())]);
    let done =
        batch(folder.path(), &["out", "a.txt", "bad.pdf", "missing.txt", "c.pdf", "long.txt", "--max-output", "200kB"]);
    assert_eq!(done.status, 3);
    assert!(done.stderr.contains("Files read: 2 of 5. In part: 1."), "{}", done.stderr);
    assert!(done.stderr.contains("\"bad.pdf\": unsupported") && done.stdout.contains("\"out/c.pdf.md\" (partial)"));
    let alone = |name: &str, bytes: &[u8]| (format!("{name}.md"), run("read", bytes, &["--name", name]).stdout);
    assert_eq!(outputs(&folder.path().join("out")), [alone("a.txt", b"one"), alone("c.pdf", &partial)]);
}

#[test]
fn outputs_never_collide() {
    let folder = folder_with(&[("x/a", b"1"), ("y/a", b"2"), ("z/A", b"3"), ("a-2", b"4")]);
    let done = batch(folder.path(), &["out", "x/a", "y/a", "z/A", "a-2", "--bare"]);
    assert_eq!(done.status, 0, "{}", done.stderr);
    let expected = [("A-3.md", "3\n"), ("a-2-2.md", "4\n"), ("a-2.md", "2\n"), ("a.md", "1\n")];
    assert_eq!(outputs(&folder.path().join("out")), expected.map(|(name, text)| (name.into(), text.into())));
}

#[test]
fn an_output_is_replaced_only_on_request_and_an_input_never() {
    let folder = folder_with(&[("a", b"new"), ("a.md", b"old"), ("b", b"other"), ("b.md", b"input")]);
    let content = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let refused = batch(folder.path(), &[".", "a", "--bare"]);
    assert!(refused.status == 1 && refused.stderr.contains("--overwrite") && content("a.md") == "old");
    assert_eq!(batch(folder.path(), &[".", "a", "b", "b.md", "--bare", "--overwrite"]).status, 0);
    assert_eq!(["a.md", "b.md", "b-2.md", "b.md.md"].map(content), ["new\n", "input", "other\n", "input\n"]);
}

#[test]
fn an_output_that_cannot_be_made_names_the_cause() {
    let long = "n".repeat(254);
    let folder = folder_with(&[("a", b"one"), (&long, b"two")]);
    for (args, cause) in [(["a", "a"], "is not a folder"), (["out", &long], "a shorter name")] {
        let refused = batch(folder.path(), &args);
        assert!(refused.status == 1 && refused.stderr.contains(cause), "{}", refused.stderr);
    }
}

#[test]
fn json_lists_each_file_and_a_busy_server_is_waited_for() {
    let names: Vec<String> = (0..12).map(|number| format!("{number}.txt")).collect();
    let folder = folder_with(&names.iter().map(|name| (name.as_str(), name.as_bytes())).collect::<Vec<_>>());
    let server = Server::start(&["--workers", "1"]);
    let flags = ["out", "--format", "json", "--workers", "4", "--server", &server.address];
    let listed =
        batch(folder.path(), &flags.into_iter().chain(names.iter().map(String::as_str)).collect::<Vec<_>>()).json();
    for (index, name) in names.iter().enumerate() {
        let output = fs::read(folder.path().join(listed["files"][index]["output"].as_str().unwrap())).unwrap();
        assert_eq!(texts(&serde_json::from_slice(&output).unwrap()), [name]);
    }
}

#[test]
fn several_files_need_a_folder() {
    let run = feed(docmoat().args(["read", "a", "b"]), b"");
    assert!(run.status == 2 && run.stderr.contains("--out-dir"));
}

#[test]
fn an_output_that_a_budget_cut_short_counts_as_partial() {
    let folder = folder_with(&[("a", b"one\ntwo"), ("b", b"one")]);
    let done = batch(folder.path(), &["out", "a", "b", "--max-blocks", "1"]);
    assert!(done.stderr.contains("Files read: 2 of 2. In part: 1."), "{}", done.stderr);
}
