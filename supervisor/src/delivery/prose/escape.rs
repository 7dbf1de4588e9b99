//! Keeps a document's text from becoming markup, or one of docmoat's own lines, with as few escapes as that takes.

use docmoat_protocol::find_rare;

use crate::delivery::fold::is_invisible;

/// The last line of a reading that has reached the end.
pub const END_LINE: &str = "End of document";

/// A block's next piece starts a new line if the last line is shorter than this, so that two pieces cannot
/// spell together what neither may spell alone.
const SHORTEST_JOINED_LINE: usize = END_LINE.len() + 1;

const DELIMITERS: [u8; 3] = *b"*_~";

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Markdown,
    /// Plain text among docmoat's own lines.
    Framed,
    /// Plain text alone, which needs no escapes.
    Plain,
}

/// Where text goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    /// Its line breaks stay.
    Flow,
    /// On one line.
    Heading,
    /// On one line of a pipe table.
    Cell,
    /// On one line, between quotation marks inside a `[[marker]]`.
    Quoted,
}

/// The state of one paragraph, cell or name.
pub struct Escaper {
    syntax: Syntax,
    setting: Setting,
    is_line_start: bool,
    line_bytes: usize,
    last: u8,
    /// A paragraph that starts with `[` could define a link.
    first: Option<u8>,
    has_opener: [bool; 3],
    has_bare_backtick: bool,
    /// A dollar sign was left as it is, where it could start an equation.
    has_bare_dollar: bool,
    /// An equation of docmoat's own is near, which any dollar sign would upset.
    pub has_equations: bool,
    /// Markup of docmoat's own may be near, or more text may follow, so nothing is safe for being alone.
    pub is_crowded: bool,
    /// Inside `[[concealed: …]]` and the like.
    pub is_in_tag: bool,
    /// So many `> ` at the start of a line are markup.
    pub quote_depth: u8,
}

static IS_SPECIAL: [bool; 256] = {
    let (specials, mut table, mut index) = (b"\\`*_~<&[](:|\"#$\n\t", [false; 256], 0);
    while index < specials.len() {
        assert!(!is_usual(specials[index]));
        table[specials[index] as usize] = true;
        index += 1;
    }
    table
};

fn is_special(byte: &u8) -> bool {
    IS_SPECIAL[usize::from(*byte)]
}

/// Most bytes of prose, and no special one. Ranges can be tested on many bytes at once, as the table cannot.
const fn is_usual(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'+') <= b'9' - b'+') | (byte == b' ') | (byte > 0x7F)
}

/// The first special byte from `at` on, or the end.
fn next_special(bytes: &[u8], mut at: usize) -> usize {
    while let Some(length) = find_rare(&bytes[at..], |byte| !is_usual(byte)) {
        at += length;
        if is_special(&bytes[at]) {
            return at;
        }
        at += 1;
    }
    bytes.len()
}

/// Whether a cell's text can be written as it is.
pub fn is_plain(text: &str) -> bool {
    // One dollar sign starts no equation.
    !text.strip_prefix('$').unwrap_or(text).as_bytes().iter().any(is_special)
}

impl Escaper {
    pub fn new(syntax: Syntax, setting: Setting) -> Self {
        Self {
            syntax,
            setting,
            is_line_start: setting == Setting::Flow,
            line_bytes: 0,
            last: b' ',
            first: None,
            has_opener: [false; 3],
            has_bare_backtick: false,
            has_bare_dollar: false,
            has_equations: false,
            is_crowded: false,
            is_in_tag: setting == Setting::Quoted,
            quote_depth: 0,
        }
    }

    /// Writes docmoat's own markup.
    pub fn markup(&mut self, markup: &str, out: &mut Vec<u8>) {
        if markup.is_empty() {
            return;
        }
        if self.last == b'[' && markup.starts_with('[') {
            out.push(b' ');
        }
        out.extend_from_slice(markup.as_bytes());
        self.last = markup.bytes().last().unwrap_or(self.last);
        self.is_line_start = false;
    }

    /// The last byte written, which settles whether emphasis or code can start here.
    pub fn last(&self) -> u8 {
        self.last
    }

    /// Whether an earlier backtick was left as it is, so that a later one would make code of what lies between.
    pub fn has_bare_backtick(&self) -> bool {
        self.has_bare_backtick
    }

    /// Likewise, for a dollar sign and an equation.
    pub fn has_bare_dollar(&self) -> bool {
        self.has_bare_dollar
    }

    pub fn new_line(&mut self, out: &mut Vec<u8>) {
        out.push(b'\n');
        self.is_line_start = true;
        self.line_bytes = 0;
        self.last = b'\n';
    }

    /// Comes before a block's next piece.
    pub fn join(&mut self, out: &mut Vec<u8>) {
        self.is_crowded = true;
        if self.syntax != Syntax::Plain
            && self.setting == Setting::Flow
            && (1..SHORTEST_JOINED_LINE).contains(&self.line_bytes)
        {
            self.new_line(out);
        }
    }

    pub fn text(&mut self, text: &str, out: &mut Vec<u8>) {
        if self.syntax == Syntax::Plain {
            return out.extend_from_slice(text.as_bytes());
        }
        let (bytes, mut at) = (text.as_bytes(), 0);
        let mut lookout = Lookout::new(text);
        while at < bytes.len() {
            let from = at;
            at = if self.is_line_start { self.line_start(text, at, out) } else { at };
            let plain = next_special(bytes, at);
            out.extend_from_slice(&bytes[at..plain]);
            // Two brackets with nothing visible between them look like the start of a marker.
            if plain > at && !(self.last == b'[' && text[at..plain].chars().all(is_invisible)) {
                self.last = bytes[plain - 1];
            }
            self.line_bytes += plain - from;
            at = if plain < bytes.len() { self.special(&mut lookout, plain, out) } else { plain };
        }
    }

    /// Writes a line's indent, and its start if that would begin a block. Gives where it got to.
    fn line_start(&mut self, text: &str, at: usize, out: &mut Vec<u8>) -> usize {
        let mut rest = &text[at..];
        for _ in 0..self.quote_depth {
            rest = rest.strip_prefix("> ").unwrap_or(rest);
        }
        let rest =
            rest.trim_start_matches(|blank: char| blank != '\n' && (blank.is_whitespace() || is_invisible(blank)));
        let start = text.len() - rest.len();
        out.extend_from_slice(&text.as_bytes()[at..start]);
        let Some(first) = rest.bytes().next().filter(|&first| first != b'\n') else { return start };
        self.is_line_start = false;
        self.line_bytes = 0;
        if first == b'[' || self.first.is_none() {
            self.first = Some(first);
        }
        let line = || &rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())];
        let is_end_line = || line().strip_prefix(END_LINE).is_some_and(|tail| !tail.contains(char::is_alphanumeric));
        // The next run may follow with no markup between them, and spell the rest.
        let may_become = |whole: &str| self.is_crowded && whole.starts_with(rest);
        let (escaped, at) = match self.syntax {
            Syntax::Markdown if first == b'E' && is_end_line() => ("End&#32;", "End ".len()),
            Syntax::Markdown if may_become(END_LINE) => ("&#69;", 1),
            Syntax::Markdown if first.is_ascii_alphabetic() || !first.is_ascii() => return start,
            Syntax::Markdown => match block_opener(line()) {
                Some(at) => {
                    out.extend_from_slice(&rest.as_bytes()[..at]);
                    out.extend([b'\\', rest.as_bytes()[at]]);
                    ("", at + 1)
                }
                None => return start,
            },
            _ if rest.starts_with("```") || (first == b'E' && is_end_line()) => ("\\", 0),
            _ if may_become("```") || may_become(END_LINE) => ("\\", 0),
            _ => return start,
        };
        out.extend_from_slice(escaped.as_bytes());
        self.last = b'.';
        start + at
    }

    /// Writes the special byte at `at`, or the run that it starts. Gives where it got to.
    fn special(&mut self, lookout: &mut Lookout, at: usize, out: &mut Vec<u8>) -> usize {
        let (bytes, is_markdown) = (lookout.text.as_bytes(), self.syntax == Syntax::Markdown);
        let (byte, next) = (bytes[at], bytes.get(at + 1).copied());
        if is_markdown && let Some(kind) = DELIMITERS.iter().position(|&delimiter| delimiter == byte) {
            return self.delimiter_run(lookout, kind, at, out);
        }
        let last = std::mem::replace(&mut self.last, byte);
        self.line_bytes += 1;
        let (replacement, is_escaped): (&[u8], bool) = match byte {
            b'\n' if self.setting == Setting::Flow => {
                self.new_line(out);
                return at + 1;
            }
            b'\n' | b'\t' if self.setting != Setting::Flow => (b" ", false),
            b'[' => (b"[", last == b'['),
            b']' => (b"]", self.is_in_tag),
            b'"' => (b"\"", self.setting == Setting::Quoted),
            b'\\' if self.is_in_tag => (b"\\", true),
            _ if !is_markdown => (&[byte], false),
            b'\\' => (b"\\", next.is_none_or(|next| next.is_ascii_punctuation() || next == b'\n')),
            // A backslash would not keep this one from closing the code that an earlier line opened.
            b'`' if self.has_bare_backtick => (b"&#96;", false),
            b'`' => {
                self.has_bare_backtick = !(self.is_crowded || lookout.has_two_backticks());
                (b"`", !self.has_bare_backtick)
            }
            b'$' => {
                let would_close = self.has_bare_dollar && !last.is_ascii_whitespace();
                let is_escaped = self.has_equations || would_close || next == Some(b'$') || last == b'$';
                self.has_bare_dollar |= !is_escaped && next.is_none_or(|next| !next.is_ascii_whitespace());
                (b"$", is_escaped)
            }
            b'<' if next.is_none_or(|next| next.is_ascii_alphabetic() || b"/!?".contains(&next)) => (b"&lt;", false),
            b'<' if next != Some(b' ') && (self.is_crowded || lookout.has_at_sign()) => (b"&lt;", false),
            b'&' if starts_entity(&bytes[at + 1..]) => (b"&amp;", false),
            b'(' => (b"(", last == b']'),
            b':' => (b":", last == b']' && self.first == Some(b'[')),
            b'|' => (b"|", self.setting == Setting::Cell),
            // A heading loses a run of these from its end.
            b'#' => (b"#", self.setting == Setting::Heading && last == b' ' && next.is_none_or(|next| next == b'#')),
            _ => (&[byte], false),
        };
        if is_escaped {
            out.push(b'\\');
        }
        out.extend_from_slice(replacement);
        at + 1
    }

    /// Emphasis takes a run that can open and a later one that can close.
    fn delimiter_run(&mut self, lookout: &mut Lookout, kind: usize, at: usize, out: &mut Vec<u8>) -> usize {
        let run = Run::at(lookout.text, at);
        let pairs = (run.can_close && self.has_opener[kind]) || (run.can_open && lookout.last_closer(kind) > at);
        let is_escaped = pairs || (self.is_crowded && (run.can_open || run.can_close));
        self.has_opener[kind] |= run.can_open;
        for _ in at..run.end {
            out.extend(is_escaped.then_some(b'\\').into_iter().chain([DELIMITERS[kind]]));
        }
        self.last = DELIMITERS[kind];
        self.line_bytes += run.end - at;
        run.end
    }
}

/// Which byte of `line` to escape, if the line would start a heading, quotation, list, rule, fence or table.
fn block_opener(line: &str) -> Option<usize> {
    let bytes = line.as_bytes();
    let ends_word = |at: usize| bytes.get(at).is_none_or(u8::is_ascii_whitespace);
    let count = |wanted: fn(&u8) -> bool| bytes.iter().take_while(|byte| wanted(byte)).count();
    let is_only = |allowed: &[u8]| bytes.iter().all(|byte| allowed.contains(byte) || byte.is_ascii_whitespace());
    let opens = match bytes[0] {
        b'0'..=b'9' => {
            let digits = count(u8::is_ascii_digit);
            return (digits <= 9 && matches!(bytes.get(digits), Some(b'.' | b')')) && ends_word(digits + 1))
                .then_some(digits);
        }
        b'#' => ends_word(count(|&byte| byte == b'#')),
        b'>' => true,
        b'+' => ends_word(1),
        b'-' => ends_word(1) || is_only(b"-|:"),
        b'|' | b':' => is_only(b"-|:") && line.contains('-'),
        b'*' => ends_word(1) || is_only(b"*"),
        b'_' => is_only(b"_") && line.len() > 2,
        b'=' => is_only(b"="),
        b'~' => line.starts_with("~~~"),
        _ => false,
    };
    opens.then_some(0)
}

fn starts_entity(after_ampersand: &[u8]) -> bool {
    let name =
        after_ampersand.iter().take(33).take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'#').count();
    name > 1 && after_ampersand.get(name) == Some(&b';')
}

/// A run of one emphasis delimiter. Beyond the text's ends there could be anything.
struct Run {
    end: usize,
    can_open: bool,
    can_close: bool,
}

impl Run {
    fn at(text: &str, start: usize) -> Self {
        let delimiter = text.as_bytes()[start];
        let end = start + text.as_bytes()[start..].iter().take_while(|&&byte| byte == delimiter).count();
        let (before, after) = (text[..start].chars().next_back(), text[end..].chars().next());
        let is_blank = |side: Option<char>| side.is_some_and(|side| side.is_ascii_whitespace());
        let is_in_word = |side: Option<char>| delimiter == b'_' && side.is_some_and(char::is_alphanumeric);
        Self {
            end,
            can_open: !is_blank(after) && !is_in_word(before),
            can_close: !is_blank(before) && !is_in_word(after),
        }
    }
}

/// Facts about a whole text, each found at most once.
struct Lookout<'a> {
    text: &'a str,
    last_closer: [Option<usize>; 3],
    has_two_backticks: Option<bool>,
    has_at_sign: Option<bool>,
}

impl<'a> Lookout<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, last_closer: [None; 3], has_two_backticks: None, has_at_sign: None }
    }

    fn last_closer(&mut self, kind: usize) -> usize {
        let (text, delimiter) = (self.text, DELIMITERS[kind]);
        *self.last_closer[kind].get_or_insert_with(|| {
            let starts_run = |&at: &usize| at == 0 || text.as_bytes()[at - 1] != delimiter;
            let mut runs = memchr::memrchr_iter(delimiter, text.as_bytes()).filter(starts_run);
            runs.find(|&at| Run::at(text, at).can_close).unwrap_or(0)
        })
    }

    fn has_two_backticks(&mut self) -> bool {
        *self.has_two_backticks.get_or_insert_with(|| self.text.matches('`').nth(1).is_some())
    }

    /// An address in angle brackets is a link.
    fn has_at_sign(&mut self) -> bool {
        *self.has_at_sign.get_or_insert_with(|| self.text.contains('@'))
    }
}
