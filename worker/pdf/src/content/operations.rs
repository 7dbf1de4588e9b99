//! Notes where the page's own content paints, so that a proof can leave out what lies elsewhere.

use super::Interpreter;
use crate::canvas::Operation;

#[derive(Default)]
pub struct Notes {
    /// Where the last command ended that does not build a path.
    start: usize,
    /// A path was unfinished there.
    is_within_path: bool,
    /// Text was shown since its place was last set.
    goes_on: bool,
}

impl Interpreter<'_, '_> {
    /// Comes after each command, which ends at the offset `end`.
    #[inline]
    pub(super) fn note(&mut self, operator: &[u8], end: usize) {
        match operator {
            b"m" | b"l" | b"c" | b"v" | b"y" | b"re" | b"h" => return,
            b"f" | b"F" | b"f*" | b"S" | b"s" | b"B" | b"B*" | b"b" | b"b*" => self.operation(end, false, true, false),
            b"Do" | b"sh" | b"BI" => self.operation(end, false, false, false),
            b"Tj" | b"TJ" | b"'" | b"\"" => {
                let text = &self.state.text;
                let is_flat = text.font.is_none_or(|font| !self.library.fonts[font].is_type3());
                // These also clip, or move to the next line.
                self.operation(end, true, is_flat, text.mode >= 4 || operator.len() == 1);
                self.notes.goes_on = true;
            }
            b"BT" | b"Td" | b"TD" | b"Tm" | b"T*" => self.notes.goes_on = false,
            _ => {}
        }
        self.notes.start = end;
        self.notes.is_within_path = self.path.is_open();
    }

    fn operation(&mut self, end: usize, is_text: bool, is_flat: bool, sets_state: bool) {
        /// Past this many, the last stands for all that follow.
        const MOST_OPERATIONS: usize = 1 << 19;
        let (canvas, Notes { start, is_within_path, goes_on }) = (&mut self.canvas, &self.notes);
        let is_needed = sets_state || *is_within_path || self.path.is_open();
        let (paints, glyphs) = (canvas.paints.len(), canvas.page.glyphs.len());
        let new = Operation { bytes: *start..end, paints, glyphs, is_text, goes_on: *goes_on, is_flat, is_needed };
        match canvas.operations.get_mut(MOST_OPERATIONS) {
            Some(last) => {
                let bytes = last.bytes.start..end;
                *last = Operation { bytes, is_text: true, goes_on: true, is_flat: false, is_needed: true, ..new };
            }
            None => canvas.operations.push(new),
        }
    }
}
