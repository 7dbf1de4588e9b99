//! Has a worker draw one section. Each image gets a worker of its own, so a page that cannot be drawn costs no other.

use std::io::Write;
use std::num::NonZeroU32;
use std::ops::ControlFlow::Continue;

use docmoat_protocol::{Document, Failure, Frame, Framing, Limitation, LimitationCode, SectionRange, Task};

use super::{Input, Run};
use crate::caps::LARGEST_ATTACHED_BYTES;
use crate::delivery::{Circumstances, Event, Notes, Pager, Scope, Summary, noun};
use crate::error::{Error, ErrorCode, Result};
use crate::image::{Image, base64_bytes, encode};
use crate::options::{AttachmentNumber, ImageFormat, Region, Rendering, attached_framing};
use crate::reading::{Delivered, Extracted};

pub(super) struct Drawn {
    document: Document,
    pub image: Image,
    limitations: Vec<Limitation>,
}

impl Run<'_> {
    pub(super) fn render(&mut self, input: &Input, rendering: &Rendering, out: &mut dyn Write) -> Result<Summary> {
        let Drawn { document, image, limitations } = match rendering.figure {
            Some(figure) => self.draw_figure(input, figure, rendering)?,
            None => {
                let (page, framing) =
                    (rendering.page.map_or(1, NonZeroU32::get), rendering.framing(self.watch.limits)?);
                self.draw(input, page, framing, rendering.format.unwrap_or_default(), self.job.room_for_image())?
            }
        };
        let number = image.section;
        out.write_all(&image.data).map_err(Error::cannot_write)?;
        let mut notes = Notes::default();
        limitations.into_iter().for_each(|limitation| notes.add(limitation, &Scope::default(), Some(number)));
        Ok(Summary {
            document,
            shown: (number, number),
            is_narrow: false,
            attachments: Vec::new(),
            notes: notes.to_vec(Circumstances { audience: self.audience(), ..Circumstances::default() }),
            extracted: if notes.has_loss { Extracted::Partial } else { Extracted::Unknown },
            delivered: Delivered { from: None, to: None, complete: false },
            next_cursor: None,
            images: Vec::new(),
        })
    }

    /// Draws the sections that `pager` wants images of. The text stands without them, so a failure is only noted,
    /// unless the request was for a region.
    pub(super) fn illustrate(&mut self, input: &Input, region: Option<Region>, pager: &mut Pager) -> Result {
        let Some((format, wanted)) = pager.wanted_images() else { return Ok(()) };
        if region.is_some() && !format.is_drawable() {
            return Err(Error::from_failure(Failure::NotDrawable(format), self.watch.limits));
        }
        let is_of_image =
            |it: &Limitation| matches!(it.code, LimitationCode::FontNotDrawn | LimitationCode::PartNotDrawn);
        let not_attached = [Limitation { code: LimitationCode::ImageNotAttached, detail: 0 }];
        // The size of the image before. A document's pages are much alike, so this saves drawing one in vain.
        let (mut expected_bytes, mut source) = (0, (AttachmentNumber::default(), Ok(input.clone())));
        for (index, subject) in wanted.iter().enumerate() {
            let room = pager.room_for_images();
            if expected_bytes > room {
                pager.end_before(index);
                break;
            }
            // Only the first image gives up quality for room, since the others can wait for the next reply.
            let largest = if index == 0 { room.min(LARGEST_ATTACHED_BYTES) } else { LARGEST_ATTACHED_BYTES };
            let drawn = if self.clock.now() < self.watch.deadline {
                if source.0 != subject.scope.attachment {
                    source = (subject.scope.attachment.clone(), self.select(input, &subject.scope.attachment.0));
                }
                let framing = attached_framing(subject.scope.section_kind, region, self.watch.limits);
                source.1.clone().and_then(|own| self.draw(&own, subject.section, framing, ImageFormat::Jpeg, largest))
            } else {
                Err(Error::timeout(self.watch.limits))
            };
            match drawn {
                Ok(Drawn { image, .. }) if index > 0 && base64_bytes(&image.data) > room => {
                    pager.end_before(index);
                    break;
                }
                Ok(Drawn { image, mut limitations, .. }) => {
                    expected_bytes = base64_bytes(&image.data);
                    limitations.retain(is_of_image);
                    pager.attach(subject, Some(image), &limitations);
                }
                Err(error) if region.is_some() || error.code == ErrorCode::Io => return Err(error),
                // A sign of an attack must reach the audit log, and the caller too unless an attachment gave it.
                Err(error) if error.code.is_alarm() && subject.scope.attachment.depth() == 0 => return Err(error),
                Err(error) if error.code.is_alarm() => {
                    self.record.add_attachment_error(error.code);
                    pager.attach(subject, None, &not_attached);
                }
                Err(_) => pager.attach(subject, None, &not_attached),
            }
        }
        Ok(())
    }

    pub(super) fn draw(
        &mut self,
        input: &Input,
        number: u32,
        framing: Framing,
        kind: ImageFormat,
        room: usize,
    ) -> Result<Drawn> {
        let (mut document, mut picture, mut pixels, mut limitations) = (None, None, Vec::new(), Vec::new());
        self.stream(Task::Render(framing), SectionRange { first: number, last: number }, input, |event| {
            match event {
                Event::Frame(Frame::Document(it), _) => document = Some(it.clone()),
                Event::Frame(Frame::Limitation(it), _) => limitations.push(*it),
                Event::Frame(Frame::Picture(it), _) => {
                    pixels.reserve_exact(it.width as usize * it.height as usize * if it.is_gray { 1 } else { 3 });
                    picture = Some(*it);
                }
                Event::Frame(Frame::Bytes(bytes), _) => pixels.extend(bytes),
                _ => {}
            }
            Ok(Continue(()))
        })?;
        let (document, picture) = document.zip(picture).ok_or_else(Error::internal)?;
        let image = Image {
            label: format!("{} {number}", noun(document.format.section_kind())),
            section: number,
            attachment: None,
            media_type: kind.media_type().into(),
            width: picture.width,
            height: picture.height,
            data: encode(picture, &pixels, kind, room)?,
        };
        Ok(Drawn { document, image, limitations })
    }
}
