//! Styles and equations as Markdown. Where its rules would leave the signs standing, the words go without them.

use docmoat_protocol::{Style, spells_script};

use super::escape::{Escaper, Setting};
use crate::delivery::fold::without_invisible;

/// Writes one line of a run, which has no blank at either end. `next` is the character that follows it.
pub fn write(
    words: &str,
    style: Style,
    next: Option<char>,
    setting: Setting,
    escaper: &mut Escaper,
    out: &mut Vec<u8>,
) {
    if (style.superscript || style.subscript) && !spells_script(words) {
        let name = if style.superscript { "sup" } else { "sub" };
        escaper.markup(&format!("<{name}>"), out);
        write(words, Style { superscript: false, subscript: false, ..style }, Some('<'), setting, escaper, out);
        return escaper.markup(&format!("</{name}>"), out);
    }
    let tildes = if style.struck { "~~" } else { "" };
    let code = if style.code { code_span(words, setting, escaper) } else { None };
    let is_bare = tildes.is_empty() && code.is_none();
    let can_open = is_boundary(escaper.last().into()) || (is_bare && words.starts_with(char::is_alphanumeric));
    let can_close = next.is_none_or(is_boundary) || (is_bare && words.ends_with(char::is_alphanumeric));
    let stars = match (style.bold, style.italic) {
        _ if !can_open || !can_close || escaper.last() == b'*' => "",
        (true, true) => "***",
        (true, false) => "**",
        (false, true) => "*",
        (false, false) => "",
    };
    escaper.markup(stars, out);
    escaper.markup(tildes, out);
    match code {
        Some(code) => escaper.markup(&code, out),
        None => escaper.text(words, out),
    }
    escaper.markup(tildes, out);
    escaper.markup(stars, out);
}

/// `fence` is one dollar sign or two.
pub fn equation(latex: &str, fence: &str, setting: Setting, escaper: &mut Escaper, out: &mut Vec<u8>) {
    if escaper.last() == b'$' {
        escaper.markup(" ", out);
    }
    // A table is cut at every bar before anything else is looked at.
    let latex = if setting == Setting::Cell { &without_bars(latex) } else { latex };
    escaper.markup(&[fence, latex, fence].concat(), out);
}

fn without_bars(latex: &str) -> String {
    let lines = latex.split("\\\\").map(|line| line.replace("\\|", "\\Vert ").replace('|', "\\vert "));
    lines.collect::<Vec<_>>().join("\\\\").trim_end().into()
}

fn is_boundary(character: char) -> bool {
    character.is_ascii_whitespace() || character.is_ascii_punctuation()
}

/// Nothing is escaped within a code span, so words that would need it get none.
fn code_span(words: &str, setting: Setting, escaper: &Escaper) -> Option<String> {
    let would_run_on =
        escaper.last() == b'`' || escaper.has_bare_backtick() || (escaper.has_bare_dollar() && words.contains('$'));
    // A link's definition is found before any code span is, so `]:` could complete one.
    let would_forge = words.contains(['[', ']'])
        && (escaper.is_in_tag || without_invisible(words).contains("[[") || words.contains("]:"))
        || words.contains("``");
    if would_run_on || would_forge || (setting == Setting::Cell && words.contains("\\|")) {
        return None;
    }
    let words = if setting == Setting::Cell { words.replace('|', "\\|").replace('\t', " ") } else { words.into() };
    Some(if words.contains('`') { format!("`` {words} ``") } else { format!("`{words}`") })
}
