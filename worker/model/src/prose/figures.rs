//! Pictures, charts and diagrams. Each leaves a figure where it stands.

use docmoat_protocol::{Exposure, Origin, Status};

use super::{Aside, Flow};
use crate::style::{Paint, Surface, TextStyle};
use crate::{Artwork, Draft, Result};

impl Flow<'_, '_> {
    /// Reports a picture. A section with one and no text is `scanned`.
    pub fn picture(&mut self, artwork: impl FnOnce() -> Artwork) -> Result {
        let draft = self.unread_picture();
        self.figure(draft, Aside::default(), artwork)
    }

    /// Runs `write` for a shape that shows only this much of the pictures within it. Only OCR needs to know.
    pub fn exposed<T>(&mut self, own: impl FnOnce() -> Exposure, write: impl FnOnce(&mut Self) -> T) -> T {
        if !self.sink.job.wants_scans() {
            return write(self);
        }
        let (outer, own) = (self.exposure, own());
        let covered = std::array::from_fn(|row| outer.covered[row] | own.covered[row]);
        let size = own.size.filter(|size| size.iter().all(|side| side.is_finite())).or(outer.size);
        self.exposure = Exposure {
            size: size.map(|size| size.map(f32::abs)),
            covered,
            backdrop: own.backdrop.min(outer.backdrop),
            ..own
        };
        let outcome = write(self);
        self.exposure = outer;
        outcome
    }

    /// As [`Flow::exposed`], where only the size in points is known.
    pub fn framed<T>(&mut self, size: Option<[f32; 2]>, write: impl FnOnce(&mut Self) -> T) -> T {
        self.exposed(|| Exposure { size, ..Exposure::WHOLE }, write)
    }

    /// Reports one that has no place in the text, as the pattern behind a sheet.
    pub fn placeless_picture(&mut self) -> Result {
        let draft = self.unread_picture();
        self.deliver(draft)
    }

    /// Comes before the words and data of a chart or diagram.
    pub fn drawn_figure(&mut self, origin: Origin) -> Result {
        let draft = self.draft();
        self.figure(draft, Aside::from(origin), || Artwork::Absent)
    }

    /// Notes a shape. A section with only those is a `drawing`.
    pub fn drawing(&mut self) {
        self.without_text.get_or_insert(Status::Drawing);
    }

    /// The count goes with a block, so that a pass which is thrown away takes it along.
    fn unread_picture(&mut self) -> Draft {
        self.without_text = Some(Status::Scanned);
        let mut draft = self.draft();
        draft.pictures = 1;
        draft
    }

    fn shows_picture(&mut self) -> bool {
        !(self.is_in_drawing && self.is_out_of_sight()) && self.exposure.covered != Exposure::NONE.covered
    }

    /// Whether a letter in this place would be covered, or off its page.
    pub(super) fn is_out_of_sight(&mut self) -> bool {
        let (style, surface) = (TextStyle::default(), Surface::of(Paint::Unknown));
        let is_unseen = self.place_run("x", &style, surface).is_some_and(|unseen| !unseen.is_empty());
        self.place_paragraph(&style, surface, false);
        is_unseen
    }

    fn figure(&mut self, mut draft: Draft, own: Aside, artwork: impl FnOnce() -> Artwork) -> Result {
        self.aside(own, |flow| {
            let aside = &flow.story.aside;
            // A logo in a margin stands on every page, and so nowhere in the text.
            if !(aside.concealed || aside.is_deleted || aside.is_margin()) {
                draft.anchor(flow.place()).origin(aside.origin).hidden(aside.hidden);
                if flow.sink.job.wants_scans() && draft.pictures > 0 {
                    flow.sink.number_figure(&mut draft, || Artwork::Absent)?;
                    if flow.shows_picture() && !flow.is_survey() {
                        flow.sink.offer_scan(&mut draft, flow.exposure, artwork);
                    }
                } else {
                    flow.sink.number_figure(&mut draft, artwork)?;
                }
            }
            flow.deliver(draft)
        })
    }
}
