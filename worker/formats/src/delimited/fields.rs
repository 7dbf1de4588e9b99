//! Splits delimited text into fields. Unlike a CSV library, it counts empty lines and tells of bad quoting.

use std::borrow::Cow;

use docmoat_model::grid::Address;
use memchr::memchr;

#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Sound,
    /// The field starts with a quote and does not end with one, so it is given as it stands.
    Stray,
    /// As `Stray`, with no quote left in the text to close it.
    NeverClosed,
}

pub struct Field<'a> {
    pub at: Address,
    pub text: Cow<'a, str>,
    pub quoting: Quoting,
}

pub struct Fields<'a> {
    rest: &'a str,
    separator: u8,
    at: Address,
}

impl<'a> Fields<'a> {
    /// `separator` must be ASCII.
    pub fn new(text: &'a str, separator: u8) -> Self {
        Self { rest: text, separator, at: Address { row: 1, column: 1 } }
    }

    fn without_padding(&self, text: &'a str) -> &'a str {
        if self.separator == b' ' || !text.starts_with(' ') { text } else { text.trim_start_matches(' ') }
    }

    /// The field that starts with `inside`, just after a quote, and what follows it.
    fn quoted(&self, inside: &'a str) -> Result<(Cow<'a, str>, &'a str), Quoting> {
        let (bytes, mut end, mut has_doubled) = (inside.as_bytes(), 0, false);
        loop {
            end += memchr(b'"', &bytes[end..]).ok_or(Quoting::NeverClosed)?;
            if bytes.get(end + 1) != Some(&b'"') {
                break;
            }
            end += 2;
            has_doubled = true;
        }
        let (text, rest) = (&inside[..end], self.without_padding(&inside[end + 1..]));
        if rest.bytes().next().is_some_and(|next| ![self.separator, b'\r', b'\n'].contains(&next)) {
            return Err(Quoting::Stray);
        }
        Ok((if has_doubled { text.replace("\"\"", "\"").into() } else { text.into() }, rest))
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Field<'a>;

    #[inline]
    fn next(&mut self) -> Option<Field<'a>> {
        let start = Some(self.without_padding(self.rest)).filter(|start| !start.is_empty())?;
        let (text, rest, quoting) =
            match start.strip_prefix('"').map_or(Err(Quoting::Sound), |inside| self.quoted(inside)) {
                Ok((text, rest)) => (text, rest, Quoting::Sound),
                Err(quoting) => {
                    // Most fields are over before a vector search has started.
                    let end = start.bytes().position(|byte| byte == self.separator || matches!(byte, b'\r' | b'\n'));
                    let (text, rest) = start.split_at(end.unwrap_or(start.len()));
                    (if text.ends_with(' ') { text.trim_end_matches(' ') } else { text }.into(), rest, quoting)
                }
            };
        let at = self.at;
        let next_row = Address::from_indices(at.row, 0);
        // Windows doubles the carriage return when a program that writes its own opens the file as text.
        let (ending, next) = match rest.as_bytes() {
            [] => (0, at),
            [b'\r', b'\r', b'\n', ..] => (3, next_row),
            [b'\r', b'\n', ..] => (2, next_row),
            [b'\r' | b'\n', ..] => (1, next_row),
            _ => (1, Address { column: at.column.saturating_add(1), ..at }),
        };
        self.rest = &rest[ending..];
        self.at = next;
        Some(Field { at, text, quoting })
    }
}
