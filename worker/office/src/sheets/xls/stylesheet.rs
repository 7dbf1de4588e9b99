//! A workbook's fonts, colours, number formats and cell formats.

use docmoat_model::container::Bytes;
use docmoat_model::style::Rgb;

use super::records::{Record, Records};
use crate::sheets::binary::Biff;
use crate::sheets::styles::{
    CellFormat, Colour, FIXED_COLOURS, Fill, FontEntry, StyleTables, Styles, binary_alignment, binary_tint,
};

const FONT: u16 = 0x0031;
const PALETTE: u16 = 0x0092;
const FORMAT: u16 = 0x00E0;
const NUMBER_FORMAT: u16 = 0x041E;
/// The true colours of a cell format, which itself has only the nearest in the palette.
const FORMAT_EXTENSION: u16 = 0x087D;

const FILL_COLOUR: u16 = 0x04;
const TEXT_COLOUR: u16 = 0x0D;
/// No font has this number.
const SKIPPED_FONT: usize = 4;

pub fn read(records: Records, biff: Biff) -> Styles {
    let mut tables = StyleTables::default();
    // The theme is not read, and these two of its colours are the same in nearly all.
    tables.palette.theme = vec![Some(Rgb::WHITE), Some(Rgb::BLACK)];
    for record in records {
        take(record, biff, &mut tables);
    }
    tables.resolve()
}

fn take(record: Record, biff: Biff, tables: &mut StyleTables) -> Option<()> {
    let mut bytes = record.content;
    match record.kind {
        FONT => {
            tables.fonts.extend((tables.fonts.len() == SKIPPED_FONT).then(FontEntry::default));
            let [height, flags, colour, weight, script] = [(); 5].map(|()| bytes.u16().unwrap_or(0));
            let name = bytes.skip(4).and_then(|name| biff.short_text(name));
            tables.fonts.push(FontEntry::binary(
                [height, flags, weight, script],
                Colour::Indexed(colour.into(), 0.0),
                name,
            ));
        }
        NUMBER_FORMAT => drop(tables.palette.codes.insert(bytes.u16()?.into(), biff.code(&mut bytes)?)),
        FORMAT => {
            let (font, number_format) = (bytes.u16()?.into(), bytes.u16()?.into());
            let own = u16::from(bytes.0.get(2).copied().unwrap_or(0));
            let alignment = binary_alignment(own & 7, own >> 4 & 7, own & 8 != 0);
            tables.formats.push(CellFormat { number_format, font, fill: tables.fills.len(), alignment });
            tables.fills.push(fill(biff, bytes).unwrap_or(Fill::None));
        }
        PALETTE => {
            let colours = bytes.skip(2)?.0.chunks(4).map(|colour| Bytes(colour).array().map(Rgb));
            tables.palette.indexed = [None; FIXED_COLOURS].into_iter().chain(colours).collect();
        }
        FORMAT_EXTENSION => extend_format(bytes, tables)?,
        _ => {}
    }
    Some(())
}

fn fill(biff: Biff, mut bytes: Bytes) -> Option<Fill> {
    let (pattern, colours) = if biff == Biff::Eight {
        (bytes.skip(10)?.u32()? >> 26, bytes.u16()?)
    } else {
        let colours = bytes.skip(4)?.u16()?;
        (u32::from(bytes.u8()? & 0x3F), colours)
    };
    let [front, back] = fill_colours(colours);
    Some(Fill::pattern(pattern, front, back))
}

/// The front and back colours of a pattern.
pub fn fill_colours(packed: u16) -> [Colour; 2] {
    [packed, packed >> 7].map(|index| Colour::Indexed(usize::from(index & 0x7F), 0.0))
}

fn extend_format(mut bytes: Bytes, tables: &mut StyleTables) -> Option<()> {
    let format = tables.formats.get_mut(usize::from(bytes.skip(14)?.u16()?))?;
    for _ in 0..bytes.skip(2)?.u16()? {
        let (property, length) = (bytes.u16()?, bytes.u16()?);
        let value = Bytes(bytes.take(length.checked_sub(4)?.into())?);
        match (property, tables.fills.get_mut(format.fill)?) {
            (FILL_COLOUR, Fill::Pattern(front, ..)) => {
                *front = colour(value).filter(|own| tables.palette.resolve(*own).is_some()).unwrap_or(*front);
            }
            (TEXT_COLOUR, _) => {
                tables.fonts.push(FontEntry { colour: colour(value)?, ..*tables.fonts.get(format.font)? });
                format.font = tables.fonts.len() - 1;
            }
            _ => {}
        }
    }
    Some(())
}

fn colour(mut bytes: Bytes) -> Option<Colour> {
    let (kind, tint) = (bytes.u16()?, binary_tint(bytes.u16()?));
    Some(match kind {
        1 => Colour::Indexed(bytes.u16()?.into(), tint),
        2 => Colour::Exact(Rgb(bytes.array()?), tint),
        3 => Colour::Theme(bytes.u16()?.into(), tint),
        _ => Colour::Automatic,
    })
}
