//! A dynamic XFA form. Its one page only asks for another viewer, which builds the real pages from XML.

mod data;
mod looks;
mod merge;

use docmoat_model::xml::Xml;
use docmoat_model::{Draft, Job, Result, Sink, Stop};
use docmoat_protocol::{Anchor, BlockKind, Failure, Style, TableRow, caps};
use hayro_syntax::object::{Dict, Object};
use hayro_syntax::xref::XRef;
use rustc_hash::FxHashMap;

use self::looks::Words;
use self::merge::Item;
use crate::file::objects::{items, resolve};
use crate::file::stream;

/// A page that only asks for another viewer has one of these, in any language.
pub const WORDS_OF_COVERS: [&str; 3] = ["Pleasewait", "AdobeReader", "Acrobat"];

pub struct Form(Vec<Item>);

impl Form {
    /// `None` unless the file is such a form, its XML is sound and something is filled in.
    pub fn read<'a>(xref: &'a XRef, catalog: &Dict<'a>, job: &Job) -> Result<Option<Self>> {
        let (Some(form), Some(true)) = (catalog.get::<Dict>("AcroForm"), catalog.get("NeedsRendering")) else {
            return Ok(None);
        };
        let merged = || {
            let mut package = Vec::new();
            for packet in items(&form, "XFA").filter_map(|item| resolve(xref, item).and_then(Object::into_stream)) {
                let packet = stream::decode(&packet, job)?;
                // One packet may be listed any number of times.
                job.expand(packet.bytes.len() as u64)?;
                package.extend_from_slice(&packet.bytes);
            }
            merge::items(Xml::from_bytes(&package, job)?.into_tree()?.root())
        };
        match merged() {
            Err(Stop::Failed(Failure::Malformed(_))) => Ok(None),
            outcome => Ok(outcome?.map(Self)),
        }
    }

    pub fn write(&self, sink: &mut Sink) -> Result {
        let (mut draft, mut widths) = (sink.draft(), FxHashMap::<u32, u32>::default());
        for item in &self.0 {
            if let Item::Row { table, cells } = item {
                widths
                    .entry(*table)
                    .and_modify(|width| *width = (*width).max(cells.len() as u32))
                    .or_insert(cells.len() as u32);
            }
        }
        let (mut place, mut last_table) = (TableRow { table: 0, row: 0, columns: 0 }, None);
        for item in &self.0 {
            match item {
                Item::Text(words) => push(words, draft.begin(BlockKind::Paragraph, Anchor::Section)),
                Item::Choice(words) => push(words, draft.begin(BlockKind::ListItem, Anchor::Section)),
                Item::Field { name, caption, value } => {
                    let words: String = caption.iter().map(|(text, _)| text.as_str()).collect();
                    let is_seen = caption.iter().chain(value).all(|(_, is_concealed)| !is_concealed);
                    let mut prompt = words.split_whitespace().collect::<Vec<_>>().join(" ");
                    if is_seen && prompt.len() <= caps::NAME_BYTES {
                        draft.begin_prompt(&prompt);
                    } else {
                        prompt.clear();
                        push(caption, draft.begin(BlockKind::Paragraph, Anchor::Section));
                    }
                    sink.emit(&mut draft)?;
                    draft.begin(BlockKind::Field, Anchor::Section).label(name).prompt(&prompt);
                    push(value, &mut draft);
                }
                Item::Row { table, cells } => {
                    if last_table != Some(*table) {
                        place = TableRow { table: place.table + 1, row: 0, columns: widths[table] };
                    }
                    place.row += 1;
                    let is_head = place.row == 1 && cells.iter().flatten().all(|it| matches!(it, Item::Text(_)));
                    draft.begin(BlockKind::Row, Anchor::Section).table(place).header(is_head);
                    for (cell, column) in cells.iter().zip(1..) {
                        draft.cell(column);
                        push_inline(cell, &mut draft);
                    }
                }
            }
            last_table = if let Item::Row { table, .. } = item { Some(*table) } else { None };
            sink.emit(&mut draft)?;
        }
        Ok(())
    }
}

fn push(words: &Words, draft: &mut Draft) {
    for (text, concealed) in words {
        draft.push_styled(text, Style { concealed: *concealed, ..Style::default() });
    }
}

/// Writes `items` one after another, as in a cell.
fn push_inline(items: &[Item], draft: &mut Draft) {
    let spaced = |words: &Words, draft: &mut Draft| {
        if !words.is_empty() && draft.text().ends_with(|last: char| !last.is_whitespace()) {
            draft.push(" ");
        }
        push(words, draft);
    };
    for item in items {
        match item {
            Item::Text(words) | Item::Choice(words) => spaced(words, draft),
            Item::Field { caption, value, .. } => [caption, value].into_iter().for_each(|words| spaced(words, draft)),
            Item::Row { cells, .. } => cells.iter().for_each(|cell| push_inline(cell, draft)),
        }
    }
}
