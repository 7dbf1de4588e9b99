//! Web pages: the text that a browser would show, with no script run and nothing fetched.

mod css;
mod equation;
mod lines;
mod look;
mod main_content;
mod parse;
mod shadow;
mod sight;
mod tables;
mod tree;
mod walk;

use docmoat_model::prose::{Body, Flow};
use docmoat_model::{Answer, Decoded, Job, Overview, Result};
use docmoat_protocol::{Document, FileType, Foreign, Format, LimitationCode, NameHint};
use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;
use rustc_hash::FxHashMap;

use self::css::{Sheet, Source};
use self::main_content::MainContent;
pub(crate) use self::parse::Dialect;
use self::shadow::Shadows;
use self::sight::{Fill, Sight, Styles, Window};
use self::tree::{Node, Tree};
use self::walk::Walk;

/// An empty element whose `value` is the line of a Markdown file that the next block starts on.
pub(crate) const LINE_MARK: &str = "source-line";
/// An element that holds an equation of a Markdown file, as it was typed.
pub(crate) const MATH_MARK: &str = "source-math";
/// How far into a file its first tag and the name of its encoding are looked for.
const OPENING_BYTES: usize = 8 << 10;
/// Exports and clippings start with these. So may Markdown, so they count only where the name says nothing else.
const FRAGMENT_STARTS: [&str; 28] = [
    "head", "body", "meta", "title", "style", "script", "link", "table", "div", "p", "h1", "h2", "h3", "font", "br",
    "span", "center", "ul", "ol", "h4", "h5", "h6", "b", "strong", "img", "hr", "pre", "tr",
];

/// A file that came with a page.
#[derive(Default)]
pub(crate) struct Resource {
    pub bytes: Vec<u8>,
    /// The encoding that its container names.
    pub label: Option<&'static Encoding>,
}

/// The files that came with a page.
pub(crate) trait Site {
    fn style_sheet(&self, _address: &str) -> Result<Option<Resource>> {
        Ok(None)
    }

    /// A page that another one frames. It is empty from the second time on.
    fn framed_page(&self, _address: &str) -> Result<Option<Resource>> {
        Ok(None)
    }

    fn picture(&self, _address: &str) -> Option<Vec<u8>> {
        None
    }

    /// Whether its frames show and its scripts run, as they do not in a mail program.
    fn is_browser(&self) -> bool {
        true
    }
}

/// The site of a page that came with nothing.
struct Alone;

impl Site for Alone {}

/// The site of a mail's body.
#[derive(Default)]
pub(crate) struct MailProgram<'m> {
    /// By their content IDs.
    pub pictures: Vec<(&'m str, &'m [u8])>,
}

impl Site for MailProgram<'_> {
    /// None is fetched, so a link to one changes no colour.
    fn style_sheet(&self, _address: &str) -> Result<Option<Resource>> {
        Ok(Some(Resource::default()))
    }

    fn picture(&self, address: &str) -> Option<Vec<u8>> {
        let id = address.strip_prefix("cid:")?;
        self.pictures.iter().find(|own| own.0 == id).map(|own| own.1.to_vec())
    }

    fn is_browser(&self) -> bool {
        false
    }
}

pub fn detect(bytes: &[u8], job: &Job) -> Option<FileType> {
    let opening = job.decode(&bytes[..bytes.len().min(OPENING_BYTES)], None).text.to_ascii_lowercase();
    let mut rest = opening.trim_start_matches(|sign: char| sign.is_whitespace() || sign == '\u{FEFF}');
    let preamble = |rest: &str| [("<!--", "-->"), ("<?xml", ">")].into_iter().find(|marks| rest.starts_with(marks.0));
    while let Some((_, end)) = preamble(rest) {
        rest = rest.split_once(end).map_or("", |split| split.1).trim_start();
    }
    let mut words = rest.strip_prefix('<').unwrap_or_default().split([' ', '\t', '\r', '\n', '>', '/']);
    let is_page = match (words.next().unwrap_or_default(), job.options.name_hint) {
        (_, NameHint::Markdown) => false,
        ("html", _) | (_, NameHint::Html) => true,
        ("!doctype", _) => words.find(|word| !word.is_empty()) == Some("html"),
        (first, hint) => hint == NameHint::None && FRAGMENT_STARTS.contains(&first),
    };
    is_page.then_some(FileType::Html)
}

pub fn open(_: FileType, bytes: Vec<u8>, job: &Job, answer: &mut Answer) -> Result {
    let markup = job.decode(&bytes, declared_encoding(&bytes)).into_whole_file()?;
    let page = Page::of(&markup, markup.text.trim_start().starts_with("<?xml"), job)?;
    drop(markup);
    drop(bytes);
    if page.top_elements().any(|element| element.name() == "frameset") {
        return Err(Foreign::Frameset.into());
    }
    answer
        .serve(Overview::new(page.document(Format::Html)), &mut Body::new(|flow| page.write_as_document(&Alone, flow)))
}

/// Writes a page that is part of another document.
pub fn write(bytes: &[u8], flow: &mut Flow) -> Result {
    Page::open(bytes, None, false, flow.sink.job)?.write(&Alone, flow)
}

/// Writes markup as a mail program shows it.
pub fn write_mail_body(markup: &str, flow: &mut Flow) -> Result {
    Page::parse(markup, Dialect::Html, flow.sink.job)?.write(&MailProgram::default(), flow)
}

pub(crate) fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let opening = bytes[..bytes.len().min(OPENING_BYTES)].to_ascii_lowercase();
    opening.split(|&byte| byte == b'<').find_map(|tag| {
        let (_, key) = [("meta", "charset"), ("?xml", "encoding")]
            .into_iter()
            .find(|(name, _)| tag.starts_with(name.as_bytes()))?;
        let at = memmem::find(tag, key.as_bytes())?;
        let label = tag[at + key.len()..].split(|byte| b"=\"'; />\r\n".contains(byte)).find(|word| !word.is_empty())?;
        // A page whose declaration could be read as ASCII is not UTF-16, whatever it says.
        Some(Encoding::for_label_no_replacement(label)?.output_encoding())
    })
}

/// The encoding that a style sheet's first rule names.
fn charset_rule(css: &[u8]) -> Option<&'static Encoding> {
    let label = css.strip_prefix(b"@charset \"")?.split(|&byte| byte == b'"').next()?;
    Some(Encoding::for_label_no_replacement(label)?.output_encoding())
}

pub(crate) struct Page {
    tree: Tree,
    dialect: Dialect,
    /// That of its style sheets, unless they name another.
    encoding: &'static Encoding,
    has_stray_bytes: bool,
}

impl Page {
    /// A page within another document, whose `label` for it comes before the page's own.
    pub fn open(bytes: &[u8], label: Option<&'static Encoding>, is_xml: bool, job: &Job) -> Result<Self> {
        Self::of(&job.decode(bytes, label.or_else(|| declared_encoding(bytes))), is_xml, job)
    }

    fn of(markup: &Decoded, is_xml: bool, job: &Job) -> Result<Self> {
        let page = Self::parse(&markup.text, if is_xml { Dialect::Xhtml } else { Dialect::Html }, job)?;
        Ok(Self { encoding: markup.encoding.output_encoding(), has_stray_bytes: markup.has_stray_bytes, ..page })
    }

    pub fn parse(markup: &str, dialect: Dialect, job: &Job) -> Result<Self> {
        Ok(Self { tree: parse::parse(markup, dialect, job)?, dialect, encoding: UTF_8, has_stray_bytes: false })
    }

    /// The head, the body and what the head holds.
    fn top_elements(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree.root().descendants(|element| matches!(element.name(), "html" | "head"))
    }

    pub fn title(&self) -> Option<String> {
        let title = self.top_elements().find(|element| element.name() == "title")?.own_text();
        Some(title.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn meta(&self, name: &str) -> Option<&str> {
        self.top_elements().find(|element| element.name() == "meta" && element.has("name", name))?.attribute("content")
    }

    pub fn document(&self, format: Format) -> Document {
        let mut document = Document::new(format, 1);
        document.title = self.title();
        document.author = self.meta("author").map(String::from);
        document
    }

    /// Writes a page that is all content, as a chapter or a mail's body is.
    pub fn write(&self, site: &dyn Site, flow: &mut Flow) -> Result {
        self.write_within(site, None, 0, false, flow)
    }

    /// Writes a page that is the whole file, and so may have a site's menus around its content.
    pub fn write_as_document(&self, site: &dyn Site, flow: &mut Flow) -> Result {
        self.write_within(site, None, 0, flow.sink.job.options.main_only, flow)
    }

    /// A style sheet's stray bytes are no part of the text, and go unreported.
    fn linked_sheet(&self, address: &str, site: &dyn Site, job: &Job) -> Result<Option<String>> {
        let embedded = sight::data(address).map(|bytes| Resource { bytes, label: None });
        let found = if embedded.is_some() { embedded } else { site.style_sheet(address)? };
        let Some(Resource { bytes, label }) = found else { return Ok(None) };
        let label = label.or_else(|| charset_rule(&bytes)).unwrap_or(self.encoding);
        Ok(Some(job.decode(&bytes, Some(label)).text.into_owned()))
    }

    /// Whether it has neither text nor pictures.
    pub fn is_blank(&self) -> bool {
        let mut nodes = self.tree.root().descendants(|node| !matches!(node.name(), "head" | "style" | "script"));
        let is_drawn = |node: Node| matches!(node.name(), "img" | "svg" | "input") && !walk::is_speck(node);
        nodes.all(|node| !is_drawn(node) && node.as_text().is_none_or(lines::is_blank))
    }

    /// That of the page or of a shadow tree, with whether it has a script that could change how it looks.
    fn sheet(&self, tree: Node, site: &dyn Site, job: &Job) -> Result<(Sheet, bool)> {
        let (mut sheet, mut has_scripts, mut preferred_title) = (Sheet::default(), false, None);
        let source = Source { is_quirky: self.tree.is_quirky, ..Source::default() };
        let load = |address: &str| self.linked_sheet(address, site, job);
        for element in tree.descendants(|element| !matches!(element.name(), "template" | "noscript")) {
            let is_related = |kind| {
                element
                    .attribute("rel")
                    .unwrap_or_default()
                    .split_ascii_whitespace()
                    .any(|own| own.eq_ignore_ascii_case(kind))
            };
            match element.name() {
                "style" => {}
                "link"
                    if is_related("stylesheet")
                        && !is_related("alternate")
                        && element.any_attribute("disabled").is_none() => {}
                name => {
                    has_scripts |= name == "script" && walk::is_program(element) && may_restyle(element);
                    continue;
                }
            }
            // Of the sheets with titles, a reader has to choose all but the first.
            let title = element.any_attribute("title").filter(|title| !title.is_empty());
            let applies = title.is_none_or(|title| title == *preferred_title.get_or_insert(title))
                && element.attribute("type").is_none_or(|kind| kind.is_empty() || element.has("type", "text/css"))
                && element.attribute("media").is_none_or(css::is_for_screen);
            match element.attribute("href") {
                _ if !applies => {}
                _ if element.name() == "style" && tree.is_element() => {
                    sheet.add(&shadow::flattened(&element.own_text()), &source, &load)?
                }
                _ if element.name() == "style" => sheet.add(&element.own_text(), &source, &load)?,
                address => address.map_or(Ok(()), |address| sheet.link(address, &source, &load))?,
            }
        }
        Ok((sheet, has_scripts))
    }

    /// `backdrop` is what lies behind the frame that holds this page.
    fn write_within(
        &self,
        site: &dyn Site,
        backdrop: Option<&Fill>,
        nesting: u32,
        main_only: bool,
        flow: &mut Flow,
    ) -> Result {
        let job = flow.sink.job;
        flow.sink.limitation_if(LimitationCode::UndecodableBytes, self.has_stray_bytes)?;
        let (sheet, has_scripts) = self.sheet(self.tree.root(), site, job)?;
        let shadows = if site.is_browser() { Shadows::of(self.tree.root()) } else { Shadows::default() };
        let styles = Styles { page: sheet, of_shadows: self.shadow_sheets(&shadows, site, job)? };
        let is_dark = self.meta("color-scheme").is_some_and(|own| own.contains("dark") && !own.contains("light"));
        let is_scripted = has_scripts && site.is_browser();
        let window = Window { site, job, backdrop, is_hidden: flow.is_concealed(), is_dark, is_scripted };
        let sight = Sight::of(&self.tree, &shadows, &styles, &window);
        drop(styles);
        flow.sink.limitation_if(LimitationCode::StylesNotApplied, sight.is_beyond_budget)?;
        let main = if main_only { MainContent::of(&self.tree, &shadows, &sight) } else { None };
        let (lines, lists, tables) = Default::default();
        Walk { page: self, shadows: &shadows, sight: &sight, main, site, nesting, lines, lists, tables }.run(flow)
    }

    /// Of the page's own rules, only those for named parts reach into a shadow tree.
    fn shadow_sheets(&self, shadows: &Shadows, site: &dyn Site, job: &Job) -> Result<FxHashMap<u32, Sheet>> {
        /// What a sheet takes up, however few its rules.
        const SHEET_BYTES: usize = 1 << 10;
        if shadows.roots.is_empty() {
            return Ok(FxHashMap::default());
        }
        let all = self.tree.root().descendants(|_| true).filter(|node| node.name() == "style");
        let css: String = all.map(Node::own_text).collect();
        let parts =
            shadow::flattened(&css.split_inclusive('}').filter(|rule| rule.contains("::part(")).collect::<String>());
        let sheet = |root: &Node| {
            job.expand((SHEET_BYTES + parts.len()) as u64)?;
            let (mut sheet, _) = self.sheet(*root, site, job)?;
            sheet.add(&parts, &Source::default(), &|_| Ok(None))?;
            Ok((root.index(), sheet))
        };
        shadows.roots.iter().map(sheet).collect()
    }
}

/// For the lists that have an entry for each node. Doubling one could take a third of the worker's address space.
fn push_sparingly<T>(list: &mut Vec<T>, entry: T) {
    if list.len() == list.capacity() && size_of_val(list.as_slice()) > 1 << 20 {
        list.reserve_exact(list.len() / 16);
    }
    list.push(entry);
}

fn may_restyle(script: Node) -> bool {
    let code = script.own_text();
    script.attribute("src").is_some()
        || ["style", "class", "css", "animat", "import"].iter().any(|word| code.contains(word))
}
