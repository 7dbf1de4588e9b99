//! Pictures as the eye counts them.

use crate::geometry::Bounds;
use crate::page::{Graphic, GraphicKind};

/// In points. A picture that is smaller either way is a bullet or an ornament.
const SMALLEST: f32 = 12.0;
/// In points. The tiles of one picture meet this exactly.
const SEAM: f32 = 1.0;

/// Where the pictures are. One that is stored in strips or tiles is whole again.
pub fn pictures(shapes: &[Graphic]) -> Vec<Bounds> {
    let mut found: Vec<Bounds> =
        shapes.iter().filter(|shape| shape.kind == GraphicKind::Picture).map(|shape| shape.bounds).collect();
    for axis in [1, 0, 1] {
        found.dedup_by(|tile, whole| {
            let ((start, end), (from, to)) = (tile.span(axis), whole.span(axis));
            let adjoins = (start - from).abs().max((end - to).abs()) < SEAM && tile.gap_to(*whole) < SEAM;
            if adjoins {
                *whole = whole.union(*tile);
            }
            adjoins
        });
    }
    found.retain(|picture| picture.width().min(picture.height()) >= SMALLEST);
    found
}
