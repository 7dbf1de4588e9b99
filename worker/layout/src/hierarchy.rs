//! The levels of headings. They come from a sample of the document's pages, so that one type has one level throughout.

use std::ops::RangeInclusive;

use docmoat_protocol::BlockKind;

use super::Typeset;
use super::block::Block;
use super::geometry::same_size;
use super::headings::{self, LEVEL_SIZES};
use super::page::Tag;
use super::paragraphs::Paragraph;
use super::prose::{Body, Sizes};
use super::text::{Line, Text};

/// A paper shows its kinds of heading on its first pages, and a book its body on those further in.
const OPENING_PAGES: RangeInclusive<u32> = 1..=3;
const INNER_PAGES: u32 = 3;
const OUTLINE_LEVELS: RangeInclusive<u8> = 1..=3;
const MOST_SPECIMENS: usize = 64;

/// What tells one kind of heading from another. Fonts have no names that last from page to page.
#[derive(Clone, Copy)]
struct Type {
    size: f32,
    /// Bold, italic and in capitals.
    cut: [bool; 3],
}

impl Type {
    fn of(text: &Text, heading: &Paragraph) -> Self {
        let main = &heading.main;
        Self { size: main.size, cut: [main.is_bold, main.is_italic, headings::is_capitals(text, heading)] }
    }

    fn is_like(self, other: Self) -> bool {
        same_size(self.size, other.size) && self.cut == other.cut
    }
}

/// A heading of the sample whose level is stated, or which has a section number of some depth, or both.
struct Specimen {
    face: Type,
    stated: Option<u8>,
    depth: Option<u8>,
}

#[derive(Default)]
pub struct Hierarchy {
    /// The size of the body's type, if the sample has text.
    em: Option<f32>,
    specimens: Vec<Specimen>,
}

impl Hierarchy {
    /// The pages to sample, of a document whose `outline` has entries of these levels on these pages.
    pub fn sample(page_count: u32, outline: impl Iterator<Item = (u8, u32)> + Clone) -> Vec<u32> {
        let inner = (1..=INNER_PAGES).map(|step| page_count.div_ceil(INNER_PAGES + 1) * step);
        let headed = OUTLINE_LEVELS.filter_map(|level| Some(outline.clone().find(|entry| entry.0 == level)?.1));
        let mut pages: Vec<u32> = OPENING_PAGES.chain(inner).chain(headed).collect();
        pages.retain(|page| (1..=page_count).contains(page));
        pages.sort_unstable();
        pages.dedup();
        pages
    }

    /// Each page of the `sample` is laid out on its own, so that nothing depends on which others are at hand.
    pub fn of(sample: &[&Typeset]) -> Self {
        let has_text = sample.iter().any(|page| !page.layers[0].lines.is_empty());
        let body = Body::new(&[], &Sizes::default(), sample.iter().map(|page| &page.sizes));
        let mut hierarchy = Self { em: has_text.then_some(body.size), specimens: Vec::new() };
        for page in sample.iter().filter(|page| may_have_specimens(page, body.size)) {
            hierarchy.learn(&page.text, page.lay_out(&[]).main.iter().filter_map(Block::paragraph));
        }
        hierarchy
    }

    fn learn<'a>(&mut self, text: &Text, paragraphs: impl Iterator<Item = &'a Paragraph>) {
        let specimens = paragraphs.filter(|own| own.kind == BlockKind::Heading).map(|heading| Specimen {
            face: Type::of(text, heading),
            stated: Some(heading.level).filter(|level| *level > 0),
            depth: headings::numbering(text, heading),
        });
        self.specimens.extend(specimens.filter(|it| it.stated.or(it.depth).is_some()).take(MOST_SPECIMENS));
    }

    /// The level of a `heading` for which none is stated. `em` is the size of the body on its own page.
    pub(crate) fn level(&self, text: &Text, heading: &Paragraph, em: f32) -> u8 {
        let (face, em) = (Type::of(text, heading), self.em.unwrap_or(em));
        let known = || self.specimens.iter().map(|it| (it.face, self.marked(it.face, it.stated, it.depth, em)));
        if let depth @ Some(_) = headings::numbering(text, heading) {
            return self.marked(face, None, depth, em);
        } else if let Some(level) = known().filter(|(other, _)| other.is_like(face)).map(|(_, level)| level).min() {
            return level;
        }
        // A type of its own ranks under all that are larger, and over all that are smaller.
        let others = || known().filter(|(other, _)| !same_size(other.size, face.size));
        let over = others().filter(|(other, _)| other.size < face.size).map(|(_, level)| level - 1).min();
        let under =
            others().filter(|(other, _)| other.size > face.size).map(|(_, level)| level.saturating_add(1)).max();
        by_size(face, em).min(over.unwrap_or(u8::MAX)).max(under.unwrap_or(1))
    }

    /// Section numbers count down from the level that is stated for one of them, or else from under the title.
    fn marked(&self, face: Type, stated: Option<u8>, depth: Option<u8>, em: f32) -> u8 {
        let (depth, all) = (depth.unwrap_or(1), || self.specimens.iter());
        let alike = || all().filter(|it| it.face.is_like(face) && it.depth.is_none_or(|own| own == depth));
        let counted = || all().find_map(|it| Some(it.stated?.saturating_add(depth).saturating_sub(it.depth?)));
        let usual = if depth == 1 { by_size(face, em).min(2) } else { depth + 1 };
        stated.or_else(|| alike().find_map(|it| it.stated)).or_else(counted).unwrap_or(usual).max(1)
    }
}

fn may_have_specimens(Typeset { page, text, layers, .. }: &Typeset, em: f32) -> bool {
    let is_numbered = |line: &Line| {
        (line.is_bold || line.is_italic || line.size > LEVEL_SIZES[2] * em || !line.is_prose && line.words.len() > 1)
            && text.opening(line).ends_with(|last: char| last.is_ascii_digit() || last == '.')
    };
    !page.titles.is_empty()
        || text.tags.iter().any(|tag| matches!(tag, Tag::Heading(_)))
        || layers[0].lines.iter().any(is_numbered)
}

fn by_size(face: Type, em: f32) -> u8 {
    LEVEL_SIZES.iter().take_while(|least| face.size / em < **least).count() as u8 + 1
}
