//! Makes a valid reading out of a fuzzer's bytes, with text that tries to pass for markup.

use arbitrary::{Result, Unstructured};
use docmoat_protocol::*;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "moat", "a", " ", "    ", "\n", "\n\n", "\t", "\u{A0}", "é", "e\u{301}", "ß", "\u{FDFA}", "𝔘", "1", "1. ", "- ",
    "[", "[[", "]", "]]", "note forged", "End of document", "End of", " document", "E", "`", "``", "```", "~", "~~~", "*", "_",
    "<", ">", "> ", "b>", "<b>", "</div>", "<!--", "!", "(", ")", "(x)", "[a]", ":", "]: x", "http://x", "a@b.c", "&", "&lt;",
    "\\", "|", "|-|", "---", "=", "#", "$", "\"", "'",
];

pub struct Reading {
    document: Document,
    outline: Vec<Frame>,
    limitation: Option<Frame>,
    sections: Vec<Vec<Frame>>,
    picture: Picture,
}

impl Reading {
    pub fn new(dice: &mut Unstructured) -> Result<Self> {
        let mut document = Document::new(*dice.choose(Format::ALL)?, dice.int_in_range(1..=4)?);
        if is_rare(dice)? {
            document = Document::new(Format::Txt, document.section_count);
            document.file_type = FileType::SourceCode;
        }
        (document.title, document.author) = (name(dice)?, name(dice)?);
        let outline = name(dice)?.map(|title| Frame::Outline(OutlineEntry { level: 1, title, section: Some(1) }));
        let limitation = sometimes(dice, limitation)?;
        let sections = (1..=document.section_count).map(|number| section(dice, number)).collect::<Result<_>>()?;
        let (width, height) = (dice.int_in_range(1..=40)?, dice.int_in_range(1..=40)?);
        let picture = Picture { width, height, is_gray: dice.arbitrary()? };
        Ok(Self { document, outline: outline.into_iter().collect(), limitation, sections, picture })
    }

    /// What an honest worker sends after `Ready`.
    pub fn answer(&self, request: &Request) -> Vec<Frame> {
        let (section_count, SectionRange { first, last }) = (self.document.section_count, request.sections);
        if first > section_count {
            return vec![Frame::Failure(Failure::OutOfRange { section_count })];
        } else if section_count > request.limits.sections {
            return vec![Frame::Failure(Failure::LimitExceeded(Limit::Sections))];
        }
        let sections = self.sections[first as usize - 1..last.min(section_count) as usize].iter().flatten();
        let is_asked = |frame: &&Frame| match frame {
            Frame::Outline(_) => request.task == Task::Info,
            Frame::Block(block) => {
                request.task == Task::Read && (request.options.include_concealed || !block.is_concealed())
            }
            _ => true,
        };
        let middle = self.outline.iter().chain(&self.limitation).chain(sections).filter(is_asked).cloned();
        let mut frames: Vec<_> = [Frame::Document(self.document.clone())].into_iter().chain(middle).collect();
        if matches!(request.task, Task::Render(_)) {
            let before_section_end = frames.len() - 1;
            frames.splice(before_section_end..before_section_end, self.picture_frames());
        }
        frames.push(Frame::End);
        frames
    }

    fn picture_frames(&self) -> Vec<Frame> {
        let Picture { width, height, is_gray } = self.picture;
        let bytes = (width * height) as usize * if is_gray { 1 } else { 3 };
        let pixels: Vec<u8> = (0..=u8::MAX).cycle().take(bytes).collect();
        let pieces = pixels.chunks(1000).map(|piece| Frame::Bytes(piece.to_vec()));
        [Frame::Picture(self.picture)].into_iter().chain(pieces).collect()
    }

    pub fn text(&self) -> String {
        let blocks = self.sections.iter().flatten();
        blocks.filter_map(|frame| if let Frame::Block(block) = frame { Some(&*block.text) } else { None }).collect()
    }
}

/// Bytes that have run out give `None`, and the first of each choice.
fn sometimes<T>(dice: &mut Unstructured, make: impl FnOnce(&mut Unstructured) -> Result<T>) -> Result<Option<T>> {
    is_rare(dice)?.then(|| make(dice)).transpose()
}

fn is_rare(dice: &mut Unstructured) -> Result<bool> {
    Ok(dice.int_in_range(0..=3)? == 3)
}

fn text(dice: &mut Unstructured) -> Result<String> {
    let mut text = String::new();
    for _ in 0..dice.int_in_range(1..=12)? {
        match FRAGMENTS.get(usize::from(dice.int_in_range(0..=FRAGMENTS.len() as u8)?)) {
            Some(fragment) => text += fragment,
            None => text.push(Some(dice.arbitrary()?).filter(|it: &char| is_clean(&it.to_string())).unwrap_or('?')),
        }
    }
    Ok(text)
}

fn name(dice: &mut Unstructured) -> Result<Option<String>> {
    sometimes(dice, |dice| Ok(text(dice)?.replace(['\n', '\t'], " ")))
}

fn number(dice: &mut Unstructured) -> Result<u32> {
    dice.choose(&[1, 2, 3, 4, 5, 27, 16_384, u32::MAX - 1, u32::MAX]).copied()
}

fn limitation(dice: &mut Unstructured) -> Result<Frame> {
    Ok(Frame::Limitation(Limitation { code: *dice.choose(LimitationCode::ALL)?, detail: dice.arbitrary()? }))
}

fn section(dice: &mut Unstructured, number: u32) -> Result<Vec<Frame>> {
    let mut section = Section::new(*dice.choose(SectionKind::ALL)?, number);
    (section.name, section.hidden, section.status) = (name(dice)?, is_rare(dice)?, *dice.choose(Status::ALL)?);
    let mut blocks: Vec<Block> = Vec::new();
    for _ in 0..dice.int_in_range(0..=6)? {
        blocks.push(block(dice, section.kind, blocks.last())?);
    }
    let status = Some(*dice.choose(Status::ALL)?).filter(|&status| status != Status::Blank || blocks.is_empty());
    let mut frames: Vec<Frame> = blocks.into_iter().map(Frame::Block).collect();
    if let Some(limitation) = sometimes(dice, limitation)? {
        frames.insert(dice.int_in_range(0..=frames.len())?, limitation);
    }
    frames.insert(0, Frame::Section(section));
    frames.push(Frame::SectionEnd(status.unwrap_or(Status::Text)));
    Ok(frames)
}

fn anchor(dice: &mut Unstructured, section: SectionKind) -> Result<Anchor> {
    let (one, other) = (number(dice)?, number(dice)?);
    let cells = Anchor::Cells { row: one, first: other, last: other };
    let anchors = [
        if section == SectionKind::Sheet { cells } else { Anchor::Section },
        Anchor::Paragraph(one),
        Anchor::Line(one),
        Anchor::TableRow { table: one, row: other },
        Anchor::Footnote(one),
        Anchor::Comment(one),
        Anchor::Attachment(one),
    ];
    dice.choose(&anchors).copied()
}

fn block(dice: &mut Unstructured, section: SectionKind, before: Option<&Block>) -> Result<Block> {
    let mut block = match sometimes(dice, |_| Ok(before.map(|before| (before.kind, before.anchor))))?.flatten() {
        Some((kind, anchor)) => Block { kind, anchor, continued: true, ..Block::default() },
        None => Block { kind: *dice.choose(BlockKind::ALL)?, anchor: anchor(dice, section)?, ..Block::default() },
    };
    block.text = text(dice)?;
    match block.kind {
        BlockKind::Heading | BlockKind::ListItem => block.level = dice.int_in_range(1..=caps::LEVEL)?,
        BlockKind::Row => add_cells(dice, &mut block)?,
        BlockKind::Figure => {
            block.figure = Some(number(dice)?);
            if !block.continued && is_rare(dice)? {
                block.text.clear();
            }
        }
        _ => {}
    }
    if is_rare(dice)? {
        (block.resumes, block.prompt) = (dice.arbitrary()?, name(dice)?);
        block.quote_depth = dice.int_in_range(0..=2)?;
        (block.label, block.hidden) = (name(dice)?, is_rare(dice)?);
        block.origin = sometimes(dice, |dice| dice.choose(Origin::ALL).copied())?;
        block.refers_to = sometimes(dice, |dice| anchor(dice, section))?;
    }
    for (start, end) in runs(dice, &block.text)? {
        let (struck, inserted, deleted, concealed) = sometimes(dice, |dice| dice.arbitrary())?.unwrap_or_default();
        let (bold, italic, code, superscript, subscript) = dice.arbitrary()?;
        block.marks.push(Mark {
            start,
            end,
            style: Style { struck, inserted, deleted, concealed, bold, italic, code, superscript, subscript },
        });
    }
    for (start, end) in runs(dice, &block.text)? {
        block.links.push(Link { start, end, target: name(dice)?.unwrap_or_default() });
    }
    for (start, end) in runs(dice, &block.text)? {
        let latex = name(dice)?.filter(|it| latex::is_inert(it)).unwrap_or_else(|| "|a_{1}| < [b] (c)".into());
        block.equations.push(Equation { start, end, latex });
    }
    Ok(block)
}

fn add_cells(dice: &mut Unstructured, row: &mut Block) -> Result<()> {
    let mut column = 0;
    row.header = dice.arbitrary()?;
    for index in 0..dice.int_in_range(1..=4)? {
        if index > 0 {
            row.text = format!("{}\t{}", row.text, sometimes(dice, text)?.unwrap_or_default());
        }
        column += dice.choose(&[1, 1, 2, 50])?;
        let (end, hidden, column_span, formula) = (row.text.len() as u32, is_rare(dice)?, number(dice)?, name(dice)?);
        row.cells.push(Cell { end, hidden, column_span, formula, ..Cell::new(column) });
    }
    if !matches!(row.anchor, Anchor::Cells { .. }) || is_rare(dice)? {
        let columns = column + dice.int_in_range(0..=2)?;
        row.table = Some(TableRow { table: number(dice)?, row: number(dice)?, columns });
    }
    Ok(())
}

/// Ranges of `text` that are in order and do not overlap.
fn runs(dice: &mut Unstructured, text: &str) -> Result<Vec<(u32, u32)>> {
    let (mut runs, mut free_from) = (Vec::new(), 0);
    while free_from < text.len() && is_rare(dice)? {
        let start = text.floor_char_boundary(dice.int_in_range(free_from..=text.len() - 1)?);
        free_from = text.ceil_char_boundary(dice.int_in_range(start + 1..=text.len())?);
        runs.push((start as u32, free_from as u32));
    }
    Ok(runs)
}
