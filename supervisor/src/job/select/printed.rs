//! Finds pages by the numbers that are printed on them.

use std::collections::HashMap;
use std::ops::ControlFlow::{Break, Continue};

use docmoat_protocol::{Block, BlockKind, Frame, SectionRange, Task};

use crate::delivery::{Selection, folded};
use crate::error::{ErrorCode, Result};
use crate::job::{Input, Run};

/// A label that is in more margins than this, and in no sequence, is a chapter's number or a year.
const MOST_PAGES_WITH_LABEL: usize = 2;
/// The running heads of real pages give far fewer.
const MOST_OFFSETS: usize = 10_000;

/// The pages that may be the one with a label.
struct Wanted<'w> {
    label: &'w str,
    /// The file gives it that label.
    stated: Option<u32>,
    /// Its running head or foot has it.
    printed: Vec<u32>,
}

impl Run<'_> {
    pub(super) fn find_printed(&mut self, input: &Input, labels: &str) -> Result<Selection> {
        let whole = folded(labels);
        if whole.contains(',') || whole.ends_with('-') {
            let hint = "Give one number or one range, such as 47 or 47-49.";
            return Err(ErrorCode::BadRequest.error("The printed number is not valid.", hint));
        }
        // A label may have a dash of its own.
        let (from, to) = whole.split_once('-').unwrap_or((&whole, &whole));
        let mut all = [&whole, from.trim(), to.trim()].map(|label| Wanted { label, stated: None, printed: Vec::new() });
        let (mut page, mut sequences, mut input) = (0, HashMap::<i64, u32>::new(), input.clone());
        input.options.main = false;
        self.survey(Task::Read, &input, |frame| {
            match frame {
                Frame::Section(section) => {
                    page = section.number;
                    let label = section.label.as_deref().map(folded);
                    all.iter_mut()
                        .filter(|own| Some(own.label) == label.as_deref())
                        .for_each(|own| _ = own.stated.get_or_insert(page));
                }
                Frame::Block(Block { kind: BlockKind::Header | BlockKind::Footer, text, .. }) => {
                    for number in page_numbers(&folded(text)) {
                        if let Some(offset) = offset(page, number).filter(|_| sequences.len() < MOST_OFFSETS) {
                            *sequences.entry(offset).or_default() += 1;
                        }
                        let is_new = |own: &&mut Wanted| own.label == number && own.printed.last() != Some(&page);
                        all.iter_mut().filter(is_new).for_each(|own| own.printed.push(page));
                    }
                }
                _ => {}
            }
            let is_sure = |own: &Wanted| own.surely_stated().is_some();
            if is_sure(&all[0]) || all[1..].iter().all(is_sure) { Break(()) } else { Continue(()) }
        })?;
        let [whole, from, to] = all.map(|own| own.page(&sequences));
        match whole.map(|page| (page, page)).or(from.zip(to)) {
            Some((first, last)) if first <= last => Ok(Selection::of(vec![SectionRange { first, last }])),
            _ => Err(ErrorCode::OutOfRange
                .error("No page is printed with that number.", "Ask for pages by their place in the file, from 1.")),
        }
    }
}

impl Wanted<'_> {
    /// Many files label each page with its place, whatever is printed there.
    fn surely_stated(&self) -> Option<u32> {
        self.stated.filter(|&page| offset(page, self.label) != Some(0))
    }

    /// `sequences` counts the printed numbers by their offsets. A page's own number is in a long one.
    fn page(&self, sequences: &HashMap<i64, u32>) -> Option<u32> {
        let support =
            |page: &u32| offset(*page, self.label).and_then(|own| sequences.get(&own)).map_or(0, |count| *count);
        let best = self.printed.iter().copied().rev().max_by_key(support);
        let in_sequence = best.filter(|page| support(page) > 1);
        self.surely_stated()
            .or(in_sequence)
            .or(self.stated)
            .or(best.filter(|_| self.printed.len() <= MOST_PAGES_WITH_LABEL))
    }
}

/// How far a page's place is ahead of a number on it.
fn offset(page: u32, number: &str) -> Option<i64> {
    Some(i64::from(page) - i64::from(number.parse::<u32>().ok()?))
}

/// The word after `page`, or else the first word and the last.
fn page_numbers(line: &str) -> Vec<&str> {
    let words = line.split(' ').map(|word| word.trim_matches(|sign: char| !sign.is_alphanumeric()));
    let mut words = words.filter(|word| !word.is_empty());
    let named = words.clone().skip_while(|word| *word != "page").nth(1);
    named.map_or_else(|| [words.next(), words.next_back()], |own| [Some(own), None]).into_iter().flatten().collect()
}
