//! A table on a slide, which is a group of boxes and lines. Rows, columns and spans follow from where the boxes lie.

use docmoat_model::Result;
use docmoat_model::geometry::Bounds;
use docmoat_model::prose::{Flow, Rows, Span};

use super::scene::Placed;
use super::text::Text;

/// Edges are one line if they are nearer than this share of the smallest cell.
const SAME_EDGE_SHARE: f32 = 0.25;

pub fn write(parts: &[Placed], flow: &mut Flow, write_text: impl Fn(&Placed, Text, &mut Flow) -> Result) -> Result {
    let is_cell = |placed: &&Placed| placed.text.is_some() || !placed.shape.is_line;
    let boxes: Vec<(&Placed, Bounds)> = parts
        .iter()
        .filter(is_cell)
        .filter_map(|cell| Some((cell, cell.placement?.place(Bounds::of_size([1.0; 2])))))
        .collect();
    if boxes.is_empty() {
        return Ok(());
    }
    let least = |axis: usize| boxes.iter().map(|(_, own)| own.span(axis).1 - own.span(axis).0).fold(f32::MAX, f32::min);
    let slack = [0, 1].map(|axis| least(axis).max(0.0) * SAME_EDGE_SHARE);
    let edges = [0, 1].map(|axis| {
        let mut starts: Vec<f32> = boxes.iter().map(|(_, bounds)| bounds.span(axis).0).collect();
        starts.sort_by(f32::total_cmp);
        starts.dedup_by(|later, kept| *later - *kept <= slack[axis]);
        starts
    });
    // The column and row that an edge of a box starts.
    let indices = |point: [f32; 2]| {
        [0, 1].map(|axis| edges[axis].partition_point(|edge| *edge < point[axis] - slack[axis]) as u32)
    };
    let mut cells: Vec<_> = boxes
        .iter()
        .map(|(cell, bounds)| (indices([bounds.left, bounds.top]), indices([bounds.right, bounds.bottom]), *cell))
        .collect();
    cells.sort_by_key(|([column, row], ..)| (*row, *column));
    flow.start_table(edges[0].len() as u32)?;
    for row in cells.chunk_by(|a, b| a.0[1] == b.0[1]) {
        flow.start_row()?;
        for (start, end, cell) in row {
            let [columns, rows] = [0, 1].map(|axis| end[axis].saturating_sub(start[axis]));
            flow.start_cell(Span { columns, rows: Rows::Count(rows) });
            cell.text.map_or(Ok(()), |text| write_text(cell, text, flow))?;
        }
    }
    flow.end_table()
}
