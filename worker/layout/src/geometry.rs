//! Points, upright rectangles and transforms, for pages and slides alike.

use docmoat_protocol::Rect;

pub type Point = [f32; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Bounds {
    pub fn of_size([right, bottom]: [f32; 2]) -> Self {
        Self { left: 0.0, top: 0.0, right, bottom }
    }

    /// Where it starts and ends: across for axis 0, and down for axis 1.
    pub fn span(self, axis: usize) -> (f32, f32) {
        if axis == 0 { (self.left, self.right) } else { (self.top, self.bottom) }
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn area(self) -> f32 {
        self.width() * self.height()
    }

    pub fn center_x(self) -> f32 {
        (self.left + self.right) / 2.0
    }

    pub fn center_y(self) -> f32 {
        (self.top + self.bottom) / 2.0
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The smallest rectangle that holds them all.
    pub fn around(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().reduce(Self::union).unwrap_or_default()
    }

    #[must_use]
    pub fn grown(self, by: f32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    /// The width that both cover. If negative, the gap between them.
    pub fn shared_width(self, other: Self) -> f32 {
        self.right.min(other.right) - self.left.max(other.left)
    }

    pub fn shared_height(self, other: Self) -> f32 {
        self.bottom.min(other.bottom) - self.top.max(other.top)
    }

    /// The white between them, along whichever axis has more.
    pub fn gap_to(self, other: Self) -> f32 {
        (-self.shared_width(other)).max(-self.shared_height(other)).max(0.0)
    }

    pub fn touches(self, other: Self) -> bool {
        self.shared_width(other) >= 0.0 && self.shared_height(other) >= 0.0
    }

    pub fn encloses(self, other: Self) -> bool {
        self.left <= other.left && other.right <= self.right && self.top <= other.top && other.bottom <= self.bottom
    }

    pub fn holds_center_of(self, other: Self) -> bool {
        (self.left..=self.right).contains(&other.center_x()) && (self.top..=self.bottom).contains(&other.center_y())
    }

    pub fn is_finite(self) -> bool {
        (self.left + self.top + self.right + self.bottom).is_finite()
    }
}

impl From<Bounds> for Rect {
    fn from(bounds: Bounds) -> Self {
        Self { x: bounds.left, y: bounds.top, width: bounds.width(), height: bounds.height() }
    }
}

/// The upright box around `points`.
pub fn around(points: impl IntoIterator<Item = Point>) -> Bounds {
    Bounds::around(points.into_iter().map(|[x, y]| Bounds { left: x, top: y, right: x, bottom: y }))
}

/// An affine transform, as `[a b c d e f]` in the manner of PDF.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix(pub [f64; 6]);

impl Matrix {
    /// The width and height of what it makes of the unit square.
    pub fn size(self) -> [f32; 2] {
        let [a, b, c, d, ..] = self.0;
        [a.hypot(b), c.hypot(d)].map(|side| side as f32)
    }

    pub const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    /// Takes `inner` onto `outer`.
    pub fn fitting(inner: Bounds, outer: Bounds) -> Self {
        let scale = [outer.width() / inner.width().max(1.0), outer.height() / inner.height().max(1.0)].map(f64::from);
        Self([scale[0], 0.0, 0.0, scale[1], outer.left.into(), outer.top.into()])
            .moved((-inner.left).into(), (-inner.top).into())
    }

    /// This transform, and `outer` after it.
    #[inline]
    pub fn then(self, outer: Self) -> Self {
        let ([a, b, c, d, e, f], [g, h, i, j, k, l]) = (self.0, outer.0);
        Self([a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l])
    }

    /// With the origin moved to its own point `x`, `y`.
    #[inline]
    pub fn moved(self, x: f64, y: f64) -> Self {
        let [a, b, c, d, e, f] = self.0;
        Self([a, b, c, d, x * a + y * c + e, x * b + y * d + f])
    }

    #[inline]
    pub fn apply(&self, x: f64, y: f64) -> Point {
        let [.., e, f] = self.moved(x, y).0;
        [e as f32, f as f32]
    }

    /// The upright box around a rectangle given by two corners.
    pub fn bounds(&self, [x0, y0, x1, y1]: [f64; 4]) -> Bounds {
        around([self.apply(x0, y0), self.apply(x1, y0), self.apply(x0, y1), self.apply(x1, y1)])
    }

    pub fn place(&self, Bounds { left, top, right, bottom }: Bounds) -> Bounds {
        self.bounds([left, top, right, bottom].map(f64::from))
    }

    /// Whether upright rectangles stay upright.
    pub fn is_upright(&self) -> bool {
        const ROUNDING: f64 = 1e-4;
        let [a, b, c, d, ..] = self.0.map(f64::abs);
        (b + c).min(a + d) <= ROUNDING * (a + b + c + d)
    }

    /// Whether both axes are scaled alike.
    pub fn is_even(&self) -> bool {
        const ALIKE_WHEN_SQUARED: std::ops::Range<f64> = 0.9..1.1;
        let [a, b, c, d, ..] = self.0;
        ALIKE_WHEN_SQUARED.contains(&((a * a + b * b) / (c * c + d * d)))
    }

    /// What areas are multiplied by.
    pub fn area(&self) -> f64 {
        let [a, b, c, d, ..] = self.0;
        (a * d - b * c).abs()
    }
}

/// Turns the page about its corner until text at some angle runs rightwards.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    sin: f32,
    cos: f32,
}

impl Turn {
    pub fn new(angle: u16) -> Self {
        let (sin, cos) = match angle {
            0 => (0.0, 1.0),
            90 => (1.0, 0.0),
            180 => (0.0, -1.0),
            270 => (-1.0, 0.0),
            _ => f32::from(angle).to_radians().sin_cos(),
        };
        Self { sin, cos }
    }

    #[must_use]
    pub fn back(self) -> Self {
        Self { sin: -self.sin, ..self }
    }

    pub fn point(self, x: f32, y: f32) -> (f32, f32) {
        (x * self.cos + y * self.sin, y * self.cos - x * self.sin)
    }

    pub fn bounds(self, bounds: Bounds) -> Bounds {
        let Bounds { left, top, right, bottom } = bounds;
        if self.cos == 1.0 {
            return bounds;
        }
        around([(left, top), (right, top), (left, bottom), (right, bottom)].map(|(x, y)| self.point(x, y).into()))
    }
}

/// The middle one of `values`, which it reorders.
pub(crate) fn median(values: &mut [f32]) -> Option<f32> {
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1)
}

/// Whether two type sizes look the same.
pub(crate) fn same_size(a: f32, b: f32) -> bool {
    const UNNOTICED_SHARE: f32 = 0.06;
    (a - b).abs() <= UNNOTICED_SHARE * a.max(b)
}
