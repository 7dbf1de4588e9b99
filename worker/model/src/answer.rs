//! Answers one request from any reader: which sections, in what order, and what a failure costs.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use docmoat_protocol::{
    Damage, Document, Failure, Figure, FileType, Format, Frame, Limit, LimitationCode, Section, SectionKind, Status,
    Task,
};

use crate::attachments::{Objects, Outbox};
use crate::job::Job;
use crate::panics;
use crate::reader::{Container, Drawing, Overview, SectionReader};
use crate::sink::{Artwork, Sink};
use crate::stop::{Result, Stop};

pub struct Answer<'a> {
    sink: Sink<'a>,
    /// Until a frame has said it.
    file_type: Option<FileType>,
}

impl<'a> Answer<'a> {
    pub fn new(out: &'a mut dyn Write, job: &'a Job<'a>) -> Self {
        Self { sink: Sink::new(out, job), file_type: None }
    }

    /// Says what the file is, so that even a failure can. It stops a job that asks for no more.
    pub fn identify(&mut self, file_type: FileType) -> Result {
        self.file_type = Some(file_type);
        if self.sink.job.task == Task::Identify { Err(Stop::Answered) } else { Ok(()) }
    }

    /// Does what the request asks with a document that has been opened.
    pub fn serve(&mut self, overview: Overview, reader: &mut dyn SectionReader) -> Result {
        self.write_sections(overview, reader)?;
        let Some(wanted) = self.sink.job.handover else { return Ok(()) };
        let mut outbox = Outbox::new(&mut self.sink, wanted);
        reader.hand_over(&mut outbox)?;
        outbox.finish()
    }

    /// As [`Answer::serve`], for an archive or the like, which `hand_over` empties.
    pub fn serve_container(&mut self, format: Format, hand_over: impl FnMut(&mut Outbox) -> Result) -> Result {
        let overview = Overview::new(Document::new(format, 0)).with(LimitationCode::AttachmentsNotRead, true);
        self.serve(overview, &mut Container(hand_over))
    }

    /// As [`Answer::serve`], for a document whose sections may show `objects`.
    pub fn serve_with_objects(
        &mut self,
        overview: Overview,
        reader: &mut dyn SectionReader,
        objects: &dyn Objects,
    ) -> Result {
        let (job, kind) = (self.sink.job, overview.document.format.section_kind());
        self.sink.objects = Some(Vec::new());
        self.write_sections(overview, reader)?;
        let Some(wanted) = job.handover else { return Ok(()) };
        // Objects are numbered through the whole document, whichever sections were asked for.
        let unread = if job.task == Task::Attachments { self.sink.section_count } else { job.sections.first - 1 };
        let mut nowhere = io::sink();
        let mut counter = Sink::counter(&mut nowhere, job, self.sink.section_count);
        counter.objects = Some(Vec::new());
        job.peek(|| read_through(&mut counter, kind, unread, reader))?;
        let shown = [counter.objects, self.sink.objects.take()].into_iter().flatten().flatten().collect();
        let mut outbox = Outbox::new(&mut self.sink, wanted);
        outbox.offer_objects(shown, objects)?;
        outbox.finish()
    }

    fn write_sections(&mut self, overview: Overview, reader: &mut dyn SectionReader) -> Result {
        let job = self.sink.job;
        let kind = overview.document.format.section_kind();
        if let Task::Figure(_) = job.task {
            return self.figure(kind, overview.document.section_count, reader);
        }
        let wanted = self.announce(overview.document)?;
        if job.task == Task::Attachments {
            return Ok(());
        }
        for limitation in overview.limitations {
            self.sink.limitation_with(limitation.code, limitation.detail)?;
        }
        if let Task::Render(framing) = job.task {
            let drawing = reader.draw(*wanted.start(), &framing, &mut self.sink)?;
            return self.picture(Section::new(kind, *wanted.start()), drawing);
        }
        if job.task == Task::Info {
            job.peek(|| reader.outline(wanted.clone(), &mut self.sink))?;
            self.sink.report_counts()?;
        }
        if job.wants_scans() && kind != SectionKind::Page && *wanted.start() > 1 {
            // Only a look at the earlier sections tells which pictures are repeats.
            self.sink.figures.before = None;
        }
        for number in wanted.clone() {
            write_section(&mut self.sink, Section::new(kind, number), |sink| reader.write(number, sink))?;
            // Earlier sections are read only if a figure needs its number.
            if self.sink.awaits_earlier_figures() {
                let mut nowhere = io::sink();
                let mut counter = Sink::counter(&mut nowhere, job, self.sink.section_count);
                job.peek(|| read_through(&mut counter, kind, *wanted.start() - 1, reader))?;
                self.sink.figures.before = Some(counter.figures.count);
                self.sink.scans.earlier = counter.scans.met;
            }
            self.sink.close_section()?;
        }
        Ok(())
    }

    /// Reads as far as the figure that is asked for, and hands over what it takes to draw it.
    fn figure(&mut self, kind: SectionKind, section_count: u32, reader: &mut dyn SectionReader) -> Result {
        if section_count > self.sink.job.limits.sections {
            return Err(Limit::Sections.into());
        }
        let mut nowhere = io::sink();
        let mut counter = Sink::counter(&mut nowhere, self.sink.job, section_count);
        let outcome = read_through(&mut counter, kind, section_count, reader);
        let (figure, file) = match counter.figures.found {
            Some((section, Artwork::Area(bbox))) if bbox.is_valid() => (Figure::Area { section, bbox }, Vec::new()),
            Some((section, Artwork::File(file, crop))) if !file.is_empty() => {
                (Figure::File { section, crop: Artwork::shown_part(crop) }, file)
            }
            Some(_) => return Err(Failure::FigureNotStored.into()),
            None => return outcome.and(Err(Failure::NoSuchFigure { figure_count: counter.figures.count }.into())),
        };
        self.file_type = None;
        self.sink.send(&Frame::Figure(figure))?;
        self.sink.send_bytes(&file)
    }

    /// Sends the last frame, which says how the reading went.
    pub fn finish(mut self, outcome: Result) -> Result {
        if let Some(file_type) = self.file_type {
            self.sink.send(&Frame::Identified(file_type))?;
        }
        self.sink.report_expansion()?;
        match outcome {
            Ok(()) | Err(Stop::Answered) => self.sink.send(&Frame::End)?,
            Err(Stop::Failed(failure)) => self.sink.send(&Frame::Failure(failure))?,
            Err(Stop::PipeClosed | Stop::Restart | Stop::FigureFound) => return outcome,
        }
        self.sink.flush()
    }

    /// Gives the numbers of the sections to write.
    fn announce(&mut self, mut document: Document) -> Result<RangeInclusive<u32>> {
        let job = self.sink.job;
        let (wanted, section_count) = (job.sections, document.section_count);
        if matches!(job.task, Task::Render(_)) && !document.format.is_drawable() {
            return Err(Failure::NotDrawable(document.format).into());
        }
        if section_count > job.limits.sections {
            return Err(Limit::Sections.into());
        }
        if wanted.first == 0 || wanted.first > section_count.max(1).min(wanted.last) {
            return Err(Failure::OutOfRange { section_count }.into());
        }
        // The reader has the last word on the format.
        if let Some(file_type) = self.file_type.take().filter(|own| own.format() == Ok(document.format)) {
            document.file_type = file_type;
        }
        self.sink.document(document)?;
        Ok(wanted.first..=wanted.last.min(section_count))
    }

    /// Its text is not in question, so the section gets no status that says that its text is lost.
    fn picture(&mut self, section: Section, drawing: Drawing) -> Result {
        write_section(&mut self.sink, section, |sink| {
            sink.describe_section(|section| section.size = Some(drawing.size));
            drawing.limitations.into_iter().try_for_each(|code| sink.limitation(code))?;
            sink.send(&Frame::Picture(drawing.picture))?;
            sink.send_bytes(&drawing.samples)
        })?;
        self.sink.close_section()
    }
}

/// Damage or a panic in `write` fails this section alone, unless it is the whole document or the damage is of a kind that
/// is refused on sight. The section is left open.
fn write_section<'a>(sink: &mut Sink<'a>, section: Section, write: impl FnOnce(&mut Sink<'a>) -> Result) -> Result {
    sink.open_section(section);
    match panics::contain(|| write(sink)).unwrap_or(Err(Damage::Structure.into())) {
        Err(stop) if stop.is_local_damage() && sink.section_count > 1 => sink.set_status(Status::Failed),
        outcome => outcome?,
    }
    Ok(())
}

fn read_through(sink: &mut Sink, kind: SectionKind, last: u32, reader: &mut dyn SectionReader) -> Result {
    (1..=last).try_for_each(|number| {
        write_section(sink, Section::new(kind, number), |sink| reader.write(number, sink))?;
        sink.close_section()
    })
}
