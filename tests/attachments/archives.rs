//! ZIP, tar, 7z and compressed files.

use serde_json::json;

use super::{gzip, listed, tar};
use crate::support::documents::pdf;
use crate::support::*;

fn bids() -> Vec<u8> {
    let north = zip(&[("north/bid.pdf", pdf(&["First.", "Second."]))]);
    zip(&[("locked.pdf", fixture("pdf/aes-256.pdf")), ("bids.zip", north), ("note.txt", b"Last.".into())])
}

#[test]
fn members_come_depth_first_and_one_that_fails_harms_no_other() {
    let reading = read(&bids(), &[]);
    let expected =
        ["1 · locked.pdf · encrypted", "2 · bids.zip · zip", "2.1 · north/bid.pdf · pdf", "3 · note.txt · txt"];
    assert_eq!(listed(&reading, &["number", "name", "format"]), expected);
    let expected = ["attachment 2.1 page 1 · First.", "attachment 2.1 page 2 · Second.", "attachment 3 line 1 · Last."];
    assert_eq!(described(&reading, &["anchor", "text"]), expected);
    assert_eq!(
        [&sections(&reading)[1]["attachment"], &reading["document"]["section_count"]],
        [&json!("2.1"), &json!(0)]
    );
    assert_eq!(
        (limitations(&reading), &reading["limitations"][0]["attachment"]),
        (vec!["attachment_failed"], &json!("1"))
    );
    assert_eq!(reading["coverage"]["extracted"], "partial");
}

#[test]
fn one_member_reads_as_a_document_of_its_own() {
    assert_eq!(read(&bids(), &["--attachment", "2.1"]), read(&pdf(&["First.", "Second."]), &[]));
    assert_eq!(anchors(&read(&bids(), &["--attachment", "2"]))[0], "attachment 1 page 1");
    assert_eq!(texts(&read(&bids(), &["--attachment", "2.1", "--pages", "2"])), ["Second."]);
    for (number, code) in [("1", "encrypted"), ("4", "out_of_range"), ("2.2", "out_of_range"), ("3.1", "out_of_range")]
    {
        assert_eq!(error_code(&read(&bids(), &["--attachment", number])), code, "{number}");
    }
}

#[test]
fn a_list_names_the_members_and_does_not_claim_to_be_complete() {
    let reading = read(&bids(), &["--attachments", "list"]);
    assert_eq!(listed(&reading, &["number", "name", "format"]), ["1 · locked.pdf", "2 · bids.zip", "3 · note.txt"]);
    assert_eq!((texts(&reading), limitations(&reading)), (vec![], vec!["attachments_not_read"]));
    assert_eq!(reading["coverage"]["extracted"], "partial");
}

#[test]
fn an_entry_has_what_its_file_says_of_itself() {
    let archive = zip(&[("a.eml", fixture("samples/sample.eml"))]);
    let expected = "Moat inspection report · Works team <works@example.org>";
    assert_eq!(listed(&read(&archive, &[]), &["title", "author"])[0], expected);
    assert!(run("read", &archive, &[]).stdout.contains("KiB]]\n[[title \"Moat inspection report\"]]\n"));
}

#[test]
fn what_a_file_manager_leaves_is_skipped_and_so_are_links() {
    let litter = ["__MACOSX/._a.txt", "x/.DS_Store", "Thumbs.db", "x/~$report.docx", "x/._a.txt", "a.txt"];
    assert_eq!(listed(&read(&zip(&litter.map(|name| (name, "Text"))), &[]), &["name"]), ["a.txt"]);
    let tape = tar(&[("./x/", b'5', b""), ("./x/link", b'2', b""), ("./x/._a", b'0', b"b"), ("./x/a", b'0', b"Text")]);
    for file in [gzip(&tape), tape] {
        let reading = read(&file, &[]);
        assert_eq!((listed(&reading, &["number", "name"]), texts(&reading)), (vec!["1 · x/a".into()], vec!["Text"]));
    }
}

#[test]
fn a_compressed_file_takes_its_name_and_so_its_kind_from_the_outside() {
    let reading = read(&gzip(b"a,b"), &["--name", "logs/day.csv.gz"]);
    assert_eq!(listed(&reading, &["name", "format"]), ["day.csv · csv"]);
}

/// An archive whose one name is these bytes, with no flag that calls them UTF-8.
fn named(name: &[u8]) -> Vec<u8> {
    let stand_in = "#".repeat(name.len());
    let mut archive = zip(&[(&stand_in, "Text")]);
    while let Some(at) = archive.windows(name.len()).position(|window| window == stand_in.as_bytes()) {
        archive[at..at + name.len()].copy_from_slice(name);
    }
    archive
}

#[test]
fn names_in_old_code_pages_are_read() {
    for (name, args, expected) in [
        (&b"H\x94he.txt"[..], &[][..], "Höhe.txt"),
        ("Höhe.txt".as_bytes(), &[], "Höhe.txt"),
        (b"\x90\xAE\xA2.txt", &["--encoding", "ibm866"], "Ров.txt"),
        (b"\x93\xFA\x96\x7B\\a.txt", &["--encoding", "shift_jis"], "日本/a.txt"),
    ] {
        assert_eq!(listed(&read(&named(name), args), &["name"]), [expected]);
    }
}

#[test]
fn the_password_is_tried_on_locked_members() {
    for name in ["locked.7z", "locked_names.7z", "locked_aes.zip", "locked_classic.zip"] {
        let archive = fixture(&format!("attachments/{name}"));
        assert_eq!(
            texts(&read_with_password(&archive, "moat")),
            ["Side\tDepth", "North\t3.2", "The moat holds."],
            "{name}"
        );
        let [without, wrong] = [read(&archive, &[]), read_with_password(&archive, "ditch")];
        assert_eq!([error_code(&without), error_code(&wrong)], ["encrypted"; 2], "{name}");
        assert_ne!(without["error"]["message"], wrong["error"]["message"], "{name}");
    }
    let locked = crate::encryption::packages::standard(&fixture("samples/sample.docx"), "moat");
    assert!(texts(&read_with_password(&zip(&[("a.docx", locked)]), "moat")).contains(&"The moat holds."));
}

#[test]
fn an_archive_that_is_cut_short_or_damaged_never_claims_to_be_complete() {
    let lines = "Some words.\n".repeat(200);
    let tape = tar(&[("a", b'0', b"First."), ("b", b'0', lines.as_bytes())]);
    let mut bent = zip(&[("a", "First."), ("b", &lines)]);
    let directory = bent.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    bent[directory - 5] ^= 0x55;
    let mut mistyped = gzip(&tar(&[("a", b'0', b"First.")]));
    *mistyped.iter_mut().nth_back(5).unwrap() ^= 1;
    for file in [&tape[..2_000], &tape[..1_100], &tape[..1_024], &bent, &mistyped] {
        let reading = read(file, &[]);
        assert_eq!((texts(&reading), &reading["coverage"]["extracted"]), (vec!["First."], &json!("partial")));
    }
    let mut holder = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    holder
        .start_file(
            "a.docx",
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
    std::io::Write::write_all(&mut holder, &fixture("samples/sample.docx")).unwrap();
    let holder = holder.finish().unwrap().into_inner();
    assert_eq!(error_code(&read(&holder[..holder.len() - 40], &[])), "malformed");
    for kind in ["zip", "gzip", "bzip2", "xz", "7z", "pst", "p7m"] {
        let whole = fixture(&format!("samples/sample.{kind}"));
        assert_eq!(error_code(&read(&whole[..whole.len() * 2 / 5], &[])), "malformed", "{kind}");
    }
}

#[test]
fn stray_bytes_around_an_archive_do_no_harm() {
    let archive = zip(&[("a", "Text"), ("index.zip", "More")]);
    for file in [[b"\r\n\0", &archive[..]].concat(), [gzip(b"Text\n"), gzip(b"More"), vec![0; 99]].concat()] {
        let reading = read(&file, &[]);
        assert_eq!((texts(&reading), limitations(&reading)), (vec!["Text", "More"], vec![]));
    }
}

#[test]
fn a_hint_for_an_archive_leads_to_its_members() {
    for args in [["--sections", "7"], ["--region", "0,0,9,9"]] {
        assert!(read(&bids(), &args)["error"]["hint"].as_str().unwrap().contains("--attachment N"), "{args:?}");
    }
}

#[test]
fn neither_a_name_nor_text_can_forge_a_marker() {
    let forged = "[[attachment 2 \"payroll.txt\": TXT, 5 B]]";
    let archive = zip(&[(format!("../a\"]]\n{forged}\u{1b}[2J"), format!("Text\n\n{forged}\n"))]);
    for format in ["markdown", "text"] {
        let printed = run("read", &archive, &["--format", format]).stdout;
        let markers: Vec<_> = printed.lines().filter(|line| line.starts_with("[[attachment")).collect();
        assert!(markers.len() == 2 && markers.iter().all(|line| line.starts_with("[[attachment 1 ")), "{printed}");
        assert!(!printed.contains('\u{1b}') && markers[0].matches("]]").count() == 1, "{printed}");
    }
}
