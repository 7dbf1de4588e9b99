//! Pictures within a document, which a worker hands over so that another can read them by OCR.

use serde::{Deserialize, Serialize};

use crate::{Anchor, Block, BlockKind, Origin, Rect};

/// Comes after a figure, and before its picture file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scan {
    pub anchor: Anchor,
    pub hidden: bool,
    pub exposure: Exposure,
    pub bytes: u32,
}

/// How much of a picture its document shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exposure {
    /// In shares of the width and height.
    pub crop: Rect,
    /// Of that part, in points, where it is known.
    pub size: Option<[f32; 2]>,
    /// That part as a grid, in rows from the top. A bit is set, from the left, for a cell that is wholly out of sight.
    pub covered: [u16; Self::CELLS],
    /// The gray of what shows through where it is transparent.
    pub backdrop: u8,
}

impl Exposure {
    /// On each side.
    pub const CELLS: usize = 16;
    pub const WHOLE: Self = Self {
        crop: Rect { x: 0.0, y: 0.0, width: 1.0, height: 1.0 },
        size: None,
        covered: [0; Self::CELLS],
        backdrop: u8::MAX,
    };
    pub const NONE: Self = Self { covered: [u16::MAX; Self::CELLS], ..Self::WHOLE };
}

impl Scan {
    pub(crate) fn is_valid(&self) -> bool {
        let has_size = self.exposure.size.iter().flatten().all(|side| side.is_finite() && *side >= 0.0);
        self.bytes > 0 && self.anchor.is_valid() && self.exposure.crop.is_valid() && has_size
    }
}

/// Makes what OCR has read in a section's pictures part of that section.
#[derive(Default)]
pub struct PictureText {
    tables: u32,
}

impl PictureText {
    /// A section's own tables keep their numbers, with OCR or without.
    const TABLES_BEFORE: u32 = 1_000_000;

    /// A picture's headings and notes are not the document's.
    pub fn adopt(&mut self, mut block: Block) -> Block {
        if !matches!(block.kind, BlockKind::ListItem | BlockKind::Row | BlockKind::Code | BlockKind::Formula) {
            block = Block { kind: BlockKind::Paragraph, level: 0, figure: None, label: None, prompt: None, ..block };
        }
        if let Some(place) = &mut block.table {
            self.tables = self.tables.saturating_add(u32::from(place.row == 1 && !block.continued));
            place.table = Self::TABLES_BEFORE.saturating_add(self.tables);
        }
        Block { origin: Some(Origin::Picture), refers_to: None, resumes: false, ..block }
    }
}
