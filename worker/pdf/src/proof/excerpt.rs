//! Cuts a page's content down to what bears on a proof, so that the renderer parses little and loads few fonts.

use docmoat_layout::geometry::around;
use docmoat_layout::page::{Bounds, Glyph};
use docmoat_model::caps::PAGE_GRAPHICS;

use crate::canvas::{Canvas, Operation, Paint, PaintKind};
use crate::lexer::{Lexer, Token};
use crate::reach;

/// In ems, how far a usual glyph paints beyond its advance. Others are among the canvas's paints.
const GLYPH_REACH: f32 = 1.5;
/// Once paths have taken this much following, bounds alone decide.
const MOST_EFFORT: usize = 1 << 20;
/// No real page has so many states saved at once.
const MOST_SAVED: usize = 1 << 16;
/// More than any command that is looked into has.
const MOST_OPERANDS: usize = 5;
/// Black ink as the renderer's CMYK profile has it. Preparing that profile takes longer than reading ten pages.
const BLACK_IN_RGB: &[u8] = b" 0.1373 0.1216 0.1255 rg ";
const BLACK_IN_CMYK: &[u8] = b" 0 0 0 1 k ";

/// The part of the graphics state that is written only where it is used.
#[derive(Clone, Copy, Default)]
struct Deferred<'c> {
    font: &'c [u8],
    fills_black: bool,
}

#[derive(Default)]
struct Excerpt<'c> {
    bytes: Vec<u8>,
    /// Nothing before this may be taken back.
    settled: usize,
    deferred: Deferred<'c>,
    /// Where each open `q` is in `bytes`, and what it saved.
    saved: Vec<(usize, Deferred<'c>)>,
    /// For each open mark, whether it is a layer's.
    marks: Vec<bool>,
}

/// `content`, which painted `canvas`, without the operations that paint none of `places`.
pub fn of(content: &[u8], canvas: &Canvas, places: &[Bounds]) -> Option<Vec<u8>> {
    let (mut excerpt, mut end) = (Excerpt::default(), 0);
    for (operation, is_kept) in canvas.operations.iter().zip(choose(canvas, places)) {
        excerpt.set_state(&content[end..operation.bytes.start])?;
        if is_kept {
            excerpt.paint(&content[operation.bytes.clone()], operation);
        }
        end = operation.bytes.end;
    }
    Some(excerpt.bytes)
}

/// For each operation, whether it is kept.
fn choose(canvas: &Canvas, places: &[Bounds]) -> Vec<bool> {
    let all = Bounds::around(places.iter().copied());
    let is_near = |bounds: Bounds| bounds.touches(all) && places.iter().any(|place| place.touches(bounds));
    let reach = |glyph: &Glyph| around([[glyph.x, glyph.y]]).grown(glyph.advance + GLYPH_REACH * glyph.size);
    let mut effort = 0;
    // A picture costs so much to decode that it is worth following its clip.
    let mut is_seen = |paint: &Paint| {
        let follows_clip = paint.kind == PaintKind::Picture && effort < MOST_EFFORT;
        is_near(paint.bounds)
            && (!follows_clip || places.iter().any(|place| reach::of(paint, canvas, *place, &mut effort).area > 0.0))
    };
    let has_glyph = |glyphs| canvas.page.glyphs.get(glyphs).is_none_or(|it: &[_]| it.iter().map(reach).any(is_near));
    let (mut are_kept, mut is_followed) = (vec![false; canvas.operations.len()], false);
    // Backwards, since text that is kept needs the text that leads up to its place.
    for (index, operation) in canvas.operations.iter().enumerate().rev() {
        let before = index.checked_sub(1).map(|before| &canvas.operations[before]);
        let (paints, glyphs) = before.map_or((0, 0), |before| (before.paints, before.glyphs));
        are_kept[index] = operation.is_needed
            || operation.is_text && is_followed
            || canvas.paints[paints.min(PAGE_GRAPHICS)..operation.paints].iter().any(&mut is_seen)
            || has_glyph(glyphs..operation.glyphs);
        if operation.is_text {
            is_followed = are_kept[index] && operation.goes_on;
        }
    }
    are_kept
}

impl<'c> Excerpt<'c> {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        self.bytes.push(b' ');
    }

    fn settle(&mut self, bytes: &[u8]) {
        self.write(bytes);
        self.settled = self.bytes.len();
    }

    fn write_font(&mut self) {
        let font = std::mem::take(&mut self.deferred.font);
        self.write(font);
    }

    fn paint(&mut self, bytes: &[u8], operation: &Operation) {
        if operation.is_text || !operation.is_flat {
            self.write_font();
        }
        if self.deferred.fills_black && operation.is_flat {
            self.settle(&[BLACK_IN_RGB, bytes, BLACK_IN_CMYK].concat());
        } else {
            self.settle(bytes);
        }
    }

    /// Takes the commands between two operations.
    fn set_state(&mut self, commands: &'c [u8]) -> Option<()> {
        let (mut lexer, mut start, mut operands) = (Lexer::new(commands), 0, Vec::new());
        while let Some(token) = lexer.next() {
            match token {
                _ if self.saved.len() > MOST_SAVED => return None,
                Token::Word(operator) if !matches!(operator, b"true" | b"false" | b"null") => {
                    let end = commands.len() - lexer.rest().len();
                    self.command(operator, &operands, &commands[start..end]);
                    operands.clear();
                    start = end;
                }
                _ if operands.len() < MOST_OPERANDS => operands.push(token),
                _ => {}
            }
        }
        Some(())
    }

    fn command(&mut self, operator: &[u8], operands: &[Token], whole: &'c [u8]) {
        match operator {
            b"q" => {
                self.saved.push((self.bytes.len(), self.deferred));
                self.write(b"q");
            }
            b"Q" => {
                let Some((start, deferred)) = self.saved.pop() else { return };
                self.deferred = deferred;
                if start < self.settled { self.write(b"Q") } else { self.bytes.truncate(start) }
            }
            b"BMC" | b"BDC" => {
                let is_layer = operands.first() == Some(&Token::Name(b"OC"));
                self.marks.push(is_layer);
                if is_layer {
                    self.settle(whole);
                }
            }
            b"EMC" => {
                if self.marks.pop() == Some(true) {
                    self.settle(whole);
                }
            }
            b"Tf" => self.deferred.font = whole,
            // It may set a font of its own.
            b"gs" => {
                self.write_font();
                self.write(whole);
            }
            b"g" | b"rg" | b"k" | b"cs" | b"sc" | b"scn" => {
                self.deferred.fills_black = operator == b"k" && operands == [0.0, 0.0, 0.0, 1.0].map(Token::Number);
                self.write(whole);
            }
            _ => self.write(whole),
        }
    }
}
