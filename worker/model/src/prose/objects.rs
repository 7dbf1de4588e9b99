//! Embedded objects, each of which is an attachment with the anchor of the place that shows it.

use super::{Aside, Flow};
use crate::{Object, Result};

/// In points. Nobody finds an object to open whose frame has a shorter side.
const LEAST_SIDE: f32 = 2.0;

impl Flow<'_, '_> {
    /// Notes an object here, with the size of its frame if that is known.
    pub fn object(&mut self, object: Object, frame: Option<[f32; 2]>) -> Result {
        self.aside(Aside::default(), |flow| {
            let is_out_of_sight = flow.is_out_of_sight();
            let is_tiny = frame.is_some_and(|sides| sides.iter().any(|side| *side < LEAST_SIDE));
            let is_concealed = flow.is_concealed() || flow.story.aside.is_deleted || is_out_of_sight || is_tiny;
            flow.sink.show_object(object, (flow.outline_section, flow.place()), is_concealed)
        })
    }
}
