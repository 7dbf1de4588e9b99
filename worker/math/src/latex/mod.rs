//! An equation as LaTeX. Every command comes from the tree's structure or a table of signs, never from the document.

mod characters;

use docmoat_protocol::latex::is_inert;
use unicode_normalization::char::is_combining_mark;

use self::characters::primes;
use crate::signs::{is_function_name, is_invisible, is_large_operator};
use crate::{Construct, Face, Math};

/// The brackets of each kind of matrix.
const MATRICES: [(&str, &str, &str); 6] = [
    ("(", ")", "pmatrix"),
    ("[", "]", "bmatrix"),
    ("{", "}", "Bmatrix"),
    ("|", "|", "vmatrix"),
    ("‖", "‖", "Vmatrix"),
    ("{", "", "cases"),
];

impl Math {
    /// What can be seen of it. `None` if that is nothing, or more than the protocol carries.
    pub fn latex(&self) -> Option<String> {
        let mut writer = Writer::default();
        writer.math(self);
        let latex = writer.0.trim();
        is_inert(latex).then(|| latex.into())
    }
}

#[derive(Default)]
struct Writer(String);

impl Writer {
    /// Keeps a command from running into a letter, and brackets from forming Markdown.
    fn put(&mut self, token: &str) {
        let Some(next) = token.chars().next() else { return };
        let needs_blank = match self.0.chars().next_back() {
            Some('[') => next == '[' || !next.is_ascii(),
            Some(']') => matches!(next, ']' | '(' | ':'),
            Some('<' | '&') => next != ' ',
            Some(last) if last.is_ascii_alphabetic() && (next.is_alphanumeric() || next == '@') => {
                self.ends_in_command()
            }
            _ => false,
        };
        self.0.extend(needs_blank.then_some(' '));
        self.0 += token;
    }

    fn ends_in_command(&self) -> bool {
        /// Longer than any command's name.
        const REACH: usize = 24;
        self.0.bytes().rev().take(REACH).find(|byte| !byte.is_ascii_alphabetic()) == Some(b'\\')
    }

    fn command(&mut self, name: &str) {
        self.put("\\");
        self.0 += name;
    }

    fn group(&mut self, write: impl FnOnce(&mut Self)) {
        self.put("{");
        write(self);
        self.put("}");
    }

    fn apply(&mut self, name: &str, arguments: &[&Math]) {
        self.command(name);
        arguments.iter().for_each(|argument| self.group(|own| own.math(argument)));
    }

    fn math(&mut self, math: &Math) {
        let (construct, parts) = match math {
            Math::Text(text) => return self.signs(text),
            Math::Concealed(_) => return,
            Math::Node(construct, parts) => (construct, parts),
        };
        let empty = Math::EMPTY;
        let [first, second, third] = [0, 1, 2].map(|index| parts.get(index).unwrap_or(&empty));
        match construct {
            Construct::Row | Construct::MatrixRow => self.row(parts),
            Construct::Styled(face) => self.styled(*face, math, parts),
            Construct::Lines | Construct::Stack if parts.len() == 1 && columns(first).len() == 1 => self.math(first),
            Construct::Lines | Construct::Stack => {
                let is_aligned = parts.iter().any(|line| columns(line).len() > 1);
                self.environment(if is_aligned { "aligned" } else { "gathered" }, parts);
            }
            Construct::Matrix => self.environment("matrix", parts),
            Construct::Fraction { has_bar: true } => self.apply("frac", &[first, second]),
            Construct::Fraction { has_bar: false } => self.group(|own| {
                own.math(first);
                own.command("atop");
                own.base(second);
            }),
            Construct::Limits if !takes_limits(first) => self.limits(first, second, third),
            Construct::Scripts | Construct::Limits => {
                self.base(first);
                self.scripts(second, third);
            }
            Construct::Prescripts => {
                self.put("{}");
                self.scripts(second, third);
                self.base(first);
            }
            Construct::Operator(sign) => {
                self.base(&Math::Text(sign.clone()));
                self.scripts(second, third);
                self.math(first);
            }
            Construct::Root => {
                self.command("sqrt");
                if !second.is_blank() {
                    self.put("[");
                    self.base(second);
                    self.put("]");
                }
                self.group(|own| own.math(first));
            }
            Construct::Fenced { open, separator, close } => self.fenced(open, separator, close, parts),
            Construct::Function => {
                self.function_name(first);
                self.math(second);
            }
            Construct::Accent(mark) => self.accent(*mark, first),
            Construct::Brace { sign: '⏞' | '︷', .. } => self.apply("overbrace", &[first]),
            Construct::Brace { sign: '⏟' | '︸', .. } => self.apply("underbrace", &[first]),
            Construct::Brace { sign, is_above } => {
                self.apply(if *is_above { "overset" } else { "underset" }, &[&Math::Text((*sign).into()), first]);
            }
            Construct::Boxed => self.apply("boxed", &[first]),
            Construct::Cancelled => self.apply("cancel", &[first]),
        }
    }

    fn row(&mut self, mut parts: &[Math]) {
        /// A modulus is no longer.
        const REACH: usize = 12;
        let is = |part: &Math, text: &str| part.as_text() == Some(text);
        while let [first, rest @ ..] = parts {
            parts = rest;
            if let [name, rest @ ..] = rest
                && is(first, "(")
                && is(name, "mod")
                && let Some(end) = rest.iter().take(REACH).position(|part| is(part, ")"))
            {
                self.command("pmod");
                self.group(|own| own.row(&rest[..end]));
                parts = &rest[end + 1..];
            } else {
                self.math(first);
            }
        }
    }

    /// What scripts follow. Anything but one sign is braced, so that they belong to all of it and never come twice.
    fn base(&mut self, base: &Math) {
        let is_whole = |text: &str| {
            let is_sign = text.chars().count() == 1 && !text.contains([']', '\'', '′', '″', '‴', '°']);
            (is_sign && !text.contains(|sign: char| is_invisible(sign) || sign.is_control() || is_combining_mark(sign)))
                || is_function_name(text)
                || (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        };
        let is_unit = match base.core() {
            Math::Node(Construct::Accent(mark), _) => *mark != '\u{338}',
            Math::Node(Construct::Brace { sign, .. }, _) => "⏞︷⏟︸".contains(*sign),
            _ => base.as_text().is_some_and(is_whole),
        };
        if is_unit { self.math(base) } else { self.group(|own| own.math(base)) }
    }

    fn scripts(&mut self, lower: &Math, upper: &Math) {
        // Primes are written as they are typed, next to their letter.
        if let Some(text) = upper.as_text().filter(|text| !text.is_empty() && text.chars().all(|sign| primes(sign) > 0))
        {
            self.put(&"'".repeat(text.chars().map(primes).sum()));
            return self.scripts(lower, &Math::EMPTY);
        }
        for (mark, script) in [("_", lower), ("^", upper)].into_iter().filter(|(_, script)| !script.is_blank()) {
            self.put(mark);
            self.group(|own| match script.core() {
                Math::Node(Construct::Stack | Construct::Matrix, lines) if lines.len() > 1 => {
                    own.command("substack");
                    own.group(|own| own.lines(lines, ""));
                }
                Math::Node(Construct::Row, parts)
                    if parts.first().is_some_and(|first| first.as_text() == Some("′")) =>
                {
                    own.command("prime");
                    own.row(&parts[1..]);
                }
                _ => own.math(script),
            });
        }
    }

    fn limits(&mut self, base: &Math, under: &Math, over: &Math) {
        let (name, limit, rest) = match (under.is_blank(), over.is_blank()) {
            (true, true) => return self.math(base),
            (true, false) => ("overset", over, &Math::EMPTY),
            (false, _) => ("underset", under, over),
        };
        self.apply(name, &[limit]);
        self.group(|own| own.limits(base, &Math::EMPTY, rest));
    }

    fn environment(&mut self, name: &str, lines: &[Math]) {
        self.put(&format!("\\begin{{{name}}}"));
        self.lines(lines, " &");
        self.put(&format!("\\end{{{name}}}"));
    }

    fn lines(&mut self, lines: &[Math], tab: &str) {
        for (row, line) in lines.iter().enumerate() {
            self.put(if row > 0 { " \\\\" } else { "" });
            let start = self.0.len();
            for (column, cell) in columns(line).iter().enumerate() {
                self.put(if column > 0 { tab } else { "" });
                self.math(cell);
            }
            // A bracket here would be taken for the line's spacing.
            if self.0[start..].trim_start().starts_with('[') {
                self.0.insert_str(start, "{}");
            }
        }
    }

    fn fenced(&mut self, open: &str, separator: &str, close: &str, parts: &[Math]) {
        let matrix = MATRICES.iter().find(|kind| (kind.0, kind.1) == (open, close)).map(|kind| kind.2);
        match (parts.first().filter(|_| parts.len() == 1).map(Math::core), matrix) {
            (Some(Math::Node(Construct::Matrix | Construct::Stack, rows)), Some(name)) => {
                return self.environment(name, rows);
            }
            (Some(Math::Node(Construct::Fraction { has_bar: false }, terms)), Some("pmatrix")) if terms.len() == 2 => {
                return self.apply("binom", &[&terms[0], &terms[1]]);
            }
            _ => {}
        }
        let grows = |sign: &str| sign.is_empty() || "()[]{}|‖⟨⟩〈〉⌊⌋⌈⌉".contains(sign);
        let is_growing = grows(open) && grows(close) && parts.iter().any(is_tall);
        let fence = |own: &mut Self, side: &str, sign: &str| {
            if is_growing {
                own.command(side);
            }
            own.signs(if is_growing && sign.is_empty() { "." } else { sign });
        };
        fence(self, "left", open);
        for (index, part) in parts.iter().enumerate() {
            self.signs(if index > 0 { separator } else { "" });
            self.math(part);
        }
        fence(self, "right", close);
    }

    fn function_name(&mut self, name: &Math) {
        match name.as_text() {
            Some(text) if is_function_name(text) => self.command(text),
            Some(text) if text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
                self.apply("operatorname", &[&Math::Text(text.into())]);
            }
            _ => self.math(name),
        }
    }

    fn accent(&mut self, mark: char, base: &Math) {
        let is_wide = base.as_text().is_none_or(|text| text.chars().count() > 1);
        let by_width = |narrow, wide| if is_wide { wide } else { narrow };
        let name = match mark {
            '\u{300}' => "grave",
            '\u{301}' => "acute",
            '\u{302}' => by_width("hat", "widehat"),
            '\u{303}' => by_width("tilde", "widetilde"),
            '\u{304}' | '\u{305}' | '\u{33F}' => by_width("bar", "overline"),
            '\u{306}' => "breve",
            '\u{307}' => "dot",
            '\u{308}' => "ddot",
            '\u{30A}' => "mathring",
            '\u{30C}' => "check",
            '\u{331}' | '\u{332}' => "underline",
            '\u{338}' => "not",
            '\u{20D0}' | '\u{20D6}' => "overleftarrow",
            '\u{20D1}' | '\u{20D7}' => by_width("vec", "overrightarrow"),
            '\u{20E1}' => "overleftrightarrow",
            '\u{20DB}' => return self.apply("overset", &[&Math::Text("…".into()), base]),
            _ => return self.apply("overset", &[&Math::Text(mark.into()), base]),
        };
        self.apply(name, &[base]);
    }

    fn styled(&mut self, face: Face, whole: &Math, parts: &[Math]) {
        let text = whole.as_text();
        let has_letters = text.is_none_or(|text| text.contains(char::is_alphabetic));
        match (face, text) {
            (Face::Words, _) if whole.linear() == " " => self.put("\\;"),
            (Face::Upright | Face::Words, Some("mod")) => self.command("bmod"),
            _ if whole.is_blank() => parts.iter().for_each(|part| self.math(part)),
            (Face::Upright | Face::Words, Some(name)) if is_function_name(name) => self.command(name),
            (Face::Words, Some(_)) if has_letters => self.words(&whole.linear()),
            (Face::Upright, Some(text)) if !text.contains(|letter: char| letter.is_ascii_alphabetic()) => {
                self.signs(text)
            }
            (Face::Words, _) => parts.iter().for_each(|part| self.math(part)),
            _ => {
                self.command(face_name(face));
                self.group(|own| parts.iter().for_each(|part| own.math(part)));
            }
        }
    }
}

fn face_name(face: Face) -> &'static str {
    match face {
        Face::Words | Face::Upright => "mathrm",
        Face::Bold => "mathbf",
        Face::BoldItalic => "boldsymbol",
        Face::Blackboard => "mathbb",
        Face::Script => "mathcal",
        Face::Fraktur => "mathfrak",
        Face::SansSerif => "mathsf",
        Face::Typewriter => "mathtt",
    }
}

fn columns(line: &Math) -> &[Math] {
    if let Math::Node(Construct::MatrixRow, cells) = line.core() { cells } else { std::slice::from_ref(line) }
}

/// Whether TeX sets its scripts under and over it.
fn takes_limits(base: &Math) -> bool {
    matches!(base.core(), Math::Node(Construct::Brace { sign: '⏞' | '︷' | '⏟' | '︸', .. }, _))
        || base.as_text().is_some_and(|text| is_function_name(text) || text.parse().is_ok_and(is_large_operator))
}

/// Whether brackets of the usual size would be too short for it.
fn is_tall(math: &Math) -> bool {
    match math {
        Math::Node(Construct::Row | Construct::Fenced { .. } | Construct::Function | Construct::Scripts, parts) => {
            parts.iter().any(is_tall)
        }
        Math::Node(Construct::Styled(_) | Construct::Accent(_), _) | Math::Text(_) | Math::Concealed(_) => false,
        Math::Node(..) => true,
    }
}
