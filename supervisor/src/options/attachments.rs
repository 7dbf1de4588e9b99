//! What a caller may ask of the files within a document.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use crate::caps::DEEPEST_NESTING;
use crate::error::{Error, ErrorCode};

/// What to do with the members of an archive, a mail's attachments, embedded objects and the like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Attachments {
    /// Read each after the document, in a worker of its own
    #[default]
    Read,
    /// Only name them
    List,
}

/// An attachment's place among the others. Parse it from `2`, or from `2.1` for the first within that.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttachmentNumber(pub(crate) Vec<u32>);

impl AttachmentNumber {
    #[doc(hidden)]
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let steps: Option<Vec<u32>> =
            text.trim().split('.').map(|step| step.parse().ok().map(NonZeroU32::get)).collect();
        let steps = steps.filter(|steps| steps.len() <= DEEPEST_NESTING as usize);
        steps.map(Self).ok_or("expected a number from 1 up, or several with dots between, as in 2.1")
    }

    /// That of an attachment within this one.
    pub(crate) fn then(&self, step: u32) -> Self {
        Self(self.0.iter().copied().chain([step]).collect())
    }

    /// How many holders it has.
    #[doc(hidden)]
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// As JSON gives it. The document itself has none.
    pub(crate) fn spelled(&self) -> Option<String> {
        (self.depth() > 0).then(|| self.to_string())
    }
}

impl fmt::Display for AttachmentNumber {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(index, step)| write!(out, "{}{step}", if index > 0 { "." } else { "" }))
    }
}

impl FromStr for AttachmentNumber {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text).map_err(|_| {
            ErrorCode::BadRequest.error("The attachment's number is not valid.", "Give it as it is listed: 2, or 2.1.")
        })
    }
}
