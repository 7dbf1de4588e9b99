//! How an element stands among its neighbours: on a line of its own, apart on theirs, raised, or as part of a table.

use docmoat_model::style::Script;

use super::defaults::is_block;
use crate::web::css::Property::{self, *};
use crate::web::css::{Declared, Font, Unit, Value};
use crate::web::look::{Display, Part};
use crate::web::tree::Node;

/// In ems, the room that looks like a blank between words.
const WORD_GAP: f32 = 0.25;
/// In ems. Type of the same size that is moved by less is only being lined up.
const SHIFT_AT_FULL_SIZE: f32 = 0.3;

/// How its text is set off from its neighbours'. `parent` is what the box around it is.
pub fn break_kind(element: Node, display: &str, declared: &Declared, font: Font, parent: Part) -> Display {
    match (element.name(), display) {
        ("table" | "tr" | "td" | "th" | "li", _) => Display::Block,
        (name, "none") if is_block(name) => Display::Block,
        (_, "none" | "contents" | "table-row-group" | "ruby") => Display::Inline,
        ("sup" | "sub", _) if display.starts_with("inline") => Display::Inline,
        (_, "inline") if matches!(parent, Part::Flex | Part::Grid(_)) => Display::Spaced([true; 2]),
        // Their padding is for a tint behind them.
        ("code" | "kbd" | "samp" | "mark", "inline") => Display::Inline,
        (_, "inline") => spacing(element, declared, font),
        _ if display.contains("inline") => Display::InlineBox,
        _ => Display::Block,
    }
}

fn spacing(element: Node, declared: &Declared, font: Font) -> Display {
    if declared.is_empty() {
        return Display::Inline;
    }
    let floats = declared.is_used(Float);
    // A floating initial is the start of its word.
    if floats && element.own_text().trim().chars().filter(|it| it.is_alphabetic()).count() == 1 {
        return Display::Inline;
    }
    let is_displaced = floats || matches!(declared.word(Position), "absolute" | "fixed");
    let room = |sides: [Property; 2]| {
        sides.iter().filter_map(|&side| font.length(declared.first(side)?, Some(font.em))).sum::<f32>()
    };
    let sides = [[MarginLeft, PaddingLeft], [MarginRight, PaddingRight]];
    Display::Spaced(sides.map(|side| is_displaced || room(side) >= WORD_GAP * font.em))
}

/// `None` if it stands as its parent does.
pub fn script(display: &str, declared: &Declared, font: Font, parent_em: f32) -> Option<Script> {
    if !display.starts_with("inline") {
        return (display != "contents").then_some(Script::Baseline);
    }
    let length = |property| font.length(declared.first(property)?, Some(font.em));
    let moved =
        if declared.word(Position) == "relative" { length(Top).map(|down| -down).or(length(Bottom)) } else { None };
    let (rise, is_smaller) = (length(VerticalAlign).unwrap_or(0.0) + moved.unwrap_or(0.0), font.em < parent_em);
    match declared.word(if declared.has_word(FontPosition, "normal") || !declared.is_used(FontPosition) {
        VerticalAlign
    } else {
        FontPosition
    }) {
        "super" => Some(Script::Raised),
        "sub" => Some(Script::Lowered),
        "top" | "text-top" if is_smaller && display == "inline" => Some(Script::Raised),
        _ if is_smaller || rise.abs() >= SHIFT_AT_FULL_SIZE * font.em => {
            Some(Script::at(rise / font.em)).filter(|script| *script != Script::Baseline)
        }
        _ => None,
    }
}

pub fn part(element: Node, display: &str, declared: &Declared) -> Part {
    let name = if element.is_svg() { "" } else { element.name() };
    match (name, element.any_attribute("role").unwrap_or_default(), display) {
        ("table", ..) => Part::Table,
        ("thead", ..) => Part::Head,
        ("tbody", ..) => Part::Body,
        ("tfoot", ..) => Part::Foot,
        ("tr", ..) => Part::Row,
        ("th", ..) | (_, "columnheader", _) => Part::HeadingCell,
        ("td", ..) | (_, "cell" | "gridcell" | "rowheader", _) => Part::Cell,
        (_, "table" | "grid" | "treegrid", _) => Part::Table,
        (_, "row", _) | (.., "table-row") => Part::Row,
        (.., "table" | "inline-table") => Part::Table,
        (.., "table-header-group") => Part::Head,
        (.., "table-footer-group") => Part::Foot,
        (_, "rowgroup", _) | (.., "table-row-group") => Part::Body,
        (.., "table-cell") => Part::Cell,
        (.., "grid" | "inline-grid") if declared.has_word(GridFlow, "column") => Part::Grid(0),
        (.., "grid" | "inline-grid") => Part::Grid(tracks(declared.get(GridColumns))),
        _ if !display.ends_with("flex") => {
            if [GridArea, GridRow, GridColumn].into_iter().any(|place| declared.is_used(place)) {
                Part::Placed
            } else {
                Part::None
            }
        }
        _ if declared.get(FlexDirection).iter().any(|way| way.word().starts_with("column")) => Part::Grid(1),
        _ => Part::Flex,
    }
}

/// How many columns a grid has, or 0 if that depends on the window.
fn tracks(template: &[Value]) -> u8 {
    let count = |track: &Value| match track.as_function() {
        Some(("repeat", [Value::Number(times, Unit::None), _, tracks @ ..])) => {
            Some((*times as usize).saturating_mul(tracks.len()))
        }
        Some(("repeat", _)) => None,
        // A line's name, in square brackets.
        _ if *track == Value::Other => Some(0),
        _ => Some(1),
    };
    template.iter().map(count).try_fold(0u8, |sum, own| sum.checked_add(own?.try_into().ok()?)).unwrap_or(0)
}
