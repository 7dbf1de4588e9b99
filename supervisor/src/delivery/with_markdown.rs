//! A reading as JSON that holds its Markdown too, so that a caller who wants both has the document parsed once.

use docmoat_protocol::{Block, Document, Section, Status};

use super::{Entry, Head, Json, Prose, Render, Summary, View};
use crate::error::Error;

pub struct WithMarkdown {
    json: Json,
    prose: Prose,
    markdown: Vec<u8>,
    max_output: u64,
    has_one_end: bool,
}

impl WithMarkdown {
    pub fn new(view: View, max_output: u64) -> Self {
        let prose = Prose::new(View { format: None, ..view });
        Self { json: Json::new(false), prose, markdown: Vec::new(), max_output, has_one_end: false }
    }

    /// A piece's opening is asked for after its closing, so either may be what completes the Markdown.
    fn end_is_last(&mut self) -> bool {
        std::mem::replace(&mut self.has_one_end, true)
    }

    fn member(&self, out: &mut Vec<u8>) {
        out.extend(br#""markdown":"#);
        serde_json::to_writer(out, &String::from_utf8_lossy(&self.markdown)).expect("a vector takes every byte");
    }

    fn both(&mut self, out: &mut Vec<u8>, write: impl Fn(&mut dyn Render, &mut Vec<u8>)) {
        write(&mut self.json, out);
        write(&mut self.prose, &mut self.markdown);
        // Only `out` is held to the limit, so this fails the job before more piles up.
        if self.markdown.len() as u64 > self.max_output {
            out.append(&mut self.markdown);
        }
    }
}

impl Render for WithMarkdown {
    fn opening(&mut self, head: &Head, out: &mut Vec<u8>) {
        self.json.opening(head, out);
        let mut opening = Vec::new();
        self.prose.opening(head, &mut opening);
        self.markdown.splice(..0, opening);
        if self.end_is_last() {
            self.member(out);
            out.push(b',');
        }
    }

    fn attachment(&mut self, entry: &Entry, is_resumed: bool, out: &mut Vec<u8>) {
        self.both(out, |render, out| render.attachment(entry, is_resumed, out));
    }

    fn section(&mut self, section: &Section, document: &Document, out: &mut Vec<u8>) {
        self.both(out, |render, out| render.section(section, document, out));
    }

    fn resume_table(&mut self, header: Option<&Block>, out: &mut Vec<u8>) {
        self.both(out, |render, out| render.resume_table(header, out));
    }

    fn block(&mut self, block: &Block, out: &mut Vec<u8>) {
        self.both(out, |render, out| render.block(block, out));
    }

    fn section_end(&mut self, status: Status, out: &mut Vec<u8>) {
        self.both(out, |render, out| render.section_end(status, out));
    }

    fn closing(&mut self, outcome: Result<&Summary, &Error>, out: &mut Vec<u8>) {
        self.prose.closing(outcome, &mut self.markdown);
        self.json.closing(outcome, out);
        if self.end_is_last() {
            out.truncate(out.len() - "}\n".len());
            out.push(b',');
            self.member(out);
            out.extend(b"}\n");
        }
    }
}
