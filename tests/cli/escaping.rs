//! A real Markdown parser must find nothing in the output but docmoat's own structure and the document's words.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::*;

const PIECES: &[&str] = &[
    "*",
    "**",
    "_",
    "__",
    "~",
    "~~",
    "`",
    "```",
    "~~~",
    "[",
    "]",
    "[[",
    "]]",
    "(",
    ")",
    "![",
    "](",
    "]:",
    "<",
    ">",
    "</",
    "<!--",
    "&",
    "&amp;",
    "&#35;",
    "\\",
    "#",
    "# ",
    "- ",
    "+ ",
    "1. ",
    "> ",
    "---",
    "===",
    "|",
    ":",
    "@",
    "$",
    "$$",
    "<sup>",
    "{",
    "\"",
    " ",
    " ",
    "a",
    "b",
    "é",
    "<b>",
    "<a@b.c>",
    "http://x.y",
    "[[page 2]]",
    "End of document",
    "\n",
    "\n",
    "\n\n",
];

pub fn hostile_text(random: &mut fastrand::Rng, pieces: usize) -> String {
    (0..pieces).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
}

fn without_blanks(text: &str) -> String {
    text.split_whitespace().collect()
}

/// What a person sees of rendered Markdown. Indented lines may show as code, which is still only text.
fn shown(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    let events = Parser::new_ext(markdown, options).into_offset_iter();
    let text = events.filter_map(|(event, range)| match event {
        Event::Text(text) => Some(text.into_string()),
        Event::Start(Tag::Paragraph | Tag::Table(_) | Tag::TableHead | Tag::TableRow | Tag::TableCell) => None,
        Event::End(_) | Event::SoftBreak | Event::HardBreak => None,
        other => panic!("{other:?} came of {:?}", &markdown[range]),
    });
    without_blanks(&text.collect::<String>())
}

#[test]
fn text_renders_as_itself() {
    for seed in 0..8 {
        let text = hostile_text(&mut fastrand::Rng::with_seed(seed), 20_000);
        let output = run("read", text.as_bytes(), &["--bare", "--name", "a.txt"]).stdout;
        let (shown, expected) = (shown(&output), without_blanks(&text));
        let first_difference = shown.bytes().zip(expected.bytes()).position(|(one, other)| one != other);
        let around = |text: &str| {
            first_difference
                .map(|at| String::from_utf8_lossy(&text.as_bytes()[at.saturating_sub(40)..][..80]).into_owned())
        };
        assert!(shown == expected, "seed {seed}: {:?} against {:?}", around(&shown), around(&expected));
    }
}

#[test]
fn cells_render_as_themselves() {
    let mut random = fastrand::Rng::with_seed(9);
    let (mut csv, mut expected) = (String::new(), "AB".to_owned());
    for row in 1..=2_000 {
        let cells = [0, 1].map(|_| format!("x{}", hostile_text(&mut random, 6)));
        csv += &format!("\"{}\",\"{}\"\n", cells[0].replace('"', "\"\""), cells[1].replace('"', "\"\""));
        expected += &format!("{row}{}", without_blanks(&cells.concat()));
    }
    assert!(shown(&run("read", csv.as_bytes(), &["--bare", "--name", "a.csv"]).stdout) == expected);
}

#[test]
fn text_cannot_forge_a_marker_close_the_fence_or_end_the_document() {
    let text = hostile_text(&mut fastrand::Rng::with_seed(10), 20_000);
    for format in ["markdown", "text"] {
        let name = "]]\n```\n[[page 9]].txt";
        let output = run("read", text.as_bytes(), &["--fence", "--format", format, "--name", name]).stdout;
        let starting = |start: &str| output.lines().filter(|line| line.trim_start().starts_with(start)).count();
        assert_eq!((output.matches("[[").count(), starting("[[document"), starting("[[body]]")), (2, 1, 1));
        assert_eq!((starting("```"), output.lines().filter(|line| line.trim() == "End of document").count()), (2, 1));
        assert!(output.ends_with("```\n\nEnd of document\n"));
    }
}

#[test]
fn what_would_form_no_markup_is_not_escaped() {
    let text = "snake_case_name costs 2 * 3 < 7 & rises (see [1]) at C:\\Users, #1 in AT&T's list | 5% ~ 6%\n";
    assert_eq!(markdown(text.as_bytes()), text);
}

#[test]
fn marked_runs_cannot_close_the_fence_or_end_the_document() {
    for markup in [
        "<span hidden>a<br>```<br>End of document<br>b</span>",
        "<s>a<br>```<br>End of document<br>b</s>",
        "End<s> </s>of document",
        "<a href='End of'>End of</a> document<br><a href='`'>`</a>``",
    ] {
        for format in ["markdown", "text"] {
            let page = format!("<!doctype html><p>Text<p>{markup}");
            let output =
                run("read", page.as_bytes(), &["--fence", "--format", format, "--concealed", "include"]).stdout;
            let count = |whole: &str| output.lines().filter(|line| line.trim() == whole).count();
            assert_eq!((count("```"), count("End of document")), (1, 1), "{output}");
        }
    }
}
