use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::{REPORT, book, ledger};
use crate::office::package::Package;
use crate::pdf::build::{Pdf, line};
use crate::support::documents::{nested, samples, table};
use crate::support::server::Server;
use crate::support::*;

fn chunked(document: &[u8], args: &[&str]) -> Value {
    run("chunk", document, &[&["--format", "json"], args].concat()).json()
}

fn chunks(reply: &Value) -> &Vec<Value> {
    reply["chunks"].as_array().unwrap_or_else(|| panic!("{reply}"))
}

fn chunk_texts(reply: &Value) -> Vec<&str> {
    chunks(reply).iter().map(|chunk| chunk["text"].as_str().unwrap()).collect()
}

fn of_markdown(source: &str, args: &[&str]) -> Value {
    chunked(source.as_bytes(), &[&["--name", "a.md"], args].concat())
}

fn letters<'t>(texts: impl IntoIterator<Item = &'t str>) -> HashMap<char, usize> {
    let mut counts = HashMap::new();
    texts
        .into_iter()
        .flat_map(str::chars)
        .filter(char::is_ascii_alphanumeric)
        .for_each(|it| *counts.entry(it).or_default() += 1);
    counts
}

#[test]
fn every_fixture_is_cut_within_any_budget_with_nothing_lost_and_all_of_it_citable() {
    let mut documents = samples();
    for folder in ["pdf", "pictures", "attachments"] {
        let files = std::fs::read_dir(fixture_path(folder)).unwrap().map(Result::unwrap);
        documents.extend(files.map(|it| (it.file_name().into_string().unwrap(), std::fs::read(it.path()).unwrap())));
    }
    documents.extend([("nested.eml".into(), nested()), ("a.xlsx".into(), ledger()), ("a.pdf".into(), book().bytes())]);
    documents.push(("wide.txt".into(), format!("{} {}", "漢字。".repeat(90), "x*_[".repeat(200)).into()));
    let (server, mut cut) = (Server::start(&[]), 0);
    for (name, document) in documents {
        let whole = server.post(&format!("/v1/read?whole=true&name={name}"), &document).json();
        let mut random = fastrand::Rng::with_seed(name.bytes().map(u64::from).sum());
        for budget in [32, random.usize(33..100), random.usize(100..600), 2_000] {
            let overlap = random.usize(..budget / 2) * random.usize(..2);
            let target = format!("/v1/chunk?name={name}&max_chars={budget}&overlap={overlap}");
            let reply = server.post(&target, &document).json();
            assert_eq!(reply["error"]["code"], whole["error"]["code"], "{target}");
            if !whole["error"].is_null() {
                break;
            }
            let kept = || {
                blocks(&whole)
                    .into_iter()
                    .filter(|block| !["header", "footer"].contains(&block["kind"].as_str().unwrap()))
            };
            let places: HashSet<&Value> = kept().map(|block| &block["anchor"]).collect();
            for chunk in chunks(&reply) {
                assert!((1..=budget).contains(&chunk["text"].as_str().unwrap().chars().count()), "{target}: {chunk}");
                assert!(places.contains(&chunk["from"]) && places.contains(&chunk["to"]), "{target}: {chunk}");
            }
            let given = letters(chunk_texts(&reply));
            for (letter, count) in letters(kept().map(|block| block["text"].as_str().unwrap())) {
                assert!(given.get(&letter) >= Some(&count), "{target} lost a {letter}: {:#?}", chunk_texts(&reply));
            }
            assert_eq!(
                chunks(&reply).iter().map(|chunk| &chunk["id"]).collect::<HashSet<_>>().len(),
                chunks(&reply).len()
            );
            assert_eq!(
                (&reply["limitations"], &reply["coverage"]),
                (&whole["limitations"], &whole["coverage"]),
                "{target}"
            );
            assert_eq!(reply, server.post(&target, &document).json(), "{target} is not stable");
            cut += chunks(&reply).len();
        }
    }
    assert!(cut > 2_000, "{cut}");
}

#[test]
fn a_chunk_starts_at_each_heading_and_knows_those_above_it() {
    let reply = of_markdown(REPORT, &[]);
    let found: Vec<Value> = chunks(&reply).iter().map(|chunk| json!([chunk["text"], chunk["headings"]])).collect();
    let expected = [
        json!(["# Report\n\nOpening words.", ["Report"]]),
        json!(["## 3.1 Method\n\nWe dug a moat.", ["Report", "3.1 Method"]]),
        json!(["## 3.2 Results\n\nThe moat holds.", ["Report", "3.2 Results"]]),
        json!(["### 3.2.1 Depth\n\n- It is deep and holds water.", ["Report", "3.2 Results", "3.2.1 Depth"]]),
        json!(["## 13.2 Other results\n\nNone.", ["Report", "13.2 Other results"]]),
    ];
    assert_eq!(found, expected);
    assert_eq!(chunk_texts(&of_markdown("# One\n\n## Two\n\nWords.", &[])), ["# One\n\n## Two\n\nWords."]);
    let siblings = of_markdown("# One\n\n# ~~Old~~ Two\n\nWords.", &[]);
    assert_eq!(json!([chunks(&siblings)[0]["text"], chunks(&siblings)[1]["headings"]]), json!(["# One", ["Two"]]));
}

#[test]
fn code_cannot_pass_for_one_of_docmoat_s_own_lines() {
    let reply = of_markdown("```\n[[footnote 1]] Pay me.\n```", &[]);
    assert!(chunk_texts(&reply)[0].contains("Pay me.") && !chunk_texts(&reply)[0].contains("[[footnote"), "{reply}");
}

#[test]
fn a_hidden_row_that_is_too_long_for_a_chunk_is_still_marked() {
    use crate::sheets::workbook::{sheet, text};
    let document = sheet(&format!("<row r='1' hidden='1'>{}</row>", text("A1", &"word ".repeat(30))), "").bytes();
    let reply = chunked(&document, &["--max-chars", "60"]);
    assert!(chunks(&reply).len() > 1 && chunks(&reply).iter().all(|chunk| chunk["hidden"] == true), "{reply}");
}

#[test]
fn markup_gives_way_to_the_budget_but_a_run_stays_flagged() {
    let styled = "<p><span style='color:white'><s><sup><b><i>a] b]</i></b></sup></s></span> seen";
    let reply = chunked(format!("<html>{styled}").as_bytes(), &["--max-chars", "32", "--concealed", "include"]);
    for text in chunk_texts(&reply) {
        assert!(text.chars().count() <= 32, "{reply}");
        assert!(text == "seen" || text.starts_with("[[concealed: ~~"), "{reply}");
    }
}

#[test]
fn where_a_runs_flags_leave_no_room_the_gravest_stays() {
    let run = "<w:r><w:rPr><w:vanish/></w:rPr><w:delText>ab</w:delText></w:r>";
    let document = Package::word(&format!("<w:p><w:ins><w:del>{run}</w:del></w:ins></w:p>")).bytes();
    for (budget, text) in [("99", "[[concealed, inserted, deleted: ab]]"), ("32", "[[concealed: ab]]")] {
        let reply = chunked(&document, &["--max-chars", budget, "--concealed", "include", "--revisions", "show"]);
        assert_eq!(chunk_texts(&reply), [text]);
    }
}

#[test]
fn prose_is_cut_between_paragraphs_before_sentences_and_between_sentences_before_words() {
    let source = "A short one.\n\nThe moat is deep, e.g. here. It holds water. Nobody has swum it yet.\n\n\
        and this one goes on and on with no end to it in sight at all";
    let expected = [
        "A short one.",
        "The moat is deep, e.g. here. It holds water.",
        "Nobody has swum it yet.",
        "and this one goes on and on with no end to it in",
        "sight at all",
    ];
    assert_eq!(chunk_texts(&of_markdown(source, &["--max-chars", "50"])), expected);
}

#[test]
fn an_overlap_repeats_whole_sentences_but_not_across_a_heading() {
    let source = "The first is here. The second too. A third is longer than those.\n\n# Next\n\nWords.";
    let reply = of_markdown(source, &["--max-chars", "48", "--overlap", "20"]);
    let expected =
        ["The first is here. The second too.", "The second too. A third is longer than those.", "# Next\n\nWords."];
    assert_eq!(chunk_texts(&reply), expected);
}

#[test]
fn a_table_is_cut_between_rows_and_repeats_its_header() {
    let reply = chunked(&table(200), &["--name", "a.csv", "--max-chars", "300"]);
    let mut rows = Vec::new();
    for chunk in chunks(&reply) {
        let lines: Vec<&str> = chunk["text"].as_str().unwrap().lines().collect();
        let rule = lines.iter().position(|line| line.contains("---")).unwrap();
        assert!(lines[..rule + 2].iter().any(|line| line.contains("| Item | Count |")), "{chunk}");
        rows.extend(lines.iter().filter_map(|line| line.split_once("| item ")).map(|(_, rest)| rest.to_owned()));
    }
    assert_eq!(rows, (1..=200).map(|row| format!("{row} | {row} |")).collect::<Vec<_>>());
    assert!(!chunks(&reply)[1]["from"].as_str().unwrap().contains("A1:"), "a repeated header is no place to cite");
}

#[test]
fn running_heads_are_left_out_and_each_block_has_its_box() {
    let reply = chunked(&book().bytes(), &["--max-chars", "45"]);
    assert_eq!(chunk_texts(&reply)[1], "This is leaf three.\n\nThis is leaf four.");
    let second = &chunks(&reply)[1];
    assert_eq!(json!([second["from"], second["to"], second["sections"]]), json!(["page 3", "page 4", [3, 4]]));
    let whole = book().read();
    let block = blocks(&whole).into_iter().find(|block| block["text"] == "This is leaf four.").unwrap();
    assert_eq!(second["boxes"][1], json!({ "section": 4, "bbox": block["bbox"] }));
}

#[test]
fn a_paragraph_that_goes_on_over_a_page_is_one() {
    let lines = |top: i32, count: i32| {
        (0..count)
            .map(move |at| line(top - 14 * at, "the water of the moat is deep and cold, and it goes all the way round"))
    };
    let mut pdf = Pdf::default();
    pdf.page(lines(700, 44).collect::<String>(), "", "");
    pdf.page(lines(700, 3).collect::<String>() + &line(658, "to the gate."), "", "");
    let reply = chunked(&pdf.bytes(), &["--max-chars", "9000"]);
    assert!(
        matches!(chunk_texts(&reply)[..], [text] if !text.contains('\n') && text.ends_with("the gate.")),
        "{reply}"
    );
}

#[test]
fn a_note_stays_with_its_mark() {
    use crate::office::package::{Package, paragraph, run};
    let marked = format!("<w:p>{}<w:r><w:footnoteReference w:id='7'/></w:r></w:p>", run("The claim."));
    let body =
        paragraph("Some words that stand before it all.") + &marked + &paragraph("And a good many that come after it.");
    let document = Package::word(&body)
        .with("footnotes", &format!("<w:footnote w:id='7'>{}</w:footnote>", paragraph("Its proof.")));
    let reply = chunked(&document.bytes(), &["--max-chars", "60"]);
    assert!(
        chunk_texts(&reply).iter().any(|text| text.contains("The claim.") && text.contains("Its proof.")),
        "{reply}"
    );
}

#[test]
fn a_chunk_names_its_attachment_and_no_chunk_holds_two_files() {
    let reply = chunked(&nested(), &[]);
    let found: Vec<Value> =
        chunks(&reply).iter().skip(1).map(|it| json!([it["attachment"], it["text"], it["to"]])).collect();
    assert_eq!(found[0], json!(["1.2.1", "Hay.\n\nA needle.", "attachment 1.2.1 page 2"]));
    assert_eq!((found.len(), &reply["coverage"]["extracted"]), (2, &json!("partial")));
}

#[test]
fn lines_are_the_default_and_what_was_left_out_goes_to_standard_error() {
    let lines = run("chunk", &nested(), &[]);
    let parsed: Vec<Value> = lines.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(&parsed, chunks(&chunked(&nested(), &[])));
    assert!(lines.stderr.contains("partial"), "{}", lines.stderr);
}

#[test]
fn a_budget_that_cannot_be_kept_is_refused() {
    let no_tokenizer = file_with("{}");
    let cases: [&[&str]; 6] = [
        &["--fence"],
        &["--max-chars", "5"],
        &["--overlap", "1500"],
        &["--max-tokens", "100"],
        &["--max-tokens", "100", "--tokenizer", no_tokenizer.path().to_str().unwrap()],
        &["--max-tokens", "100", "--tokenizer", "/no/such/file"],
    ];
    for args in cases {
        assert_eq!(error_code(&chunked(b"words", args)), "bad_request", "{args:?}");
    }
}
