//! What is done to a box once its size is known: it places what it contains, crops it, and is moved as a whole.

use docmoat_model::geometry::Bounds;

use super::display_list::{Areas, DisplayList};
use super::effects::{self, translation};
use super::flow::Role;
use super::layout::{Frame, Inside};
use super::svg;
use crate::web::css::Property::*;
use crate::web::css::{SCREEN, Value};

const FAR: f32 = 1e30;
/// A page scrolls down without end, but nobody looks for text this far to the right.
const PAGE: Bounds = Bounds { left: 0.0, top: 0.0, right: 2.0 * SCREEN[0], bottom: FAR };

/// For the box of what is fixed, or for that of the page.
pub fn finish_screen(frame: Frame, is_fixed: bool, is_scripted: bool, list: &mut DisplayList) {
    let fixed: Vec<_> = frame.waiting.iter().map(|own| own.0.items.clone()).collect();
    let all = frame.items.clone();
    finish(frame, is_scripted, list);
    if is_fixed {
        for items in fixed {
            // Scripts scroll such a box, where it holds a whole page.
            let holds_page = is_scripted && list.items[items.clone()].iter().any(|item| item.areas[0].top < SCREEN[1]);
            list.crop(
                items,
                [Bounds { bottom: if holds_page { FAR } else { SCREEN[1] }, ..Bounds::of_size(SCREEN) }; 2],
            );
        }
    } else {
        list.crop(all, [PAGE; 2]);
    }
}

pub fn finish(frame: Frame, is_scripted: bool, list: &mut DisplayList) {
    let mut open = vec![frame];
    while let Some(frame) = open.last_mut() {
        if let Some((mut inner, corners)) = frame.waiting.pop() {
            place(&mut inner, corners, frame.areas(), list);
            open.push(inner);
        } else {
            fit_own_items(frame, list);
            if !frame.declared.is_empty() || frame.inside == Inside::Replaced {
                crop(frame, is_scripted, list);
                shift(frame, list);
            }
            open.pop();
        }
    }
}

fn fit_own_items(frame: &Frame, list: &mut DisplayList) {
    for item in &mut list.items[frame.items.start..][..frame.own_items] {
        item.areas = frame.areas();
        item.stretches |= frame.stretches || frame.is_page;
    }
}

/// Moves a box that is out of the flow to its place in its containing block, whose corner was at `corners` before.
fn place(frame: &mut Frame, corners: Areas, container: Areas, list: &mut DisplayList) {
    list.items[frame.items.clone()].iter_mut().for_each(|item| item.waits = item.waits.wrapping_sub(1));
    let moves = [0, 1].map(|layout| {
        let (sizing, flow, whole) = (frame.sizing(), frame.flows[layout], container[layout]);
        let within = list.placed(frame.items.start + frame.own_items..frame.items.end);
        let reach = within.map(|item| item.areas[layout].right + flow.padding.right).fold(flow.bounds.left, f32::max);
        let natural_width = if frame.inside == Inside::Lines {
            reach.min(flow.bounds.right) - flow.bounds.left
        } else {
            flow.bounds.width()
        };
        let (margins, padding) = (sizing.margins(whole.width()), flow.padding);
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            let ((start, end), (before, after)) = (whole.span(axis), margins.span(axis));
            let padding = padding.span(axis).0 + padding.span(axis).1;
            let insets = sizing.insets(axis, Some(end - start));
            let natural = match insets {
                [Some(one), Some(other)] => end - start - one - other - before - after,
                _ => [natural_width, flow.bounds.height()][axis],
            };
            let (size, _) = sizing.extent(axis, Some(end - start), padding, natural.max(padding));
            let is_centred = [[MarginLeft, MarginRight], [MarginTop, MarginBottom]][axis]
                .map(|own| sizing.declared.word(own))
                == ["auto"; 2];
            let from = match insets {
                [Some(one), Some(_)] if is_centred => start + one + (natural - size) / 2.0,
                [Some(inset), _] => start + inset + before,
                [None, Some(inset)] => end - inset - after - size,
                [None, None] => flow.bounds.span(axis).0 + start - corners[layout].span(axis).0,
            };
            (from, from + size)
        });
        frame.flows[layout].bounds = Bounds { left, top, right, bottom };
        translation(left - flow.bounds.left, top - flow.bounds.top)
    });
    list.transform(frame.items.clone(), moves);
}

fn crop(frame: &Frame, is_scripted: bool, list: &mut DisplayList) {
    let (declared, areas) = (&frame.declared, frame.areas());
    let content = frame.items.start + frame.own_items..frame.items.end;
    if let Inside::Drawing(view_box) = frame.inside {
        list.transform(content.clone(), areas.map(|bounds| svg::view(view_box, bounds)));
    }
    let is_contained = ["paint", "strict", "content"].iter().any(|word| declared.has_word(Contain, word));
    let overflows = [OverflowX, OverflowY].map(|own| if is_contained { "clip" } else { declared.word(own) });
    if frame.inside == Inside::Replaced {
        list.crop(frame.items.clone(), areas);
    } else if frame.role != Role::Inline
        && !frame.is_page
        && overflows.iter().any(|own| !matches!(*own, "" | "visible"))
    {
        // Unless one axis only clips, the other scrolls where it is left visible.
        let is_open = overflows.map(|own| matches!(own, "" | "visible") && overflows.contains(&"clip"));
        let [scrolls_across, scrolls_down] = overflows.map(|own| !matches!(own, "hidden" | "clip"));
        let is_window = is_scripted && areas[0].height() >= SCREEN[1];
        let clips = areas.map(|bounds| {
            let [is_thin, is_flat] = [bounds.width(), bounds.height()].map(|side| side <= 1.0);
            // Such text goes on beside itself, and not below.
            let goes_across = declared.is_used(Columns) || declared.word(WritingMode).starts_with("vertical");
            let is_open_down = is_open[1] || frame.stretches || (goes_across && !is_flat);
            let is_open_across = is_open[0] || frame.is_elastic;
            Bounds {
                left: if is_open_across { -FAR } else { bounds.left },
                top: if is_open_down { -FAR } else { bounds.top },
                right: if is_open_across || scrolls_across && !is_thin { FAR } else { bounds.right },
                bottom: if is_open_down || (scrolls_down || is_window) && !is_flat { FAR } else { bounds.bottom },
            }
        });
        list.crop(content.clone(), clips);
        if scrolls_across || scrolls_down {
            let is_beyond = |own: Bounds, bounds: Bounds| own.right > bounds.right || own.bottom > bounds.bottom;
            for item in list.placed(content) {
                item.is_scrolled |=
                    frame.stretches || is_beyond(item.areas[0], areas[0]) || is_beyond(item.areas[1], areas[1]);
            }
        }
    }
    let mut clip = |clips: [Option<Bounds>; 2]| {
        if let [Some(tight), Some(loose)] = clips {
            list.crop(frame.items.clone(), [tight, loose]);
        }
    };
    if let (Role::OutOfFlow, Some(("rect", edges))) = (frame.role, declared.first(Clip).and_then(Value::as_function)) {
        clip(areas.map(|bounds| effects::rectangle(edges, frame.font, bounds)));
    }
    if declared.has(ClipPath) {
        // A box that may be higher than it is laid out is given room.
        let room = |layout: usize| if frame.stretches && layout == 1 { SCREEN[1] } else { 0.0 };
        clip([0, 1].map(|layout| {
            effects::clip_path(
                declared,
                frame.font,
                Bounds { bottom: areas[layout].bottom + room(layout), ..areas[layout] },
            )
        }));
    }
}

fn shift(frame: &Frame, list: &mut DisplayList) {
    let (declared, areas) = (&frame.declared, frame.areas());
    if frame.role != Role::Inline && effects::is_transformed(declared) {
        let matrices = areas.map(|bounds| effects::transform(declared, frame.font, bounds, frame.role == Role::Shape));
        list.transform(frame.items.clone(), matrices);
    }
    if declared.word(Position) == "relative" && frame.role != Role::Shape {
        let moves = frame.flows.map(|flow| {
            let offset = |axis, whole| match frame.sizing().insets(axis, whole) {
                [Some(inset), _] => inset,
                [None, inset] => -inset.unwrap_or(0.0),
            };
            [offset(0, Some(flow.whole_width)), offset(1, None)]
        });
        if moves != [[0.0; 2]; 2] {
            list.transform(frame.items.clone(), moves.map(|[x, y]| translation(x, y)));
        }
    }
}
