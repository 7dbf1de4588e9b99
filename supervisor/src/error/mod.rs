//! What a failed job reports. Every word is the supervisor's own, so an error never holds document text.

mod explain;
mod host;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::advice::{Audience, Dialect, Remedy};

#[doc(hidden)]
pub type Result<T = ()> = std::result::Result<T, Error>;

macro_rules! error_codes {
    ($($(#[$doc:meta])* $variant:ident = ($name:literal, $exit:literal, $http:literal),)*) => {
        /// Why a job failed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum ErrorCode {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl ErrorCode {
            #[doc(hidden)]
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The code as JSON gives it.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The status with which `docmoat serve` answers it.
            pub const fn http_status(self) -> u16 {
                match self { $(Self::$variant => $http,)* }
            }

            #[doc(hidden)]
            pub const fn exit_status(self) -> u8 {
                match self { $(Self::$variant => $exit,)* }
            }
        }
    };
}

error_codes! {
    /// The input could not be read or the output could not be written.
    Io = ("io", 1, 500),
    /// A fault in docmoat itself.
    Internal = ("internal", 1, 500),
    /// An option or cursor is not valid.
    BadRequest = ("bad_request", 2, 400),
    /// The server's token is missing or wrong.
    Unauthorized = ("unauthorized", 2, 401),
    /// The MCP server may not open that path.
    ForbiddenPath = ("forbidden_path", 2, 403),
    /// docmoat does not read this kind of file.
    Unsupported = ("unsupported", 3, 415),
    /// The file is damaged, or built in a way that is refused.
    Malformed = ("malformed", 3, 422),
    /// The password is missing or wrong, or the protection is of an unknown kind.
    Encrypted = ("encrypted", 3, 422),
    /// The text is not valid in the encoding that applies.
    UnknownEncoding = ("unknown_encoding", 3, 422),
    /// The document has no text anywhere.
    NoText = ("no_text", 3, 422),
    /// The section or attachment asked for does not exist.
    OutOfRange = ("out_of_range", 3, 422),
    /// The server does not hold the document that the handle names.
    UnknownDocument = ("unknown_document", 3, 404),
    /// The cursor is from other bytes, other options or another parser version.
    StaleCursor = ("stale_cursor", 3, 409),
    /// The input is over its limit.
    TooLarge = ("too_large", 4, 413),
    /// Another limit was crossed. The message names it.
    LimitExceeded = ("limit_exceeded", 4, 413),
    /// The wall clock ran out.
    Timeout = ("timeout", 4, 422),
    /// The worker used up its memory.
    OutOfMemory = ("out_of_memory", 4, 422),
    /// The worker ended abnormally.
    WorkerCrashed = ("worker_crashed", 5, 502),
    /// The worker made a forbidden system call and was killed.
    SandboxViolation = ("sandbox_violation", 5, 502),
    /// The worker broke the protocol.
    ProtocolViolation = ("protocol_violation", 5, 502),
    /// This host cannot enforce the sandbox, so nothing was parsed.
    SandboxUnavailable = ("sandbox_unavailable", 6, 503),
    /// The server could not be reached.
    Unreachable = ("unreachable", 6, 503),
    /// Every slot is taken, or the host is short of processes or descriptors. Try again.
    Busy = ("busy", 7, 429),
}

/// A failure with its next step. It is safe to log and to show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// For programs.
    pub code: ErrorCode,
    /// What went wrong.
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// What the hint was made of, if it depends on who is asking.
    #[serde(skip)]
    steps: Vec<Remedy>,
    /// Time ran out in OCR, so a cursor can lead on from there.
    #[serde(skip)]
    pub(crate) is_of_ocr_time: bool,
}

impl ErrorCode {
    #[doc(hidden)]
    pub fn is_alarm(self) -> bool {
        matches!(self, Self::SandboxViolation | Self::ProtocolViolation)
    }

    #[doc(hidden)]
    pub fn error(self, message: impl Into<String>, hint: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), hint: hint.into(), steps: Vec::new(), is_of_ocr_time: false }
    }

    /// Its hint is for the command line, until [`Error::addressed_to`] says otherwise.
    pub(crate) fn advising(self, message: impl Into<String>, steps: &[Remedy]) -> Error {
        Error { steps: steps.to_vec(), ..self.error(message, Audience::default().advise(steps)) }
    }
}

impl Error {
    pub(crate) fn addressed_to(mut self, audience: Audience) -> Self {
        if !self.steps.is_empty() {
            self.hint = audience.advise(&self.steps);
        }
        self
    }

    #[doc(hidden)]
    pub fn worded_for(self, dialect: Dialect) -> Self {
        self.addressed_to(Audience { dialect, has_ocr_models: false })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {} {}", self.code.name(), self.message, self.hint)
    }
}

impl std::error::Error for Error {}
