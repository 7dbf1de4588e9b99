//! A document's own characters within LaTeX, each escaped or named so that it is only drawn.

use docmoat_protocol::latex::symbol;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Writer;
use crate::Math;
use crate::signs::{is_invisible, plain_letter};

/// Capitals that Greek shares with Latin, for which TeX has no commands.
const GREEK_AS_LATIN: [&str; 2] = ["ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo"];

impl Writer {
    pub(super) fn signs(&mut self, text: &str) {
        let mut rest = text;
        while let Some(sign) = rest.chars().next() {
            let (own, after) = rest.split_at(sign.len_utf8());
            rest = after;
            if let Some(mark) = after.chars().next().filter(|&next| is_combining_mark(next) && sign.is_ascii_graphic())
            {
                rest = &after[mark.len_utf8()..];
                self.accent(mark, &Math::Text(own.into()));
            } else if !self.sign(sign) {
                let length = after.find(|next: char| next.is_ascii() || symbol(next).is_some()).unwrap_or(after.len());
                self.words(&[own, &after[..length]].concat());
                rest = &after[length..];
            }
        }
    }

    /// Says whether mathematics has a way to write it.
    fn sign(&mut self, sign: char) -> bool {
        let [greek, latin] = GREEK_AS_LATIN.map(str::chars);
        let sign = greek.zip(latin).find(|pair| pair.0 == sign).map_or(sign, |pair| pair.1);
        match sign {
            _ if is_invisible(sign) || sign.is_control() => {}
            '\u{2001}' | '\u{2003}' => self.command("quad"),
            // Blanks mean nothing to TeX, but for the one that keeps two numbers apart.
            _ if sign.is_whitespace() => {
                self.put(if self.0.ends_with(|last: char| last.is_ascii_digit()) { "\\," } else { "" })
            }
            '{' | '}' | '#' | '%' | '&' | '_' | '$' => self.put(&format!("\\{sign}")),
            '‖' => self.put("\\|"),
            '−' | '–' | '‐' => self.put("-"),
            '∶' => self.put(":"),
            '∕' | '⁄' => self.put("/"),
            '≔' => self.put(":="),
            '‼' => self.put("!!"),
            '°' => self.put("{}^{\\circ}"),
            _ if primes(sign) > 0 => {
                // After a superscript, a prime would be a second one.
                self.put(if self.0.ends_with('}') { "{}" } else { "" });
                self.put(&"'".repeat(primes(sign)));
            }
            _ if let Some((plain, face)) = plain_letter(sign) => self.math(&Math::Text(plain.into()).styled(face)),
            _ if let Some(name) = symbol(sign) => self.command(name),
            '`' | '"' => return false,
            _ if sign.is_ascii() || is_operator(sign) => self.put(sign.encode_utf8(&mut [0; 4])),
            _ => return false,
        }
        true
    }

    pub(super) fn words(&mut self, text: &str) {
        let needs_maths = |sign| "*|·‼".contains(sign) || is_operator(sign) || plain_letter(sign).is_some();
        let letters: Vec<char> = text.nfc().collect();
        for run in letters.chunk_by(|&one, &next| !needs_maths(one) && !needs_maths(next)) {
            if !(needs_maths(run[0]) && self.sign(run[0])) {
                self.plain_words(run);
            }
        }
    }

    fn plain_words(&mut self, letters: &[char]) {
        self.put("\\text{");
        for &letter in letters {
            match letter {
                // TeX has no way to set a stray accent of Latin's.
                '\u{300}'..='\u{36F}' => {}
                _ if is_invisible(letter) => {}
                _ if letter.is_whitespace() || letter.is_control() => self.put(" "),
                '{' | '}' | '#' | '%' | '&' | '_' | '$' => self.put(&format!("\\{letter}")),
                '\\' => self.put("\\textbackslash{}"),
                '~' => self.put("\\textasciitilde{}"),
                '^' => self.put("\\textasciicircum{}"),
                '`' => self.put("‘"),
                '\u{E000}'..='\u{F8FF}' => self.put("\u{FFFD}"),
                _ => self.put(letter.encode_utf8(&mut [0; 4])),
            }
        }
        self.put("}");
    }
}

/// Whether it is in one of Unicode's blocks for mathematics, whose signs TeX may refuse among words.
fn is_operator(sign: char) -> bool {
    matches!(sign, '\u{2190}'..='\u{23FF}' | '\u{27C0}'..='\u{27FF}' | '\u{2900}'..='\u{2AFF}')
}

pub fn primes(sign: char) -> usize {
    match sign {
        '\'' | '′' | '’' => 1,
        '″' => 2,
        '‴' => 3,
        _ => 0,
    }
}
