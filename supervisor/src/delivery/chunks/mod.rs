//! A reading as chunks that are ready to embed and to cite.
//!
//! This file puts the blocks in order and knows what each stands under, and `cutter.rs` finds where a chunk ends.

mod cutter;
mod piece;

use std::sync::Arc;

use docmoat_protocol::{Anchor, Block, BlockKind, Document, Section, SectionKind, Status};
use serde_json::json;
use sha2::{Digest, Sha256};

use self::cutter::Cutter;
use self::piece::{Piece, Place, markdown};
use super::anchors::Anchors;
use super::context::{heading_words, names_columns, note_label, note_marks, shortened};
use super::{Entry, Head, OutputFormat, Render, Summary, Upload, View, values};
use crate::caps::LONGEST_HEADER_BYTES;
use crate::error::Error;
use crate::options::{AttachmentNumber, Chunking};
use crate::reading::{BoundingBox, Chunk};

/// A page's blocks wait for its notes, unless it has more than these.
const MOST_HELD_BLOCKS: usize = 500;
const MOST_HELD_BYTES: usize = 256 << 10;
const MOST_HEADER_ROWS: usize = 3;
const ID_BYTES: usize = 12;

pub struct Chunks {
    cutter: Cutter,
    view: View,
    /// The document's hash, which with a chunk's number and text gives its id.
    source: [u8; 32],
    count: u64,
    attachment: AttachmentNumber,
    place: Option<Arc<Place>>,
    /// Each with its level.
    headings: Vec<(u8, String)>,
    path: Arc<[String]>,
    /// The rows that head the latest table, and whether any other has come since.
    table_head: (Arc<[Block]>, bool),
    last_table: Option<u32>,
    page: Vec<Piece>,
    page_bytes: usize,
}

impl Chunks {
    pub fn new(chunking: Chunking, view: View) -> Self {
        Self {
            cutter: Cutter::new(chunking, view),
            view,
            source: [0; 32],
            count: 0,
            attachment: AttachmentNumber::default(),
            place: None,
            headings: Vec::new(),
            path: Arc::default(),
            table_head: Default::default(),
            last_table: None,
            page: Vec::new(),
            page_bytes: 0,
        }
    }

    fn is_one_object(&self) -> bool {
        self.view.format == Some(OutputFormat::Json)
    }

    fn enter_heading(&mut self, level: u8, text: &str) {
        self.headings.retain(|(outer, _)| *outer < level);
        self.headings.extend((!text.is_empty()).then(|| (level, text.into())));
        self.path = self.headings.iter().map(|(_, text)| text.clone()).collect();
    }

    /// The rows to repeat above `row`, should a chunk start with it.
    fn head_above(&mut self, row: &Block) -> Arc<[Block]> {
        let table = row.table.map(|table| table.table);
        let is_new = !row.resumes && !row.continued && self.last_table != Some(table.unwrap_or(0));
        self.last_table = Some(table.unwrap_or(0));
        let (head, has_body) = &mut self.table_head;
        if is_new || row.header && *has_body {
            (*head, *has_body) = Default::default();
        }
        // A sheet's row comes with its number, so a wrong guess misleads nobody.
        let is_first = table.is_none() && !*has_body && head.is_empty();
        let is_head = row.header || is_first && names_columns(row);
        *has_body |= !is_head && (table.is_some() || row.cells.len() > 1);
        if !is_head {
            return head.clone();
        } else if head.len() < MOST_HEADER_ROWS && row.text.len() <= LONGEST_HEADER_BYTES {
            *head = head.iter().chain([row]).cloned().collect();
        }
        Arc::default()
    }

    fn release_page(&mut self, out: &mut Vec<u8>) {
        self.page_bytes = 0;
        for piece in std::mem::take(&mut self.page) {
            if piece.block.kind == BlockKind::Heading && !piece.block.continued && !self.cutter.leads_into(&piece.block)
            {
                self.write_chunks(true, out);
            }
            self.cutter.push(piece);
            self.write_chunks(false, out);
        }
    }

    fn write_chunks(&mut self, is_at_break: bool, out: &mut Vec<u8>) {
        while let Some(pieces) = self.cutter.next_chunk(is_at_break) {
            let Some(chunk) = self.chunk_of(&pieces) else { continue };
            out.extend((self.is_one_object() && self.count > 1).then_some(b','));
            serde_json::to_writer(&mut *out, &chunk).expect("a vector takes every byte");
            out.extend((!self.is_one_object()).then_some(b'\n'));
        }
    }

    fn chunk_of(&mut self, pieces: &[Piece]) -> Option<Chunk> {
        let (text, own) = (markdown(pieces, self.view), || pieces.iter().filter(|piece| !piece.is_repeated_head));
        let (first, last) = own().next().zip(own().next_back()).filter(|_| !text.trim().is_empty())?;
        self.count += 1;
        let digest = Sha256::new()
            .chain_update(self.source)
            .chain_update(self.count.to_le_bytes())
            .chain_update(&text)
            .finalize();
        let mut sections: Vec<u32> = own().map(|piece| piece.place.section.number).collect();
        sections.sort_unstable();
        sections.dedup();
        let mut boxes: Vec<BoundingBox> = own()
            .filter_map(|piece| {
                Some(BoundingBox { section: piece.place.section.number, bbox: values::bbox(piece.block.bbox?) })
            })
            .collect();
        boxes.dedup();
        let innermost = own().take_while(|piece| piece.block.kind == BlockKind::Heading).last().unwrap_or(first);
        Some(Chunk {
            id: digest[..ID_BYTES].iter().map(|byte| format!("{byte:02x}")).collect(),
            text,
            headings: innermost.path.to_vec(),
            from: first.anchor(),
            to: last.anchor(),
            sections,
            boxes,
            attachment: first.place.attachment.spelled(),
            hidden: first.place.section.hidden || own().all(|piece| piece.block.hidden),
        })
    }

    /// Nothing goes on from here.
    fn end_part(&mut self, out: &mut Vec<u8>) {
        self.release_page(out);
        self.write_chunks(true, out);
        self.last_table = None;
    }
}

impl Render for Chunks {
    fn source(&mut self, upload: &Upload) {
        self.source = *upload.sha256();
    }

    fn opening(&mut self, head: &Head, out: &mut Vec<u8>) {
        if self.is_one_object() {
            let (document, version) = (json!(values::document(head)), json!(head.parser_version));
            out.extend(format!(r#"{{"document":{document},"parser_version":{version},"chunks":["#).bytes());
        }
    }

    fn attachment(&mut self, entry: &Entry, _: bool, out: &mut Vec<u8>) {
        self.end_part(out);
        self.attachment.clone_from(&entry.number);
        self.enter_heading(0, "");
    }

    fn section(&mut self, section: &Section, document: &Document, out: &mut Vec<u8>) {
        let is_after_gap =
            self.place.as_ref().is_some_and(|place| place.section.number.saturating_add(1) != section.number);
        if section.kind != SectionKind::Page || is_after_gap {
            self.end_part(out);
        }
        if matches!(section.kind, SectionKind::Sheet | SectionKind::Slide) || is_after_gap {
            self.enter_heading(0, &shortened(section.name.as_deref().unwrap_or_default()));
        }
        // A page counts its tables from 1 again.
        self.last_table = None;
        let (anchors, attachment) = (Anchors::new(section, document, &self.attachment), self.attachment.clone());
        // Its metadata is not copied for each section.
        let mut bare = Document::new(document.format, document.section_count);
        bare.file_type = document.file_type;
        self.place = Some(Arc::new(Place { section: section.clone(), document: bare, anchors, attachment }));
    }

    fn block(&mut self, block: &Block, out: &mut Vec<u8>) {
        let is_left_out =
            matches!(block.kind, BlockKind::Header | BlockKind::Footer) || block.text.is_empty() || block.is_prompt();
        let Some(place) = self.place.clone().filter(|_| !is_left_out) else { return };
        if block.kind == BlockKind::Heading && !block.continued {
            self.enter_heading(block.level, &heading_words(block));
        } else if matches!(block.anchor, Anchor::Endnote(_)) && !self.path.is_empty() {
            // Endnotes belong to no one heading.
            self.end_part(out);
            self.enter_heading(0, "");
        }
        let head = if block.kind == BlockKind::Row { self.head_above(block) } else { Arc::default() };
        let citing = |label| self.page.iter().position(|piece| note_marks(&piece.block).any(|mark| mark == label));
        let mark = note_label(block).and_then(citing);
        let (block, path) = (block.clone(), self.path.clone());
        self.page_bytes += block.text.len();
        let mut piece = Piece { block, place, path, head, is_repeated_head: false, is_untagged: false };
        let is_held = piece.place.section.kind == SectionKind::Page
            && self.page.len() < MOST_HELD_BLOCKS
            && self.page_bytes < MOST_HELD_BYTES;
        match mark {
            Some(mark) => {
                let goes_with_it = |own: &&Piece| {
                    own.block.kind == BlockKind::Note
                        || own.block.continued
                        || own.block.table.is_some_and(|it| it.row > 1)
                };
                piece.path = self.page[mark].path.clone();
                self.page.insert(mark + 1 + self.page[mark + 1..].iter().take_while(goes_with_it).count(), piece);
            }
            None => self.page.push(piece),
        }
        if !is_held {
            self.release_page(out);
        }
    }

    fn section_end(&mut self, _: Status, out: &mut Vec<u8>) {
        self.release_page(out);
    }

    fn closing(&mut self, outcome: Result<&Summary, &Error>, out: &mut Vec<u8>) {
        self.end_part(out);
        let rest = match outcome {
            _ if !self.is_one_object() => return,
            Err(error) => json!({ "error": error }),
            Ok(summary) => json!({
                "attachments": summary.attachments,
                "limitations": summary.notes,
                "coverage": { "extracted": summary.extracted, "delivered": summary.delivered },
            }),
        };
        out.extend(format!("],{}\n", &rest.to_string()[1..]).bytes());
    }
}
