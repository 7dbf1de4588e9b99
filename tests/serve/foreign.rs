//! The routes for Open WebUI and Tika. `tests/clients` runs the real client packages against them.

use serde_json::json;

use crate::support::documents::{docx_of_a_picture, pdf};
use crate::support::server::Server;

const PARTIAL: &str = "Seen.) Tj 3 Tr 0 -20 Td (unseen";

#[test]
fn open_webui_gets_every_page_numbered_from_zero() {
    let pages =
        Server::start(&[]).send("PUT /process", &["X-Filename: %E5%A0%B1%E5%91%8A.pdf"], &pdf(&["Words."; 60])).json();
    assert_eq!(pages.as_array().unwrap().len(), 60);
    assert_eq!((&pages[0]["metadata"]["page"], &pages[59]["metadata"]["page"]), (&json!(0), &json!(59)));
    assert_eq!(pages[59]["page_content"].as_str().unwrap().trim(), "Words.");
}

#[test]
fn each_version_of_tika_has_its_own_key() {
    let (server, document) = (Server::start(&[]), pdf(&["Words."]));
    let three = server.send("PUT /tika/text", &[], &document).json();
    assert_eq!((&three["X-TIKA:content"], &three["Content-Type"]), (&json!("Words.\n"), &json!("application/pdf")));
    for route in ["PUT /tika/json/md", "PUT /tika/json/text"] {
        assert_eq!(server.send(route, &["X-Tika-Unknown: 1"], &document).json()["tk:content"], "Words.\n");
    }
}

#[test]
fn a_partial_read_says_so_in_the_content_and_the_metadata() {
    let (server, document) = (Server::start(&[]), pdf(&[PARTIAL]));
    let tika = server.send("PUT /tika/text", &[], &document).json();
    assert_eq!(
        (&tika["docmoat:extracted"], &tika["docmoat:limitations"]),
        (&json!("partial"), &json!(["concealed_text_withheld"]))
    );
    let page = &server.send("PUT /process", &[], &document).json()[0];
    assert_eq!(page["metadata"]["extracted"], "partial");
    for content in [&tika["X-TIKA:content"], &page["page_content"]].map(|content| content.as_str().unwrap()) {
        assert!(
            content.starts_with("Seen.") && content.contains("withheld") && !content.contains("unseen"),
            "{content}"
        );
    }
}

#[test]
fn xhtml_has_one_flat_div_for_each_page_which_text_cannot_close() {
    let reply = Server::start(&[]).send("PUT /rmeta/xml", &[], &pdf(&["</div><script>&", "", "Three."])).json();
    let xhtml = reply[0]["X-TIKA:content"].as_str().unwrap();
    assert_eq!(["<div", "<div class=\"page\">", "</div>"].map(|tag| xhtml.matches(tag).count()), [3; 3]);
    assert!(xhtml.contains("&lt;/div&gt;&lt;script&gt;&amp;"), "{xhtml}");
}

#[test]
fn a_failure_is_in_the_status_line_and_has_a_body_only_where_the_client_shows_one() {
    let server = Server::start(&[]);
    let tika = server.send("PUT /rmeta/text", &[], b"\0\x01");
    assert!(tika.head.starts_with("HTTP/1.1 415 unsupported") && tika.body.is_empty(), "{}", tika.head);
    assert_eq!(server.send("PUT /process", &[], b"\0\x01").json()["error"]["code"], "unsupported");
}

#[test]
fn a_document_with_no_text_succeeds_with_the_note() {
    let server = Server::start(&[]);
    let blank = server.send("PUT /tika/text", &[], &pdf(&[""])).json();
    assert_eq!((&blank["X-TIKA:content"], &blank["docmoat:limitations"]), (&json!(""), &json!(["no_text"])));
    assert_eq!(blank["docmoat:extracted"], "complete");
    let picture = server.send("PUT /tika", &[], &docx_of_a_picture());
    assert_eq!((picture.status, picture.header("x-docmoat-extracted")), (200, Some("partial")));
    assert!(picture.text().starts_with("(docmoat: ") && picture.text().contains("A picture was not read"));
    assert_eq!(server.send("PUT /process", &[], b"").json()[0]["metadata"]["limitations"], "no_text");
    assert_eq!(server.post("/v1/read", b"").refusal(), (422, "no_text"));
}

#[test]
fn no_file_gets_a_status_that_ends_an_index_run() {
    let server = Server::start(&["--max-input", "2kB", "--max-sections", "1"]);
    assert_eq!(server.send("PUT /tika", &[], &[b'a'; 3_000]).refusal(), (422, "too_large"));
    assert_eq!(server.send("PUT /tika", &[], &pdf(&["One.", "Two."])).refusal(), (422, "limit_exceeded"));
    assert_eq!(server.send("PUT /tika", &["Content-Type: text/plain; charset=x-odd"], b"a").status, 422);
    assert_eq!(server.send("PUT /process", &[], &[b'a'; 3_000]).refusal(), (413, "too_large"));
}

#[test]
fn a_charset_that_declares_nothing_is_passed_over() {
    let server = Server::start(&[]);
    for charset in ["binary", "unknown-8bit", "\"US-ASCII\""] {
        let reply =
            server.send("PUT /tika", &[&format!("Content-Type: text/plain; charset={charset}")], "é".as_bytes());
        assert_eq!(reply.text(), "é\n");
    }
}

#[test]
fn a_handler_gives_its_raw_body_unless_json_is_asked_for() {
    let server = Server::start(&[]);
    let send = |route: &str, accept: &str| {
        server.send(&format!("PUT {route}"), &["Content-Type: text/markdown", accept], b"# Title")
    };
    for (route, media_type, content) in [
        ("/tika/html", "text/html", "<h1>Title</h1>"),
        ("/tika/xml", "text/xml", "<h1>Title</h1>"),
        ("/tika/md", "text/markdown", "# Title"),
    ] {
        let raw = send(route, "Accept: */*");
        assert!(raw.header("content-type").unwrap().starts_with(media_type) && raw.text().contains(content));
        assert_eq!(send(route, "Accept: application/json").json()["X-TIKA:content"], raw.text());
    }
}

#[test]
fn the_main_text_has_no_running_heads() {
    let (server, document) = (Server::start(&[]), br"{\rtf1{\header Head\par}Body\par}");
    assert!(server.send("PUT /tika", &[], document).text().contains("Head"));
    assert_eq!(server.send("PUT /tika/main", &[], document).text(), "Body\n");
}

#[test]
fn one_field_of_the_metadata_comes_alone() {
    let (server, document) = (Server::start(&[]), pdf(&["One.", "Two."]));
    assert_eq!(server.send("PUT /meta/Content-Type", &["Accept: text/plain"], &document).text(), "application/pdf");
    assert_eq!(server.send("PUT /meta/xmpTPg%3ANPages", &[], &document).json(), json!({"xmpTPg:NPages": "2"}));
    let missing = server.send("PUT /meta/dc:title", &[], &document);
    assert_eq!((missing.status, missing.text()), (404, ""));
}

#[test]
fn a_write_limit_cuts_the_content_and_says_so() {
    let (server, document) = (Server::start(&[]), pdf(&["Some words on a page."; 9]));
    let read =
        |limit: &str| server.send("PUT /rmeta/text", &[&format!("writeLimit: {limit}")], &document).json()[0].take();
    let (cut, whole) = (read("50"), read("-1"));
    let content = cut["X-TIKA:content"].as_str().unwrap().trim_end();
    assert!(
        (45..=50).contains(&content.len()) && whole["X-TIKA:content"].as_str().unwrap().starts_with(content),
        "{cut}"
    );
    assert_eq!(
        (&cut["X-TIKA:EXCEPTION:write_limit_reached"], &cut["docmoat:extracted"]),
        (&json!("true"), &json!("partial"))
    );
    assert_eq!((read("9999"), &whole["docmoat:extracted"]), (whole.clone(), &json!("complete")));
}

#[test]
fn a_route_that_stays_out_has_no_body_to_take_for_a_result() {
    let server = Server::start(&[]);
    for request in ["PUT /language/string", "PUT /unpack/all", "PUT /translate/all/x/de", "GET /parsers", "GET /rmeta"]
    {
        let reply = server.send(request, &[], b"");
        assert!(matches!(reply.refusal(), (404 | 405, "bad_request")) && reply.body.is_empty(), "{request}");
    }
}
