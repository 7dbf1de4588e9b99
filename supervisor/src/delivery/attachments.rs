//! The attachments that are open as a reading goes through them.

use std::sync::Arc;

use docmoat_protocol::{Block, Document, Mark, Style};

use super::notes::Scope;
use crate::error::Error;
use crate::options::AttachmentNumber;
use crate::reading::Attachment;

/// What is known of an attachment before its first section.
#[derive(Clone)]
pub struct Entry {
    pub number: AttachmentNumber,
    pub name: String,
    pub bytes: Option<u64>,
    pub sha256: Option<String>,
    /// If its worker has opened it.
    pub document: Option<Document>,
    /// The place in its holder that shows it.
    pub anchor: Option<String>,
    pub is_hidden: bool,
    pub is_concealed: bool,
    pub is_inline: bool,
}

impl Entry {
    /// Those that a document can make many of.
    pub(crate) fn text_bytes(&self) -> usize {
        let names = self.document.iter().flat_map(|it| {
            let people = [&it.recipients.to, &it.recipients.cc, &it.recipients.bcc].into_iter().flatten();
            [&it.title, &it.author, &it.camera].into_iter().flatten().chain(people)
        });
        names.chain([&self.name]).chain(&self.anchor).map(String::len).sum()
    }

    fn listed(&self) -> Attachment {
        Attachment {
            number: self.number.to_string(),
            name: self.name.clone(),
            format: self.document.as_ref().map(|document| document.format.name().into()),
            bytes: self.bytes,
            sha256: self.sha256.clone(),
            title: self.document.as_ref().and_then(|document| document.title.clone()),
            author: self.document.as_ref().and_then(|document| document.author.clone()),
            anchor: self.anchor.clone(),
            hidden: self.is_hidden,
            concealed: self.is_concealed,
            inline: self.is_inline,
            error: None,
        }
    }
}

#[derive(Default)]
pub struct Levels {
    /// From the outermost in.
    open: Vec<Arc<Entry>>,
    /// How many of them this piece or an earlier one has shown.
    pub announced: usize,
    /// Where in `listed` those are that this piece has shown.
    places: Vec<usize>,
    pub listed: Vec<Attachment>,
}

impl Levels {
    pub fn resumed(announced: usize) -> Self {
        Self { announced, ..Self::default() }
    }

    pub fn innermost(&self) -> Option<&Entry> {
        self.open.last().map(Arc::as_ref)
    }

    pub fn number(&self) -> AttachmentNumber {
        self.innermost().map(|entry| entry.number.clone()).unwrap_or_default()
    }

    /// What a limitation that comes now applies to, in a reading of `root`.
    pub fn scope(&self, root: Option<&Document>) -> Scope {
        Scope::of(self.number(), self.innermost().map_or(root, |entry| entry.document.as_ref()))
    }

    pub fn enter(&mut self, entry: &Arc<Entry>) {
        self.open.push(entry.clone());
    }

    pub fn leave(&mut self) {
        self.open.pop();
        self.announced = self.announced.min(self.open.len());
        self.places.truncate(self.open.len());
    }

    /// Lists those that this piece has not shown yet. Each comes with whether an earlier piece has.
    pub fn show(&mut self) -> Vec<(Arc<Entry>, bool)> {
        let unshown = self.open.iter().enumerate().skip(self.places.len());
        let unshown: Vec<_> = unshown.map(|(depth, entry)| (entry.clone(), depth < self.announced)).collect();
        for (entry, _) in &unshown {
            self.places.push(self.listed.len());
            self.listed.push(entry.listed());
        }
        self.announced = self.announced.max(self.open.len());
        unshown
    }

    /// Gives the innermost its error, if it is listed.
    pub fn fail(&mut self, error: &Error) {
        if let Some(&place) = self.places.get(self.open.len().wrapping_sub(1)) {
            self.listed[place].error = Some(error.clone());
        }
    }

    /// `block` with all of it marked, if it lies in an attachment that a person cannot reach.
    pub fn concealed(&self, block: &Block) -> Option<Block> {
        self.innermost().filter(|entry| entry.is_concealed)?;
        let (mut marks, mut start) = (Vec::new(), 0);
        let end = Mark { start: block.text.len() as u32, end: block.text.len() as u32, style: Style::default() };
        for mark in block.marks.iter().chain([&end]) {
            let runs = [(start, mark.start, Style::default()), (mark.start, mark.end, mark.style)];
            let runs = runs.into_iter().filter(|(start, end, _)| start < end);
            marks.extend(runs.map(|(start, end, style)| Mark {
                start,
                end,
                style: Style { concealed: true, ..style },
            }));
            start = mark.end;
        }
        Some(Block { marks, equations: Vec::new(), ..block.clone() })
    }
}
