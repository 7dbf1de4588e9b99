//! Flowing text, whatever its format: paragraphs, tables, and the notes and boxes that hang on them.
//!
//! A reader tells a [`Flow`] what it meets, in order. The flow gives each block its anchor, gathers cells
//! into rows, and holds an [`Aside`] back until the paragraph or table that it interrupts is out.

mod aside;
mod body;
mod chart;
mod fields;
mod figures;
mod heads;
mod instructions;
mod listings;
mod lists;
mod margins;
mod notes;
mod numerals;
mod objects;
pub mod pages;
mod paragraph;
mod table;

use docmoat_protocol::{Anchor, BlockKind, Exposure, Status, Style};
use rustc_hash::FxHashSet;

pub use self::aside::Aside;
pub use self::body::Body;
pub use self::chart::{Chart, Series};
pub use self::fields::{Fields, FormValue};
use self::listings::Lines;
pub use self::lists::{Counters, LEVELS, Label, Level, Levels, List, Lists};
pub use self::margins::{Margins, Page, Side};
pub use self::notes::{NoteKind, NoteMark, Notes};
pub use self::numerals::Numerals;
use self::pages::{Held, Pass, Posted};
use self::table::Table;
pub use self::table::{Rows, Span};
use crate::style::Paint;
use crate::{Draft, Result, Sink};

/// A piece of a document that is in another format, which its own reader must write.
#[derive(Clone, Copy)]
pub enum Fragment {
    Html,
    WebArchive,
    Rtf,
    /// It may only wrap HTML.
    MailRtf,
    /// A compound file that holds a chart or an equation, with the size of its frame in points.
    Object(Option<[f32; 2]>),
}

/// Readers do not know one another, so one that meets fragments is given this.
pub type WriteFragment = fn(Fragment, &[u8], &mut Flow) -> Result;

/// The part that a paragraph plays. Levels count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Text,
    Heading(u8),
    ListItem(u8),
    Caption,
    /// Lines of a listing, which goes on until [`Flow::end_listing`] or a paragraph of another kind.
    Code,
    /// In a monospaced face, and so perhaps such lines.
    Typed,
}

impl Role {
    /// The role of a built-in style, by the English name that files have in any language.
    pub fn of_style(name: &str) -> Option<Self> {
        // Aliases follow the name, after commas.
        match name.split(',').next()?.replace([' ', '-', '_'], "").to_ascii_lowercase().as_str() {
            "code" | "sourcecode" | "codeblock" | "codelisting" | "codesample" | "codesnippet" | "programlisting"
            | "verbatim" | "macro" | "macrotext" => Some(Self::Code),
            // Pasted prose and imported text files get these too.
            "htmlpreformatted" | "preformattedtext" => Some(Self::Typed),
            "title" => Some(Self::Heading(1)),
            "subtitle" => Some(Self::Text),
            "caption" => Some(Self::Caption),
            name => Some(Self::of_outline(name.strip_prefix("heading")?.trim().parse::<u32>().ok()?.checked_sub(1)?)),
        }
    }

    /// The role of a paragraph at this level of the outline, counted from 0.
    pub fn of_outline(level: u32) -> Self {
        if level < LEVELS as u32 { Self::Heading(level as u8 + 1) } else { Self::Text }
    }
}

pub struct Flow<'s, 'a> {
    pub sink: &'s mut Sink<'a>,
    /// The anchor of every block, where paragraphs and rows are not numbered.
    fixed_anchor: Option<Anchor>,
    /// The section that headings lead to, while they are sent as the outline.
    outline_section: Option<u32>,
    story: Story,
    /// The stories that asides have interrupted, the main one first.
    interrupted: Vec<Story>,
    paragraphs: u32,
    main_tables: u32,
    all_tables: u32,
    /// The text of the headers and footers so far, which sections repeat.
    margins: FxHashSet<String>,
    /// The blocks of endnotes, which follow the body.
    endnotes: Vec<Draft>,
    spare: Vec<Draft>,
    /// The section's status, should it get no block.
    without_text: Option<Status>,
    /// The first text of an outline pass, which shows that the body has some.
    first_text: Option<String>,
    pass: Pass,
    held: Held,
    /// The fill of the box or page that is being read, unless that is bare paper.
    ground: Paint,
    /// By how many bytes the prose in proportional faces outweighs that in monospaced ones so far.
    proportional_lead: i64,
    /// Of the shape at hand.
    exposure: Exposure,
    is_in_drawing: bool,
    /// Blocks that begin now are no part of the main content.
    is_peripheral: bool,
}

/// The main text, or an aside.
#[derive(Default)]
struct Story {
    aside: Aside,
    table: Option<Table>,
    is_endnote: bool,
    is_in_paragraph: bool,
    paragraph: Option<Draft>,
    /// Whether the paragraph has ended and runs on into the next.
    is_carried: bool,
    fields: Fields,
    lines: Lines,
    /// The blocks of asides that wait for this story's paragraph, listing or table to end.
    waiting: Vec<Draft>,
}

impl<'s, 'a> Flow<'s, 'a> {
    /// Writes blocks of the open section that all have one anchor, as on a slide.
    pub fn at(sink: &mut Sink<'a>, anchor: Anchor, read: impl FnOnce(&mut Flow<'_, 'a>) -> Result) -> Result {
        Flow::new(sink, Some(anchor)).run(read)
    }

    /// Writes the open section with numbered paragraphs and rows, as a book's chapter.
    pub fn numbered(sink: &mut Sink<'a>, read: impl FnOnce(&mut Flow<'_, 'a>) -> Result) -> Result {
        Flow::new(sink, None).run(read)
    }

    /// Sends the headings that `read` writes as outline entries of `section`.
    pub fn outline(sink: &mut Sink<'a>, section: u32, read: impl FnOnce(&mut Flow<'_, 'a>) -> Result) -> Result {
        let outcome = Flow { outline_section: Some(section), ..Flow::new(sink, Some(Anchor::Section)) }.run(read);
        // The section's own pass counts it.
        sink.withheld = 0;
        sink.pictures = 0;
        outcome
    }

    fn new(sink: &'s mut Sink<'a>, fixed_anchor: Option<Anchor>) -> Self {
        Self {
            sink,
            fixed_anchor,
            outline_section: None,
            story: Story::default(),
            interrupted: Vec::new(),
            paragraphs: 0,
            main_tables: 0,
            all_tables: 0,
            margins: FxHashSet::default(),
            endnotes: Vec::new(),
            spare: Vec::new(),
            without_text: None,
            first_text: None,
            pass: Pass::UNPAGED,
            held: Held::default(),
            ground: Paint::Clear,
            proportional_lead: 0,
            exposure: Exposure::WHOLE,
            is_in_drawing: false,
            is_peripheral: false,
        }
    }

    /// Forgets all that has been read, to start again.
    fn rewind(&mut self) {
        self.story = Story::default();
        self.interrupted.clear();
        self.paragraphs = 0;
        self.main_tables = 0;
        self.all_tables = 0;
        self.margins.clear();
        self.endnotes.clear();
        self.ground = Paint::Clear;
        self.proportional_lead = 0;
    }

    fn run(&mut self, read: impl FnOnce(&mut Self) -> Result) -> Result {
        read(self)?;
        while !self.interrupted.is_empty() {
            self.leave()?;
        }
        self.close_story()?;
        self.release_endnotes()?;
        if let Some(status) = self.without_text
            && !self.sink.has_text()
        {
            self.sink.set_status(status);
        }
        Ok(())
    }

    /// Whether only headings count in this pass.
    pub fn is_outline(&self) -> bool {
        self.outline_section.is_some()
    }

    /// Changes the anchor that [`Flow::at`] gave.
    pub fn move_to(&mut self, anchor: Anchor) {
        self.fixed_anchor = Some(anchor);
    }

    /// Says whether the blocks that begin from now on lie outside the main content, as a menu does.
    #[inline]
    pub fn set_peripheral(&mut self, is_peripheral: bool) {
        self.is_peripheral = is_peripheral;
    }

    /// The anchor of the paragraph or row that is being read.
    pub fn place(&self) -> Anchor {
        match &self.story.table {
            Some(table) => self.row_anchor(table.row().max(1)),
            None => self.given_anchor().unwrap_or(Anchor::Paragraph(self.paragraphs.saturating_add(1))),
        }
    }

    fn row_anchor(&self, row: u32) -> Anchor {
        self.given_anchor().unwrap_or(Anchor::TableRow { table: self.main_tables, row })
    }

    fn given_anchor(&self) -> Option<Anchor> {
        self.story.aside.anchor.or(self.fixed_anchor)
    }

    /// Starts a paragraph that the caller builds itself. Give the draft to [`Flow::end`], even if it stays empty.
    pub fn begin(&mut self) -> Draft {
        self.story.is_in_paragraph = true;
        self.draft()
    }

    pub fn end(&mut self, role: Role, mut draft: Draft) -> Result {
        self.story.is_in_paragraph = false;
        if let Some(table) = &mut self.story.table {
            if role == Role::Code {
                draft.kind(BlockKind::Code);
            }
            table.write(&mut draft);
            self.spare.push(draft);
            return Ok(());
        }
        let (kind, level) = match role {
            Role::Text if draft.is_equation() => (BlockKind::Formula, 0),
            Role::Text | Role::Typed => (BlockKind::Paragraph, 0),
            Role::Heading(level) => (BlockKind::Heading, level),
            Role::ListItem(level) => (BlockKind::ListItem, level),
            Role::Caption => (BlockKind::Caption, 0),
            Role::Code => (BlockKind::Code, 0),
        };
        draft.kind(kind).level(level).anchor(self.place());
        if self.interrupted.is_empty() {
            self.paragraphs = self.paragraphs.saturating_add(1);
        }
        let Some(mut draft) = self.hold_line(role, draft)? else { return Ok(()) };
        let is_beside = self.story.aside.kind.is_some() || self.story.aside.origin.is_some() || draft.is_peripheral;
        if kind == BlockKind::Heading && self.outline_section.is_some() && !is_beside {
            draft.spell_scripts();
            self.post(Posted::Heading(level, draft.clone()))?;
        }
        self.finish_block(draft)?;
        self.release_waiting()
    }

    /// `content` with a list's number or bullet in front. A bullet with nothing after it is dropped.
    pub fn labelled(&mut self, label: &str, style: Style, mut content: Draft) -> Draft {
        if content.trim().text().is_empty() && !label.contains(char::is_alphanumeric) {
            return content;
        }
        let mut draft = self.draft();
        draft.push_styled(label, style).push(" ").append(&content).is_peripheral = content.is_peripheral;
        self.spare.push(content);
        draft
    }

    /// A whole paragraph of plain text.
    pub fn text(&mut self, role: Role, text: &str) -> Result {
        let mut draft = self.begin();
        draft.push_styled(text, Style { concealed: self.is_concealed(), ..Style::default() });
        self.end(role, draft)
    }

    fn draft(&mut self) -> Draft {
        let mut draft = self.spare.pop().unwrap_or_else(|| self.sink.draft());
        draft.begin(BlockKind::Paragraph, Anchor::Section).is_peripheral = self.is_peripheral;
        draft
    }

    /// Marks a block with what its story is, and sends it on.
    fn finish_block(&mut self, mut draft: Draft) -> Result {
        let aside = &self.story.aside;
        aside.stamp(&mut draft);
        let text = draft.text().trim();
        if aside.is_margin() && !text.is_empty() && !self.margins.insert(text.to_owned()) {
            // An empty draft still reports what this one withheld.
            draft.clear();
        }
        self.deliver(draft)
    }

    fn deliver(&mut self, draft: Draft) -> Result {
        let is_busy = |story: &Story| story.is_in_paragraph || story.table.is_some() || !story.lines.is_empty();
        let host = self.interrupted.iter_mut().rev().find(|host| is_busy(host) || host.is_endnote);
        let queue = match host {
            _ if self.story.is_endnote => Some(&mut self.endnotes),
            Some(host) if is_busy(host) => Some(&mut host.waiting),
            Some(_) => Some(&mut self.endnotes),
            None => None,
        };
        if let Some(queue) = queue {
            queue.push(draft);
            return Ok(());
        }
        self.post(Posted::Block(draft))
    }

    #[inline]
    fn send(&mut self, posted: Posted) -> Result {
        let mut draft = match posted {
            Posted::Block(draft) => draft,
            Posted::Heading(level, title) => return self.sink.outline(level, title.text(), self.outline_section),
        };
        if self.outline_section.is_some() && self.first_text.is_none() && !draft.text().trim().is_empty() {
            self.first_text = Some(draft.text().to_owned());
        }
        self.sink.emit(&mut draft)?;
        self.spare.push(draft);
        Ok(())
    }

    fn release_waiting(&mut self) -> Result {
        let waiting = std::mem::take(&mut self.story.waiting);
        self.release(waiting)
    }

    #[inline]
    fn release(&mut self, blocks: Vec<Draft>) -> Result {
        blocks.into_iter().try_for_each(|draft| self.deliver(draft))
    }

    fn release_endnotes(&mut self) -> Result {
        let endnotes = std::mem::take(&mut self.endnotes);
        self.release(endnotes)
    }

    fn close_story(&mut self) -> Result {
        self.end_text()?;
        while self.story.table.is_some() {
            self.end_table()?;
        }
        self.end_listing()?;
        self.release_waiting()
    }
}
