//! The styles of Excel 2003 XML, as those of an XLSX file.

use std::fmt::Write;

use csscolorparser::Color;
use docmoat_model::xml::{Node, escaped};
use rustc_hash::FxHashMap;

use super::parts::Draft;

const NAMED_FORMATS: [(&str, &str); 16] = [
    ("General Number", "General"),
    ("Long Date", "dddd, mmmm d, yyyy"),
    ("Medium Date", "d-mmm-yy"),
    ("Long Time", "h:mm:ss AM/PM"),
    ("Medium Time", "h:mm AM/PM"),
    ("Short Time", "h:mm"),
    ("Currency", "$#,##0.00;($#,##0.00)"),
    ("Euro Currency", "€#,##0.00;(€#,##0.00)"),
    ("Fixed", "0.00"),
    ("Standard", "#,##0.00"),
    ("Percent", "0.00%"),
    ("Scientific", "0.00E+00"),
    ("Yes/No", r#""Yes";"Yes";"No""#),
    ("True/False", r#""True";"True";"False""#),
    ("On/Off", r#""On";"On";"Off""#),
    ("", "General"),
];
/// These follow the reader's locale, as the formats of these numbers do.
const BUILT_IN_FORMATS: [(&str, usize); 2] = [("Short Date", 14), ("General Date", 22)];
const FIRST_OWN_FORMAT: usize = 164;
/// With XLSX's names. Any other is half ink, like its `mediumGray`.
const PATTERNS: [(&str, &str); 6] = [
    ("None", "none"),
    ("Solid", "solid"),
    ("Gray75", "darkGray"),
    ("Gray25", "lightGray"),
    ("Gray125", "gray125"),
    ("Gray0625", "gray0625"),
];
const MOST_ANCESTORS: usize = 8;

/// A style's or a run's type.
#[derive(Clone, Default)]
pub struct Font {
    name: String,
    size: Option<f32>,
    colour: Option<[u8; 4]>,
    /// The elements that switch something on, such as `<b/>`.
    switches: [&'static str; 4],
}

impl Font {
    /// With what a `Font`, or an element of rich text, changes.
    pub fn changed_by(&self, element: Node) -> Self {
        let is_on = |attribute, tag| element.flag(attribute) == Some(true) || element.local_name() == tag;
        let script = element.keyword("VerticalAlign").unwrap_or(element.local_name());
        let switched = [
            is_on("Bold", "B").then_some("<b/>"),
            is_on("Italic", "I").then_some("<i/>"),
            is_on("StrikeThrough", "S").then_some("<strike/>"),
            script
                .starts_with("Sup")
                .then_some(r#"<vertAlign val="superscript"/>"#)
                .or(script.starts_with("Sub").then_some(r#"<vertAlign val="subscript"/>"#)),
        ];
        Self {
            name: element.attribute("FontName").or(element.attribute("Face")).map_or(self.name.clone(), Into::into),
            size: element.number("Size").or(self.size),
            colour: element.keyword("Color").and_then(colour).or(self.colour),
            switches: std::array::from_fn(|index| switched[index].unwrap_or(self.switches[index])),
        }
    }

    pub fn markup(&self) -> String {
        let size = self.size.map(|size| format!(r#"<sz val="{size}"/>"#)).unwrap_or_default();
        let name = &self.name[..self.name.floor_char_boundary(64)];
        format!(r#"<name val="{}"/>{size}{}{}"#, escaped(name), paint("color", self.colour), self.switches.concat())
    }
}

pub fn colour(text: &str) -> Option<[u8; 4]> {
    text.trim().parse().ok().map(|own: Color| own.to_rgba8())
}

pub fn paint(element: &str, colour: Option<[u8; 4]>) -> String {
    colour
        .map(|[red, green, blue, _]| format!(r#"<{element} rgb="{red:02X}{green:02X}{blue:02X}"/>"#))
        .unwrap_or_default()
}

#[derive(Default)]
pub struct Styles {
    /// Each style's number and type, by its id.
    by_id: FxHashMap<String, (usize, Font)>,
}

impl Styles {
    /// From a `Styles`, with the part that they make.
    pub fn read(list: Node) -> (Self, Draft) {
        let nodes: FxHashMap<&str, Node> = list.children().filter_map(|it| Some((it.keyword("ID")?, it))).collect();
        let default = nodes.get("Default").copied();
        let (mut styles, [mut codes, mut fonts, mut fills, mut formats]) =
            (Self::default(), [const { String::new() }; 4]);
        for (number, style) in [default.unwrap_or(list)].into_iter().chain(list.children()).enumerate() {
            let lineage = std::iter::successors(Some(style), |own| nodes.get(own.keyword("Parent")?).copied());
            let stated = |name| lineage.clone().take(MOST_ANCESTORS).chain(default).find_map(|own| own.child(name));
            let font = stated("Font").map_or_else(Font::default, |own| Font::default().changed_by(own));
            let _ = write!(fonts, "<font>{}</font>", font.markup());
            fills += &fill(stated("Interior"));
            let code = stated("NumberFormat").and_then(|own| own.attribute("Format")).unwrap_or_default();
            let code = NAMED_FORMATS.iter().find(|pair| pair.0 == code).map_or(&*code, |pair| pair.1);
            let built_in = BUILT_IN_FORMATS.iter().find(|pair| pair.0 == code).map(|pair| pair.1);
            let (id, code) = (FIRST_OWN_FORMAT + number, escaped(&code[..code.floor_char_boundary(1_024)]));
            let _ = write!(codes, r#"<numFmt numFmtId="{id}" formatCode="{code}"/>"#);
            let (id, alignment) = (built_in.unwrap_or(id), stated("Alignment").map(alignment).unwrap_or_default());
            let _ = write!(formats, r#"<xf numFmtId="{id}" fontId="{number}" fillId="{number}">{alignment}</xf>"#);
            styles.by_id.entry(style.keyword("ID").unwrap_or_default().into()).or_insert((number, font));
        }
        let mut draft = Draft::default();
        draft.xml = format!(
            "<numFmts>{codes}</numFmts><fonts>{fonts}</fonts><fills>{fills}</fills><cellXfs>{formats}</cellXfs>"
        );
        (styles, draft)
    }

    /// The number and type of the style that `element` names.
    pub fn of(&self, element: Node) -> Option<&(usize, Font)> {
        self.by_id.get(element.keyword("StyleID")?)
    }
}

fn fill(interior: Option<Node>) -> String {
    let get = |name| interior?.keyword(name);
    let pattern = get("Pattern").unwrap_or("None");
    let pattern = PATTERNS.iter().find(|pair| pair.0 == pattern).map_or("mediumGray", |pair| pair.1);
    let [ground, ink] = ["Color", "PatternColor"].map(|name| get(name).and_then(colour));
    let colours =
        if pattern == "solid" { paint("fgColor", ground) } else { paint("fgColor", ink) + &paint("bgColor", ground) };
    format!(r#"<fill><patternFill patternType="{pattern}">{colours}</patternFill></fill>"#)
}

fn alignment(own: Node) -> String {
    let side = |name| own.keyword(name).filter(|it| it.len() < 32).unwrap_or_default().to_ascii_lowercase();
    let (across, down, wraps) = (side("Horizontal"), side("Vertical"), own.flag("WrapText") == Some(true));
    format!(r#"<alignment horizontal="{}" vertical="{}" wrapText="{wraps}"/>"#, escaped(&across), escaped(&down))
}
