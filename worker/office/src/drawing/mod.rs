//! DrawingML, which all three formats use for shapes, their text, tables, charts and SmartArt.

mod chart;
mod colour;
mod diagram;
mod outline;
mod painter;
mod shapes;
mod sheet;
mod table;
mod table_style;
mod text;
mod text_style;

use std::ops::Range;

use docmoat_model::deck::USUAL_POINTS;
use docmoat_model::prose::{Aside, Flow, Fragment, Role};
use docmoat_model::scene::{Scene, Site};
use docmoat_model::style::{Medium, Paint, Surface, is_faint};
use docmoat_model::xml::{Node, Tree};
use docmoat_model::{Artwork, Result, report_damage};
use docmoat_protocol::{Exposure, LimitationCode, Origin};
use memchr::memmem;

pub use self::chart::{ChartCells, Points};
pub use self::colour::{Fill, Palette, Theme};
pub use self::diagram::{holds_diagram, write_diagram};
pub use self::painter::{Painter, adjusted};
pub use self::shapes::{DrawingShape, EMU_IN_POINT, points, to_unit, unturned};
pub use self::sheet::SheetDrawing;
pub use self::table::Table;
pub use self::table_style::TableStyles;
pub use self::text_style::{ListStyle, USUAL_INSETS};
use crate::compatibility;
use crate::package::{Package, Part};

/// Whether some bytes name the program of a chart, such as `MSGraph.Chart.8`.
pub fn names_chart(class: &[u8]) -> bool {
    memmem::find(class, b".Chart").is_some()
}

/// Likewise, as `Equation.3` and `Equation.DSMT4` do.
pub fn names_equation(class: &[u8]) -> bool {
    memmem::find(class, b"Equation.").is_some()
}

const OPAQUE: f32 = 100_000.0;

/// The part that a drawing is in, and how that part is coloured.
#[derive(Clone, Copy)]
pub struct Canvas<'c> {
    pub package: &'c Package<'c>,
    pub part: &'c Part,
    pub palette: &'c Palette,
    pub slide_number: Option<u32>,
    pub cells: Option<&'c dyn ChartCells>,
    pub theme: Option<&'c Theme>,
    pub table_styles: Option<&'c TableStyles>,
    /// Where the shape at hand stands.
    pub site: Site<'c>,
    /// The size of text that states none.
    pub usual_points: f32,
}

impl<'c> Canvas<'c> {
    pub fn new(package: &'c Package<'c>, part: &'c Part, palette: &'c Palette) -> Self {
        Self {
            package,
            part,
            palette,
            slide_number: None,
            cells: None,
            theme: None,
            table_styles: None,
            site: Site::on(Surface::of(Paint::Unknown)),
            usual_points: USUAL_POINTS,
        }
    }

    pub fn painter(&self) -> Painter<'c, 'c> {
        Painter { package: self.package, part: self.part, palette: self.palette, theme: self.theme }
    }

    /// Writes a shape that is not on a slide: its text as a box, then what else it holds.
    pub fn boxed_shape(&self, shape: &DrawingShape<'c>, flow: &mut Flow) -> Result {
        flow.aside(Aside::concealed_if(shape.is_hidden), |flow| {
            let write = |flow: &mut Flow| self.shape_content(shape.node, ListStyle::default(), Role::Text, flow);
            flow.aside(Aside::from(Origin::TextBox), write)?;
            self.shape_extras(shape.node, flow)
        })
    }

    /// Writes a shape's text, or the table, chart or diagram that it frames.
    pub fn shape_content(&self, shape: Node<'c>, mut style: ListStyle, role: Role, flow: &mut Flow) -> Result {
        if let Some(body) = shape.child("txBody").or_else(|| shape.at(&["txSp", "txBody"])) {
            style.apply_shape(shape, &self.painter());
            self.body(body, &style)?.write(role, &self.site, flow)?;
        }
        let Some(data) = shape.at(&["graphic", "graphicData"]) else { return Ok(()) };
        flow.aside(Aside::concealed_if(self.site.is_out_of_sight()), |flow| self.graphic(data, flow))
    }

    /// Writes the shapes of a canvas, which is a small scene of its own.
    fn locked_canvas(&self, canvas: Node, flow: &mut Flow) -> Result {
        let shapes = DrawingShape::all_in(canvas);
        let (scene, layers) = self.scene_of(&shapes, self.site.whole().backdrop);
        shapes.iter().zip(layers).try_for_each(|(shape, layers)| {
            Canvas { site: Site::new(&scene, shape.placement, layers), ..*self }.boxed_shape(shape, flow)
        })
    }

    /// With the layers of each shape.
    fn scene_of(&self, shapes: &[DrawingShape], paper: Paint) -> (Scene<'c>, Vec<Range<usize>>) {
        let mut scene = Scene::new(None, Medium::LETTER, paper);
        let layers = shapes.iter().map(|shape| self.painter().add_layers(shape, &mut scene)).collect();
        (scene, layers)
    }

    /// Reports a shape's picture or media, and writes its description.
    pub fn shape_extras(&self, shape: Node, flow: &mut Flow) -> Result {
        if shape.local_name() == "contentPart" {
            flow.picture(|| Artwork::Absent)?;
        }
        self.picture_of(shape, flow)?;
        let Some(names) = shapes::names(shape) else { return Ok(()) };
        let is_media =
            |node: Node| matches!(node.local_name(), "audioFile" | "videoFile" | "wavAudioFile" | "quickTimeFile");
        if names.child("nvPr").is_some_and(|properties| properties.children().any(is_media)) {
            flow.sink.limitation(LimitationCode::ObjectsNotRead)?;
        }
        names.child("cNvPr").map_or(Ok(()), |properties| describe(properties, flow))
    }

    /// Reports the picture that a shape is or is filled with.
    pub fn picture_of(&self, shape: Node, flow: &mut Flow) -> Result {
        let fill = shape.child("blipFill").or_else(|| shape.at(&["spPr", "blipFill"]));
        let is_linked = |blip: Node| blip.relationship("embed").is_none() && blip.relationship("link").is_some();
        if fill.and_then(|fill| fill.child("blip")).is_some_and(is_linked) {
            flow.sink.limitation(LimitationCode::ExternalContentNotRead)?;
        }
        if fill.is_none() && shape.local_name() != "pic" {
            return Ok(());
        }
        let amount = fill.and_then(|fill| fill.at(&["blip", "alphaModFix"])?.number::<f32>("amt"));
        let is_clear = amount.is_some_and(|amount| is_faint(amount / OPAQUE));
        flow.exposed(
            || if is_clear { Exposure::NONE } else { self.site.exposure() },
            |flow| flow.picture(|| self.artwork(fill)),
        )
    }

    /// The picture of a `blipFill`.
    pub fn artwork(&self, fill: Option<Node>) -> Artwork {
        let name = fill.and_then(|fill| self.part.target(fill.child("blip")?.relationship("embed")?));
        self.package.artwork(name, painter::inset(fill.and_then(|fill| fill.child("srcRect"))))
    }

    /// Writes the children of an `a:graphicData`.
    pub fn graphic(&self, data: Node, flow: &mut Flow) -> Result {
        data.children().try_for_each(|content| self.graphic_content(content, flow))
    }

    pub fn graphic_content(&self, content: Node, flow: &mut Flow) -> Result {
        match content.local_name() {
            "tbl" => self.table(content, self.site.placement)?.write(&self.site, flow),
            "chart" => self.chart(content, flow),
            "relIds" => self.diagram(content, flow),
            "oleObj" => self.object(content, self.site.placement.map(|placement| placement.size()), flow),
            "lockedCanvas" => self.locked_canvas(content, flow),
            "AlternateContent" => compatibility::branch(content).map_or(Ok(()), |branch| self.graphic(branch, flow)),
            _ => flow.sink.limitation(LimitationCode::ObjectsNotRead),
        }
    }

    /// Charts and equations from before 2007 stay embedded objects when their document is saved in the newer format.
    pub fn object(&self, object: Node, frame: Option<[f32; 2]>, flow: &mut Flow) -> Result {
        let name = object.relationship("id").and_then(|id| self.part.target(id));
        match (self.object_file(object, |program| names_chart(program) || names_equation(program))?, name) {
            (Some(file), _) => (self.package.write_fragment)(Fragment::Object(frame), &file, flow),
            (None, Some(name)) => flow.object(self.package.object(name), frame),
            (None, None) => flow.sink.limitation(LimitationCode::ObjectsNotRead),
        }
    }

    /// The compound file of an object whose program `is_wanted`.
    pub fn object_file(&self, object: Node, is_wanted: fn(&[u8]) -> bool) -> Result<Option<Vec<u8>>> {
        let program = object.keyword("progId").or_else(|| object.keyword("ProgID")).unwrap_or_default();
        let name = object.relationship("id").and_then(|id| self.part.target(id)).unwrap_or_default();
        if is_wanted(program.as_bytes()) { self.package.small_object(name) } else { Ok(None) }
    }

    /// The part that an attribute of `reference` leads to. A missing or damaged one is reported.
    fn related(&self, reference: Node, attribute: &str, flow: &mut Flow) -> Result<Option<(Part, Tree)>> {
        let name = reference.relationship(attribute).and_then(|id| self.part.target(id)).unwrap_or_default();
        report_damage(self.package.whole(name), flow.sink)
    }

    /// The address of a link that leads out of the document.
    pub fn link_target(&self, link: Node) -> Option<&'c str> {
        let relationship = self.part.get(link.relationship("id")?).filter(|found| found.is_external)?;
        Some(relationship.target.as_str()).filter(|target| !target.starts_with('#'))
    }
}

/// Writes the alternative text that a shape's `cNvPr` or `docPr` gives.
pub fn describe(properties: Node, flow: &mut Flow) -> Result {
    let [title, description] = ["title", "descr"].map(|name| properties.attribute(name).unwrap_or_default());
    flow.describe(&title, &description)
}
