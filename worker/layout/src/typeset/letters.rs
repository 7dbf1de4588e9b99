//! Glyphs to letters: each is turned upright, and those drawn one after another along a baseline form a run.

use std::ops::Range;

use crate::bidi::Direction;
use crate::geometry::Turn;
use crate::lexicon::{SOFT_HYPHEN, is_unspaced};
use crate::page::{Glyph, Page, Span, Traits};
use crate::text::{Face, share_of};

/// Text this few degrees off a right angle is a crooked scan's, and is meant to be level.
const SKEW_DEGREES: u16 = 2;
/// Text on a curve turns less than this from one glyph to the next.
const CURVE_DEGREES: u16 = 25;
/// In ems. Word spaces are narrower than this, unless justification has stretched them.
pub const WIDEST_SPACE: f32 = 0.75;
/// In ems. Neither justification nor the tab after a label leaves more.
pub const WIDEST_STRETCH: f32 = 3.0;
/// In ems. Sub- and superscripts stay this close to their line's baseline.
const SCRIPT_SHIFT: f32 = 0.55;
/// In ems. A note's mark in much smaller type may hang from the top of the line.
const MARK_SHIFT: f32 = 0.75;
/// Scripts are no smaller than their line's type divided by this; a drop capital is larger.
pub const SCRIPT_RATIO: f32 = 2.2;
/// No page is this many points across.
const FARTHEST: f32 = 1e7;
/// In bytes of UTF-8.
pub const LONGEST_LETTER: u32 = 4;
/// In ems, how far the middle of a line is above its baseline, and the top of an ideograph.
pub const MIDDLE: f32 = 0.3;
const IDEOGRAPH_ASCENT: f32 = 0.88;
/// In ems. Places this close are the same, and baselines as close as the second are one line's.
pub const HAIR: f32 = 0.1;
pub const SAME_LINE: f32 = 0.2;
/// Type over this many times a line's size so far gives the line its baseline.
pub const LARGER: f32 = 1.1;
/// In ems, the least that a hanging mark is raised, and its size.
const LEAST_MARK_SHIFT: f32 = 0.4;
const MARK_SIZE: Range<f32> = 0.36..0.72;
/// A second printing is shifted by less than this share of the letter's width.
const OVERPRINT_SHIFT: f32 = 0.4;
const TIGHTEST_KERN_EMS: f32 = 0.2;
const WIDEST_SCRIPT_EMS: f32 = 2.0;
/// In ems. A blank may start this far into a letter with no width, and leaves at least the second before its letter.
const BLANK_OVERLAP: f32 = 0.05;
const NARROWEST_BLANK: f32 = 0.04;
/// In ems. On a curve, each glyph lies this close to the baseline of the one before.
const CURVE_SHIFT: f32 = 0.3;
/// In ems. In a stack, each glyph lies this far under the one before, and no further aside than the second.
const STACK_PITCH: Range<f32> = 0.3..1.7;
const STACK_SHIFT: f32 = 0.7;
/// What a formula counts as: no letter, figure, accent or bullet.
pub const FORMULA: char = '\u{FFFC}';
const FEWEST_STACKED: usize = 3;
const STACK_CJK_SHARE: f32 = 2.0 / 3.0;

/// A glyph that is not blank, in the coordinates of its own direction.
#[derive(Clone, Copy)]
pub struct Letter {
    pub text: Span,
    pub first: char,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub face: Face,
    pub tag: u16,
    pub follows_blank: bool,
}

impl Letter {
    pub fn center(&self) -> f32 {
        (self.left + self.right) / 2.0
    }

    pub fn is_concealed(&self) -> bool {
        self.face.traits.has(Traits::CONCEALED)
    }

    /// Bold and shadows are faked by printing a glyph again, shifted by less than half its width.
    pub fn overprints(&self, other: &Self) -> bool {
        self.first == other.first
            && self.first != FORMULA
            && (self.left - other.left).abs() < OVERPRINT_SHIFT * (self.right - self.left)
            && (self.baseline - other.baseline).abs() < SAME_LINE * self.size
    }

    /// Takes in a second printing of this letter. The letter shows if either printing does.
    pub fn absorb(&mut self, copy: &Self) {
        if self.is_concealed() {
            self.face = copy.face;
        } else if self.face.color == copy.face.color && self.left != copy.left {
            self.face.traits = self.face.traits.with(Traits::BOLD, true);
        }
    }
}

/// Whether type of these two baselines and sizes can be one line, the smaller as a script of the larger.
pub fn is_script_of(a: (f32, f32), b: (f32, f32)) -> bool {
    let ((base, large), (script, small)) = if a.1 >= b.1 { (a, b) } else { (b, a) };
    let raise = (base - script) / large;
    raise.abs() <= SCRIPT_SHIFT && large < SCRIPT_RATIO * small
        || (LEAST_MARK_SHIFT..MARK_SHIFT).contains(&raise) && MARK_SIZE.contains(&(small / large))
}

pub struct Run {
    pub letters: Range<usize>,
    pub angle: u16,
    /// All of it is.
    pub is_concealed: bool,
    pub left: f32,
    pub right: f32,
    /// Those of its largest type.
    pub baseline: f32,
    pub size: f32,
}

impl Run {
    fn accepts(&self, last: &Letter, next: &Letter) -> bool {
        let gap = next.left - self.right;
        let is_usual = next.baseline == last.baseline && next.size == last.size && next.left >= last.left;
        if is_usual {
            return gap < WIDEST_STRETCH * next.size;
        }
        let size = self.size.max(next.size);
        if (next.baseline - last.baseline).abs() < HAIR * next.size {
            // A step back is kerning or an accent, unless a narrow letter is written leftwards.
            let is_onward = next.left >= last.left
                || next.left > last.left - TIGHTEST_KERN_EMS * size
                    && !(next.center() < last.left && Direction::is_right_to_left(next.first));
            return gap < WIDEST_STRETCH * next.size.min(last.size) && is_onward;
        }
        // A subscript steps back to stand under the superscript before it.
        is_script_of((self.baseline, self.size), (next.baseline, next.size))
            && (-WIDEST_SCRIPT_EMS * size..WIDEST_SPACE * size).contains(&gap)
            && next.left > self.left - TIGHTEST_KERN_EMS * size
    }

    fn extend(&mut self, letter: &Letter) {
        self.letters.end += 1;
        self.right = self.right.max(letter.right);
        self.is_concealed &= letter.is_concealed();
        if letter.size > LARGER * self.size {
            self.baseline = letter.baseline;
            self.size = letter.size;
        }
    }
}

pub fn runs(page: &mut Page) -> (Vec<Letter>, Vec<Run>) {
    stand_stacked_glyphs(page);
    let mut letters: Vec<Letter> = Vec::with_capacity(page.glyphs.len());
    let mut runs: Vec<Run> = Vec::new();
    let mut pen = Pen::default();
    let mut blank: Option<(f32, f32)> = None;
    for glyph in &page.glyphs {
        let first = match page.text.as_bytes()[glyph.text.range()] {
            [] => continue,
            _ if glyph.traits.has(Traits::FORMULA) => FORMULA,
            [only] => char::from(only),
            _ => page.characters(glyph).chars().next().unwrap_or(' '),
        };
        if !(glyph.size > 0.0 && glyph.x.abs() + glyph.y.abs() + glyph.size + glyph.advance.abs() < FARTHEST) {
            continue;
        }
        // A soft hyphen that takes no room is not printed.
        if first == SOFT_HYPHEN && glyph.advance < HAIR * glyph.size {
            continue;
        }
        let (left, baseline) = pen.place(glyph);
        if first.is_whitespace() && (glyph.text.len() == 1 || page.characters(glyph).trim_start().is_empty()) {
            blank = Some((left, glyph.advance));
            continue;
        }
        let mut letter = Letter {
            text: glyph.text,
            first,
            left,
            right: left + glyph.advance.max(0.0),
            baseline,
            size: glyph.size,
            face: Face { font: glyph.font, color: glyph.color, traits: glyph.traits },
            tag: glyph.tag,
            follows_blank: false,
        };
        if let Some(blank) = blank.take() {
            place_blank(blank, &mut letter, runs.last().map(|run| &mut letters[run.letters.start]));
        }
        match (runs.last_mut(), letters.last_mut()) {
            (Some(run), Some(last)) if run.angle == pen.angle && run.accepts(last, &letter) => {
                if letter.overprints(last) {
                    last.absorb(&letter);
                    run.is_concealed &= letter.is_concealed();
                    continue;
                }
                run.extend(&letter);
            }
            _ => runs.push(Run {
                letters: letters.len()..letters.len() + 1,
                angle: pen.angle,
                is_concealed: letter.is_concealed(),
                left,
                right: letter.right,
                baseline,
                size: letter.size,
            }),
        }
        letters.push(letter);
    }
    (letters, runs)
}

/// Gives a blank to the letter on its right: the one drawn `next` or, where the pen moves leftwards, the leftmost of
/// those drawn `before`.
fn place_blank((start, width): (f32, f32), next: &mut Letter, before: Option<&mut Letter>) {
    if start <= next.center().max(next.left + BLANK_OVERLAP * next.size) {
        // A blank whose width is taken back again only served to move the pen.
        next.follows_blank = width < HAIR * next.size || (next.left - start).abs() > NARROWEST_BLANK * next.size;
    } else if let Some(before) = before {
        before.follows_blank |= start < before.left && (before.baseline - next.baseline).abs() < HAIR * next.size;
    }
}

/// Follows the glyphs, and lays text that runs along a curve out straight.
#[derive(Default)]
struct Pen<'a> {
    /// The direction whose coordinates [`Pen::place`] last gave.
    angle: u16,
    last: Option<&'a Glyph>,
    last_place: (f32, f32),
}

impl<'a> Pen<'a> {
    fn place(&mut self, glyph: &'a Glyph) -> (f32, f32) {
        let angle = levelled(glyph.angle);
        let is_straight = angle == self.angle && self.last.is_none_or(|last| angle == levelled(last.angle));
        let place = match (!is_straight).then(|| self.along_curve(glyph)).flatten() {
            Some(place) => place,
            None => {
                self.angle = angle;
                let (x, y) = if angle == 0 { (glyph.x, glyph.y) } else { Turn::new(angle).point(glyph.x, glyph.y) };
                (x, if glyph.traits.has(Traits::VERTICAL) { y + MIDDLE * glyph.size } else { y })
            }
        };
        self.last = Some(glyph);
        self.last_place = place;
        place
    }

    #[cold]
    fn along_curve(&self, glyph: &Glyph) -> Option<(f32, f32)> {
        let last = self.last?;
        let bend = (glyph.angle % 360).abs_diff(last.angle % 360);
        let (ahead, aside) = Turn::new(last.angle).point(glyph.x - last.x, glyph.y - last.y);
        let follows =
            (0.0..last.advance + WIDEST_SPACE * last.size).contains(&ahead) && aside.abs() < CURVE_SHIFT * last.size;
        (bend.min(360 - bend) <= CURVE_DEGREES && follows).then_some((self.last_place.0 + ahead, self.last_place.1))
    }
}

fn levelled(angle: u16) -> u16 {
    if angle == 0 {
        return 0;
    }
    let shifted = (angle % 360 + SKEW_DEGREES) % 360;
    if shifted % 90 <= 2 * SKEW_DEGREES { shifted - shifted % 90 } else { angle % 360 }
}

/// Word processors write vertical CJK with a horizontal font, placing each glyph under the one before.
fn stand_stacked_glyphs(page: &mut Page) {
    let Page { glyphs, text, .. } = page;
    let is_below = |a: &Glyph, b: &Glyph| {
        STACK_PITCH.contains(&((b.y - a.y) / a.size)) && (b.x - a.x).abs() < STACK_SHIFT * a.size && a.angle == 0
    };
    let is_cjk = |glyph: &Glyph| text[glyph.text.range()].starts_with(is_unspaced);
    // No character from the CJK punctuation on starts with a lower byte.
    if text.bytes().max() < Some(0xE3) {
        return;
    }
    for stack in glyphs.chunk_by_mut(is_below).filter(|stack| stack.len() >= FEWEST_STACKED) {
        let middle = stack[0].x + stack[0].size / 2.0;
        if share_of(&*stack, is_cjk) > STACK_CJK_SHARE {
            for glyph in stack {
                let (y, traits) = (glyph.y - IDEOGRAPH_ASCENT * glyph.size, glyph.traits.with(Traits::VERTICAL, true));
                *glyph = Glyph { x: middle, y, advance: glyph.size, angle: 90, traits, ..*glyph };
            }
        }
    }
}
