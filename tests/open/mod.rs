//! OpenDocument, web pages, books and mail, built here from their markup.

mod books;
mod compound_files;
mod encodings;
mod foreign;
mod frames;
mod mail;
pub mod opendocument;
mod opendocument_package;
mod opendocument_pages;
mod outlook;
mod pages;
mod pages_arranged;
mod pages_as_saved;
mod pages_concealed;
mod pages_main;
mod presentations;

use crate::support::{blocks, limitations, read, texts};

/// `secret` is withheld and reported, comes marked when asked for, and is all that is concealed.
#[track_caller]
fn assert_conceals(document: &[u8], secret: &str) {
    let (withheld, included) = (read(document, &[]), read(document, &["--concealed", "include"]));
    assert!(texts(&withheld).iter().all(|text| !text.contains(secret)), "{withheld}");
    assert!(limitations(&withheld).contains(&"concealed_text_withheld"), "{withheld}");
    let marked = blocks(&included).into_iter().filter_map(|block| block["concealed_text"].as_array()).flatten();
    assert_eq!(marked.map(|text| text.as_str().unwrap().trim()).collect::<Vec<_>>(), [secret], "{included}");
}

#[track_caller]
fn assert_shows(document: &[u8], text: &str) {
    let reading = read(document, &[]);
    assert!(texts(&reading).contains(&text), "{reading}");
    assert!(!limitations(&reading).contains(&"concealed_text_withheld"), "{reading}");
}
