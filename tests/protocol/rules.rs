//! Each rule and cap of `docs/protocol.md` refuses the frame that breaks it, and only that frame.

use docmoat_protocol::*;

use crate::support::wire::{self, PAGE_END, document, encoded, page, paragraph};

/// Every frame but the last must pass, by way of its bytes.
#[track_caller]
fn accepts_last(task: Task, frames: &[Frame]) -> bool {
    let mut order = Order::new(&Request { task, ..wire::request(b"") });
    let mut check = |frame: &Frame| order.check(&codec::next(&encoded(&[frame]))?.unwrap().0);
    let (last, before) = frames.split_last().unwrap();
    before.iter().for_each(|frame| check(frame).unwrap());
    check(last).is_ok()
}

fn accepts_block(block: &Block) -> bool {
    accepts_last(Task::Read, &[document(1), page(1), Frame::Block(block.clone())])
}

fn row(cells: u32) -> Block {
    Block {
        kind: BlockKind::Row,
        table: Some(TableRow { table: 1, row: 1, columns: caps::TABLE_COLUMNS }),
        text: vec!["é"; cells as usize].join("\t"),
        cells: (1..=cells).map(|column| Cell { end: 3 * column - 1, ..Cell::new(column) }).collect(),
        ..Block::default()
    }
}

fn mark(start: u32, end: u32) -> Mark {
    Mark { start, end, style: Style::default() }
}

#[test]
fn a_block_that_breaks_one_rule_is_refused() {
    let breaches: &[fn(&mut Block)] = &[
        |block| block.text.replace_range(..2, "\u{85}"),
        |block| block.text.replace_range(..2, "\r "),
        |block| block.text.replace_range(2..3, " "),
        |block| block.text.push('a'),
        |block| block.kind = BlockKind::Paragraph,
        |block| block.level = 1,
        |block| block.continued = true,
        |block| block.anchor = Anchor::Line(0),
        |block| block.anchor = Anchor::Cells { row: 1, first: 1, last: 2 },
        |block| block.refers_to = Some(Anchor::Cells { row: 1, first: 2, last: 1 }),
        |block| block.label = Some("two\nlines".into()),
        |block| block.label = Some("a".repeat(caps::NAME_BYTES + 1)),
        |block| block.bbox = Some(Rect { x: f32::NAN, ..Rect::default() }),
        |block| block.table = None,
        |block| block.table = Some(TableRow { table: 1, row: 1, columns: 1 }),
        |block| block.table = Some(TableRow { table: 1, row: 1, columns: caps::TABLE_COLUMNS + 1 }),
        |block| block.cells.clear(),
        |block| block.cells[1].column = 1,
        |block| block.cells[0].end = 1,
        |block| block.cells[0].end = u32::MAX,
        |block| block.cells[0].row_span = 0,
        |block| block.cells[0].value = Value::Number(f64::INFINITY),
        |block| block.cells[0].formula = Some("=".repeat(caps::DETAIL_BYTES + 1)),
        |block| block.marks = vec![mark(0, 1)],
        |block| block.marks = vec![mark(2, 2)],
        |block| block.marks = vec![mark(0, 3), mark(2, 5)],
        |block| block.marks = vec![mark(0, 6)],
        |block| block.marks = vec![Mark { style: Style { concealed: true, ..Style::default() }, ..mark(0, 2) }],
        |block| block.links = vec![Link { start: 0, end: 2, target: "\u{202E}".into() }],
    ];
    assert!(accepts_block(&row(2)));
    for (index, breach) in breaches.iter().enumerate() {
        let mut block = row(2);
        breach(&mut block);
        assert!(!accepts_block(&block), "breach {index}");
    }
}

#[test]
fn each_cap_holds_exactly() {
    let text = |length| Block { text: "a".repeat(length), ..Block::default() };
    let link = |start| Link { start, end: start + 1, target: String::new() };
    let sized: [(usize, &dyn Fn(usize) -> Block); 4] = [
        (caps::BLOCK_TEXT_BYTES, &text),
        (caps::CELLS, &|count| row(count as u32)),
        (caps::MARKS, &|count| Block { marks: (0..count as u32).map(|at| mark(at, at + 1)).collect(), ..text(count) }),
        (caps::LINKS, &|count| Block { links: (0..count as u32).map(link).collect(), ..text(count) }),
    ];
    for (cap, make) in sized {
        assert!(accepts_block(&make(cap)) && !accepts_block(&make(cap + 1)), "{cap}");
    }
    assert!(!accepts_block(&text(0)));
    let length = |length: usize| codec::payload_length((length as u32).to_le_bytes()).is_ok();
    assert_eq!([0, 1, caps::FRAME_BYTES, caps::FRAME_BYTES + 1].map(length), [false, true, true, false]);
}

#[test]
fn a_claimed_length_is_not_believed() {
    let block = encoded(&[paragraph("a")]).split_off(codec::HEADER_BYTES);
    // The lengths of the text, the cells, the marks and the links.
    for from_end in [5, 3, 2, 1] {
        let at = block.len() - from_end;
        let claim = [&block[..at], &[0xFD], &(1u64 << 60).to_le_bytes(), &block[at + 1..]].concat();
        assert!(codec::decode::<Frame>(&claim).is_err());
    }
}

#[test]
fn a_frame_that_does_not_suit_its_task_or_place_is_refused() {
    let framing = Framing { crop: None, region: None, zoom: 1.0, longest_side: 4, most_pixels: 8 };
    let (read, info, render) = (Task::Read, Task::Info, Task::Render(framing));
    let outline = || Frame::Outline(OutlineEntry { level: 1, title: "a".into(), section: None });
    let picture = |width, height| Frame::Picture(Picture { width, height, is_gray: true });
    let bytes = |count| Frame::Bytes(vec![0; count]);
    let limitation = || Frame::Limitation(Limitation { code: LimitationCode::MacrosNotRead, detail: 0 });
    let on_page = |frames: &[Frame]| [&[document(1), page(1)], frames].concat();
    let mut located = Document::new(Format::Jpeg, 1);
    located.location = Some(Location { latitude: 0.0, longitude: 0.0 });
    let refused = [
        (read, vec![Frame::Failure(Failure::Version(2))]),
        (read, vec![Frame::Document(located)]),
        (read, vec![document(501)]),
        (read, vec![document(1), outline()]),
        (read, on_page(&[limitation(), limitation()])),
        (read, on_page(&[paragraph("a"), Frame::SectionEnd(Status::Blank)])),
        (read, on_page(&[picture(1, 1)])),
        (read, on_page(&[PAGE_END, Frame::End, Frame::End])),
        (info, on_page(&[paragraph("a")])),
        (info, on_page(&[PAGE_END, outline()])),
        (info, [vec![document(1)], vec![outline(); caps::OUTLINE_ENTRIES as usize + 1]].concat()),
        (render, on_page(&[picture(5, 1)])),
        (render, on_page(&[picture(3, 3)])),
        (render, on_page(&[picture(2, 1), bytes(3)])),
        (render, on_page(&[picture(2, 1), bytes(1), PAGE_END])),
        (render, on_page(&[picture(1, 1), bytes(1), picture(1, 1)])),
        (render, on_page(&[PAGE_END, Frame::End])),
        (read, on_page(&[PAGE_END, Frame::Attachment(Attachment::default())])),
        (read, on_page(&[PAGE_END, Frame::Expanded(1)])),
    ];
    for (index, (task, frames)) in refused.iter().enumerate() {
        assert!(!accepts_last(*task, frames), "stream {index}");
    }
    assert!(accepts_last(render, &on_page(&[picture(4, 2), bytes(3), bytes(5), PAGE_END, Frame::End])));
}

#[test]
fn attachments_come_last_and_only_as_they_were_asked_for() {
    let accepts = |contents, frames: &[Frame]| {
        let mut order = Order::new(&Request { handover: Some(Handover { first: 1, contents }), ..wire::request(b"") });
        let (last, earlier) = frames.split_last().unwrap();
        earlier.iter().for_each(|frame| order.check(frame).unwrap());
        order.check(last).is_ok()
    };
    let with = |change: fn(&mut Attachment)| {
        let mut attachment = Attachment::default();
        change(&mut attachment);
        Frame::Attachment(attachment)
    };
    let (file, byte, end) = (|| with(|_| {}), || Frame::Bytes(vec![0]), || Frame::AttachmentEnd(None));
    let after_page = |frames: &[Frame]| [&[document(1), page(1), PAGE_END], frames].concat();
    let refused = [
        (Contents::Files, vec![file()]),
        (Contents::Files, vec![document(1), file()]),
        (Contents::Files, vec![document(1), page(1), file()]),
        (Contents::Files, after_page(&[byte()])),
        (Contents::Files, after_page(&[end()])),
        (Contents::Files, after_page(&[file(), Frame::Bytes(Vec::new())])),
        (Contents::Files, after_page(&[file(), file()])),
        (Contents::Files, after_page(&[file(), Frame::End])),
        (Contents::Files, after_page(&[file(), end(), page(2)])),
        (Contents::Files, after_page(&[file(), end(), Frame::Expanded(1)])),
        (Contents::Files, after_page(&[Frame::Expanded(1), Frame::Expanded(1)])),
        (Contents::Files, after_page(&[file(), Frame::AttachmentEnd(Some(Failure::Version(2)))])),
        (Contents::Files, after_page(&[with(|it| it.name = Some("a\n[[page 2]]".into()))])),
        (Contents::Files, after_page(&[with(|it| it.standing = Standing::Concealed)])),
        (Contents::Files, after_page(&[with(|it| it.standing = Standing::Inline), byte()])),
        (
            Contents::Files,
            after_page(&[with(|it| {
                it.place = Some(Place { section: 2, section_name: None, anchor: Anchor::Section })
            })]),
        ),
        (Contents::Names, after_page(&[file(), byte()])),
        (Contents::One, after_page(&[file(), end(), file()])),
        (Contents::One, after_page(&[Frame::End])),
    ];
    for (index, (contents, frames)) in refused.iter().enumerate() {
        assert!(!accepts(*contents, frames), "stream {index}");
    }
    assert!(accepts(
        Contents::Files,
        &after_page(&[Frame::Expanded(9), file(), byte(), end(), file(), end(), Frame::End])
    ));
}

#[test]
fn latex_that_could_do_more_than_show_an_equation_is_refused() {
    let accepts = |latex: &str| {
        let equations = vec![Equation { start: 0, end: 1, latex: latex.into() }];
        accepts_block(&Block { text: "x".into(), equations, ..Block::default() })
    };
    assert!(accepts(r"\frac{a}{b} < \begin{matrix}\alpha & \$\end{matrix}"));
    let commands =
        [r"\input{a}", r"\href{a}{b}", r"\def\a{\a}", "^^5cinput", r"\begin{document}", r"\(", r"\not@", "a%", "#1"];
    let markup = ["a$ b", "{a", "a}{", "a\nb", "<img>", "[a](b)", "[[page 2]]", "`", "a\\", ""];
    for latex in commands.into_iter().chain(markup) {
        assert!(!accepts(latex), "{latex}");
    }
}
