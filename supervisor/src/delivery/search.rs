//! Finds a phrase in a reading.

use std::io::Write;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use docmoat_protocol::{Block, BlockKind, Frame, SectionKind};
use memchr::memmem::Finder;
use unicode_normalization::char::canonical_combining_class;

use super::context::{heading_words, note_label};
use super::fold::{fold, folded};
use super::walk::{Spot, Walk};
use super::{Consumer, Event, Render, Summary};
use crate::caps::{DEFAULT_MATCHES, LONGEST_QUERY_BYTES, LONGEST_SNIPPET_BYTES, MOST_MATCHES};
use crate::error::{Error, ErrorCode, Result};
use crate::options::Searching;
use crate::reading::Match;

/// On each side of a match, in its snippet.
const CONTEXT_BYTES: usize = 80;

pub struct Search<'a> {
    walk: Walk<'a>,
    query: Finder<'static>,
    /// The further words that a block must have, where the query is only the first.
    others: Option<Vec<String>>,
    heading: Option<String>,
    most: usize,
    matches: Vec<Match>,
    /// The text being searched. It starts with the end of the piece before, if this block goes on from one.
    window: String,
    /// Where the end of that piece is, and how much of the window it fills.
    carried: (Spot, usize),
    folded: String,
    last_section: u32,
    next_cursor: Option<String>,
}

impl<'a> Search<'a> {
    pub fn new(walk: Walk<'a>, query: &str, searching: &Searching) -> Result<Self> {
        let mut words = query.split_whitespace().map(folded).filter(|word| !word.is_empty());
        let folded = if searching.all_words { words.next().unwrap_or_default() } else { folded(query) };
        if folded.is_empty() || query.len() > LONGEST_QUERY_BYTES {
            let hint = format!("Give a word or phrase of up to {LONGEST_QUERY_BYTES} bytes.");
            return Err(ErrorCode::BadRequest.error("The query is empty or too long.", hint));
        }
        Ok(Self {
            walk,
            query: Finder::new(&folded).into_owned(),
            others: searching.all_words.then(|| words.collect()),
            heading: None,
            most: searching.max_matches.map_or(DEFAULT_MATCHES, |most| most.get() as usize).min(MOST_MATCHES),
            matches: Vec::new(),
            window: String::new(),
            carried: (Spot { block: 0, offset: 0 }, 0),
            folded,
            last_section: 0,
            next_cursor: None,
        })
    }

    fn block(&mut self, block: &Block) -> Result<ControlFlow<()>> {
        if block.kind == BlockKind::Heading && !block.continued {
            self.heading = Some(heading_words(block)).filter(|words| !words.is_empty());
        }
        let Some(spot) = self.walk.arrive(block)? else { return Ok(Continue(())) };
        let kept = if block.continued { self.window.len().saturating_sub(LONGEST_SNIPPET_BYTES) } else { usize::MAX };
        let dropped = self.window.ceil_char_boundary(kept.max(self.carried.1));
        let tail = Spot { offset: self.carried.0.offset + dropped - self.carried.1, ..self.carried.0 };
        self.window.drain(..dropped);
        let tail_bytes = self.window.len();
        self.window.push_str(&block.text[spot.offset..]);
        self.carried = (spot, tail_bytes);

        let spot_of = |at: usize| match at.checked_sub(tail_bytes) {
            Some(within) => Spot { offset: spot.offset + within, ..spot },
            None => Spot { offset: tail.offset + at, ..tail },
        };
        for found in self.find().into_iter().filter(|found| found.end > tail_bytes) {
            if self.matches.len() == self.most {
                // The other words may come before the first.
                let start = if self.others.is_some() { spot } else { spot_of(found.start) };
                self.next_cursor = self.walk.cursor(start, true);
                return Ok(Break(()));
            }
            let (Some(section), Some(anchors)) = (&self.walk.section, self.walk.anchors()) else { break };
            let holder = self.walk.levels.innermost();
            let around = context(&self.window, found);
            let (from, to) = (spot_of(around.start.max(tail_bytes)).offset, spot_of(around.end).offset);
            let mut marks = block.marks.iter().filter(|mark| (mark.start as usize) < to && from < mark.end as usize);
            let mut snippet = self.window[around.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
            snippet.truncate(snippet.floor_char_boundary(LONGEST_SNIPPET_BYTES));
            self.matches.push(Match {
                anchor: anchors.of(block.anchor).to_string(),
                attachment: holder.map(|entry| entry.number.to_string()),
                kind: block.kind.name().into(),
                // A note at the foot of a page or at the end may belong to any heading.
                heading: self.heading.clone().filter(|_| note_label(block).is_none()),
                snippet,
                cursor: self.walk.cursor(spot_of(around.start), true).unwrap_or_default(),
                hidden: block.hidden || section.hidden,
                concealed: marks.any(|mark| mark.style.concealed) || holder.is_some_and(|entry| entry.is_concealed),
            });
        }
        Ok(Continue(()))
    }

    /// The query's places in the window.
    fn find(&mut self) -> Vec<Range<usize>> {
        let folded = &mut self.folded;
        folded.clear();
        fold(&self.window, |character, _| folded.push(character));
        let length = self.query.needle().len();
        // `cafe` is not the start of `café`.
        let is_whole =
            |&start: &usize| !folded[start + length..].starts_with(|next| canonical_combining_class(next) > 0);
        let most = if self.others.is_some() { 1 } else { usize::MAX };
        let starts: Vec<usize> = self.query.find_iter(folded.as_bytes()).filter(is_whole).take(most).collect();
        if starts.is_empty() || !self.others.iter().flatten().all(|word| folded.contains(word)) {
            return Vec::new();
        }
        let mut origins = Vec::with_capacity(folded.len());
        fold(&self.window, |character, offset| origins.extend(std::iter::repeat_n(offset, character.len_utf8())));
        let range = |start: usize| origins[start]..self.window.ceil_char_boundary(origins[start + length - 1] + 1);
        starts.into_iter().map(range).collect()
    }

    pub fn finish(mut self, render: &mut dyn Render, out: &mut dyn Write) -> Result<Summary> {
        let (summary, mut reply) = (self.walk.summary(self.last_section, self.next_cursor.take())?, Vec::new());
        if let Some(head) = self.walk.head(Some(self.last_section)) {
            render.matches(&head, self.matches, &summary, &mut reply);
        }
        out.write_all(&reply).map(|()| summary).map_err(Error::cannot_write)
    }
}

/// A match with the whole words that fit on each side.
fn context(text: &str, found: Range<usize>) -> Range<usize> {
    let start = text.ceil_char_boundary(found.start.saturating_sub(CONTEXT_BYTES));
    let end = text.floor_char_boundary(found.end + CONTEXT_BYTES);
    let first_word = if start > 0 { text[start..found.start].find([' ', '\t', '\n']) } else { None };
    let last_word = if end < text.len() { text[found.end..end].rfind([' ', '\t', '\n']) } else { None };
    first_word.map_or(start, |blank| start + blank + 1)..last_word.map_or(end, |blank| found.end + blank)
}

impl Consumer for Search<'_> {
    fn take(&mut self, event: Event) -> Result<ControlFlow<()>> {
        self.walk.observe(event)?;
        if let Event::Failed(error) = event {
            self.walk.note_failure(error);
        }
        let starts_anew = |frame: &Frame| matches!(frame, Frame::Section(it) if matches!(it.kind, SectionKind::Slide | SectionKind::Sheet));
        if matches!(event, Event::Enter(_)) || matches!(event, Event::Frame(frame, _) if starts_anew(frame)) {
            self.heading = None;
        }
        let Event::Frame(frame, _) = event else { return Ok(Continue(())) };
        match frame {
            Frame::Block(block) => return self.block(block),
            Frame::End => return self.walk.require_text().map(Break),
            Frame::Section(section) if self.walk.levels.innermost().is_none() => self.last_section = section.number,
            Frame::Limitation(limitation) => {
                let section = self.walk.section.as_ref().map(|section| section.number);
                self.walk.note(*limitation, section);
            }
            Frame::SectionEnd(status) => self.walk.notes.has_loss |= status.is_loss(),
            _ => {}
        }
        Ok(Continue(()))
    }

    /// The blocks before the cursor tell which heading it is under.
    fn skip(&mut self, _: u32) -> u32 {
        0
    }
}
