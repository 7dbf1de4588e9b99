//! Text beside the main flow: notes, comments, headers, footers, boxes, charts and alternative text.

use docmoat_protocol::{Anchor, BlockKind, LimitationCode, Origin, caps};

use super::{Flow, Role, Story};
use crate::caps::NESTED_ASIDES;
use crate::style::{Surface, TextStyle};
use crate::{Draft, Result};

/// Many writers put a picture's file name where its description belongs.
const PICTURE_ENDINGS: [&str; 11] = ["png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "wmf", "emf", "svg", "eps"];

/// What an aside's blocks have in common. What it leaves unset comes from the story that it interrupts.
#[derive(Clone, Default)]
pub struct Aside {
    /// The kind of all its blocks. A table's rows then become lines of that kind.
    pub kind: Option<BlockKind>,
    pub anchor: Option<Anchor>,
    pub origin: Option<Origin>,
    pub label: Option<String>,
    pub refers_to: Option<Anchor>,
    pub hidden: bool,
    pub concealed: bool,
    /// A tracked change has removed it, and the request shows such changes.
    pub is_deleted: bool,
}

impl Aside {
    /// A box, chart or the like, which has the anchor of the place that it hangs on.
    pub fn from(origin: Origin) -> Self {
        Self { origin: Some(origin), ..Self::default() }
    }

    /// A note, comment, header or footer.
    pub fn of(kind: BlockKind, anchor: Anchor) -> Self {
        Self { kind: Some(kind), anchor: Some(anchor), ..Self::default() }
    }

    /// Content that keeps its kind, and that nobody sees if `concealed`.
    pub fn concealed_if(concealed: bool) -> Self {
        Self { concealed, ..Self::default() }
    }

    /// A picture or shape that hangs on a run in this style.
    pub fn hanging_on(style: &TextStyle, surface: Surface) -> Self {
        Self { is_deleted: style.is_deleted, ..Self::concealed_if(surface.hides(style)) }
    }

    /// As much of a name as a label can carry, since every block of the aside repeats it.
    pub fn short_label(name: &str) -> String {
        name[..name.floor_char_boundary(caps::NAME_BYTES)].to_owned()
    }

    pub(super) fn is_margin(&self) -> bool {
        matches!(self.kind, Some(BlockKind::Header | BlockKind::Footer))
    }

    pub(super) fn stamp(&self, draft: &mut Draft) {
        draft.origin(self.origin).hidden(self.hidden);
        if let Some(kind) = self.kind {
            draft.kind(kind);
        }
        if let Some(label) = &self.label {
            draft.label(label);
        }
        if let Some(place) = self.refers_to {
            draft.refers_to(place);
        }
    }
}

impl Flow<'_, '_> {
    fn enter(&mut self, mut aside: Aside) {
        let (host, is_endnote) = (&self.story.aside, matches!(aside.anchor, Some(Anchor::Endnote(_))));
        if aside.kind.is_none() {
            aside.kind = host.kind;
            aside.label = host.label.clone();
            aside.refers_to = host.refers_to;
            aside.origin = aside.origin.or(host.origin);
        }
        aside.anchor = aside.anchor.or(Some(self.place()));
        aside.hidden |= host.hidden;
        aside.concealed |= host.concealed;
        aside.is_deleted |= host.is_deleted;
        self.interrupted.push(std::mem::replace(&mut self.story, Story { aside, is_endnote, ..Story::default() }));
    }

    pub(super) fn leave(&mut self) -> Result {
        self.close_story()?;
        if let Some(host) = self.interrupted.pop() {
            self.story = host;
        }
        Ok(())
    }

    /// Writes an aside, at any point. Its blocks follow the paragraph or table that is open, or an endnote's the body.
    pub fn aside(&mut self, aside: Aside, read: impl FnOnce(&mut Self) -> Result) -> Result {
        let kind = aside.kind;
        let write = |flow: &mut Self| {
            flow.enter(aside);
            let outcome = read(flow);
            flow.leave().and(outcome)
        };
        match kind {
            Some(BlockKind::Note | BlockKind::Comment) => self.off_the_line(kind == Some(BlockKind::Note), write),
            _ => write(self),
        }
    }

    /// As [`Flow::aside`], where nothing in the format bounds how deep they lie.
    pub fn nested_aside(&mut self, aside: Aside, read: impl FnOnce(&mut Self) -> Result) -> Result {
        if self.interrupted.len() >= NESTED_ASIDES {
            return self.sink.limitation(LimitationCode::PartUnreadable);
        }
        self.aside(aside, read)
    }

    /// Whether an aside that cannot be seen is open. Runs pushed within it must be marked concealed.
    pub fn is_concealed(&self) -> bool {
        self.story.aside.concealed
    }

    /// Writes a shape's title and its description, or one of them where they are the same.
    pub fn describe(&mut self, title: &str, description: &str) -> Result {
        if title != description {
            self.alt_text(title)?;
        }
        self.alt_text(description)
    }

    /// Writes the description of a picture or shape.
    pub fn alt_text(&mut self, text: &str) -> Result {
        let ending = text.trim().rsplit_once('.').map_or("", |split| split.1);
        let is_prose = text.contains(". ") || text.contains(": ");
        let is_file_name = !is_prose && PICTURE_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending));
        if text.trim().is_empty() || is_file_name {
            return Ok(());
        }
        self.aside(Aside::from(Origin::AltText), |flow| flow.text(Role::Caption, text))
    }
}
