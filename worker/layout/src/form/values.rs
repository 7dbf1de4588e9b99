//! Brings a form's ticks and values into the text of its page.

use super::{MOST_PROMPTED, TYPE_SIZE, boxes, choices};
use crate::geometry::{Bounds, Turn};
use crate::page::{Field, Glyph, Page, Span};
use crate::ruling::SLACK;
use crate::text::{Face, Text, Word};
use crate::typeset::Layer;

/// A line to write on is typed with at least this many underscores or dots.
const SHORTEST_BLANK: usize = 3;
const MOST_BLANKS: usize = 4000;

/// Readies the glyphs of a page for typesetting.
pub fn prepare(page: &mut Page) {
    page.fields.retain(|field| field.bounds.is_finite());
    choices::set(page);
    page.fields.retain(|field| !(field.is_tick_box && field.value.is_empty()));
    for field in page.fields.iter_mut().filter(|field| field.is_tick_box) {
        field.value = format!("{} {}", boxes::TICKED, field.value);
    }
    if page.fields.iter().any(|field| !field.value.is_empty()) {
        erase_blanks(page);
    }
}

/// Takes out the underscores and dots that a value is written over.
fn erase_blanks(page: &mut Page) {
    let Page { glyphs, text, fields, .. } = page;
    let is_stroke =
        |glyph: &Glyph| matches!(&text[glyph.text.range()], "_" | "." | "…" | "＿") && !glyph.is_concealed();
    let is_part = |glyph: &Glyph| is_stroke(glyph) || &text[glyph.text.range()] == " ";
    let runs = glyphs.chunk_by_mut(|a, b| is_part(a) && is_part(b) && a.y == b.y);
    for run in runs.filter(|run| run.iter().filter(|it| is_stroke(it)).count() >= SHORTEST_BLANK).take(MOST_BLANKS) {
        let (first, last) = (run[0], run[run.len() - 1]);
        let blank =
            Bounds { left: first.x, top: first.y - first.size / 2.0, right: last.x + last.advance, bottom: first.y };
        let is_over = |field: &Field| {
            !field.value.is_empty()
                && field.bounds.shared_height(blank) > 0.0
                && field.bounds.shared_width(blank) > field.bounds.width().min(blank.width()) / 2.0
        };
        if fields.iter().take(MOST_PROMPTED).any(is_over) {
            run.iter_mut().for_each(|glyph| glyph.text.end = glyph.text.start);
        }
    }
}

/// Adds each field's value to `text` as one word, and turns the fields as the main text runs. Gives the first such word.
pub fn add_values(fields: &mut [Field], text: &mut Text, layers: &mut Vec<Layer>) -> usize {
    if fields.iter().any(|field| !field.value.is_empty()) && layers.first().is_none_or(|main| main.is_concealed) {
        layers.insert(0, Layer { angle: 0, is_concealed: false, lines: Vec::new() });
    }
    let (first, turn) = (text.words.len(), Turn::new(layers.first().map_or(0, |main| main.angle)));
    fields.iter_mut().for_each(|field| field.bounds = turn.bounds(field.bounds));
    fields.sort_by(|a, b| a.bounds.top.total_cmp(&b.bounds.top).then(a.bounds.left.total_cmp(&b.bounds.left)));
    for Field { bounds, value, .. } in fields {
        let start = text.characters.len() as u32;
        text.characters.push_str(value.trim());
        let inset = SLACK.min(bounds.width() / 4.0);
        text.words.push(Word {
            text: Span { start, end: text.characters.len() as u32 },
            left: bounds.left + inset,
            right: bounds.right - inset,
            baseline: bounds.bottom,
            size: bounds.height().clamp(TYPE_SIZE.0, TYPE_SIZE.1),
            face: Face::default(),
            tag: 0,
            link: 0,
            formula: 0,
            is_spaced: true,
            is_struck: false,
            is_raised: false,
            is_lowered: false,
            is_leader: false,
        });
    }
    first
}
