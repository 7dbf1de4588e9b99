//! Reads `styles.bin`.

use docmoat_model::Result;
use docmoat_model::container::Bytes;
use docmoat_model::style::Rgb;

use super::records::{Records, text};
use crate::package::Package;
use crate::sheets::styles::{
    CellFormat, Colour, Difference, Fill, FontEntry, StyleTables, binary_alignment, binary_tint,
};

const FONT: u32 = 43;
const NUMBER_FORMAT: u32 = 44;
const FILL: u32 = 45;
const FORMAT: u32 = 47;
const INDEXED_COLOUR: u32 = 475;
const DIFFERENCE: u32 = 507;
const BEGIN_CELL_FORMATS: u32 = 617;
const END_CELL_FORMATS: u32 = 618;

pub fn read(package: &Package, name: &str, tables: &mut StyleTables) -> Result {
    let mut is_in_cell_formats = false;
    Records::each(package.zip, name, |kind, bytes| {
        match kind {
            NUMBER_FORMAT => drop(tables.palette.codes.insert(bytes.u16()?.into(), text(bytes)?)),
            FONT => {
                let (numbers, colour) =
                    ([bytes.u16()?, bytes.u16()?, bytes.u16()?, bytes.u16()?], colour(bytes.skip(4)?)?);
                tables.fonts.push(FontEntry::binary(numbers, colour, bytes.skip(1).and_then(text)));
            }
            FILL => tables.fills.push(fill(bytes)?),
            DIFFERENCE => tables.differences.push(difference(bytes).unwrap_or_default()),
            BEGIN_CELL_FORMATS | END_CELL_FORMATS => is_in_cell_formats = kind == BEGIN_CELL_FORMATS,
            FORMAT if is_in_cell_formats => tables.formats.push(CellFormat {
                number_format: bytes.skip(2)?.u16()?.into(),
                font: bytes.u16()?.into(),
                fill: bytes.u16()?.into(),
                alignment: bytes
                    .skip(4)
                    .and_then(Bytes::u16)
                    .map(|own| binary_alignment(own & 7, own >> 3 & 7, own & 0x40 != 0))
                    .unwrap_or_default(),
            }),
            INDEXED_COLOUR => tables.palette.indexed.push(bytes.array().map(Rgb)),
            _ => {}
        }
        Some(())
    })
}

fn fill(bytes: &mut Bytes) -> Option<Fill> {
    const GRADIENT: u32 = 0x28;
    let (pattern, front, back) = (bytes.u32()?, colour(bytes)?, colour(bytes).unwrap_or_default());
    if pattern != GRADIENT {
        return Some(Fill::pattern(pattern, front, back));
    }
    let stops = bytes.0.get(48..).unwrap_or_default().chunks(16);
    Some(Fill::Gradient(stops.filter_map(|stop| colour(&mut Bytes(stop))).collect()))
}

fn difference(bytes: &mut Bytes) -> Option<Difference> {
    let (mut all, mut pattern, mut front, mut back) = (Difference::default(), None, None, None);
    for _ in 0..bytes.skip(6)?.u16()? {
        let (property, length) = (bytes.u16()?, bytes.u16()?);
        let value = &mut Bytes(bytes.take(length.checked_sub(4)?.into())?);
        match property {
            0x00 => pattern = value.u8().map(u32::from),
            0x01 => front = colour(value),
            0x02 => back = colour(value),
            0x05 => all.ink = colour(value),
            0x26 => all.code = value.u16().and_then(|units| value.utf16(units.into())),
            0x29 => all.format_id = value.u16().map(u32::from),
            _ => {}
        }
    }
    Some(Difference { fill: Fill::conditional(pattern, front, back), ..all })
}

fn colour(bytes: &mut Bytes) -> Option<Colour> {
    let (kind, index) = (bytes.u8()? >> 1, bytes.u8()?.into());
    let (tint, exact) = (binary_tint(bytes.u16()?), bytes.array::<4>());
    Some(match kind {
        1 => Colour::Indexed(index, tint),
        2 => exact.map(|[channels @ .., _]| Colour::Exact(Rgb(channels), tint))?,
        3 => Colour::Theme(index, tint),
        _ => Colour::Automatic,
    })
}
