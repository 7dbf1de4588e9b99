//! Tables that rules or shading mark out: a lattice of crossing rules, or a stack of level rules of one width.

use std::cell::LazyCell;

use super::grid::{ALIGNED, FEWEST_ROWS, FRAME, Grid, WELL_ALIGNED, WIDEST_BLANK, is_sentences};
use super::heads::MOST_HEAD_ROWS;
use super::outlines::{SMALLEST, lattices, stacks};
use super::{Table, narrow, reach};
use crate::figures::Mark;
use crate::geometry::Bounds;
use crate::pool::Pool;
use crate::ruling::{Rule, Ruling, SLACK, between};
use crate::text::{self, Line, Text};

/// In a table most strips between rules hold text. In a chart each bar's end makes another empty strip.
const FILLED_STRIPS: f32 = 0.5;
/// In points. A drawing this large each way is no icon in a cell.
const LARGEST_ICON: f32 = 30.0;
/// More lines of running text than this between two rules are a page's columns.
const TALLEST_PROSE_ROW: usize = 14;
/// In ems. A row stands no further than this from the rules above and below it.
const PADDING: f32 = 1.2;
/// In ems. A line alone in its row and this far under a rule starts something new.
const CLEAR_OF_RULE: f32 = 1.5;
/// In ems. So does any row this far under it, unless it is alone and centred between its rules.
const FAR_FROM_RULE: f32 = 2.2;
/// A sentence has at least this many words.
const SHORTEST_SENTENCE: u32 = 3;
/// In ems, the least white between a paragraph and the table under it.
const PARAGRAPH_SKIP: f32 = 0.45;
/// In points. A lower strip is the inside of a double rule, and a higher one than the second is no single row.
const DOUBLE_RULE: f32 = 4.0 * SLACK;
const TALLEST_ROW: f32 = 2.5 * SMALLEST.1;
const MOST_EMPTY_SHARE: f32 = 1.0 / 3.0;
/// A form's head fills more than this share of its columns.
const FILLED_HEAD: f32 = 0.9;
/// As a share of a table's width or height, a rule that runs most of the way.
const LONG_RULE: f32 = 0.7;
/// As shares of a table's width: a line that is wider than a cell, and one that fills the measure.
const WIDE_LINE: f32 = 0.6;
const FULL_LINE: f32 = 0.85;
/// A table has at least this many divided rows for each wide line.
const ROWS_PER_WIDE_LINE: usize = 3;
/// In ems, the height that each line of a cell takes.
const CELL_LEADING: f32 = 1.3;
/// Text fills more than this share of the height of a box drawn for it.
const BOXED_TEXT: f32 = 0.3;
/// In a page's columns, more than this share of the lines wrap, and rules make no more strips than this.
const PROSE_SHARE: f32 = 0.6;
const MOST_PROSE_STRIPS: usize = 3;
const RULES_IN_BOX: u32 = 4;
const MOST_DRAWINGS: usize = 256;

struct Finder<'a> {
    text: &'a Text,
    ruling: &'a Ruling,
    drawings: Vec<Bounds>,
    pool: &'a mut Pool,
    tables: Vec<Table>,
}

/// Claims the ruled tables' lines from `pool`. Lattices that prove to be no table are added to `marks`.
pub fn find(text: &Text, ruling: &Ruling, pool: &mut Pool, marks: &mut Vec<Mark>) -> Vec<Table> {
    let is_large = |bounds: &Bounds| bounds.width() > LARGEST_ICON && bounds.height() > LARGEST_ICON / 2.0;
    let drawings = marks.iter().map(|mark| mark.bounds).filter(is_large).take(MOST_DRAWINGS).collect();
    let mut finder = Finder { text, ruling, drawings, pool, tables: Vec::new() };
    let (lattices, stacks) = (lattices(ruling), stacks(ruling));
    // Upright rules may stop short of the level ones, so a lattice with open sides may be only a part of a stack's table.
    let is_open = |area: Bounds| {
        let sides = between(&ruling.upright, area.left - SLACK, area.left + FRAME);
        !sides.iter().any(|side| !side.is_edge && side.reaches(area.center_y()))
    };
    let stacked = LazyCell::new(|| stacks.iter().flat_map(|stack| finder.stacked(stack)).collect::<Vec<_>>());
    let is_within = |area: Bounds, whole: Bounds| {
        whole.grown(FRAME).encloses(area) && whole.height() > area.height() + SMALLEST.1 / 2.0
    };
    let (parts, wholes): (Vec<_>, Vec<_>) = (lattices.into_iter())
        .partition(|(area, _)| is_open(*area) && stacked.iter().any(|(whole, _)| is_within(*area, *whole)));
    let mut try_lattice = |finder: &mut Finder, (area, rules): (Bounds, u32)| {
        if finder.lattice(area).is_none() {
            marks.push(Mark { bounds: area, weight: rules.div_ceil(RULES_IN_BOX) });
        }
    };
    wholes.into_iter().for_each(|lattice| try_lattice(&mut finder, lattice));
    for stack in &stacks {
        finder.stacked(stack).into_iter().for_each(|(area, strips)| finder.stack(area, strips));
    }
    for lattice in parts {
        if !finder.tables.iter().any(|table| table.bounds.holds_center_of(lattice.0)) {
            try_lattice(&mut finder, lattice);
        }
    }
    finder.tables
}

/// What lies between two neighbouring rules of a stack.
#[derive(Clone, Copy, PartialEq)]
enum Strip {
    Cells,
    /// Cells, and then the white that follows a table with no rule at its foot.
    Last,
    /// One cell, or nothing.
    Plain,
    /// It cannot be part of a table.
    Foreign,
}

impl Finder<'_> {
    fn lattice(&mut self, whole: Bounds) -> Option<()> {
        let inner = self.ruling.within(whole.grown(-FRAME));
        let Some(first) = inner.upright.first() else {
            return self.claim(narrow::framed(self.text, self.pool, whole, &inner.level)?);
        };
        // A title or notes inside the frame lie above or below all inner rules.
        let (top, bottom) = inner
            .upright
            .iter()
            .fold((first.from, first.to), |(top, bottom), rule| (top.min(rule.from), bottom.max(rule.to)));
        let mut area = whole;
        if self.is_matter(Bounds { bottom: top, ..whole }, whole) {
            area.top = top;
        }
        if self.is_matter(Bounds { top: bottom, ..whole }, whole) {
            area.bottom = bottom;
        }
        let grid = Grid::new(self.text, &self.pool.inside(area), self.ruling, area)?;
        let is_filled = |rules: &[Rule], mut places: Vec<f32>| {
            places.sort_unstable_by(f32::total_cmp);
            let strips = rules.windows(2).filter(|pair| pair[1].at - pair[0].at > FRAME);
            let before = |rule: &Rule| places.partition_point(|place| *place < rule.at);
            text::share_of(strips, |pair| before(&pair[0]) < before(&pair[1]))
        };
        let across = is_filled(&grid.ruling.upright, grid.lines.iter().map(|line| line.bounds.center_x()).collect());
        let down = is_filled(&grid.ruling.level, grid.lines.iter().map(|line| line.bounds.center_y()).collect());
        // A form's rows may all be empty, but its rules run from side to side where a chart's bars do not.
        let long = |rules: &[Rule], length: f32| text::share_of(rules, |rule| rule.length() > LONG_RULE * length) > 0.5;
        let is_regular = long(&grid.ruling.level, area.width()) || long(&grid.ruling.upright, area.height());
        let has_text = across > FILLED_STRIPS && (down > FILLED_STRIPS || is_regular && across > FILLED_HEAD);
        let has_columns = grid.columns.0.iter().any(|edge| edge.is_ruled) && grid.divided_rows() > 0;
        let is_table =
            has_text && has_columns && (is_regular || grid.aligned_share() > WELL_ALIGNED) && !is_running_text(&grid);
        is_table.then(|| self.accept(grid))?
    }

    /// An exhausted pool gives nothing up, and the lines must not come twice.
    fn claim(&mut self, table: Table) -> Option<()> {
        (table.rows.len() >= 2 && !self.pool.claim(table.bounds, |_| true).is_empty()).then(|| self.tables.push(table))
    }

    /// Whether `area`, at one end of `table`, holds its title or notes and none of its cells.
    fn is_matter(&self, area: Bounds, table: Bounds) -> bool {
        let mut lines = self.pool.inside(area);
        let rows = text::rows(&mut lines);
        let is_title =
            |line: &Line| area.top == table.top && (line.bounds.center_x() - table.center_x()).abs() < line.size;
        lines.first().is_some_and(|first| {
            self.text.is_caption_or_source(&lines[rows[0].clone()])
                || rows.len() == lines.len() && (first.is_prose || is_title(first))
        })
    }

    /// The areas among a stack of `rules` that may be tables, each with its number of strips.
    fn stacked(&self, rules: &[Rule]) -> Vec<(Bounds, usize)> {
        let mut found = Vec::new();
        let strip = |pair: &[Rule]| Bounds { bottom: pair[1].at, ..pair[0].level_bounds() };
        let strips: Vec<(Bounds, Strip)> = rules.windows(2).map(strip).map(|area| (area, self.strip(area))).collect();
        let runs = strips.split(|(_, kind)| *kind == Strip::Foreign);
        for run in runs.flat_map(|run| run.split_inclusive(|(_, kind)| *kind == Strip::Last)) {
            let Some(first) = run.iter().position(|(_, kind)| *kind != Strip::Plain) else { continue };
            let is_spanning_head = |(area, _): &&(Bounds, Strip)| {
                let lines = self.pool.inside(*area);
                let own = text::bounds_of(&lines);
                let fills_strip = |line: &Line| {
                    let is_text = line.is_prose && line.bounds.left < area.left + PADDING * line.size;
                    (own.top - area.top).max(area.bottom - own.bottom) < PADDING * line.size && !is_text
                };
                lines.iter().all(|line| line.bounds.center_x() > area.center_x() + line.size)
                    || lines.len() <= MOST_HEAD_ROWS && lines.iter().all(fills_strip)
            };
            let first = first - run[..first].iter().rev().take_while(is_spanning_head).count();
            let is_row = |(area, kind): &(Bounds, Strip)| *kind != Strip::Plain || area.height() < TALLEST_ROW;
            let end = run.iter().rposition(is_row).map_or(0, |last| last + 1);
            let area = Bounds::around(run[first..end].iter().map(|(area, _)| *area));
            let is_empty = |area: Bounds| area.height() > DOUBLE_RULE && self.pool.touching(area).next().is_none();
            if text::share_of(&run[first..end], |(area, _)| is_empty(*area)) <= MOST_EMPTY_SHARE {
                found.push((area, end - first));
            }
        }
        found
    }

    fn stack(&mut self, area: Bounds, strips: usize) {
        let Some(grid) = Grid::new(self.text, &self.pool.inside(area), self.ruling, area) else { return };
        let has_rows = grid.divided_rows() >= 2 || grid.divided_rows() == 1 && strips >= FEWEST_ROWS;
        let has_cells = || has_rows && grid.aligned_share() > ALIGNED && !is_running_text(&grid) && !grid.is_contents();
        // Two rules may frame anything, so what lies between them must show by itself that it is a table.
        let is_table =
            if strips == 1 { grid.is_blank_form() || has_cells() && grid.is_plain_table() } else { has_cells() };
        if is_table && !reach::leaves_out_stubs(&grid, self.pool) {
            self.accept(grid);
        }
    }

    fn strip(&self, area: Bounds) -> Strip {
        let mut lines: Vec<Line> = self.pool.touching(area).copied().collect();
        let rows: Vec<&[Line]> = text::rows(&mut lines).into_iter().map(|row| &lines[row]).collect();
        let divided = rows.iter().filter(|row| row.len() > 1).count();
        if self.holds_other_matter(area, &rows)
            || holds_prose(area, &rows, divided)
            || is_loose(area, &lines, &rows, divided)
        {
            Strip::Foreign
        } else if divided == 0 {
            Strip::Plain
        } else if divided >= FEWEST_ROWS
            && area.bottom - lines[lines.len() - 1].baseline > FAR_FROM_RULE * lines[0].size
        {
            Strip::Last
        } else {
            Strip::Cells
        }
    }

    /// Captions, sources, sentences, other tables and lines that reach past the rules lie between tables, and not in one.
    fn holds_other_matter(&self, area: Bounds, rows: &[&[Line]]) -> bool {
        let sticks_out =
            |line: &Line| line.bounds.left < area.left - line.size || line.bounds.right > area.right + line.size;
        let ends_paragraph = |line: &Line| {
            line.words.len() >= SHORTEST_SENTENCE
                && self.text.ending(line).ends_with('.')
                && area.bottom - line.bounds.bottom > PARAGRAPH_SKIP * line.size
                && line.bounds.left < area.left + CLEAR_OF_RULE * line.size
                && !line.is_bold
        };
        rows.iter().any(|row| row.iter().any(sticks_out) || self.text.starts_caption(row))
            || matches!(rows, [[last]] if ends_paragraph(last))
            || matches!(rows, [.., [_]] if rows.iter().all(|row| row.len() == 1 || is_sentences(self.text, row)))
                && rows.iter().any(|row| row.len() > 1)
            || rows.first().is_some_and(|row| self.text.is_caption_or_source(row))
            || self.tables.iter().any(|table| table.bounds.touches(area.grown(-SLACK)))
    }

    /// Claims the grid's lines, with the rows just outside it that keep to its columns.
    fn accept(&mut self, grid: Grid) -> Option<()> {
        let inner = grid.bounds.grown(-SLACK);
        if self.drawings.iter().any(|drawing| {
            grid.bounds.grown(SLACK).encloses(*drawing) && drawing.width() < inner.width() && !self.backs_text(*drawing)
        }) {
            return None;
        }
        let area = reach::whole_area(&grid, self.pool);
        let grid =
            if area == grid.bounds { grid } else { Grid::new(self.text, &self.pool.inside(area), self.ruling, area)? };
        self.claim(grid.into_table())
    }

    /// Whether a drawing is only the rounded box of one cell's text.
    fn backs_text(&self, drawing: Bounds) -> bool {
        let lines = self.pool.inside(drawing);
        !lines.is_empty() && text::bounds_of(&lines).height() > BOXED_TEXT * drawing.height()
    }
}

/// Text that runs across a strip is the page's. `divided` counts the rows with several lines.
fn holds_prose(area: Bounds, rows: &[&[Line]], divided: usize) -> bool {
    let last_cell = rows.first().filter(|row| row.len() > 1).and_then(|row| row.last());
    let is_wrapped = |line: &Line| last_cell.is_some_and(|cell| (cell.bounds.left - line.bounds.left).abs() < SLACK);
    let lone = || rows.iter().filter(|row| row.len() == 1 && !is_wrapped(&row[0])).map(|row| &row[0]);
    let wide = lone().filter(|line| line.bounds.width() > WIDE_LINE * area.width()).count();
    wide >= 2 && wide * ROWS_PER_WIDE_LINE > divided
        || lone().any(|line| line.is_prose && line.bounds.width() > FULL_LINE * area.width())
}

/// A table's rows fill their strip, and leave little white above, between or around them.
fn is_loose(area: Bounds, lines: &[Line], rows: &[&[Line]], divided: usize) -> bool {
    let filled = CELL_LEADING * lines.iter().map(|line| line.size).sum::<f32>();
    matches!(rows, [[only], ..] if only.bounds.top - area.top > CLEAR_OF_RULE * only.size)
        || lines.first().zip(lines.last()).is_some_and(|(first, last)| {
            let (above, below) = (first.bounds.top - area.top, area.bottom - last.bounds.bottom);
            above > FAR_FROM_RULE * first.size && (rows.len() > 1 || above > 2.0 * below)
        })
        || lines.windows(2).any(|pair| (pair[1].bounds.top - pair[0].bounds.bottom) / pair[0].size > WIDEST_BLANK)
        || divided == 0 && area.height() > TALLEST_ROW + filled
}

/// Columns of running text may have rules around and between them, but not every few lines.
fn is_running_text(grid: &Grid) -> bool {
    let strips = between(&grid.ruling.level, grid.bounds.top + SLACK, grid.bounds.bottom - SLACK).len() + 1;
    let has_stubs = || grid.ruled_between(0, 1) != 0 && !grid.column(0).any(|line| line.is_prose);
    grid.share(|line| line.is_prose) > PROSE_SHARE
        && !has_stubs()
        && (strips == 1 || strips <= MOST_PROSE_STRIPS && grid.rows.len() > TALLEST_PROSE_ROW)
}
