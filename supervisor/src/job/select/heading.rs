//! Finds a heading by its number or some of its words, and where its part ends.

use std::ops::ControlFlow::{Break, Continue};

use docmoat_protocol::{Block, BlockKind, Frame, SectionRange, Task};

use super::not_found;
use crate::delivery::{Selection, folded, is_unspaced};
use crate::error::Result;
use crate::job::{Input, Run};

/// A section's number, and a block's from 0.
type Place = (u32, u32);

/// A heading that may be the one that is meant.
struct Candidate {
    likeness: Likeness,
    level: u8,
    start: Place,
    /// After the last block beneath it.
    end: Place,
    has_body: bool,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Likeness {
    /// It has each of the words, somewhere.
    Scattered,
    Within,
    Start,
    Same,
}

#[derive(Default)]
struct Search {
    wanted: String,
    place: Place,
    /// Those whose parts have not ended.
    open: Vec<Candidate>,
    best: Option<Candidate>,
    has_unread_pages: bool,
}

impl Run<'_> {
    pub(super) fn find_heading(&mut self, input: &Input, heading: &str) -> Result<Selection> {
        let mut search = Search { wanted: folded(heading), ..Search::default() };
        self.survey(Task::Read, input, |frame| {
            match frame {
                Frame::Section(section) => search.place = (section.number, 0),
                Frame::Block(block) => search.block(block),
                // A page that cannot be read is beneath the heading too.
                Frame::SectionEnd(status) if status.is_loss() => {
                    search.has_unread_pages = true;
                    search.lengthen_open();
                }
                _ => {}
            }
            let is_perfect = search.best.as_ref().is_some_and(|best| best.has_body && best.likeness == Likeness::Same);
            if is_perfect { Break(()) } else { Continue(()) }
        })?;
        search.close_from(0);
        let what =
            if search.has_unread_pages { "such heading on the pages that could be read" } else { "such heading" };
        let Candidate { start, end, .. } = search.best.ok_or_else(|| not_found(what))?;
        let pages = Selection::of(vec![SectionRange { first: start.0, last: end.0 }]);
        Ok(Selection { first_block: start.1, end_block: Some(end.1), ..pages })
    }
}

impl Search {
    fn block(&mut self, block: &Block) {
        let (start, is_heading) = (self.place, block.kind == BlockKind::Heading && !block.continued);
        self.place.1 = start.1.saturating_add(1);
        if is_heading {
            self.close_from(block.level);
        }
        if !matches!(block.kind, BlockKind::Header | BlockKind::Footer) {
            self.lengthen_open();
        }
        if is_heading && let Some(likeness) = likeness(&folded(&block.text), &self.wanted) {
            self.open.push(Candidate { likeness, level: block.level, start, end: self.place, has_body: false });
        }
    }

    fn lengthen_open(&mut self) {
        self.open.iter_mut().for_each(|own| (own.end, own.has_body) = (self.place, true));
    }

    /// The best likeness wins, and then the first. A heading with nothing beneath it may be a line of the contents.
    fn close_from(&mut self, level: u8) {
        let rank = |it: &Candidate| (it.has_body, it.likeness, std::cmp::Reverse(it.start));
        while let Some(own) = self.open.pop_if(|own| own.level >= level) {
            if self.best.as_ref().is_none_or(|best| rank(&own) > rank(best)) {
                self.best = Some(own);
            }
        }
    }
}

fn likeness(heading: &str, wanted: &str) -> Option<Likeness> {
    match find_whole(heading, wanted).filter(|_| !wanted.is_empty()) {
        Some(_) if heading == wanted => Some(Likeness::Same),
        Some(0) => Some(Likeness::Start),
        Some(_) => Some(Likeness::Within),
        None => {
            let has = |word: &str| find_whole(heading, word.trim_end_matches(['.', ':'])).is_some();
            (wanted.contains(' ') && wanted.split(' ').all(has)).then_some(Likeness::Scattered)
        }
    }
}

/// Only whole words and numbers count, so `3.2` is neither in `3.2.1` nor in `13.2`.
fn find_whole(heading: &str, wanted: &str) -> Option<usize> {
    fn goes_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
        let is_digit = |sign: Option<char>| sign.is_some_and(char::is_numeric);
        let is_in_word = |sign: Option<char>| sign.is_some_and(|sign| sign.is_alphanumeric() && !is_unspaced(sign));
        match beyond.next() {
            Some('.') => is_digit(edge) && is_digit(beyond.next()),
            next => is_in_word(edge) && is_in_word(next),
        }
    }
    heading.match_indices(wanted).map(|found| found.0).find(|&at| {
        !goes_on(wanted.chars().next(), heading[..at].chars().rev())
            && !goes_on(wanted.chars().next_back(), heading[at + wanted.len()..].chars())
    })
}
