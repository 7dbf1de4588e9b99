//! Finds where a chunk ends: between blocks if it can, or else between sentences, or else between words.
//!
//! Each end that is tried is judged by the chunk's own Markdown, so no estimate can put one over its budget.

use docmoat_protocol::{Block, BlockKind};

use super::piece::{Piece, markdown};
use crate::delivery::View;
use crate::options::Chunking;

/// No more text than this is tried for each token of the budget. English has about half as much.
const MOST_CHARS_IN_TOKEN: usize = 8;
const SENTENCE_ENDS: [char; 7] = ['.', '!', '?', '…', '。', '！', '？'];
const CLOSERS: [char; 8] = ['"', '\'', '”', '’', ')', ']', '»', '」'];

/// How many pieces come before it, and how many bytes of the next.
type Cut = (usize, usize);

/// From the best place to cut to the worst.
#[derive(Clone, Copy, PartialEq)]
enum Seam {
    Blocks,
    /// Even before a note, or within a paragraph that goes on.
    Sentences,
    Words,
    Characters,
}

pub struct Cutter {
    chunking: Chunking,
    view: View,
    pending: Vec<Piece>,
    /// In the pending pieces.
    chars: usize,
    /// The end of the chunk before.
    overlap: Option<Piece>,
}

impl Cutter {
    pub fn new(chunking: Chunking, view: View) -> Self {
        Self { chunking, view, pending: Vec::new(), chars: 0, overlap: None }
    }

    /// The most code points of text that could fit.
    fn reach(&self) -> usize {
        let of_tokens = self.chunking.most_tokens().map(|most| most.saturating_mul(MOST_CHARS_IN_TOKEN));
        self.chunking.most_chars().into_iter().chain(of_tokens).min().unwrap_or(0)
    }

    /// Whether only the headings above `heading` are pending.
    pub fn leads_into(&self, heading: &Block) -> bool {
        self.pending.last().is_none_or(|last| last.block.kind == BlockKind::Heading && last.block.level < heading.level)
    }

    /// One that resumes goes before the notes and figures that parted it from its start.
    pub fn push(&mut self, piece: Piece) {
        let asides =
            self.pending.iter().rev().take_while(|own| piece.block.resumes && own.block.stands_aside()).count();
        self.chars += piece.block.text.chars().count();
        self.pending.insert(self.pending.len() - asides, piece);
    }

    /// Gives a chunk once what comes next cannot change it, as it cannot at a break.
    pub fn next_chunk(&mut self, is_at_break: bool) -> Option<Vec<Piece>> {
        if self.pending.is_empty() || !is_at_break && self.chars <= 2 * self.reach() {
            self.overlap.take_if(|_| self.pending.is_empty());
            return None;
        }
        let head: Vec<Piece> = self.pending[0].repeated_head().collect();
        let overlap = self.overlap.take().filter(|_| head.is_empty());
        let (lead, cut) = self.best_cut(head, overlap);
        let chunk = self.up_to(&lead, cut);
        self.chars -= self.pending.drain(..cut.0).map(|piece| piece.block.text.chars().count()).sum::<usize>();
        if let Some(next) = self.pending.first_mut().filter(|_| cut.1 > 0) {
            self.chars -= next.block.text[..cut.1].chars().count();
            *next = next.slice(cut.1..next.block.text.len());
        }
        self.overlap = chunk.last().and_then(|last| self.ending_of(last));
        Some(chunk)
    }

    /// With what is repeated at the chunk's start.
    fn best_cut(&mut self, head: Vec<Piece>, overlap: Option<Piece>) -> (Vec<Piece>, Cut) {
        let lead = head.into_iter().chain(overlap).collect::<Vec<_>>();
        // A sentence or a row is better whole with nothing before it than in parts.
        let is_row = self.pending[0].block.kind == BlockKind::Row;
        for seams in [&[Seam::Blocks, Seam::Sentences][..], if is_row { &[] } else { &[Seam::Words] }] {
            for lead in [&lead[..], &[]].into_iter().skip(usize::from(lead.is_empty())) {
                if let Some(cut) = seams.iter().find_map(|&seam| self.last_that_fits(lead, seam)) {
                    return (lead.to_vec(), cut);
                }
            }
        }
        if let Some(cut) =
            self.last_that_fits(&[], Seam::Characters).filter(|cut| cut.0 > 0 || is_plain(&self.pending[0].block))
        {
            return (Vec::new(), cut);
        }
        let first = self.pending.remove(0);
        self.pending.splice(..0, first.simplified());
        self.chars = self.pending.iter().map(|piece| piece.block.text.chars().count()).sum();
        let cut = self.any_that_fits().or_else(|| {
            self.pending[0].keep_least_markup();
            self.any_that_fits()
        });
        (Vec::new(), cut.unwrap_or_else(|| self.cuts(Seam::Characters)[0]))
    }

    fn any_that_fits(&self) -> Option<Cut> {
        [Seam::Sentences, Seam::Words, Seam::Characters].into_iter().find_map(|seam| self.last_that_fits(&[], seam))
    }

    fn last_that_fits(&self, lead: &[Piece], seam: Seam) -> Option<Cut> {
        let (cuts, fits) = (self.cuts(seam), |cut| self.fits(&markdown(&self.up_to(lead, cut), self.view)));
        // Most parts of a document fit whole.
        let (mut low, mut high) = (0, cuts.len());
        let mut next = high.checked_sub(1)?;
        while low < high {
            if fits(cuts[next]) {
                low = next + 1
            } else {
                high = next
            }
            next = (low + high) / 2;
        }
        Some(cuts[low.checked_sub(1)?])
    }

    fn fits(&self, text: &str) -> bool {
        self.chunking.most_chars().is_none_or(|most| text.chars().count() <= most)
            && self.chunking.most_tokens().is_none_or(|most| self.measure(text) <= most)
    }

    fn measure(&self, text: &str) -> usize {
        let tokenizer = self.chunking.tokenizer.as_ref().filter(|_| self.chunking.max_tokens.is_some());
        tokenizer.map_or_else(|| text.chars().count(), |count| count(text))
    }

    fn up_to(&self, lead: &[Piece], (count, bytes): Cut) -> Vec<Piece> {
        let part = self.pending.get(count).filter(|_| bytes > 0).map(|next| next.slice(0..bytes));
        lead.iter().chain(&self.pending[..count]).cloned().chain(part).collect()
    }

    /// Those that are within reach, in order. Only the worst kind leaves a heading or a table's head at a chunk's end.
    fn cuts(&self, seam: Seam) -> Vec<Cut> {
        let (mut cuts, mut room) = (Vec::new(), self.reach());
        for (index, Piece { block, .. }) in self.pending.iter().enumerate() {
            let (end, chars) =
                block.text.char_indices().nth(room).map_or((block.text.len(), None), |it| (it.0, Some(room)));
            let is_opening = (block.kind == BlockKind::Heading || block.header) && seam != Seam::Characters;
            if !is_opening && (block.kind != BlockKind::Row || seam == Seam::Characters) {
                cuts.extend(seams_in(block, end, seam).map(|at| (index, at)));
            }
            if chars.is_some() {
                break;
            }
            room -= block.text.chars().count();
            let is_seam = self.pending.get(index + 1).is_none_or(|Piece { block: next, .. }| {
                let goes_on = next.continued || next.resumes && next.kind != BlockKind::Row;
                match seam {
                    Seam::Blocks => {
                        !goes_on && !matches!(next.kind, BlockKind::Note | BlockKind::Comment) && !is_opening
                    }
                    Seam::Sentences => !is_opening && (!goes_on || ends_sentence(&block.text)),
                    Seam::Words | Seam::Characters => !is_opening,
                }
            });
            cuts.extend(is_seam.then_some((index + 1, 0)));
        }
        cuts
    }

    /// As many of its last sentences, or else words, as the overlap allows.
    fn ending_of(&self, last: &Piece) -> Option<Piece> {
        let (block, most) = (&last.block, self.chunking.overlap.filter(|&most| most > 0)? as usize);
        let is_prose = matches!(block.kind, BlockKind::Paragraph | BlockKind::ListItem | BlockKind::Line);
        let start = [Seam::Sentences, Seam::Words].into_iter().filter(|_| is_prose).find_map(|seam| {
            let starts: Vec<usize> = [0].into_iter().chain(seams_in(block, block.text.len(), seam)).collect();
            starts.get(starts.partition_point(|&start| self.measure(&block.text[start..]) > most)).copied()
        })?;
        Some(last.slice(start..block.text.len()))
    }
}

/// Whether a small part of it is small in Markdown too.
fn is_plain(block: &Block) -> bool {
    block.kind != BlockKind::Row && block.label.is_none() && block.prompt.is_none() && block.kind != BlockKind::Heading
}

fn ends_sentence(text: &str) -> bool {
    text.trim_end().trim_end_matches(CLOSERS).ends_with(SENTENCE_ENDS)
}

/// The places of this kind within its text, up to byte `end`. An equation is cut only as a last resort.
fn seams_in(block: &Block, end: usize, seam: Seam) -> impl Iterator<Item = usize> {
    let text = &block.text;
    let is_seam = move |&(at, next): &(usize, char)| {
        let (before, is_after_blank) =
            (&text[..at], text[..at].ends_with(char::is_whitespace) && !next.is_whitespace());
        let is_in_equation =
            || block.equations.iter().any(|own| (own.start as usize + 1..own.end as usize).contains(&at));
        match seam {
            Seam::Blocks => false,
            Seam::Sentences => {
                let is_unspaced_end = before.ends_with(&SENTENCE_ENDS[4..]) && !CLOSERS.contains(&next);
                let starts_sentence =
                    is_after_blank && !next.is_lowercase() && block.kind != BlockKind::Code && ends_sentence(before);
                (before.ends_with('\n') || is_unspaced_end || starts_sentence) && !is_in_equation()
            }
            Seam::Words => is_after_blank && !is_in_equation(),
            Seam::Characters => true,
        }
    };
    text.char_indices()
        .skip(1)
        .take_while(move |(at, _)| *at <= end && seam != Seam::Blocks)
        .filter(is_seam)
        .map(|(at, _)| at)
}
