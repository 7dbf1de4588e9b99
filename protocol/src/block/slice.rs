//! Cuts a block into pieces: the worker to fit a frame, the supervisor to fit a reply.

use std::ops::Range;

use super::{Block, Cell, Equation, Link, Mark, Value};

impl Block {
    /// The piece that holds `range` of the text, which must lie on character boundaries.
    ///
    /// A row's piece is still its cells joined by tabs, so the cell at a cut is in both pieces.
    /// Its value and formula go with the piece in which its text starts. An equation that is cut is only text.
    pub fn slice(&self, range: Range<usize>) -> Block {
        let (from, to) = (range.start as u32, range.end as u32);
        let clip = |offset: u32| offset.clamp(from, to) - from;
        let marks = self.marks[self.marks.partition_point(|mark| mark.end <= from)..].iter();
        let links = self.links[self.links.partition_point(|link| link.end <= from)..].iter();
        let equations = self.equations[self.equations.partition_point(|equation| equation.start < from)..].iter();
        Block {
            continued: self.continued || from > 0,
            resumes: self.resumes && from == 0,
            prompt: self.prompt.clone(),
            label: self.label.clone(),
            text: self.text[range].to_owned(),
            cells: self.cells_between(from, to),
            marks: marks
                .take_while(|mark| mark.start < to)
                .map(|mark| Mark { start: clip(mark.start), end: clip(mark.end), style: mark.style })
                .collect(),
            links: links
                .take_while(|link| link.start < to)
                .map(|link| Link { start: clip(link.start), end: clip(link.end), target: link.target.clone() })
                .collect(),
            equations: equations
                .take_while(|equation| equation.end <= to)
                .map(|it| Equation { start: clip(it.start), end: clip(it.end), latex: it.latex.clone() })
                .collect(),
            ..*self
        }
    }

    fn cells_between(&self, from: u32, to: u32) -> Vec<Cell> {
        let first = self.cells.partition_point(|cell| cell.end < from);
        let mut start = first.checked_sub(1).map_or(0, |before| self.cells[before].end + 1);
        let is_last_piece = to as usize == self.text.len();
        let mut cells = Vec::new();
        for cell in &self.cells[first..] {
            if start > to {
                break;
            }
            let end = cell.end.min(to) - from;
            cells.push(if start >= from && (start < to || is_last_piece) {
                Cell { end, ..cell.clone() }
            } else {
                Cell { end, value: Value::None, formula: None, ..*cell }
            });
            start = cell.end + 1;
        }
        cells
    }
}
