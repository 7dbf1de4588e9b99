//! What mail travels in: mailboxes, Outlook's files and signatures.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::listed;
use crate::support::*;

fn mail_of(media_type: &str, content: &[u8]) -> Vec<u8> {
    let head = "From: works@example.org\nMIME-Version: 1.0\nContent-Transfer-Encoding: base64";
    format!("{head}\nContent-Type: {media_type}\n\n{}\n", STANDARD.encode(content)).into()
}

#[test]
fn each_message_of_a_mailbox_is_an_attachment() {
    let reading = read(&fixture("samples/sample.mbox"), &[]);
    assert_eq!(
        listed(&reading, &["name", "format"]),
        ["Moat inspection report · eml", "Re: Moat inspection report · eml"]
    );
    assert_eq!(texts(&reading).last(), Some(&"From the keep: good."));
    let reading = read(&fixture("samples/sample.pst"), &[]);
    assert_eq!(listed(&reading, &["name"]), ["Inbox/Moat inspection report"]);
    assert_eq!(texts(&reading), ["The keep", "Moat inspection report", "The moat holds."]);
}

#[test]
fn a_mailbox_is_parted_only_at_its_separators_and_keeps_back_what_was_deleted() {
    let message = |more: &str, body: &str| {
        format!("From a@example.org Sun Mar  1 09:00:00 2026\n{more}From: a@example.org\nSubject: S\n\n{body}\n\n")
    };
    let minutes = "From the minutes of Tuesday\nDecision: we pay";
    let mailbox = message("", minutes)
        + &message("X-Mozilla-Status: 0009\n", "Gone")
        + &message(">From b@example.org 09:01\n", "Last");
    let reading = read(mailbox.as_bytes(), &[]);
    let bodies: Vec<_> = texts(&reading).chunks(3).map(|blocks| blocks[2]).collect();
    assert_eq!((bodies, limitations(&reading)), (vec![minutes, "Last"], vec!["concealed_text_withheld"]));
    assert_eq!(texts(&read(message("", ">From here").as_bytes(), &[]))[2], "From here");
}

#[test]
fn winmail_gives_its_body_and_its_files() {
    let reading = read(&mail_of("application/ms-tnef; name=winmail.dat", &fixture("samples/sample.tnef")), &[]);
    assert_eq!(listed(&reading, &["number", "name"]), ["1 · winmail.dat", "1.1 · Tiefen für Nord.csv"]);
    assert!(["The moat holds.", "North\t3.2"].iter().all(|text| texts(&reading).contains(text)));
    let whole = fixture("samples/sample.tnef");
    let cut = read(&whole[..whole.len() - 80], &[]);
    assert!(texts(&cut).contains(&"The moat holds.") && limitations(&cut).contains(&"part_unreadable"), "{cut}");
}

#[test]
fn the_content_of_an_opaque_signature_is_read() {
    let signed =
        mail_of("application/pkcs7-mime; smime-type=signed-data; name=smime.p7m", &fixture("samples/sample.p7m"));
    let reading = read(&signed, &[]);
    assert_eq!((texts(&reading).last(), limitations(&reading)), (Some(&"The moat holds."), vec![]));
}

#[test]
fn what_the_body_shows_or_uses_is_listed_and_not_read_again() {
    let part =
        |kind: &str, id: &str, content: &str| format!("--b\nContent-Type: {kind}\nContent-ID: <{id}>\n\n{content}\n");
    let parts = [
        part(
            "text/html",
            "body",
            "<link rel=stylesheet href='cid:style'><p>Text<img src='cid:logo'><a href='cid:terms'>Terms</a>",
        ),
        part("image/gif", "logo", "GIF89a"),
        part("text/css", "style", "p { margin: 0 } /* Unseen */"),
        part("image/png; name=terms.txt", "terms", "Pay in May."),
        part("application/pgp-signature", "none", "Or in June."),
    ];
    let mail = format!(
        "From: a@example.org\nContent-Type: multipart/related; boundary=b\nMIME-Version: 1.0\n\n{}--b--",
        parts.concat()
    );
    let reading = read(mail.as_bytes(), &[]);
    assert_eq!(listed(&reading, &["number", "inline", "format"]), ["1 · true", "2 · true", "3 · txt", "4 · txt"]);
    assert!(!reading.to_string().contains("Unseen"));
}
