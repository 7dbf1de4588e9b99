//! The parts of a table that lie outside its rules.

use super::grid::{Grid, is_sentences};
use crate::geometry::Bounds;
use crate::lexicon;
use crate::pool::Pool;
use crate::ruling::{SLACK, between};
use crate::text::{self, LARGE_TYPE, Line};

/// In ems. A row outside the rules belongs to the table if it is this close and keeps to its columns.
const ROW_GAP: f32 = 1.4;
/// In ems. A head may stand further off.
const HEAD_GAP: f32 = 2.2;
/// In ems, the most white between two lines of a cell.
const WRAP_GAP: f32 = 0.4;
/// The size of a table's type varies by no more than this share.
const SIZE_DRIFT: f32 = 0.15;
/// A head, with the units and the titles of groups under it, has no more lines than this.
const TALLEST_HEAD: usize = 8;
/// In ems. A stub is no further from its figures.
const FARTHEST_STUB: f32 = 40.0;
const STUBBED_SHARE: f32 = 0.6;

/// The grid's bounds, with the rows above and below that belong to it.
pub fn whole_area(grid: &Grid, pool: &Pool) -> Bounds {
    let top = grow(grid, pool, -1.0);
    // A rule that leaves out the stub runs under a heading, and not over the table.
    let mut top_rules = between(&grid.ruling.level, grid.bounds.top - SLACK, grid.bounds.top + SLACK).iter().peekable();
    let is_straddle =
        top_rules.peek().is_some() && top_rules.all(|rule| grid.columns.at(rule.from + grid.lines[0].size) > 0);
    let top = if is_straddle || grid.opens_with_figures() { top.min(head_top(grid, pool)) } else { top };
    Bounds { top, bottom: grow(grid, pool, 1.0), ..grid.bounds }
}

/// Accountants rule only their columns of figures. The stubs then stand to the left, level with the figures.
pub fn leaves_out_stubs(grid: &Grid, pool: &Pool) -> bool {
    let has_stub = |figure: &Line| {
        let (left, right) = (grid.bounds.left - FARTHEST_STUB * figure.size, grid.bounds.left - SLACK);
        let beside = pool.touching(Bounds { left, right, ..figure.bounds });
        let is_stub = |stub: &Line| stub.is_level_with(figure) && !stub.is_prose && !grid.text.is_number(stub);
        grid.text.is_number(figure)
            && beside.max_by(|a, b| a.bounds.right.total_cmp(&b.bounds.right)).is_some_and(is_stub)
    };
    text::share_of(grid.column(0), has_stub) > STUBBED_SHARE
}

/// The nearest row of `pool` within `gap` of the height `from`, downwards if `gap` is positive.
fn next_row(grid: &Grid, pool: &Pool, from: f32, gap: f32) -> Option<Vec<Line>> {
    let far = from + gap + gap.signum() * grid.lines[0].size / 2.0;
    let mut lines: Vec<Line> =
        pool.touching(Bounds { top: from.min(far), bottom: from.max(far), ..grid.bounds }).copied().collect();
    let rows = text::rows(&mut lines);
    let row = &lines[(if gap > 0.0 { rows.first() } else { rows.last() })?.clone()];
    (!grid.text.is_caption_or_source(row) && !is_sentences(grid.text, row)).then(|| row.to_vec())
}

/// How far the rows that keep to the columns reach downwards (`way` is 1) or upwards (-1).
fn grow(grid: &Grid, pool: &Pool, way: f32) -> f32 {
    let (size, bounds) = (grid.lines[0].size, grid.bounds);
    let mut end = if way > 0.0 { bounds.bottom } else { bounds.top };
    let mut reached = end;
    while let Some(row) = next_row(grid, pool, reached, way * ROW_GAP * size) {
        let spans: Vec<(usize, usize)> = row.iter().map(|line| grid.columns.span(line)).collect();
        let is_signed = |place: usize| lexicon::is_currency(grid.text.ending(&row[place - 1]));
        // A heading may span.
        let keeps_columns = (way < 0.0 && row.len() > 1 || spans.iter().all(|span| span.0 == span.1))
            && (1..row.len()).all(|place| spans[place - 1].1 < spans[place].0 || is_signed(place));
        let is_full = row.len() >= 2 && row.len() * 2 >= grid.columns.count();
        let is_row = keeps_columns && row.iter().all(|line| (line.size - size).abs() <= SIZE_DRIFT * size);
        // One row that is not full may be a wrapped cell, if a full one comes next.
        let own = text::bounds_of(&row);
        let wraps = way > 0.0 && end != bounds.bottom && own.top - end < WRAP_GAP * size && row[0].is_prose;
        if !is_row || !is_full && !wraps && (reached != end || row[0].is_prose) {
            break;
        }
        reached = if way > 0.0 { own.bottom } else { own.top };
        if is_full || wraps {
            end = reached;
        }
    }
    end
}

/// Where the head starts, for a table whose rules or shading begin under it. Headings stand over the columns of figures.
fn head_top(grid: &Grid, pool: &Pool) -> f32 {
    let (size, bounds) = (grid.lines[0].size, grid.bounds);
    let (mut top, mut reached) = (bounds.top, bounds.top);
    for _ in 0..TALLEST_HEAD {
        let Some(row) = next_row(grid, pool, reached, -HEAD_GAP * size) else { break };
        let (own, last) = (text::bounds_of(&row), &row[row.len() - 1]);
        let is_stub = |line: &Line| grid.columns.span(line) == (0, 0) && !line.is_prose;
        let is_heading = |line: &Line| {
            let is_title = row.len() == 1 && (own.center_x() - bounds.center_x()).abs() < size;
            grid.columns.at(line.bounds.center_x()) > 0
                && grid.extents[0].is_none_or(|stubs| line.bounds.left > stubs.center_x())
                && !is_title
        };
        let fits = |line: &Line| (is_stub(line) || is_heading(line)) && line.size < LARGE_TYPE * size;
        // Above the headings, a line at the left is the text before the table.
        if !row.iter().all(fits)
            || !bounds.grown(size).encloses(Bounds { top: bounds.top, bottom: bounds.top, ..own })
            || is_stub(last) && top != bounds.top
        {
            break;
        }
        reached = own.top;
        if !is_stub(last) && (row.len() > 1 || top != bounds.top || last.is_bold) {
            top = reached;
        }
    }
    top
}
