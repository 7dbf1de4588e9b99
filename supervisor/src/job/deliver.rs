//! The stages of a job: check the request, find the document, and hand it to what the work needs.

use std::io::Write;

use docmoat_protocol::Task;

use super::{Input, Job, Run, Work};
use crate::caps::LONGEST_PASSWORD_BYTES;
use crate::delivery::{OutputFormat, Pager, Render, Search, Summary, Upload, Walk, selection_in};
use crate::error::{Error, ErrorCode, Result};

impl Run<'_> {
    /// When this returns the workers are being killed, and may not be gone yet.
    pub fn deliver(&mut self, upload: &Upload, render: &mut dyn Render, out: &mut dyn Write) -> Result<Summary> {
        self.validate(upload)
            .and_then(|()| self.select(&Input::new(upload, self.job), &self.job.options.selection()))
            .and_then(|input| self.work_on(&input, render, out))
            .inspect(|summary| self.record.add_summary(summary))
            .map_err(|error| error.addressed_to(self.audience()))
    }

    fn validate(&self, upload: &Upload) -> Result {
        let Job { options, limits, .. } = self.job;
        if let Work::Chunk(chunking) = &self.job.work {
            chunking.validate()?;
            if self.job.view.fence || self.job.view.format == Some(OutputFormat::Text) {
                return Err(
                    ErrorCode::BadRequest.error("A chunk's text is Markdown, with no fence.", "Leave out that option.")
                );
            }
        }
        let mut texts =
            [&options.password, &options.encoding, &options.heading, &options.printed].into_iter().flatten();
        Error::unless_input_fits(upload.bytes.len() as u64, limits)?;
        if texts.any(|text| text.len() > LONGEST_PASSWORD_BYTES) {
            let hint = format!("Give one of up to {LONGEST_PASSWORD_BYTES} bytes.");
            Err(ErrorCode::BadRequest.error("The password, heading or label is too long.", hint))
        } else if self.job.takes_ocr() && !self.audience().has_ocr_models {
            Err(Error::no_models("OCR needs its models, and docmoat was started without them."))
        } else {
            Ok(())
        }
    }

    fn work_on(&mut self, input: &Input, render: &mut dyn Render, out: &mut dyn Write) -> Result<Summary> {
        let job = self.job;
        if let Work::Render(rendering) = &job.work {
            return self.render(input, rendering, out);
        }
        let selection =
            job.cursor().map_or_else(|| self.resolve(input), |cursor| selection_in(cursor, &input.options))?;
        let mut walk = Walk::new(&input.upload, &input.options, &selection, job.cursor(), self.audience())?;
        walk.idle = job.particular_options();
        let plan = walk.plan();
        let (mut pager, task) = match &job.work {
            Work::Search(query, searching) => {
                let mut search = Search::new(walk, query, searching)?;
                self.feed_selected(Task::Read, input, plan, &selection, &mut search)?;
                return search.finish(render, out);
            }
            Work::Read(paging, bounds) => {
                (Pager::new(walk, render, out).paged(paging, *bounds, &job.limits), Task::Read)
            }
            Work::Chunk(_) => (Pager::new(walk, render, out).whole(), Task::Read),
            Work::Info | Work::Render(_) => (Pager::new(walk, render, out), Task::Info),
        };
        let outcome = match (self.feed_selected(task, input, plan, &selection, &mut pager), &job.work) {
            // The pages that OCR finished in time are worth having.
            (Err(error), Work::Read(..)) if error.is_of_ocr_time && pager.stop_before_section() => Ok(()),
            (outcome, _) => outcome,
        };
        let region = if let Work::Read(paging, _) = &job.work { paging.region } else { None };
        let outcome = outcome.and_then(|()| self.illustrate(input, region, &mut pager));
        pager.finish(outcome)
    }
}
