//! Runs that are bold, raised, lowered, monospaced or in a font of symbols.

use super::{assert_all_read_as, assert_all_show};
use crate::legacy::binary::{longs, record, shorts};
use crate::legacy::doc_file::{self, Doc, change};
use crate::legacy::ppt_file::{self, OTHER, Ppt};
use crate::office::package::{self, Package};
use crate::open::opendocument::{self, p, style};
use crate::sheets::workbook;
use crate::support::{blocks, read, texts};

#[derive(Clone, Copy)]
enum Way {
    Bold,
    Italic,
    Raised,
    Lowered,
    Font(&'static str),
}

/// A line of three runs, of which the middle one is set in some way.
#[derive(Clone, Copy)]
struct Line(&'static str, Way, &'static str, &'static str);

#[test]
fn bold_and_italic_are_spans() {
    for (way, name, shown) in [(Way::Bold, "bold", "Do **not** dive"), (Way::Italic, "italic", "Do *not* dive")] {
        let line = Line("Do ", way, "not", " dive");
        let expected = format!(r#"Do not dive · [{{"end":6,"start":3,"style":"{name}"}}]"#);
        assert_all_read_as(&line.in_every_format(), &["text", "spans"], &[&expected]);
        assert_all_show(&line.in_every_format(), shown);
    }
}

#[test]
fn a_script_never_changes_a_value() {
    for (line, expected) in [
        (Line("3 × 10", Way::Raised, "6", " m"), "3 × 10⁶ m"),
        (Line("10", Way::Raised, "-3", ""), "10⁻³"),
        (Line("2", Way::Raised, "n", ""), "2ⁿ"),
        (Line("10", Way::Raised, "4.5", " m"), "10^(4.5) m"),
        (Line("(1+r)", Way::Raised, "t", ""), "(1+r)^(t)"),
        (Line("$459", Way::Raised, ".99", ""), "$459.99"),
        (Line("101", Way::Lowered, "2", ""), "101₂"),
        (Line("2", Way::Raised, "1", "⁄3"), "2 1⁄3"),
        (Line("the 2", Way::Raised, "nd", " time"), "the 2nd time"),
    ] {
        assert_all_read_as(&line.in_every_format(), &["text"], &[expected]);
    }
}

#[test]
fn a_script_on_a_letter_is_a_span() {
    let line = Line("H", Way::Lowered, "2", "O");
    let expected = r#"H2O · [{"end":2,"start":1,"style":"subscript"}]"#;
    assert_all_read_as(&line.in_every_format(), &["text", "spans"], &[expected]);
    assert_all_show(&line.in_every_format(), "H<sub>2</sub>O");
}

#[test]
fn a_run_is_raised_by_its_position_too() {
    let docx = package::run("10") + &package::run_with("<w:position w:val='8'/><w:sz w:val='14'/>", "6");
    let raised = doc_file::run("6", &[change(0x4845, 8), change(0x4A43, 14)]);
    let files = [
        Package::word(&package::paragraph_with("", &docx)).bytes(),
        Doc::new(&[doc_file::plain("10"), raised, doc_file::plain("\r")]).bytes(),
        br"{\rtf1 10{\up8\fs14 6}\par}".into(),
        b"<html>10<span style='vertical-align:super'>6</span>".into(),
        b"<html>10<span style='position:relative;top:-.5em;font-size:70%'>6</span>".into(),
    ];
    assert_all_read_as(&files, &["text"], &["10⁶"]);
}

#[test]
fn a_font_of_symbols_gives_what_it_draws() {
    let dose = Line("50 ", Way::Font("Symbol"), "m", "g");
    assert_all_read_as(&dose.where_runs_name_their_font(), &["text"], &["50 μg"]);
    let tick = Line("Done ", Way::Font("Wingdings"), "\u{F0FC}", "");
    assert_all_read_as(&[tick.docx(), tick.odt(), tick.pptx(), tick.xlsx()], &["text"], &["Done ✓"]);
}

#[test]
fn a_monospaced_word_is_code() {
    let line = Line("Then call ", Way::Font("Consolas"), "drain()", " to empty the moat.");
    let files = [line.docx(), line.rtf(), line.odt(), line.html(), line.pptx(), line.odp()];
    assert_all_show(&files, "Then call `drain()` to empty the moat.");
}

/// A paragraph of usual text, and then these in a typewriter's face.
fn typed(lines: &[&str]) -> Vec<Vec<u8>> {
    let each = |write: &dyn Fn(&str) -> String| lines.iter().map(|line| write(line)).collect::<String>();
    let docx = each(&|line| package::paragraph_with("", &package::run_with("<w:rFonts w:ascii='Courier New'/>", line)));
    let rtf = each(&|line| line.replace('{', r"\{").replace('}', r"\}") + r"\par ");
    let odt = each(&|line| p(&format!("<span style-name='T'>{}</span>", line.replace("    ", "<s c='4'/>"))));
    vec![
        Package::word(&(package::paragraph("Intro") + &docx)).bytes(),
        format!(r"{{\rtf1{{\fonttbl{{\f0 Arial;}}{{\f1\fmodern Courier New;}}}}\f0 Intro\par\f1 {rtf}}}").into(),
        opendocument::text(&(p("Intro") + &odt))
            .styled(&style("T", "text", "text-properties fo:font-family='Courier New'"))
            .bytes(),
    ]
}

#[test]
fn monospaced_lines_are_a_listing() {
    let lines = ["if (depth == 2) {", "    dredge(north);", "", "}"];
    let files = typed(&lines);
    assert_all_read_as(&files, &["kind", "text"], &["paragraph · Intro", &format!("code · {}", lines.join("\n"))]);
}

#[test]
fn a_query_is_a_listing() {
    let lines = ["SELECT side, depth, date, cost FROM soundings", "    WHERE depth IS NOT NULL AND cost IS NULL"];
    assert_all_read_as(&typed(&lines), &["kind"], &["paragraph", "code"]);
}

#[test]
fn a_memo_in_a_typewriter_face_is_prose() {
    let memo = [
        "TO:     All staff",
        "The moat was sounded on Monday, and it is shallower than it was in the spring of last year.",
        "We ask that the north side be dredged before the winter, as the works team has proposed.",
    ];
    for file in typed(&memo) {
        let reading = read(&file, &[]);
        assert_eq!(texts(&reading)[2..], memo[1..]);
        assert!(blocks(&reading).iter().all(|it| it["kind"] == "paragraph" && it["spans"].is_null()), "{reading}");
    }
}

#[test]
fn a_style_makes_a_listing_of_any_words() {
    let body = package::styled("C", "first words") + &package::styled("C", "  more words");
    let docx = Package::word(&body).with("styles", &package::style("C", "<w:name w:val='Source Code'/>"));
    let html = b"<html><pre>first words\n  more words</pre>";
    assert_all_read_as(&[docx.bytes(), html.into()], &["kind", "text"], &["code · first words\n  more words"]);
}

impl Line {
    fn where_runs_name_their_font(self) -> Vec<Vec<u8>> {
        vec![self.docx(), self.rtf(), self.odt(), self.html(), self.pptx(), self.odp(), self.xlsx(), self.ods()]
    }

    fn in_every_format(self) -> Vec<Vec<u8>> {
        [self.where_runs_name_their_font(), vec![self.doc(), self.ppt()]].concat()
    }

    /// One of `settings`, which are in the order of the ways. A font's name takes the place of `FONT`.
    fn setting(self, settings: [&str; 5]) -> String {
        match self.1 {
            Way::Bold => settings[0].into(),
            Way::Italic => settings[1].into(),
            Way::Raised => settings[2].into(),
            Way::Lowered => settings[3].into(),
            Way::Font(name) => settings[4].replace("FONT", name),
        }
    }

    fn runs(self, settings: [&str; 5], run: impl Fn(&str, &str) -> String) -> String {
        [run("", self.0), run(&self.setting(settings), self.2), run("", self.3)].concat()
    }

    fn docx(self) -> Vec<u8> {
        let (raised, lowered) = ("<w:vertAlign w:val='superscript'/>", "<w:vertAlign w:val='subscript'/>");
        let settings = ["<w:b/>", "<w:i/>", raised, lowered, "<w:rFonts w:ascii='FONT' w:hAnsi='FONT'/>"];
        Package::word(&package::paragraph_with("", &self.runs(settings, package::run_with))).bytes()
    }

    fn doc(self) -> Vec<u8> {
        let set = match self.1 {
            Way::Bold => change(0x0835, 1),
            Way::Italic => change(0x0836, 1),
            Way::Raised => change(0x2A48, 1),
            _ => change(0x2A48, 2),
        };
        let end = doc_file::plain(&format!("{}\r", self.3));
        Doc::new(&[doc_file::plain(self.0), doc_file::run(self.2, &[set]), end]).bytes()
    }

    fn rtf(self) -> Vec<u8> {
        let runs = self.runs([r"\b ", r"\i ", r"\super ", r"\sub ", r"\f1 "], |set, text| format!("{{{set}{text}}}"));
        let fonts = format!(r"{{\fonttbl{{\f0 Arial;}}{{\f1 {};}}}}", self.setting(["", "", "", "", "FONT"]));
        format!(r"{{\rtf1{fonts}\f0{}\par}}", runs.replace('×', r"\'d7").replace('⁄', r"\u8260?")).into()
    }

    fn html(self) -> Vec<u8> {
        let tags = self.setting(["b", "i", "sup", "sub", "font face=FONT"]);
        format!("<html><p>{}<{tags}>{}</{}>{}", self.0, self.2, tags.split(' ').next().unwrap(), self.3).into()
    }

    fn open_document(self, kind: &'static str, around: &str) -> Vec<u8> {
        let (raised, lowered) = ("text-position='super 58%'", "text-position='-33% 58%'");
        let set = self.setting(["font-weight='bold'", "font-style='italic'", raised, lowered, "font-family='FONT'"]);
        let line = p(&format!("{}<text:span text:style-name='T'>{}</text:span>{}", self.0, self.2, self.3));
        let package = opendocument::Package::new(kind, &around.replace('…', &line));
        package.styled(&style("T", "text", &format!("text-properties {set}"))).bytes()
    }

    fn odt(self) -> Vec<u8> {
        self.open_document("text", "…")
    }

    fn ods(self) -> Vec<u8> {
        self.open_document("spreadsheet", "<table><table-row><table-cell>…</table-cell></table-row></table>")
    }

    fn odp(self) -> Vec<u8> {
        self.open_document("presentation", "<page><frame><text-box>…</text-box></frame></page>")
    }

    fn xlsx(self) -> Vec<u8> {
        let (raised, lowered) = ("<vertAlign val='superscript'/>", "<vertAlign val='subscript'/>");
        let run = |set: &str, text: &str| format!("<r><rPr>{set}</rPr><t xml:space='preserve'>{text}</t></r>");
        let runs = self.runs(["<b/>", "<i/>", raised, lowered, "<rFont val='FONT'/>"], run);
        workbook::row("<c r='A1' t='s'><v>0</v></c>").strings(&format!("<si>{runs}</si>")).bytes()
    }

    fn pptx(self) -> Vec<u8> {
        let font = "<a:rPr><a:latin typeface='FONT'/><a:sym typeface='FONT'/></a:rPr>";
        let settings =
            ["<a:rPr b='1'/>", "<a:rPr i='1'/>", "<a:rPr baseline='30000'/>", "<a:rPr baseline='-25000'/>", font];
        let runs = self.runs(settings, |set, text| format!("<a:r>{set}<a:t>{text}</a:t></a:r>"));
        Package::slides(&[&package::shape(&package::at([10, 10, 600, 50]), &format!("<a:p>{runs}</a:p>"))]).bytes()
    }

    fn ppt(self) -> Vec<u8> {
        let [before, middle, after] = [self.0, self.2, self.3].map(|text| text.chars().count() as u32);
        let (mask, value) = match self.1 {
            Way::Bold => (1, 1),
            Way::Italic => (2, 2),
            Way::Raised => (0x8_0000, 30),
            _ => (0x8_0000, -25i16 as u16),
        };
        let paragraph = [longs(&[before + middle + after + 1]), shorts(&[0, 0, 0])].concat();
        let runs = [longs(&[before, 0, middle, mask]), shorts(&[value]), longs(&[after + 1, 0])].concat();
        let text = [ppt_file::text(OTHER, &[self.0, self.2, self.3].concat()), record(0x0FA1, 0, &[paragraph, runs])];
        Ppt::default().slides(&[ppt_file::slide(&[ppt_file::text_box(900, &text, &[])], 0, &[])]).bytes()
    }
}
