//! Why a worker gave up. Only codes and numbers cross, so no document text can reach a log.

use serde::{Deserialize, Serialize};

use crate::Format;
use crate::named::named_enum;

/// Exit statuses of a worker that could not send a frame.
pub mod exit {
    /// Its input was not the protocol, or a pipe closed.
    pub const BAD_INPUT: i32 = 64;
    pub const PANIC: i32 = 70;
    pub const OUT_OF_MEMORY: i32 = 71;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    /// The worker speaks this other version. It stays first, so that every version can read it.
    Version(u32),
    SandboxUnavailable {
        layer: Layer,
        errno: i32,
    },
    Unsupported(Foreign),
    Malformed(Damage),
    Encrypted(Lock),
    /// The text is not valid in the encoding that applies.
    UnknownEncoding,
    /// The request names an encoding that does not exist.
    UnknownEncodingLabel,
    /// The first section asked for is past the last of these.
    OutOfRange {
        section_count: u32,
    },
    LimitExceeded(Limit),
    /// The attachment asked for is past the last of these.
    NoSuchAttachment {
        attachment_count: u32,
    },
    /// A document of this format has no pages that can be drawn.
    NotDrawable(Format),
    /// The region asked for lies outside a page or picture of this size.
    RegionOutside {
        width: u32,
        height: u32,
    },
    /// The OCR models do not load or do not run.
    UnusableModels,
    /// The figure asked for is past the last of these.
    NoSuchFigure {
        figure_count: u32,
    },
    /// The figure is a chart or drawing, or a picture that the file does not hold.
    FigureNotStored,
}

named_enum! {
    /// A step of the lock-down.
    Layer {
        Descriptors = "closing descriptors",
        NoNewPrivileges = "no_new_privs",
        Privileges = "dropping privileges",
        ParentDeath = "the parent-death signal",
        Landlock = "Landlock",
        Rlimits = "resource limits",
        Seccomp = "seccomp",
    }
}

named_enum! {
    /// A kind of file that is recognised and not read.
    Foreign {
        Binary = "binary data of no known format",
        Archive = "an archive of a rarer kind",
        Executable = "an executable program",
        Media = "sound or video",
        Picture = "a picture in a rare format or encoding",
        Avif = "an AVIF picture",
        Database = "a database",
        Font = "a font",
        PostScript = "a PostScript file",
        Djvu = "a DjVu document",
        Xps = "an XPS document",
        Iwork = "an Apple Pages, Numbers or Keynote document",
        Visio = "a Visio drawing",
        Publisher = "a Publisher document",
        OneNote = "a OneNote notebook",
        WordPerfect = "a WordPerfect document",
        OldWord = "a document from Word 95 or earlier",
        OldExcel = "a workbook from Excel 4 or earlier",
        OldPowerPoint = "a presentation from PowerPoint 95 or earlier",
        OtherOle = "an OLE compound file of another kind",
        OtherOpenDocument = "an OpenDocument file of another kind",
        OtherOfficePackage = "an Office package of another kind",
        OfficeOwnerFile = "the lock file that Office keeps beside an open document",
        AppleDouble = "the metadata file that macOS keeps beside a document",
        Frameset = "a web page that only frames other files",
    }
}

named_enum! {
    /// How a file is broken.
    Damage {
        Truncated = "it ends too early",
        Container = "its container is damaged",
        DuplicateEntry = "its archive has two entries with one name",
        MissingPart = "a part that it needs is missing",
        Xml = "its XML is not well formed",
        Doctype = "its XML declares a DTD or entities",
        XmlEncoding = "its XML is in an unsupported encoding",
        Structure = "its structure is damaged",
        PageTree = "its page tree is cyclic or has no pages",
        Compression = "its compressed data is damaged",
        Quoting = "a quoted value is never closed",
        Overlap = "entries of its archive overlap",
    }
}

named_enum! {
    /// Why an encrypted file stays shut.
    Lock {
        PasswordNeeded = "it needs a password",
        WrongPassword = "the password is wrong",
        /// Certificates, rights management, DRM or an unknown cipher.
        UnsupportedScheme = "it uses a kind of protection that docmoat cannot open",
        ZipEntry = "its ZIP entries are encrypted",
    }
}

named_enum! {
    /// A limit that the worker enforces, by its flag.
    Limit {
        Sections = "max-sections",
        Entries = "max-entries",
        Expansion = "max-expansion",
        Depth = "max-depth",
        Pixels = "max-pixels",
        Input = "max-input",
    }
}
