//! Estimates where text falls in a box. The fonts are not at hand, so it is set three times: in a narrow face, a usual
//! one and a wide one. A piece of text counts as seen if it is seen in any of the three.

use std::ops::Range;

use docmoat_layout::geometry::Bounds;

/// Each face's width of letters and height of lines, as shares of the usual ones.
const FACES: [(f32, f32); 3] = [(0.8, 0.93), (0.97, 1.0), (1.15, 1.05)];
/// In ems, as are the next three.
const LINE_HEIGHT: f32 = 1.2;
pub const DESCENT: f32 = 0.25;
const CAPITAL_HEIGHT: f32 = 0.7;
const TAB_WIDTH: f32 = 2.0;
/// A piece ends at the first break after this many characters. Smaller ones would follow the estimate's errors.
const PIECE_CHARACTERS: usize = 24;
/// From here on, characters are square and a line may break after any of them.
const FIRST_IDEOGRAPH: char = '\u{2E80}';

#[derive(Clone, Copy)]
pub struct TextBox {
    /// Within the insets.
    pub bounds: Bounds,
    pub wraps: bool,
    /// The share of the spare height that lies above the text: 0 at the top, 0.5 in the middle, 1 at the bottom.
    pub anchor: f32,
    /// Whether text that is too tall is made smaller until it fits.
    pub shrinks: bool,
}

/// In points.
#[derive(Clone, Copy, Default)]
pub struct ParagraphFormat {
    /// The share of the spare width that lies to the left of a line.
    pub alignment: f32,
    pub left_indent: f32,
    pub right_indent: f32,
    /// Added to the left indent.
    pub first_line_indent: f32,
    pub space_before: f32,
    pub space_after: f32,
    /// As a share of single spacing.
    pub line_spacing: Option<f32>,
    /// An exact height, which overrules the spacing.
    pub line_height: Option<f32>,
    /// The size of type that gives an empty line its height.
    pub points: f32,
}

/// A few words of one run that stay on one line.
pub struct Piece {
    /// The runs are counted from 0, through all paragraphs.
    pub run: usize,
    /// Within the run's text.
    pub bytes: Range<usize>,
    /// Where its letters stand in each face.
    pub areas: [Bounds; 3],
    pub is_blank: bool,
}

pub struct Typesetter {
    frame: TextBox,
    format: Option<ParagraphFormat>,
    runs: usize,
    pieces: Vec<Piece>,
    pens: [Pen; 3],
}

/// How far one face has come.
#[derive(Clone, Copy, Default)]
struct Pen {
    /// From the box's top left.
    x: f32,
    y: f32,
    /// The largest type on the line.
    points: f32,
    first_piece: usize,
}

impl Typesetter {
    pub fn new(frame: TextBox) -> Self {
        Self { frame, format: None, runs: 0, pieces: Vec::new(), pens: Default::default() }
    }

    pub fn paragraph(&mut self, format: ParagraphFormat) {
        self.end_paragraph();
        for pen in &mut self.pens {
            pen.x = (format.left_indent + format.first_line_indent).max(format.left_indent.min(0.0));
            pen.y += if self.format.is_some() { format.space_before } else { 0.0 };
        }
        self.format = Some(format);
    }

    /// Sets a run in type of this size. Its pieces hold all of its text, and a line feed breaks the line.
    pub fn run(&mut self, text: &str, points: f32) {
        self.spaced_run(text, points, 0.0, 0.0);
    }

    /// With `tracking` added to each letter, and standing `rise` above the line, both in points.
    pub fn spaced_run(&mut self, text: &str, points: f32, tracking: f32, rise: f32) {
        let format = *self.format.get_or_insert_default();
        let room = self.frame.bounds.width() - format.right_indent;
        let (mut start, mut characters) = (0, PIECE_CHARACTERS);
        let most_ems = if self.frame.wraps { (room - format.left_indent) / points } else { f32::MAX };
        while start < text.len() {
            let Word { text: word, length, advance, inked } = Word::first(&text[start..], most_ems, points, tracking);
            for (face, (scale, _)) in FACES.into_iter().enumerate() {
                let pen = self.pens[face];
                if self.frame.wraps && pen.points > 0.0 && inked > 0.0 && pen.x + inked * scale > room {
                    self.end_line(face);
                    characters = PIECE_CHARACTERS;
                }
            }
            if characters >= PIECE_CHARACTERS {
                let (top, bottom) = (-rise - CAPITAL_HEIGHT * points, -rise);
                let areas = self.pens.map(|pen| Bounds { left: pen.x, top, right: pen.x, bottom });
                self.pieces.push(Piece { run: self.runs, bytes: start..start, areas, is_blank: true });
                characters = 0;
            }
            start += word.len();
            characters += length;
            let Some(piece) = self.pieces.last_mut() else { return };
            let is_blank_so_far = piece.is_blank;
            piece.is_blank = is_blank_so_far && word.trim_start().is_empty();
            piece.bytes.end = start;
            for ((pen, area), (scale, _)) in self.pens.iter_mut().zip(&mut piece.areas).zip(FACES) {
                if inked > 0.0 {
                    area.left = if is_blank_so_far { pen.x } else { area.left };
                    area.right = pen.x + inked * scale;
                }
                pen.x += advance * scale;
                pen.points = pen.points.max(points);
            }
            if word.ends_with(['\n', '\u{B}']) {
                (0..FACES.len()).for_each(|face| self.end_line(face));
                characters = PIECE_CHARACTERS;
            }
        }
        self.runs += 1;
    }

    /// The pieces in the order of the text, and its height in each face.
    pub fn finish(mut self) -> (Vec<Piece>, [f32; 3]) {
        self.end_paragraph();
        let TextBox { bounds, anchor, shrinks, .. } = self.frame;
        let after = self.format.map_or(0.0, |format| format.space_after);
        let heights = self.pens.map(|pen| pen.y - after);
        for (face, height) in heights.into_iter().enumerate() {
            let scale = if shrinks && height > bounds.height() { (bounds.height() / height).max(0.0) } else { 1.0 };
            let top = bounds.top + (bounds.height() - height * scale) * anchor;
            for area in self.pieces.iter_mut().map(|piece| &mut piece.areas[face]) {
                let (left, right) = (bounds.left + area.left, bounds.left + area.right);
                *area = Bounds { left, top: top + area.top * scale, right, bottom: top + area.bottom * scale };
            }
        }
        (self.pieces, heights)
    }

    fn end_paragraph(&mut self) {
        let Some(format) = self.format else { return };
        for face in 0..FACES.len() {
            self.end_line(face);
            self.pens[face].y += format.space_after;
        }
    }

    fn end_line(&mut self, face: usize) {
        let (format, pen) = (self.format.unwrap_or_default(), self.pens[face]);
        let points = if pen.points > 0.0 { pen.points } else { format.points };
        let single = points * LINE_HEIGHT * FACES[face].1;
        let height = format.line_height.unwrap_or(single * format.line_spacing.unwrap_or(1.0));
        let baseline = pen.y + height - DESCENT * points.min(height);
        let line = &mut self.pieces[pen.first_piece..];
        let inked = line.iter().map(|piece| piece.areas[face]).rfind(|area| area.width() > 0.0);
        let spare = self.frame.bounds.width() - format.right_indent - inked.map_or(0.0, |area| area.right);
        let shift = spare * format.alignment;
        for area in line.iter_mut().map(|piece| &mut piece.areas[face]) {
            let (top, bottom) = (area.top + baseline, area.bottom + baseline);
            *area = Bounds { left: area.left + shift, top, right: area.right + shift, bottom };
        }
        self.pens[face] = Pen { x: format.left_indent, y: pen.y + height, points: 0.0, first_piece: self.pieces.len() };
    }
}

/// Text up to a place where a line may break.
struct Word<'t> {
    text: &'t str,
    /// In characters.
    length: usize,
    /// In points of the usual face, with and without the blanks at its end.
    advance: f32,
    inked: f32,
}

impl<'t> Word<'t> {
    /// One that is wider than `most_ems` breaks anywhere.
    #[inline]
    fn first(text: &'t str, most_ems: f32, points: f32, tracking: f32) -> Self {
        let (mut rest, mut width, mut length, mut advance, mut inked) = (text.chars(), 0.0, 0, 0.0, 0.0);
        for character in rest.by_ref() {
            width += ems(character);
            advance += (ems(character) * points + tracking).max(0.0);
            length += 1;
            let is_letter = ('.'..='~').contains(&character);
            inked = if is_letter || !character.is_whitespace() { advance } else { inked };
            let breaks = !is_letter && matches!(character, ' ' | '\t' | '\n' | '\u{B}' | '-' | FIRST_IDEOGRAPH..);
            if breaks || width > most_ems {
                break;
            }
        }
        Self { text: &text[..text.len() - rest.as_str().len()], length, advance, inked }
    }
}

/// A character's width in a usual face.
#[inline]
fn ems(character: char) -> f32 {
    // A table spares the processor a branch that it cannot foresee.
    const OF_ASCII: [f32; 128] = {
        let (mut widths, mut code) = ([0.0; 128], 0);
        while code < widths.len() {
            widths[code] = width_of_class(code as u8 as char);
            code += 1;
        }
        widths
    };
    OF_ASCII.get(character as usize).copied().unwrap_or_else(|| width_of_class(character))
}

const fn width_of_class(character: char) -> f32 {
    match character {
        '\t' => TAB_WIDTH,
        '\n' | '\u{B}' | '\u{300}'..='\u{36F}' | '\u{200B}'..='\u{200F}' => 0.0,
        ' ' | '\u{A0}' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '!' | '\'' | '|' => 0.26,
        'f' | 'r' | 't' | '-' | '(' | ')' | '/' => 0.33,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.83,
        'A'..='Z' => 0.66,
        FIRST_IDEOGRAPH.. => 1.0,
        _ => 0.54,
    }
}
