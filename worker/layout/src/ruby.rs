//! Ruby: the small kana or bopomofo over ideographs that say how they are spoken.

use docmoat_protocol::BlockKind;

use super::paragraphs::Paragraph;
use super::text::{self, Line, Text};
use super::{lexicon, prose};

/// Against the size of its base. Ruby is usually half.
const LARGEST: f32 = 0.65;
/// In ems of the base, how far above its baseline ruby stands.
const RAISE: std::ops::Range<f32> = 0.6..1.4;
/// No more lines than this are tried as the base, which bounds the work on a map.
const TRIED: usize = 48;

/// Takes the ruby out of `lines`, which run from the top down, and gives a note for each row of it.
pub fn take(text: &Text, lines: &mut Vec<Line>) -> Vec<Paragraph> {
    let is_ruby = |place: usize| {
        let own = &lines[place];
        let is_base = |base: &Line| {
            own.size < LARGEST * base.size
                && RAISE.contains(&((base.baseline - own.baseline) / base.size))
                && base.bounds.shared_width(own.bounds) > 0.0
                && text.characters_of(base).any(lexicon::is_unspaced)
        };
        text.characters_of(own).all(is_phonetic) && lines[place + 1..].iter().take(TRIED).any(is_base)
    };
    let mut places = (0..lines.len()).filter(|place| is_ruby(*place)).collect::<Vec<_>>().into_iter().peekable();
    if places.peek().is_none() {
        return Vec::new();
    }
    let mut counter = 0..;
    let mut ruby: Vec<Line> =
        lines.extract_if(.., |_| counter.next().is_some_and(|place| places.next_if_eq(&place).is_some())).collect();
    // The ruby stood between the lines that wrap.
    prose::mark(text, lines);
    text::rows(&mut ruby).into_iter().map(|row| Paragraph::new(&ruby[row], BlockKind::Note)).collect()
}

fn is_phonetic(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{312F}' | '\u{31F0}'..='\u{31FF}' | 'ˇ' | 'ˊ' | 'ˋ' | '˙')
}
