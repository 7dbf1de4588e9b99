//! Notes each embedded object where the document shows it. It is opened once the sections are out.

use docmoat_protocol::{Anchor, LimitationCode, Place};

use super::Sink;
use crate::Result;
use crate::member::Member;

/// How an object is found again.
pub enum Object {
    /// By what [`Objects::open`](crate::Objects::open) takes.
    Stored(String),
    /// It lies within the text that shows it, and is opened there.
    Inline(Box<Member<'static>>),
}

pub(crate) struct Shown {
    pub object: Object,
    pub place: Place,
    pub is_hidden: bool,
    pub is_concealed: bool,
}

impl Sink<'_> {
    /// Notes an object at a place in the open section, or else in `section`.
    pub(crate) fn show_object(
        &mut self,
        object: Object,
        (section, anchor): (Option<u32>, Anchor),
        is_concealed: bool,
    ) -> Result {
        let (number, section_name, is_hidden) = self.open_section_facts();
        let place = Place { section: section.unwrap_or(number), section_name, anchor };
        let Some(objects) = &mut self.objects else { return self.limitation(LimitationCode::ObjectsNotRead) };
        objects.push(Shown { object, place, is_hidden, is_concealed });
        self.limitation_if(LimitationCode::AttachmentsNotRead, !is_concealed)
    }
}
