//! Turns a strip into characters. The network gives the odds of each character at every eighth column.

use std::ops::Range;

use docmoat_model::Result;
use docmoat_protocol::Failure;

use super::ink::{Ink, Levels};
use super::models::Recogniser;
use super::network::Features;
use super::strip::HEIGHT;
use crate::picture::Raster;

const COLUMNS_PER_STEP: usize = 8;
/// A longer strip is read in parts, since memory grows with the length times the size of the alphabet.
const MOST_COLUMNS: usize = 2_400;
/// Faint print is brought up to full contrast, but from no less than this, so that noise does not become print.
const LEAST_CONTRAST: f32 = 64.0;
/// A step that reads as nothing, but gives a character these odds, may have passed over one.
const PASSED_OVER: f32 = 0.08;

/// The size at which the network sees a strip. Its time follows the area.
#[derive(Clone, Copy)]
pub struct Scale {
    /// Of the strip's width.
    pub share: f32,
    pub height: usize,
}

impl Scale {
    pub const FULL: Self = Self { share: 1.0, height: HEIGHT };
}

#[derive(Clone)]
pub struct Character<'a> {
    pub text: &'a str,
    /// The column of the strip where it was read.
    pub column: usize,
    pub confidence: f32,
    /// Another may come after it that was not read.
    pub precedes_doubt: bool,
}

pub fn read<'a>(
    strip: &Raster,
    ink: &Ink,
    columns: Range<usize>,
    scale: Scale,
    recogniser: &'a Recogniser,
) -> Result<Vec<Character<'a>>> {
    let (mut characters, mut start) = (Vec::new(), columns.start);
    while start < columns.end {
        let most = start + MOST_COLUMNS;
        let end = match most < columns.end {
            true => ink.widest_gap(most - MOST_COLUMNS / 3..most).map_or(most, |gap| gap.start.midpoint(gap.end)),
            false => columns.end,
        };
        read_part(strip, ink, start..end, scale, recogniser, &mut characters)?;
        start = end;
    }
    Ok(characters)
}

fn read_part<'a>(
    strip: &Raster,
    ink: &Ink,
    part: Range<usize>,
    scale: Scale,
    recogniser: &'a Recogniser,
    characters: &mut Vec<Character<'a>>,
) -> Result {
    let width =
        ((part.len() as f32 * scale.share) as usize).max(2 * COLUMNS_PER_STEP).next_multiple_of(COLUMNS_PER_STEP);
    let height = scale.height;
    let whole = Raster { samples: strip.samples.clone(), ..*strip };
    let squeezed = whole.crop([part.start, 0], [part.len(), HEIGHT]).resize(width, height)?;
    let Levels { paper, stroke } = ink.levels;
    let contrast = (paper - stroke).abs().max(LEAST_CONTRAST).copysign(paper - stroke);
    let level = |level: &u8| (1.0 - 2.0 * (paper - f32::from(*level)) / contrast).clamp(-1.0, 1.0);
    let values = squeezed.samples.iter().flat_map(|it| [level(it); 3]).collect();
    let ([_, steps, classes], odds) = recogniser.network.run(Features { width, height, channels: 3, values })?;
    if classes != recogniser.alphabet.len() {
        return Err(Failure::UnusableModels.into());
    }
    // A character lasts for as many steps as its class stays the likeliest.
    let mut last_class = 0;
    let best: Vec<(usize, f32)> = odds.chunks(classes).map(likeliest).collect();
    for (step, (odds, &(class, confidence))) in odds.chunks(classes).zip(&best).enumerate() {
        match characters.last_mut() {
            Some(last) if class == 0 && confidence < 1.0 - PASSED_OVER => {
                // A character often spills into the steps beside it.
                let beside = [last_class, best.get(step + 1).map_or(0, |next| next.0)];
                last.precedes_doubt |=
                    (1..classes - 1).any(|other| odds[other] > PASSED_OVER && !beside.contains(&other));
            }
            _ if class == 0 => {}
            Some(last) if class == last_class => last.confidence = last.confidence.max(confidence),
            _ => {
                let column = part.start + (2 * step + 1) * part.len() / (2 * steps);
                characters.push(Character {
                    text: &recogniser.alphabet[class],
                    column,
                    confidence,
                    precedes_doubt: false,
                });
            }
        }
        last_class = class;
    }
    Ok(())
}

/// One class nearly always has more than half of the odds, and it is nearly always among the first few hundred.
fn likeliest(odds: &[f32]) -> (usize, f32) {
    let space = odds.len() - 1;
    let sure = [space].into_iter().chain(0..space).find(|&class| odds[class] > 0.5);
    let class = sure.or_else(|| (0..odds.len()).max_by(|&a, &b| odds[a].total_cmp(&odds[b]))).unwrap_or(0);
    (class, odds[class])
}
