//! Puts what hayro interprets onto pixels, within the page's budget.

mod brushes;

use hayro::hayro_interpret::font::{Glyph, GlyphRun, OutlineGlyph};
use hayro::hayro_interpret::util::x_y_advances;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, FillRule, Image, ImageDrawProps, SoftMask, StrokeProps,
};
use hayro::kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape, Stroke};
use hayro::vello_cpu::color::palette::css::{TRANSPARENT, WHITE};
use hayro::vello_cpu::color::{AlphaColor, Srgb};
use hayro::vello_cpu::peniko::{Extend, Fill};
use hayro::vello_cpu::{Mask, Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro_syntax::object::Dict;
use rustc_hash::FxHashMap;

use self::brushes::{blend, brush};
use super::{Frame, Press, Subjects};

/// What things cost: any operation, a pixel along an edge, one that is filled, copied, or worked out and kept.
const WORK_PER_OPERATION: f64 = 500.0;
const WORK_PER_EDGE_PIXEL: f64 = 100.0;
const WORK_PER_FILLED_PIXEL: f64 = 0.5;
const WORK_PER_COPIED_PIXEL: f64 = 16.0;
const WORK_PER_KEPT_PIXEL: f64 = 20.0;
/// Masks, patterns and glyphs within one another.
const MOST_DEPTH: usize = 16;
/// In pixels. Points further out are drawn in, since curves take the longer to follow the larger they are.
const FARTHEST: f64 = 1e6;
/// In pixels. Viewers draw no line thinner.
const THINNEST_LINE: f64 = 0.5;
/// In thousandths of an em, what is drawn for a glyph that a viewer has and the substitute font lacks.
const STAND_IN: Rect = Rect::new(100.0, 0.0, 500.0, 600.0);
/// In thousandths of an em, around any place in which a glyph is looked for.
const ROOM: Rect = Rect::new(-1000.0, -1000.0, 3000.0, 2000.0);

pub enum Text<'s> {
    All(Option<&'s mut Subjects>),
    Without(&'s mut Subjects),
    None,
}

pub struct Painter<'a, 'p, 'r> {
    press: &'r mut Press<'a, 'p>,
    context: RenderContext,
    /// Nothing is drawn outside them. Empty for a mask or a tile, which is needed whole.
    windows: &'r [Rect],
    text: Text<'r>,
    /// Where the glyphs that are left out go.
    ink: Option<RenderContext>,
    /// It paints all in solid black.
    is_silhouette: bool,
    masks: FxHashMap<u128, Mask>,
    /// For each open group, whether it has a layer.
    groups: Vec<bool>,
    /// For each open mark, whether its content is on a layer that is off.
    marks: Vec<bool>,
    depth: usize,
}

impl<'a, 'p, 'r> Painter<'a, 'p, 'r> {
    fn new(press: &'r mut Press<'a, 'p>, context: RenderContext, depth: usize) -> Self {
        press.spend(if depth > MOST_DEPTH { f64::INFINITY } else { WORK_PER_OPERATION });
        let (masks, groups, marks) = Default::default();
        Self {
            press,
            context,
            windows: &[],
            text: Text::All(None),
            ink: None,
            is_silhouette: false,
            masks,
            groups,
            marks,
            depth,
        }
    }

    pub fn on_paper(press: &'r mut Press<'a, 'p>, frame: &'r Frame, text: Text<'r>) -> Self {
        let ([width, height], windows) = (frame.size, &frame.windows[..]);
        let ink = matches!(text, Text::Without(_)).then(|| RenderContext::new(width, height));
        let mut painter = Self { windows, text, ink, ..Self::new(press, RenderContext::new(width, height), 0) };
        painter.context.push_clip_path(&windows.iter().flat_map(|window| window.path_elements(1.0)).collect());
        painter
    }

    pub fn target(&self) -> Rect {
        Rect::new(0.0, 0.0, self.context.width().into(), self.context.height().into())
    }

    /// Closes a part's clip and group, and any marks that it left open.
    pub fn end_part(&mut self) {
        self.pop_clip();
        self.pop_transparency_group();
        self.marks.clear();
    }

    /// The picture, and that of the glyphs that were left out.
    pub fn finish(mut self) -> (Pixmap, Option<Pixmap>) {
        let is_page = !self.windows.is_empty();
        if is_page {
            self.pop_clip();
        }
        let render = |mut context: RenderContext, backdrop| {
            let mut pixmap = Pixmap::new(context.width(), context.height());
            let settings = RasterizerSettings { target_init: TargetInit::Clear(backdrop), ..Default::default() };
            context.flush();
            context.render_with(&mut pixmap, &mut Resources::default(), settings);
            pixmap
        };
        // A page is put on its paper once it is finished, so no blend mode mixes paint with bare paper.
        (render(self.context, if is_page { WHITE } else { TRANSPARENT }), self.ink.map(|ink| render(ink, TRANSPARENT)))
    }

    fn flood(&mut self, color: AlphaColor<Srgb>) {
        self.context.set_paint(color);
        self.context.fill_rect(&self.target());
    }

    fn shows(&self, area: Rect) -> bool {
        area.overlaps(self.target()) && (self.windows.is_empty() || self.windows.iter().any(|it| it.overlaps(area)))
    }

    fn is_off(&self) -> bool {
        self.marks.last() == Some(&true)
    }

    /// Pays for a path, and gives the part of the target that it may paint.
    fn reach(&mut self, path: &BezPath, transform: Affine, margin: f64) -> Option<Rect> {
        self.press.spend(WORK_PER_OPERATION);
        let (whole, target) =
            (transform.transform_rect_bbox(path.control_box()).inflate(margin, margin), self.target());
        if !self.shows(whole) {
            return None;
        }
        let (longest, mut edge, mut last) = (target.width() + target.height(), 0.0, Point::ZERO);
        for element in path.elements() {
            let points = match *element {
                PathEl::MoveTo(point) => {
                    last = transform * point;
                    continue;
                }
                PathEl::LineTo(end) => &[end][..],
                PathEl::QuadTo(control, end) => &[control, end],
                PathEl::CurveTo(first, second, end) => &[first, second, end],
                PathEl::ClosePath => &[],
            };
            for point in points.iter().map(|point| transform * *point) {
                edge += std::mem::replace(&mut last, point).distance(point).min(longest) + 1.0;
            }
        }
        // The windows cut new edges into it.
        edge += self.windows.iter().filter(|it| it.overlaps(whole)).map(|it| it.intersect(whole).height()).sum::<f64>();
        let shown = whole.intersect(target);
        self.press.spend(edge * WORK_PER_EDGE_PIXEL + shown.area() * WORK_PER_FILLED_PIXEL);
        Some(shown)
    }

    fn fill(&mut self, path: &BezPath, props: &DrawProps<'a>, rule: FillRule) {
        let Some(area) = self.reach(path, props.transform, 0.0) else { return };
        let path = placed(path, props.transform);
        self.paint(&DrawProps { transform: Affine::IDENTITY, ..props.clone() }, area, false, |context| {
            context.set_fill_rule(winding(rule));
            context.fill_path(&path);
        });
    }

    fn stroke(&mut self, path: &BezPath, props: &DrawProps<'a>, pen: &StrokeProps) {
        let (across, down) = x_y_advances(&props.transform);
        let scale = across.length().max(down.length());
        let width = f64::from(pen.line_width).max(THINNEST_LINE / scale);
        let Some(area) = self.reach(path, props.transform, width * scale) else { return };
        // Widening a line takes the longer the larger it is, in either space.
        let (own, pixels) = (path.control_box().inflate(width, width), path.control_box().size().max_side() + width);
        let extent = (pixels * scale).max(own.x0.abs().max(own.x1.abs()).max(own.y0.abs()).max(own.y1.abs()) * scale);
        self.press.spend(if extent < FARTHEST { width * scale * WORK_PER_EDGE_PIXEL } else { f64::INFINITY });
        let mut stroke = Stroke::new(width).with_caps(pen.line_cap).with_join(pen.line_join);
        let period: f64 = pen.dash_array.iter().map(|length| f64::from(*length)).sum();
        if period * scale > 1.0 && pen.dash_array.iter().all(|length| *length >= 0.0) {
            let dashes = path.perimeter(1.0) / period * pen.dash_array.len() as f64;
            self.press.spend(dashes * (WORK_PER_OPERATION + width * scale * WORK_PER_EDGE_PIXEL));
            let lengths = pen.dash_array.iter().map(|length| f64::from(*length));
            stroke = stroke.with_dashes(f64::from(pen.dash_offset).rem_euclid(2.0 * period), lengths);
        }
        self.paint(props, area, true, |context| {
            context.set_stroke(stroke);
            context.stroke_path(path);
        });
    }

    /// With its bounds.
    fn outline(&mut self, glyph: &OutlineGlyph) -> &(BezPath, Rect) {
        self.press.cache.outlines.entry(glyph.identifier().cache_key()).or_insert_with(|| {
            let outline = glyph.outline();
            let bounds = outline.control_box();
            (outline, bounds)
        })
    }

    fn glyph(&mut self, glyph: &Glyph<'a>, place: Affine, props: &DrawProps<'a>, mode: &DrawMode, needs_ink: bool) {
        match glyph {
            Glyph::Type3(glyph) => {
                self.depth += 1;
                self.press.spend(if self.depth > MOST_DEPTH { f64::INFINITY } else { WORK_PER_OPERATION });
                let text = std::mem::replace(&mut self.text, Text::All(None));
                glyph.interpret(self, props.transform, place, &props.paint);
                self.text = text;
                self.depth -= 1;
            }
            Glyph::Outline(glyph) => {
                let (outline, _) = self.outline(glyph);
                let outline = if needs_ink && outline.is_empty() { STAND_IN.to_path(1.0) } else { outline.clone() };
                self.draw_path(&(place * outline), props.clone(), mode);
            }
        }
    }
}

impl<'a> Device<'a> for Painter<'a, '_, '_> {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        if self.is_off() {
            return;
        }
        if let DrawMode::Fill(rule) | DrawMode::FillAndStroke(rule, _) = mode {
            self.fill(path, &props, *rule);
        }
        if let DrawMode::Stroke(pen) | DrawMode::FillAndStroke(_, pen) = mode {
            self.stroke(path, &props, pen);
        }
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        self.press.spend(run.glyphs().len() as f64 * WORK_PER_OPERATION);
        if self.is_off() || matches!(mode, DrawMode::Invisible) {
            return;
        }
        let pen = if let DrawMode::Stroke(pen) = mode { f64::from(pen.line_width.abs()) } else { 0.0 };
        for glyph in run.glyphs() {
            let (place, transform) = (glyph.transform(), props.transform * glyph.transform());
            if let Glyph::Outline(glyph) = &**glyph {
                let own = place.transform_rect_bbox(self.outline(glyph).1.union(ROOM)).inflate(pen, pen);
                if !self.shows(props.transform.transform_rect_bbox(own)) {
                    continue;
                }
            }
            let subject = match &mut self.text {
                Text::None => return,
                Text::All(None) => None,
                Text::All(Some(subjects)) | Text::Without(subjects) => {
                    subjects.find(glyph.char_code(), transform * Point::ZERO)
                }
            };
            let needs_ink = subject == Some(false);
            if subject.is_some()
                && let Some(ink) = self.ink.take()
            {
                let mut apart = Painter { is_silhouette: true, ..Painter::new(self.press, ink, self.depth) };
                apart.glyph(glyph, place, &props, mode, needs_ink);
                self.ink = Some(apart.context);
            } else {
                self.glyph(glyph, place, &props, mode, needs_ink);
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let (width, height) = (f64::from(image.width()), f64::from(image.height()));
        let whole = Rect::new(0.0, 0.0, width, height);
        let area = self.reach(&whole.to_path(1.0), props.transform, 0.0);
        let Some(area) = area.filter(|_| !self.is_off()) else { return };
        let (across, down) = x_y_advances(&props.transform);
        let shown = [across.length() * width, down.length() * height].map(|length| length.ceil() as u32);
        let Some(picture) = self.press.picture(&image, shown) else { return };
        let size = picture.size();
        let to_image = Affine::scale_non_uniform(width / size.width, height / size.height);
        let windows = self.windows.iter().copied().filter(|window| window.overlaps(area));
        let wanted = windows.reduce(|all, window| all.union(window)).map_or(area, |all| all.intersect(area));
        let wanted = (props.transform * to_image).inverse().transform_rect_bbox(wanted);
        let part = wanted.inflate(1.0, 1.0).expand().intersect(size.to_rect());
        if !part.is_finite() || part.is_zero_area() {
            return;
        }
        self.press.spend(part.area() * WORK_PER_COPIED_PIXEL);
        self.context.set_transform(props.transform);
        self.context.set_paint_transform(to_image * Affine::translate(part.origin().to_vec2()));
        self.context.set_paint(brush(picture.crop(part).into(), Extend::Pad, 1.0));
        self.context.fill_rect(&whole);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let is_near = self.reach(&clip.path, Affine::IDENTITY, 0.0).is_some();
        self.context.set_transform(Affine::IDENTITY);
        self.context.set_fill_rule(winding(clip.fill));
        self.context.push_clip_path(&if is_near { placed(&clip.path, Affine::IDENTITY) } else { BezPath::new() });
    }

    fn pop_clip(&mut self) {
        self.context.pop_clip();
    }

    fn push_transparency_group(&mut self, opacity: f32, mask: Option<SoftMask<'a>>, mode: BlendMode) {
        // Without a layer, what is in the group blends with the page, as it does in a group that is not isolated.
        let has_layer = !self.is_silhouette && (opacity < 1.0 || mask.is_some() || mode != BlendMode::Normal);
        self.groups.push(has_layer);
        if has_layer {
            self.press.spend(self.target().area() * WORK_PER_FILLED_PIXEL);
            let mask = mask.map(|mask| self.mask(&mask));
            self.context.push_layer(None, Some(blend(mode)), Some(opacity), mask, None);
        }
    }

    fn pop_transparency_group(&mut self) {
        if self.groups.pop() == Some(true) {
            self.context.pop_layer();
        }
    }

    fn begin_marked_content(&mut self, tag: &[u8], properties: Option<&Dict>) {
        // The renderer knows only the simpler of the rules that turn a layer off.
        let layers = &mut *self.press.layers;
        let layer = if tag == b"OC" { properties.and_then(|it| layers.xref.get::<Dict>(it.obj_id()?)) } else { None };
        let is_off = layer.is_some_and(|layer| layers.is_off(&layer));
        self.marks.push(is_off || self.is_off());
    }

    fn end_marked_content(&mut self) {
        self.marks.pop();
    }
}

/// `path` in the target's pixels.
fn placed(path: &BezPath, transform: Affine) -> BezPath {
    let near = |value: f64| if value.is_nan() { 0.0 } else { value.clamp(-FARTHEST, FARTHEST) };
    let place = |point: Point| Point::new(near((transform * point).x), near((transform * point).y));
    let place_element = |element: &PathEl| match *element {
        PathEl::MoveTo(a) => PathEl::MoveTo(place(a)),
        PathEl::LineTo(a) => PathEl::LineTo(place(a)),
        PathEl::QuadTo(a, b) => PathEl::QuadTo(place(a), place(b)),
        PathEl::CurveTo(a, b, c) => PathEl::CurveTo(place(a), place(b), place(c)),
        PathEl::ClosePath => PathEl::ClosePath,
    };
    path.elements().iter().map(place_element).collect()
}

fn winding(rule: FillRule) -> Fill {
    if rule == FillRule::EvenOdd { Fill::EvenOdd } else { Fill::NonZero }
}
