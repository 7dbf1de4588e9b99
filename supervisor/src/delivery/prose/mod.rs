//! A reading as Markdown or plain text.

pub mod escape;
pub mod frame;
mod inline;
mod listing;
mod runs;
mod table;
mod waiting;

use docmoat_protocol::{
    Anchor, Block, BlockKind, Document, FileType, Origin, OutlineEntry, Section, SectionKind, Status,
};

use self::escape::{Escaper, Setting, Syntax};
use self::listing::Listing;
use self::runs::Marking;
use self::table::Table;
use self::waiting::Waiting;
use super::fold::is_unspaced;
use super::{Entry, Head, OutputFormat, Render, Summary, View, anchors};
use crate::caps::LONGEST_HEADER_BYTES;
use crate::error::Error;
use crate::options::AttachmentNumber;
use crate::reading::Match;

/// Labels that say nothing, unlike a tick, a box or a note's sign.
const BULLETS: &str = "•◦▪▫‣⁃●○■□◆◇·∙-–—*+＊➢➣➤➔→▸►▶❖♦◻◼❑❒⬥⬧⮚⮞";
/// Enough to nest under `- ` and under `10. `, and too little to make code.
const LIST_INDENT: &str = "    ";

/// The widest gap that plain text shows in full, so that a sparse sheet costs only its cells.
const TABS: &str = "\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t";

/// What was written last. Its line is left open, since a block may go on.
enum Last {
    Nothing,
    /// One of docmoat's own lines.
    Marker,
    Paragraph,
    Line(u32),
    /// The levels of the items that it is nested in, and its own.
    Item(Vec<u8>),
    PlainRow(Option<u32>),
    Table(Table),
    /// With the number of its last line, if it is a source file.
    Listing(Listing, Option<u32>),
}

pub struct Prose {
    view: View,
    is_info: bool,
    /// Whether its reader looks for docmoat's own lines, which code must then not pass for.
    is_framed: bool,
    marking: Marking,
    attachment: AttachmentNumber,
    section_kind: SectionKind,
    is_source_code: bool,
    last: Last,
    escaper: Escaper,
    /// The row that heads the latest table, for where that goes on.
    table_header: Option<Block>,
    /// In content with no page breaks, what may stand between two parts of a paragraph or table.
    asides: Waiting,
    /// A sheet's rows from one that needs a new table on, so that its columns can serve them all.
    rows: Waiting,
    /// The kind of the last block that was written, and its last character.
    ending: Option<(BlockKind, char)>,
}

impl View {
    pub(crate) fn syntax(&self) -> Syntax {
        match self.format {
            Some(OutputFormat::Text) if self.bare && !self.fence => Syntax::Plain,
            Some(OutputFormat::Text) => Syntax::Framed,
            _ => Syntax::Markdown,
        }
    }
}

impl Prose {
    pub fn new(view: View) -> Self {
        let syntax = view.syntax();
        Self {
            view,
            is_info: false,
            is_framed: view.fence || !view.bare,
            marking: Marking { syntax, shows_links: !view.bare, shows_formulas: view.formulas },
            attachment: AttachmentNumber::default(),
            section_kind: SectionKind::Body,
            is_source_code: false,
            last: Last::Nothing,
            escaper: Escaper::new(syntax, Setting::Flow),
            table_header: None,
            asides: Waiting::default(),
            rows: Waiting::default(),
            ending: None,
        }
    }

    pub fn for_info(view: View) -> Self {
        Self { is_info: true, ..Self::new(View { bare: false, ..view }) }
    }

    pub(super) fn for_chunk(view: View) -> Self {
        Self { is_framed: true, ..Self::new(view) }
    }

    /// What `--bare` leaves out and the caller must still be told.
    pub fn asides(summary: &Summary, view: View) -> Vec<String> {
        let more = summary.next_cursor.is_some().then(|| frame::last_line(summary, view.dialect));
        frame::notes(summary).into_iter().chain(more).collect()
    }

    /// Writes all that waits, for content that has no closing.
    pub(super) fn finish(&mut self, out: &mut Vec<u8>) {
        self.release_rows(out);
        self.release(out);
        self.close_listing(out);
    }

    /// Ends the open line, with a blank one after it unless the next belongs with it.
    fn advance(&mut self, next: Last, is_tight: bool, out: &mut Vec<u8>) -> Last {
        self.close_listing(out);
        if !matches!(self.last, Last::Nothing) {
            out.extend_from_slice(if is_tight { b"\n" } else { b"\n\n" });
        }
        std::mem::replace(&mut self.last, next)
    }

    fn close_listing(&mut self, out: &mut Vec<u8>) {
        if let Last::Listing(listing, _) = &self.last {
            listing.close(out);
            self.last = Last::Marker;
        }
    }

    /// A fence cannot show that a run is struck, changed or concealed, so code with such a run is written as prose.
    fn is_for_listing(&self, block: &Block) -> bool {
        self.marking.syntax == Syntax::Markdown
            && (block.kind == BlockKind::Code || (block.kind == BlockKind::Line && self.is_source_code))
            && !block.marks.iter().any(|mark| runs::is_flagged(mark.style))
    }

    fn listing(&mut self, block: &Block, out: &mut Vec<u8>) {
        let number = match (block.kind, block.anchor) {
            (BlockKind::Line, Anchor::Line(number)) => Some(number),
            _ => None,
        };
        match (&mut self.last, number) {
            (Last::Listing(listing, _), _) if block.continued => listing.go_on(&block.text, out),
            (Last::Listing(listing, Some(before)), Some(number)) => {
                listing.add_lines(&block.text, number.saturating_sub(*before).saturating_sub(1), out);
                *before = number;
            }
            _ => {
                if let Some(tag) = self.tag(block) {
                    self.own_line(&tag, false, out);
                }
                self.advance(Last::Marker, false, out);
                self.last = Last::Listing(
                    Listing::start(&block.text, block.label.as_deref(), self.view, self.is_framed, out),
                    number,
                );
            }
        }
    }

    fn own_line(&mut self, line: &str, is_tight: bool, out: &mut Vec<u8>) {
        self.advance(Last::Marker, is_tight, out);
        out.extend_from_slice(line.as_bytes());
    }

    fn row(&mut self, row: &Block, out: &mut Vec<u8>) {
        if let Last::Table(table) = &mut self.last
            && table.holds(row)
        {
            if let Table::Own { id, .. } = table {
                *id = row.table.map(|table| table.table);
            }
            // A page that repeats the header adds nothing to the table.
            if !(row.header && row.resumes) {
                out.push(b'\n');
                table.row(row, self.marking, out);
            }
            return;
        }
        let header = self.table_header.take().filter(|header| row.resumes && !row.header && is_as_wide(header, row));
        if let Some(header) = header {
            self.row(&header, out);
            return self.row(row, out);
        }
        if let (Some(tag), Some(_)) = (self.tag(row), row.table) {
            self.own_line(&tag, false, out);
        }
        if row.header && row.text.len() <= LONGEST_HEADER_BYTES {
            self.table_header = Some(row.clone());
        }
        self.start_table(Table::of(row), row, out);
    }

    fn start_table(&mut self, table: Table, first: &Block, out: &mut Vec<u8>) {
        self.advance(Last::Paragraph, false, out);
        table.start(first, self.marking, out);
        self.last = Last::Table(table);
    }

    fn sheet_row(&mut self, row: &Block, out: &mut Vec<u8>) {
        if self.rows.is_empty() && matches!(&self.last, Last::Table(table) if table.holds(row)) {
            self.row(row, out);
        } else if !self.rows.hold(row) {
            let rows = [self.rows.take(), vec![row.clone()]].concat();
            self.sheet_rows(&rows, out);
        }
    }

    fn sheet_rows(&mut self, mut rows: &[Block], out: &mut Vec<u8>) {
        while let [first, ..] = rows {
            let open = if let Last::Table(table) = &self.last { Some(table) } else { None };
            let (count, table) = Table::for_sheet(rows, open);
            let written = usize::from(table.is_some());
            if let Some(table) = table {
                self.start_table(table, first, out);
            }
            if let Last::Table(table) = &self.last {
                for row in &rows[written..count] {
                    out.push(b'\n');
                    table.row(row, self.marking, out);
                }
            }
            rows = &rows[count..];
        }
    }

    fn release_rows(&mut self, out: &mut Vec<u8>) {
        let rows = self.rows.take();
        self.sheet_rows(&rows, out);
    }

    /// Whether `block` is written as more of what was written last, in content that has no page breaks.
    fn goes_on(&self, block: &Block) -> bool {
        match &self.last {
            Last::Table(table) => block.kind == BlockKind::Row && table.holds(block),
            Last::Paragraph | Last::Item(_) => {
                let is_prose = |kind| matches!(kind, BlockKind::Paragraph | BlockKind::ListItem);
                (block.continued || (block.resumes && self.view.bare))
                    && is_prose(block.kind)
                    && self.ending.is_some_and(|(kind, _)| is_prose(kind))
            }
            _ => false,
        }
    }

    fn release(&mut self, out: &mut Vec<u8>) {
        self.asides.take().iter().for_each(|block| self.write(block, out));
    }

    fn write(&mut self, block: &Block, out: &mut Vec<u8>) {
        if block.text.is_empty() && self.tag(block).is_none() || block.is_prompt() {
            return;
        } else if block.kind == BlockKind::Row && self.marking.syntax == Syntax::Markdown {
            return self.row(block, out);
        } else if self.is_for_listing(block) {
            return self.listing(block, out);
        }
        let start = if block.continued && !matches!(self.last, Last::Nothing | Last::Marker | Last::Listing(..)) {
            self.escaper.join(out);
            0
        } else if block.resumes && self.goes_on(block) {
            let is_unspaced =
                self.ending.is_some_and(|(_, last)| is_unspaced(last)) && block.text.starts_with(is_unspaced);
            self.escaper.join(out);
            self.escaper.text(if is_unspaced { "" } else { " " }, out);
            0
        } else {
            self.begin(block, out)
        };
        self.ending = block.text.chars().next_back().map(|last| (block.kind, last));
        if block.kind == BlockKind::Row && block.table.is_none() && !block.continued {
            return self.plain_sheet_row(block, out);
        }
        self.marking.write(block, start..block.text.len(), Setting::Flow, &mut self.escaper, out);
    }

    /// A sheet's row has no empty cells. Their tabs are put back, so that each value stays beneath its heading.
    fn plain_sheet_row(&mut self, row: &Block, out: &mut Vec<u8>) {
        let mut column = 1;
        for (cell, range) in row.cell_ranges() {
            let tabs = cell.column.saturating_sub(std::mem::replace(&mut column, cell.column)) as usize;
            self.escaper.text(&TABS[..tabs.min(TABS.len())], out);
            self.marking.write(row, range.clone(), Setting::Flow, &mut self.escaper, out);
            self.marking.formula(cell, &row.text[range], Setting::Flow, &mut self.escaper, out);
        }
    }

    /// Starts the block's line, and gives how many bytes of its text that has covered.
    fn begin(&mut self, block: &Block, out: &mut Vec<u8>) -> usize {
        let syntax = self.marking.syntax;
        let table = block.table.map(|table| table.table);
        let (next, is_tight) = match (block.kind, block.anchor, &self.last) {
            (BlockKind::Line, Anchor::Line(number), last) => {
                (Last::Line(number), matches!(last, Last::Line(before) if before.checked_add(1) == Some(number)))
            }
            (BlockKind::Row, _, last) => (Last::PlainRow(table), matches!(last, Last::PlainRow(own) if *own == table)),
            (BlockKind::ListItem, _, Last::Item(open)) => {
                let outer = open.iter().copied().filter(|&level| level < block.level);
                (Last::Item(outer.chain([block.level]).collect()), true)
            }
            (BlockKind::ListItem, ..) => (Last::Item(vec![block.level]), false),
            _ => (Last::Paragraph, false),
        };
        self.advance(next, is_tight, out);
        let is_heading = block.kind == BlockKind::Heading && syntax == Syntax::Markdown;
        if is_tight && block.kind == BlockKind::Line {
            // Adjacent lines are one paragraph to Markdown, so markup could span them.
            out.pop();
            self.escaper.new_line(out);
        } else {
            self.escaper = Escaper::new(syntax, if is_heading { Setting::Heading } else { Setting::Flow });
        }
        let name = block.prompt.as_ref().or(block.label.as_ref());
        self.escaper.is_crowded |= name.is_some();
        self.escaper.quote_depth = if block.kind == BlockKind::Paragraph { block.quote_depth } else { 0 };
        let mut covered = 0;
        if is_heading {
            out.extend("#".repeat(usize::from(block.level.min(6))).bytes().chain(*b" "));
        } else if let Last::Item(levels) = &self.last {
            out.extend(LIST_INDENT.repeat(levels.len() - 1).bytes());
            if syntax == Syntax::Markdown {
                let (label, length) = list_label(block);
                out.extend(label.bytes().chain(*b" "));
                covered = length;
            }
        }
        if let Some(tag) = self.tag(block) {
            self.escaper.markup(&(tag + if block.text.is_empty() { "" } else { " " }), out);
        }
        if let (BlockKind::Field, Some(label), false) = (block.kind, name, block.continued) {
            self.escaper.text(&format!("{}: ", label.trim_end_matches([':', ' '])), out);
        }
        covered
    }

    /// What sets a block apart from the main text, as in `[[footnote 2]]`.
    fn tag(&self, block: &Block) -> Option<String> {
        let syntax = self.marking.syntax;
        let label = || block.label.as_deref().map(|label| frame::quoted(label, syntax));
        let is_on_page = self.section_kind == SectionKind::Page;
        let role = match (block.kind, block.anchor) {
            _ if syntax == Syntax::Plain => return None,
            (BlockKind::Figure, _) if self.view.bare => return None,
            (BlockKind::Figure, _) => return block.figure.map(|number| format!("[[figure {number}]]")),
            (BlockKind::Comment, _) => Some(label().map_or("comment".into(), |author| format!("comment by {author}"))),
            (_, Anchor::Footnote(number) | Anchor::Endnote(number)) => {
                let shown = if block.label == Some(number.to_string()) { None } else { label() };
                Some(anchors::within(block.anchor).to_string() + &shown.map(|it| format!(" {it}")).unwrap_or_default())
            }
            (BlockKind::Note, _) if self.section_kind == SectionKind::Slide => Some("speaker notes".into()),
            (BlockKind::Note, _) if !is_on_page => Some("note".into()),
            (BlockKind::Header | BlockKind::Footer, _) if !(is_on_page && self.view.bare) => {
                Some(block.kind.name().into())
            }
            _ => None,
        };
        let about = block.refers_to.filter(|&place| place != Anchor::Section && block.kind == BlockKind::Comment);
        let role = role.map(|role| about.map_or(role.clone(), |about| format!("{role} on {}", anchors::within(about))));
        let origin = block.origin.filter(|origin| !matches!(origin, Origin::TextBox | Origin::Master));
        let origin = origin.map(|origin| origin.name().replace('_', " "));
        let words: Vec<String> = [role, origin, block.hidden.then(|| "hidden".into())].into_iter().flatten().collect();
        (!words.is_empty()).then(|| format!("[[{}]]", words.join(", ")))
    }
}

fn is_as_wide(header: &Block, row: &Block) -> bool {
    header.table.zip(row.table).is_some_and(|(own, other)| own.columns == other.columns)
}

/// The Markdown marker for an item, and the length of the label that it replaces.
fn list_label(item: &Block) -> (&str, usize) {
    let (label, words) = item.text.split_once([' ', '\t']).unwrap_or_default();
    let number = label.strip_suffix(['.', ')']).filter(|digits| (1..=9).contains(&digits.len()));
    let length = item.text.len() - words.trim_start().len();
    let mut in_label = item.marks.iter().take_while(|mark| (mark.start as usize) < length);
    let is_free = !item.continued
        && !in_label.any(|mark| runs::is_flagged(mark.style))
        && item.equations.first().is_none_or(|it| it.start as usize >= length);
    match label.chars().count() {
        _ if words.trim().is_empty() || !is_free => ("-", 0),
        1 if BULLETS.contains(label) => ("-", length),
        _ if number.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_digit())) => (label, length),
        _ => ("-", 0),
    }
}

impl Render for Prose {
    fn opening(&mut self, head: &Head, out: &mut Vec<u8>) {
        let (syntax, is_framed) = (self.marking.syntax, !self.view.bare);
        let mut lines = Vec::from_iter(is_framed.then(|| frame::header(head, syntax)));
        lines.extend(self.is_info.then(|| format!("[[sha256 {}]]", head.upload.sha256_hex())));
        lines.extend(self.view.fence.then(|| frame::FENCE_OPEN.into()));
        if is_framed {
            lines.extend(frame::claims(head.document, self.is_info, syntax).into_iter().chain([String::new()]));
        }
        out.extend(lines.into_iter().flat_map(|line| (line + "\n").into_bytes()));
    }

    fn outline(&mut self, entry: &OutlineEntry, out: &mut Vec<u8>) {
        let (title, level) = (frame::quoted(&entry.title, self.marking.syntax), entry.level);
        let target = entry.section.map(|number| format!(", in section {number}")).unwrap_or_default();
        self.own_line(&format!("[[outline level {level} {title}{target}]]"), true, out);
    }

    fn attachment(&mut self, entry: &Entry, is_resumed: bool, out: &mut Vec<u8>) {
        self.attachment.clone_from(&entry.number);
        if is_resumed && self.view.bare {
            return;
        }
        self.release(out);
        self.table_header = None;
        if self.marking.syntax != Syntax::Plain {
            let (syntax, document) = (self.marking.syntax, entry.document.as_ref().filter(|_| !self.view.bare));
            let mut lines = vec![frame::attachment(entry, syntax)];
            lines.extend(document.into_iter().flat_map(|document| frame::claims(document, self.is_info, syntax)));
            self.own_line(&lines.join("\n"), self.is_info, out);
        } else if !matches!(self.last, Last::Nothing) {
            self.last = Last::Marker;
        }
    }

    fn section(&mut self, section: &Section, document: &Document, out: &mut Vec<u8>) {
        self.section_kind = section.kind;
        self.is_source_code = document.file_type == FileType::SourceCode;
        match &mut self.last {
            _ if !self.view.bare => {
                let marker = frame::marker(section, document, &self.attachment, self.marking.syntax);
                self.own_line(&marker, self.is_info, out);
            }
            Last::Table(Table::Own { id, .. }) if section.kind == SectionKind::Page => *id = None,
            Last::Paragraph | Last::Item(_) if section.kind == SectionKind::Page => {}
            Last::Nothing => {}
            last => *last = Last::Marker,
        }
    }

    fn resume_table(&mut self, header: Option<&Block>, out: &mut Vec<u8>) {
        if let (Some(header), Syntax::Markdown) = (header, self.marking.syntax) {
            self.block(header, out);
        }
    }

    fn block(&mut self, block: &Block, out: &mut Vec<u8>) {
        if block.kind == BlockKind::Row && block.table.is_none() && self.marking.syntax == Syntax::Markdown {
            self.release(out);
            return self.sheet_row(block, out);
        }
        self.release_rows(out);
        if self.view.bare && self.section_kind == SectionKind::Page {
            if block.stands_aside() && self.asides.hold(block) {
                return;
            } else if !self.goes_on(block) {
                self.release(out);
            }
        }
        self.write(block, out);
    }

    fn section_end(&mut self, _: Status, out: &mut Vec<u8>) {
        self.release_rows(out);
        self.close_listing(out);
    }

    fn closing(&mut self, outcome: Result<&Summary, &Error>, out: &mut Vec<u8>) {
        self.release_rows(out);
        self.release(out);
        if self.view.fence {
            self.own_line(frame::FENCE_CLOSE, true, out);
        }
        let lines = match outcome {
            Err(error) => vec![format!("[[Reading failed here, and the rest is missing. {error}]]")],
            Ok(_) if self.view.bare => Vec::new(),
            Ok(summary) => {
                let last = (!self.is_info).then(|| frame::last_line(summary, self.view.dialect));
                frame::notes(summary).into_iter().chain(last).collect()
            }
        };
        for (index, line) in lines.iter().enumerate() {
            self.own_line(line, index > 0 && (self.is_info || index + 1 < lines.len()), out);
        }
        self.advance(Last::Nothing, true, out);
    }

    fn matches(&mut self, head: &Head, matches: Vec<Match>, summary: &Summary, out: &mut Vec<u8>) {
        out.extend(frame::matches(head, &matches, summary, self.view).bytes());
    }
}
