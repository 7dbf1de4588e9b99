//! The passes over a document, and the blocks that wait in case a later shape touches them.

use std::collections::VecDeque;

use super::composer::compose;
use super::galley::{Break, Galley, Layers};
use super::verdicts::Verdicts;
use crate::prose::Flow;
use crate::{Draft, Result, Sink, Stop, caps};

/// Letters times the square of their size. This much takes up over two pages.
const HELD_INK: f64 = 2e6;
/// What the line of a block takes up, however short it is.
const BLOCK_INK: f64 = 4e3;

pub(in crate::prose) struct Pass(pub(super) Stage);

pub(super) enum Stage {
    /// The format has no pages.
    Unpaged,
    /// Within a document that has pages, but not on them.
    Apart,
    First {
        is_in_doubt: bool,
    },
    Survey(Box<Galley>),
    Last(Verdicts),
}

impl Pass {
    pub const UNPAGED: Self = Self(Stage::Unpaged);
}

pub(in crate::prose) enum Posted {
    Block(Draft),
    /// An entry of the outline, with its level.
    Heading(u8, Draft),
}

#[derive(Default)]
pub(in crate::prose) struct Held {
    is_holding: bool,
    /// Each with the ink before its end.
    queue: VecDeque<(f64, Posted)>,
    pub(super) ink: f64,
    released: usize,
    /// How many an earlier pass has sent.
    to_skip: usize,
}

impl Flow<'_, '_> {
    /// Writes a document that has pages. `write` may be called three times, and must do the same each time.
    pub fn paged(&mut self, layers: &Layers, mut write: impl FnMut(&mut Flow) -> Result) -> Result {
        let is_untouched = self.paragraphs == 0 && self.all_tables == 0 && self.interrupted.is_empty();
        if matches!(self.pass.0, Stage::Unpaged) && is_untouched && self.write_if_plain(&mut write)? {
            return Ok(());
        }
        let (job, mut nowhere) = (self.sink.job, std::io::sink());
        let mut sink = Sink::new(&mut nowhere, job);
        let mut survey = Flow { pass: Pass(Stage::Survey(Box::default())), ..Flow::new(&mut sink, self.fixed_anchor) };
        // The last pass stops where this one does, and says why.
        _ = job.peek(|| write(&mut survey));
        let verdicts = match survey.pass.0 {
            Stage::Survey(galley) => compose(*galley, &layers.0.take()),
            _ => Verdicts::default(),
        };
        self.in_stage(Stage::Last(verdicts), write)
    }

    /// Writes content that is in another format, and that is not placed on this document's pages.
    pub fn apart(&mut self, write: impl FnOnce(&mut Flow) -> Result) -> Result {
        self.page_break(Break::Unmeasured);
        if self.galley().is_some() { Ok(()) } else { self.in_stage(Stage::Apart, write) }
    }

    fn in_stage(&mut self, stage: Stage, write: impl FnOnce(&mut Flow) -> Result) -> Result {
        let (outer, ground) = (std::mem::replace(&mut self.pass.0, stage), self.ground);
        let outcome = write(self);
        self.pass.0 = outer;
        self.ground = ground;
        outcome
    }

    /// Gives `false`, with the flow as it was, if some text is in doubt.
    fn write_if_plain(&mut self, write: &mut impl FnMut(&mut Flow) -> Result) -> Result<bool> {
        let (job, figures) = (self.sink.job, self.sink.figures.count);
        let objects = self.sink.objects.as_ref().map_or(0, Vec::len);
        self.pass.0 = Stage::First { is_in_doubt: false };
        self.held.is_holding = true;
        let (outcome, expansion_left) = job.peek(|| (write(self), job.expansion_left()));
        let stage = std::mem::replace(&mut self.pass.0, Stage::Unpaged);
        let Held { queue, released, .. } = std::mem::take(&mut self.held);
        if matches!(stage, Stage::First { is_in_doubt: true }) {
            self.rewind();
            self.sink.figures.count = figures;
            self.sink.objects.iter_mut().for_each(|shown| shown.truncate(objects));
            self.held.to_skip = released;
            return Ok(false);
        }
        job.expand(job.expansion_left() - expansion_left)?;
        queue.into_iter().try_for_each(|(_, posted)| self.send(posted))?;
        outcome.map(|()| true)
    }

    /// Has the document surveyed, for text whose look or place alone does not tell whether it can be seen.
    #[inline]
    pub fn doubt_if(&mut self, holds: bool) {
        if let Stage::First { is_in_doubt } = &mut self.pass.0 {
            *is_in_doubt |= holds;
        }
    }

    #[inline]
    pub(in crate::prose) fn post(&mut self, posted: Posted) -> Result {
        self.doubt_if(self.held.queue.len() > caps::HELD_BLOCKS);
        match self.pass.0 {
            Stage::First { is_in_doubt: true } => return Err(Stop::Restart),
            Stage::Survey(_) => self.discard(posted),
            _ if self.held.to_skip > 0 => {
                self.held.to_skip -= 1;
                self.discard(posted);
            }
            _ if self.held.is_holding => return self.hold(posted),
            _ => return self.send(posted),
        }
        Ok(())
    }

    fn discard(&mut self, posted: Posted) {
        self.sink.withheld = 0;
        if let Posted::Block(draft) = posted {
            self.spare.push(draft);
        }
    }

    #[inline]
    fn hold(&mut self, posted: Posted) -> Result {
        let takes_room = matches!(&posted, Posted::Block(draft) if !draft.text().is_empty());
        if takes_room && self.interrupted.is_empty() {
            self.held.ink += BLOCK_INK;
        }
        self.held.queue.push_back((self.held.ink, posted));
        let far_behind = self.held.ink - HELD_INK;
        while let Some((_, oldest)) = self.held.queue.pop_front_if(|(ink, _)| *ink < far_behind) {
            self.held.released += 1;
            self.send(oldest)?;
        }
        Ok(())
    }
}
