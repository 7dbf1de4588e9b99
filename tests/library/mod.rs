//! The Rust API, as a gateway that embeds the supervisor uses it.

use std::fmt::Debug;
use std::num::NonZero;

use docmoat_supervisor::{ErrorCode, Extracted, Images, Limitation, Options, Paging, Reader, Searching, Settings};
use serde::de::DeserializeOwned;

use crate::support;
use crate::support::documents::{pdf, samples};

fn reader() -> Reader {
    Reader::new(support::settings())
}

/// Compares `value` with the JSON that the command line prints, but for advice, which each gives in its own words.
fn assert_printed<T>(mut value: T, notes: fn(&mut T) -> &mut [Limitation], document: &[u8], args: &[&str])
where
    T: DeserializeOwned + PartialEq + Debug,
{
    let json = support::run(args[0], document, &[&args[1..], &["--format", "json"]].concat()).stdout;
    let mut printed: T = serde_json::from_str(&json).unwrap_or_else(|error| panic!("{error}: {json}"));
    for note in notes(&mut value).iter_mut().chain(notes(&mut printed)) {
        note.message.truncate(note.message.find('.').unwrap());
    }
    assert_eq!(value, printed);
}

#[tokio::test]
async fn the_values_of_every_sample_equal_its_json() {
    let (reader, mut piece) = (reader(), Paging::default());
    piece.max_chars = NonZero::new(10);
    piece.images = Images::All;
    for (name, document) in samples() {
        let mut options = Options::default();
        options.name = Some(name.clone());
        let whole = reader.read(document.clone(), &options, &Paging::default()).await.unwrap();
        assert_printed(whole, |it| &mut it.limitations, &document, &["read", "--name", &name]);
        let first = reader.read(document.clone(), &options, &piece).await.unwrap();
        assert_printed(
            first,
            |it| &mut it.limitations,
            &document,
            &["read", "--name", &name, "--max-chars=10", "--images=all"],
        );
        let info = reader.info(document.clone(), &options).await.unwrap();
        assert_printed(info, |it| &mut it.limitations, &document, &["info", "--name", &name]);
        let findings = reader.search(document.clone(), "moat", &options, &Searching::default()).await.unwrap();
        assert_printed(findings, |it| &mut it.limitations, &document, &["search", "moat", "--name", &name]);
    }
}

#[tokio::test]
async fn values_that_outgrow_their_frames_are_held_to_the_output_limit() {
    let (document, mut settings) = ("a\n".repeat(2_000), support::settings());
    settings.limits.max_output = 60_000;
    let (reader, options, paging) = (Reader::new(settings), Options::default(), Paging::default());
    reader.markdown(document.clone(), &options, &paging).await.unwrap();
    let error = reader.read(document, &options, &paging).await.unwrap_err();
    assert!(error.code == ErrorCode::LimitExceeded && error.hint.contains("Limits::max_output"), "{error}");
}

#[tokio::test]
async fn a_search_and_a_paged_read_share_their_cursors() {
    let (reader, document, options) = (reader(), pdf(&["Hay.", "A needle.", "More hay."]), Options::default());
    reader.check().await.unwrap();
    let findings = reader.search(document.clone(), "needle", &options, &Searching::default()).await.unwrap();
    let mut paging = Paging::default();
    paging.cursor = Some(findings.matches[0].cursor.clone());
    paging.max_blocks = NonZero::new(1);
    let piece = reader.markdown(document.clone(), &options, &paging).await.unwrap();
    assert!(piece.text.contains("```untrusted-document\n\n[[page 2]]\n\nA needle.\n```"), "{}", piece.text);
    assert_eq!(piece.extracted, Extracted::Unknown);
    paging.cursor = piece.next_cursor;
    assert_eq!(reader.read(document, &options, &paging).await.unwrap().sections[0].blocks[0].text, "More hay.");
}

#[tokio::test]
async fn more_jobs_than_workers_wait_their_turn_and_keep_apart() {
    let mut settings = support::settings();
    settings.workers = 2;
    let (reader, mut jobs) = (Reader::new(settings), tokio::task::JoinSet::new());
    for number in 0..24 {
        let reader = reader.clone();
        jobs.spawn(async move {
            let text = format!("document {number}");
            let reading = reader.read(text.clone(), &Options::default(), &Paging::default()).await.unwrap();
            reading.sections[0].blocks[0].text == text
        });
    }
    assert_eq!(jobs.join_all().await, [true; 24]);
}

#[tokio::test]
async fn failures_have_their_codes() {
    let unsupported = reader().info(*b"\0\x01", &Options::default()).await.unwrap_err();
    assert_eq!(unsupported.code, ErrorCode::Unsupported);
    let missing = Reader::new(Settings::new("/no/such/docmoat")).check().await.unwrap_err();
    assert!(missing.code == ErrorCode::Io && missing.hint.contains("path"), "{missing}");
}
