//! What an XLSX sheet has beside its cells.

use super::workbook::{SHEET, WORKBOOK, root, sheet, text};
use crate::office::package::{Package, described};
use crate::support::{blocks, limitations};

fn with(after: &str) -> Package {
    sheet(&format!("<row>{}</row>", text("A1", "cell")), after)
}

#[test]
fn a_thread_replaces_the_note_that_repeats_it() {
    let note = |at, text| format!("<comment ref='{at}' authorId='0'><text><r><t>{text}</t></r></text></comment>");
    let notes = [note("C3", "a note"), note("A1", "[Threaded comment] asked")].concat();
    let notes = format!("<authors><author>Works team</author></authors><commentList>{notes}</commentList>");
    let thread = ["asked", "answered"]
        .map(|text| format!("<threadedComment ref='A1' personId='7'><text>{text}</text></threadedComment>"));
    let book = with("")
        .part(SHEET, "comments", "xl/notes.xml", &root("comments"), &notes)
        .part(SHEET, "threadedComment", "xl/threads.xml", "ThreadedComments", &thread.concat())
        .part(WORKBOOK, "person", "xl/people.xml", "personList", "<person id='7' displayName='Surveyor'/>");
    assert_eq!(
        described(&book.read(), &["kind", "anchor", "label", "text"])[1..],
        [
            "comment · 'S1'!A1 · Surveyor · asked",
            "comment · 'S1'!A1 · Surveyor · answered",
            "comment · 'S1'!C3 · Works team · a note"
        ]
    );
}

#[test]
fn headers_and_footers_lose_their_codes() {
    let margins = "<headerFooter><oddHeader>&amp;L&amp;&quot;Arial,Bold&quot;&amp;14R&amp;&amp;D&amp;R&amp;P of &amp;N</oddHeader>\
        <oddFooter>&amp;CPage &amp;P</oddFooter><firstHeader>not in use</firstHeader></headerFooter>";
    assert_eq!(described(&with(margins).read(), &["kind", "text"])[1..], ["header · R&D\n[page] of [pages]"]);
}

#[test]
fn links_stay_out_of_the_text() {
    let links = "<hyperlinks><hyperlink ref='A1' r:id='https://example.org/' location='top'/></hyperlinks>";
    let reading = with(links).relate(SHEET, "hyperlink", "https://example.org/").read();
    assert_eq!(blocks(&reading)[0]["text"], "cell");
    assert_eq!(blocks(&reading)[0]["links"][0], "https://example.org/#top");
}

#[test]
fn a_check_box_gives_its_state() {
    let shape = "<v:shape><v:textbox><div>I<br>agree</div></v:textbox><ClientData ObjectType=\"Checkbox\">\
        <Anchor>1, 0, 4, 0, 2, 0, 5, 0</Anchor><Checked>1</Checked></ClientData></v:shape>";
    let reading = with("").part(SHEET, "vmlDrawing", "xl/controls.vml", "xml", shape).read();
    assert_eq!(described(&reading, &["kind", "anchor", "text"])[1..], ["field · 'S1'!B5 · ☒ I agree"]);
}

#[test]
fn what_is_not_read_is_named() {
    let book =
        with("<oleObjects><oleObject link='[1]!a'/></oleObjects>").relate(WORKBOOK, "vbaProject", "xl/macros.bin");
    let reading = book.relate(SHEET, "comments", "xl/missing.xml").read();
    let mut codes = limitations(&reading);
    codes.sort_unstable();
    assert_eq!(codes, ["embedded_objects_not_read", "macros_not_read", "part_unreadable"]);
}

#[test]
fn a_thread_that_is_kept_only_as_a_note_loses_its_boilerplate() {
    let note = "<authors><author>tc={1}</author></authors><commentList><comment ref='A1' authorId='0'><text><t>\
        [Threaded comment]\n\nYour version of Excel allows you to read this threaded comment; however, any edits to it \
        will get removed if the file is opened in a newer version of Excel. Learn more: \
        https://go.microsoft.com/fwlink/?linkid=870924\n\nComment:\n    asked\nReply:\n    answered</t></text></comment>\
        </commentList>";
    let reading = with("").part(SHEET, "comments", "xl/notes.xml", &root("comments"), note).read();
    assert_eq!(described(&reading, &["kind", "label", "text"])[1..], ["comment · asked", "comment · answered"]);
}

#[test]
fn a_hyperlink_formula_links_only_to_an_address_that_is_typed_out() {
    let link = |address| format!("<row><c t='str'><f>HYPERLINK({address},B1)</f><v>site</v></c></row>");
    let rows = [link("&quot;https://example.org/&quot;"), link("&quot;https://example.org/&quot;&amp;B1")];
    let reading = sheet(&rows.concat(), "").read();
    assert_eq!(described(&reading, &["text", "links"]), ["site · [\"https://example.org/\"]", "site"]);
}
