//! Documents of Word 97 to 2003, as [MS-DOC] describes them.

mod changes;
mod file;
mod format;
mod forms;
mod layout;
mod lists;
mod notes;
mod rows;
mod shapes;
mod story;
mod text;

use std::collections::BTreeMap;
use std::ops::Range;

use docmoat_model::container::Ole;
use docmoat_model::prose::pages::{Layers, Paper};
use docmoat_model::prose::{Body, Flow, Lists, Margins, Notes};
use docmoat_model::scene::Gallery;
use docmoat_model::{Answer, Result};
use docmoat_protocol::{Format, LimitationCode};

use self::file::{File, Part, Region};
use self::format::Formats;
use self::notes::Citation;
use self::shapes::Drawings;
use self::text::Text;
use crate::objects::Storages;
use crate::summary;

/// The parts without which text is missed or misread.
const NEEDED_PARTS: [Part; 14] = [
    Part::Styles,
    Part::FootnoteMarks,
    Part::FootnoteTexts,
    Part::CommentMarks,
    Part::CommentTexts,
    Part::Sections,
    Part::MarginTexts,
    Part::CharacterPages,
    Part::ParagraphPages,
    Part::EndnoteMarks,
    Part::EndnoteTexts,
    Part::BodyBoxTexts,
    Part::MarginBoxTexts,
    Part::ListDefinitions,
];

pub fn open(ole: &Ole, answer: &mut Answer) -> Result {
    let file = &File::open(ole)?;
    let (text, formats) = (Text::read(file, ole.job)?, Formats::read(file, ole.job)?);
    let (lists, has_all_lists) = lists::read(file, &formats);
    let gallery = Gallery::default();
    let (layers, mut first_lists) = (Layers::default(), Some(lists));
    let overview = summary::overview(ole, Format::Doc, 1)?
        .with(LimitationCode::MacrosNotRead, ole.has("Macros"))
        .with(LimitationCode::ExternalContentNotRead, !file.part(Part::Subdocuments).is_empty())
        .with(
            LimitationCode::PartUnreadable,
            !has_all_lists || NEEDED_PARTS.into_iter().any(|part| file.has_lost(part)),
        );
    let write = |flow: &mut Flow| {
        let mut doc = Doc {
            ole,
            file,
            text: &text,
            formats: &formats,
            layers: &layers,
            lists: first_lists.take().unwrap_or_else(|| lists::read(file, &formats).0),
            drawings: Drawings::read(file, &gallery, ole.job),
            paper: None,
            section: 0,
            margins: Margins::default(),
            notes: notes::numbering(file),
            citations: notes::citations(file),
            authors: notes::authors(file),
        };
        doc.write(flow)
    };
    let objects = Storages { ole: Some(ole), start: "/ObjectPool/_" };
    answer.serve_with_objects(overview, &mut Body::new(|flow| flow.paged(&layers, write)), &objects)
}

struct Doc<'r, 'a, 'o> {
    ole: &'a Ole<'o>,
    file: &'a File,
    text: &'r Text<'a>,
    formats: &'r Formats<'a>,
    layers: &'r Layers<'a>,
    lists: Lists,
    drawings: Drawings<'a>,
    paper: Option<Paper>,
    /// The number of the one at hand.
    section: usize,
    margins: Margins<Range<usize>>,
    notes: Notes,
    /// Those that have not been followed yet.
    citations: BTreeMap<usize, Citation>,
    authors: Vec<String>,
}

impl Doc<'_, '_, '_> {
    fn write(&mut self, flow: &mut Flow) -> Result {
        self.paper = flow.paper(self.layers, self.drawings.page_fill(), true);
        flow.doubt_if(!self.file.part(Part::MarginShapes).is_empty());
        self.story(self.file.region(Region::Body), flow)?;
        self.write_margins(flow)?;
        self.write_loose_boxes(flow)?;
        flow.sink.limitation_if(LimitationCode::PartUnreadable, !self.citations.is_empty())
    }
}
