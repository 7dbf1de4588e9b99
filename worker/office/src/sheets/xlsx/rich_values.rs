//! Pictures in cells, linked data types and the newer errors. For older programs, each such cell holds `#VALUE!`.

use docmoat_model::geometry::Bounds;
use docmoat_model::grid::Address;
use docmoat_model::prose::Flow;
use docmoat_model::xml::{Node, Tree};
use docmoat_model::{Result, Sink, ignore_damage};
use docmoat_protocol::Anchor;

use crate::package::Package;

/// By their `errorType`.
const ERRORS: [(&str, &str); 4] = [("8", "#SPILL!"), ("10", "#BLOCKED!"), ("12", "#FIELD!"), ("13", "#CALC!")];

pub enum RichValue {
    /// With its part, unless it is on the web, and its description.
    Picture(Option<String>, String),
    Text(String),
}

/// By a cell's `vm`, less one.
#[derive(Default)]
pub struct RichValues {
    indices: Vec<Option<usize>>,
    values: Vec<Option<RichValue>>,
}

impl RichValues {
    pub fn read(package: &Package) -> Result<Self> {
        let part = |kind| ignore_damage(package.whole(package.main.first_of(kind).unwrap_or_default()));
        let Some((_, values)) = part("rdRichValue")? else { return Ok(Self::default()) };
        let (Some((_, metadata)), Some((_, structures))) = (part("sheetMetadata")?, part("rdRichValueStructure")?)
        else {
            return Ok(Self::default());
        };
        let pictures = part("richValueRel")?;
        let pictures: Vec<Option<&str>> = (pictures.iter())
            .flat_map(|(part, list)| list.root().children().map(|entry| part.target(entry.relationship("id")?)))
            .collect();
        let structures: Vec<Node> = structures.root().children().collect();
        let value = |stored: Node| rich_value(stored, *structures.get(stored.number::<usize>("s")?)?, &pictures);
        Ok(Self { indices: indices(&metadata), values: values.root().children().map(value).collect() })
    }

    pub fn get(&self, number: usize) -> Option<&RichValue> {
        self.values.get((*self.indices.get(number.checked_sub(1)?)?)?)?.as_ref()
    }

    /// Writes the pictures that these cells hold.
    pub fn write_pictures(&self, cells: &[(Address, usize)], package: &Package, sink: &mut Sink) -> Result {
        Flow::at(sink, Anchor::Section, |flow| {
            for &(at, number) in cells {
                let Some(RichValue::Picture(name, description)) = self.get(number) else { continue };
                flow.sink.job.expand(description.len() as u64)?;
                flow.move_to(at.anchor());
                flow.picture(|| package.artwork(name.as_deref(), Bounds::of_size([1.0; 2])))?;
                flow.alt_text(description)?;
            }
            Ok(())
        })
    }
}

/// A cell's metadata leads to an entry of a second list, and that to the value.
fn indices(metadata: &Tree) -> Vec<Option<usize>> {
    let root = metadata.root();
    let list = root.children_named("futureMetadata").find(|list| list.keyword("name") == Some("XLRICHVALUE"));
    let entries = list.into_iter().flat_map(Node::children);
    let entries: Vec<Option<usize>> = entries.map(|entry| entry.descendant("rvb")?.number("i")).collect();
    let of_cell = |entry: Node| *entries.get(entry.child("rc")?.number::<usize>("v")?)?;
    root.child("valueMetadata").into_iter().flat_map(Node::children).map(of_cell).collect()
}

fn rich_value(stored: Node, structure: Node, pictures: &[Option<&str>]) -> Option<RichValue> {
    let field = |name: &str| {
        let mut fields = structure.children().zip(stored.children_named("v"));
        fields.find(|(key, _)| key.keyword("n") == Some(name)).map(|(_, value)| value.text().into_owned())
    };
    match structure.keyword("t")? {
        "_localImage" | "_webimage" => {
            let part =
                field("_rvRel:LocalImageIdentifier").and_then(|index| *pictures.get(index.parse::<usize>().ok()?)?);
            Some(RichValue::Picture(part.map(String::from), field("Text").unwrap_or_default()))
        }
        "_error" => {
            let kind = field("errorType")?;
            ERRORS.iter().find(|error| error.0 == kind).map(|error| RichValue::Text(error.1.into()))
        }
        _ => field("_DisplayString").map(RichValue::Text),
    }
}
