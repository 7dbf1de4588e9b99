//! What characters and words are, judged from their spelling alone.

/// In bytes, as `(xviii)` or `A.10.12.3`.
const LONGEST_LABEL: usize = 12;
const COUNTER_DIGITS: usize = 3;
pub const SECTION_DIGITS: usize = 2;
const PAGE_DIGITS: usize = 5;
const ROMAN_DIGITS: usize = 6;
/// In letters. A shorter tail after "self" or "long" may be a mere ending, as in "selfish".
const SHORTEST_WORD: usize = 4;
/// In bytes, which spares looking up every word.
const LONGEST_CAPTION_NAME: usize = 14;

pub const SOFT_HYPHEN: char = '\u{AD}';
pub const HYPHENS: [char; 3] = ['-', '‐', SOFT_HYPHEN];

/// Whether its script puts no spaces between words, as Chinese and Japanese do.
pub fn is_unspaced(character: char) -> bool {
    character >= '\u{2E80}'
        && matches!(character, '\u{2E80}'..='\u{312F}' | '\u{3190}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}'
            | '\u{FE10}'..='\u{FE4F}' | '\u{FF01}'..='\u{FF9F}' | '\u{20000}'..='\u{3FFFF}')
}

/// Whether it is a Latin letter in the width of an ideograph.
pub fn is_wide_latin(character: char) -> bool {
    matches!(character, 'Ａ'..='Ｚ' | 'ａ'..='ｚ')
}

/// Whether it serves as a bullet and as nothing else.
pub fn is_round_bullet(character: char) -> bool {
    character >= '•' && "•‣⁃■□▪▫▶▸►◆◇○●◦❖❑❒➔➢➤⮚✓✔☐☒".contains(character)
}

pub fn is_bullet(character: char) -> bool {
    is_round_bullet(character) || matches!(character, '·' | '∙' | '・')
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Bullet,
    /// A mark that running text holds too.
    Dash,
    /// `1.`, `(a)`, `iv)`, `[12]`.
    Counter,
    /// `2.1` and `A.3.1`, with the number of parts.
    Section(u8),
}

/// What `word` is, if it can label a list item or a heading.
pub fn label(word: &str) -> Option<Label> {
    let mut characters = word.chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        let is_dash = matches!(only, '-' | '–' | '—' | '−' | '*');
        return if is_bullet(only) { Some(Label::Bullet) } else { is_dash.then_some(Label::Dash) };
    }
    if word.len() > LONGEST_LABEL || !word.bytes().any(|byte| matches!(byte, b'.' | b')' | b']')) {
        return None;
    }
    let is_count =
        |part: &str| (1..=COUNTER_DIGITS).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_letter = |part: &str| part.chars().count() == 1 && part.starts_with(char::is_alphabetic);
    let inner = word.trim_start_matches(['(', '[']).trim_end_matches(['.', ')', ']']);
    match inner.split_once('.') {
        None => (word.ends_with(['.', ')', ']']) && (is_count(inner) || is_letter(inner) || is_roman(inner)))
            .then_some(Label::Counter),
        Some((first, rest)) => (word.starts_with(first)
            && first != "0"
            && !rest.starts_with("00")
            && (is_count(first) || is_letter(first)))
        .then(|| {
            rest.split('.')
                .try_fold(1, |depth, part| (is_count(part) && part.len() <= SECTION_DIGITS).then_some(depth + 1))
        })?
        .map(Label::Section),
    }
}

/// Whether it is a Roman numeral of the size that lists and prefaces reach.
pub fn is_roman(word: &str) -> bool {
    let is_of = |digits: &[u8]| word.bytes().all(|byte| digits.contains(&byte));
    (1..=ROMAN_DIGITS).contains(&word.len()) && (is_of(b"ivx") || is_of(b"IVX"))
}

pub fn is_integer(word: &str) -> bool {
    (1..=PAGE_DIGITS).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_page_number(word: &str) -> bool {
    is_integer(word) || is_roman(word)
}

/// Whether it has digits, and at most one letter for a unit or an exponent after the first of them.
pub fn is_number(word: &str) -> bool {
    word.trim_start_matches(|character: char| !character.is_alphanumeric()).starts_with(char::is_numeric)
        && word.chars().filter(|character| character.is_alphabetic()).nth(1).is_none()
}

pub fn is_currency(word: &str) -> bool {
    matches!(word, "$" | "€" | "£" | "¥")
}

/// Whether it is a sign that formulas have and tables seldom do.
pub fn is_mathematical(character: char) -> bool {
    matches!(character, '=' | '{' | '}' | '⇐'..='⇕' | '→' | '↦' | '∀'..='∑' | '√'..='∳' | '⊂'..='⊥' | '⎛'..='⎳')
}

pub fn ends_sentence(word: &str) -> bool {
    word.trim_end_matches(['"', '\'', '”', '’', '»', ')']).ends_with(['.', '!', '?', ':', '。', '！', '？', '؟'])
}

/// Whether `word` could follow on from another line: it starts with a letter that is not a capital.
pub fn runs_on(word: &str) -> bool {
    word.trim_start_matches(['(', '“', '‘', '"'])
        .starts_with(|first: char| first.is_alphabetic() && !first.is_uppercase())
}

/// Whether no sentence, title or cell can end with `word`.
pub fn hangs(word: &str) -> bool {
    word.ends_with(',')
        || matches!(word, "a" | "an" | "and" | "as" | "at" | "by" | "for" | "from" | "in" | "of" | "or" | "the" | "to")
        || matches!(word, "with" | "&" | "de" | "der" | "des" | "die" | "du" | "et" | "la" | "le" | "und" | "von")
}

/// Whether a sentence is sure to go on from the word `ending` to the word `opening`.
pub fn is_mid_sentence(ending: &str, opening: &str) -> bool {
    runs_on(opening) && !ends_sentence(ending) || hangs(ending) && !ending.ends_with(',')
}

/// Whether English keeps the hyphen between these two, as in "self-made", "forty-two" and "water-based".
pub fn is_hyphenated(stem: &str, tail: &str) -> bool {
    const STEMS: &str =
        "self non well cross half high low long short full two three four five first second third large small";
    const TAILS: &str = "based related specific driven oriented dependent defined known owned scale level term free";
    let is_among = |words: &str, word: &str| words.split(' ').any(|known| word.eq_ignore_ascii_case(known));
    let is_long = |word: &str| word.chars().count() >= SHORTEST_WORD;
    is_long(tail) && is_among(STEMS, stem) && !matches!(tail, "teen" | "teenth" | "light" | "lights" | "ness" | "ever")
        || is_long(stem) && is_among(TAILS, tail) && !is_written_solid(stem, tail)
        || is_among("twenty thirty forty fifty sixty seventy eighty ninety", stem)
}

/// Whether English closes up these two though each is a word, as in "overlook" and "countless".
pub fn is_written_solid(stem: &str, tail: &str) -> bool {
    let prefixes = ["over", "under", "with", "there", "where", "some", "every", "inter", "trans", "super", "counter"];
    matches!(tail, "less" | "able" | "ship" | "ever") || prefixes.iter().any(|prefix| stem.eq_ignore_ascii_case(prefix))
}

pub fn is_conjunction(word: &str) -> bool {
    matches!(word, "and" | "or" | "und" | "oder")
}

/// Whether a web address that ends a line with `head` goes on with `tail`.
pub fn is_broken_address(head: &str, tail: &str) -> bool {
    head.ends_with(['/', '.', '_', '=', '?'])
        && (head.contains("://") || head.starts_with("www."))
        && tail.starts_with(|first: char| first.is_ascii_lowercase() || first.is_ascii_digit())
        && tail.trim_end_matches(['.', ',', ')']).contains(['/', '.', '_', '='])
        && (head.ends_with("://") || !tail.contains("://") && !tail.starts_with("www."))
}

/// Whether `word` names a part of a book, and has that part's number after it.
pub fn is_division(word: &str) -> bool {
    let names = ["chapter", "part", "section", "appendix", "annex", "kapitel", "chapitre", "capítulo"];
    names.iter().any(|name| word.eq_ignore_ascii_case(name))
}

const CAPTION_NAMES: &str = "abb abbildung chart cuadro diagram exhibit fig figura figure figuur graph graphique \
    gráfico illustration image listing map photo picture plate scheme tab tabel tabela tabella \
    tabelle tabla table tableau рис рисунок таблица 图 図 圖 表 그림 표";

/// Whether these three words open a caption, and not a sentence such as "Table 3 shows".
pub fn is_caption(name: &str, number: Option<&str>, next: Option<&str>) -> bool {
    if name.starts_with(char::is_lowercase) {
        return false;
    }
    let bare = name.trim_end_matches(|character: char| !character.is_alphabetic());
    let is_listed = |name: &str| !name.is_empty() && CAPTION_NAMES.split(' ').any(|known| known == name);
    let is_numbered = name.contains(char::is_numeric)
        || name.ends_with(':')
        || number.is_some_and(|number| {
            number.len() < LONGEST_LABEL
                && (number.contains(char::is_numeric) || is_roman(number.trim_end_matches(['.', ':'])))
        });
    let is_closed = name.ends_with(':') || number.is_some_and(|number| number.ends_with([':', '.']));
    is_numbered
        && (is_closed || next.is_none_or(|next| !next.starts_with(char::is_lowercase)))
        && bare.len() <= LONGEST_CAPTION_NAME
        && is_listed(&bare.to_lowercase())
}

/// Whether the first word of a caption names a table or a listing, and no figure.
pub fn names_table(name: &str) -> bool {
    let name = name.to_lowercase();
    ["tab", "cuadro", "listing", "таблица", "表", "표"].iter().any(|start| name.starts_with(start))
}

/// Whether `word` opens the line under a table or figure that gives its source or notes.
pub fn is_source_note(word: &str) -> bool {
    let is_spelled = |known: &&str| word.trim_end_matches([':', '.']).eq_ignore_ascii_case(known);
    word.ends_with([':', '.'])
        && ["source", "sources", "note", "notes", "quelle", "fuente", "fonte"].iter().any(is_spelled)
}
