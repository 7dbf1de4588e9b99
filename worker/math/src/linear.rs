//! An equation as one line of plain text, with the brackets that keep its value.

use crate::signs::{is_function_name, is_invisible, plain_letter};
use crate::{Construct, Face, Math};

impl Math {
    /// What can be seen of it.
    pub fn linear(&self) -> String {
        let (construct, nodes) = match self {
            Self::Text(text) => return text.chars().filter(|&sign| !is_invisible(sign)).map(unslanted).collect(),
            Self::Concealed(_) => return String::new(),
            Self::Node(construct, nodes) => (construct, nodes),
        };
        let parts: Vec<String> = nodes.iter().map(Self::linear).collect();
        let part = |index: usize| parts.get(index).map_or("", String::as_str);
        let script = |mark: &str, script: &str| match script.trim() {
            "" => String::new(),
            primes if primes.chars().all(|sign| matches!(sign, '′' | '″' | '\'')) => primes.into(),
            "∘" | "◦" if mark == "^" => "°".into(),
            script => [mark, &grouped(script)].concat(),
        };
        let scripts = || script("_", part(1)) + &script("^", part(2));
        match construct {
            Construct::Styled(Face::Blackboard) => parts.concat().chars().map(number_set).collect(),
            Construct::Row | Construct::Styled(_) | Construct::Boxed => row(nodes, &parts),
            // The columns of such lines only align them.
            Construct::Lines => {
                let line = |(node, part): (&Self, &String)| match node {
                    Self::Node(Construct::MatrixRow, cells) => cells.iter().map(Self::linear).collect(),
                    _ => part.clone(),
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
fn row(nodes: &[Math], parts: &[String]) -> String {
    let (mut line, mut before) = (String::new(), None::<&Math>);
    let mut drawn = nodes.iter().zip(parts).filter(|(_, part)| !part.is_empty()).peekable();
    while let Some((node, part)) = drawn.next() {
        let is_bound = line.ends_with(['÷', '/']) || drawn.peek().is_some_and(|next| next.1.starts_with(['(', '!']));
        if is_bound && matches!(node.core(), Math::Node(Construct::Fraction { has_bar: true }, _)) {
            line += &format!("({part})");
            before = Some(node);
            continue;
        }
        let (ends_in_digit, starts_with_digit) = (line.ends_with(char::is_numeric), part.starts_with(char::is_numeric));
        let would_fuse = line.ends_with(char::is_alphanumeric) && part.starts_with(char::is_alphanumeric);
        let is_open = before.is_some_and(|before| before.is_open_at(false)) || (ends_in_digit && node.is_open_at(true));
        let is_power = matches!(before.map(Math::core), Some(Math::Node(Construct::Scripts, _))) && ends_in_digit;
        let follows_name = before.and_then(Math::as_text).is_some_and(|it| it.len() > 1 && is_function_name(it));
        if would_fuse && (follows_name || (is_open && (starts_with_digit || !is_power))) {
            line.push(' ');
        }
        line += part;
        before = Some(node);
    }
    line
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
