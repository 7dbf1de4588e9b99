//! Text that a reader of a Word document cannot see, and text that only looks as if it were such.

use super::package::*;

const WHITE: &str = "<w:color w:val='FFFFFF'/>";
const NAVY_FILL: &str = "<w:shd w:val='clear' w:fill='000080'/>";

fn probe(properties: &str) -> String {
    paragraph_with("", &run_with(properties, "Probe"))
}

fn document(body: &str) -> Package {
    Package::word(&(paragraph("Visible") + body))
}

#[test]
fn unseen_runs_are_withheld() {
    for properties in [
        "<w:vanish/>",
        WHITE,
        "<w:color w:val='FEFEFD'/>",
        "<w:color w:val='000000' w:themeColor='background1'/>",
        "<w:color w:val='000000'/><w:highlight w:val='black'/>",
        "<w:color w:val='204080'/><w:shd w:val='clear' w:themeFill='accent1'/>",
        "<w:sz w:val='2'/>",
        "<w:w w:val='1'/>",
        "<w14:textFill><w14:noFill/></w14:textFill>",
    ] {
        document(&probe(properties)).assert_conceals("Probe");
    }
}

#[test]
fn runs_that_can_be_seen_stay() {
    for properties in [
        "<w:vanish w:val='0'/>",
        "<w:webHidden/>",
        "<w:color w:val='D9D9D9'/>",
        "<w:color w:val='FFFFFF' w:themeColor='background1' w:themeShade='80'/>",
        "<w:color w:val='FFFFFF'/><w:highlight w:val='black'/>",
        "<w:color w:val='FFFFFF'/><w:shadow/>",
        "<w:color w:val='auto'/><w:shd w:val='clear' w:fill='000000'/>",
        "<w:sz w:val='10'/>",
    ] {
        document(&probe(properties)).assert_shows("Probe");
    }
}

#[test]
fn concealment_is_inherited_through_styles() {
    let styles = style("Base", "<w:rPr><w:vanish/></w:rPr>")
        + &style("Derived", "<w:basedOn w:val='Base'/>")
        + &style("Pale", &format!("<w:rPr>{WHITE}</w:rPr>"));
    document(&styled("Derived", "Probe")).with("styles", &styles).assert_conceals("Probe");
    document(&probe("<w:rStyle w:val='Pale'/>")).with("styles", &styles).assert_conceals("Probe");
    let undone = paragraph_with("<w:pStyle w:val='Derived'/>", &run_with("<w:vanish w:val='false'/>", "Probe"));
    document(&undone).with("styles", &styles).assert_shows("Probe");
}

#[test]
fn white_on_a_dark_fill_stays() {
    document(&paragraph_with(NAVY_FILL, &run_with(WHITE, "Probe"))).assert_shows("Probe");
    document(&table("", &[cell(NAVY_FILL, &probe(WHITE))])).assert_shows("Probe");
    let banded =
        style("Banded", &format!("<w:tblStylePr w:type='firstRow'><w:tcPr>{NAVY_FILL}</w:tcPr></w:tblStylePr>"));
    let body = table("<w:tblStyle w:val='Banded'/>", &[cell("", &probe(WHITE))]);
    document(&body).with("styles", &banded).assert_shows("Probe");
    let on_dark_page = |xml: &str| xml.replace("<w:body>", "<w:background w:color='000000'/><w:body>");
    document(&probe(WHITE)).edit(DOCUMENT, on_dark_page).assert_shows("Probe");
}

#[test]
fn a_box_is_judged_by_its_own_fill() {
    let boxed = |fill: &str| {
        let content = format!("<wps:txbx><w:txbxContent>{}</w:txbxContent></wps:txbx>", probe(WHITE));
        let shape = drawing(&format!("<wps:wsp><wps:spPr>{fill}</wps:spPr>{content}</wps:wsp>"));
        document(&paragraph_with("", &shape.replace("<wp:inline>", "<wp:inline><wp:extent cx='2000000' cy='600000'/>")))
    };
    boxed("<a:solidFill><a:schemeClr val='bg1'/></a:solidFill>").assert_conceals("Probe");
    boxed("<a:solidFill><a:schemeClr val='accent1'/></a:solidFill>").assert_shows("Probe");
    boxed("<a:noFill/>").assert_conceals("Probe");
}

#[test]
fn text_in_a_covered_cell_is_withheld() {
    let rows = [cell("<w:vMerge w:val='restart'/>", &paragraph("Top")), cell("<w:vMerge/>", &paragraph("Probe"))];
    document(&table("", &rows)).assert_conceals("Probe");
}

#[test]
fn a_concealed_heading_stays_out_of_the_outline() {
    let heading = paragraph_with("<w:outlineLvl w:val='0'/>", &run_with("<w:vanish/>", "Probe"));
    assert_eq!(crate::support::info(&document(&heading).bytes())["outline"], serde_json::json!([]));
}

#[test]
fn a_table_style_shades_only_the_parts_that_are_switched_on() {
    let cases = [
        ("firstRow", "w:firstRow='1'", 0, true),
        ("firstRow", "w:firstRow='1'", 1, false),
        ("firstRow", "w:val='0000'", 0, false),
        ("lastRow", "w:val='0040'", 2, true),
        ("lastRow", "w:val='0040'", 1, false),
        ("lastCol", "w:lastColumn='1'", 1, true),
        ("band1Horz", "w:firstRow='1'", 1, true),
        ("band1Horz", "w:firstRow='1'", 2, false),
        ("band1Horz", "w:noHBand='1'", 0, false),
    ];
    for (part, switches, row, is_shaded) in cases {
        let banded =
            style("Banded", &format!("<w:tblStylePr w:type='{part}'><w:tcPr>{NAVY_FILL}</w:tcPr></w:tblStylePr>"));
        for (ink, is_seen) in [(WHITE, is_shaded), ("<w:color w:val='000080'/>", !is_shaded)] {
            let rows = [0, 1, 2].map(|own| cell("", &if own == row { probe(ink) } else { paragraph("Other") }));
            let body = table(&format!("<w:tblStyle w:val='Banded'/><w:tblLook {switches}/>"), &rows);
            let package = document(&body).with("styles", &banded);
            if is_seen { package.assert_shows("Probe") } else { package.assert_conceals("Probe") }
        }
    }
}

#[test]
fn an_outline_counts_by_its_colour() {
    let white = |effect: &str| document(&probe(&format!("<w:color w:val='FFFFFF'/>{effect}")));
    let outline = |colour| {
        format!("<w14:textOutline><w14:solidFill><w14:srgbClr w14:val='{colour}'/></w14:solidFill></w14:textOutline>")
    };
    white(&outline("000080")).assert_shows("Probe");
    white(&outline("FFFFFF")).assert_conceals("Probe");
    white("<w:outline/>").assert_conceals("Probe");
}
