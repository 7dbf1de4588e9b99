//! The numbers of footnotes, endnotes and comments.

use docmoat_protocol::{Anchor, BlockKind};

use super::{Aside, Flow, Numerals};
use crate::Result;
use crate::style::{Surface, TextStyle};

#[derive(Clone, Copy, PartialEq)]
pub enum NoteKind {
    Footnote,
    Endnote,
}

/// What stands for a note in the text.
pub enum NoteMark<'m> {
    /// The next number of its series.
    Counted,
    /// The number that the file has stored for it.
    Stored(&'m str),
    /// A mark of the author's own, which is in the text already.
    Typed(Option<&'m str>),
}

pub struct Series {
    pub numerals: Numerals,
    pub first: u32,
    pub restarts_each_section: bool,
    cited: u32,
    /// How many have had a number of the series, and not a mark of their own.
    numbered: u32,
}

pub struct Notes {
    series: [Series; 2],
    comments: u32,
}

impl Default for Notes {
    fn default() -> Self {
        let series = |numerals| Series { numerals, first: 1, restarts_each_section: false, cited: 0, numbered: 0 };
        Self { series: [Numerals::Decimal, Numerals::LowerRoman].map(series), comments: 0 }
    }
}

impl Notes {
    pub fn series(&mut self, kind: NoteKind) -> &mut Series {
        &mut self.series[kind as usize]
    }

    pub fn end_section(&mut self) {
        self.series.iter_mut().filter(|series| series.restarts_each_section).for_each(|series| series.numbered = 0);
    }

    /// Counts a note, and gives the aside for its text.
    pub fn next(&mut self, kind: NoteKind) -> Aside {
        let series = self.series(kind);
        series.cited = series.cited.saturating_add(1);
        let anchor = if kind == NoteKind::Footnote { Anchor::Footnote } else { Anchor::Endnote };
        Aside::of(BlockKind::Note, anchor(series.cited))
    }

    /// As [`Notes::next`], for one that the paragraph at hand cites. Its number is written there, in `style`.
    pub fn cite(
        &mut self,
        kind: NoteKind,
        mark: NoteMark,
        style: &TextStyle,
        surface: Surface,
        flow: &mut Flow,
    ) -> Result<Aside> {
        let series = self.series(kind);
        let label = match mark {
            NoteMark::Counted => {
                let number = series.first.saturating_add(series.numbered);
                series.numbered = series.numbered.saturating_add(1);
                Some(series.numerals.write(number))
            }
            NoteMark::Stored(label) => Some(Aside::short_label(label)),
            NoteMark::Typed(label) => label.map(Aside::short_label),
        };
        if let Some(label) = &label
            && !matches!(mark, NoteMark::Typed(_))
        {
            // Its brackets set it off.
            let flat = TextStyle { script: None, rise: None, typeface: None, ..*style };
            flow.push_sign(&format!("[{label}]"), &flat, surface, None)?;
        }
        Ok(Aside { label, refers_to: Some(flow.place()), concealed: surface.hides(style), ..self.next(kind) })
    }

    /// As [`Notes::comment`], on the paragraph at hand. Word hides the mark of every comment, so its look says nothing.
    pub fn comment_here(&mut self, author: Option<&str>, surface: Surface, flow: &Flow) -> Aside {
        Aside { concealed: surface.is_hidden, ..self.comment(author, Some(flow.place())) }
    }

    /// Counts a comment on `place`, and gives the aside for its text.
    pub fn comment(&mut self, author: Option<&str>, place: Option<Anchor>) -> Aside {
        self.comments = self.comments.saturating_add(1);
        let aside = Aside::of(BlockKind::Comment, Anchor::Comment(self.comments));
        Aside { label: author.map(Aside::short_label), refers_to: place, ..aside }
    }
}
