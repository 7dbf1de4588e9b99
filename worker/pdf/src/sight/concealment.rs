//! Marks the glyphs that nobody sees. The rules settle nearly all, and proofs are drawn for the rest.

use std::ops::Range;

use docmoat_layout::page::{Bounds, Glyph, Page, Traits};

use super::lines::{self, Line, are_in_word, is_blank};
use super::pixels::{self, Marks};
use super::rules::{Finding, Rules};
use super::swatches::Swatches;
use crate::canvas::{Canvas, Ink, glyph_box, overlap};
use crate::proof::{Frame, Press, Subjects};

/// Text that lies on other text is left out of a proof of its own. Nothing can be read in more tiers than this.
const MOST_TIERS: usize = 4;
/// So many glyphs at either end of a word can be cut off, or be all that is left. Fewer go with the rest.
const LEAST_PART: usize = 3;
/// In ems. A narrower glyph leaves no gap.
const LEAST_LETTER_WIDTH: f32 = 0.15;
/// What it costs to go through the pixels of a square point.
const WORK_PER_AREA: f32 = 200.0;

#[derive(Clone, Copy, PartialEq)]
enum Sight {
    Visible,
    InDoubt,
    /// It does not show, but pictures or outlines in its place may show its words.
    MaybeLayer,
    Layer,
    /// A proof does not show it.
    Faded,
    Concealed,
}

/// A line of which some glyph is not plainly visible.
struct Case {
    line: Line,
    sights: Vec<Sight>,
}

/// Marks concealed glyphs, and says whether the page has a text layer.
pub fn mark(canvas: &mut Canvas, swatches: &mut Swatches, press: &mut Press) -> bool {
    let mut rules = Rules::new(canvas, swatches);
    let mut cases: Vec<_> = lines::find(canvas).into_iter().filter_map(|it| open(it, canvas, &mut rules)).collect();
    rules.blots.sort_unstable();
    for Case { line, .. } in &mut cases {
        let next_blot = rules.blots.get(rules.blots.partition_point(|blot| *blot < line.glyphs.start));
        line.tier += usize::from(next_blot.is_some_and(|blot| line.glyphs.contains(blot)));
    }
    for tier in 0..MOST_TIERS {
        let cases = cases.iter_mut().filter(|case| case.line.tier == tier && case.sights.contains(&Sight::InDoubt));
        compare(&mut cases.collect::<Vec<_>>(), canvas, &mut rules, press);
    }
    find_print(&mut cases, canvas, press);

    let (mut has_layer, piles) = (false, lines::piles(&canvas.page));
    let mut conceal = |glyph: &mut Glyph| glyph.traits = glyph.traits.with(Traits::CONCEALED, true);
    let mut faded = Vec::new();
    for Case { line, mut sights } in cases {
        fill_blanks(&canvas.page, &line, &mut sights);
        for (index, sight) in line.glyphs.zip(sights) {
            match sight {
                Sight::Visible => {}
                Sight::Layer => has_layer = true,
                Sight::Faded | Sight::MaybeLayer if line.run.ink != Ink::None => faded.push(index),
                // Doubt that could not be settled fails closed.
                _ => conceal(&mut canvas.page.glyphs[index]),
            }
        }
    }
    for stretch in faded.chunk_by(|a, b| a + 1 == *b).map(|stretch| stretch[0]..stretch[0] + stretch.len()) {
        if !is_hole(&canvas.page, stretch.clone()) {
            canvas.page.glyphs[stretch].iter_mut().for_each(&mut conceal);
        }
    }
    piles.into_iter().for_each(|pile| canvas.page.glyphs[pile].iter_mut().for_each(&mut conceal));
    has_layer
}

/// Whether `stretch` is a letter or two that would leave a gap in a visible word, which is painted in several runs.
fn is_hole(page: &Page, stretch: Range<usize>) -> bool {
    let joins = |own: usize, other: usize| {
        let pair = page.glyphs.get(own.min(other)..).and_then(<[Glyph]>::first_chunk);
        pair.is_some_and(|[a, b]| are_in_word(page, a, b))
    };
    let has_width = page.glyphs[stretch.clone()].iter().all(|glyph| glyph.advance > LEAST_LETTER_WIDTH * glyph.size);
    let mut beside =
        [stretch.start.wrapping_sub(1), stretch.end].into_iter().filter_map(|index| page.glyphs.get(index));
    stretch.len() < LEAST_PART
        && has_width
        && !beside.any(Glyph::is_concealed)
        && (stretch.start > 0 && joins(stretch.start, stretch.start - 1) || joins(stretch.end - 1, stretch.end))
}

/// Applies the rules to a line, and then if need be to each of its glyphs.
fn open(line: Line, canvas: &Canvas, rules: &mut Rules) -> Option<Case> {
    if !line.is_overprinted && rules.judge(line.glyphs.clone(), line.core, &line.run) == Finding::Shows {
        return None;
    }
    let sight = |index: usize| {
        let glyph = &canvas.page.glyphs[index];
        if glyph.is_concealed() {
            return Sight::Concealed;
        }
        match rules.judge(index..index + 1, lines::core(glyph), &line.run) {
            Finding::Hidden(_) if is_blank(&canvas.page, glyph) => Sight::Concealed,
            _ if is_blank(&canvas.page, glyph) => Sight::Visible,
            Finding::Shows if !line.is_overprinted => Sight::Visible,
            Finding::Shows | Finding::InDoubt => Sight::InDoubt,
            Finding::Hidden(lowest) if rules.may_be_layer(glyph, &line.run, lowest) => Sight::MaybeLayer,
            Finding::Hidden(_) => Sight::Concealed,
        }
    };
    let mut sights: Vec<_> = line.glyphs.clone().map(sight).collect();
    // A rule that grazes a letter or two does not hide their word.
    for word in words(&canvas.page, &line) {
        let count = |wanted| sights[word.clone()].iter().filter(|sight| **sight == wanted).count();
        let (doubted, visible) = (count(Sight::InDoubt), count(Sight::Visible));
        if doubted < LEAST_PART && visible >= doubted && visible + doubted == word.len() {
            sights[word].fill(Sight::Visible);
        }
    }
    Some(Case { line, sights })
}

/// The ranges of a line's words, counted from its start.
fn words(page: &Page, line: &Line) -> impl Iterator<Item = Range<usize>> {
    page.glyphs[line.glyphs.clone()].chunk_by(|a, b| are_in_word(page, a, b)).scan(0, |end, word| {
        *end += word.len();
        Some(*end - word.len()..*end)
    })
}

/// All that a glyph may paint. One without width, such as an accent, reaches to either side.
fn room(glyph: &Glyph) -> Bounds {
    glyph_box(glyph, 0.0..1.0, -0.25..0.9).grown((0.3 * glyph.size - glyph.advance).max(0.0))
}

/// A frame around the glyphs of `wanted` sight, if there are any and the page can afford to go through their pixels.
fn frame<'c>(
    cases: impl Iterator<Item = &'c Case>,
    wanted: Sight,
    canvas: &Canvas,
    press: &mut Press,
) -> Option<Frame> {
    let (mut places, mut smallest, mut area) = (Vec::new(), f32::MAX, 0.0);
    for case in cases {
        let glyphs = case.glyphs(&canvas.page, wanted);
        let rooms = glyphs.clone().filter_map(|glyph| overlap(room(glyph), canvas.bounds()));
        area += rooms.clone().map(Bounds::area).sum::<f32>();
        places.extend(rooms.reduce(Bounds::union));
        smallest = glyphs.map(|glyph| glyph.size).fold(smallest, f32::min);
    }
    (!places.is_empty() && press.affords((WORK_PER_AREA * area).into())).then(|| Frame::new(&places, smallest))
}

impl Case {
    fn glyphs<'p>(&self, page: &'p Page, wanted: Sight) -> impl Iterator<Item = &'p Glyph> + Clone {
        let all = page.glyphs[self.line.glyphs.clone()].iter().zip(&self.sights);
        all.filter(move |(_, sight)| **sight == wanted).map(|(glyph, _)| glyph)
    }
}

/// Settles the glyphs in doubt by drawing the page with and without them.
fn compare(cases: &mut [&mut Case], canvas: &Canvas, rules: &mut Rules, press: &mut Press) -> Option<()> {
    let page = &canvas.page;
    let doubted = cases
        .iter()
        .flat_map(|case| case.glyphs(page, Sight::InDoubt).map(|glyph| (glyph, case.line.run.may_be_blank)));
    let frame = frame(cases.iter().map(|case| &**case), Sight::InDoubt, canvas, press)?;
    let mut subjects = Subjects::new(doubted);
    let proof = press.compare(&frame, canvas, &mut subjects)?;
    let mut are_drawn = subjects.are_drawn.into_iter();
    for Case { line, sights } in cases.iter_mut().map(|case| &mut **case) {
        let (glyphs, run) = (&page.glyphs[line.glyphs.clone()], &line.run);
        let shows = |((index, glyph), sight): ((usize, &Glyph), &Sight)| match sight {
            Sight::InDoubt if are_drawn.next() == Some(true) => pixels::shows(&proof, &frame, room(glyph)),
            // The renderer may have stopped short of what covers it, too.
            Sight::InDoubt => {
                !rules.is_overlaid(index, run) && pixels::would_show(&proof, &frame, room(glyph), run.ink)
            }
            other => *other == Sight::Visible,
        };
        let has_letters = glyphs.iter().any(|glyph| lines::is_letter(page, glyph));
        let mut shown: Vec<_> = line.glyphs.clone().zip(glyphs).zip(&*sights).map(shows).collect();
        words(page, line).for_each(|word| decide(&mut shown[word]));
        for ((glyph, sight), is_shown) in glyphs.iter().zip(sights).zip(shown) {
            *sight = match *sight {
                Sight::InDoubt if is_shown => Sight::Visible,
                Sight::InDoubt if run.ink == Ink::Stencil || has_letters && rules.may_be_layer(glyph, run, 0) => {
                    Sight::MaybeLayer
                }
                Sight::InDoubt => Sight::Faded,
                other => other,
            };
        }
    }
    Some(())
}

/// Makes a word's glyphs go with most of them, so that it has no holes.
fn decide(are_shown: &mut [bool]) {
    let is_shown = 2 * are_shown.iter().filter(|is_shown| **is_shown).count() >= are_shown.len();
    let kept = |part: Option<&[bool]>| part.map(<[bool]>::len).filter(|length| *length >= LEAST_PART).unwrap_or(0);
    let parts = || are_shown.chunk_by(|a, b| a == b);
    let (start, end) = (kept(parts().next()), are_shown.len() - kept(parts().next_back()));
    are_shown[start..end.max(start)].fill(is_shown);
}

/// Lets unseen words stand where the artwork has ink like print in their place.
fn find_print(cases: &mut [Case], canvas: &Canvas, press: &mut Press) -> Option<()> {
    let page = &canvas.page;
    let frame = frame(cases.iter(), Sight::MaybeLayer, canvas, press)?;
    let artwork = press.artwork(&frame, canvas)?;
    for Case { line, sights } in cases {
        let glyphs = &page.glyphs[line.glyphs.clone()];
        let marks = |word: Range<usize>| {
            let unseen = word.clone().filter(|index| sights[*index] == Sight::MaybeLayer);
            let place = Bounds::around(unseen.map(|index| room(&glyphs[index])));
            (pixels::marks(&artwork, &frame, place, word.len()), word)
        };
        let unseen = words(page, line).filter(|word| sights[word.clone()].contains(&Sight::MaybeLayer));
        let words: Vec<_> = unseen.map(marks).collect();
        // Dots and dashes are too slight to tell, and say nothing.
        let is_spelt = |word: &Range<usize>| glyphs[word.clone()].iter().any(|glyph| lines::is_letter(page, glyph));
        let (words, signs): (Vec<_>, Vec<_>) = words.into_iter().partition(|(_, word)| is_spelt(word));
        let letters = |wanted| words.iter().filter(|it| it.0 == wanted).map(|(_, word)| word.len()).sum::<usize>();
        // A layer seldom fits its scan exactly, so a smudged word goes with its line.
        let is_printed = letters(Marks::Print) >= letters(Marks::Other);
        let standing = if line.run.ink == Ink::Stencil { Sight::Visible } else { Sight::Layer };
        let printed = words.iter().filter(|(marks, _)| is_printed && *marks != Marks::None);
        let has_signs = words.is_empty() || printed.clone().next().is_some();
        for (_, word) in printed.chain(if has_signs { &signs[..] } else { &[] }) {
            for index in word.clone().filter(|index| !glyphs[*index].is_concealed()) {
                if sights[index] == Sight::MaybeLayer || line.run.ink == Ink::None {
                    sights[index] = standing;
                }
            }
        }
    }
    Some(())
}

/// A blank paints nothing, so it goes with the glyph before it, or else with the first after it.
fn fill_blanks(page: &Page, line: &Line, sights: &mut [Sight]) {
    let glyphs = &page.glyphs[line.glyphs.clone()];
    let Some(first) = glyphs.iter().position(|glyph| !is_blank(page, glyph)) else { return };
    let mut last = sights[first];
    for (glyph, sight) in glyphs.iter().zip(sights) {
        if is_blank(page, glyph) {
            *sight = last;
        }
        last = *sight;
    }
}
