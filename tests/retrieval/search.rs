use serde_json::{Value, json};

use super::{REPORT, ledger};
use crate::support::*;

fn matches(document: &[u8], args: &[&str]) -> Vec<Value> {
    let found = run("search", document, &[args, &["--format", "json"]].concat()).json();
    found["matches"].as_array().unwrap().iter().map(|it| json!([it["kind"], it["heading"]])).collect()
}

#[test]
fn a_match_says_what_it_is_in_and_under_which_heading() {
    let expected = [json!(["paragraph", "3.2 Results"]), json!(["list_item", "3.2.1 Depth"])];
    assert_eq!(matches(REPORT.as_bytes(), &["holds", "--name", "a.md"]), expected);
    assert_eq!(matches(&ledger(), &["item 299"]), [json!(["row", null])]);
}

#[test]
fn all_words_match_once_in_a_block_that_has_each_in_any_order() {
    let all = |query| matches(REPORT.as_bytes(), &[query, "--all-words", "--name", "a.md"]);
    assert_eq!(all("WATER deep"), [json!(["list_item", "3.2.1 Depth"])]);
    assert!(all("water moat").is_empty());
    assert!(matches(REPORT.as_bytes(), &["water deep", "--name", "a.md"]).is_empty());
}
