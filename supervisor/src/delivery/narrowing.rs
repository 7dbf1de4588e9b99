//! The filter that leaves a consumer only the part that was asked for.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};

use docmoat_protocol::{Anchor, Block, BlockKind, Failure, Frame, Limitation, SectionKind};

use super::context::{note_label, note_marks};
use super::{Consumer, Event, Selection};
use crate::advice::Remedy;
use crate::error::{Error, ErrorCode, Result};
use crate::limits::Limits;
use crate::options::Area;

/// Beyond these, a note goes by its place.
const MOST_MARKS: usize = 10_000;

/// Takes one reading for each range, and gives its consumer what looks like a single one.
pub struct Narrowing<'n> {
    consumer: &'n mut dyn Consumer,
    selection: &'n Selection,
    limits: &'n Limits,
    section: Option<Progress>,
    /// Of what was left out since the last block.
    counts: Vec<Limitation>,
    /// The consumer needs nothing more.
    pub is_done: bool,
}

/// How far a section has got.
struct Progress {
    number: u32,
    kind: SectionKind,
    next_block: u32,
    /// Where the last block lay, against the part.
    side: Ordering,
    has_given: bool,
    /// The notes that are cited before the part, within it and after it.
    marks: [HashSet<String>; 3],
    /// Whether the last block was given, if it was a note.
    last_note: Option<bool>,
}

impl<'n> Narrowing<'n> {
    pub fn new(consumer: &'n mut dyn Consumer, selection: &'n Selection, limits: &'n Limits) -> Self {
        Self { consumer, selection, limits, section: None, counts: Vec::new(), is_done: false }
    }

    fn give(&mut self, frame: &Frame) -> Result<ControlFlow<()>> {
        self.is_done = self.is_done || self.consumer.take(Event::Frame(frame, &[]))?.is_break();
        Ok(if self.is_done { Break(()) } else { Continue(()) })
    }

    /// A page's counts are of all of it. Elsewhere they are of what lay between two blocks, or within the second.
    fn settle_counts(&mut self, next: Ordering) -> Result {
        let (counts, is_of_cells) = (std::mem::take(&mut self.counts), self.selection.cells.is_some());
        let Some(section) = &mut self.section else { return Ok(()) };
        let applies = match (std::mem::replace(&mut section.side, next), next) {
            _ if section.kind == SectionKind::Page => true,
            (Less, Equal | Greater) => is_of_cells,
            (last, _) => last == Equal,
        };
        section.has_given |= applies && !counts.is_empty();
        counts.into_iter().filter(|_| applies).try_for_each(|count| self.give(&Frame::Limitation(count)).map(drop))
    }

    /// Comes after the last range.
    pub fn finish(&mut self) -> Result {
        self.give(&Frame::End).map(drop)
    }

    fn block(&mut self, frame: &Frame, block: &Block) -> Result<ControlFlow<()>> {
        let (selection, section) = (self.selection, self.section.as_mut().ok_or_else(Error::internal)?);
        let (side, part) = match (selection.cells, block.anchor) {
            (Some(area), Anchor::Cells { row, .. }) if block.kind == BlockKind::Row && block.table.is_none() => {
                let side = row.cmp(&row.max(area.rows[0]).min(area.rows[1]));
                (side, (side == Equal).then(|| within(block, row, area)).flatten().map(Frame::Block))
            }
            (Some(area), anchor) => {
                (Greater, (block.kind == BlockKind::Comment && area.holds(anchor)).then(|| frame.clone()))
            }
            (None, _) => {
                let side = section.side_of_next(selection);
                (side, section.admits(block, side).then(|| frame.clone()))
            }
        };
        section.has_given |= part.is_some();
        self.settle_counts(side)?;
        part.map_or(Ok(Continue(())), |part| self.give(&part))
    }

    fn end_section(&mut self) -> Result {
        self.settle_counts(Greater)?;
        if self.selection.cells.is_some() && self.section.as_ref().is_some_and(|section| !section.has_given) {
            return Err(ErrorCode::OutOfRange.advising("Those cells are all empty.", &[Remedy::SeeOutline]));
        }
        Ok(())
    }
}

impl Progress {
    fn side_of_next(&mut self, selection: &Selection) -> Ordering {
        let (index, hull) = (self.next_block, selection.hull());
        self.next_block = index.saturating_add(1);
        match selection.end_block {
            _ if self.number == hull.first && index < selection.first_block => Less,
            Some(end) if self.number == hull.last && index >= end => Greater,
            _ => Equal,
        }
    }

    /// A note goes with its mark, wherever it is printed.
    fn admits(&mut self, block: &Block, side: Ordering) -> bool {
        let own = &mut self.marks[(side as i8 + 1) as usize];
        own.extend(note_marks(block).take(MOST_MARKS.saturating_sub(own.len())));
        let cited = note_label(block).map(|label| self.marks.each_ref().map(|marks| marks.contains(&label)));
        let is_given = match (cited, side) {
            (Some([before, within, _]), Equal) => within || !before,
            (Some([_, within, after]), Greater) => within && !after,
            (None, _) if block.kind == BlockKind::Note => self.last_note.unwrap_or(side == Equal),
            _ => side == Equal,
        };
        self.last_note = (block.kind == BlockKind::Note).then_some(is_given);
        is_given
    }
}

impl Area {
    fn holds(self, anchor: Anchor) -> bool {
        let Self { rows: [top, bottom], columns: [left, right] } = self;
        matches!(anchor, Anchor::Cells { row, first, .. } if (top..=bottom).contains(&row) && (left..=right).contains(&first))
    }
}

fn within(block: &Block, row: u32, Area { columns: [left, right], .. }: Area) -> Option<Block> {
    let mut chosen = block.cell_ranges().filter(|(cell, _)| (left..=right).contains(&cell.column));
    let first = chosen.next()?;
    let last = chosen.last().unwrap_or(first.clone());
    let anchor = Anchor::Cells { row, first: first.0.column, last: last.0.column };
    let mut part =
        Block { anchor, continued: block.continued && first.1.start == 0, ..block.slice(first.1.start..last.1.end) };
    for (cell, whole) in part.cells.iter_mut().zip(block.cells.iter().filter(|cell| cell.column >= first.0.column)) {
        (cell.value, cell.formula) = (whole.value.clone(), whole.formula.clone());
    }
    Some(part).filter(|part| !part.text.is_empty())
}

impl Consumer for Narrowing<'_> {
    fn take(&mut self, event: Event) -> Result<ControlFlow<()>> {
        let Event::Frame(frame, _) = event else { return self.consumer.take(event) };
        let (has_opened, ranges) = (self.section.is_some(), &self.selection.ranges);
        match frame {
            Frame::Block(block) => return self.block(frame, block),
            Frame::Ready(_) | Frame::Document(_) | Frame::Outline(_) if has_opened => return Ok(Continue(())),
            Frame::Document(document) if ranges.iter().any(|it| it.first > document.section_count.max(1)) => {
                let failure = Failure::OutOfRange { section_count: document.section_count };
                return Err(Error::from_failure(failure, self.limits));
            }
            Frame::Section(section) => {
                let is_first = section.number == self.selection.hull().first;
                let starts_within = is_first && (self.selection.first_block > 0 || self.selection.cells.is_some());
                self.section = Some(Progress {
                    number: section.number,
                    kind: section.kind,
                    next_block: 0,
                    side: if starts_within { Less } else { Equal },
                    has_given: false,
                    marks: Default::default(),
                    last_note: None,
                });
            }
            Frame::Limitation(count) if count.code.adds_up() && has_opened => {
                match self.counts.iter_mut().find(|known| known.code == count.code) {
                    Some(known) => known.detail = known.detail.saturating_add(count.detail),
                    None => self.counts.push(*count),
                }
                return Ok(Continue(()));
            }
            Frame::SectionEnd(_) => self.end_section()?,
            Frame::End => return Ok(Break(())),
            _ => {}
        }
        self.give(frame)
    }

    /// The consumer counts only the blocks that it is given.
    fn skip(&mut self, _: u32) -> u32 {
        0
    }
}
