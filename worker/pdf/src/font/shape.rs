//! Measures what a glyph paints, to tell blank glyphs and those that can hide others from the usual ones.

use docmoat_layout::geometry::{Bounds, Matrix, Point, around};
use docmoat_layout::page::Reach;
use read_fonts::ps::charstring::CommandSink;
use read_fonts::types::Fixed;

use crate::lexer::{Lexer, Token};

/// An outline within this share of an em each way is a speck. A full stop is three times as large.
const SPECK: f32 = 0.03;
/// In ems from its origin, where a letter has ink.
const LETTER_ROOM: Bounds = Bounds { left: -1.0, top: -1.0, right: 1.0, bottom: 1.0 };
/// In ems. The tallest brackets of mathematics reach less far.
const USUAL_REACH: f32 = 4.0;
/// In square ems. The heaviest ideographs have less ink.
const LEAST_SOLID_AREA: f32 = 0.6;

#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// It plainly paints something in its place, in the text's colour.
    pub is_inked: bool,
    /// Its outline was followed to the end, and encloses nothing.
    pub is_blank: bool,
    pub is_solid: bool,
    /// How many ems from its origin it paints, if that is further than usual. Otherwise 0.
    pub reach: u16,
    pub height: Option<Reach>,
}

impl Shape {
    /// A glyph of a viewer's own font.
    pub const USUAL: Self = Self { is_inked: true, is_blank: false, is_solid: false, reach: 0, height: None };
}

/// Follows an outline along its control points.
pub struct Tracer {
    /// To ems.
    pub matrix: Matrix,
    start: Point,
    last: Point,
    extent: Option<Bounds>,
    /// Holes count against the first, and towards the second.
    twice_area: f32,
    twice_enclosed: f32,
    /// What `twice_area` was when this contour began.
    earlier: f32,
}

impl Tracer {
    pub fn new(units_per_em: f64) -> Self {
        let matrix = Matrix([1.0 / units_per_em, 0.0, 0.0, 1.0 / units_per_em, 0.0, 0.0]);
        Self {
            matrix,
            start: [0.0; 2],
            last: [0.0; 2],
            extent: None,
            twice_area: 0.0,
            twice_enclosed: 0.0,
            earlier: 0.0,
        }
    }

    pub fn begin(&mut self, x: f64, y: f64) {
        self.twice_enclosed = self.twice_enclosed();
        self.earlier = self.twice_area;
        self.start = self.matrix.apply(x, y);
        self.last = self.start;
    }

    pub fn line(&mut self, x: f64, y: f64) {
        let (start, from, to) = (self.start, self.last, self.matrix.apply(x, y));
        self.twice_area += (from[0] - start[0]) * (to[1] - start[1]) - (from[1] - start[1]) * (to[0] - start[0]);
        self.extent = Some(self.extent.unwrap_or_else(|| around([from])).union(around([from, to])));
        self.last = to;
    }

    fn twice_enclosed(&self) -> f32 {
        self.twice_enclosed + (self.twice_area - self.earlier).abs()
    }

    fn rectangle(&mut self, [x, y, width, height]: [f64; 4]) {
        self.begin(x, y);
        for (x, y) in [(x + width, y), (x + width, y + height), (x, y + height)] {
            self.line(x, y);
        }
    }

    pub fn shape(&self) -> Shape {
        let (extent, area) = (self.extent.unwrap_or_default(), self.twice_area.abs() / 2.0);
        let reach = (-extent.left).max(-extent.top).max(extent.right).max(extent.bottom);
        Shape {
            is_inked: area > SPECK * SPECK && extent.touches(LETTER_ROOM),
            is_blank: self.twice_enclosed() / 2.0 < SPECK * SPECK,
            is_solid: area > LEAST_SOLID_AREA,
            reach: if reach > USUAL_REACH { reach.ceil() as u16 } else { 0 },
            height: self.extent.map(|extent| Reach::new(extent.top, extent.bottom)),
        }
    }
}

impl CommandSink for Tracer {
    fn move_to(&mut self, x: Fixed, y: Fixed) {
        self.begin(x.to_f64(), y.to_f64());
    }

    fn line_to(&mut self, x: Fixed, y: Fixed) {
        self.line(x.to_f64(), y.to_f64());
    }

    /// The middle of the curve stands for it.
    fn curve_to(&mut self, x0: Fixed, y0: Fixed, x1: Fixed, y1: Fixed, x: Fixed, y: Fixed) {
        self.line(x0.to_f64().midpoint(x1.to_f64()), y0.to_f64().midpoint(y1.to_f64()));
        self.line_to(x, y);
    }

    fn close(&mut self) {}
}

/// Of a Type 3 glyph. `matrix` takes it to text space, where the em is `em` high.
pub fn of_procedure(content: &[u8], matrix: Matrix, em: f32) -> Shape {
    let (mut tracer, mut saved, mut numbers) = (Tracer::new(em.into()), Vec::new(), Vec::new());
    tracer.matrix = matrix.then(tracer.matrix);
    let (mut takes_color, mut is_altered, mut is_inked) = (false, false, false);
    for token in Lexer::new(content) {
        let Token::Word(operator) = token else {
            numbers.extend(token.number());
            continue;
        };
        match (operator, &numbers[..]) {
            (b"d1", _) => takes_color = true,
            (b"W" | b"W*" | b"gs", _) => is_altered = true,
            (b"q", _) => saved.push(tracer.matrix),
            (b"Q", _) => tracer.matrix = saved.pop().unwrap_or(tracer.matrix),
            (b"cm", &[.., a, b, c, d, e, f]) => tracer.matrix = Matrix([a, b, c, d, e, f]).then(tracer.matrix),
            (b"m", &[.., x, y]) => tracer.begin(x, y),
            (b"l" | b"c" | b"v" | b"y", points) => points.as_chunks().0.iter().for_each(|&[x, y]| tracer.line(x, y)),
            (b"re", &[.., x, y, width, height]) => tracer.rectangle([x, y, width, height]),
            (b"f" | b"F" | b"f*", _) => is_inked |= !is_altered && tracer.shape().is_inked,
            (b"B" | b"B*" | b"b" | b"b*" | b"S" | b"s", _) => is_inked |= !is_altered && tracer.extent.is_some(),
            (b"BI" | b"Do", _) => {
                tracer.rectangle([0.0, 0.0, 1.0, 1.0]);
                is_inked |= !is_altered && tracer.shape().is_inked;
                // What follows is a picture's data.
                if operator == b"BI" {
                    break;
                }
            }
            _ => {}
        }
        numbers.clear();
    }
    // A picture's box says nothing of how much ink it has.
    Shape { is_inked: is_inked && takes_color, is_blank: false, is_solid: false, height: None, ..tracer.shape() }
}
