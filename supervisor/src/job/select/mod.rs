//! Finds the part of a document that a request names, and feeds a consumer that part.

mod heading;
mod printed;

use std::ops::ControlFlow::{self, Break, Continue};

use docmoat_protocol::{Frame, Section, SectionKind, SectionRange, Task};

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
        let selection = match (&options.sections, given(&options.printed), given(&options.heading), &options.range) {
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
        self.ocr_before_piece = None;
        let outcome = self.feed(task, input, Plan::own(SectionRange::ALL), &mut Survey(take));
        self.ocr_before_piece = Some(self.clock.stopped_for());
        outcome
    }

    fn find_sections(&mut self, input: &Input, Sections { numbered, named }: &Sections) -> Result<Selection> {
        let (mut ranges, mut missing): (_, Vec<_>) =
            (numbered.clone(), named.iter().map(|name| folded(name)).collect());
        let mut has_sheets = true;
        if !missing.is_empty() {
            self.survey(Task::Info, input, |frame| {
                if let Frame::Document(document) = frame {
                    has_sheets = document.format.section_kind() == SectionKind::Sheet;
                }
                if let Frame::Section(Section { name: Some(name), number, .. }) = frame {
                    let (name, count) = (folded(name), missing.len());
                    missing.retain(|wanted| *wanted != name);
                    ranges.extend((missing.len() < count).then_some(SectionRange { first: *number, last: *number }));
                }
                if missing.is_empty() { Break(()) } else { Continue(()) }
            })?;
        }
        match missing.is_empty() {
            true => Ok(Selection::of(ranges)),
            false if has_sheets => Err(not_found("sheet of that name")),
            false => Err(ErrorCode::BadRequest.error(
                "Only sheets go by names, and the document has none.",
                "Give places from 1, as in 1,3,7-9. A number that is printed on a page, such as iv, goes in `printed`.",
            )),
        }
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
}

/// An empty value is the same as none, as it is over HTTP.
fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

fn not_found(what: &str) -> Error {
    ErrorCode::OutOfRange.advising(format!("The document has no {what}."), &[crate::advice::Remedy::SeeOutline])
}
