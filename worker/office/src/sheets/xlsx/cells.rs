//! Reads the rows and cells of an XLSX sheet.

use std::borrow::Cow;

use docmoat_model::Result;
use docmoat_model::grid::{Address, CellStyle, Content, NumberFormat, Rows, Strings, Text, Values};
use docmoat_model::xml::{Node, Xml};
use docmoat_protocol::{Damage, LimitationCode, Value};
use rustc_hash::FxHashMap;

use super::rich_values::RichValue;
use super::strings::{self, SharedStrings};
use super::{Workbook, plain};
use crate::sheets::formula;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Shared,
    Text,
    Bool,
    Error,
    /// ISO 8601, as Strict files have it.
    Date,
}

impl Kind {
    pub fn named(name: &str) -> Self {
        match name {
            "s" => Self::Shared,
            "str" | "inlineStr" => Self::Text,
            "b" => Self::Bool,
            "e" => Self::Error,
            "d" => Self::Date,
            _ => Self::Number,
        }
    }
}

pub struct Formula<'a> {
    /// Empty where the cell takes the formula of its group.
    pub text: Cow<'a, str>,
    pub group: Option<u32>,
}

/// A cell as the file has it.
pub struct Stored<'a> {
    /// Without one, the cell follows the one before.
    pub at: Option<Address>,
    pub style: usize,
    pub kind: Kind,
    pub formula: Option<Formula<'a>>,
    pub value: Option<Cow<'a, str>>,
}

/// What takes a sheet's cells: its rows, or a copy of them that charts or rules look into.
pub trait Target {
    fn hide_row(&mut self, _row: u32) {}
    fn size_row(&mut self, _row: u32, _points: f32) {}
    fn cell(&mut self, at: Address, style: &CellStyle, content: Content, formula: Option<String>) -> Result;
    fn count_copy(&self, bytes: usize) -> Result;
    fn report(&mut self, loss: LimitationCode) -> Result;
}

impl Target for Values {
    fn cell(&mut self, at: Address, _: &CellStyle, content: Content, _: Option<String>) -> Result {
        self.push(at, content).ok_or(Damage::Structure.into())
    }

    fn count_copy(&self, _: usize) -> Result {
        Ok(())
    }

    fn report(&mut self, _: LimitationCode) -> Result {
        Ok(())
    }
}

impl Target for Rows<'_, '_> {
    fn size_row(&mut self, row: u32, points: f32) {
        Rows::size_row(self, row, points);
    }

    fn hide_row(&mut self, row: u32) {
        Rows::hide_row(self, row);
    }

    #[inline(always)]
    fn cell(&mut self, at: Address, style: &CellStyle, content: Content, formula: Option<String>) -> Result {
        Rows::cell(self, at, style, content, formula)
    }

    fn count_copy(&self, bytes: usize) -> Result {
        Rows::count_copy(self, bytes)
    }

    fn report(&mut self, loss: LimitationCode) -> Result {
        self.sink.limitation(loss)
    }
}

pub struct Cells<'r, 'strings, T> {
    workbook: &'r Workbook<'r>,
    strings: &'r mut SharedStrings<'strings>,
    rows: &'r mut T,
    /// Each shared formula, with the cell that it was written for.
    groups: FxHashMap<u32, (Address, String)>,
    last: Address,
    /// The cells that hold a picture, each with the number of its rich value.
    pub pictures: Vec<(Address, usize)>,
}

impl<'r, 'strings, T: Target> Cells<'r, 'strings, T> {
    pub fn new(workbook: &'r Workbook, strings: &'r mut SharedStrings<'strings>, rows: &'r mut T) -> Self {
        let last = Address { row: 0, column: 0 };
        Self { workbook, strings, rows, groups: FxHashMap::default(), last, pictures: Vec::new() }
    }

    /// `xml` is at `sheetData`.
    pub fn read(&mut self, xml: &mut Xml) -> Result {
        let (data, mut inline) = (xml.scope(), Strings::default());
        while let Some(row) = xml.child(data)? {
            let number = row.number("r").filter(|&number| number > 0).unwrap_or(self.last.row.saturating_add(1));
            self.last = Address { row: number, column: 0 };
            let height = row.number("ht");
            if row.flag("hidden") == Some(true) || height == Some(0.0) {
                self.rows.hide_row(number);
            }
            height.into_iter().for_each(|points| self.rows.size_row(number, points));
            let row = xml.scope();
            loop {
                let (unread, mut taken) = (xml.unread(row), 0);
                while let Some((cell, length)) = plain::cell(&unread[taken..]) {
                    self.cell(&cell, None)?;
                    taken += length;
                }
                xml.consume(taken);
                match xml.child(row)?.map(|child| child.local_name() == "c") {
                    Some(true) => self.unusual_cell(xml.tree()?, &mut inline)?,
                    Some(false) => {}
                    None => break,
                }
            }
        }
        Ok(())
    }

    fn unusual_cell(&mut self, element: Node, inline: &mut Strings) -> Result {
        inline.clear();
        if let Some(text) = element.child("is") {
            strings::push_rich(text, &self.workbook.styles.palette, inline);
        }
        let mut cell = Stored {
            at: element.keyword("r").and_then(Address::parse),
            style: element.number("s").unwrap_or(0),
            kind: Kind::named(element.keyword("t").unwrap_or_default()),
            formula: element.child("f").map(|formula| Formula { text: formula.text(), group: formula.number("si") }),
            value: element.child("v").map(Node::text),
        };
        let (workbook, rich_value) = (self.workbook, element.number("vm").unwrap_or(0));
        match workbook.rich_values.get(rich_value) {
            Some(RichValue::Picture(..)) => {
                self.cell(&Stored { formula: None, value: None, ..cell }, None)?;
                self.pictures.push((self.last, rich_value));
                return Ok(());
            }
            Some(RichValue::Text(text)) => cell.value = Some(text.into()),
            None => {}
        }
        self.cell(&cell, inline.get(0))
    }

    #[inline(always)]
    fn cell(&mut self, cell: &Stored, inline: Option<Text>) -> Result {
        let at = cell.at.unwrap_or(Address { column: self.last.column.saturating_add(1), ..self.last });
        self.last = at;
        let formula = cell.formula.as_ref().map(|formula| self.formula(formula, at)).transpose()?.flatten();
        let (mut style, value) = (self.workbook.styles.get(cell.style), cell.value.as_deref().unwrap_or_default());
        let (text, dated, trimmed);
        trimmed = value.trim_ascii();
        let content = match cell.kind {
            _ if inline.is_some() => inline.map_or(Content::Empty, Content::Text),
            Kind::Text if cell.value.is_some() => {
                text = strings::decoded(value);
                Content::Text(Text::plain(&text))
            }
            _ if trimmed.is_empty() => Content::Empty,
            Kind::Number if formula.is_some() && value == "0" && self.workbook.has_placeholder_results => {
                Content::Empty
            }
            Kind::Number => fast_float2::parse(trimmed).map_or(Content::Text(Text::plain(value)), Content::Number),
            Kind::Shared => match self.strings.get(trimmed.parse().unwrap_or(usize::MAX))? {
                Some(text) => Content::Text(text),
                None => return self.rows.report(LimitationCode::PartUnreadable),
            },
            Kind::Bool => Content::Bool(!matches!(trimmed, "0" | "false")),
            Kind::Date if let Some(serial) = self.workbook.dates.serial(value) => {
                if style.format.is_general() {
                    dated = CellStyle { format: NumberFormat::iso_for(serial).into(), ..style.clone() };
                    style = &dated;
                }
                Content::Number(serial)
            }
            Kind::Error | Kind::Text | Kind::Date => Content::Shown(Text::plain(value), &Value::None),
        };
        self.rows.cell(at, style, content, formula)
    }

    fn formula(&mut self, stored: &Formula, at: Address) -> Result<Option<String>> {
        if !stored.text.trim_ascii().is_empty() {
            let text = strings::decoded(&stored.text);
            self.groups.extend(stored.group.map(|group| (group, (at, text.to_string()))));
            return Ok(Some(formula::as_typed(&text)));
        }
        let Some(group) = stored.group else { return Ok(None) };
        let Some((from, text)) = self.groups.get(&group) else {
            return self.rows.report(LimitationCode::FormulaNotRead).map(|()| None);
        };
        self.rows.count_copy(text.len())?;
        Ok(Some(formula::moved(text, *from, at)))
    }
}
