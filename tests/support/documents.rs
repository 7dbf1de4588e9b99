//! Plain documents for tests that are not about a format.

use super::fixture_path;

/// A page for each text, which is one line of Latin letters or nothing.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!(
            "<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>>>",
            pages.len()
        ),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_owned(),
    ];
    for text in pages {
        let content = format!("BT /F 12 Tf 72 400 Td ({text}) Tj ET");
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R>>", objects.len() + 2));
        objects.push(format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()));
    }
    let (mut file, size) = ("%PDF-1.4\n".to_owned(), objects.len() + 1);
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len()).into()
}

/// CSV with a header and this many rows beneath it.
pub fn table(rows: usize) -> Vec<u8> {
    (1..=rows).fold("Item,Count\n".to_owned(), |csv, row| csv + &format!("item {row},{row}\n")).into()
}

/// The sample of each format, with its name.
pub fn samples() -> Vec<(String, Vec<u8>)> {
    let entries = std::fs::read_dir(fixture_path("samples")).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())).collect()
}

/// A Word document that shows one picture and no text.
pub fn docx_of_a_picture() -> Vec<u8> {
    let document = r#"<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        xmlns:v="urn:schemas-microsoft-com:vml"><w:body><w:p><w:r><w:pict><v:shape><v:imagedata r:id="a"/></v:shape>
        </w:pict></w:r></w:p></w:body></w:document>"#;
    super::zip(&[("word/document.xml", document)])
}

/// A mail with an archive of a locked PDF, another archive with a PDF of two pages, and a text.
pub fn nested() -> Vec<u8> {
    let bids = super::zip(&[("north/bid.pdf", pdf(&["Hay.", "A needle."]))]);
    let all = super::zip(&[
        ("locked.pdf", super::fixture("pdf/aes-256.pdf")),
        ("bids.zip", bids),
        ("note.txt", b"Last.".into()),
    ]);
    let head = "From: w@example.org\nTo: n@example.org, s@example.org\nCc: k@example.org\nMIME-Version: 1.0\n\
        Content-Type: multipart/mixed; boundary=parts\n\n--parts\n\nHello.\n--parts\nContent-Type: application/zip; name=all.zip\n\n";
    [head.as_bytes(), &all, b"\n--parts--\n"].concat()
}
