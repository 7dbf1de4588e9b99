//! The stages of a job: check the request, find the document, and hand it to what the work needs.

use std::io::Write;

use docmoat_protocol::Task;

use super::{Input, Job, Run, Work};
use crate::caps::LONGEST_PASSWORD_BYTES;
use crate::delivery::{Pager, Render, Search, Summary, Upload, Walk};
use crate::error::{Error, ErrorCode, Result};
use crate::options::Region;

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
        let mut texts = [&options.password, &options.encoding].into_iter().flatten();
        Error::unless_input_fits(upload.bytes.len() as u64, limits)?;
        if texts.any(|text| text.len() > LONGEST_PASSWORD_BYTES) {
            let hint = format!("Give one of up to {LONGEST_PASSWORD_BYTES} bytes.");
            Err(ErrorCode::BadRequest.error("The password or encoding label is too long.", hint))
        } else if self.job.takes_ocr() && !self.audience().has_ocr_models {
            Err(Error::no_models("OCR needs its models, and docmoat was started without them."))
        } else {
            Ok(())
        }
    }

    fn work_on(&mut self, input: &Input, render: &mut dyn Render, out: &mut dyn Write) -> Result<Summary> {
        let (job, audience) = (self.job, self.audience());
        let walk = |cursor: &Option<String>| Walk::new(&input.upload, &input.options, cursor.as_deref(), audience);
        match &job.work {
            Work::Read(paging, bounds) => {
                let mut pager = Pager::new(walk(&paging.cursor)?, render, out).paged(paging, *bounds, &job.limits);
                let outcome = self.read(input, paging.region, &mut pager);
                pager.finish(outcome)
            }
            Work::Info => {
                let mut pager = Pager::new(walk(&None)?, render, out);
                let outcome = self.feed(Task::Info, input, &mut pager);
                pager.finish(outcome)
            }
            Work::Search(query, searching) => {
                let mut search = Search::new(walk(&searching.cursor)?, query, searching)?;
                self.feed(Task::Read, input, &mut search)?;
                search.finish(render, out)
            }
            Work::Render(rendering) => self.render(input, rendering, out),
        }
    }

    fn read(&mut self, input: &Input, region: Option<Region>, pager: &mut Pager) -> Result {
        match self.feed(Task::Read, input, pager) {
            // The pages that OCR finished in time are worth having.
            Err(error) if error.is_of_ocr_time && pager.stop_before_section() => {}
            outcome => outcome?,
        }
        self.illustrate(input, region, pager)
    }
}
