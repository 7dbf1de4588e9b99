//! The style that a word's type gives it.

use docmoat_math::{Construct, Face, Math};
use docmoat_protocol::Style;

use super::lexicon;
use super::page::Traits;
use super::text::{Text, Word};

/// `ground` has the traits that all the type around has, and that therefore set nothing apart.
pub fn style(text: &Text, word: &Word, ground: Traits) -> Style {
    let has = |own: Traits| word.face.traits.has(own) && !ground.has(own);
    Style {
        struck: word.is_struck,
        concealed: word.is_concealed(),
        bold: has(Traits::BOLD),
        // In a font for formulas, italics are no emphasis.
        italic: has(Traits::ITALIC) && !word.face.traits.has(Traits::MATHS),
        // Ideographs have a fixed pitch in any font.
        code: has(Traits::MONOSPACED) && !text.spelling(word).contains(lexicon::is_unspaced),
        superscript: word.is_raised,
        subscript: word.is_lowered,
        ..Style::default()
    }
}

/// Adds `math` to `out` as styled text, if it is no more than letters, signs and roots with one level of scripts.
pub fn flatten(math: &Math, style: Style, out: &mut Vec<(String, Style)>) -> Option<()> {
    let is_script = style.superscript || style.subscript;
    match math {
        Math::Node(Construct::Row, parts) => parts.iter().try_for_each(|part| flatten(part, style, out))?,
        Math::Node(Construct::Scripts, parts) if !is_script => {
            let styles =
                [(0, style), (2, Style { superscript: true, ..style }), (1, Style { subscript: true, ..style })];
            styles.into_iter().try_for_each(|(part, style)| flatten(parts.get(part)?, style, out))?;
        }
        Math::Node(Construct::Fenced { open, close, .. }, parts) => {
            out.push((open.clone(), style));
            parts.iter().try_for_each(|part| flatten(part, style, out))?;
            out.push((close.clone(), style));
        }
        Math::Node(Construct::Styled(Face::Bold), _) => out.push((math.linear(), Style { bold: true, ..style })),
        Math::Text(_) | Math::Node(Construct::Styled(_) | Construct::Accent(_) | Construct::Root, _) => {
            out.push((math.linear(), style))
        }
        _ => return None,
    }
    Some(())
}
