//! `/detect` names files that cannot be read, and so does the audit log.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::support::server::Server;
use crate::support::*;

const XLSM: &str = "application/vnd.ms-excel.sheet.macroenabled.12";

fn detect(server: &Server, file: &[u8]) -> String {
    let reply = server.send("PUT /detect/stream", &[], file);
    assert_eq!(reply.status, 200, "{}", reply.head);
    reply.text().into()
}

fn content_types(main: &str) -> String {
    format!(r#"<Types><Override PartName="/main.xml" ContentType="application/vnd.{main}.main+xml"/></Types>"#)
}

fn noise(length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..length).map(|_| random.u8(..)).collect()
}

#[test]
fn every_sample_is_what_reading_it_says() {
    let server = Server::start(&[]);
    for sample in std::fs::read_dir(fixture_path("samples")).unwrap() {
        let sample = std::fs::read(sample.unwrap().path()).unwrap();
        assert_eq!(server.send("PUT /detect", &[], &sample).text(), info(&sample)["document"]["media_type"]);
    }
}

#[test]
fn variants_archives_and_unreadable_files_are_named() {
    let server = Server::start(&[]);
    let package = |main| zip(&[("[Content_Types].xml", content_types(main))]);
    for (file, media_type) in [
        (package("ms-excel.sheet.macroEnabled"), XLSM),
        (package("ms-word.document.macroEnabled"), "application/vnd.ms-word.document.macroenabled.12"),
        (zip(&[("a.txt", "a")]), "application/zip"),
        (b"\x1F\x8B\x08".into(), "application/gzip"),
        (fixture("pdf/aes-256.pdf"), "application/pdf"),
        (fixture("open/aes.odt"), "application/vnd.oasis.opendocument.text"),
        (b"caf\xE9".into(), "text/plain"),
        (b"<!doctype html>caf\xE9".into(), "text/html"),
        (b"\0\x01".into(), "application/octet-stream"),
    ] {
        assert_eq!(detect(&server, &file), media_type);
    }
}

#[test]
fn a_file_over_every_limit_is_named_by_its_ends() {
    let server = Server::start(&["--max-input", "1kB", "--max-entries", "1"]);
    let (filler, types) = (noise(6 << 20), content_types("ms-excel.sheet.macroEnabled").into_bytes());
    // Office puts the content types first. LibreOffice puts them last, and gives each entry's size after its content.
    assert_eq!(detect(&server, &zip(&[("[Content_Types].xml", &types), ("a", &filler)])), XLSM);
    let mut streamed = zip::ZipWriter::new_stream(Vec::new());
    for (name, content) in [("a", &filler), ("[Content_Types].xml", &types)] {
        streamed.start_file(name, SimpleFileOptions::default()).unwrap();
        streamed.write_all(content).unwrap();
    }
    assert_eq!(detect(&server, &streamed.finish().unwrap().into_inner()), XLSM);
    let mut compound = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for name in ["WordDocument", "Data"] {
        compound.create_stream(name).unwrap().write_all(&filler).unwrap();
    }
    assert_eq!(detect(&server, compound.into_inner().get_ref()), "application/msword");
    assert_eq!(detect(&server, &[fixture("samples/sample.pdf"), filler].concat()), "application/pdf");
}

#[test]
fn the_audit_line_names_the_format_of_a_refused_file() {
    let server = Server::start(&[]);
    let document = fixture("samples/sample.docx");
    for (file, outcome, format) in [
        (&fixture("pdf/aes-256.pdf")[..], "encrypted", "pdf"),
        (&document[..document.len() / 2], "malformed", "docx"),
        (b"Rar!\x1A\x07\0", "unsupported", "rar"),
        (b"caf\xE9", "unknown_encoding", "txt"),
    ] {
        server.post("/v1/read", file);
        let line = server.event("job");
        assert_eq!([&line["outcome"], &line["format"]], [outcome, format]);
    }
}
