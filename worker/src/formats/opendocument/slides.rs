//! Presentations: each slide's shapes in reading order, its master's text, its notes and its comments.

use docmoat_protocol::{Anchor, BlockKind, Format, Origin, Section, SectionKind};
use rustc_hash::FxHashMap;

use super::look::points;
use super::package::{Package, Part};
use super::reader::{Context, Reader, SlideFields};
use super::styles::{Family, Scope, Style, Styles, WHITE};
use super::{enter_body, frames};
use crate::flow::{Aside, Bounds, Flow, LETTER_HEIGHT, Paint, Role, reading_order};
use crate::xml::Node;
use crate::{Result, Sink};

/// Each text is set against every fill below it, so with more fills than this its background is unknown.
const MOST_FILLS: usize = 500;
/// The classes of placeholder in the margins, in the order of a style's switches and a slide's fields.
const MARGINS: [&str; 3] = ["header", "footer", "date-time"];

pub fn read(package: &Package, styles: &Styles, content: &Part, sink: &mut Sink) -> Result {
    let count = package.job.peek(|| {
        let (mut xml, mut count) = (content.xml()?, 0u32);
        enter_body(&mut xml, |_| Ok(()))?;
        let body = xml.scope();
        while let Some(child) = xml.child(body)? {
            count = count.saturating_add((child.local_name() == "page").into());
        }
        Result::Ok(count)
    })?;
    let wanted = package.announce(Format::Odp, count, sink)?;
    styles.report_damage(sink)?;
    let each_slide = |take: &mut dyn FnMut(&Slide, &mut Reader) -> Result| {
        let (mut xml, mut number) = (content.xml()?, 0);
        enter_body(&mut xml, |_| Ok(()))?;
        let (body, mut declared) = (xml.scope(), FxHashMap::default());
        while let Some(child) = xml.child(body)?.filter(|_| number < *wanted.end()) {
            if child.local_name().ends_with("-decl") {
                let own = xml.tree()?;
                declared.insert(own.keyword("name").unwrap_or_default().to_owned(), own.text().into_owned());
            } else if child.local_name() == "page" {
                number += 1;
                if wanted.contains(&number) {
                    take(&Slide::new(xml.tree()?, number, &declared, styles), &mut Reader::new(package, styles))?;
                }
            }
        }
        Ok(())
    };
    if sink.is_info() {
        let mut outline = |slide: &Slide, reader: &mut Reader| {
            Flow::outline(sink, slide.fields.number, |flow| slide.write_titles(reader, flow))
        };
        package.job.peek(|| each_slide(&mut outline))?;
    }
    each_slide(&mut |slide, reader| {
        let mut section = Section::new(SectionKind::Slide, slide.fields.number);
        section.hidden = slide.style.is_hidden == Some(true);
        sink.section(section, |sink| Flow::at(sink, Anchor::Section, |flow| slide.write(reader, flow)))
    })
}

struct Slide<'s> {
    page: Node<'s>,
    style: &'s Style,
    fields: SlideFields<'s>,
    size: Option<Bounds>,
    background: Paint,
    /// From back to front, the master's first.
    shapes: Vec<Shape<'s>>,
    fills: Vec<(Option<Bounds>, Paint)>,
    /// What each slide reads again of its master, in bytes.
    master_size: u64,
}

struct Shape<'s> {
    node: Node<'s>,
    scope: Scope,
    /// The kind of placeholder that it fills, if any.
    class: &'s str,
    bounds: Option<Bounds>,
    is_out_of_sight: bool,
    fills_below: usize,
}

impl<'s> Slide<'s> {
    fn new(page: Node<'s>, number: u32, declared: &'s FxHashMap<String, String>, styles: &'s Styles) -> Self {
        let master = page.keyword("master-page-name").and_then(|name| styles.master(name));
        let style = styles.of_element(Scope::Content, Family::Page, page);
        let of_master = master.and_then(|master| styles.of_element(Scope::Masters, Family::Page, master).fill.paint());
        let uses = ["use-header-name", "use-footer-name", "use-date-time-name"];
        let texts = uses.map(|name| page.keyword(name).and_then(|name| declared.get(name)).map_or("", String::as_str));
        let mut slide = Self {
            page,
            style,
            fields: SlideFields { number, texts },
            size: master.and_then(|master| styles.page_size(master)).map(|end| Bounds { start: [0.0; 2], end }),
            background: style.fill.paint().unwrap_or(Paint::Clear).over(of_master.unwrap_or(Paint::Clear)).over(WHITE),
            shapes: Vec::new(),
            fills: Vec::new(),
            master_size: 0,
        };
        master.into_iter().for_each(|master| slide.collect(master, Scope::Masters, false, styles));
        slide.collect(page, Scope::Content, false, styles);
        slide
    }

    fn collect(&mut self, group: Node<'s>, scope: Scope, is_hidden: bool, styles: &Styles) {
        for node in group.children() {
            let (name, class) = (node.local_name(), node.keyword("class").unwrap_or_default());
            let (bounds, is_hidden) = (bounds(node), is_hidden || styles.hides(node));
            let is_out_of_sight = is_hidden || bounds.zip(self.size).is_some_and(|(own, page)| !own.overlaps(page));
            // Masters keep their prompts in placeholders, and their guides off the slide.
            let is_shown = match (scope, MARGINS.iter().position(|own| *own == class)) {
                (Scope::Content, _) => node.flag("placeholder") != Some(true),
                (Scope::Masters, Some(margin)) => self.style.shows[margin + 1] == Some(true) && !is_out_of_sight,
                (Scope::Masters, None) => class.is_empty() && self.style.shows[0] != Some(false) && !is_out_of_sight,
            };
            if scope == Scope::Masters {
                self.master_size += if is_shown && has_text(node) { node.size() } else { size_of::<Shape>() as u64 };
            }
            if is_shown && frames::is_shape(name) {
                self.shapes.push(Shape { node, scope, class, bounds, is_out_of_sight, fills_below: self.fills.len() });
                let fill = match frames::framed(node).map(Node::local_name) {
                    _ if matches!(name, "g" | "line" | "connector") || is_hidden => Paint::Clear,
                    Some("text-box") => styles.of_shape(scope, node).fill.paint().unwrap_or(Paint::Clear),
                    Some(_) => Paint::Unknown,
                    None => styles.of_shape(scope, node).fill.paint().unwrap_or(Paint::Unknown),
                };
                self.fills.extend((fill != Paint::Clear).then_some((bounds, fill)));
            }
            if is_shown && matches!(name, "g" | "a") {
                self.collect(node, scope, is_hidden, styles);
            }
        }
    }

    fn shapes_of(&self, scope: Scope, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &Shape<'s>> {
        self.shapes.iter().filter(move |shape| shape.scope == scope && is_wanted(shape.class))
    }

    fn write_titles(&self, reader: &mut Reader, flow: &mut Flow) -> Result {
        self.shapes_of(Scope::Content, |class| class == "title")
            .try_for_each(|shape| self.write_shape(shape, reader, flow))
    }

    fn write(&self, reader: &mut Reader, flow: &mut Flow) -> Result {
        reader.package.job.expand(self.master_size)?;
        let context = Context { page: None, slide: Some(&self.fields), ..Context::new(Scope::Content, Paint::Unknown) };
        self.page.children_named("forms").try_for_each(|forms| reader.block(forms, &context, flow))?;
        if self.style.fill.is_picture() {
            flow.picture()?;
        }
        self.write_titles(reader, flow)?;
        let is_margin = |class: &str| MARGINS.contains(&class) || class == "page-number";
        let has_content = |shape: &&Shape| {
            has_text(shape.node) || frames::framed(shape.node).is_some_and(|own| own.local_name() == "object")
        };
        let (body, rest): (Vec<&Shape>, Vec<&Shape>) =
            self.shapes_of(Scope::Content, |class| class != "title" && !is_margin(class)).partition(has_content);
        let bounds: Vec<Bounds> = body.iter().map(|shape| shape.bounds.unwrap_or_default()).collect();
        let ordered = reading_order(&bounds).into_iter().map(|index| body[index]);
        ordered.chain(rest).try_for_each(|shape| self.write_shape(shape, reader, flow))?;
        for shape in self.shapes_of(Scope::Content, |_| true) {
            flow.aside(Aside { concealed: shape.is_out_of_sight, ..Aside::default() }, |flow| {
                frames::describe(shape.node, flow)
            })?;
        }
        for shape in self.shapes_of(Scope::Masters, str::is_empty).filter(|shape| has_text(shape.node)) {
            flow.aside(Aside::from(Origin::Master), |flow| self.write_shape(shape, reader, flow))?;
        }
        // The slide's number is in its anchor, so that placeholder counts only if words were typed into it.
        let is_bare_number = |shape: &Shape| {
            let field = shape.node.descendant("page-number").map(Node::text).unwrap_or_default();
            shape.class == "page-number" && shape.node.text().trim() == field.trim()
        };
        let mut margins = self.shapes.iter().filter(|shape| is_margin(shape.class) && !is_bare_number(shape));
        margins.try_for_each(|shape| self.write_shape(shape, reader, flow))?;
        self.write_remarks(&context, reader, flow)
    }

    fn write_remarks(&self, context: &Context, reader: &mut Reader, flow: &mut Flow) -> Result {
        for notes in self.page.children_named("notes") {
            for shape in notes.children().filter(|&own| has_text(own) && own.flag("placeholder") != Some(true)) {
                let kind = match shape.keyword("class") {
                    None | Some("notes") => BlockKind::Note,
                    Some("header") => BlockKind::Header,
                    Some("footer") => BlockKind::Footer,
                    Some(_) => continue,
                };
                // Only the printed notes page shows its header and footer.
                let aside = Aside { hidden: kind != BlockKind::Note, ..Aside::of(kind, Anchor::Section) };
                reader.shape_content(shape, aside, context, flow)?;
            }
        }
        self.page.children_named("annotation").try_for_each(|comment| reader.comment(comment, context, flow))
    }

    fn write_shape(&self, shape: &Shape, reader: &mut Reader, flow: &mut Flow) -> Result {
        if shape.node.local_name() == "g" {
            return Ok(());
        }
        let aside = match shape.class {
            "header" => Aside::of(BlockKind::Header, Anchor::Section),
            "footer" | "date-time" | "page-number" => Aside::of(BlockKind::Footer, Anchor::Section),
            _ => Aside::default(),
        };
        let context = Context {
            role: if shape.class == "title" { Role::Heading(1) } else { Role::Text },
            page: Some(self.size.map_or(LETTER_HEIGHT, |page| page.end[0].max(page.end[1]))),
            slide: Some(&self.fields),
            ..Context::new(shape.scope, self.backdrop(shape))
        };
        flow.aside(Aside { concealed: shape.is_out_of_sight, ..aside }, |flow| {
            let equation = reader.shape_content(shape.node, Aside::default(), &context, flow)?;
            equation.map_or(Ok(()), |equation| flow.text(Role::Text, &equation))
        })
    }

    /// The one colour below a shape: the background, or a fill that it lies within if no other colour touches it.
    fn backdrop(&self, shape: &Shape) -> Paint {
        if shape.fills_below >= MOST_FILLS {
            return Paint::Unknown;
        }
        let touches = |(other, _): &&(Option<Bounds>, Paint)| {
            shape.bounds.zip(*other).is_none_or(|(own, other)| own.overlaps(other))
        };
        let mut touching = self.fills[..shape.fills_below].iter().filter(touches);
        let Some(&(nearest, fill)) = touching.next_back() else { return self.background };
        let is_within = nearest.zip(shape.bounds).is_some_and(|(nearest, own)| nearest.contains(own));
        if is_within && touching.all(|lower| lower.1 == fill) { fill } else { Paint::Unknown }
    }
}

fn has_text(shape: Node) -> bool {
    shape.local_name() != "g" && shape.descendants().any(|own| own.local_name() == "p" && !own.text().trim().is_empty())
}

/// A turned shape has no corner of its own, and a transform that turns it about the origin and then moves it.
fn bounds(shape: Node) -> Option<Bounds> {
    let length = |name| points(shape.keyword(name)?);
    let (width, height) = length("width").zip(length("height"))?;
    let transform = shape.keyword("transform").unwrap_or_default();
    let arguments =
        |name| Some(transform.split_once(name)?.1.split(')').next()?.trim_start_matches([' ', '(']).split([' ', ',']));
    let (sin, cos) = arguments("rotate").and_then(|mut own| own.next()?.parse().ok()).unwrap_or(0f32).sin_cos();
    let mut shift = arguments("translate").into_iter().flatten().filter_map(points);
    let origin = [length("x").or(shift.next())?, length("y").or(shift.next())?];
    let sides = [[width * cos, height * sin], [-width * sin, height * cos]];
    let edge = |pick: fn(f32, f32) -> f32| {
        [0, 1].map(|axis| origin[axis] + pick(sides[axis][0], 0.0) + pick(sides[axis][1], 0.0))
    };
    Some(Bounds { start: edge(f32::min), end: edge(f32::max) })
}
