//! A hint names only steps that work on that file.

use crate::support::documents::{docx_of_a_picture, pdf};
use crate::support::*;

#[test]
fn a_document_that_cannot_be_drawn_is_sent_to_its_figures_and_not_to_ocr() {
    let document = docx_of_a_picture();
    let (failure, facts) = (read(&document, &[]), info(&document));
    assert_eq!((error_code(&failure), statuses(&facts)), ("no_text", vec!["scanned"]));
    assert!(failure["error"]["hint"].as_str().unwrap().contains("Save it as PDF"));
    for advice in [&failure["error"], &facts["limitations"]].map(|it| it.to_string().to_lowercase()) {
        assert!(!advice.contains("ocr") && !advice.contains("--page"), "{advice}");
    }
    assert!(failure["error"]["hint"].as_str().unwrap().contains("render --figure"));
}

#[test]
fn the_step_for_concealed_text_delivers_it() {
    let document = pdf(&["Seen.) Tj 3 Tr 0 -20 Td (unseen"]);
    let reading = read(&document, &[]);
    assert!(reading["limitations"][0]["message"].as_str().unwrap().contains("--concealed include"));
    assert!(texts(&read(&document, &["--concealed", "include"])).concat().contains("unseen"));
}

#[test]
fn an_attached_mail_does_not_offer_numbers_that_belong_to_the_outer_one() {
    let mail = |kind: &str, content: &str| {
        format!(
            "From: a@example.org\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary={0}\n\n--{0}\n\nHello\n\
             --{0}\nContent-Type: {kind}; name=a\n\n{content}\n--{0}--\n",
            kind.len()
        )
    };
    let outer = mail("message/rfc822", &mail("text/plain", "Inner"));
    let note = |args: &[&str]| {
        read(outer.as_bytes(), &[args, &["--attachments", "list"]].concat())["limitations"][0]["message"].to_string()
    };
    assert!(note(&[]).contains("--attachment N"));
    assert_eq!(note(&["--attachment", "1"]), r#""Attached files were not read.""#);
}
