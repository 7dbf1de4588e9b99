//! Rich Text Format, read in one pass.

mod characters;
mod definitions;
mod destinations;
mod html;
mod layout;
mod lexer;
mod math;
mod rows;
mod shapes;
mod state;
mod text;

use docmoat_model::prose::pages::{Layers, PageSetup, Paper};
use docmoat_model::prose::{Aside, Body, Flow, Margins, NoteKind, Notes, Numerals};
use docmoat_model::{Answer, Job, Overview, Result};
use docmoat_protocol::{Document, FileType, Format, LimitationCode, Timestamp};

use self::definitions::Definitions;
use self::layout::Pages;
use self::lexer::{Group, Item, Token};
use self::state::State;
use self::text::Text;
use crate::objects::Storages;
use crate::word::twips;

pub fn detect(bytes: &[u8], _: &Job) -> Option<FileType> {
    content(bytes).and(Some(FileType::Rtf))
}

/// What follows the opening brace. Programs that write RTF as text may put a byte order mark or blanks before it.
fn content(bytes: &[u8]) -> Option<&[u8]> {
    let start = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    start.strip_prefix(b"{").filter(|content| content.starts_with(b"\\rt") || content.starts_with(b"\\urtf"))
}

pub fn open(_: FileType, bytes: Vec<u8>, job: &Job, answer: &mut Answer) -> Result {
    let document = describe(Group(content(&bytes).unwrap_or_default()), job);
    let objects = Storages { ole: None, start: "" };
    answer.serve_with_objects(Overview::new(document), &mut Body::new(|flow| write(&bytes, flow)), &objects)
}

/// The HTML that the body of a mail wraps, if it does.
pub fn wrapped_html(bytes: &[u8], job: &Job) -> Result<Option<String>> {
    content(bytes).filter(|content| html::is_wrapped(content)).map(|content| html::unwrap(content, job)).transpose()
}

/// Writes a whole document, which may be part of another.
pub fn write(bytes: &[u8], flow: &mut Flow) -> Result {
    let (content, job) = (content(bytes).unwrap_or(bytes), flow.sink.job);
    let layers = Layers::default();
    flow.paged(&layers, |flow| {
        let mut rtf = Rtf {
            job,
            layers: &layers,
            definitions: Definitions::new(job),
            pages: Pages::default(),
            paper: None,
            shows_background: false,
            notes: Notes::default(),
            margins: Margins::default(),
            first_page_differs: false,
            even_pages_differ: false,
            object_size: [0.0; 2],
        };
        match rtf.text(Group(content), flow)? {
            None => flow.sink.limitation(LimitationCode::DamageRepaired)?,
            // Word shows nothing after the brace that closes the document.
            Some(rest) => {
                let start = rest.iter().position(|byte| byte.is_ascii_graphic() && *byte != b'}').unwrap_or(rest.len());
                rtf.story(Group(&rest[start..]), Aside::concealed_if(true), flow)?;
            }
        }
        rtf.end_section(flow);
        std::mem::take(&mut rtf.margins).write(flow, |content, flow| rtf.text(content, flow).map(drop))?;
        // Only the body may hold these.
        flow.sink.limitation_if(LimitationCode::PartUnreadable, !rtf.margins.is_empty())
    })
}

struct Rtf<'l, 'a> {
    job: &'a Job<'a>,
    layers: &'l Layers<'a>,
    definitions: Definitions,
    pages: Pages,
    paper: Option<Paper>,
    shows_background: bool,
    notes: Notes,
    margins: Margins<Group<'a>>,
    first_page_differs: bool,
    even_pages_differ: bool,
    /// Of the object at hand, in points, or 0 where it states none.
    object_size: [f32; 2],
}

impl<'a> Rtf<'_, 'a> {
    /// Writes to the end of `content` or of the group around it. If that group closed, gives what follows it.
    fn text(&mut self, content: Group<'a>, flow: &mut Flow) -> Result<Option<&'a [u8]>> {
        let state = State::new(&self.definitions);
        Text::new(self, content.0, state).write(flow)
    }

    /// Writes the content of a note or box.
    fn story(&mut self, content: Group<'a>, aside: Aside, flow: &mut Flow) -> Result {
        flow.nested_aside(aside, |flow| self.text(content, flow).map(drop))
    }

    /// Takes a control word that may be a setting of the document or the section.
    fn set(&mut self, name: &[u8], number: Option<i32>) {
        self.definitions.set(name, number.unwrap_or(0));
        self.pages.set(name, number.unwrap_or(0));
        match name {
            b"viewbksp" => self.shows_background = number != Some(0),
            b"sectd" => self.first_page_differs = false,
            b"titlepg" => self.first_page_differs = number != Some(0),
            b"objemb" => self.object_size = [0.0; 2],
            b"objw" | b"objh" => self.object_size[usize::from(name == b"objh")] = twips(number.unwrap_or(0)),
            b"facingp" => self.even_pages_differ = number != Some(0),
            [b'f', b't', b'n', setting @ ..] => self.set_notes(NoteKind::Footnote, setting, number),
            [b'a', b'f', b't', b'n', setting @ ..] => self.set_notes(NoteKind::Endnote, setting, number),
            _ => {}
        }
    }

    fn set_notes(&mut self, kind: NoteKind, setting: &[u8], number: Option<i32>) {
        let series = self.notes.series(kind);
        match setting {
            b"start" => series.first = number.unwrap_or(1).max(0) as u32,
            b"restart" => series.restarts_each_section = true,
            b"nar" => series.numerals = Numerals::Decimal,
            b"nalc" => series.numerals = Numerals::LOWER_LETTERS,
            b"nauc" => series.numerals = Numerals::UPPER_LETTERS,
            b"nrlc" => series.numerals = Numerals::LowerRoman,
            b"nruc" => series.numerals = Numerals::UpperRoman,
            b"nchi" => series.numerals = Numerals::named("chicago"),
            _ => {}
        }
    }

    fn end_section(&mut self, flow: &mut Flow) {
        self.notes.end_section();
        let margin_texts = self.margins.end_section(self.first_page_differs, self.even_pages_differ);
        flow.end_section(PageSetup { margin_texts, papers: [self.paper; 2], ..self.pages.section });
    }
}

/// The title, author and dates, which come before the first paragraph.
fn describe(content: Group, job: &Job) -> Document {
    let (mut document, mut definitions) = (Document::new(Format::Rtf, 1), Definitions::new(job));
    let info =
        content.items().take_while(|item| !matches!(item, Item::Token(Token::Word(b"par", _)))).find_map(|item| {
            match item {
                Item::Token(Token::Word(name, number)) => definitions.set(name, number.unwrap_or(0)),
                Item::Group(group) if group.name() == b"info" => return Some(group),
                _ => {}
            }
            None
        });
    let Some(info) = info else { return document };
    let in_unicode = |name| info.children("upr").find_map(|pair| pair.child("ud")?.child(name));
    [document.title, document.author] =
        ["title", "author"].map(|name| Some(definitions.text(in_unicode(name).or_else(|| info.child(name))?)));
    [document.created, document.modified] = ["creatim", "revtim"].map(|name| {
        let time = info.child(name)?;
        let [month, day, hour, minute, second] =
            ["mo", "dy", "hr", "min", "sec"].map(|part| time.number(part).unwrap_or(0) as u8);
        // Writers that know no date give the first year of Windows' calendar.
        let year = u16::try_from(time.number("yr")?).ok().filter(|year| *year > 1601)?;
        Some(Timestamp { year, month, day, hour, minute, second, offset_minutes: None })
    });
    document
}
