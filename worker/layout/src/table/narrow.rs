//! Tables of a single column.

use super::grid::FEWEST_ROWS;
use super::heads::Head;
use super::{Cell, Table};
use crate::geometry::{Bounds, same_size};
use crate::lexicon;
use crate::pool::Pool;
use crate::ruling::{Rule, SLACK};
use crate::text::{self, Line, Text};

/// A box with more lines than this is a panel of text.
const TALLEST_CELL: usize = 4;
/// More than this share of the boxes hold text.
const FILLED_BOXES: f32 = 0.75;
/// As a share of the table's width, a rule that runs all the way.
const FULL_RULE: f32 = 0.9;
/// In ems. A table's caption is no further from its rules.
const CAPTION_GAP: f32 = 3.0;

/// A frame that `rules` divide into three or more boxes, each with a few lines of one size.
pub fn framed(text: &Text, pool: &Pool, frame: Bounds, rules: &[Rule]) -> Option<Table> {
    let lines = undivided(pool, frame)?;
    let rules: Vec<&Rule> =
        rules.iter().filter(|rule| !rule.is_edge && rule.length() > FULL_RULE * frame.width()).collect();
    let strip = |line: &Line| rules.partition_point(|rule| rule.at < line.bounds.center_y());
    let cells: Vec<&[Line]> = lines.chunk_by(|a, b| strip(a) == strip(b)).collect();
    let is_cell =
        |cell: &&[Line]| cell.len() <= TALLEST_CELL && cell.iter().all(|line| same_size(line.size, cell[0].size));
    let is_table = cells.len() >= FEWEST_ROWS
        && text::share(cells.len(), rules.len()) > FILLED_BOXES
        && cells.iter().all(is_cell)
        && !text.starts_caption(cells[0]);
    is_table.then(|| table(frame, cells))
}

/// A heading and a list between three rules, if a caption calls them a table.
pub fn captioned(text: &Text, pool: &Pool, rules: &[Rule]) -> Option<Table> {
    let [top, middle, bottom] = rules else { return None };
    let area = Bounds { bottom: bottom.at, ..top.level_bounds() };
    let [head] = pool.inside(Bounds { bottom: middle.at, ..area })[..] else { return None };
    let is_caption = |line: &Line| text.starts_caption(&[*line]) && lexicon::names_table(text.opening(line));
    let is_entry = |line: &Line| !line.is_prose && !is_caption(line) && area.grown(SLACK).encloses(line.bounds);
    let lines = undivided(pool, area)?;
    let is_table = lines.len() > FEWEST_ROWS
        && lines.iter().all(|line| is_entry(line) && same_size(line.size, head.size))
        && pool.touching(area.grown(CAPTION_GAP * head.size)).any(is_caption);
    is_table.then(|| table(area, lines.chunks(1)))
}

/// The lines in `area` from the top down, if no two stand side by side.
fn undivided(pool: &Pool, area: Bounds) -> Option<Vec<Line>> {
    let mut lines = pool.inside(area);
    (text::rows(&mut lines).len() == lines.len()).then_some(lines)
}

fn table<'a>(bounds: Bounds, cells: impl IntoIterator<Item = &'a [Line]>) -> Table {
    let row = |lines: &[Line]| vec![Cell { column: 0, column_span: 1, row_span: 1, lines: lines.to_vec() }];
    Table { bounds, columns: 1, head: Head::PRESUMED, rows: cells.into_iter().map(row).collect(), resumes: false }
}
