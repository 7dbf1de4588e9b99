//! Writes an embedded object of any Office format. A chart, which is a workbook, and an equation are read in their place.
//! Any other is an attachment.

use docmoat_model::container::Ole;
use docmoat_model::prose::{Chart, Flow};
use docmoat_model::style::{Paint, Surface, TextStyle};
use docmoat_model::{Object, Result, ignore_damage};
use docmoat_protocol::{LimitationCode, Origin};

use super::xls::embedded_chart;
use crate::drawing::{names_chart, names_equation};
use crate::objects::{equation, push_equation};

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

fn chart(ole: &Ole, storage: &str) -> Result<Option<Chart>> {
    embedded_chart(&ole.read(&format!("{storage}/Workbook"))?, ole.job)
}
