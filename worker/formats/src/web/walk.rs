//! Writes a page's tree to the flow. The open elements are a list, so that no page can exhaust the stack.

use std::num::NonZeroU32;

use docmoat_model::prose::{Aside, Flow, Role};
use docmoat_model::style::BULLET;
use docmoat_model::{Artwork, Result, caps};
use docmoat_protocol::{Anchor, LimitationCode, Style};

use super::lines::{self, Lines, Setting};
use super::look::{Display, Look, Marker, Part};
use super::main_content::MainContent;
use super::parse::Dialect;
use super::shadow::{Children, Shadows};
use super::sight::{self, Sight};
use super::tables::{self, Kind, Table};
use super::tree::Node;
use super::{LINE_MARK, MATH_MARK, Page, Resource, Site, equation};

/// More than the name of any language takes, and less than a sentence.
const LONGEST_LANGUAGE: usize = 16;

pub struct Walk<'w, 't> {
    pub page: &'t Page,
    pub shadows: &'w Shadows<'t>,
    pub sight: &'w Sight,
    /// Where only that is wanted.
    pub main: Option<MainContent>,
    pub site: &'w dyn Site,
    /// How many pages this one is framed within.
    pub nesting: u32,
    pub lines: Lines<'t>,
    pub lists: Vec<List>,
    /// The open tables of data.
    pub tables: Vec<Table>,
}

pub struct List {
    next: i64,
    step: i64,
}

/// An element whose children are being written.
struct Open<'t> {
    element: Node<'t>,
    children: Children<'t>,
    setting: Setting<'t>,
    display: Display,
    /// Where its children stand.
    place: Place,
    is_table: bool,
    /// What follows its content.
    suffix: &'static str,
}

/// A place in the innermost table of data. What a cell holds is outside it.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Outside,
    Table,
    Head,
    Row,
}

impl Open<'_> {
    fn skip_children(&mut self) {
        self.children = Children::Siblings(None);
    }
}

impl<'t> Walk<'_, 't> {
    pub fn run(mut self, flow: &mut Flow) -> Result {
        let root = self.page.tree.root();
        let look = self.sight.look(root);
        let setting = Setting { look, role: Role::Text, link: None, quote_depth: 0, language: None, is_main: false };
        let mut open = vec![Open { display: Display::Block, ..self.open(root, setting) }];
        while let Some(parent) = open.last_mut() {
            let Some(node) = parent.children.next() else {
                open.pop().map_or(Ok(()), |done| self.leave(&done, flow))?;
                continue;
            };
            if let Some(main) = &self.main {
                parent.setting.is_main = main.holds(node);
                flow.set_peripheral(!parent.setting.is_main);
            }
            if let Some(text) = node.as_text() {
                if matches!(parent.place, Place::Table | Place::Head) && !lines::is_blank(text) {
                    self.start_stray_row(parent.element, flow)?;
                }
                self.lines.push(text, &Setting { look: self.sight.look(node), ..parent.setting }, flow)?;
            } else if let Some(entered) = self.enter(node, parent, flow)? {
                open.push(entered);
            }
        }
        Ok(())
    }

    fn open(&self, element: Node<'t>, setting: Setting<'t>) -> Open<'t> {
        let (children, display) = (self.shadows.children(element), setting.look.display);
        Open { element, children, setting, display, place: Place::Outside, is_table: false, suffix: "" }
    }

    fn enter(&mut self, element: Node<'t>, parent: &Open<'t>, flow: &mut Flow) -> Result<Option<Open<'t>>> {
        let name = element.name();
        match name {
            "script" if is_program(element) => {
                return flow.sink.limitation(LimitationCode::ScriptsNotRead).map(|()| None);
            }
            "head" => return self.head(element, &parent.setting, flow).map(|()| None),
            "" | "script" | "style" | "title" | "noframes" | "rt" | "rp" => return Ok(None),
            LINE_MARK if self.page.dialect == Dialect::Markdown => {
                if let Some(number) = element.number::<NonZeroU32>("value") {
                    flow.move_to(Anchor::Line(number.get()));
                }
            }
            _ => {}
        }
        let mut own = self.open(element, Setting { look: self.sight.look(element), ..parent.setting });
        let equation = match name {
            "math" => Some((element, equation::read(element, self.sight, flow.sink.job)?)),
            _ => equation::typeset(element, self.sight, flow.sink.job)?,
        };
        if equation.as_ref().is_some_and(|(math, _)| math.any_attribute("display") == Some("block")) {
            own.display = Display::Block;
        }
        self.place_in_table(&mut own, parent.place, flow)?;
        if let Some(depth) = own.setting.look.word_list_depth
            && name == "p"
        {
            own.setting.role = Role::ListItem(depth);
        }
        match equation {
            Some((_, math)) => {
                own.skip_children();
                self.lines.push_math(&math, &own.setting, flow)?;
            }
            None => self.start(&mut own, flow)?,
        }
        Ok(Some(own))
    }

    /// Sets the element off from what came before, as a table, a row or a cell if it is one.
    fn place_in_table(&mut self, own: &mut Open<'t>, place: Place, flow: &mut Flow) -> Result {
        let (element, part) = (own.element, own.setting.look.part);
        let kind = self.tables.last().map(|table| table.kind);
        let is_declared = kind == Some(Kind::Declared);
        let is_row = matches!(place, Place::Table | Place::Head) && (part == Part::Row || kind == Some(Kind::FlexRows));
        let is_cell = place == Place::Row && (!is_declared || matches!(part, Part::Cell | Part::HeadingCell));
        let table = if is_row || (place != Place::Outside && part != Part::Table) {
            None
        } else {
            Table::of(element, self.sight)
        };
        if is_row || is_cell || table.is_some() {
            own.display = Display::Block;
        }
        self.set_off(own.display, 0, flow)?;
        if let (Some(table), true) = (self.tables.last_mut(), is_row || is_cell) {
            if is_row || (table.kind == Kind::Grid && table.cells.is_multiple_of(table.columns)) {
                if !std::mem::replace(&mut table.has_started, true) {
                    flow.start_table(table.columns)?;
                }
                table.is_in_stray_text = false;
                flow.start_row()?;
            }
            if is_cell {
                // A quotation's sign would change the cell's value.
                own.setting.quote_depth = 0;
                table.cells = table.cells.wrapping_add(1);
                flow.start_cell(tables::span(element));
            } else if place == Place::Head || tables::is_head(element, self.sight) {
                flow.head_row();
            }
        }
        own.place = match (&table, part) {
            (Some(table), _) => {
                if table.kind == Kind::Grid {
                    Place::Row
                } else {
                    Place::Table
                }
            }
            _ if is_row => Place::Row,
            (_, Part::Table | Part::Cell | Part::HeadingCell) => Place::Outside,
            _ if is_cell => Place::Outside,
            (_, Part::Head) if place == Place::Table => Place::Head,
            _ => place,
        };
        if part == Part::Table {
            own.children = Children::Listed(tables::in_drawn_order(&mut own.children, self.sight).into_iter());
        }
        own.is_table = table.is_some();
        self.tables.extend(table);
        Ok(())
    }

    /// Text between the rows of a table would otherwise run into the cell before it.
    fn start_stray_row(&mut self, holder: Node, flow: &mut Flow) -> Result {
        if let Some(table) = self.tables.last_mut().filter(|table| table.has_started && !table.is_in_stray_text) {
            table.is_in_stray_text = true;
            flow.start_row()?;
            flow.start_cell(tables::span(holder));
        }
        Ok(())
    }

    fn start(&mut self, own: &mut Open<'t>, flow: &mut Flow) -> Result {
        let (element, look) = (own.element, own.setting.look);
        match element.name() {
            "br" if !look.is_unseen => self.lines.break_line(flow)?,
            "br" => self.lines.space(),
            name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
                own.setting.role = Role::Heading(name.as_bytes()[1] - b'0')
            }
            // Mail programs quote plain text in these, to keep its lines.
            "pre"
                if own.setting.quote_depth > 0 && self.page.dialect != Dialect::Markdown && !self.site.is_browser() => {
            }
            "pre" | "listing" | "xmp" => own.setting.role = Role::Code,
            "code" if own.setting.role == Role::Code => own.setting.language = language(element),
            "blockquote" => own.setting.quote_depth = caps::NESTED_QUOTATIONS.min(own.setting.quote_depth + 1),
            "caption" | "figcaption" => own.setting.role = Role::Caption,
            "a" => own.setting.link = element.attribute("href").map(str::trim).filter(|target| leads_out(target)),
            "q" => {
                self.text("“", own, flow)?;
                own.suffix = "”";
            }
            "ul" | "ol" | "menu" | "dir" => self.lists.push(List::of(element)),
            "li" => self.item(element, &look),
            "img" | "image" => self.picture(element, &look, flow)?,
            "svg" => flow.drawing(),
            MATH_MARK if self.page.dialect == Dialect::Markdown => {
                own.skip_children();
                let texts = element.children().filter_map(|text| Some((text.as_text()?, self.sight.look(text))));
                let (typed, look) = texts.fold((String::new(), look), |(all, _), (text, look)| (all + text, look));
                self.lines.push_latex(&typed, &Setting { look, ..own.setting }, flow)?;
            }
            "input" => self.text(shown_value(element), own, flow)?,
            "select" => {
                let options =
                    || element.descendants(|node| node.name() == "optgroup").filter(|node| node.name() == "option");
                let mut chosen: Vec<Node> = options().filter(|option| option.attribute("selected").is_some()).collect();
                if chosen.is_empty() {
                    chosen.extend(options().next());
                }
                self.text(&chosen.iter().map(|option| option.own_text()).collect::<Vec<_>>().join(", "), own, flow)?;
                own.skip_children();
            }
            "frame" | "iframe" => {
                own.skip_children();
                self.frame(element, &look, flow)?;
            }
            "object" | "embed" | "applet" | "video" | "audio" | "canvas" => {
                if element.name() != "object" {
                    own.skip_children();
                }
                flow.sink.limitation(LimitationCode::ObjectsNotRead)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn leave(&mut self, own: &Open<'t>, flow: &mut Flow) -> Result {
        self.text(own.suffix, own, flow)?;
        self.set_off(own.display, 1, flow)?;
        if self.tables.pop_if(|_| own.is_table).is_some_and(|table| table.has_started) {
            flow.end_table()?;
        }
        match own.element.name() {
            "pre" | "listing" | "xmp" => flow.end_listing()?,
            "ul" | "ol" | "menu" | "dir" => drop(self.lists.pop()),
            "li" => self.lines.label = None,
            _ => {}
        }
        Ok(())
    }

    /// `side` is 0 before an element and 1 after it.
    fn set_off(&mut self, display: Display, side: usize, flow: &mut Flow) -> Result {
        match display {
            Display::Block => self.lines.end(flow)?,
            Display::InlineBox => self.lines.space(),
            Display::Spaced(sides) if sides[side] => self.lines.make_room(),
            Display::Spaced(_) | Display::Inline => {}
        }
        Ok(())
    }

    fn text(&mut self, text: &str, own: &Open<'t>, flow: &mut Flow) -> Result {
        if text.is_empty() { Ok(()) } else { self.lines.push(text, &own.setting, flow) }
    }

    /// Excel lists a workbook's sheets in the head, and has a script put them into frames.
    fn head(&mut self, head: Node, setting: &Setting, flow: &mut Flow) -> Result {
        for element in head.children() {
            match element.name() {
                "script" if is_program(element) => {
                    flow.sink.limitation(LimitationCode::ScriptsNotRead)?;
                }
                "link" if element.has("id", "shLink") => self.frame(element, &setting.look, flow)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn frame(&self, frame: Node, look: &Look, flow: &mut Flow) -> Result {
        let write = |flow: &mut Flow| match self.framed_page(frame, flow)? {
            Some(page) => page.write_within(self.site, self.sight.backdrop(frame), self.nesting + 1, false, flow),
            None => Ok(()),
        };
        if look.is_concealed() || frame.is_svg() || !self.site.is_browser() {
            flow.aside(Aside::concealed_if(true), write)
        } else {
            write(flow)
        }
    }

    /// Reports a page that is out of reach.
    fn framed_page(&self, frame: Node, flow: &mut Flow) -> Result<Option<Page>> {
        let job = flow.sink.job;
        if self.nesting == caps::NESTED_DOCUMENTS {
            return flow.sink.limitation(LimitationCode::ObjectsNotRead).map(|()| None);
        }
        if frame.name() == "iframe"
            && let Some(markup) = frame.attribute("srcdoc")
        {
            job.expand(markup.len() as u64)?;
            return Ok(Some(Page { encoding: self.page.encoding, ..Page::parse(markup, Dialect::Html, job)? }));
        }
        let address = frame.attribute(if frame.name() == "link" { "href" } else { "src" }).unwrap_or_default();
        if matches!(address.trim(), "" | "about:blank") {
            return Ok(None);
        }
        match self.site.framed_page(address)? {
            Some(Resource { bytes, label }) => Page::open(&bytes, label, false, job).map(Some),
            None => flow.sink.limitation(LimitationCode::ExternalContentNotRead).map(|()| None),
        }
    }

    fn picture(&self, picture: Node, look: &Look, flow: &mut Flow) -> Result {
        let concealed = look.is_unseen || is_speck(picture);
        let address = picture.attribute("src").or(picture.attribute("href")).unwrap_or_default();
        if !concealed {
            let artwork = || Artwork::whole(sight::data(address).or_else(|| self.site.picture(address)));
            flow.exposed(|| self.sight.exposure(picture), |flow| flow.picture(artwork))?;
        }
        let description = picture.attribute("alt").unwrap_or_default();
        if let Some(main) = &self.main {
            flow.set_peripheral(!main.holds_description(picture));
        }
        flow.aside(Aside::concealed_if(concealed), |flow| flow.alt_text(description))
    }

    fn item(&mut self, item: Node, look: &Look) {
        let depth = self.lists.len().clamp(1, u8::MAX.into()) as u8;
        let number = self.lists.last_mut().map_or(1, |list| {
            let number = item.number("value").unwrap_or(list.next);
            list.next = number.saturating_add(if look.is_unseen { 0 } else { list.step });
            number
        });
        let label = match look.marker {
            Marker::None => None,
            Marker::Bullet => Some(BULLET.to_owned()),
            Marker::Number(numerals) => {
                Some(u32::try_from(number).map_or(number.to_string(), |own| numerals.write(own)) + ".")
            }
        };
        self.lines.label = label.map(|label| (label, Style { concealed: look.is_unseen, ..Style::default() }, depth));
    }
}

impl List {
    fn of(list: Node) -> Self {
        let is_reversed = list.attribute("reversed").is_some();
        let first = if is_reversed { list.children().filter(|item| item.name() == "li").count() as i64 } else { 1 };
        Self { next: list.number("start").unwrap_or(first), step: if is_reversed { -1 } else { 1 } }
    }
}

pub fn is_speck(picture: Node) -> bool {
    ["width", "height"].into_iter().any(|side| picture.number::<u32>(side).is_some_and(|pixels| pixels <= 1))
}

/// Nobody sees a class, so only a short word passes for a language.
fn language(code: Node<'_>) -> Option<&str> {
    let name = code.attribute("class")?.split(' ').find_map(|class| class.strip_prefix("language-"))?;
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#-".contains(&byte));
    (is_word && name.len() <= LONGEST_LANGUAGE).then_some(name)
}

fn shown_value(input: Node<'_>) -> &str {
    let is_checked = input.attribute("checked").is_some();
    match input.attribute("type").unwrap_or_default().to_ascii_lowercase().as_str() {
        "checkbox" | "radio" if is_checked => "☒",
        "checkbox" | "radio" => "☐",
        "hidden" | "password" | "file" | "image" | "range" | "color" => "",
        _ => input.attribute("value").unwrap_or_default(),
    }
}

/// Whether an address names a place outside the document, and is neither a program nor content.
fn leads_out(address: &str) -> bool {
    let scheme = address.split_once(':').map_or("", |split| split.0);
    let is_inert = !["javascript", "vbscript", "data", "cid"].iter().any(|other| other.eq_ignore_ascii_case(scheme));
    !scheme.is_empty() && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric()) && is_inert
}

/// Other scripts are data for search engines.
pub fn is_program(script: Node) -> bool {
    !script.attribute("type").is_some_and(|kind| kind.contains("json"))
}
