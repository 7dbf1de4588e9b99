//! What shapes and pages are filled with, and the layers that they put in a scene.

use std::cell::OnceCell;

use docmoat_model::Artwork;
use docmoat_model::geometry::Matrix;
use docmoat_model::scene::{Fill, Gallery, Gradient, Layer, Picture, PictureFill, Rgba, Spread};
use docmoat_model::style::Rgb;
use docmoat_model::xml::{Node, NodeId, Tree};
use docmoat_vision::picture::thumbnail;
use rustc_hash::FxHashMap;

use super::outline;
use crate::opendocument::frames::framed;
use crate::opendocument::package::{Package, STYLES};
use crate::opendocument::properties::share;
use crate::opendocument::styles::{Scope, Style, Styles};

/// What LibreOffice fills a shape with if its style names no colour.
const USUAL_COLOUR: Rgb = Rgb([0x72, 0x9F, 0xCF]);
const MOST_STOPS: usize = 64;

type Definitions = (Tree, FxHashMap<String, NodeId>);

pub struct Painter<'a> {
    package: &'a Package<'a>,
    pub styles: &'a Styles,
    /// The gradients, pictures and table templates among the styles, by kind and name. They are read when first needed.
    definitions: OnceCell<Option<Definitions>>,
    gallery: Gallery,
}

impl<'a> Painter<'a> {
    pub fn new(package: &'a Package<'a>, styles: &'a Styles) -> Self {
        Self { package, styles, definitions: OnceCell::new(), gallery: Gallery::default() }
    }

    pub fn definition(&self, kind: &str, name: &str) -> Option<Node<'_>> {
        let (tree, ids) =
            self.definitions.get_or_init(|| self.package.job.peek(|| self.read_definitions())).as_ref()?;
        Some(tree.node(*ids.get(&[kind, " ", name].concat())?))
    }

    fn read_definitions(&self) -> Option<Definitions> {
        let part = self.package.part(STYLES).ok()?;
        let mut xml = part.xml().ok()?;
        let root = xml.scope();
        while xml.child(root).ok()??.local_name() != "styles" {}
        let tree = xml.into_tree().ok()?;
        let ids = tree
            .root()
            .children()
            .filter_map(|own| Some(([own.local_name(), " ", own.keyword("name")?].concat(), own.id())));
        let ids = ids.collect();
        Some((tree, ids))
    }

    /// A shape's fill, then its picture and its stroke.
    pub fn layers(&self, shape: Node, scope: Scope, placement: Option<Matrix>) -> Vec<Layer<'_>> {
        let (Some(placement), style) = (placement, self.styles.of_shape(scope, shape)) else { return Vec::new() };
        let (name, settings) = (shape.local_name(), &style.settings);
        let fill = match name {
            "g" | "line" | "connector" | "polyline" | "measure" => Fill::Clear,
            "frame" => self.fill(style).unwrap_or_default(),
            _ => self.fill(style).unwrap_or(Fill::Unknown),
        };
        let content = framed(shape).filter(|own| own.local_name() != "text-box").map(|content| {
            let picture = (content.local_name() == "image").then(|| self.framed_picture(shape)).flatten();
            // A crop is given in lengths of the picture, whose size is not known, so any of its colours may show.
            let is_cropped = settings.get("clip").is_some_and(|clip| clip.contains(|digit| matches!(digit, '1'..='9')));
            let lay = if is_cropped { PictureFill::tiled } else { PictureFill::stretched };
            picture.map_or(Fill::Unknown, |picture| {
                Fill::Picture(lay(picture)).faded(settings.share("image-opacity").unwrap_or(1.0))
            })
        });
        let stroke = || {
            let colour = Rgb::from_hex(settings.get("stroke-color")?)?;
            let is_drawn = settings.get("stroke") == Some("solid") && matches!(name, "line" | "rect" | "frame");
            let stroke = Layer::stroke(
                placement,
                name == "line",
                settings.points("stroke-width")?,
                Fill::Solid(Rgba::opaque(colour)),
            )?;
            is_drawn.then_some(stroke)
        };
        let fills = [fill].into_iter().chain(content).filter(|fill| !fill.is_clear());
        fills.map(|fill| Layer { outline: outline(shape), placement, fill }).chain(stroke()).collect()
    }

    /// A frame's later pictures stand in for a first one that is a drawing.
    fn framed_picture(&self, frame: Node) -> Option<Picture<'_>> {
        self.picture(frame.children_named("image").last()?)
    }

    /// `None` if the style says nothing.
    pub fn fill(&self, style: &Style) -> Option<Fill<'_>> {
        let settings = &style.settings;
        let colour = Rgba::opaque(settings.get("fill-color").and_then(Rgb::from_hex).unwrap_or(USUAL_COLOUR));
        let named = |kind, setting| self.definition(kind, settings.get(setting).filter(|name| !name.is_empty())?);
        let fill = match settings.get("fill") {
            None | Some("none") => return style.fill.paint().map(Fill::from),
            Some("gradient") => {
                named("gradient", "fill-gradient-name").and_then(gradient).map_or(Fill::Unknown, Fill::Gradient)
            }
            Some("bitmap") => {
                let lay =
                    if settings.get("repeat") == Some("stretch") { PictureFill::stretched } else { PictureFill::tiled };
                named("fill-image", "fill-image-name")
                    .and_then(|own| self.picture(own))
                    .map_or(Fill::Unknown, |own| Fill::Picture(lay(own)))
            }
            // The hairlines of a hatching neither hide nor back a text.
            Some("hatch") if !settings.is_on("fill-hatch-solid") => Fill::Clear,
            Some(_) => Fill::Solid(colour),
        };
        let ends = named("opacity", "opacity-name")
            .map(|own| ["start", "end"].map(|end| own.keyword(end).and_then(share).unwrap_or(1.0)));
        Some(match (ends, fill) {
            (Some(ends), Fill::Solid(own)) => Fill::any_of(&ends.map(|opacity| Rgba::new(own.colour, opacity))),
            (Some([start, end]), fill) => fill.faded((start + end) / 2.0),
            (None, fill) => fill.faded(settings.share("opacity").unwrap_or(1.0)),
        })
    }

    pub fn picture(&self, image: Node) -> Option<Picture<'_>> {
        let (package, job) = (self.package, self.package.job);
        if let Some(data) = image.child("binary-data") {
            job.expand(data.size()).ok()?;
            let file = package.picture(image)?;
            return Some(Picture::new(move || thumbnail(&file, job)));
        }
        let decode = move |name: &str| thumbnail(&job.peek(|| package.file(name))?, job);
        Some(self.gallery.picture(image.attribute("href")?.into_owned(), decode))
    }

    /// The picture that a style fills with.
    pub fn artwork(&self, style: &Style) -> Artwork {
        let image = style.settings.get("fill-image-name").and_then(|name| self.definition("fill-image", name));
        Artwork::whole(image.and_then(|image| self.package.picture(image)))
    }
}

fn gradient(definition: Node) -> Option<Gradient> {
    let part = |name| definition.keyword(name).and_then(share);
    let end = |place: f32, colour, intensity| {
        Some((place, Rgb::BLACK.mixed(Rgb::from_hex(definition.keyword(colour)?)?, part(intensity).unwrap_or(1.0))))
    };
    let stop = |stop: Node| Some((stop.number("offset")?, Rgb::from_hex(stop.keyword("color-value")?)?));
    let mut stops: Vec<(f32, Rgb)> = definition.children().take(MOST_STOPS).filter_map(stop).collect();
    if stops.is_empty() {
        stops = vec![end(0.0, "start-color", "start-intensity")?, end(1.0, "end-color", "end-intensity")?];
    }
    // An angle without a unit is in tenths of a degree. It runs anticlockwise from downwards.
    let angle = definition.keyword("angle").unwrap_or_default();
    let degrees: f32 =
        angle.strip_suffix("deg").map_or(angle.parse().unwrap_or(0.0) / 10.0, |own| own.parse().unwrap_or(0.0));
    let (line, centre) = (Spread::Linear(90.0 - degrees), ["cx", "cy"].map(|name| part(name).unwrap_or(0.5)));
    let border = part("border").unwrap_or(0.0);
    let stops = stops.into_iter().map(|(place, colour)| (border + place * (1.0 - border), Rgba::opaque(colour)));
    let inwards = stops.clone().map(|(place, colour)| (1.0 - place, colour));
    Some(match definition.keyword("style").unwrap_or("linear") {
        "linear" => Gradient::new(stops.collect(), line),
        "axial" => Gradient::new(
            stops.flat_map(|(place, colour)| [(place / 2.0, colour), (1.0 - place / 2.0, colour)]).collect(),
            line,
        ),
        "radial" | "ellipsoid" => Gradient::new(inwards.collect(), Spread::Radial(centre)),
        _ => Gradient::new(inwards.collect(), Spread::Rectangular(centre)),
    })
}
