//! The fields that are open at a point of a story. Each has an instruction, and then perhaps a result.

use docmoat_protocol::Style;

use super::instructions::{NAME_BYTES, Shown, equation_pieces, is_equation, is_unstored_number, link_target, shown};
use crate::style::TextStyle;

/// Word nests fields 20 deep. Marks that are never closed pile up, and the oldest are then forgotten.
const MOST_OPEN: usize = 32;

/// The state of an old form field, which has no result.
pub enum FormValue {
    CheckBox(bool),
    Choice(String),
}

impl FormValue {
    /// A form field whose result is this has its default.
    pub const UNSET: usize = 25;
}

#[derive(Default)]
pub struct Fields {
    open: Vec<Field>,
    /// The instructions of forgotten fields, and what equations conceal.
    lost: String,
}

#[derive(Default)]
struct Field {
    instruction: String,
    /// Those of the run that has its name.
    marks: Style,
    is_in_result: bool,
    /// Its instruction has run past its paragraph, as a lost separator makes it do.
    has_overrun: bool,
    has_result: bool,
    link: Option<String>,
    form_value: Option<FormValue>,
}

impl Field {
    fn hides_text(&self) -> bool {
        !self.is_in_result && !self.has_overrun
    }
}

impl Fields {
    pub fn begin(&mut self) {
        if self.open.len() == MOST_OPEN {
            self.forget_oldest();
        }
        self.open.push(Field::default());
    }

    fn forget_oldest(&mut self) {
        let oldest = self.open.remove(0);
        if oldest.hides_text() {
            self.lost += &oldest.instruction;
        }
    }

    /// Ends the instruction.
    pub fn separate(&mut self) {
        if let Some(field) = self.open.last_mut().filter(|field| !field.is_in_result) {
            field.is_in_result = true;
            field.link = link_target(&field.instruction);
        }
    }

    pub fn set_form_value(&mut self, value: Option<FormValue>) {
        if let Some(field) = self.open.last_mut() {
            field.form_value = value;
        }
    }

    pub(super) fn is_unstored_number(&self) -> bool {
        self.open.last().is_some_and(|field| !field.has_result && is_unstored_number(&field.instruction))
    }

    /// Ends the innermost field, and gives what Word draws for it if it had no result.
    pub(super) fn end(&mut self) -> Option<Shown> {
        let field = self.open.pop().filter(|field| !field.has_result)?;
        match field.form_value {
            Some(FormValue::CheckBox(is_checked)) => Some(Shown::Text(if is_checked { "☒" } else { "☐" }.into())),
            Some(FormValue::Choice(choice)) => Some(Shown::Text(choice)),
            // LibreOffice writes a check box without its state.
            None if field.instruction.trim() == "FORMCHECKBOX" => Some(Shown::Text("☐".into())),
            None => shown(&field.instruction),
        }
    }

    /// Takes `text` if it is part of an instruction, as the result of an inner field may be.
    pub fn take_instruction(&mut self, text: &str) -> bool {
        for field in self.open.iter_mut().rev() {
            if !field.is_in_result {
                field.instruction += text;
                return true;
            }
            field.has_result = true;
        }
        false
    }

    /// Takes a run of the open instruction. An equation is drawn from that, so there its look counts.
    pub(super) fn take_run(&mut self, mut text: &str, style: &TextStyle, marks: Style) {
        let Some(field) = self.open.iter_mut().rfind(|field| !field.is_in_result) else { return };
        if field.instruction.is_empty() {
            text = text.trim_start();
        }
        if field.instruction.len() < NAME_BYTES {
            let name;
            (name, text) = text.split_at(text.ceil_char_boundary(NAME_BYTES - field.instruction.len()));
            field.instruction += name;
            field.marks = marks;
        }
        if !is_equation(&field.instruction) {
            return field.instruction += text;
        }
        for (piece, is_syntax) in equation_pieces(text) {
            let (is_raised, is_lowered) =
                (marks.superscript && !field.marks.superscript, marks.subscript && !field.marks.subscript);
            match piece {
                _ if is_syntax || piece.trim().is_empty() => field.instruction += piece,
                _ if marks.concealed => self.lost += piece,
                _ if is_raised || is_lowered => {
                    field.instruction +=
                        &format!("\\s\\{}({})", if is_raised { "up" } else { "do" }, style.shown(piece));
                }
                _ => field.instruction += &style.shown(piece),
            }
        }
    }

    /// For a format that marks an instruction's text as such: other text shows again from the next paragraph on.
    pub fn end_paragraph(&mut self) {
        self.open.iter_mut().for_each(|field| field.has_overrun = true);
    }

    /// Says whether text here lies within an instruction. If it does not, it is the result of each open field.
    pub(super) fn is_in_instruction(&mut self) -> bool {
        for field in self.open.iter_mut().rev() {
            if field.hides_text() {
                return true;
            }
            field.has_result = true;
        }
        false
    }

    pub(super) fn link(&self) -> Option<&str> {
        self.open.iter().rev().find_map(|field| field.link.as_deref())
    }

    /// Closes every field, and gives the instructions that never ended.
    pub(super) fn unclosed(&mut self) -> String {
        while !self.open.is_empty() {
            self.forget_oldest();
        }
        std::mem::take(&mut self.lost)
    }
}
