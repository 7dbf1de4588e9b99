//! A part of a document, in numbers.

use docmoat_protocol::SectionRange;
use serde::{Deserialize, Serialize};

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
