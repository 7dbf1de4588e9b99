//! Code in a Markdown fence. Nothing can be escaped there, so the fence grows where a line would close it.

use super::escape::END_LINE;
use super::frame::{FENCE_CLOSE, starts_like_marker};
use crate::delivery::View;
use crate::delivery::fold::is_invisible;

const SHORTEST_FENCE: usize = 3;
/// A line with this many bytes after its indent is settled: no piece that follows can make it one of docmoat's own.
const SETTLED_LINE_BYTES: usize = END_LINE.len() + 1;
/// The widest gap between a source file's lines that is shown in full.
const MOST_BLANK_LINES: u32 = 3;

/// The fence that is being written. Its last line is left open, since a block may go on.
pub struct Listing {
    /// Within the untrusted block, backticks would close that.
    sign: char,
    length: usize,
    /// Whether docmoat's own lines are around, which the code must not pass for.
    is_framed: bool,
    is_line_settled: bool,
    ends_in_bracket: bool,
}

impl Listing {
    /// Opens a fence that is long enough for `text`, and writes that.
    pub fn start(text: &str, language: Option<&str>, view: View, is_framed: bool, out: &mut Vec<u8>) -> Self {
        let mut listing = Self {
            sign: if view.fence { '~' } else { '`' },
            length: SHORTEST_FENCE,
            is_framed,
            is_line_settled: false,
            ends_in_bracket: false,
        };
        listing.length = listing.length_for(text);
        listing.fence(out);
        let is_name = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#-".contains(&byte));
        out.extend(language.filter(is_name).unwrap_or_default().bytes());
        listing.add_lines(text, 0, out);
        listing
    }

    /// Writes `text` from the start of a line, after so many empty ones.
    pub fn add_lines(&mut self, text: &str, blank_lines: u32, out: &mut Vec<u8>) {
        out.extend((0..blank_lines.min(MOST_BLANK_LINES)).map(|_| b'\n'));
        let length = self.length_for(text);
        if length > self.length {
            self.close(out);
            out.push(b'\n');
            self.length = length;
            self.fence(out);
        }
        for line in text.split('\n') {
            out.push(b'\n');
            let words = line.trim_start_matches(|blank: char| blank.is_whitespace() || is_invisible(blank));
            let is_end_line = words.strip_prefix(END_LINE).is_some_and(|tail| !tail.contains(char::is_alphanumeric));
            if (self.is_framed && is_end_line) || (self.sign == '~' && words.starts_with(FENCE_CLOSE)) {
                out.push(b'\\');
            }
            self.is_line_settled = words.len() >= SETTLED_LINE_BYTES && !words.starts_with(self.sign);
            self.write(line, out);
        }
    }

    /// Writes the next piece of a block that was split.
    pub fn go_on(&mut self, text: &str, out: &mut Vec<u8>) {
        let (rest_of_line, later) = text.split_once('\n').map_or((text, None), |(rest, later)| (rest, Some(later)));
        if !rest_of_line.is_empty() && (!self.is_line_settled || self.ends_in_bracket) {
            return self.add_lines(text, 0, out);
        }
        self.write(rest_of_line, out);
        if let Some(later) = later {
            self.add_lines(later, 0, out);
        }
    }

    pub fn close(&self, out: &mut Vec<u8>) {
        out.push(b'\n');
        self.fence(out);
    }

    fn fence(&self, out: &mut Vec<u8>) {
        out.extend(std::iter::repeat_n(self.sign as u8, self.length));
    }

    fn length_for(&self, text: &str) -> usize {
        let signs = |line: &str| line.trim_start().chars().take_while(|&own| own == self.sign).count();
        text.split('\n').map(|line| signs(line) + 1).fold(self.length, usize::max)
    }

    /// Code is full of `[[`, so only those that open one of docmoat's own words are broken up.
    fn write(&mut self, line: &str, out: &mut Vec<u8>) {
        let mut written = 0;
        for at in memchr::memchr_iter(b'[', line.as_bytes()) {
            if self.is_framed && starts_like_marker(&line[at..]) {
                out.extend(line[written..=at].bytes().chain(*b"\\"));
                written = at + 1;
            }
        }
        out.extend(line[written..].bytes());
        let tail = &line.as_bytes()[line.len().saturating_sub(SETTLED_LINE_BYTES)..];
        self.ends_in_bracket = tail.contains(&b'[') || (self.ends_in_bracket && line.len() < SETTLED_LINE_BYTES);
    }
}
