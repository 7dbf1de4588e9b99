//! A reading as one JSON value, written as it comes.

use docmoat_protocol::{Block, Document, OutlineEntry, Section, Status};
use serde::Serialize;
use serde_json::json;

use super::anchors::Anchors;
use super::{Entry, Head, Render, Summary, values};
use crate::error::Error;
use crate::options::AttachmentNumber;
use crate::reading::Match;

#[derive(Default)]
pub struct Json {
    is_info: bool,
    has_outline: bool,
    has_sections: bool,
    has_blocks: bool,
    attachment: AttachmentNumber,
    anchors: Anchors,
}

impl Json {
    pub fn new(is_info: bool) -> Self {
        Self { is_info, ..Self::default() }
    }

    fn begin_sections(&self, out: &mut Vec<u8>) {
        out.extend(if self.is_info { r#"],"sections":["# } else { r#""sections":["# }.bytes());
    }
}

fn write(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("every key is a string, and a vector takes every byte");
}

fn write_item(out: &mut Vec<u8>, has_items: &mut bool, item: &impl Serialize) {
    if std::mem::replace(has_items, true) {
        out.push(b',');
    }
    write(out, item);
}

impl Render for Json {
    fn opening(&mut self, head: &Head, out: &mut Vec<u8>) {
        out.extend(br#"{"document":"#);
        write(out, &values::document(head));
        out.extend(br#","parser_version":"#);
        write(out, &head.parser_version);
        out.extend(if self.is_info { r#","outline":["# } else { "," }.bytes());
    }

    fn outline(&mut self, entry: &OutlineEntry, out: &mut Vec<u8>) {
        write_item(out, &mut self.has_outline, entry);
    }

    fn attachment(&mut self, entry: &Entry, _: bool, _: &mut Vec<u8>) {
        self.attachment.clone_from(&entry.number);
    }

    fn section(&mut self, section: &Section, document: &Document, out: &mut Vec<u8>) {
        if !self.has_sections {
            self.begin_sections(out);
        }
        write_item(out, &mut self.has_sections, &values::section(section, &self.attachment));
        // The object stays open for its blocks and status.
        out.pop();
        if !self.is_info {
            out.extend(br#","blocks":["#);
        }
        self.has_blocks = false;
        self.anchors = Anchors::new(section, document, &self.attachment);
    }

    fn block(&mut self, block: &Block, out: &mut Vec<u8>) {
        write_item(out, &mut self.has_blocks, &values::block(block, &self.anchors));
    }

    fn section_end(&mut self, status: Status, out: &mut Vec<u8>) {
        out.extend(if self.is_info { r#","status":"# } else { r#"],"status":"# }.bytes());
        write(out, &status.name());
        out.push(b'}');
    }

    fn closing(&mut self, outcome: Result<&Summary, &Error>, out: &mut Vec<u8>) {
        if !self.has_sections {
            self.begin_sections(out);
        }
        out.push(b']');
        let mut member = |key: &str, value: serde_json::Value| out.extend(format!(r#","{key}":{value}"#).bytes());
        match outcome {
            Err(error) => member("error", json!(error)),
            Ok(summary) => {
                if !summary.attachments.is_empty() {
                    member("attachments", json!(summary.attachments));
                }
                member("limitations", json!(summary.notes));
                if self.is_info {
                    member("coverage", json!({ "extracted": summary.extracted }));
                } else {
                    member("coverage", json!({ "extracted": summary.extracted, "delivered": summary.delivered }));
                    member("next_cursor", json!(summary.next_cursor));
                }
                if !summary.images.is_empty() {
                    member("images", json!(summary.images));
                }
            }
        }
        out.extend(b"}\n");
    }

    fn matches(&mut self, head: &Head, matches: Vec<Match>, summary: &Summary, out: &mut Vec<u8>) {
        let reply = json!({
            "document": values::document(head),
            "parser_version": head.parser_version,
            "matches": matches,
            "complete": summary.next_cursor.is_none(),
            "next_cursor": summary.next_cursor,
            "limitations": summary.notes,
            "coverage": { "extracted": summary.extracted },
        });
        out.extend(format!("{reply}\n").bytes());
    }
}
