//! The content of a paragraph.

use std::borrow::Cow;

use docmoat_model::Result;
use docmoat_model::math::Math;
use docmoat_model::prose::Flow;
use docmoat_model::prose::pages::Break;
use docmoat_model::style::{TextStyle, Typeface};
use docmoat_model::xml::{Node, Ns};
use docmoat_protocol::LimitationCode;
use memchr::memchr;

use super::{Context, Docx, forms, vml};
use crate::drawing::names_equation;
use crate::{math, objects};

impl Docx<'_, '_> {
    pub(super) fn inlines(&mut self, parent: Node, context: &Context, flow: &mut Flow) -> Result {
        parent.children().try_for_each(|child| self.inline(child, context, flow))
    }

    pub(super) fn inline(&mut self, node: Node, context: &Context, flow: &mut Flow) -> Result {
        match node.name() {
            (Ns::Word, "r") => {
                let look = self.styles.run(node.child("rPr"), &context.look, self.palette);
                self.run(node, &look, context, flow)
            }
            (Ns::Word, "pPr") => Ok(()),
            (Ns::Word, "hyperlink") => {
                let address = self.canvas(context).link_target(node).map(|address| match node.attribute("anchor") {
                    Some(fragment) => format!("{address}#{fragment}"),
                    None => address.to_owned(),
                });
                flow.sink.job.expand(address.as_ref().map_or(0, String::len) as u64)?;
                self.inlines(node, &Context { link: address.as_deref(), ..*context }, flow)
            }
            (Ns::Word, "fldSimple") => {
                flow.fields().begin();
                flow.fields().take_instruction(&node.attribute("instr").unwrap_or_default());
                flow.fields().separate();
                self.inlines(node, context, flow)?;
                flow.end_field(&context.look, context.surface)
            }
            (Ns::Word, "subDoc") => flow.sink.limitation(LimitationCode::ExternalContentNotRead),
            (Ns::Math, _) => self.equation(node, context, flow),
            _ => match self.unwrap(node, context, flow)? {
                Some((content, context)) => self.inlines(content, &context, flow),
                None => Ok(()),
            },
        }
    }

    fn run(&mut self, run: Node, look: &TextStyle, context: &Context, flow: &mut Flow) -> Result {
        for node in run.children() {
            match node.local_name() {
                "rPr" => {}
                "t" | "delText" => self.push(&on_one_line(node.text()), look, context, flow)?,
                "tab" | "ptab" => self.push("\t", look, context, flow)?,
                "br" | "cr" => {
                    self.push("\n", look, context, flow)?;
                    match node.keyword("type") {
                        _ if look.is_hidden() || look.is_deleted => {}
                        Some("page") => flow.page_break(Break::Page),
                        Some("column") => flow.page_break(Break::Column),
                        _ => {}
                    }
                }
                "lastRenderedPageBreak" => flow.page_break(Break::Rendered),
                "noBreakHyphen" => self.push("-", &TextStyle { typeface: None, ..*look }, context, flow)?,
                "sym" | "symEx" => {
                    let sign =
                        node.keyword("char").and_then(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?));
                    let look = TextStyle { typeface: node.keyword("font").map(Typeface::named), ..*look };
                    self.push(&String::from_iter(sign), &look, context, flow)?;
                }
                "instrText" | "delInstrText" => _ = flow.take_instruction(&node.text(), look, context.surface),
                "fldChar" => match node.keyword("fldCharType") {
                    Some("begin") => {
                        flow.fields().begin();
                        flow.fields().set_form_value(node.child("ffData").and_then(forms::value));
                    }
                    Some("separate") => flow.fields().separate(),
                    Some(_) => flow.end_field(look, context.surface)?,
                    None => {}
                },
                "footnoteReference" | "endnoteReference" | "commentReference" => {
                    self.cite(node, run, look, context, flow)?
                }
                "object" | "pict" if let Some(math) = self.embedded_equation(node, context)? => {
                    objects::push_equation(&math, node.child("shape").map(vml::size), look, context.surface, flow)?
                }
                "drawing" | "pict" | "object" | "contentPart" => self.graphic(node, look, context, flow)?,
                "ruby" => self.inline(node, context, flow)?,
                _ => {
                    if let Some((content, context)) = self.unwrap(node, context, flow)? {
                        self.run(content, &look.over(&context.look.revisions()), &context, flow)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn push(&self, text: &str, look: &TextStyle, context: &Context, flow: &mut Flow) -> Result {
        flow.push(text, look, context.surface, context.link)
    }

    fn embedded_equation(&self, holder: Node, context: &Context) -> Result<Option<Math>> {
        let Some(object) = holder.child("OLEObject").or_else(|| holder.child("objectEmbed")) else { return Ok(None) };
        let file = self.canvas(context).object_file(object, names_equation)?;
        file.map_or(Ok(None), |file| objects::equation_in_file(&file, self.package.zip.job))
    }

    fn equation(&self, equation: Node, context: &Context, flow: &mut Flow) -> Result {
        let surface = flow.grounded(context.surface);
        let math = math::read(equation, &mut |run, text| {
            let properties = run.children().find(|child| child.name() == (Ns::Word, "rPr"));
            let look = self.styles.run(properties, &context.look, self.palette);
            Ok(surface.judge(text, &look).concealed)
        })?;
        let is_revised = equation.descendants().any(|node| matches!(node.name(), (Ns::Word, "ins" | "del")));
        flow.sink.limitation_if(LimitationCode::TrackedChangesAccepted, is_revised)?;
        flow.push_math(&math, &context.look.revisions(), context.surface)
    }
}

/// Only `w:br` breaks a line.
fn on_one_line(text: Cow<str>) -> Cow<str> {
    if memchr(b'\n', text.as_bytes()).is_some() { text.replace("\r\n", " ").replace('\n', " ").into() } else { text }
}
