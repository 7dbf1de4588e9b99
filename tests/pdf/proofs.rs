//! Text that only a drawing, a font's own tables or an appearance can judge, each beside its honest twin.

use serde_json::Value;

use super::build::{Pdf, deflate, line, text};
use super::font_programs::words;
use crate::support::{limitations, read};

const BLOB: &str = "60 480 m 60 560 360 560 360 480 c";
const PLACE: &str = "300 0 0 30 60 490 cm";

/// A TrueType font whose glyph 1 is blank, whose glyph 2 only claims to be a triangle, and whose glyph 3 is one.
/// That last glyph overruns its table a little, as viewers allow.
fn true_type() -> Vec<u8> {
    let mut head = vec![0; 54];
    head[18..20].copy_from_slice(&1000_u16.to_be_bytes());
    let triangle = [words(&[1, 0, 0, 500, 700, 2, 0]), vec![1; 3], words(&[0, 250, 250, 0, 700, 64836]), vec![0]];
    let dot = [words(&[1, 0, 0, 500, 700, 2, 0]), vec![1; 3], words(&[0; 6]), vec![0]];
    let tables = [
        (b"glyf", [dot.concat(), triangle.concat()].concat()),
        (b"head", head),
        (b"hhea", [vec![0; 34], words(&[4])].concat()),
        (b"hmtx", words(&[500, 0, 500, 0, 500, 0, 500, 0])),
        (b"loca", words(&[0, 0, 0, 15, 31])),
        (b"maxp", words(&[1, 0, 4, 3, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0])),
    ];
    let (mut file, mut offset) = (words(&[1, 0, 6, 64, 2, 32]), 12 + 16 * tables.len());
    for (tag, table) in &tables {
        file.extend([tag.to_vec(), words(&[0, 0, 0, offset as u16, 0, table.len() as u16])].concat());
        offset += table.len();
    }
    file.into_iter().chain(tables.into_iter().flat_map(|(_, table)| table)).collect()
}

/// Fonts that all read the codes of "Second" so, whatever they draw.
fn fonts(pdf: &mut Pdf) -> String {
    let mut type3 = |procedure: &str| {
        let glyph = pdf.stream("", procedure);
        let procedures = "Second".chars().map(|name| format!("/{name} {glyph} ")).collect::<String>();
        format!(
            "<< /Type /Font /Subtype /Type3 /FontMatrix [0.001 0 0 0.001 0 0] /FontBBox [0 0 500 700] /FirstChar 83
            /LastChar 111 /Widths [{}] /CharProcs << {procedures} >>
            /Encoding << /Differences [83 /S 99 /c /d /e 110 /n /o] >> >>",
            "500 ".repeat(29)
        )
    };
    let [empty, white, red, vast] = [
        "500 0 0 0 0 0 d1",
        "500 0 d0 1 g 0 0 300 700 re f",
        "500 0 d0 1 0 0 rg 0 0 300 700 re f",
        "500 0 d0 1 g -30000 -500 25000 2000 re f",
    ]
    .map(&mut type3);
    let program = pdf.stream("", true_type());
    let mut composite = |glyph: u16| {
        let (glyphs, map) =
            (pdf.stream("", words(&[glyph; 128])), pdf.stream("", "1 beginbfrange <0020> <007E> <0020> endbfrange"));
        format!(
            "<< /Type /Font /Subtype /Type0 /BaseFont /Own /Encoding /Identity-H /ToUnicode {map} /DescendantFonts [<<
            /Subtype /CIDFontType2 /DW 500 /CIDToGIDMap {glyphs} /FontDescriptor << /FontFile2 {program} >> >>] >>"
        )
    };
    let [blank, dot, inked] = [1, 2, 3].map(&mut composite);
    format!(
        "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> /Empty {empty} /White {white} /Red {red}
        /Vast {vast} /Dot {dot} /Narrow << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /FirstChar 0 /Widths [{}] >>
        /Blank {blank} /Inked {inked} /Z << /Type /Font /Subtype /Type1 /BaseFont /ZapfDingbats >>
        /Absent << /Type /Font /Subtype /Type0 /BaseFont /SimSun /Encoding /UniGB-UCS2-H /DescendantFonts [<<
            /Subtype /CIDFontType0 /BaseFont /SimSun /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >> >>",
        "0 ".repeat(128)
    )
}

/// A page with a visible line, and `content`, in which `TEXT` stands for a line that says "Second".
fn page(content: &str) -> Value {
    let mut pdf = Pdf::default();
    let mut picture = |width: usize, samples: &[u8]| {
        let size = format!("/Width {width} /Height {}", samples.len() / width);
        let entries =
            format!("/Subtype /Image {size} /BitsPerComponent 8 /ColorSpace /DeviceGray /Filter /FlateDecode");
        pdf.stream(&entries, deflate(samples))
    };
    let mut random = fastrand::Rng::with_seed(1);
    let (dark, light) = (picture(1, &[0]), picture(1, &[255]));
    let noise = picture(300, &[(); 9000].map(|()| random.u8(..)));
    // Strokes like print where the line is, on a page of 600 by 690.
    let is_stroke =
        |at: usize| (182..190).contains(&(at / 600)) && (72..114).contains(&(at % 600)) && at.is_multiple_of(3);
    let scan = picture(600, &(0..600 * 690).map(|at| if is_stroke(at) { 0 } else { 240 }).collect::<Vec<_>>());
    let pixels = "/Subtype /Image /Width 2 /Height 1 /BitsPerComponent 8";
    let listed = format!("{pixels} /ColorSpace [/Indexed /DeviceRGB 1 <000080FFFFFF>]");
    let [navy, unused] = [[0, 0], [1, 1]].map(|samples| pdf.stream(&listed, samples));
    let broken = pdf.stream(&format!("{pixels} /ColorSpace [/Indexed /DeviceGray 0 <00>] /Filter /DCTDecode"), [0; 2]);
    let inverted = pdf.stream(&format!("{pixels} /ColorSpace /DeviceGray /Decode [1 0]"), [0; 2]);
    let inky = pdf.stream(&format!("{pixels} /ColorSpace /DeviceCMYK"), [0, 0, 0, 255].repeat(2));
    let halves =
        pdf.stream(&pixels.replace("2 /Height 1", "1 /Height 8 /ColorSpace /DeviceGray"), [[0; 4], [255; 4]].concat());
    let mut mask = |grey| {
        let group = pdf.form("/Group << /S /Transparency /CS /DeviceGray >>", &format!("{grey} g 0 0 600 800 re f"));
        format!("<< /SMask << /S /Luminosity /G {group} >> >>")
    };
    let (shut, open) = (mask(0), mask(1));
    let tiling = "/PatternType 1 /PaintType 1 /TilingType 1 /BBox [0 0 4 4] /XStep 4 /YStep 4 /Resources << >>";
    let tile = pdf.stream(tiling, "0 0 4 4 re f");
    let ramp = |from, to| format!("<< /FunctionType 2 /Domain [0 1] /N 1 /C0 [{from}] /C1 [{to}] >>");
    let resources = format!(
        "{} /XObject << /Dark {dark} /Light {light} /Noise {noise} /Scan {scan} /Navy {navy} /Unused {unused}
            /Broken {broken} /Inverted {inverted} /Inky {inky} /Halves {halves} >> /Pattern << /Tile {tile} >>
        /Shading << /Dusk << /ShadingType 2 /ColorSpace /DeviceGray /Coords [0 0 600 0] /Function {} >> >>
        /ColorSpace << /Listed [/Indexed /DeviceGray 1 <FF00>] /Liar [/Separation /Black /DeviceGray {}] >>
        /ExtGState << /Shut {shut} /Open {open} /Half << /ca 0.5 >> /Lighten << /BM /Lighten >> /Invert << /BM /Difference >>
            /Hue << /BM /Color >> >>",
        fonts(&mut pdf),
        ramp(0.0, 0.02),
        ramp(1.0, 1.0),
    );
    let content = content.replace("TEXT", &line(500, "Second")).replace("BLOB", BLOB).replace("PLACE", PLACE);
    pdf.page(line(700, "First") + &content, &resources, "").read()
}

fn set(font: &str, string: &str) -> String {
    format!("BT /{font} 12 Tf 72 500 Td {string} Tj ET ")
}

#[test]
fn what_makes_no_difference_to_the_page_is_withheld() {
    const WIDE: &str = "<005300650063006F006E0064>";
    let hatch = |step: f32| {
        let lines = (0..60).map(|row| format!("60 {0} m 360 {0} l ", 495.0 + row as f32 * step));
        format!("TEXT 0.5 w {} S", lines.collect::<String>())
    };
    let specks = "0 0 1 1 re f ".repeat(200_001);
    let pairs: [(&str, &str); _] = [
        ("q PLACE /Dark Do Q TEXT", "q PLACE /Light Do Q TEXT"),
        ("q PLACE /Light Do Q 1 g TEXT", "q PLACE /Dark Do Q 1 g TEXT"),
        ("q BLOB W n /Dusk sh Q TEXT", "q BLOB W n /Dusk sh Q 1 g TEXT"),
        ("/Pattern cs /Tile scn BLOB f 0 g TEXT", "/Pattern cs /Tile scn TEXT"),
        ("/Listed cs 0 sc TEXT", "/Listed cs 1 sc TEXT"),
        ("/Liar cs 1 sc TEXT", "BLOB f /Liar cs 1 sc TEXT"),
        ("/Shut gs TEXT", "/Open gs TEXT"),
        ("1 g BLOB f 0 g /Lighten gs TEXT", "1 g BLOB f /Invert gs TEXT"),
        // Bare paper takes no part in a blend.
        ("/Invert gs 1 g TEXT", "/Lighten gs TEXT"),
        ("1 g BLOB f TEXT /Hue gs 1 0.5 0 rg BLOB f", "1 g TEXT /Hue gs 1 0.5 0 rg BLOB f"),
        ("q PLACE /Unused Do Q 1 g TEXT", "q PLACE /Navy Do Q 1 g TEXT"),
        ("q PLACE /Broken Do Q 1 g TEXT", "q PLACE /Broken Do Q TEXT"),
        ("q PLACE /Inverted Do Q 1 g TEXT", "q PLACE /Inverted Do Q TEXT"),
        ("q 300 0 0 200 60 380 cm /Halves Do Q TEXT", "q 300 0 0 -200 60 580 cm /Halves Do Q TEXT"),
        ("q PLACE /Inky Do Q 0 0 0 1 k TEXT", "q PLACE /Inky Do Q 0 0 0 1 k 0 0 0 0 sc TEXT"),
        ("q 50 480 320 50 re 65 495 90 20 re W* n PLACE /Dark Do Q 1 g TEXT", "q BLOB W n PLACE /Dark Do Q 1 g TEXT"),
        ("BLOB BLOB f* 1 g TEXT", "BLOB BLOB f 1 g TEXT"),
        (&format!("6 Tc {} 60 490 m 360 490 l 360 520 l 60 525 l f", set("Narrow", "(Second)")), "TEXT BLOB S"),
        ("q /Invert gs 0 0 9 9 re f Q 1 g TEXT", "1 g BLOB f 0 g TEXT /Invert gs 1 g BLOB f"),
        ("TEXT BLOB f", "TEXT BLOB S"),
        (&format!("TEXT 1 g /Half gs {}", "BLOB f ".repeat(7)), "TEXT 1 g /Half gs BLOB f"),
        (&hatch(0.4), &hatch(4.0)),
        ("0 0 m 600 0 l 600 800 l W n TEXT", "0 0 m 0 800 l 600 800 l W n TEXT"),
        ("60 499 300 1.5 re W n TEXT", "60 499 300 7 re W n TEXT"),
        ("0.3 w 60 503 m 360 504 l S 1 g TEXT", "20 w 60 503 m 360 504 l S 1 g TEXT"),
        (&format!("{specks} 1 g TEXT"), &format!("{specks} BLOB f 1 g TEXT")),
        (&format!("-6.5 Tc {}", set("F", "(Second_dance)")), "-1 Tc TEXT"),
        (&set("Empty", "(Second)"), &set("Red", "(Second)")),
        (&set("White", "(Second)"), &format!("BLOB f {}", set("White", "(Second)"))),
        (&set("Blank", WIDE), &set("Inked", WIDE)),
        (&set("Dot", WIDE), &set("Inked", WIDE)),
    ];
    for (trick, twin) in pairs {
        let (hidden, seen) = (page(trick), page(twin));
        assert_eq!(text(&hidden), "First", "{trick:.80}");
        assert!(limitations(&hidden).contains(&"concealed_text_withheld"), "{trick:.80}");
        assert_eq!(text(&seen), "First Second", "{twin:.80}");
        assert!(!limitations(&seen).contains(&"concealed_text_withheld"), "{twin:.80}");
    }
}

#[test]
fn glyphs_can_cover_text_and_be_its_ground() {
    let block = "BT /Z 80 Tf 66 480 Td (n) Tj ET";
    assert!(!text(&page(&format!("TEXT {block}"))).contains("Second"));
    assert!(text(&page(&format!("{block} 1 g TEXT"))).contains("Second"));
    for cover in ["BT /Vast 12 Tf 400 500 Td (S) Tj ET", "1 G 1 Tr 120 w BT /F 12 Tf 88 550 Td (-) Tj ET"] {
        assert!(!text(&page(&format!("TEXT {cover}"))).contains("Second"), "{cover}");
    }
}

#[test]
fn a_slanted_line_is_judged_wherever_it_wanders() {
    let letters = |y: fn(usize) -> usize, word: &str| -> String {
        word.chars()
            .enumerate()
            .map(|(at, it)| format!("1 0.02 -0.02 1 {} {} Tm ({it}) Tj ", 72 + 7 * at, y(at)))
            .collect()
    };
    let arch = letters(|at| if at == 0 || at == 7 { 500 } else { 515 }, "xSecondx");
    let shown = |cover| text(&page(&format!("BT /F 12 Tf {arch} ET {cover}"))).replace(' ', "");
    assert!(shown("").contains("Second") && !shown("60 512 300 30 re f").contains("con"));
}

#[test]
fn a_proof_keeps_the_state_that_distant_content_sets() {
    // Only "Second" is in doubt. Its font, colour and place are set by commands that paint elsewhere.
    let content = |grey: u8| {
        format!(
            "q 200 0 0 30 300 490 cm /Dark Do Q q 280 480 m 280 560 520 560 520 480 c W n /Dusk sh Q
            BT /F 12 Tf 14 TL 72 528 Td (One) ' q /Z 9 Tf Q T* [(Two) -20000] TJ {grey} g (Second) Tj ET"
        )
    };
    assert!(text(&page(&content(1))).contains("Second"));
    assert_eq!(text(&page(&content(0))), "First One Two");
}

#[test]
fn a_page_that_is_doubtful_all_over_stays_within_the_limits() {
    let veils = "0 0 m 0 650 l 600 640 l 600 0 l f ".repeat(30_000);
    let lines: String = (0..45).map(|row| line(40 + 12 * row, &"Second ".repeat(11))).collect();
    let reading = page(&format!("{lines} /Pattern cs /Tile scn {veils}"));
    assert_eq!(text(&reading), "First");
    assert!(limitations(&reading).contains(&"concealed_text_withheld"));
}

#[test]
fn a_font_that_only_a_viewer_has_is_judged_all_the_same() {
    let shown = set("Absent", "<4E2D6587>");
    assert_eq!(text(&page(&format!("q PLACE /Light Do Q {shown}"))), "First 中文");
    assert_eq!(text(&page(&format!("q PLACE /Dark Do Q {shown}"))), "First");
}

#[test]
fn a_word_is_not_delivered_with_holes() {
    assert_eq!(text(&page("TEXT 14 w 92 490 m 93 520 l S")), "First Second");
}

#[test]
fn a_text_layer_stands_only_on_print() {
    let scan = "q 600 0 0 690 0 0 cm /Scan Do Q";
    for content in [format!("{scan} 3 Tr TEXT"), format!("3 Tr TEXT {scan}"), format!("TEXT {scan}")] {
        let reading = page(&content);
        assert_eq!((text(&reading).as_str(), limitations(&reading)), ("First Second", vec!["text_layer_unverified"]));
    }
    assert_eq!(text(&page(&format!("{scan} 3 Tr {}", line(500, "Second and more")))), "First Second");
    let unprinted = [
        "q PLACE /Light Do Q 3 Tr TEXT".into(),
        "q PLACE /Noise Do Q 3 Tr TEXT".into(),
        format!("{scan} 3 Tr {}", line(300, "Second")),
        format!("q 600 0 0 690 0 0 cm /Light Do Q TEXT 60 480 300 50 re W n {scan}"),
    ];
    for content in unprinted {
        assert_eq!(text(&page(&content)), "First", "{content}");
    }
}

#[test]
fn a_page_that_spends_its_budget_withholds_only_what_is_in_doubt() {
    let mut pdf = Pdf::default();
    let vast =
        pdf.stream("/Subtype /Image /Width 60000 /Height 60000 /BitsPerComponent 8 /ColorSpace /DeviceGray", [255]);
    let resources = format!("/XObject << /Vast {vast} >>");
    let content = format!("{} q {PLACE} /Vast Do Q {}", line(700, "First"), line(500, "Second"));
    let reading = pdf.page(content, &resources, "").page(format!("{BLOB} f 1 g {}", line(500, "Third")), "", "").read();
    assert_eq!(text(&reading), "First Third");
    assert!(limitations(&reading).contains(&"concealed_text_withheld"));
}

#[test]
fn a_font_s_own_tables_overrule_a_map_that_says_other_words() {
    let reading = |names: &str, is_embedded: bool| {
        let mut pdf = Pdf::default();
        let pairs =
            "militarywe".chars().zip(1..).map(|(letter, code)| format!("<{code:02X}> <{:04X}> ", letter as u32));
        let map = pdf.stream("", format!("10 beginbfchar {} endbfchar", pairs.collect::<String>()));
        let program = if is_embedded { format!("/FontFile3 {}", pdf.stream("", "")) } else { String::new() };
        // The widths are those of the letters that the names say, or else those that the map says.
        let widths = if names.starts_with("w") {
            "722 222 222 222 556 833 278 333 556 500"
        } else {
            "833 222 222 222 278 556 333 500 722 556"
        };
        let font = format!(
            "/Font << /F << /Subtype /Type1 /BaseFont /Helvetica /ToUnicode {map} /FirstChar 1 /Widths [{widths}]
            /Encoding << /Differences [1 {}] >> /FontDescriptor << {program} >> >> >>",
            names.chars().map(|name| format!("/{name}")).collect::<String>()
        );
        text(&pdf.page("BT /F 12 Tf 72 700 Td <0102030405060708090A> Tj ET", &font, "").read())
    };
    assert_eq!(reading("willamtres", false), "willamtres");
    assert_eq!(reading("willamtres", true), "willamtres");
    assert_eq!(reading("ABCDEFGHIJ", true), "militarywe");
}

#[test]
fn fields_and_text_boxes_say_what_they_show() {
    let (field, text_box) = ("/Subtype /Widget /FT /Tx /V (Stored)", "/Subtype /FreeText /Contents (Stored)");
    let cases = [
        (field, Some(line(505, "Stored")), "First Stored"),
        (field, Some(line(505, "Other words")), "First Other words"),
        (field, Some(format!("1 g {}", line(505, "Stored"))), "First"),
        (field, Some(format!("60 500 200 20 re f 1 g {}", line(505, "Stored"))), "First Stored"),
        (field, Some(String::new()), "First"),
        (text_box, Some(format!("1 g {}", line(505, "Stored"))), "First"),
        (&format!("{field} /DA (/Helv 0 Tf 1 g)"), None, "First"),
        (&format!("{field} /DA (/Helv 0 Tf 1 g) /MK << /BG [0] >>"), None, "First Stored"),
        (&format!("{text_box} /DA (/Helv 0.5 Tf)"), None, "First"),
    ];
    for (entries, appearance, expected) in cases {
        let mut pdf = Pdf::default();
        let shown = appearance.as_ref().map(|it| format!("/AP << /N {} >>", pdf.stream("/BBox [60 500 260 520]", it)));
        let annotations = format!("/Annots [<< /Rect [60 500 260 520] {entries} {} >>]", shown.unwrap_or_default());
        assert_eq!(text(&pdf.page(line(700, "First"), "", &annotations).read()), expected, "{entries} {appearance:?}");
    }
}

#[test]
fn any_annotation_can_cover_text() {
    for (paint, expected) in [("f", "First"), ("S", "First Second")] {
        let mut pdf = Pdf::default();
        let shape = pdf.form("", &format!("{BLOB} {paint}"));
        let annotations = format!("/Annots [<< /Subtype /Highlight /Rect [0 0 600 800] /AP << /N {shape} >> >>]");
        let bytes = pdf.page(line(700, "First") + &line(500, "Second"), "", &annotations).bytes();
        assert_eq!(text(&read(&bytes, &[])), expected);
    }
}
