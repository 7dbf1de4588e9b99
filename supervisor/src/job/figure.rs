//! One worker finds a figure, and another draws it from its page or from the picture that the first hands over.

use std::num::NonZeroU32;
use std::ops::ControlFlow::Continue;

use docmoat_protocol::{Failure, Figure, Frame, Framing, NameHint, SectionRange, Task};

use super::images::Drawn;
use super::{Input, Run};
use crate::delivery::{Event, Upload};
use crate::error::{Error, ErrorCode, Result};
use crate::options::{Options, Rendering};

/// Labels on a page are too small to read at a pixel to the point.
const USUAL_ZOOM_ON_PAGE: f32 = 2.0;

impl Run<'_> {
    pub(super) fn draw_figure(&mut self, input: &Input, number: NonZeroU32, rendering: &Rendering) -> Result<Drawn> {
        let (mut figure, mut file, limits) = (None, Vec::new(), self.watch.limits);
        let (framing, kind) = (rendering.framing(limits)?, rendering.format.unwrap_or_default());
        self.stream(Task::Figure(number.get()), SectionRange::ALL, input, |event| {
            match event {
                Event::Frame(Frame::Figure(found), _) => figure = Some(*found),
                Event::Frame(Frame::Bytes(bytes), _) => file.extend(bytes),
                _ => {}
            }
            Error::unless_input_fits(file.len() as u64, limits).map(Continue)
        })?;
        let room = self.job.room_for_image();
        let (mut drawn, section) = match figure.ok_or_else(Error::internal)? {
            Figure::Area { section, bbox } => {
                let zoom = rendering.zoom.unwrap_or(USUAL_ZOOM_ON_PAGE);
                let framing = Framing { region: framing.region.or(Some(bbox)), zoom, ..framing };
                (self.draw(input, section, framing, kind, room)?, section)
            }
            Figure::File { section, crop } => {
                let picture =
                    Input { upload: Upload::new(file.into()), options: Options::default(), hint: NameHint::None };
                match self.draw(&picture, 1, Framing { crop: Some(crop), ..framing }, kind, room) {
                    Err(error) if matches!(error.code, ErrorCode::Unsupported | ErrorCode::UnknownEncoding) => {
                        return Err(Error::from_failure(Failure::FigureNotStored, limits));
                    }
                    outcome => (outcome?, section),
                }
            }
        };
        drawn.image.label = format!("figure {number}");
        drawn.image.section = section;
        Ok(drawn)
    }
}
