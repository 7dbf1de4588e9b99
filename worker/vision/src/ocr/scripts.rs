//! Has each line read by the recogniser that knows its script, and tells when none does. A recogniser passes over the
//! letters that it lacks, and can be quite sure of the few that look like its own, so the sign is ink that goes unread.

use docmoat_model::Result;
use kurbo::Vec2;

use super::detection::Patch;
use super::direction::{self, best_reading};
use super::lines::{Line, LineReader};
use super::models::Models;
use super::strip::Band;
use crate::picture::Raster;

/// A line of this quality was read by a model that knows its script.
const WELL_READ: f32 = 0.85;
/// A further recogniser reads a page only if it reads one of so many of its longest poorly read lines well.
const MOST_TRIALS: usize = 4;
/// It is preferred at this much less quality, since Cyrillic words can also be read as Latin ones of the same look.
const OWN_SCRIPT_LEAD: f32 = 0.05;
/// A line is in an unknown script if this share of its ink is unread, and so many ems of it: more than a symbol has.
const FOREIGN_SHARE: f32 = 0.3;
const FOREIGN_EMS: f32 = 2.5;
/// Where such lines have this share of a page's ink, its other lines are suspect too, and need this quality.
const FOREIGN_PAGE: f32 = 0.2;
const ABOVE_SUSPICION: f32 = 0.95;
/// In other scripts the model takes each letter for some Latin one, and most of the page has less than this quality.
const GUESSED: f32 = 0.8;
/// On any other page, a line with fewer ems unread may as well be a part of a chart.
const TELLING_EMS: f32 = 6.0;

/// Gives the way that the page reads, and its lines. One in an unknown script may have no words, and no confidence.
pub fn read(raster: &Raster, models: &Models, patches: &[Patch]) -> Result<(Vec2, Vec<Line>)> {
    let general = models.general()?;
    let reader = LineReader::general(raster, general);
    let direction = direction::of_page(patches, |bands| attempt(raster, models, bands))?;
    let mut lines = patches.iter().map(|it| best_reading(reader, it, direction)).collect::<Result<Vec<_>>>()?;
    let is_beyond_general = |line: &Line| {
        let mut letters = line.words.iter().flat_map(|word| word.text.chars()).filter(|it| it.is_alphabetic());
        letters.any(|letter| !general.knows(letter))
    };
    let mut further = models.further();
    while let trials @ [_, ..] = &poorly_read(&lines)[..]
        && let Some(recogniser) = further.next()
    {
        let reader = LineReader::further(raster, recogniser?);
        let is_fit = |line: &Line| line.quality() >= WELL_READ && is_beyond_general(line);
        let mut trials = trials.iter().map(|&place| best_reading(reader, &patches[place], direction));
        if trials.find(|line| line.as_ref().map_or(true, is_fit)).transpose()?.is_none() {
            continue;
        }
        for (line, patch) in lines.iter_mut().zip(patches) {
            let other = best_reading(reader, patch, direction)?;
            let lead = if is_beyond_general(line) { 0.0 } else { OWN_SCRIPT_LEAD };
            if other.quality() + lead > line.quality() && is_beyond_general(&other) {
                *line = other;
            }
        }
    }
    let is_text = |(line, patch): &(Line, &Patch)| !line.words.is_empty() || direction::is_elongated(patch);
    Ok((direction, lines.into_iter().zip(patches).filter(is_text).map(|(line, _)| line).collect()))
}

/// Takes all confidence from the lines that are in a script which no recogniser knows, and says whether there is enough
/// of them to tell so.
pub fn disown_unknown(lines: &mut [Line]) -> bool {
    let inked = |which: fn(&Line) -> bool| lines.iter().filter(|it| which(it)).map(|it| it.inked).sum::<f32>();
    let is_all_foreign = inked(|line| line.inked >= FOREIGN_EMS && line.quality() < GUESSED) > inked(|_| true) / 2.0;
    let is_foreign_page = is_all_foreign || inked(is_foreign) > FOREIGN_PAGE * inked(|_| true);
    let is_telling = is_foreign_page || lines.iter().any(|line| is_foreign(line) && line.unread >= TELLING_EMS);
    let is_one_word = |line: &Line| matches!(&line.words[..], [word] if word.text.contains(char::is_alphabetic));
    let is_unknown = |line: &Line| match is_foreign_page {
        // One short word may pass for a Latin one, above all upside down.
        true => line.quality() < ABOVE_SUSPICION || is_all_foreign && is_one_word(line),
        false => is_foreign(line),
    };
    lines.iter_mut().filter(|line| is_unknown(line)).for_each(|line| line.confidence = 0.0);
    is_telling
}

fn is_foreign(line: &Line) -> bool {
    line.unread >= FOREIGN_EMS && line.unread_share() >= FOREIGN_SHARE
}

/// Both bands as read by the first recogniser that reads either well, or else by the one that comes nearest.
fn attempt(raster: &Raster, models: &Models, [one, other]: [Band; 2]) -> Result<[Line; 2]> {
    let read = |reader: LineReader| Result::Ok([reader.read(one)?, reader.read(other)?]);
    let quality = |lines: &[Line; 2]| lines[0].quality().max(lines[1].quality());
    let (mut best, mut further) = (read(LineReader::general(raster, models.general()?).hasty())?, models.further());
    while quality(&best) < WELL_READ
        && let Some(recogniser) = further.next()
    {
        let lines = read(LineReader::further(raster, recogniser?))?;
        if quality(&lines) > quality(&best) {
            best = lines;
        }
    }
    Ok(best)
}

/// The places of the few lines that have the most ink to win.
fn poorly_read(lines: &[Line]) -> Vec<usize> {
    let loss = |place: &usize| lines[*place].inked * (1.0 - lines[*place].quality());
    let mut places: Vec<usize> =
        (0..lines.len()).filter(|it| lines[*it].quality() < WELL_READ && loss(it) > 1.0).collect();
    places.sort_by(|a, b| loss(b).total_cmp(&loss(a)));
    places.truncate(MOST_TRIALS);
    places
}
