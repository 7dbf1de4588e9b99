//! What lies around a form's field: other fields, lines of words, and rules.

use crate::geometry::Bounds;
use crate::ruling::{Ruling, SLACK, between};
use crate::text::{Line, Text};

/// In ems. A caption and its field start no further apart.
const CAPTION_SHIFT: f32 = 1.5;
/// In ems. A field may lie this far over the end of its prompt.
pub const OVERLAP: f32 = 1.0;
/// In ems. The fields of a column line up this well, and lie no further apart than the second.
const FLUSH: f32 = 0.6;
const ROW_GAP: f32 = 1.5;
/// In bytes. A prompt has no more text, so that it fits a block's `prompt` whole.
pub const LONGEST: u32 = 400;
/// No more lines or rules than this are tried around one field, which bounds the work on a map.
pub const TRIED: usize = 200;

pub struct Search<'a> {
    pub text: &'a Text,
    pub ruling: &'a Ruling,
    /// Both from the top down.
    pub lines: &'a [Line],
    pub fields: &'a [Bounds],
    pub em: f32,
    pub is_leftwards: bool,
}

impl Search<'_> {
    /// `bounds` as they lie in the direction of reading.
    pub fn onward(&self, bounds: Bounds) -> Bounds {
        if self.is_leftwards { Bounds { left: -bounds.right, right: -bounds.left, ..bounds } } else { bounds }
    }

    /// The lines whose middle lies between two heights.
    pub fn between(&self, top: f32, bottom: f32) -> impl Iterator<Item = (usize, &Line)> {
        let start = self.lines.partition_point(|line| line.baseline < top);
        let near = self.lines.iter().enumerate().skip(start).take(TRIED);
        near.take_while(move |(_, line)| line.baseline < bottom + self.em)
            .filter(move |(_, line)| (top..bottom).contains(&line.bounds.center_y()) && !line.is_turned)
    }

    /// Those of them that may be a prompt.
    pub fn near(&self, top: f32, bottom: f32) -> impl Iterator<Item = (usize, &Line)> {
        let says_something = |line: &Line| self.text.characters_of(line).any(char::is_alphanumeric);
        self.between(top, bottom).filter(move |(_, line)| line.length <= LONGEST && says_something(line))
    }

    pub fn field_before(&self, field: usize) -> Option<usize> {
        let own = self.onward(self.fields[field]);
        let others = self.fields.iter().map(|other| self.onward(*other)).enumerate();
        let level = others.filter(|(_, other)| {
            other.center_x() < own.left && own.shared_height(*other) > own.height().min(other.height()) / 2.0
        });
        level.max_by(|a, b| a.1.right.total_cmp(&b.1.right)).map(|(place, _)| place)
    }

    /// The field of the same width that lies just over this one, with no words in between.
    pub fn field_above(&self, field: usize) -> Option<usize> {
        let own = self.fields[field];
        let upper = self.fields[..field].iter().rposition(|other| {
            (other.left - own.left).abs().max((other.right - own.right).abs()) < FLUSH * self.em
                && (-FLUSH * self.em..ROW_GAP * self.em).contains(&(own.top - other.bottom))
        })?;
        let both = own.union(self.fields[upper]);
        (!self.near(both.top, both.bottom).any(|(_, line)| both.holds_center_of(line.bounds))).then_some(upper)
    }

    /// The last line before `area` at its height, if it comes after `barrier`.
    pub fn line_before(&self, area: Bounds, barrier: Option<Bounds>) -> Option<usize> {
        let (own, start) = (self.onward(area), barrier.map_or(f32::MIN, |barrier| self.onward(barrier).right));
        let level = self.near(area.top, area.bottom).map(|(place, line)| (place, self.onward(line.bounds)));
        let before = level.filter(|(_, line)| {
            (start..own.left).contains(&line.center_x()) && line.right < own.left + OVERLAP * self.em
        });
        before.max_by(|a, b| a.1.right.total_cmp(&b.1.right)).map(|(place, _)| place)
    }

    /// The nearest line that stands over the field, or within its top.
    pub fn line_above(&self, field: Bounds, gap: f32) -> Option<usize> {
        let near = self.near(field.top - (gap + 0.5) * self.em, field.center_y().min(field.top + self.em));
        let over = near.filter(|(_, line)| self.is_in_line(line, field));
        let rank = |line: &Line| line.baseline - self.onward(line.bounds).left / self.em;
        over.max_by(|a, b| rank(a.1).total_cmp(&rank(b.1))).map(|(place, _)| place)
    }

    /// A caption starts where its field does, or lies within its width.
    pub fn is_in_line(&self, line: &Line, field: Bounds) -> bool {
        self.is_flush(line, field) || line.bounds.shared_width(field.grown(SLACK)) >= line.bounds.width()
    }

    pub fn is_flush(&self, line: &Line, field: Bounds) -> bool {
        let shift = (self.onward(line.bounds).left - self.onward(field).left).abs();
        line.bounds.shared_width(field) > 0.0 && shift < CAPTION_SHIFT * self.em
    }

    pub fn asks(&self, line: usize) -> bool {
        self.text
            .characters_of(&self.lines[line])
            .last()
            .is_some_and(|last| matches!(last, ':' | '：' | '?' | '▶' | '►'))
    }

    /// Whether an upright rule runs between `left` and `right` at the height `y`.
    pub fn is_walled(&self, left: f32, right: f32, y: f32) -> bool {
        between(&self.ruling.upright, left, right).iter().take(TRIED).any(|rule| (rule.from..rule.to).contains(&y))
    }

    /// Whether a level rule runs between `top` and `bottom` at `x`.
    pub fn is_ruled(&self, top: f32, bottom: f32, x: f32) -> bool {
        between(&self.ruling.level, top, bottom).iter().take(TRIED).any(|rule| rule.reaches(x))
    }

    pub fn is_words(&self, line: usize) -> bool {
        self.text.characters_of(&self.lines[line]).filter(|letter| letter.is_alphabetic()).nth(1).is_some()
    }
}
