//! Fonts that are made for formulas: which they are, and what their letters stand for.

/// Parts of names, in lower case. A family of TeX's has a font each for letters, signs and large signs.
const NAMES: &str = "math cmmi cmsy cmbsy cmex msam msbm eurm eurb euex eusm eusb eufm eufb rsfs stmary esint dsrom bbm \
                     txmi txbmi txsy txbsy txex pxmi pxbmi pxsy pxbsy pxex kp--m mtmi mtsy mtex mtextra mt-extra \
                     opensymbol mnsymbol";
const BLACKBOARD_NAMES: &str = "msbm dsrom bbm txsyb pxsyb m-syb";
const FRAKTUR_NAMES: &str = "eufm eufb txmia pxmia kp--m-regular";
const SCRIPT_NAMES: &str = "cmsy cmbsy mathsymbols txsy txbsy pxsy pxbsy mtsy m-sy- eusm eusb rsfs calligraphy";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alphabet {
    Plain,
    Script,
    Fraktur,
    Blackboard,
}

impl Alphabet {
    /// That of the font with this name, if it is a font for formulas.
    pub fn of(name: &str) -> Option<Self> {
        let has = |parts: &str| parts.split(' ').any(|part| name.contains(part));
        let special =
            [(BLACKBOARD_NAMES, Self::Blackboard), (FRAKTUR_NAMES, Self::Fraktur), (SCRIPT_NAMES, Self::Script)];
        has(NAMES).then(|| special.into_iter().find(|(names, _)| has(names)).map_or(Self::Plain, |entry| entry.1))
    }

    /// Unicode's character for an ASCII letter in this alphabet.
    pub fn letter(self, letter: char) -> Option<char> {
        // Some were in Unicode before the rest, and each of those follows its plain letter here.
        let (first, earlier) = match self {
            _ if !letter.is_ascii_alphabetic() => return None,
            Self::Script if letter.is_ascii_uppercase() => ('𝒜', "BℬEℰFℱHℋIℐLℒMℳRℛ"),
            Self::Fraktur => ('𝔄', "CℭHℌIℑRℜZℨ"),
            Self::Blackboard => ('𝔸', "CℂHℍNℕPℙQℚRℝZℤ"),
            Self::Plain | Self::Script => return None,
        };
        match earlier.split_once(letter) {
            Some((_, after)) => after.chars().next(),
            None => char::from_u32(u32::from(first) + ('A'..='Z').chain('a'..='z').position(|it| it == letter)? as u32),
        }
    }

    /// What a code draws, which the font's tables call `text`.
    pub fn drawn(self, code: u32, text: Option<String>) -> Option<String> {
        let stated = match &text {
            Some(text) => text.parse().ok(),
            None => char::from_u32(code).filter(char::is_ascii_uppercase),
        };
        let drawn = match (code, stated) {
            // TeX's fonts disagree on the names of these forms, but not on their codes.
            (15, Some('ε')) => Some('ϵ'),
            (34, Some('ϵ')) => Some('ε'),
            (30, Some('φ')) => Some('ϕ'),
            (39, Some('ϕ')) => Some('φ'),
            (123, Some('κ')) => Some('ϰ'),
            (_, Some('𝓁')) => Some('ℓ'),
            (_, Some('ħ')) => Some('ℏ'),
            _ => stated.and_then(|letter| self.letter(letter)),
        };
        drawn.map(Into::into).or(text)
    }
}
