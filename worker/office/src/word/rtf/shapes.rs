//! Pictures, text boxes and objects.

use docmoat_model::container::Bytes;
use docmoat_model::geometry::{Bounds, Matrix};
use docmoat_model::math::Math;
use docmoat_model::prose::pages::{Float, Reference};
use docmoat_model::prose::{Aside, Flow};
use docmoat_model::scene::{Fill, Layer, Picture, PictureFill, Rgba};
use docmoat_model::style::Rgb;
use docmoat_model::{Job, Member, Object, Result};
use docmoat_protocol::{LimitationCode, Origin};
use docmoat_vision::picture::thumbnail;
use rustc_hash::FxHashMap;

use super::Rtf;
use super::lexer::{Group, Item, Lexer, Token};
use crate::art::{Extras, Inks, Look, artwork};
use crate::drawing::{names_chart, names_equation, to_unit};
use crate::objects::equation_in_file;
use crate::sheets::embedded::write_object_file;
use crate::word::floats::{self, Anchor, FITS_SHAPE_TO_TEXT, property};
use crate::word::twips;

/// The names of the properties that place and draw a shape, with OfficeArt's numbers for them.
const NAMES: [(u16, &str); 26] = [
    (0x004, "rotation"),
    (0x100, "cropFromTop"),
    (0x101, "cropFromBottom"),
    (0x102, "cropFromLeft"),
    (0x103, "cropFromRight"),
    (0x107, "pictureTransparent"),
    (0x108, "pictureContrast"),
    (0x109, "pictureBrightness"),
    (0x180, "fillType"),
    (0x181, "fillColor"),
    (0x182, "fillOpacity"),
    (0x183, "fillBackColor"),
    (0x184, "fillBackOpacity"),
    (0x1C0, "lineColor"),
    (0x1CB, "lineWidth"),
    (property::INSET, "dxTextLeft"),
    (property::INSET + 1, "dyTextTop"),
    (property::INSET + 2, "dxTextRight"),
    (property::INSET + 3, "dyTextBottom"),
    (property::TEXT_WRAP, "WrapText"),
    (property::TEXT_FLOW, "txflTextFlow"),
    (property::NEXT_BOX, "hspNext"),
    (property::ALIGNMENT, "posh"),
    (property::ALIGNMENT + 1, "posrelh"),
    (property::ALIGNMENT + 2, "posv"),
    (property::ALIGNMENT + 3, "posrelv"),
];
/// In points.
const UNSTATED_SIZE: [f32; 2] = [144.0; 2];
/// The switches, each with the number of its set and its bit there.
const SWITCHES: [(u16, u32, &str); 2] = [(0x1BF, 0x10, "fFilled"), (0x1FF, 0x8, "fLine")];
/// The numbers of the properties for a shape's picture, and for its fill's.
const PICTURES: [u16; 2] = [0x104, 0x186];

/// What a shape's properties say.
struct Properties<'a> {
    job: &'a Job<'a>,
    numbers: FxHashMap<String, i32>,
    /// The picture that it is, and the one that it is filled with.
    pictures: [Option<Group<'a>>; 2],
    extras: Extras,
}

impl Properties<'_> {
    fn get(&self, name: &str) -> Option<i32> {
        self.numbers.get(name).copied()
    }

    fn is_on(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value != 0)
    }

    fn look(&self) -> Look {
        let numbers = NAMES.iter().filter_map(|(id, name)| Some((*id, self.get(name)? as u32)));
        let switches = SWITCHES
            .iter()
            .filter_map(|(id, bit, name)| Some((*id, bit << 16 | if self.get(name)? == 0 { 0 } else { *bit })));
        let pictures = PICTURES.into_iter().zip(1..).zip(self.pictures).filter_map(|(own, data)| data.and(Some(own)));
        let (kind, flips) =
            (self.get("shapeType").unwrap_or(1) as u16, ["fFlipH", "fFlipV"].map(|name| self.is_on(name)));
        Look::spelled(kind, flips, numbers.chain(switches).chain(pictures)).in_word()
    }

    fn placing(&self, id: u16) -> Option<i32> {
        if id == property::TEXT_FLAGS {
            return self.is_on("fFitShapeToText").then_some(FITS_SHAPE_TO_TEXT);
        }
        self.get(NAMES.iter().find(|known| known.0 == id)?.1)
    }

    /// From four properties whose names start with `stem`.
    fn bounds(&self, stem: &str) -> Option<Bounds> {
        let [left, top, right, bottom] =
            ["Left", "Top", "Right", "Bottom"].map(|side| self.get(&[stem, side].concat()));
        Some(Bounds { left: left? as f32, top: top? as f32, right: right? as f32, bottom: bottom? as f32 })
    }
}

impl<'a> Inks<'a> for Properties<'a> {
    fn indexed(&self, _: u8) -> Option<Rgb> {
        None
    }

    fn picture(&self, number: u32) -> Option<Picture<'a>> {
        Some(pixels((*self.pictures.get(number as usize - 1)?)?, self.job))
    }

    fn file(&self, number: u32) -> Option<Vec<u8>> {
        Some(stored_bytes((*self.pictures.get(number as usize - 1)?)?))
    }

    fn background(&self) -> Fill<'a> {
        Fill::Unknown
    }
}

fn pixels<'a>(picture: Group<'a>, job: &'a Job<'a>) -> Picture<'a> {
    Picture::new(move || thumbnail(&stored_bytes(picture), job))
}

impl<'a> Rtf<'_, 'a> {
    fn properties(&self, holder: Group<'a>) -> Properties<'a> {
        let mut shape =
            Properties { job: self.job, numbers: FxHashMap::default(), pictures: [None; 2], extras: Extras::default() };
        for (name, value) in holder.children("sp").filter_map(|pair| pair.child("sn").zip(pair.child("sv"))) {
            let text = || self.definitions.text(value);
            match self.definitions.text(name).trim() {
                kind @ ("pib" | "fillBlip") => {
                    shape.extras.has_picture = true;
                    shape.pictures[usize::from(kind != "pib")] = value.child("pict");
                }
                "wzDescription" => shape.extras.description = text(),
                "gtextUNICODE" => shape.extras.word_art = text(),
                name => shape.numbers.extend(text().trim().parse().ok().map(|own: i64| (name.to_owned(), own as i32))),
            }
        }
        shape.extras.is_linked = Extras::links(shape.get("pibFlags").unwrap_or(0) as u32);
        shape
    }

    pub(super) fn set_background(&mut self, background: Group<'a>, flow: &mut Flow) {
        let Some(shape) = background.child("shp") else { return };
        let shape = self.properties(shape.child("shpinst").unwrap_or(shape));
        self.paper = flow.paper(self.layers, shape.look().fill(&shape), self.shows_background);
    }

    pub(super) fn picture(&mut self, picture: Group<'a>, flow: &mut Flow) -> Result {
        let side = |goal, scale| {
            twips(picture.number(goal).unwrap_or(0)) * picture.number(scale).unwrap_or(100) as f32 / 100.0
        };
        let needs_size = flow.is_survey() || flow.sink.job.wants_scans();
        let size = if needs_size { [side("picwgoal", "picscalex"), side("pichgoal", "picscaley")] } else { [0.0; 2] };
        let layer =
            Layer::upright(Bounds::of_size(size), Fill::Picture(PictureFill::stretched(pixels(picture, self.job))));
        flow.float(Float { size, ..Float::default() }, |flow| flow.shape(self.layers, vec![layer], None, |_| Ok(())))?;
        let extras = picture.child("picprop").map(|holder| self.properties(holder).extras).unwrap_or_default();
        let file = || artwork(Some(stored_bytes(picture)), crop(picture));
        let write = |flow: &mut Flow| Extras { has_picture: true, ..extras }.write(false, file, flow);
        flow.framed(Some(size).filter(|size| *size != [0.0; 2]), write)
    }

    /// Writes a shape, a group of them, or a drawing of Word 95.
    pub(super) fn shape(&mut self, outer: Group<'a>, flow: &mut Flow) -> Result {
        let content = outer.child("shpinst").unwrap_or(outer);
        let (shape, anchor) = (self.properties(content), anchor(content));
        let anchor = Anchor { is_behind_text: anchor.is_behind_text || shape.is_on("fBehindDocument"), ..anchor };
        let float = anchor.float(|id| shape.placing(id));
        let placement = shape.look().placement(Bounds::of_size(float.size));
        flow.float(float, |flow| self.member(content, &shape, placement, flow))
    }

    fn member(&mut self, content: Group<'a>, shape: &Properties<'a>, placement: Matrix, flow: &mut Flow) -> Result {
        flow.drawing();
        let members = shape.bounds("group").and_then(to_unit).map(|inner| inner.then(placement));
        let is_group = content.groups().any(|child| matches!(child.name(), b"shp" | b"shpgrp"));
        let layers = match content.name() {
            b"do" => vec![Layer::upright(placement.bounds([0.0, 0.0, 1.0, 1.0]), old_fill(content))],
            _ if is_group || !shape.extras.word_art.is_empty() => Vec::new(),
            _ => shape.look().layers(Some(placement), shape),
        };
        let texts = || content.groups().filter(|child| matches!(child.name(), b"shptxt" | b"dptxbxtext"));
        let frame = texts().next().map(|_| floats::text_frame(placement, |id| shape.placing(id)));
        flow.nested_aside(Aside::concealed_if(shape.is_on("fHidden")), |flow| {
            flow.shape(self.layers, layers, frame, |flow| {
                texts().try_for_each(|text| self.story(text, Aside::from(Origin::TextBox), flow))
            })?;
            for child in content.groups().filter(|child| matches!(child.name(), b"shp" | b"shpgrp")) {
                let child = child.child("shpinst").unwrap_or(child);
                let own = self.properties(child);
                let within = own.bounds("rel").zip(members);
                let placed = within.map(|(bounds, members)| own.look().placement(bounds).then(members));
                self.member(child, &own, placed.unwrap_or(placement), flow)?;
            }
            shape.extras.write(false, || shape.look().artwork(shape), flow)
        })
    }

    pub(super) fn object(&mut self, data: Group<'a>, flow: &mut Flow) -> Result {
        if let Some(file) = object_file(data, names_chart) {
            return write_object_file(&file, None, flow);
        }
        match object_file(data, |class| !names_equation(class)).map(|file| Member::of_native_data(file, self.job)) {
            Some(Ok(member)) => {
                flow.object(Object::Inline(member.into()), Some(self.object_size).filter(|size| size[0] > 0.0))
            }
            _ => flow.sink.limitation(LimitationCode::ObjectsNotRead),
        }
    }

    /// The equation of the object that `lexer` is in, with its size.
    pub(super) fn embedded_equation(&self, mut lexer: Lexer) -> Result<Option<(Math, Option<[f32; 2]>)>> {
        /// Its class is named among its first words, or else at the start of its data.
        const HEAD_BYTES: usize = 256;
        const CLASS_IN_HEX: &[u8] = b"4571756174696f6e2e";
        let head = &lexer.0[..lexer.0.len().min(HEAD_BYTES)];
        if !names_equation(head) && !head.windows(CLASS_IN_HEX.len()).any(|it| it.eq_ignore_ascii_case(CLASS_IN_HEX)) {
            return Ok(None);
        }
        let object = lexer.rest_of_group();
        self.job.expand(object.0.len() as u64)?;
        let Some(file) = object.child("objdata").and_then(|data| object_file(data, names_equation)) else {
            return Ok(None);
        };
        let size = object.number("objw").zip(object.number("objh")).map(|(width, height)| [width, height].map(twips));
        Ok(equation_in_file(&file, self.job)?.map(|math| (math, size)))
    }
}

/// From the control words of a shape, or of a drawing of Word 95.
fn anchor(content: Group) -> Anchor {
    let references = [Reference::Text; 2];
    let mut own =
        Anchor { bounds: Bounds::of_size(UNSTATED_SIZE), references, wrapping: 3, is_behind_text: false, z_index: 0 };
    for item in content.items() {
        let Item::Token(Token::Word(name, number)) = item else { continue };
        let (value, points) = (number.unwrap_or(0), twips(number.unwrap_or(0)));
        match name {
            b"shpleft" | b"dpx" => own.bounds.left = points,
            b"shptop" | b"dpy" => own.bounds.top = points,
            b"shpright" => own.bounds.right = points,
            b"shpbottom" => own.bounds.bottom = points,
            b"dpxsize" => own.bounds.right = own.bounds.left + points,
            b"dpysize" => own.bounds.bottom = own.bounds.top + points,
            b"shpbxpage" | b"dobxpage" => own.references[0] = Reference::Page,
            b"shpbxmargin" | b"dobxmargin" => own.references[0] = Reference::Margins,
            b"shpbypage" | b"dobypage" => own.references[1] = Reference::Page,
            b"shpbymargin" | b"dobymargin" => own.references[1] = Reference::Margins,
            b"shpwr" => own.wrapping = value,
            b"shpfblwtxt" => own.is_behind_text = value != 0,
            b"shpz" | b"dodhgt" => own.z_index = value.into(),
            _ => {}
        }
    }
    own
}

/// That of a box or rectangle of Word 95, if it is plain.
fn old_fill<'a>(drawing: Group) -> Fill<'a> {
    let is_plain =
        drawing.number("dpfillpat") == Some(1) && drawing.number("dptxbx").or(drawing.number("dprect")).is_some();
    let channels =
        ["dpfillbgcr", "dpfillbgcg", "dpfillbgcb"].map(|name| drawing.number(name).map_or(u8::MAX, |own| own as u8));
    if is_plain { Fill::Solid(Rgba::opaque(Rgb(channels))) } else { Fill::Clear }
}

/// The part of a picture that is shown.
fn crop(picture: Group) -> Bounds {
    let share =
        |side, whole| picture.number(side).unwrap_or(0) as f32 / picture.number(whole).unwrap_or(1).max(1) as f32;
    let [left, right] = ["piccropl", "piccropr"].map(|side| share(side, "picwgoal"));
    let [top, bottom] = ["piccropt", "piccropb"].map(|side| share(side, "pichgoal"));
    Bounds { left, top, right: 1.0 - right, bottom: 1.0 - bottom }
}

fn stored_bytes(picture: Group) -> Vec<u8> {
    hex_bytes(picture).collect()
}

fn hex_bytes(data: Group<'_>) -> impl Iterator<Item = u8> {
    let hex = data.items().flat_map(|item| if let Item::Token(Token::Text(text)) = item { text } else { &[] });
    let mut digits = hex.filter_map(|digit| char::from(*digit).to_digit(16));
    std::iter::from_fn(move || Some((digits.next()? << 4 | digits.next()?) as u8))
}

/// An object is written in hex: two numbers, the name of its program, two more names, and its file.
fn object_file(data: Group, is_wanted: fn(&[u8]) -> bool) -> Option<Vec<u8>> {
    const MOST_HEADER_BYTES: usize = 64;
    /// Any other kind is a link, or only a picture.
    const EMBEDDED: u32 = 2;
    let bytes = || hex_bytes(data);
    let object: Vec<u8> = is_wanted(&bytes().take(MOST_HEADER_BYTES).collect::<Vec<_>>()).then(|| bytes().collect())?;
    let mut rest = Bytes(&object);
    rest.skip(4)?.u32().filter(|&kind| kind == EMBEDDED)?;
    let mut counted = std::iter::from_fn(|| rest.u32().and_then(|length| rest.take(length as usize)));
    counted.nth(3).map(<[u8]>::to_vec)
}
