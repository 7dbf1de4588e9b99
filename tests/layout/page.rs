//! Sets text and rules on a page of 600 by 800 points, measured from the top left.

use serde_json::Value;

use crate::pdf::build::Pdf;
use crate::support::{blocks, texts};

/// A font and its size.
#[derive(Clone, Copy)]
pub struct Type(pub char, pub f32);

pub const BODY: Type = Type('R', 10.0);
pub const BOLD: Type = Type('B', 10.0);
pub const SMALL: Type = Type('R', 8.0);
pub const ITALIC: Type = Type('I', 10.0);
pub const TYPEWRITER: Type = Type('M', 10.0);
/// Has every character, each one em wide.
pub const WIDE: Type = Type('U', 10.0);

/// Four lines of about 200 points in [`BODY`].
pub const PROSE: [&str; 4] = [
    "The keeper walks along the wall at first light",
    "and looks for stones that the frost has moved",
    "since the evening, which he then writes down",
    "in a book that is kept by the gate.",
];

#[derive(Default)]
pub struct Page(pub String);

impl Page {
    pub fn raw(&mut self, content: impl AsRef<str>) -> &mut Self {
        self.0.extend([content.as_ref(), "\n"]);
        self
    }

    pub fn text(&mut self, face: Type, x: f32, y: f32, text: &str) -> &mut Self {
        self.turned(face, x, y, 0.0, text)
    }

    /// `degrees` are anticlockwise.
    pub fn turned(&mut self, Type(font, size): Type, x: f32, y: f32, degrees: f32, text: &str) -> &mut Self {
        let digits = if font == 'U' { 4 } else { 2 };
        let codes: String = text.chars().map(|letter| format!("{:0digits$x}", letter as u32)).collect();
        let (sin, cos) = degrees.to_radians().sin_cos();
        self.raw(format!(
            "BT /{font} {size} Tf {cos:.4} {sin:.4} {:.4} {cos:.4} {x} {} Tm <{codes}> Tj ET",
            -sin,
            800.0 - y
        ))
    }

    pub fn lines(&mut self, face: Type, x: f32, y: f32, lines: &[&str]) -> &mut Self {
        lines
            .iter()
            .zip(0u8..)
            .fold(self, |page, (line, row)| page.text(face, x, y + 1.2 * face.1 * f32::from(row), line))
    }

    /// One row of a table, whose cells are parted by `|` and wrap at a line feed.
    pub fn row(&mut self, face: Type, lefts: &[f32], y: f32, cells: &str) -> &mut Self {
        let cells = cells.split('|').zip(lefts);
        cells.fold(self, |page, (cell, x)| page.lines(face, *x, y, &cell.lines().collect::<Vec<_>>()))
    }

    pub fn rows(&mut self, face: Type, lefts: &[f32], y: f32, pitch: f32, rows: &[&str]) -> &mut Self {
        rows.iter().zip(0u8..).fold(self, |page, (cells, row)| page.row(face, lefts, y + pitch * f32::from(row), cells))
    }

    pub fn level(&mut self, from: f32, to: f32, heights: &[f32]) -> &mut Self {
        heights.iter().fold(self, |page, y| page.raw(format!("0.5 w {from} {0} m {to} {0} l S", 800.0 - y)))
    }

    pub fn upright(&mut self, from: f32, to: f32, places: &[f32]) -> &mut Self {
        places.iter().fold(self, |page, x| page.raw(format!("0.5 w {x} {} m {x} {} l S", 800.0 - from, 800.0 - to)))
    }

    pub fn shade(&mut self, x: f32, y: f32, width: f32, height: f32) -> &mut Self {
        self.raw(format!("0.85 g {x} {} {width} {height} re f 0 g", 800.0 - y - height))
    }

    pub fn picture(&mut self, x: f32, y: f32, width: f32, height: f32) -> &mut Self {
        let bottom = 800.0 - y - height;
        self.raw(format!("q {width} 0 0 {height} {x} {bottom} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID c0> EI Q"))
    }

    pub fn add_to(&self, pdf: &mut Pdf, entries: &str) {
        let names = [('R', "Helvetica"), ('B', "Helvetica-Bold"), ('I', "Helvetica-Oblique"), ('M', "Courier")];
        let simple = names
            .map(|(key, name)| format!("/{key} << /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"));
        let map = pdf.stream("", "1 beginbfrange <0020> <9fff> <0020> endbfrange");
        let wide = format!(
            "/U << /Subtype /Type0 /Encoding /Identity-H /ToUnicode {map} /DescendantFonts [<< /Subtype /CIDFontType2 >>] >>"
        );
        pdf.page(&self.0, &format!("/Font << {} {wide} >>", simple.concat()), entries);
    }

    pub fn read(&self) -> Value {
        let mut pdf = Pdf::default();
        self.add_to(&mut pdf, "");
        pdf.read()
    }

    pub fn texts(&self) -> Vec<String> {
        texts(&self.read()).into_iter().map(String::from).collect()
    }

    pub fn outline(&self) -> Vec<String> {
        outline(&self.read())
    }

    pub fn table(&self) -> Vec<String> {
        table(&self.read())
    }
}

pub fn page() -> Page {
    Page::default()
}

/// Each block's kind and level, and its first three words.
pub fn outline(reading: &Value) -> Vec<String> {
    let describe = |block: &Value| {
        let words: Vec<&str> = block["text"].as_str().unwrap().split_whitespace().take(3).collect();
        let level = block["level"].as_u64().map(|level| format!(" {level}")).unwrap_or_default();
        format!("{}{level}: {}", block["kind"].as_str().unwrap(), words.join(" "))
    };
    blocks(reading).into_iter().map(describe).collect()
}

/// The rows, with `|` between columns and a `>` or `v` for each further column or row that a cell spans.
pub fn table(reading: &Value) -> Vec<String> {
    let describe = |row: &Value| {
        let mut columns = Vec::new();
        for cell in row["cells"].as_array().unwrap() {
            let further = |key: &str, sign: &str| sign.repeat(cell[key].as_u64().unwrap_or(1) as usize - 1);
            columns.resize(cell["column"].as_u64().unwrap() as usize - 1, String::new());
            columns.push(
                [cell["text"].as_str().unwrap(), &further("column_span", ">"), &further("row_span", "v")].concat(),
            );
        }
        columns.join("|")
    };
    blocks(reading).into_iter().filter(|block| block["kind"] == "row").map(describe).collect()
}
