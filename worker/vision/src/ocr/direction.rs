//! Settles which way the page reads, and which way each line does.

use std::f64::consts::{FRAC_PI_2, PI};

use docmoat_model::Result;
use kurbo::Vec2;

use super::detection::{Patch, weighted_median};
use super::lines::{Line, LineReader};
use super::strip::Band;

/// A core this many times as long as it is thick has a direction of its own. A shorter one follows the page.
const ELONGATED: f64 = 6.0;
/// A shorter core that stands across the page's lines may be a narrow character, or a word on its side.
const STANDING: f64 = 2.0;
/// A line within this angle of the page's direction reads that way, and not the opposite way.
const WIDEST_SLANT: f64 = PI / 6.0;
/// Which way is up is tried on so many columns of each of a few lines, until one way leads by this much quality.
const TRIAL_COLUMNS: usize = 240;
const MOST_TRIALS: usize = 10;
const CLEAR_LEAD: f32 = 0.3;
/// A trial counts in full only with so many characters, since a few may well read as others upside down.
const TELLING_LENGTH: usize = 6;
/// A trial that reads worse than this both ways says nothing.
const TELLING_QUALITY: f32 = 0.6;

/// `attempt` reads a band both ways up.
pub fn of_page(patches: &[Patch], attempt: impl Fn([Band; 2]) -> Result<[Line; 2]>) -> Result<Vec2> {
    let axis = main_axis(patches);
    let mut trials: Vec<&Patch> = patches.iter().filter(|patch| follows(patch, axis)).collect();
    trials.sort_by(|a, b| b.length.total_cmp(&a.length));
    let mut lead = 0.0;
    // The ends take turns, since one of them may hold nothing but numbers.
    for (patch, end) in trials.into_iter().take(MOST_TRIALS).zip([1.0, -1.0].into_iter().cycle()) {
        let band = Band::new(patch, along(patch, end * axis)).head(TRIAL_COLUMNS);
        let [one, other] = attempt([band, band.reversed()])?;
        let better = if one.quality() > other.quality() { &one } else { &other };
        if better.quality() >= TELLING_QUALITY {
            let letters = better.words.iter().flat_map(|word| word.text.chars()).filter(|it| it.is_alphanumeric());
            let weight = letters.take(TELLING_LENGTH).count() as f32 / TELLING_LENGTH as f32;
            lead += end as f32 * weight * (one.quality() - other.quality());
        }
        if lead.abs() > CLEAR_LEAD {
            break;
        }
    }
    // Digits such as 69 read as well either way, and then the picture is taken as it came.
    Ok(if lead < -CLEAR_LEAD / 10.0 { -axis } else { axis })
}

/// Reads `patch` along the page's `direction`, or across it if that is how it stands.
pub fn best_reading(reader: LineReader, patch: &Patch, direction: Vec2) -> Result<Line> {
    let read = |direction: Vec2| reader.read(Band::new(patch, direction));
    if follows(patch, direction) || patch.length < STANDING * patch.thickness {
        return read(along(patch, direction));
    }
    let across = along(patch, direction.turn_90());
    let (one, other) = (read(across)?, read(-across)?);
    let turned = if one.confidence > other.confidence { one } else { other };
    if is_elongated(patch) {
        return Ok(turned);
    }
    let level = read(direction)?;
    Ok(if turned.length() > 1 && turned.confidence > level.confidence { turned } else { level })
}

pub fn is_elongated(patch: &Patch) -> bool {
    patch.length >= ELONGATED * patch.thickness
}

fn follows(patch: &Patch, axis: Vec2) -> bool {
    patch.axis.dot(axis).abs() > WIDEST_SLANT.cos()
}

/// The axis that most of the text follows.
fn main_axis(patches: &[Patch]) -> Vec2 {
    let long = || patches.iter().filter(|patch| patch.length > STANDING * patch.thickness);
    // Doubling the angles makes opposite directions add up, and those at right angles cancel.
    let doubled = long().fold(Vec2::ZERO, |sum, it| sum + it.length * Vec2::from_angle(2.0 * it.axis.atan2()));
    let rough = doubled.atan2() / 2.0;
    let slant = |patch: &Patch| (patch.axis.atan2() - rough + FRAC_PI_2).rem_euclid(PI) - FRAC_PI_2;
    let near = long().filter(|patch| slant(patch).abs() < WIDEST_SLANT);
    Vec2::from_angle(rough + weighted_median(near.map(|patch| (slant(patch), patch.length.powi(2)))).unwrap_or(0.0))
}

/// The patch's own axis, if it has one, pointed as nearly along `direction` as it can be.
fn along(patch: &Patch, direction: Vec2) -> Vec2 {
    if is_elongated(patch) { patch.axis * patch.axis.dot(direction).signum() } else { direction }
}
