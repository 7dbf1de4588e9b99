//! Embedded objects. A reader notes each where the document shows it, and opens it once the sections are out.

use docmoat_protocol::{Anchor, LimitationCode, Place};
use rustc_hash::FxHashSet;

use super::{Member, Outbox};
use crate::sink::Sink;
use crate::{Result, Stop, panics};

/// How an object is found again.
pub enum Object {
    /// By what [`Objects::open`] takes.
    Stored(String),
    /// It lies within the text that shows it, and is opened there.
    Inline(Box<Member<'static>>),
}

/// The objects that a file stores.
pub trait Objects {
    /// Those in the usual place, whether or not anything shows them.
    fn stored(&self) -> Vec<String> {
        Vec::new()
    }

    /// Fails as unsupported for one that only its own program can open.
    fn open(&self, key: &str) -> Result<Member<'static>>;
}

pub(crate) struct Shown {
    object: Object,
    place: Place,
    is_hidden: bool,
    is_concealed: bool,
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

impl Outbox<'_, '_> {
    /// Offers each object once, at the first place that shows it, and then those that nothing shows.
    pub(crate) fn offer_objects(&mut self, all: Vec<Shown>, objects: &dyn Objects) -> Result {
        let mut offered = FxHashSet::default();
        let mut is_new =
            |object: &Object| !matches!(object, Object::Stored(key) if !offered.insert(key.to_lowercase()));
        let open = |object| match object {
            Object::Stored(key) => objects.open(&key),
            Object::Inline(member) => Ok(*member),
        };
        let (concealed, shown): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.is_concealed);
        for Shown { object, place, is_hidden, .. } in shown {
            if is_new(&object) {
                self.offer_about(|| open(object), |about| (about.place, about.hidden) = (Some(place), is_hidden))?;
            }
        }
        let unshown = concealed.into_iter().map(|it| it.object).chain(objects.stored().into_iter().map(Object::Stored));
        for object in unshown.filter(is_new) {
            // Equations, charts and the data of add-ins are stored alike, and hide no document.
            match self.job().peek(|| panics::contain(|| open(object))) {
                Some(Ok(member)) => self.offer_concealed(|| Ok(member))?,
                Some(Err(Stop::Failed(_))) | None => {}
                Some(Err(stop)) => return Err(stop),
            }
        }
        Ok(())
    }
}
