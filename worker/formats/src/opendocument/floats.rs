//! The frames and shapes of a text document, placed on its pages.

use docmoat_model::Result;
use docmoat_model::geometry::{Bounds, Matrix};
use docmoat_model::math::Math;
use docmoat_model::prose::pages::{Overflow, TextFrame};
use docmoat_model::prose::{Aside, Flow};
use docmoat_model::scene;
use docmoat_model::style::{Paint, Surface};
use docmoat_model::xml::Node;
use docmoat_protocol::Origin;

use super::frames::{describe, framed, is_shape};
use super::properties::points;
use super::shapes::place;
use super::walk::{Context, Walk};

const UNIT_SQUARE: [f64; 4] = [0.0, 0.0, 1.0, 1.0];
/// In points: what a few words take, for a frame that is as large as its text.
const LEAST_SIZE: [f32; 2] = [144.0, 14.0];

/// A frame that grows with its text may have only a least size.
fn placement(shape: Node) -> Matrix {
    let length = |node: Node, name| points(node.keyword(name)?);
    let is_sized = length(shape, "width").and(length(shape, "height")).is_some();
    let text = shape.child("text-box");
    if (is_sized || text.is_none())
        && let Some(placed) = place(shape)
    {
        return placed;
    }
    let side =
        |name, least, usual: f32| length(shape, name).or(text.map(|own| length(own, least).unwrap_or(0.0).max(usual)));
    let [left, top] = ["x", "y"].map(|name| length(shape, name).unwrap_or(0.0));
    let right = left + side("width", "min-width", LEAST_SIZE[0]).unwrap_or(0.0);
    let bottom = top + side("height", "min-height", LEAST_SIZE[1]).unwrap_or(0.0);
    scene::placement(Bounds { left, top, right, bottom }, 0.0, [false; 2])
}

impl Walk<'_> {
    /// Writes a shape with its text as a box. An equation joins the paragraph at hand.
    pub fn floating_shape(&mut self, shape: Node, outer: &Context, flow: &mut Flow) -> Result {
        let members = shape.descendants().take(if shape.local_name() == "g" { usize::MAX } else { 0 });
        let placed = members.chain([shape]).filter(|own| is_shape(own.local_name()) && own.local_name() != "g");
        let bounds = Bounds::around(placed.map(|own| placement(own).bounds(UNIT_SQUARE)));
        let layout = &self.styles.of_shape(outer.scope, shape).layout;
        let float = layout.float(shape, [bounds.left, bounds.top], [bounds.width(), bounds.height()]);
        let corner = Matrix::IDENTITY.moved((-bounds.left).into(), (-bounds.top).into());
        let (context, is_hidden) = (outer.apart(Surface::of(Paint::Clear)), outer.surface.hides(&outer.style));
        let mut equation = None;
        flow.aside(Aside::concealed_if(is_hidden), |flow| {
            flow.float(float, |flow| self.member(shape, corner, &context, flow).map(|own| equation = own))
        })?;
        let (style, surface) =
            (self.changes.mark(outer.style).placing(), outer.surface.hidden_if(self.styles.hides(shape)));
        equation.map_or(Ok(()), |equation| flow.push_math(&equation, &style, surface))
    }

    /// `corner` takes the shape's own coordinates to those of its drawing.
    fn member(&mut self, shape: Node, corner: Matrix, context: &Context, flow: &mut Flow) -> Result<Option<Math>> {
        let Some((layers, painter)) = self.pages.as_ref().map(|pages| (pages.layers.clone(), pages.painter)) else {
            return Ok(None);
        };
        let mut equation = None;
        flow.aside(Aside::concealed_if(self.styles.hides(shape)), |flow| {
            if matches!(shape.local_name(), "g" | "a") {
                for child in shape.children().filter(|own| is_shape(own.local_name()) || own.local_name() == "a") {
                    if let Some(own) = self.member(child, corner, context, flow)? {
                        flow.push_math(&own, &context.style.placing(), context.surface)?;
                        flow.settle()?;
                    }
                }
            } else {
                let placement = placement(shape).then(corner);
                let own = painter.layers(shape, context.scope, flow.is_survey().then_some(placement));
                flow.shape(&layers, own, self.text_frame(shape, placement, context), |flow| {
                    self.shape_content(shape, Aside::from(Origin::TextBox), context, flow).map(|own| equation = own)
                })?;
            }
            describe(shape, flow)
        })?;
        Ok(equation)
    }

    fn text_frame(&self, shape: Node, placement: Matrix, context: &Context) -> Option<TextFrame> {
        let content = if shape.local_name() == "frame" { framed(shape)? } else { shape };
        if content.local_name() == "object" || content.text().trim().is_empty() && content.descendant("frame").is_none()
        {
            return None;
        }
        let layout = &self.styles.of_shape(context.scope, shape).layout;
        let is_frame = content.local_name() == "text-box";
        let has_height = shape.keyword("height").is_some() && content.keyword("min-height").is_none();
        let overflow = match layout.grows {
            Some(true) => Overflow::GrowsShape,
            _ if is_frame && !has_height => Overflow::GrowsShape,
            // Only Writer's own frames cut their text off. It writes no such setting for those.
            None if is_frame && content.keyword("chain-next-name").is_none() => Overflow::CutOff,
            _ => Overflow::Shows,
        };
        // A shape's text may be placed anywhere in it, and a frame may be as wide as its text.
        let is_loose = !is_frame || shape.keyword("width").is_none() || layout.is_turned == Some(true);
        Some(TextFrame {
            insets: layout.padding.map(Option::unwrap_or_default),
            ..TextFrame::filling(placement, overflow, is_loose)
        })
    }
}
