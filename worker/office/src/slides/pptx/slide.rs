//! One slide's part, with what its layout and master put on it.

use docmoat_model::Result;
use docmoat_model::deck::{Motion, Slide, SlideShape, SlideWriter};
use docmoat_model::prose::{Flow, Role};
use docmoat_model::scene::{Fill, Layer, Site};
use docmoat_model::style::Paint;
use docmoat_model::xml::Node;
use docmoat_protocol::LimitationCode;

use super::animation;
use super::remarks::{self, Authors};
use super::template::{self, Inherited, Template};
use crate::drawing::{Canvas, DrawingShape, ListStyle, Palette, Table, TableStyles};
use crate::package::{Package, Part};

pub struct SlidePart<'a> {
    pub package: &'a Package<'a>,
    pub part: &'a Part,
    pub authors: &'a Authors,
    pub table_styles: &'a TableStyles,
    pub root: Node<'a>,
    pub layout: Option<&'a Template<'a>>,
    pub palette: Palette,
    pub shown_number: u32,
}

/// A shape, the part that it is in, and the styles that it inherits.
struct Source<'a> {
    node: Node<'a>,
    part: &'a Part,
    style: &'a ListStyle,
    table: Option<Table<'a>>,
}

impl<'a> SlidePart<'a> {
    pub fn canvas<'c>(&'c self, part: &'c Part) -> Canvas<'c> {
        Canvas {
            slide_number: Some(self.shown_number),
            theme: self.layout.map(|layout| &layout.theme),
            table_styles: Some(self.table_styles),
            ..Canvas::new(self.package, part, &self.palette)
        }
    }

    /// `size` is in points.
    pub fn write(&self, size: Option<[f32; 2]>, flow: &mut Flow) -> Result {
        let (painter, nothing) = (self.canvas(self.part).painter(), Inherited::default());
        let background = template::background(self.root, &painter).or_else(|| self.layout?.background.clone());
        let background = background.unwrap_or_else(|| Paint::or_unknown(self.palette.named("bg1")).into());
        let mut slide = Slide::new(size, background.clone());
        slide.is_hidden = self.root.flag("show") == Some(false);
        for shown in self.shown_templates() {
            for own in &shown.shapes {
                let node = shown.tree.node(own.id);
                let source = Source { node, part: &shown.part, style: &shown.plain.style, table: None };
                let shape = DrawingShape { placement: own.placement, ..DrawingShape::lone(node) };
                let (shape, layers) = self.placed(source, &shape, own.layers.clone(), &background)?;
                let is_shown =
                    slide.add(SlideShape { is_inherited: true, has_content: own.has_content, ..shape }, layers);
                // Every slide reads these again.
                flow.sink.job.expand(if is_shown && own.has_content {
                    node.size()
                } else {
                    size_of::<Source>() as u64
                })?;
            }
        }
        let by_id = animation::motions(self.root, size.unwrap_or_default());
        let mut motions: Vec<Option<&Motion>> = Vec::new();
        for own in template::shapes(self.root) {
            let inherited = self.layout.and_then(|layout| layout.inherited(&own)).unwrap_or(&nothing);
            let own = DrawingShape { placement: own.placement.or(inherited.placement), ..own };
            let fill = painter.fill_of(&own).or_else(|| inherited.fill.clone()).unwrap_or_default();
            let source = Source { node: own.node, part: self.part, style: &inherited.style, table: None };
            let (shape, layers) =
                self.placed(source, &own, painter.layers(own.node, own.placement, fill), &background)?;
            let motion = own.id().and_then(|id| by_id.get(id)).or_else(|| motions[own.group?]);
            motions.push(motion);
            let (placeholder, motion) = (own.placeholder().map(template::purpose), motion.cloned().unwrap_or_default());
            slide.add(SlideShape { placeholder, motion, has_content: own.has_content(), ..shape }, layers);
        }
        slide.write(&mut &*self, flow)
    }

    /// A table brings its own layers, and a shape may ask for the slide's `background` as its fill.
    fn placed<'s>(
        &'s self,
        mut source: Source<'s>,
        &DrawingShape { placement, is_hidden, .. }: &DrawingShape,
        mut layers: Vec<Layer<'s>>,
        background: &Fill<'s>,
    ) -> Result<(SlideShape<Source<'s>>, Vec<Layer<'s>>)> {
        if let Some(table) = source.node.at(&["graphic", "graphicData", "tbl"]) {
            let table = source.table.insert(self.canvas(source.part).table(table, placement)?);
            layers = std::mem::take(&mut table.layers);
        } else if source.node.flag("useBgFill") == Some(true) {
            layers = self.canvas(source.part).painter().layers(source.node, placement, background.clone());
        }
        let motion = Motion::default();
        let shape = SlideShape {
            source,
            placement,
            motion,
            placeholder: None,
            is_hidden,
            has_content: false,
            is_inherited: false,
        };
        Ok((shape, layers))
    }

    /// The layout and the master whose own shapes show on this slide, the master first.
    fn shown_templates(&self) -> impl Iterator<Item = &'a Template<'a>> + use<'a> {
        let layout = if self.root.flag("showMasterSp") == Some(false) { None } else { self.layout };
        let master = layout.filter(|layout| layout.shows_master).and_then(|layout| layout.master.as_deref());
        master.into_iter().chain(layout)
    }
}

impl SlideWriter<Source<'_>> for &SlidePart<'_> {
    fn content(&mut self, source: &Source, role: Role, site: Site, flow: &mut Flow) -> Result {
        match &source.table {
            Some(table) => table.write(&site, flow),
            None if DrawingShape::lone(source.node).is_bare_number() => Ok(()),
            None => Canvas { site, ..self.canvas(source.part) }.shape_content(source.node, *source.style, role, flow),
        }
    }

    fn extras(&mut self, source: &Source, flow: &mut Flow) -> Result {
        self.canvas(source.part).shape_extras(source.node, flow)
    }

    fn rest(&mut self, flow: &mut Flow) -> Result {
        let has_lost_template = match self.layout {
            Some(layout) => layout.master.is_none() && layout.part.first_of("slideMaster").is_some(),
            None => self.part.first_of("slideLayout").is_some(),
        };
        flow.sink.limitation_if(LimitationCode::PartUnreadable, has_lost_template)?;
        if let Some(fill) = self.root.at(&["cSld", "bg", "bgPr", "blipFill"]) {
            flow.picture(|| self.canvas(self.part).artwork(Some(fill)))?;
        }
        let has_controls = self.root.at(&["cSld", "controls"]).is_some_and(|list| list.children().next().is_some());
        flow.sink.limitation_if(LimitationCode::ObjectsNotRead, has_controls)?;
        remarks::write_notes(self, flow)?;
        remarks::write_comments(self, flow)
    }
}
