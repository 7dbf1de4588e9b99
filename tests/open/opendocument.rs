//! OpenDocument text.

use serde_json::Value;

use super::{assert_conceals, assert_shows};
use crate::support::{blocks, described, error_code, limitations, read, texts, zip};

#[derive(Clone, Default)]
pub struct Package {
    kind: &'static str,
    body: String,
    pub automatic: String,
    /// The content of styles.xml.
    pub styles: String,
    pub more: Vec<(&'static str, String)>,
}

impl Package {
    pub fn new(kind: &'static str, body: &str) -> Self {
        Self { kind, body: body.into(), ..Self::default() }
    }

    pub fn styled(self, automatic: &str) -> Self {
        Self { automatic: automatic.into(), ..self }
    }

    pub fn content(&self) -> String {
        let Self { kind, body, automatic, .. } = self;
        format!(
            "<office:automatic-styles>{automatic}</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}></office:body>"
        )
    }

    pub fn bytes(&self) -> Vec<u8> {
        let parts = [
            ("mimetype", format!("application/vnd.oasis.opendocument.{}", self.kind)),
            ("content.xml", format!("<office:document-content>{}</office:document-content>", self.content())),
            ("styles.xml", format!("<office:document-styles>{}</office:document-styles>", self.styles)),
        ];
        zip(&[&parts, self.more.as_slice()].concat())
    }

    pub fn read(&self) -> Value {
        read(&self.bytes(), &[])
    }
}

pub fn text(body: &str) -> Package {
    Package::new("text", body)
}

pub fn p(content: &str) -> String {
    format!("<text:p>{content}</text:p>")
}

/// A style with one element of properties, such as `text-properties fo:color='#ffffff'`.
pub fn style(name: &str, family: &str, properties: &str) -> String {
    format!("<style:style style:name='{name}' style:family='{family}'><style:{properties}/></style:style>")
}

#[test]
fn paragraphs_keep_their_blanks_links_and_fields() {
    let runs = "a\n  <text:span> b</text:span><text:s text:c='2'/>c<text:tab/>d<text:line-break/><text:date>1 March</text:date>";
    let link = "<text:a xlink:href='https://a.example/'>see</text:a> 10<text:span text:style-name='T'>6</text:span>";
    let body =
        format!("<text:h text:outline-level='2'>Moat</text:h>{}<text:section>{}</text:section>", p(runs), p(link));
    let raised =
        style("T", "text", "text-properties style:text-position='super 58%' style:text-line-through-style='solid'");
    let expected = [
        "heading · 2 · Moat",
        "paragraph · a b  c\td\n1 March",
        "paragraph · see 10⁶ · [\"https://a.example/\"] · [\"⁶\"]",
    ];
    assert_eq!(described(&text(&body).styled(&raised).read(), &["kind", "level", "text", "links", "struck"]), expected);
}

#[test]
fn lists_count_nest_resume_and_restart() {
    let levels = "<text:list-style style:name='L'><text:list-level-style-number text:level='1' style:num-format='I' style:num-suffix='.'/>\
        <text:list-level-style-number text:level='2' style:num-format='a' text:display-levels='2' style:num-suffix=')'/></text:list-style>";
    let item = |content: &str| format!("<text:list-item>{content}</text:list-item>");
    let list =
        |attributes: &str, items: &str| format!("<text:list text:style-name='L' {attributes}>{items}</text:list>");
    let body = [
        list("xml:id='first'", &item(&format!("{}{}<text:list>{}</text:list>", p("a"), p("more"), item(&p("b"))))),
        list(
            "",
            &format!(
                "<text:list-header>{}</text:list-header><text:list-item text:start-value='9'>{}</text:list-item>",
                p("head"),
                p("c")
            ),
        ),
        list("text:continue-list='first'", &item(&p("d"))),
        list("text:continue-numbering='true'", &item(&p("e"))),
    ];
    let expected = ["1 · I. a", "more", "2 · I.a) b", "head", "1 · IX. c", "1 · II. d", "1 · III. e"];
    assert_eq!(described(&text(&body.concat()).styled(levels).read(), &["level", "text"]), expected);
}

#[test]
fn headings_take_the_numbers_of_the_outline() {
    let mut document = text(
        "<text:h>A</text:h><text:h text:outline-level='2'>B</text:h><text:h text:is-list-header='true'>C</text:h>",
    );
    document.styles = "<office:styles><text:outline-style><text:outline-level-style text:level='1' style:num-format='1'/>\
        <text:outline-level-style text:level='2' style:num-format='1' loext:num-list-format='%1%-%2%'/></text:outline-style></office:styles>"
        .into();
    assert_eq!(texts(&document.read()), ["1 A", "1-1 B", "C"]);
}

fn cell(attributes: &str, content: &str) -> String {
    format!("<table:table-cell {attributes}>{}</table:table-cell>", p(content))
}

fn table(rows: &[(&str, String)]) -> String {
    let rows: String =
        rows.iter().map(|(own, cells)| format!("<table:table-row {own}>{cells}</table:table-row>")).collect();
    format!("<table:table><table:table-header-rows>{rows}</table:table-header-rows></table:table>")
}

#[test]
fn tables_keep_their_spans_and_repeats() {
    let first = cell("table:number-rows-spanned='2'", "a") + &cell("table:number-columns-repeated='2'", "b");
    let second = format!(
        "<table:covered-table-cell/>{}{}",
        cell("", "c"),
        cell("table:number-columns-repeated='4000000000'", "")
    );
    let reading = text(&table(&[("", first), ("", second)])).read();
    assert_eq!(described(&reading, &["anchor", "text"]), ["table 1 row 1 · a\tb\tb", "table 1 row 2 · c\t"]);
    assert_eq!(blocks(&reading)[1]["cells"][0]["column"], 2);
    let flood = text(&table(&[("table:number-rows-repeated='4000000000'", cell("", "x"))]));
    assert_eq!(error_code(&flood.read()), "limit_exceeded");
}

#[test]
fn comments_and_boxes_follow_their_paragraph_and_endnotes_the_body() {
    let note = format!(
        "<text:note text:note-class='endnote'><text:note-citation>i</text:note-citation><text:note-body>{}</text:note-body></text:note>",
        p("Note")
    );
    let comment = format!(
        "<office:annotation><dc:creator>Works</dc:creator><dc:date>2026</dc:date>{}</office:annotation>",
        p("Remark")
    );
    let shapes = format!(
        "<draw:frame><draw:text-box>{}</draw:text-box></draw:frame><draw:frame><draw:image/><svg:desc>A moat</svg:desc></draw:frame>",
        p("Box")
    );
    let reading = text(&p(&format!("Text{note}{comment}{shapes} ends"))).read();
    let expected = [
        "paragraph 1 · Text[i] ends",
        "comment 1 · paragraph 1 · Works · Remark",
        "paragraph 1 · text_box · Box",
        "paragraph 1 · ",
        "paragraph 1 · alt_text · A moat",
        "endnote 1 · paragraph 1 · i · Note",
    ];
    assert_eq!(described(&reading, &["anchor", "refers_to", "label", "origin", "text"]), expected);
    assert_eq!(limitations(&reading), ["pictures_not_read"]);
}

#[test]
fn charts_and_equations_are_read_from_their_objects() {
    let object = |name| format!("<draw:frame><draw:object xlink:href='./{name}'/><draw:image/></draw:frame>");
    let data = table(&[("", cell("", "") + &cell("", "Depth")), ("", cell("", "North") + &cell("", "3.2"))]);
    let chart =
        Package::new("chart", &format!("<chart:chart><chart:title>{}</chart:title>{data}</chart:chart>", p("Moat")));
    let mut document = text(&p(&format!("So {}.{}{}", object("Math"), object("Chart"), object("Missing"))));
    document.more = vec![
        (
            "Math/content.xml",
            "<math><semantics><msqrt><mi>x</mi></msqrt><annotation>sqrt x</annotation></semantics></math>".into(),
        ),
        ("Chart/content.xml", format!("<office:document-content>{}</office:document-content>", chart.content())),
    ];
    let reading = document.read();
    assert_eq!(
        described(&reading, &["origin", "text"]),
        ["So √x.", "chart · ", "chart · Moat", "chart · \tDepth", "chart · North\t3.2"]
    );
    assert_eq!(limitations(&reading), ["part_unreadable"]);
}

#[test]
fn form_controls_show_their_values() {
    let forms = "<office:forms><form:form><form:text form:id='a' form:current-value='Ann'/>\
        <form:checkbox form:id='b' form:label='Paid' form:current-state='checked'/></form:form></office:forms>";
    let body = forms.to_owned() + &p("Name<draw:control draw:control='a'/><draw:control draw:control='b'/>");
    assert_eq!(texts(&text(&body).read()), ["Name", "Ann", "☒ Paid"]);
}

#[test]
fn headers_and_footers_that_no_page_shows_are_hidden() {
    let master = |name, margin: &str| {
        format!(
            "<style:master-page style:name='{name}'><style:{margin}>{}</style:{margin}></style:master-page>",
            p(name)
        )
    };
    let mut document = text("<text:p text:style-name='P'>Body</text:p>")
        .styled("<style:style style:name='P' style:family='paragraph' style:master-page-name='Cover'/>");
    document.styles = format!(
        "<office:master-styles>{}{}{}</office:master-styles>",
        master("Spare", "header"),
        master("Standard", "header"),
        master("Cover", "footer")
    );
    let expected = ["paragraph 1 · Body", "header 1 · Standard", "header 2 · Spare · true", "footer 1 · Cover"];
    assert_eq!(described(&document.read(), &["anchor", "text", "hidden"]), expected);
}

#[test]
fn tracked_changes_are_accepted_or_marked() {
    let changes = format!(
        "<text:tracked-changes><text:changed-region text:id='d'><text:deletion>{}</text:deletion></text:changed-region>\
        <text:changed-region text:id='i'><text:insertion/></text:changed-region></text:tracked-changes>",
        p(&format!("four<office:annotation>{}</office:annotation>", p("Gone with it")))
    );
    let marks = "<text:change text:change-id='d'/><text:change-start text:change-id='i'/>five<text:change-end text:change-id='i'/>";
    let document = text(&(changes + &p(&format!("Pay {marks} now"))));
    assert_eq!(
        (texts(&document.read()), limitations(&document.read())),
        (vec!["Pay five now"], vec!["tracked_changes_accepted"])
    );
    let shown = read(&document.bytes(), &["--revisions", "show"]);
    assert_eq!(described(&shown, &["text", "deleted", "inserted"]), ["Pay fourfive now · [\"four\"] · [\"five\"]"]);
}

#[test]
fn text_that_cannot_be_seen_is_concealed() {
    let marked = p("Text<text:span text:style-name='T'>Secret</text:span>");
    for properties in [
        "text:display='none'",
        "fo:color='#ffffff'",
        "fo:font-size='1pt'",
        "fo:color='#0000ff' fo:background-color='#0000ff'",
    ] {
        let mut document =
            text(&marked).styled("<style:style style:name='T' style:family='text' style:parent-style-name='Base'/>");
        document.styles = format!(
            "<office:styles>{}</office:styles>",
            style("Base", "text", &format!("text-properties {properties}"))
        );
        assert_conceals(&document.bytes(), "Secret");
    }
    let covered = format!(
        "{}<table:covered-table-cell>{}</table:covered-table-cell>",
        cell("table:number-columns-spanned='2'", "a"),
        p("Secret")
    );
    for body in [
        format!("<text:section text:display='none'>{}</text:section>", p("Secret")),
        p("<text:hidden-paragraph text:is-hidden='true'/>Secret"),
        table(&[("", covered)]),
    ] {
        assert_conceals(&text(&(p("Text") + &body)).bytes(), "Secret");
    }
}

#[test]
fn white_text_on_something_dark_is_not_concealed() {
    let (white, seen) =
        (style("T", "text", "text-properties fo:color='#ffffff'"), "<text:span text:style-name='T'>Seen</text:span>");
    let dark_cell = style("C", "table-cell", "table-cell-properties fo:background-color='#000080'");
    assert_shows(
        &text(&table(&[("", cell("table:style-name='C'", seen))])).styled(&(dark_cell + &white)).bytes(),
        "Seen",
    );
}
