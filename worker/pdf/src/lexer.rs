//! Tokens of the PostScript-like syntax in content streams, CMaps and Type 1 fonts. It borrows and never nests.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    /// Without its slash, and with any `#` escapes still in it.
    Name(&'a [u8]),
    /// A string that is its own bytes.
    Plain(&'a [u8]),
    /// A string with backslashes in it.
    Escaped(&'a [u8]),
    Hex(&'a [u8]),
    /// The start of an array or dictionary.
    Open,
    Close,
    /// An operator or keyword.
    Word(&'a [u8]),
}

impl<'a> Token<'a> {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn name(&self) -> Option<&'a [u8]> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    /// A string's bytes, which are put into `scratch` if they need decoding.
    pub fn string<'s>(&self, scratch: &'s mut Vec<u8>) -> Option<&'s [u8]>
    where
        'a: 's,
    {
        scratch.clear();
        match *self {
            Self::Plain(bytes) => return Some(bytes),
            Self::Escaped(bytes) => unescape(bytes, scratch),
            Self::Hex(digits) => unhex(digits, scratch),
            _ => return None,
        }
        Some(scratch)
    }
}

pub const fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t' | 0x0C | 0)
}

static ENDS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        let is_delimiter = matches!(byte, b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}' | b'/' | b'%');
        table[byte as usize] = is_blank(byte) || is_delimiter;
        byte += 1;
    }
    table
};

const PLACES: [f64; 10] = [1.0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9];

pub struct Lexer<'a> {
    bytes: &'a [u8],
    at: usize,
    /// A string was never closed, and took the rest with it.
    pub is_cut: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, is_cut: false }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    #[inline]
    fn word(&mut self, start: usize) -> &'a [u8] {
        let mut end = self.at;
        while self.bytes.get(end).is_some_and(|&byte| !ENDS_WORD[usize::from(byte)]) {
            end += 1;
        }
        self.at = end;
        &self.bytes[start..end]
    }

    #[inline(always)]
    fn number(&mut self, mut at: usize) -> f64 {
        let bytes = self.bytes;
        let is_negative = bytes[at] == b'-';
        while let Some(b'-' | b'+') = bytes.get(at) {
            at += 1;
        }
        let (mut digits, mut places) = (0_i64, 0);
        while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
            digits = digits.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            at += 1;
        }
        if bytes.get(at) == Some(&b'.') {
            at += 1;
            while let Some(digit @ b'0'..=b'9') = bytes.get(at)
                && places < PLACES.len() - 1
            {
                digits = digits.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
                at += 1;
                places += 1;
            }
            // Viewers ignore further digits, and a sign that strayed among them.
            while let Some(b'0'..=b'9' | b'-') = bytes.get(at) {
                at += 1;
            }
        }
        self.at = at;
        let magnitude = digits as f64 * PLACES[places];
        if is_negative { -magnitude } else { magnitude }
    }

    #[inline]
    fn literal(&mut self) -> Option<Token<'a>> {
        let (start, mut at) = (self.at, self.at);
        let (mut depth, mut is_escaped) = (0_usize, false);
        while let Some(&byte) = self.bytes.get(at) {
            match byte {
                b')' if depth == 0 => {
                    self.at = at + 1;
                    let inner = &self.bytes[start..at];
                    return Some(if is_escaped { Token::Escaped(inner) } else { Token::Plain(inner) });
                }
                b')' => depth -= 1,
                b'(' => depth += 1,
                b'\\' => (is_escaped, at) = (true, at + 1),
                _ => {}
            }
            at += 1;
        }
        self.cut()
    }

    fn hex(&mut self) -> Option<Token<'a>> {
        let rest = self.rest();
        let Some(length) = rest.iter().position(|&byte| byte == b'>') else { return self.cut() };
        self.at += length + 1;
        Some(Token::Hex(&rest[..length]))
    }

    fn cut(&mut self) -> Option<Token<'a>> {
        self.at = self.bytes.len();
        self.is_cut = true;
        None
    }

    fn takes(&mut self, byte: u8) -> bool {
        let is_next = self.bytes.get(self.at) == Some(&byte);
        self.at += usize::from(is_next);
        is_next
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let start = self.at;
            let byte = *self.bytes.get(start)?;
            self.at += 1;
            if byte <= b' ' {
                continue;
            }
            return Some(match byte {
                b'0'..=b'9' | b'-' | b'+' | b'.' => Token::Number(self.number(start)),
                b'(' => return self.literal(),
                b'/' => Token::Name(self.word(start + 1)),
                b'[' => Token::Open,
                b']' => Token::Close,
                b'<' if self.takes(b'<') => Token::Open,
                b'<' => return self.hex(),
                b'>' if self.takes(b'>') => Token::Close,
                b'%' => {
                    self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
                    continue;
                }
                b'>' | b')' | b'{' | b'}' => continue,
                _ => Token::Word(self.word(start)),
            });
        }
    }
}

fn unescape(mut bytes: &[u8], out: &mut Vec<u8>) {
    while let [byte, rest @ ..] = bytes {
        bytes = rest;
        let (b'\\', [escape, rest @ ..]) = (byte, rest) else {
            out.push(*byte);
            continue;
        };
        let octal = bytes.iter().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
        if octal > 0 {
            out.push(bytes[..octal].iter().fold(0, |value, digit| value << 3 | (digit - b'0')));
            bytes = &bytes[octal..];
            continue;
        }
        bytes = rest;
        match escape {
            b'n' => out.push(b'\n'),
            b'r' => out.push(b'\r'),
            b't' => out.push(b'\t'),
            b'b' => out.push(0x08),
            b'f' => out.push(0x0C),
            b'\r' => bytes = bytes.strip_prefix(b"\n").unwrap_or(bytes),
            b'\n' => {}
            other => out.push(*other),
        }
    }
}

pub fn unhex(digits: &[u8], out: &mut Vec<u8>) {
    let mut nibbles = digits.iter().filter_map(|&digit| char::from(digit).to_digit(16));
    while let Some(high) = nibbles.next() {
        out.push((high << 4 | nibbles.next().unwrap_or(0)) as u8);
    }
}
