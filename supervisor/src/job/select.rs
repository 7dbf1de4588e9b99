//! Finds the part of a document that a request names, and feeds a consumer that part.

use std::ops::ControlFlow::{self, Break, Continue};

use docmoat_protocol::{Block, BlockKind, Frame, Section, SectionKind, SectionRange, Task};

use super::{Input, Run};
use crate::delivery::{Consumer, Event, Narrowing, Plan, Selection, folded};
use crate::error::{Error, ErrorCode, Result};
use crate::options::{CellRange, Sections};

/// Gives each frame of the document's own to a function, until that breaks.
struct Survey<F>(F);

impl<F: FnMut(&Frame) -> ControlFlow<()>> Consumer for Survey<F> {
    fn take(&mut self, event: Event) -> Result<ControlFlow<()>> {
        Ok(if let Event::Frame(frame, _) = event { self.0(frame) } else { Continue(()) })
    }

    fn skip(&mut self, _: u32) -> u32 {
        0
    }
}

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
    Within,
    Start,
    Same,
}

impl Run<'_> {
    pub(super) fn feed_selected(
        &mut self,
        task: Task,
        input: &Input,
        plan: Plan,
        selection: &Selection,
        consumer: &mut dyn Consumer,
    ) -> Result {
        if !selection.is_narrow() {
            return self.feed(task, input, plan, consumer);
        }
        let (mut narrowing, start) = (Narrowing::new(consumer, selection, self.watch.limits), plan.sections.first);
        for range in selection.ranges.iter().filter(|range| range.last >= start) {
            let figures_before = plan.figures_before.filter(|_| range.first <= start);
            let sections = SectionRange { first: range.first.max(start), ..*range };
            self.feed(task, input, Plan { figures_before, ..Plan::own(sections) }, &mut narrowing)?;
            if narrowing.is_done {
                return Ok(());
            }
        }
        narrowing.finish()
    }

    pub(super) fn resolve(&mut self, input: &Input) -> Result<Selection> {
        let options = &input.options;
        let selection = match (&options.sections, &options.printed, &options.heading, &options.range) {
            (None, None, None, None) => Selection::of(vec![SectionRange::ALL]),
            (Some(sections), None, None, None) => self.find_sections(input, sections)?,
            (None, Some(labels), None, None) => self.find_printed(input, labels)?,
            (None, None, Some(heading), None) => self.find_heading(input, heading)?,
            (None, None, None, Some(cells)) => self.find_cells(input, cells)?,
            _ => {
                let message = "The request names a part in more than one way.";
                return Err(ErrorCode::BadRequest.error(message, "Give only one of pages, printed, heading and range."));
            }
        };
        Ok(Selection { asked: options.selection_digest(), ..selection })
    }

    fn survey(&mut self, task: Task, input: &Input, take: impl FnMut(&Frame) -> ControlFlow<()>) -> Result {
        self.feed(task, input, Plan::own(SectionRange::ALL), &mut Survey(take))
    }

    fn find_sections(&mut self, input: &Input, Sections { numbered, named }: &Sections) -> Result<Selection> {
        let (mut ranges, mut missing): (_, Vec<_>) =
            (numbered.clone(), named.iter().map(|name| folded(name)).collect());
        if !missing.is_empty() {
            self.survey(Task::Info, input, |frame| {
                if let Frame::Section(Section { name: Some(name), number, .. }) = frame {
                    let (name, count) = (folded(name), missing.len());
                    missing.retain(|wanted| *wanted != name);
                    ranges.extend((missing.len() < count).then_some(SectionRange { first: *number, last: *number }));
                }
                if missing.is_empty() { Break(()) } else { Continue(()) }
            })?;
        }
        if missing.is_empty() { Ok(Selection::of(ranges)) } else { Err(not_found("sheet of that name")) }
    }

    fn find_cells(&mut self, input: &Input, CellRange { sheet, area }: &CellRange) -> Result<Selection> {
        let mut has_sheets = false;
        self.survey(Task::Info, input, |frame| {
            let Frame::Document(document) = frame else { return Continue(()) };
            has_sheets = document.format.section_kind() == SectionKind::Sheet;
            Break(())
        })?;
        if !has_sheets {
            let message = "The document is no workbook, so it has no cells to name.";
            return Err(ErrorCode::BadRequest.error(message, "Name its pages or one of its headings."));
        }
        let numbered = Vec::from_iter(sheet.is_none().then_some(SectionRange { first: 1, last: 1 }));
        let sheet = self.find_sections(input, &Sections { numbered, named: Vec::from_iter(sheet.clone()) })?;
        Ok(Selection { cells: Some(*area), ..sheet })
    }

    /// A page has the label that the file gives it, or else a number that its running head or foot starts or ends with.
    fn find_printed(&mut self, input: &Input, labels: &str) -> Result<Selection> {
        let whole = folded(labels);
        let (from, to) = whole.split_once('-').unwrap_or((&whole, &whole));
        // A label may have a dash of its own.
        let wanted = [&whole, from.trim(), to.trim()];
        let (mut stated, mut printed, mut page) = ([None; 3], [(); 3].map(|()| Vec::new()), 0);
        self.survey(Task::Read, input, |frame| {
            match frame {
                Frame::Section(section) => {
                    page = section.number;
                    let is_it = |label: &str| section.label.as_ref().is_some_and(|own| folded(own) == label);
                    stated = std::array::from_fn(|index| stated[index].or(is_it(wanted[index]).then_some(page)));
                }
                Frame::Block(Block { kind: BlockKind::Header | BlockKind::Footer, text, .. }) => {
                    let numbers = page_numbers(&folded(text));
                    let found =
                        printed.iter_mut().zip(wanted).filter(|(_, label)| numbers.iter().any(|own| own == label));
                    found.for_each(|(pages, _)| pages.extend((pages.last() != Some(&page)).then_some(page)));
                }
                _ => {}
            }
            if stated[0].is_some() || stated[1..].iter().all(Option::is_some) { Break(()) } else { Continue(()) }
        })?;
        // A number that many pages carry is a chapter's or a year.
        let [whole, from, to] =
            [0, 1, 2].map(|it| stated[it].or(printed[it].first().copied().filter(|_| printed[it].len() <= 2)));
        match whole.map(|page| (page, page)).or(from.zip(to)) {
            Some((first, last)) if first <= last => Ok(Selection::of(vec![SectionRange { first, last }])),
            _ => Err(ErrorCode::OutOfRange
                .error("No page is printed with that number.", "Ask for pages by their place in the file, from 1.")),
        }
    }

    /// The best likeness wins, and then the first. A heading with nothing beneath it may be a line of the contents.
    fn find_heading(&mut self, input: &Input, heading: &str) -> Result<Selection> {
        let (wanted, mut place): (_, Place) = (folded(heading), (0, 0));
        let (mut open, mut best) = (Vec::<Candidate>::new(), None::<Candidate>);
        let mut close = |own: Candidate| {
            let is_perfect = own.has_body && own.likeness == Likeness::Same;
            let rank = |it: &Candidate| (it.has_body, it.likeness, std::cmp::Reverse(it.start));
            if best.as_ref().is_none_or(|best| rank(&own) > rank(best)) {
                best = Some(own);
            }
            is_perfect
        };
        self.survey(Task::Read, input, |frame| {
            let mut is_found = false;
            match frame {
                Frame::Section(section) => place = (section.number, 0),
                Frame::Block(block) => {
                    let (start, is_heading) = (place, block.kind == BlockKind::Heading && !block.continued);
                    place.1 = place.1.saturating_add(1);
                    while let Some(ended) = open.pop_if(|own| is_heading && block.level <= own.level) {
                        is_found |= close(ended);
                    }
                    if !matches!(block.kind, BlockKind::Header | BlockKind::Footer) {
                        open.iter_mut().for_each(|own| (own.end, own.has_body) = (place, true));
                    }
                    let likeness = is_heading.then(|| likeness(&folded(&block.text), &wanted)).flatten();
                    open.extend(likeness.map(|likeness| Candidate {
                        likeness,
                        level: block.level,
                        start,
                        end: place,
                        has_body: false,
                    }));
                }
                _ => {}
            }
            if is_found { Break(()) } else { Continue(()) }
        })?;
        open.into_iter().for_each(|own| _ = close(own));
        let Candidate { start, end, .. } = best.ok_or_else(|| not_found("such heading"))?;
        let pages = Selection::of(vec![SectionRange { first: start.0, last: end.0 }]);
        Ok(Selection { first_block: start.1, end_block: Some(end.1), ..pages })
    }
}

/// The word after `page`, or else the first word and the last.
fn page_numbers(line: &str) -> Vec<String> {
    let words: Vec<&str> = line
        .split(' ')
        .map(|word| word.trim_matches(|sign: char| !sign.is_alphanumeric()))
        .filter(|it| !it.is_empty())
        .collect();
    let named = words.iter().skip_while(|word| **word != "page").nth(1);
    named
        .map_or_else(|| [words.first(), words.last()], |own| [Some(own), None])
        .into_iter()
        .flatten()
        .map(|it| it.to_string())
        .collect()
}

/// Only whole words count, so `3.2` is neither in `3.2.1` nor in `13.2`.
fn likeness(heading: &str, wanted: &str) -> Option<Likeness> {
    let goes_on = |mut signs: &mut dyn Iterator<Item = char>| {
        let mut signs = (&mut signs).skip_while(|sign| *sign == '.');
        signs.next().is_some_and(|sign| sign.is_ascii_alphanumeric())
    };
    let is_whole =
        |&at: &usize| !goes_on(&mut heading[..at].chars().rev()) && !goes_on(&mut heading[at + wanted.len()..].chars());
    match heading.match_indices(wanted).map(|found| found.0).find(is_whole).filter(|_| !wanted.is_empty())? {
        _ if heading == wanted => Some(Likeness::Same),
        0 => Some(Likeness::Start),
        _ => Some(Likeness::Within),
    }
}

fn not_found(what: &str) -> Error {
    ErrorCode::OutOfRange.advising(format!("The document has no {what}."), &[crate::advice::Remedy::SeeOutline])
}
