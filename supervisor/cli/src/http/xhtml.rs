//! A reading as XHTML in Tika's form: one flat `<div class="page">` for each section.

use std::io::Write;

use docmoat_protocol::{Block, BlockKind, Document, Section};
use docmoat_supervisor::Error;
use docmoat_supervisor::internal::{Entry, Head, Render, Summary};

/// The title stays empty: Haystack would put its text on the first page.
pub const OPENING: &str =
    r#"<html xmlns="http://www.w3.org/1999/xhtml"><head><meta charset="utf-8"/><title></title></head><body>"#;

#[derive(Default)]
pub struct Xhtml {
    is_in_page: bool,
    /// The open table's number, or 0 for a sheet's own rows.
    table: Option<u32>,
    /// The element that is left open, since its block may go on.
    element: Option<&'static str>,
}

impl Xhtml {
    fn close_element(&mut self, out: &mut Vec<u8>) {
        if let Some(element) = self.element.take() {
            let _ = writeln!(out, "</{element}>");
        }
    }

    fn close_table(&mut self, out: &mut Vec<u8>) {
        if self.table.take().is_some() {
            out.extend(b"</table>\n");
        }
    }

    fn close_page(&mut self, out: &mut Vec<u8>) {
        self.close_element(out);
        self.close_table(out);
        if std::mem::take(&mut self.is_in_page) {
            out.extend(b"</div>\n");
        }
    }

    fn row(&mut self, row: &Block, out: &mut Vec<u8>) {
        let table = row.table.map_or(0, |table| table.table);
        if self.table != Some(table) {
            self.close_table(out);
            out.extend(b"<table>\n");
            self.table = Some(table);
        }
        out.extend(b"<tr>");
        let mut next_column = 1;
        for (cell, range) in row.cell_ranges() {
            if cell.column > next_column {
                let _ = write!(out, "<td colspan=\"{}\"></td>", cell.column - next_column);
            }
            next_column = cell.column.saturating_add(1);
            // The tab parts the cells for clients that only strip the tags.
            out.extend(if range.start > 0 { "\t<td>" } else { "<td>" }.bytes());
            escape(&row.text[range], out);
            out.extend(b"</td>");
        }
        out.extend(b"</tr>\n");
    }
}

fn escape(text: &str, out: &mut Vec<u8>) {
    for character in text.chars() {
        match character {
            '<' => out.extend(b"&lt;"),
            '>' => out.extend(b"&gt;"),
            '&' => out.extend(b"&amp;"),
            // XML has no way to write these two.
            '\u{FFFE}' | '\u{FFFF}' => out.extend("\u{FFFD}".bytes()),
            _ => out.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
}

impl Render for Xhtml {
    fn opening(&mut self, _: &Head, out: &mut Vec<u8>) {
        out.extend(OPENING.bytes());
    }

    fn attachment(&mut self, _: &Entry, _: bool, out: &mut Vec<u8>) {
        self.close_page(out);
    }

    fn section(&mut self, _: &Section, _: &Document, out: &mut Vec<u8>) {
        self.close_page(out);
        self.is_in_page = true;
        out.extend(br#"<div class="page">"#);
    }

    fn block(&mut self, block: &Block, out: &mut Vec<u8>) {
        if block.text.is_empty() || block.is_prompt() {
            return;
        } else if !(block.continued && self.element.is_some()) {
            self.close_element(out);
            if block.kind == BlockKind::Row {
                return self.row(block, out);
            }
            self.close_table(out);
            let level = if block.kind == BlockKind::Heading { usize::from(block.level.min(6)) } else { 0 };
            let element =
                if block.kind == BlockKind::Code { "pre" } else { ["p", "h1", "h2", "h3", "h4", "h5", "h6"][level] };
            let _ = write!(out, "<{element}>");
            self.element = Some(element);
            if let (BlockKind::Field, Some(label)) = (block.kind, block.prompt.as_ref().or(block.label.as_ref())) {
                escape(&format!("{}: ", label.trim_end_matches([':', ' '])), out);
            }
        }
        escape(&block.text, out);
    }

    fn closing(&mut self, _: Result<&Summary, &Error>, out: &mut Vec<u8>) {
        self.close_page(out);
        out.extend(b"</body></html>\n");
    }
}
