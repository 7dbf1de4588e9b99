use std::io::Write;

use serde_json::json;

use crate::support::documents::{pdf, table};
use crate::support::server::Server;
use crate::support::*;

#[test]
fn each_route_gives_what_the_command_line_does() {
    let (server, document) = (Server::start(&[]), pdf(&["One.", "Two."]));
    assert_eq!(server.post("/v1/read", &document).json(), read(&document, &[]));
    assert_eq!(server.post("/v1/read?pages=2", &document).json(), read(&document, &["--pages", "2"]));
    assert_eq!(server.post("/v1/info", &document).json(), info(&document));
    let findings = run("search", &document, &["two", "--format", "json"]).json();
    assert_eq!(server.post("/v1/search?q=two", &document).json(), findings);
    let markdown = server.post("/v1/read?format=markdown&fence=true", &document);
    assert_eq!(markdown.text(), run("read", &document, &["--fence"]).stdout);
    assert_eq!(markdown.header("content-type"), Some("text/markdown; charset=utf-8"));
    assert_eq!(markdown.header("x-docmoat-extracted"), Some("complete"));
}

#[test]
fn one_reply_has_default_budgets_which_a_request_can_raise() {
    let server = Server::start(&[]);
    let (rows, words, pages) = (table(500), "words ".repeat(5_000), pdf(&["Page."; 60]));
    let first = server.post("/v1/read?name=a.csv", &rows);
    assert_eq!(blocks(&first.json()).len(), 200);
    assert_eq!(first.header("x-docmoat-next-cursor"), first.json()["next_cursor"].as_str());
    assert!((15_000..=16_000).contains(&texts(&server.post("/v1/read", words.as_bytes()).json()).concat().len()));
    assert_eq!(sections(&server.post("/v1/read", &pages).json()).len(), 50);
    assert_eq!(blocks(&server.post("/v1/read?name=a.csv&max_blocks=300", &rows).json()).len(), 300);
    assert_eq!(blocks(&server.post("/v1/read?name=a.csv&whole=true", &rows).json()).len(), 501);
}

#[test]
fn a_request_can_lower_a_limit_and_never_raise_one() {
    let (server, two, three) = (Server::start(&["--max-sections", "2"]), pdf(&["A."; 2]), pdf(&["A."; 3]));
    assert_eq!(server.post("/v1/read?max_memory=300MiB", &two).status, 200);
    assert_eq!(server.post("/v1/read?max_sections=1", &two).refusal(), (413, "limit_exceeded"));
    assert_eq!(server.post("/v1/read?max_sections=9&limits=default", &three).refusal(), (413, "limit_exceeded"));
}

#[test]
fn each_failure_has_its_status_and_a_hint() {
    let (server, document) = (Server::start(&["--max-input", "4KiB"]), pdf(&["One.", "Two."]));
    let cursor = server.post("/v1/read?max_blocks=1", &document).json()["next_cursor"].as_str().unwrap().to_owned();
    for (target, body, expected) in [
        ("/v1/read", &b"\0\x01\x02"[..], (415, "unsupported")),
        ("/v1/read", b"", (422, "no_text")),
        ("/v1/read?pages=3", &document, (422, "out_of_range")),
        (&format!("/v1/read?cursor={cursor}"), b"other bytes", (409, "stale_cursor")),
        ("/v1/read", &[b'a'; 5_000], (413, "too_large")),
        ("/v1/read?max_chars=many", b"a", (400, "bad_request")),
        ("/v1/read?worker=/bin/true", b"a", (400, "bad_request")),
        ("/v1/read?allow_no_landlock=true", b"a", (400, "bad_request")),
        ("/v1/read?password_file=a", b"a", (400, "bad_request")),
        ("/v1/search", b"a", (400, "bad_request")),
        ("/v1/nothing", b"a", (404, "bad_request")),
        ("/healthz", b"", (405, "bad_request")),
    ] {
        let reply = server.post(target, body);
        assert_eq!(reply.refusal(), expected, "{target}");
        assert!(!reply.json()["error"]["hint"].as_str().unwrap().is_empty());
    }
}

#[test]
fn a_gzip_body_is_held_to_the_input_limit() {
    let server = Server::start(&["--max-input", "64KiB"]);
    let send = |text: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text).unwrap();
        server.send("POST /v1/read", &["Content-Encoding: gzip"], &encoder.finish().unwrap())
    };
    assert_eq!(texts(&send(b"packed").json()), ["packed"]);
    assert_eq!(send(&vec![b'a'; 1 << 20]).refusal(), (413, "too_large"));
}

#[test]
fn a_job_has_one_audit_line_and_counts_in_the_metrics() {
    let (server, document) = (Server::start(&[]), pdf(&["One.", "Two.", "Three."]));
    let reading = server.post("/v1/read?pages=2-3", &document).json();
    let line = server.event("job");
    let facts = ["door", "operation", "outcome", "format", "bytes", "range", "sha256"].map(|key| &line[key]);
    let expected = json!(["http", "read", "ok", "pdf", document.len(), [2, 3], reading["document"]["sha256"]]);
    assert_eq!(json!(facts), expected);
    assert!(["wall_ms", "cpu_ms", "peak_memory_bytes"].iter().all(|key| line[key].as_f64().unwrap() > 0.0), "{line}");
    server.post("/v1/read", b"\0");
    assert_eq!(server.event("job")["outcome"], "unsupported");
    for (outcome, count) in [("ok", 1.0), ("unsupported", 1.0), ("timeout", 0.0)] {
        assert_eq!(server.metric(&format!("docmoat_jobs_total{{door=\"http\",outcome=\"{outcome}\"}}")), Some(count));
    }
}

#[test]
fn the_openapi_file_names_each_parameter_that_a_route_takes() {
    let server = Server::start(&[]);
    let description = server.get("/v1/openapi.json").json();
    for route in ["/v1/read", "/v1/info", "/v1/search"] {
        let parameters = description["paths"][route]["post"]["parameters"].as_array().unwrap();
        let names: Vec<&str> = parameters.iter().filter_map(|parameter| parameter["name"].as_str()).collect();
        let refusal = server.post(&format!("{route}?unknown=1"), b"a").json();
        assert_eq!(refusal["error"]["hint"], format!("This route takes {}.", names.join(", ")));
    }
}

#[test]
fn an_attachment_is_read_by_its_number() {
    let mail = "From: a@example.org\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nBody\r\n\
        --b\r\nContent-Type: text/plain; name=a.txt\r\n\r\nAttached\r\n--b--\r\n";
    assert_eq!(texts(&Server::start(&[]).post("/v1/read?attachment=1", mail.as_bytes()).json()), ["Attached"]);
}

#[test]
fn json_can_hold_the_markdown_of_the_same_reading() {
    let server = Server::start(&[]);
    for (name, document) in crate::support::documents::samples() {
        for query in ["whole=true&fence=true", "max_chars=40&bare=true"] {
            let read = |more: &str| server.post(&format!("/v1/read?name={name}&{query}&{more}"), &document);
            let mut both = read("markdown=true").json();
            if let Some(markdown) = both.as_object_mut().unwrap().remove("markdown") {
                assert_eq!(markdown, read("format=markdown").text(), "{name}");
            } else {
                assert!(both["error"].is_object(), "{name}");
            }
            assert_eq!(both, read("").json(), "{name}");
        }
    }
}

#[test]
fn a_reply_that_repeats_itself_may_outgrow_what_a_server_holds() {
    let document = format!("{}\n", ["7"; 200].join(",")).repeat(15_000);
    let reply = Server::start(&["--max-output", "72MiB"]).post("/v1/read?name=a.csv&whole=true", document.as_bytes());
    assert!(reply.status == 200 && reply.body.len() > 80 << 20, "{}", reply.body.len());
    assert!(reply.text() == run("read", document.as_bytes(), &["--name", "a.csv", "--format", "json"]).stdout);
}
