//! Which characters may cross the pipe.

/// Whether `text` has no control character but tab and line feed, and none of the characters that
/// start a line (U+2028, U+2029) or reverse one (U+202D, U+202E) behind a reader's back.
pub fn is_clean(text: &str) -> bool {
    // C2 and E2 are the only first bytes of a refused non-ASCII character.
    let is_suspect =
        |byte: u8| (byte < 0x20) & (byte != b'\t') & (byte != b'\n') | (byte == 0x7F) | (byte == 0xC2) | (byte == 0xE2);
    let mut rest = text;
    while let Some(at) = find_rare(rest.as_bytes(), is_suspect) {
        let mut characters = rest[at..].chars();
        if characters.next().is_some_and(is_refused) {
            return false;
        }
        rest = characters.as_str();
    }
    true
}

/// The first byte that `is_wanted`, found sixteen at a time if that test has no branch.
#[doc(hidden)]
#[inline]
pub fn find_rare(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    const LANES: usize = 16;
    let has_none = |chunk: &[u8; LANES]| chunk.iter().fold(0, |found, &byte| found | u8::from(is_wanted(byte))) == 0;
    let passed = LANES * bytes.as_chunks().0.iter().take_while(|chunk| has_none(chunk)).count();
    if bytes.len() - passed < LANES && bytes.last_chunk().is_some_and(has_none) {
        return None;
    }
    bytes[passed..].iter().position(|&byte| is_wanted(byte)).map(|at| passed + at)
}

/// As [`is_clean`], and without tab or line feed.
pub fn is_clean_line(text: &str) -> bool {
    is_clean(text) && !text.contains(['\t', '\n'])
}

/// Whether a raised or lowered run says so in its own characters, as `⁶`, `₂` and `^(4.5)` do.
#[doc(hidden)]
pub fn spells_script(run: &str) -> bool {
    run.starts_with("^(")
        || run.starts_with("_(")
        || run.chars().all(|it| matches!(it, '¹' | '²' | '³' | '⁰'..='ₜ' | ' '))
}

fn is_refused(character: char) -> bool {
    match character {
        '\t' | '\n' => false,
        '\u{2028}' | '\u{2029}' | '\u{202D}' | '\u{202E}' => true,
        _ => character.is_control(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_scan_agrees_with_the_rule_on_every_character() {
        for character in char::MIN..=char::MAX {
            assert_eq!(is_clean(character.encode_utf8(&mut [0; 4])), !is_refused(character), "{character:?}");
        }
    }

    #[test]
    fn a_refused_character_is_found_at_any_place_among_its_lookalikes() {
        for (filler, refused) in [("a", "\u{1B}"), ("a", "\u{2028}"), ("’", "\u{202E}"), ("b§", "\u{85}")] {
            for (before, after) in (0..40).flat_map(|before| (0..40).map(move |after| (before, after))) {
                assert!(is_clean(&filler.repeat(before + after)));
                assert!(!is_clean(&[&filler.repeat(before), refused, &filler.repeat(after)].concat()));
            }
        }
    }
}
