//! Figures are numbered through the whole document, whichever sections are read.

use docmoat_layout::geometry::Bounds;
use docmoat_protocol::{BlockKind, Rect, Task};
use memchr::memmem;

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

    /// A picture without so many points at its top, right, bottom and left, at the size that its file gives it.
    pub fn trimmed(file: Option<Vec<u8>>, [top, right, bottom, left]: [f32; 4]) -> Self {
        let crop = file.as_deref().and_then(natural_size).map(|[width, height]| Bounds {
            left: left / width,
            top: top / height,
            right: 1.0 - right / width,
            bottom: 1.0 - bottom / height,
        });
        match (file, crop.filter(|crop| crop.left < crop.right && crop.top < crop.bottom)) {
            (Some(file), Some(crop)) => Self::File(file, crop),
            (file, _) => Self::whole(file),
        }
    }

    /// `crop` as far as it lies on the picture.
    pub(crate) fn shown_part(crop: Bounds) -> Rect {
        let share = |edge: f32| if edge.is_nan() { 0.0 } else { edge.clamp(0.0, 1.0) };
        let [left, top, right, bottom] = [crop.left, crop.top, crop.right, crop.bottom].map(share);
        Rect { x: left.min(right), y: top.min(bottom), width: (right - left).abs(), height: (bottom - top).abs() }
    }
}

/// In points, by the density that a PNG or a JFIF file states.
fn natural_size(file: &[u8]) -> Option<[f32; 2]> {
    const USUAL_DPI: f32 = 96.0;
    let stated = match file {
        [0xFF, 0xD8, 0xFF, 0xE0, _, _, b'J', b'F', b'I', b'F', 0, _, _, unit @ (1 | 2), high, low, ..] => {
            Some(f32::from(u16::from_be_bytes([*high, *low])) * if *unit == 1 { 1.0 } else { 2.54 })
        }
        [0x89, b'P', b'N', b'G', ..] => {
            memmem::find(file, b"\0\0\0\x09pHYs").and_then(|at| match file.get(at + 8..at + 17)? {
                &[a, b, c, d, .., 1] => Some(u32::from_be_bytes([a, b, c, d]) as f32 * 0.0254),
                _ => None,
            })
        }
        _ => None,
    };
    let (pixels, dpi) = (imagesize::blob_size(file).ok()?, stated.filter(|dpi| *dpi > 0.0).unwrap_or(USUAL_DPI));
    Some([pixels.width, pixels.height].map(|side| side as f32 * 72.0 / dpi))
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
