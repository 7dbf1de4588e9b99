//! Figures are numbered through the whole document, whichever sections are read.

use docmoat_layout::geometry::Bounds;
use docmoat_protocol::{BlockKind, Rect, Task};

use super::{Draft, Sink};
use crate::stop::{Result, Stop};

/// What a figure can be drawn from.
pub enum Artwork {
    /// A picture file, and the part of it that is shown, where the whole is the unit square.
    File(Vec<u8>, Bounds),
    /// A part of the page.
    Area(Rect),
    /// Only the program that made it could draw it, or it is not in the file.
    Absent,
}

impl Artwork {
    /// A picture that is not cropped, if the file has it.
    pub fn whole(file: Option<Vec<u8>>) -> Self {
        file.map_or(Self::Absent, |file| Self::File(file, Bounds::of_size([1.0; 2])))
    }

    /// `crop` as far as it lies on the picture.
    pub(crate) fn shown_part(crop: Bounds) -> Rect {
        let share = |edge: f32| if edge.is_nan() { 0.0 } else { edge.clamp(0.0, 1.0) };
        let [left, top, right, bottom] = [crop.left, crop.top, crop.right, crop.bottom].map(share);
        Rect { x: left.min(right), y: top.min(bottom), width: (right - left).abs(), height: (bottom - top).abs() }
    }
}

#[derive(Default)]
pub(crate) struct Figures {
    /// In the sections that come before those of the request, once that is known.
    pub before: Option<u32>,
    /// Since then.
    pub count: u32,
    /// The one that the request asks for, with its section.
    pub found: Option<(u32, Artwork)>,
}

impl Sink<'_> {
    /// Makes `draft` the next figure. It must be one that a person sees, so that no option changes the numbers.
    pub fn number_figure(&mut self, draft: &mut Draft, artwork: impl FnOnce() -> Artwork) -> Result {
        self.figures.count = self.figures.count.saturating_add(1);
        draft.kind(BlockKind::Figure).block.figure = Some(self.figures.count);
        if self.job.task != Task::Figure(self.figures.count) {
            return Ok(());
        }
        self.figures.found = Some((self.open.as_ref().map_or(1, |open| open.number), artwork()));
        Err(Stop::FigureFound)
    }

    pub(crate) fn awaits_earlier_figures(&self) -> bool {
        self.figures.before.is_none() && !self.held.is_empty()
    }
}
