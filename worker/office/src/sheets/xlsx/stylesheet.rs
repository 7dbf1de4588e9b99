//! Reads `styles.xml`.

use docmoat_model::Result;
use docmoat_model::grid::Alignment;
use docmoat_model::style::{Rgb, Script, Typeface};
use docmoat_model::xml::Node;

use super::strings::decoded;
use crate::package::Package;
use crate::sheets::styles::{CellFormat, Colour, Difference, Fill, FontEntry, StyleTables, pattern_number};
use crate::sheets::tables::PARTS;

pub fn read(package: &Package, name: &str, tables: &mut StyleTables) -> Result {
    let mut xml = package.xml(name)?;
    let root = xml.scope();
    while let Some(list) = xml.child(root)? {
        let add: fn(Node, &mut StyleTables) = match list.local_name() {
            "numFmts" => add_code,
            "fonts" => |item, tables| tables.fonts.push(font(chosen(item))),
            "fills" => |item, tables| tables.fills.push(fill(chosen(item))),
            "cellXfs" => |item, tables| tables.formats.push(cell_format(chosen(item))),
            "dxfs" => |item, tables| tables.differences.push(difference(chosen(item))),
            "tableStyles" => add_table_style,
            "colors" => add_palette,
            _ => continue,
        };
        let list = xml.scope();
        while xml.child(list)?.is_some() {
            add(xml.tree()?, tables);
        }
    }
    Ok(())
}

/// Some writers wrap an entry as alternatives, of which the last is the standard one.
fn chosen(item: Node) -> Node {
    let fallback = item.child("Fallback").and_then(|fallback| fallback.children().next());
    fallback.unwrap_or(item)
}

fn add_code(item: Node, tables: &mut StyleTables) {
    if let Some((id, code)) = item.number("numFmtId").zip(item.attribute("formatCode")) {
        tables.palette.codes.insert(id, decoded(&code).into_owned());
    }
}

fn add_palette(list: Node, tables: &mut StyleTables) {
    if list.local_name() == "indexedColors" {
        tables.palette.indexed = list.children().map(|entry| opaque(entry.keyword("rgb")?)).collect();
    }
}

fn cell_format(item: Node) -> CellFormat {
    let index = |name| item.number(name).unwrap_or(0);
    let alignment = item.child("alignment").map(alignment).unwrap_or_default();
    CellFormat {
        number_format: item.number("numFmtId").unwrap_or(0),
        font: index("fontId"),
        fill: index("fillId"),
        alignment,
    }
}

fn alignment(element: Node) -> Alignment {
    let share = |name| match element.keyword(name)? {
        "left" | "top" => Some(0.0),
        "center" | "centerContinuous" => Some(0.5),
        "right" | "bottom" => Some(1.0),
        _ => None,
    };
    Alignment { across: share("horizontal"), down: share("vertical"), wraps: element.flag("wrapText") == Some(true) }
}

/// A `dxf`.
pub fn difference(item: Node) -> Difference {
    let stated = |element: Option<Node>| element.map(|own| colour(Some(own)));
    let fill = match item.at(&["fill", "patternFill"]) {
        Some(own) => Fill::conditional(
            own.keyword("patternType").map(pattern_number),
            stated(own.child("fgColor")),
            stated(own.child("bgColor")),
        ),
        None => item.child("fill").map(fill),
    };
    let code = item.child("numFmt").and_then(|format| Some(decoded(&format.attribute("formatCode")?).into_owned()));
    let format_id = item.child("numFmt").and_then(|format| format.number("numFmtId"));
    Difference { ink: stated(item.at(&["font", "color"])), fill, code, format_id }
}

fn add_table_style(style: Node, tables: &mut StyleTables) {
    let part = |name| style.children().find(|element| element.keyword("type") == Some(name))?.number("dxfId");
    tables.table_styles.insert(style.attribute("name").unwrap_or_default().into_owned(), PARTS.map(part));
}

/// A `font`, or a run's `rPr`.
pub fn font(item: Node) -> FontEntry {
    let is_on = |name| item.child(name).is_some_and(|switch| switch.flag("val") != Some(false));
    let value = |name| item.child(name)?.keyword("val");
    FontEntry {
        colour: colour(item.child("color")),
        points: item.child("sz").and_then(|size| size.number("val")),
        struck: is_on("strike"),
        bold: is_on("b"),
        italic: is_on("i"),
        script: Script::named(value("vertAlign")),
        typeface: Typeface::named(value("name").or_else(|| value("rFont")).unwrap_or_default()),
    }
}

fn fill(item: Node) -> Fill {
    match (item.child("patternFill"), item.child("gradientFill")) {
        (Some(own), _) => {
            let number = own.keyword("patternType").map_or(0, pattern_number);
            Fill::pattern(number, colour(own.child("fgColor")), colour(own.child("bgColor")))
        }
        (None, Some(own)) => Fill::Gradient(own.children().map(|stop| colour(stop.child("color"))).collect()),
        (None, None) => Fill::None,
    }
}

pub fn colour(element: Option<Node>) -> Colour {
    let Some(element) = element else { return Colour::Automatic };
    let tint = element.number("tint").unwrap_or(0.0);
    let theme = element.number("theme").map(|index| Colour::Theme(index, tint));
    let exact = || Some(Colour::Exact(opaque(element.keyword("rgb")?)?, tint));
    theme.or_else(exact).or_else(|| Some(Colour::Indexed(element.number("indexed")?, tint))).unwrap_or_default()
}

/// Cells ignore the opacity that their colours start with.
fn opaque(hex: &str) -> Option<Rgb> {
    Rgb::from_hex(hex.get(hex.len().checked_sub(6)?..)?)
}
