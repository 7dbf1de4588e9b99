//! Pictures, charts and diagrams. Each leaves a figure where it stands.

use docmoat_protocol::{Origin, Status};

use super::{Aside, Flow};
use crate::{Artwork, Draft, Result};

impl Flow<'_, '_> {
    /// Reports a picture. A section with one and no text is `scanned`.
    pub fn picture(&mut self, artwork: impl FnOnce() -> Artwork) -> Result {
        let draft = self.unread_picture();
        self.figure(draft, Aside::default(), artwork)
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

    fn figure(&mut self, mut draft: Draft, own: Aside, artwork: impl FnOnce() -> Artwork) -> Result {
        self.aside(own, |flow| {
            let aside = &flow.story.aside;
            // A logo in a margin stands on every page, and so nowhere in the text.
            if !(aside.concealed || aside.is_deleted || aside.is_margin()) {
                flow.sink.number_figure(&mut draft, artwork)?;
                draft.anchor(flow.place()).origin(aside.origin).hidden(aside.hidden);
            }
            flow.deliver(draft)
        })
    }
}
