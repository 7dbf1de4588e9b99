//! A chart as its titles and a table of its data.

use docmoat_protocol::Origin;

use super::{Aside, Flow, Role, Span};
use crate::Result;

#[derive(Default)]
pub struct Chart {
    /// The title, then the axes' titles and any other words on the chart.
    pub captions: Vec<String>,
    pub series: Vec<Series>,
}

/// Points are texts as displayed, each with its index, and may have gaps.
#[derive(Default)]
pub struct Series {
    pub name: String,
    pub categories: Vec<(u32, String)>,
    pub values: Vec<(u32, String)>,
}

impl Series {
    /// As the legend has it, which numbers a series that has no name.
    pub fn name_if_unnamed(&mut self, number: usize) {
        if self.name.is_empty() && !self.values.is_empty() {
            self.name = format!("Series{number}");
        }
    }

    /// The name of a series that takes it from these cells.
    pub fn name_of(points: Vec<(u32, String)>) -> String {
        points.into_iter().map(|point| point.1).collect::<Vec<_>>().join(" ")
    }

    /// One point for each index. Categories in several levels come outermost first.
    pub fn joined(mut points: Vec<(u32, String)>) -> Vec<(u32, String)> {
        points.sort_by_key(|point| point.0);
        let joined = |same: &[(u32, String)]| same.iter().map(|point| point.1.as_str()).collect::<Vec<_>>().join(" / ");
        points.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, joined(same))).collect()
    }
}

impl Chart {
    /// Series with the same categories share a table: a row for each category, a column for each series.
    pub fn write(&self, flow: &mut Flow) -> Result {
        flow.aside(Aside::from(Origin::Chart), |flow| {
            self.captions.iter().try_for_each(|caption| flow.text(Role::Caption, caption))?;
            self.series.chunk_by(|a, b| a.categories == b.categories).try_for_each(|series| write_table(series, flow))
        })
    }
}

fn write_table(series: &[Series], flow: &mut Flow) -> Result {
    let categories = Some(&series[0].categories).filter(|categories| !categories.is_empty());
    let columns = categories.map(|points| ("", points)).into_iter();
    let columns = columns.chain(series.iter().map(|series| (series.name.as_str(), &series.values)));
    // Each cell as its row (none for the heading), column and text.
    let mut cells: Vec<(Option<u32>, u32, &str)> = Vec::new();
    let mut width = 0;
    for (name, points) in columns {
        cells.push((None, width, name));
        cells.extend(points.iter().map(|(index, text)| (Some(*index), width, text.as_str())));
        width += 1;
    }
    cells.sort_by_key(|&(row, column, _)| (row, column));
    cells.dedup_by_key(|&mut (row, column, _)| (row, column));
    flow.start_table(width)?;
    for row in cells.chunk_by(|a, b| a.0 == b.0) {
        flow.start_row()?;
        if row[0].0.is_none() {
            flow.head_row();
        }
        let mut next_column = 0;
        for &(_, column, text) in row {
            flow.skip_columns(column - std::mem::replace(&mut next_column, column + 1));
            flow.start_cell(Span::ONE);
            flow.text(Role::Text, text)?;
        }
    }
    flow.end_table()
}
