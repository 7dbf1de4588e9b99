//! Why reading stops early.

use docmoat_protocol::{Damage, Failure, Foreign, Limit, Lock};

pub type Result<T = ()> = std::result::Result<T, Stop>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Failed(Failure),
    /// All that was asked is known or sent: the file's type, or one attachment.
    Answered,
    /// The figure that was asked for is in the sink.
    FigureFound,
    /// The supervisor has gone.
    PipeClosed,
    /// A flowing document is to be read again, with its pages worked out. Its flow catches this.
    Restart,
}

impl Stop {
    /// Whether only the part at hand is broken, so that the rest of the document is worth reading.
    pub fn is_local_damage(self) -> bool {
        let is_refused = |damage| matches!(damage, Damage::Doctype | Damage::XmlEncoding | Damage::DuplicateEntry);
        matches!(self, Self::Failed(Failure::Malformed(damage)) if !is_refused(damage))
    }
}

/// The outcome of reading a part whose loss takes no text with it. Damage gives `None`.
pub fn ignore_damage<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(stop) if stop.is_local_damage() => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

macro_rules! stop_from {
    ($($cause:ty => $failure:path),*) => {$(
        impl From<$cause> for Stop {
            fn from(cause: $cause) -> Self {
                Self::Failed($failure(cause))
            }
        }
    )*};
}

stop_from!(
    Damage => Failure::Malformed,
    Foreign => Failure::Unsupported,
    Limit => Failure::LimitExceeded,
    Lock => Failure::Encrypted
);
