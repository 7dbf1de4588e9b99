//! Workbooks: one module for each file format, and beside them what Excel's formats share.

pub(crate) mod binary;
pub mod embedded;
mod formula;
mod margins;
mod objects;
mod parts;
mod rules;
mod styles;
mod tables;
pub mod xls;
pub mod xlsb;
pub mod xlsx;

use docmoat_model::{Answer, Objects, Overview, Result, Sink};

/// A sheet as its workbook lists it, with whatever the format needs to find it.
struct Tab<T> {
    name: String,
    hidden: bool,
    place: T,
}

/// `write` is given each sheet that is asked for.
fn serve<T>(
    mut overview: Overview,
    tabs: &[Tab<T>],
    objects: &dyn Objects,
    answer: &mut Answer,
    mut write: impl FnMut(&Tab<T>, &mut Sink) -> Result,
) -> Result {
    overview.document.section_count = tabs.len() as u32;
    let mut sheets = |number: u32, sink: &mut Sink| {
        let tab = &tabs[number as usize - 1];
        sink.describe_section(|section| {
            section.name = Some(tab.name.clone());
            section.hidden = tab.hidden;
        });
        write(tab, sink)
    };
    answer.serve_with_objects(overview, &mut sheets, objects)
}
