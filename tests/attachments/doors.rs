//! Search, `info`, `render`, folders, the cache and Tika's routes all reach into attachments.

use serde_json::json;

use super::listed;
use crate::support::documents::{nested, pdf};
use crate::support::server::Server;
use crate::support::*;

#[test]
fn a_match_leads_to_its_place_within_an_attachment() {
    let found = run("search", &nested(), &["NEEDLE", "--format", "json"]).json();
    let only = &found["matches"][0];
    assert_eq!([&only["anchor"], &only["attachment"]], ["attachment 1.2.1 page 2", "1.2.1"]);
    assert_eq!(texts(&read(&nested(), &["--cursor", only["cursor"].as_str().unwrap()])), ["A needle.", "Last."]);
}

#[test]
fn info_lists_the_whole_tree() {
    let expected = ["1 · zip", "1.1 · encrypted", "1.2 · zip", "1.2.1 · pdf", "1.3 · txt"];
    assert_eq!(listed(&info(&nested()), &["number", "format"]), expected);
}

#[test]
fn a_page_of_an_attachment_is_drawn() {
    let draw = |document: &[u8], args: &[&str]| {
        let file = file_with(document);
        docmoat().arg("render").arg(file.path()).args(["--page", "2", "-o", "-"]).args(args).output().unwrap().stdout
    };
    let image = draw(&nested(), &["--attachment", "1.2.1"]);
    assert!(image.starts_with(b"\x89PNG") && image == draw(&pdf(&["Hay.", "A needle."]), &[]));
}

#[test]
fn a_folder_of_readings_has_one_file_for_each_document_whatever_its_members_are_called() {
    let folder = folder_with(&[("in/a.zip", &zip(&[("../../escaped.txt", "Text"), ("/b.txt", "More")]))]);
    let status =
        docmoat().current_dir(folder.path()).args(["read", "in/a.zip", "--out-dir", "out"]).output().unwrap().status;
    let names = |path: &str| {
        std::fs::read_dir(folder.path().join(path)).unwrap().map(|it| it.unwrap().path()).collect::<Vec<_>>()
    };
    assert!(status.success() && names("").len() == 2 && names("out").len() == 1);
    assert!(std::fs::read_to_string(&names("out")[0]).unwrap().contains("More"));
}

#[test]
fn tikas_clients_get_all_the_text_and_an_entry_for_each_attachment() {
    let server = Server::start(&[]);
    for route in ["PUT /tika", "PUT /process"] {
        let reply = server.send(route, &["Accept: text/plain"], &nested());
        assert!(["Hello.", "A needle.", "Last."].iter().all(|text| reply.text().contains(text)), "{}", reply.text());
    }
    let entries = server.send("PUT /rmeta/text", &[], &nested()).json();
    let column =
        |key: &str| entries.as_array().unwrap().iter().map(|own| own[key].as_str().unwrap_or("")).collect::<Vec<_>>();
    let paths =
        ["", "/all.zip", "/all.zip/locked.pdf", "/all.zip/bids.zip", "/all.zip/bids.zip/bid.pdf", "/all.zip/note.txt"];
    assert_eq!(column("X-TIKA:embedded_resource_path"), paths);
    assert_eq!(column("X-TIKA:embedded_depth"), ["0", "1", "2", "2", "3", "2"]);
    let holds = |key, words| column(key).iter().map(|text| text.contains(words)).collect::<Vec<_>>();
    assert_eq!(holds("X-TIKA:content", "needle"), [false, false, false, false, true, false]);
    assert_eq!(holds("X-TIKA:EXCEPTION:embedded_exception", "password"), [false, false, true, false, false, false]);
    assert_eq!(
        [&entries[0]["Message-To"], &entries[0]["Message-Cc"]],
        [&json!(["n@example.org", "s@example.org"]), &json!("k@example.org")]
    );

    let skipped = server.send("PUT /tika", &["Accept: text/plain", "X-Tika-Skip-Embedded: true"], &nested());
    assert!(skipped.text().contains("Hello.") && !skipped.text().contains("needle"));
    assert_eq!(
        server.send("PUT /rmeta", &["X-Tika-Skip-Embedded: true"], &nested()).json().as_array().unwrap().len(),
        1
    );
    assert_eq!(server.send("PUT /unpack", &[], &nested()).status, 404);
}

#[test]
fn the_audit_line_counts_attachments_and_names_none() {
    let server = Server::start(&[]);
    server.post("/v1/read?whole=true", &nested());
    let line = server.event("job");
    assert_eq!([&line["attachments"], &line["attachment_errors"]], [&json!(5), &json!({ "encrypted": 1 })]);
    assert!(!line.to_string().contains("bid"));
}
