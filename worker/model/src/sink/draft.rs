//! A block while it is being written. Text enters only here, so every format cleans and withholds alike.

use docmoat_math::Math;
use docmoat_protocol::{
    Anchor, Block, BlockKind, Cell, Equation, Link, Mark, Origin, Rect, Style, TableRow, Value, caps, latex,
};

use super::{Stored, clean, scripts};

/// The only flags that are spelled with tag characters are those of a country's regions.
const BLACK_FLAG: char = '\u{1F3F4}';
const REGION_FLAG_TAGS: usize = 7;

/// Get one from [`Sink::draft`](super::Sink::draft), and reuse it: [`Draft::begin`] keeps its buffers.
#[derive(Clone, Default)]
pub struct Draft {
    pub(crate) block: Block,
    pub(super) include_concealed: bool,
    /// In characters.
    pub(super) withheld: usize,
    /// Those that it stands for, which are not read.
    pub(crate) pictures: u32,
    /// The picture of a figure, if OCR is to read it.
    pub(super) scan: Option<Box<Stored>>,
    pub(super) cut: bool,
    /// It is no part of the main content, whatever its kind.
    pub(crate) is_peripheral: bool,
}

impl Draft {
    /// Empties the draft for a new block.
    pub fn begin(&mut self, kind: BlockKind, anchor: Anchor) -> &mut Self {
        self.clear();
        let Block { text, cells, marks, links, .. } = std::mem::take(&mut self.block);
        self.block = Block { kind, anchor, text, cells, marks, links, ..Block::default() };
        self.withheld = 0;
        self.pictures = 0;
        self.scan = None;
        self.cut = false;
        self.is_peripheral = false;
        self
    }

    /// Drops the text. What was withheld from it is still reported.
    pub fn clear(&mut self) {
        self.block.text.clear();
        self.block.cells.clear();
        self.block.marks.clear();
        self.block.links.clear();
        self.block.equations.clear();
    }

    pub fn kind(&mut self, kind: BlockKind) -> &mut Self {
        self.block.kind = kind;
        self
    }

    pub fn anchor(&mut self, anchor: Anchor) -> &mut Self {
        self.block.anchor = anchor;
        self
    }

    /// A heading's level or a list item's depth, from 1.
    pub fn level(&mut self, level: u8) -> &mut Self {
        self.block.level = level;
        self
    }

    pub fn hidden(&mut self, hidden: bool) -> &mut Self {
        self.block.hidden = hidden;
        self
    }

    /// Makes it main content, wherever it began. A block is given whole or not at all, so that a citation holds.
    #[inline]
    pub fn keep_if(&mut self, is_main: bool) -> &mut Self {
        self.is_peripheral &= !is_main;
        self
    }

    /// For a row that heads its table.
    pub fn header(&mut self, header: bool) -> &mut Self {
        self.block.header = header;
        self
    }

    /// For a block that goes on from the page before, or from before a figure or a note.
    pub fn resumes(&mut self, resumes: bool) -> &mut Self {
        self.block.resumes = resumes;
        self
    }

    /// The printed words that ask for a field's value.
    pub fn prompt(&mut self, prompt: &str) -> &mut Self {
        self.block.prompt = clean::name(prompt);
        self
    }

    /// Makes it the paragraph of those words, which comes just before their field.
    pub fn begin_prompt(&mut self, prompt: &str) -> &mut Self {
        self.begin(BlockKind::Paragraph, Anchor::Section).prompt(prompt).push(prompt)
    }

    pub fn origin(&mut self, origin: Option<Origin>) -> &mut Self {
        self.block.origin = origin;
        self
    }

    /// The place that a note or comment belongs to.
    pub fn refers_to(&mut self, place: Anchor) -> &mut Self {
        self.block.refers_to = Some(place).filter(|place| place.is_valid());
        self
    }

    /// A comment's author, a field's name or a note's number as displayed.
    pub fn label(&mut self, label: &str) -> &mut Self {
        self.block.label = clean::name(label);
        self
    }

    /// Every row needs this, except a sheet's own, which has a `Cells` anchor.
    pub fn table(&mut self, table: TableRow) -> &mut Self {
        self.block.table = Some(table);
        self
    }

    pub fn bbox(&mut self, bbox: Rect) -> &mut Self {
        self.block.bbox = Some(bbox).filter(|bbox| bbox.is_valid());
        self
    }

    /// The text so far.
    #[inline]
    pub fn text(&self) -> &str {
        &self.block.text
    }

    #[inline]
    pub fn push(&mut self, text: &str) -> &mut Self {
        self.push_styled(text, Style::default())
    }

    /// Appends the blank before a run of this style. It has the emphasis that both of its neighbours have.
    pub fn push_blank(&mut self, next: Style) -> &mut Self {
        let last = self.block.marks.last().filter(|last| last.end == self.end());
        let Style { bold, italic, code, .. } = last.map_or_else(Style::default, |last| last.style);
        let shared = Style {
            bold: bold && next.bold,
            italic: italic && next.italic,
            code: code && next.code,
            ..Style::default()
        };
        self.push_styled(" ", shared)
    }

    /// Appends a run. A concealed one is dropped and reported, unless the request includes such text.
    #[inline]
    pub fn push_styled(&mut self, text: &str, style: Style) -> &mut Self {
        if style == Style::default() && self.block.equations.is_empty() && clean::is_printable_ascii(text) {
            self.block.text.push_str(text);
        } else {
            self.push_around_tags(text, style);
        }
        self
    }

    /// Appends an equation as a line of text with its LaTeX, and then what is concealed within it.
    pub fn push_math(&mut self, math: &Math, style: Style) -> &mut Self {
        let concealed = math.concealed_text();
        // Bars and roots with nothing in them say nothing.
        let line = if concealed.is_empty() || math.shows_text() { math.linear() } else { String::new() };
        // A whole number before a fraction would run into it.
        if self.text().ends_with(char::is_numeric) && line.trim_start().starts_with(char::is_numeric) {
            self.push(" ");
        }
        let (start, style) = (self.end(), style.flags());
        let end = self.push_styled(line.trim(), style).end();
        if start < end && !style.concealed {
            // Tag characters are withheld from the text, and must not come by way of the LaTeX.
            self.block.equations.extend(
                math.latex().filter(|latex| !clean::may_hold_tags(latex)).map(|latex| Equation { start, end, latex }),
            );
        }
        self.push_styled(&concealed, Style { concealed: true, ..style })
    }

    /// Appends an equation as its author typed it, between dollar signs. It is only text unless its LaTeX is inert.
    pub fn push_latex(&mut self, typed: &str, style: Style) -> &mut Self {
        let latex = typed.trim_matches('$').replace('<', "< ").split_whitespace().collect::<Vec<_>>().join(" ");
        let (start, end) = (self.end(), self.push_styled(typed, style.flags()).end());
        if start < end && !style.concealed && latex::is_inert(&latex) && !clean::may_hold_tags(&latex) {
            self.block.equations.push(Equation { start, end, latex });
        }
        self
    }

    /// Whether it holds one equation, and nothing else.
    pub fn is_equation(&self) -> bool {
        matches!(&self.block.equations[..], [only] if (only.end - only.start) as usize >= self.text().trim().len())
    }

    /// The share of its characters that have a style. Blanks are not counted.
    pub(crate) fn share_of(&self, has_style: impl Fn(Style) -> bool) -> f32 {
        let inked = |text: &str| text.chars().filter(|character| !character.is_whitespace()).count();
        let styled = self.block.marks.iter().filter(|mark| has_style(mark.style));
        match styled.map(|mark| inked(&self.text()[mark.start as usize..mark.end as usize])).sum::<usize>() {
            0 => 0.0,
            count => count as f32 / inked(self.text()) as f32,
        }
    }

    /// Takes away the marks of code, where the face says nothing.
    pub(crate) fn unmark_code(&mut self) -> &mut Self {
        for mark in std::mem::take(&mut self.block.marks) {
            let style = Style { code: false, ..mark.style };
            if style != Style::default() {
                self.mark(Mark { style, ..mark });
            }
        }
        self
    }

    /// Gives raised and lowered runs the characters that they will be sent with.
    pub(crate) fn spell_scripts(&mut self) {
        scripts::spell(&mut self.block);
    }

    fn push_around_tags(&mut self, mut text: &str, style: Style) {
        let may_hold_tags = clean::may_hold_tags(text);
        while may_hold_tags && let Some(start) = text.find(clean::is_tag) {
            let (before, rest) = text.split_at(start);
            let (tags, after) = rest.split_at(rest.find(|character| !clean::is_tag(character)).unwrap_or(rest.len()));
            self.push_run(before, style);
            let is_flag = before.ends_with(BLACK_FLAG) && tags.chars().count() <= REGION_FLAG_TAGS;
            self.push_run(tags, Style { concealed: style.concealed || !is_flag, ..style });
            text = after;
        }
        self.push_run(text, style);
    }

    fn push_run(&mut self, text: &str, mut style: Style) {
        // Blanks hide nothing, and may be all that parts two visible words.
        style.concealed = style.concealed && !text.trim().is_empty();
        if style.concealed && !self.include_concealed {
            self.withheld += text.trim().chars().count();
            return;
        }
        let follows_equation = self.block.equations.last().is_some_and(|last| last.end == self.end());
        if follows_equation && self.text().ends_with(char::is_numeric) && text.starts_with(char::is_numeric) {
            self.block.text.push(' ');
        }
        let start = self.end();
        clean::push(&mut self.block.text, text);
        if style != Style::default() {
            self.mark(Mark { start, end: self.end(), style });
        }
    }

    fn mark(&mut self, mark: Mark) {
        match self.block.marks.last_mut() {
            Some(last) if last.end == mark.start && last.style == mark.style => last.end = mark.end,
            _ if mark.start < mark.end => self.block.marks.push(mark),
            _ => {}
        }
    }

    /// Makes the text from byte `start` on a link. Text that is already in a link keeps its own.
    pub fn link(&mut self, start: usize, target: &str) -> &mut Self {
        let start = self.block.text.floor_char_boundary(start) as u32;
        let start = self.block.links.last().map_or(start, |last| last.end.max(start));
        let mut target = clean::line(target[..target.ceil_char_boundary(caps::DETAIL_BYTES + 1)].trim());
        self.cut |= clean::detail(&mut target);
        let end = self.end();
        match self.block.links.last_mut() {
            Some(last) if last.end == start && last.target == target => last.end = end,
            _ if start < end && !target.is_empty() => self.block.links.push(Link { start, end, target }),
            _ => {}
        }
        self
    }

    /// Starts the next cell of a row, which takes the text pushed from now on. Columns count from 1 and rise.
    #[inline]
    pub fn cell(&mut self, column: u32) -> &mut Cell {
        let (end, mut column) = (self.end(), column.max(1));
        if let Some(last) = self.block.cells.last_mut() {
            last.end = end;
            column = column.max(last.column.saturating_add(1));
            self.block.text.push('\t');
        }
        self.block.cells.push_mut(Cell::new(column))
    }

    /// The cells so far, for a span that later rows lengthen.
    pub fn cells_mut(&mut self) -> &mut [Cell] {
        &mut self.block.cells
    }

    /// Appends another draft's text with its marks and links, as for a paragraph within a cell.
    pub fn append(&mut self, other: &Draft) -> &mut Self {
        let shift = self.end();
        self.block.text.push_str(&other.block.text);
        for mark in &other.block.marks {
            self.mark(Mark { start: mark.start + shift, end: mark.end + shift, style: mark.style });
        }
        let shifted =
            |link: &Link| Link { start: link.start + shift, end: link.end + shift, target: link.target.clone() };
        self.block.links.extend(other.block.links.iter().map(shifted));
        let shifted =
            |it: &Equation| Equation { start: it.start + shift, end: it.end + shift, latex: it.latex.clone() };
        self.block.equations.extend(other.block.equations.iter().map(shifted));
        self.withheld += other.withheld;
        self.cut |= other.cut;
        self.keep_if(!other.is_peripheral && !other.text().is_empty())
    }

    /// Drops blanks from both ends of a draft that has no cells.
    pub fn trim(&mut self) -> &mut Self {
        if !self.block.cells.is_empty() {
            return self;
        }
        let end = self.block.text.trim_end().len();
        let mut start = end - self.block.text[..end].trim_start().len();
        if self.block.kind == BlockKind::Code {
            // A listing keeps the indentation of its first line.
            start = self.block.text[..start].rfind('\n').map_or(0, |line_end| line_end + 1);
        }
        if self.block.marks.is_empty() && self.block.links.is_empty() && self.block.equations.is_empty() {
            self.block.text.truncate(end);
            self.block.text.drain(..start);
        } else if start == end {
            self.clear();
        } else if end - start < self.block.text.len() {
            self.block = Block { continued: false, resumes: self.block.resumes, ..self.block.slice(start..end) };
        }
        self
    }

    /// Starts each line of a draft that has no cells with a `> ` for each quotation that it lies within.
    pub fn quote(&mut self, depth: u8) -> &mut Self {
        let whole = std::mem::take(&mut self.trim().block);
        let mut start = 0;
        for line in whole.text.split_inclusive('\n') {
            self.block.text.push_str(&"> ".repeat(depth.into()));
            let block = whole.slice(start..start + line.len());
            let line = Self { block, is_peripheral: self.is_peripheral, ..Self::default() };
            start += line.text().len();
            self.append(&line);
        }
        self.block.quote_depth = depth;
        self
    }

    #[inline]
    fn end(&self) -> u32 {
        self.block.text.len() as u32
    }

    /// Brings the block within the protocol's rules, whatever the document claimed.
    pub(super) fn finish(&mut self) {
        if self.block.kind == BlockKind::Row {
            self.finish_row();
        } else {
            self.block.cells.clear();
            self.block.table = None;
            self.block.header = false;
            if self.block.kind != BlockKind::Line {
                self.trim();
            }
        }
        self.spell_scripts();
        let block = &mut self.block;
        let has_level = matches!(block.kind, BlockKind::Heading | BlockKind::ListItem);
        block.level = if has_level { block.level.clamp(1, caps::LEVEL) } else { 0 };
    }

    fn finish_row(&mut self) {
        let (end, block) = (self.end(), &mut self.block);
        if block.cells.is_empty() {
            block.cells.push(Cell::new(1));
        }
        // Cells past the last column join the last one that fits, so that no text is lost.
        let widest = if block.table.is_some() { caps::TABLE_COLUMNS } else { u32::MAX - 1 };
        let fitting = block.cells.partition_point(|cell| cell.column <= widest).max(1);
        self.cut |= fitting < block.cells.len();
        block.cells.truncate(fitting);
        let last = &mut block.cells[fitting - 1];
        last.end = end;
        last.column = last.column.min(widest);
        if let Some(table) = &mut block.table {
            table.columns = table.columns.clamp(last.column, widest);
            table.row = table.row.max(1);
        }
        for cell in &mut block.cells {
            cell.column_span = cell.column_span.max(1);
            cell.row_span = cell.row_span.max(1);
            self.cut |= cell.formula.as_mut().is_some_and(clean::detail);
            match &mut cell.value {
                Value::Text(text) => self.cut |= clean::detail(text),
                Value::Number(number) if !number.is_finite() => cell.value = Value::None,
                _ => {}
            }
        }
    }
}
