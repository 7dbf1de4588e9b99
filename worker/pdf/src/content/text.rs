//! Shows strings: the hot loop that turns codes into placed glyphs.

use docmoat_layout::geometry::{Point, around};
use docmoat_layout::page::{Bounds, Color, Glyph, Span, Traits};
use docmoat_model::Result;
use docmoat_model::caps::PAGE_GLYPHS;
use docmoat_model::style::is_too_small;
use hayro_syntax::object::Dict;

use super::Interpreter;
use crate::canvas::{Ink, Paint, PaintKind, Run, glyph_box, overlap};
use crate::font::Meaning;
use crate::lexer::Token;

/// A font's glyphs can be many ems wide, and then its size says little. A real one is at most this wide, in ems.
const WIDEST_GLYPH: f32 = 2.0;
/// Nor is a glyph ever drawn taller than this.
const TALLEST_GLYPH: f32 = 10.0;
/// Parts of a cluster may have width and no characters. More in a row are a word whose characters the font denies.
const MOST_MUTE_GLYPHS: usize = 4;
/// From this many points up, a letter's strokes can be as wide as small type is high.
const LEAST_BLOTTING_SIZE: f32 = 24.0;
/// A letter can blot out type of up to this share of its size.
const BLOTTED_SHARE: f32 = 0.25;
/// In ems. A wider pen turns letters into blots.
const WIDEST_PEN: f32 = 0.3;
/// The least size and the farthest place, in points, that a concealed glyph is given.
const SMALLEST: f32 = 0.01;
const FARTHEST: f32 = 1e6;

impl Interpreter<'_, '_> {
    pub(super) fn next_line(&mut self, x: f64, y: f64) {
        self.line_matrix = self.line_matrix.moved(x, y);
        self.text_matrix = self.line_matrix;
    }

    /// How the text rendering mode paints, in which colour, and whether it thickens the letters.
    fn text_ink(&self) -> (Ink, Color, bool) {
        let state = &self.state;
        let fill = if matches!(state.text.mode, 0 | 2 | 4 | 6) { state.ink(&state.fill) } else { Ink::None };
        let stroke = if matches!(state.text.mode, 1 | 2 | 5 | 6) { state.ink(&state.stroke) } else { Ink::None };
        let ink = match (fill, stroke) {
            _ if state.text.mode >= 4 => Ink::Stencil,
            (only, Ink::None) | (Ink::None, only) => only,
            _ if fill == stroke => fill,
            _ => Ink::Unknown,
        };
        let brush = if fill == Ink::None && stroke != Ink::None { state.stroke } else { state.fill };
        (ink, brush.color.unwrap_or_default(), fill != Ink::None && stroke != Ink::None)
    }

    /// Shows the strings among `items`, moving back by the numbers between them.
    pub(super) fn show(&mut self, items: &[Token]) -> Result {
        let index = match self.state.text.font {
            Some(index) => index,
            None => {
                self.canvas.is_damaged |=
                    items.iter().any(|item| item.string(&mut self.scratch).is_some_and(|it| !it.is_empty()));
                self.library.load_font(&Dict::default())?
            }
        };
        let (ink, color, is_thickened) = self.text_ink();
        let (text, clip, mark) = (self.state.text, self.state.clip, self.marks.current);
        let side = self.canvas.page.width.max(self.canvas.page.height);
        let (font, job) = (&mut self.library.fonts[index], self.library.job);
        let (content_id, is_clip_box) = (mark.content_id, self.state.is_clip_box);
        let mut run = Run { start: 0, depth: 0, ink, may_be_blank: false, clip, is_clip_box, content_id };
        self.canvas.begin_run(run);
        self.is_text_clip |= text.mode >= 4;

        // Everything is worked out along the line, in text space; `step` is one unit of that on the page.
        let matrix = self.text_matrix.then(self.state.matrix);
        let ([a, b, c, d, ..], is_vertical) = (matrix.0, font.traits.has(Traits::VERTICAL));
        let step = if is_vertical { [-c, -d] } else { [a * text.stretch, b * text.stretch] }.map(|part| part as f32);
        let origin = matrix.apply(0.0, text.rise);
        let (scale, unit) = (text.size as f32, (step[0] * step[0] + step[1] * step[1]).sqrt());
        let em = scale.abs() * font.em;
        let size = if is_vertical { em * unit } else { em * (matrix.area() * text.stretch.abs()) as f32 / unit };
        let size = if size.is_finite() { size } else { 0.0 };
        let forward = step.map(|part| part / unit * scale.signum());
        let is_tiny = is_too_small(size, em * unit / size, side);
        let traits = font.traits.with(Traits::BOLD, is_thickened).with(Traits::ARTIFACT, mark.is_artifact);
        let model = Glyph { size, angle: angle(forward), font: index as u16, color, traits, ..Glyph::default() };
        let spacing = if is_vertical { -1.0 } else { 1.0 };
        let (letter_spacing, word_spacing) = (spacing * text.letter_spacing as f32, spacing * text.word_spacing as f32);
        let is_clip_open = clip.width() > 0.0 && clip.height() > 0.0;
        let is_stroked = matches!(text.mode, 1 | 2 | 5 | 6);
        let pen = if is_stroked { (self.state.line_width.abs() * self.state.matrix.area().sqrt()) as f32 } else { 0.0 };
        let spill = if pen > WIDEST_PEN * size { pen } else { 0.0 };

        let (mut along, mut blots, mut spills) = (0.0_f32, Vec::new(), Vec::new());
        for item in items {
            if let Token::Number(back) = item {
                along -= spacing * *back as f32 * 0.001 * scale;
                continue;
            }
            let mut string = item.string(&mut self.scratch).unwrap_or_default();
            if self.canvas.page.glyphs.len() + string.len() > PAGE_GLYPHS {
                self.canvas.is_damaged = true;
                string = &string[..PAGE_GLYPHS.saturating_sub(self.canvas.page.glyphs.len())];
            }
            while !string.is_empty() {
                let code;
                (code, string) = font.split(string);
                // It is read where it lies, since copying it stalls the processor.
                let entry = match font.known(code) {
                    Some(known) => known,
                    None => &font.learn(code, &mut self.library.predefined, job)?,
                };
                if (entry.may_be_blank || run.may_be_blank) && entry.meaning != Meaning::Character(' ') {
                    run.may_be_blank = entry.may_be_blank;
                    run.ink = if entry.is_blank && !is_stroked { Ink::None } else { ink };
                    self.canvas.begin_run(run);
                }
                let page = &mut self.canvas.page;
                let from = along + entry.advance.min(0.0) * scale;
                along += entry.advance * scale + letter_spacing + if code == b" " { word_spacing } else { 0.0 };
                let (x, y) = (origin[0] + from * step[0], origin[1] + from * step[1]);
                let (advance, start) = ((entry.advance * scale * unit).abs(), page.text.len() as u32);
                if (entry.reach > 0 || spill > 0.0) && !mark.is_off {
                    let reach = f32::from(entry.reach.max(1)) * size.max(em * unit) + spill;
                    spills.push(around([[x, y]]).grown(reach));
                }
                match entry.meaning {
                    Meaning::Character(character) => page.text.push(character),
                    Meaning::Sequence(index) => page.text.push_str(font.sequence(index)),
                    Meaning::Nothing => {
                        self.mute_glyphs += usize::from(advance > 0.0);
                        self.canvas.has_mute_words |= self.mute_glyphs > MOST_MUTE_GLYPHS;
                        widen_last(&mut page.glyphs, [x, y], advance);
                        continue;
                    }
                    Meaning::Unknown => self.canvas.has_unknown_glyphs = true,
                }
                self.mute_glyphs = 0;
                // It is judged where it lies, for the same reason.
                let text = Span { start, end: page.text.len() as u32 };
                let glyph =
                    page.glyphs.push_mut(Glyph { text, x, y, advance, code: entry.code, reach: entry.height, ..model });
                let is_within = clip.left <= x && x < clip.right && clip.top < y && y <= clip.bottom;
                let is_clipped = !(is_clip_open && (is_within || reaches_into(clip, glyph)));
                let is_speck = is_tiny && is_too_small((advance / WIDEST_GLYPH).min(size * TALLEST_GLYPH), 1.0, side);
                if mark.is_off || is_clipped || is_speck {
                    conceal(glyph);
                } else if entry.is_solid || size >= LEAST_BLOTTING_SIZE && entry.meaning != Meaning::Character(' ') {
                    let blots_up_to = if entry.is_solid { f32::INFINITY } else { BLOTTED_SHARE * size };
                    blots.push((glyph_box(glyph, 0.0..1.0, -0.2..0.8), page.glyphs.len() as u32 - 1, blots_up_to));
                }
            }
        }
        for (bounds, index, blots_up_to) in blots {
            let Some(bounds) = overlap(bounds, clip) else { continue };
            let paint = Paint { kind: PaintKind::Glyph { index, blots_up_to }, ..Paint::unknown(bounds) };
            match ink {
                Ink::Plain(color, opacity) => self.canvas.paint(Paint { color: Some(color), opacity, ..paint }),
                Ink::Unknown | Ink::Stencil => self.canvas.paint(paint),
                Ink::None => {}
            }
        }
        // Glyphs that paint far beyond their places may cover anything there.
        if let Some(bounds) = spills.into_iter().reduce(Bounds::union).and_then(|all| overlap(all, clip))
            && ink != Ink::None
        {
            self.canvas.paint(Paint::unknown(bounds));
        }
        let along = f64::from(along);
        self.text_matrix = if is_vertical {
            self.text_matrix.moved(0.0, -along)
        } else {
            self.text_matrix.moved(along * text.stretch, 0.0)
        };
        Ok(())
    }
}

fn angle([x, y]: [f32; 2]) -> u16 {
    if y == 0.0 && x > 0.0 { 0 } else { y.atan2(x).to_degrees().round().rem_euclid(360.0) as u16 }
}

/// Layout passes over glyphs without a size or a place, and concealed ones must reach it to be reported.
#[cold]
fn conceal(glyph: &mut Glyph) {
    let near = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(-FARTHEST, FARTHEST) };
    let (size, advance) = (near(glyph.size).max(SMALLEST), near(glyph.advance));
    let traits = glyph.traits.with(Traits::CONCEALED, true);
    *glyph = Glyph { x: near(glyph.x), y: near(glyph.y), size, advance, traits, ..*glyph };
}

/// Gives the width of a glyph without characters to the glyph that it follows, so that no gap parts their word.
fn widen_last(glyphs: &mut [Glyph], [x, y]: Point, advance: f32) {
    if let Some(last) = glyphs.last_mut().filter(|last| (x - last.x).hypot(y - last.y) < last.advance + 0.1 * last.size)
    {
        last.advance += advance;
    }
}

/// Whether any of a glyph's box, from its descender to its ascender, lies within `clip`.
#[cold]
fn reaches_into(clip: Bounds, glyph: &Glyph) -> bool {
    glyph_box(glyph, 0.0..1.0, -0.2..0.8).touches(clip)
}
