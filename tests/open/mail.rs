//! MIME mail and its attachments.

use serde_json::Value;

use crate::support::{described, error_code, fixture, limitations, read, texts};

const HEAD: &str = "From: works@example.org\r\nMIME-Version: 1.0\r\n";
const LIST: &[&str] = &["--attachments", "list"];

fn multipart(kind: &str, parts: &[&str]) -> String {
    let parts: String = parts.iter().map(|part| format!("--{kind}\r\n{part}\r\n")).collect();
    format!("Content-Type: multipart/{kind}; boundary=\"{kind}\"\r\n\r\n{parts}--{kind}--\r\n")
}

fn mail(content: &str, args: &[&str]) -> Value {
    read(format!("{HEAD}{content}").as_bytes(), args)
}

/// The mail's own blocks after the sender.
fn body(content: &str) -> Vec<String> {
    texts(&mail(content, LIST))[1..].iter().map(|text| text.to_string()).collect()
}

#[test]
fn the_header_comes_as_fields() {
    let source = "From: =?iso-8859-1?q?Caf=E9?= <cafe@example.org>\nTo: \"Works, North\" <n@example.org>,\n Team: s@example.org;\n\
        Subject: =?utf-8?q?Depth=0ATo:_forged?=\nDate: Sun, 1 Mar 2026 09:00:00 -0330\n\nOne\ntwo\n\nThree";
    let reading = read(source.as_bytes(), &[]);
    let expected = [
        "field 1 · From · Café <cafe@example.org>",
        "field 2 · To · \"Works, North\" <n@example.org>, s@example.org",
        "field 3 · Subject · Depth To: forged",
        "field 4 · Date · 2026-03-01T09:00:00-03:30",
        "paragraph 1 · One\ntwo",
        "paragraph 2 · Three",
    ];
    assert_eq!(described(&reading, &["anchor", "label", "text"]), expected);
    assert_eq!(
        [&reading["document"]["created"], &reading["coverage"]["extracted"]],
        ["2026-03-01T09:00:00-03:30", "complete"]
    );
}

#[test]
fn a_date_is_read_rightly_or_stands_as_typed() {
    let dated = |date: &str| mail(&format!("Date: {date}\r\nSubject: Rope\r\n\r\n"), &[]);
    for (typed, read) in [
        ("01 mar 26 9:05 +0100 (CET)", "2026-03-01T09:05:00+01:00"),
        ("Sun, 1 Mar 2026\r\n 00:00:07 EST", "2026-03-01T00:00:07-05:00"),
        ("Sun,1 Mar 2026 09:00:00 UT", "2026-03-01T09:00:00Z"),
    ] {
        assert_eq!(texts(&dated(typed))[1..], ["Rope", read]);
    }
    for typed in [
        "last Tuesday",
        "01/03/2026 09:00",
        "Sun, 1 Mar 2026 9:00:00 PM",
        "Sun Mar 1 09:00:00 2026 +0100",
        "1 Mai 2026 09:00:00 +0100",
        "1 Mar 2026 09:00:00 GMT+1",
        "1 Mar 2026 25:00:00 +0000",
    ] {
        let reading = dated(typed);
        assert_eq!(described(&reading, &["label", "text"])[2], format!("Date · {typed}"));
        assert!(reading["document"]["created"].is_null());
    }
}

#[test]
fn a_typed_memo_is_text_and_a_mailbox_has_several_messages() {
    assert_eq!(read(b"From: Works\nTo: Keep\nSubject: Rope\nAmount: 4\n\nText", &[])["document"]["format"], "txt");
    let one = format!("From works@example.org Sun Mar  1 09:00:00 2026\n{HEAD}\nText\nFrom here on\n\n");
    assert_eq!(texts(&read(one.as_bytes(), &[]))[1], "Text\nFrom here on");
    assert_eq!(read(one.repeat(2).as_bytes(), &[])["document"]["format"], "mbox");
}

#[test]
fn bodies_are_decoded() {
    let quoted = "Content-Type: text/plain; charset=iso-8859-1\r\nContent-Transfer-Encoding: Quoted-Printable\r\n\r\n";
    assert_eq!(body(&format!("{quoted}Caf=E9 1=\r\n0 = ten=")), ["Café 10 = ten"]);
    assert_eq!(
        body("Content-Type: text/plain; charset=shift_jis\r\nContent-Transfer-Encoding: base64\r\n\r\nk/qW\r\new=="),
        ["日本"]
    );
    let flowed = "Content-Type: text/plain; format=flowed\r\n\r\n> One \r\n> two\r\nThree \r\nfour\r\n-- \r\nWorks";
    assert_eq!(body(flowed), ["> One two", "Three four\n-- \nWorks"]);
}

#[test]
fn a_mail_reads_alike_whatever_ends_its_lines() {
    for name in ["samples/sample.eml", "samples/sample.mht"] {
        let source = String::from_utf8(fixture(name)).unwrap().replace("\r\n", "\n");
        assert_eq!(texts(&read(source.replace('\n', "\r").as_bytes(), &[])), texts(&read(source.as_bytes(), &[])));
    }
}

#[test]
fn a_body_is_kept_when_no_empty_line_comes_before_it() {
    assert_eq!(body("One\r\ntwo\r\n\r\nThree"), ["One\ntwo", "Three"]);
    assert_eq!(body("All of it"), ["All of it"]);
    assert_eq!(body("a stray line\r\nContent-Type: text/html;\r\ncharset=utf-8\r\n\r\n<p>Text"), ["Text"]);
}

#[test]
fn encodings_are_known_by_the_names_that_mail_programs_give_them() {
    assert_eq!(body("Content-Type: text/plain; charset=ANSI_X3.4-1968\r\n\r\nCafé"), ["Café"]);
    assert_eq!(
        body("Content-Type: text/plain; charset=cp932\r\nContent-Transfer-Encoding: base64\r\n\r\nk/qWew=="),
        ["日本"]
    );
}

#[test]
fn only_the_alternative_that_a_person_sees_is_read() {
    let html = "Content-Type: text/html\r\n\r\n<link rel=stylesheet href=a.css><p>Rich<p style='color:#fff'>Secret";
    for parts in [["\r\nPlain", html], [html, "\r\nPlain"]] {
        assert_eq!(body(&multipart("alternative", &parts)), ["Rich"]);
    }
    assert_eq!(body(&multipart("alternative", &["\r\nPlain", "Content-Type: text/html\r\n\r\n"])), ["Plain"]);
    super::assert_conceals(format!("{HEAD}{html}").as_bytes(), "Secret");
}

#[test]
fn the_related_part_that_start_names_is_the_one_shown() {
    for (location, format) in [("", "eml"), ("Content-Location: a.htm\r\n", "mht")] {
        let page = |id, text| format!("Content-Type: text/html\r\nContent-ID: {id}\r\n{location}\r\n<p>{text}");
        let related = multipart("related", &[&page("<a@x>", "First"), &page("<b@x>", "Root"), &page("c@x", "Bare")]);
        for (start, shown) in [("<b@x>", "Root"), ("b@x", "Root"), ("<c@x>", "Bare"), ("<lost@x>", "First")] {
            let reading = mail(&related.replacen(';', &format!("; start=\"{start}\";"), 1), LIST);
            let mut pages = texts(&reading);
            pages.retain(|text| ["First", "Root", "Bare"].contains(text));
            assert_eq!(pages, [shown]);
            assert_eq!(reading["document"]["format"], format);
        }
    }
}

#[test]
fn attachments_are_listed_and_each_can_be_read() {
    let csv = "Content-Type: application/octet-stream\r\nContent-Disposition: attachment; filename*=utf-8''H%C3%B6he.csv\r\n\r\na,b";
    let text = "Content-Type: text/plain; charset=koi8-r; name=a.txt\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n=D2=CF=D7";
    let content = multipart("mixed", &["\r\nBefore", csv, text, "\r\nAfter"]);
    let listed = ["Before", "After", "Höhe.csv (application/octet-stream, 3 bytes)", "a.txt (text/plain, 9 bytes)"];
    assert_eq!(body(&content), listed);
    assert_eq!(described(&mail(&content, &[]), &["kind", "anchor"])[4], "field · attachment 2");
    assert_eq!(limitations(&mail(&content, LIST)), ["attachments_not_read"]);
    assert_eq!(
        described(&mail(&content, &["--attachment", "1", "--name", "a.eml"]), &["kind", "text"]),
        ["row · a\tb"]
    );
    assert_eq!(texts(&mail(&content, &["--attachment", "2"])), ["ров"]);
    let past_the_end = mail(&content, &["--attachment", "3"]);
    assert_eq!(error_code(&past_the_end), "out_of_range");
    assert!(past_the_end["error"]["message"].as_str().unwrap().contains("has 2"));
}

#[test]
fn a_binary_attachment_arrives_whole() {
    let document = fixture("samples/sample.docx");
    let head =
        format!("{HEAD}Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: application/zip\r\n\r\n");
    let reading = read(&[head.as_bytes(), &document, b"\r\n--b--"].concat(), &["--attachment", "1"]);
    assert_eq!(reading, read(&document, &[]));
    assert_eq!(error_code(&read(&document, &["--attachment", "1"])), "out_of_range");
}

#[test]
fn what_a_forwarded_mail_carries_has_numbers_too() {
    let note = "Content-Disposition: attachment; filename=note.txt\r\n\r\nInnermost";
    let forwarded =
        format!("Content-Type: message/rfc822\r\n\r\nSubject: Rope\r\n{}", multipart("report", &["\r\nInner", note]));
    let content = multipart("mixed", &[&forwarded, "Content-Type: image/png\r\n\r\n"]);
    assert_eq!(
        body(&content)[1..],
        ["unnamed (image/png, 0 bytes)", "note.txt (text/plain, 9 bytes, in attachment 1)"]
    );
    assert_eq!(texts(&mail(&content, &["--attachment", "1"]))[..2], ["Rope", "Inner"]);
    assert_eq!(texts(&mail(&content, &["--attachment", "3"])), ["Innermost"]);
}

#[test]
fn a_mail_that_is_cut_short_or_sealed_says_so() {
    let cut = mail(multipart("mixed", &["\r\nText\r\n--mixed-up"]).trim_end_matches("--mixed--\r\n"), &[]);
    assert_eq!((texts(&cut)[1], limitations(&cut)), ("Text\n--mixed-up", vec!["damage_repaired"]));
    for sealed in [
        &multipart("encrypted", &["\r\nVersion: 1"]),
        "Content-Type: application/pkcs7-mime; smime-type=enveloped-data\r\n\r\n",
    ] {
        assert_eq!(error_code(&mail(sealed, &[])), "encrypted");
    }
}

#[test]
fn parts_are_held_to_the_limits() {
    let forwarded = mail(&"Content-Type: message/rfc822\r\n\r\n".repeat(300), &[]);
    assert_eq!(forwarded["attachments"][8]["error"]["code"], "limit_exceeded");
    assert_eq!(error_code(&mail(&multipart("mixed", &["\r\nx"; 20]), &["--max-entries", "10"])), "limit_exceeded");
    let pieces: String = (0..1_000).map(|index| format!(";a{index}*1=x")).collect();
    assert_eq!(error_code(&mail(&format!("Content-Type: text/plain{pieces}\r\n\r\nx"), &[])), "malformed");
}

#[test]
fn a_body_that_only_looks_like_ascii_is_not_called_complete() {
    for charset in ["UTF-7", "iso-2022-kr", "hz-gb-2312"] {
        let reading = mail(&format!("Content-Type: text/plain; charset={charset}\r\n\r\nCaf+AOk-"), &[]);
        assert_eq!(limitations(&reading), ["undecodable_glyphs"]);
    }
}

#[test]
fn a_sealed_attachment_leaves_the_mail_readable() {
    let sealed = "Content-Type: application/pkcs7-mime; smime-type=enveloped-data; name=a.p7m\r\n\r\nxx";
    assert_eq!(body(&multipart("mixed", &["\r\nText", sealed])), ["Text", "a.p7m (application/pkcs7-mime, 2 bytes)"]);
}

#[test]
fn a_quotation_stays_marked() {
    let expected = ["Agreed.", "> Shall we dredge?", "> > It is silted."];
    assert_eq!(body("\r\nAgreed.\r\n\r\n> Shall we dredge?\r\n>> It is silted.\r\n"), expected);
    assert_eq!(body("\r\n>We dug\r\n>25 feet\r\n"), ["> We dug\n> 25 feet"]);
    let html = "<p>Agreed.<blockquote type=cite>Shall we dredge?<blockquote>It is silted.</blockquote></blockquote>";
    assert_eq!(body(&format!("Content-Type: text/html\r\n\r\n{html}")), expected);
}

#[test]
fn a_character_that_is_split_between_encoded_words_is_joined() {
    let reading = mail("Subject: =?utf-8?q?Caf=C3?=\r\n =?UTF-8?b?qSBub2ly?=\r\n\r\nText", &[]);
    assert_eq!((texts(&reading)[1], limitations(&reading)), ("Café noir", vec![]));
}

#[test]
fn a_raw_header_is_in_the_character_set_of_the_body() {
    let source =
        [HEAD.as_bytes(), b"Subject: \xF2\xCF\xD7\r\nContent-Type: text/plain; charset=koi8-r\r\n\r\nText"].concat();
    assert_eq!(texts(&read(&source, &[]))[1], "Ров");
}

#[test]
fn the_plain_version_stands_in_for_an_empty_page() {
    let versions =
        |html: &str| multipart("alternative", &["\r\nPlain", &format!("Content-Type: text/html\r\n\r\n{html}")]);
    assert_eq!(body(&versions("<html><body><p>&nbsp;<img src=a.gif width=1></p></body></html>")), ["Plain"]);
    assert_eq!(body(&versions("<p>Rich")), ["Rich"]);
}
