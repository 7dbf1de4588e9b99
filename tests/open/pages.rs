//! The text and structure of web pages.

use serde_json::{Value, json};

use crate::support::server::Server;
use crate::support::{blocks, described, error_code, info, limitations, read, texts};

pub fn page(body: &str) -> Vec<u8> {
    format!("<!doctype html>{body}").into()
}

fn reading(body: &str) -> Value {
    read(&page(body), &[])
}

#[test]
fn blocks_have_their_kinds_and_anchors() {
    let reading = reading("<h2>Moat</h2>Loose<p>One <b>bo</b>ld\n  word<figure><figcaption>Plan</figcaption></figure>");
    let expected = [
        "heading · paragraph 1 · Moat",
        "paragraph · paragraph 2 · Loose",
        "paragraph · paragraph 3 · One bold word",
        "caption · paragraph 4 · Plan",
    ];
    assert_eq!(described(&reading, &["kind", "anchor", "text"]), expected);
    assert_eq!(reading["coverage"]["extracted"], "complete");
}

#[test]
fn info_gives_the_title_author_and_outline() {
    let info = info(&page("<title> The\n keep </title><meta name=Author content=Works><h1>A</h1><h3>B</h3>"));
    assert_eq!([&info["document"]["title"], &info["document"]["author"]], ["The keep", "Works"]);
    let outline = info["outline"].as_array().unwrap();
    assert_eq!(
        outline.iter().map(|entry| (&entry["level"], &entry["title"])).collect::<Vec<_>>(),
        [(&json!(1), &json!("A")), (&json!(3), &json!("B"))]
    );
}

#[test]
fn lines_break_as_in_a_browser() {
    let reading = reading("a<br> b<br><br>c&nbsp;&amp;&#x20AC;<pre>x\n  y</pre><span style='display:block'>d</span>e");
    assert_eq!(texts(&reading), ["a\nb", "c &€", "x\n  y", "d", "e"]);
}

#[test]
fn lists_are_labelled() {
    let nested = "<ol start=3><li>a<ol type=i><li>b<li value=9>c</ol><li><p>d<p>more</ol>";
    assert_eq!(
        described(&reading(nested), &["level", "text"]),
        ["1 · 3. a", "2 · i. b", "2 · ix. c", "1 · 4. d", "more"]
    );
    let others = "<ol reversed><li>a<li>b</ol><ul><li>c<li></ul><ul style='list-style:none'><li>d</ul>";
    assert_eq!(texts(&reading(others)), ["2. a", "1. b", "• c", "d"]);
}

#[test]
fn a_table_keeps_its_spans_and_caption() {
    let reading = reading("<table><caption>Depths<tr><th rowspan=2>Side<th colspan=2>Depth<tr><td>1<td>2<br>3</table>");
    assert_eq!(
        described(&reading, &["anchor", "text"]),
        ["paragraph 1 · Depths", "table 1 row 1 · Side\tDepth", "table 1 row 2 · 1\t2\n3"]
    );
    let rows = blocks(&reading);
    assert_eq!(
        [&rows[1]["cells"][0]["row_span"], &rows[1]["cells"][1]["column_span"], &rows[2]["cells"][0]["column"]],
        [2, 2, 2]
    );
}

#[test]
fn a_table_that_lays_the_page_out_gives_way_to_its_content() {
    let receipt = "<table><tr><td>Rope<td>$4</table>";
    let reading = reading(&format!(
        "<table><tr><td>&nbsp;<td><h1>Receipt</h1>{receipt}<td>Side</table><table><td><td>End</table>"
    ));
    assert_eq!(
        described(&reading, &["kind", "text"]),
        ["heading · Receipt", "row · Rope\t$4", "paragraph · Side", "paragraph · End"]
    );
}

#[test]
fn links_and_struck_words_are_set_apart() {
    let reading = reading(
        "<a href='https://a.example/'>one <i>two</i></a> <a href='#top'>up</a> <a href='javascript:x()'>run</a> <del>old</del>",
    );
    assert_eq!(
        described(&reading, &["text", "links", "struck"]),
        ["one two up run old · [\"https://a.example/\"] · [\"old\"]"]
    );
}

#[test]
fn forms_equations_and_raised_digits_read_as_shown() {
    let form = "<input value=Ann><input type=hidden value=token><input type=checkbox checked><select><option>S<option selected>M</select>";
    assert_eq!(texts(&reading(form)), ["Ann ☒ M"]);
    let math = "<math><semantics><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msup><mi>x</mi><mn>2</mn></msup></mfrac>\
        <annotation>source</annotation></semantics></math> 10<sup>6</sup>";
    assert_eq!(texts(&reading(math)), ["(a+1)/(x^2) 10⁶"]);
}

#[test]
fn what_is_not_read_is_reported() {
    for (markup, code) in [
        ("<script>document.write('<p>no')</script>", "scripts_not_read"),
        ("<img src=a.png>", "pictures_not_read"),
        ("<iframe src='https://a.example/'>no</iframe>", "external_content_not_read"),
        ("<video>no</video>", "embedded_objects_not_read"),
    ] {
        let reading = reading(&format!("{markup}<p>Text"));
        assert_eq!((texts(&reading), limitations(&reading)), (vec!["Text"], vec![code]));
    }
    assert_eq!(described(&reading("Text<img alt='A moat'>"), &["origin", "text"]), ["Text", "", "alt_text · A moat"]);
}

#[test]
fn no_declared_entity_is_expanded() {
    let reading = read(b"<!DOCTYPE html [<!ENTITY a 'expanded'>]><p>&a;", &[]);
    assert!(texts(&reading).contains(&"&a;") && !reading.to_string().contains("expanded"), "{reading}");
}

#[test]
fn nesting_and_multiplying_markup_meets_the_depth_limit() {
    let unclosed: String = (0..100).map(|id| format!("<b id={id}>")).collect();
    let long_style = format!("<p><b style='{}'>", "color:red;".repeat(5_000));
    for markup in
        ["<div>".repeat(100_000), format!("<p>{unclosed}{}", "<p>x".repeat(5_000)), long_style + &"<p>x".repeat(5_000)]
    {
        let reading = reading(&markup);
        assert_eq!(error_code(&reading), "limit_exceeded");
        assert!(reading["error"]["message"].as_str().unwrap().contains("max-depth"));
    }
    assert_eq!(texts(&read(&page(&("<div>".repeat(1_000) + "Deep")), &["--max-depth", "1000"])), ["Deep"]);
}

#[test]
fn floods_of_attributes_names_and_templates_change_nothing() {
    let attributes: String = (0..50_000).map(|index| format!(" a{index}=1")).collect();
    let names: String = (0..5_000).map(|index| format!("<custom-name-{index}></custom-name-{index}>")).collect();
    let templates = "<template></template>".repeat(2_000);
    super::assert_conceals(
        &page(&format!("<p{attributes}>Text{names}{templates}<template>Secret</template>")),
        "Secret",
    );
}

#[test]
fn text_whose_rules_are_beyond_matching_is_withheld() {
    let rules = "p:not(.a){color:red}".repeat(5_000);
    let costly = reading(&format!("<style>{rules}</style>Plain<p class='{}'>Doubted", "b".repeat(100_000)));
    assert_eq!(texts(&costly), ["Plain"]);
    assert!(limitations(&costly).contains(&"styles_not_applied"));
    for css in [
        "@media all{".repeat(9_000),
        ":is(".repeat(60) + "p" + &")".repeat(60) + "{}",
        "p,p{".to_owned() + &"&&,&&{".repeat(20),
    ] {
        assert_eq!(error_code(&reading(&format!("<style>{css}</style><p>Doubted"))), "no_text");
    }
}

#[test]
fn a_description_that_ends_in_a_file_name_is_kept() {
    let reading = page("<img alt='my photo.png'><img alt='Sales fell. Source: chart.png'>");
    assert_eq!(texts(&read(&reading, &[])), ["Sales fell. Source: chart.png"]);
}

#[test]
fn a_large_table_takes_under_eleven_times_its_size_in_memory() {
    let (server, row) = (Server::start(&[]), format!("<tr>{}</tr>\n", "<td>1234</td>".repeat(10)));
    let [(small, least), (large, most)] = [2_000, 16_000].map(|rows| {
        let document = page(&format!("<table>{}", row.repeat(rows)));
        assert_eq!(server.post("/v1/read?max_blocks=1", &document).status, 200);
        (document.len() as u64, server.event("job")["peak_memory_bytes"].as_u64().unwrap())
    });
    assert!((large - small..11 * (large - small)).contains(&(most - least)), "{} for {}", most - least, large - small);
}
