//! Wraps a reading in the JSON that clients of Tika and Open WebUI expect.

use docmoat_protocol::{Block, BlockKind, Document, Section, SectionKind, Status};
use docmoat_supervisor::internal::{Entry, Head, OutputFormat, Prose, Render, Summary, View};
use docmoat_supervisor::{Error, Extracted};
use serde_json::{Value, json};

use super::metadata::{Tika, is_cut};
use super::xhtml::{self, Xhtml};

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Text,
    /// Text without running heads and feet.
    MainText,
    Markdown,
    /// The same XHTML under two media types.
    Html,
    Xml,
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Schema {
    /// The content alone.
    Raw,
    /// Tika 3's object.
    Object,
    /// A list of such objects, which [`Recursive`](super::recursive::Recursive) writes.
    List,
    /// Tika 4's object.
    Object4,
    /// Open WebUI's list of pages.
    Pages,
}

pub struct Envelope {
    content: Content,
    schema: Schema,
    inner: Box<dyn Render + Send>,
    scratch: Vec<u8>,
    /// The metadata of the page that is open.
    page: Option<Value>,
    /// The number and name of the attachment at hand.
    attachment: Option<(String, String)>,
    /// Its name is yet to be written, which waits for a page to stand on.
    is_name_due: bool,
}

impl Content {
    fn renderer(self) -> Box<dyn Render + Send> {
        let bare = |format| Box::new(Prose::new(View { format: Some(format), bare: true, ..View::default() }));
        match self {
            Self::Html | Self::Xml => Box::new(Xhtml::default()),
            Self::Markdown => bare(OutputFormat::Markdown),
            Self::Text | Self::MainText | Self::None => bare(OutputFormat::Text),
        }
    }
}

impl Envelope {
    pub fn new(content: Content, schema: Schema) -> Self {
        Self {
            content,
            schema,
            inner: content.renderer(),
            scratch: Vec::new(),
            page: None,
            attachment: None,
            is_name_due: false,
        }
    }

    /// What comes before the content, whatever the document.
    pub fn begin(&self, out: &mut Vec<u8>) {
        if matches!(self.content, Content::Html | Content::Xml) {
            out.extend(xhtml::OPENING.bytes());
        }
    }

    /// Passes on what the inner renderer writes, as part of a JSON string where the schema has one.
    fn inner(&mut self, out: &mut Vec<u8>, write: impl FnOnce(&mut dyn Render, &mut Vec<u8>)) {
        if self.content == Content::None {
            return;
        } else if self.schema == Schema::Raw {
            return write(&mut *self.inner, out);
        }
        self.scratch.clear();
        write(&mut *self.inner, &mut self.scratch);
        let quoted = Value::from(String::from_utf8_lossy(&self.scratch)).to_string();
        out.extend_from_slice(&quoted.as_bytes()[1..quoted.len() - 1]);
    }

    fn own_block(&mut self, kind: BlockKind, text: String, out: &mut Vec<u8>) {
        let block = Block { kind, level: (kind == BlockKind::Heading).into(), text, ..Block::default() };
        self.inner(out, |inner, out| inner.block(&block, out));
    }

    fn open_page(&mut self, metadata: Value, out: &mut Vec<u8>) {
        let separator = if self.close_page(out) { "," } else { "" };
        out.extend(format!(r#"{separator}{{"page_content":""#).bytes());
        self.inner = self.content.renderer();
        self.page = Some(metadata);
    }

    fn close_page(&mut self, out: &mut Vec<u8>) -> bool {
        self.page.take().map(|metadata| out.extend(format!(r#"","metadata":{metadata}}}"#).bytes())).is_some()
    }

    fn tika(&self) -> Tika {
        if self.schema == Schema::Object4 { Tika::Four } else { Tika::Three }
    }

    fn is_object(&self) -> bool {
        !matches!(self.schema, Schema::Raw | Schema::Pages)
    }
}

impl Render for Envelope {
    fn opening(&mut self, head: &Head, out: &mut Vec<u8>) {
        if self.schema == Schema::Pages {
            out.push(b'[');
        } else if self.is_object() {
            let facts = self.tika().facts(Some(head.document), Some(head.upload.bytes.len() as u64));
            out.extend(Value::from(facts).to_string().bytes());
            out.pop();
            if self.content != Content::None {
                out.extend(format!(r#","{}":""#, self.tika().content_key()).bytes());
            }
        }
        self.inner(out, |inner, out| inner.opening(head, out));
    }

    fn attachment(&mut self, entry: &Entry, _: bool, out: &mut Vec<u8>) {
        (self.attachment, self.is_name_due) = (Some((entry.number.to_string(), entry.name.clone())), true);
        if self.schema != Schema::Pages {
            self.inner(out, |inner, out| inner.attachment(entry, false, out));
            // Markdown has its marker.
            self.is_name_due = self.content != Content::Markdown;
        }
    }

    fn section(&mut self, section: &Section, document: &Document, out: &mut Vec<u8>) {
        if self.schema == Schema::Pages {
            let (page, kind) = (section.number - 1, section.kind.name());
            let mut metadata = json!({ "page": page, "total_pages": document.section_count, "section_kind": kind });
            if let Some((number, name)) = &self.attachment {
                (metadata["attachment"], metadata["attachment_name"]) = (json!(number), json!(name));
            }
            self.open_page(metadata, out);
        }
        self.inner(out, |inner, out| inner.section(section, document, out));
        if let (Some((_, name)), true) = (&self.attachment, std::mem::take(&mut self.is_name_due)) {
            self.own_block(BlockKind::Heading, name.clone(), out);
        }
        if let (SectionKind::Sheet, Some(name)) = (section.kind, &section.name) {
            self.own_block(BlockKind::Heading, name.clone(), out);
        }
    }

    fn block(&mut self, block: &Block, out: &mut Vec<u8>) {
        if self.content == Content::MainText && matches!(block.kind, BlockKind::Header | BlockKind::Footer) {
            return;
        }
        self.inner(out, |inner, out| inner.block(block, out));
    }

    fn section_end(&mut self, status: Status, out: &mut Vec<u8>) {
        self.inner(out, |inner, out| inner.section_end(status, out));
        if let Some(page) = &mut self.page {
            page["status"] = status.name().into();
        }
    }

    /// These clients pass on only the content, so a partial reading says so there too.
    fn closing(&mut self, outcome: Result<&Summary, &Error>, out: &mut Vec<u8>) {
        // The reply to a failure is its status, and what was written is dropped.
        let Ok(summary) = outcome else { return };
        if self.schema == Schema::Pages && self.page.is_none() {
            // Open WebUI takes an empty list for a failure, and a deck may have no slide.
            self.open_page(json!({ "page": 0, "total_pages": 0 }), out);
        }
        // A client that set a limit has no room for more, and looks for Tika's key.
        if summary.extracted == Extracted::Partial && !is_cut(summary) {
            self.own_block(BlockKind::Paragraph, summary.partial_notice(), out);
        }
        self.inner(out, |inner, out| inner.closing(outcome, out));
        if let Some(page) = &mut self.page {
            page["extracted"] = summary.extracted.name().into();
            page["limitations"] = summary.codes().join(",").into();
        }
        self.close_page(out);
        if self.schema == Schema::Pages {
            out.push(b']');
        } else if self.is_object() {
            let quote = if self.content == Content::None { "" } else { "\"" };
            out.extend(format!("{quote},{}", &Value::from(self.tika().coverage(summary)).to_string()[1..]).bytes());
        }
    }
}
