//! Whether a hyphen or a sign at a line's end belongs to its word, judged by how the pages around spell the word.

use memchr::memmem::Finder;

use super::lexicon;
use super::text::{Line, Text, share};

/// No more of a page's hyphens than this are looked up, and no more places tried for each, which keeps the work linear.
const MOST_LOOKED_UP: u32 = 128;
const MOST_PLACES: usize = 8;
/// In bytes. Shorter pieces of a broken word are too often words by chance.
const SHORTEST_PART: usize = 4;
/// Fewer lines than this show no habit.
const FEWEST_LINES: usize = 40;
/// In ems. Justified lines end this exactly on one edge, as less than the given share of ragged ones do.
const JUSTIFIED: f32 = 0.05;
const RAGGED_SHARE: f32 = 0.25;
const MOST_COLUMNS: usize = 4;
/// Compounds alone leave a hyphen at the end of less than this share of the lines.
const COMPOUND_SHARE: f32 = 0.025;
/// After any other word, a hyphen before a number may be a dash.
const BEFORE_VALUES: [&str; 7] = ["of", "to", "at", "by", "from", "is", "was"];
const SIGNS: [&str; 6] = ["-", "--", "−", "–", "+", "±"];

/// How the lines of some running text end.
#[derive(Clone, Copy, Default)]
pub struct LineEnds {
    all: usize,
    justified: usize,
    hyphenated: usize,
}

impl LineEnds {
    /// `lines` run from the top down.
    pub fn of(text: &Text, lines: &[Line]) -> Self {
        let mut ends = Self::default();
        for (place, line) in lines.iter().enumerate().filter(|(_, line)| line.is_prose) {
            let is_flush = |other: &Line| (other.bounds.right - line.bounds.right).abs() < JUSTIFIED * line.size;
            ends.all += 1;
            ends.justified += usize::from(lines[place + 1..].iter().take(MOST_COLUMNS).any(is_flush));
            ends.hyphenated += usize::from(text.ending(line).ends_with(lexicon::HYPHENS));
        }
        ends
    }

    /// Ragged text with few hyphens at its lines' ends was set without breaking words.
    pub fn break_no_words(pages: impl Iterator<Item = Self> + Clone) -> bool {
        let sum = |count: fn(Self) -> usize| pages.clone().map(count).sum::<usize>();
        let all = sum(|ends| ends.all);
        all >= FEWEST_LINES
            && share(sum(|ends| ends.justified), all) < RAGGED_SHARE
            && share(sum(|ends| ends.hyphenated), all) < COMPOUND_SHARE
    }
}

pub struct Hyphens<'a> {
    /// The page and its neighbours.
    pages: &'a [&'a Text],
    breaks_no_words: bool,
    looked_up: u32,
}

impl<'a> Hyphens<'a> {
    pub fn new(pages: &'a [&'a Text], breaks_no_words: bool) -> Self {
        Self { pages, breaks_no_words, looked_up: 0 }
    }

    /// Whether only the line's end put a hyphen between the words `stem` and `tail`.
    pub fn is_break(&mut self, stem: &str, tail: &str) -> bool {
        let is_mark = |character: char| !character.is_alphabetic();
        let (start, end) = (stem.trim_start_matches(is_mark), tail.split(is_mark).next().unwrap_or_default());
        // As in "state-" and "of-the-art".
        let is_phrase = tail[end.len()..].starts_with('-') && lexicon::hangs(end);
        if is_phrase || stem.ends_with(is_mark) || end.is_empty() || stem.contains(['-', '/']) {
            return false;
        }
        self.looked_up += 1;
        // No word is broken after its first letter, as "e-mail" would be.
        let is_usual = !self.breaks_no_words
            && (start.len() > 1 || !start.is_ascii())
            && stem.ends_with(char::is_lowercase)
            && tail.starts_with(char::is_lowercase)
            && !lexicon::is_conjunction(tail)
            && !lexicon::is_hyphenated(start, end);
        let is_compound = || {
            self.is_spelled(&[start, "-", end].concat(), false)
                || start.len().min(end.len()) >= SHORTEST_PART
                    && !lexicon::is_written_solid(start, end)
                    && self.is_spelled(end, true)
        };
        is_usual && !is_compound() || self.is_spelled(&[start, end].concat(), false)
    }

    /// Whether the word `sign`, which follows `before` at a line's end, is the start of `tail`. It is if the page sets
    /// that sign close to its word more often than between blanks, or if it is before a number and never between blanks.
    pub fn is_prefix(&mut self, before: &str, sign: &str, tail: &str) -> bool {
        let is_number = tail.trim_start_matches(['.', '$', '€', '£']).starts_with(|first: char| first.is_ascii_digit());
        if lexicon::is_currency(sign) {
            return is_number && !lexicon::is_number(before);
        }
        // Between two numbers or variables it is a range's dash or an operator.
        let is_operand = lexicon::is_number(before) && is_number && !before.ends_with([',', ':', ';'])
            || before.chars().count() == 1 && before.starts_with(char::is_alphabetic) && before != "a"
            || before.ends_with([')', ']']);
        if !SIGNS.contains(&sign) || is_operand || !tail.starts_with(char::is_alphanumeric) && !is_number {
            return false;
        }
        self.looked_up += 1;
        let (text, mut close, mut open) = (self.pages[0], 0, 0);
        for pair in text.words.windows(2).take_while(|_| self.looked_up <= MOST_LOOKED_UP) {
            match text.spelling(&pair[0]).strip_prefix(sign) {
                Some("") => open += usize::from(pair[1].baseline == pair[0].baseline && pair[1].left > pair[0].left),
                Some(rest) if is_number => close += usize::from(rest.starts_with(char::is_numeric)),
                Some(rest) => close += usize::from(rest.starts_with(char::is_alphabetic)),
                None => {}
            }
        }
        let is_sign = match sign {
            "–" | "--" => false,
            "-" => before.ends_with([':', '=']) || BEFORE_VALUES.contains(&before),
            _ => true,
        };
        close > open || is_number && open == 0 && is_sign
    }

    /// Whether `spelling` or its plural is a word on these pages. If it `is_tail`, a line's first word proves nothing,
    /// since that may be the end of a broken one too.
    fn is_spelled(&self, spelling: &str, is_tail: bool) -> bool {
        // The first letter may differ in case.
        let (Some(first), ..=MOST_LOOKED_UP) = (spelling.chars().next(), self.looked_up) else { return false };
        let rest = &spelling[first.len_utf8()..];
        let finder = Finder::new(rest);
        let is_at = |text: &Text, at: usize| {
            let place = text.words.partition_point(|word| word.text.end as usize <= at);
            let word = text.words.get(place)?;
            let (before, after) = text.spelling(word).split_at_checked(at.checked_sub(word.text.start as usize)?)?;
            let (mut letters, after) = (before.chars().rev(), after.strip_prefix(rest)?);
            let is_within_line = || place > 0 && text.words[place - 1].baseline == word.baseline;
            Some(
                letters.next()?.to_lowercase().eq(first.to_lowercase())
                    && !letters.next().is_some_and(char::is_alphabetic)
                    && !after.strip_prefix('s').unwrap_or(after).starts_with(char::is_alphabetic)
                    && (!is_tail || is_within_line()),
            )
        };
        self.pages.iter().any(|text| {
            finder.find_iter(text.characters.as_bytes()).take(MOST_PLACES).any(|at| is_at(text, at) == Some(true))
        })
    }
}
