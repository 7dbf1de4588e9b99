//! A page among the pages around it: what goes on from one to the next, and what they must agree on.

use docmoat_protocol::BlockKind;

use super::block::Block;
use super::geometry::Turn;
use super::hierarchy::Hierarchy;
use super::hyphens::{Hyphens, LineEnds};
use super::output::{Joiner, PlacedBlock};
use super::paragraphs::Paragraph;
use super::seams::{self, Part};
use super::text::{Line, Text};
use super::{Layout, NEIGHBOURS, Typeset, table};

/// A page's blocks depend on the layout of the pages next to it, and so on this many pages each way.
pub const REACH: u32 = NEIGHBOURS + 1;

#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    /// Pages in their order, with `None` for one that cannot be read.
    pages: &'a [Option<&'a Typeset>],
    place: usize,
    own: &'a Typeset,
}

impl<'a> Leaf<'a> {
    /// The page at `place`. `pages` must have all within [`REACH`] of it, since each page's layout is worked out once.
    pub fn new(pages: &'a [Option<&'a Typeset>], place: usize) -> Option<Self> {
        Some(Self { pages, place, own: (*pages.get(place)?)? })
    }

    fn neighbours(self) -> impl Iterator<Item = &'a Typeset> {
        let places = self.place.saturating_sub(NEIGHBOURS as usize)..=self.place + NEIGHBOURS as usize;
        places.filter(move |place| *place != self.place).filter_map(move |place| *self.pages.get(place)?)
    }

    fn layout(self) -> &'a Layout {
        self.own.layout.get_or_init(|| self.own.lay_out(&self.neighbours().collect::<Vec<_>>()))
    }

    /// Whether it has a heading whose level is not stated.
    pub fn needs_hierarchy(self) -> bool {
        let layout = self.layout();
        let blocks = layout.main.iter().chain(layout.others.iter().flat_map(|(_, blocks)| blocks));
        blocks.filter_map(Block::paragraph).any(lacks_level)
    }

    /// Its figures alone, without their labels.
    pub fn figures(self) -> Vec<PlacedBlock<'a>> {
        let layout = self.layout();
        let figures = layout.main.iter().filter(|block| block.is_figure());
        figures.map(|figure| PlacedBlock::figure(layout.turn.bounds(figure.bounds()), Vec::new())).collect()
    }

    /// Its blocks in reading order. Text may go on from the page `before` and to the page `after`.
    pub fn blocks(self, before: Option<Self>, after: Option<Self>, hierarchy: &Hierarchy) -> Vec<PlacedBlock<'a>> {
        let Layout { headers, mut main, others, footers, turn, em, ground, .. } = self.layout().clone();
        let text = &self.own.text;
        let pages: Vec<&Typeset> = std::iter::once(self.own).chain(self.neighbours()).collect();
        let texts: Vec<&Text> = pages.iter().map(|page| &page.text).collect();
        let hyphens = || Hyphens::new(&texts, LineEnds::break_no_words(pages.iter().map(|page| page.line_ends)));
        let joiner =
            |page: &'a Typeset| Joiner::new(&page.text, &page.page.links, hyphens(), page.has_leftwards, ground);
        if let Some(seam) = before.and_then(|before| before.seam(self)) {
            seams::resume(&mut main, 0..seam.lower, seam.tail);
        }
        if let Some(before) = before {
            before.resume_table(text, &mut main);
        }
        let seam = after.and_then(|after| self.seam(after));
        // Nothing but what stands aside may follow a paragraph that goes on, so turned text comes before it.
        let starts = |block: &Block| !block.stands_aside() && block.paragraph().is_none_or(|own| !own.resumes);
        let mut rest = main.split_off(seam.and(main.iter().rposition(starts)).unwrap_or(0));
        let asides = rest.split_off(rest.iter().rposition(|block| !block.stands_aside()).map_or(0, |last| last + 1));
        let has_start = rest.first().is_some_and(starts);
        let (early, late) = if seam.is_some() && has_start { (others, Vec::new()) } else { (Vec::new(), others) };

        let mut own = joiner(self.own);
        let add = |joiner: &mut Joiner, groups: Vec<(Turn, Vec<Block>)>| {
            for (turn, blocks) in groups {
                for mut block in blocks {
                    if let Some(heading) = block.paragraph_mut().filter(|own| lacks_level(own)) {
                        heading.level = hierarchy.level(text, heading, em);
                    }
                    joiner.add(block, turn);
                }
            }
        };
        add(&mut own, [(turn, headers), (turn, main)].into_iter().chain(early).chain([(turn, rest)]).collect());
        if let (Some(after), Some(Seam { head, tail: Some(tail), .. })) = (after, seam) {
            own.finish_word(head, after.own.text.opening(&tail), joiner(after.own).join(&[tail], true));
        }
        add(&mut own, [(turn, asides)].into_iter().chain(late).chain([(turn, footers)]).collect());
        own.placed
    }

    /// Both pages come to the same answer, so that a word which one of them takes is left out by the other.
    fn seam(self, after: Self) -> Option<Seam<'a>> {
        let upper = self.part(self.layout().main.iter().rposition(|block| !block.stands_aside())?)?;
        let place = seams::first(&after.layout().main)?;
        let lower = after.part(place)?;
        let head = upper.text.ending(upper.paragraph.last());
        seams::goes_on(upper, lower).then(|| Seam { lower: place, head, tail: seams::tail(upper, lower) })
    }

    /// Lets a table at the top of the next page, which has this `text` and these `blocks`, go on from this page's last.
    fn resume_table(self, text: &Text, blocks: &mut [Block]) {
        let is_new_caption =
            |own: &Paragraph| own.kind == BlockKind::Caption && !table::says_continued(text, &own.lines);
        let mut opening = blocks.iter_mut().take_while(|block| !block.paragraph().is_some_and(is_new_caption));
        let Some(Block::Table(lower)) = opening.find(|block| !block.stands_aside()) else { return };
        if let Some(Block::Table(upper)) = self.layout().main.iter().rfind(|block| !block.stands_aside())
            && upper.reaches_foot(super::area(&self.own.page, &self.own.layers[0]))
            && !self.own.layers[0].is_concealed
        {
            lower.resume(text, upper, &self.own.text);
        }
    }

    fn part(self, place: usize) -> Option<Part<'a>> {
        let (layout, is_seen) = (self.layout(), !self.own.layers[0].is_concealed);
        let paragraph = layout.main[place].paragraph()?;
        is_seen.then_some(Part { text: &self.own.text, paragraph, is_leftwards: layout.is_leftwards })
    }
}

/// A paragraph goes on from one page to the next.
#[derive(Clone, Copy)]
struct Seam<'a> {
    /// Its place among the blocks of the second page.
    lower: usize,
    /// The last word of the first page.
    head: &'a str,
    tail: Option<Line>,
}

fn lacks_level(paragraph: &Paragraph) -> bool {
    paragraph.kind == BlockKind::Heading && paragraph.level == 0
}
