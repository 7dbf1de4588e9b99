//! Outlook's messages: a compound file with a stream for each property ([MS-OXMSG]).

use docmoat_model::container::Ole;
use docmoat_model::prose::WriteFragment;
use docmoat_model::{Answer, Member, Result, ignore_damage};
use docmoat_protocol::{Format, Limit, LimitationCode};

use super::mapi::{ATTACHMENT_DATA, Item, Value};

const FIXED_PROPERTIES: &str = "__properties_version1.0";
/// The types whose values do not fit an entry among the fixed properties: text, bytes and objects.
const LONG_TYPES: [[u8; 2]; 4] = [[0x1E, 0], [0x1F, 0], [0x02, 1], [0x0D, 0]];

pub fn open(ole: &Ole, write_fragment: WriteFragment, answer: &mut Answer) -> Result {
    let mut message = item(ole, "", 0)?.into_message(ole.job)?;
    message.limitations.extend(ole.is_damaged().then_some(LimitationCode::DamageRepaired));
    message.serve(Format::Msg, write_fragment, answer)
}

fn item(ole: &Ole, storage: &str, depth: u32) -> Result<Item> {
    if depth > ole.job.limits.depth {
        return Err(Limit::Depth.into());
    }
    let mut own = Item::default();
    let fixed = ignore_damage(ole.read(&format!("{storage}/{FIXED_PROPERTIES}")))?.unwrap_or_default();
    // The entries are 16 bytes each, after a header whose length depends on the kind of storage.
    for &[kind, more, low, high, _, _, _, _, ref value @ ..] in fixed.as_rchunks::<16>().1 {
        if !LONG_TYPES.contains(&[kind, more]) {
            own.values.insert(u16::from_le_bytes([low, high]), Value::Number(u64::from_le_bytes(*value)));
        }
    }
    // They come in order, so wide text takes the place of narrow.
    for name in ole.names(&format!("{storage}/")) {
        let path = format!("{storage}/{name}");
        if name.starts_with("__recip_version1.0_") {
            own.recipients.push(item(ole, &path, depth + 1)?);
        } else if name.starts_with("__attach_version1.0_") {
            let attachment = own.attachments.push_mut(item(ole, &path, depth + 1)?);
            if ole.is_damaged() {
                attachment.values.entry(ATTACHMENT_DATA).or_insert(Value::Lost);
            }
        } else if let Some(tag) = name.strip_prefix("__substg1.0_").and_then(|tag| u32::from_str_radix(tag, 16).ok()) {
            let id = (tag >> 16) as u16;
            own.values.extend(value(ole, &path, (id, tag as u16), depth)?.map(|value| (id, value)));
        }
    }
    Ok(own)
}

/// One that is broken counts as missing, and the file as damaged.
fn value(ole: &Ole, path: &str, (id, kind): (u16, u16), depth: u32) -> Result<Option<Value>> {
    let bytes = || ignore_damage(ole.read(path));
    Ok(match kind {
        0x001E => bytes()?.map(Value::Narrow),
        0x001F => bytes()?.map(Value::Wide),
        // An attachment's reading could not tell that it was cut short.
        0x0102 if id == ATTACHMENT_DATA && !ole.is_whole(path) => None,
        0x0102 => bytes()?.map(Value::Binary),
        0x000D if ole.has(&format!("{path}/{FIXED_PROPERTIES}")) => {
            Some(Value::Message(item(ole, path, depth)?.into()))
        }
        0x000D => Some(Value::Object(Member::of_storage(ole, path).ok().map(Box::new))),
        _ => None,
    })
}
