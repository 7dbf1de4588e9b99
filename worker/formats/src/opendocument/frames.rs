//! Frames and shapes: text boxes, pictures, form controls and what holds an object.

use docmoat_model::math::Math;
use docmoat_model::prose::{Aside, Flow, Role};
use docmoat_model::style::{Paint, Surface};
use docmoat_model::xml::Node;
use docmoat_model::{Artwork, Result};
use docmoat_protocol::{LimitationCode, Origin};

use super::properties::points;
use super::shapes::Painter;
use super::walk::{Context, Walk};

pub fn is_shape(name: &str) -> bool {
    matches!(name, "frame" | "g" | "custom-shape" | "control" | "rect" | "ellipse" | "circle" | "line" | "connector")
        || matches!(name, "polygon" | "polyline" | "regular-polygon" | "path" | "caption" | "measure")
}

/// What a frame shows. Its later children are stand-ins for programs that cannot show the first.
pub fn framed(frame: Node<'_>) -> Option<Node<'_>> {
    let is_content = |own: &Node| {
        matches!(
            own.local_name(),
            "text-box" | "table" | "image" | "object" | "object-ole" | "plugin" | "applet" | "floating-frame"
        )
    };
    frame.children().find(is_content)
}

impl Walk<'_> {
    /// Writes a shape that is not on a slide, with its text as a box. An equation joins the paragraph at hand.
    pub fn boxed_shape(&mut self, shape: Node, outer: &Context, flow: &mut Flow) -> Result {
        if self.pages.is_some() {
            return self.floating_shape(shape, outer, flow);
        }
        // A shape without a fill may lie over anything.
        let context = outer.apart(Surface { backdrop: Paint::Unknown, ..outer.surface });
        let concealed = outer.surface.hides(&outer.style) || self.styles.hides(shape);
        let mut equation = None;
        flow.aside(Aside::concealed_if(concealed), |flow| {
            if shape.local_name() == "g" {
                self.blocks(shape, &context, flow)?;
            } else {
                equation = self.shape_content(shape, Aside::from(Origin::TextBox), &context, flow)?;
            }
            describe(shape, flow)
        })?;
        let style = self.changes.mark(outer.style).placing();
        equation.map_or(Ok(()), |equation| flow.push_math(&equation, &style, outer.surface.hidden_if(concealed)))
    }

    /// Writes what a shape shows, its text within `aside`. An equation is given back instead.
    pub fn shape_content(
        &mut self,
        shape: Node,
        aside: Aside,
        outer: &Context,
        flow: &mut Flow,
    ) -> Result<Option<Math>> {
        let style = self.styles.of_shape(outer.scope, shape);
        let list_style = style.list.as_deref().and_then(|name| self.styles.list(outer.scope, name));
        // In a text document, a shape's fill lies on the page with all the others.
        let own = |fill| if self.pages.is_some() { None } else { fill };
        let (fill, unknown) = (own(style.fill.paint()), own(Some(Paint::Unknown)));
        let mut context =
            Context { style: style.text.over(&outer.style.revisions()), list_style, ..outer.filled(fill) };
        if style.fill.is_picture() {
            flow.picture(|| Painter::new(self.package, self.styles).artwork(style))?;
        }
        let content = if shape.local_name() == "frame" { framed(shape) } else { Some(shape) };
        let Some(content) = content else { return Ok(None) };
        match content.local_name() {
            "object" | "object-ole" => return self.object(content, shape, flow),
            "plugin" | "applet" => flow.sink.limitation(LimitationCode::ObjectsNotRead)?,
            "floating-frame" => flow.sink.limitation(LimitationCode::ExternalContentNotRead)?,
            "image" => {
                if content.attribute("href").is_some_and(|address| address.contains(':') || address.starts_with("../"))
                {
                    flow.sink.limitation(LimitationCode::ExternalContentNotRead)?;
                }
                // A drawing comes with a bitmap of it for other programs.
                let image = shape.children_named("image").last().unwrap_or(content);
                let size = shape.keyword("width").and_then(points).zip(shape.keyword("height").and_then(points));
                let insets = style.settings.get("clip").and_then(insets).unwrap_or_default();
                flow.framed(size.map(Into::into), |flow| {
                    flow.picture(|| Artwork::trimmed(self.package.picture(image), insets))
                })?;
                context = context.filled(unknown);
            }
            "table" => {
                // A template, which is not worked out, may colour the cells.
                let context = Context { style: outer.style.revisions(), ..context.filled(unknown) };
                return flow.aside(aside, |flow| self.table(content, &context, flow)).map(|()| None);
            }
            "control" => {
                let text = content.keyword("control").and_then(|id| self.controls.remove(id)).unwrap_or_default();
                return flow.aside(aside, |flow| flow.text(Role::Text, &text)).map(|()| None);
            }
            "text-box" => {}
            _ => flow.drawing(),
        }
        flow.aside(aside, |flow| self.blocks(content, &context, flow)).map(|()| None)
    }
}

/// Writes a shape's alternative text.
pub fn describe(shape: Node, flow: &mut Flow) -> Result {
    let [title, description] = ["title", "desc"].map(|name| shape.child(name).map(Node::text).unwrap_or_default());
    flow.describe(&title, &description)
}

/// A form control's id, and what it shows.
pub fn control_text(control: Node) -> Option<(String, String)> {
    let get = |name| control.attribute(name);
    let state = match control.local_name() {
        "password" | "hidden" => return None,
        "checkbox" => Some(get("current-state").or(get("state")).as_deref() == Some("checked")),
        "radio" => Some(control.flag("current-selected").or(control.flag("selected")) == Some(true)),
        _ => None,
    };
    let chosen =
        || control.children_named("option").find(|own| own.flag("current-selected") == Some(true))?.attribute("label");
    let text = match state {
        Some(is_on) => format!("{} {}", if is_on { '☒' } else { '☐' }, get("label").unwrap_or_default()),
        None => get("current-value").or(get("label")).or_else(chosen).or(get("value"))?.into_owned(),
    };
    Some((control.keyword("id")?.into(), text))
}

/// In points, from `rect(top, right, bottom, left)`.
fn insets(clip: &str) -> Option<[f32; 4]> {
    let lengths = clip.trim().strip_prefix("rect(")?.split([',', ' ', ')']).filter(|length| !length.is_empty());
    lengths.map(|length| points(length).unwrap_or(0.0)).collect::<Vec<_>>().try_into().ok()
}
