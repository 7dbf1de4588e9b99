//! Reduces text to what a search compares, which is what people type: no letter case, one spelling of each accent,
//! dash, quotation mark and ligature, and one space for any blanks.

use unicode_normalization::char::decompose_compatible;

/// Calls `emit` with each folded character and the offset in `text` of the one that it comes from.
pub fn fold(text: &str, mut emit: impl FnMut(char, usize)) {
    let (mut blank_at, mut is_after_unspaced) = (None, false);
    for (offset, character) in text.char_indices() {
        if character.is_whitespace() {
            blank_at = blank_at.or(Some(offset));
            continue;
        }
        if !character.is_ascii() && is_invisible(character) {
            continue;
        }
        let is_unspaced = is_unspaced(character);
        if let Some(offset) = blank_at.take()
            && !(is_unspaced && is_after_unspaced)
        {
            emit(' ', offset);
        }
        is_after_unspaced = is_unspaced;
        if character.is_ascii() {
            emit(as_typed(character).to_ascii_lowercase(), offset);
            continue;
        }
        // Some signs would decompose to a blank or a pair, so they are replaced first. Others decompose to such a sign.
        decompose_compatible(as_typed(character), |part| {
            // Going by way of the capital joins ß to ss, ς to σ and ı to i.
            let capitals = as_typed(part).to_lowercase().flat_map(char::to_uppercase);
            capitals.flat_map(char::to_lowercase).for_each(|folded| emit(folded, offset));
        });
    }
}

/// The key that people press for a character which Unicode does not decompose to it.
fn as_typed(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2015}' | '\u{2043}' | '\u{2212}' | '\u{2E3A}' | '\u{2E3B}' | '\u{58A}' | '\u{5BE}' => '-',
        '‘' | '’' | '‚' | '‛' | '‹' | '›' | '′' | '‵' | 'ʹ' | 'ʻ' | 'ʼ' | '´' | '`' | '׳' => '\'',
        '“' | '”' | '„' | '‟' | '«' | '»' | '″' | '‶' | 'ʺ' | '〝' | '〞' | '״' => '"',
        '\u{2044}' | '\u{2215}' => '/',
        '×' => 'x',
        // Turkish pairs dotted İ with i.
        'İ' => 'i',
        other => other,
    }
}

/// Marks that only say where a line may break, how letters join or stretch, or which way text runs.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{640}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

pub fn without_invisible(text: &str) -> String {
    text.replace(is_invisible, "")
}

/// Chinese, Japanese and Thai break a line anywhere and put no spaces between words.
pub fn is_unspaced(character: char) -> bool {
    let is_wide_letter_or_digit = matches!(character, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ');
    matches!(character, '\u{E00}'..='\u{E7F}' | '\u{2E80}'..='\u{9FFF}' | '\u{FF00}'..='\u{FFEF}' | '\u{20000}'..='\u{3FFFF}')
        && !is_wide_letter_or_digit
}

/// `text` as it is compared.
pub fn folded(text: &str) -> String {
    let mut folded = String::new();
    fold(text.trim(), |character, _| folded.push(character));
    folded
}
