//! What docmoat's supervisor and worker agree on: the document model, the frames that carry it,
//! their encoding and the order in which they may come. `docs/protocol.md` gives the bytes.

mod attachment;
mod block;
mod capped;
pub mod codec;
mod document;
mod failure;
mod file_type;
mod frame;
pub mod latex;
mod limitation;
mod name_hint;
mod named;
mod order;
mod picture;
mod request;
mod scan;
mod text;

pub use attachment::{Attachment, Contents, Handover, Place, Standing};
pub use block::{Anchor, Block, BlockKind, Cell, Equation, Link, Mark, Origin, Rect, Style, TableRow, Value};
pub use document::{Document, Format, OutlineEntry, Recipients, Section, SectionKind, Status, Timestamp};
pub use failure::{Damage, Failure, Foreign, Layer, Limit, Lock, exit};
pub use file_type::FileType;
pub use frame::{Frame, ProbeOutcome, Ready};
pub use limitation::{Limitation, LimitationCode};
pub use name_hint::NameHint;
pub use order::{Order, Violation};
pub use picture::{Figure, Framing, Location, Picture};
pub use request::{Layers, Ocr, ParseLimits, ParseOptions, Probe, Request, SectionRange, Setup, Task, Trial};
pub use scan::{Exposure, PictureText, Scan};
pub use text::{find_rare, is_clean, is_clean_line, spells_script};

/// Both sides must have the same one. It changes with any change to a frame's bytes.
pub const VERSION: u32 = 2;

/// The most that a frame, and each list or string within one, may hold.
pub mod caps {
    pub const FRAME_BYTES: usize = 1 << 20;
    pub const BLOCK_TEXT_BYTES: usize = 256 << 10;
    pub const CELLS: usize = 16_384;
    pub const MARKS: usize = 4_096;
    pub const LINKS: usize = 1_024;
    pub const EQUATIONS: usize = 1_024;
    /// A formula, a stored text value, a link's target or an equation's LaTeX.
    pub const DETAIL_BYTES: usize = 32 << 10;
    /// A title, an author, a section's name or an outline entry.
    pub const NAME_BYTES: usize = 1_024;
    /// In each of a mail's three fields.
    pub const RECIPIENTS: usize = 256;
    pub const OUTLINE_ENTRIES: u32 = 5_000;
    pub const TABLE_COLUMNS: u32 = 16_384;
    pub const LEVEL: u8 = 9;
    pub const PICTURE_SIDE: u32 = 8_192;
    pub const PICTURE_PIXELS: u32 = 16 << 20;
    pub const PARSER_VERSION_BYTES: usize = 64;
}
