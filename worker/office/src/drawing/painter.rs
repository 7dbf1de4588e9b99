//! What shapes are filled with, and the layers that they put in a scene.

use std::ops::Range;
use std::rc::Rc;

use docmoat_model::geometry::{Bounds, Matrix};
use docmoat_model::scene::{Fill, Gradient, Layer, Outline, PictureFill, Rgba, Scene, Spread};
use docmoat_model::style::{Rgb, look_alike};
use docmoat_model::xml::Node;

use super::colour::{BACKGROUND_STYLES, degrees, share};
use super::{DrawingShape, Palette, Theme, outline, points};
use crate::package::{Package, Part};

/// No picture has more effects than there are kinds of them.
const MOST_EFFECTS: usize = 16;

/// Resolves the fills of one part. They borrow only from the package.
#[derive(Clone, Copy)]
pub struct Painter<'a, 'p> {
    pub package: &'a Package<'a>,
    pub part: &'p Part,
    pub palette: &'p Palette,
    pub theme: Option<&'p Theme>,
}

impl<'a> Painter<'a, '_> {
    /// The fill that one of the children of `properties` sets.
    pub fn fill_in(&self, properties: Node) -> Option<Fill<'a>> {
        properties.children().find_map(|fill| self.fill(fill, None))
    }

    /// The fill that a `fillRef` or `bgRef` takes from the theme.
    pub fn referred(&self, reference: Node) -> Fill<'a> {
        let (number, colour) = (reference.number("idx").unwrap_or(0), self.palette.colour_in(reference, None));
        match self.theme.and_then(|theme| theme.fill_style(number)) {
            None if number % BACKGROUND_STYLES == 0 => Fill::Clear,
            None => colour.map_or(Fill::Unknown, Fill::Solid),
            Some(style) => {
                let part = self.theme.and_then(Theme::part).unwrap_or(self.part);
                Painter { part, ..*self }.fill(style, colour).unwrap_or(Fill::Unknown)
            }
        }
    }

    /// A shape's own fill, its group's or its style's. `None` if it sets none.
    pub fn fill_of(&self, shape: &DrawingShape) -> Option<Fill<'a>> {
        let node = shape.node;
        let own = match node.child("spPr") {
            Some(own) if own.child("grpFill").is_some() => self.fill_in(shape.group_fill?),
            own => own.and_then(|own| self.fill_in(own)),
        };
        match node.local_name() {
            "grpSp" => None,
            "graphicFrame" | "contentPart" => Some(Fill::Unknown),
            _ => own.or_else(|| Some(self.referred(node.at(&["style", "fillRef"])?))),
        }
    }

    /// The shape's `fill`, then its picture and its stroke.
    pub fn layers(&self, shape: Node, placement: Option<Matrix>, fill: Fill<'a>) -> Vec<Layer<'a>> {
        let Some(placement) = placement else { return Vec::new() };
        let picture = (shape.local_name() == "pic").then(|| self.fill_in(shape).unwrap_or(Fill::Unknown));
        let properties = shape.child("spPr");
        let is_line = shape.local_name() == "cxnSp" || properties.is_some_and(outline::is_line);
        let fills = [fill].into_iter().chain(picture).filter(|fill| !fill.is_clear() && !is_line);
        let outline = || properties.map_or(Outline::Box, outline::of);
        let mut layers: Vec<_> = fills.map(|fill| Layer { outline: outline(), placement, fill }).collect();
        let stroke = || {
            let line = properties?.child("ln")?;
            let (width, is_straight) = (points(line, "w")?, outline::is_line(properties?));
            let is_dashed = line.child("prstDash").is_some_and(|dash| dash.keyword("val") != Some("solid"));
            let fill = self
                .fill_in(line)
                .or_else(|| self.palette.colour_in(shape.at(&["style", "lnRef"])?, None).map(Fill::Solid))?;
            let stroke = Layer::stroke(placement, is_straight, width, fill)?;
            (!is_dashed && (is_straight || matches!(outline(), Outline::Box))).then_some(stroke)
        };
        layers.extend(stroke());
        layers
    }

    /// Adds a shape that inherits nothing, and gives the depths of its layers.
    pub fn add_layers(&self, shape: &DrawingShape, scene: &mut Scene<'a>) -> Range<usize> {
        let below = scene.depth();
        if !shape.is_hidden {
            let layers = self.layers(shape.node, shape.placement, self.fill_of(shape).unwrap_or_default());
            layers.into_iter().for_each(|layer| scene.add(layer));
        }
        below..scene.depth()
    }

    fn fill(&self, fill: Node, placeholder: Option<Rgba>) -> Option<Fill<'a>> {
        let colour = |parent: Node| self.palette.colour_in(parent, placeholder);
        let known = match fill.local_name() {
            "noFill" => Some(Fill::Clear),
            "solidFill" => colour(fill).map(Fill::Solid),
            "gradFill" => {
                let stop = |stop: Node| Some((share(stop.keyword("pos")?)?, colour(stop)?));
                let stops = fill.child("gsLst").and_then(|list| list.children().map(stop).collect());
                stops.map(|stops| Fill::Gradient(Gradient::new(stops, spread(fill))))
            }
            "pattFill" => {
                let part = |name, usual| fill.child(name).map_or(Some(Rgba::opaque(usual)), colour);
                let colours = part("fgClr", Rgb::BLACK).zip(part("bgClr", Rgb::WHITE));
                colours
                    .map(|(front, back)| Fill::pattern(front, back, density(fill.keyword("prst").unwrap_or_default())))
            }
            "blipFill" => self.picture(fill, placeholder).map(Fill::Picture),
            _ => return None,
        };
        Some(known.unwrap_or(Fill::Unknown))
    }

    fn picture(&self, fill: Node, placeholder: Option<Rgba>) -> Option<PictureFill<'a>> {
        let blip = fill.child("blip")?;
        let picture = self.package.picture(self.part.target(blip.relationship("embed")?)?);
        let (source, target) = (inset(fill.child("srcRect")), inset(fill.at(&["stretch", "fillRect"])));
        let across = |x: f32| source.left + (x - target.left) / target.width() * source.width();
        let down = |y: f32| source.top + (y - target.top) / target.height() * source.height();
        let crop = Bounds { left: across(0.0), top: down(0.0), right: across(1.0), bottom: down(1.0) };
        let effects = blip.children().take(MOST_EFFECTS).filter_map(|effect| self.effect(effect, placeholder));
        let effects: Vec<_> = effects.collect();
        let laid = match fill.child("tile") {
            Some(_) => PictureFill::tiled(picture),
            None => PictureFill { crop, ..PictureFill::stretched(picture) },
        };
        let recolour = move |stored| effects.iter().fold(stored, |colour, effect| effect(colour));
        Some(PictureFill { recolour: Some(Rc::new(recolour)), ..laid })
    }

    fn effect(&self, effect: Node, placeholder: Option<Rgba>) -> Option<Box<dyn Fn(Rgba) -> Rgba>> {
        let amount = |name| effect.keyword(name).and_then(share);
        let luma = |Rgb([r, g, b]): Rgb| (0.3 * f32::from(r) + 0.59 * f32::from(g) + 0.11 * f32::from(b)) / 255.0;
        let ramp = move |dark: Rgb, light: Rgb, threshold: Option<f32>| -> Box<dyn Fn(Rgba) -> Rgba> {
            Box::new(move |own| {
                let share = threshold.map_or(luma(own.colour), |threshold| (luma(own.colour) >= threshold).into());
                Rgba { colour: dark.mixed(light, share), ..own }
            })
        };
        Some(match effect.local_name() {
            "alphaModFix" => {
                let opacity = amount("amt")?;
                Box::new(move |own| Rgba::new(own.colour, own.opacity * opacity))
            }
            "grayscl" => ramp(Rgb::BLACK, Rgb::WHITE, None),
            "biLevel" => ramp(Rgb::BLACK, Rgb::WHITE, amount("thresh")),
            "duotone" => {
                let mut ends = effect.children().map(|end| self.palette.colour(end, placeholder));
                ramp(ends.next()??.colour, ends.next()??.colour, None)
            }
            "lum" => {
                let (brightness, contrast) = (amount("bright").unwrap_or(0.0), amount("contrast").unwrap_or(0.0));
                Box::new(move |own| adjusted(own, brightness, contrast))
            }
            "clrChange" => {
                let [from, to] =
                    ["clrFrom", "clrTo"].map(|name| self.palette.colour_in(effect.child(name)?, placeholder));
                let (from, to) = from.zip(to)?;
                Box::new(move |own| if look_alike(own.colour, from.colour) { to } else { own })
            }
            _ => return None,
        })
    }
}

/// With a brightness and a contrast from -1 to 1.
pub fn adjusted(own: Rgba, brightness: f32, contrast: f32) -> Rgba {
    let slope = if contrast > 0.0 { 1.0 / (1.0 - contrast).max(f32::EPSILON) } else { 1.0 + contrast };
    // Office applies half of the brightness before the contrast, and half after.
    let adjust =
        |channel: u8| ((f32::from(channel) / 255.0 - 0.5 + brightness / 2.0) * slope + 0.5 + brightness / 2.0) * 255.0;
    Rgba { colour: Rgb(own.colour.0.map(|channel| adjust(channel).round() as u8)), ..own }
}

/// The unit square, less the share that a rectangle takes from each side.
pub(super) fn inset(rectangle: Option<Node>) -> Bounds {
    let side = |name| rectangle.and_then(|own| share(own.keyword(name)?)).unwrap_or(0.0);
    Bounds { left: side("l"), top: side("t"), right: 1.0 - side("r"), bottom: 1.0 - side("b") }
}

fn spread(gradient: Node) -> Spread {
    let Some(path) = gradient.child("path") else {
        return Spread::Linear(gradient.child("lin").and_then(|line| degrees(line, "ang")).unwrap_or(0.0));
    };
    let focus = inset(path.child("fillToRect"));
    let centre = [focus.center_x(), focus.center_y()];
    if path.keyword("path") == Some("circle") { Spread::Radial(centre) } else { Spread::Rectangular(centre) }
}

/// The share of a preset pattern that is in its front colour.
fn density(pattern: &str) -> f32 {
    match pattern.strip_prefix("pct").and_then(|percent| percent.parse::<f32>().ok()) {
        Some(percent) => percent / 100.0,
        None if ["dk", "nar", "wd"].iter().any(|start| pattern.starts_with(start)) || pattern.ends_with("Check") => 0.5,
        None => 0.25,
    }
}
