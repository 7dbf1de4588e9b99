//! What kind of thing a character or name is in an equation.

use docmoat_protocol::latex::FUNCTIONS;
use unicode_normalization::char::decompose_compatible;

use crate::Face;

/// Whether `name` is one of those that TeX knows, such as `sin`.
pub fn is_function_name(name: &str) -> bool {
    FUNCTIONS.contains(&name)
}

/// Whether `sign` takes limits, as `∑` does.
pub fn is_large_operator(sign: char) -> bool {
    matches!(sign, '∑' | '∏' | '∐' | '∫'..='∳' | '⋀'..='⋃' | '⨀'..='⨆')
}

/// Signs that only say what their neighbours mean to each other, such as "times", and draw nothing.
pub fn is_invisible(sign: char) -> bool {
    matches!(sign, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}')
        || matches!(sign, '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

/// The combining mark that a sign is, or stands for when it is set above a letter.
pub fn accent(sign: char) -> Option<char> {
    Some(match sign {
        '`' | 'ˋ' => '\u{300}',
        '´' | 'ˊ' => '\u{301}',
        '^' | 'ˆ' => '\u{302}',
        '~' | '˜' | '∼' => '\u{303}',
        'ˉ' => '\u{304}',
        '¯' | '‾' | '―' | '_' => '\u{305}',
        '˘' => '\u{306}',
        '˙' | '.' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30A}',
        'ˇ' => '\u{30C}',
        '←' => '\u{20D6}',
        '→' | '⇀' => '\u{20D7}',
        '↔' => '\u{20E1}',
        '\u{300}'..='\u{36F}' | '\u{20D0}'..='\u{20FF}' => sign,
        _ => return None,
    })
}

/// For one of Unicode's mathematical letters, the plain one and its face. Italic is that of any variable.
pub fn plain_letter(letter: char) -> Option<(char, Option<Face>)> {
    use Face::{Blackboard, Bold, BoldItalic, Fraktur, SansSerif, Script, Typewriter};
    let face = match letter {
        '𝐴'..='𝑧' | '𝛢'..='𝜛' | 'ℎ' | '𝚤' | '𝚥' | 'ⅅ'..='ⅉ' => None,
        '𝐀'..='𝐳' | '𝟎'..='𝟗' => Some(Bold),
        '𝑨'..='𝒛' | '𝚨'..='𝛡' | '𝜜'..='𝟋' => Some(BoldItalic),
        '𝒜'..='𝔃' | 'ℬ' | 'ℰ' | 'ℱ' | 'ℋ' | 'ℐ' | 'ℒ' | 'ℳ' | 'ℛ' | 'ℯ' | 'ℊ' | 'ℴ' => {
            Some(Script)
        }
        '𝔄'..='𝔷' | '𝕬'..='𝖟' | 'ℭ' | 'ℌ' | 'ℨ' => Some(Fraktur),
        '𝔸'..='𝕫' | '𝟘'..='𝟡' | 'ℂ' | 'ℍ' | 'ℕ' | 'ℙ' | 'ℚ' | 'ℝ' | 'ℤ' => Some(Blackboard),
        '𝖠'..='𝙯' | '𝟢'..='𝟵' => Some(SansSerif),
        '𝙰'..='𝚣' | '𝟶'..='𝟿' => Some(Typewriter),
        _ => return None,
    };
    // Decomposing would turn the variants of Greek letters into the usual ones.
    let variants = "𝜖𝜗𝜘𝜙𝜚𝜛".chars().zip("ϵϑϰϕϱϖ".chars());
    let mut plain = letter;
    decompose_compatible(letter, |part| plain = part);
    // The alphabets have gaps, where a letter was in Unicode before them.
    (plain != letter).then(|| (variants.into_iter().find(|pair| pair.0 == letter).map_or(plain, |pair| pair.1), face))
}
