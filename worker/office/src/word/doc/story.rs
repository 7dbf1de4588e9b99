//! The paragraphs and runs of a stretch of text.

use std::ops::Range;

use docmoat_model::prose::pages::{Break, ParagraphLayout};
use docmoat_model::prose::{Aside, Flow, Label, Role};
use docmoat_model::style::TextStyle;
use docmoat_model::{Result, caps};
use docmoat_protocol::LimitationCode;

use super::format::{Paragraph, Run};
use super::{Doc, forms, rows};
use crate::word::floats::Frame;
use crate::word::{MOST_NESTED_TABLES, Row, Story};

const PICTURE: u16 = 0x01;
const CELL_END: u16 = 0x07;
const SHAPE: u16 = 0x08;
const TAB: u16 = 0x09;
const LINE_BREAK: u16 = 0x0B;
const PAGE_BREAK: u16 = 0x0C;
const PARAGRAPH_END: u16 = 0x0D;
const COLUMN_BREAK: u16 = 0x0E;
const FIELD_BEGIN: u16 = 0x13;
const FIELD_SEPARATOR: u16 = 0x14;
const FIELD_END: u16 = 0x15;
const HARD_HYPHEN: u16 = 0x1E;
const SPACE: u16 = 0x20;

impl Doc<'_, '_, '_> {
    /// Writes a note, header or box.
    pub(super) fn aside(&mut self, text: Range<usize>, aside: Aside, flow: &mut Flow) -> Result {
        flow.nested_aside(aside, |flow| self.story(text, flow))
    }

    pub(super) fn story(&mut self, mut text: Range<usize>, flow: &mut Flow) -> Result {
        if text.end > self.text.units.len() {
            flow.sink.limitation(LimitationCode::PartUnreadable)?;
            text.end = self.text.units.len();
        }
        // Many stories can name the same text.
        self.ole.job.expand(text.len() as u64)?;
        let mut story = Story::default();
        while !text.is_empty() {
            let mark = self.next_mark(&text);
            let paragraph = self.formats.paragraph(&self.text.of_paragraph(mark)?)?;
            if paragraph.ends_row {
                story.end_row(paragraph.table_depth, flow)?;
            } else {
                story.place(paragraph.table_depth, |depth| self.rows_from(text.clone(), depth), flow)?;
            }
            // The mark of a row stands alone, unless the file is damaged.
            if !paragraph.ends_row || mark > text.start {
                self.paragraph(text.start..mark + 1, &paragraph, &mut story, flow)?;
            }
            if self.text.units[mark] == PAGE_BREAK && self.ends_section(mark) {
                self.end_section(flow)?;
            }
            text.start = mark + 1;
        }
        story.finish(flow)
    }

    /// The position of the last character of the first paragraph.
    fn next_mark(&self, text: &Range<usize>) -> usize {
        let is_mark = |position: &usize| match self.text.units[*position] {
            PARAGRAPH_END | CELL_END => true,
            PAGE_BREAK => self.ends_section(*position),
            _ => false,
        };
        text.clone().find(is_mark).unwrap_or(text.end - 1)
    }

    /// The rows up to the end of the outer table, or the next of a nested one. Should that meet damage, the story meets it too.
    fn rows_from(&self, mut text: Range<usize>, depth: usize) -> Vec<Row> {
        let mut next_row = || {
            while !text.is_empty() {
                text.start = self.next_mark(&text) + 1;
                let stored = self.text.of_paragraph(text.start - 1).ok()?;
                let paragraph = self.formats.paragraph(&stored).ok().filter(|own| own.table_depth >= depth)?;
                if paragraph.ends_row && paragraph.table_depth.min(MOST_NESTED_TABLES) == depth {
                    let mut row = Row::default();
                    return self
                        .formats
                        .each_change(&stored, |change| _ = rows::apply(change, &mut row))
                        .ok()
                        .and(Some(row));
                }
            }
            None
        };
        std::iter::from_fn(|| self.ole.job.peek(&mut next_row))
            .take(if depth == 1 { caps::ROWS_FOR_COLUMNS } else { 1 })
            .collect()
    }

    fn paragraph(&mut self, text: Range<usize>, paragraph: &Paragraph, story: &mut Story, flow: &mut Flow) -> Result {
        let (mut position, mut mark) = (text.start, TextStyle::default());
        story.shading = paragraph.shading;
        while position < text.end {
            let stored = self.text.of_run(position)?;
            let (run, end) = (self.formats.run(&stored, paragraph)?, stored.end.min(text.end));
            self.run(position..end, &run, story, flow)?;
            position = end;
            mark = run.look;
        }
        let last = self.text.units[text.end - 1];
        let ends_cell = last == CELL_END || paragraph.ends_nested_cell;
        if !ends_cell && (paragraph.is_drop_cap || !flow.keeps(&mark)?) {
            flow.carry_paragraph();
            return Ok(());
        }
        let is_counted = Label::is_due(&mark, story.surface());
        let label = if is_counted { self.lists.next(paragraph.list, paragraph.list_depth) } else { None };
        // A table's style, which is not read, may take the space away.
        let of_table =
            ParagraphLayout { may_drop_space: Some(paragraph.table_depth > 0), ..ParagraphLayout::default() };
        let frame = if paragraph.table_depth == 0 { paragraph.frame.map(Frame::placed) } else { None };
        flow.lay_out_paragraph(&paragraph.layout.over(&of_table), frame);
        flow.end_paragraph(paragraph.role.unwrap_or(Role::Text), label, &mark, story.surface())?;
        if ends_cell {
            story.tables.end_cell();
        }
        Ok(())
    }

    fn run(&mut self, mut text: Range<usize>, run: &Run, story: &mut Story, flow: &mut Flow) -> Result {
        while !text.is_empty() {
            let cited = self.citations.range(text.clone()).next().map(|(position, _)| *position);
            let mut plain = text.start..cited.unwrap_or(text.end);
            while !plain.is_empty() {
                let units = &self.text.units[plain.clone()];
                let length = units.iter().take_while(|unit| **unit >= SPACE || **unit == TAB).count();
                match run.symbol {
                    _ if length == 0 => self.control(plain.start, run, story, flow)?,
                    Some((sign, font)) => story.push(
                        &sign.to_string().repeat(length),
                        &TextStyle { typeface: Some(font), ..run.look },
                        flow,
                    )?,
                    None => story.push(&String::from_utf16_lossy(&units[..length]), &run.look, flow)?,
                }
                plain.start += length.max(1);
            }
            text.start = plain.end;
            if let Some(position) = cited {
                self.cite(position, &run.look, story, flow)?;
            }
        }
        Ok(())
    }

    fn control(&mut self, position: usize, run: &Run, story: &mut Story, flow: &mut Flow) -> Result {
        let (unit, look) = (self.text.units[position], &run.look);
        match unit {
            LINE_BREAK | PAGE_BREAK | COLUMN_BREAK => {
                story.push("\n", look, flow)?;
                if unit != LINE_BREAK && !look.is_hidden() && !look.is_deleted && !self.ends_section(position) {
                    flow.page_break(if unit == PAGE_BREAK { Break::Page } else { Break::Column });
                }
            }
            HARD_HYPHEN => story.push("-", &TextStyle { typeface: None, ..*look }, flow)?,
            FIELD_BEGIN => flow.fields().begin(),
            FIELD_SEPARATOR => flow.fields().separate(),
            FIELD_END => flow.end_field(look, story.surface())?,
            PICTURE if run.is_data => {
                flow.fields().set_form_value(run.data_offset.and_then(|at| forms::value(self.file, at)))
            }
            _ => {}
        }
        let is_graphic = unit == SHAPE || unit == PICTURE && !run.is_data || unit == FIELD_SEPARATOR && run.is_object;
        if !is_graphic {
            return Ok(());
        }
        if !flow.keeps(look)? {
            self.drop_shape(position);
            return Ok(());
        }
        if unit == PICTURE && self.push_equation(run.data_offset, look, story.surface(), flow)? {
            return Ok(());
        }
        flow.nested_aside(Aside::hanging_on(look, story.surface()), |flow| match unit {
            SHAPE => self.floating_shape(position, flow),
            PICTURE => self.inline_picture(position, run.data_offset, flow),
            _ => self.inline_object(position, run.data_offset.unwrap_or(0), flow),
        })
    }
}
