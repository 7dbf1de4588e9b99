use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::Session;
use crate::support::{fixture_path, folder_with};

type LabelAndSize = (String, (u32, u32));

/// The reply's text and its images.
fn read(session: &mut Session, arguments: Value) -> (String, Vec<LabelAndSize>) {
    let result = session.request("tools/call", json!({ "name": "read_document", "arguments": arguments }));
    let (text, images) = result["content"].as_array().unwrap().split_first().unwrap();
    let image = |pair: &[Value]| {
        assert_eq!((&pair[1]["type"], &pair[1]["mimeType"]), (&json!("image"), &json!("image/jpeg")));
        let image = image::load_from_memory(&STANDARD.decode(pair[1]["data"].as_str().unwrap()).unwrap()).unwrap();
        (pair[0]["text"].as_str().unwrap().to_owned(), (image.width(), image.height()))
    };
    (text["text"].as_str().unwrap().to_owned(), images.chunks(2).map(image).collect())
}

#[test]
fn a_photo_comes_as_a_labelled_image_with_text_that_stands_alone() {
    let mut session = Session::start(&fixture_path("pictures"), &[]);
    let (text, images) = read(&mut session, json!({ "path": "camera.heic" }));
    assert_eq!(images, [("image 1".into(), (48, 32))]);
    assert!(text.contains("48 x 32 pixels") && text.contains("its text was not read") && !text.contains("latitude"));
    let (text, images) =
        read(&mut session, json!({ "path": "camera.heic", "include_location": true, "images": "off" }));
    assert!(images.is_empty() && text.contains("latitude 51.51, longitude -0.075"), "{text}");
}

#[test]
fn a_page_of_text_is_shown_only_on_request() {
    let mut session = Session::start(&fixture_path("samples"), &[]);
    assert_eq!(read(&mut session, json!({ "path": "sample.pdf" })).1, []);
    assert_eq!(read(&mut session, json!({ "path": "sample.pdf", "images": "all" })).1.len(), 2);
    for region in [json!("72,100,100,50"), json!([72, 100, 100, 50])] {
        let (text, images) = read(&mut session, json!({ "path": "sample.pdf", "pages": 2, "region": region }));
        assert!(images == [("page 2".into(), (800, 400))] && text.contains("Measurements"), "{text}");
    }
    let refusal = session.call("read_document", json!({ "path": "sample.docx", "region": "0,0,9,9" }));
    assert!(refusal.unwrap_err().contains("only PDF pages and pictures"));
}

#[test]
fn long_link_targets_end_a_reply_too() {
    let link = |number| format!("<a href='https://example.org/{number}/{}'>link{number}</a> ", "a".repeat(30_000));
    let page = format!("<!doctype html><p>{}", (0..100).map(link).collect::<String>());
    let folder = folder_with(&[("links.html", page.as_bytes())]);
    let (mut session, mut cursor, mut links) = (Session::start(folder.path(), &[]), String::new(), BTreeSet::new());
    loop {
        let text = session.call("read_document", json!({ "path": "links.html", "cursor": cursor })).unwrap();
        assert!(text.len() < 900_000);
        // A link that is cut in two is in both replies.
        links.extend(text.split("example.org/").skip(1).map(|rest| rest.split('/').next().unwrap().to_owned()));
        let Some((_, rest)) = text.split_once("cursor=") else { break };
        cursor = rest.split(' ').next().unwrap().into();
    }
    assert_eq!(links.len(), 100);
}

#[test]
fn a_figure_comes_as_an_image_on_request() {
    let picture = STANDARD.encode(crate::support::fixture("samples/sample.png"));
    let page = format!("<!doctype html><p>Plan<img src='data:image/png;base64,{picture}'>");
    let folder = folder_with(&[("plan.html", page.as_bytes())]);
    let mut session = Session::start(folder.path(), &[]);
    let (text, images) = read(&mut session, json!({ "path": "plan.html" }));
    assert!(images.is_empty() && text.contains("[[figure 1]]") && text.contains("figure=N"), "{text}");
    let result = session
        .request("tools/call", json!({ "name": "read_document", "arguments": { "path": "plan.html", "figure": 1 } }));
    let image =
        image::load_from_memory(&STANDARD.decode(result["content"][1]["data"].as_str().unwrap()).unwrap()).unwrap();
    assert_eq!((image.width(), image.height()), (176, 32));
}
