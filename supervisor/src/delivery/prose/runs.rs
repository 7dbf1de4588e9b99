//! Writes part of a block's text with its styled, changed, concealed and linked runs marked.

use std::ops::Range;

use docmoat_protocol::{Block, BlockKind, Cell, Equation, Style};

use super::escape::{Escaper, Setting, Syntax};
use super::inline;

#[derive(Clone, Copy)]
pub struct Marking {
    pub syntax: Syntax,
    pub shows_links: bool,
    pub shows_formulas: bool,
}

pub fn is_flagged(style: Style) -> bool {
    style.flags() != Style::default()
}

impl Marking {
    pub fn write(self, block: &Block, range: Range<usize>, setting: Setting, escaper: &mut Escaper, out: &mut Vec<u8>) {
        let (mut at, end) = (range.start as u32, range.end as u32);
        let links = if self.shows_links { &block.links[..] } else { &[] };
        let shows_equations = self.syntax == Syntax::Markdown && !escaper.has_bare_dollar();
        let equations = if shows_equations { &block.equations[..] } else { &[] };
        let mut marks = &block.marks[block.marks.partition_point(|mark| mark.end <= at)..];
        let mut links = &links[links.partition_point(|link| link.end <= at)..];
        let equations = &equations[equations.partition_point(|equation| equation.start < at)..];
        let mut equations = &equations[..equations.partition_point(|equation| equation.end <= end)];
        escaper.has_equations |= !equations.is_empty();
        escaper.is_crowded |= !marks.is_empty() || !links.is_empty() || !equations.is_empty();
        // Markdown sets these in bold by itself.
        let is_head = block.kind == BlockKind::Heading || (block.header && block.table.is_some());
        while at < end {
            let (style, style_end) = match marks.first() {
                Some(mark) if mark.start <= at => (Style { bold: mark.style.bold && !is_head, ..mark.style }, mark.end),
                next => (Style::default(), next.map_or(end, |mark| mark.start)),
            };
            let equation = equations.first().filter(|equation| equation.start == at);
            equations = &equations[usize::from(equation.is_some())..];
            let stop = style_end.min(links.first().map_or(end, |link| link.end));
            let stop = stop.min(equations.first().map_or(end, |equation| equation.start)).min(end);
            // Only text can show that a part of an equation is struck, changed or concealed.
            let is_plain = |it: &&Equation| {
                !marks.iter().take_while(|mark| mark.start < it.end).any(|mark| is_flagged(mark.style))
            };
            if let Some(equation) = equation.filter(is_plain) {
                let fence = if block.formula().is_some() { "$$" } else { "$" };
                inline::equation(&equation.latex, fence, setting, escaper, out);
                at = equation.end;
            } else {
                let next = block.text[stop as usize..end as usize].chars().next();
                self.run(&block.text[at as usize..stop as usize], style, next, setting, escaper, out);
                at = stop;
            }
            marks = &marks[marks.iter().take_while(|mark| mark.end <= at).count()..];
            while let Some((link, later)) = links.split_first().filter(|(link, _)| link.end <= at) {
                links = later;
                if !repeats(&link.target, &block.text[link.start as usize..link.end as usize]) {
                    self.target(&link.target, setting, escaper, out);
                }
            }
        }
    }

    /// Writes what follows a cell's text.
    pub fn formula(self, cell: &Cell, text: &str, setting: Setting, escaper: &mut Escaper, out: &mut Vec<u8>) {
        let Some(formula) = cell.formula.as_ref().filter(|formula| self.shows_formulas && *formula != text) else {
            return;
        };
        escaper.markup(" (formula: ", out);
        escaper.is_crowded = true;
        self.run(
            &formula.replace('\n', " "),
            Style { code: true, ..Style::default() },
            Some(')'),
            setting,
            escaper,
            out,
        );
        escaper.markup(")", out);
    }

    fn run(
        self,
        text: &str,
        style: Style,
        next: Option<char>,
        setting: Setting,
        escaper: &mut Escaper,
        out: &mut Vec<u8>,
    ) {
        let words = text.trim();
        let is_markdown = self.syntax == Syntax::Markdown;
        let is_marked = if is_markdown { style != Style::default() } else { is_flagged(style) };
        if !is_marked || words.is_empty() {
            return escaper.text(text, out);
        }
        let (before, after) = (&text[..text.len() - text.trim_start().len()], &text[text.trim_end().len()..]);
        let has_signs =
            is_markdown && Style { concealed: false, inserted: false, deleted: false, ..style } != Style::default();
        let tags = [
            (style.concealed, "concealed"),
            (style.inserted, "inserted"),
            (style.deleted, "deleted"),
            (style.struck && self.syntax == Syntax::Framed, "struck"),
        ];
        let tags: Vec<&str> = tags.iter().filter(|(applies, _)| *applies).map(|(_, tag)| *tag).collect();
        escaper.text(before, out);
        if !tags.is_empty() {
            escaper.markup(&format!("[[{}: ", tags.join(", ")), out);
            escaper.is_in_tag = true;
        }
        let after_words = if tags.is_empty() { after.chars().next().or(next) } else { Some(']') };
        let mut lines = words.split('\n').peekable();
        while let Some(line) = lines.next() {
            let is_last = lines.peek().is_none();
            if has_signs && !line.trim().is_empty() {
                inline::write(line.trim(), style, if is_last { after_words } else { None }, setting, escaper, out);
            } else if !line.trim().is_empty() {
                escaper.text(line, out);
            }
            escaper.text(if is_last { "" } else { "\n" }, out);
        }
        if std::mem::take(&mut escaper.is_in_tag) {
            escaper.markup("]]", out);
        }
        escaper.text(after, out);
    }

    /// As code, which no renderer follows.
    fn target(self, target: &str, setting: Setting, escaper: &mut Escaper, out: &mut Vec<u8>) {
        let mut inert = String::new();
        for character in target.chars() {
            match character {
                '`' | '[' | ']' | '<' | '\\' => inert += &format!("%{:02X}", u32::from(character)),
                '$' if escaper.has_bare_dollar() => inert += "%24",
                '|' if setting == Setting::Cell => inert += "%7C",
                _ => inert.push(character),
            }
        }
        let quote = if self.syntax == Syntax::Markdown { "`" } else { "" };
        escaper.markup(&format!(" (link: {quote}{inert}{quote})"), out);
    }
}

/// Whether the words already say where they lead.
fn repeats(target: &str, words: &str) -> bool {
    let plain = |address: &'_ str| {
        let address = address.trim().trim_end_matches('/');
        ["https://", "http://", "mailto:"]
            .iter()
            .find_map(|scheme| address.strip_prefix(scheme))
            .unwrap_or(address)
            .to_owned()
    };
    plain(target) == plain(words)
}
