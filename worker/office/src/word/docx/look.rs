//! A run's properties and shadings, in the shared style's terms.

use docmoat_model::style::{Paint, Rgb, Script, Size, TextStyle, Typeface};
use docmoat_model::xml::{Node, Ns};

use super::{is_on, layout};
use crate::drawing::{Fill, Palette};
use crate::word::{self, HATCHED_SHARE, positive};

/// What an `rPr` sets itself.
pub fn of_run(properties: Node, palette: &Palette) -> TextStyle {
    let mut look = TextStyle::default();
    for setting in properties.children() {
        match setting.name() {
            (Ns::Word, "vanish") => look.hidden = Some(is_on(setting)),
            (Ns::Word, "specVanish") => look.is_style_separator = is_on(setting),
            (Ns::Word, "strike") => look.struck = Some(is_on(setting)),
            (Ns::Word, "dstrike") => look.struck_twice = Some(is_on(setting)),
            (Ns::Word, "vertAlign") => look.script = Some(Script::named(setting.keyword("val"))),
            (Ns::Word, "b") => look.bold = Some(is_on(setting)),
            (Ns::Word, "i") => look.italic = Some(is_on(setting)),
            (Ns::Word, "rFonts") => {
                look.typeface = setting.keyword("ascii").or_else(|| setting.keyword("asciiTheme")).map(Typeface::named);
            }
            (Ns::Word, "color") => look.ink = Some(colour(setting, "val", "themeColor", palette).over(Paint::Unknown)),
            (Ns::Word, "shd") => look.shading = Some(shading(setting, palette)),
            (Ns::Word, "highlight") => look.highlight = setting.keyword("val").map(|name| Paint::or_clear(named(name))),
            (Ns::Word, "sz") => look.size = points(setting).map(Size::Points),
            (Ns::Word, "szCs") => look.complex_points = points(setting),
            (Ns::Word, "w") => {
                let percent = setting.keyword("val").and_then(|share| share.trim_end_matches('%').parse::<f32>().ok());
                look.width = percent.map(|percent| positive(percent / 100.0).unwrap_or(1.0));
            }
            (Ns::Word, "spacing") => look.tracking = layout::twips(setting, "val"),
            (Ns::Word, "position") => look.rise = setting.keyword("val").and_then(|rise| layout::length(rise, 0.5)),
            (Ns::Word, "shadow" | "emboss" | "imprint") if is_on(setting) => look.halo = Some(Paint::Unknown),
            (Ns::Word2010, "textFill") => {
                look.ink = Fill::of_fill_in(setting).map(|fill| palette.paint(fill)).or(look.ink);
                // A gradient has all the colours of its stops.
                let stops = setting.at(&["gradFill", "gsLst"]).into_iter().flat_map(Node::children);
                let inks = stops.filter_map(Fill::of_colour_in).map(|fill| palette.paint(fill));
                look.ink = inks.reduce(either).or(look.ink);
            }
            (Ns::Word2010, "glow") if setting.number::<u32>("rad").is_none_or(|radius| radius == 0) => {}
            (Ns::Word2010, name @ ("textOutline" | "shadow" | "glow")) => {
                let fill = if name == "textOutline" { Fill::of_fill_in(setting) } else { Fill::of_colour_in(setting) };
                let own = fill.map(|fill| palette.paint(fill)).filter(|own| *own != Paint::Clear);
                look.halo = look.halo.into_iter().chain(own).reduce(either);
            }
            _ => {}
        }
    }
    look
}

/// An ink that shows wherever one of two does.
fn either(one: Paint, other: Paint) -> Paint {
    if other == Paint::Unknown || one == Paint::Unknown { Paint::Unknown } else { one.or(other) }
}

/// A character style over a paragraph's. A switch that both turn on is off.
pub fn toggling(own: &TextStyle, lower: &TextStyle) -> TextStyle {
    let toggled = |own: Option<bool>, lower: Option<bool>| Some((own == Some(true)) != (lower == Some(true)));
    TextStyle {
        hidden: toggled(own.hidden, lower.hidden),
        struck: toggled(own.struck, lower.struck),
        bold: toggled(own.bold, lower.bold),
        italic: toggled(own.italic, lower.italic),
        ..own.over(lower)
    }
}

pub fn shading(shading: Node, palette: &Palette) -> Paint {
    let share = match shading.keyword("val") {
        Some("nil") => return Paint::Clear,
        Some("clear") | None => 0.0,
        Some("solid") => 1.0,
        Some(pattern) => pattern
            .strip_prefix("pct")
            .and_then(|own| own.parse::<u8>().ok())
            .map_or(HATCHED_SHARE, |own| f32::from(own) / 100.0),
    };
    let rgb =
        |exact, themed| if let Paint::Colour(rgb) = colour(shading, exact, themed, palette) { Some(rgb) } else { None };
    word::shading(if share > 0.0 { rgb("color", "themeColor") } else { None }, rgb("fill", "themeFill"), share)
}

/// The shading that a child of `properties` sets.
pub fn shading_within(properties: Node, palette: &Palette) -> Option<Paint> {
    properties.child("shd").map(|own| shading(own, palette))
}

/// The colour in two attributes, of which the theme's wins. An automatic one is clear.
pub fn colour(node: Node, exact: &str, themed: &str, palette: &Palette) -> Paint {
    let stem = if themed == "themeFill" { ["themeFillTint", "themeFillShade"] } else { ["themeTint", "themeShade"] };
    let Some(base) = node.keyword(themed).and_then(|name| palette.named(name)) else {
        return match node.keyword(exact) {
            Some("auto") | None => Paint::Clear,
            Some(hex) => Paint::or_unknown(Rgb::from_hex(hex)),
        };
    };
    let [tint, shade] = stem.map(|name| Some(f32::from(u8::from_str_radix(node.keyword(name)?, 16).ok()?) / 255.0));
    Paint::Colour(base.with_lightness(tint.or(shade).unwrap_or(1.0), tint.map_or(0.0, |tint| 1.0 - tint)))
}

/// Half points, or in Strict a length with its unit.
fn points(size: Node) -> Option<f32> {
    let text = size.keyword("val")?;
    let points = text.strip_suffix("pt").map_or_else(|| text.parse().map(|halves: f32| halves / 2.0), str::parse);
    points.ok().and_then(positive)
}

/// The colours of highlights.
fn named(name: &str) -> Option<Rgb> {
    let hex = match name {
        "black" => "000000",
        "white" => "FFFFFF",
        "yellow" => "FFFF00",
        "green" => "00FF00",
        "cyan" => "00FFFF",
        "magenta" => "FF00FF",
        "blue" => "0000FF",
        "red" => "FF0000",
        "darkBlue" => "000080",
        "darkCyan" => "008080",
        "darkGreen" => "008000",
        "darkMagenta" => "800080",
        "darkRed" => "800000",
        "darkYellow" => "808000",
        "darkGray" => "808080",
        "lightGray" => "C0C0C0",
        _ => "",
    };
    Rgb::from_hex(hex)
}
