//! Finds the printed words that ask for each field's value: before it, over it or under it.

use super::search::{LONGEST, OVERLAP, Search, TRIED};
use crate::geometry::Bounds;
use crate::lexicon;
use crate::text::{self, Line};

/// In ems. Words this close before a field lead into it.
const CLOSE: f32 = 1.5;
/// In ems, the most white between a field and its caption, and between a column of fields and its head.
const CAPTION_GAP: f32 = 1.0;
const HEAD_GAP: f32 = 2.0;
/// In ems. The lines of one prompt start no further apart.
const HANGING_INDENT: f32 = 3.0;
const MOST_LINES: usize = 5;

/// How a field stands to its prompt.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Bond {
    /// The words are its own, and they are not two cells.
    Open,
    /// The words are its own, and a rule parts the two as it would two cells.
    Ruled,
    /// The words head its row and its column.
    Heads,
    /// It holds a further part of the value of this field, as the cents do of an amount.
    PartOf(usize),
    /// The words stay where they are, since they are not its own alone.
    #[default]
    Shared,
}

#[derive(Clone, Default)]
pub struct Prompt {
    /// Places among the page's lines.
    pub lines: Vec<usize>,
    pub bond: Bond,
}

/// What lies next to a field: the field before it, the one above it, and the line before it.
struct Surroundings {
    before: Option<usize>,
    above: Option<usize>,
    lead: Option<usize>,
}

impl Search<'_> {
    /// The prompt of each field. Words that lead into a field are given out first, then captions, then distant words.
    pub fn prompts(&self) -> Vec<Prompt> {
        let count = self.fields.len();
        let around: Vec<Surroundings> = (0..count).map(|field| self.surroundings(field)).collect();
        let heads = self.heads(&around);
        let (mut prompts, mut is_taken) = (vec![Prompt::default(); count], vec![false; self.lines.len()]);
        heads.iter().flatten().for_each(|head| is_taken[*head] = true);
        for pass in [Self::leading_words, Self::caption, Self::distant_words] {
            for field in (0..count).filter(|field| heads[*field].is_none()) {
                if prompts[field].lines.is_empty()
                    && let Some(line) = pass(self, self.fields[field], &around[field], &is_taken)
                    && !std::mem::replace(&mut is_taken[line], true)
                {
                    // A number that is repeated beside the field is no table's stub.
                    let bond = if self.is_words(line) { self.bond(line, self.fields[field]) } else { Bond::Open };
                    prompts[field] = Prompt { lines: vec![line], bond };
                }
            }
        }
        for (field, prompt) in prompts.iter_mut().enumerate() {
            self.complete(&mut prompt.lines, self.fields[field], &mut is_taken);
        }
        let mut across: Vec<usize> = (0..count).collect();
        across.sort_by(|a, b| self.onward(self.fields[*a]).left.total_cmp(&self.onward(self.fields[*b]).left));
        // Those that share a prompt come after the field before them and the one above.
        for field in across {
            let Surroundings { before, above, .. } = around[field];
            if let Some(head) = heads[field] {
                let first = std::iter::successors(Some(field), |field| around[*field].before).take(TRIED).last();
                let stub = first.and_then(|first| around[first].lead).filter(|stub| !is_taken[*stub]);
                prompts[field] = Prompt { lines: stub.into_iter().chain([head]).collect(), bond: Bond::Heads };
            } else if prompts[field].lines.is_empty() {
                let adjoining = before.filter(|before| {
                    heads[*before].is_none() && -self.fields[*before].shared_width(self.fields[field]) < CLOSE * self.em
                });
                // The second line of an address answers the same question as the first.
                let first_line = above.filter(|above| matches!(prompts[*above].bond, Bond::Open | Bond::Ruled));
                let Some(other) = adjoining.or(first_line).or(before).or(above) else { continue };
                let whole = if let Bond::PartOf(whole) = prompts[other].bond { whole } else { other };
                let bond = if adjoining.is_some() { Bond::PartOf(whole) } else { Bond::Shared };
                prompts[field] = Prompt { lines: prompts[other].lines.clone(), bond };
            }
        }
        prompts
    }

    fn surroundings(&self, field: usize) -> Surroundings {
        let before = self.field_before(field);
        let lead = self.line_before(self.fields[field], before.map(|before| self.fields[before]));
        Surroundings { before, above: self.field_above(field), lead }
    }

    /// The head of each field that is a table's cell. Such fields stand one under another, in a row of headed columns.
    fn heads(&self, around: &[Surroundings]) -> Vec<Option<usize>> {
        let mut heads = vec![None; around.len()];
        for top in around.iter().filter_map(|it| it.above).filter(|top| around[*top].above.is_none()) {
            let Surroundings { before, lead, .. } = around[top];
            let head = |field: usize| self.line_above(self.fields[field], HEAD_GAP);
            let after = around.iter().position(|it| it.before == Some(top) && it.lead.is_none());
            heads[top] = head(top).filter(|own| match if lead.is_none() { before.or(after) } else { after } {
                Some(beside) => head(beside).is_some_and(|other| other != *own),
                None => {
                    let own = self.lines[*own].bounds;
                    let is_stub =
                        |lead: usize| self.is_words(lead) && !self.asks(lead) && !self.is_close(lead, self.fields[top]);
                    self.fields[top].grown(self.em).shared_width(own) >= own.width()
                        && self.fields[top].top - own.bottom < CAPTION_GAP * self.em
                        && self.line_before(own, None).is_some()
                        && lead.is_some_and(is_stub)
                }
            });
        }
        for (field, Surroundings { above, .. }) in around.iter().enumerate() {
            heads[field] = above.map_or(heads[field], |above| heads[above]);
        }
        heads
    }

    fn is_close(&self, line: usize, field: Bounds) -> bool {
        let line = &self.lines[line];
        -line.bounds.shared_width(field) < CLOSE * self.em || self.text.last_word(line).is_leader
    }

    fn bond(&self, line: usize, field: Bounds) -> Bond {
        let line = self.lines[line].bounds;
        let is_ruled = if line.shared_width(field) < OVERLAP * self.em && line.shared_height(field) > 0.0 {
            self.is_walled(
                line.center_x().min(field.center_x()),
                line.center_x().max(field.center_x()),
                line.center_y(),
            )
        } else {
            self.is_ruled(line.center_y(), field.center_y(), line.center_x())
        };
        if is_ruled { Bond::Ruled } else { Bond::Open }
    }

    /// A caption in the field's own box says more than a mere number or letter before it.
    fn leading_words(&self, field: Bounds, around: &Surroundings, _: &[bool]) -> Option<usize> {
        let lead = around.lead?;
        let has_caption = || {
            self.line_above(field, CAPTION_GAP).is_some_and(|above| {
                self.bond(above, field) == Bond::Open && self.lines[above].bounds.width() < field.width() + self.em
            })
        };
        (self.is_close(lead, field) && (self.is_words(lead) || !has_caption())).then_some(lead)
    }

    fn caption(&self, field: Bounds, around: &Surroundings, is_taken: &[bool]) -> Option<usize> {
        let Surroundings { before, lead, .. } = *around;
        let is_walled_at = |x: f32, y: f32| self.is_walled(x - self.em, x + self.em, y);
        let is_in_box = |y: f32| is_walled_at(field.left, y) || is_walled_at(field.right, y);
        // What is before the field in its own row counts for more than words that are ruled off or do not start over it.
        let yields = |above: usize| {
            lead.is_some_and(|lead| self.asks(lead) || self.is_words(lead) && !self.is_flush(&self.lines[above], field))
                || (lead.is_some() || before.is_some()) && self.bond(above, field) == Bond::Ruled
        };
        if let Some(above) = self.line_above(field, CAPTION_GAP).filter(|line| !is_taken[*line] && !yields(*line)) {
            return Some(above);
        }
        // A line to write on has its caption under it, in smaller type than any words before it.
        let is_small = |line: &Line| lead.is_none_or(|lead| line.size < text::SMALL_TYPE * self.lines[lead].size);
        let mut near = self.near(field.bottom, field.bottom + CAPTION_GAP * self.em);
        let (below, line) = near.find(|(place, line)| {
            !is_taken[*place] && self.is_in_line(line, field) && line.bounds.width() < field.width() + self.em
        })?;
        let is_underlined = self.is_ruled(field.center_y(), line.bounds.center_y(), line.bounds.center_x());
        (is_underlined && is_small(line) && !self.asks(below) && !is_in_box(line.bounds.center_y())).then_some(below)
    }

    fn distant_words(&self, _: Bounds, around: &Surroundings, _: &[bool]) -> Option<usize> {
        around.lead
    }

    /// Adds the lines that the prompt wraps from and onto, and the question that a mere number stands for.
    fn complete(&self, prompt: &mut Vec<usize>, field: Bounds, is_taken: &mut [bool]) {
        while let (Some(&first), Some(&last), ..MOST_LINES) = (prompt.first(), prompt.last(), prompt.len()) {
            let (top, bottom) = (self.lines[first].bounds, self.lines[last].bounds);
            let room = LONGEST.saturating_sub(prompt.iter().map(|line| self.lines[*line].length).sum());
            let is_free = |line: &usize| !is_taken[*line] && self.lines[*line].length <= room;
            let around = |line: Bounds| self.near(line.top - 2.0 * self.em, line.bottom + 2.0 * self.em).map(|it| it.0);
            let earlier = self.line_before(top, None).filter(|line| {
                let bounds = self.lines[*line].bounds;
                let is_initial = self.text.opening(&self.lines[*line]).chars().all(char::is_uppercase);
                let is_number =
                    !self.is_words(*line) && !is_initial && -bounds.shared_width(top) < HANGING_INDENT * self.em;
                (is_number || !prompt.iter().any(|line| self.is_words(*line)))
                    && !self.fields.iter().any(|other| bounds.union(top).holds_center_of(*other))
            });
            let upper = around(top).find(|line| self.wraps(*line, first));
            let is_beside = |line: Bounds| line.top < field.bottom && line.shared_width(field) < 0.0;
            let lower = around(bottom).find(|line| self.wraps(last, *line) && is_beside(self.lines[*line].bounds));
            let (slot, line) = match (earlier.filter(is_free).or(upper.filter(is_free)), lower.filter(is_free)) {
                (Some(line), _) => (0, line),
                (None, Some(line)) => (prompt.len(), line),
                (None, None) => break,
            };
            is_taken[line] = true;
            prompt.insert(slot, line);
        }
        // Arrows and currency signs between the words and the field go with the words.
        let own = Bounds::around(prompt.iter().map(|line| self.lines[*line].bounds));
        if !prompt.is_empty() && own.shared_width(field) < 0.0 {
            let span = Bounds { top: field.top, bottom: field.bottom, ..own.union(field) };
            for (place, line) in self.between(field.top, field.bottom) {
                let is_sign =
                    line.length <= text::LONGEST_MARK && !self.text.opening(line).contains(char::is_alphanumeric);
                if is_sign && span.holds_center_of(line.bounds) && !std::mem::replace(&mut is_taken[place], true) {
                    prompt.push(place);
                }
            }
        }
    }

    fn wraps(&self, above: usize, below: usize) -> bool {
        let (upper, lower) = (&self.lines[above], &self.lines[below]);
        // A letter alone numbers the next question.
        let opening = self.text.opening(lower);
        lower.is_under(upper)
            && (self.onward(upper.bounds).left - self.onward(lower.bounds).left).abs() < HANGING_INDENT * self.em
            && (lexicon::is_mid_sentence(self.text.ending(upper), opening) && opening.len() > 1)
            && self.text.label(lower).is_none()
            && self.is_words(above)
            && !self.is_ruled(upper.bounds.center_y(), lower.bounds.center_y(), lower.bounds.center_x())
    }
}
