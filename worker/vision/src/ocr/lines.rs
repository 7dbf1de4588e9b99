//! Reads one line into words, with one recogniser.

use std::ops::Range;

use docmoat_model::Result;

use super::ink::{Ink, Levels};
use super::leaders;
use super::models::Recogniser;
use super::recognition::{self, Character, Scale};
use super::strip::{Band, HEIGHT};
use crate::picture::Raster;

/// The least height that the makers train on, and a width that leaves a narrow letter a step of its own. Clean print
/// reads as well so, and a word with a doubtful character is read again in full.
const SMALL_SCALE: Scale = Scale { share: 0.76, height: 32 };
const DOUBTFUL: f32 = 0.7;
/// Dropping a hard character raises the mean confidence, so the reading in full stands unless it is this much less sure.
const FULL_WIDTH_LEAD: f32 = 0.05;
/// In ems, how far capitals and ascenders rise, how far other small letters do, and how far ideographs do.
const TALL: f32 = 0.72;
const SMALL: f32 = 0.48;
const IDEOGRAPH: f32 = 0.88;
/// In ems. A gap this wide parts two words, whether or not the network read a space in it.
const SURE_SPACE: f32 = 0.7;
/// In ems, how far a character's ink may lie from where it was read, and how much further a broad one's may.
const REACH: f32 = 0.45;
const BROAD: f32 = 0.3;
/// In the strip's rows. A band is cut to fit its type, so a smaller em was measured on something that is no letter.
const SMALLEST_EM: f32 = HEIGHT as f32 / 2.0;
/// The network drops a letter at the very edge, so an entry gets so many columns of the paper where its leader was.
const BESIDE_LEADER: usize = 16;

pub struct Line {
    pub band: Band,
    pub words: Vec<Word>,
    /// The row of the strip.
    pub baseline: f32,
    /// The em, in the picture's pixels.
    pub size: f64,
    /// The width of a stroke, in ems.
    pub weight: f64,
    /// The mean over its characters, from 0 to 1.
    pub confidence: f32,
    /// In ems, the width of all its ink, and of that which no character accounts for.
    pub inked: f32,
    pub unread: f32,
}

pub struct Word {
    pub text: String,
    /// Of the strip.
    pub columns: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct LineReader<'a> {
    raster: &'a Raster,
    recogniser: &'a Recogniser,
    /// Of the first reading.
    scale: Scale,
    rereads_doubts: bool,
}

impl<'a> LineReader<'a> {
    pub fn general(raster: &'a Raster, recogniser: &'a Recogniser) -> Self {
        let scale =
            if recogniser.network.takes_any_height() { SMALL_SCALE } else { Scale { height: HEIGHT, ..SMALL_SCALE } };
        Self { raster, recogniser, scale, rereads_doubts: true }
    }

    /// Other scripts set more characters in an em, and finer ones, so nothing is scaled down.
    pub fn further(raster: &'a Raster, recogniser: &'a Recogniser) -> Self {
        Self { raster, recogniser, scale: Scale::FULL, rereads_doubts: false }
    }

    /// For a reading whose words are not kept.
    pub fn hasty(self) -> Self {
        Self { rereads_doubts: false, ..self }
    }

    /// The network is not shown leaders. It doubts every dot, which is slow, and drops the letters beside them.
    pub fn read(&self, band: Band) -> Result<Line> {
        let mut strip = band.cut(self.raster);
        let levels = Levels::of(&strip);
        let leaders = leaders::erase(&mut strip, levels);
        let ink = Ink::of(&strip, levels);
        if leaders.is_empty() {
            let characters = self.read_whole(&strip, &ink)?;
            return Ok(Line::new(band, &ink, &characters, mean_confidence(&characters)));
        }
        let (mut characters, mut recognised, mut start) = (Vec::new(), Vec::new(), 0);
        for dots in leaders.iter().map(Vec::as_slice).chain([[].as_slice()]) {
            let end = dots.first().map_or(strip.width, |dot| dot.start);
            let entry = self.read_entry(&strip, &ink, start..end)?;
            recognised.extend_from_slice(&entry);
            characters.extend(entry);
            let Some(last) = dots.last() else { break };
            let mark = |text, column| Character { text, column, confidence: 1.0, precedes_doubt: false };
            characters.push(mark(" ", end));
            characters.extend(dots.iter().map(|dot| mark(".", dot.start)));
            characters.push(mark(" ", last.end));
            start = last.end;
        }
        Ok(Line::new(band, &ink, &characters, mean_confidence(&recognised)))
    }

    /// What stands beside a leader has few letters to help with each other, so it is read in full.
    fn read_entry(&self, strip: &Raster, ink: &Ink, span: Range<usize>) -> Result<Vec<Character<'a>>> {
        if span.is_empty() || ink.widest_gap(span.clone()).is_some_and(|gap| gap == span) {
            return Ok(Vec::new());
        }
        let inked = ink.trim(span.clone());
        let columns = inked.start.saturating_sub(BESIDE_LEADER)..strip.width.min(inked.end + BESIDE_LEADER);
        let mut characters = recognition::read(strip, ink, columns, Scale::FULL, self.recogniser)?;
        characters.iter_mut().for_each(|it| it.column = it.column.clamp(inked.start, inked.end));
        Ok(characters)
    }

    fn read_whole(&self, strip: &Raster, ink: &Ink) -> Result<Vec<Character<'a>>> {
        let mut characters = recognition::read(strip, ink, 0..strip.width, self.scale, self.recogniser)?;
        if self.rereads_doubts
            && let Some(words) = doubtful_words(&characters)
        {
            let cut = |space: usize| {
                let gap = ink.widest_gap(characters[space - 1].column..characters[space + 1].column);
                gap.map_or(characters[space].column, |gap| gap.start.midpoint(gap.end))
            };
            let start = words.start.checked_sub(1).map_or(0, cut);
            let end = if words.end < characters.len() { cut(words.end) } else { strip.width };
            let again = recognition::read(strip, ink, start..end, Scale::FULL, self.recogniser)?;
            if mean_confidence(&again) + FULL_WIDTH_LEAD > mean_confidence(&characters[words.clone()]) {
                characters.splice(words, again);
            }
        }
        Ok(characters)
    }
}

/// From the first word that is in doubt to the last. Each end is the line's, or a space between two other characters.
fn doubtful_words(characters: &[Character]) -> Option<Range<usize>> {
    if characters.is_empty() {
        return Some(0..0);
    }
    let is_doubtful = |it: &Character| it.precedes_doubt || it.confidence < DOUBTFUL && !is_blank(it);
    let (first, last) = (characters.iter().position(is_doubtful)?, characters.iter().rposition(is_doubtful)?);
    let is_space = |index: &usize| is_blank(&characters[*index]);
    let (before, after) = ((1..first).rfind(is_space), (last + 1..characters.len() - 1).find(is_space));
    Some(before.map_or(0, |space| space + 1)..after.unwrap_or(characters.len()))
}

fn mean_confidence(characters: &[Character]) -> f32 {
    let letters = || characters.iter().filter(|character| !is_blank(character));
    letters().map(|it| it.confidence).sum::<f32>() / letters().count().max(1) as f32
}

impl Line {
    fn new(band: Band, ink: &Ink, characters: &[Character], confidence: f32) -> Self {
        let letters = characters.iter().filter(|character| !is_blank(character));
        let rise = letters.flat_map(|character| character.text.chars()).map(rise).fold(SMALL, f32::max);
        let em = (ink.baseline - ink.top).max(1.0) / rise;
        let [inked, unread] = account_for(ink, characters, em.max(SMALLEST_EM));
        Self {
            band,
            words: words(characters, ink, em, band.columns()),
            baseline: ink.baseline,
            size: f64::from(em) * band.step,
            weight: f64::from(ink.weight / em),
            confidence,
            inked,
            unread,
        }
    }

    pub fn unread_share(&self) -> f32 {
        self.unread / self.inked.max(1.0)
    }

    /// From 0 to 1. Confidence alone would not tell of the letters that a model passes over because it lacks them.
    pub fn quality(&self) -> f32 {
        self.confidence * (1.0 - self.unread_share())
    }

    /// In characters.
    pub fn length(&self) -> usize {
        self.words.iter().map(|word| word.text.chars().count()).sum()
    }
}

/// In ems, the width of the ink, and of that which is near none of `characters`.
fn account_for(ink: &Ink, characters: &[Character], em: f32) -> [f32; 2] {
    let is_broad = |letter: char| rise(letter) == IDEOGRAPH || "MWmw@%—…ЖШЩЮжшщю".contains(letter);
    let reach = |it: &Character| em * if it.text.starts_with(is_broad) { REACH + BROAD } else { REACH };
    let letters: Vec<&Character> = characters.iter().filter(|it| !is_blank(it)).collect();
    let (mut inked, mut unread) = (0.0, 0.0);
    for column in ink.lettered_columns(em) {
        let next = letters.partition_point(|it| it.column < column);
        let mut nearest = letters.iter().skip(next.saturating_sub(1)).take(2);
        inked += 1.0;
        unread += f32::from(!nearest.any(|it| it.column.abs_diff(column) as f32 <= reach(it)));
    }
    [inked / em, unread / em]
}

fn is_blank(character: &Character) -> bool {
    character.text.trim().is_empty()
}

fn rise(character: char) -> f32 {
    match character {
        '\u{2E80}'.. => IDEOGRAPH,
        _ if "acegmnopqrsuvwxyz.,:;-".contains(character) => SMALL,
        'а'..='я' if !"бйф".contains(character) => SMALL,
        _ => TALL,
    }
}

/// The network places a character only roughly, so a word's ends are taken from the ink.
fn words(characters: &[Character], ink: &Ink, em: f32, columns: usize) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let (mut last_column, mut follows_blank) = (0, false);
    for character in characters {
        if is_blank(character) {
            follows_blank = true;
            continue;
        }
        let gap = ink.widest_gap(last_column..character.column);
        let is_wide = gap.as_ref().is_some_and(|gap| gap.len() as f32 > SURE_SPACE * em)
            && !character.text.starts_with(|first| rise(first) == IDEOGRAPH);
        match words.last_mut() {
            Some(word) if !follows_blank && !is_wide => word.text.push_str(character.text),
            Some(word) => {
                let middle = last_column.midpoint(character.column);
                let gap = gap.unwrap_or(middle..middle);
                word.columns.end = gap.start;
                words.push(Word { text: character.text.into(), columns: gap.end..columns });
            }
            None => words.push(Word { text: character.text.into(), columns: 0..columns }),
        }
        last_column = character.column;
        follows_blank = false;
    }
    words.iter_mut().for_each(|word| word.columns = ink.trim(word.columns.clone()));
    words
}
