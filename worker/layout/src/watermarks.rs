//! Words that are stamped across a page, and belong to no cell or paragraph that they cross.

use docmoat_protocol::BlockKind;

use super::paragraphs::Paragraph;
use super::text::Line;

/// Against the body's size, the smallest type of a watermark that is level, and of one that is turned.
const SMALLEST_LEVEL: f32 = 3.0;
const SMALLEST_TURNED: f32 = 2.0;
/// In bytes. A drop capital, a quotation mark or a bracket is shorter.
const SHORTEST: u32 = 4;
const MOST_MARKS: usize = 32;

/// Takes out of `lines` those in large type that are printed across small type. They are furniture, as a header is.
pub fn take(lines: &mut Vec<Line>, em: f32) -> Vec<Paragraph> {
    let is_large = |line: &&Line| {
        line.size > em * if line.is_turned { SMALLEST_TURNED } else { SMALLEST_LEVEL } && line.length >= SHORTEST
    };
    let crosses_text = |mark: &&Line| {
        // A line may be tucked between a title's ascenders, or under it.
        let inked = if mark.is_turned { mark.bounds.span(1) } else { (mark.bounds.center_y(), mark.baseline) };
        let mut small = lines.iter().filter(|line| SMALLEST_TURNED * line.size < mark.size);
        small.any(|line| {
            (inked.0..inked.1).contains(&line.baseline) && line.bounds.shared_width(mark.bounds) > line.size / 2.0
        })
    };
    let marks: Vec<Line> = lines.iter().filter(is_large).take(MOST_MARKS).filter(crosses_text).copied().collect();
    lines.retain(|line| marks.iter().all(|mark| mark.words.start != line.words.start));
    marks.into_iter().map(|mark| Paragraph::new(&[mark], BlockKind::Header)).collect()
}
