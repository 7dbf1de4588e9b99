//! A marker in documents, names, queries, passwords and tokens reaches no log and no metric.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::server::{PATIENCE, Server, lines_of};
use crate::support::{docmoat, feed, zip};

const MARKER: &str = "Sekrit";

/// One that reads, then one for each stage at which a document can be refused.
fn documents() -> [Vec<u8>; 5] {
    [
        b"Sekrit words.".into(),
        b"Sekrit \xFF\xFE words.".into(),
        b"%PDF-1.7\n1 0 obj <</Sekrit (Sekrit".into(),
        b"\x7FELF\0\0Sekrit\0".into(),
        zip(&[("[Content_Types].xml", "<!DOCTYPE Sekrit><Sekrit>"), ("_rels/.rels", "<Sekrit></Sekrit2>")]),
    ]
}

#[track_caller]
fn assert_unmarked(text: &str) {
    assert!(!text.to_lowercase().contains(&MARKER.to_lowercase()), "{text}");
}

#[test]
fn the_server_logs_and_counts_no_marker() {
    let token = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&token, "SekritSekritSekritSekritSekritSekrit").unwrap();
    let server = Server::start(&["--token-file", token.path().to_str().unwrap()]);
    let admitted = "Authorization: Bearer SekritSekritSekritSekritSekritSekrit";
    let headers = [
        admitted,
        "X-Docmoat-Password: Sekrit",
        "X-Filename: Sekrit.txt",
        "Content-Disposition: attachment; filename=Sekrit.txt",
        "User-Agent: Sekrit",
    ];
    let targets = [
        "POST /v1/read?name=Sekrit.txt&format=markdown",
        "POST /v1/info?name=Sekrit.txt",
        "POST /v1/search?q=Sekrit",
        "POST /v1/read?cursor=Sekrit",
        "POST /v1/read?encoding=Sekrit",
        "POST /v1/read?Sekrit=Sekrit",
        "POST /Sekrit",
        "SEKRIT /v1/read",
        "PUT /process",
        "PUT /rmeta/xml",
        "POST /tika/form",
    ];
    let mut replies = String::new();
    for (document, target) in documents().iter().flat_map(|document| targets.map(|target| (document, target))) {
        replies += server.send(target, &headers, document).text();
    }
    assert_eq!(server.send("POST /v1/read", &["Authorization: Bearer Sekrit"], b"Sekrit").status, 401);
    let metrics = server.send("GET /metrics", &[admitted], b"");
    let (_, log) = server.stop();
    assert!(replies.contains("Sekrit words.") && metrics.status == 200 && log.contains("unauthorized"));
    assert_unmarked(&(log + metrics.text()));
}

#[test]
fn the_mcp_server_logs_no_marker() {
    let root = tempfile::Builder::new().prefix(MARKER).tempdir().unwrap();
    let mut command = docmoat();
    command.args(["mcp", "--root"]).arg(root.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command.stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, replies) = (server.stdin.take().unwrap(), lines_of(server.stdout.take().unwrap()));
    let mut ask = |method: &str, params| {
        writeln!(input, "{}", json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })).unwrap();
        replies.recv_timeout(PATIENCE).unwrap()
    };
    let client = json!({ "name": MARKER, "version": "1" });
    ask("initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }));
    let (path, mut answers) = (root.path().join("Sekrit.txt"), String::new());
    for document in documents() {
        std::fs::write(&path, document).unwrap();
        let calls = [
            ("read_document", json!({ "path": path })),
            ("search_document", json!({ "path": path, "query": MARKER })),
            ("read_document", json!({ "path": root.path().join("missing") })),
            (MARKER, json!({ MARKER: MARKER })),
        ];
        answers
            .extend(calls.map(|(name, arguments)| ask("tools/call", json!({ "name": name, "arguments": arguments }))));
    }
    drop(input);
    let log = String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap();
    assert!(answers.contains("Sekrit words.") && log.contains("search"), "{answers}{log}");
    assert_unmarked(&log);
}

#[test]
fn an_error_on_the_command_line_holds_no_marker() {
    for document in &documents()[1..] {
        let mut command = docmoat();
        let run =
            feed(command.args(["search", "-", MARKER, "--name", MARKER]).env("DOCMOAT_PASSWORD", MARKER), document);
        assert_eq!(run.status, 3);
        assert_unmarked(&(run.stdout + &run.stderr));
    }
}
