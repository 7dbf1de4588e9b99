//! One slide.

use std::ops::Range;

use docmoat_layout::geometry::{Bounds, Matrix};
use docmoat_protocol::{Exposure, Origin};

use super::order::{place_of_picture, reading_order};
use super::{Motion, Placeholder};
use crate::Result;
use crate::prose::{Aside, Flow, Role};
use crate::scene::{Fill, Layer, Scene, Site};
use crate::style::{Medium, Paint};

/// A shape with all that it inherits filled in. `source` is how its reader finds it again.
pub struct SlideShape<S> {
    pub source: S,
    /// From the unit square to the slide's points, or `None` if that is not known.
    pub placement: Option<Matrix>,
    pub motion: Motion,
    pub placeholder: Option<Placeholder>,
    /// Switched off, itself or with its group.
    pub is_hidden: bool,
    /// Whether it has text, or frames a table, a chart or the like.
    pub has_content: bool,
    /// Whether it stands on a master or layout.
    pub is_inherited: bool,
}

/// What a reader does when the slide asks.
pub trait SlideWriter<S> {
    /// Writes a shape's text, or what it frames.
    fn content(&mut self, source: &S, role: Role, site: Site, flow: &mut Flow) -> Result;

    /// Reports a shape's picture or media, and writes its description.
    fn extras(&mut self, source: &S, flow: &mut Flow) -> Result;

    /// Writes the speaker's notes and the comments, and reports what belongs to no shape.
    fn rest(&mut self, flow: &mut Flow) -> Result;
}

impl<S> SlideShape<S> {
    fn bounds(&self) -> Option<Bounds> {
        Some(self.placement?.place(Bounds::of_size([1.0; 2])))
    }
}

pub struct Slide<'a, S> {
    pub is_hidden: bool,
    page: Option<Bounds>,
    scene: Scene<'a>,
    /// From back to front, each with its layers in the scene.
    shapes: Vec<(SlideShape<S>, Range<usize>)>,
}

impl<'a, S> Slide<'a, S> {
    /// `size` is in points.
    pub fn new(size: Option<[f32; 2]>, background: Fill<'a>) -> Self {
        let page = size.filter(|size| size.iter().all(|side| *side > 0.0)).map(Bounds::of_size);
        let scene = match page {
            Some(page) => {
                let mut scene = Scene::new(Some(page), Medium::Page(page.right.max(page.bottom)), Paint::WHITE);
                scene.add(Layer::upright(page, background));
                scene
            }
            None => Scene::new(None, Medium::LETTER, background.on(Paint::WHITE)),
        };
        Self { is_hidden: false, page, scene, shapes: Vec::new() }
    }

    /// Adds a shape in front of the others, its fill first among its `layers`. Says whether it is part of the slide.
    pub fn add(&mut self, shape: SlideShape<S>, layers: impl IntoIterator<Item = Layer<'a>>) -> bool {
        // Masters keep their guides and instructions off the slide. Those are no part of the document.
        if shape.is_inherited && self.is_out_of_sight(&shape) {
            return false;
        }
        let below = self.scene.depth();
        if !shape.is_hidden {
            let add = if shape.motion.is_passing { Scene::add_passing } else { Scene::add };
            layers.into_iter().filter(|layer| !layer.fill.is_clear()).for_each(|layer| add(&mut self.scene, layer));
        }
        self.shapes.push((shape, below..self.scene.depth()));
        true
    }

    /// Writes the title, the body and its pictures in reading order, the master's text, the margins, and then the rest.
    pub fn write(&self, writer: &mut impl SlideWriter<S>, flow: &mut Flow) -> Result {
        flow.sink.describe_section(|section| section.hidden = self.is_hidden);
        let filling = |placeholder| self.shapes.iter().filter(move |(shape, _)| shape.placeholder == placeholder);
        for title in filling(Some(Placeholder::Title)) {
            self.write_shape(title, Aside::default(), writer, flow)?;
        }
        if flow.is_outline() {
            return Ok(());
        }
        let own = || self.shapes.iter().filter(|(shape, _)| !shape.is_inherited);
        let is_body = |shape: &SlideShape<S>| matches!(shape.placeholder, None | Some(Placeholder::Body));
        let body: Vec<_> = own().filter(|(shape, _)| is_body(shape) && shape.has_content).collect();
        let bounds: Vec<Bounds> = body.iter().map(|(shape, _)| shape.bounds().unwrap_or_default()).collect();
        let order = reading_order(&bounds);
        let texts: Vec<Bounds> = order.iter().map(|&index| bounds[index]).collect();
        // Each step as its place, whether it is the shape's text, and the shape. A description follows its text.
        let mut steps: Vec<_> = order.iter().enumerate().map(|(place, &index)| (place, true, body[index])).collect();
        for other in own().filter(|(shape, _)| !(is_body(shape) && shape.has_content)) {
            steps.push((other.0.bounds().map_or(texts.len(), |own| place_of_picture(own, &texts)), false, other));
        }
        steps.sort_by_key(|&(place, has_text, _)| (place, has_text));
        for (_, has_text, placed @ (shape, layers)) in steps {
            if has_text {
                self.write_shape(placed, Aside::default(), writer, flow)?;
            }
            flow.aside(Aside::concealed_if(self.is_out_of_sight(shape)), |flow| {
                flow.exposed(|| self.exposure(placed), |flow| writer.extras(&shape.source, flow))
            })?;
            if shape.placeholder.is_none() && !layers.is_empty() {
                flow.drawing();
            }
        }
        for inherited in filling(None).filter(|(shape, _)| shape.is_inherited && shape.has_content) {
            self.write_shape(inherited, Aside::from(Origin::Master), writer, flow)?;
        }
        for placeholder in Placeholder::MARGINS {
            for margin in filling(Some(placeholder)) {
                self.write_shape(margin, placeholder.margin().unwrap_or_default(), writer, flow)?;
            }
        }
        // The background lies beneath all shapes.
        let depth = self.shapes.first().map_or(self.scene.depth(), |(_, layers)| layers.start);
        let placement = self.page.map(|page| Matrix::fitting(Bounds::of_size([1.0; 2]), page));
        let shows_background = self.scene.has_picture(0..depth);
        let exposure = || {
            if shows_background { Site::new(&self.scene, placement, depth..depth).exposure() } else { Exposure::WHOLE }
        };
        flow.exposed(exposure, |flow| writer.rest(flow))
    }

    fn exposure(&self, (shape, layers): &(SlideShape<S>, Range<usize>)) -> Exposure {
        let mut site = Site::new(&self.scene, shape.placement, layers.clone());
        site.shifts = &shape.motion.shifts;
        if self.scene.has_picture(layers.clone()) {
            site.exposure()
        } else {
            Exposure { size: shape.placement.map(|it| it.size()), ..Exposure::WHOLE }
        }
    }

    fn write_shape(
        &self,
        placed @ (shape, layers): &(SlideShape<S>, Range<usize>),
        aside: Aside,
        writer: &mut impl SlideWriter<S>,
        flow: &mut Flow,
    ) -> Result {
        let role = if shape.placeholder == Some(Placeholder::Title) { Role::Heading(1) } else { Role::Text };
        let mut site = Site::new(&self.scene, shape.placement, layers.clone());
        site.shifts = &shape.motion.shifts;
        let aside = Aside { concealed: self.is_out_of_sight(shape), ..aside };
        flow.aside(aside, |flow| {
            flow.exposed(|| self.exposure(placed), |flow| writer.content(&shape.source, role, site, flow))
        })
    }

    fn is_out_of_sight(&self, shape: &SlideShape<S>) -> bool {
        let is_off_slide = |(own, page): (Bounds, Bounds)| {
            let mut places = shape.motion.shifts.iter().chain(&[[0.0; 2]]);
            !places.any(|&[x, y]| Matrix::IDENTITY.moved(x.into(), y.into()).place(own).touches(page))
        };
        shape.is_hidden || shape.bounds().zip(self.page).is_some_and(is_off_slide)
    }
}
