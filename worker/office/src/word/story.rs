//! DOC and RTF hold a flat run of characters, with marks that end paragraphs, cells and rows.

use docmoat_model::Result;
use docmoat_model::prose::Flow;
use docmoat_model::style::{Paint, Surface, TextStyle};

use super::tables::{Row, Tables};

/// Where the body, or one note, header or box, has got to.
#[derive(Default)]
pub struct Story {
    pub tables: Tables,
    /// That of the paragraph at hand.
    pub shading: Paint,
}

impl Story {
    pub fn surface(&self) -> Surface {
        Surface::of(self.shading.over(self.tables.backdrop())).hidden_if(self.tables.is_covered())
    }

    /// Opens a paragraph within `depth` tables. See [`Tables::enter`].
    pub fn place(&mut self, depth: usize, look_ahead: impl FnMut(usize) -> Vec<Row>, flow: &mut Flow) -> Result {
        if flow.is_carrying() && depth != self.tables.depth() {
            flow.settle()?;
        }
        self.tables.enter(depth, look_ahead, flow)?;
        flow.open_paragraph();
        Ok(())
    }

    /// A field's instruction is stored as any other text is.
    pub fn push(&self, text: &str, style: &TextStyle, flow: &mut Flow) -> Result {
        if text.is_empty() || !flow.keeps(style)? || flow.take_instruction(text, style, self.surface()) {
            return Ok(());
        }
        flow.push(text, style, self.surface(), None)
    }

    pub fn end_row(&mut self, depth: usize, flow: &mut Flow) -> Result {
        flow.settle()?;
        self.tables.end_row(depth, flow)
    }

    pub fn finish(mut self, flow: &mut Flow) -> Result {
        flow.end_text()?;
        self.tables.enter(0, |_| Vec::new(), flow)
    }
}
