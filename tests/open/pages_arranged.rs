//! What a page's layout parts, joins and orders.

use super::pages::page;
use crate::support::{described, read, texts};

#[test]
fn what_a_browser_parts_is_parted() {
    for (markup, expected) in [
        ("<div style='display:flex;gap:8px'><span>12</span><span>50</span></div>", "12 50"),
        ("<div style='display:grid'><span>12</span><span>50</span></div>", "12 50"),
        ("<p><span style='float:right'>12</span>50", "12 50"),
        ("<p><span style='padding-right:1em'>12</span><span>50</span>", "12 50"),
        ("<p><span style='margin-left:9px'>12</span><span style='margin-left:9px'>50</span>", "12 50"),
        ("<p><span>12</span><span>50</span>", "1250"),
        ("<p><span style='padding:0 1px'>12</span><span>50</span>", "1250"),
    ] {
        assert_eq!(texts(&read(&page(markup), &[])).join(" "), expected, "{markup}");
    }
}

#[test]
fn boxes_that_make_a_table_are_read_as_one() {
    let cells = "<div class=r><div>North</div><div>deep</div></div><div class=r><div>South</div><div>dry</div></div>";
    let roles = cells.replace("class=r", "role=row").replace("<div>", "<div role=cell>");
    for markup in [
        format!(
            "<style>.r{{display:table-row}}.r>*{{display:table-cell}}</style><div style=display:table>{cells}</div>"
        ),
        format!("<div role=table>{roles}</div>"),
    ] {
        let expected = ["row · North\tdeep", "row · South\tdry"];
        assert_eq!(described(&read(&page(&markup), &[]), &["kind", "text"]), expected, "{markup}");
    }
}

#[test]
fn a_tables_head_comes_first_and_its_foot_last() {
    let table =
        "<table><tfoot><tr><td>Sum<td>3</tfoot><tbody><tr><td>North<td>3</tbody><thead><tr><td>Side<td>m</thead>";
    assert_eq!(described(&read(&page(table), &[]), &["text", "header"]), ["Side\tm · true", "North\t3", "Sum\t3"]);
}

#[test]
fn a_shadow_root_shows_with_its_slots_filled() {
    let root = "<template shadowrootmode=open><style>i{display:none}</style><h2><slot name=t>None</slot></h2>\
        <p>Own<i>Secret</i></p><slot></slot><slot name=empty>Spare</slot></template>";
    let markup = format!("<x-card>{root}<p>Body <i>kept</i></p><b slot=t>Title</b><p slot=unknown>Secret</p></x-card>");
    let reading = read(&page(&markup), &[]);
    assert_eq!(texts(&reading), ["Title", "Own", "Body kept", "Spare"]);
    assert_eq!(reading["limitations"].as_array().unwrap().last().unwrap()["code"], "concealed_text_withheld");
}
