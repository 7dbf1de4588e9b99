//! What an index or an agent asks for: chunks, parts of a document by name, and many requests on one upload.

mod chunks;
mod folders;
mod handles;
mod parts;
mod search;

use crate::pdf::build::{Pdf, line};
use crate::sheets::workbook::{text, workbook};

const REPORT: &str = "# Report\n\nOpening words.\n\n## 3.1 Method\n\nWe dug a moat.\n\n## 3.2 Results\n\nThe moat holds.\n\n\
    ### 3.2.1 Depth\n\n- It is deep and holds water.\n\n## 13.2 Other results\n\nNone.\n";

/// `S1` has a header and 300 rows of an item, a count and its double. `S2` and `S3` have a word each.
pub fn ledger() -> Vec<u8> {
    let row = |n: u32| {
        let item = text(&format!("A{n}"), &format!("item {n}"));
        format!("<row r='{n}'>{item}<c r='B{n}'><v>{n}</v></c><c r='C{n}'><f>B{n}*2</f><v>{}</v></c></row>", 2 * n)
    };
    let head = format!("<row r='1'>{}{}{}</row>", text("A1", "Item"), text("B1", "Count"), text("C1", "Double"));
    let first = format!("<sheetData>{head}{}</sheetData>", (2..=301).map(row).collect::<String>());
    let word = |word| format!("<sheetData><row r='1'>{}</row></sheetData>", text("A1", word));
    workbook(&[&first, &word("Second"), &word("Third")]).bytes()
}

/// Each page has a running head, a sentence and, from the third on, a number that starts at 41.
fn book() -> Pdf {
    let mut pdf = Pdf::default();
    for page in 1..=8 {
        let foot = if page > 2 { line(30, &(page + 38).to_string()) } else { String::new() };
        let words = ["one", "two", "three", "four", "five", "six", "seven", "eight"][page - 1];
        pdf.page(line(760, "Moats of the north") + &line(400, &format!("This is leaf {words}.")) + &foot, "", "");
    }
    pdf
}
