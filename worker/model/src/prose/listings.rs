//! Paragraphs in a monospaced face. Neighbours are judged together, as a listing or as prose that only looks typed.

use docmoat_layout::typewriter::{Typed, classify};
use docmoat_protocol::BlockKind;

use super::{Flow, Role};
use crate::{Draft, Result, caps};

/// A paragraph with more of its characters than this in such a face is set in it.
const SHARE_OF_OWN_FACE: f32 = 0.6;

/// The lines that wait for their verdict.
#[derive(Default)]
pub(super) struct Lines {
    held: Vec<Draft>,
    /// The notes and boxes of those lines.
    hanging: Vec<Draft>,
    /// A style says that they are code.
    is_declared: bool,
}

impl Lines {
    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }
}

impl Flow<'_, '_> {
    /// What a paragraph is, given the face of its runs. Where that is the document's own, it marks no code.
    #[inline]
    pub fn by_face(&mut self, role: Role, draft: &mut Draft) -> Role {
        let share = draft.share_of(|style| style.code);
        if share < SHARE_OF_OWN_FACE {
            self.proportional_lead += draft.text().len() as i64;
        } else if role == Role::Text && share == 1.0 && self.story.table.is_none() {
            return Role::Typed;
        } else if matches!(role, Role::Heading(_))
            || self.is_typed_prose(classify(draft.text().lines()), draft.text().len())
        {
            draft.unmark_code();
        } else if self.story.table.is_some() {
            // It keeps its indentation in the cell.
            draft.kind(BlockKind::Code);
        }
        role
    }

    fn is_typed_prose(&mut self, verdict: Typed, bytes: usize) -> bool {
        if verdict == Typed::Prose {
            self.proportional_lead -= bytes as i64;
        }
        verdict == Typed::Prose || (verdict == Typed::Unclear && self.proportional_lead <= 0)
    }

    /// Takes a paragraph that may be a line of a listing. Any other ends the listing, and is given back.
    #[inline]
    pub(super) fn hold_line(&mut self, role: Role, draft: Draft) -> Result<Option<Draft>> {
        let (lines, is_declared) = (&self.story.lines, role == Role::Code);
        let is_line = is_declared || role == Role::Typed;
        if !lines.is_empty() {
            let is_blank = (is_line || role == Role::Text) && draft.text().trim().is_empty();
            if lines.held.len() < caps::HELD_LINES && (is_blank || (is_line && is_declared == lines.is_declared)) {
                self.story.lines.held.push(draft);
                self.story.lines.hanging.append(&mut self.story.waiting);
                return Ok(None);
            }
            self.end_listing()?;
        }
        if !is_line {
            return Ok(Some(draft));
        }
        self.story.lines = Lines { held: vec![draft], hanging: std::mem::take(&mut self.story.waiting), is_declared };
        Ok(None)
    }

    pub fn end_listing(&mut self) -> Result {
        if self.story.lines.is_empty() {
            return Ok(());
        }
        let Lines { held, hanging, is_declared } = std::mem::take(&mut self.story.lines);
        let verdict = if is_declared { Typed::Listing } else { classify(held.iter().flat_map(|it| it.text().lines())) };
        let is_prose = self.is_typed_prose(verdict, held.iter().map(|line| line.text().len()).sum());
        let mut lines = held.into_iter();
        while let Some(mut draft) = lines.next() {
            if verdict == Typed::Listing {
                lines.by_ref().for_each(|line| _ = draft.push("\n").append(&line));
                draft.kind(BlockKind::Code);
            }
            if is_prose || verdict == Typed::Listing {
                draft.unmark_code();
            }
            self.finish_block(draft)?;
        }
        self.release(hanging)
    }
}
