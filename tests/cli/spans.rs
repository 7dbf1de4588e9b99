//! A real Markdown parser must find the document's characters, each in the style that it has and no other.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;

use super::escaping::hostile_text;
use crate::support::{blocks, markdown, read};

const STYLES: [&str; 6] = ["bold", "italic", "code", "superscript", "subscript", "math"];
const TAGS: [&str; 6] = ["b", "i", "code", "sup", "sub", "span"];

/// Each character that is not blank, with a bit for each of its styles. An equation counts as its LaTeX.
type Styled = Vec<(char, u8)>;

fn bit(style: &str) -> u8 {
    1 << STYLES.iter().position(|known| *known == style).unwrap()
}

fn styled(text: &str, styles: u8) -> impl Iterator<Item = (char, u8)> {
    text.chars().filter(|sign| !sign.is_whitespace()).map(move |sign| (sign, styles))
}

/// In a table, a bar goes by its name.
fn equation(latex: &str) -> Styled {
    styled(&latex.replace(r"\vert", "|").replace(r"\Vert", r"\|"), bit("math")).collect()
}

fn meant(block: &Value) -> Styled {
    if let Some(latex) = block["latex"].as_str() {
        return equation(latex);
    }
    let (mut all, spans) = (Styled::new(), block["spans"].as_array().cloned().unwrap_or_default());
    for (at, sign) in (0..).zip(block["text"].as_str().unwrap().chars()) {
        let own = || spans.iter().filter(|span| span["start"].as_u64() <= Some(at) && Some(at) < span["end"].as_u64());
        match own().find(|span| span["style"] == "math") {
            Some(span) if span["start"] == at => all.extend(equation(span["latex"].as_str().unwrap())),
            Some(_) => {}
            None => all.extend(styled(&sign.to_string(), own().map(|it| bit(it["style"].as_str().unwrap())).sum())),
        }
    }
    all
}

fn shown(markdown: &str) -> Styled {
    let (mut all, mut open) = (Styled::new(), 0);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        match event {
            Event::Text(text) => all.extend(styled(&text, open)),
            Event::Code(text) => all.extend(styled(&text, open | bit("code"))),
            Event::InlineMath(text) | Event::DisplayMath(text) => all.extend(equation(&text)),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => open ^= bit("bold"),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => open ^= bit("italic"),
            Event::InlineHtml(tag) if matches!(&*tag, "<sup>" | "</sup>") => open ^= bit("superscript"),
            Event::InlineHtml(tag) if matches!(&*tag, "<sub>" | "</sub>") => open ^= bit("subscript"),
            Event::Start(Tag::Paragraph | Tag::Table(_) | Tag::TableHead | Tag::TableRow | Tag::TableCell) => {}
            Event::Start(Tag::Heading { .. }) | Event::End(_) | Event::SoftBreak | Event::HardBreak => {}
            other => panic!("{other:?} came of {:?}", &markdown[range]),
        }
    }
    all
}

fn hostile_runs(random: &mut fastrand::Rng, depth: u32) -> String {
    let run = |_| {
        let pieces = random.usize(1..4);
        let text = hostile_text(random, pieces).replace('&', "&amp;").replace('<', "&lt;");
        match random.usize(..TAGS.len() + 4) {
            tag if tag < TAGS.len() && depth < 2 => {
                format!("<{0}>{1}</{0}>", TAGS[tag], hostile_runs(random, depth + 1))
            }
            6 => format!("<math><msup><mi>x</mi><mtext>{text}</mtext></msup></math>"),
            7 => format!("<math><mo>{text}</mo></math>"),
            _ => text,
        }
    };
    (0..3).map(run).collect()
}

#[test]
fn styled_text_renders_as_itself() {
    let mut random = fastrand::Rng::with_seed(11);
    for start in ["<p>", "<h2>", "<table border><tr><td>x<td>"] {
        let end = start.replace("<h2>", "</h2>").replace("<table border><tr><td>x<td>", "</table>");
        let parts: Vec<_> = (0..700).map(|_| format!("{start}{}{end}<p>¶</p>", hostile_runs(&mut random, 0))).collect();
        let page = format!("<!doctype html>{}", parts.concat());
        let (reading, output) = (read(page.as_bytes(), &[]), markdown(page.as_bytes()));
        let (meant, shown): (Styled, _) = (blocks(&reading).into_iter().flat_map(meant).collect(), shown(&output));
        let [meant_parts, shown_parts] = [&meant, &shown].map(|all| all.split(|sign| sign.0 == '¶'));
        for ((meant, shown), source) in meant_parts.zip(shown_parts).zip(output.split('¶')) {
            let text = |all: &[(char, u8)]| all.iter().map(|sign| sign.0).collect::<String>();
            assert_eq!(text(shown), text(meant), "{source}");
            assert!(
                meant.iter().zip(shown).all(|(meant, shown)| shown.1 & !meant.1 == 0),
                "a style was added: {source}"
            );
        }
        // Markdown has no way to write emphasis that ends in punctuation before a letter, so some is left out.
        let marked = |all: &Styled| all.iter().map(|sign| sign.1.count_ones()).sum::<u32>();
        assert!(shown.len() == meant.len() && marked(&shown) > marked(&meant) * 3 / 4);
    }
}
