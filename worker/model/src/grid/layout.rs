//! What a sheet says about its cells apart from the cells themselves.

use docmoat_layout::geometry::Bounds;
use rustc_hash::FxHashSet;

use super::areas::Areas;
use super::conditions::Conditions;
use super::{Address, Area, CellStyle, Geometry, LAST_COLUMN};
use crate::caps;
use crate::scene::{DESCENT, Frame, Layer, ParagraphFormat, Scene, Site, placement};
use crate::style::{LETTER_HEIGHT, Medium, Paint, Size, is_faint, is_too_small};

const USUAL_POINTS: f32 = 11.0;
/// What a cell keeps free at each side, in points.
const PADDING: f32 = 1.0;
/// Where a text starts tells well enough whether it is covered.
const MEASURED_BYTES: usize = 512;

pub struct Layout<'a> {
    /// Each with a hash of the text that it shows, once a cell has given it one.
    pub(super) merges: Areas<Option<u64>>,
    pub(super) links: Areas<String>,
    /// The rows that the file names as the heads of its tables.
    pub(super) head_rows: FxHashSet<u32>,
    hidden_columns: Vec<bool>,
    pub geometry: Geometry,
    pub conditions: Conditions<'a>,
    /// What shows behind a cell that has no fill.
    pub paper: Paint,
    /// The shapes that float over the cells.
    pub covers: Scene<'a>,
    /// The rectangle around them all, and the fills within it.
    floats: Option<Bounds>,
    fills: Vec<(Area, Paint)>,
}

impl Default for Layout<'_> {
    fn default() -> Self {
        Self {
            merges: Areas::default(),
            links: Areas::default(),
            head_rows: FxHashSet::default(),
            hidden_columns: Vec::new(),
            geometry: Geometry::default(),
            conditions: Conditions::default(),
            paper: Paint::WHITE,
            covers: Scene::new(None, Medium::LETTER, Paint::WHITE),
            floats: None,
            fills: Vec::new(),
        }
    }
}

impl Layout<'_> {
    pub fn merge(&mut self, area: Area) {
        self.merges.add(area, None);
    }

    pub fn head_row(&mut self, row: u32) {
        self.head_rows.insert(row);
    }

    pub fn link(&mut self, area: Area, target: String) {
        self.links.add(area, target);
    }

    pub fn hide_columns(&mut self, first: u32, last: u32) {
        let columns = first as usize..last.min(LAST_COLUMN) as usize + 1;
        if !columns.is_empty() {
            self.hidden_columns.resize(self.hidden_columns.len().max(columns.end), false);
            self.hidden_columns[columns].fill(true);
        }
    }

    pub(super) fn is_column_hidden(&self, column: u32) -> bool {
        self.hidden_columns.get(column as usize) == Some(&true)
    }

    /// Notes that a shape floats here. It comes before the cells below it.
    pub fn float(&mut self, place: Bounds) {
        self.floats = Some(self.floats.map_or(place, |others| others.union(place)));
    }

    /// Keeps the fill of some cells, which a box that floats over them may be seen against.
    #[inline]
    pub fn fill(&mut self, area: Area, fill: Paint) {
        if let Some(floats) = self.floats
            && self.fills.len() < caps::FILLS_BELOW_BOXES
            && fill != Paint::Clear
            && self.geometry.area(area).touches(floats)
        {
            self.fills.push((area, fill));
        }
    }

    /// The cells' fills, for the shapes to be laid on.
    pub fn ground<'s>(&self) -> Scene<'s> {
        let mut scene = Scene::new(None, Medium::LETTER, self.paper);
        self.fills.iter().for_each(|&(area, fill)| scene.add(Layer::upright(self.geometry.area(area), fill.into())));
        scene
    }

    /// The share of its contrast that a cell's text keeps, in a row of this `height` and under the shapes.
    #[inline(always)]
    pub(super) fn clarity(&self, cell: &Shown, height: Option<f32>) -> f32 {
        let (Area { first, last }, Geometry { columns, rows }) = (cell.area, &self.geometry);
        let points = if let Some(Size::Points(points)) = cell.style.font.size { points } else { USUAL_POINTS };
        // A row or column of no size at all is hidden in the open, and is marked as such.
        let is_sliver =
            |size: f32, lost: f32| size < points && size > 0.0 && is_too_small(size - lost, 1.0, LETTER_HEIGHT);
        let is_low =
            first.row == last.row && is_sliver(height.unwrap_or_else(|| rows.size(first.row)), DESCENT * points);
        let is_narrow = is_sliver(columns.size(first.column), 2.0 * PADDING)
            && is_sliver(self.geometry.area(cell.area).width(), 2.0 * PADDING)
            && self.is_confined(cell);
        match self.floats {
            _ if is_low || is_narrow => 0.0,
            Some(floats) if self.geometry.area(cell.area).touches(floats) => self.clarity_under_shapes(cell, points),
            _ => 1.0,
        }
    }

    /// Whether its text cannot run on into the cells beside it.
    #[cold]
    fn is_confined(&self, &Shown { area, style, is_number, .. }: &Shown) -> bool {
        let across = style.alignment.across.unwrap_or(0.0);
        let is_filled = |column: u32| column == 0 || self.conditions.is_filled(Address { column, ..area.first });
        is_number
            || style.alignment.wraps
            || area.first != area.last
            || (across >= 1.0 || is_filled(area.last.column.saturating_add(1)))
                && (across <= 0.0 || is_filled(area.first.column.saturating_sub(1)))
    }

    #[cold]
    fn clarity_under_shapes(&self, cell: &Shown, points: f32) -> f32 {
        let (bounds, alignment) = (self.geometry.area(cell.area), cell.style.alignment);
        if bounds.area() <= 0.0 || self.covers.is_bare(bounds) {
            return 1.0;
        }
        let site = Site::new(&self.covers, Some(placement(bounds, 0.0, [false; 2])), 0..0);
        let anchor = alignment.down.unwrap_or(1.0);
        let frame = Frame {
            insets: [PADDING, 0.0, PADDING, 0.0],
            wraps: alignment.wraps,
            anchor,
            shrinks: true,
            ..Frame::default()
        };
        let parts = site.settle(&frame, |typesetter| {
            let alignment = alignment.across.unwrap_or(if cell.is_number { 1.0 } else { 0.0 });
            typesetter.paragraph(ParagraphFormat { alignment, ..ParagraphFormat::default() });
            typesetter.run(&cell.text[..cell.text.floor_char_boundary(MEASURED_BYTES)], points);
        });
        let clarity = parts.iter().map(|part| part.surface.clarity).fold(0.0, f32::max);
        if !is_faint(clarity) && site.is_out_of_sight() && self.is_confined(cell) { 0.0 } else { clarity }
    }
}

/// A cell's text where it is shown.
pub(super) struct Shown<'c> {
    pub area: Area,
    pub text: &'c str,
    pub style: &'c CellStyle,
    pub is_number: bool,
}
