//! A part of a document, in numbers, and the filter that leaves a consumer only that part.

use std::ops::ControlFlow::{self, Break, Continue};

use docmoat_protocol::{Anchor, Block, Failure, Frame, Limitation, SectionRange, Status};
use serde::{Deserialize, Serialize};

use super::{Consumer, Event};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::options::Area;

/// A cursor holds it, so that the names in a request are looked for only once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    /// In order, with gaps between them.
    pub ranges: Vec<SectionRange>,
    /// In the first section, from 0.
    pub first_block: u32,
    /// The first that is left out, in the last section.
    pub end_block: Option<u32>,
    pub cells: Option<Area>,
    /// A digest of how the request named it.
    pub asked: u32,
}

impl Selection {
    pub fn of(mut ranges: Vec<SectionRange>) -> Self {
        ranges.sort_by_key(|range| range.first);
        ranges.dedup_by(|next, range| {
            let joins = next.first <= range.last.saturating_add(1);
            range.last = if joins { range.last.max(next.last) } else { range.last };
            joins
        });
        Self { ranges, first_block: 0, end_block: None, cells: None, asked: 0 }
    }

    /// From its first section to its last.
    pub fn hull(&self) -> SectionRange {
        let (first, last) =
            self.ranges.first().zip(self.ranges.last()).unwrap_or((&SectionRange::ALL, &SectionRange::ALL));
        SectionRange { first: first.first, last: last.last }
    }

    pub fn is_whole(&self) -> bool {
        self.hull() == SectionRange::ALL && !self.is_narrow()
    }

    /// Whether it leaves out anything within its hull.
    pub fn is_narrow(&self) -> bool {
        self.ranges.len() > 1 || self.first_block > 0 || self.end_block.is_some() || self.cells.is_some()
    }

    /// A caller can forge a cursor.
    pub(super) fn is_valid(&self, section: u32) -> bool {
        self.ranges.iter().all(|range| (1..=range.last).contains(&range.first))
            && self.ranges.is_sorted_by(|range, next| range.last < next.first)
            && self.ranges.iter().any(|range| (range.first..=range.last).contains(&section))
    }
}

/// Takes one reading for each range, and gives its consumer what looks like a single one.
pub struct Narrowing<'n> {
    consumer: &'n mut dyn Consumer,
    selection: &'n Selection,
    limits: &'n Limits,
    has_opened: bool,
    /// With the status that it is expected to end with.
    section: (u32, Status),
    next_block: u32,
    /// Those that come before a block count for it.
    counts: Vec<Limitation>,
    /// The consumer needs nothing more.
    pub is_done: bool,
}

impl<'n> Narrowing<'n> {
    pub fn new(consumer: &'n mut dyn Consumer, selection: &'n Selection, limits: &'n Limits) -> Self {
        let section = (0, Status::Text);
        Self {
            consumer,
            selection,
            limits,
            has_opened: false,
            section,
            next_block: 0,
            counts: Vec::new(),
            is_done: false,
        }
    }

    fn give(&mut self, frame: &Frame) -> Result<ControlFlow<()>> {
        self.is_done = self.is_done || self.consumer.take(Event::Frame(frame, &[]))?.is_break();
        Ok(if self.is_done { Break(()) } else { Continue(()) })
    }

    fn give_counts(&mut self) -> Result {
        std::mem::take(&mut self.counts)
            .into_iter()
            .try_for_each(|count| self.give(&Frame::Limitation(count)).map(drop))
    }

    /// Comes after the last range.
    pub fn finish(&mut self) -> Result {
        self.give(&Frame::End).map(drop)
    }

    fn block(&mut self, frame: &Frame, block: &Block) -> Result<ControlFlow<()>> {
        let (&Selection { first_block, end_block, cells, .. }, hull) = (self.selection, self.selection.hull());
        let (index, (section, status)) = (self.next_block, self.section);
        self.next_block = index.saturating_add(1);
        let row = if let (Anchor::Cells { row, .. }, None, false) = (block.anchor, block.table, block.cells.is_empty())
        {
            row
        } else {
            0
        };
        if section == hull.last && end_block == Some(index) || cells.is_some_and(|area| row > area.rows[1]) {
            return self.give(&Frame::SectionEnd(status)).map(|_| Break(()));
        } else if section == hull.first && index < first_block || cells.is_some_and(|area| row < area.rows[0].max(1)) {
            self.counts.clear();
            return Ok(Continue(()));
        }
        self.give_counts()?;
        match cells {
            Some(area) => within(block, row, area).map_or(Ok(Continue(())), |part| self.give(&Frame::Block(part))),
            None => self.give(frame),
        }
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
        match frame {
            Frame::Block(block) => return self.block(frame, block),
            Frame::Ready(_) | Frame::Document(_) | Frame::Outline(_) if self.has_opened => return Ok(Continue(())),
            Frame::Document(document)
                if self.selection.ranges.iter().any(|it| it.first > document.section_count.max(1)) =>
            {
                return Err(Error::from_failure(
                    Failure::OutOfRange { section_count: document.section_count },
                    self.limits,
                ));
            }
            Frame::Section(section) => {
                (self.section, self.next_block, self.has_opened) = ((section.number, section.status), 0, true)
            }
            Frame::Limitation(count) if count.code.adds_up() && self.has_opened => {
                match self.counts.iter_mut().find(|known| known.code == count.code) {
                    Some(known) => known.detail = known.detail.saturating_add(count.detail),
                    None => self.counts.push(*count),
                }
                return Ok(Continue(()));
            }
            Frame::SectionEnd(_) => self.give_counts()?,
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
