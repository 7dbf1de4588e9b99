//! Reads one sheet of an XLSB workbook.

use docmoat_model::container::Bytes;
use docmoat_model::grid::notes::Comment;
use docmoat_model::grid::{Address, Content, Rows, Strings, Text, Values};
use docmoat_model::prose::Aside;
use docmoat_model::{Result, Sink, report_damage};
use docmoat_protocol::{Damage, LimitationCode, Value};

use super::Workbook;
use super::layout::ROW;
use super::records::{Records, area, push_rich, text};
use crate::sheets::binary::{Biff, error_name, packed_number};
use crate::sheets::formula::{Groups, Tokens};
use crate::sheets::margins::Margins;
use crate::sheets::objects::Listed;
use crate::sheets::parts::{self, Attached};

const BLANK: u32 = 1;
const PACKED: u32 = 2;
const ERROR: u32 = 3;
const BOOL: u32 = 4;
const NUMBER: u32 = 5;
const TEXT: u32 = 6;
const SHARED: u32 = 7;
const TEXT_FORMULA: u32 = 8;
const NUMBER_FORMULA: u32 = 9;
const BOOL_FORMULA: u32 = 10;
const ERROR_FORMULA: u32 = 11;
/// The kinds from `BLANK` to `SHARED` again, for a cell that follows the one before and gives no column.
const NEXT_BLANK: u32 = 12;
const NEXT_SHARED: u32 = 18;
const RICH_TEXT: u32 = 62;
const ARRAY_FORMULA: u32 = 426;
const SHARED_FORMULA: u32 = 427;
const MARGINS: u32 = 479;
const COMMENT_AUTHOR: u32 = 632;
const COMMENT: u32 = 635;
const COMMENT_TEXT: u32 = 637;
const OBJECT: u32 = 639;

impl Workbook<'_> {
    pub fn sheet(&self, id: &str, sink: &mut Sink) -> Result {
        let package = self.package;
        let part = package.part(package.main.target(id).ok_or(Damage::MissingPart)?)?;
        let mut layout = self.layout(&part)?;
        layout.conditions.read_values_with(|| package.zip.job.peek(|| self.values(&part.name)));
        let rows = Rows::new(sink, self.dates, layout);
        let mut sheet = Sheet { workbook: self, rows, groups: Groups::default(), at: Address::from_indices(0, 0) };
        let (mut margins, mut objects) = (Margins::default(), Vec::new());
        let read = sheet.read(Records::open(package.zip, &part.name)?, &mut margins, &mut objects);
        sheet.rows.flush().and(read)?;
        let (Rows { layout, sink, .. }, mut notes) = (sheet.rows, Vec::new());
        for name in part.all_of("comments") {
            report_damage(self.read_notes(name, &mut notes), sink)?;
        }
        parts::write_attached(package, &part, &self.people, &layout, None, Attached { notes, objects }, sink)?;
        margins.write(sink)
    }

    fn values(&self, name: &str) -> Option<Values> {
        let (mut values, mut at) = (Values::default(), Address::from_indices(0, 0));
        let take = |kind, bytes: &mut Bytes| {
            match kind {
                ROW => at = Address { column: 0, ..Address::from_indices(bytes.u32()?, 0) },
                BLANK..=NEXT_SHARED | RICH_TEXT => {
                    let cell = self.parse(kind, *bytes, &mut at)?;
                    values.push(at, self.content(&cell)?)?;
                }
                _ => {}
            }
            Some(())
        };
        Records::each(self.package.zip, name, take).ok().map(|()| values)
    }

    /// It moves `at` to the cell.
    fn parse<'b>(&self, kind: u32, mut bytes: Bytes<'b>, at: &mut Address) -> Option<Cell<'b>> {
        let follows = (NEXT_BLANK..=NEXT_SHARED).contains(&kind);
        let kind = if follows { kind - NEXT_BLANK + BLANK } else { kind };
        at.column = if follows { at.column } else { bytes.u32()? }.saturating_add(1);
        let (style, mut own) = (bytes.u32()? as usize & 0xFF_FFFF, Strings::default());
        let value = match kind {
            PACKED => Stored::Plain(Content::Number(packed_number(bytes.u32()?))),
            NUMBER | NUMBER_FORMULA => Stored::Plain(Content::Number(bytes.f64()?)),
            BOOL | BOOL_FORMULA => Stored::Plain(Content::Bool(bytes.u8()? != 0)),
            ERROR | ERROR_FORMULA => Stored::Plain(Content::Shown(Text::plain(error_name(bytes.u8()?)), &Value::None)),
            SHARED => Stored::Shared(bytes.u32()? as usize),
            TEXT | TEXT_FORMULA => {
                own.push_utf16_runs(&text(&mut bytes)?, []);
                Stored::Own(own)
            }
            RICH_TEXT => push_rich(&mut bytes, &self.styles.fonts, &mut own).map(|()| Stored::Own(own))?,
            _ => Stored::Plain(Content::Empty),
        };
        let has_formula = (TEXT_FORMULA..=ERROR_FORMULA).contains(&kind);
        Some(Cell {
            style,
            value,
            tokens: if has_formula { Tokens::read(Biff::Twelve, *bytes.skip(2)?) } else { None },
        })
    }

    fn content<'c>(&'c self, cell: &'c Cell) -> Option<Content<'c>> {
        match &cell.value {
            Stored::Plain(content) => Some(*content),
            Stored::Shared(index) => self.strings.get(*index).map(Content::Text),
            Stored::Own(own) => own.get(0).map(Content::Text),
        }
    }

    fn read_notes(&self, name: &str, notes: &mut Vec<Comment>) -> Result {
        let mut authors = Vec::new();
        Records::each(self.package.zip, name, |kind, bytes| {
            match kind {
                COMMENT_AUTHOR => authors.push(Aside::short_label(&text(bytes)?)),
                COMMENT => {
                    let author = authors.get(bytes.u32()? as usize).cloned().unwrap_or_default();
                    notes.push(Comment { author, at: area(bytes)?.first, text: String::new() });
                }
                COMMENT_TEXT => notes.last_mut()?.text = text(bytes.skip(1)?)?,
                _ => {}
            }
            Some(())
        })
    }
}

struct Sheet<'a, 'out> {
    workbook: &'a Workbook<'a>,
    rows: Rows<'a, 'out>,
    groups: Groups,
    at: Address,
}

/// A cell's record, taken apart.
struct Cell<'a> {
    style: usize,
    value: Stored,
    tokens: Option<Tokens<'a>>,
}

enum Stored {
    Plain(Content<'static>),
    Shared(usize),
    Own(Strings),
}

impl Sheet<'_, '_> {
    fn read(&mut self, mut records: Records, margins: &mut Margins, objects: &mut Vec<Listed>) -> Result {
        // A group's formula comes in the record after its first cell, so a member waits for one record.
        let mut waiting: Option<(u32, Vec<u8>)> = None;
        while let Some((kind, bytes)) = records.next()? {
            if let Some((member_kind, member)) = waiting.take() {
                let cell = self.workbook.parse(member_kind, Bytes(&member), &mut self.at).ok_or(Damage::Structure)?;
                self.add_group(&cell, kind, bytes);
                self.write(cell)?;
            }
            match kind {
                BLANK..=NEXT_SHARED | RICH_TEXT => {
                    match self.workbook.parse(kind, bytes, &mut self.at).ok_or(Damage::Structure)? {
                        cell if cell.tokens.and_then(Tokens::group).is_some() => {
                            waiting = Some((kind, bytes.0.to_vec()))
                        }
                        cell => self.write(cell)?,
                    }
                }
                OBJECT => objects.push(object(bytes).ok_or(Damage::Structure)?),
                _ => self.other(kind, bytes, margins).ok_or(Damage::Structure)?,
            }
        }
        Ok(())
    }

    fn add_group(&mut self, member: &Cell, kind: u32, mut bytes: Bytes) -> Option<()> {
        let is_array = [SHARED_FORMULA, ARRAY_FORMULA].contains(&kind).then_some(kind == ARRAY_FORMULA)?;
        let tokens = Tokens::read(Biff::Twelve, *bytes.skip(16 + usize::from(is_array))?)?;
        self.groups.add(member.tokens?.group()?, tokens, is_array);
        Some(())
    }

    fn other(&mut self, kind: u32, mut bytes: Bytes, margins: &mut Margins) -> Option<()> {
        match kind {
            ROW => {
                self.at = Address { column: 0, ..Address::from_indices(bytes.u32()?, 0) };
                if bytes.skip(7)?.u8()? & 0x10 != 0 {
                    self.rows.hide_row(self.at.row);
                }
            }
            MARGINS => {
                let flags = bytes.u16()?;
                for (header, footer) in margins.headers.iter_mut().zip(&mut margins.footers) {
                    *header = text(&mut bytes)?;
                    *footer = text(&mut bytes)?;
                }
                margins.keep_used(flags & 1 != 0, flags & 2 != 0);
            }
            _ => {}
        }
        Some(())
    }

    fn write(&mut self, cell: Cell) -> Result {
        let (Workbook { names, styles, .. }, content) = (self.workbook, self.workbook.content(&cell));
        let Some(content) = content else { return self.rows.sink.limitation(LimitationCode::PartUnreadable) };
        let formula = cell.tokens.map(|tokens| self.groups.formula(tokens, self.at, names, &mut self.rows));
        self.rows.cell(self.at, styles.get(cell.style), content, formula.transpose()?.flatten())
    }
}

fn object(mut bytes: Bytes) -> Option<Listed> {
    let (shape, is_link) = (bytes.skip(8)?.u32()?, bytes.u16()? & 1 != 0);
    Some(Listed { shape, program: text(&mut bytes)?, id: if is_link { String::new() } else { text(&mut bytes)? } })
}
