//! What floats over a sheet's cells: text boxes, controls, pictures, charts, and the notes on cells.

use docmoat_model::Result;
use docmoat_model::container::{Bytes, Ole};
use docmoat_model::grid::notes::{self, Comment};
use docmoat_model::grid::{Address, Geometry, Strings};
use docmoat_model::prose::{Aside, Flow, Role};
use docmoat_model::scene::{Scene, Site};
use docmoat_model::style::{Paint, Surface};
use docmoat_protocol::{Anchor, LimitationCode, Origin};
use rustc_hash::FxHashMap;

use super::Workbook;
use super::covers::is_drawn;
use super::records::{BEGIN, Record, Records, Substream};
use super::shape::SheetShape;
use super::surroundings::BACKGROUND;
use crate::drawing::write_diagram;
use crate::sheets::binary::Biff;
use crate::sheets::embedded::write_object;

const NOTE: u16 = 0x001C;
pub const OBJECT: u16 = 0x005D;
pub const DRAWING: u16 = 0x00EC;
const OBJECT_TEXT: u16 = 0x01B6;
const MARGIN_PICTURE: u16 = 0x0866;

/// Kinds of object.
const TEXT_BOX: u16 = 0x06;
const BUTTON: u16 = 0x07;
const PICTURE: u16 = 0x08;
const CHECK_BOX: u16 = 0x0B;
const OPTION_BUTTON: u16 = 0x0C;
const GROUP_BOX: u16 = 0x13;
const NOTE_BOX: u16 = 0x19;

/// Parts of an object's record.
const EMBEDDING: u16 = 0x09;
const CHECKED: u16 = 0x12;

pub struct Objects<'a, 'o> {
    ole: Option<&'o Ole<'o>>,
    workbook: &'a Workbook<'a>,
    /// The drawing record comes first, then the object that it places, then that object's text.
    next_shape: SheetShape,
    shape: SheetShape,
    /// The cells' fills and the shapes so far.
    scene: Scene<'a>,
    geometry: Geometry,
    /// What the last shape that has a place of its own is seen against. The members of a group have none.
    backdrop: Paint,
    is_in_chart: bool,
    kind: u16,
    id: u16,
    checked: Option<bool>,
    note_texts: FxHashMap<u16, String>,
    pub notes: Vec<Comment>,
}

impl<'a, 'o> Objects<'a, 'o> {
    pub fn new(workbook: &'a Workbook<'a>, ole: Option<&'o Ole<'o>>, scene: Scene<'a>, geometry: Geometry) -> Self {
        let (next_shape, shape, note_texts) = Default::default();
        Self {
            ole,
            workbook,
            next_shape,
            shape,
            scene,
            geometry,
            backdrop: Paint::Unknown,
            is_in_chart: false,
            kind: 0,
            id: 0,
            checked: None,
            note_texts,
            notes: Vec::new(),
        }
    }

    /// Writes all but the notes, which it keeps.
    pub fn write(&mut self, substream: Substream, flow: &mut Flow) -> Result {
        if substream.kind == Substream::CHART {
            return self.write_chart(substream.records, flow);
        }
        for record in substream.records {
            match if record.kind == BEGIN { Substream::at(record.content.0) } else { None } {
                Some(chart) => self.write_chart(chart.records, flow)?,
                None => self.take(record, flow)?,
            }
        }
        Ok(())
    }

    fn write_chart(&mut self, mut records: Records, flow: &mut Flow) -> Result {
        let chart = self.workbook.chart(records)?;
        if !chart.series.is_empty() && chart.series.iter().all(|series| series.values.is_empty()) {
            flow.sink.limitation(LimitationCode::ChartsNotRead)?;
        }
        flow.aside(Aside { concealed: self.shape.is_hidden, ..Aside::default() }, |flow| {
            flow.drawn_figure(Origin::Chart)?;
            chart.write(flow)?;
            // The aside keeps the chart's own boxes at its cell, whatever they are anchored to within it.
            self.is_in_chart = true;
            let written = records.try_for_each(|record| self.take(record, flow));
            self.is_in_chart = false;
            written
        })
    }

    fn take(&mut self, record: Record, flow: &mut Flow) -> Result {
        let biff = self.workbook.globals.biff;
        let written = match record.kind {
            DRAWING => {
                self.draw([&*record.joined()]);
                return Ok(());
            }
            OBJECT if biff == Biff::Eight => self.object(record, flow),
            OBJECT => self.old_object(record, flow),
            OBJECT_TEXT => self.object_text(record, flow),
            NOTE => self.note(record.content).map(Ok),
            BACKGROUND | MARGIN_PICTURE => Some(flow.placeless_picture()),
            _ => return Ok(()),
        };
        written.unwrap_or_else(|| flow.sink.limitation(LimitationCode::PartUnreadable))
    }

    fn draw<'p>(&mut self, pieces: impl IntoIterator<Item = &'p [u8]>) {
        let joined = pieces.into_iter().collect::<Vec<_>>().concat();
        self.next_shape.read(Bytes(&joined));
    }

    fn object(&mut self, record: Record, flow: &mut Flow) -> Option<Result> {
        let mut bytes = record.content;
        let parts = std::iter::from_fn(move || super::records::split(&mut bytes));
        let part = |wanted| parts.clone().find(|(kind, _)| *kind == wanted).map(|(_, content)| Bytes(content));
        let mut common = Bytes(parts.clone().next()?.1);
        self.kind = common.u16()?;
        self.id = common.u16()?;
        let can_be_checked = matches!(self.kind, CHECK_BOX | OPTION_BUTTON);
        self.checked = can_be_checked.then(|| part(CHECKED).and_then(|mut state| state.u16()) == Some(1));
        // The members of a group have no cell of their own.
        let at = self.next_shape.at.or(self.shape.at);
        self.shape = std::mem::take(&mut self.next_shape);
        self.shape.at = at;
        if !self.is_in_chart
            && let Some(place) = self.shape.place(&self.geometry)
        {
            let (placement, below) = (Some(self.shape.look.placement(place)), self.scene.depth());
            self.backdrop = Site::new(&self.scene, placement, below..below).whole().backdrop;
            if !self.shape.is_hidden && is_drawn(self.kind) {
                self.shape.look.layers(placement, &self.workbook).into_iter().for_each(|layer| self.scene.add(layer));
            }
        }
        // A long drawing goes on in continuations of whatever record came last.
        self.draw(record.continuations());
        Some(self.write_shape(part(EMBEDDING), flow))
    }

    fn write_shape(&self, embedding: Option<Bytes>, flow: &mut Flow) -> Result {
        flow.move_to(self.shape.at.map_or(Anchor::Section, Address::anchor));
        match self.kind {
            NOTE_BOX => return Ok(()),
            _ if self.shape.diagram.is_some() => {}
            PICTURE if let Some(embedding) = embedding => {
                flow.aside(Aside::concealed_if(self.shape.is_hidden), |flow| self.write_embedding(embedding, flow))?;
            }
            _ if self.kind == PICTURE || self.shape.has_picture => {
                let artwork = || self.shape.look.artwork(&self.workbook);
                let size = self.shape.place(&self.geometry).map(|place| [place.width(), place.height()]);
                flow.aside(Aside::concealed_if(self.shape.is_hidden), |flow| {
                    flow.framed(size, |flow| flow.picture(artwork))
                })?;
            }
            _ => {}
        }
        flow.aside(Aside { concealed: self.shape.is_hidden, ..Aside::from(Origin::TextBox) }, |flow| {
            flow.text(Role::Text, &self.shape.word_art)?;
            self.shape.diagram.iter().try_for_each(|package| write_diagram(package, flow))?;
            flow.alt_text(&self.shape.description)
        })
    }

    /// A formula comes first, and then the number of its storage. A link or a control has none.
    fn write_embedding(&self, mut embedding: Bytes, flow: &mut Flow) -> Result {
        let number = embedding.u16().and_then(|length| embedding.skip(length.into())?.u32());
        let frame = self.shape.place(&self.geometry).map(|place| [place.width(), place.height()]);
        match (self.ole, number) {
            (Some(ole), Some(number)) => write_object(ole, &format!("/MBD{number:08X}"), frame, flow).map(drop),
            _ => flow.sink.limitation(LimitationCode::ObjectsNotRead),
        }
    }

    /// Excel 5 keeps an object's place and text in the one record.
    fn old_object(&mut self, record: Record, flow: &mut Flow) -> Option<Result> {
        let (content, biff) = (record.joined(), self.workbook.globals.biff);
        let field = |offset| Bytes(&content).skip(offset)?.u16();
        let (at, is_hidden) = (Address::from_indices(field(14)?.into(), field(10)?.into()), field(8)? & 0x100 != 0);
        self.kind = field(4)?;
        self.shape = SheetShape { at: Some(at), is_hidden, ..SheetShape::default() };
        let mut text = Strings::default();
        match self.kind {
            TEXT_BOX | BUTTON => {
                let name_bytes = if field(30)? == 0 { 0 } else { 1 + usize::from(*content.get(70)?) };
                let start = 70 + name_bytes.next_multiple_of(2) + usize::from(field(26)?);
                text.push_utf16_runs(&biff.characters(Bytes(&content).skip(start)?, field(44)?.into())?, []);
            }
            CHECK_BOX..=GROUP_BOX => return Some(flow.sink.limitation(LimitationCode::ObjectsNotRead)),
            _ => {}
        }
        Some(self.write_shape(None, flow).and_then(|()| self.write_text(&text, flow)))
    }

    fn object_text(&mut self, mut record: Record, flow: &mut Flow) -> Option<Result> {
        let (length, run_bytes) = (record.content.skip(10)?.u16()?, record.content.u16()?);
        record.content = Bytes::default();
        let (mut content, mut text, fonts) =
            (record.spliced(), Strings::default(), &self.workbook.globals.styles.fonts);
        if length > 0 {
            let flags = content.field()?.u8()?;
            let characters = content.characters(length.into(), flags)?;
            let run = |_| {
                let mut run = Bytes(content.field()?.take(8)?);
                Some((run.u16()?.into(), fonts.get(usize::from(run.u16()?)).copied()))
            };
            text.push_utf16_runs(&characters, (0..run_bytes / 8).map_while(run));
        }
        // What is left says only that the shape has text, or else carries on the drawing.
        self.draw(content.pieces());
        Some(match self.kind {
            NOTE_BOX => {
                self.note_texts.insert(self.id, text.text);
                Ok(())
            }
            CHECK_BOX | OPTION_BUTTON if !self.shape.is_hidden => {
                notes::write_control(self.shape.at?, self.checked, &text.text, flow.sink)
            }
            _ => self.write_text(&text, flow),
        })
    }

    fn write_text(&self, text: &Strings, flow: &mut Flow) -> Result {
        let Some(text) = text.get(0) else { return Ok(()) };
        flow.aside(Aside { concealed: self.shape.is_hidden, ..Aside::from(Origin::TextBox) }, |flow| {
            let surface = Surface::of(self.shape.look.fill(&self.workbook).on(self.backdrop));
            for (piece, run) in text.pieces() {
                for line in piece.split_inclusive('\n') {
                    flow.push(line, &run.and_then(|run| run.font).unwrap_or_default(), surface, None)?;
                    if line.ends_with('\n') {
                        flow.settle()?;
                    }
                }
            }
            Ok(())
        })
    }

    fn note(&mut self, mut bytes: Bytes) -> Option<()> {
        let (biff, row, column) = (self.workbook.globals.biff, bytes.u16()?, bytes.u16()?);
        let (at, bytes) = (Address::from_indices(row.into(), column.into()), bytes.skip(2)?);
        if biff == Biff::Eight {
            let text = self.note_texts.remove(&bytes.u16()?)?;
            self.notes.push(Comment { at, author: biff.text(bytes).unwrap_or_default(), text });
        } else {
            // Excel 5 goes on with a long note in records that name no cell.
            self.notes.extend((row != u16::MAX).then(|| Comment { at, author: String::new(), text: String::new() }));
            self.notes.last_mut()?.text += &biff.characters(bytes, bytes.0.len())?;
        }
        Some(())
    }
}
