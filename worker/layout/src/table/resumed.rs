//! A table that goes on from the foot of one page at the top of the next.

use super::{Cell, Table};
use crate::geometry::Bounds;
use crate::text::{self, Line, Text};

/// A table that was broken off reaches at least this share of the way down its page.
const LEAST_DEPTH: f32 = 0.6;

impl Table {
    /// Whether it reaches far enough down `page` to have been broken off there.
    pub fn reaches_foot(&self, page: Bounds) -> bool {
        self.bounds.bottom > page.top + LEAST_DEPTH * page.height()
    }

    /// Makes it the rest of `before` if it has the same columns, and the same head or none. Each comes with its page's text.
    pub fn resume(&mut self, text: &Text, before: &Self, its_text: &Text) {
        let is_same = |(own, other): &(&Vec<Cell>, &Vec<Cell>)| wording(text, own).eq(wording(its_text, other));
        let repeated = self.rows.iter().zip(&before.rows).take(before.head.rows).take_while(is_same).count();
        let is_headless = repeated == 0 && !self.head.is_evident && self.lines_up_under(before);
        if self.columns == before.columns && (is_headless || repeated > 0 && repeated == before.head.rows) {
            self.resumes = true;
            self.head.rows = repeated;
        }
    }

    /// Facing pages have different margins, so columns are measured from the table's left.
    fn lines_up_under(&self, before: &Self) -> bool {
        let overlap = |pair| match pair {
            (Some((left, right)), Some((its_left, its_right))) => left < its_right && its_left < right,
            _ => true,
        };
        self.extents().into_iter().zip(before.extents()).all(overlap)
    }

    fn extents(&self) -> Vec<Option<(f32, f32)>> {
        let mut extents: Vec<Option<Bounds>> = vec![None; self.columns];
        for cell in self.rows.iter().flatten().filter(|cell| cell.column_span == 1) {
            let own = text::bounds_of(&cell.lines);
            extents[cell.column] = Some(extents[cell.column].map_or(own, |extent| extent.union(own)));
        }
        let from_left = |extent: Bounds| (extent.left - self.bounds.left, extent.right - self.bounds.left);
        extents.into_iter().map(|extent| extent.map(from_left)).collect()
    }
}

fn wording<'a>(text: &'a Text, row: &'a [Cell]) -> impl Iterator<Item = &'a str> {
    row.iter().flat_map(|cell| text.spellings(&cell.lines)).filter(|word| !is_continued(word))
}

/// Whether a caption says that its table has begun on an earlier page.
pub fn says_continued(text: &Text, caption: &[Line]) -> bool {
    text.spellings(caption).any(is_continued)
}

fn is_continued(word: &str) -> bool {
    let bare = word.trim_matches(|sign: char| !sign.is_alphabetic());
    let known = ["continued", "cont", "contd", "cont'd", "cont’d", "concluded", "fortsetzung", "suite", "continuación"];
    known.iter().any(|known| bare.eq_ignore_ascii_case(known))
}
