//! Accents that are drawn as glyphs of their own join the letter that they stand over.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::letters::{FORMULA, Letter};
use crate::page::Span;

/// Even Hebrew with cantillation stacks fewer bytes than this on one letter.
const LONGEST: u32 = 24;
const MOST_LETTERS_TRIED: usize = 3;
/// In ems. A mark with no width is looked for this far inside its letter's edge.
const NUDGE: f32 = 0.05;

/// The combining form of an accent that is drawn over or under a letter.
fn combining(accent: char) -> Option<char> {
    Some(match accent {
        '`' | 'ˋ' => '\u{300}',
        '^' | 'ˆ' => '\u{302}',
        '~' | '˜' => '\u{303}',
        ..'¨' => return None,
        '´' | 'ˊ' => '\u{301}',
        '¯' | 'ˉ' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30A}',
        '˝' => '\u{30B}',
        'ˇ' => '\u{30C}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        // The marks of the Indic scripts are vowels that take room, and stay where they are drawn.
        '\u{300}'..'\u{900}' | '\u{20D0}'..'\u{2100}' | '\u{3099}' | '\u{309A}' if is_combining_mark(accent) => accent,
        _ => return None,
    })
}

#[inline]
pub fn is_accent(character: char) -> bool {
    !character.is_ascii_alphanumeric() && combining(character).is_some()
}

pub fn has_any(letters: &[Letter]) -> bool {
    letters.iter().any(|letter| is_accent(letter.first))
}

/// Folds each accent of `strand` into its letter, whose composed characters are added to `text`.
pub fn compose(strand: &mut Vec<Letter>, text: &mut String) {
    if !has_any(strand) {
        return;
    }
    let mut kept: usize = 0;
    for index in 0..strand.len() {
        let accent = strand[index];
        let mark = if accent.text.len() as usize == accent.first.len_utf8() { combining(accent.first) } else { None };
        let fits = |base: &Letter| {
            base.text.len() < LONGEST && base.first != FORMULA && base.is_concealed() == accent.is_concealed()
        };
        let Some((mark, place)) = mark
            .and_then(|mark| Some((mark, base_of(&accent, mark, strand, kept.checked_sub(1), index + 1)?)))
            .filter(|(_, place)| fits(&strand[*place]))
        else {
            strand[kept] = accent;
            kept += 1;
            continue;
        };
        let base = &mut strand[place];
        let dotted = text[base.text.range()].chars().map(|letter| if letter == 'ı' { 'i' } else { letter });
        let composed: String = dotted.chain([mark]).nfc().collect();
        base.text = Span { start: text.len() as u32, end: (text.len() + composed.len()) as u32 };
        base.follows_blank |= accent.follows_blank && place > index;
        text.push_str(&composed);
    }
    strand.truncate(kept);
}

/// Which neighbour `accent` stands over. One that is already a combining mark needs a letter even if it misses both.
fn base_of(accent: &Letter, mark: char, strand: &[Letter], before: Option<usize>, after: usize) -> Option<usize> {
    let after = (after..strand.len()).take(MOST_LETTERS_TRIED).find(|place| !is_accent(strand[*place].first));
    // A mark with no width is drawn at one edge of its letter: the far edge in left-to-right scripts.
    // TeX draws the slash that negates a relation before it.
    let is_on_left = ('\u{590}'..'\u{900}').contains(&mark)
        || mark == '\u{338}' && after.is_some_and(|after| !strand[after].first.is_alphanumeric());
    let nudge = if accent.right > accent.left { 0.0 } else { accent.size * if is_on_left { NUDGE } else { -NUDGE } };
    let covers = |place: &usize| {
        let base = &strand[*place];
        (base.left..base.right).contains(&(accent.center() + nudge))
            && (base.first.is_alphabetic() || mark == accent.first)
    };
    before.filter(covers).or(after.filter(covers)).or(if mark == accent.first { before } else { None })
}
