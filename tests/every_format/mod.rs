//! The same content reads the same, whichever format holds it.

mod content;
mod equations;
mod inline;
mod looks;
mod running_heads;
mod tables;

use crate::support::{described, limitations, markdown, read};

/// Each block as the values of `keys`, and then the limitations.
#[track_caller]
fn assert_all_read_as(files: &[Vec<u8>], keys: &[&str], expected: &[&str]) {
    for file in files {
        let reading = read(file, &[]);
        let mut lines = described(&reading, keys);
        lines.extend(limitations(&reading).into_iter().map(String::from));
        assert_eq!(lines, expected, "{}", reading["document"]["format"]);
    }
}

#[track_caller]
fn assert_all_show(files: &[Vec<u8>], expected: &str) {
    for file in files {
        assert!(markdown(file).contains(expected), "{}: {}", read(file, &[])["document"]["format"], markdown(file));
    }
}
