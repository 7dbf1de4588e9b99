//! Presentations: each slide's shapes with those of its master, its notes and its comments.

use docmoat_model::deck::{self, Deck, Motion, Placeholder, Slide, SlideShape, SlideWriter};
use docmoat_model::prose::{Aside, Flow, Role};
use docmoat_model::scene::Site;
use docmoat_model::style::{Surface, TextStyle};
use docmoat_model::xml::{Node, Xml};
use docmoat_model::{Result, SectionReader};
use rustc_hash::FxHashMap;

use super::body::Sections;
use super::frames;
use super::package::{Package, Part};
use super::shapes::{self, Painter};
use super::styles::{Family, Scope, Style, Styles};
use super::walk::{Context, SlideFields, Walk};

/// Gives the number of slides too. `body` is at the presentation within `content`.
pub fn open<'a>(
    package: &'a Package,
    styles: &'a Styles,
    content: &'a Part,
    mut body: Xml,
) -> Result<(u32, impl SectionReader + use<'a>)> {
    // The texts of headers, footers and dates, by name.
    let (mut count, mut declared) = (0u32, FxHashMap::default());
    package.job.peek(|| {
        let parent = body.scope();
        while let Some(child) = body.child(parent)? {
            count = count.saturating_add((child.local_name() == "page").into());
            if child.local_name().ends_with("-decl") {
                let own = body.tree()?;
                declared.insert(own.keyword("name").unwrap_or_default().to_owned(), own.text().into_owned());
            }
        }
        Result::Ok(())
    })?;
    let mut pages = Sections::open(content, "page")?;
    let painter = Painter::new(package, styles);
    let deck = Deck::new(move |number, flow| {
        let page = pages.seek(number)?.tree()?;
        let uses = ["use-header-name", "use-footer-name", "use-date-time-name"];
        let texts = uses.map(|name| page.keyword(name).and_then(|name| declared.get(name)).map_or("", String::as_str));
        let style = styles.of_element(Scope::Content, Family::Page, page);
        DrawPage {
            walk: Walk::new(package, styles),
            painter: &painter,
            motions: FxHashMap::default(),
            page,
            style,
            fields: &SlideFields { number, texts },
        }
        .write(flow)
    });
    Ok((count, deck))
}

struct DrawPage<'s> {
    walk: Walk<'s>,
    painter: &'s Painter<'s>,
    /// By the id of the shape.
    motions: FxHashMap<&'s str, Motion>,
    page: Node<'s>,
    style: &'s Style,
    fields: &'s SlideFields<'s>,
}

type Source<'s> = (Node<'s>, Scope);

impl<'s> DrawPage<'s> {
    fn write(&mut self, flow: &mut Flow) -> Result {
        let styles = self.walk.styles;
        let master = self.page.keyword("master-page-name").and_then(|name| styles.master(name));
        let of_master = || self.painter.fill(styles.of_element(Scope::Masters, Family::Page, master?));
        let background = self.painter.fill(self.style).filter(|own| !own.is_clear()).or_else(of_master);
        let size = master.and_then(|master| styles.page_size(master));
        let mut slide = Slide::new(size, background.unwrap_or_default());
        slide.is_hidden = self.style.is_hidden == Some(true);
        for effect in
            self.page.children().filter(|own| matches!(own.local_name(), "par" | "seq")).flat_map(Node::descendants)
        {
            let Some(target) = effect.keyword("targetElement") else { continue };
            let motion = self.motions.entry(target).or_default();
            motion.follow(effect.keyword("path").unwrap_or_default(), size.unwrap_or_default());
        }
        if let Some(master) = master {
            self.collect(master, Scope::Masters, false, &Motion::default(), &mut slide)?;
        }
        self.collect(self.page, Scope::Content, false, &Motion::default(), &mut slide)?;
        let context = self.context(Scope::Content, Surface::PANE);
        self.page.children_named("forms").try_for_each(|forms| self.walk.block(forms, &context, flow))?;
        slide.write(self, flow)
    }

    fn collect(
        &self,
        group: Node<'s>,
        scope: Scope,
        is_hidden: bool,
        motion: &Motion,
        slide: &mut Slide<'s, Source<'s>>,
    ) -> Result {
        let (styles, is_inherited) = (self.walk.styles, scope == Scope::Masters);
        for node in group.children() {
            let (name, placeholder) = (node.local_name(), placeholder(node));
            let is_hidden = is_hidden || styles.hides(node);
            let motion = node.keyword("id").and_then(|id| self.motions.get(id)).unwrap_or(motion);
            // Masters keep their prompts in placeholders.
            let is_shown = match (placeholder, self.style.shows) {
                _ if !is_inherited => node.flag("placeholder") != Some(true),
                (None, [shapes, ..]) => shapes != Some(false),
                (Some(Placeholder::Header), [_, own, _, _])
                | (Some(Placeholder::Footer), [_, _, own, _])
                | (Some(Placeholder::Date), [_, _, _, own]) => own == Some(true),
                _ => false,
            };
            if is_inherited {
                // Every slide reads these again.
                self.walk.package.job.expand(if is_shown && has_text(node) {
                    node.size()
                } else {
                    size_of::<Source>() as u64
                })?;
            }
            if is_shown && frames::is_shape(name) {
                let has_content = if is_inherited { has_text(node) } else { has_content(node) };
                let (source, placement, motion) = ((node, scope), shapes::place(node), motion.clone());
                let shape = SlideShape { source, placement, motion, placeholder, is_hidden, has_content, is_inherited };
                slide.add(shape, self.painter.layers(node, scope, placement));
            }
            if is_shown && matches!(name, "g" | "a") {
                self.collect(node, scope, is_hidden, motion, slide)?;
            }
        }
        Ok(())
    }

    fn context(&self, scope: Scope, surface: Surface) -> Context<'s> {
        Context { slide: Some(self.fields), ..Context::new(scope, surface) }
    }
}

impl SlideWriter<Source<'_>> for DrawPage<'_> {
    fn content(&mut self, &(shape, scope): &Source, role: Role, site: Site, flow: &mut Flow) -> Result {
        // The slide's number is in its anchor, so that placeholder counts only if words were typed into it.
        let number = || shape.descendant("page-number").map(Node::text).unwrap_or_default();
        if shape.local_name() == "g"
            || placeholder(shape) == Some(Placeholder::Number) && shape.text().trim() == number().trim()
        {
            return Ok(());
        }
        let surface = site.whole();
        let context = Context { role, ..self.context(scope, surface) };
        self.painter.settle(shape, scope, &site, &mut self.walk.parts);
        let aside = Aside::concealed_if(!has_text(shape) && site.is_out_of_sight());
        let mut equation = None;
        let written = flow.aside(aside, |flow| {
            self.walk.shape_content(shape, Aside::default(), &context, flow).map(|own| equation = own)
        });
        self.walk.parts.clear();
        written?;
        equation.map_or(Ok(()), |equation| flow.push_math(&equation, &TextStyle::default(), surface))
    }

    fn extras(&mut self, source: &Source, flow: &mut Flow) -> Result {
        if !has_content(source.0) && placeholder(source.0).and_then(Placeholder::margin).is_none() {
            self.content(source, Role::Text, Site::on(Surface::PANE), flow)?;
        }
        frames::describe(source.0, flow)
    }

    fn rest(&mut self, flow: &mut Flow) -> Result {
        if self.style.fill.is_picture() {
            flow.picture(|| self.painter.artwork(self.style))?;
        }
        let context = self.context(Scope::Content, Surface::PANE);
        for shape in self.page.children_named("notes").flat_map(Node::children) {
            let is_field = matches!(placeholder(shape), Some(Placeholder::Date | Placeholder::Number));
            if has_text(shape) && shape.flag("placeholder") != Some(true) && !is_field {
                self.walk.shape_content(shape, deck::speaker_notes(placeholder(shape)), &context, flow)?;
            }
        }
        self.page.children_named("annotation").try_for_each(|comment| self.walk.comment(comment, &context, flow))
    }
}

fn placeholder(shape: Node) -> Option<Placeholder> {
    Some(match shape.keyword("class")? {
        "title" => Placeholder::Title,
        "header" => Placeholder::Header,
        "footer" => Placeholder::Footer,
        "date-time" => Placeholder::Date,
        "page-number" => Placeholder::Number,
        _ => Placeholder::Body,
    })
}

fn has_content(shape: Node) -> bool {
    has_text(shape)
        || shape.local_name() == "control"
        || frames::framed(shape).is_some_and(|own| own.local_name() == "object")
}

fn has_text(shape: Node) -> bool {
    shape.local_name() != "g" && shape.descendants().any(|own| own.local_name() == "p" && !own.text().trim().is_empty())
}
