use std::fs;

use serde_json::{Value, json};

use crate::support::documents::pdf;
use crate::support::*;

fn inbox() -> tempfile::TempDir {
    let folder = folder_with(&[
        ("in/a.txt", b"First."),
        ("in/broken.pdf", b"%PDF-1.4 and no more"),
        ("in/deep/er/a.pdf", &pdf(&["Second."])),
        ("in/.git/config", b"Never."),
        ("in/~$a.docx", b"Never."),
        ("outside.txt", b"Never."),
    ]);
    std::os::unix::fs::symlink("../outside.txt", folder.path().join("in/link.txt")).unwrap();
    std::os::unix::fs::symlink("..", folder.path().join("in/deep/loop")).unwrap();
    folder
}

#[test]
fn a_folder_is_read_into_one_of_the_same_shape_and_its_outputs_are_not_read_again() {
    let folder = inbox();
    for _ in 0..2 {
        let args = ["read", "in", "--out-dir", "in/out", "--overwrite", "--format", "json"];
        let listing = feed(docmoat().current_dir(&folder).args(args), b"").json();
        let outputs: Vec<&Value> = listing["files"].as_array().unwrap().iter().map(|file| &file["output"]).collect();
        assert_eq!(json!(outputs), json!(["in/out/a.txt.json", null, "in/out/deep/er/a.pdf.json"]));
    }
    assert!(fs::read_to_string(folder.path().join("in/out/deep/er/a.pdf.json")).unwrap().contains("Second."));
}

#[test]
fn the_chunks_of_a_folder_name_their_files_and_a_bad_file_stops_no_other() {
    let folder = inbox();
    let run = feed(docmoat().current_dir(&folder).args(["chunk", "in"]), b"");
    let chunks = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let found: Vec<Value> = chunks.map(|chunk| json!([chunk["file"], chunk["text"]])).collect();
    assert_eq!(found, [json!(["in/a.txt", "First."]), json!(["in/deep/er/a.pdf", "Second."])]);
    assert!(run.status != 0 && run.stderr.contains("broken.pdf") && run.stderr.contains("2 of 3"), "{}", run.stderr);
}

#[test]
fn an_empty_folder_is_an_error() {
    let run = feed(docmoat().arg("chunk").arg(folder_with(&[]).path()), b"");
    assert!(run.status != 0 && run.stderr.contains("no file"), "{}", run.stderr);
}
