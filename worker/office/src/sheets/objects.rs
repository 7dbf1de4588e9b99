//! The objects that are embedded in a sheet of an XLSX or XLSB file. Each is placed by a shape in VML.

use docmoat_model::grid::Address;
use docmoat_model::prose::{Aside, Flow};
use docmoat_model::xml::Node;
use docmoat_model::{Result, Sink};
use docmoat_protocol::{Anchor, LimitationCode};
use rustc_hash::FxHashMap;

use super::embedded::write_object_file;
use crate::drawing::{names_chart, names_equation};
use crate::package::{Package, Part};

/// An object as its sheet lists it.
pub struct Listed {
    pub shape: u32,
    pub program: String,
    /// Its relationship, unless it is a link.
    pub id: String,
}

impl Listed {
    /// Those within `oleObjects`, which may have each twice, for new readers and for old.
    pub fn all_in(list: Node) -> Vec<Self> {
        let listed = |object: Node| Self {
            shape: object.number("shapeId").unwrap_or(0),
            program: object.keyword("progId").unwrap_or_default().into(),
            id: object.relationship("id").unwrap_or_default().into(),
        };
        let mut all: Vec<Self> = list.descendants().filter(|it| it.local_name() == "oleObject").map(listed).collect();
        all.dedup_by(|one, other| (one.shape, &one.id) == (other.shape, &other.id));
        all
    }
}

/// Where each shape stands, by its number, and whether it is hidden.
pub type Places = FxHashMap<u32, (Address, bool)>;

pub fn write(package: &Package, sheet: &Part, objects: &[Listed], places: &Places, sink: &mut Sink) -> Result {
    for Listed { shape, program, id } in objects {
        let Some(name) = sheet.target(id) else {
            sink.limitation(LimitationCode::ObjectsNotRead)?;
            continue;
        };
        let (anchor, is_hidden) = places.get(shape).map_or((Anchor::Section, false), |it| (it.0.anchor(), it.1));
        let is_read_in_place = names_chart(program.as_bytes()) || names_equation(program.as_bytes());
        let write = |flow: &mut Flow| match if is_read_in_place { package.small_object(name)? } else { None } {
            Some(file) => write_object_file(&file, None, flow),
            None => flow.object(package.object(name), None),
        };
        Flow::at(sink, anchor, |flow| flow.aside(Aside::concealed_if(is_hidden), write))?;
    }
    Ok(())
}
