//! Word's `EQ` field, which sets an equation from switches such as `\f(3,4)` and `\r(3,x)`.

use crate::{Construct, Math};

/// Deeper brackets are taken as the characters that they are.
const MOST_DEPTH: u32 = 32;

impl Math {
    /// From all that follows the field's name.
    pub fn of_field(instruction: &str) -> Self {
        // Where the comma is the decimal sign, Word parts arguments with a semicolon.
        let separator = if instruction.contains(';') { ';' } else { ',' };
        Parser { rest: instruction.trim(), separator }.row(0)
    }
}

struct Parser<'t> {
    rest: &'t str,
    separator: char,
}

/// A switch's options, each with its number or character.
#[derive(Default)]
struct Options(Vec<(String, String)>);

impl Options {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|option| option.0 == name).map(|option| option.1.as_str())
    }
}

impl Parser<'_> {
    fn take(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> String {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|it| !is_wanted(it)).unwrap_or(self.rest.len()));
        taken.to_ascii_lowercase()
    }

    /// Up to the end of the argument that it is in, `depth` lists down.
    fn row(&mut self, depth: u32) -> Math {
        let (mut parts, mut text, mut brackets) = (Vec::new(), String::new(), 0u32);
        while !(depth > 0 && brackets == 0 && self.rest.starts_with([')', self.separator])) {
            match self.take() {
                None => break,
                // What follows `\*` is about the field's formatting.
                Some('\\') if self.rest.starts_with('*') => {
                    self.rest = self.rest[1..].trim_start();
                    self.take_while(|it| !it.is_whitespace() && it != '\\');
                }
                Some('\\') if depth < MOST_DEPTH && self.rest.starts_with(|it: char| it.is_ascii_alphabetic()) => {
                    let mut switch = self.switch(depth + 1);
                    if let Math::Node(Construct::Scripts, parts) = &mut switch {
                        parts[0] = Math::Text(text.split_off(start_of_base(&text)));
                    }
                    parts.extend([Math::Text(std::mem::take(&mut text)), switch]);
                }
                Some('\\') => text.extend(self.take()),
                Some(sign) => {
                    brackets = (brackets + u32::from(sign == '(')).saturating_sub((sign == ')').into());
                    text.push(sign);
                }
            }
        }
        parts.push(Math::Text(text));
        Math::row(parts)
    }

    fn switch(&mut self, depth: u32) -> Math {
        let (name, mut options) = (self.take_while(|it| it.is_ascii_alphabetic()), Options::default());
        while let Some(rest) = self.rest.trim_start().strip_prefix('\\') {
            self.rest = rest;
            let option = self.take_while(|it| it.is_ascii_alphabetic());
            let value = match self.rest.strip_prefix('\\') {
                Some(rest) if matches!(&*option, "lc" | "rc" | "bc" | "fc" | "vc") => {
                    self.rest = rest;
                    self.take().into_iter().collect()
                }
                _ => self.take_while(|it| it.is_ascii_digit() || it == ' ' || it == '-'),
            };
            options.0.push((option, value));
        }
        let mut arguments = Vec::new();
        if let Some(rest) = self.rest.trim_start().strip_prefix('(') {
            self.rest = rest;
            arguments.push(self.row(depth));
            while self.take() == Some(self.separator) {
                arguments.push(self.row(depth));
            }
        }
        construct(&name, &options, arguments)
    }
}

fn construct(name: &str, options: &Options, mut arguments: Vec<Math>) -> Math {
    let has = |option| options.get(option).is_some();
    match (name, arguments.len()) {
        ("f", 2) => Math::Node(Construct::Fraction { has_bar: true }, arguments),
        ("r", 1 | 2) => Math::Node(Construct::Root, arguments.into_iter().rev().collect()),
        ("i", 3) => {
            let usual = if has("su") {
                "∑"
            } else if has("pr") {
                "∏"
            } else {
                "∫"
            };
            arguments.rotate_right(1);
            Math::Node(Construct::Operator(options.get("fc").or(options.get("vc")).unwrap_or(usual).into()), arguments)
        }
        ("s", 1) if has("up") => Math::Node(Construct::Scripts, vec![Math::EMPTY, Math::EMPTY, arguments.remove(0)]),
        ("s", 1) if has("do") => Math::Node(Construct::Scripts, vec![Math::EMPTY, arguments.remove(0)]),
        ("s", 2) => {
            Math::Node(Construct::Scripts, [Math::EMPTY].into_iter().chain(arguments.into_iter().rev()).collect())
        }
        ("b", _) => {
            let (open, close) = match (options.get("bc"), options.get("lc"), options.get("rc")) {
                (Some(both), ..) => (both, closing(both)),
                (None, None, None) => ("(", ")"),
                (None, open, close) => (open.unwrap_or_default(), close.unwrap_or_default()),
            };
            Math::fenced(open, ",", close, arguments)
        }
        ("a", _) => {
            let columns = options.get("co").and_then(|count| count.trim().parse().ok()).unwrap_or(1usize).max(1);
            let rows = arguments.chunks(columns).map(|row| Math::Node(Construct::MatrixRow, row.to_vec()));
            Math::Node(Construct::Stack, rows.collect())
        }
        ("x", 1) if has("to") && !has("bo") => Math::Node(Construct::Accent('\u{305}'), arguments),
        ("x", 1) if has("bo") && !has("to") => Math::Node(Construct::Accent('\u{332}'), arguments),
        ("x", 1) => Math::Node(Construct::Boxed, arguments),
        ("o", 2) if let Some(mark) = arguments[1].as_text().and_then(overstruck) => {
            arguments.pop();
            Math::Node(Construct::Accent(mark), arguments)
        }
        ("o", _) => Math::row(arguments),
        _ => Math::fenced("", ",", "", arguments),
    }
}

/// A script belongs to the number or the sign before it.
fn start_of_base(text: &str) -> usize {
    let before_number = text.trim_end_matches(|it: char| it.is_ascii_digit()).len();
    before_number.min(text.char_indices().next_back().map_or(0, |last| last.0))
}

fn closing(bracket: &str) -> &str {
    [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">")]
        .into_iter()
        .find(|pair| pair.0 == bracket)
        .map_or(bracket, |it| it.1)
}

/// The mark that a sign makes when it is printed over another.
fn overstruck(sign: &str) -> Option<char> {
    if sign == "/" { Some('\u{338}') } else { crate::signs::accent(sign.parse().ok()?) }
}
