//! Text in a monospaced face, in any format: whether it is a listing, or only prose that looks typed.

/// Parts of the names of monospaced families, in lower case and without blanks.
const FAMILIES: &str = "mono courier consolas menlo monaco lucidaconsole typewriter inconsolata sourcecode firacode \
                        cascadia fixedsys lettergothic iosevka anonymouspro prestige ocra ocrb cmtt cmsltt cmitt sftt ectt txtt nimbusmon";
/// Proportional families whose names hold one of those.
const LOOKALIKES: [&str; 3] = ["monotype", "americantypewriter", "monoton"];
/// A line with this many words, nearly all of them plain, is part of a sentence.
const FEWEST_WORDS_OF_PROSE: usize = 6;
const PLAIN_SHARE_OF_PROSE: f32 = 0.85;
const LINE_OPENERS: [&str; 8] = ["#", "//", "/*", "$ ", ">>>", "--", "<", "@"];
/// What programs have and sentences do not. Three blanks line up columns.
const SIGNS: [&str; 14] = ["=", "{", "}", "()", "->", "::", "</", "/>", " -", "\\", "|", "&&", "\": ", "   "];

pub fn is_monospaced(font_name: &str) -> bool {
    let name: String =
        font_name.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect();
    FAMILIES.split(' ').any(|family| name.contains(family)) && !LOOKALIKES.iter().any(|other| name.contains(other))
}

/// What lines in such a face are, taken together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typed {
    Listing,
    Prose,
    /// Too little to tell, as a file's name is.
    Unclear,
}

/// Weighs the characters of the lines that look like code against those of the lines that are sentences.
pub fn classify<'t>(lines: impl IntoIterator<Item = &'t str>) -> Typed {
    let (mut code, mut prose, mut first_indent) = (0, 0, None);
    for line in lines.into_iter().filter(|line| !line.trim().is_empty()) {
        let (words, indent) = (line.trim(), line.len() - line.trim_start().len());
        let is_nested = *first_indent.get_or_insert(indent) != indent;
        if LINE_OPENERS.iter().any(|opener| words.starts_with(opener)) && words.contains(char::is_alphanumeric) {
            code += words.len();
        } else if is_prose(words) {
            prose += words.len();
        } else if is_nested || (has_signs_of_code(words) && !is_memo_line(words)) {
            code += words.len();
        }
    }
    match (code, prose) {
        (0, 0) => Typed::Unclear,
        _ if code >= prose => Typed::Listing,
        _ => Typed::Prose,
    }
}

fn is_prose(line: &str) -> bool {
    let is_plain = |word: &&str| {
        let core = word.trim_matches(|sign: char| "\"'“”‘’(),.;:!?$%".contains(sign));
        !core.is_empty() && core.chars().all(|it| it.is_alphanumeric() || !it.is_ascii() || "-',.".contains(it))
    };
    // Scripts with no blanks have a word in about every two characters.
    let unspaced = line.chars().filter(|&it| crate::lexicon::is_unspaced(it)).count() / 2;
    let (all, plain) = (line.split_whitespace().count(), line.split_whitespace().filter(is_plain).count());
    let is_sentence = all > 2 && line.starts_with(char::is_uppercase) && line.ends_with(['.', '?', '!']);
    (is_sentence || (all + unspaced >= FEWEST_WORDS_OF_PROSE && !has_keywords(line)))
        && plain as f32 >= PLAIN_SHARE_OF_PROSE * all as f32
}

/// Whether it starts with a word in capitals and has another among small ones, as SQL does.
fn has_keywords(line: &str) -> bool {
    let is_keyword = |word: &str| word.len() > 1 && word.bytes().all(|it| it.is_ascii_uppercase());
    let mut words = line.split_whitespace();
    words.next().is_some_and(is_keyword) && words.any(is_keyword) && line.contains(char::is_lowercase)
}

/// As `TO:     All staff`, whose blanks line up no code.
fn is_memo_line(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(label, words)| {
        label.starts_with(char::is_uppercase)
            && label.chars().all(char::is_alphabetic)
            && !has_signs_of_code(words.trim())
    })
}

fn has_signs_of_code(line: &str) -> bool {
    let is_joined = |pair: &[u8]| pair[0].is_ascii_alphanumeric() && matches!(pair[1], b'(' | b'[' | b'_');
    // A command starts in lower case, and takes arguments and no full stop.
    let is_command =
        line.starts_with(|first: char| first.is_ascii_lowercase()) && line.contains(' ') && !line.ends_with(['.', ',']);
    is_command
        || has_keywords(line)
        || line.ends_with(';')
        || SIGNS.iter().any(|sign| line.contains(sign))
        || line.as_bytes().windows(2).any(is_joined)
}
