//! Files that are named and not read.

use super::opendocument::Package;
use crate::support::{error_code, read, texts, zip};

#[test]
fn an_unsupported_file_is_named_with_what_to_do() {
    let files: [(&[u8], &str, &str); 5] = [
        (b"Rar!\x1A\x07\0", "archive", "Unpack"),
        (b"\x7FELF\x02\x01", "executable", "Check"),
        (&zip(&[("Index/Document.iwa", "")]), "Pages", "Export"),
        (&Package::new("drawing", "").bytes(), "OpenDocument", "PDF"),
        (b"\x01\x02\x03\0\x05", "binary data", "Save it"),
    ];
    for (bytes, name, step) in files {
        let reading = read(bytes, &[]);
        assert_eq!(error_code(&reading), "unsupported");
        let [message, hint] = ["message", "hint"].map(|key| reading["error"][key].as_str().unwrap());
        assert!(message.contains(name) && hint.contains(step), "{reading}");
    }
}

#[test]
fn text_that_starts_like_a_signature_is_text() {
    for text in ["MZ is a postcode", "ID3 tags", "OTTO was here", "<Workbook> is the root"] {
        assert_eq!(texts(&read(text.as_bytes(), &[])), [text]);
    }
}
