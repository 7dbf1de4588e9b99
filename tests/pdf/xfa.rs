//! Dynamic XFA forms, whose one page only asks for another viewer.

use serde_json::Value;

use super::build::{Pdf, line, text};
use crate::layout::forms::described;
use crate::support::limitations;

/// A form of these parts, with this data and this saved state.
fn form(parts: &str, data: &str, state: &str) -> Value {
    behind("Please wait...", parts, data, state)
}

fn behind(page: &str, parts: &str, data: &str, state: &str) -> Value {
    let mut pdf = Pdf::default();
    let packets = [
        "<xdp:xdp xmlns:xdp='http://ns.adobe.com/xdp/'>",
        &format!("<template><subform name='form' layout='tb'>{parts}</subform></template>"),
        &format!("<xfa:datasets xmlns:xfa='x'><xfa:data><form>{data}</form></xfa:data></xfa:datasets>"),
        &format!("<form><subform name='form'>{state}</subform></form></xdp:xdp>"),
    ];
    let packets = packets.map(|packet| format!("(packet) {} ", pdf.stream("", packet)));
    pdf.catalog = format!("/NeedsRendering true /AcroForm << /XFA [{}] >>", packets.concat());
    pdf.page(line(700, page), "", "").read()
}

fn field(name: &str, caption: &str, more: &str) -> String {
    format!("<field name='{name}'><caption><value><text>{caption}</text></value></caption>{more}</field>")
}

fn draw(attributes: &str, words: &str) -> String {
    format!("<draw {attributes}><value><text>{words}</text></value></draw>")
}

#[test]
fn values_are_read_with_their_captions_in_place_of_the_page() {
    let radio = |name, on| field(name, name, &format!("<ui><checkButton/></ui><items><text>{on}</text></items>"));
    let list = "<ui><choiceList/></ui><items><text>Norway</text></items><items save='1'><text>NO</text></items>";
    let row = "<subform name='item' layout='row'><occur max='-1'/><field name='what'/><field name='count'/></subform>";
    let parts = [
        format!(
            "<subform><field name='town' x='2in' y='1in'/>{}{}</subform>",
            draw("y='25mm'", "Town:"),
            draw("", "Order")
        ),
        field("f1", "Name", "<bind match='dataRef' ref='$record.buyer.name'/>"),
        field("land", "Country", list),
        field("pin", "PIN", "<ui><passwordEdit/></ui>"),
        format!("<exclGroup name='sex'>{}{}</exclGroup>", radio("Female", 1), radio("Male", 2)),
        format!(
            "<subform layout='table'><subform layout='row'>{}{}</subform>{row}</subform>",
            draw("", "Item"),
            draw("", "Count")
        ),
    ];
    let data = "<buyer><name>Ada</name></buyer><town>Bergen</town><land>NO</land><pin>1234</pin><sex>2</sex>\
        <item><what>Rope</what><count>2</count></item><item><what>Tar</what><count>5</count></item>";
    let reading = form(&parts.concat(), data, "");
    let expected = [
        "Order",
        "Town:=Bergen",
        "Name=Ada",
        "Country=Norway",
        "PIN",
        "☐ Female",
        "☒ Male",
        "Item|Count",
        "Rope|2",
        "Tar|5",
    ];
    assert_eq!((described(&reading), limitations(&reading)), (expected.map(String::from).to_vec(), vec![]));
}

#[test]
fn what_the_template_hides_is_withheld() {
    let within = |attributes| format!("<subform name='part' {attributes}><field name='b'/></subform>");
    let tricks = [
        ("<field name='b' presence='invisible'/>".into(), ""),
        ("<field name='b' w='0in'/>".into(), ""),
        ("<field name='b'><font size='0.5pt'/></field>".into(), ""),
        ("<field name='b'><font><fill><color value='255,255,255'/></fill></font></field>".into(), ""),
        (within("presence='hidden'"), ""),
        (within(""), "<subform name='part' presence='hidden'/>"),
    ];
    for (trick, state) in tricks {
        let reading = form(&format!("<field name='a'/>{trick}"), "<a>Seen</a><b>Unseen</b><c>Unbound</c>", state);
        assert_eq!(
            (text(&reading), limitations(&reading)),
            ("Seen".into(), vec!["concealed_text_withheld"]),
            "{trick}"
        );
    }
    let shown = form(&within("presence='hidden'"), "<b>Seen</b>", "<subform name='part' presence='visible'/>");
    assert_eq!(text(&shown), "Seen");
}

#[test]
fn an_empty_or_broken_form_keeps_its_page() {
    for (parts, data) in [("<field name='a'/>", "<a/>"), ("<field name='a'>", "<a>Ada</a>")] {
        let reading = form(parts, data, "");
        assert_eq!((text(&reading), limitations(&reading)), ("Please wait...".into(), vec!["xfa_not_read"]));
    }
}

#[test]
fn a_page_with_words_of_its_own_is_not_replaced() {
    let reading = behind("Amount due: 100", "<field name='a'/>", "<a>9,000</a>", "");
    assert_eq!((text(&reading), limitations(&reading)), ("Amount due: 100".into(), vec!["xfa_not_read"]));
}

#[test]
fn cells_keep_their_columns_and_a_list_shows_each_choice() {
    let row = |cells: [String; 2]| format!("<subform layout='row'>{}<field name='a'/></subform>", cells.concat());
    let rows =
        row([draw("presence='hidden'", "Key"), draw("", "Rope")]) + &row([draw("colSpan='2'", "Sum"), String::new()]);
    let items =
        "<items><text>Fire</text><text>Flood</text></items><items save='1'><text>1</text><text>2</text></items>";
    let parts =
        format!("<subform layout='table'>{rows}</subform><field name='b'><ui><choiceList/></ui>{items}</field>");
    let reading = form(&parts, "<a>3</a><a>4</a><b><value>1</value><value>2</value></b>", "");
    assert_eq!(described(&reading), ["Rope|3", "Sum||4", "Fire\nFlood"]);
}
