//! winmail.dat, in which Outlook sends a message's properties and attachments ([MS-OXTNEF]).

use docmoat_model::container::Bytes;
use docmoat_model::prose::WriteFragment;
use docmoat_model::{Answer, Job, Member, Result};
use docmoat_protocol::{FileType, Format, Limit, LimitationCode};

use super::mapi::{ATTACHMENT_DATA, ATTACHMENT_NAMES, CODE_PAGE, Item, MESSAGE_CLASS, PLAIN_BODY, SUBJECT, Value};

const SIGNATURE: &[u8] = b"\x78\x9F\x3E\x22";
const KEY_BYTES: usize = 2;
const GUID_BYTES: usize = 16;

/// Attributes that hold narrow text, and the property that each stands for unless that is given too.
const TEXTS: [(u16, u16); 3] = [(0x8004, SUBJECT), (0x8008, MESSAGE_CLASS), (0x800C, PLAIN_BODY)];
const FILE: u16 = 0x800F;
const FILE_NAME: u16 = 0x8010;
const ATTACHMENT_START: u16 = 0x9002;
const MESSAGE_PROPERTIES: u16 = 0x9003;
const RECIPIENTS: u16 = 0x9004;
const ATTACHMENT_PROPERTIES: u16 = 0x9005;
const OEM_CODE_PAGE: u16 = 0x9007;

const IS_LIST: u16 = 0x1000;
const FIRST_NAMED_PROPERTY: u16 = 0x8000;

pub fn detect(bytes: &[u8], _: &Job) -> Option<FileType> {
    bytes.starts_with(SIGNATURE).then_some(FileType::Tnef)
}

pub fn open(bytes: &[u8], job: &Job, write_fragment: WriteFragment, answer: &mut Answer) -> Result {
    let mut rest = Bytes(bytes.get(SIGNATURE.len() + KEY_BYTES..).unwrap_or_default());
    let (mut item, mut is_damaged) = (Item::default(), false);
    // Some writers leave a line end after the last attribute.
    while !rest.0.trim_ascii().is_empty() {
        let Some((kind, data)) = attribute(&mut rest) else {
            is_damaged = true;
            break;
        };
        is_damaged |= take(kind, Bytes(data), &mut item, job).is_none();
        if item.attachments.len() + item.recipients.len() > job.limits.entries as usize {
            return Err(Limit::Entries.into());
        }
    }
    if is_damaged {
        item.attachments.iter_mut().for_each(|own| _ = own.values.entry(ATTACHMENT_DATA).or_insert(Value::Lost));
    }
    let mut message = item.into_message(job)?;
    message.limitations.extend(is_damaged.then_some(LimitationCode::PartUnreadable));
    message.serve(Format::Tnef, write_fragment, answer)
}

/// A level, a kind, a type, the data with its length, and a checksum.
fn attribute<'b>(rest: &mut Bytes<'b>) -> Option<(u16, &'b [u8])> {
    let (kind, length) = (rest.skip(1)?.u16()?, rest.skip(2)?.u32()?);
    let data = rest.take(length as usize)?;
    rest.skip(2).map(|_| (kind, data))
}

fn take(kind: u16, mut data: Bytes, message: &mut Item, job: &Job) -> Option<()> {
    let fall_back = |item: &mut Item, id, value| _ = item.values.entry(id).or_insert(value);
    match kind {
        OEM_CODE_PAGE => fall_back(message, CODE_PAGE, Value::Number(data.u32()?.into())),
        MESSAGE_PROPERTIES => properties(&mut data, message, job)?,
        RECIPIENTS => {
            for _ in 0..data.u32()?.min(job.limits.entries) {
                properties(&mut data, message.recipients.push_mut(Item::default()), job)?;
            }
        }
        ATTACHMENT_START => message.attachments.push(Item::default()),
        FILE => fall_back(message.attachments.last_mut()?, ATTACHMENT_DATA, Value::Binary(data.0.into())),
        FILE_NAME => fall_back(message.attachments.last_mut()?, ATTACHMENT_NAMES[1], Value::Narrow(data.0.into())),
        ATTACHMENT_PROPERTIES => properties(&mut data, message.attachments.last_mut()?, job)?,
        _ if let Some((_, id)) = TEXTS.iter().find(|text| text.0 == kind) => {
            fall_back(message, *id, Value::Narrow(data.0.into()));
        }
        _ => {}
    }
    Some(())
}

fn properties(data: &mut Bytes, item: &mut Item, job: &Job) -> Option<()> {
    for _ in 0..data.u32()? {
        let (kind, id) = (data.u16()?, data.u16()?);
        if id >= FIRST_NAMED_PROPERTY {
            let has_name = data.skip(GUID_BYTES)?.u32()? != 0;
            if has_name {
                padded(data)?
            } else {
                data.take(4)?
            };
        }
        let is_counted = kind & IS_LIST != 0 || matches!(kind, 0x000D | 0x001E | 0x001F | 0x0102);
        for _ in 0..if is_counted { data.u32()? } else { 1 } {
            item.values.insert(id, value(kind & !IS_LIST, data, job)?);
        }
    }
    Some(())
}

fn value(kind: u16, data: &mut Bytes, job: &Job) -> Option<Value> {
    Some(match kind {
        0x0001..=0x0004 | 0x000A | 0x000B => Value::Number(data.u32()?.into()),
        0x0005..=0x0007 | 0x0014 | 0x0040 => Value::Number(u64::from_le_bytes(data.array()?)),
        0x0048 => Value::Binary(data.take(GUID_BYTES)?.into()),
        0x001E => Value::Narrow(padded(data)?.into()),
        0x001F => Value::Wide(padded(data)?.into()),
        0x0102 => Value::Binary(padded(data)?.into()),
        0x000D => match padded(data)?.get(GUID_BYTES..)? {
            message if message.starts_with(SIGNATURE) => Value::Binary(message.into()),
            object => Value::Object(Member::of_object_file(object.into(), job).ok().map(Box::new)),
        },
        _ => return None,
    })
}

/// Bytes with their length before them, filled up to a multiple of four.
fn padded<'b>(data: &mut Bytes<'b>) -> Option<&'b [u8]> {
    let length = data.u32()? as usize;
    let bytes = data.take(length)?;
    data.take((length.next_multiple_of(4) - length).min(data.0.len())).map(|_| bytes)
}
