//! Styles, each with what it inherits filled in, and the master pages.

use std::rc::Rc;

use docmoat_model::prose::Role;
use docmoat_model::style::TextStyle;
use docmoat_model::xml::{Node, NodeId, Tree, Xml};
use docmoat_model::{Result, ignore_damage};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Layout;
use super::lists::ListStyle;
use super::package::{Package, STYLES};
use super::properties::{Fill, points, text_style};
use super::shapes::Settings;

const MOST_ANCESTORS: usize = 32;
const FAMILIES: [&str; 10] = [
    "paragraph",
    "text",
    "graphic",
    "presentation",
    "section",
    "table",
    "table-row",
    "table-cell",
    "drawing-page",
    "table-column",
];

/// In the order of [`FAMILIES`].
#[derive(Clone, Copy)]
pub enum Family {
    Paragraph,
    Text,
    Graphic,
    Presentation,
    Section,
    Table,
    Row,
    Cell,
    Page,
    Column,
}

/// The master pages and the content each have automatic styles, whose names may clash.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Masters,
    Content,
}

#[derive(Clone, Default)]
pub struct Style {
    pub text: TextStyle,
    pub fill: Fill,
    pub role: Option<Role>,
    pub layout: Layout,
    pub list: Option<Rc<str>>,
    pub master_page: Option<Rc<str>>,
    /// A sheet or a slide that is folded away.
    pub is_hidden: Option<bool>,
    /// Whether a slide shows its master's shapes, header, footer and date.
    pub shows: [Option<bool>; 4],
    /// A cell's number format.
    pub data_style: Option<Rc<str>>,
    /// Each condition that puts another style in its place, with that style and the cell that it was written for.
    pub maps: Rc<[[String; 3]]>,
    /// What slides and sheets lay their shapes and cells out by.
    pub settings: Settings,
    parent: Option<Rc<str>>,
}

#[derive(Default)]
struct Set {
    styles: [FxHashMap<Box<str>, Style>; FAMILIES.len()],
    lists: FxHashMap<Box<str>, ListStyle>,
}

#[derive(Default)]
pub struct Styles {
    common: Set,
    /// By [`Scope`].
    automatic: [Set; 2],
    defaults: [Style; FAMILIES.len()],
    /// The numbering of headings, with its name.
    pub outline: Option<(String, ListStyle)>,
    masters: Option<Tree>,
    masters_by_name: FxHashMap<Box<str>, NodeId>,
    hidden_layers: FxHashSet<Box<str>>,
    page_sizes: FxHashMap<Box<str>, [f32; 2]>,
    page_layouts: FxHashMap<Box<str>, Tree>,
    /// The number formats that put a date's day and month in the order of the locale.
    pub locale_dates: FxHashSet<Box<str>>,
    pub is_damaged: bool,
}

impl Styles {
    pub fn of(package: &Package) -> Result<Self> {
        let mut styles = Self::default();
        styles.is_damaged = package.has(STYLES) && ignore_damage(styles.add_part(package))?.is_none();
        Ok(styles)
    }

    fn add_part(&mut self, package: &Package) -> Result {
        let part = package.part(STYLES)?;
        let mut xml = part.xml()?;
        let root = xml.scope();
        while let Some(child) = xml.child(root)? {
            match child.local_name() {
                "styles" => {
                    self.add_all(&mut xml, None)?;
                    self.inherit();
                }
                "automatic-styles" => self.add_all(&mut xml, Some(Scope::Masters))?,
                "master-styles" => return xml.into_tree().map(|masters| self.add_masters(masters)),
                "body" => break,
                _ => {}
            }
        }
        Ok(())
    }

    /// Takes the automatic styles, if those are the current element of the content.
    pub fn add_from_content(&mut self, xml: &mut Xml) -> Result {
        if xml.element().local_name() == "automatic-styles" { self.add_all(xml, Some(Scope::Content)) } else { Ok(()) }
    }

    fn add_all(&mut self, xml: &mut Xml, scope: Option<Scope>) -> Result {
        let parent = xml.scope();
        while let Some(child) = xml.child(parent)? {
            if child.local_name() == "page-layout" {
                let layout = xml.copied_tree()?;
                self.add(layout.root(), scope);
                self.page_layouts.insert(layout.root().keyword("name").unwrap_or_default().into(), layout);
            } else {
                self.add(xml.tree()?, scope);
            }
        }
        Ok(())
    }

    fn add(&mut self, node: Node, scope: Option<Scope>) {
        let name = node.keyword("name").unwrap_or_default();
        let family = FAMILIES.iter().position(|family| node.keyword("family") == Some(family));
        match (node.local_name(), family) {
            ("default-style", Some(family)) => self.defaults[family] = Style::of(node),
            ("style", Some(family)) => {
                let mut style = Style::of(node);
                if scope.is_some() {
                    let parent = style.parent.as_deref().and_then(|parent| self.common.styles[family].get(parent));
                    style = style.over(parent.unwrap_or(&self.defaults[family]));
                }
                // An outline's bullets lie within its style.
                if let Some(list) = node.at(&["graphic-properties", "list-style"]) {
                    self.set(scope).lists.insert(name.into(), ListStyle::of(list));
                    style.list = Some(name.into());
                }
                self.set(scope).styles[family].insert(name.into(), style);
            }
            ("list-style", _) => drop(self.set(scope).lists.insert(name.into(), ListStyle::of(node))),
            ("outline-style", _) => self.outline = Some((name.into(), ListStyle::of(node))),
            ("date-style", _) if node.flag("automatic-order") == Some(true) => {
                let is_numeric = node.child("month").is_some_and(|month| month.flag("textual") != Some(true));
                self.locale_dates.extend(is_numeric.then(|| name.into()));
            }
            ("page-layout", _) => {
                let Some(page) = node.child("page-layout-properties") else { return };
                let side = |name| points(page.keyword(name)?).filter(|side| *side > 0.0);
                self.page_sizes
                    .extend(side("page-width").zip(side("page-height")).map(|size| (name.into(), size.into())));
            }
            _ => {}
        }
    }

    fn set(&mut self, scope: Option<Scope>) -> &mut Set {
        scope.map_or(&mut self.common, |scope| &mut self.automatic[scope as usize])
    }

    fn inherit(&mut self) {
        for (styles, default) in self.common.styles.iter_mut().zip(&self.defaults) {
            let inherited = |style| {
                let line = std::iter::successors(Some(style), |style: &&Style| styles.get(style.parent.as_deref()?));
                let line: Vec<&Style> = line.take(MOST_ANCESTORS).collect();
                line.into_iter().rfold(default.clone(), |lower, own| own.over(&lower))
            };
            *styles = styles.iter().map(|(name, style)| (name.clone(), inherited(style))).collect();
        }
    }

    fn add_masters(&mut self, masters: Tree) {
        let pages = masters.root().children_named("master-page");
        self.masters_by_name = pages.filter_map(|page| Some((page.keyword("name")?.into(), page.id()))).collect();
        let layers = masters.root().children_named("layer-set").flat_map(Node::children);
        self.hidden_layers = layers
            .filter(|&layer| is_switched_off(layer))
            .filter_map(|own| Some(own.keyword("name")?.into()))
            .collect();
        self.masters = Some(masters);
    }

    pub fn find(&self, scope: Scope, family: Family, name: &str) -> Option<&Style> {
        let family = family as usize;
        self.automatic[scope as usize].styles[family].get(name).or_else(|| self.common.styles[family].get(name))
    }

    /// The style that an element names, or its family's default.
    pub fn of_element(&self, scope: Scope, family: Family, element: Node) -> &Style {
        let own = element.keyword("style-name").and_then(|name| self.find(scope, family, name));
        own.unwrap_or(&self.defaults[family as usize])
    }

    pub fn of_shape(&self, scope: Scope, shape: Node) -> &Style {
        let placeholder = shape.keyword("style-name").and_then(|name| self.find(scope, Family::Presentation, name));
        placeholder.unwrap_or_else(|| self.of_element(scope, Family::Graphic, shape))
    }

    pub fn list(&self, scope: Scope, name: &str) -> Option<&ListStyle> {
        self.automatic[scope as usize].lists.get(name).or_else(|| self.common.lists.get(name))
    }

    pub fn masters(&self) -> impl Iterator<Item = Node<'_>> {
        self.masters.iter().flat_map(|all| all.root().children_named("master-page"))
    }

    pub fn master(&self, name: &str) -> Option<Node<'_>> {
        Some(self.masters.as_ref()?.node(*self.masters_by_name.get(name)?))
    }

    pub fn page_layout(&self, master: Node) -> Option<Node<'_>> {
        self.page_layouts.get(master.keyword("page-layout-name")?).map(Tree::root)
    }

    /// In points.
    pub fn page_size(&self, master: Node) -> Option<[f32; 2]> {
        self.page_sizes.get(master.keyword("page-layout-name")?).copied()
    }

    /// Whether a shape, or the layer that it is on, is switched off.
    pub fn hides(&self, shape: Node) -> bool {
        is_switched_off(shape) || shape.keyword("layer").is_some_and(|layer| self.hidden_layers.contains(layer))
    }
}

fn is_switched_off(element: Node) -> bool {
    element.keyword("display") == Some("none")
}

impl Style {
    pub fn of(node: Node) -> Self {
        let name = |attribute| node.keyword(attribute).map(Rc::from);
        let mut style = Self {
            role: match node.keyword("name") {
                Some("Title") => Some(Role::Heading(1)),
                Some("Caption" | "caption") => Some(Role::Caption),
                Some("Subtitle") => Some(Role::Text),
                // A heading is an element of its own here, whatever its style is called.
                name => Role::of_style(&name.unwrap_or_default().replace("_20_", " "))
                    .filter(|role| matches!(role, Role::Code | Role::Typed)),
            },
            list: name("list-style-name"),
            master_page: name("master-page-name"),
            data_style: name("data-style-name"),
            maps: node
                .children_named("map")
                .map(|map| {
                    ["condition", "apply-style-name", "base-cell-address"]
                        .map(|name| map.attribute(name).unwrap_or_default().into_owned())
                })
                .collect(),
            settings: Settings::of(node),
            parent: name("parent-style-name"),
            ..Self::default()
        };
        for properties in node.children() {
            match properties.local_name() {
                "text-properties" => style.text = text_style(properties),
                "table-properties" => style.is_hidden = properties.flag("display").map(|is_shown| !is_shown),
                "drawing-page-properties" => {
                    style.is_hidden = properties.keyword("visibility").map(|visibility| visibility == "hidden");
                    let switches =
                        ["background-objects-visible", "display-header", "display-footer", "display-date-time"];
                    style.shows = switches.map(|name| properties.flag(name));
                }
                _ => {}
            }
            if properties.local_name() != "text-properties" {
                style.layout.set(properties);
                style.fill = style.fill.over(Fill::of(properties));
            }
        }
        style
    }

    fn over(&self, lower: &Self) -> Self {
        Self {
            text: self.text.over(&lower.text),
            fill: self.fill.over(lower.fill),
            role: self.role.or(lower.role),
            layout: self.layout.over(&lower.layout),
            list: self.list.clone().or_else(|| lower.list.clone()),
            master_page: self.master_page.clone().or_else(|| lower.master_page.clone()),
            is_hidden: self.is_hidden.or(lower.is_hidden),
            shows: self.shows,
            data_style: self.data_style.clone().or_else(|| lower.data_style.clone()),
            maps: if self.maps.is_empty() { &lower.maps } else { &self.maps }.clone(),
            settings: self.settings.over(&lower.settings),
            parent: None,
        }
    }
}
