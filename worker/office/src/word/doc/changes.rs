//! Formatting is stored as lists of changes to a style, each a code and an operand.

use docmoat_model::container::Bytes;
use docmoat_model::style::{Paint, Rgb};

use crate::word::{self, HATCHED_SHARE, twips};

/// The codes that matter to a reader.
pub mod code {
    pub const DELETED: u16 = 0x0800;
    pub const INSERTED: u16 = 0x0801;
    pub const IS_DATA: u16 = 0x0806;
    pub const IS_OBJECT: u16 = 0x080A;
    pub const STYLE_SEPARATOR: u16 = 0x0818;
    pub const BOLD: u16 = 0x0835;
    pub const ITALIC: u16 = 0x0836;
    pub const STRUCK: u16 = 0x0837;
    pub const SHADOWED: u16 = 0x0839;
    pub const HIDDEN: u16 = 0x083C;
    pub const IMPRINTED: u16 = 0x0854;
    pub const EMBOSSED: u16 = 0x0858;
    pub const HIGHLIGHT: u16 = 0x2A0C;
    pub const PLAIN: u16 = 0x2A33;
    pub const OLD_COLOUR: u16 = 0x2A42;
    pub const SCRIPT: u16 = 0x2A48;
    pub const STRUCK_TWICE: u16 = 0x2A53;
    pub const WIDTH: u16 = 0x4852;
    pub const OLD_RUN_SHADING: u16 = 0x4866;
    pub const CHARACTER_STYLE: u16 = 0x4A30;
    pub const SIZE: u16 = 0x4A43;
    pub const FONT: u16 = 0x4A4F;
    pub const COMPLEX_SIZE: u16 = 0x4A61;
    pub const COLOUR: u16 = 0x6870;
    pub const DATA_OFFSET: u16 = 0x6A03;
    pub const SYMBOL: u16 = 0x6A09;
    pub const RUN_SHADING: u16 = 0xCA71;
    pub const RISE: u16 = 0x4845;
    pub const TRACKING: u16 = 0x8840;

    pub const IN_TABLE: u16 = 0x2416;
    pub const ENDS_ROW: u16 = 0x2417;
    pub const ENDS_NESTED_CELL: u16 = 0x244B;
    pub const ENDS_NESTED_ROW: u16 = 0x244C;
    pub const LIST_DEPTH: u16 = 0x260A;
    pub const OUTLINE_LEVEL: u16 = 0x2640;
    pub const DROP_CAP: u16 = 0x442C;
    pub const OLD_SHADING: u16 = 0x442D;
    pub const STYLE: u16 = 0x4600;
    pub const LIST: u16 = 0x460B;
    /// These two lead to more changes, in the data stream.
    pub const MORE_OF_ROW: u16 = 0x646B;
    pub const MORE: u16 = 0x6646;
    pub const TABLE_DEPTH: u16 = 0x6649;
    pub const TABS: u16 = 0xC615;
    pub const SHADING: u16 = 0xC64D;
    pub const OLD_ALIGNMENT: u16 = 0x2403;
    pub const STARTS_PAGE: u16 = 0x2407;
    pub const RIGHT_TO_LEFT: u16 = 0x2441;
    pub const AUTOMATIC_SPACE_BEFORE: u16 = 0x245B;
    pub const AUTOMATIC_SPACE_AFTER: u16 = 0x245C;
    pub const ALIGNMENT: u16 = 0x2461;
    pub const CONTEXTUAL_SPACING: u16 = 0x246D;
    pub const LINE_HEIGHT: u16 = 0x6412;
    pub const OLD_RIGHT_INDENT: u16 = 0x840E;
    pub const OLD_LEFT_INDENT: u16 = 0x840F;
    pub const OLD_FIRST_LINE_INDENT: u16 = 0x8411;
    pub const RIGHT_INDENT: u16 = 0x845D;
    pub const LEFT_INDENT: u16 = 0x845E;
    pub const FIRST_LINE_INDENT: u16 = 0x8460;
    pub const SPACE_BEFORE: u16 = 0xA413;
    pub const SPACE_AFTER: u16 = 0xA414;
    pub const FRAME_ANCHORS: u16 = 0x261B;
    pub const FRAME_HEIGHT: u16 = 0x442B;
    pub const FRAME_LEFT: u16 = 0x8418;
    pub const FRAME_TOP: u16 = 0x8419;
    pub const FRAME_WIDTH: u16 = 0x841A;

    pub const DELETE_CELLS: u16 = 0x5622;
    pub const MERGE_CELLS: u16 = 0x5624;
    pub const INSERT_CELLS: u16 = 0x7621;
    pub const CELL_WIDTHS: u16 = 0x7623;
    pub const CELLS: u16 = 0xD608;
    pub const OLD_CELL_SHADINGS: u16 = 0xD609;
    /// For 22 cells each.
    pub const CELL_SHADINGS: [u16; 3] = [0xD612, 0xD616, 0xD60C];
    pub const MERGE_DOWN: u16 = 0xD62B;
    pub const SHADE_CELLS: u16 = 0xD62D;
    pub const ROW_IS_HEADER: u16 = 0x3404;
    pub const TABLE_ANCHORS: u16 = 0x360D;
    pub const OLD_ROW_ALIGNMENT: u16 = 0x5400;
    pub const ROW_ALIGNMENT: u16 = 0x548A;
    pub const ROW_RIGHT_TO_LEFT: u16 = 0x560B;
    pub const ROW_HEIGHT: u16 = 0x9407;
    pub const TABLE_LEFT: u16 = 0x940E;
    pub const TABLE_TOP: u16 = 0x940F;

    pub const SECTION_START: u16 = 0x3009;
    pub const FIRST_PAGE_DIFFERS: u16 = 0x300A;
    pub const MORE_COLUMNS: u16 = 0x500B;
    pub const GRID: u16 = 0x5032;
    pub const TEXT_FLOW: u16 = 0x5033;
    pub const TOP_MARGIN: u16 = 0x9023;
    pub const BOTTOM_MARGIN: u16 = 0x9024;
    pub const LINE_PITCH: u16 = 0x9031;
    pub const HEADER_DISTANCE: u16 = 0xB017;
    pub const FOOTER_DISTANCE: u16 = 0xB018;
    pub const PAGE_WIDTH: u16 = 0xB01F;
    pub const PAGE_HEIGHT: u16 = 0xB020;
    pub const LEFT_MARGIN: u16 = 0xB021;
    pub const RIGHT_MARGIN: u16 = 0xB022;
    pub const GUTTER: u16 = 0xB025;
}

/// Word's first sixteen colours, numbered from 1.
const OLD_COLOURS: [u32; 16] = [
    0x000000, 0x0000FF, 0x00FFFF, 0x00FF00, 0xFF00FF, 0xFF0000, 0xFFFF00, 0xFFFFFF, 0x000080, 0x008080, 0x008000,
    0x800080, 0x800000, 0x808000, 0x808080, 0xC0C0C0,
];

/// The share of dots, in percent, in the patterns that are numbered from 0.
const DOTS: [u8; 14] = [0, 100, 5, 10, 20, 25, 30, 40, 50, 60, 70, 75, 80, 90];
/// Those of the patterns from this number on, in tenths of a percent.
const FIRST_FINE_DOTS: u16 = 35;
const FINE_DOTS: [u16; 26] = [
    25, 75, 125, 150, 175, 225, 275, 325, 350, 375, 425, 450, 475, 525, 550, 575, 625, 650, 675, 725, 775, 825, 850,
    875, 925, 950,
];

#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub code: u16,
    pub operand: &'a [u8],
}

impl Change<'_> {
    pub fn value(self) -> u32 {
        self.operand.iter().take(4).rev().fold(0, |value, byte| value << 8 | u32::from(*byte))
    }

    /// The signed twips that it starts with.
    pub fn points(self) -> f32 {
        twips(self.value() as i16)
    }
}

pub fn changes(list: &[u8]) -> impl Iterator<Item = Change<'_>> {
    let mut rest = Bytes(list);
    std::iter::from_fn(move || {
        let code = rest.u16()?;
        let length = match code >> 13 {
            0 | 1 => 1,
            2 | 4 | 5 => 2,
            3 => 4,
            7 => 3,
            _ if code == code::CELLS => usize::from(rest.u16()?).saturating_sub(1),
            _ => match rest.u8()? {
                255 if code == code::TABS => {
                    let removed = rest.u8()?;
                    3 * usize::from(rest.skip(4 * usize::from(removed))?.u8()?)
                }
                length => length.into(),
            },
        };
        Some(Change { code, operand: rest.take(length)? })
    })
}

/// The one change that a piece can carry by itself, with a code of seven bits.
pub fn short_change(modifier: u16) -> Option<(u16, [u8; 1])> {
    let [low, operand] = modifier.to_le_bytes();
    let code = match low >> 1 {
        0x0C => code::LIST_DEPTH,
        0x18 => code::IN_TABLE,
        0x19 => code::ENDS_ROW,
        0x41 => code::DELETED,
        0x42 => code::INSERTED,
        0x4D => code::HIGHLIGHT,
        0x53 => code::PLAIN,
        0x57 => code::STRUCK,
        0x5C => code::HIDDEN,
        0x62 => code::OLD_COLOUR,
        0x68 => code::SCRIPT,
        0x73 => code::STRUCK_TWICE,
        0x78 => code::OUTLINE_LEVEL,
        _ => return None,
    };
    Some((code, [operand]))
}

/// `None` is automatic.
pub fn colour(value: u32) -> Option<Rgb> {
    let [channels @ .., automatic] = value.to_le_bytes();
    (automatic == 0).then_some(Rgb(channels))
}

pub fn old_colour(number: u32) -> Option<Rgb> {
    let [_, channels @ ..] = OLD_COLOURS.get((number as usize).checked_sub(1)?)?.to_be_bytes();
    Some(Rgb(channels))
}

pub fn shading(operand: &[u8]) -> Paint {
    let mut fields = Bytes(operand);
    let [front, back] = [(); 2].map(|()| colour(fields.u32()?));
    pattern(fields.u16().unwrap_or(0), front, back)
}

pub fn old_shading(value: u32) -> Paint {
    if value == 0xFFFF {
        Paint::Clear
    } else {
        pattern((value >> 10) as u16, old_colour(value & 31), old_colour(value >> 5 & 31))
    }
}

fn pattern(number: u16, front: Option<Rgb>, back: Option<Rgb>) -> Paint {
    let fine = || FINE_DOTS.get(usize::from(number.checked_sub(FIRST_FINE_DOTS)?)).map(|own| f32::from(*own) / 1000.0);
    let share = DOTS.get(usize::from(number)).map(|own| f32::from(*own) / 100.0).or_else(fine);
    if number == 0xFFFF { Paint::Clear } else { word::shading(front, back, share.unwrap_or(HATCHED_SHARE)) }
}
