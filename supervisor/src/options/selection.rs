//! The ways in which a caller names a part of a document.

use std::num::NonZeroU32;
use std::str::FromStr;

use docmoat_protocol::SectionRange;
use serde::{Deserialize, Serialize};

use crate::caps::MOST_SELECTED_RANGES;
use crate::error::{Error, ErrorCode};

const LAST_COLUMN: u32 = 16_384;

/// Pages, sheets or slides. Parse it from `3`, `2-5`, `10-`, a sheet's name, or several of these with commas between.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sections {
    pub(crate) numbered: Vec<SectionRange>,
    pub(crate) named: Vec<String>,
}

impl Sections {
    pub(super) fn parse(text: &str) -> Result<Self, &'static str> {
        const EXPECTED: &str = "expected up to 24 ranges from 1 up, or sheets' names, with commas between: 1,3,7-9,10-";
        let (mut sections, mut rest) = (Self { numbered: Vec::new(), named: Vec::new() }, text.trim());
        loop {
            let (name, after) = quoted(rest).unzip();
            let (item, next) =
                after.unwrap_or(rest).split_once(',').map_or((after.unwrap_or(rest), None), |it| (it.0, Some(it.1)));
            let is_numeric = item.chars().all(|sign| sign.is_ascii_digit() || "-– ".contains(sign));
            match name {
                Some(name) if item.trim().is_empty() => sections.named.push(name),
                None if is_numeric => sections.numbered.push(numbered(item).ok_or(EXPECTED)?),
                _ => sections.named.push(rest[..rest.len() - next.map_or(0, |next| next.len() + 1)].trim().into()),
            }
            match next {
                _ if sections.numbered.len() + sections.named.len() > MOST_SELECTED_RANGES => return Err(EXPECTED),
                Some(next) => rest = next.trim_start(),
                None => return Ok(sections),
            }
        }
    }
}

fn numbered(text: &str) -> Option<SectionRange> {
    let number = |digits: &str| digits.trim().parse().ok().map(NonZeroU32::get);
    let (first, last) = match text.split_once(['-', '–']) {
        Some((first, last)) if last.trim().is_empty() => (number(first)?, u32::MAX),
        Some((first, last)) => (number(first)?, number(last)?),
        None => (number(text)?, number(text)?),
    };
    (first <= last).then_some(SectionRange { first, last })
}

/// The name that `text` starts with in single quotes, as a formula writes it, and what follows that.
fn quoted(text: &str) -> Option<(String, &str)> {
    let (mut name, mut rest) = (String::new(), text.strip_prefix('\'')?);
    loop {
        let (part, after) = rest.split_once('\'')?;
        name += part;
        let Some(more) = after.strip_prefix('\'') else { return Some((name, after)) };
        name.push('\'');
        rest = more;
    }
}

impl FromStr for Sections {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text).map_err(|_| {
            ErrorCode::BadRequest
                .error("The range is not valid.", "Give ranges from 1 up, or sheets' names: 1,3,7-9,10-")
        })
    }
}

/// Cells of one sheet. Parse it from `Budget!A1:F200`, `'Old plan'!B7`, `Budget!30:40` or `A:C`, which is of the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CellRange {
    pub(crate) sheet: Option<String>,
    pub(crate) area: Area,
}

/// The first and the last of each, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Area {
    pub rows: [u32; 2],
    pub columns: [u32; 2],
}

impl CellRange {
    pub(super) fn parse(text: &str) -> Result<Self, &'static str> {
        let (sheet, cells) = text.trim().rsplit_once('!').map_or((None, text.trim()), |it| (Some(it.0), it.1));
        let sheet = sheet.map(|name| quoted(name).map_or(name.into(), |it| it.0));
        let (from, to) = cells.split_once(':').unwrap_or((cells, cells));
        let span = |ends, last| match ends {
            (Some(from), Some(to)) => [u32::min(from, to), u32::max(from, to)],
            (from, to) => [from.unwrap_or(1), to.unwrap_or(last)],
        };
        // A short word is no column.
        let is_placed = cells.contains(|sign: char| sign == ':' || sign.is_ascii_digit());
        let ([left, top], [right, bottom]) = corner(from)
            .zip(corner(to))
            .filter(|_| is_placed)
            .ok_or("expected cells such as Budget!A1:F200, B7, 30:40 or A:C")?;
        Ok(Self {
            sheet,
            area: Area { rows: span((top, bottom), u32::MAX), columns: span((left, right), LAST_COLUMN) },
        })
    }
}

/// Its column and its row, of which one may be left out.
fn corner(text: &str) -> Option<[Option<u32>; 2]> {
    let text = text.trim().replace('$', "").to_ascii_uppercase();
    let (letters, digits) = text.split_at(text.bytes().take_while(u8::is_ascii_uppercase).count());
    let row = if digits.is_empty() { None } else { Some(digits.parse().ok().map(NonZeroU32::get)?) };
    let column = || letters.bytes().fold(0, |sum, letter| 26 * sum + u32::from(letter - b'A') + 1);
    (letters.len() <= 3 && !text.is_empty()).then(|| [(!letters.is_empty()).then(column), row])
}

impl FromStr for CellRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
            .map_err(|_| ErrorCode::BadRequest.error("The cells are not valid.", "Give them as in Budget!A1:F200."))
    }
}
