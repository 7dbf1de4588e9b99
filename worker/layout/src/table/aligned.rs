//! Tables that only the alignment of their cells marks out.

use std::ops::Range;

use super::Table;
use super::grid::{FEWEST_ROWS, Grid, WELL_ALIGNED, is_sentences};
use crate::geometry::Bounds;
use crate::lexicon;
use crate::ruling::Ruling;
use crate::text::{self, Line, Text};

/// In ems. More white than this between two rows ends a table.
pub const WIDEST_ROW_GAP: f32 = 2.6;
/// A line alone in its row that covers this share of the table's width is text around the table.
const WIDEST_LONE_CELL: f32 = 0.6;
/// No more rows than this in succession have a single cell.
const MOST_LONE_ROWS: usize = 4;
/// In ems. A line that starts this far in, flush with the second column, is that column's.
const NARROWEST_STUB: f32 = 4.0;
/// As shares of the table's width: text around it starts within the first, and the stub ends at the second.
const TEXT_INDENT: f32 = 0.25;
const STUB_WIDTH: f32 = 0.2;
/// In ems. A cell's lines have less white between them, and a bold head may have the second more.
const WRAP_GAP: f32 = 0.7;
const HEAD_GAP: f32 = 0.4;
/// A table of figures has more than this share of them.
const VALUE_SHARE: f32 = 0.2;
const DRAWN_IN_ROWS_SHARE: f32 = 2.0 / 3.0;
/// The share of a table's lines that may wrap. Two columns with no head may be a page's, and get less.
const MOST_PROSE: f32 = 0.7;
const MOST_PROSE_IN_PAIR: f32 = 0.3;

/// Takes the tables out of `lines`, which lie in one column of the page.
pub fn find(text: &Text, ruling: &Ruling, lines: &mut Vec<Line>) -> Vec<Table> {
    let rows = text::rows(lines);
    let row = |place: usize| &lines[rows[place].clone()];
    let (mut tables, mut taken): (_, Vec<Range<usize>>) = (Vec::new(), Vec::new());
    let (mut start, mut free_from) = (0, 0);
    while start < rows.len() {
        if !is_divided(text, row(start)) {
            start += 1;
            continue;
        }
        let run = run_from(text, start, free_from..rows.len(), row);
        let range = rows[run.start].start..rows[run.end - 1].end;
        let bounds = text::bounds_of(&lines[range.clone()]);
        let grid = (run.len() > 1).then(|| Grid::new(text, &lines[range.clone()], ruling, bounds)).flatten();
        if let Some(table) =
            grid.filter(Grid::is_plain_table).map(Grid::into_table).filter(|table| table.rows.len() > 1)
        {
            tables.push(table);
            taken.push(range);
        }
        start = run.end;
        free_from = run.end;
    }
    let mut place = 0;
    lines.retain(|_| {
        place += 1;
        taken.get(taken.partition_point(|range| range.end < place)).is_none_or(|range| range.start >= place)
    });
    tables
}

fn is_divided(text: &Text, row: &[Line]) -> bool {
    row.len() > 1 && !text.is_caption_or_source(row) && !is_sentences(text, row)
}

/// The rows within `free` that may be one table with the divided row `start`.
fn run_from<'a>(text: &Text, start: usize, free: Range<usize>, row: impl Fn(usize) -> &'a [Line]) -> Range<usize> {
    let gap_above = |place: usize| (row(place)[0].bounds.top - row(place - 1)[0].bounds.bottom) / row(place)[0].size;
    let mut bounds = text::bounds_of(row(start));
    let is_cell = |place: usize, bounds: Bounds| is_lone_cell(text, row(place), row(start), bounds);
    let mut last = start;
    for place in start + 1..free.end {
        if gap_above(place) > WIDEST_ROW_GAP || place - last > MOST_LONE_ROWS + 1 {
            break;
        } else if is_divided(text, row(place)) {
            last = place;
            bounds = bounds.union(text::bounds_of(row(place)));
        } else if !is_cell(place, bounds) {
            break;
        }
    }
    // A head's upper lines and the last row's wrapped ones hug their neighbours, and stand clear of the stub.
    let is_indented = |place: usize| row(place)[0].bounds.left > bounds.left + STUB_WIDTH * bounds.width();
    let hugs = |place: usize, gap: f32| gap < WRAP_GAP && is_cell(place, bounds);
    let is_head = |place: &usize| {
        let line = &row(*place)[0];
        hugs(*place, gap_above(place + 1) - if line.is_bold { HEAD_GAP } else { 0.0 })
            && is_indented(*place)
            && (line.bounds.center_x() - bounds.center_x()).abs() > line.size
    };
    let is_wrapped = |place: &usize| {
        hugs(*place, gap_above(*place)) && (is_indented(*place) || lexicon::runs_on(text.opening(&row(*place)[0])))
    };
    let head = (free.start..start).rev().take(MOST_LONE_ROWS).take_while(is_head).count();
    start - head..last + 1 + (last + 1..free.end).take(MOST_LONE_ROWS).take_while(is_wrapped).count()
}

/// A line alone in its `row` may be a cell of the `table` that starts with `head`, unless it is a caption, is in larger
/// type, or runs across the table from its left.
fn is_lone_cell(text: &Text, row: &[Line], head: &[Line], table: Bounds) -> bool {
    let [Line { bounds, size, .. }] = *row else { return false };
    let is_in_column =
        (bounds.left - head[1].bounds.left).abs() < size / 2.0 && bounds.left > table.left + NARROWEST_STUB * size;
    let starts_left = bounds.left < table.left + TEXT_INDENT * table.width() && !is_in_column;
    let runs_across = starts_left && bounds.right > table.left + WIDEST_LONE_CELL * table.width();
    !text.is_caption_or_source(row) && size <= text::LARGE_TYPE * head[0].size && !runs_across
}

impl Grid<'_> {
    /// Text alone shows a table if enough rows line up, it reads along them, and it is nothing else set in columns.
    pub fn is_plain_table(&self) -> bool {
        let has_values = self.share(|line| self.text.is_number(line) && self.columns.span(line).0 > 0) > VALUE_SHARE;
        let fewest_rows = if has_values && self.columns.count() > 2 { 2 } else { FEWEST_ROWS };
        let lines_up = self.divided_rows() >= fewest_rows && self.aligned_share() > WELL_ALIGNED;
        let reads_across = has_values || self.is_drawn_in_rows() && !self.is_list();
        lines_up && reads_across && !(self.is_prose_in_columns() || self.is_formula() || self.is_contents())
    }

    /// Whoever draws a table goes along its rows. Blocks that stand side by side are drawn one after the other.
    fn is_drawn_in_rows(&self) -> bool {
        let turns = self.rows.windows(2).filter(|pair| {
            self.lines[pair[0].end - 1].order <= self.lines[pair[1].end - 1].order.min(self.lines[pair[1].start].order)
        });
        text::share(turns.count(), self.divided_rows().saturating_sub(1)) >= DRAWN_IN_ROWS_SHARE
    }

    /// A list has labels beside one column of text.
    fn is_list(&self) -> bool {
        let is_label = |line: &&Line| {
            line.words.len() == 1 && (self.text.label(line).is_some() || lexicon::is_integer(self.text.opening(line)))
        };
        self.columns.count() == 2 && self.column(0).filter(is_label).count() * 2 > self.divided_rows()
    }

    /// Columns in which too many lines wrap are a page's.
    fn is_prose_in_columns(&self) -> bool {
        let is_headed = self.row(0).iter().all(|line| line.is_bold && !line.is_prose) || self.ruled_between(0, 1) != 0;
        let is_pair = self.columns.count() == 2 && !(is_headed && self.is_drawn_in_rows());
        self.share(|line| line.is_prose) >= if is_pair { MOST_PROSE_IN_PAIR } else { MOST_PROSE }
    }
}
