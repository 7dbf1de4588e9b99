//! A browser's own style for each element, and what the old attributes of presentation stand for.

use rustc_hash::FxHashMap;

use crate::web::css::{Block, Declared, Palette, Property, Source, Unit, Value, colour};
use crate::web::tree::Node;

/// The attributes of SVG that are properties of the same name.
const PRESENTATION: [&str; 17] = [
    "fill",
    "fill-opacity",
    "stroke",
    "stroke-opacity",
    "stroke-width",
    "color",
    "opacity",
    "display",
    "visibility",
    "font-size",
    "text-anchor",
    "letter-spacing",
    "transform",
    "overflow",
    "filter",
    "clip-path",
    "direction",
];

#[derive(Default)]
pub struct Defaults<'t> {
    parsed: FxHashMap<&'t str, Block>,
    none: Block,
}

impl<'t> Defaults<'t> {
    pub fn of(&mut self, element: Node<'t>) -> &Block {
        let css = match element.name() {
            "a" if element.attribute("href").is_some() => "color: linktext",
            "button" => {
                "color: buttontext; background: buttonface; font-size: 10pt; white-space: normal; text-indent: 0"
            }
            "input" | "select" => "color: fieldtext; background: field; font-size: 10pt; text-indent: 0",
            "textarea" => "color: fieldtext; background: field; font-size: 10pt; white-space: pre-wrap; overflow: auto",
            "dialog" => "color: canvastext; background: canvas",
            "mark" => "color: marktext; background: mark",
            "svg" => "overflow: hidden; white-space: nowrap; text-indent: 0; text-align: start",
            "body" => "margin: 8px",
            "center" => "text-align: center",
            "small" => "font-size: smaller",
            "sub" => "font-size: smaller; vertical-align: sub",
            "tt" => "font-family: monospace",
            "sup" => "font-size: smaller; vertical-align: super",
            "del" | "s" | "strike" => "text-decoration: line-through",
            "b" | "strong" => "font-weight: bold",
            "i" | "em" | "var" | "dfn" => "font-style: italic",
            "pre" | "listing" | "xmp" | "plaintext" => "white-space: pre",
            "ol" => "list-style: decimal",
            "ul" | "menu" | "dir" => "list-style: disc",
            "h1" => "font-size: 2em",
            "h2" => "font-size: 1.5em",
            // These only need to be styled at all, to count as code.
            "code" | "kbd" | "samp" => "font-size-adjust: none",
            _ => return &self.none,
        };
        self.parsed.entry(element.name()).or_insert_with(|| Block::parse(css, &Source::default()))
    }
}

pub fn is_block(name: &str) -> bool {
    matches!(name, "p" | "div" | "td" | "th" | "tr" | "table" | "caption" | "li" | "ul" | "ol" | "dl" | "dt" | "dd")
        || matches!(name, "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "hgroup" | "hr" | "pre" | "blockquote" | "center")
        || matches!(name, "article" | "section" | "aside" | "header" | "footer" | "main" | "nav" | "address" | "body")
        || matches!(name, "figure" | "figcaption" | "form" | "fieldset" | "legend" | "details" | "summary" | "dialog")
        || matches!(name, "menu" | "dir" | "listing" | "xmp" | "plaintext" | "search" | "frame" | "iframe" | "html")
}

/// Whether it has a margin of one em above and below.
pub fn is_spaced(name: &str) -> bool {
    matches!(name, "p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "blockquote" | "pre" | "figure" | "dl")
}

pub fn display<'d>(element: Node, declared: &'d Declared) -> &'d str {
    match declared.get(Property::Display) {
        [only] => return only.word(),
        [outer, _] if outer.word() == "inline" => return "inline-flex",
        [_, inner] => return inner.word(),
        _ => {}
    }
    match element.name() {
        "td" | "th" => "table-cell",
        "tr" => "table-row",
        "table" => "table",
        "thead" | "tbody" | "tfoot" => "table-row-group",
        "xml" | "datalist" => "none",
        "slot" | "template" => "contents",
        "dialog" if element.attribute("open").is_none() => "none",
        _ if element.any_attribute("popover").is_some() => "none",
        "button" | "input" | "select" | "textarea" | "option" | "marquee" => "inline-block",
        "text" if element.is_svg() => "block",
        name if is_block(name) => "block",
        _ => "inline",
    }
}

/// Whatever its style.
pub fn is_never_drawn(element: Node) -> bool {
    let name = element.name();
    if !element.is_svg() {
        return matches!(name, "noscript" | "noembed");
    }
    let is_passed_over = || {
        let is_chosen = |other: Node| other.is_element() && other.any_attribute("systemlanguage").is_none();
        element.parent().is_some_and(|parent| parent.name() == "switch")
            && element
                .previous_sibling()
                .into_iter()
                .flat_map(|own| [Some(own), own.previous_sibling()])
                .flatten()
                .any(|other| is_chosen(other) && other.name() != "foreignObject")
    };
    matches!(name, "desc" | "metadata" | "defs" | "symbol" | "clipPath" | "mask" | "pattern" | "marker")
        || is_passed_over()
}

/// Whether what it holds is only for browsers that cannot show the element itself.
pub fn has_fallback_content(element: Node) -> bool {
    match element.name() {
        "progress" | "meter" => true,
        "object" => element.any_attribute("data").is_some_and(|address| address.trim_start().starts_with("data:")),
        _ => false,
    }
}

pub fn hints(element: Node) -> Block {
    let mut block = Block::default();
    let name = element.name();
    let word = |word: &str| vec![Value::Word(word.to_ascii_lowercase().into())];
    let parse = |text| Source::default().parse(text);
    for (attribute, text) in element.known_attributes() {
        let (property, value) = match (name, attribute) {
            (_, "hidden") => ("display", word("none")),
            (_, "dir") => ("direction", word(text)),
            (_, "align") => ("text-align", word(text)),
            ("body" | "table" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th" | "marquee", "bgcolor") => {
                ("background-color", legacy_colour(text))
            }
            ("body" | "table" | "tr" | "td" | "th", "background") => {
                ("background-image", vec![Value::Url(text.trim().into())])
            }
            ("body", "text") | ("font", "color") => ("color", legacy_colour(text)),
            ("font", "size") => ("font-size", word("medium")),
            ("font", "face") => ("font-family", vec![Value::Text(text.into())]),
            ("iframe" | "img" | "svg" | "object" | "video" | "canvas" | "marquee", "width" | "height") => {
                (attribute, dimension(text))
            }
            ("ol" | "li", "type") => (
                "list-style",
                word(match text {
                    "a" => "lower-alpha",
                    "A" => "upper-alpha",
                    "i" => "lower-roman",
                    "I" => "upper-roman",
                    "disc" | "circle" | "square" => text,
                    _ => "decimal",
                }),
            ),
            _ => continue,
        };
        block.hint(property, &value);
    }
    let pairs: &[_] = if element.is_math() {
        &[("mathcolor", "color"), ("mathbackground", "background-color"), ("mathsize", "font-size")]
    } else {
        &[]
    };
    let own: &[_] = if element.is_svg() { &PRESENTATION } else { &[] };
    for (attribute, property) in pairs.iter().copied().chain(own.iter().map(|&name| (name, name))) {
        if let Some(text) = element.any_attribute(attribute) {
            block.hint(property, &parse(text));
        }
    }
    block
}

/// Browsers ignore the unit in an attribute such as `width="0px"`.
fn dimension(text: &str) -> Vec<Value> {
    match Source::default().parse(text).first() {
        Some(&Value::Number(number, Unit::Unknown)) => vec![Value::Number(number, Unit::Pixels)],
        other => other.cloned().into_iter().collect(),
    }
}

/// In an attribute any text is a colour: what is not a name is read as three runs of hex digits.
fn legacy_colour(text: &str) -> Vec<Value> {
    const LONGEST: usize = 128;
    const LONGEST_RUN: usize = 8;
    let text = text.trim().to_ascii_lowercase();
    let (name, digits) = (Value::Word(text.as_str().into()), text.strip_prefix('#').unwrap_or(&text));
    match &Source::default().parse(&text)[..] {
        _ if matches!(&*text, "" | "transparent") => return Vec::new(),
        _ if colour(&name, Palette::LIGHT).is_some() => return vec![name],
        [short @ Value::Hash(_)] if digits.len() == 3 => return vec![short.clone()],
        // Mail programs take these as CSS does.
        [function @ Value::Function(..)] => return vec![function.clone()],
        _ => {}
    }
    let mut digits: Vec<_> =
        digits.chars().take(LONGEST).map(|own| if own.is_ascii_hexdigit() { own } else { '0' }).collect();
    digits.resize(digits.len().max(1).next_multiple_of(3), '0');
    let runs: Vec<_> =
        digits.chunks(digits.len() / 3).map(|run| &run[run.len().saturating_sub(LONGEST_RUN)..]).collect();
    let zeros =
        (0..runs[0].len().saturating_sub(2)).take_while(|&place| runs.iter().all(|run| run[place] == '0')).count();
    let channel = |run: &&[char]| format!("{:0>2}", run[zeros..].iter().take(2).collect::<String>());
    vec![Value::Hash(runs.iter().map(channel).collect::<String>().into())]
}
