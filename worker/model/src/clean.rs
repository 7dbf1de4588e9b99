//! Makes a document's characters fit to cross the pipe.

use docmoat_protocol::{caps, find_rare, is_clean};

/// Appends `text`. Every kind of line end becomes a line feed, and other controls are dropped.
pub fn push(out: &mut String, text: &str) {
    if is_clean(text) {
        return out.push_str(text);
    }
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\r' if characters.peek() == Some(&'\n') => {}
            '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}' => out.push('\n'),
            _ if is_clean(character.encode_utf8(&mut [0; 4])) => out.push(character),
            _ => {}
        }
    }
}

/// Most text is, and then needs no other look.
#[inline]
pub fn is_printable_ascii(text: &str) -> bool {
    find_rare(text.as_bytes(), |byte| !matches!(byte, b' '..=b'~')).is_none()
}

/// Whether `character` is from Unicode's tag block, which spells ASCII and draws nothing.
pub fn is_tag(character: char) -> bool {
    ('\u{E0000}'..='\u{E007F}').contains(&character)
}

/// Whether `text` may hold a tag character, all of which start with this byte.
pub fn may_hold_tags(text: &str) -> bool {
    text.bytes().fold(false, |found, byte| found | (byte == 0xF3))
}

/// A title or the like as one short line, or `None` if nothing is left of it.
pub fn name(text: &str) -> Option<String> {
    let mut line = line(&text[..text.floor_char_boundary(4 * caps::NAME_BYTES)]);
    line.truncate(line.floor_char_boundary(caps::NAME_BYTES));
    (!line.trim().is_empty()).then_some(line)
}

/// `text` on one line, without tag characters.
pub fn line(text: &str) -> String {
    let mut clean = String::new();
    push(&mut clean, text);
    clean.retain(|character| !is_tag(character));
    clean.replace(['\t', '\n'], " ")
}

/// Cleans a formula or stored value in place, and says whether it had to be cut short.
pub fn detail(text: &mut String) -> bool {
    if !is_clean(text) || may_hold_tags(text) {
        let raw = std::mem::take(text);
        push(text, &raw);
        text.retain(|character| !is_tag(character));
    }
    let is_long = text.len() > caps::DETAIL_BYTES;
    text.truncate(text.floor_char_boundary(caps::DETAIL_BYTES));
    is_long
}
