//! Presentation MathML, which web pages, books and OpenDocument store.

use crate::signs::accent;
use crate::{Construct, Face, Math};

const OPENING: &str = "([{|‖⟨〈⌊⌈";
const CLOSING: &str = ")]}|‖⟩〉⌋⌉";

impl Face {
    /// By the names that MathML and Office share.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "normal" => Self::Upright,
            "bold" => Self::Bold,
            "bold-italic" => Self::BoldItalic,
            "double-struck" => Self::Blackboard,
            "script" | "bold-script" => Self::Script,
            "fraktur" | "bold-fraktur" => Self::Fraktur,
            "sans-serif" => Self::SansSerif,
            "monospace" => Self::Typewriter,
            _ => return None,
        })
    }
}

impl Math {
    /// Whether an element of MathML draws nothing, as an equation's source in another notation does.
    pub fn is_mathml_unseen(name: &str) -> bool {
        matches!(name, "annotation" | "annotation-xml")
    }

    /// Any other element, from its attributes and its children.
    pub fn of_mathml(name: &str, attribute: impl Fn(&str) -> Option<String>, mut parts: Vec<Self>) -> Self {
        let sign = |name, usual: &str| attribute(name).unwrap_or_else(|| usual.into());
        let face = || Face::named(&attribute("mathvariant")?);
        let construct = match (name, parts.len()) {
            ("mi" | "mo" | "mn" | "mstyle", _) => {
                let token = Self::row(parts);
                let is_name = token
                    .as_text()
                    .is_some_and(|text| text.len() > 1 && text.bytes().all(|it| it.is_ascii_alphabetic()));
                return token.styled(face().or((is_name && name != "mstyle").then_some(Face::Upright)));
            }
            ("mtext" | "ms", _) => Construct::Styled(Face::Words),
            ("mspace", _) => return Self::Text(" ".into()),
            ("mphantom", _) => return Self::row(parts).unseen(),
            // What is shown first stands for the others.
            ("semantics" | "maction", 1..) => return parts.swap_remove(0),
            ("mfrac", 2) => Construct::Fraction { has_bar: !is_zero(&sign("linethickness", "1")) },
            ("msub" | "msup", 2) | ("msubsup", 3) => Construct::Scripts,
            ("munder" | "mover", 2) if let Some(construct) = spanning(&parts, name == "mover") => {
                parts.pop();
                construct
            }
            ("munder" | "mover", 2) | ("munderover", 3) => Construct::Limits,
            ("mmultiscripts", 1..) => return multiscripts(parts),
            ("mprescripts", _) => Construct::Prescripts,
            ("mroot", 2) => Construct::Root,
            ("msqrt", _) => return Self::Node(Construct::Root, vec![Self::row(parts)]),
            ("menclose", _) => return enclosed(&sign("notation", ""), Self::row(parts)),
            ("mfenced", _) => {
                return Self::fenced(&sign("open", "("), &sign("separators", ","), &sign("close", ")"), parts);
            }
            ("mtable", _) => Construct::Stack,
            ("mtr" | "mlabeledtr", _) => Construct::MatrixRow,
            _ => return bracketed(parts),
        };
        if matches!(construct, Construct::Scripts | Construct::Limits) && matches!(name, "msup" | "mover") {
            parts.insert(1, Self::EMPTY);
        }
        Self::Node(construct, parts)
    }
}

fn is_zero(length: &str) -> bool {
    length.trim().trim_end_matches(char::is_alphabetic).parse() == Ok(0.0)
}

/// An accent or brace, if that is what is set over or under the base.
fn spanning(parts: &[Math], is_above: bool) -> Option<Construct> {
    let sign: char = parts[1].as_text()?.parse().ok()?;
    match accent(sign) {
        Some('\u{305}' | '\u{332}') if !is_above => Some(Construct::Accent('\u{332}')),
        Some(mark) if is_above => Some(Construct::Accent(mark)),
        _ => "⏞︷⏟︸".contains(sign).then_some(Construct::Brace { sign, is_above }),
    }
}

fn enclosed(notation: &str, content: Math) -> Math {
    let construct = match notation {
        _ if notation.contains("strike") => Construct::Cancelled,
        "radical" => Construct::Root,
        "top" => Construct::Accent('\u{305}'),
        "bottom" => Construct::Accent('\u{332}'),
        _ => Construct::Boxed,
    };
    Math::Node(construct, vec![content])
}

/// The base, pairs of a lower and an upper script, and after an `mprescripts` the pairs that go in front.
fn multiscripts(mut parts: Vec<Math>) -> Math {
    let is_divider = |part: &Math| matches!(part, Math::Node(Construct::Prescripts, parts) if parts.is_empty());
    let in_front = parts[1..].iter().position(is_divider).map(|at| parts.split_off(at + 1).split_off(1));
    let with = |construct, base, scripts: Vec<Math>| {
        let (lower, upper): (Vec<_>, Vec<_>) = scripts.into_iter().enumerate().partition(|(index, _)| index % 2 == 0);
        let [lower, upper] = [lower, upper].map(|side| Math::row(side.into_iter().map(|script| script.1).collect()));
        Math::Node(construct, vec![base, lower, upper])
    };
    let behind = parts.split_off(1);
    let scripted = with(Construct::Scripts, parts.remove(0), behind);
    match in_front {
        Some(scripts) => with(Construct::Prescripts, scripted, scripts),
        None => scripted,
    }
}

/// A row. Brackets around its one part are that part's own, as a matrix's are.
fn bracketed(mut parts: Vec<Math>) -> Math {
    // Between two numbers, a sign that draws nothing would leave one number.
    for at in 2..parts.len() {
        let sign = match parts[at - 1].as_text() {
            Some("\u{2062}") => "⋅",
            Some("\u{2063}") => ",",
            _ => continue,
        };
        if parts[at - 2].as_text().is_some_and(|it| it.ends_with(char::is_numeric)) && starts_with_digit(&parts[at]) {
            parts[at - 1] = Math::Text(sign.into());
        }
    }
    let fence = |index: usize, signs: &str| {
        parts
            .get(index)?
            .as_text()
            .filter(|sign| sign.chars().nth(1).is_none() && signs.contains(sign))
            .map(String::from)
    };
    let is_table = matches!(parts.get(1).map(Math::core), Some(Math::Node(Construct::Stack, _)));
    match (parts.len(), fence(0, OPENING).filter(|open| !open.is_empty()), fence(2, CLOSING)) {
        (3, Some(open), Some(close)) => Math::fenced(&open, "", &close, vec![parts.swap_remove(1)]),
        (2, Some(open), _) if is_table => Math::fenced(&open, "", "", parts.split_off(1)),
        _ => Math::row(parts),
    }
}

fn starts_with_digit(math: &Math) -> bool {
    match math {
        Math::Node(Construct::Row | Construct::Styled(_) | Construct::Scripts | Construct::Fraction { .. }, parts) => {
            parts.first().is_some_and(starts_with_digit)
        }
        _ => math.as_text().is_some_and(|text| text.starts_with(char::is_numeric)),
    }
}
