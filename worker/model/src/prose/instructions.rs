//! What a field's instruction means to a reader.

use crate::math::Math;
use crate::style::SymbolFont;

/// The address of a `HYPERLINK` field that leads out of the document.
pub fn link_target(instruction: &str) -> Option<String> {
    let mut words = words(instruction);
    words.next().filter(|name| name.eq_ignore_ascii_case("HYPERLINK"))?;
    let (mut address, mut fragment) = (None, None);
    while let Some(word) = words.next() {
        match word {
            "\\l" => fragment = words.next(),
            "\\o" | "\\t" | "\\*" => _ = words.next(),
            _ if word.len() == 2 && word.starts_with('\\') => {}
            _ => address = address.or(Some(word)),
        }
    }
    let address = address.filter(|address| !address.is_empty())?.replace("\\\\", "\\");
    Some(fragment.into_iter().fold(address, |address, fragment| address + "#" + fragment))
}

pub enum Shown {
    Text(String),
    /// Within another equation's field, it stands for its `source`.
    Equation {
        math: Math,
        source: String,
    },
}

/// What a field shows that has no stored result, because Word draws it from the instruction.
pub fn shown(instruction: &str) -> Option<Shown> {
    let (name, rest) = instruction.trim().split_once(' ')?;
    match name.to_ascii_uppercase().as_str() {
        "MACROBUTTON" | "GOTOBUTTON" => Some(Shown::Text(rest.trim_start().split_once(' ')?.1.trim().to_owned())),
        "SYMBOL" => symbol(rest).map(Shown::Text),
        "EQ" => Some(equation(rest)),
        _ => None,
    }
}

/// Whether the field draws a clause's number, which Word counts as it lays out the page and never stores.
pub fn is_unstored_number(instruction: &str) -> bool {
    let names = ["LISTNUM", "AUTONUM", "AUTONUMLGL", "AUTONUMOUT"];
    words(instruction).next().is_some_and(|own| names.iter().any(|name| name.eq_ignore_ascii_case(own)))
}

fn symbol(arguments: &str) -> Option<String> {
    let code = words(arguments).next()?;
    let code = code.strip_prefix("0x").map_or_else(|| code.parse(), |hex| u32::from_str_radix(hex, 16));
    let character = char::from_u32(code.ok()?)?.to_string();
    let font = words(arguments).skip_while(|word| *word != "\\f").nth(1).and_then(SymbolFont::named);
    Some(font.map(|font| font.translate(&character)).unwrap_or(character))
}

/// Enough of an instruction's start for [`is_equation`].
pub const NAME_BYTES: usize = 3;

pub fn is_equation(instruction: &str) -> bool {
    instruction.get(..NAME_BYTES).is_some_and(|name| name.eq_ignore_ascii_case("EQ "))
}

/// A run of an equation's instruction, cut into what is drawn and what is syntax, for which it gives true.
pub fn equation_pieces(mut rest: &str) -> impl Iterator<Item = (&str, bool)> {
    /// A backslash, two letters and a number of points.
    const SWITCH_BYTES: usize = 5;
    std::iter::from_fn(move || {
        let syntax = rest.find(['\\', '(', ')', ',', ';']);
        let length = match syntax {
            Some(0) if rest.starts_with('\\') => {
                1 + rest[1..].bytes().take(SWITCH_BYTES - 1).take_while(u8::is_ascii_alphanumeric).count()
            }
            Some(0) => 1,
            _ => syntax.unwrap_or(rest.len()),
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        (length > 0).then_some((piece, syntax == Some(0)))
    })
}

/// Old versions write a phonetic guide as an equation that sets it over its base. With no switch, it is only text.
fn equation(arguments: &str) -> Shown {
    let is_guide = arguments.contains("\\o\\a") && arguments.contains("\\s\\up") && arguments.contains("\\* jc");
    match arguments.rsplit_once("),").or(arguments.rsplit_once(");")) {
        Some((_, base)) if is_guide => Shown::Text(base.trim_end().trim_end_matches(')').trim().into()),
        _ if !arguments.contains('\\') => Shown::Text(arguments.trim().into()),
        _ => Shown::Equation { math: Math::of_field(arguments), source: arguments.trim().into() },
    }
}

/// The words of an instruction. Quotation marks keep several together.
fn words(instruction: &str) -> impl Iterator<Item = &str> {
    let mut rest = instruction;
    std::iter::from_fn(move || {
        let start = Some(rest.trim_start()).filter(|start| !start.is_empty())?;
        let (start, end) = start.strip_prefix('"').map_or((start, ' '), |quoted| (quoted, '"'));
        let word;
        (word, rest) = start.split_once(end).unwrap_or((start, ""));
        Some(word)
    })
}
