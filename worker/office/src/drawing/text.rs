//! The paragraphs of a shape or a table's cell.

use docmoat_model::Result;
use docmoat_model::deck::{Body, Paragraph, Run};
use docmoat_model::prose::{Flow, LEVELS};
use docmoat_model::style::{Paint, Script, Size, Surface, TextStyle, Typeface};
use docmoat_model::xml::{Node, Ns};

use super::text_style::{RunStyle, either};
use super::{Canvas, ListStyle};
use crate::{compatibility, math};

/// The width of a usual letter, in ems.
const LETTER_WIDTH: f32 = 0.5;

impl<'c> Canvas<'c> {
    pub(super) fn body(&self, body: Node<'c>, style: &ListStyle) -> Result<Body<'c>> {
        let usual_ink = (Paint::or_unknown(self.palette.named("tx1")), 1.0);
        let mut paragraphs = Vec::new();
        for paragraph in body.children_named("p") {
            let properties = paragraph.child("pPr");
            let depth = properties.and_then(|own| own.number("lvl")).unwrap_or(0).min(LEVELS - 1);
            let mut level = style.levels[depth];
            if let Some(own) = properties {
                level.apply(own);
            }
            level.run.ink.get_or_insert(usual_ink);
            let mut runs = Vec::new();
            self.runs(paragraph, level.run, style.font_scale, &mut runs)?;
            let first = runs.first().map(|run| run.style);
            let first =
                first.unwrap_or_else(|| self.run(paragraph.child("endParaRPr"), level.run, style.font_scale).style);
            let mut format =
                level.format(if let Some(Size::Points(points)) = first.size { points } else { self.usual_points });
            if style.is_centred {
                format.alignment = 0.5;
            }
            paragraphs.push(Paragraph { format, bullet: level.bullet(), depth, runs });
        }
        Ok(Body { frame: style.frame, paragraphs })
    }

    fn runs(&self, parent: Node<'c>, inherited: RunStyle, scale: f32, runs: &mut Vec<Run<'c>>) -> Result {
        for node in parent.children() {
            match node.local_name() {
                "r" | "fld" | "br" => {
                    let run = self.run(node.child("rPr"), inherited, scale);
                    runs.push(match self.slide_number {
                        _ if node.local_name() == "br" => Run { text: "\n".into(), is_sign: true, ..run },
                        Some(number) if node.keyword("type") == Some("slidenum") => {
                            Run { text: number.to_string().into(), is_sign: true, ..run }
                        }
                        _ => Run { text: node.child("t").map(Node::text).unwrap_or_default(), ..run },
                    });
                }
                "m" => {
                    let surface = self.site.whole();
                    let equation = math::read(node, &mut |run, text| {
                        let properties = run.children().find(|child| child.name() == (Ns::Drawing, "rPr"));
                        let style = self.run(properties, inherited, scale).style;
                        Ok(surface.judge(text, &style).concealed)
                    })?;
                    let text = Some(equation.linear()).filter(|line| !line.is_empty()).unwrap_or_else(|| " ".into());
                    runs.push(Run { text: text.into(), math: Some(equation.into()), is_sign: true, ..Run::default() });
                }
                "AlternateContent" => {
                    if let Some(branch) = compatibility::branch(node) {
                        self.runs(branch, inherited, scale, runs)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A run without its text. `scale` is what fitting the text to its shape multiplies sizes by.
    pub(super) fn run(&self, properties: Option<Node>, mut look: RunStyle, scale: f32) -> Run<'c> {
        let mut run = Run::default();
        if let Some(own) = properties {
            look.apply(own, &self.painter());
            run.link = own.child("hlinkClick").and_then(|link| self.link_target(link));
        }
        let points = look.points.unwrap_or(self.usual_points) * scale;
        let ink = look.ink.map(|ink| look.halos.into_iter().flatten().fold(ink, either));
        run.tracking = look.tracking;
        run.rise = look.rise * points;
        run.style = TextStyle {
            struck: Some(look.is_struck),
            bold: Some(look.is_bold),
            italic: Some(look.is_italic),
            script: Some(Script::at(look.rise)),
            typeface: Typeface::with_symbols(look.typeface, look.symbols),
            ink: ink.map(|ink| ink.0),
            opacity: ink.map(|ink| ink.1),
            highlight: look.highlight,
            size: Some(Size::Points(points)),
            // Letters that are drawn one upon another are a blot.
            width: (look.tracking < 0.0).then(|| 1.0 + look.tracking / (LETTER_WIDTH * points)),
            ..run.style
        };
        run
    }

    /// Adds the text of a body that is not laid out to the paragraph at hand. Only a colour that it states is judged.
    pub(super) fn push_loose(&self, body: Node, surface: Surface, flow: &mut Flow) -> Result {
        for (index, paragraph) in body.children_named("p").enumerate() {
            let mut inherited = RunStyle::default();
            paragraph.at(&["pPr", "defRPr"]).into_iter().for_each(|own| inherited.apply(own, &self.painter()));
            if index > 0 {
                flow.push_sign("\n", &TextStyle::default(), surface, None)?;
            }
            for node in paragraph.children() {
                let text = match node.local_name() {
                    "br" => "\n".into(),
                    // A label's field holds the name of what it shows, such as `[VALUE]`.
                    "r" => node.child("t").map(Node::text).unwrap_or_default(),
                    _ => continue,
                };
                flow.push(&text, &self.run(node.child("rPr"), inherited, 1.0).style, surface, None)?;
            }
        }
        Ok(())
    }
}
