//! Turns a sheet's cells into row blocks: as displayed, merged cells once, hidden ones marked.

use std::hash::BuildHasher;

use docmoat_protocol::{Anchor, BlockKind, LimitationCode, Style, Value};
use rustc_hash::FxBuildHasher;

use super::layout::Shown;
use super::number::Ink;
use super::{Address, Area, CellStyle, DateSystem, LAST_COLUMN, Layout, Text};
use crate::style::{Paint, Surface, TextStyle};
use crate::{Draft, Job, Result, Sink};

/// A copy this short is in proportion to the cell that asks for it.
const UNCOUNTED_BYTES: usize = 256;
/// What a copy of a run counts as.
const RUN_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub enum Content<'a> {
    Empty,
    Number(f64),
    Bool(bool),
    Text(Text<'a>),
    /// Text that is already as displayed, such as an error's name, and the value behind it.
    Shown(Text<'a>, &'a Value),
}

impl Content<'_> {
    /// The content in the number format of `style`, as a chart's label shows it.
    pub fn displayed(self, style: &CellStyle, dates: DateSystem) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Number(value) => Display::of_number(value, style, dates, &mut String::new()).text.text.to_owned(),
            Self::Bool(value) => truth(value).to_owned(),
            Self::Text(text) | Self::Shown(text, _) => text.text.to_owned(),
        }
    }
}

pub fn truth(value: bool) -> &'static str {
    if value { "TRUE" } else { "FALSE" }
}

/// The address of a `HYPERLINK` formula, if it is typed out and not calculated.
fn link_of(formula: &str) -> Option<String> {
    let (address, rest) = formula.strip_prefix("=HYPERLINK(\"")?.split_once('"')?;
    rest.trim_start().starts_with([',', ')']).then(|| address.to_owned())
}

/// Give it cells in reading order. One that is out of order starts a new block.
pub struct Rows<'a, 'out> {
    pub sink: &'a mut Sink<'out>,
    pub layout: Layout<'a>,
    job: &'out Job<'out>,
    dates: DateSystem,
    draft: Draft,
    /// The first and last cell in the draft.
    span: Option<(Address, u32)>,
    hidden_row: Option<u32>,
    /// A row with its height.
    sized_row: Option<(u32, f32)>,
    number: String,
    /// The last row that had several cells and headed nothing.
    last_data_row: Option<u32>,
}

/// A cell as it is displayed.
struct Display<'a> {
    text: Text<'a>,
    /// The literals around each copy of the text, where its format has them.
    literals: &'a [String],
    ink: Ink,
    value: Value,
    /// The format shows nothing of the cell's value.
    is_masked: bool,
}

impl<'a, 'out> Rows<'a, 'out> {
    pub fn new(sink: &'a mut Sink<'out>, dates: DateSystem, layout: Layout<'a>) -> Self {
        let (draft, job) = (sink.draft(), sink.job);
        let (span, hidden_row, sized_row, number, last_data_row) = Default::default();
        Self { draft, sink, layout, job, dates, span, hidden_row, sized_row, number, last_data_row }
    }

    /// Comes before the row's cells.
    pub fn hide_row(&mut self, row: u32) {
        self.hidden_row = Some(row);
    }

    /// Likewise, for a row whose height the layout may not have.
    pub fn size_row(&mut self, row: u32, points: f32) {
        self.sized_row = Some((row, points));
    }

    /// Many cells can refer to one long text, link or formula, so each use of one counts as expansion.
    pub fn count_copy(&self, bytes: usize) -> Result {
        if bytes > UNCOUNTED_BYTES { self.job.expand(bytes as u64) } else { Ok(()) }
    }

    /// `formula` has its leading `=`.
    pub fn cell(&mut self, at: Address, style: &CellStyle, content: Content, formula: Option<String>) -> Result {
        let has_rules = !self.layout.conditions.is_empty() || style.rules.is_some();
        let overlaid = if has_rules { self.layout.conditions.apply(at, style, content) } else { None };
        let style = overlaid.as_ref().unwrap_or(style);
        self.layout.fill(Area { first: at, last: at }, style.fill);
        let mut number = std::mem::take(&mut self.number);
        number.clear();
        let display = match (content, &formula) {
            (Content::Empty, None) => None,
            (Content::Empty, Some(formula)) => {
                self.sink.limitation(LimitationCode::FormulaWithoutValue)?;
                number.push_str(formula);
                Some(Display::of(Text::plain(&number), Value::None))
            }
            (Content::Number(value), _) => {
                if style.format.is_stand_in() {
                    self.sink.limitation(LimitationCode::NumberFormatNotApplied)?;
                }
                Some(Display::of_number(value, style, self.dates, &mut number))
            }
            (Content::Bool(value), _) => Some(Display::of(Text::plain(truth(value)), Value::Bool(value))),
            (Content::Text(text), _) => Some(Display::of_text(text, style)),
            (Content::Shown(text, value), _) => Some(Display::of(text, value.clone())),
        };
        let written = display.map_or(Ok(()), |display| self.write(at, style, display, formula));
        self.number = number;
        written
    }

    /// For a format that has neither styles nor a layout, so that there is nothing to judge.
    #[inline]
    pub fn typed_cell(&mut self, at: Address, text: &str) -> Result {
        if text.as_bytes().first().is_some_and(u8::is_ascii_graphic) || !text.trim_start().is_empty() {
            self.make_room(at)?;
            self.draft.cell(at.column);
            self.draft.push(text);
        }
        Ok(())
    }

    fn write(&mut self, at: Address, style: &CellStyle, display: Display, formula: Option<String>) -> Result {
        let Display { text, literals, ink, value, mut is_masked } = display;
        let link_bytes = self.layout.links.find(at).map_or(0, |(_, target)| target.len());
        let copies = literals.len().saturating_sub(1).max(1);
        self.count_copy((text.text.len() + RUN_BYTES * text.runs.len()) * copies + link_bytes)?;
        if text.text.trim_start().is_empty() {
            return Ok(());
        }
        let (mut column_span, mut row_span) = (1, 1);
        if let Some((area, shown)) = self.layout.merges.find(at) {
            let hash = FxBuildHasher.hash_one(text.text);
            match *shown {
                None => {
                    *shown = Some(hash);
                    column_span = area.last.column - at.column + 1;
                    row_span = area.last.row - at.row + 1;
                }
                Some(shown) if shown == hash => return Ok(()),
                Some(_) => is_masked = true,
            }
        }
        let last = Address { row: at.row + (row_span - 1), column: at.column + (column_span - 1) };
        let shown = Shown {
            area: Area { first: at, last },
            text: text.text,
            style,
            is_number: matches!(value, Value::Number(_)),
        };
        let clarity = self.layout.clarity(&shown, self.sized_row.filter(|(row, _)| *row == at.row).map(|row| row.1));
        let surface = Surface { clarity, ..Surface::of(style.fill.over(self.layout.paper)) };
        let surface = surface.hidden_if(is_masked || style.font.is_hidden());
        let look = |font: &TextStyle| marks(text.text, font, ink, surface);
        let own = look(&style.font);
        if own.concealed && (text.runs.is_empty() || is_masked) && !self.job.options.include_concealed {
            self.sink.withhold(text.text.trim().chars().count());
            return Ok(());
        }
        self.make_room(at)?;
        let typed_link = formula.as_deref().and_then(link_of);
        let cell = self.draft.cell(at.column);
        cell.column_span = column_span;
        cell.row_span = row_span;
        cell.hidden = self.layout.is_column_hidden(at.column);
        cell.value = value;
        cell.formula = formula;
        let start = self.draft.text().len();
        if text.runs.is_empty() && literals.is_empty() {
            self.draft.push_styled(&style.font.shown(text.text), own);
        } else {
            self.draft.push_styled(literals.first().map_or("", String::as_str), own);
            for index in 1..literals.len().max(2) {
                for (piece, run) in text.pieces() {
                    let piece_start = self.draft.text().len();
                    let font = run.and_then(|run| run.font.as_ref());
                    self.draft.push_styled(&font.unwrap_or(&style.font).shown(piece), font.map_or(own, look));
                    if let Some(target) = run.and_then(|run| run.link.as_deref()) {
                        self.job.expand(target.len() as u64)?;
                        self.draft.link(piece_start, target);
                    }
                }
                self.draft.push_styled(literals.get(index).map_or("", String::as_str), own);
            }
        }
        if let Some((_, target)) = self.layout.links.find(at) {
            self.draft.link(start, target);
        } else if let Some(target) = typed_link {
            self.draft.link(start, &target);
        }
        Ok(())
    }

    #[inline]
    fn make_room(&mut self, at: Address) -> Result {
        match &mut self.span {
            Some((first, last))
                if first.row == at.row && *last < at.column && at.column - first.column < LAST_COLUMN =>
            {
                *last = at.column;
            }
            _ => {
                self.flush()?;
                self.draft.begin(BlockKind::Row, Anchor::Section).hidden(self.hidden_row == Some(at.row));
                self.span = Some((at, at.column));
            }
        }
        Ok(())
    }

    /// Sends the row in hand. Call it after the last cell.
    pub fn flush(&mut self) -> Result {
        let Some((first, last)) = self.span.take() else { return Ok(()) };
        let is_head = self.is_head(first.row);
        if !is_head && self.draft.block.cells.len() > 1 {
            self.last_data_row = Some(first.row);
        }
        self.sink.emit(self.draft.header(is_head).anchor(Anchor::Cells { row: first.row, first: first.column, last }))
    }

    /// Unless the file says so, a head is several names in bold with no row of data right above them.
    #[inline]
    fn is_head(&self, row: u32) -> bool {
        let cells = &self.draft.block.cells;
        self.layout.head_rows.contains(&row)
            || (self.last_data_row != row.checked_sub(1)
                && cells.len() > 1
                && cells.iter().all(|cell| cell.value == Value::None)
                && self.draft.share_of(|style| style.bold) == 1.0)
    }
}

/// `ink` is that of the number format.
#[inline(always)]
fn marks(text: &str, font: &TextStyle, ink: Ink, cell: Surface) -> Style {
    let font = match ink {
        Ink::Font => font,
        Ink::Colour(colour) => &TextStyle { ink: Some(Paint::Colour(colour)), ..*font },
        Ink::Other => &TextStyle { ink: Some(Paint::Unknown), ..*font },
    };
    // Whole sheets are set in monospaced faces, to line up their figures.
    Style { code: false, ..cell.judge(text, font) }
}

impl<'a> Display<'a> {
    fn of(text: Text<'a>, value: Value) -> Self {
        Self { text, literals: &[], ink: Ink::Font, value, is_masked: false }
    }

    fn of_number(value: f64, style: &CellStyle, dates: DateSystem, out: &'a mut String) -> Self {
        let ink = style.format.show_number(value, dates, out);
        // Showing zeros as blanks is a habit of layout, and hides nothing.
        let is_masked = value != 0.0 && out.trim_ascii().is_empty();
        if is_masked {
            super::write_general(value, out);
        }
        Self { ink, is_masked, ..Self::of(Text::plain(out.trim_ascii()), Value::Number(value)) }
    }

    fn of_text(text: Text<'a>, style: &'a CellStyle) -> Self {
        let plain = Self::of(text, Value::None);
        match style.format.around_text() {
            None => plain,
            Some(([literal], _)) if literal.trim().is_empty() => Self { is_masked: true, ..plain },
            Some(([literal], ink)) if !text.text.is_empty() => {
                Self { ink, ..Self::of(Text::plain(literal), Value::None) }
            }
            Some(([before, after], ink)) if before.trim().is_empty() && after.trim().is_empty() => {
                Self { ink, ..plain }
            }
            Some((literals, ink)) => Self { ink, literals, ..plain },
        }
    }
}
