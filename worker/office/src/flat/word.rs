//! Word 2003 XML. It differs from a DOCX in some names, and holds in place what that keeps in parts of their own.

use std::fmt::Write;
use std::io::Read;

use docmoat_model::container::Ole;
use docmoat_model::xml::{Node, Piece, escaped, unescape};
use docmoat_model::{Job, Result, ignore_damage};
use flate2::read::ZlibDecoder;
use rustc_hash::FxHashMap;

use super::binary;
use super::parts::{Draft, Parts, RELATIONSHIPS};

const NAMESPACES: &str =
    r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml""#;
/// Those of VML and its extensions, which a DOCX has unchanged.
const DRAWING_PREFIXES: [&str; 3] = ["v", "o", "w10"];
const RENAMED: [(&str, &str); 13] = [
    ("listPr", "numPr"),
    ("ilfo", "numId"),
    ("listDef", "abstractNum"),
    ("listDefId", "abstractNumId"),
    ("list", "num"),
    ("ilst", "abstractNumId"),
    ("listStyleLink", "numStyleLink"),
    ("nfc", "numFmt"),
    ("vmerge", "vMerge"),
    ("textFlow", "textDirection"),
    ("hlink", "hyperlink"),
    ("bookmark", "anchor"),
    ("bgcolor", "color"),
];
/// By Word's numbers for them.
const NUMERALS: [(&str, &str); 10] = [
    ("1", "upperRoman"),
    ("2", "lowerRoman"),
    ("3", "upperLetter"),
    ("4", "lowerLetter"),
    ("5", "ordinal"),
    ("6", "cardinalText"),
    ("7", "ordinalText"),
    ("22", "decimalZero"),
    ("23", "bullet"),
    ("255", "none"),
];
/// The elements and attributes whose values are keywords, which had hyphens then.
const WITH_KEYWORDS: [&str; 8] = ["highlight", "type", "textFlow", "numFmt", "numRestart", "shd", "lineRule", "hRule"];
const NOTES: [&str; 3] = ["footnote", "endnote", "comment"];

struct Translation<'t> {
    job: &'t Job<'t>,
    /// What the file calls Word's namespace.
    prefix: &'t str,
    parts: Parts,
    notes: [Draft; 3],
    /// The part that each picture and object has become, by the file's name for it.
    stored: FxHashMap<String, String>,
    last_id: u32,
}

pub fn translate(root: Node, job: &Job) -> Result<Vec<(String, Vec<u8>)>> {
    let (parts, notes, stored) = Default::default();
    let mut own = Translation { job, prefix: prefix(root.written_name()), parts, notes, stored, last_id: 0 };
    root.descendants().filter(|node| node.local_name() == "binData").try_for_each(|data| own.store(data))?;
    let mut main = Draft::default();
    for child in root.children() {
        match child.local_name() {
            "DocumentProperties" => own.parts.add_properties(child),
            "styles" => _ = own.part(child, "styles", &mut main),
            "lists" => _ = own.part(child, "numbering", &mut main),
            "docPr" => _ = own.part(child, "settings", &mut main),
            "bgPict" => own.content(child, &mut main),
            "body" => own.element(child, &mut main),
            _ => {}
        }
    }
    for (kind, draft) in NOTES.into_iter().zip(own.notes) {
        own.parts.add_to(&mut main, &format!("{kind}s"), &part_root(kind), draft);
    }
    if root.keyword("macrosPresent") == Some("yes") {
        main.relate("vbaProject", "macros");
    }
    Ok(own.parts.finish(&part_root("document"), main))
}

fn prefix(name: &str) -> &str {
    name.split_once(':').map_or("", |split| split.0)
}

fn part_root(name: &str) -> String {
    format!(r#"w:{name} {NAMESPACES} xmlns:r="{RELATIONSHIPS}""#)
}

/// `line-rule` becomes `lineRule`.
fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |all, word| match word.split_at_checked(1) {
        Some((initial, rest)) => all + &initial.to_ascii_uppercase() + rest,
        None => all + word,
    })
}

fn renamed(name: &str) -> String {
    RENAMED.iter().find(|pair| pair.0 == name).map_or_else(|| camel_case(name), |pair| pair.1.into())
}

impl Translation<'_> {
    /// A picture, or a compound file with a compressed stream for each object.
    fn store(&mut self, data: Node) -> Result {
        let (name, bytes) = (data.attribute("name").unwrap_or_default(), binary(data));
        if name != "oledata.mso" {
            self.add_file("media", &name, bytes);
        } else if let Some(ole) = ignore_damage(Ole::open(&bytes, self.job))? {
            for id in ole.names("/") {
                let (packed, mut file) = (ignore_damage(ole.read(&id))?.unwrap_or_default(), Vec::new());
                let most = self.job.expansion_left().min(self.job.limits.attachment_bytes).saturating_add(1);
                // What damage leaves of it fails in its own worker.
                let _ = ZlibDecoder::new(packed.get(4..).unwrap_or_default()).take(most).read_to_end(&mut file);
                self.job.expand(file.len() as u64)?;
                self.add_file("embeddings", &id, file);
            }
        }
        Ok(())
    }

    fn add_file(&mut self, folder: &str, name: &str, bytes: Vec<u8>) {
        let part = format!("word/{folder}/{}.bin", self.parts.0.len());
        self.stored.entry(name.into()).or_insert(part.clone());
        self.parts.0.push((part, bytes));
    }

    /// Moves an element's content to a part of this `kind`, and gives the id by which `owner` refers to it.
    fn part(&mut self, element: Node, kind: &str, owner: &mut Draft) -> String {
        let mut draft = Draft::default();
        self.content(element, &mut draft);
        self.parts.add_to(owner, kind, &part_root(kind), draft)
    }

    fn content(&mut self, parent: Node, out: &mut Draft) {
        for piece in parent.pieces() {
            match piece {
                Piece::Element(child) => self.element(child, out),
                Piece::Text(text) => out.xml.push_str(&escaped(&text)),
            }
        }
    }

    fn element(&mut self, node: Node, out: &mut Draft) {
        let own_prefix = prefix(node.written_name());
        match (node.local_name(), node.keyword("type")) {
            ("annotation", Some("Word.Insertion")) => self.write("w:ins", node, out),
            ("annotation", Some("Word.Deletion")) => self.write("w:del", node, out),
            ("annotation", Some("Word.Comment")) => self.note("comment", node, out),
            ("annotation" | "binData" | "fldData", _) => {}
            _ if DRAWING_PREFIXES.contains(&own_prefix) => self.write(node.written_name(), node, out),
            // Word's own hints, smart tags and a schema's elements only wrap content.
            _ if own_prefix != self.prefix => self.content(node, out),
            (kind @ ("footnote" | "endnote"), None) => self.note(kind, node, out),
            (side @ ("hdr" | "ftr"), pages) => {
                let kind = if side == "hdr" { "header" } else { "footer" };
                let pages = pages.filter(|pages| matches!(*pages, "first" | "even")).unwrap_or("default");
                let id = self.part(node, kind, out);
                let _ = write!(out.xml, r#"<w:{kind}Reference w:type="{pages}" r:id="{id}"/>"#);
            }
            (name, _) => self.write(&format!("w:{}", renamed(name)), node, out),
        }
    }

    fn note(&mut self, kind: &str, note: Node, out: &mut Draft) {
        self.last_id += 1;
        let (id, index) = (self.last_id, NOTES.iter().position(|own| *own == kind).unwrap_or(0));
        let is_typed = note.keyword("suppressRef").unwrap_or("off");
        let _ = write!(out.xml, r#"<w:{kind}Reference w:id="{id}" w:customMarkFollows="{}"/>"#, is_typed == "on");
        let (mut draft, author) =
            (std::mem::take(&mut self.notes[index]), note.attribute("author").unwrap_or_default());
        let _ = write!(draft.xml, r#"<w:{kind} w:id="{id}" w:author="{}">"#, escaped(&author));
        self.content(note, &mut draft);
        let _ = write!(draft.xml, "</w:{kind}>");
        // No note can cite one of its own kind, and one that does stays in the part, uncited.
        draft.xml += &self.notes[index].xml;
        self.notes[index] = draft;
    }

    fn write(&mut self, name: &str, node: Node, out: &mut Draft) {
        let mut tag = format!("<{name}");
        for (written, value) in node.written_attributes().filter(|(written, _)| !written.starts_with("xmlns")) {
            let (local, value) = (written.rsplit(':').next().unwrap_or_default(), unescape(value));
            let (attribute, value) = match local {
                "dest" => ("r:id".into(), out.relate("hyperlink", &value)),
                "src" | "ObjectID" if let Some(part) = self.stored.get(&*value) => {
                    ("r:id".into(), out.relate("file", part))
                }
                _ if !name.starts_with("w:") => (local.into(), value.into()),
                _ if prefix(written) == "wx" => continue,
                "val" if node.local_name() == "nfc" => {
                    (local.into(), NUMERALS.iter().find(|pair| pair.0 == value).map_or("decimal", |pair| pair.1).into())
                }
                _ => {
                    let attribute = renamed(local);
                    let is_keyword =
                        WITH_KEYWORDS.contains(&if local == "val" { node.local_name() } else { &attribute });
                    (attribute, if is_keyword { camel_case(&value) } else { value.into() })
                }
            };
            let _ = write!(tag, r#" {attribute}="{}""#, escaped(&value));
        }
        out.xml.extend([&tag, ">"]);
        self.content(node, out);
        out.xml.extend(["</", name, ">"]);
    }
}
