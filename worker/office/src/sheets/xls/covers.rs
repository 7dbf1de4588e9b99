//! The shapes and pictures that lie over a sheet's cells.

use docmoat_model::container::Bytes;
use docmoat_model::grid::Layout;
use docmoat_model::scene::{Fill, Picture};
use docmoat_model::style::Rgb;
use docmoat_vision::picture::thumbnail;

use super::Workbook;
use super::objects::{DRAWING, OBJECT};
use super::records::{Records, Substream};
use super::shape::SheetShape;
use crate::art::{Inks, Record, blip};
use crate::sheets::styles::Colour;

const DRAWING_GROUP: u16 = 0x00EB;
const STORE: u16 = 0xF001;
const WINDOW_TEXT: u8 = 64;
const WINDOW: u8 = 65;

/// Whether an object of this kind is a drawn shape or a picture, and no chart, control or note.
pub fn is_drawn(kind: u16) -> bool {
    matches!(kind, 0x01..=0x04 | 0x06 | 0x08 | 0x09 | 0x1E)
}

impl Workbook<'_> {
    pub(super) fn cover<'a>(&'a self, records: Records, layout: &mut Layout<'a>) {
        let mut next = SheetShape::default();
        for record in records {
            if record.kind == DRAWING {
                next.read(Bytes(&record.joined()));
            } else if record.kind == OBJECT {
                let (shape, mut content) = (std::mem::take(&mut next), record.content);
                if let Some(place) = shape.place(&layout.geometry) {
                    layout.float(place);
                    if !shape.is_hidden && content.skip(4).and_then(Bytes::u16).is_some_and(is_drawn) {
                        let layers = shape.look.layers(Some(shape.look.placement(place)), &self);
                        layers.into_iter().for_each(|layer| layout.covers.add(layer));
                    }
                }
                next.read(Bytes(&record.continuations().collect::<Vec<_>>().concat()));
            }
        }
    }
}

impl<'a> Inks<'a> for &'a Workbook<'_> {
    fn indexed(&self, index: u8) -> Option<Rgb> {
        match index {
            WINDOW_TEXT => Some(Rgb::BLACK),
            WINDOW => Some(Rgb::WHITE),
            _ => self.globals.styles.palette.resolve(Colour::Indexed(index.into(), 0.0)),
        }
    }

    fn picture(&self, number: u32) -> Option<Picture<'a>> {
        let workbook = *self;
        Some(workbook.gallery.picture(number.to_string(), move |_| thumbnail(&workbook.file(number)?, workbook.job)))
    }

    fn file(&self, number: u32) -> Option<Vec<u8>> {
        let group = self.drawing_group.get_or_init(|| {
            let own = Substream::at(self.stream).into_iter().flat_map(|own| own.records);
            own.filter(|record| record.kind == DRAWING_GROUP).map(|record| record.joined()).collect::<Vec<_>>().concat()
        });
        let entry = Record::at(group, 0)?.child(STORE)?.children().nth(number.checked_sub(1)? as usize)?;
        blip(entry, &[]).map(<[u8]>::to_vec)
    }

    fn background(&self) -> Fill<'a> {
        Fill::Unknown
    }
}
