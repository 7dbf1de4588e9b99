//! A long PDF, whose pages several workers share.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::Value;

use crate::pdf::build::{Pdf, line};
use crate::support::*;

/// It has running heads, a paragraph that goes on over every page, some figures and an attachment.
fn book(pages: usize) -> Vec<u8> {
    let mut pdf = Pdf::default();
    let picture = pdf.picture();
    for page in 1..=pages {
        let figure = if page % 90 == 0 { "q 200 0 0 100 72 300 cm /Im Do Q " } else { "" };
        let prose = [700, 686, 114, 100].map(|y| {
            line(y, &format!("the water at stone {} is deep and it goes all the way round", page * 7 + y as usize))
        });
        pdf.page(line(760, "Moats") + figure + &prose.concat() + &line(30, &page.to_string()), &picture, "");
    }
    let file = pdf.stream("", "Attached words.");
    pdf.catalog = format!("/Names << /EmbeddedFiles << /Names [(a) << /F (a.txt) /EF << /F {file} >> >>] >> >>");
    pdf.bytes()
}

/// Reads with a worker that runs `prelude` in `folder` before it becomes the real one.
fn read_after(prelude: &str, folder: &Path, document: &[u8], args: &[&str]) -> Value {
    let program = folder.join("worker");
    // A shell writes it, so that no thread of this process holds it open for writing when it is run.
    let script = format!("#!/bin/sh\ncd {folder:?}\n{prelude}\nexec {EXECUTABLE:?} worker\n");
    feed(std::process::Command::new("/bin/sh").args(["-c", "cat > $0"]).arg(&program), script.as_bytes());
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    run("read", document, &[&["--format", "json", "--worker", program.to_str().unwrap()], args].concat()).json()
}

/// With how many workers it took.
fn counted(document: &[u8], args: &[&str]) -> (Value, usize) {
    let folder = folder_with(&[]);
    let reading = read_after("echo >> log", folder.path(), document, args);
    (reading, std::fs::read(folder.path().join("log")).unwrap().len())
}

fn has_cores() -> bool {
    std::thread::available_parallelism().unwrap().get() > 1
}

#[test]
fn it_reads_the_same_on_all_cores_as_on_one() {
    let document = book(620);
    // A piece is read by one worker, since it may end at any page.
    let ((shared, many), (alone, few)) = (counted(&document, &[]), counted(&document, &["--max-chars", "9000000"]));
    assert_eq!((few, many > few), (2, has_cores()));
    assert_eq!(
        blocks(&shared).iter().filter_map(|block| block["figure"].as_u64()).collect::<Vec<_>>(),
        [1, 2, 3, 4, 5, 6]
    );
    assert!(shared == alone && texts(&shared).last() == Some(&"Attached words."));
}

#[test]
fn workers_that_disagree_on_its_pages_fail_the_job() {
    let folder = folder_with(&[]);
    std::fs::write(folder.path().join("frames"), wire::encoded(&[wire::ready(), wire::document(501)])).unwrap();
    let prelude = "mkdir first 2>&- || { cat frames; exec cat 3>&1 >/dev/null; }";
    let reply = read_after(prelude, folder.path(), &book(500), &["--attachments", "list"]);
    let message = reply["error"]["message"].as_str().unwrap_or_default();
    assert_eq!(message.contains("two workers disagree"), has_cores(), "{message}");
}
