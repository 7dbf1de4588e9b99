//! Writes small PDFs for the tests.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::Value;

use crate::support::{read, texts};

const HELVETICA: &str = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>";

/// Object 1 is the catalog and object 2 the page tree. Pages are 600 by 800, and know Helvetica as `/F`.
#[derive(Default)]
pub struct Pdf {
    objects: Vec<Vec<u8>>,
    pub kids: Vec<String>,
    /// Further entries of the catalog, and of the trailer.
    pub catalog: String,
    pub trailer: String,
}

impl Pdf {
    /// The reference that the object added `later` objects from now will get.
    pub fn upcoming(&self, later: usize) -> String {
        format!("{} 0 R", self.objects.len() + 3 + later)
    }

    pub fn add(&mut self, body: impl AsRef<[u8]>) -> String {
        let reference = self.upcoming(0);
        self.objects.push(body.as_ref().to_vec());
        reference
    }

    pub fn stream(&mut self, entries: &str, data: impl AsRef<[u8]>) -> String {
        let head = format!("<< {entries} /Length {} >>\nstream\n", data.as_ref().len());
        self.add([head.as_bytes(), data.as_ref(), b"\nendstream"].concat())
    }

    pub fn form(&mut self, entries: &str, content: &str) -> String {
        self.stream(&format!("/Subtype /Form /BBox [0 0 600 800] {entries}"), content)
    }

    /// Resources in which `/Im` is an opaque picture.
    pub fn picture(&mut self) -> String {
        let picture =
            self.stream("/Subtype /Image /Width 1 /Height 1 /BitsPerComponent 8 /ColorSpace /DeviceGray", [90]);
        format!("/XObject << /Im {picture} >>")
    }

    pub fn page(&mut self, content: impl AsRef<[u8]>, resources: &str, entries: &str) -> &mut Self {
        let content = self.stream("", content);
        self.page_of(&content, resources, entries)
    }

    pub fn page_of(&mut self, contents: &str, resources: &str, entries: &str) -> &mut Self {
        let fonts = if resources.contains("/Font") { String::new() } else { format!("/Font << /F {HELVETICA} >>") };
        let page = self.add(format!(
            "<< /Type /Page /Parent 2 0 R /Contents {contents} /Resources << {fonts} {resources} >> {entries} >>"
        ));
        self.kids.push(page);
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (kids, count) = (self.kids.join(" "), self.kids.len());
        let first = [
            format!("<< /Type /Catalog /Pages 2 0 R {} >>", self.catalog).into_bytes(),
            format!("<< /Type /Pages /MediaBox [0 0 600 800] /Kids [{kids}] /Count {count} >>").into_bytes(),
        ];
        let size = self.objects.len() + 3;
        let (mut out, mut table) = (b"%PDF-1.7\n".to_vec(), format!("xref\n0 {size}\n0000000000 65535 f \n"));
        for (number, body) in (1..).zip(first.iter().chain(&self.objects)) {
            table += &format!("{:010} 00000 n \n", out.len());
            out.extend([format!("{number} 0 obj\n").as_bytes(), body, b"\nendobj\n"].concat());
        }
        table +=
            &format!("trailer\n<< /Size {size} /Root 1 0 R {} >>\nstartxref\n{}\n%%EOF\n", self.trailer, out.len());
        [out, table.into_bytes()].concat()
    }

    pub fn read(&self) -> Value {
        read(&self.bytes(), &[])
    }
}

/// A line of 12 pt text at the left margin.
pub fn line(y: i32, text: &str) -> String {
    format!("BT /F 12 Tf 72 {y} Td ({text}) Tj ET\n")
}

pub fn one_page(content: impl AsRef<[u8]>, resources: &str) -> Vec<u8> {
    Pdf::default().page(content, resources, "").bytes()
}

/// All of a reading's text, with one space between blocks.
pub fn text(reading: &Value) -> String {
    texts(reading).into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn deflate(data: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}
