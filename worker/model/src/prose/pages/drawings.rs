//! Places what stands apart from the lines: drawings with their boxes, frames and notes.

use docmoat_layout::geometry::{Bounds, Matrix};

use super::composer::{Column, ColumnKind, Composer, Mark};
use super::galley::{Block, Drawing};
use super::places::{Bearing, Place, Spot, Tier};
use super::placing::{Float, Offset, Overflow, Reference, RowHeight, TextFrame, Wrap};
use crate::scene::{Layer, placement};
use crate::style::is_too_small;

/// Text beside a shape wastes room, up to this many times what the shape takes.
const WRAPPING_WASTE: f32 = 2.0;
/// In points. A frame that takes its width from its text is at least this wide.
const NARROWEST_FRAME: f32 = 72.0;

impl Composer<'_, '_> {
    /// Text that flows around a shape is pushed down by up to its height.
    pub(super) fn flow_around(&mut self, float: &Float, column: &Column) {
        if float.wrap == Wrap::Around {
            let [width, height] = float.size;
            self.spot.advance(0.0, height * (WRAPPING_WASTE * width / column.width).min(1.0));
        }
    }

    /// `anchor` is the line that it hangs on, and where in that it may be.
    pub(super) fn drawing(&mut self, drawing: &Drawing, paragraph_top: Spot, anchor: (Spot, Bounds), column: &Column) {
        let (float, mark) = (&drawing.float, self.mark());
        let (left, mut place) = self.across(float, anchor.1, column);
        let bearing = match float.wrap {
            Wrap::Inline => Bearing::StandsInLine,
            Wrap::Around => Bearing::Displaces,
            Wrap::Through => Bearing::Overlaps,
        };
        let mut height = float.size[1];
        for member in &drawing.members {
            let (shape, to_left) = (self.shapes.len(), Matrix::IDENTITY.moved(left.into(), 0.0));
            for layer in &self.layers[member.layers.clone()] {
                self.add_shape(Layer { placement: layer.placement.then(to_left), ..layer.clone() }, place, bearing);
            }
            let Some((frame, blocks)) = &member.text else { continue };
            let bounds = Bounds { left: frame.bounds.left + left, right: frame.bounds.right + left, ..frame.bounds };
            let has_fill = self.shapes.len() > shape;
            let grown = self.text_box(&TextFrame { bounds, ..*frame }, blocks, place, column);
            if frame.overflow == Overflow::GrowsShape && grown != bounds {
                height = height.max(grown.bottom);
                if has_fill {
                    let own = &mut self.shapes[shape];
                    own.set_layer(Layer { placement: placement(grown, 0.0, [false; 2]), ..own.layer.clone() });
                }
            }
        }
        let whole = Bounds { left, top: 0.0, right: left + float.size[0], bottom: height };
        self.scatter(&drawing.loose, whole, place, column);
        let (top, error) = self.down(float, height, paragraph_top, anchor, column, &mut place);
        self.anchor(mark, top, error, place);
    }

    /// Sets a box's text, and gives the bounds that hold it all.
    fn text_box(&mut self, frame: &TextFrame, blocks: &[Block], place: Place, outer: &Column) -> Bounds {
        let (TextFrame { mut bounds, insets: [left, top, right, bottom], .. }, mark) = (*frame, self.mark());
        let is_cut = frame.overflow == Overflow::CutOff;
        let is_speck = is_too_small(bounds.width().min(bounds.height()), 1.0, self.page_side());
        if frame.is_turned && !(is_cut && is_speck) {
            self.scatter(blocks, bounds, place, outer);
            return bounds;
        }
        let is_sliver = is_too_small(bounds.width(), 1.0, self.page_side());
        if is_sliver && !(is_cut && frame.wraps) {
            bounds.right = bounds.left + outer.width;
        }
        let width = if frame.wraps { (bounds.width() - left - right).max(0.0) } else { self.page_side() };
        let inner = Place { flows: true, ..place };
        let end =
            self.aside(blocks, &Column { left: bounds.left + left, width, place: inner, kind: ColumnKind::Aside });
        if is_cut {
            self.cut_off(
                mark,
                Spot::default(),
                if is_sliver && frame.wraps { f32::MIN } else { bounds.height() - top },
            );
        }
        // The text may be anchored to the box's middle or bottom.
        let spare = bounds.height() - top - bottom - (end.y - end.drift);
        for word in &mut self.words[mark.0..] {
            word.area.bottom += spare.max(0.0);
            if !frame.wraps {
                word.area.left = bounds.left;
                word.area.right = bounds.right;
            }
            if frame.overflow == Overflow::Shows && spare < 0.0 {
                word.area.top -= word.place.spot.y;
            }
        }
        self.absorb(mark, bounds.top + top, place);
        Bounds { bottom: bounds.bottom.max(bounds.top + top + end.y + end.drift + bottom), ..bounds }
    }

    /// Sets text that may lie anywhere within `bounds`, and gives its height.
    fn scatter(&mut self, blocks: &[Block], bounds: Bounds, place: Place, outer: &Column) -> Spot {
        let mark = self.mark();
        let end = self.aside(blocks, &Column { place, kind: ColumnKind::Aside, ..*outer });
        self.absorb(mark, bounds.top, place);
        let has_drawing = self.shapes[mark.1..].iter().any(|shape| shape.bearing != Bearing::Shades);
        for word in &mut self.words[mark.0..] {
            // Text on a drawing of its own stays there.
            word.area = if has_drawing { word.area.union(bounds) } else { bounds };
        }
        end
    }

    /// Paragraphs or a table that the text flows around.
    pub(super) fn frame(&mut self, float: Float, height: RowHeight, blocks: &[Block], column: &Column) {
        let (mark, has_width) = (self.mark(), float.size[0] > 0.0);
        let width = if has_width { float.size[0] } else { column.width };
        let anchor = (self.spot, Bounds { left: column.left, right: column.left, ..Bounds::default() });
        let size = [if has_width { width } else { NARROWEST_FRAME }, 0.0];
        let mut float = Float { size, wrap: Wrap::Around, z_index: i64::MIN, ..float };
        let (left, mut place) = self.across(&float, anchor.1, column);
        let inner = Place { flows: true, ..place };
        let end = self.aside(blocks, &Column { left, width, place: inner, kind: ColumnKind::Aside });
        if !has_width {
            self.words[mark.0..]
                .iter_mut()
                .for_each(|word| word.area.left = word.area.left.min(left + size[0] - width));
        }
        float.size[1] = match height {
            RowHeight::Automatic => end.y,
            RowHeight::AtLeast(least) => end.y.max(least),
            RowHeight::Exactly(height) => {
                self.cut_off(mark, Spot::default(), height);
                height
            }
        };
        if column.kind == ColumnKind::Body && float.size[1] > self.stretch.height {
            // It goes on over the next pages, as the body does.
            for word in &mut self.words[mark.0..] {
                word.place.spot = Spot { y: self.spot.y + word.place.spot.y, drift: self.stretch.height };
            }
            for shape in &mut self.shapes[mark.1..] {
                shape.place.spot = Spot { y: self.spot.y + shape.place.spot.y, drift: self.stretch.height };
            }
            return self.spot.advance(0.0, 2.0 * end.y);
        }
        self.absorb(mark, 0.0, place);
        let (top, error) = self.down(&float, float.size[1], self.spot, anchor, column, &mut place);
        self.anchor(mark, top, error + end.drift, place);
        self.flow_around(&Float { size: [width, float.size[1]], ..float }, column);
    }

    pub(super) fn note(&mut self, blocks: &[Block], spot: Spot, column: &Column) {
        let (mark, group) = (self.mark(), self.next_number());
        let place = Place { group, sway: [0.0; 2], ..column.place };
        let end = self.scatter(blocks, self.setup.within_margins(), place, column);
        self.anchor(mark, 0.0, 0.0, Place { spot, is_pinned: true, ..place });
        self.spot.drift += end.y / 2.0;
    }

    /// The float's left, and its place but for the height.
    fn across(&mut self, float: &Float, anchor: Bounds, column: &Column) -> (f32, Place) {
        let (width, outer) = (float.size[0], column.place);
        let own_column = (column.left, column.left + column.width);
        let (lefts, sway) = match float.across.from {
            _ if float.wrap == Wrap::Inline => {
                // The typesetter has set it in three widths, and it has only one.
                let (low, high) = (anchor.left, (anchor.right - width).min(own_column.1 - width).max(anchor.left));
                ([low, high], outer.sway)
            }
            Reference::Text => (float.across.offset.within(own_column, width), outer.sway),
            Reference::Character => {
                let [low, high] = [anchor.left, anchor.right].map(|x| float.across.offset.within((x, x), width));
                ([low[0], high[1]], outer.sway)
            }
            from => {
                let [low, high] = float.across.offset.within(self.span(from, 0), width);
                // In a cell, programs differ on whether the cell stands for the page.
                let in_cell = float.across.offset.within(own_column, width);
                let [other_low, other_high] = if column.kind == ColumnKind::Cell { in_cell } else { [low, high] };
                ([low.min(other_low), high.max(other_high)], [-self.setup.gutter, self.setup.gutter])
            }
        };
        let [left, farthest] = lefts.map(|left| self.kept_on_page(float, left, width, 0));
        let tier = match (outer.tier < Tier::Behind, float.is_behind_text) {
            _ if float.wrap == Wrap::Inline => outer.tier,
            (true, true) => Tier::BehindMargins,
            (true, false) => Tier::BeforeMargins,
            (false, true) => Tier::Behind,
            (false, false) => Tier::InFront,
        };
        let place = Place {
            sway: [sway[0], sway[1] + farthest - left],
            group: self.next_number(),
            tier,
            z_index: float.z_index,
            flows: float.wrap == Wrap::Inline,
            ..Place::body(sway)
        };
        (left, place)
    }

    /// The float's top, from the spot that it gives `place` or from the page's top, and the error of that.
    fn down(
        &self,
        float: &Float,
        height: f32,
        paragraph_top: Spot,
        (line, anchor): (Spot, Bounds),
        column: &Column,
        place: &mut Place,
    ) -> (f32, f32) {
        let (offset, from) = (float.down.offset, float.down.from);
        let is_in_cell = column.kind == ColumnKind::Cell && matches!(offset, Offset::Points(_));
        place.spot = line;
        let [high, low] = match from {
            _ if float.wrap == Wrap::Inline => [0.0, (anchor.bottom - height).max(0.0)],
            Reference::Character => offset.within((0.0, anchor.bottom), height),
            _ if from == Reference::Text || is_in_cell && from == Reference::Margins => {
                place.spot = paragraph_top;
                offset.within((0.0, anchor.bottom), height)
            }
            _ => {
                place.is_pinned = true;
                offset.within(self.span(from, 1), height).map(|top| self.kept_on_page(float, top, height, 1))
            }
        };
        place.stays_on_page = float.stays_on_page || float.wrap != Wrap::Through;
        ((high + low) / 2.0, (low - high) / 2.0)
    }

    fn span(&self, reference: Reference, axis: usize) -> (f32, f32) {
        let ((start, end), side) = (self.setup.within_margins().span(axis), self.setup.size[axis]);
        match reference {
            Reference::Page => (0.0, side),
            Reference::StartMargin => (0.0, start),
            Reference::EndMargin => (end, side),
            _ => (start, end),
        }
    }

    fn kept_on_page(&self, float: &Float, start: f32, length: f32, axis: usize) -> f32 {
        let spare = self.setup.size[axis] - length;
        let is_kept = float.stays_on_page && float.wrap != Wrap::Inline || float.wrap == Wrap::Around;
        if is_kept { start.min(spare.max(0.0)).max(spare.min(0.0)) } else { start }
    }

    /// Makes what was set since `mark`, from a top of its own, part of the drawing at `place`.
    fn absorb(&mut self, mark: Mark, top: f32, place: Place) {
        self.anchor(mark, top, 0.0, place);
        let places = self.words[mark.0..].iter_mut().map(|word| &mut word.place);
        for own in places.chain(self.shapes[mark.1..].iter_mut().map(|shape| &mut shape.place)) {
            *own = Place { sequence: own.sequence, is_pinned: own.is_pinned, ..place };
        }
    }

    /// Hangs what was set since `mark` on the spot of `place`, with its own top at `top`, give or take `error`.
    pub(super) fn anchor(&mut self, mark: Mark, top: f32, error: f32, place: Place) {
        let hang = |own: &mut Place| {
            let moved = if own.is_pinned { (0.0, 0.0) } else { (top + own.spot.y, error + own.spot.drift) };
            own.spot = place.spot;
            own.is_pinned |= place.is_pinned;
            own.stays_on_page &= place.stays_on_page;
            moved
        };
        for word in &mut self.words[mark.0..] {
            let (down, error) = hang(&mut word.place);
            word.area.top += down - error;
            word.area.bottom += down + error;
        }
        for shape in &mut self.shapes[mark.1..] {
            let (down, _) = hang(&mut shape.place);
            shape.set_layer(shape.layer_moved([0.0, down]));
        }
    }
}
