//! What the supervisor sends: a [`Setup`], then a [`Request`], then the document's bytes and OCR's.

use serde::{Deserialize, Serialize};

use crate::named::named_enum;
use crate::{Exposure, Framing, Handover, NameHint};

/// How the worker is to lock itself down. Nothing in it depends on the document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub version: u32,
    pub memory_bytes: u64,
    pub cpu_seconds: u64,
    pub allow_no_landlock: bool,
    /// Locks the worker with the list of system calls that OCR needs. No other worker does OCR.
    pub for_ocr: bool,
    /// Makes the worker try one forbidden thing and exit. It then takes no request and no document.
    pub trial: Option<Trial>,
}

/// One try at escaping, for `docmoat check`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    pub probe: Probe,
    pub layers: Layers,
}

named_enum! {
    Probe {
        OpenFile = "open a file",
        CreateFile = "create a file",
        Socket = "make a socket",
        Fork = "fork",
        Exec = "run a program",
        MapExecutable = "map executable memory",
        Signal = "signal another process",
        Memory = "outrun memory",
        Time = "outrun time",
    }
}

named_enum! {
    /// Which of the two kernel filters a trial runs under, so that neither hides the other's absence.
    Layers {
        Both = "all layers",
        LandlockAlone = "Landlock alone",
        SeccompAlone = "seccomp alone",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    Read,
    /// As `Read`, with the outline and without blocks.
    Info,
    /// The handover alone, with no sections.
    Attachments,
    /// A picture of the one section that is asked for.
    Render(Framing),
    /// Only what the file is. The bytes may be the two ends of a longer file.
    Identify,
    /// What it takes to draw the figure of this number.
    Figure(u32),
    /// As `Read`, for a picture that a document shows so.
    Scan(Exposure),
}

/// Sections `first` to `last`, counted from 1. `last` may lie past the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SectionRange {
    pub first: u32,
    pub last: u32,
}

impl SectionRange {
    pub const ALL: Self = Self { first: 1, last: u32::MAX };
}

/// Which pages and pictures are read by OCR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ocr {
    #[default]
    Off,
    /// Pictures, and pages that are scanned or undecodable.
    Auto,
    Force,
}

/// Everything but the password that can change what a document reads as.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParseOptions {
    pub include_concealed: bool,
    pub show_revisions: bool,
    /// A WHATWG encoding label.
    pub encoding: Option<String>,
    pub delimiter: Option<u8>,
    pub name_hint: NameHint,
    pub include_location: bool,
    pub ocr: Ocr,
    pub main_only: bool,
}

/// The limits that only a parser can apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParseLimits {
    pub sections: u32,
    pub entries: u32,
    pub expansion_bytes: u64,
    pub depth: u32,
    pub pixels: u64,
    pub attachment_bytes: u64,
}

/// Has no `Debug`, because it holds the password.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub task: Task,
    pub sections: SectionRange,
    /// How many figures the sections before these have, if a cursor says so. Otherwise the worker counts them.
    pub figures_before: Option<u32>,
    /// Only with sections that reach the end.
    pub handover: Option<Handover>,
    pub options: ParseOptions,
    pub limits: ParseLimits,
    pub password: Option<String>,
    /// This many bytes follow the frame, unframed.
    pub document_bytes: u64,
    /// And then these: OCR's detection model, and each recognition model with its settings. None without OCR.
    pub model_bytes: Vec<u64>,
}
