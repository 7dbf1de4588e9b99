//! A block, or a part of one, with all that a chunk says of it.

use std::ops::Range;
use std::sync::Arc;

use docmoat_protocol::{Anchor, Block, BlockKind, Document, Mark, Section, Status, Style};

use crate::delivery::anchors::Anchors;
use crate::delivery::{OutputFormat, Prose, Render, View};
use crate::options::AttachmentNumber;

pub struct Place {
    pub section: Section,
    pub document: Document,
    pub anchors: Anchors,
    pub attachment: AttachmentNumber,
}

#[derive(Clone)]
pub struct Piece {
    pub block: Block,
    pub place: Arc<Place>,
    /// The headings above it, and its own text if it is one.
    pub path: Arc<[String]>,
    /// The rows that head its table.
    pub head: Arc<[Block]>,
    pub is_repeated_head: bool,
    /// Only the chunk's fields say that it is a note, or hidden.
    pub is_untagged: bool,
}

impl Piece {
    pub fn anchor(&self) -> String {
        self.place.anchors.of(self.block.anchor).to_string()
    }

    fn with(&self, block: Block) -> Self {
        Self {
            block,
            place: self.place.clone(),
            path: self.path.clone(),
            head: self.head.clone(),
            is_repeated_head: false,
            is_untagged: self.is_untagged,
        }
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        self.with(self.block.slice(range))
    }

    /// Its table's head, as rows of the same table.
    pub fn repeated_head(&self) -> impl Iterator<Item = Self> {
        self.head.iter().map(|row| {
            let table = row
                .table
                .zip(self.block.table)
                .map(|(own, other)| docmoat_protocol::TableRow { table: other.table, ..own });
            Self { is_repeated_head: true, ..self.with(Block { table, resumes: false, ..row.clone() }) }
        })
    }

    /// As plain paragraphs, for one whose markup or name alone is over the budget.
    pub fn simplified(&self) -> Vec<Self> {
        let Block { anchor, bbox, text, marks, label, prompt, hidden, .. } = self.block.clone();
        let plain = |text, marks| Self {
            head: Arc::default(),
            ..self.with(Block { anchor, bbox, text, marks, hidden, ..Block::default() })
        };
        let name = prompt
            .or(label)
            .filter(|_| matches!(self.block.kind, BlockKind::Field | BlockKind::Comment) && !self.block.continued);
        let flags = marks.into_iter().map(|mark| Mark { style: mark.style.flags(), ..mark });
        let flags = flags.filter(|mark| mark.style != Style::default()).collect();
        name.map(|name| plain(name, Vec::new())).into_iter().chain([plain(text, flags)]).collect()
    }

    /// For a simplified one whose flags leave no room for a character: each run keeps the gravest.
    pub fn keep_least_markup(&mut self) {
        self.is_untagged = true;
        for Mark { style, .. } in &mut self.block.marks {
            style.deleted &= !style.concealed;
            style.struck &= !style.concealed && !style.deleted;
            style.inserted &= !style.concealed && !style.deleted && !style.struck;
        }
    }
}

pub fn markdown(pieces: &[Piece], view: View) -> String {
    let view = View { format: Some(OutputFormat::Markdown), bare: true, fence: false, ..view };
    let (mut prose, mut out, mut place) = (Prose::for_chunk(view), Vec::new(), None);
    for piece in pieces {
        if place.replace(Arc::as_ptr(&piece.place)) != Some(Arc::as_ptr(&piece.place)) {
            prose.section_end(Status::Text, &mut out);
            prose.section(&piece.place.section, &piece.place.document, &mut out);
        }
        let untagged =
            piece.is_untagged.then(|| Block { anchor: Anchor::Section, hidden: false, ..piece.block.clone() });
        prose.block(untagged.as_ref().unwrap_or(&piece.block), &mut out);
    }
    prose.finish(&mut out);
    String::from_utf8_lossy(out.trim_ascii_end()).into_owned()
}
