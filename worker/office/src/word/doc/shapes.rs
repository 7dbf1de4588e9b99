//! Pictures, text boxes and objects.

use std::collections::BTreeMap;
use std::ops::Range;

use docmoat_model::container::Bytes;
use docmoat_model::geometry::{Bounds, Matrix};
use docmoat_model::math::Math;
use docmoat_model::prose::pages::{Float, Reference};
use docmoat_model::prose::{Aside, Flow};
use docmoat_model::scene::{Fill, Gallery, Layer, Picture, PictureFill};
use docmoat_model::style::{Rgb, Surface, TextStyle};
use docmoat_model::{Artwork, Job, Result, caps};
use docmoat_protocol::{LimitationCode, Origin};
use docmoat_vision::picture::thumbnail;
use rustc_hash::FxHashMap;

use super::Doc;
use super::file::{File, Part, Region};
use super::notes::within;
use crate::art::{self, ArtShape, Inks, Look, Record, blip};
use crate::drawing::{to_unit, write_diagram};
use crate::objects;
use crate::sheets::embedded::write_object;
use crate::word::floats::{self, Anchor};
use crate::word::twips;

const ANCHOR_BYTES: usize = 26;
const BOX_BYTES: usize = 22;
const IS_BEHIND_TEXT: u16 = 0x4000;
const PICTURE_STORE: u16 = 0xF001;
const GROUP_SPACE: u16 = 0xF009;
const PLACE_IN_GROUP: u16 = 0xF00F;
/// Where a picture's header has its size, and then its scale in tenths of a percent.
const PICTURE_SIZE_AT: usize = 28;
const INLINE_SHAPE: u16 = 0x64;
const NAMED_INLINE_SHAPE: u16 = 0x66;

pub struct Drawings<'a> {
    /// Each shape or group that floats, by the position of its anchor, with whether that is in a margin.
    anchored: FxHashMap<usize, (Record<'a>, Anchor, bool)>,
    /// The texts of the boxes that have not been written, by whether they are in a margin and by number.
    boxes: BTreeMap<(bool, u32), Range<usize>>,
    /// The position of the picture that stands for a chart which has been read.
    chart_picture: Option<usize>,
    /// An equation in the text, until the picture that gives its size.
    equation: Option<Math>,
    background: Option<Record<'a>>,
    pictures: Vec<Record<'a>>,
    gallery: &'a Gallery,
    file: &'a File,
    job: &'a Job<'a>,
}

impl<'a> Drawings<'a> {
    pub fn read(file: &'a File, gallery: &'a Gallery, job: &'a Job<'a>) -> Self {
        let (anchored, boxes, chart_picture, equation, background, pictures) = Default::default();
        let mut drawings = Self { anchored, boxes, chart_picture, equation, background, pictures, gallery, file, job };
        let mut by_id = drawings.read_shapes(Bytes(file.part(Part::Drawings)));
        let sides = [
            (false, Part::BodyShapes, Region::Body, Part::BodyBoxTexts, Region::BodyBoxes),
            (true, Part::MarginShapes, Region::Margins, Part::MarginBoxTexts, Region::MarginBoxes),
        ];
        for (is_margin, anchors, host, texts, region) in sides {
            for (span, mut anchor) in file.spans(anchors, ANCHOR_BYTES).iter() {
                let id = anchor.u32().unwrap_or(0);
                // LibreOffice anchors one shape in several headers. The first takes it, and the rest get an empty one.
                let Some((record, z_index)) = by_id.get_mut(&id).map(std::mem::take) else { continue };
                let (bounds, flags) = (rectangle(&mut anchor, twips), anchor.u16().unwrap_or(0));
                let reference = |shift: u16| {
                    *[Reference::Margins, Reference::Page]
                        .get(usize::from(flags >> shift & 3))
                        .unwrap_or(&Reference::Text)
                };
                let (wrapping, is_behind_text) = ((flags >> 5 & 0xF).into(), flags & IS_BEHIND_TEXT != 0);
                let anchor = Anchor { bounds, references: [1, 3].map(reference), wrapping, is_behind_text, z_index };
                drawings.anchored.insert(file.region(host).start + span.start, (record, anchor, is_margin));
            }
            for (number, (text, mut entry)) in (1..).zip(file.spans(texts, BOX_BYTES).iter()) {
                // The entry of a deleted box is kept to be used again.
                if entry.skip(8).and_then(Bytes::u16) == Some(0) {
                    drawings.boxes.insert((is_margin, number), within(file.region(region), text));
                }
            }
        }
        drawings
    }

    /// The shapes and groups of the body's drawing and the margins', by id, each with its order from back to front.
    fn read_shapes(&mut self, mut rest: Bytes<'a>) -> FxHashMap<u32, (Record<'a>, i64)> {
        let mut by_id = FxHashMap::default();
        self.pictures =
            Record::take(&mut rest).and_then(|all| all.child(PICTURE_STORE)).unwrap_or_default().children().collect();
        while let Some(drawing) = rest.skip(1).and_then(Record::take).filter(|drawing| drawing.kind == art::DRAWING) {
            for (z_index, record) in (0..).zip(drawing.all(art::GROUP).flat_map(Record::children)) {
                by_id.insert(own_shape(record).id, (record, z_index));
            }
            self.background = self.background.or(drawing.child(art::SHAPE));
        }
        by_id
    }

    pub fn page_fill(&self) -> Fill<'a> {
        self.background.map_or(Fill::Clear, |record| Look::of(record).in_word().fill(self))
    }

    fn decoded(&self, name: String, entry: Record<'a>) -> Picture<'a> {
        let (file, job) = (self.file, self.job);
        self.gallery.picture(name, move |_| thumbnail(blip(entry, &file.main)?, job))
    }

    fn take_box(&mut self, shape: &ArtShape, is_margin: bool) -> Option<Range<usize>> {
        self.boxes.remove(&(is_margin, shape.text_id >> 16))
    }

    fn drop_boxes(&mut self, record: Record, is_margin: bool, depth: usize) {
        if record.kind == art::SHAPE {
            self.take_box(&ArtShape::new(record), is_margin);
        } else if depth < caps::NESTED_ASIDES {
            record.children().for_each(|child| self.drop_boxes(child, is_margin, depth + 1));
        }
    }
}

impl<'a> Inks<'a> for Drawings<'a> {
    fn indexed(&self, _: u8) -> Option<Rgb> {
        None
    }

    fn picture(&self, number: u32) -> Option<Picture<'a>> {
        Some(self.decoded(number.to_string(), *self.pictures.get(number.checked_sub(1)? as usize)?))
    }

    fn file(&self, number: u32) -> Option<Vec<u8>> {
        blip(*self.pictures.get(number.checked_sub(1)? as usize)?, &self.file.main).map(<[u8]>::to_vec)
    }

    fn background(&self) -> Fill<'a> {
        Fill::Unknown
    }
}

/// A group describes itself in its first shape.
fn own_shape(record: Record<'_>) -> ArtShape<'_> {
    ArtShape::new(if record.kind == art::GROUP { record.child(art::SHAPE).unwrap_or_default() } else { record })
}

fn rectangle(fields: &mut Bytes, length: impl Fn(i32) -> f32) -> Bounds {
    let [left, top, right, bottom] = [(); 4].map(|()| length(fields.u32().unwrap_or(0) as i32));
    Bounds { left, top, right, bottom }
}

impl<'a> Doc<'_, 'a, '_> {
    pub(super) fn floating_shape(&mut self, position: usize, flow: &mut Flow) -> Result {
        match self.drawings.anchored.remove(&position) {
            Some((record, anchor, is_margin)) => {
                let shape = own_shape(record);
                let float = anchor.float(|id| shape.property(id));
                let placement = Look::of(shape.record).placement(Bounds::of_size(float.size));
                flow.float(float, |flow| self.shape(record, placement, is_margin, flow))
            }
            None => flow.sink.limitation(LimitationCode::PartUnreadable),
        }
    }

    /// Forgets a shape whose anchor is deleted.
    pub(super) fn drop_shape(&mut self, position: usize) {
        if let Some((record, _, is_margin)) = self.drawings.anchored.remove(&position) {
            self.drawings.drop_boxes(record, is_margin, 0);
        }
    }

    fn shape(&mut self, record: Record, placement: Matrix, is_margin: bool, flow: &mut Flow) -> Result {
        let shape = own_shape(record);
        let bounds =
            |shape: &ArtShape, kind| Some(rectangle(&mut shape.record.child(kind)?.fields(), |side| side as f32));
        if record.kind == art::GROUP {
            let members =
                bounds(&shape, GROUP_SPACE).and_then(to_unit).map_or(placement, |inner| inner.then(placement));
            return flow.nested_aside(Aside::concealed_if(shape.is_hidden), |flow| {
                record.children().try_for_each(|child| {
                    let own = own_shape(child);
                    let placed =
                        bounds(&own, PLACE_IN_GROUP).map(|it| Look::of(own.record).placement(it).then(members));
                    self.shape(child, placed.unwrap_or(placement), is_margin, flow)
                })
            });
        }
        flow.drawing();
        flow.aside(Aside::concealed_if(shape.is_hidden), |flow| {
            let text = self.drawings.take_box(&shape, is_margin);
            let is_painted = shape.extras.word_art.is_empty() && record.child(GROUP_SPACE).is_none();
            let layers = Look::of(record).in_word().layers(is_painted.then_some(placement), &self.drawings);
            let frame = text.as_ref().map(|_| floats::text_frame(placement, |id| shape.property(id)));
            flow.shape(self.layers, layers, frame, |flow| {
                text.map_or(Ok(()), |text| self.aside(text, Aside::from(Origin::TextBox), flow))
            })?;
            let frame = Some(placement.size());
            let is_read = shape.is_object && write_object(self.ole, &storage(shape.object_id), frame, flow)?;
            flow.framed(frame, |flow| write_extras(&shape, is_read, || Look::of(record).artwork(&self.drawings), flow))
        })
    }

    /// An object in the text is a field, whose result is its picture.
    pub(super) fn inline_object(&mut self, separator: usize, id: u32, flow: &mut Flow) -> Result {
        self.drawings.equation = objects::equation(self.ole, &storage(id))?;
        if self.drawings.equation.is_none() {
            self.drawings.chart_picture = write_object(self.ole, &storage(id), None, flow)?.then_some(separator + 1);
        }
        Ok(())
    }

    /// Adds the equation that waits for its picture, which is at `offset`. Says whether there was one.
    pub(super) fn push_equation(
        &mut self,
        offset: Option<u32>,
        run: &TextStyle,
        surface: Surface,
        flow: &mut Flow,
    ) -> Result<bool> {
        let Some(math) = self.drawings.equation.take() else { return Ok(false) };
        objects::push_equation(&math, Some(self.picture_at(offset).1), run, surface, flow).map(|()| true)
    }

    /// With its size in points.
    fn picture_at(&self, offset: Option<u32>) -> (&'a [u8], [f32; 2]) {
        let data = offset.and_then(|offset| self.file.data.get(offset as usize..)).unwrap_or_default();
        let mut header = Bytes(data.get(PICTURE_SIZE_AT..).unwrap_or_default());
        let [width, height, across, down] = [(); 4].map(|()| header.u16().unwrap_or(0));
        (data, [(width, across), (height, down)].map(|(side, scale)| twips(side) * f32::from(scale) / 1000.0))
    }

    pub(super) fn inline_picture(&mut self, position: usize, offset: Option<u32>, flow: &mut Flow) -> Result {
        let (data, size) = self.picture_at(offset);
        let (record, entry) = inline_shape(data).unzip();
        let picture = entry.flatten().map(|entry| self.drawings.decoded(format!("at {}", offset.unwrap_or(0)), entry));
        let layer = Layer::upright(
            Bounds::of_size(size),
            picture.map_or(Fill::Unknown, |own| Fill::Picture(PictureFill::stretched(own))),
        );
        flow.float(Float { size, ..Float::default() }, |flow| flow.shape(self.layers, vec![layer], None, |_| Ok(())))?;
        let Some(record) = record else { return flow.picture(|| Artwork::Absent) };
        // Many pictures can name one shape.
        self.ole.job.expand(record.body.len() as u64)?;
        let stored = || entry.flatten().and_then(|entry| blip(entry, &self.file.main)).map(<[u8]>::to_vec);
        let artwork = || art::artwork(stored(), Look::of(record).crop());
        let is_read = self.drawings.chart_picture == Some(position);
        flow.framed(Some(size).filter(|size| *size != [0.0; 2]), |flow| {
            write_extras(&ArtShape::new(record), is_read, artwork, flow)
        })
    }

    /// Word shows no box that no shape holds.
    pub(super) fn write_loose_boxes(&mut self, flow: &mut Flow) -> Result {
        while let Some((_, text)) = self.drawings.boxes.pop_first() {
            self.aside(text, Aside { concealed: true, ..Aside::from(Origin::TextBox) }, flow)?;
        }
        Ok(())
    }
}

fn storage(object: u32) -> String {
    format!("/ObjectPool/_{}", object as i32)
}

fn write_extras(shape: &ArtShape, is_read: bool, artwork: impl FnOnce() -> Artwork, flow: &mut Flow) -> Result {
    shape.diagram.map_or(Ok(()), |package| write_diagram(package, flow))?;
    shape.extras.write(is_read || shape.diagram.is_some(), artwork, flow)
}

/// With the entry that holds its picture.
fn inline_shape(picture: &[u8]) -> Option<(Record<'_>, Option<Record<'_>>)> {
    let mut header = Bytes(picture);
    let (header_bytes, kind) = (header.skip(4)?.u16()?, header.u16()?);
    let mut rest = Bytes(picture.get(header_bytes.into()..)?);
    match kind {
        INLINE_SHAPE => {}
        NAMED_INLINE_SHAPE => _ = rest.u8().and_then(|length| rest.take(length.into()))?,
        _ => return None,
    }
    Some((Record::take(&mut rest).filter(|record| record.kind == art::SHAPE)?, Record::take(&mut rest)))
}
