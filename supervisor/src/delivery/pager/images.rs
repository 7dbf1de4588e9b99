//! Adds images to a piece whose text is cut, and ends it sooner where they do not fit.

use docmoat_protocol::{Format, Limitation};

use super::{Pager, Position};
use crate::delivery::{Notes, Scope, anchors};
use crate::image::{Image, base64_bytes};
use crate::options::Images;

/// A section that is to come with an image.
#[derive(Clone)]
pub struct Subject {
    pub scope: Scope,
    pub section: u32,
}

/// How the piece stood before a section that wants an image, which may turn out not to fit.
pub(super) struct Checkpoint {
    /// That image's place among those of the piece.
    pub image: usize,
    /// How many were listed.
    pub attachments: usize,
    pub cursor: Option<String>,
    pub body_bytes: usize,
    pub notes: Notes,
    pub last: Position,
}

impl Pager<'_> {
    /// If it takes images, the document's format and the sections to draw.
    pub fn wanted_images(&self) -> Option<(Format, Vec<Subject>)> {
        if self.images == Images::Off { None } else { Some((self.walk.root.as_ref()?.format, self.pictured.clone())) }
    }

    /// How many more bytes of images, in Base64, the reply has room for.
    pub fn room_for_images(&self) -> usize {
        // Text is sent as a JSON string, which at most doubles it.
        let taken = 2 * self.body.len() + self.attached.iter().map(|image| base64_bytes(&image.data)).sum::<usize>();
        self.bounds.max_bytes.map_or(usize::MAX, |most| most.saturating_sub(taken))
    }

    /// Ends the reply, with a cursor, before the section whose image it wanted at this place. Never the first.
    pub fn end_before(&mut self, image: usize) {
        let Some(checkpoint) = self.checkpoints.drain(..).find(|checkpoint| checkpoint.image == image) else {
            return;
        };
        self.end_section(None);
        self.body.truncate(checkpoint.body_bytes);
        self.next_cursor = checkpoint.cursor;
        self.walk.notes = checkpoint.notes;
        self.last = checkpoint.last;
        self.walk.levels.listed.truncate(checkpoint.attachments);
    }

    /// Takes the image of a section, if one could be made, and what it lacks.
    pub fn attach(&mut self, Subject { scope, section }: &Subject, image: Option<Image>, limitations: &[Limitation]) {
        let placed = |image: Image| Image {
            label: anchors::holder(&scope.attachment) + &image.label,
            attachment: scope.attachment.spelled(),
            ..image
        };
        self.attached.extend(image.map(placed));
        let earlier_notes = self.checkpoints.iter_mut().map(|checkpoint| &mut checkpoint.notes);
        for notes in earlier_notes.chain([&mut self.walk.notes]) {
            limitations.iter().for_each(|limitation| notes.add(*limitation, scope, Some(*section)));
        }
    }
}
