//! The part that each character plays in a formula.

use docmoat_math::is_large_operator;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// A letter of the text's, or a word of them.
    Word,
    /// A function's, such as `sin`.
    Name,
    Number,
    /// A variable, or anything else that can be an operand.
    #[default]
    Ordinary,
    Open,
    Close,
    Relation,
    Binary,
    /// A sign such as `∑`.
    Operator,
    Punctuation,
    /// What only text has, such as a hyphen or a quotation mark.
    Text,
}

impl Role {
    pub fn of(sign: char) -> Self {
        match sign {
            '0'..='9' => Self::Number,
            // Unicode's table is slow to search, and has no letter among the arrows and operators.
            _ if !matches!(sign, '←'..='⏿') && sign.is_alphabetic() => Self::Word,
            '(' | '[' | '{' | '⟨' | '〈' | '\u{2329}' | '⌊' | '⌈' | '⟦' => Self::Open,
            ')' | ']' | '}' | '⟩' | '〉' | '\u{232A}' | '⌋' | '⌉' | '⟧' => Self::Close,
            ',' | ';' | '.' | ':' | '?' => Self::Punctuation,
            '+'
            | '−'
            | '±'
            | '∓'
            | '×'
            | '÷'
            | '·'
            | '⋅'
            | '∗'..='∙'
            | '◦'
            | '∖'
            | '∧'..='∪'
            | '⊎'
            | '⊓'..='⊛'
            | '⋆' => Self::Binary,
            '=' | '<' | '>' | '←'..='⇿' | '∈'..='∍' | '∝' | '∣'..='∦' | '∶' | '∼'..='⊋' | '⊏'..='⊒' | '⊢' | '⊣' => {
                Self::Relation
            }
            '⊥'..='⊵' | '⟵'..='⟿' | '⩽'..='⫌' => Self::Relation,
            _ if is_large_operator(sign) => Self::Operator,
            '-' | '‐'..='―' | '‘'..='‟' | '"' | '&' | '@' | '§' | '¶' | '\u{3000}'.. => Self::Text,
            _ => Self::Ordinary,
        }
    }

    pub fn is_infix(self) -> bool {
        matches!(self, Self::Relation | Self::Binary)
    }
}

/// Whether it hints at a formula. Fonts for formulas also lend text its bullets and the marks of its notes.
pub fn is_telling(sign: char) -> bool {
    !matches!(sign, ' ' | '•' | '·' | '∙' | '∗' | '†' | '‡' | '§' | '¶' | '–' | '■'..='➿')
}

/// Whether it is one of Unicode's italic letters for formulas.
pub fn is_italic(letter: char) -> bool {
    matches!(letter, '𝐴'..='𝑧' | 'ℎ')
}

/// Whether it is a letter that only formulas have.
pub fn is_mathematical_letter(letter: char) -> bool {
    matches!(letter, '\u{1D400}'..='\u{1D7CB}' | 'ℂ' | 'ℊ'..='ℕ' | 'ℙ'..='ℝ' | 'ℤ' | 'ℨ' | 'ℬ'..='ℸ')
}

pub fn is_greek(letter: char) -> bool {
    matches!(letter, 'Α'..='ϵ' | 'µ' | '∆' | '\u{2126}' | '𝛢'..='𝜔')
}

/// Whether it comes in several sizes, so that only its outline tells where it stands.
pub fn is_sized_to_fit(sign: char) -> bool {
    matches!(Role::of(sign), Role::Open | Role::Close | Role::Operator)
        || matches!(sign, '√' | '/' | '\\')
        || is_piece(sign)
}

pub fn is_upright_bar(sign: char) -> bool {
    matches!(sign, '|' | '‖' | '∣')
}

/// Whether a tall sign may be built of it.
pub fn is_piece(sign: char) -> bool {
    matches!(sign, '⎛'..='⎮' | '⎷' | '⏐' | '⌠' | '⌡') || is_upright_bar(sign)
}

/// The tall sign that has this piece at its foot.
pub fn standing_on(piece: char) -> char {
    "⎝⎠⎣⎦⎩⎭⎷⌡⎢⎥∣".chars().zip("()[]{}√∫⌈⌉|".chars()).find(|pair| pair.0 == piece).map_or(piece, |pair| pair.1)
}

/// The sign that two make when the second is drawn over the first, or into its end.
pub fn overlaid(first: char, second: char) -> Option<char> {
    Some(match (first, second) {
        ('↦', '→') => '↦',
        ('↦', '−') => '⟼',
        ('⟼', '→') => '⟼',
        ('−' | '⎯', '→') => '⟶',
        ('−', '−') => '−',
        ('←' | '⟵', '−') => '⟵',
        ('←' | '⟵', '→') => '⟷',
        ('=', '⇒') => '⟹',
        ('⇐', '=') => '⟸',
        ('⇐', '⇒') => '⟺',
        ('↩' | '↪', '→') => '↪',
        ('←', '↩' | '↪') => '↩',
        ('ℏ', 'h') => 'ℏ',
        ('|', '=') => '⊨',
        ('∼', '=') => '≅',
        ('∈', '/') | ('/', '∈') => '∉',
        ('\u{338}', sign) | (sign, '\u{338}') => unicode_normalization::char::compose(sign, '\u{338}')?,
        _ => return None,
    })
}
