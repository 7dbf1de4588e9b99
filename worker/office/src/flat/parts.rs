//! The parts of a package that is being made.

use std::fmt::Write;

use docmoat_model::xml::{Node, escaped};

pub const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/// What the formats of 2003 call a document's properties, and what a package does.
const PROPERTIES: [(&str, &str); 4] =
    [("Title", "title"), ("Author", "creator"), ("Created", "created"), ("LastSaved", "modified")];

#[derive(Default)]
pub struct Draft {
    pub xml: String,
    relationships: String,
    count: u32,
}

impl Draft {
    /// Gives the id of a new relationship. A hyperlink's target is an address, and any other's is a part's name.
    pub fn relate(&mut self, kind: &str, target: &str) -> String {
        self.count += 1;
        let (id, root, target) =
            (format!("r{}", self.count), if kind == "hyperlink" { "" } else { "/" }, escaped(target));
        let _ = write!(self.relationships, r#"<Relationship Id="{id}" Type="/{kind}" Target="{root}{target}"/>"#);
        id
    }
}

#[derive(Default)]
pub struct Parts(pub Vec<(String, Vec<u8>)>);

impl Parts {
    /// Adds a part at the top of the package. `root` is its root element's name and attributes.
    pub fn add(&mut self, name: &str, root: &str, draft: Draft) {
        let Draft { mut xml, relationships, .. } = draft;
        xml.insert_str(0, &format!("<{root}>"));
        xml.extend(["</", root.split(' ').next().unwrap_or_default(), ">"]);
        self.0.push((name.into(), xml.into()));
        if !relationships.is_empty() {
            self.0
                .push((format!("_rels/{name}.rels"), format!("<Relationships>{relationships}</Relationships>").into()));
        }
    }

    /// Adds a part that `owner` refers to as this `kind`, and gives the id by which it does.
    pub fn add_to(&mut self, owner: &mut Draft, kind: &str, root: &str, draft: Draft) -> String {
        let name = format!("part{}.xml", self.0.len());
        self.add(&name, root, draft);
        owner.relate(kind, &name)
    }

    /// From a `DocumentProperties`.
    pub fn add_properties(&mut self, properties: Node) {
        let property =
            |(old, new): &(&str, &str)| Some(format!("<{new}>{}</{new}>", escaped(&properties.child(old)?.text())));
        let all: String = PROPERTIES.iter().filter_map(property).collect();
        self.0.retain(|part| part.0 != "docProps/core.xml");
        self.0.push(("docProps/core.xml".into(), format!("<coreProperties>{all}</coreProperties>").into()));
    }

    pub fn finish(mut self, root: &str, main: Draft) -> Vec<(String, Vec<u8>)> {
        let mut package = Draft::default();
        self.add_to(&mut package, "officeDocument", root, main);
        self.0.push(("_rels/.rels".into(), format!("<Relationships>{}</Relationships>", package.relationships).into()));
        self.0
    }
}
