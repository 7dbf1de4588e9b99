//! The content of a paragraph, and the notes and comments that hang on it.

use std::borrow::Cow;

use docmoat_model::prose::pages::Break;
use docmoat_model::prose::{Aside, Flow, NoteKind, NoteMark};
use docmoat_model::style::{Paint, Surface};
use docmoat_model::xml::{Node, Piece};
use docmoat_model::{Result, deck};
use docmoat_protocol::LimitationCode;

use super::blocks::is_hidden_by_condition;
use super::frames;
use super::styles::Family;
use super::walk::{Context, Walk};

/// More blanks than fill a line say no more than a line of them.
const LONGEST_GAP: usize = 200;

impl Walk<'_> {
    pub fn inlines(&mut self, parent: Node, context: &Context, flow: &mut Flow) -> Result {
        parent.pieces().enumerate().try_for_each(|(index, piece)| match piece {
            Piece::Text(text) if let Some(parts) = self.parts.get(&(parent.id(), index)) => {
                parts.iter().try_for_each(|(bytes, surface)| {
                    let part = text.get(bytes.clone()).unwrap_or_default();
                    let part = collapsed(part.into(), flow.paragraph().unwrap_or_default());
                    flow.push(&part, &context.style, surface.hidden_if(context.surface.is_hidden), context.link)
                })
            }
            Piece::Text(text) => {
                let text = collapsed(text, flow.paragraph().unwrap_or_default());
                flow.push(&text, &self.changes.mark(context.style), context.surface, context.link)
            }
            Piece::Element(node) => self.inline(node, context, flow),
        })
    }

    fn inline(&mut self, node: Node, context: &Context, flow: &mut Flow) -> Result {
        let style = self.changes.mark(context.style);
        let text: Cow<str> = match (node.local_name(), context.slide) {
            ("span", _) => {
                let own =
                    node.keyword("style-name").and_then(|name| self.styles.find(context.scope, Family::Text, name));
                return self.inlines(node, &own.map_or(*context, |own| context.styled(&own.text)), flow);
            }
            ("a", _) => {
                let target = node.attribute("href").filter(|target| !target.starts_with('#'));
                return self.inlines(node, &Context { link: target.as_deref(), ..*context }, flow);
            }
            ("change-start" | "change-end" | "change", _) => return self.changes.follow(node, flow),
            ("soft-page-break", _) => {
                flow.page_break(Break::Rendered);
                return Ok(());
            }
            ("number" | "event-listeners", _) => return Ok(()),
            // What the list of changes holds is read before the body, where nothing can hang on it.
            (name, _)
                if (matches!(name, "note" | "annotation") || frames::is_shape(name))
                    && (context.style.is_deleted || !flow.keeps(&style)?) =>
            {
                return Ok(());
            }
            ("note", _) => return self.note(node, &Context { style, ..*context }, flow),
            ("annotation", _) => return self.comment(node, context, flow),
            (name, _) if frames::is_shape(name) => return self.boxed_shape(node, context, flow),
            ("script", _) => return flow.sink.limitation(LimitationCode::ScriptsNotRead),
            ("fieldmark", _) => checkbox(node).into(),
            ("page-number", Some(slide)) => slide.number.to_string().into(),
            ("header", Some(slide)) => slide.texts[0].into(),
            ("footer", Some(slide)) => slide.texts[1].into(),
            ("date-time", Some(slide)) => slide.texts[2].into(),
            _ if let Some(blanks) = blanks(node) => blanks,
            // A field holds the text that it last showed.
            _ => {
                let is_hidden = node.flag("is-hidden") == Some(true)
                    || (node.local_name() == "hidden-text" && is_hidden_by_condition(node))
                    || node.keyword("display") == Some("none");
                return self.inlines(node, &context.hidden_if(is_hidden), flow);
            }
        };
        // A slide's fields repeat text that is stored once.
        self.package.job.expand(text.len() as u64)?;
        flow.push_sign(&text, &style, context.surface, context.link)
    }

    fn note(&mut self, note: Node, context: &Context, flow: &mut Flow) -> Result {
        let kind = if note.keyword("note-class") == Some("endnote") { NoteKind::Endnote } else { NoteKind::Footnote };
        let label = note.child("note-citation").map(Node::text).unwrap_or_default();
        let aside = self.notes.cite(kind, NoteMark::Stored(label.trim()), &context.style, context.surface, flow)?;
        let context =
            Context { style: context.style.revisions(), ..Context::new(context.scope, Surface::of(Paint::Clear)) };
        flow.aside(aside, |flow| note.child("note-body").map_or(Ok(()), |body| self.blocks(body, &context, flow)))
    }

    pub fn comment(&mut self, comment: Node, context: &Context, flow: &mut Flow) -> Result {
        let author = comment.child("creator").map(Node::text);
        let aside = match context.slide {
            Some(_) => Aside { concealed: context.surface.is_hidden, ..deck::comment(author.as_deref()) },
            None => self.notes.comment_here(author.as_deref(), context.surface, flow),
        };
        let surface = if self.pages.is_some() { Surface::of(Paint::Clear) } else { Surface::PANE };
        flow.aside(aside, |flow| self.blocks(comment, &context.apart(surface), flow))
    }
}

/// What an element stands for, if that is white space or nothing.
pub fn blanks(element: Node) -> Option<Cow<'static, str>> {
    Some(match element.local_name() {
        "s" => " ".repeat(element.number("c").unwrap_or(1).min(LONGEST_GAP)).into(),
        "tab" => "\t".into(),
        "line-break" => "\n".into(),
        "ruby-text" => "".into(),
        _ => return None,
    })
}

/// Character data as it looks after the text `before`. Blanks in it count once, as `text:s` stands for more.
fn collapsed<'t>(text: Cow<'t, str>, before: &str) -> Cow<'t, str> {
    if !(text.contains(['\n', '\r', '\t']) || text.contains("  ") || (text.starts_with(' ') && before.ends_with(' '))) {
        return text;
    }
    let mut collapsed = String::with_capacity(text.len());
    for character in text.chars().map(|own| if own.is_ascii_whitespace() { ' ' } else { own }) {
        if character != ' ' || !(if collapsed.is_empty() { before } else { &collapsed }).ends_with(' ') {
            collapsed.push(character);
        }
    }
    collapsed.into()
}

/// The sign for one of Word's form fields, as LibreOffice keeps them.
fn checkbox(field: Node) -> &'static str {
    let is_checked =
        |setting: Node| setting.keyword("name") == Some("Checkbox_Checked") && setting.flag("value") == Some(true);
    match field.keyword("type").is_some_and(|kind| kind.ends_with("FORMCHECKBOX")) {
        true if field.children().any(is_checked) => "☒",
        true => "☐",
        false => "",
    }
}
