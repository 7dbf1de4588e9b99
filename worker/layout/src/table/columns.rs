//! A table's columns: between its upright rules, and between the stripes of white that run down its rows.

use std::ops::Range;

use super::{Mask, mask};
use crate::geometry::Bounds;
use crate::lexicon;
use crate::page::Traits;
use crate::ruling::{Rule, SLACK};
use crate::text::{Line, Text, Word};

/// Headings that span may cross a gap between columns, but in at most this share of the rows on its emptier side.
const CROSSING_SHARE: f32 = 0.34;
/// In ems. A line must reach this far over an edge to count as in the next column.
const OVERHANG: f32 = 0.4;
/// Figures show a column of their own in this many rows, if that is over this share of them.
const FEWEST_VALUES: usize = 4;
const VALUE_SHARE: f32 = 0.25;
/// In ems. A narrower gap is a space, and so is one under this many times the line's other spaces.
const CLOSE_GAP: f32 = 0.36;
const WIDER_THAN_SPACES: f32 = 1.25;
const FEWEST_CLOSE_ROWS: usize = 2;
/// Against a plain space, a bold one and a typewriter's.
const BOLD_SPACE: f32 = 1.15;
const MONOSPACED_SPACE: f32 = 2.0;
/// In points. A narrower stretch is a rounding error.
const HAIRLINE: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct Edge {
    pub x: f32,
    pub is_ruled: bool,
}

/// The edges between columns, from left to right.
pub struct Columns(pub Vec<Edge>);

impl Columns {
    /// Gives `None` if there are more than a [`Mask`] holds.
    pub fn find(text: &Text, lines: &[Line], rows: &[Range<usize>], upright: &[Rule]) -> Option<Self> {
        let ruled = Self::from_rules(lines, upright);
        let mut parts: Vec<Vec<&[Line]>> = vec![Vec::new(); ruled.count()];
        for row in rows {
            for part in lines[row.clone()].chunk_by(|a, b| ruled.span(a) == ruled.span(b)) {
                let (first, last) = ruled.span(&part[0]);
                if first == last {
                    parts[first].push(part);
                }
            }
        }
        let mut edges = ruled.0.clone();
        for rows in &parts {
            let white = if ruled.0.is_empty() { white_edges(text, rows) } else { edges_in_box(text, rows) };
            edges.extend(white.into_iter().map(|x| Edge { x, is_ruled: false }));
        }
        edges.sort_by(|a, b| a.x.total_cmp(&b.x));
        (edges.len() < Mask::BITS as usize).then(|| Self(edges).without_currency_columns(text, lines, rows))
    }

    /// Accountants set a currency sign at the far side of its figure's column, where it has no heading of its own.
    fn without_currency_columns(mut self, text: &Text, lines: &[Line], rows: &[Range<usize>]) -> Self {
        let (mut signs, mut others): (Mask, Mask) = (0, 0);
        for pair in rows.iter().flat_map(|row| lines[row.clone()].windows(2)) {
            let (column, next) = (self.at(pair[0].bounds.center_x()), self.at(pair[1].bounds.center_x()));
            let is_sign = is_currency_sign(text, &pair[0]);
            *(if is_sign { &mut signs } else { &mut others }) |= Mask::from(next == column + 1) << column;
        }
        let mut columns = 0..;
        self.0.retain(|_| columns.next().is_some_and(|column: u32| (signs & !others) >> column & 1 == 0));
        self
    }

    /// An upright rule is an edge if there is text between it and the one before, and after it.
    fn from_rules(lines: &[Line], upright: &[Rule]) -> Self {
        let mut centers: Vec<f32> = lines.iter().map(|line| line.bounds.center_x()).collect();
        centers.sort_unstable_by(f32::total_cmp);
        let before = |rule: &Rule| centers.partition_point(|center| *center < rule.at - SLACK);
        let groups = upright.chunk_by(|a, b| before(a) == before(b));
        let longest = groups.filter_map(|group| group.iter().max_by(|a, b| a.length().total_cmp(&b.length())));
        let inner = longest.filter(|rule| (1..centers.len()).contains(&before(rule)));
        Self(inner.map(|rule| Edge { x: rule.at, is_ruled: true }).collect())
    }

    /// The edges that run through a wide gap in several of `lines`.
    pub fn close_edges(&self, text: &Text, lines: &[Line]) -> Mask {
        let mut gaps = vec![0; self.0.len()];
        for line in lines {
            let is_wide = wide_gaps(text, line);
            let wide = text.words_of(line).windows(2).filter(|pair| is_wide(&pair[0], &pair[1]));
            wide.filter_map(|pair| self.edge_between(&pair[0], &pair[1])).for_each(|edge| gaps[edge] += 1);
        }
        gaps.iter().enumerate().fold(0, |edges, (edge, gaps)| edges | Mask::from(*gaps >= FEWEST_CLOSE_ROWS) << edge)
    }

    pub fn edge_between(&self, a: &Word, b: &Word) -> Option<usize> {
        Some(self.at(a.right)).filter(|edge| *edge < self.at(b.left))
    }

    pub fn count(&self) -> usize {
        self.0.len() + 1
    }

    pub fn at(&self, x: f32) -> usize {
        self.0.partition_point(|edge| edge.x < x)
    }

    /// The first and the last column that `line` is in.
    pub fn span(&self, line: &Line) -> (usize, usize) {
        let Bounds { left, right, .. } = line.bounds;
        let overhang = (OVERHANG * line.size).min((right - left) / 2.0);
        let first = self.at(left + overhang);
        (first, self.at(right - overhang).max(first))
    }

    pub fn mask(&self, line: &Line) -> Mask {
        let (first, last) = self.span(line);
        mask(first, last)
    }
}

pub fn is_currency_sign(text: &Text, line: &Line) -> bool {
    line.words.len() == 1 && lexicon::is_currency(text.opening(line))
}

/// Between two rules, a stripe of white parts more columns if it divides half of the rows or runs beside many figures.
/// So does one that runs clear from between two headings, with figures on both sides.
fn edges_in_box(text: &Text, rows: &[&[Line]]) -> Vec<f32> {
    let is_divided = |row: &[Line]| {
        let is_item = row[0].words.len() == 1 && text.label(&row[0]).is_some();
        row.len() > 1 && (text.is_number(&row[row.len() - 1]) || !is_item && !row.iter().any(|line| line.is_prose))
    };
    let divided = rows.iter().filter(|row| is_divided(row)).count();
    let valued = rows.iter().filter(|row| row.len() > 1 && text.is_number(&row[row.len() - 1])).count();
    if divided >= 2 && divided * 2 >= rows.len()
        || valued >= FEWEST_VALUES && valued as f32 > VALUE_SHARE * rows.len() as f32
    {
        return white_edges(text, rows);
    }
    let Some(head) = rows.first().filter(|head| is_divided(head) && head.len() < Mask::BITS as usize) else {
        return Vec::new();
    };
    let lines = || rows.iter().copied().flatten();
    let has_figure =
        |over: &Line| lines().any(|line| line.bounds.shared_width(over.bounds) > 0.0 && text.is_number(line));
    let edge = |pair: &[Line]| {
        let x = (pair[0].bounds.right + pair[1].bounds.left) / 2.0;
        let is_clear = lines().all(|line| line.bounds.right < x || line.bounds.left > x);
        (is_clear && pair.iter().all(has_figure)).then_some(x)
    };
    head.windows(2).filter_map(edge).collect()
}

/// How many lines cover a stretch of the table's width.
#[derive(Clone, Copy)]
struct Stretch {
    from: f32,
    to: f32,
    /// Lines of rows that have several, which are sure to be cells.
    cells: i32,
    /// All lines, each counted as often as its row has lines, since a heading that spans has few beside it.
    lines: i32,
}

/// The test of whether a gap in `line` is too wide for a space, and so may lie between close columns.
pub fn wide_gaps(text: &Text, line: &Line) -> impl Fn(&Word, &Word) -> bool {
    let spaces =
        || text.words_of(line).windows(2).filter(|pair| pair[1].is_spaced).map(|pair| pair[1].left - pair[0].right);
    let narrowest = if spaces().nth(1).is_some() { spaces().fold(f32::MAX, f32::min) } else { 0.0 };
    let space = match line.face.traits {
        _ if line.is_prose => f32::INFINITY,
        traits if traits.has(Traits::MONOSPACED) => MONOSPACED_SPACE,
        traits if traits.has(Traits::BOLD) => BOLD_SPACE,
        _ => 1.0,
    };
    let least = (space * CLOSE_GAP * line.size).max(WIDER_THAN_SPACES * narrowest);
    move |a, b| {
        let is_label = |word: &str| lexicon::label(word).is_some() && !word.ends_with(char::is_numeric);
        b.left - a.right > least && !lexicon::is_currency(text.spelling(a)) && !is_label(text.spelling(a))
    }
}

fn white_edges(text: &Text, rows: &[&[Line]]) -> Vec<f32> {
    let (mut ends, mut parts): (Vec<(f32, i32, i32)>, _) = (Vec::new(), Vec::new());
    for row in rows {
        let (cell, weight) = (i32::from(row.len() > 1), row.len().min(Mask::BITS as usize) as i32);
        for line in *row {
            text.divide(line, wide_gaps(text, line), &mut parts);
        }
        ends.extend(
            parts.drain(..).flat_map(|part| [(part.bounds.left, cell, weight), (part.bounds.right, -cell, -weight)]),
        );
    }
    ends.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut cells, mut lines, mut peak) = (0, 0, 0);
    let mut valley: Option<Stretch> = None;
    let mut edges = Vec::new();
    let is_deep = |valley: i32, peak: i32| peak > 0 && valley as f32 <= CROSSING_SHARE * peak as f32;
    for pair in ends.windows(2) {
        cells += pair[0].1;
        lines += pair[0].2;
        let here = Stretch { from: pair[0].0, to: pair[1].0, cells, lines };
        let rank = |stretch: &Stretch| (stretch.cells, stretch.lines, stretch.from - stretch.to);
        match valley {
            _ if here.to - here.from < HAIRLINE => {}
            Some(low) if is_deep(low.cells, peak) && is_deep(low.cells, cells) => {
                edges.push((low.from + low.to) / 2.0);
                peak = cells;
                valley = None;
            }
            _ if cells > peak => (peak, valley) = (cells, None),
            _ if valley.is_none_or(|low| rank(&here) < rank(&low)) => valley = Some(here),
            _ => {}
        }
    }
    keep_supported(rows, edges)
}

/// Two stripes of text are two columns only if some row has text in both. Otherwise one is the other's heading.
fn keep_supported(rows: &[&[Line]], edges: Vec<f32>) -> Vec<f32> {
    if edges.len() >= 2 * Mask::BITS as usize {
        return edges;
    }
    let mut stripes: Vec<Vec<usize>> = vec![Vec::new(); edges.len() + 1];
    for (row, lines) in rows.iter().enumerate() {
        for line in *lines {
            stripes[edges.partition_point(|edge| *edge < line.bounds.center_x())].push(row);
        }
    }
    let mut column_of_row = vec![usize::MAX; rows.len()];
    let mut kept = Vec::new();
    for (place, stripe) in stripes.iter().enumerate() {
        if stripe.iter().any(|row| column_of_row[*row] == kept.len()) {
            kept.push(edges[place - 1]);
        }
        stripe.iter().for_each(|row| column_of_row[*row] = kept.len());
    }
    kept
}
