//! A long PDF, whose pages several workers share.

use std::os::unix::fs::PermissionsExt;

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

/// With how many workers it took.
fn counted(document: &[u8], args: &[&str]) -> (Value, usize) {
    let folder = folder_with(&[]);
    let (program, log) = (folder.path().join("worker"), folder.path().join("log"));
    // A shell writes it, so that no thread of this process holds it open for writing when it is run.
    let script = format!("#!/bin/sh\necho >> {log:?}\nexec {EXECUTABLE:?} worker\n");
    feed(std::process::Command::new("/bin/sh").args(["-c", "cat > $0"]).arg(&program), script.as_bytes());
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    let reading = read(document, &[&["--worker", program.to_str().unwrap()], args].concat());
    (reading, std::fs::read(log).unwrap().len())
}

#[test]
fn it_reads_the_same_on_all_cores_as_on_one() {
    let (document, has_cores) = (book(620), std::thread::available_parallelism().unwrap().get() > 1);
    // A piece is read by one worker, since it may end at any page.
    let ((shared, many), (alone, few)) = (counted(&document, &[]), counted(&document, &["--max-chars", "9000000"]));
    assert_eq!((few, many > few), (2, has_cores));
    assert_eq!(
        blocks(&shared).iter().filter_map(|block| block["figure"].as_u64()).collect::<Vec<_>>(),
        [1, 2, 3, 4, 5, 6]
    );
    assert!(shared == alone && texts(&shared).last() == Some(&"Attached words."));
}
