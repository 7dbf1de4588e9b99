//! Glyphs to lines. Everything here looks at one page alone.

mod accents;
mod decorations;
mod letters;
mod spacing;
mod strands;
mod words;

use self::decorations::Decorations;
use self::letters::{LONGEST_LETTER, SCRIPT_RATIO};
use self::words::Compositor;
use super::page::Page;
use super::text::{Line, Text};
use super::{formula, prose};

/// A drop capital is over this many times the size of the lines beside it.
const SMALLEST_DROP_CAPITAL: f32 = 0.9 * SCRIPT_RATIO;
const DROP_CAPITAL_GAP_EMS: f32 = 1.5;
const MOST_LINES_TRIED: usize = 24;
const LETTERS_PER_WORD: usize = 4;

/// The lines that run in one direction, in its coordinates and from the top down.
///
/// Concealed lines get layers of their own, so that they cannot disturb what a person sees.
pub struct Layer {
    pub angle: u16,
    pub is_concealed: bool,
    pub lines: Vec<Line>,
}

/// Takes the page's glyphs and gives its layers: the visible first, and of those the fullest first.
pub fn layers(page: &mut Page) -> (Text, Vec<Layer>) {
    let formulas = formula::take(page);
    let (letters, mut runs) = letters::runs(page);
    page.glyphs = Vec::new();
    let mut source = std::mem::take(&mut page.text);
    let mut text = Text {
        characters: String::with_capacity(source.len()),
        words: Vec::with_capacity(letters.len() / LETTERS_PER_WORD),
        tags: std::mem::take(&mut page.tags),
        formulas,
    };
    let layer_of = |run: &letters::Run| (run.is_concealed, run.angle);
    runs.sort_by(|a, b| layer_of(a).cmp(&layer_of(b)).then(a.left.total_cmp(&b.left)));
    let (mut compositor, mut gathered, mut layers) = (Compositor::default(), Vec::new(), Vec::new());
    for runs in runs.chunk_by(|a, b| layer_of(a) == layer_of(b)) {
        let (is_concealed, angle) = layer_of(&runs[0]);
        let decorations = Decorations::new(page, angle);
        let mut lines = Vec::with_capacity(runs.len());
        for runs in strands::number(runs, &letters).chunk_by(|a, b| a.0 == b.0) {
            let strand = match runs {
                [(_, only)] if !accents::has_any(&letters[only.letters.clone()]) => &letters[only.letters.clone()],
                _ => {
                    strands::gather(runs, &letters, &mut gathered);
                    accents::compose(&mut gathered, &mut source);
                    &gathered
                }
            };
            let first_word = text.words.len();
            compositor.set_words(strand, &source, &decorations, &mut text);
            let longest = runs.iter().max_by_key(|(_, run)| run.letters.len());
            let order = longest.map_or(0, |(_, run)| run.letters.start as u32);
            words::set_lines(&text, first_word..text.words.len(), order, &mut lines);
        }
        lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        join_drop_capitals(&mut text, &mut lines);
        prose::mark(&text, &mut lines);
        layers.push(Layer { angle, is_concealed, lines });
    }
    let length = |layer: &Layer| layer.lines.iter().map(|line| line.length).sum::<u32>();
    layers.sort_by_cached_key(|layer| (layer.is_concealed, std::cmp::Reverse(length(layer))));
    (text, layers)
}

/// A drop capital is one large letter with the indented lines of its paragraph beside it. It starts the topmost.
fn join_drop_capitals(text: &mut Text, lines: &mut Vec<Line>) {
    for place in 0..lines.len() {
        let capital = lines[place];
        if capital.length > LONGEST_LETTER || !lone_capital(text, &capital) {
            continue;
        }
        let is_beside = |line: &Line| {
            capital.size > SMALLEST_DROP_CAPITAL * line.size
                && (-line.size..DROP_CAPITAL_GAP_EMS * line.size).contains(&(line.bounds.left - capital.bounds.right))
                && (capital.bounds.top..capital.baseline - line.size / 2.0).contains(&line.baseline)
                && line.words.len() > 1
        };
        let Some(first) = (place.saturating_sub(MOST_LINES_TRIED)..place).find(|other| is_beside(&lines[*other]))
        else {
            continue;
        };
        let (letter, word) = (text.words[capital.words.start as usize], lines[first].words.start as usize);
        if letter.is_concealed() == text.words[word].is_concealed() && letter.formula.max(text.words[word].formula) == 0
        {
            let joined = [text.spelling(&letter), text.spelling(&text.words[word])].concat();
            text.words[word].text.start = text.characters.len() as u32;
            text.characters.push_str(&joined);
            text.words[word].text.end = text.characters.len() as u32;
            lines[place].length = 0;
        }
    }
    lines.retain(|line| line.length > 0);
}

fn lone_capital(text: &Text, line: &Line) -> bool {
    let mut letters = text.characters_of(line).filter(|letter| letter.is_alphanumeric());
    line.words.len() == 1 && letters.next().is_some_and(char::is_uppercase) && letters.next().is_none()
}
