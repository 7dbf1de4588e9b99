//! Checked frames as the public types. The Rust API keeps them, and JSON prints each as it comes.

use docmoat_protocol::{self as wire, OutlineEntry, Status, Style};

use super::anchors::Anchors;
use super::{Entry, Head, Render, Summary};
use crate::error::Error;
use crate::options::AttachmentNumber;
use crate::reading::{Block, Cell, Document, Heading, Location, Match, Section, Span, Value};

/// What a block, a cell or a span weighs beside its text: about what its keys take in JSON.
const ITEM_BYTES: usize = 20;

/// Collects a reply, and writes nothing.
#[derive(Default)]
pub struct Values {
    pub document: Option<Document>,
    pub parser_version: String,
    pub outline: Vec<Heading>,
    pub sections: Vec<Section>,
    pub matches: Vec<Match>,
    /// The bytes of blocks that it may still hold. A small frame can make a large block, so frames are no bound.
    pub room: Option<u64>,
    pub attachment: AttachmentNumber,
    pub anchors: Anchors,
}

impl Render for Values {
    fn opening(&mut self, head: &Head, _: &mut Vec<u8>) {
        self.document = Some(document(head));
        self.parser_version = head.parser_version.into();
    }

    fn outline(&mut self, entry: &OutlineEntry, _: &mut Vec<u8>) {
        self.outline.push(Heading { level: entry.level, title: entry.title.clone(), section: entry.section });
    }

    fn attachment(&mut self, entry: &Entry, _: bool, _: &mut Vec<u8>) {
        self.attachment.clone_from(&entry.number);
    }

    fn section(&mut self, opened: &wire::Section, document: &wire::Document, _: &mut Vec<u8>) {
        self.anchors = Anchors::new(opened, document, &self.attachment);
        self.sections.push(section(opened, &self.attachment));
    }

    fn block(&mut self, sent: &wire::Block, _: &mut Vec<u8>) {
        let block = block(sent, &self.anchors);
        self.room = self.room.and_then(|room| room.checked_sub(weight(&block) as u64));
        if let (Some(section), Some(_)) = (self.sections.last_mut(), self.room) {
            section.blocks.push(block);
        }
    }

    fn section_end(&mut self, status: Status, _: &mut Vec<u8>) {
        if let Some(section) = self.sections.last_mut() {
            section.status = status.name().into();
        }
    }

    fn closing(&mut self, _: Result<&Summary, &Error>, _: &mut Vec<u8>) {}

    fn matches(&mut self, _: &Head, matches: Vec<Match>, _: &Summary, _: &mut Vec<u8>) {
        self.matches = matches;
    }
}

fn weight(block: &Block) -> usize {
    let runs = [&block.struck, &block.inserted, &block.deleted, &block.concealed_text, &block.links, &block.link_texts];
    let texts = runs.into_iter().flatten().chain([&block.kind, &block.anchor, &block.text]).chain(&block.refers_to);
    let texts = texts.chain(block.cells.iter().map(|cell| &cell.text));
    let texts = texts.chain(block.spans.iter().filter_map(|span| span.latex.as_ref())).chain(&block.latex);
    texts.map(|text| text.len() + 2).sum::<usize>() + ITEM_BYTES * (1 + block.cells.len() + block.spans.len())
}

pub fn document(head: &Head) -> Document {
    let document = head.document;
    Document {
        format: document.format.name().into(),
        media_type: document.file_type.media_type().into(),
        bytes: head.upload.bytes.len() as u64,
        sha256: head.upload.sha256_hex(),
        section_count: document.section_count,
        author: document.author.clone(),
        camera: document.camera.clone(),
        created: document.created.map(|time| time.to_string()),
        modified: document.modified.map(|time| time.to_string()),
        title: document.title.clone(),
        location: document.location.map(|it| Location { latitude: it.latitude, longitude: it.longitude }),
    }
}

/// As it opens, with no blocks and no status yet.
pub fn section(section: &wire::Section, attachment: &AttachmentNumber) -> Section {
    let wire::Section { kind, number, hidden, size, .. } = *section;
    let (name, size) = (section.name.clone(), size.map(|size| size.map(rounded)));
    let (attachment, label) = (attachment.spelled(), section.label.clone());
    Section { kind: kind.name().into(), number, attachment, name, label, hidden, size, ..Section::default() }
}

pub fn block(block: &wire::Block, anchors: &Anchors) -> Block {
    let run = |start: u32, end: u32| block.text[start as usize..end as usize].to_owned();
    let runs = |has_style: HasStyle| {
        block.marks.iter().filter(|mark| has_style(mark.style)).map(|mark| run(mark.start, mark.end)).collect()
    };
    let mut cells = Vec::with_capacity(block.cells.len());
    cells.extend(block.cell_ranges().map(|(sent, range)| cell(sent, &block.text[range])));
    Block {
        kind: block.kind.name().into(),
        anchor: anchors.of(block.anchor).to_string(),
        text: block.text.clone(),
        latex: block.formula().map(String::from),
        figure: block.figure,
        prompt: block.prompt.clone(),
        resumes: block.resumes,
        header: block.header,
        level: (block.level > 0).then_some(block.level),
        label: block.label.clone(),
        origin: block.origin.map(|origin| origin.name().into()),
        refers_to: block.refers_to.map(|anchor| anchors.of(anchor).to_string()),
        continued: block.continued,
        hidden: block.hidden,
        concealed: block.is_concealed(),
        bbox: block.bbox.map(bbox),
        table: block.table.map(|table| table.table),
        cells,
        spans: spans(block),
        struck: runs(|style| style.struck),
        inserted: runs(|style| style.inserted),
        deleted: runs(|style| style.deleted),
        concealed_text: runs(|style| style.concealed),
        links: block.links.iter().map(|link| link.target.clone()).collect(),
        link_texts: block.links.iter().map(|link| run(link.start, link.end)).collect(),
    }
}

fn cell(cell: &wire::Cell, text: &str) -> Cell {
    let value = match &cell.value {
        wire::Value::None => None,
        wire::Value::Number(number) => Some(Value::Number(*number)),
        wire::Value::Bool(truth) => Some(Value::Bool(*truth)),
        wire::Value::Text(text) => Some(Value::Text(text.clone())),
    };
    let [column_span, row_span] = [cell.column_span, cell.row_span].map(|span| (span > 1).then_some(span));
    let wire::Cell { column, hidden, .. } = *cell;
    Cell { column, text: text.into(), value, formula: cell.formula.clone(), column_span, row_span, hidden }
}

pub fn bbox(rect: wire::Rect) -> [f64; 4] {
    [rect.x, rect.y, rect.width, rect.height].map(rounded)
}

/// A hundredth of a point is finer than any reader needs.
fn rounded(points: f32) -> f64 {
    (f64::from(points) * 100.0).round() / 100.0
}

type HasStyle = fn(Style) -> bool;

/// Each unbroken run of one style, in code points and in the order of their starts.
fn spans(block: &wire::Block) -> Vec<Span> {
    let styles: [(&str, HasStyle); _] = [
        ("bold", |style| style.bold),
        ("italic", |style| style.italic),
        ("code", |style| style.code),
        ("superscript", |style| style.superscript),
        ("subscript", |style| style.subscript),
    ];
    let mut spans: Vec<Span> = Vec::new();
    let mut latest = styles.map(|_| None::<usize>);
    let mut place = code_points(&block.text);
    for mark in &block.marks {
        let (start, end) = (place(mark.start), place(mark.end));
        for ((style, has_style), latest) in styles.into_iter().zip(&mut latest) {
            match *latest {
                _ if !has_style(mark.style) => {}
                Some(index) if spans[index].end == start => spans[index].end = end,
                _ => {
                    *latest = Some(spans.len());
                    spans.push(Span { start, end, style: style.into(), latex: None });
                }
            }
        }
    }
    if !block.equations.is_empty() && block.formula().is_none() {
        let mut place = code_points(&block.text);
        spans.extend(block.equations.iter().map(|it| Span {
            start: place(it.start),
            end: place(it.end),
            style: "math".into(),
            latex: Some(it.latex.clone()),
        }));
        spans.sort_by_key(|span| span.start);
    }
    spans
}

/// Turns rising offsets in bytes into offsets in code points.
fn code_points(text: &str) -> impl FnMut(u32) -> usize {
    let (mut bytes, mut count) = (0, 0);
    move |offset| {
        count += text[std::mem::replace(&mut bytes, offset as usize)..offset as usize].chars().count();
        count
    }
}
