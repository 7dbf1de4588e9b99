//! References as Excel 2003 XML writes them: `R2C3` for `$C$2`, and `R[-1]C` for the cell above.

use std::fmt::Write;

use docmoat_model::grid::{Address, LAST_COLUMN, LAST_ROW, write_column};

/// A formula or a list of ranges that stands at `origin`, with its references in the usual notation.
pub fn to_a1(formula: &str, origin: Address) -> String {
    let (mut out, mut rest) = (String::new(), formula);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => rest[1..].find(first).map_or(rest.len(), |end| end + 2),
            _ if let Some(after) = reference(rest, origin, &mut out) => {
                rest = after;
                continue;
            }
            _ if is_in_name(first) => rest.find(|next| !is_in_name(next)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        out += &rest[..length];
        rest = &rest[length..];
    }
    out
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

/// Writes the reference that `text` starts with, and gives what follows it.
fn reference<'t>(text: &'t str, origin: Address, out: &mut String) -> Option<&'t str> {
    let mut rest = text;
    let (row, column) =
        (index(&mut rest, 'R', origin.row, LAST_ROW), index(&mut rest, 'C', origin.column, LAST_COLUMN));
    if row.or(column).is_none() || rest.starts_with(|next| is_in_name(next) || matches!(next, '(' | '!')) {
        return None;
    }
    let mut spelled = String::new();
    if let Some((sign, number)) = column {
        spelled += sign;
        write_column(number, &mut spelled);
    }
    if let Some((sign, number)) = row {
        let _ = write!(spelled, "{sign}{number}");
    }
    // A whole row or column is a range in the usual notation.
    let is_lone_line = row.and(column).is_none() && !rest.starts_with(':') && !out.ends_with(':');
    out.push_str(&spelled);
    if is_lone_line {
        out.extend([":", &spelled]);
    }
    Some(rest)
}

/// A row's or column's number, with the sign that makes it absolute. An offset goes round at the `last`.
fn index(text: &mut &str, letter: char, origin: u32, last: u32) -> Option<(&'static str, u32)> {
    let rest = text.strip_prefix(letter)?;
    if let Some(inside) = rest.strip_prefix('[') {
        let length = inside.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'-').count();
        let offset: i32 = inside[..length].parse().ok()?;
        *text = inside[length..].strip_prefix(']')?;
        return Some(("", (i64::from(origin) - 1 + i64::from(offset)).rem_euclid(last.into()) as u32 + 1));
    }
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let found =
        if digits.is_empty() { ("", origin) } else { ("$", digits.parse().ok().filter(|it| (1..=last).contains(it))?) };
    *text = after;
    Some(found)
}
