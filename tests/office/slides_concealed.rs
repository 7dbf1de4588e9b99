//! Text that an audience cannot see, and text that only looks as if it were such.

use super::package::*;

const PLACE: [i32; 4] = [100, 100, 200, 50];

fn fill(colour: &str) -> String {
    format!("<a:solidFill><a:schemeClr val='{colour}'/></a:solidFill>")
}

fn probe(shape_properties: &str, run_properties: &str) -> String {
    shape(&(at(PLACE) + shape_properties), &format!("<a:p><a:r>{run_properties}<a:t>Probe</a:t></a:r></a:p>"))
}

fn white_probe(shape_properties: &str) -> String {
    probe(shape_properties, &format!("<a:rPr>{}</a:rPr>", fill("bg1")))
}

fn deck(shapes: &str) -> Package {
    Package::slides(&[&(text_box([0, 0, 100, 20], "Visible") + shapes)])
}

#[test]
fn unseen_shapes_and_runs_are_withheld() {
    for shapes in [
        text_box([800, 100, 200, 50], "Probe"),
        text_box([100, -200, 200, 50], "Probe"),
        text_box(PLACE, "Probe").replace("id='1'", "hidden='1'"),
        probe("", "<a:rPr sz='100'/>"),
        probe("", "<a:rPr><a:noFill/></a:rPr>"),
        probe(
            "",
            "<a:rPr><a:solidFill><a:srgbClr val='000000'><a:alpha val='4000'/></a:srgbClr></a:solidFill></a:rPr>",
        ),
        probe(&fill("accent1"), &format!("<a:rPr>{}</a:rPr>", fill("accent1"))),
        white_probe(""),
    ] {
        deck(&shapes).assert_conceals("Probe");
    }
}

#[test]
fn text_that_can_be_seen_stays() {
    for shapes in [
        text_box([700, 100, 200, 50], "Probe"),
        probe("", "<a:rPr sz='600'/>"),
        white_probe(&fill("accent1")),
        shape(&(at([90, 90, 300, 100]) + &fill("accent1")), "") + &white_probe(""),
    ] {
        deck(&shapes).assert_shows("Probe");
    }
}

#[test]
fn the_master_decides_what_lies_behind() {
    let background = |fill: &str| format!("<p:cSld><p:bg><p:bgPr>{fill}</p:bgPr></p:bg></p:cSld>");
    let band = tree(&shape(&(at([0, 90, 720, 100]) + &fill("accent1")), ""));
    for master in [background(&fill("accent1")), background(&gradient("accent1", "tx1")), band] {
        deck(&white_probe("")).xml(MASTER, "p:sldMaster", &master).assert_shows("Probe");
    }
    let black = probe("", "<a:rPr><a:solidFill><a:srgbClr val='000000'/></a:solidFill></a:rPr>");
    let inverted = background(&fill("bg1")) + "<p:clrMap bg1='dk1' tx1='lt1'/>";
    deck(&black).xml(MASTER, "p:sldMaster", &inverted).assert_conceals("Probe");
}

#[test]
fn a_placeholder_is_where_its_layout_puts_it() {
    let layout = tree(&placeholder("idx='4'", &at([900, 0, 100, 100]), ""));
    deck(&placeholder("idx='4'", "", &line("Probe"))).xml(LAYOUT, "p:sldLayout", &layout).assert_conceals("Probe");
}

/// From the top down.
fn gradient(from: &str, to: &str) -> String {
    let stop = |place, colour| format!("<a:gs pos='{place}'><a:schemeClr val='{colour}'/></a:gs>");
    format!(
        "<a:gradFill><a:gsLst>{}{}</a:gsLst><a:lin ang='5400000'/></a:gradFill>",
        stop(45000, from),
        stop(55000, to)
    )
}

fn block(properties: &str) -> String {
    shape(&(at([50, 50, 400, 400]) + properties), "")
}

fn picture(name: &str, effects: &str, crop: &str) -> String {
    let fill = format!("<p:blipFill><a:blip r:embed='ppt/{name}.png'>{effects}</a:blip>{crop}</p:blipFill>");
    format!("<p:pic>{fill}<p:spPr>{}</p:spPr></p:pic>", at([0, 0, 720, 540]))
}

/// Its upper half has one colour, and its lower half the other.
pub fn png(upper: [u8; 4], lower: [u8; 4]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let pixels = image::RgbaImage::from_fn(8, 8, |_, y| image::Rgba(if y < 4 { upper } else { lower }));
    pixels.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// Text that is seen whatever the slide holds.
fn uppermost() -> String {
    shape(&(at([0, 0, 200, 40]) + &fill("bg1")), &line("Visible")).replace("id='1'", "id='9'")
}

/// The first of each pair conceals the probe, and the second is its honest twin.
fn assert_twins(pairs: &[(String, String)]) {
    let pictures = [("pale", png([255; 4], [0, 0, 0, 255])), ("window", png([0; 4], [0, 0, 0, 255]))];
    let deck = |shapes: &str| {
        pictures.iter().fold(
            deck("").xml(SLIDE, "p:sld", &tree(&(shapes.to_owned() + &uppermost()))),
            |deck, (name, file)| {
                deck.file(&format!("ppt/{name}.png"), file.clone()).relate(SLIDE, "image", &format!("ppt/{name}.png"))
            },
        )
    };
    for (concealing, honest) in pairs {
        deck(concealing).assert_conceals("Probe");
        deck(honest).assert_shows("Probe");
    }
}

#[test]
fn text_is_set_against_what_lies_behind_it() {
    let white = &white_probe("");
    let pattern =
        |front| format!("<a:pattFill prst='pct50'><a:fgClr><a:schemeClr val='{front}'/></a:fgClr></a:pattFill>");
    let inked = |ink: &str| probe("", &format!("<a:rPr>{ink}</a:rPr>"));
    let outlined = |line| inked(&format!("<a:ln>{}</a:ln>{}", fill(line), fill("bg1")));
    assert_twins(&[
        (block(&gradient("bg1", "tx1")) + white, block(&gradient("tx1", "bg1")) + white),
        (block(&pattern("bg1")) + white, block(&pattern("tx1")) + white),
        (block(&fill("tx1")) + &block(&fill("bg1")) + white, block(&fill("bg1")) + &block(&fill("tx1")) + white),
        (picture("pale", "", "") + white, picture("pale", "", "<a:srcRect t='50000'/>") + white),
        (picture("missing", "", "") + white, block(&fill("tx1")) + &picture("missing", "", "") + white),
        (inked(&gradient("bg1", "bg1")), inked(&gradient("bg1", "tx1"))),
        (outlined("bg1"), outlined("tx1")),
    ]);
}

#[test]
fn text_that_is_covered_is_withheld() {
    let plain = || probe("", "");
    let veil = |alpha| {
        block(&format!("<a:solidFill><a:srgbClr val='FFFFFF'><a:alpha val='{alpha}'/></a:srgbClr></a:solidFill>"))
    };
    let preset = |name| block(&format!("<a:prstGeom prst='{name}'/>{}", fill("accent1")));
    let bar = shape(&(at([90, 115, 300, 60]) + &fill("accent1")), "");
    assert_twins(&[
        (plain() + &preset("rect"), preset("rect") + &plain()),
        (plain() + &preset("roundRect"), plain() + &preset("frame")),
        (plain() + &veil(98000), plain() + &veil(60000)),
        (plain() + &picture("pale", "", ""), plain() + &picture("window", "", "")),
        (plain() + &picture("pale", "", ""), plain() + &picture("pale", "<a:alphaModFix amt='40000'/>", "")),
        (plain() + &shape(&(at([90, 90, 300, 26]) + &fill("tx1")), "") + &bar, plain() + &bar),
    ]);
}

#[test]
fn lines_that_run_off_the_slide_or_are_cut_off_are_withheld() {
    let lines = |count: usize, frame: &str| {
        shape(&at(PLACE), &format!("{frame}{}{}", line("Filler").repeat(count), line("Probe")))
    };
    assert_twins(&[
        (lines(30, ""), lines(10, "")),
        (lines(30, ""), lines(30, "<a:bodyPr><a:normAutofit/></a:bodyPr>")),
        (lines(5, "<a:bodyPr vertOverflow='clip'/>"), lines(1, "<a:bodyPr vertOverflow='clip'/>")),
    ]);
}

#[test]
fn a_table_has_the_colours_of_its_style() {
    let table = |switches: &str, ink: &str| {
        let text = format!("<a:p><a:r><a:rPr>{}</a:rPr><a:t>Probe</a:t></a:r></a:p>", fill(ink));
        format!(
            "<p:graphicFrame>{}<a:graphic><a:graphicData><a:tbl><a:tblPr {switches}><a:tableStyleId>\
            {{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}}</a:tableStyleId></a:tblPr><a:tblGrid><a:gridCol w='2540000'/></a:tblGrid>\
            <a:tr h='0'><a:tc><a:txBody>{text}</a:txBody></a:tc></a:tr></a:tbl></a:graphicData></a:graphic></p:graphicFrame>",
            at(PLACE)
        )
    };
    assert_twins(&[
        (table("firstRow='1'", "accent1"), table("", "accent1")),
        (table("", "tx1") + &block(&fill("bg1")), table("firstRow='1'", "bg1")),
    ]);
}

#[test]
fn an_animation_counts_for_its_own_shape() {
    let animated = |shapes: String, effect: &str, target: u32| {
        let name = effect.split(' ').next().unwrap();
        let timing = format!(
            "<p:timing><p:{effect}><p:cBhvr><p:tgtEl><p:spTgt spid='{target}'/></p:tgtEl></p:cBhvr></p:{name}></p:timing>"
        );
        deck("").xml(SLIDE, "p:sld", &(tree(&(shapes + &uppermost())) + &timing))
    };
    let outside = || text_box([800, 100, 200, 50], "Probe");
    animated(outside(), "animMotion path='M 0 0 L -0.5 0 E'", 1).assert_shows("Probe");
    animated(outside(), "animMotion path='M 0 0 L 0.5 0 E'", 1).assert_conceals("Probe");
    animated(outside(), "animMotion path='M 0 0 L -0.5 0 E'", 2).assert_conceals("Probe");
    let covered = || probe("", "") + &block(&fill("accent1")).replace("id='1'", "id='2'");
    animated(covered(), "animEffect", 2).assert_shows("Probe");
    animated(covered(), "animEffect", 3).assert_conceals("Probe");
}

#[test]
fn thousands_of_shapes_change_no_verdict() {
    let dots = (0..5000)
        .map(|index| shape(&(at([index % 100 * 7, 200 + index / 100 * 6, 5, 5]) + &fill("tx1")), ""))
        .collect::<String>();
    assert_twins(&[(dots.clone() + &white_probe(""), dots + &white_probe(&fill("tx1")))]);
}

#[test]
fn the_text_of_a_chart_or_diagram_is_judged() {
    let text = |ink| format!("<a:p><a:r><a:rPr>{}</a:rPr><a:t>Probe</a:t></a:r></a:p>", fill(ink));
    let chart = |ink| {
        let title = format!("<c:chart><c:title><c:tx><c:rich>{}</c:rich></c:tx></c:title></c:chart>", text(ink));
        deck(&frame("<c:chart r:id='ppt/chart.xml'/>")).part(SLIDE, "chart", "ppt/chart.xml", "c:chartSpace", &title)
    };
    let diagram = |ink| {
        let points = format!(
            "<dgm:ptLst><dgm:pt><dgm:spPr>{}</dgm:spPr><dgm:t>{}</dgm:t></dgm:pt></dgm:ptLst>",
            fill("bg1"),
            text(ink)
        );
        deck(&frame("<dgm:relIds r:dm='ppt/data.xml'/>")).part(
            SLIDE,
            "diagramData",
            "ppt/data.xml",
            "dgm:dataModel",
            &points,
        )
    };
    for (concealing, honest) in [(chart("bg1"), chart("tx1")), (diagram("bg1"), diagram("tx1"))] {
        concealing.assert_conceals("Probe");
        honest.assert_shows("Probe");
    }
}

#[test]
fn a_preset_backs_and_covers_within_its_own_outline() {
    let preset = |name, share: u32| {
        let handle = format!("<a:avLst><a:gd name='adj' fmla='val {share}'/></a:avLst>");
        block(&format!("<a:prstGeom prst='{name}'>{handle}</a:prstGeom>{}", fill("tx1")))
    };
    assert_twins(&[
        (preset("frame", 2000) + &white_probe(""), preset("frame", 40000) + &white_probe("")),
        (probe("", "") + &preset("octagon", 5000), probe("", "") + &preset("donut", 2000)),
    ]);
}
