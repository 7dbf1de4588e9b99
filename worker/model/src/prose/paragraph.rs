//! The paragraph at hand: its runs, their tracked changes and links, and its label.

use std::ops::Range;

use docmoat_protocol::{LimitationCode, Style};

use super::instructions::Shown;
use super::{Fields, Flow, Label, Role};
use crate::math::Math;
use crate::style::{Paint, Surface, TextStyle};
use crate::{Draft, Result};

impl Flow<'_, '_> {
    /// Comes before a paragraph's content, so that what hangs on it follows it. It takes up one that was carried.
    pub fn open_paragraph(&mut self) -> &mut Draft {
        self.story.is_carried = false;
        if self.story.paragraph.is_none() {
            self.story.paragraph = Some(self.begin());
        }
        self.story.paragraph.get_or_insert_default()
    }

    /// The text so far, if a paragraph is open or carried.
    pub fn paragraph(&self) -> Option<&str> {
        self.story.paragraph.as_ref().map(Draft::text)
    }

    /// Lets the paragraph run on into the next, as when its mark is deleted.
    pub fn carry_paragraph(&mut self) {
        self.story.is_carried = true;
    }

    pub fn is_carrying(&self) -> bool {
        self.story.is_carried
    }

    /// Takes the paragraph out of the flow, for text that is stored apart from its place.
    pub fn take_paragraph(&mut self) -> Option<Draft> {
        self.story.is_in_paragraph = false;
        self.story.paragraph.take()
    }

    /// Whether content in this style is still there once tracked changes are accepted.
    #[inline]
    pub fn keeps(&mut self, style: &TextStyle) -> Result<bool> {
        if !(style.is_inserted || style.is_deleted) || self.sink.job.options.show_revisions {
            return Ok(true);
        }
        self.sink.limitation(LimitationCode::TrackedChangesAccepted)?;
        Ok(!style.is_deleted)
    }

    /// Adds a run as its font makes it look. Without a `link` of its own, it has that of an open field.
    pub fn push(&mut self, text: &str, style: &TextStyle, surface: Surface, link: Option<&str>) -> Result {
        self.push_sign(&style.shown(text), style, surface, link)
    }

    /// As [`Flow::push`], for characters that are drawn as they are whatever the font.
    pub fn push_sign(&mut self, text: &str, style: &TextStyle, surface: Surface, link: Option<&str>) -> Result {
        self.push_run(text, None, style, surface, link)
    }

    /// Adds an equation that stands where text in `style` would. Its own runs have been judged.
    pub fn push_math(&mut self, math: &Math, style: &TextStyle, surface: Surface) -> Result {
        match math.linear() {
            line if line.trim().is_empty() => {
                self.push_sign(&math.concealed_text(), style, surface.hidden_if(true), None)
            }
            line => self.push_run(&line, Some(math), style, surface, None),
        }
    }

    /// `text` is the line that stands for `math`, if that is given.
    #[inline]
    fn push_run(
        &mut self,
        text: &str,
        math: Option<&Math>,
        style: &TextStyle,
        surface: Surface,
        link: Option<&str>,
    ) -> Result {
        if text.is_empty() || !self.keeps(style)? {
            self.place_run("", style, surface);
            return Ok(());
        }
        let surface = surface.hidden_if(self.story.fields.is_in_instruction());
        let (marks, unseen) = self.judge(text, style, surface);
        let start = self.open_paragraph().text().len();
        let (draft, mut seen_from) = (self.story.paragraph.get_or_insert_default(), 0);
        if let (Some(math), true) = (math, unseen.is_empty()) {
            draft.push_math(math, marks);
            return Ok(());
        }
        for bytes in unseen {
            draft.push_styled(&text[seen_from..bytes.start], marks);
            seen_from = bytes.end;
            draft.push_styled(&text[bytes], Style { concealed: true, ..marks });
        }
        draft.push_styled(&text[seen_from..], marks);
        if let Some(target) = link.or_else(|| self.story.fields.link()) {
            // Every run of a link repeats its address.
            self.sink.job.expand(target.len() as u64)?;
            draft.link(start, target);
        }
        Ok(())
    }

    /// A run's marks, and the parts of it that cannot be seen where they fall on the page.
    #[inline]
    fn judge(&mut self, text: &str, style: &TextStyle, surface: Surface) -> (Style, Vec<Range<usize>>) {
        let (unseen, surface) = (self.place_run(text, style, surface), surface.hidden_if(self.is_concealed()));
        let marks = match unseen {
            // The survey has judged its colour.
            Some(_) => surface.judge(text, &TextStyle { ink: None, ..*style }),
            None => self.grounded(surface).judge(text, style),
        };
        (
            Style { inserted: marks.inserted && self.sink.job.options.show_revisions, ..marks },
            unseen.unwrap_or_default(),
        )
    }

    pub fn fields(&mut self) -> &mut Fields {
        &mut self.story.fields
    }

    /// Takes a run if it is part of a field's instruction.
    #[inline]
    pub fn take_instruction(&mut self, text: &str, style: &TextStyle, surface: Surface) -> bool {
        let is_taken = self.story.fields.take_instruction("");
        if is_taken {
            let marks = self.grounded(surface).judge(text, style);
            self.story.fields.take_run(text, style, marks);
        }
        is_taken
    }

    /// Ends the innermost field, and adds what is drawn for it if it had no result.
    pub fn end_field(&mut self, style: &TextStyle, surface: Surface) -> Result {
        self.sink.limitation_if(LimitationCode::NumberFieldsNotRead, self.story.fields.is_unstored_number())?;
        match self.story.fields.end() {
            Some(Shown::Text(text)) if !self.story.fields.take_instruction(&text) => {
                self.push_sign(&text, style, surface, None)
            }
            Some(Shown::Equation { math, source }) if !self.story.fields.take_instruction(&source) => {
                self.push_math(&math, style, surface)
            }
            _ => Ok(()),
        }
    }

    /// Ends the paragraph. A `label` takes what it does not set itself from the paragraph's `mark`.
    pub fn end_paragraph(&mut self, role: Role, label: Option<Label>, mark: &TextStyle, surface: Surface) -> Result {
        self.story.is_carried = false;
        let mut draft = self.story.paragraph.take().unwrap_or_else(|| self.draft());
        let role = self.by_face(role, &mut draft);
        let Some(Label { text, depth, style }) = label.filter(|label| !label.text.trim().is_empty()) else {
            self.place_paragraph(mark, surface, false);
            return self.end(role, draft);
        };
        let (mut marks, unseen) = self.judge(&text, &style.over(&TextStyle { hidden: None, ..*mark }), surface);
        marks.concealed |= !unseen.is_empty();
        self.place_paragraph(mark, surface, true);
        // A bullet says nothing, so one that cannot be seen is no loss to report.
        if marks.concealed && !text.contains(char::is_alphanumeric) {
            return self.end(role, draft);
        }
        let is_item = matches!(role, Role::Text | Role::Typed);
        let role = if is_item { Role::ListItem((depth + 1).try_into().unwrap_or(u8::MAX)) } else { role };
        let labelled = self.labelled(text.trim(), marks.flags(), draft);
        self.end(role, labelled)
    }

    /// Ends a paragraph that found no next one to run on into.
    pub fn settle(&mut self) -> Result {
        self.story.is_carried = false;
        let Some(mut draft) = self.story.paragraph.take() else { return Ok(()) };
        let role = self.by_face(Role::Text, &mut draft);
        self.place_paragraph(&TextStyle::default(), Surface::of(Paint::Clear), false);
        self.end(role, draft)
    }

    /// Ends a stretch of text, which no field or paragraph outlasts. Leaving an aside does so too.
    pub fn end_text(&mut self) -> Result {
        // A field that lost its end has taken all the rest for its instruction.
        let swallowed = self.story.fields.unclosed();
        self.push_sign(&swallowed, &TextStyle::default(), Surface::of(Paint::Unknown).hidden_if(true), None)?;
        self.settle()?;
        self.end_listing()
    }
}
