//! Pictures, text boxes and objects in DrawingML.

use docmoat_model::Result;
use docmoat_model::geometry::{Bounds, Matrix};
use docmoat_model::prose::pages::{Float, Offset, Overflow, Position, Reference, TextFrame, Wrap};
use docmoat_model::prose::{Aside, Flow};
use docmoat_model::scene::{Fill, placement};
use docmoat_model::style::{Paint, TextStyle};
use docmoat_model::xml::{Node, Ns};
use docmoat_protocol::{LimitationCode, Origin};

use super::layout::length;
use super::{Context, Docx, look, vml};
use crate::compatibility;
use crate::drawing::{self, DrawingShape, EMU_IN_POINT, Painter, to_unit};

const UNITS_IN_DEGREE: f32 = 60_000.0;

fn emu(text: &str) -> Option<f32> {
    length(text, 1.0 / EMU_IN_POINT)
}

fn pair(node: Option<Node>, names: [&str; 2]) -> [f32; 2] {
    names.map(|name| node.and_then(|node| emu(node.keyword(name)?)).unwrap_or(0.0))
}

fn rectangle(frame: Node, offset: &str, extent: &str) -> Bounds {
    let ([left, top], [width, height]) =
        (pair(frame.child(offset), ["x", "y"]), pair(frame.child(extent), ["cx", "cy"]));
    Bounds { left, top, right: left + width, bottom: top + height }
}

/// From a `wp:inline` or a `wp:anchor`.
fn float(holder: Node) -> Float {
    let size = pair(holder.child("extent"), ["cx", "cy"]);
    if holder.local_name() == "inline" {
        return Float { size, ..Float::default() };
    }
    // The newer kinds of position come with a fallback in the older.
    let settings =
        || holder.children().flat_map(|own| own.child("Fallback").into_iter().flat_map(Node::children).chain([own]));
    let position = |(axis, name)| {
        if holder.flag("simplePos") == Some(true) {
            let offset: [f32; 2] = pair(holder.child("simplePos"), ["x", "y"]);
            return Position { from: Reference::Page, offset: Offset::Points(offset[axis]) };
        }
        let Some(own) = settings().find(|own| own.local_name() == name) else { return Position::default() };
        let from = match own.keyword("relativeFrom") {
            Some("page") => Reference::Page,
            Some("margin") => Reference::Margins,
            Some("character" | "line") => Reference::Character,
            Some("leftMargin" | "topMargin" | "insideMargin") => Reference::StartMargin,
            Some("rightMargin" | "bottomMargin" | "outsideMargin") => Reference::EndMargin,
            _ => Reference::Text,
        };
        let aligned = own.child("align").and_then(|name| Offset::named(name.text().trim()));
        let offset = own.descendant("posOffset").and_then(|offset| emu(&offset.text())).map(Offset::Points);
        Position { from, offset: aligned.or(offset).unwrap_or_default() }
    };
    let [across, down] = [(0usize, "positionH"), (1, "positionV")].map(position);
    let is_wrapped = settings().any(|own| own.local_name().starts_with("wrap") && own.local_name() != "wrapNone");
    Float {
        size,
        across,
        down,
        wrap: if is_wrapped { Wrap::Around } else { Wrap::Through },
        is_behind_text: holder.flag("behindDoc") == Some(true),
        z_index: holder.number("relativeHeight").unwrap_or(0),
        ..Float::default()
    }
}

fn text_frame(shape: Node, placement: Matrix) -> Option<TextFrame> {
    let (text, body) = (shape.child("txbx")?, shape.child("bodyPr"));
    let (get, has) = (|name| body?.keyword(name), |name| body.is_some_and(|body| body.child(name).is_some()));
    let overflow = match text.keyword("id") {
        _ if has("spAutoFit") || body.is_none() => Overflow::GrowsShape,
        // Only a box that goes on in another has a number.
        Some(_) => Overflow::Shows,
        None => Overflow::CutOff,
    };
    let insets = ["lIns", "tIns", "rIns", "bIns"].map(|name| emu(get(name)?));
    let is_warped =
        body.and_then(|body| body.child("prstTxWarp")?.keyword("prst")).is_some_and(|it| it != "textNoShape");
    Some(TextFrame {
        insets: std::array::from_fn(|side| insets[side].unwrap_or(TextFrame::USUAL_INSETS[side])),
        wraps: get("wrap") != Some("none"),
        ..TextFrame::filling(placement, overflow, is_warped || get("vert").is_some_and(|way| way != "horz"))
    })
}

impl<'p> Docx<'_, 'p> {
    /// Writes a `w:drawing`, `w:pict` or `w:object` in a run that looks like `look`.
    pub(super) fn graphic(&mut self, node: Node, look: &TextStyle, outer: &Context, flow: &mut Flow) -> Result {
        let has_shape = node.children().any(|child| child.name() == (Ns::Vml, "shape"));
        let object = node.child("OLEObject").or_else(|| node.child("objectEmbed")).filter(|_| has_shape);
        let context = Context { look: look.revisions(), object, ..Context::new(outer.part) };
        flow.aside(Aside::hanging_on(look, outer.surface), |flow| self.shape(node, None, &context, flow))
    }

    /// Within a drawing, `space` takes the places of the children to it.
    pub(super) fn shapes(&mut self, parent: Node, space: Option<Matrix>, context: &Context, flow: &mut Flow) -> Result {
        parent.children().try_for_each(|child| self.shape(child, space, context, flow))
    }

    fn shape(&mut self, node: Node, space: Option<Matrix>, context: &Context, flow: &mut Flow) -> Result {
        match node.name() {
            (_, "drawing" | "pict" | "object" | "graphic" | "graphicData" | "graphicFrame" | "txbx" | "textbox") => {
                self.shapes(node, space, context, flow)
            }
            (_, "inline" | "anchor") => self.drawing(node, context, flow),
            (_, "wsp" | "wgp" | "grpSp" | "wpc" | "pic") => self.member(node, None, space, context, flow),
            (_, "txbxContent") => flow.aside(Aside::from(Origin::TextBox), |flow| self.blocks(node, context, flow)),
            (_, "contentPart") | (Ns::Vml, "imagedata") if let Some(id) = node.relationship("id") => {
                flow.picture(|| self.package.artwork(context.part.target(id), vml::crop(node)))
            }
            (_, "objectLink" | "control" | "movie") => flow.sink.limitation(LimitationCode::ObjectsNotRead),
            (_, "OLEObject" | "objectEmbed") if context.object.is_some_and(|own| own.id() == node.id()) => Ok(()),
            (_, "OLEObject" | "objectEmbed") => self.canvas(context).object(node, None, flow),
            (_, "chart" | "relIds" | "lockedCanvas") => self.canvas(context).graphic_content(node, flow),
            (_, "AlternateContent") => {
                compatibility::branch(node).map_or(Ok(()), |branch| self.shapes(branch, space, context, flow))
            }
            (Ns::Vml, "shapetype" | "textpath" | "fill" | "stroke" | "path" | "shadow" | "imagedata") => Ok(()),
            (Ns::Vml, _) => self.vml_shape(node, space, context, flow),
            _ => Ok(()),
        }
    }

    fn drawing(&mut self, holder: Node, context: &Context, flow: &mut Flow) -> Result {
        let (float, properties) = (float(holder), holder.child("docPr"));
        flow.aside(Aside::concealed_if(properties.and_then(|own| own.flag("hidden")) == Some(true)), |flow| {
            flow.float(float, |flow| {
                let data = holder.children_named("graphic").flat_map(Node::children).flat_map(Node::children);
                data.into_iter().try_for_each(|content| match content.local_name() {
                    "wsp" | "wgp" | "wpc" | "pic" => self.member(content, Some(float.size), None, context, flow),
                    _ => self.shape(content, None, context, flow),
                })
            })?;
            properties.map_or(Ok(()), |own| drawing::describe(own, flow))
        })
    }

    /// Writes a shape, picture, group or canvas. The outermost has the drawing's `size`.
    fn member(
        &mut self,
        shape: Node,
        size: Option<[f32; 2]>,
        space: Option<Matrix>,
        outer: &Context,
        flow: &mut Flow,
    ) -> Result {
        let frame = shape.child("spPr").or_else(|| shape.child("grpSpPr")).and_then(|own| own.child("xfrm"));
        let bounds = size.map(Bounds::of_size).or(frame.map(|own| rectangle(own, "off", "ext"))).unwrap_or_default();
        let degrees = frame.and_then(|own| own.number("rot")).unwrap_or(0.0) / UNITS_IN_DEGREE;
        let flips = ["flipH", "flipV"].map(|name| frame.and_then(|own| own.flag(name)) == Some(true));
        let placement = placement(bounds, degrees, flips).then(space.unwrap_or(Matrix::IDENTITY));
        let members =
            frame.and_then(|own| to_unit(rectangle(own, "chOff", "chExt"))).map(|inner| inner.then(placement));
        let painter =
            Painter { package: self.package, part: outer.part, palette: self.palette, theme: Some(self.theme) };
        let fill = painter.fill_of(&DrawingShape { group_fill: outer.group_fill, ..DrawingShape::lone(shape) });
        let fill = fill.or_else(|| painter.fill_in(shape.child("bg")?)).unwrap_or_default();
        let layers = painter.layers(shape, Some(placement), fill);
        let group_fill = shape.child("grpSpPr").filter(|own| painter.fill_in(*own).is_some()).or(outer.group_fill);
        let ink = shape.at(&["style", "fontRef"]).and_then(|font| self.palette.colour_in(font, None));
        let look = TextStyle { ink: ink.map(|ink| Paint::Colour(ink.colour)), ..outer.look };
        let context = Context { look, group_fill, ..*outer };
        let properties = shape.child("cNvPr");
        flow.aside(Aside::concealed_if(properties.and_then(|own| own.flag("hidden")) == Some(true)), |flow| {
            flow.framed(Some(placement.size()).filter(|size| *size != [0.0; 2]), |flow| {
                self.canvas(outer).picture_of(shape, flow)
            })?;
            let frame = text_frame(shape, placement);
            flow.shape(self.layers, layers, frame, |flow| self.shapes(shape, members.or(space), &context, flow))?;
            properties.map_or(Ok(()), |own| drawing::describe(own, flow))
        })
    }

    /// The fill of a `w:background`.
    pub(super) fn background(&self, page: Node) -> Fill<'p> {
        match page.child("background").filter(|shape| shape.child("fill").is_some()) {
            Some(shape) => self.vml_fill(shape, &self.package.main),
            None => look::colour(page, "color", "themeColor", self.palette).into(),
        }
    }
}
