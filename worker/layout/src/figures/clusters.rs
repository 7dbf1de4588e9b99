//! Marks that touch make one drawing.

use crate::geometry::Bounds;

/// The page is divided into this many squares each way, and marks in neighbouring squares are one drawing.
const SQUARES: usize = u64::BITS as usize;
/// A frame or a logo has fewer marks than this.
pub const FEWEST_MARKS: u32 = 4;
/// A mark that covers this share of the page is its background.
pub const BACKGROUND: f32 = 0.6;

/// Part of a drawing, counted as `weight` strokes.
pub struct Mark {
    pub bounds: Bounds,
    pub weight: u32,
}

/// The bounds of each group of enough marks that touch.
pub fn find(marks: &[Mark], page: Bounds) -> Vec<Bounds> {
    if marks.iter().map(|mark| mark.weight).sum::<u32>() < FEWEST_MARKS {
        return Vec::new();
    }
    let square =
        |place: f32, from: f32, length: f32| (((place - from) / length * SQUARES as f32) as usize).min(SQUARES - 1);
    let mut inked = [0u64; SQUARES];
    let mut starts: Vec<Option<Mark>> = (0..SQUARES * SQUARES).map(|_| None).collect();
    for mark in marks.iter().filter(|mark| mark.bounds.area() < BACKGROUND * page.area()) {
        let [left, right] = [mark.bounds.left, mark.bounds.right].map(|x| square(x, page.left, page.width()));
        let [top, bottom] = [mark.bounds.top, mark.bounds.bottom].map(|y| square(y, page.top, page.height()));
        let squares = (u64::MAX >> (SQUARES - 1 - right)) & (u64::MAX << left);
        (top..=bottom).for_each(|row| inked[row] |= squares);
        let start = starts[top * SQUARES + left].get_or_insert(Mark { weight: 0, ..*mark });
        *start = Mark { bounds: start.bounds.union(mark.bounds), weight: start.weight + mark.weight };
    }
    let mut take = |row: usize, column: usize| {
        let is_inked = row < SQUARES && column < SQUARES && inked[row] >> column & 1 == 1;
        is_inked.then(|| inked[row] ^= 1 << column).map(|()| (row, column))
    };
    let mut found = Vec::new();
    for seed in 0..SQUARES * SQUARES {
        let Some(seed) = take(seed / SQUARES, seed % SQUARES) else { continue };
        let (mut pending, mut members) = (vec![seed], Vec::new());
        while let Some((row, column)) = pending.pop() {
            members.extend(&starts[row * SQUARES + column]);
            let around =
                [(row + 1, column), (row.wrapping_sub(1), column), (row, column + 1), (row, column.wrapping_sub(1))];
            pending.extend(around.into_iter().filter_map(|(row, column)| take(row, column)));
        }
        if members.iter().map(|mark| mark.weight).sum::<u32>() >= FEWEST_MARKS {
            found.push(Bounds::around(members.iter().map(|mark| mark.bounds)));
        }
    }
    found
}
