//! An equation as one line of plain text, with the brackets that keep its value.

use std::borrow::Cow;

use crate::signs::{is_function_name, is_invisible, plain_letter};
use crate::{Construct, Face, Math};

impl Math {
    /// What can be seen of it.
    pub fn linear(&self) -> String {
        self.line().into_owned()
    }

    /// The same of these side by side.
    pub fn linear_row(nodes: &[Self]) -> String {
        row(nodes)
    }

    fn line(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) if text.is_ascii() => text.into(),
            Self::Text(text) => text.chars().filter(|&sign| !is_invisible(sign)).map(unslanted).collect(),
            Self::Concealed(_) => "".into(),
            Self::Node(Construct::Styled(Face::Blackboard), nodes) => {
                nodes.iter().map(Self::line).collect::<String>().chars().map(number_set).collect()
            }
            Self::Node(Construct::Row | Construct::Styled(_) | Construct::Boxed, nodes) => match &nodes[..] {
                [only] => only.line(),
                _ => row(nodes).into(),
            },
            Self::Node(construct, nodes) => Self::structure(construct, nodes).into(),
        }
    }

    fn structure(construct: &Construct, nodes: &[Self]) -> String {
        let parts: Vec<Cow<str>> = nodes.iter().map(Self::line).collect();
        let part = |index: usize| parts.get(index).map_or("", Cow::as_ref);
        let script = |mark: &str, script: &str| match script.trim() {
            "" => String::new(),
            primes if primes.chars().all(|sign| matches!(sign, '′' | '″' | '\'')) => primes.into(),
            "∘" | "◦" if mark == "^" => "°".into(),
            script => [mark, &grouped(script)].concat(),
        };
        let scripts = || script("_", part(1)) + &script("^", part(2));
        match construct {
            Construct::Row | Construct::Styled(_) | Construct::Boxed => row(nodes),
            // The columns of such lines only align them.
            Construct::Lines => {
                let line = |(node, part): (&Self, &Cow<str>)| match node {
                    Self::Node(Construct::MatrixRow, cells) => cells.iter().map(Self::line).collect(),
                    _ => part.to_string(),
                };
                nodes.iter().zip(&parts).map(line).collect::<Vec<String>>().join("\n")
            }
            Construct::Stack => parts.join("; "),
            Construct::Matrix => format!("[{}]", parts.join("; ")),
            Construct::MatrixRow => parts.join(", "),
            Construct::Fraction { has_bar } => grouped(part(0)) + if *has_bar { "/" } else { "¦" } + &grouped(part(1)),
            // A name such as `sin` needs no brackets.
            Construct::Scripts if part(0).chars().all(char::is_alphanumeric) => part(0).to_owned() + &scripts(),
            Construct::Scripts => grouped(part(0)) + &scripts(),
            Construct::Prescripts => format!("{} {}", scripts(), part(0)),
            Construct::Limits => part(0).to_owned() + &scripts(),
            Construct::Operator(sign) => format!("{sign}{} {}", scripts(), part(0)),
            Construct::Root => match part(1) {
                "" | "2" => format!("√{}", grouped(part(0))),
                "3" => format!("∛{}", grouped(part(0))),
                degree => format!("({})^(1/{})", part(0), grouped(degree)),
            },
            Construct::Fenced { open, separator, close } => format!("{open}{}{close}", parts.join(separator)),
            Construct::Function if is_bracketed(part(1)) => parts.concat(),
            Construct::Function => format!("{}({})", part(0), part(1)),
            Construct::Accent(mark) => format!("{}{mark}", grouped(part(0))),
            Construct::Brace { sign, .. } => format!("{sign}{}", grouped(part(0))),
            Construct::Cancelled => parts.concat().chars().flat_map(|sign| [sign, '\u{338}']).collect(),
        }
    }

    /// Whether the line flattens something at this end of it, which a neighbouring number or letter would run into.
    fn is_open_at(&self, is_start: bool) -> bool {
        match self {
            Self::Node(Construct::Row | Construct::Styled(_), parts) => {
                let mut drawn = parts.iter().filter(|part| !part.is_blank());
                if is_start { drawn.next() } else { drawn.next_back() }.is_some_and(|part| part.is_open_at(is_start))
            }
            Self::Node(Construct::Fraction { .. }, _) => true,
            Self::Node(Construct::Scripts | Construct::Limits | Construct::Root, _) => !is_start,
            _ => false,
        }
    }
}

/// A blank keeps 2 and a third from reading `21/3`, and √2 times 3 from reading `√23`.
fn row(nodes: &[Math]) -> String {
    let (mut line, mut before) = (String::with_capacity(4 * nodes.len()), None::<&Math>);
    let mut drawn = nodes.iter().map(|node| (node, node.line())).filter(|(_, part)| !part.is_empty()).peekable();
    while let Some((node, part)) = drawn.next() {
        let is_bound = line.ends_with(['÷', '/']) || drawn.peek().is_some_and(|next| next.1.starts_with(['(', '!']));
        if is_bound && matches!(node.core(), Math::Node(Construct::Fraction { has_bar: true }, _)) {
            line.extend(["(", &part, ")"]);
        } else {
            if before.is_some_and(|before| needs_blank((before, &line), (node, &part))) {
                line.push(' ');
            }
            line += &part;
        }
        before = Some(node);
    }
    line
}

/// Each node comes with its text, and the first with all the text before it too.
fn needs_blank((before, line): (&Math, &str), (node, part): (&Math, &str)) -> bool {
    let follows_name = before.as_text().is_some_and(|it| it.len() > 1 && is_function_name(it));
    let is_open = || before.is_open_at(false) || node.is_open_at(true) && line.ends_with(char::is_numeric);
    let is_power = || matches!(before.core(), Math::Node(Construct::Scripts, _)) && line.ends_with(char::is_numeric);
    (follows_name || is_open() && (part.starts_with(char::is_numeric) || !is_power()))
        && line.ends_with(char::is_alphanumeric)
        && part.starts_with(char::is_alphanumeric)
}

/// PowerPoint stores each variable as an italic letter of Unicode's, which no search would find.
fn unslanted(letter: char) -> char {
    if let Some((plain, None)) = plain_letter(letter) { plain } else { letter }
}

fn number_set(letter: char) -> char {
    "CHNPQRZ".chars().zip("ℂℍℕℙℚℝℤ".chars()).find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1)
}

/// In brackets, unless it is one sign or one number.
fn grouped(term: &str) -> String {
    let is_number = term.chars().all(|character| character.is_ascii_digit() || character == '.');
    if is_number || term.chars().nth(1).is_none() || is_bracketed(term) { term.to_owned() } else { format!("({term})") }
}

fn is_bracketed(term: &str) -> bool {
    let mut depth = 0i64;
    let closed_at = term.bytes().position(|byte| {
        depth += i64::from(matches!(byte, b'(' | b'[')) - i64::from(matches!(byte, b')' | b']'));
        depth == 0
    });
    term.starts_with(['(', '[']) && closed_at == Some(term.len() - 1)
}
