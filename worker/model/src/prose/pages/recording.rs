//! What a reader tells the flow of where things go. A survey records it, and a first pass only looks for doubt.

use std::ops::Range;

use docmoat_layout::geometry::Bounds;

use super::galley::{Block, Break, Drawing, Galley, Item, Layers, Member, Row, Story, Table, points};
use super::passes::Stage;
use super::placing::{CellBox, Float, PageSetup, Paper, ParagraphLayout, RowHeight, TableLayout, TextFrame, Wrap};
use crate::Result;
use crate::prose::Flow;
use crate::scene::{Fill, Layer};
use crate::style::{Paint, Surface, TextStyle, blends_in};

/// In points. Letters that are moved by less stay legible, and on their page.
const SAFE_TRACKING: Range<f32> = -1.0..12.0;
const SAFE_RISE: Range<f32> = -12.0..12.0;

impl Flow<'_, '_> {
    #[inline]
    pub(super) fn galley(&mut self) -> Option<&mut Galley> {
        if let Stage::Survey(galley) = &mut self.pass.0 { Some(galley) } else { None }
    }

    /// Whether places are recorded in this pass. In others, a reader may leave out what is slow to work out.
    pub fn is_survey(&self) -> bool {
        matches!(self.pass.0, Stage::Survey(_))
    }

    /// Comes once for each run in every pass. If a survey has placed it, gives the bytes that cannot be seen there.
    #[inline]
    pub(in crate::prose) fn place_run(
        &mut self,
        text: &str,
        style: &TextStyle,
        surface: Surface,
    ) -> Option<Vec<Range<usize>>> {
        let takes_room = !(surface.hides(style) || self.story.aside.concealed || text.is_empty());
        match &mut self.pass.0 {
            Stage::First { is_in_doubt } if takes_room => {
                *is_in_doubt |=
                    style.ink.is_some() && surface.backdrop == Paint::Clear && blends_in(style, Paint::Clear)
                        || style.tracking.is_some_and(|tracking| !SAFE_TRACKING.contains(&tracking))
                        || style.rise.is_some_and(|rise| !SAFE_RISE.contains(&rise));
                if self.interrupted.is_empty() {
                    self.held.ink += text.trim_ascii().len() as f64 * f64::from(points(style).powi(2));
                }
            }
            Stage::Survey(galley) => {
                let number = galley.add_run(text, style, surface, self.ground);
                galley.story.items.extend(takes_room.then_some(Item::Run(number)));
            }
            Stage::Last(verdicts) => return verdicts.next(text),
            _ => {}
        }
        None
    }

    /// `has_label` says that the last run belongs in front.
    #[inline]
    pub(in crate::prose) fn place_paragraph(&mut self, mark: &TextStyle, surface: Surface, has_label: bool) {
        let Some(galley) = self.galley() else { return };
        if has_label && matches!(galley.story.items.last(), Some(Item::Run(last)) if last + 1 == galley.runs.len()) {
            galley.story.items.rotate_right(1);
        }
        galley.end_paragraph(mark, surface, has_label);
    }

    /// `surface` with the fill of the box or page, for what is judged before it is placed.
    pub fn grounded(&self, surface: Surface) -> Surface {
        Surface { backdrop: surface.backdrop.over(self.ground), ..surface }
    }

    /// Comes before the paragraph's end. A `frame` has its place and its height.
    #[inline]
    pub fn lay_out_paragraph(&mut self, layout: &ParagraphLayout, frame: Option<(Float, RowHeight)>) {
        self.doubt_if(!layout.is_plain() || frame.is_some());
        if let Some(galley) = self.galley() {
            galley.story.layout = *layout;
            galley.story.frame = frame;
        }
    }

    pub fn page_break(&mut self, kind: Break) {
        if let Some(galley) = self.galley() {
            galley.story.items.push(Item::Break(kind));
        }
    }

    /// Whether no table or aside is open.
    pub fn is_in_body(&self) -> bool {
        self.interrupted.is_empty() && self.story.table.is_none()
    }

    /// Comes after the section's last paragraph, and only from the body.
    pub fn end_section(&mut self, setup: PageSetup) {
        self.doubt_if(!setup.is_plain());
        if self.is_in_body()
            && let Some(galley) = self.galley()
        {
            let blocks = galley.take_blocks();
            galley.sections.push((setup, blocks));
        }
    }

    /// Takes the fill of the pages from here on. `is_sure` says that every program shows it.
    pub fn paper<'r>(&mut self, layers: &Layers<'r>, fill: Fill<'r>, is_sure: bool) -> Option<Paper> {
        self.ground = Some(ground_of(&fill)).filter(|ground| *ground != Paint::WHITE).unwrap_or_default();
        self.doubt_if(self.ground != Paint::Clear);
        if self.ground == Paint::Clear {
            return None;
        }
        Some(Paper { layer: self.keep(layers, vec![Layer::upright(Bounds::default(), fill)])?.start, is_sure })
    }

    fn keep<'r>(&self, layers: &Layers<'r>, own: Vec<Layer<'r>>) -> Option<Range<usize>> {
        let mut all = layers.0.borrow_mut();
        self.is_survey().then(|| {
            let start = all.len();
            all.extend(own);
            start..all.len()
        })
    }

    /// Writes a drawing that hangs on this point of the paragraph. `read` gives its [shapes](Self::shape).
    pub fn float(&mut self, float: Float, read: impl FnOnce(&mut Self) -> Result) -> Result {
        self.doubt_if(float.wrap == Wrap::Through);
        let was_in_drawing = std::mem::replace(&mut self.is_in_drawing, true);
        // A file may leave the size to the picture.
        let size = Some(float.size).filter(|size| *size != [0.0; 2]);
        let (outcome, loose, members) = self.framed(size, |flow| flow.record(read));
        self.is_in_drawing = was_in_drawing;
        if !self.is_concealed()
            && let Some(galley) = self.galley()
        {
            let drawing = Drawing { float, members, loose };
            match float.page {
                Some(_) => galley.on_pages.push(drawing),
                None => galley.story.items.push(Item::Drawing(Box::new(drawing))),
            }
        }
        outcome
    }

    /// Adds a shape in front of the drawing's others, placed from its top left. Its `own` layers start with its fill.
    ///
    /// `read` writes the text in its `frame`, or the members of a group.
    pub fn shape<'r>(
        &mut self,
        layers: &Layers<'r>,
        own: Vec<Layer<'r>>,
        frame: Option<TextFrame>,
        read: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        self.doubt_if(frame.is_some());
        let outer = self.ground;
        self.ground = own.first().map_or(outer, |layer| ground_of(&layer.fill).over(outer));
        let (outcome, text) = match frame {
            Some(frame) => {
                let (outcome, blocks, _) = self.record(read);
                (outcome, Some((frame, blocks)))
            }
            None => (read(self), None),
        };
        self.ground = outer;
        if !self.is_concealed()
            && let Some(layers) = self.keep(layers, own)
            && let Some(galley) = self.galley()
        {
            galley.story.members.push(Member { layers, text });
        }
        outcome
    }

    /// Writes a note, which lies somewhere on the page, or a comment, which is judged as on bare paper.
    pub(in crate::prose) fn off_the_line(&mut self, is_note: bool, read: impl FnOnce(&mut Self) -> Result) -> Result {
        let outer = self.ground;
        if !is_note {
            self.ground = Paint::Clear;
        }
        let (outcome, blocks, _) = self.record(read);
        self.ground = outer;
        if is_note && let Some(galley) = self.galley() {
            galley.story.items.push(Item::Note(blocks.into()));
        }
        outcome
    }

    /// Writes the header or footer with this side and number.
    pub(in crate::prose) fn margin(&mut self, key: (usize, usize), read: impl FnOnce(&mut Self) -> Result) -> Result {
        let (outcome, blocks, _) = self.record(read);
        if let Some(galley) = self.galley() {
            galley.margins.insert(key, blocks);
        }
        outcome
    }

    fn record(&mut self, read: impl FnOnce(&mut Self) -> Result) -> (Result, Vec<Block>, Vec<Member>) {
        let outer = self.galley().map(|galley| std::mem::take(&mut galley.story));
        let outcome = read(self);
        let Some((galley, outer)) = self.galley().zip(outer) else { return (outcome, Vec::new(), Vec::new()) };
        let blocks = galley.take_blocks();
        (outcome, blocks, std::mem::replace(&mut galley.story, outer).members)
    }

    #[inline]
    fn edit_story(&mut self, edit: impl FnOnce(&mut Story) -> Option<()>) {
        self.galley().and_then(|galley| edit(&mut galley.story));
    }

    /// Comes after [`Flow::start_table`], as the next two come after the start of a row and of a cell.
    pub fn lay_out_table(&mut self, layout: TableLayout) {
        self.doubt_if(layout.float.is_some());
        self.edit_story(|story| story.tables.last_mut().map(|table| table.layout = layout));
    }

    #[inline]
    pub fn lay_out_row(&mut self, height: RowHeight) {
        self.doubt_if(matches!(height, RowHeight::Exactly(_)));
        self.edit_story(|story| story.row().map(|row| row.height = height));
    }

    #[inline]
    pub fn lay_out_cell(&mut self, cell: CellBox) {
        self.doubt_if(!cell.is_plain());
        self.shade_cell(cell.fill);
        self.edit_story(|story| story.row()?.cells.last_mut().map(|last| last.0 = cell));
    }

    pub(in crate::prose) fn place_table(&mut self) {
        if let Some(galley) = self.galley() {
            galley.story.tables.push(Table::default());
        }
    }

    #[inline]
    pub(in crate::prose) fn place_row(&mut self) {
        self.edit_story(|story| story.tables.last_mut().map(|table| table.rows.push(Row::default())));
    }

    #[inline]
    pub(in crate::prose) fn place_cell(&mut self) {
        self.edit_story(|story| story.row().map(|row| row.cells.push(Default::default())));
    }

    pub(in crate::prose) fn place_table_end(&mut self) {
        if let Some(galley) = self.galley() {
            galley.story.end_table();
        }
    }
}

/// As far as is known without decoding a picture.
fn ground_of(fill: &Fill) -> Paint {
    match fill {
        _ if fill.is_clear() => Paint::Clear,
        Fill::Picture(_) => Paint::Unknown,
        _ => fill.on(Paint::WHITE),
    }
}
