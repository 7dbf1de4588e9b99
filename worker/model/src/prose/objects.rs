//! Embedded objects, each of which is an attachment with the anchor of the place that shows it.

use super::{Aside, Flow};
use crate::style::{Paint, Surface, TextStyle};
use crate::{Object, Result};

/// In points. Nobody finds an object to open whose frame has a shorter side.
const LEAST_SIDE: f32 = 2.0;

impl Flow<'_, '_> {
    /// Notes an object here, with the size of its frame if that is known.
    pub fn object(&mut self, object: Object, frame: Option<[f32; 2]>) -> Result {
        self.aside(Aside::default(), |flow| {
            // It is seen if a letter in its place would be.
            let (style, surface) = (TextStyle::default(), Surface::of(Paint::Unknown));
            let is_out_of_sight = flow.place_run("x", &style, surface).is_some_and(|unseen| !unseen.is_empty());
            flow.place_paragraph(&style, surface, false);
            let is_tiny = frame.is_some_and(|sides| sides.iter().any(|side| *side < LEAST_SIDE));
            let is_concealed = flow.is_concealed() || flow.story.aside.is_deleted || is_out_of_sight || is_tiny;
            flow.sink.show_object(object, (flow.outline_section, flow.place()), is_concealed)
        })
    }
}
