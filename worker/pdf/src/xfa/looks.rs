//! What an XFA template says of the look of its parts, as far as that decides their order and whether they can be seen.

use docmoat_model::style::{Paint, Rgb, Size, Surface, TextStyle};
use docmoat_model::xml::{Node, Piece};

/// In points. No form's page reaches further, and nothing shows in less room than the second.
const FARTHEST: f32 = 2000.0;
const LEAST_ROOM: f32 = 2.0;
const USUAL_POINTS: f32 = 10.0;
/// Rich text nests no deeper, and what does is withheld.
const DEEPEST: usize = 32;

/// Stretches of text, each with whether it is concealed.
pub type Words = Vec<(String, bool)>;

/// A length in points. One without a unit is in units of `usual` points.
fn points(length: &str, usual: f32) -> Option<f32> {
    let number = length.trim().trim_end_matches(char::is_alphabetic);
    let unit = match &length.trim()[number.len()..] {
        "" => usual,
        "in" => 72.0,
        "cm" => 72.0 / 2.54,
        "mm" => 72.0 / 25.4,
        "pt" | "px" => 1.0,
        "mp" => 0.001,
        "em" => USUAL_POINTS,
        _ => return None,
    };
    Some(number.trim().parse::<f32>().ok()? * unit)
}

pub fn length(part: Node, name: &str) -> Option<f32> {
    points(part.keyword(name)?, 72.0)
}

pub fn is_absent(part: Node) -> bool {
    matches!(part.keyword("presence"), Some("hidden" | "invisible" | "inactive"))
}

/// A caption that reserves nothing takes the room that it needs.
pub fn lacks_room(caption: Node) -> bool {
    length(caption, "reserve").is_some_and(|room| room > 0.0 && room < LEAST_ROOM)
}

fn colour(channels: &str) -> Option<Paint> {
    let mut channels = channels.split(',').map(|channel| channel.trim().parse().ok());
    Some(Paint::Colour(Rgb([channels.next()??, channels.next()??, channels.next()??])))
}

/// The colour of a fill that states none is `usual`.
fn fill(owner: Option<Node>, usual: Paint) -> Option<Paint> {
    let fill = owner?.child("fill").filter(|fill| !is_absent(*fill))?;
    Some(fill.child("color").and_then(|it| colour(it.keyword("value")?)).unwrap_or(usual))
}

/// What the text within `part` is seen against. Scripts may have shown or hidden it, which its saved `state` then says.
pub fn surface(part: Node, state: Option<Node>, outer: Surface) -> Surface {
    let stated = state.filter(|state| state.keyword("presence").is_some()).unwrap_or(part);
    let is_for_print =
        part.keyword("relevant").is_some_and(|views| views.split(' ').any(|it| matches!(it, "print" | "+print")));
    let has_no_room = ["w", "h"].iter().any(|side| length(part, side).is_some_and(|side| side < LEAST_ROOM));
    let is_off_page = [("x", "w"), ("y", "h")].iter().any(|(place, side)| {
        length(part, place)
            .is_some_and(|place| place > FARTHEST || place + length(part, side).unwrap_or(FARTHEST) < 0.0)
    });
    let ground = fill(part.child("border"), Paint::WHITE).unwrap_or_default();
    outer.filled(ground).hidden_if(is_absent(stated) || is_for_print || has_no_room || is_off_page)
}

/// What a field's value is seen against, where `surface` is the field's own.
pub fn behind_value(widget: Option<Node>, surface: Surface) -> Surface {
    surface.filled(fill(widget.and_then(|widget| widget.child("border")), Paint::WHITE).unwrap_or_default())
}

pub fn style(font: Option<Node>) -> TextStyle {
    let black = Paint::Colour(Rgb::BLACK);
    let size = font.and_then(|font| points(font.keyword("size")?, 1.0)).map(Size::Points);
    TextStyle { ink: Some(fill(font, black).unwrap_or(black)), size, ..TextStyle::default() }
}

/// The plain or rich text within `holder`.
pub fn words(holder: Node, style: &TextStyle, surface: Surface) -> Words {
    let mut words = Vec::new();
    add_words(holder, style, surface, 0, &mut words);
    words
}

fn add_words(holder: Node, style: &TextStyle, surface: Surface, depth: usize, words: &mut Words) {
    for piece in holder.pieces() {
        match piece {
            Piece::Text(text) => words.push((text.to_string(), surface.judge(&text, style).concealed)),
            Piece::Element(inner) if depth == DEEPEST => words.push((inner.text().into(), true)),
            Piece::Element(inner) => {
                add_words(inner, &inline_style(inner).over(style), surface, depth + 1, words);
                if matches!(inner.local_name(), "p" | "br" | "li") {
                    words.push(("\n".into(), false));
                }
            }
        }
    }
}

fn inline_style(element: Node) -> TextStyle {
    let mut style = TextStyle::default();
    for (property, value) in element.keyword("style").unwrap_or_default().split(';').filter_map(|it| it.split_once(':'))
    {
        match (property.trim(), value.trim()) {
            ("display", "none") | ("visibility", "hidden") => style.hidden = Some(true),
            ("font-size" | "font", font) => {
                style.size = font.split([' ', '/']).find_map(|it| points(it, 1.0)).map(Size::Points)
            }
            ("color", ink) => {
                let by_channel = || colour(ink.strip_prefix("rgb(")?.strip_suffix(')')?);
                let short =
                    || Rgb::from_hex(&ink.strip_prefix('#')?.chars().flat_map(|it| [it; 2]).collect::<String>());
                let named = (ink == "white").then_some(Paint::WHITE);
                style.ink = Rgb::from_hex(ink).or_else(short).map(Paint::Colour).or_else(by_channel).or(named);
            }
            _ => {}
        }
    }
    style
}
