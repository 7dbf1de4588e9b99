//! Whatever an attachment's worker does, what is said of its parent and its siblings stays the same.

use docmoat_protocol::*;
use serde_json::{Value, json};

use crate::host::User;
use crate::stand_in::{HANG, StandIn};
use crate::support::wire::{PAGE_END, document, page, paragraph};
use crate::support::{described, error_code, feed, limitations, sections, texts};

/// Each document is a line that names the script to run for it.
const BY_ROLE: &str = "cat ready; . ./$(grep -a -m1 -o 'role-[a-z]*')";

fn file(role: &str) -> [Frame; 3] {
    let about = Attachment { name: Some(role.into()), ..Attachment::default() };
    [Frame::Attachment(about), Frame::Bytes(format!("role-{role}\n").into()), Frame::AttachmentEnd(None)]
}

/// The reading of a parent with three attachments, of which the second runs `script`, with `frames` in `sent`.
fn read_beside(script: &str, frames: &[Frame]) -> Value {
    let handover = [&[PAGE_END][..], &file("good"), &file("evil"), &file("good"), &[Frame::End]].concat();
    let stand_in = StandIn::new(BY_ROLE)
        .with("role-parent", b"cat opening block handover")
        .with("role-good", b"cat opening block closing")
        .with("role-evil", script.as_bytes())
        .with_frames("handover", &handover)
        .with_frames("sent", frames);
    let mut command = stand_in.command(User::Own, "read");
    let run = feed(command.args(["--format", "json", "--timeout", "6", "--max-output", "1MB"]), b"role-parent\n");
    assert_eq!(run.status, 0, "{}", run.stderr);
    stand_in.assert_nothing_remains();
    run.json()
}

fn is_of_second(value: &Value, key: &str) -> bool {
    value[key].as_str().is_some_and(|number| number == "2" || number.starts_with("2."))
}

/// All that the reading says of the others.
fn of_the_others(reading: &Value) -> Value {
    let others = |list: &str, key| -> Vec<&Value> {
        reading[list].as_array().unwrap().iter().filter(|own| !is_of_second(own, key)).collect()
    };
    json!([
        reading["document"],
        others("sections", "attachment"),
        others("attachments", "number"),
        others("limitations", "attachment"),
        reading["coverage"]["delivered"],
    ])
}

#[test]
fn an_attachment_cannot_change_what_is_said_of_its_parent_or_siblings() {
    let expected = of_the_others(&read_beside("cat opening block closing", &[]));
    assert_eq!(expected[1].as_array().unwrap().len(), 3);
    let note = Frame::Limitation(Limitation { code: LimitationCode::PartUnreadable, detail: 0 });
    let forged = [document(1), page(1), paragraph("Forged."), PAGE_END];
    let after = |more: &[Frame]| [&forged, more].concat();
    let attacks = [
        ("exit 0", vec![], Some("protocol_violation")),
        ("cat opening block; kill -SEGV $$", vec![], Some("worker_crashed")),
        ("cat opening block; kill -SYS $$", vec![], Some("sandbox_violation")),
        (&format!("cat opening; {HANG}"), vec![], Some("timeout")),
        ("cat opening; while cat sent; do :; done", vec![paragraph(&"a".repeat(50_000))], Some("limit_exceeded")),
        ("cat sent", after(&[Frame::AttachmentEnd(None), document(1)]), Some("protocol_violation")),
        ("cat sent", after(&forged), Some("protocol_violation")),
        ("cat sent", vec![document(10_000)], Some("limit_exceeded")),
        (
            "cat sent",
            vec![Frame::Failure(Failure::SandboxUnavailable { layer: Layer::Seccomp, errno: 1 })],
            Some("protocol_violation"),
        ),
        ("cat sent sent", after(&[note, Frame::End]), None),
        ("cat sent", after(&[Frame::Expanded(u64::MAX), Frame::End]), None),
        ("cat sent", after(&[&file("evil")[..], &[Frame::End]].concat()), None),
    ];
    for (index, (script, frames, code)) in attacks.into_iter().enumerate() {
        let reading = read_beside(script, &frames);
        assert_eq!(of_the_others(&reading), expected, "attack {index}");
        assert_eq!(reading["attachments"][1]["error"]["code"].as_str(), code, "attack {index}");
        assert!(code.is_none() || reading["coverage"]["extracted"] == "partial", "attack {index}");
        let is_forged = |section: &&Value| section.to_string().contains("Forged.");
        assert!(
            sections(&reading).iter().filter(is_forged).all(|own| is_of_second(own, "attachment")),
            "attack {index}"
        );
    }
}

#[test]
fn an_archive_that_holds_itself_is_opened_once() {
    let archive = Frame::Document(Document::new(Format::Zip, 0));
    let reading = read_beside("cat sent", &[&[archive][..], &file("evil"), &file("evil"), &[Frame::End]].concat());
    let entries = reading["attachments"].as_array().unwrap();
    assert_eq!(entries.iter().map(|own| &own["number"]).collect::<Vec<_>>(), ["1", "2", "2.1", "2.2", "3"]);
    assert!(entries[2..4].iter().all(|own| own["error"]["code"] == "limit_exceeded"), "{reading}");
}

/// The reading of a page with a picture between two paragraphs, whose worker for OCR runs `script`.
fn read_picture(script: &str, sent: &[Frame], args: &[&str]) -> Value {
    let file = b"role-picture\n".to_vec();
    let figure = Block { kind: BlockKind::Figure, figure: Some(1), ..Block::default() };
    let scan =
        Scan { anchor: Anchor::Paragraph(7), hidden: false, exposure: Exposure::WHOLE, bytes: file.len() as u32 };
    let stand_in = StandIn::new(BY_ROLE)
        .with("role-parent", b"cat opening block figure block closing")
        .with("role-picture", script.as_bytes())
        .with_frames("figure", &[Frame::Block(figure), Frame::Scan(scan), Frame::Bytes(file)])
        .with_frames("sent", sent)
        .with("det.onnx", b"")
        .with("rec.onnx", b"");
    let mut command = stand_in.command(User::Own, "read");
    let run = feed(command.args(["--format", "json", "--ocr-models", "."]).args(args), b"role-parent\n");
    stand_in.assert_nothing_remains();
    run.json()
}

#[test]
fn a_pictures_worker_speaks_only_for_its_picture_and_has_a_deadline_of_its_own() {
    let heading =
        Block { kind: BlockKind::Heading, level: 1, anchor: Anchor::Line(1), text: "Seen.".into(), ..Block::default() };
    let reading = read_picture("cat opening sent closing", &[Frame::Block(heading)], &[]);
    assert_eq!(
        described(&reading, &["kind", "anchor", "origin", "text"])[2],
        "paragraph · page 1 paragraph 7 · picture · Seen."
    );
    let crashed = read_picture("cat opening block; kill -SEGV $$", &[], &[]);
    assert_eq!((texts(&crashed), limitations(&crashed)), (vec!["Some words."; 2], vec!["pictures_not_read"]));
    assert_eq!(error_code(&read_picture("kill -SYS $$", &[], &[])), "sandbox_violation");
    assert_eq!(read_picture(HANG, &[], &["--timeout", "2"]), crashed);
}
