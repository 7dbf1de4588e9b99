//! Office documents that are saved as one XML file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::sheets::workbook::formulas;
use crate::support::*;

fn workbook(content: &str) -> Vec<u8> {
    let space = "urn:schemas-microsoft-com:office:spreadsheet";
    format!("<?xml version='1.0'?>\n<?mso-application progid='Excel.Sheet'?>\n<!-- By <a> tool --><Workbook xmlns='{space}' xmlns:ss='{space}'>{content}</Workbook>").into()
}

#[test]
fn excel_2003_has_its_places_formats_and_formulas() {
    let styles = "<Styles><Style ss:ID='share'><NumberFormat ss:Format='Percent'/></Style>\
        <Style ss:ID='day'><NumberFormat ss:Format='yyyy\\-mm\\-dd'/></Style>\
        <Style ss:ID='white'><Font ss:Color='#FFFFFF'/></Style></Styles>";
    let cell =
        |more: &str, kind: &str, value: &str| format!("<Cell {more}><Data ss:Type='{kind}'>{value}</Data></Cell>");
    let rows = [
        cell("ss:MergeAcross='1'", "String", "Depth &amp; _x0041_") + &cell("ss:StyleID='share'", "Number", "0.25"),
        cell("ss:Index='2' ss:StyleID='day'", "DateTime", "2026-03-01T00:00:00.000")
            + &cell("ss:Formula='=SUM(R[-4]C:R1C3)'", "Number", "0.25")
            + &cell("ss:StyleID='white'", "String", "Secret words"),
    ];
    let sheet = format!(
        "<Worksheet ss:Name='Moat'><Table><Row>{}</Row><Row ss:Index='5'>{}</Row></Table></Worksheet>",
        rows[0], rows[1]
    );
    let reading = read(&workbook(&format!("{styles}{sheet}")), &[]);
    assert_eq!(
        described(&reading, &["anchor", "text"]),
        ["Moat!A1:C1 · Depth & _x0041_\t25.00%", "Moat!B5:C5 · 2026-03-01\t0.25"]
    );
    assert_eq!((formulas(&reading), limitations(&reading)), (vec!["=SUM(C1:$C$1)"], vec!["concealed_text_withheld"]));
    assert_eq!(reading["document"]["media_type"], "application/vnd.ms-spreadsheetml");
}

#[test]
fn word_2003_has_its_styles_notes_and_hidden_text() {
    let run = |properties: &str, text: &str| format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>");
    let document = format!(
        "<?xml version='1.0'?><w:wordDocument xmlns:w='http://schemas.microsoft.com/office/word/2003/wordml' \
        xmlns:wx='http://schemas.microsoft.com/office/word/2003/auxHint' xmlns:o='urn:schemas-microsoft-com:office:office'>\
        <o:DocumentProperties><o:Title>Moats</o:Title></o:DocumentProperties>\
        <w:styles><w:style w:type='paragraph' w:styleId='H'><w:name w:val='heading 1'/></w:style></w:styles>\
        <w:body><wx:sect><wx:sub-section><w:p><w:pPr><w:pStyle w:val='H'/></w:pPr>{}</w:p>\
        <w:p>{}{}<w:r><w:footnote><w:p>{}</w:p></w:footnote></w:r></w:p></wx:sub-section></wx:sect></w:body></w:wordDocument>",
        run("", "Report"),
        run("", "It holds."),
        run("<w:vanish/>", "Secret words"),
        run("", "So far."),
    );
    let reading = read(document.as_bytes(), &[]);
    assert_eq!(
        described(&reading, &["kind", "text"]),
        ["heading · Report", "paragraph · It holds.[1]", "note · So far."]
    );
    assert_eq!(
        (limitations(&reading), reading["document"]["title"].as_str()),
        (vec!["concealed_text_withheld"], Some("Moats"))
    );
}

#[test]
fn a_flat_package_reads_as_the_zipped_one() {
    for kind in ["docx", "pptx", "xlsx"] {
        let zipped = fixture(&format!("samples/sample.{kind}"));
        let mut archive = zip::ZipArchive::new(std::io::Cursor::new(&zipped)).unwrap();
        let mut flat = "<pkg:package xmlns:pkg='http://schemas.microsoft.com/office/2006/xmlPackage'>".to_owned();
        for index in 0..archive.len() {
            let (mut part, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
            std::io::copy(&mut part, &mut bytes).unwrap();
            let data = match str::from_utf8(&bytes).ok().and_then(|xml| xml.split_once("?>")) {
                Some((_, xml)) => format!("<pkg:xmlData>{xml}</pkg:xmlData>"),
                None => format!("<pkg:binaryData>{}</pkg:binaryData>", STANDARD.encode(&bytes)),
            };
            flat += &format!("<pkg:part pkg:name='/{}'>{data}</pkg:part>", part.name().unwrap());
        }
        assert_eq!(sections(&read((flat + "</pkg:package>").as_bytes(), &[])), sections(&read(&zipped, &[])), "{kind}");
    }
}

#[test]
fn base64_may_end_in_stray_bits_as_words_own_does() {
    let picture = fixture("samples/sample.png");
    let mut digits = STANDARD.encode([&picture[..], &[0; 3][..(4 - picture.len() % 3) % 3]].concat()).into_bytes();
    *digits.iter_mut().nth_back(2).unwrap() += 1;
    let document = format!(
        "<w:wordDocument xmlns:w='http://schemas.microsoft.com/office/word/2003/wordml' xmlns:v='urn:schemas-microsoft-com:vml'>\
        <w:body><w:p><w:r><w:pict><w:binData w:name='wordml://1.png'>{}</w:binData><v:shape style='width:99pt;height:20pt'>\
        <v:imagedata src='wordml://1.png'/></v:shape></w:pict></w:r></w:p></w:body></w:wordDocument>",
        String::from_utf8(digits).unwrap()
    );
    let file = file_with(document);
    let drawn = docmoat().arg("render").arg(file.path()).args(["--figure", "1", "-o", "-"]).output().unwrap();
    assert!(drawn.stdout.starts_with(b"\x89PNG"), "{}", String::from_utf8_lossy(&drawn.stderr));
}

#[test]
fn one_that_is_cut_short_is_malformed() {
    let whole =
        workbook("<Worksheet><Table><Row><Cell><Data ss:Type='String'>Text</Data></Cell></Row></Table></Worksheet>");
    assert_eq!(error_code(&read(&whole[..whole.len() - 30], &[])), "malformed");
}
