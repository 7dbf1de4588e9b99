//! Files within a file. A worker only hands them over, and the supervisor numbers them as they come.

use serde::{Deserialize, Serialize};

use crate::order::is_name;
use crate::{Anchor, NameHint};

/// Which attachments a request asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handover {
    /// From 1.
    pub first: u32,
    pub contents: Contents,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Contents {
    /// Each from the first on, without its bytes.
    Names,
    /// Each from the first on, with its bytes unless it is inline.
    Files,
    /// The first alone, with its bytes.
    One,
}

/// Comes before an attachment's bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: Option<String>,
    /// What its holder says that it is, which counts before the name.
    pub hint: NameHint,
    /// The size that its holder states.
    pub bytes: Option<u64>,
    pub place: Option<Place>,
    /// Its place is folded away by the author.
    pub hidden: bool,
    pub standing: Standing,
}

/// Where a document shows an attachment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub section: u32,
    /// A reply that starts among the attachments has had no frame that names the section.
    pub section_name: Option<String>,
    pub anchor: Anchor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    /// A person can open it.
    #[default]
    Attached,
    /// The document's own sections stand for it, as for a picture in a mail's body.
    Inline,
    /// A person cannot reach it. These come last, so that no option changes a number.
    Concealed,
}

impl Attachment {
    pub(crate) fn is_valid(&self, section_count: u32) -> bool {
        let is_place = |place: &Place| {
            (1..=section_count).contains(&place.section)
                && place.anchor.is_valid()
                && place.section_name.as_deref().is_none_or(is_name)
        };
        self.name.as_deref().is_none_or(is_name) && self.place.as_ref().is_none_or(is_place)
    }
}

impl Handover {
    /// Whether an attachment of this standing comes with its bytes.
    pub fn takes_bytes(self, standing: Standing) -> bool {
        self.contents == Contents::One || self.contents == Contents::Files && standing != Standing::Inline
    }
}
