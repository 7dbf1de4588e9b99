//! Office's vocabulary of equations, which its formats store as XML or as groups of control words.

use crate::signs::accent;
use crate::{Construct, Face, Math};

/// Within an array of equations, it marks where the lines line up and is not drawn.
const ALIGNMENT_MARK: char = '&';

impl Math {
    /// An element, from its named parts and the values of its properties. One that is on and has no value gives `""`.
    pub fn of_omml(name: &str, setting: impl Fn(&str) -> Option<String>, mut parts: Vec<(&str, Self)>) -> Self {
        let sign = |name, usual: &str| setting(name).unwrap_or_else(|| usual.into());
        let character = |usual: char| setting("chr").and_then(|sign| sign.chars().next()).unwrap_or(usual);
        let is_on = |name: &str| setting(name).is_some_and(|value| !matches!(&*value, "0" | "off" | "false"));
        let is_above = sign("pos", "") == "top";
        let (construct, names): (_, &[&str]) = match name {
            "f" => (Construct::Fraction { has_bar: sign("type", "") != "noBar" }, &["num", "den"]),
            "sSub" | "sSup" | "sSubSup" => (Construct::Scripts, &["e", "sub", "sup"]),
            "sPre" => (Construct::Prescripts, &["e", "sub", "sup"]),
            "limLow" => (Construct::Limits, &["e", "lim"]),
            "limUpp" => (Construct::Limits, &["e", "sub", "lim"]),
            "nary" => (Construct::Operator(character('∫').into()), &["e", "sub", "sup"]),
            "rad" => (Construct::Root, &["e", "deg"]),
            "func" => (Construct::Function, &["fName", "e"]),
            "acc" => (Construct::Accent(accent(character('^')).unwrap_or(character('^'))), &["e"]),
            "bar" => (Construct::Accent(if is_above { '\u{305}' } else { '\u{332}' }), &["e"]),
            "groupChr" => (Construct::Brace { sign: character('⏟'), is_above }, &["e"]),
            "borderBox" if ["strikeH", "strikeBLTR", "strikeTLBR"].into_iter().any(is_on) => {
                (Construct::Cancelled, &["e"])
            }
            "borderBox" => (Construct::Boxed, &["e"]),
            _ => {
                let item = match name {
                    "d" | "mr" | "eqArr" => Some("e"),
                    "m" => Some("mr"),
                    "oMathPara" => Some("oMath"),
                    _ => None,
                };
                let all =
                    parts.into_iter().filter(|(name, _)| item.is_none_or(|item| item == *name)).map(|part| part.1);
                return match name {
                    "d" => {
                        Self::fenced(&sign("begChr", "("), &sign("sepChr", "|"), &sign("endChr", ")"), all.collect())
                    }
                    "m" => Self::Node(Construct::Matrix, all.collect()),
                    "mr" => Self::Node(Construct::MatrixRow, all.collect()),
                    "eqArr" => Self::Node(Construct::Stack, all.map(without_alignment_marks).collect()),
                    "oMathPara" => Self::Node(Construct::Lines, all.collect()),
                    "phant" if setting("show").is_some() && !is_on("show") => Self::row(all.collect()).unseen(),
                    _ => Self::row(all.collect()),
                };
            }
        };
        let mut take = |name: &&str| match parts.iter_mut().find(|(own, _)| own == name) {
            Some((_, part)) if !is_on(&format!("{name}Hide")) => std::mem::replace(part, Self::EMPTY),
            Some((_, part)) => part.unseen(),
            None => Self::EMPTY,
        };
        Self::Node(construct, names.iter().map(&mut take).collect())
    }
}

impl Face {
    /// From the properties of a run.
    pub fn of_omml(setting: impl Fn(&str) -> Option<String>) -> Option<Self> {
        if setting("nor").is_some_and(|value| !matches!(&*value, "0" | "off" | "false")) {
            return Some(Self::Words);
        }
        setting("scr").and_then(|script| Self::named(&script)).or_else(|| match &*setting("sty")? {
            "p" => Some(Self::Upright),
            "b" => Some(Self::Bold),
            "bi" => Some(Self::BoldItalic),
            _ => None,
        })
    }
}

fn without_alignment_marks(line: Math) -> Math {
    match line {
        Math::Text(text) => Math::Text(text.replace(ALIGNMENT_MARK, "")),
        Math::Node(construct @ (Construct::Row | Construct::Styled(_)), parts) => {
            Math::Node(construct, parts.into_iter().map(without_alignment_marks).collect())
        }
        other => other,
    }
}
