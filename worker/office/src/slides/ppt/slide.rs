//! One slide's record, with what its master puts on it.

use std::rc::Rc;

use docmoat_model::deck::{Motion, Placeholder, Slide, SlideShape, SlideWriter};
use docmoat_model::prose::{Aside, Flow, Role};
use docmoat_model::scene::{Fill, Frame, Picture, Site};
use docmoat_model::style::{Paint, Rgb, Surface};
use docmoat_model::{Artwork, Result};
use docmoat_protocol::LimitationCode;

use super::margins::{MARGINS, Margins};
use super::master::{Master, Masters, Relations, SLIDE};
use super::presentation::Presentation;
use super::scene::{Placed, Scene, Scheme, UNITS_IN_POINT};
use super::styles::kind;
use super::text::{Text, TextFrame};
use super::{objects, remarks, table};
use crate::art::{Inks, Look, Record};

const TRANSITION: u16 = 0x03F9;
const IS_HIDDEN: u16 = 0x4;

pub struct SlideRecord<'a> {
    pub presentation: &'a Presentation<'a>,
    pub record: Record<'a>,
    pub relations: Relations,
    pub margins: Margins,
    scene: Scene<'a>,
    master: Rc<Master<'a>>,
    scheme: Scheme,
}

impl<'a> SlideRecord<'a> {
    pub fn open(presentation: &'a Presentation<'a>, number: u32, masters: &mut Masters<'a>) -> Result<Self> {
        let (entry, job) = (&presentation.slides[number as usize - 1], presentation.file.job);
        let record = presentation.file.object(entry.object, &[SLIDE])?;
        let relations = Relations::of(record).unwrap_or_default();
        let mut scene = Scene::read(record, entry, job)?;
        let master = masters.get(relations.master, presentation)?;
        scene.is_damaged |= master.as_ref().is_none_or(|master| master.scene.is_damaged);
        let master = master.unwrap_or_default();
        for Placed { shape, look, .. } in &mut scene.shapes {
            shape.master.and_then(|id| master.looks.get(&id)).into_iter().for_each(|inherited| look.inherit(inherited));
        }
        job.expand(size_of_val(&master.scene.shapes[..]) as u64)?;
        let shown_number = presentation.first_number + number - 1;
        let margins = Margins::read(record.child(MARGINS).or(presentation.margins), shown_number.to_string(), job)?;
        let scheme = if relations.has_master_scheme { master.scheme.clone() } else { Scheme::of(record) };
        Ok(Self { presentation, record, relations, margins, scene, master, scheme })
    }

    pub fn write(&self, flow: &mut Flow) -> Result {
        let own_background = self.scene.background.as_ref().map(|shape| Look::of(shape.record));
        let background = if self.relations.has_master_background { &self.master.background } else { &own_background };
        let mut inks = SlideInks { slide: self, background: Paint::or_unknown(self.scheme.numbered(0)).into() };
        inks.background = background.as_ref().map_or(inks.background(), |look| look.fill(&inks));
        let mut slide = Slide::new(Some(self.presentation.size.map(|side| side / UNITS_IN_POINT)), inks.background());
        let flags = self.record.child(TRANSITION).and_then(|transition| transition.fields().skip(10)?.u16());
        slide.is_hidden = flags.is_some_and(|flags| flags & IS_HIDDEN != 0);
        // A slide has its own margins from 2007 on. Before, it only switched on those of its master.
        let is_own = |purpose| self.scene.shapes.iter().any(|placed| placed.purpose == Some(purpose));
        let switched_on: Vec<_> = Placeholder::MARGINS
            .into_iter()
            .filter(|&purpose| self.margins.shows(purpose) && !is_own(purpose))
            .collect();
        let of_master = self.master.scene.shapes.iter().map(|placed| (placed, true));
        let behind =
            of_master.clone().filter(|(placed, _)| placed.purpose.is_none() && self.relations.shows_master_shapes);
        let margins = of_master.filter(|(placed, _)| placed.purpose.is_some_and(|own| switched_on.contains(&own)));
        for (placed, is_inherited) in
            behind.chain(self.scene.shapes.iter().map(|placed| (placed, false))).chain(margins)
        {
            let mut motion = Motion::default();
            motion.is_passing = placed.is_animated;
            let shape = SlideShape {
                source: placed,
                placement: placed.placement,
                motion,
                placeholder: placed.purpose,
                is_hidden: placed.shape.is_hidden,
                has_content: has_content(placed),
                is_inherited,
            };
            let drawn =
                std::iter::once(placed).chain(&placed.cells).filter(|own| !own.is_group && !own.shape.is_hidden);
            slide.add(shape, drawn.flat_map(|own| own.look.layers(own.placement, &inks)));
        }
        slide.write(&mut &*self, flow)
    }

    pub fn artwork(&self, look: &Look) -> Artwork {
        look.artwork(&SlideInks { slide: self, background: Fill::Clear })
    }

    fn write_text(&self, text: Text, role: Role, frame: Frame, site: Site, flow: &mut Flow) -> Result {
        let Self { presentation, margins, scheme, .. } = self;
        let styles = if text.kind() == kind::OTHER { &presentation.styles } else { &self.master.styles };
        text.write(&TextFrame { presentation, levels: styles.0[text.kind()], role, margins, scheme, frame, site }, flow)
    }
}

struct SlideInks<'s> {
    slide: &'s SlideRecord<'s>,
    background: Fill<'s>,
}

impl<'s> Inks<'s> for SlideInks<'s> {
    fn indexed(&self, index: u8) -> Option<Rgb> {
        self.slide.scheme.numbered(index)
    }

    fn picture(&self, number: u32) -> Option<Picture<'s>> {
        Some(self.slide.presentation.pictures.get(number))
    }

    fn file(&self, number: u32) -> Option<Vec<u8>> {
        self.slide.presentation.pictures.file(number).map(<[u8]>::to_vec)
    }

    fn background(&self) -> Fill<'s> {
        self.background.clone()
    }
}

impl SlideWriter<&Placed<'_>> for &SlideRecord<'_> {
    fn content(&mut self, placed: &&Placed, role: Role, site: Site, flow: &mut Flow) -> Result {
        let is_margin = placed.purpose.and_then(Placeholder::margin).is_some();
        match placed.text {
            // The slide's number is in its anchor, so that placeholder counts only if words were typed into it.
            Some(text) if is_margin && text.is_bare_number() => return Ok(()),
            Some(text) => self.write_text(text, role, placed.look.frame(), site, flow)?,
            None => {}
        }
        table::write(&placed.cells, flow, |cell, text, flow| {
            // A row grows with its text, so that never leaves its cell.
            self.write_text(
                text,
                Role::Text,
                Frame { shrinks: true, ..cell.look.frame() },
                site.at(cell.placement),
                flow,
            )
        })?;
        flow.sink.job.expand(placed.shape.extras.word_art.len() as u64)?;
        let is_plain =
            placed.shape.extras.word_art.is_empty() && placed.shape.diagram.is_none() && placed.object.is_none();
        flow.aside(Aside::concealed_if(!is_plain && site.is_out_of_sight()), |flow| {
            placed.shape.extras.write_word_art(flow)?;
            objects::write(placed, self.presentation, flow)
        })
    }

    fn extras(&mut self, placed: &&Placed, flow: &mut Flow) -> Result {
        let mut all = std::iter::once(*placed).chain(&placed.cells);
        all.try_for_each(|placed| {
            let is_read = objects::is_read(placed, self.presentation);
            flow.aside(Aside::concealed_if(placed.shape.is_hidden), |flow| {
                placed.shape.extras.write_picture(is_read, || self.artwork(&placed.look), flow)
            })
        })
    }

    fn rest(&mut self, flow: &mut Flow) -> Result {
        for text in self.scene.loose_texts.iter().flatten() {
            self.write_text(*text, Role::Text, Frame::default(), Site::on(Surface::PANE).hidden_if(true), flow)?;
        }
        if !self.relations.has_master_background
            && let Some(background) = self.scene.background.as_ref().filter(|own| own.extras.has_picture)
        {
            flow.picture(|| self.artwork(&Look::of(background.record)))?;
        }
        flow.sink.limitation_if(LimitationCode::PartUnreadable, self.scene.is_damaged)?;
        remarks::write_notes(self, flow)?;
        remarks::write_comments(self, flow)
    }
}

fn has_content(Placed { shape, text, cells, object, .. }: &Placed) -> bool {
    text.is_some()
        || !cells.is_empty()
        || !shape.extras.word_art.is_empty()
        || object.is_some()
        || shape.diagram.is_some()
}
