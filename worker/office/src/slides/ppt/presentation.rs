//! What the slides share: their lists, fonts, links and objects.

use docmoat_model::Result;
use docmoat_model::container::{Bytes, Ole};
use docmoat_model::style::Typeface;
use docmoat_protocol::Damage;
use rustc_hash::FxHashMap;

use super::file::File;
use super::margins::MARGINS;
use super::objects::Embedded;
use super::pictures::Pictures;
use super::styles::Styles;
use super::text::{NUMBERING, TEXT_HEADER, Text};
use crate::art::Record;
use crate::drawing::{names_chart, names_equation};

const STRING: u16 = 0x0FBA;
const SETTINGS: u16 = 0x03E9;
const ENVIRONMENT: u16 = 0x03F2;
const LIST_ENTRY: u16 = 0x03F3;
const MACROS: u16 = 0x03FF;
const EXTERNALS: u16 = 0x0409;
const INFORMATION: u16 = 0x07D0;
const FONTS: u16 = 0x07D5;
const FONT: u16 = 0x0FB7;
const LISTED_NUMBERING: u16 = 0x0FAE;
const EMBEDDED_OBJECT: u16 = 0x0FCC;
const LINK: u16 = 0x0FD7;
const LIST: u16 = 0x0FF0;
const TAGS: u16 = 0x1388;
const TAG: u16 = 0x138A;
const TAG_DATA: u16 = 0x138B;
const SLIDE_MARGINS: u16 = 3;
const NOTES_MARGINS: u16 = 4;

/// A slide, master or page of notes in its list. Until 2007 the texts of its placeholders were kept there too.
pub struct Entry<'a> {
    pub object: u32,
    pub id: u32,
    pub texts: Vec<Text<'a>>,
}

pub struct Presentation<'a> {
    pub file: &'a File<'a>,
    /// In 576ths of an inch, like all positions.
    pub size: [f32; 2],
    pub first_number: u32,
    pub slides: Vec<Entry<'a>>,
    pub masters: FxHashMap<u32, Entry<'a>>,
    pub notes: FxHashMap<u32, Entry<'a>>,
    /// For text that is in no placeholder.
    pub styles: Styles,
    pub margins: Option<Record<'a>>,
    pub notes_margins: Option<Record<'a>>,
    fonts: FxHashMap<u16, Typeface>,
    pub links: FxHashMap<u32, String>,
    pub objects: FxHashMap<u32, Embedded>,
    pub pictures: Pictures<'a>,
    pub has_macros: bool,
}

impl<'a> Presentation<'a> {
    pub fn read(file: &'a File<'a>, ole: &'a Ole<'a>) -> Result<Self> {
        let document = file.document()?;
        let child = |kind| document.child(kind).unwrap_or_default();
        let mut settings = child(SETTINGS).fields();
        let size = settings.u32().zip(settings.u32()).ok_or(Damage::Structure)?;
        let [mut slides, masters, notes] =
            [0, 1, 2].map(|which| entries(document.numbered(LIST, which).unwrap_or_default()));
        let [masters, notes] = [masters, notes].map(|list| list.into_iter().map(|entry| (entry.id, entry)).collect());
        add_numbering(&mut slides, tag(child(INFORMATION), "___PPT9").child(LISTED_NUMBERING).unwrap_or_default());
        let font = |font: Record| Some((font.instance, Typeface::named(font.text().split('\0').next()?)));
        let macros =
            child(INFORMATION).child(MACROS).and_then(|macros| macros.children().next()?.fields().skip(4)?.u32());
        Ok(Self {
            file,
            size: [size.0 as f32, size.1 as f32],
            first_number: settings.skip(24).and_then(Bytes::u16).map_or(1, u32::from),
            slides,
            masters,
            notes,
            styles: Styles::read(child(ENVIRONMENT)),
            margins: document.numbered(MARGINS, SLIDE_MARGINS),
            notes_margins: document.numbered(MARGINS, NOTES_MARGINS),
            fonts: child(ENVIRONMENT).child(FONTS).unwrap_or_default().all(FONT).filter_map(font).collect(),
            links: child(EXTERNALS).all(LINK).filter_map(link).collect(),
            objects: child(EXTERNALS).all(EMBEDDED_OBJECT).filter_map(embedded).collect(),
            pictures: Pictures::new(document, ole),
            has_macros: macros == Some(1),
        })
    }

    pub fn font(&self, number: Option<u16>) -> Option<Typeface> {
        self.fonts.get(&number?).copied()
    }
}

/// What a later version of PowerPoint has added to `parent`, under that version's name.
pub fn tag<'a>(parent: Record<'a>, name: &str) -> Record<'a> {
    let mut tags = parent.all(TAGS).flat_map(|tags| tags.all(TAG));
    tags.find(|tag| string(*tag, 0).as_deref() == Some(name)).and_then(|tag| tag.child(TAG_DATA)).unwrap_or_default()
}

pub fn string(parent: Record, number: u16) -> Option<String> {
    parent.numbered(STRING, number).map(Record::text)
}

fn entries(list: Record<'_>) -> Vec<Entry<'_>> {
    let entry = |records| {
        let mut fields = Record::at(records, 0)?.fields();
        let texts = stretches(records, TEXT_HEADER).map(|body| Text::new(Record { body, ..list }));
        Some(Entry { object: fields.u32()?, id: fields.skip(8)?.u32()?, texts: texts.collect() })
    };
    stretches(list.body, LIST_ENTRY).filter_map(entry).collect()
}

/// Splits a flat list of records before each one of a kind, and drops what precedes the first.
fn stretches(records: &[u8], kind: u16) -> impl Iterator<Item = &[u8]> {
    let mut rest = Bytes(records);
    let starts = std::iter::from_fn(move || Some((rest.0, Record::take(&mut rest)?.kind)));
    let mut starts = starts.filter(move |start| start.1 == kind).map(|start| start.0).peekable();
    std::iter::from_fn(move || {
        let start = starts.next()?;
        Some(&start[..start.len() - starts.peek().map_or(0, |next| next.len())])
    })
}

/// The list holds pairs: which slide and text, then its numbering.
fn add_numbering<'a>(slides: &mut [Entry<'a>], list: Record<'a>) {
    let mut by_id: FxHashMap<u32, &mut Entry> = slides.iter_mut().map(|slide| (slide.id, slide)).collect();
    for (header, numbering) in list.children().zip(list.children().skip(1)).filter(|pair| pair.1.kind == NUMBERING) {
        let slide = header.fields().u32().and_then(|id| by_id.get_mut(&id));
        if let Some(text) = slide.and_then(|slide| slide.texts.get_mut(usize::from(header.instance))) {
            text.numbering = numbering.body;
        }
    }
}

/// One with no address leads to a slide.
fn link(link: Record) -> Option<(u32, String)> {
    let address = string(link, 1).filter(|address| !address.is_empty() && !address.starts_with('#'))?;
    let fragment = string(link, 3).filter(|fragment| !fragment.is_empty() && !address.contains('#'));
    Some((
        link.children().next()?.fields().u32()?,
        fragment.into_iter().fold(address, |address, fragment| address + "#" + &fragment),
    ))
}

fn embedded(object: Record) -> Option<(u32, Embedded)> {
    const IDENTITY: u16 = 0x0FC3;
    let program = string(object, 2).unwrap_or_default();
    let is_read_in_place = names_chart(program.as_bytes()) || names_equation(program.as_bytes());
    let mut fields = object.child(IDENTITY)?.fields();
    Some((fields.skip(8)?.u32()?, Embedded { storage: fields.skip(4)?.u32()?, is_read_in_place }))
}
