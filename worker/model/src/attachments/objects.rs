//! Opens the embedded objects that the sections showed, and then those that nothing shows.

use rustc_hash::FxHashSet;

use super::Outbox;
use crate::member::Member;
use crate::sink::{Object, Shown};
use crate::{Result, Stop, panics};

/// The objects that a file stores.
pub trait Objects {
    /// Those in the usual place, whether or not anything shows them.
    fn stored(&self) -> Vec<String> {
        Vec::new()
    }

    /// Fails as unsupported for one that only its own program can open.
    fn open(&self, key: &str) -> Result<Member<'static>>;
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
