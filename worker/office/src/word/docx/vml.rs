//! Pictures, text boxes and WordArt in VML, which came before DrawingML.

use std::rc::Rc;

use csscolorparser::Color;
use docmoat_model::Result;
use docmoat_model::geometry::{Bounds, Matrix};
use docmoat_model::prose::pages::{Float, Offset, Overflow, Position, Reference, TextFrame, Wrap};
use docmoat_model::prose::{Aside, Flow};
use docmoat_model::scene::{Fill, Layer, Outline, PictureFill, Rgba, placement};
use docmoat_model::style::{Paint, Rgb, TextStyle, look_alike};
use docmoat_model::xml::{Node, Ns};
use docmoat_protocol::Origin;

use super::layout::length;
use super::{Context, Docx};
use crate::drawing::adjusted;
use crate::package::Part;
use crate::word::HATCHED_SHARE;

const POINTS_IN_PIXEL: f32 = 0.75;
/// Word's numbers for the kinds of shape that fill their box, and for lines and connectors.
const BOXES: [&str; 4] = ["1", "2", "75", "202"];
const LINES: [&str; 10] = ["20", "32", "33", "34", "35", "36", "37", "38", "39", "40"];
const USUAL_GROUP_SIDE: f32 = 1000.0;

/// One property of a shape's `style`.
fn css<'t>(shape: Node<'t>, name: &str) -> Option<&'t str> {
    let properties = shape.keyword("style")?.split(';').filter_map(|property| property.split_once(':'));
    properties.filter(|(own, _)| own.trim() == name).map(|(_, value)| value.trim()).next_back()
}

fn is_hidden(shape: Node) -> bool {
    css(shape, "visibility") == Some("hidden")
}

/// A share, which may be written in 65536ths or as a percentage.
fn share(node: Node, name: &str) -> Option<f32> {
    let text = node.keyword(name)?.trim();
    let fixed = text.strip_suffix('f').map(|own| (own, 65_536.0));
    let (number, whole) = fixed.or(text.strip_suffix('%').map(|own| (own, 100.0))).unwrap_or((text, 1.0));
    number.parse().ok().map(|number: f32| number / whole)
}

fn colour(text: &str) -> Option<Rgb> {
    match text.split([' ', '[']).next()? {
        "window" => Some(Rgb::WHITE),
        "windowText" => Some(Rgb::BLACK),
        name => name.parse().ok().map(|own: Color| own.to_rgba8()).map(|[channels @ .., _]| Rgb(channels)),
    }
}

/// `unit` is that of a bare number.
fn bounds(shape: Node, unit: f32) -> Bounds {
    let get = |name| css(shape, name).and_then(|own| length(own, unit)).unwrap_or(0.0);
    let (left, top) = (get("left") + get("margin-left"), get("top") + get("margin-top"));
    Bounds { left, top, right: left + get("width"), bottom: top + get("height") }
}

/// In points.
pub fn size(shape: Node) -> [f32; 2] {
    let own = bounds(shape, POINTS_IN_PIXEL);
    [own.width(), own.height()]
}

/// The part of an `imagedata` that is shown.
pub fn crop(data: Node) -> Bounds {
    let [left, top, right, bottom] =
        ["cropleft", "croptop", "cropright", "cropbottom"].map(|side| share(data, side).unwrap_or(0.0));
    Bounds { left, top, right: 1.0 - right, bottom: 1.0 - bottom }
}

fn float(shape: Node) -> Float {
    let own = bounds(shape, POINTS_IN_PIXEL);
    let position = |alignment, reference, offset| Position {
        from: match css(shape, reference) {
            Some("page") => Reference::Page,
            Some("margin") => Reference::Margins,
            Some("char" | "line") => Reference::Character,
            Some("left-margin-area" | "top-margin-area" | "inner-margin-area") => Reference::StartMargin,
            Some("right-margin-area" | "bottom-margin-area" | "outer-margin-area") => Reference::EndMargin,
            _ => Reference::Text,
        },
        offset: css(shape, alignment).and_then(Offset::named).unwrap_or(Offset::Points(offset)),
    };
    let z_index = css(shape, "z-index").and_then(|index| index.parse().ok()).unwrap_or(0);
    let wrap = match shape.child("wrap").and_then(|own| own.keyword("type")) {
        _ if !matches!(css(shape, "position"), Some("absolute" | "relative")) => Wrap::Inline,
        None | Some("none") => Wrap::Through,
        Some(_) => Wrap::Around,
    };
    // Word writes the order of a shape behind the text less this much.
    const BEHIND_TEXT: i64 = 503_316_480;
    Float {
        size: [own.width(), own.height()],
        across: position("mso-position-horizontal", "mso-position-horizontal-relative", own.left),
        down: position("mso-position-vertical", "mso-position-vertical-relative", own.top),
        wrap,
        is_behind_text: z_index < 0,
        z_index: if z_index < 0 { z_index + BEHIND_TEXT } else { z_index },
        ..Float::default()
    }
}

fn text_frame(shape: Node, placement: Matrix) -> Option<TextFrame> {
    let text = shape.child("textbox")?;
    let overflow = match css(text, "mso-next-textbox") {
        _ if css(shape, "height").and(css(shape, "width")).is_none()
            || matches!(css(text, "mso-fit-shape-to-text"), Some("t" | "true")) =>
        {
            Overflow::GrowsShape
        }
        Some(_) => Overflow::Shows,
        None => Overflow::CutOff,
    };
    let mut insets = text.keyword("inset").unwrap_or_default().split(',').map(|own| length(own, POINTS_IN_PIXEL));
    Some(TextFrame {
        insets: TextFrame::USUAL_INSETS.map(|usual| insets.next().flatten().unwrap_or(usual)),
        wraps: css(shape, "mso-wrap-style") != Some("none"),
        ..TextFrame::filling(
            placement,
            overflow,
            css(text, "layout-flow").is_some_and(|flow| flow.starts_with("vertical")),
        )
    })
}

impl<'p> Docx<'_, 'p> {
    /// Writes a shape or group. `group` takes the places of a group's members to their drawing.
    pub(super) fn vml_shape(
        &mut self,
        shape: Node,
        group: Option<Matrix>,
        context: &Context,
        flow: &mut Flow,
    ) -> Result {
        let Some(group) = group else {
            let (float, own) = (float(shape), bounds(shape, POINTS_IN_PIXEL));
            let corner = Matrix::IDENTITY.moved((-own.left).into(), (-own.top).into());
            return flow.float(float, |flow| {
                self.vml_member(shape, own, corner, context, flow)?;
                let Some(object) = context.object.filter(|_| shape.local_name() == "shape") else { return Ok(()) };
                let frame = css(shape, "width").and(css(shape, "height")).map(|_| size(shape));
                flow.aside(Aside::concealed_if(is_hidden(shape)), |flow| {
                    self.canvas(context).object(object, frame, flow)
                })
            });
        };
        self.vml_member(shape, bounds(shape, 1.0), group, context, flow)
    }

    fn vml_member(&mut self, shape: Node, own: Bounds, outer: Matrix, context: &Context, flow: &mut Flow) -> Result {
        let degrees = css(shape, "rotation").and_then(|own| own.parse().ok()).unwrap_or(0.0);
        let flips = ['x', 'y'].map(|axis| css(shape, "flip").is_some_and(|flip| flip.contains(axis)));
        let placement = placement(own, degrees, flips).then(outer);
        let kind =
            shape.keyword("spt").or_else(|| Some(shape.keyword("type")?.rsplit_once("_t")?.1)).unwrap_or_default();
        let outline = match shape.local_name() {
            "oval" => Outline::Ellipse,
            "rect" | "roundrect" | "image" => Outline::Box,
            _ if BOXES.contains(&kind) || shape.child("imagedata").is_some() => Outline::Box,
            _ => Outline::Unknown,
        };
        let word_art = shape.child("textpath").and_then(|path| path.attribute("string"));
        let has_area = !matches!(shape.local_name(), "group" | "line") && !LINES.contains(&kind);
        let fill = if has_area { self.vml_fill(shape, context.part) } else { Fill::Clear };
        flow.aside(Aside::concealed_if(is_hidden(shape)), |flow| {
            if let Some(text) = &word_art {
                let (ink, opacity) = if let Fill::Picture(_) = fill { (Paint::Unknown, 1.0) } else { fill.as_ink() };
                let halo =
                    (shape.flag("stroked") != Some(false) || shape.child("shadow").is_some()).then_some(Paint::Unknown);
                let look = TextStyle { ink: Some(ink), opacity: Some(opacity), halo, ..TextStyle::default() };
                flow.aside(Aside::from(Origin::TextBox), |flow| flow.push_sign(text, &look, context.surface, None))?;
            }
            let layer = Layer { outline, placement, fill: if word_art.is_some() { Fill::Clear } else { fill } };
            let (frame, members) = (text_frame(shape, placement), members_to_unit(shape).then(placement));
            flow.shape(self.layers, vec![layer], frame, |flow| self.shapes(shape, Some(members), context, flow))?;
            flow.alt_text(&shape.attribute("alt").unwrap_or_default())
        })
    }

    pub(super) fn vml_fill(&self, shape: Node, part: &Part) -> Fill<'p> {
        let picture = |node: Node| Some(self.package.picture(part.target(node.relationship("id")?)?));
        if let Some(data) = shape.child("imagedata").filter(|data| data.relationship("id").is_some()) {
            let Some(picture) = picture(data) else { return Fill::Unknown };
            let (gain, clear) = (share(data, "gain").unwrap_or(1.0), data.keyword("chromakey").and_then(colour));
            let contrast = if gain > 1.0 { 1.0 - 1.0 / gain } else { gain - 1.0 };
            let brightness = 2.0 * share(data, "blacklevel").unwrap_or(0.0);
            let recolour = move |own: Rgba| match clear {
                Some(clear) if look_alike(clear, own.colour) => Rgba::CLEAR,
                _ => adjusted(own, brightness, contrast),
            };
            return Fill::Picture(PictureFill {
                crop: crop(data),
                recolour: Some(Rc::new(recolour)),
                ..PictureFill::stretched(picture)
            });
        }
        let own = shape.children().find(|child| child.name() == (Ns::Vml, "fill"));
        let get = |name| own?.keyword(name);
        if own.and_then(|own| own.flag("on")).or(shape.flag("filled")) == Some(false) {
            return Fill::Clear;
        }
        let Some(first) = get("color").or(shape.keyword("fillcolor")).map_or(Some(Rgb::WHITE), colour) else {
            return Fill::Unknown;
        };
        let opacity = |name| own.and_then(|own| share(own, name)).unwrap_or(1.0);
        // One that is derived from the first, as `fill darken(118)`, is taken for the first.
        let second = get("color2").map_or(Some(Rgb::WHITE), colour).unwrap_or(first);
        let (first, second) = (Rgba::new(first, opacity("opacity")), Rgba::new(second, opacity("opacity2")));
        match (get("type"), own.and_then(picture)) {
            (None | Some("solid"), _) => Fill::Solid(first),
            (Some("pattern"), _) => Fill::pattern(first, second, HATCHED_SHARE),
            (Some("frame"), Some(picture)) => Fill::Picture(PictureFill::stretched(picture)).faded(first.opacity),
            (Some("tile"), Some(picture)) => Fill::Picture(PictureFill::tiled(picture)).faded(first.opacity),
            (Some("frame" | "tile"), None) => Fill::Unknown,
            _ => Fill::any_of(&[first, second]),
        }
    }
}

/// Takes the space in which a group's members are placed to the unit square.
fn members_to_unit(group: Node) -> Matrix {
    let pair = |name, usual: f32| {
        let mut numbers = group.keyword(name).unwrap_or_default().split(',').map(|own| length(own, 1.0));
        [usual; 2].map(|usual| f64::from(numbers.next().flatten().unwrap_or(usual)))
    };
    let ([x, y], [width, height]) =
        (pair("coordorigin", 0.0), pair("coordsize", USUAL_GROUP_SIDE).map(|side| side.max(1.0)));
    Matrix([1.0 / width, 0.0, 0.0, 1.0 / height, -x / width, -y / height])
}
