//! A presentation's pictures. Their stream is read when a text first touches one.

use std::cell::OnceCell;

use docmoat_model::container::Ole;
use docmoat_model::scene::{Gallery, Picture};
use docmoat_vision::picture::thumbnail;

use crate::art::{Record, blip};

const DRAWING_GROUP: u16 = 0x040B;
const DRAWINGS: u16 = 0xF000;
const STORE: u16 = 0xF001;

pub struct Pictures<'a> {
    ole: &'a Ole<'a>,
    entries: Vec<Record<'a>>,
    stream: OnceCell<Vec<u8>>,
    gallery: Gallery,
}

impl<'a> Pictures<'a> {
    pub fn new(document: Record<'a>, ole: &'a Ole<'a>) -> Self {
        let store = [DRAWING_GROUP, DRAWINGS, STORE].into_iter().try_fold(document, Record::child);
        Self {
            ole,
            entries: store.unwrap_or_default().children().collect(),
            stream: OnceCell::new(),
            gallery: Gallery::default(),
        }
    }

    pub fn get(&self, number: u32) -> Picture<'_> {
        self.gallery.picture(number.to_string(), move |_| thumbnail(self.file(number)?, self.ole.job))
    }

    pub fn file(&self, number: u32) -> Option<&[u8]> {
        let entry = *self.entries.get(number.checked_sub(1)? as usize)?;
        blip(entry, self.stream.get_or_init(|| self.ole.job.peek(|| self.ole.read("Pictures")).unwrap_or_default()))
    }
}
