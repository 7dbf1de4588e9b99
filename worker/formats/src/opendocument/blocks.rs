//! Paragraphs, headings, lists and the sections that they come in.

use docmoat_model::Result;
use docmoat_model::prose::pages::Break;
use docmoat_model::prose::{Aside, Flow, Label, Role};
use docmoat_model::style::TextStyle;
use docmoat_model::xml::{Node, Xml};
use docmoat_protocol::LimitationCode;

use super::frames;
use super::lists::ListStyle;
use super::styles::Family;
use super::walk::{Context, Walk};

/// The place of the list item whose first paragraph this is.
#[derive(Clone, Copy)]
struct Item<'i> {
    counters: usize,
    depth: usize,
    style: Option<&'i ListStyle>,
}

/// Whether an element only groups blocks: a section, an index, or a part of a header.
fn is_wrapper(name: &str) -> bool {
    matches!(name, "section" | "index-body" | "index-title" | "table-of-content" | "bibliography")
        || name.ends_with("-index")
        || name.starts_with("region-")
}

/// The file may store the outcome. Writer works it out again, and a condition with no variables always comes out the same.
pub fn is_hidden_by_condition(element: Node) -> bool {
    let condition =
        element.attribute("condition").unwrap_or_default().to_ascii_lowercase().replace([' ', '(', ')'], "");
    let condition = condition.rsplit(':').next().unwrap_or_default();
    let number = |term: &str| {
        if term == "true" {
            Some(1.0)
        } else if term == "false" {
            Some(0.0)
        } else {
            term.parse::<f64>().ok()
        }
    };
    let compared = |signs: &[&str], holds: fn(&f64, &f64) -> bool| {
        let mut sides = signs.iter().filter_map(|sign| condition.split_once(sign));
        sides.any(|(left, right)| {
            if left == right {
                holds(&0.0, &0.0)
            } else {
                number(left).zip(number(right)).is_some_and(|it| holds(&it.0, &it.1))
            }
        })
    };
    element.flag("is-hidden") == Some(true)
        || number(condition).is_some_and(|value| value != 0.0)
        || compared(&["==", "eq"], f64::eq)
        || compared(&["!=", "neq"], f64::ne)
        || compared(&["<"], f64::lt)
        || compared(&[">"], f64::gt)
}

impl<'r> Walk<'r> {
    /// Reads the children of the current element, holding one paragraph, list or row at a time.
    pub fn stream_blocks(&mut self, xml: &mut Xml, context: &Context, flow: &mut Flow) -> Result {
        let parent = xml.scope();
        while let Some(child) = xml.child(parent)? {
            match child.local_name() {
                "table" => self.stream_table(xml, context, flow)?,
                name if is_wrapper(name) => {
                    let context = self.within_section(child, context);
                    self.stream_blocks(xml, &context, flow)?;
                }
                _ => self.block(xml.tree()?, context, flow)?,
            }
        }
        Ok(())
    }

    pub fn blocks(&mut self, parent: Node, context: &Context, flow: &mut Flow) -> Result {
        parent.children().try_for_each(|child| self.block(child, context, flow))
    }

    pub fn block(&mut self, node: Node, context: &Context, flow: &mut Flow) -> Result {
        match node.local_name() {
            "p" | "h" => self.paragraph(node, None, context, flow),
            "list" | "numbered-paragraph" => {
                let depth = node.number("level").unwrap_or(1usize).saturating_sub(1);
                let place = Item { counters: self.lists.open(node), depth, style: None };
                self.list(node, place, context, flow)
            }
            "table" => self.table(node, context, flow),
            "tracked-changes" => self.tracked_changes(node, context, flow),
            "change-start" | "change-end" | "change" => self.changes.follow(node, flow).and_then(|()| flow.settle()),
            "forms" => {
                self.controls.extend(node.descendants().filter_map(frames::control_text));
                Ok(())
            }
            "section-source" if !self.package.has(node.keyword("href").unwrap_or_default()) => {
                flow.sink.limitation(LimitationCode::ExternalContentNotRead)
            }
            "soft-page-break" => {
                flow.page_break(Break::Rendered);
                Ok(())
            }
            "a" => self.blocks(node, context, flow),
            name if is_wrapper(name) => self.blocks(node, &self.within_section(node, context), flow),
            name if frames::is_shape(name) => {
                flow.aside(Aside::default(), |flow| self.boxed_shape(node, context, flow))
            }
            _ => Ok(()),
        }
    }

    fn within_section<'c>(&self, section: Node, context: &Context<'c>) -> Context<'c> {
        let is_hidden = section.keyword("display") == Some("none")
            || (section.keyword("display") == Some("condition") && is_hidden_by_condition(section))
            || section.flag("is-hidden") == Some(true);
        context
            .filled(self.styles.of_element(context.scope, Family::Section, section).fill.paint())
            .hidden_if(is_hidden)
    }

    fn list(&mut self, list: Node, mut place: Item<'r>, context: &Context, flow: &mut Flow) -> Result {
        let styles = self.styles;
        let named = |node: Node, attribute| node.keyword(attribute).and_then(|name| styles.list(context.scope, name));
        place.style = named(list, "style-name").or(place.style);
        let items = if list.local_name() == "numbered-paragraph" { vec![list] } else { list.children().collect() };
        for item in items {
            if let Some(start) = item.number("start-value") {
                self.lists.counters[place.counters].restart(place.depth, start);
            }
            let own = Item { style: named(item, "style-override").or(place.style), ..place };
            let mut unlabelled = (item.local_name() != "list-header").then_some(own);
            for child in item.children() {
                match child.local_name() {
                    "p" | "h" => self.paragraph(child, unlabelled.take(), context, flow)?,
                    "list" => {
                        self.list(child, Item { depth: place.depth.saturating_add(1), ..place }, context, flow)?
                    }
                    _ => self.block(child, context, flow)?,
                }
            }
        }
        Ok(())
    }

    /// A shape's text has the shape's style where a page's has the default one.
    pub fn within_paragraph<'c>(&self, paragraph: Node, outer: &Context<'c>) -> Context<'c> {
        let style = match outer.slide {
            Some(_) => {
                paragraph.keyword("style-name").and_then(|name| self.styles.find(outer.scope, Family::Paragraph, name))
            }
            None => Some(self.styles.of_element(outer.scope, Family::Paragraph, paragraph)),
        };
        let hides_it = |field: Node| field.local_name() == "hidden-paragraph" && is_hidden_by_condition(field);
        let context = outer.hidden_if(paragraph.children().any(hides_it));
        style.map_or(context, |style| context.filled(self.backdrop(style)).styled(&style.text))
    }

    fn paragraph(&mut self, paragraph: Node, item: Option<Item>, outer: &Context, flow: &mut Flow) -> Result {
        let styles = self.styles;
        let style = styles.of_element(outer.scope, Family::Paragraph, paragraph);
        let context = self.within_paragraph(paragraph, outer);
        self.turn_to(style.master_page.as_deref(), flow);
        let level = (paragraph.local_name() == "h").then(|| paragraph.number("outline-level").unwrap_or(1u8).max(1));
        let role = level.map(Role::Heading).or(style.role).unwrap_or(outer.role);
        flow.open_paragraph();
        self.inlines(paragraph, &context, flow)?;

        // On a slide, a bullet has the look of the words after it, and there is none without them.
        let (mark, may_have_label) = match outer.slide {
            Some(_) => (TextStyle::default(), flow.paragraph().is_some_and(|text| !text.trim().is_empty())),
            None => (context.style, true),
        };
        let label = match (item, level, &styles.outline) {
            _ if !may_have_label || !Label::is_due(&context.style, context.surface) => None,
            (Some(item), ..) => {
                let by_paragraph = || styles.list(outer.scope, style.list.as_deref()?);
                let list = item.style.or_else(by_paragraph).or(outer.list_style);
                list.map(|list| list.next(item.depth, &mut self.lists.counters[item.counters]))
            }
            (None, Some(level), Some((name, outline)))
                if style.list.as_deref().is_none_or(|own| own == name)
                    && paragraph.flag("is-list-header") != Some(true) =>
            {
                if paragraph.flag("restart-numbering") == Some(true) {
                    self.headings.restart(usize::from(level - 1), paragraph.number("start-value").unwrap_or(1));
                }
                Some(outline.next(usize::from(level - 1), &mut self.headings))
            }
            _ => None,
        };
        let label = label.map(|text| Label::plain(text, item.map_or(0, |item| item.depth)));
        flow.lay_out_paragraph(&style.layout.paragraph, None);
        flow.end_paragraph(role, label, &mark, context.surface)?;
        if style.layout.ends_page == Some(true) {
            flow.page_break(Break::Page);
        }
        Ok(())
    }
}
