//! Works out what a person sees of a page: styles it, lays it out roughly, and judges each run of text in its place.

mod arrangement;
mod computed;
mod defaults;
mod display_list;
mod effects;
mod flow;
mod layout;
mod paint;
mod pictures;
mod placing;
mod svg;
mod verdict;

use std::rc::Rc;

use docmoat_model::Job;
use docmoat_protocol::Exposure;
use rustc_hash::FxHashMap;

use self::computed::Computed;
use self::defaults::Defaults;
use self::layout::{Layout, Styled};
pub use self::paint::Fill;
use self::pictures::Pictures;
pub use self::pictures::data;
use super::Site;
use super::css::{Block, Budget, Cascade, Declared, Property, Pseudo, Sheet, Source, Value};
use super::look::{Look, Looks, Part};
use super::shadow::{Children, Shadows};
use super::tree::{Node, Tree};

/// Mail and exports repeat a few `style` attributes many times.
const REMEMBERED_STYLES: usize = 4_096;
/// A text of this many bytes is taken to fit on its first line.
const LINE_BYTES: usize = 200;

/// What a page is shown in.
pub struct Window<'w> {
    pub site: &'w dyn Site,
    pub job: &'w Job<'w>,
    /// What lies behind the frame that holds the page.
    pub backdrop: Option<&'w Fill>,
    pub is_hidden: bool,
    /// The page's `meta` tag asks for the dark scheme alone.
    pub is_dark: bool,
    /// It has scripts, and a browser would run them.
    pub is_scripted: bool,
}

pub struct Styles {
    pub page: Sheet,
    /// By the indexes of their roots.
    pub of_shadows: FxHashMap<u32, Sheet>,
}

pub struct Sight {
    looks: Looks,
    /// What lies behind each frame.
    backdrops: FxHashMap<u32, Fill>,
    /// How much shows of each picture, where OCR needs to know.
    exposures: FxHashMap<u32, Exposure>,
    /// Some text is withheld because the budget did not suffice for it.
    pub is_beyond_budget: bool,
}

impl Sight {
    pub fn of<'t>(tree: &'t Tree, shadows: &Shadows<'t>, styles: &Styles, window: &Window) -> Self {
        let sheet = &styles.page;
        let (budget, pictures) = (Budget::new(), Pictures::new(window.site, window.job));
        let root = Computed::of_page(window, sheet);
        let mut survey = Survey {
            cascade: Cascade::new(sheet, &budget, tree.is_quirky),
            layout: Layout::new(window, &root),
            source: Source { is_quirky: tree.is_quirky, ..Source::default() },
            defaults: Defaults::default(),
            inline: FxHashMap::default(),
            sight: Self {
                looks: Looks::new(root.look, tree.node_count()),
                backdrops: FxHashMap::default(),
                exposures: FxHashMap::default(),
                is_beyond_budget: sheet.is_beyond_limits,
            },
            shadows,
            styles,
            budget: &budget,
            pictures: &pictures,
            window,
        };
        survey.run(tree.root(), Rc::new(root));
        verdict::judge(&survey.layout.finish(), window, &pictures, &budget, &mut survey.sight);
        survey.sight
    }

    pub fn look(&self, node: Node) -> Look {
        self.looks.get(node.index())
    }

    pub fn exposure(&self, picture: Node) -> Exposure {
        self.exposures.get(&picture.index()).copied().unwrap_or(Exposure::WHOLE)
    }

    pub fn backdrop(&self, frame: Node) -> Option<&Fill> {
        self.backdrops.get(&frame.index())
    }
}

struct Survey<'s, 't> {
    cascade: Cascade<'s>,
    layout: Layout,
    source: Source,
    defaults: Defaults<'t>,
    inline: FxHashMap<&'t str, Rc<Block>>,
    sight: Sight,
    shadows: &'s Shadows<'t>,
    styles: &'s Styles,
    budget: &'s Budget,
    pictures: &'s Pictures<'s>,
    window: &'s Window<'s>,
}

struct Open<'t> {
    children: Children<'t>,
    /// The shadow root whose styles apply to it.
    scope: Option<u32>,
    part: Part,
    /// What its children inherit.
    computed: Rc<Computed>,
    has_box: bool,
}

impl<'t> Survey<'_, 't> {
    fn run(&mut self, root: Node<'t>, computed: Rc<Computed>) {
        let mut open = vec![Open {
            children: self.shadows.children(root),
            scope: None,
            part: Part::None,
            computed,
            has_box: false,
        }];
        while let Some(parent) = open.last_mut() {
            let Some(node) = parent.children.next() else {
                if parent.has_box {
                    self.use_styles_of(parent.scope);
                    self.generate(Pseudo::After, &parent.computed);
                    self.layout.close();
                }
                self.cascade.leave();
                open.pop();
                continue;
            };
            if let Some(text) = node.as_text() {
                let mut look = parent.computed.look;
                look.is_unseen |= node.parent().is_some_and(svg::draws_no_text) || self.shadows.is_undrawn(node);
                self.sight.looks.set(node.index(), look);
                if !look.is_unseen {
                    self.layout.text(node, text, &parent.computed);
                }
            } else if !matches!(node.name(), "" | "head" | "script" | "style" | "title") {
                let entered = self.enter(node, parent);
                open.push(entered);
            }
        }
    }

    /// Says whether those styles were too many.
    fn use_styles_of(&mut self, scope: Option<u32>) -> bool {
        self.cascade.sheet = scope.and_then(|root| self.styles.of_shadows.get(&root)).unwrap_or(&self.styles.page);
        self.cascade.sheet.is_beyond_limits
    }

    fn enter(&mut self, element: Node<'t>, outer: &Open<'t>) -> Open<'t> {
        self.budget.earn();
        let (parent, scope) = (&outer.computed, self.shadows.scope(element, outer.scope));
        let lacks_styles = self.use_styles_of(scope);
        let inline = element.attribute("style").map(|text| self.inline_style(text));
        let declared = self.cascade.enter(element, inline, &defaults::hints(element), self.defaults.of(element));
        let display = defaults::display(element, &declared);
        let is_absent = display == "none" || defaults::is_never_drawn(element) || self.shadows.is_undrawn(element);
        let is_plain = declared.is_empty() && !is_absent && !element.is_svg() && element.parent().is_some();
        let (mut computed, background) = if is_plain {
            (parent.clone(), None)
        } else {
            let (own, background) = parent.child(element, &declared, is_absent, self.window, self.pictures);
            (Rc::new(own), background)
        };
        let first_line = self.cascade.pseudo(Pseudo::FirstLine);
        let details = self.cascade.pseudo(Pseudo::DetailsContent);
        if (lacks_styles || self.budget.is_spent()) && !computed.is_gone {
            self.sight.is_beyond_budget = true;
            Rc::make_mut(&mut computed).vanish();
        }
        if let Some(script) = arrangement::script(display, &declared, computed.font, parent.font.em)
            && script != computed.look.script
        {
            Rc::make_mut(&mut computed).look.script = script;
        }
        let part = arrangement::part(element, display, &declared);
        let look = Look {
            display: arrangement::break_kind(element, display, &declared, computed.font, outer.part),
            part,
            word_list_depth: computed::word_list_depth(&declared),
            ..computed.look
        };
        self.sight.looks.set(element.index(), look);
        let has_box = !computed.is_gone;
        if has_box {
            let styled = Styled { declared: &declared, computed: &computed, display, background };
            self.layout.open(Some(element), styled);
            if declared.word(Property::ContentVisibility) == "hidden" && display != "inline"
                || declared.first(Property::Content).is_some_and(is_picture)
                || defaults::has_fallback_content(element)
                || details.is_some_and(|own| element.name() == "details" && own.word(Property::Display) == "none")
            {
                Rc::make_mut(&mut computed).vanish();
            }
            self.generate(Pseudo::Before, &computed);
        }
        if let Some(first_line) = first_line
            && display != "inline"
            && fits_on_a_line(element)
        {
            computed = Rc::new(computed.first_line(&first_line, self.pictures));
        }
        let part = if display == "contents" { outer.part } else { part };
        Open { children: self.shadows.children(element), scope, part, computed, has_box }
    }

    fn inline_style(&mut self, text: &'t str) -> Rc<Block> {
        if self.inline.len() == REMEMBERED_STYLES {
            self.inline.clear();
        }
        self.inline.entry(text).or_insert_with(|| Rc::new(Block::parse(text, &self.source))).clone()
    }

    /// Generated text is not read, but its box takes room, and may lie behind text or over it.
    fn generate(&mut self, pseudo: Pseudo, parent: &Computed) {
        let has_content = |own: &Declared| !matches!(own.word(Property::Content), "none" | "normal");
        let Some(declared) = self.cascade.pseudo(pseudo).filter(has_content).map(Rc::new) else { return };
        let display = if declared.has(Property::Display) { declared.word(Property::Display) } else { "inline" };
        let (computed, background) = parent.generated(&declared, self.pictures);
        if !computed.is_gone && display != "none" && declared.has(Property::Content) {
            self.layout.open(None, Styled { declared: &declared, computed: &computed, display, background });
            self.layout.close();
        }
    }
}

/// As an element's `content`, a picture stands in for all that it holds.
fn is_picture(content: &Value) -> bool {
    matches!(content, Value::Url(_)) || content.as_function().is_some_and(|own| own.0.contains("gradient"))
}

fn fits_on_a_line(element: Node) -> bool {
    let mut room = LINE_BYTES;
    element.descendants(|_| true).all(|node| {
        room = room.saturating_sub(node.as_text().map_or(1, str::len));
        room > 0 && node.name() != "br" && !defaults::is_block(node.name())
    })
}
