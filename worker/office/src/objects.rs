//! Embedded objects. Charts and equations are read in their place, and any other is an attachment.

use docmoat_model::container::Ole;
use docmoat_model::math::Math;
use docmoat_model::prose::{Chart, Flow};
use docmoat_model::style::{Paint, Size, Surface, TextStyle};
use docmoat_model::{Job, Member, Object, Objects, Result, ignore_damage};
use docmoat_protocol::{Damage, LimitationCode, Origin};

use crate::drawing::{names_chart, names_equation};
use crate::math;
use crate::sheets::xls::embedded_chart;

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

/// Writes the object in `storage` apart from any paragraph, or else attaches or reports it. Says whether it was written.
pub fn write_object(ole: &Ole, storage: &str, frame: Option<[f32; 2]>, flow: &mut Flow) -> Result<bool> {
    if let Some(math) = equation(ole, storage)? {
        let push =
            |flow: &mut Flow| push_equation(&math, frame, &TextStyle::default(), Surface::of(Paint::Unknown), flow);
        return flow.aside(Default::default(), push).map(|()| true);
    }
    let class = ignore_damage(ole.read(&format!("{storage}/\u{1}CompObj")))?.unwrap_or_default();
    // The caller knows what a file of its own is.
    let is_chart = storage.is_empty() || names_chart(&class);
    let is_control = ole.has(&format!("{storage}/\u{3}OCXNAME"));
    let is_link = ole.has(&format!("{storage}/\u{3}LinkInfo"));
    let is_equation = names_equation(&class) || ole.has(&format!("{storage}/Equation Native"));
    if !(is_chart || is_control || is_link || is_equation) && ole.has(storage) {
        return flow.object(Object::Stored(storage.into()), frame).map(|()| false);
    }
    match ignore_damage(if is_chart { chart(ole, storage) } else { Ok(None) })?.flatten() {
        Some(chart) => flow.drawn_figure(Origin::Chart).and_then(|()| chart.write(flow)).map(|()| true),
        None => flow.sink.limitation(LimitationCode::ObjectsNotRead).map(|()| false),
    }
}

/// Writes an object that is a compound file of its own, or reports it.
pub fn write_object_file(bytes: &[u8], frame: Option<[f32; 2]>, flow: &mut Flow) -> Result {
    match ignore_damage(Ole::open(bytes, flow.sink.job))? {
        Some(ole) => write_object(&ole, "", frame, flow).map(drop),
        None => flow.sink.limitation(LimitationCode::ObjectsNotRead),
    }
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

fn chart(ole: &Ole, storage: &str) -> Result<Option<Chart>> {
    embedded_chart(&ole.read(&format!("{storage}/Workbook"))?, ole.job)
}
