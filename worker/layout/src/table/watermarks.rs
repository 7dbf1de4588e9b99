//! Words that are stamped across a page, and belong to no cell or paragraph that they cross.

use crate::text::Line;

/// Against the body's size, the smallest type of a watermark that is level, and of one that is turned.
const SMALLEST_LEVEL: f32 = 3.0;
const SMALLEST_TURNED: f32 = 2.0;
/// In bytes. A drop capital, a quotation mark or a bracket is shorter.
const SHORTEST: u32 = 4;
const MOST_LINES_TRIED: usize = 64;

/// Takes out of `lines`, which run from the top down, those in large type that are turned or printed across small type.
pub fn take_watermarks(lines: &mut Vec<Line>, em: f32) -> Vec<Line> {
    let crosses_text = |mark: &Line| {
        let from = lines.partition_point(|line| line.baseline < mark.bounds.center_y());
        let near = lines[from..].iter().take(MOST_LINES_TRIED).take_while(|line| line.baseline <= mark.baseline);
        near.filter(|line| SMALLEST_TURNED * line.size < mark.size)
            .any(|line| line.bounds.shared_width(mark.bounds) > line.size / 2.0)
    };
    let is_watermark = |line: &&Line| {
        let smallest = if line.is_turned { SMALLEST_TURNED } else { SMALLEST_LEVEL };
        line.size > smallest * em && line.length >= SHORTEST && (line.is_turned || crosses_text(line))
    };
    let marks: Vec<Line> = lines.iter().filter(is_watermark).copied().collect();
    let mut taken = marks.iter().map(|mark| mark.words.start).peekable();
    lines.retain(|line| taken.next_if_eq(&line.words.start).is_none());
    marks
}
