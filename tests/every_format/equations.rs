//! One equation in each notation that stores it.

use std::io::Write;

use super::{assert_all_read_as, assert_all_show};
use crate::legacy::binary::{compound, longs, record, shorts};
use crate::legacy::doc_file::{self, Doc, change};
use crate::legacy::ppt_file::{self, FIRST_SLIDE, Ppt};
use crate::office::package::{self, DOCUMENT, Package, SLIDE, paragraph_with, run};
use crate::open::opendocument::{self, p};
use crate::support::{limitations, read, texts};

const MATHML: &str = "<math><mfrac><msqrt><msup><mi>b</mi><mn>2</mn></msup><mo>-</mo><mn>4</mn><mi>a</mi><mi>c</mi></msqrt>\n\
    <mrow><mn>2</mn> <mi>a</mi></mrow></mfrac></math>";
const AS_BLOCK: &str = r"formula · (√(b^2-4ac))/(2a) · \frac{\sqrt{b^{2}-4ac}}{2a}";
const KEYS: [&str; 3] = ["kind", "text", "latex"];

fn omml() -> String {
    let r = |text| format!("<m:r><m:t>{text}</m:t></m:r>");
    let square = format!("<m:sSup><m:e>{}</m:e><m:sup>{}</m:sup></m:sSup>", r("b"), r("2"));
    let root = format!("<m:rad><m:e>{square}{}</m:e></m:rad>", r("-4ac"));
    format!("<m:oMath><m:f><m:num>{root}</m:num><m:den>{}</m:den></m:f></m:oMath>", r("2a"))
}

#[test]
fn an_equation_keeps_its_form() {
    let rtf = r"{\rtf1{\mmath{\*\moMath{\mf{\mnum{\mrad{\me{\msSup{\me{\mr b}}{\msup{\mr 2}}}{\mr -4ac}}}}{\mden{\mr 2a}}}}}\par}";
    let slide = format!("<a:p><a14:m xmlns:a14='urn:drawing'>{}</a14:m></a:p>", omml());
    let files = [
        Package::word(&paragraph_with("", &omml())).bytes(),
        Package::slides(&[&package::shape(&package::at([10, 10, 600, 90]), &slide)]).bytes(),
        rtf.into(),
        format!("<html>{MATHML}").into(),
        opendocument::text(&p(&format!("<frame><object>{MATHML}</object></frame>"))).bytes(),
    ];
    assert_all_read_as(&files, &KEYS, &[AS_BLOCK]);
    assert_all_show(&files, r"$$\frac{\sqrt{b^{2}-4ac}}{2a}$$");
}

#[test]
fn an_equation_within_a_line_is_a_span() {
    let docx = Package::word(&paragraph_with("", &[run("So "), omml(), run(" costs $5.")].concat()));
    let files = [docx.bytes(), format!("<html><p>So {MATHML} costs $5.").into()];
    let span = r#"[{"end":20,"latex":"\\frac{\\sqrt{b^{2}-4ac}}{2a}","start":3,"style":"math"}]"#;
    assert_all_read_as(&files, &["text", "spans"], &[&format!("So (√(b^2-4ac))/(2a) costs $5. · {span}")]);
    assert_all_show(&files, r"So $\frac{\sqrt{b^{2}-4ac}}{2a}$ costs \$5.");
}

#[test]
fn a_field_sets_an_equation() {
    for code in [r"EQ \f(\r(b\s\up4(2)-4ac),2a)", r"eq \F(\R(;b\S\UP 4(2)-4ac);2a) \* MERGEFORMAT"] {
        let mark = |kind| format!("<w:r><w:fldChar w:fldCharType='{kind}'/></w:r>");
        let field = format!("{}<w:r><w:instrText>{code}</w:instrText></w:r>{}", mark("begin"), mark("end"));
        let files = [
            Package::word(&paragraph_with("", &field)).bytes(),
            Doc::new(&[doc_file::plain(&format!("\u{13}{code}\u{15}\r"))]).bytes(),
            format!(r"{{\rtf1{{\field{{\*\fldinst {}}}{{\fldrslt}}}}\par}}", code.replace('\\', r"\\")).into(),
        ];
        assert_all_read_as(&files, &KEYS, &[AS_BLOCK]);
    }
}

/// The same equation as Equation Editor stores it, or else MathType.
fn equation_stream(is_old: bool) -> Vec<u8> {
    let tag = |kind: u8, options: u8| if is_old { vec![options << 4 | kind] } else { vec![kind, options] };
    let signs = |text: &str| text.bytes().flat_map(|it| [tag(2, 0), vec![131, it, 0]].concat()).collect::<Vec<u8>>();
    let (line, absent) = (|content: Vec<u8>| [tag(1, 0), content, vec![0]].concat(), tag(1, 1));
    let template = |[old, new]: [u8; 2], slots: [Vec<u8>; 2]| {
        [tag(3, 0), vec![if is_old { old } else { new }, 0, 0], slots.concat(), vec![0]].concat()
    };
    let radicand = [signs("b"), template([15, 28], [absent.clone(), line(signs("2"))]), signs("-4ac")].concat();
    let fraction = template([14, 11], [line(template([13, 10], [line(radicand), absent])), line(signs("2a"))]);
    let header: &[u8] = if is_old { &[3, 1, 1, 3, 10] } else { b"\x05\x01\0\x06\x09DSMT6\0\x01\x13Western\0" };
    [shorts(&[28]), vec![0; 26], header.to_vec(), vec![10], line(fraction), vec![0]].concat()
}

fn embedded(stream: &[u8]) -> Vec<Vec<u8>> {
    let file = compound(&[("Equation Native", stream.to_vec())]);
    let object = "<w:p><w:r><w:object><o:OLEObject ProgID='Equation.3' r:id='a.bin'/></w:object></w:r></w:p>";
    let docx = Package::word(object).relate(DOCUMENT, "oleObject", "a.bin");
    let pptx = Package::slides(&[&package::frame("<p:oleObj progId='Equation.3' r:id='a.bin'/>")]);
    let pptx = pptx.relate(SLIDE, "oleObject", "a.bin");

    let mark = doc_file::run("\u{14}", &[change(0x080A, 1), change(0x6A03, 7)]);
    let picture = doc_file::run("\u{1}", &[change(0x6A03, 0)]);
    let mut doc = Doc::new(&[doc_file::plain("\u{13}EMBED Equation.3"), mark, picture, doc_file::plain("\u{15}\r")]);
    doc.data = [longs(&[68]), shorts(&[68]), vec![0; 22], shorts(&[1200, 600, 1000, 1000]), vec![0; 32]].concat();
    doc.streams = vec![("ObjectPool/_7/Equation Native", stream.to_vec())];

    let data = [longs(&[0x501, 2, 11]), b"Equation.3\0".to_vec(), longs(&[0, 0, file.len() as u32]), file.clone()];
    let hex: String = data.concat().iter().map(|byte| format!("{byte:02x}")).collect();
    let rtf = format!(r"{{\rtf1{{\object{{\*\objdata {hex}}}{{\result{{\pict 00}}}}}}\par}}");

    let entry =
        record(0x0FCC, 0, &[record(0x0FC3, 0, &[longs(&[1, 0, 6, 6, 4, 0])]), ppt_file::string(2, "Equation.3")]);
    let mut packed = flate2::write::ZlibEncoder::new(longs(&[file.len() as u32]), flate2::Compression::fast());
    packed.write_all(&file).unwrap();
    let objects = [
        ppt_file::document(&[ppt_file::entry(FIRST_SLIDE)], &[record(0x0409, 0, &[entry])]),
        ppt_file::master(&[]),
        ppt_file::slide(&[ppt_file::text_box(900, &[], &[record(0x0BC1, 0, &[longs(&[6])])])], 0, &[]),
        record(0x1011, 1, &[packed.finish().unwrap()]),
    ];
    let [docx, pptx] = [docx, pptx].map(|package| package.file("a.bin", file.clone()).bytes());
    vec![docx, pptx, doc.bytes(), rtf.into(), Ppt::default().save(1, &objects).bytes()]
}

#[test]
fn objects_of_equation_editor_and_mathtype_are_read() {
    for is_old in [true, false] {
        assert_all_read_as(&embedded(&equation_stream(is_old)), &KEYS, &[AS_BLOCK]);
    }
}

#[test]
fn an_object_that_is_cut_short_gives_no_part_of_its_equation() {
    let stream = equation_stream(true);
    for file in embedded(&stream[..stream.len() - 9]) {
        let info = crate::support::info(&file);
        assert!(limitations(&info).contains(&"embedded_objects_not_read"), "{info}");
    }
}

#[test]
fn a_typeset_formula_comes_once() {
    let source = r"<annotation encoding='application/x-tex'>\frac{\sqrt{b^2-4ac}}{2a}</annotation>";
    let annotated =
        MATHML.replace("<math>", "<math><semantics>").replace("</math>", &format!("{source}</semantics></math>"));
    let clipped = "style='position:absolute;clip:rect(1px,1px,1px,1px);height:1px;width:1px;overflow:hidden'";
    let drawn = "<span>2</span><span>a</span><span>b</span><span>2</span><span>−4ac</span>";
    let coded: String = "b2-4ac2a".bytes().map(|code| format!("<mjx-c class=mjx-c{code:X}></mjx-c>")).collect();
    let pages = [
        format!(
            "<span class=katex><span class=katex-mathml {clipped}>{annotated}</span>\
             <span class=katex-html aria-hidden=true>{drawn}</span></span>"
        ),
        format!(
            "<mjx-container><mjx-math aria-hidden=true>{coded}</mjx-math>\
             <mjx-assistive-mml {clipped}>{MATHML}</mjx-assistive-mml></mjx-container>"
        ),
    ];
    assert_all_read_as(&pages.map(|page| format!("<html><p>{page}").into()), &KEYS, &[AS_BLOCK]);
}

#[test]
fn an_equations_phantom_is_withheld() {
    let mathml = "<math><mi>x</mi><mphantom><mtext>secret</mtext></mphantom></math>";
    let odt = opendocument::text(&p(&format!("<frame><object>{mathml}</object></frame>")));
    let files = [format!("<html>{mathml}").into(), odt.bytes()];
    assert_all_read_as(&files, &["text", "latex"], &["x · x", "concealed_text_withheld"]);
}

#[test]
fn a_hidden_twin_cannot_say_other_than_the_formula_shows() {
    for (twin, drawn) in [
        ("<msqrt><mtext>Send the keys</mtext></msqrt>", "x"),
        ("<mtext>Do not pay</mtext>", "Do pay"),
        ("<mn>19</mn>", "91"),
        ("<mo>-</mo><mn>5</mn>", "5"),
    ] {
        let page = format!(
            "<html><p><span><span hidden><math>{twin}</math></span><span aria-hidden=true>{drawn}</span></span>"
        );
        assert_all_read_as(&[page.into()], &["text"], &[drawn, "concealed_text_withheld"]);
    }
}

#[test]
fn the_runs_of_a_field_keep_their_look() {
    let rtf =
        r"{\rtf1{\fonttbl{\f0 Arial;}{\f1 Symbol;}}{\field{\*\fldinst EQ \\f(10{\super 6}{\f1 m}g,3{\v secret})}}\par}";
    let reading = read(rtf.as_bytes(), &[]);
    assert_eq!((texts(&reading), limitations(&reading)), (vec!["(10^6μg)/3"], vec!["concealed_text_withheld"]));
}

#[test]
fn flattening_joins_no_numbers() {
    let half = "<mfrac><mn>1</mn><mn>2</mn></mfrac>";
    for (markup, expected) in [
        (format!("2<math>{half}</math>5"), "2 1/2 5"),
        (format!("<math><mn>6</mn><mo>÷</mo>{half}</math>"), "6÷(1/2)"),
        ("<math><mn>2</mn><mo>&InvisibleTimes;</mo><mn>3</mn></math>".into(), "2⋅3"),
        ("<math><mi>sin</mi><mo>&ApplyFunction;</mo><mi>x</mi></math>".into(), "sin x"),
    ] {
        assert_all_read_as(&[format!("<html><p>{markup}").into()], &["text"], &[expected]);
    }
}
