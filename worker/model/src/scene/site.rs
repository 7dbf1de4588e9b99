//! A shape's place in a scene, and what each part of its text is seen against there.

use std::ops::Range;

use docmoat_layout::geometry::{Bounds, Matrix, Point};

use docmoat_protocol::Exposure;

use super::{Piece, Scene, Stance, TextBox, Typesetter};
use crate::may_hold_text;
use crate::style::{Paint, Surface, is_faint};

/// Programs differ on whether a box that is narrower than a letter wraps. In points.
const NARROWEST_WRAPPING: f32 = 6.0;

/// How a shape holds its text.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// Left, top, right and bottom, in points.
    pub insets: [f32; 4],
    /// What the shape's outline takes from each side, as shares of its size.
    pub margins: [f32; 4],
    pub wraps: bool,
    /// As [`TextBox::anchor`].
    pub anchor: f32,
    pub shrinks: bool,
    /// Whether lines that leave the shape are cut off.
    pub clips: bool,
    /// The quarters of a turn, clockwise, by which the lines run within the shape.
    pub quarters: usize,
    /// What the text is turned by beyond that.
    pub degrees: f32,
    pub columns: u16,
}

/// A stretch of one run, as the typesetter counts them.
pub struct Part {
    pub run: usize,
    pub bytes: Range<usize>,
    pub surface: Surface,
}

#[derive(Clone, Copy)]
pub struct Site<'s> {
    ground: Ground<'s>,
    /// From the unit square to the scene, if that is known.
    pub placement: Option<Matrix>,
    /// How far an animation takes it, at points along its way.
    pub shifts: &'s [Point],
    is_hidden: bool,
}

#[derive(Clone, Copy)]
enum Ground<'s> {
    Even(Surface),
    /// With the depths below and above the shape's own layers.
    Scene(&'s Scene<'s>, [usize; 2]),
}

impl<'s> Site<'s> {
    pub const fn on(surface: Surface) -> Self {
        Self { ground: Ground::Even(surface), placement: None, shifts: &[], is_hidden: false }
    }

    /// For a shape that has added these `layers` to the scene.
    pub fn new(scene: &'s Scene<'s>, placement: Option<Matrix>, layers: Range<usize>) -> Self {
        Self { ground: Ground::Scene(scene, [layers.start, layers.end]), placement, shifts: &[], is_hidden: false }
    }

    #[must_use]
    pub fn at(self, placement: Option<Matrix>) -> Self {
        Self { placement, ..self }
    }

    #[must_use]
    pub fn hidden_if(self, is_hidden: bool) -> Self {
        Self { is_hidden: self.is_hidden || is_hidden, ..self }
    }

    /// For text that may stand anywhere in the shape. A shape with no known place may be anywhere on the page.
    pub fn whole(&self) -> Surface {
        let surface = match (self.ground, self.placement) {
            (Ground::Even(surface), _) => surface,
            (Ground::Scene(_, [_, depth]), Some(placement)) => {
                self.surface(&[Bounds::of_size([1.0; 2])], Stance { placement, depth, clip: None })
            }
            (Ground::Scene(scene, [_, depth]), None) => {
                Surface { clarity: 1.0, ..scene.surface(scene.page.unwrap_or_default(), depth) }
            }
        };
        surface.hidden_if(self.is_hidden)
    }

    /// Whether all of the shape is covered or off the page.
    pub fn is_out_of_sight(&self) -> bool {
        is_faint(self.whole().clarity)
    }

    /// How much of a picture that fills the shape can be seen.
    pub fn exposure(&self) -> Exposure {
        let (scene, [lowest, depth], placement) = match (self.ground, self.placement) {
            (Ground::Scene(scene, layers), Some(placement)) => (scene, layers, placement),
            (Ground::Even(surface), _) => return Exposure { backdrop: surface.backdrop.gray(), ..Exposure::WHOLE },
            _ => return Exposure::WHOLE,
        };
        let (size, bounds) = (Some(placement.size()), placement.place(Bounds::of_size([1.0; 2])));
        if !size.is_some_and(may_hold_text) || !self.shifts.is_empty() {
            return Exposure { size, ..Exposure::WHOLE };
        }
        let (near, backdrop) = (scene.near(bounds).unwrap_or_default(), scene.surface(bounds, lowest).backdrop.gray());
        let in_front = &near[near.partition_point(|&index| index < depth)..];
        if !in_front.is_empty() && self.is_out_of_sight() {
            return Exposure::NONE;
        }
        let edge = |cells: usize| cells as f32 / Exposure::CELLS as f32;
        let is_covered = |row: usize, column: usize| {
            let cell = Bounds { left: edge(column), top: edge(row), right: edge(column + 1), bottom: edge(row + 1) };
            let cell = placement.place(cell);
            scene.page.is_some_and(|page| !page.touches(cell))
                || in_front.iter().any(|&it| scene.layers[it].blots_out(cell))
        };
        let row = |row| (0..Exposure::CELLS).map(|column| u16::from(is_covered(row, column)) << column).sum();
        Exposure { size, covered: std::array::from_fn(row), backdrop, ..Exposure::WHOLE }
    }

    /// Lets `set` give a typesetter the shape's text, and gives all of that back in parts, in order.
    pub fn settle(&self, frame: &Frame, set: impl FnOnce(&mut Typesetter)) -> Vec<Part> {
        let (placement, size) = upright(self.placement.unwrap_or(Matrix::IDENTITY), frame);
        let (text_box, columns) = (frame.text_box(size), f32::from(frame.columns.max(1)));
        let mut typesetter = Typesetter::new(text_box);
        set(&mut typesetter);
        let (mut pieces, _) = typesetter.finish();
        let part = |piece: &Piece, surface| Part { run: piece.run, bytes: piece.bytes.clone(), surface };
        let (Ground::Scene(scene, [_, depth]), Some(_)) = (self.ground, self.placement) else {
            let surface = self.whole();
            return pieces.iter().map(|piece| part(piece, surface)).collect();
        };
        if columns > 1.0 {
            pieces.iter_mut().flat_map(|piece| &mut piece.areas).for_each(|it| flow_on(it, text_box.bounds, columns));
        }
        let clip = frame.clips.then_some(Bounds { left: f32::MIN, top: 0.0, right: f32::MAX, bottom: size[1] });
        let stance = Stance { placement, depth, clip };
        let extent = Bounds::around(pieces.iter().flat_map(|piece| piece.areas));
        let is_even = self.shifts.is_empty() && scene.layers_at(extent, &stance).is_some_and(|(_, is_even)| is_even);
        let mut last = is_even.then(|| self.surface(&[extent], stance));
        let settle = |piece: &Piece| {
            // Blanks go with the words before them.
            let kept = if is_even || piece.is_blank { last } else { None };
            let surface = *last.insert(kept.unwrap_or_else(|| self.surface(&piece.areas, stance)));
            part(piece, surface.hidden_if(self.is_hidden))
        };
        pieces.iter().map(settle).collect()
    }

    fn surface(&self, areas: &[Bounds], stance: Stance) -> Surface {
        let Ground::Scene(scene, [below, _]) = self.ground else { return Surface::of(Paint::Unknown) };
        let own = (below < stance.depth).then_some(below);
        let at_rest = scene.surface_on(areas, &stance, own);
        self.shifts.iter().fold(at_rest, |so_far, &[x, y]| {
            let placement = stance.placement.then(Matrix::IDENTITY.moved(x.into(), y.into()));
            let mut moved = scene.surface_on(areas, &Stance { placement, ..stance }, own);
            // A shape takes its fill along.
            moved.backdrop = own.map_or(moved.backdrop, |own| scene.layers[own].fill.on(moved.backdrop));
            match [so_far, moved].map(|surface| is_faint(surface.clarity)) {
                [_, true] => so_far,
                [true, _] => moved,
                _ => Surface {
                    backdrop: so_far.backdrop.or(moved.backdrop),
                    clarity: so_far.clarity.max(moved.clarity),
                    ..so_far
                },
            }
        })
    }
}

impl Frame {
    /// The first column of a shape of this size, which is measured along its lines.
    pub fn text_box(&self, size: [f32; 2]) -> TextBox {
        let [left, top, right, bottom] = [0, 1, 2, 3].map(|side| {
            let of_shape = (side + self.quarters) % 4;
            self.insets[of_shape] + self.margins[of_shape] * size[side % 2]
        });
        let width = (size[0] - left - right) / f32::from(self.columns.max(1));
        TextBox {
            bounds: Bounds { left, top, right: left + width, bottom: size[1] - bottom },
            wraps: self.wraps && width >= NARROWEST_WRAPPING,
            anchor: if self.columns > 1 { 0.0 } else { self.anchor },
            shrinks: self.shrinks && self.columns <= 1,
        }
    }
}

/// Text is turned with its shape, and neither stretched nor mirrored. Gives its placement and the size of its box.
fn upright(shape: Matrix, frame: &Frame) -> (Matrix, [f32; 2]) {
    let [a, b, c, d, ..] = shape.0;
    let mut size = [a.hypot(b), c.hypot(d)];
    let own_angle = if size[1] > 0.0 { (-c).atan2(d) } else { b.atan2(a) };
    size.rotate_left(frame.quarters % 2);
    let (sin, cos) = (own_angle + (90.0 * frame.quarters as f64 + f64::from(frame.degrees)).to_radians()).sin_cos();
    let [x, y] = shape.apply(0.5, 0.5).map(f64::from);
    (Matrix([cos, sin, -sin, cos, x, y]).moved(-size[0] / 2.0, -size[1] / 2.0), size.map(|side| side as f32))
}

/// Moves what has run out of the `first` column into the later ones.
fn flow_on(area: &mut Bounds, first: Bounds, columns: f32) {
    let column = ((area.bottom - first.top) / first.height().max(1.0)).floor().clamp(0.0, columns - 1.0);
    let (across, up) = (column * first.width(), column * first.height());
    *area =
        Bounds { left: area.left + across, top: area.top - up, right: area.right + across, bottom: area.bottom - up };
}
