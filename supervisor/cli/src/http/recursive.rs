//! Tika's `/rmeta`: one object for the document, and one for each attachment.

use std::collections::HashMap;

use docmoat_protocol::{Block, Document, LimitationCode, Section, Status};
use docmoat_supervisor::internal::{Entry, Head, Render, Summary};
use docmoat_supervisor::{Error, Extracted, Limitation};

use super::envelope::{Content, Envelope, Schema};
use super::metadata::{Metadata, Tika};

/// Each object says what its own document leaves out, which is known only at the end. So all are held until then.
pub struct Recursive {
    content: Content,
    /// The document's comes first.
    objects: Vec<Object>,
    /// The name of each attachment that is open, and its place among the objects.
    path: Vec<(String, usize)>,
    /// The bytes that may still be held. Beyond them the reply is too large, and is passed on to be refused as that.
    room: Option<usize>,
}

struct Object {
    number: Option<String>,
    metadata: Metadata,
    writer: Envelope,
    text: Vec<u8>,
}

impl Recursive {
    pub fn new(content: Content, most_bytes: u64) -> Self {
        let objects = vec![Object::new(content, None, Metadata::new())];
        Self { content, objects, path: Vec::new(), room: Some(most_bytes.try_into().unwrap_or(usize::MAX)) }
    }

    fn write(&mut self, out: &mut Vec<u8>, write: impl FnOnce(&mut Envelope, &mut Vec<u8>)) {
        let Some(Object { writer, text, .. }) = self.objects.last_mut() else { return };
        let before = text.len();
        write(writer, text);
        self.room = self.room.and_then(|room| room.checked_sub(text.len() - before));
        if self.room.is_none() {
            self.objects.iter_mut().for_each(|object| out.append(&mut object.text));
        }
    }
}

impl Object {
    fn new(content: Content, number: Option<String>, metadata: Metadata) -> Self {
        let (writer, mut text) = (Envelope::new(content, Schema::Raw), Vec::new());
        writer.begin(&mut text);
        Self { number, metadata, writer, text }
    }
}

impl Render for Recursive {
    /// All of the reply but this is written at its end, so the document's facts can only come first.
    fn opening(&mut self, head: &Head, out: &mut Vec<u8>) {
        let facts =
            serde_json::Value::from(Tika::Three.facts(Some(head.document), Some(head.upload.bytes.len() as u64)));
        out.extend(format!("[{facts}").bytes());
        out.pop();
        out.push(b',');
    }

    fn attachment(&mut self, entry: &Entry, _: bool, _: &mut Vec<u8>) {
        self.path.truncate(entry.number.depth() - 1);
        self.path.push((entry.name.rsplit('/').next().unwrap_or_default().into(), self.objects.len()));
        let names: String = self.path.iter().map(|(name, _)| format!("/{name}")).collect();
        let mut metadata = Tika::Three.facts(entry.document.as_ref(), entry.bytes);
        let places = [
            ("resourceName", entry.name.clone()),
            ("X-TIKA:embedded_resource_path", names.clone()),
            ("X-TIKA:final_embedded_resource_path", names),
            ("X-TIKA:embedded_depth", self.path.len().to_string()),
            ("X-TIKA:embedded_id", self.objects.len().to_string()),
            ("X-TIKA:embedded_id_path", self.path.iter().map(|(_, id)| format!("/{id}")).collect()),
            ("docmoat:attachment", entry.number.to_string()),
        ];
        self.room = self.room.and_then(|room| room.checked_sub(places.iter().map(|place| place.1.len()).sum()));
        metadata.extend(places.map(|(key, value)| (key.into(), value.into())));
        self.objects.push(Object::new(self.content, Some(entry.number.to_string()), metadata));
    }

    fn section(&mut self, section: &Section, document: &Document, out: &mut Vec<u8>) {
        self.write(out, |writer, text| writer.section(section, document, text));
    }

    fn block(&mut self, block: &Block, out: &mut Vec<u8>) {
        self.write(out, |writer, text| writer.block(block, text));
    }

    fn section_end(&mut self, status: Status, out: &mut Vec<u8>) {
        self.write(out, |writer, text| writer.section_end(status, text));
    }

    fn closing(&mut self, outcome: Result<&Summary, &Error>, out: &mut Vec<u8>) {
        let Ok(whole) = outcome else { return };
        let mut notes = HashMap::<Option<String>, Vec<Limitation>>::new();
        whole.notes.iter().for_each(|note| notes.entry(note.attachment.clone()).or_default().push(note.clone()));
        let are_skipped = whole.codes().contains(&LimitationCode::AttachmentsNotRead.name());
        let bare = Summary { notes: Vec::new(), attachments: Vec::new(), ..whole.clone() };
        for (index, Object { number, mut metadata, mut writer, mut text }) in self.objects.drain(..).enumerate() {
            let (notes, listed) = (notes.remove(&number).unwrap_or_default(), index.checked_sub(1));
            let listed = listed.and_then(|index| whole.attachments.get(index));
            let is_loss =
                |note: &Limitation| LimitationCode::ALL.iter().any(|it| it.name() == note.code && it.is_loss());
            let is_unread = listed.is_some_and(|listed| listed.format.is_none() && listed.error.is_none());
            if is_unread && are_skipped {
                continue;
            }
            let whole_of_it = if is_unread { Extracted::Unknown } else { Extracted::Complete };
            let extracted = if notes.iter().any(is_loss) { Extracted::Partial } else { whole_of_it };
            let own = Summary { notes, extracted, attachments: Vec::from_iter(listed.cloned()), ..bare.clone() };
            writer.closing(Ok(&own), &mut text);
            // The first object speaks for the whole, since some clients read no other.
            metadata.append(&mut Tika::Three.coverage(if index == 0 { whole } else { &own }));
            metadata.entry("X-TIKA:embedded_depth").or_insert("0".into());
            let error = listed.and_then(|listed| listed.error.as_ref());
            metadata
                .extend(error.map(|error| ("X-TIKA:EXCEPTION:embedded_exception".into(), error.to_string().into())));
            if self.content != Content::None {
                metadata.insert(Tika::Three.content_key().into(), String::from_utf8_lossy(&text).into());
            }
            let object = serde_json::Value::from(metadata).to_string();
            out.extend(if index == 0 { object[1..].to_owned() } else { format!(",{object}") }.bytes());
        }
        out.push(b']');
    }
}
