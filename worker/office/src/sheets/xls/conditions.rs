//! A sheet's conditional formats.

use docmoat_model::container::Bytes;
use docmoat_model::grid::{Area, Rule};

use super::globals::Globals;
use super::stylesheet::fill_colours;
use crate::sheets::formula::Tokens;
use crate::sheets::rules::{binary_condition, origin};
use crate::sheets::styles::{Colour, Difference, Fill};

const FONT_BYTES: usize = 118;
const FONT_COLOUR_AT: usize = 80;

/// The first rule of a list that holds is the only one applied.
pub fn rule(mut bytes: Bytes, areas: &[Area], globals: &Globals) -> Option<Rule> {
    let (kind, comparison, lengths) = (bytes.u8()?, bytes.u8()?, [bytes.u16()?, bytes.u16()?].map(usize::from));
    let look = Bytes(bytes.take(bytes.0.len().checked_sub(lengths[0] + lengths[1])?)?);
    let formula = |length| {
        Tokens { biff: globals.biff, code: bytes.take(length)?, extra: &[] }.condition(&globals.names, origin(areas))
    };
    let formulas: Vec<_> = lengths.into_iter().map_while(formula).collect();
    let overlay = globals.styles.palette.overlay(&difference(look, globals)?);
    Some(Rule {
        stops: true,
        ..Rule::new(binary_condition(kind.into(), comparison.into(), &formulas), overlay, origin(areas))
    })
}

/// Its flags say which blocks follow, and which of their fields are left unchanged.
fn difference(mut bytes: Bytes, globals: &Globals) -> Option<Difference> {
    let (flags, has_own_code) = (bytes.u32()?, bytes.u16()? & 1 != 0);
    let (has, mut all) = (|bit: u32| flags & 1 << bit != 0, Difference::default());
    if has(25) && has_own_code {
        let length = bytes.u16()?.checked_sub(2)?;
        all.code = globals.biff.text(&mut Bytes(bytes.take(length.into())?));
    } else if has(25) {
        all.format_id = Some(bytes.skip(1)?.u8()?.into());
    }
    if has(26) {
        let index = Bytes(bytes.take(FONT_BYTES)?).skip(FONT_COLOUR_AT)?.u32()?;
        all.ink = (index != u32::MAX).then_some(Colour::Indexed(index as usize, 0.0));
    }
    // The alignment and the borders.
    bytes.skip(8 * (usize::from(has(27)) + usize::from(has(28))))?;
    if has(29) {
        let (pattern, [front, back]) = (u32::from(bytes.u16()? >> 10), fill_colours(bytes.u16()?));
        all.fill =
            Fill::conditional((!has(16)).then_some(pattern), (!has(17)).then_some(front), (!has(18)).then_some(back));
    }
    Some(all)
}
