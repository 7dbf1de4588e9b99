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

#[test]
fn a_sign_closes_up_only_with_what_it_belongs_to() {
    let items = |all: &[&str]| format!("<div style='display:flex'><span>{}</span></div>", all.join("</span><span>"));
    assert_eq!(texts(&read(&page(&items(&["A+", "30", ".5", "40 €", "12"])), &[])), ["A+ 30 .5 40 € 12"]);
    assert_eq!(texts(&read(&page(&items(&["Now", "$", "459", ".99"])), &[])), ["Now $459.99"]);
    assert_eq!(texts(&read(&page("<div style='display:flex'>10<sup>6</sup></div>"), &[])), ["10⁶"]);
}

#[test]
fn a_grid_whose_items_pick_their_cells_is_no_table() {
    let kinds = |grid: &str, first: &str| {
        let markup = format!(
            "<div style='display:grid;{grid}'><div style='{first}'>a</div><div>b</div><div>c</div><div>d</div></div>"
        );
        described(&read(&page(&markup), &[]), &["kind"])
    };
    assert_eq!(kinds("grid-template-columns:[x] 1fr [y] 1fr", ""), ["row"; 2]);
    assert_eq!(kinds("grid-template-columns:1fr 1fr", "grid-column:1/-1"), ["paragraph"; 4]);
    assert_eq!(kinds("grid-template-columns:1fr 1fr;grid-auto-flow:column", ""), ["paragraph"; 4]);
}

#[test]
fn text_outside_the_cells_joins_none_of_them() {
    let row = "<div role=row><span role=cell>a</span><span role=cell>1</span></div>";
    let markup = format!(
        "<table><tr><td>b<td>3</tr><caption>2024</caption></table><div role=table>{row}<div>2025</div>{row}</div>"
    );
    assert_eq!(texts(&read(&page(&markup), &[])), ["2024", "b\t3", "a\t1", "2025", "a\t1"]);
}

#[test]
fn near_misses_hide_as_well() {
    let speck = "<i style='position:absolute;left:3px;top:8px;width:1px;height:1px;background:#000;z-index:-1'></i>";
    let cover = "<div style='position:absolute;inset:0;background:#fff;transform:rotate(.1deg)'></div>";
    for markup in [
        "<div style='text-indent:100%;white-space:nowrap;overflow:hidden'>Secret</div>",
        "<div style='position:fixed;left:100%'>Secret</div>",
        "<p style='color:#fff;background:linear-gradient(#000,#000) no-repeat right top/5px 5px'>Secret",
        &format!("<p style='position:relative;color:#fff'>{speck}Secret"),
        &format!("<div style='position:relative;padding:40px'>Secret{cover}</div>"),
    ] {
        super::assert_conceals(&page(&format!("<p>Text</p>{markup}")), "Secret");
    }
    let columns = format!("<div style='columns:3;height:200px;overflow:hidden'>{}<p>Last</div>", "line<br>".repeat(20));
    super::assert_shows(&page(&columns), "Last");
}
