//! The lines that no table or figure has claimed yet.

use std::cell::Cell;

use super::geometry::Bounds;
use super::text::Line;

/// Searches may look at each line this many times, so that a thousand nested boxes cost no more than a few.
const LOOKS_PER_LINE: usize = 48;
const FREE_LOOKS: usize = 200_000;

pub struct Pool {
    /// From the top down.
    lines: Vec<Line>,
    is_claimed: Vec<bool>,
    looks_left: Cell<usize>,
}

impl Pool {
    pub fn new(mut lines: Vec<Line>) -> Self {
        lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline).then(a.words.start.cmp(&b.words.start)));
        let looks_left = Cell::new(FREE_LOOKS + LOOKS_PER_LINE * lines.len());
        Self { is_claimed: vec![false; lines.len()], looks_left, lines }
    }

    /// The places of the free lines whose middle is at the height of `area`, and that reach into its width.
    fn places(&self, area: Bounds) -> impl Iterator<Item = usize> {
        let start = self.lines.partition_point(|line| line.baseline < area.top);
        let margin = self.lines.get(start).map_or(0.0, |line| line.size);
        let end = self.lines.partition_point(|line| line.baseline <= area.bottom + margin).max(start);
        let looks = (end - start).min(self.looks_left.get());
        self.looks_left.set(self.looks_left.get() - looks);
        (start..if looks == end - start { end } else { start }).filter(move |place| {
            let bounds = self.lines[*place].bounds;
            !self.is_claimed[*place]
                && (area.top..area.bottom).contains(&bounds.center_y())
                && bounds.shared_width(area) >= 0.0
        })
    }

    pub fn free(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().zip(&self.is_claimed).filter(|(_, is_claimed)| !**is_claimed).map(|(line, _)| line)
    }

    pub fn touching(&self, area: Bounds) -> impl Iterator<Item = &Line> {
        self.places(area).map(|place| &self.lines[place])
    }

    pub fn inside(&self, area: Bounds) -> Vec<Line> {
        self.touching(area).filter(|line| area.holds_center_of(line.bounds)).copied().collect()
    }

    /// Takes out the lines inside `area` that are `wanted`.
    pub fn claim(&mut self, area: Bounds, wanted: impl Fn(&Line) -> bool) -> Vec<Line> {
        let is_taken = |line: &Line| area.holds_center_of(line.bounds) && wanted(line);
        let places: Vec<usize> = self.places(area).filter(|place| is_taken(&self.lines[*place])).collect();
        places.iter().for_each(|place| self.is_claimed[*place] = true);
        places.iter().map(|place| self.lines[*place]).collect()
    }

    /// Takes out these very lines.
    pub fn remove(&mut self, lines: &[Line]) {
        for line in lines {
            let place =
                |other: &Line| other.baseline.total_cmp(&line.baseline).then(other.words.start.cmp(&line.words.start));
            if let Ok(place) = self.lines.binary_search_by(place) {
                self.is_claimed[place] = true;
            }
        }
    }

    pub fn into_free(self) -> Vec<Line> {
        let mut claims = self.is_claimed.into_iter();
        let mut lines = self.lines;
        lines.retain(|_| claims.next() == Some(false));
        lines
    }
}
