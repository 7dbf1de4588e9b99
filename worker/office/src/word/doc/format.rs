//! The formatting of paragraphs and runs: their styles, and their own changes to those.

use docmoat_model::container::Bytes;
use docmoat_model::prose::Role;
use docmoat_model::prose::pages::ParagraphLayout;
use docmoat_model::style::{Paint, Script, TextStyle, Typeface};
use docmoat_model::{Job, Result};

use super::changes::{Change, changes, code, colour, old_colour, old_shading, shading};
use super::file::{File, Part, counted_text};
use super::layout;
use super::text::Stored;
use crate::word::floats::Frame;
use crate::word::{positive, set_complex_half_points, set_half_points};

/// No real chain of styles based on one another is this long, and a cycle ends here.
const LONGEST_CHAIN: usize = 16;
const PARAGRAPH_STYLE: u16 = 1;
const CHARACTER_STYLE: u16 = 2;
const FONT_NAME_AT: usize = 39;

#[derive(Clone, Copy, Default)]
pub struct Paragraph {
    pub role: Option<Role>,
    pub list: u32,
    pub list_depth: usize,
    pub shading: Paint,
    pub table_depth: usize,
    pub ends_nested_cell: bool,
    pub ends_row: bool,
    pub is_drop_cap: bool,
    pub layout: ParagraphLayout,
    pub frame: Option<Frame>,
    /// What its style gives each run.
    pub look: TextStyle,
}

impl Paragraph {
    fn apply(&mut self, change: Change) {
        let value = change.value();
        match change.code {
            code::OUTLINE_LEVEL => self.role = Some(Role::of_outline(value)),
            // A negative number only keeps the paragraph's own indents.
            code::LIST => self.list = (value as i16).unsigned_abs().into(),
            code::LIST_DEPTH => self.list_depth = value as usize,
            code::OLD_SHADING => self.shading = old_shading(value),
            code::SHADING => self.shading = shading(change.operand),
            code::IN_TABLE => self.table_depth = if value == 0 { 0 } else { self.table_depth.max(1) },
            code::TABLE_DEPTH => self.table_depth = value as usize,
            code::ENDS_NESTED_CELL => self.ends_nested_cell = value != 0,
            code::ENDS_ROW | code::ENDS_NESTED_ROW => self.ends_row |= value != 0,
            code::DROP_CAP => self.is_drop_cap = value & 7 != 0,
            _ => layout::apply(change, &mut self.layout, &mut self.frame),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Run {
    pub look: TextStyle,
    /// What stands for the run's characters, with its font.
    pub symbol: Option<(char, Typeface)>,
    /// Where a picture or a form's data lies, or the number of an object.
    pub data_offset: Option<u32>,
    pub is_data: bool,
    pub is_object: bool,
}

#[derive(Clone, Copy)]
struct Style<'a> {
    base: usize,
    role: Option<Role>,
    paragraph_changes: &'a [u8],
    run_changes: &'a [u8],
}

pub struct Formats<'a> {
    file: &'a File,
    job: &'a Job<'a>,
    fonts: Vec<Typeface>,
    styles: Vec<Option<Style<'a>>>,
    /// Each style with what it inherits filled in.
    paragraphs: Vec<Paragraph>,
}

impl<'a> Formats<'a> {
    pub fn read(file: &'a File, job: &'a Job<'a>) -> Result<Self> {
        let fonts = fonts(Bytes(file.part(Part::Fonts))).unwrap_or_default();
        let styles = styles(Bytes(file.part(Part::Styles))).unwrap_or_default();
        let mut formats = Self { file, job, fonts, styles, paragraphs: Vec::new() };
        for number in 0..formats.styles.len() {
            let mut paragraph = Paragraph::default();
            for style in formats.chain(number)?.into_iter().flatten() {
                paragraph.role = style.role.or(paragraph.role);
                changes(style.paragraph_changes).for_each(|change| paragraph.apply(change));
                paragraph.look = formats.restyled(paragraph.look, style.run_changes);
            }
            formats.paragraphs.push(paragraph);
        }
        Ok(formats)
    }

    /// A style and those that it is based on, the lowest first.
    fn chain(&self, mut number: usize) -> Result<[Option<&Style<'a>>; LONGEST_CHAIN]> {
        let mut chain = [None; LONGEST_CHAIN];
        for link in chain.iter_mut().rev() {
            let Some(Some(style)) = self.styles.get(number) else { break };
            self.job.expand((style.paragraph_changes.len() + style.run_changes.len()) as u64)?;
            *link = Some(style);
            number = style.base;
        }
        Ok(chain)
    }

    fn restyled(&self, lower: TextStyle, list: &[u8]) -> TextStyle {
        let mut look = lower;
        changes(list).for_each(|change| self.apply(change, &mut look, &lower));
        look
    }

    pub fn look_of(&self, list: &[u8]) -> TextStyle {
        self.restyled(TextStyle::default(), list)
    }

    fn font(&self, number: u16) -> Typeface {
        self.fonts.get(usize::from(number)).copied().unwrap_or(Typeface::Letters)
    }

    /// Visits a paragraph's changes, with those that did not fit its page.
    pub fn each_change(&self, stored: &Stored, mut visit: impl FnMut(Change)) -> Result {
        for change in stored.changes() {
            if !matches!(change.code, code::MORE | code::MORE_OF_ROW) {
                visit(change);
                continue;
            }
            let mut next = Some(change.value());
            for _ in 0..LONGEST_CHAIN {
                let Some(more) = next.take().and_then(|offset| self.more_changes(offset)) else { break };
                self.job.expand(more.len() as u64)?;
                for change in changes(more) {
                    match change.code {
                        code::MORE | code::MORE_OF_ROW => next = Some(change.value()),
                        _ => visit(change),
                    }
                }
            }
        }
        Ok(())
    }

    fn more_changes(&self, offset: u32) -> Option<&'a [u8]> {
        let mut data = Bytes(&self.file.data);
        let length = data.skip(offset as usize)?.u16()?;
        data.take(length.into())
    }

    pub fn paragraph(&self, stored: &Stored) -> Result<Paragraph> {
        let of_style = |number: usize| self.paragraphs.get(number).copied().unwrap_or_default();
        let mut paragraph = of_style(stored.style.into());
        self.each_change(stored, |change| match change.code {
            code::STYLE => {
                let Paragraph { table_depth, ends_nested_cell, ends_row, .. } = paragraph;
                paragraph = Paragraph { table_depth, ends_nested_cell, ends_row, ..of_style(change.value() as usize) };
            }
            _ => paragraph.apply(change),
        })?;
        Ok(paragraph)
    }

    pub fn run(&self, stored: &Stored, paragraph: &Paragraph) -> Result<Run> {
        let (mut run, mut styled) = (Run { look: paragraph.look, ..Run::default() }, paragraph.look);
        for change in stored.changes() {
            let value = change.value();
            match change.code {
                code::CHARACTER_STYLE | code::PLAIN => {
                    let chain =
                        if change.code == code::PLAIN { Default::default() } else { self.chain(value as usize)? };
                    styled = chain
                        .into_iter()
                        .flatten()
                        .fold(paragraph.look, |look, style| self.restyled(look, style.run_changes));
                    let TextStyle { is_inserted, is_deleted, highlight, .. } = run.look;
                    run.look = TextStyle { is_inserted, is_deleted, highlight, ..styled };
                }
                code::SYMBOL => run.symbol = char::from_u32(value >> 16).map(|sign| (sign, self.font(value as u16))),
                code::DATA_OFFSET => run.data_offset = Some(value),
                code::IS_DATA => run.is_data = value != 0,
                code::IS_OBJECT => run.is_object = value != 0,
                _ => self.apply(change, &mut run.look, &styled),
            }
        }
        Ok(run)
    }

    fn apply(&self, change: Change, look: &mut TextStyle, styled: &TextStyle) {
        let value = change.value();
        // A switch is off, on, as in the style, or the opposite of that.
        let switched = |in_style: bool| (value & 1 != 0) != (value & 0x80 != 0 && in_style);
        match change.code {
            code::DELETED => look.is_deleted = switched(styled.is_deleted),
            code::INSERTED => look.is_inserted = switched(styled.is_inserted),
            code::HIDDEN => look.hidden = Some(switched(styled.is_hidden())),
            code::STYLE_SEPARATOR => look.is_style_separator = value != 0,
            code::STRUCK => look.struck = Some(switched(styled.struck == Some(true))),
            code::STRUCK_TWICE => look.struck_twice = Some(switched(styled.struck_twice == Some(true))),
            code::SHADOWED | code::IMPRINTED | code::EMBOSSED if switched(false) => look.halo = Some(Paint::Unknown),
            code::SCRIPT => look.script = Some(Script::numbered(value)),
            code::BOLD => look.bold = Some(switched(styled.bold == Some(true))),
            code::ITALIC => look.italic = Some(switched(styled.italic == Some(true))),
            code::FONT => look.typeface = Some(self.font(value as u16)),
            code::SIZE => set_half_points(look, value as u16),
            code::COMPLEX_SIZE => set_complex_half_points(look, value as u16),
            code::WIDTH => look.width = positive(f32::from(value as u16) / 100.0),
            code::TRACKING => look.tracking = Some(change.points()),
            code::RISE => look.rise = Some(f32::from(value as i16) / 2.0),
            code::OLD_COLOUR => look.ink = Some(Paint::or_unknown(old_colour(value))),
            code::COLOUR => look.ink = Some(Paint::or_unknown(colour(value))),
            code::HIGHLIGHT => look.highlight = Some(Paint::or_clear(old_colour(value))),
            code::OLD_RUN_SHADING => look.shading = Some(old_shading(value)),
            code::RUN_SHADING => look.shading = Some(shading(change.operand)),
            _ => {}
        }
    }
}

fn fonts(mut table: Bytes) -> Option<Vec<Typeface>> {
    let count = table.u16()?;
    table.skip(2)?;
    let font = |_| {
        let length = table.u8()?;
        let mut name = Bytes(table.take(length.into())?.get(FONT_NAME_AT..).unwrap_or_default());
        name.utf16(name.0.len() / 2)?.split('\0').next().map(Typeface::named)
    };
    Some((0..count).map_while(font).collect())
}

fn styles(mut sheet: Bytes<'_>) -> Option<Vec<Option<Style<'_>>>> {
    let mut header = Bytes(padded(&mut sheet)?);
    let (count, fixed_bytes) = (header.u16()?, header.u16()?);
    Some((0..count).map_while(|_| padded(&mut sheet)).map(|entry| style(entry, fixed_bytes.into())).collect())
}

fn style(entry: &[u8], fixed_bytes: usize) -> Option<Style<'_>> {
    let (mut fields, mut rest) = (Bytes(entry), Bytes(entry));
    let (built_in, family) = (fields.u16()? & 0xFFF, fields.u16()?);
    let name = counted_text(rest.skip(fixed_bytes)?)?;
    rest.skip(2)?;
    let paragraph_changes = match family & 0xF {
        PARAGRAPH_STYLE => padded(&mut rest).and_then(|own| own.get(2..)).unwrap_or_default(),
        CHARACTER_STYLE => &[],
        _ => return None,
    };
    let role = match built_in {
        1..=9 => Some(Role::Heading(built_in as u8)),
        34 => Some(Role::Caption),
        62 => Some(Role::Heading(1)),
        74 => Some(Role::Text),
        _ => Role::of_style(&name),
    };
    Some(Style {
        base: (family >> 4).into(),
        role,
        paragraph_changes,
        run_changes: padded(&mut rest).unwrap_or_default(),
    })
}

/// Bytes that have their length in front and are padded to an even one.
fn padded<'a>(bytes: &mut Bytes<'a>) -> Option<&'a [u8]> {
    let length = usize::from(bytes.u16()?);
    let content = bytes.take(length)?;
    bytes.take(length % 2);
    Some(content)
}
