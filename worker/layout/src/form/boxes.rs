//! The tick boxes of a page, whether a widget, a symbol font or a few strokes make them, and which of them are ticked.

use crate::geometry::Bounds;
use crate::page::{Color, Glyph, Graphic, GraphicKind, Page};

pub const EMPTY: &str = "☐";
pub const TICKED: &str = "☒";
const TICKED_SIGNS: [char; 3] = ['☒', '☑', '🗹'];
/// These serve as bullets too.
const SQUARE_SIGNS: [char; 6] = ['□', '▢', '◻', '❏', '❑', '❒'];
const TICKS: &str = "xX×✓✔✕✖✗✘☓√■▪●•◆★";
/// In points, the side of a box that a pen can tick.
const SIDE: std::ops::Range<f32> = 5.0..20.0;
/// A box is no more than this many times as long as it is wide.
const OBLONG: f32 = 1.35;
/// In points, the thickest frame.
const FRAME: f32 = 1.75;
/// Paper, or the tint of a box to write in, is at least this light.
const PALE: u8 = 235;
/// A mark that spans less than this share of the side is a speck.
const LEAST_TICK: f32 = 0.2;
/// A tick reaches past its box by no more than this share of the side.
const FLOURISH: f32 = 0.6;
/// In ems, how far above its baseline a letter has its middle, and a box sign its top.
const MIDDLE: f32 = 0.35;
const SIGN_HEIGHT: f32 = 0.8;
/// These bound the work on a map: the boxes of one kind, the glyphs tried at one height, and boxes times graphics.
const MOST_BOXES: usize = 500;
const MOST_GLYPHS_TRIED: usize = 600;
const MOST_COMPARISONS: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// With its place among the page's fields.
    Widget(usize),
    /// A character that is nothing but a tick box.
    Sign,
    /// A character that may be a bullet.
    Square,
    Drawn,
}

pub struct TickBox {
    pub source: Source,
    pub bounds: Bounds,
    pub is_ticked: bool,
    /// The places of the glyphs and graphics that make it and its tick.
    pub glyphs: Vec<usize>,
    pub graphics: Vec<usize>,
}

/// The places of a page's visible upright glyphs, from the top down.
pub struct Glyphs<'a> {
    pub page: &'a Page,
    sorted: Vec<usize>,
}

pub fn middle(glyph: &Glyph) -> f32 {
    glyph.y - MIDDLE * glyph.size
}

impl<'a> Glyphs<'a> {
    pub fn of(page: &'a Page) -> Self {
        let is_seen = |glyph| is_upright_and_seen(glyph) && !page.characters(glyph).trim_start().is_empty();
        let mut sorted: Vec<usize> = (0..page.glyphs.len()).filter(|place| is_seen(&page.glyphs[*place])).collect();
        sorted.sort_by(|a, b| middle(&page.glyphs[*a]).total_cmp(&middle(&page.glyphs[*b])));
        Self { page, sorted }
    }

    /// Those whose middle is at the height of `area`.
    pub fn level_with(&self, area: Bounds) -> impl Iterator<Item = (usize, &'a Glyph)> {
        let glyphs = &self.page.glyphs;
        let start = self.sorted.partition_point(|place| middle(&glyphs[*place]) < area.top);
        let near = self.sorted[start..].iter().take(MOST_GLYPHS_TRIED).map(|place| (*place, &glyphs[*place]));
        near.take_while(move |(_, glyph)| middle(glyph) <= area.bottom)
    }
}

fn is_upright_and_seen(glyph: &Glyph) -> bool {
    glyph.angle == 0 && !glyph.is_concealed() && (glyph.x + glyph.y + glyph.size + glyph.advance).is_finite()
}

/// All that has the shape of a box, the surest first. Most pages have none.
pub fn candidates(page: &Page) -> Vec<TickBox> {
    let widgets = page.fields.iter().enumerate().filter(|(_, field)| field.is_tick_box).map(|(place, field)| {
        // A widget may take in its label too, so that a click there counts.
        let right = field.bounds.right.min(field.bounds.left + OBLONG * field.bounds.height());
        TickBox::new(Source::Widget(place), Bounds { right, ..field.bounds }, !field.value.is_empty())
    });
    let mut all: Vec<TickBox> = widgets.take(MOST_BOXES).collect();
    if !page.text.is_ascii() && page.text.contains(|character| sign(character).is_some()) {
        all.extend((0..page.glyphs.len()).filter_map(|place| typed_box(page, place)).take(MOST_BOXES));
    }
    let most = MOST_BOXES.min(MOST_COMPARISONS / page.graphics.len().max(1));
    all.extend((0..page.graphics.len()).filter_map(|place| drawn_box(&page.graphics, place)).take(most));
    all
}

fn sign(character: char) -> Option<(Source, bool)> {
    match character {
        ..'□' => None,
        '☐' => Some((Source::Sign, false)),
        _ if TICKED_SIGNS.contains(&character) => Some((Source::Sign, true)),
        _ => SQUARE_SIGNS.contains(&character).then_some((Source::Square, false)),
    }
}

fn typed_box(page: &Page, place: usize) -> Option<TickBox> {
    let glyph = Some(&page.glyphs[place]).filter(|glyph| is_upright_and_seen(glyph))?;
    let (source, is_ticked) = sign(page.characters(glyph).parse().ok()?)?;
    let top = glyph.y - SIGN_HEIGHT * glyph.size;
    let bounds = Bounds { left: glyph.x, top, right: glyph.x + glyph.advance, bottom: glyph.y };
    Some(TickBox { glyphs: vec![place], ..TickBox::new(source, bounds, is_ticked) })
}

/// The box that starts at `first`: four sides in succession, or a square with a slightly smaller one cut out of it.
fn drawn_box(graphics: &[Graphic], first: usize) -> Option<TickBox> {
    let outer = graphics[first].bounds;
    if outer.width().max(outer.height()) >= SIDE.end {
        return None;
    }
    let parts = match graphics[first..] {
        [Graphic { kind: GraphicKind::Fill(ink), .. }, Graphic { kind: GraphicKind::Fill(inside), bounds }, ..]
            if is_square(bounds) =>
        {
            let (large, small) = if outer.area() > bounds.area() { (outer, bounds) } else { (bounds, outer) };
            let is_ring = large.encloses(small) && large != small && small.grown(FRAME).encloses(large);
            (is_ring && !is_pale(ink) && (inside == ink || is_pale(inside))).then_some(first..first + 2)?
        }
        _ => Some(first..first + 4).filter(|parts| graphics.get(parts.clone()).is_some_and(is_frame))?,
    };
    let bounds = Bounds::around(graphics[parts.clone()].iter().map(|part| part.bounds));
    is_square(bounds).then(|| TickBox { graphics: parts.collect(), ..TickBox::new(Source::Drawn, bounds, false) })
}

fn is_square(bounds: Bounds) -> bool {
    let (short, long) = (bounds.width().min(bounds.height()), bounds.width().max(bounds.height()));
    SIDE.contains(&short) && SIDE.contains(&long) && long < OBLONG * short
}

fn is_pale(color: Color) -> bool {
    color.iter().all(|part| *part >= PALE)
}

/// Whether one of `sides` runs along each edge of the area that they span. Rounded corners leave them a little short.
fn is_frame(sides: &[Graphic]) -> bool {
    let whole = Bounds::around(sides.iter().map(|side| side.bounds));
    let edges = [
        Bounds { bottom: whole.top, ..whole },
        Bounds { top: whole.bottom, ..whole },
        Bounds { right: whole.left, ..whole },
        Bounds { left: whole.right, ..whole },
    ];
    let runs_along = |side: &Graphic, edge: Bounds| {
        let is_inked =
            matches!(side.kind, GraphicKind::Rule) || matches!(side.kind, GraphicKind::Fill(ink) if !is_pale(ink));
        is_inked && edge.grown(FRAME).encloses(side.bounds) && side.bounds.grown(2.0 * FRAME).encloses(edge)
    };
    is_square(whole) && edges.into_iter().all(|edge| sides.iter().any(|side| runs_along(side, edge)))
}

/// Looks into each of `candidates`, makes one of those that lie over each other, and drops those that are something else.
pub fn inspect(candidates: Vec<TickBox>, glyphs: &Glyphs) -> Vec<TickBox> {
    let graphics = &glyphs.page.graphics[..];
    let graphics = if candidates.len() * graphics.len() > 3 * MOST_COMPARISONS { &[] } else { graphics };
    let (mut boxes, mut keys): (Vec<TickBox>, Vec<Bounds>) = Default::default();
    for mut candidate in candidates {
        let is_swatch = candidate.take_drawn_tick(graphics);
        let has_text = candidate.take_typed_tick(glyphs);
        match boxes.iter_mut().find(|surer| surer.bounds.holds_center_of(candidate.bounds)) {
            Some(surer) => {
                surer.is_ticked |= candidate.is_ticked;
                surer.glyphs.extend(candidate.glyphs);
                surer.graphics.extend(candidate.graphics);
            }
            None if candidate.source == Source::Drawn && is_swatch => keys.push(candidate.bounds),
            None if candidate.source == Source::Drawn && has_text => {}
            None => boxes.push(candidate),
        }
    }
    // The white key of a legend is in line with the coloured ones, and the cells of a grid or a comb touch.
    let drawn: Vec<Bounds> = boxes.iter().filter(|it| it.source == Source::Drawn).map(|it| it.bounds).collect();
    let is_in_line = |a: Bounds, b: Bounds| {
        (a.width() - b.width()).abs() < FRAME && (a.shared_width(b) > 0.0 || a.shared_height(b) > 0.0)
    };
    let adjoins = |a: Bounds, b: Bounds| a != b && a.shared_height(b) > a.height() / 2.0 && a.shared_width(b) > -FRAME;
    boxes.retain(|it| {
        it.source != Source::Drawn
            || !keys.iter().any(|key| is_in_line(*key, it.bounds))
                && !drawn.iter().any(|other| adjoins(*other, it.bounds))
    });
    boxes
}

impl TickBox {
    fn new(source: Source, bounds: Bounds, is_ticked: bool) -> Self {
        Self { source, bounds, is_ticked, glyphs: Vec::new(), graphics: Vec::new() }
    }

    /// Takes in the marks inside it. Says whether it is filled or covered with colour or has a line through it, as a legend's key.
    fn take_drawn_tick(&mut self, graphics: &[Graphic]) -> bool {
        let (inside, reach) = (self.bounds.grown(-FRAME), self.bounds.grown(FLOURISH * self.bounds.width()));
        let (frame, mut mark, mut is_swatch) = (self.graphics.len(), None::<Bounds>, false);
        let frame_place = self.graphics.iter().copied().max();
        for (place, Graphic { kind, bounds }) in graphics.iter().enumerate() {
            if !bounds.touches(inside) || self.graphics[..frame].contains(&place) {
                continue;
            }
            let (is_own, fills) = (reach.encloses(*bounds), bounds.encloses(inside));
            match kind {
                // Paper that is laid over a tick blots it out.
                GraphicKind::Fill(color) if is_pale(*color) => {
                    mark = mark.filter(|mark| !fills && !bounds.grown(FRAME / 2.0).encloses(*mark))
                }
                GraphicKind::Fill(_) if fills => is_swatch |= is_own || frame_place.is_some_and(|own| own < place),
                GraphicKind::Rule => is_swatch |= !is_own,
                _ if is_own => mark = Some(mark.map_or(*bounds, |mark| mark.union(*bounds))),
                _ => {}
            }
            if is_own {
                self.graphics.push(place);
            }
        }
        let is_marked = mark.is_some_and(|mark| mark.width().max(mark.height()) >= LEAST_TICK * self.bounds.width());
        // What lies under a widget may be its own printed ring.
        self.is_ticked |= is_marked && !matches!(self.source, Source::Widget(_));
        is_swatch
    }

    /// Takes in a tick that is typed over it, unless it holds other text too. Says whether it does.
    fn take_typed_tick(&mut self, glyphs: &Glyphs) -> bool {
        let mut ticks = Vec::new();
        let is_inside =
            |glyph: &Glyph| (self.bounds.left..self.bounds.right).contains(&(glyph.x + glyph.advance / 2.0));
        for (place, glyph) in glyphs.level_with(self.bounds).filter(|(_, glyph)| is_inside(glyph)) {
            match glyphs.page.characters(glyph).parse::<char>() {
                Ok(character) if TICKS.contains(character) => ticks.push(place),
                Ok(character) if sign(character).is_some() => {}
                _ => return true,
            }
        }
        self.is_ticked |= !ticks.is_empty();
        self.glyphs.extend(ticks);
        false
    }
}
