//! Outlook's data file. Each message in its folders is handed on as a MIME message.

use std::io::{self, Cursor};
use std::rc::Rc;

use docmoat_model::{Answer, Job, Member, Outbox, Result, Stop};
use docmoat_protocol::{Damage, FileType, Format, Limit, LimitationCode, NameHint};
use outlook_pst::ltp::prop_context::PropertyValue;
use outlook_pst::ltp::table_context::{TableContext, TableRowData};
use outlook_pst::messaging::attachment::{AnsiAttachment, Attachment, UnicodeAttachment};
use outlook_pst::messaging::message::{AnsiMessage, Message, UnicodeMessage};
use outlook_pst::messaging::store::{AnsiStore, EntryId, Store, UnicodeStore};
use outlook_pst::ndb::node_id::NodeId;
use outlook_pst::{AnsiPstFile, UnicodePstFile};
use rustc_hash::FxHashSet;

use super::export;
use super::mapi::{ATTACHMENT_DATA, Item, Value};

const SIGNATURE: &[u8] = b"!BDN";
const VERSION_AT: usize = 10;
const FIRST_UNICODE_VERSION: u8 = 21;
const ATTACHMENT_METHOD: u16 = 0x3705;
/// The library locks its file twice for a message that is attached to another, so only plain files are asked of it.
const BY_VALUE: u64 = 1;

pub fn detect(bytes: &[u8], _: &Job) -> Option<FileType> {
    (bytes.starts_with(SIGNATURE) && bytes.get(8..VERSION_AT) == Some(b"SM")).then_some(FileType::Pst)
}

pub fn open(_: FileType, bytes: Vec<u8>, _: &Job, answer: &mut Answer) -> Result {
    let is_unicode = bytes.get(VERSION_AT).is_some_and(|&version| version >= FIRST_UNICODE_VERSION);
    let source = Box::new(Cursor::new(bytes));
    let file = if is_unicode {
        UnicodePstFile::read_from(source).and_then(|file| UnicodeStore::read(Rc::new(file))).map(File::Unicode)
    } else {
        AnsiPstFile::read_from(source).and_then(|file| AnsiStore::read(Rc::new(file))).map(File::Ansi)
    };
    let file = file.map_err(damaged)?;
    answer.serve_container(Format::Pst, |outbox| file.hand_over(outbox))
}

fn damaged(_: io::Error) -> Stop {
    Damage::Structure.into()
}

enum File {
    Unicode(Rc<UnicodeStore>),
    Ansi(Rc<AnsiStore>),
}

impl File {
    fn store(&self) -> &dyn Store {
        match self {
            Self::Unicode(store) => &**store,
            Self::Ansi(store) => &**store,
        }
    }

    /// Takes the folders that Outlook shows, each before those within it.
    fn hand_over(&self, outbox: &mut Outbox) -> Result {
        let (store, job) = (self.store(), outbox.job());
        let top = store.properties().ipm_sub_tree_entry_id().map_err(damaged)?.node_id();
        let entry = |node: NodeId| store.properties().make_entry_id(node);
        let (mut waiting, mut seen) = (vec![(top, None::<String>)], FxHashSet::default());
        while let Some((node, above)) = waiting.pop() {
            if !seen.insert(u32::from(node)) {
                continue;
            } else if seen.len() > job.limits.entries as usize {
                return Err(Limit::Entries.into());
            }
            let Ok(folder) = entry(node).and_then(|id| store.open_folder(&id)) else {
                outbox.limitation(LimitationCode::PartUnreadable)?;
                continue;
            };
            let (facts, messages, folders) = (folder.properties(), folder.contents_table(), folder.hierarchy_table());
            if messages.is_none() && facts.content_count().is_ok_and(|count| count > 0)
                || folders.is_none() && facts.has_sub_folders().unwrap_or(false)
            {
                outbox.limitation(LimitationCode::PartUnreadable)?;
            }
            let path = above.map(|above| format!("{above}{}/", facts.display_name().unwrap_or_default()));
            let path = path.unwrap_or_default();
            for message in nodes(messages) {
                let mut limitations = Vec::new();
                outbox.offer(|| {
                    let message =
                        entry(message).and_then(|id| self.message(&id)).map_err(damaged)?.into_message(job)?;
                    let name = format!("{path}{}", message.field("Subject").unwrap_or_default());
                    limitations.clone_from(&message.limitations);
                    Ok(Member::whole(export::to_mime(&message)).named(&name).hinted(NameHint::Eml))
                })?;
                limitations.into_iter().try_for_each(|code| outbox.limitation(code))?;
            }
            waiting.extend(nodes(folders).into_iter().rev().map(|inner| (inner, Some(path.clone()))));
        }
        Ok(())
    }

    fn message(&self, id: &EntryId) -> io::Result<Item> {
        Ok(match self {
            Self::Unicode(store) => {
                let message = UnicodeMessage::read(store.clone(), id, None)?;
                item(&*message, |node| Ok(UnicodeAttachment::read(message.clone(), node, None)?))
            }
            Self::Ansi(store) => {
                let message = AnsiMessage::read(store.clone(), id, None)?;
                item(&*message, |node| Ok(AnsiAttachment::read(message.clone(), node, None)?))
            }
        })
    }
}

fn item(message: &dyn Message, open: impl Fn(NodeId) -> io::Result<Rc<dyn Attachment>>) -> Item {
    let attachment = |(node, mut listed): (NodeId, Item)| {
        let is_file = !matches!(listed.values.get(&ATTACHMENT_METHOD), Some(Value::Number(it)) if *it != BY_VALUE);
        match is_file.then(|| open(node)) {
            Some(Ok(file)) => return of_properties(file.properties().iter()),
            Some(Err(_)) => listed.values.insert(ATTACHMENT_DATA, Value::Lost),
            None => listed.values.insert(ATTACHMENT_DATA, Value::Object(None)),
        };
        listed
    };
    Item {
        recipients: rows(message.recipient_table()).into_iter().map(|row| row.1).collect(),
        attachments: rows(message.attachment_table()).into_iter().map(attachment).collect(),
        ..of_properties(message.properties().iter())
    }
}

fn of_properties<'p>(properties: impl Iterator<Item = (&'p u16, &'p PropertyValue)>) -> Item {
    Item { values: properties.filter_map(|(id, own)| Some((*id, value(own)?))).collect(), ..Item::default() }
}

fn node_of(row: &TableRowData) -> NodeId {
    u32::from(row.id()).into()
}

fn nodes(table: Option<&Rc<dyn TableContext>>) -> Vec<NodeId> {
    table.map(|table| table.rows_matrix().map(node_of).collect()).unwrap_or_default()
}

fn rows(table: Option<&Rc<dyn TableContext>>) -> Vec<(NodeId, Item)> {
    let Some(table) = table else { return Vec::new() };
    let row = |row: &TableRowData| {
        let cells = table.context().columns().iter().zip(row.columns(table.context()).unwrap_or_default());
        let values = cells.filter_map(|(column, cell)| {
            Some((column.prop_id(), value(&table.read_column(&cell?, column.prop_type()).ok()?)?))
        });
        (node_of(row), Item { values: values.collect(), ..Item::default() })
    };
    table.rows_matrix().map(row).collect()
}

fn value(own: &PropertyValue) -> Option<Value> {
    Some(match own {
        PropertyValue::Integer32(number) => Value::Number(number.cast_unsigned().into()),
        PropertyValue::Time(ticks) => Value::Number(ticks.cast_unsigned()),
        PropertyValue::String8(text) => Value::Narrow(text.buffer().into()),
        PropertyValue::Unicode(text) => Value::Wide(text.buffer().iter().flat_map(|unit| unit.to_le_bytes()).collect()),
        PropertyValue::Binary(bytes) => Value::Binary(bytes.buffer().into()),
        _ => return None,
    })
}
