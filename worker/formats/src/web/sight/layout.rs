//! Puts a page's boxes and runs on the display list as they open, and moves and crops them as the boxes around them close.

use std::ops::Range;
use std::rc::Rc;

use docmoat_model::geometry::Bounds;

use super::computed::Computed;
use super::display_list::{Areas, Context, DisplayList, Kind, Layer, Panel, Phase, Run};
use super::flow::{Flow, LETTER_EMS, Role, Sizing};
use super::paint::Fill;
use super::{Window, defaults, effects, placing, svg};
use crate::web::css::Property::*;
use crate::web::css::{Declared, Font, SCREEN, USUAL_PIXELS, Value};
use crate::web::tree::Node;

/// Letters that are blurred by this share of their size run together.
const ILLEGIBLE_BLUR_EMS: f32 = 0.3;
/// Rows of a grid reach over their edges by less than this, to make gutters.
const GUTTER_PIXELS: f32 = 64.0;
const USUAL_DRAWING_HEIGHT: f32 = 150.0;
/// The two boxes that hold all others: for what is fixed, and for what is absolute.
const SCREEN_BOX: usize = 0;
const PAGE_BOX: usize = 1;

pub struct Styled<'s> {
    pub declared: &'s Rc<Declared>,
    pub computed: &'s Computed,
    pub display: &'s str,
    pub background: Option<Fill>,
}

/// How a box lays out what it holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Inside {
    Lines,
    Cells,
    Flexible,
    /// With its `viewBox`.
    Drawing(Option<Bounds>),
    /// A picture, a frame or a control, whose edges nothing crosses.
    Replaced,
}

pub struct Frame {
    pub declared: Rc<Declared>,
    pub font: Font,
    pub role: Role,
    pub inside: Inside,
    pub is_elastic: bool,
    /// It may be higher than it is laid out.
    pub stretches: bool,
    /// It is `html` or `body`, whose `overflow` is the window's.
    pub is_page: bool,
    pub flows: [Flow; 2],
    pub items: Range<usize>,
    /// How many of its first items take up the whole box.
    pub own_items: usize,
    /// The boxes out of the flow that it contains, with where its own corner was as each closed.
    pub waiting: Vec<(Frame, Areas)>,
    context: Context,
    stacking_context: u32,
    /// The open boxes whose lines it joins, and that contain what is absolute and what is fixed within it.
    holder: usize,
    containers: [usize; 2],
    container: usize,
    /// That of the drawing which it is in.
    viewport: Option<Bounds>,
    last_cell: Option<Rc<Declared>>,
}

impl Frame {
    pub fn sizing(&self) -> Sizing<'_> {
        Sizing { declared: &self.declared, font: self.font, role: self.role, is_elastic: self.is_elastic, spacing: 0.0 }
    }

    pub fn areas(&self) -> Areas {
        [self.flows[0].bounds, self.flows[1].bounds]
    }
}

pub struct Layout {
    list: DisplayList,
    open: Vec<Frame>,
    groups: u32,
    has_canvas: bool,
    is_framed: bool,
    is_scripted: bool,
}

impl Layout {
    pub fn new(window: &Window, root: &Computed) -> Self {
        let screen = |holder| Frame {
            declared: Rc::default(),
            font: Font::USUAL,
            role: Role::Shape,
            inside: Inside::Lines,
            is_elastic: false,
            stretches: false,
            is_page: true,
            flows: [false, true].map(|is_loose| Flow::within(Bounds::of_size(SCREEN), is_loose)),
            items: 0..0,
            own_items: 0,
            waiting: Vec::new(),
            context: Context::default(),
            stacking_context: 0,
            holder,
            containers: [PAGE_BOX, SCREEN_BOX],
            container: SCREEN_BOX,
            viewport: None,
            last_cell: None,
        };
        let canvas = window.backdrop.cloned().unwrap_or(root.palette.canvas().into());
        let layers = vec![Layer { parent: 0, z_index: 0 }];
        let list = DisplayList { items: Vec::new(), layers, canvas, has_displaced: false };
        let (open, is_framed) = (vec![screen(SCREEN_BOX), screen(PAGE_BOX)], window.backdrop.is_some());
        Self { list, open, groups: 0, has_canvas: false, is_framed, is_scripted: window.is_scripted }
    }

    pub fn finish(mut self) -> DisplayList {
        while let Some(mut frame) = self.open.pop() {
            frame.items.end = self.list.items.len();
            placing::finish_screen(frame, self.open.is_empty(), self.is_scripted, &mut self.list);
        }
        self.list
    }

    pub fn text(&mut self, node: Node, text: &str, style: &Computed) {
        let text = if style.look.keeps_blanks { text } else { text.trim_ascii() };
        if text.is_empty() {
            return;
        }
        let (mut letters, mut breaks) = (0, 0);
        for &byte in text.as_bytes() {
            letters += usize::from(byte > b' ' && byte & 0xC0 != 0x80);
            breaks += usize::from(byte == b'\n' && style.look.keeps_blanks);
        }
        let parent = &self.open[self.open.len() - 1];
        let (context, holder) = (parent.context, parent.holder);
        let holder = &mut self.open[holder];
        let is_aligned_left = style.is_aligned_left() && holder.inside != Inside::Flexible;
        let areas = [0, 1].map(|layout| {
            let advance = (LETTER_EMS[layout] * style.font.em + style.letter_spacing).max(0.0);
            holder.flows[layout].set([letters, text.len() + 1][layout] as f32 * advance, breaks, style, is_aligned_left)
        });
        if letters > 0 {
            self.list.push(node.index(), Kind::Run(run(style, letters)), areas, context);
        }
    }

    /// A pseudo-element has no node.
    pub fn open(&mut self, element: Option<Node>, styled: Styled) {
        let Styled { declared, computed, display, .. } = styled;
        let (depth, name) = (self.open.len(), element.map_or("", Node::name));
        let parent = &self.open[depth - 1];
        let outside = self.open[parent.holder].inside;
        let inside = match name {
            "svg" => Inside::Drawing(element.and_then(svg::view_box)),
            "img" | "iframe" | "frame" | "input" | "select" | "video" | "canvas" | "embed" => Inside::Replaced,
            _ if display == "table-row" => Inside::Cells,
            _ if display.ends_with("flex") || display.ends_with("grid") || display.ends_with("-box") => {
                Inside::Flexible
            }
            _ => Inside::Lines,
        };
        let position = declared.word(Position);
        let role = match display {
            _ if parent.viewport.is_some() && element.is_some_and(Node::is_svg) => Role::Shape,
            "contents" => Role::Inline,
            _ if matches!(position, "absolute" | "fixed") => Role::OutOfFlow,
            _ if matches!(outside, Inside::Cells | Inside::Flexible) || declared.is_used(Float) => Role::Beside,
            "table-cell" => Role::Beside,
            "inline" | "ruby" if inside == Inside::Lines => Role::Inline,
            _ if display.contains("inline") => Role::Atom,
            _ => Role::Block,
        };
        let grows =
            declared.first(Flex).is_some_and(|own| own.word() == "auto" || computed.font.share(own) > Some(0.0));
        let is_elastic = display.starts_with("table")
            || outside == Inside::Flexible && grows && !declared.has(MaxHeight) && !declared.has(MaxWidth);
        let is_transformed = role != Role::Inline && effects::is_transformed(declared);
        let is_positioned = !matches!(position, "" | "static") && display != "contents";
        let mut frame = Frame {
            declared: declared.clone(),
            font: computed.font,
            role,
            inside,
            is_elastic,
            stretches: is_elastic || role == Role::Beside && outside == Inside::Flexible,
            is_page: matches!(name, "html" | "body"),
            items: self.list.items.len()..0,
            own_items: 0,
            waiting: Vec::new(),
            holder: if role == Role::Inline { parent.holder } else { depth },
            containers: [
                if is_positioned || is_transformed { depth } else { parent.containers[0] },
                if is_transformed { depth } else { parent.containers[1] },
            ],
            container: parent.containers[usize::from(position == "fixed")],
            last_cell: None,
            ..*parent
        };
        frame.context.is_fixed |= role == Role::OutOfFlow && frame.container == SCREEN_BOX;
        self.start_flows(&mut frame, element, computed, outside);
        let phase = self.stack(&mut frame, is_positioned, is_transformed);
        self.paint(&mut frame, element, styled, phase);
        self.open.push(frame);
    }

    fn start_flows(&mut self, frame: &mut Frame, element: Option<Node>, style: &Computed, outside: Inside) {
        let (parent, name) = (&self.open[self.open.len() - 1], element.map_or("", Node::name));
        let (holder, pen, declared) = (parent.holder, parent.flows[0].last, frame.declared.clone());
        let spacing = if defaults::is_spaced(name) { style.font.em } else { 0.0 };
        let sizing =
            Sizing { declared: &declared, font: frame.font, role: frame.role, is_elastic: frame.is_elastic, spacing };
        // An area names a column as well as a row.
        let names_cell = !declared.word(GridArea).is_empty() || declared.get(GridArea).contains(&Value::Sign('/'));
        let shares_cell = declared.is_used(GridArea)
            && names_cell
            && self.open[holder]
                .last_cell
                .replace(declared.clone())
                .is_some_and(|last| last.get(GridArea) == declared.get(GridArea))
            && !declared.has_word(GridArea, "span");
        for layout in 0..2 {
            if frame.role == Role::Block {
                self.collapse_margin(holder, layout, &sizing);
            }
            let container = self.open[frame.container].flows[layout];
            let outer = &mut self.open[holder].flows[layout];
            let flow = &mut frame.flows[layout];
            match (frame.role, element, frame.viewport) {
                (Role::Shape, Some(element), Some(viewport)) => {
                    *flow = shape_flow(element, svg::bounds(element, style.font, viewport, pen), style, layout == 1);
                }
                (Role::Inline, ..) => {
                    if name == "br" {
                        outer.set(0.0, 1, style, true);
                    }
                    outer.advance(sizing.margins(outer.room()).left + sizing.padding(outer.room()).left);
                    flow.whole_width = outer.room();
                    flow.bounds = Bounds { right: outer.spot().left + outer.room(), ..outer.spot() };
                }
                _ => {
                    if shares_cell && layout == 1 {
                        outer.cursor = outer.last.top;
                    }
                    *flow = outer.open(&sizing, &container, outside == Inside::Flexible);
                    let (em, width) = (style.font.em.max(USUAL_PIXELS), flow.bounds.width());
                    flow.natural_height = flow.natural_height.max(match frame.inside {
                        Inside::Drawing(Some(view)) => width * view.height() / view.width(),
                        _ if matches!(name, "input" | "select") => em,
                        Inside::Drawing(None) => [USUAL_DRAWING_HEIGHT, SCREEN[1]][layout],
                        Inside::Replaced => [em, SCREEN[1]][layout],
                        _ if shares_cell => outer.last.height(),
                        _ if element.is_none() && declared.first(Content) != Some(&Value::Text("".into())) => {
                            style.line_height()
                        }
                        _ => 0.0,
                    });
                    // What a flex box or a cell holds may be centred in it, or at its bottom.
                    if layout == 1 && (frame.inside == Inside::Flexible || frame.is_elastic) {
                        flow.cursor += sizing.extent(1, outer.height, 0.0, flow.natural_height).0 / 2.0;
                    }
                }
            }
        }
        frame.viewport = match frame.inside {
            Inside::Drawing(view) => {
                view.or(Some(Bounds::of_size([frame.flows[0].room(), frame.flows[0].height.unwrap_or(SCREEN[1])])))
            }
            _ if name == "foreignObject" => None,
            _ => frame.viewport,
        };
    }

    /// The margin of a first block is also that of the boxes that it is first in.
    fn collapse_margin(&mut self, holder: usize, layout: usize, sizing: &Sizing) {
        let outer = &mut self.open[holder].flows[layout];
        let distance = outer.collapse(sizing.margins(outer.room()).top);
        if distance == 0.0 {
            return;
        }
        for frame in self.open[..=holder].iter_mut().rev().filter(|frame| frame.role != Role::Inline) {
            let lets_through = frame.role == Role::Block && matches!(frame.declared.word(OverflowY), "" | "visible");
            let moves_whole = lets_through && frame.flows[layout].is_fresh();
            frame.flows[layout].lower(distance, moves_whole);
            if !moves_whole {
                break;
            }
        }
    }

    /// Gives the box its group and its layer, and tells when its background is painted.
    fn stack(&mut self, frame: &mut Frame, is_positioned: bool, is_transformed: bool) -> Phase {
        let (declared, sizing) = (frame.declared.clone(), frame.sizing());
        let is_item = frame.role == Role::Beside && frame.stretches;
        let z_index = declared.first(ZIndex).and_then(|own| frame.font.share(own));
        let z_index = if is_positioned || is_item { z_index } else { None };
        let margins = sizing.margins(SCREEN[0]);
        let is_displaced = matches!(frame.role, Role::OutOfFlow | Role::Shape)
            || is_transformed
            || z_index.is_some_and(|own| own < 0.0)
            || margins.top.min(margins.bottom) < 0.0
            || margins.left.min(margins.right) < -GUTTER_PIXELS
            || declared.is_used(GridArea)
            || declared.is_used(GridRow)
            || is_positioned && [Top, Right, Bottom, Left].iter().any(|&side| declared.is_used(side));
        if is_displaced {
            self.groups += 1;
            frame.context.group = self.groups;
            self.list.has_displaced = true;
        }
        let is_context = z_index.is_some()
            || is_transformed
            || matches!(declared.word(Position), "fixed" | "sticky")
            || declared.first(Opacity).and_then(|own| frame.font.share(own)).is_some_and(|own| own < 1.0)
            || [Filter, Isolation, ClipPath, Mask].iter().any(|&own| declared.is_used(own));
        if frame.role == Role::Shape || !(is_context || is_positioned) {
            return if frame.role == Role::Block && frame.inside != Inside::Replaced {
                Phase::Blocks
            } else {
                Phase::Lines
            };
        }
        frame.context.layer = self.list.layers.len() as u32;
        self.list.layers.push(Layer { parent: frame.stacking_context, z_index: z_index.unwrap_or(0.0) as i32 });
        if is_context {
            frame.stacking_context = frame.context.layer;
        }
        Phase::Ground
    }

    fn paint(&mut self, frame: &mut Frame, element: Option<Node>, styled: Styled, phase: Phase) {
        let Styled { declared, computed, mut background, .. } = styled;
        let name = element.map_or("", Node::name);
        if name == "html" && (computed.palette.is_dark || !self.is_framed) {
            self.list.canvas = computed.tint.apply(computed.palette.canvas()).into();
        }
        if frame.is_page
            && !self.has_canvas
            && let Some(background) = background.take()
        {
            self.list.canvas = background.over(&self.list.canvas);
            self.has_canvas = true;
        }
        if computed.look.is_unseen || styled.display == "contents" {
            return;
        }
        let address = match name {
            "img" => element.and_then(|own| own.attribute("src")),
            "image" => element.and_then(|own| own.attribute("href").or(own.any_attribute("xlink:href"))),
            _ => None,
        };
        if background.is_some() || address.is_some() {
            let is_sized = address.is_none() || declared.is_used(Height) && declared.is_used(Width);
            let is_solid = if frame.role == Role::Shape { matches!(name, "rect" | "image") } else { is_sized }
                && !declared.is_used(ClipPath)
                && !declared.is_used(Mask)
                && computed.blend.is_none();
            let picture = address.map(|address| (address.into(), computed.tint));
            let panel = Panel { fill: background, picture, opacity: computed.opacity, is_solid, phase };
            self.list.push(0, Kind::Panel(panel), frame.areas(), frame.context);
            frame.context.floor = Some(self.list.items.len() as u32 - 1);
        }
        if let Some(element) = element {
            let own = match name {
                "input" | "select" | "q" => Some(run(computed, 1)),
                "img" | "image" | "li" | "iframe" | "frame" => Some(Run {
                    ink: None,
                    pixels: USUAL_PIXELS,
                    width: 1.0,
                    is_frame: name.ends_with("frame"),
                    is_picture: matches!(name, "img" | "image"),
                }),
                _ => None,
            };
            own.into_iter()
                .for_each(|own| self.list.push(element.index(), Kind::Run(own), frame.areas(), frame.context));
        }
        frame.own_items = self.list.items.len() - frame.items.start;
    }

    pub fn close(&mut self) {
        let Some(mut frame) = self.open.pop() else { return };
        frame.items.end = self.list.items.len();
        let holder = self.open[self.open.len() - 1].holder;
        let mut is_stated = false;
        for layout in 0..2 {
            let (mut flow, outer) = (frame.flows[layout], &mut self.open[holder].flows[layout]);
            match frame.role {
                Role::Shape => outer.last = flow.last,
                Role::Inline if frame.own_items == 0 && frame.waiting.is_empty() && !frame.declared.has(ClipPath) => {}
                Role::Inline => {
                    let within = self.list.placed(frame.items.start + frame.own_items..frame.items.end);
                    let letters = within.map(|item| item.areas[layout]).reduce(Bounds::union);
                    flow.bounds = letters.map_or(outer.spot(), |letters| letters.grown(frame.font.em / 4.0));
                }
                Role::OutOfFlow => is_stated = flow.close(&frame.sizing(), None),
                role => {
                    is_stated = flow.close(&frame.sizing(), outer.height);
                    outer.pass(&flow, role);
                }
            }
            frame.flows[layout] = flow;
        }
        frame.stretches &= !is_stated;
        if frame.role == Role::OutOfFlow {
            self.list.items[frame.items.clone()].iter_mut().for_each(|item| item.waits = item.waits.wrapping_add(1));
            let container = &mut self.open[frame.container];
            container.waiting.push((frame, container.areas()));
        } else if frame.own_items > 0 || !frame.declared.is_empty() {
            placing::finish(frame, self.is_scripted, &mut self.list);
        }
    }
}

fn run(style: &Computed, letters: usize) -> Run {
    let em = style.font.em;
    let pixels =
        if style.blur > ILLEGIBLE_BLUR_EMS * em { 0.0 } else { em * style.magnification[0] * style.magnification[1] };
    // Spacing that takes back a letter's whole width piles them up.
    let is_packed = style.letter_spacing < 0.0 && letters > 1;
    let width = if is_packed { (1.0 + style.letter_spacing / (LETTER_EMS[0] * em + em / 8.0)).max(0.0) } else { 1.0 };
    Run { ink: Some(style.ink.clone()), pixels, width, is_frame: false, is_picture: false }
}

fn shape_flow(element: Node, bounds: Bounds, style: &Computed, is_loose: bool) -> Flow {
    let mut flow = Flow::within(bounds, is_loose);
    flow.last = bounds;
    if !svg::draws_no_text(element) && element.name() != "foreignObject" {
        // A text that is not anchored at its start may reach to the left of that point.
        flow.bounds.left -= if is_loose && !style.is_aligned_left() { SCREEN[0] } else { 0.0 };
        flow.cursor -= if is_loose { style.font.em / 2.0 } else { style.font.em };
    }
    flow
}
