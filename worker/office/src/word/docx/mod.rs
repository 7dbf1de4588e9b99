//! Word documents. The body streams a paragraph or a table's row at a time.

mod bands;
mod blocks;
mod chunk;
mod forms;
mod layout;
mod look;
mod margins;
mod notes;
mod numbering;
mod runs;
mod shapes;
mod styles;
mod tables;
mod vml;

use docmoat_model::prose::pages::{Layers, PageSetup, Paper, ParagraphLayout};
use docmoat_model::prose::{Body, Flow, Lists, Notes};
use docmoat_model::style::{Paint, Surface, TextStyle};
use docmoat_model::xml::{Node, Tree, Xml};
use docmoat_model::{Answer, Result, ignore_damage, report_damage};
use docmoat_protocol::Format;

use self::margins::MarginParts;
use self::notes::NoteParts;
use self::styles::Styles;
use crate::drawing::{Canvas, Palette, Theme};
use crate::package::{Package, Part};
use crate::properties;
use crate::word::usual_page;

pub fn open(package: &Package, main: Xml, answer: &mut Answer) -> Result {
    let overview = properties::overview(package, Format::Docx, 1)?;
    answer.serve_with_objects(overview, &mut Body::new(|flow| write(package, main, 0, flow)), package)
}

/// Writes a whole document. `nesting` is how many others it is a chunk of.
fn write<'p>(package: &'p Package<'p>, main: Xml<'p>, nesting: u32, flow: &mut Flow) -> Result {
    let settings = ignore_damage(package.tree(package.main.first_of("settings").unwrap_or_default()))?;
    let settings = settings.as_ref().map(Tree::root);
    let theme = Theme::of(package, &package.main)?;
    let palette = theme.palette(settings.and_then(|all| all.child("clrSchemeMapping")));
    let part = |kind| package.main.first_of(kind).filter(|name| package.zip.has(name));
    let styles = part("styles").map(|name| report_damage(Styles::read(package, name, &palette), flow.sink));
    let styles = styles.transpose()?.flatten().unwrap_or_default();
    let (layers, mut first) = (Layers::default(), Some(main));
    flow.paged(&layers, |flow| {
        let lists =
            part("numbering").map(|name| report_damage(numbering::read(package, name, &styles, &palette), flow.sink));
        let mut docx = Docx {
            package,
            theme: &theme,
            palette: &palette,
            styles: &styles,
            note_parts: &NoteParts::default(),
            layers: &layers,
            lists: lists.transpose()?.flatten().unwrap_or_default(),
            notes: notes::numbering(settings),
            within: None,
            margins: MarginParts::new(settings),
            paper: None,
            has_last_section: false,
            nesting,
        };
        flow.doubt_if(docx.has_floats_in_margins()?);
        let mut main = first.take().map_or_else(|| package.xml(&package.main.name), Ok)?;
        let (root, context) = (main.scope(), Context::new(&package.main));
        while let Some(child) = main.child(root)? {
            match child.local_name() {
                "background" => {
                    // Unless a setting asks for it, only some programs show it.
                    let is_sure = settings.is_some_and(|all| has_on(all, "displayBackgroundShape"));
                    docx.paper = flow.paper(&layers, docx.background(main.tree()?), is_sure);
                }
                "body" => docx.stream_blocks(&mut main, &context, flow)?,
                _ => {}
            }
        }
        flow.end_text()?;
        if !docx.has_last_section {
            flow.end_section(PageSetup { papers: [docx.paper; 2], ..usual_page() });
        }
        docx.write_margins(flow)?;
        docx.write_uncited(flow)
    })
}

struct Docx<'r, 'p> {
    package: &'p Package<'p>,
    layers: &'r Layers<'p>,
    theme: &'r Theme,
    palette: &'r Palette,
    styles: &'r Styles,
    note_parts: &'r NoteParts,
    lists: Lists,
    notes: Notes,
    /// The kind of note that is being written. A note may cite a comment, and nothing else is followed from either.
    within: Option<notes::Kind>,
    margins: MarginParts<'r>,
    paper: Option<Paper>,
    /// Whether the body has ended with its section's properties, which generators leave out.
    has_last_section: bool,
    nesting: u32,
}

/// What an element's ancestors mean for it.
#[derive(Clone, Copy)]
struct Context<'c> {
    part: &'c Part,
    /// What tracked changes, the table's style, and within a paragraph also the paragraph's, give a run.
    look: TextStyle,
    /// A clear backdrop is whatever lies behind the text.
    surface: Surface,
    /// What the table's style gives a paragraph.
    spacing: Option<&'c ParagraphLayout>,
    /// The properties of the nearest group that has a fill to hand down.
    group_fill: Option<Node<'c>>,
    link: Option<&'c str>,
    /// The object that the shape at hand is the picture of.
    object: Option<Node<'c>>,
}

impl<'c> Context<'c> {
    fn new(part: &'c Part) -> Self {
        Self {
            part,
            look: TextStyle::default(),
            surface: Surface::of(Paint::Clear),
            spacing: None,
            group_fill: None,
            link: None,
            object: None,
        }
    }
}

impl Docx<'_, '_> {
    fn canvas<'c>(&'c self, context: &Context<'c>) -> Canvas<'c> {
        Canvas { theme: Some(self.theme), ..Canvas::new(self.package, context.part, self.palette) }
    }
}

/// The `w:val` of a child.
fn value<'t>(parent: Node<'t>, name: &str) -> Option<&'t str> {
    parent.child(name)?.keyword("val")
}

fn number<T: std::str::FromStr>(parent: Node, name: &str) -> Option<T> {
    parent.child(name)?.number("val")
}

/// A switch is on by being there, unless it says otherwise.
fn is_on(switch: Node) -> bool {
    switch.flag("val") != Some(false)
}

fn has_on(parent: Node, name: &str) -> bool {
    parent.child(name).is_some_and(is_on)
}
