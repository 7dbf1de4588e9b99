//! The objects that a compound file stores, and the equations among them.

use docmoat_model::container::Ole;
use docmoat_model::math::Math;
use docmoat_model::prose::Flow;
use docmoat_model::style::{Size, Surface, TextStyle};
use docmoat_model::{Job, Member, Objects, Result, ignore_damage};
use docmoat_protocol::Damage;

use crate::math;

/// The equation in `storage`, if that holds one which can be read.
pub fn equation(ole: &Ole, storage: &str) -> Result<Option<Math>> {
    let stream = ignore_damage(ole.read(&format!("{storage}/Equation Native")))?;
    Ok(stream.and_then(|stream| math::read_object(&stream)))
}

pub fn equation_in_file(bytes: &[u8], job: &Job) -> Result<Option<Math>> {
    Ok(ignore_damage(Ole::open(bytes, job).and_then(|ole| equation(&ole, "")))?.flatten())
}

/// An object is drawn to fill its frame, so its type is no larger than leaves room for all of its signs.
pub fn push_equation(
    math: &Math,
    frame: Option<[f32; 2]>,
    run: &TextStyle,
    surface: Surface,
    flow: &mut Flow,
) -> Result {
    /// In square ems, the least that a sign takes up, scripts and our own brackets included.
    const SIGN_AREA: f32 = 0.1;
    const USUAL_POINTS: f32 = 10.0;
    let points =
        frame.map(|[width, height]| (width * height / SIGN_AREA / math.linear().chars().count() as f32).sqrt());
    let size = points.map(|points| Size::Points(points.min(USUAL_POINTS)));
    flow.push_math(math, &TextStyle { size, ..run.placing() }, surface)
}

/// The objects of a compound file, which are the storages whose paths start alike.
pub struct Storages<'o, 'a> {
    pub ole: Option<&'o Ole<'a>>,
    pub start: &'static str,
}

impl Objects for Storages<'_, '_> {
    fn stored(&self) -> Vec<String> {
        let folder = self.start.rsplit_once('/').map_or("", |split| split.0);
        let paths = self.ole.into_iter().flat_map(|ole| ole.names(folder)).map(|name| format!("{folder}/{name}"));
        paths.filter(|path| path.starts_with(self.start)).collect()
    }

    fn open(&self, storage: &str) -> Result<Member<'static>> {
        Member::of_storage(self.ole.ok_or(Damage::MissingPart)?, storage)
    }
}
