//! A document's text with all that decides its place, before it is made up into pages.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::placing::{CellBox, Float, PageSetup, ParagraphLayout, RowHeight, TableLayout, TextFrame};
use crate::scene::Layer;
use crate::style::{Paint, Rgb, Size, Surface, TextStyle};

/// For text that names no size.
const USUAL_POINTS: f32 = 11.0;

/// The fills of a document's shapes. The reader keeps them, since their pictures borrow from its file.
#[derive(Default)]
pub struct Layers<'r>(pub(super) RefCell<Vec<Layer<'r>>>);

#[derive(Clone, Copy, PartialEq)]
pub enum Break {
    Page,
    Column,
    /// Where a page ended when the file was saved.
    Rendered,
    /// Content of no known length.
    Unmeasured,
}

#[derive(Default)]
pub(super) struct Galley {
    pub text: String,
    /// One for each that the reader pushed.
    pub runs: Vec<Run>,
    pub sections: Vec<(PageSetup, Vec<Block>)>,
    /// Headers and footers, by side and number.
    pub margins: FxHashMap<(usize, usize), Vec<Block>>,
    /// The drawings that hang on a page.
    pub on_pages: Vec<Drawing>,
    pub story: Story,
    last_layout: Rc<ParagraphLayout>,
}

pub(super) struct Run {
    pub text: Range<usize>,
    pub points: f32,
    pub width: f32,
    pub tracking: f32,
    pub rise: f32,
    /// What its own highlight, shading or cell puts behind it.
    backdrop: Paint,
    ink: Option<Paint>,
    opacity: Option<f32>,
    halo: Option<Paint>,
}

impl Run {
    pub fn is_seen_on(&self, surface: Surface) -> bool {
        let style = TextStyle { ink: self.ink, opacity: self.opacity, halo: self.halo, ..TextStyle::default() };
        !surface.filled(self.backdrop).judge("", &style).concealed
    }
}

pub(super) enum Block {
    Paragraph(Paragraph),
    Table(Box<Table>),
    Frame(Box<(Float, RowHeight)>, Vec<Block>),
}

pub(super) struct Paragraph {
    pub items: Box<[Item]>,
    pub layout: Rc<ParagraphLayout>,
    /// The size of its mark.
    pub points: f32,
    pub shading: Paint,
    pub has_label: bool,
}

pub(super) enum Item {
    Run(usize),
    Break(Break),
    Drawing(Box<Drawing>),
    Note(Box<[Block]>),
}

pub(super) struct Drawing {
    pub float: Float,
    /// From back to front.
    pub members: Vec<Member>,
    /// Text that has no frame, as a chart's.
    pub loose: Vec<Block>,
}

pub(super) struct Member {
    pub layers: Range<usize>,
    pub text: Option<(TextFrame, Vec<Block>)>,
}

#[derive(Default)]
pub(super) struct Table {
    pub layout: TableLayout,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub(super) struct Row {
    pub height: RowHeight,
    pub cells: Vec<(CellBox, Vec<Block>)>,
}

/// The body, or a note, header, drawing or box, while it is read.
#[derive(Default)]
pub(super) struct Story {
    blocks: Vec<Block>,
    /// Those that are open, the outermost first.
    pub tables: Vec<Table>,
    /// The content of the paragraph at hand.
    pub items: Vec<Item>,
    pub layout: ParagraphLayout,
    pub frame: Option<(Float, RowHeight)>,
    pub members: Vec<Member>,
}

impl Story {
    pub fn row(&mut self) -> Option<&mut Row> {
        self.tables.last_mut()?.rows.last_mut()
    }

    /// Paragraphs that follow one another with the same frame share it.
    fn add(&mut self, block: Block, frame: Option<(Float, RowHeight)>) {
        let cell = self.tables.last_mut().and_then(|table| table.rows.last_mut()?.cells.last_mut());
        let blocks = cell.map_or(&mut self.blocks, |cell| &mut cell.1);
        match (frame, blocks.last_mut()) {
            (Some(own), Some(Block::Frame(last, content))) if **last == own => content.push(block),
            (Some(own), _) => blocks.push(Block::Frame(Box::new(own), vec![block])),
            // Most cells hold one paragraph.
            (None, None) => *blocks = vec![block],
            (None, Some(_)) => blocks.push(block),
        }
    }

    pub fn end_table(&mut self) {
        let Some(table) = self.tables.pop() else { return };
        let frame = table.layout.float.map(|float| (float, RowHeight::Automatic));
        self.add(Block::Table(Box::new(table)), frame);
    }
}

impl Galley {
    /// Gives its number. `ground` is the fill of its box or page.
    pub fn add_run(&mut self, text: &str, style: &TextStyle, surface: Surface, ground: Paint) -> usize {
        let own = style.highlight.unwrap_or_default().over(style.shading.unwrap_or_default());
        let backdrop = own.over(surface.backdrop);
        // An automatic colour turns white on a dark fill, but knows nothing of other shapes.
        let is_black = matches!(style.ink, None | Some(Paint::Unknown)) && backdrop.over(ground) == Paint::Clear;
        let start = self.text.len();
        self.text += text;
        self.runs.push(Run {
            text: start..self.text.len(),
            points: points(style),
            width: style.width.unwrap_or(1.0),
            tracking: style.tracking.unwrap_or(0.0),
            rise: style.rise.unwrap_or(0.0),
            backdrop,
            ink: if is_black { Some(Paint::Colour(Rgb::BLACK)) } else { style.ink },
            opacity: style.opacity,
            halo: style.halo,
        });
        self.runs.len() - 1
    }

    pub fn end_paragraph(&mut self, mark: &TextStyle, surface: Surface, has_label: bool) {
        let (layout, frame) = (std::mem::take(&mut self.story.layout), self.story.frame.take());
        if surface.hides(mark) && self.story.items.is_empty() {
            return;
        }
        if *self.last_layout != layout {
            self.last_layout = Rc::new(layout);
        }
        let (items, layout) = (self.story.items.drain(..).collect(), self.last_layout.clone());
        let paragraph = Paragraph { items, layout, points: points(mark), shading: surface.backdrop, has_label };
        self.story.add(Block::Paragraph(paragraph), frame);
    }

    /// All that the story at hand has had.
    pub fn take_blocks(&mut self) -> Vec<Block> {
        if !self.story.items.is_empty() {
            self.end_paragraph(&TextStyle::default(), Surface::of(Paint::Clear), false);
        }
        while !self.story.tables.is_empty() {
            self.story.end_table();
        }
        std::mem::take(&mut self.story.blocks)
    }
}

#[inline]
pub(super) fn points(style: &TextStyle) -> f32 {
    match style.size {
        Some(Size::Points(points)) => points,
        Some(Size::OfParent(share)) => share * USUAL_POINTS,
        None => USUAL_POINTS,
    }
}
