//! The properties of a style that decide whether text can be seen, and how it reads.

use docmoat_model::style::{Paint, Rgb, Script, Size, TextStyle, Typeface, is_faint};
use docmoat_model::xml::Node;

fn paint(text: &str) -> Paint {
    if text == "transparent" { Paint::Clear } else { Paint::or_unknown(Rgb::from_hex(text)) }
}

/// From a `style:text-properties`.
pub fn text_style(properties: Node) -> TextStyle {
    let get = |name| properties.keyword(name);
    let is_on = |name| get(name).map(|value| !matches!(value, "none" | "false"));
    let rise = get("text-position").and_then(|position| position.split(' ').next());
    TextStyle {
        ink: match get("opacity").and_then(share) {
            // With the automatic colour, LibreOffice writes an opacity of zero and ignores it.
            _ if is_on("use-window-font-color") == Some(true) => Some(Paint::Unknown),
            Some(opacity) if is_faint(opacity) && get("color").is_some() => Some(Paint::Clear),
            _ => get("color").map(|colour| paint(colour).over(Paint::Unknown)),
        },
        opacity: get("color").and(get("opacity")).and_then(share),
        highlight: get("background-color").map(paint),
        size: get("font-size").and_then(|size| share(size).map(Size::OfParent).or(points(size).map(Size::Points))),
        // Nor does it honour a scale of zero.
        width: get("text-scale").and_then(share).filter(|share| *share > 0.0),
        tracking: get("letter-spacing").map(|own| points(own).unwrap_or(0.0)),
        typeface: typeface(properties),
        hidden: get("display").map(|display| display == "none"),
        struck: is_on("text-line-through-style"),
        bold: get("font-weight").map(|weight| weight == "bold" || weight.parse().is_ok_and(|own: u32| own >= 600)),
        italic: get("font-style").map(|style| style != "normal"),
        script: rise.map(|rise| match rise {
            "super" => Script::Raised,
            "sub" => Script::Lowered,
            _ => Script::at(share(rise).unwrap_or(0.0)),
        }),
        halo: ["text-shadow", "font-relief"]
            .into_iter()
            .any(|name| is_on(name) == Some(true))
            .then_some(Paint::Unknown),
        ..TextStyle::default()
    }
}

/// A font that is declared twice has a digit after its name.
fn typeface(properties: Node) -> Option<Typeface> {
    let name = properties.attribute("font-family").or_else(|| properties.attribute("font-name"))?;
    let name = name.trim_matches('\'');
    Some(match Typeface::named(name) {
        Typeface::Letters => Typeface::named(name.trim_end_matches(|last: char| last.is_ascii_digit())),
        known => known,
    })
}

/// The kind of a fill and its colour are inherited apart.
#[derive(Clone, Copy, Default)]
pub struct Fill {
    kind: Option<FillKind>,
    colour: Option<Paint>,
}

#[derive(Clone, Copy)]
enum FillKind {
    None,
    Solid,
    Picture,
    Other,
}

impl Fill {
    /// From the properties of a paragraph, cell, table, section, shape or page.
    pub fn of(properties: Node) -> Self {
        let background = properties.keyword("background-color").map(paint);
        let has_picture = properties
            .child("background-image")
            .is_some_and(|own| own.keyword("href").is_some() || own.children().next().is_some());
        let is_translucent = properties.keyword("opacity").and_then(share).is_some_and(|opacity| opacity < 1.0);
        let kind = match properties.keyword("fill") {
            _ if has_picture => Some(FillKind::Picture),
            Some("bitmap") => Some(FillKind::Picture),
            Some("none") if background.is_none() => Some(FillKind::None),
            Some("solid") if !is_translucent => Some(FillKind::Solid),
            Some("none") | None => background.map(|_| FillKind::Solid),
            Some(_) => Some(FillKind::Other),
        };
        Self { kind, colour: background.or(properties.keyword("fill-color").map(paint)) }
    }

    pub fn over(self, lower: Self) -> Self {
        Self { kind: self.kind.or(lower.kind), colour: self.colour.or(lower.colour) }
    }

    pub fn is_picture(self) -> bool {
        matches!(self.kind, Some(FillKind::Picture))
    }

    /// `None` if no style says anything.
    pub fn paint(self) -> Option<Paint> {
        self.kind.map(|kind| match kind {
            FillKind::None => Paint::Clear,
            FillKind::Solid => self.colour.unwrap_or(Paint::Unknown),
            FillKind::Picture | FillKind::Other => Paint::Unknown,
        })
    }
}

pub fn share(text: &str) -> Option<f32> {
    text.strip_suffix('%')?.parse().ok().map(|percent: f32| percent / 100.0)
}

/// A length with its unit.
pub fn points(text: &str) -> Option<f32> {
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let scale = match unit {
        "pt" => 1.0,
        "cm" => 72.0 / 2.54,
        "mm" => 72.0 / 25.4,
        "in" | "inch" => 72.0,
        "pc" => 12.0,
        "px" => 0.75,
        _ => return None,
    };
    number.parse().ok().map(|number: f32| number * scale).filter(|points| points.is_finite())
}
