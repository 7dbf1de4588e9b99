//! Any drift in a frame's bytes, or between the code and `docs/protocol.md`, fails here.

use std::fmt::Debug;

use docmoat_protocol::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::wire::{self, encoded};

const RECT: Rect = Rect { x: 1.0, y: 2.0, width: 3.0, height: 4.5 };
const EXPOSURE: Exposure = Exposure { crop: RECT, size: Some([300.0, 200.0]), ..Exposure::NONE };

/// `name` is words that the frame's description must hold, which `test_page.py` checks against the page.
fn line<T: Serialize + DeserializeOwned + PartialEq>(name: &str, value: T) -> String {
    let bytes = encoded(&[&value]);
    assert!(codec::next(&bytes) == Ok(Some((value, bytes.len()))), "{name} does not decode to itself");
    format!("{name}: {}\n", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}

fn supervisor_lines() -> Vec<String> {
    let trial = Some(Trial { probe: Probe::Fork, layers: Layers::SeccompAlone });
    let mut full =
        Request { password: Some("é".into()), model_bytes: vec![1, 2, 1 << 32], ..wire::request(&[0; 300]) };
    (full.task, full.sections) = (Task::Attachments, SectionRange { first: 2, last: 5 });
    full.handover = Some(Handover { first: 7, contents: Contents::One });
    full.options = ParseOptions {
        include_concealed: true,
        encoding: Some("gbk".into()),
        delimiter: Some(0xFF),
        name_hint: NameHint::Eml,
        ocr: Ocr::Force,
        main_only: true,
        ..ParseOptions::default()
    };
    let render =
        Task::Render(Framing { crop: None, region: Some(RECT), zoom: 2.0, longest_side: 1_568, most_pixels: 1 << 20 });
    let options = ParseOptions { show_revisions: true, include_location: true, ..ParseOptions::default() };
    vec![
        line("Setup", wire::setup()),
        line("Setup allow_no_landlock Fork SeccompAlone", Setup { allow_no_landlock: true, trial, ..wire::setup() }),
        line("Request Read", wire::request(b"")),
        line(
            "Request Info show_revisions include_location",
            Request { task: Task::Info, options, ..wire::request(b"") },
        ),
        line("Request Attachments One include_concealed gbk 255 Eml Force main_only é 4294967296", full),
        line("Request Scan 65535", Request { task: Task::Scan(EXPOSURE), ..wire::request(b"") }),
        line("Request Identify", Request { task: Task::Identify, ..wire::request(b"") }),
        line("Request Figure 9", Request { task: Task::Figure(3), figures_before: Some(9), ..wire::request(b"") }),
        line("Request Render 4.5 1568", Request { task: render, ..wire::request(b"") }),
    ]
}

fn row() -> Block {
    let cell = |column, end, value| Cell { end, value, ..Cell::new(column) };
    let style = |struck, inserted| Style {
        struck,
        inserted,
        deleted: !struck,
        concealed: !inserted,
        bold: inserted,
        italic: !inserted,
        code: struck,
        superscript: inserted,
        subscript: !inserted,
    };
    Block {
        kind: BlockKind::Row,
        anchor: Anchor::Cells { row: 300, first: 1, last: 4 },
        level: 0,
        quote_depth: 0,
        hidden: true,
        continued: false,
        resumes: true,
        header: true,
        figure: None,
        prompt: Some("prompt".into()),
        origin: Some(Origin::Chart),
        refers_to: Some(Anchor::TableRow { table: 2, row: 3 }),
        label: Some("label".into()),
        table: Some(TableRow { table: 5, row: 6, columns: 7 }),
        bbox: Some(RECT),
        text: "a\tb\tc\té\t1\tx".into(),
        cells: vec![
            Cell { column_span: 2, row_span: 3, hidden: true, formula: Some("=1".into()), ..cell(1, 1, Value::None) },
            cell(3, 3, Value::Number(-0.5)),
            cell(4, 5, Value::Bool(true)),
            cell(5, 8, Value::Text("e".into())),
            cell(6, 10, Value::Number(1.0)),
            cell(7, 12, Value::None),
        ],
        marks: vec![
            Mark { start: 0, end: 1, style: style(true, true) },
            Mark { start: 2, end: 3, style: style(true, false) },
        ],
        links: vec![Link { start: 4, end: 5, target: "mailto:".into() }],
        equations: vec![Equation { start: 6, end: 8, latex: "x^{2}".into() }],
    }
}

fn worker_lines() -> Vec<String> {
    let mut document = Document::new(Format::Jpeg, 1);
    let time = Timestamp { year: 2026, month: 3, day: 1, hour: 9, minute: 8, second: 7, offset_minutes: Some(-300) };
    (document.title, document.author, document.camera) = (Some("T".into()), Some("A".into()), Some("C".into()));
    (document.created, document.modified) = (Some(time), Some(Timestamp { offset_minutes: None, ..time }));
    document.location = Some(Location { latitude: 51.5, longitude: -0.25 });
    let mut section = Section::new(SectionKind::Sheet, 2);
    (section.name, section.hidden, section.size) = (Some("Budget".into()), true, Some([612.0, 792.0]));
    document.recipients = Recipients { to: vec!["To".into()], cc: Vec::new(), bcc: vec!["Bcc".into()] };
    let attachment = Attachment {
        name: Some("a.csv".into()),
        hint: NameHint::Csv,
        bytes: Some(300),
        place: Some(Place { section: 2, section_name: Some("Budget".into()), anchor: Anchor::Paragraph(3) }),
        hidden: true,
        standing: Standing::Inline,
    };
    let frames = [
        ("Ready", wire::ready()),
        ("Document Jpeg 2026 -300 51.5 Bcc", Frame::Document(document)),
        ("Outline", Frame::Outline(OutlineEntry { level: 2, title: "Moats".into(), section: Some(3) })),
        ("Section Sheet Budget hidden 792", Frame::Section(section)),
        ("Block Paragraph", wire::paragraph("The moat holds.")),
        ("Block Row Cells Chart TableRow -0.5 struck inserted concealed mailto", Frame::Block(row())),
        (
            "Limitation ObjectsNotRead",
            Frame::Limitation(Limitation { code: LimitationCode::ObjectsNotRead, detail: 0 }),
        ),
        ("SectionEnd Scanned", Frame::SectionEnd(Status::Scanned)),
        ("End", Frame::End),
        ("Probe Refused 13", Frame::Probe(ProbeOutcome::Refused { errno: 13 })),
        ("Probe Succeeded", Frame::Probe(ProbeOutcome::Succeeded)),
        ("Bytes", Frame::Bytes(vec![0, 255])),
        ("Attachment a.csv Csv 300 Budget hidden Inline", Frame::Attachment(attachment)),
        ("AttachmentEnd", Frame::AttachmentEnd(None)),
        ("AttachmentEnd Overlap", Frame::AttachmentEnd(Some(Failure::Malformed(Damage::Overlap)))),
        (
            "Scan Paragraph hidden 4.5 65535",
            Frame::Scan(Scan { anchor: Anchor::Paragraph(2), hidden: true, exposure: EXPOSURE, bytes: 9 }),
        ),
        ("Expanded 300", Frame::Expanded(300)),
        ("Identified Xlsm", Frame::Identified(FileType::Xlsm)),
        ("Figure Area", Frame::Figure(Figure::Area { section: 2, bbox: RECT })),
        ("Figure File", Frame::Figure(Figure::File { section: 2, crop: RECT })),
        ("Picture is_gray", Frame::Picture(Picture { width: 2, height: 1, is_gray: true })),
    ];
    let numbered = [Anchor::Paragraph, Anchor::Footnote, Anchor::Endnote, Anchor::Comment, Anchor::Header];
    let numbered = numbered.into_iter().chain([Anchor::Footer, Anchor::Line, Anchor::Field, Anchor::Attachment]);
    let anchors = numbered.map(|anchor| {
        let block =
            Block { kind: BlockKind::Heading, anchor: anchor(1), level: 2, text: "a".into(), ..Block::default() };
        line(&format!("Block {}", variant(block.anchor)), Frame::Block(block))
    });
    let failures = [
        Failure::Version(1),
        Failure::SandboxUnavailable { layer: Layer::Landlock, errno: 38 },
        Failure::Unsupported(Foreign::Archive),
        Failure::Malformed(Damage::Doctype),
        Failure::Encrypted(Lock::WrongPassword),
        Failure::UnknownEncoding,
        Failure::UnknownEncodingLabel,
        Failure::OutOfRange { section_count: 3 },
        Failure::LimitExceeded(Limit::Depth),
        Failure::NoSuchAttachment { attachment_count: 2 },
        Failure::NotDrawable(Format::Docx),
        Failure::RegionOutside { width: 612, height: 792 },
        Failure::UnusableModels,
        Failure::NoSuchFigure { figure_count: 2 },
        Failure::FigureNotStored,
    ];
    let failures = failures.map(|failure| line(&format!("Failure {}", variant(failure)), <Frame>::Failure(failure)));
    frames.into_iter().map(|(name, frame)| line(name, frame)).chain(anchors).chain(failures).collect()
}

fn variant(value: impl Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphanumeric).collect()
}

#[test]
fn every_frame_has_its_golden_bytes() {
    let lines = [supervisor_lines(), worker_lines()].concat().concat();
    let now = format!("{}/golden.txt", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&now, &lines).unwrap();
    assert!(lines == include_str!("golden.txt"), "If this is meant, raise VERSION, mend the page and copy in {now}");
}

#[test]
fn the_page_numbers_every_code_as_the_wire_does() {
    let page = include_str!("../../docs/protocol.md").split_whitespace().collect::<Vec<_>>().join(" ");
    macro_rules! check {
        ($($name:ident)*) => {$(
            let variants: String = $name::ALL.iter().map(|it| format!("{} {it:?} ", encoded(&[it])[4])).collect();
            let definition = format!(" {} ( {variants})", stringify!($name));
            assert!(page.contains(&definition), "docs/protocol.md should have{definition}");
        )*};
    }
    check!(Probe Layers Format FileType SectionKind Status LimitationCode BlockKind Origin Layer Foreign Damage Lock Limit);
    assert!(page.contains(&format!("specifies version {VERSION},")));
}
