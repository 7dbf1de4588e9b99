//! A file within a document, as its reader takes it out.

use std::borrow::Cow;
use std::io::Read;

use docmoat_protocol::{Attachment, Damage, Failure, NameHint, Standing};

use crate::{Result, Stop, clean};

pub struct Member<'m> {
    pub about: Attachment,
    pub(crate) content: Content<'m>,
}

pub(crate) enum Content<'m> {
    Whole(Cow<'m, [u8]>),
    /// With what it means if reading fails.
    Stream(Box<dyn Read + 'm>, Failure),
    Lost(Failure),
}

impl<'m> Member<'m> {
    pub fn whole(bytes: impl Into<Cow<'m, [u8]>>) -> Self {
        let bytes = bytes.into();
        Self::of(Some(bytes.len() as u64), Content::Whole(bytes))
    }

    /// One that is unpacked as it is sent, so that no bomb fills memory. It must come to its stated `size`.
    pub fn stream(size: Option<u64>, content: impl Read + 'm, flaw: Failure) -> Self {
        Self::of(size, Content::Stream(Box::new(content), flaw))
    }

    /// One that is there, and cannot be taken out.
    pub fn lost(size: Option<u64>, failure: Failure) -> Self {
        Self::of(size, Content::Lost(failure))
    }

    /// The outcome of taking one out, so that it keeps its name whatever that is.
    pub fn or_lost(outcome: Result<Self>) -> Self {
        outcome.unwrap_or_else(|stop| {
            Self::lost(
                None,
                if let Stop::Failed(failure) = stop { failure } else { Failure::Malformed(Damage::Structure) },
            )
        })
    }

    fn of(bytes: Option<u64>, content: Content<'m>) -> Self {
        Self { about: Attachment { bytes, ..Attachment::default() }, content }
    }

    /// Gives it this name, unless it has one.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.about.name = self.about.name.or_else(|| clean::name(name.trim()));
        self
    }

    #[must_use]
    pub fn hinted(mut self, hint: NameHint) -> Self {
        self.about.hint = hint;
        self
    }

    #[must_use]
    pub fn standing(mut self, standing: Standing) -> Self {
        self.about.standing = standing;
        self
    }
}
