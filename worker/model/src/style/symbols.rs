//! Fonts that draw symbols where others have letters, and the characters that those symbols are.

use std::borrow::Cow;

use docmoat_layout::typewriter::is_monospaced;

pub const BULLET: &str = "•";

/// Each table starts at the space. A space further on is a code with no known character.
const SYMBOL: &str = concat!(
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼                                 ",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
    "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭ ",
);
const WINGDINGS: &str = concat!(
    " ✏✂✁👓🔔📖🕯☎✆✉🖃📪📫📬📭📁📂📄🗏🗐🗄⌛⌨🖰🖲💻🖴🖫🖬✇✍🖎✌👌👍👎☜☞☝☟🖐☺😐☹💣☠🏳🏱✈☼💧❄🕆✞🕈✠✡☪☯ॐ☸♈♉",
    "♊♋♌♍♎♏♐♑♒♓&&●❍■□□❑❒⬧⧫◆❖⬥⌧⮹⌘❀✿❝❞ ⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿        ·•",
    "▪○○○◉◎❍▪◻✦✦★✶✴✹✵⯐⌖⟡⌑⯑✪✰🕐🕑🕒🕓🕔🕕🕖🕗🕘🕙🕚🕛⮰⮱⮲⮳⮴⮵⮶⮷          ⌫⌦⮘➢⮙⮛⮈➲⮉⮋←",
    "→↑↓↖↗↙↘←➔↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂▭▫✗✓☒☑ ",
);

/// Runs of characters, each with its first code.
type Runs = &'static [(usize, &'static str)];

// Of these fonts, only the ticks, boxes, numbers and arrows that forms and reports use.
const WINGDINGS_2: Runs = &[(0x4F, "✗✓☒☑☒☒⮾⮿⦸⦸"), (0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"), (0x95, "•••●○○○◉⦿▪▪■■■☐")];
const WINGDINGS_3: Runs = &[(0x21, "←→↑↓↖↗↙↘"), (0x66, "←→↑↓↖↗↙↘↔↕▲▼△▽◀▶◁▷◣◢◤◥◂▸▴"), (0x80, "▾▲▼◀▶")];
const WEBDINGS: Runs = &[(0x33, "◀▶▲▼"), (0x61, "✔ □   ■      ●   ✕")];
const DINGBATS: Runs = &[
    (0x21, "✁✂✃✄☎✆✇✈✉☛☞✌✍✎✏✐✑✒✓✔✕✖✗✘✙✚✛✜✝✞✟✠✡✢✣✤✥✦✧★✩✪✫✬✭✮✯✰✱✲✳✴✵✶✷✸✹✺✻✼✽✾✿❀❁❂❃❄❅❆❇❈❉❊❋●❍■❏❐❑❒▲▼◆❖◗❘❙❚❛❜❝❞"),
    (0xA1, "❡❢❣❤❥❦❧♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿➀➁➂➃➄➅➆➇➈➉➊➋➌➍➎➏➐➑➒➓➔→↔↕➘➙➚➛➜➝➞➟➠➡➢➣➤"),
];
/// The faces of most documents, which need no closer look.
const USUAL_FACES: [&str; 5] = ["Arial", "Calibri", "Times New Roman", "minorHAnsi", "majorHAnsi"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolFont {
    Symbol,
    Wingdings,
    Wingdings2,
    Wingdings3,
    Webdings,
    Dingbats,
}

/// As much of a font as changes what its characters are, or sets them off as code.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Typeface {
    #[default]
    Letters,
    Monospaced,
    Symbols(SymbolFont),
    /// Letters, with a second font that draws the private codes.
    WithSymbols(SymbolFont),
}

impl Typeface {
    pub fn named(name: &str) -> Self {
        match name {
            _ if USUAL_FACES.contains(&name) => Self::Letters,
            _ if is_monospaced(name) => Self::Monospaced,
            _ => SymbolFont::named(name).map_or(Self::Letters, Self::Symbols),
        }
    }

    /// With the font that a slide names for the private codes, which only letters need.
    pub fn with_symbols(own: Option<Self>, symbols: Option<SymbolFont>) -> Option<Self> {
        own.filter(|own| *own != Self::Letters).or(symbols.map(Self::WithSymbols))
    }

    pub fn symbol_font(self) -> Option<SymbolFont> {
        if let Self::Symbols(font) = self { Some(font) } else { None }
    }

    /// `text` as it looks in this face.
    #[inline]
    pub fn shown(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Symbols(font) => font.translate(text).into(),
            Self::WithSymbols(font) => font.translate_private(text).into(),
            Self::Letters | Self::Monospaced => text.into(),
        }
    }
}

impl SymbolFont {
    pub fn named(name: &str) -> Option<Self> {
        let known = [
            ("Symbol", Self::Symbol),
            ("SymbolMT", Self::Symbol),
            ("SymbolPS", Self::Symbol),
            ("StandardSymbolsPS", Self::Symbol),
            ("Wingdings", Self::Wingdings),
            ("Wingdings2", Self::Wingdings2),
            ("Wingdings3", Self::Wingdings3),
            ("Webdings", Self::Webdings),
            ("ZapfDingbats", Self::Dingbats),
            ("ITCZapfDingbats", Self::Dingbats),
            ("MonotypeSorts", Self::Dingbats),
        ];
        let name = name.replace(' ', "");
        known.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)).map(|(_, font)| font)
    }

    /// Whether `character` is where Windows puts a symbol font's codes, in the private use area.
    fn is_private(character: char) -> bool {
        ('\u{F020}'..='\u{F0FF}').contains(&character)
    }

    /// What the font draws for `character`, or `None` if that is not known.
    pub fn draws(self, character: char) -> Option<char> {
        let code = if Self::is_private(character) { character as usize & 0xFF } else { character as usize };
        let table: Runs = match self {
            _ if code == 0x20 => return Some(' '),
            _ if !(0x20..=0xFF).contains(&code) => return Some(character),
            Self::Symbol => &[(0x20, SYMBOL)],
            Self::Wingdings => &[(0x20, WINGDINGS)],
            Self::Wingdings2 => WINGDINGS_2,
            Self::Wingdings3 => WINGDINGS_3,
            Self::Webdings => WEBDINGS,
            Self::Dingbats => DINGBATS,
        };
        table.iter().find_map(|(first, run)| run.chars().nth(code.checked_sub(*first)?)).filter(|&drawn| drawn != ' ')
    }

    /// `text` as it looks in this font. A code with no known character is kept.
    pub fn translate(self, text: &str) -> String {
        text.chars().map(|character| self.draws(character).unwrap_or(character)).collect()
    }

    /// As [`SymbolFont::translate`], for text in which this font draws only the private codes.
    fn translate_private(self, text: &str) -> String {
        let drawn = |character| if Self::is_private(character) { self.draws(character) } else { None };
        text.chars().map(|character| drawn(character).unwrap_or(character)).collect()
    }

    /// A list's bullet as it looks in `font`. One that is not known is the plain bullet.
    pub fn bullet(font: Option<Self>, text: &str) -> String {
        let drawn = |character| match font {
            Some(font) => font.draws(character),
            // Word's second level is the letter o in a typewriter font.
            None if text == "o" => Some('◦'),
            None => Some(character).filter(|character| !('\u{E000}'..='\u{F8FF}').contains(character)),
        };
        text.chars().map(drawn).collect::<Option<String>>().unwrap_or_else(|| BULLET.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_table_has_one_character_for_each_code() {
        assert_eq!([SYMBOL, WINGDINGS].map(|table| table.chars().count()), [0xE0; 2]);
        assert_eq!(SymbolFont::Symbol.translate("a\u{F0B3}\u{F0B7}\u{F0E5}"), "α≥•∑");
        assert_eq!(SymbolFont::Wingdings.translate("Jl\u{F0A7}\u{F0D8}\u{F0E0}\u{F0FC}\u{F0FE}"), "☺●▪➢→✓☑");
        assert_eq!(SymbolFont::Dingbats.translate("4Hn~\u{AC}\u{E4}"), "✔★■❞①➤");
        assert_eq!(SymbolFont::Wingdings3.translate("pq") + &SymbolFont::Webdings.translate("acgnr"), "▲▼✔□■●✕");
    }
}
