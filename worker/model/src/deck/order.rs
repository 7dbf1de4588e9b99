//! The order in which a person reads the shapes of a slide.

use docmoat_layout::geometry::Bounds;

use crate::caps;

const MOST_CUTS_DEEP: u32 = 8;
/// Text boxes have margins, so neighbours may overlap by this share of their size and still stand apart.
const OVERLAP_SHARE: f32 = 0.1;

/// A subheading's box is at most this share as tall as the box of its points, and shares this much of its own width with it.
const HEAD_HEIGHT_SHARE: f32 = 0.75;
const COLUMN_WIDTH_SHARE: f32 = 0.6;
/// In heights of a subheading, how far beneath it its points may start.
const HEAD_GAP: f32 = 2.5;

/// A box's span along an axis, without its margins.
fn core(bounds: Bounds, axis: usize) -> (f32, f32) {
    let (start, end) = bounds.span(axis);
    let margin = (end - start) * OVERLAP_SHARE;
    (start + margin, end - margin)
}

const ACROSS: usize = 0;
const DOWN: usize = 1;

/// The indices of `shapes`, which are in the file's order, in reading order.
///
/// Shapes are cut into rows or columns along the gaps between them. Where both are possible, the order
/// in which the author made them decides.
pub fn reading_order(shapes: &[Bounds]) -> Vec<usize> {
    let mut order = Vec::with_capacity(shapes.len());
    if shapes.len() < 3 || shapes.len() > caps::SHAPES_IN_COLUMNS {
        let cuts_left = if shapes.len() < 3 { MOST_CUTS_DEEP } else { 0 };
        arrange(shapes, (0..shapes.len()).collect(), cuts_left, &mut order);
        return order;
    }
    // A subheading and its points are placed as one shape.
    let (mut units, mut points, mut is_taken) = (shapes.to_vec(), vec![None; shapes.len()], vec![false; shapes.len()]);
    for head in 0..shapes.len() {
        if let Some(own) =
            points_of(shapes, head).filter(|&own| !is_taken[head] && !is_taken[own] && points[own].is_none())
        {
            units[head] = shapes[head].union(shapes[own]);
            points[head] = Some(own);
            is_taken[own] = true;
        }
    }
    arrange(&units, (0..shapes.len()).filter(|&index| !is_taken[index]).collect(), MOST_CUTS_DEEP, &mut order);
    order.into_iter().flat_map(|index| [Some(index), points[index]]).flatten().collect()
}

/// The taller box right beneath a subheading. Several boxes of one height are the rows of a table instead.
fn points_of(shapes: &[Bounds], head: usize) -> Option<usize> {
    let beneath = |upper: Bounds| {
        let is_in_column = |lower: Bounds| {
            let shared = lower.right.min(upper.right) - lower.left.max(upper.left);
            shared >= COLUMN_WIDTH_SHARE * upper.width() && core(lower, DOWN).0 > core(upper, DOWN).1
        };
        (0..shapes.len())
            .filter(|&it| is_in_column(shapes[it]))
            .min_by(|&a, &b| shapes[a].top.total_cmp(&shapes[b].top))
    };
    let (head, index) = (shapes[head], beneath(shapes[head])?);
    let is_shorter = |one: Bounds| one.height() <= HEAD_HEIGHT_SHARE * shapes[index].height();
    let is_near = shapes[index].top - head.bottom <= HEAD_GAP * head.height();
    let meets = |one: Bounds, other: Bounds, axis| {
        core(one, axis).0 < core(other, axis).1 && core(other, axis).0 < core(one, axis).1
    };
    let is_only_head =
        shapes.iter().filter(|&&it| meets(it, head, DOWN) && meets(it, shapes[index], ACROSS)).count() < 2;
    (is_near && is_only_head && is_shorter(head) && beneath(shapes[index]).is_none_or(|next| is_shorter(shapes[next])))
        .then_some(index)
}

/// How many of the `texts`, which are in reading order, come before a picture: all but those beneath it or to its right.
pub fn place_of_picture(picture: Bounds, texts: &[Bounds]) -> usize {
    let follows = |text: &Bounds, along: usize| {
        let ((start, end), (own_start, own_end)) = (core(*text, 1 - along), core(picture, 1 - along));
        start < own_end && own_start < end && core(*text, along).0 >= core(picture, along).1
    };
    let near = &texts[..texts.len().min(caps::SHAPES_IN_COLUMNS)];
    near.iter().position(|text| follows(text, DOWN) || follows(text, ACROSS)).unwrap_or(texts.len())
}

fn arrange(shapes: &[Bounds], mut group: Vec<usize>, cuts_left: u32, order: &mut Vec<usize>) {
    if group.len() > 1 && cuts_left > 0 {
        let (rows, columns) = (cut(shapes, &group, DOWN), cut(shapes, &group, ACROSS));
        let parts = match (rows.len(), columns.len()) {
            (_, 1) => join_rows_with_common_columns(shapes, rows),
            (1, _) => columns,
            _ if returns(&columns) < returns(&rows) => columns,
            _ => rows,
        };
        if parts.len() > 1 {
            return parts.into_iter().for_each(|part| arrange(shapes, part, cuts_left - 1, order));
        }
    }
    // By their cores, so that a caption comes before a large frame whose empty edge it lies on.
    let along = |axis: usize, a: usize, b: usize| core(shapes[a], axis).0.total_cmp(&core(shapes[b], axis).0);
    group.sort_by(|&a, &b| along(DOWN, a, b).then(along(ACROSS, a, b)).then(a.cmp(&b)));
    order.append(&mut group);
}

/// Splits `group` at every gap along an axis.
fn cut(shapes: &[Bounds], group: &[usize], axis: usize) -> Vec<Vec<usize>> {
    let mut sorted = group.to_vec();
    sorted.sort_by(|&a, &b| core(shapes[a], axis).0.total_cmp(&core(shapes[b], axis).0));
    let (mut parts, mut reach) = (Vec::<Vec<usize>>::new(), f32::NEG_INFINITY);
    for index in sorted {
        let (start, end) = core(shapes[index], axis);
        match parts.last_mut() {
            Some(part) if start <= reach => part.push(index),
            _ => parts.push(vec![index]),
        }
        reach = reach.max(end);
    }
    parts
}

/// Keeps columns whole below or above a shape that spans them.
fn join_rows_with_common_columns(shapes: &[Bounds], rows: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let has_columns = |group: &[usize]| cut(shapes, group, ACROSS).len() > 1;
    let mut joined: Vec<Vec<usize>> = Vec::new();
    for row in rows {
        match joined.last_mut() {
            Some(above) if has_columns(above) && has_columns(&[above.as_slice(), &row].concat()) => above.extend(row),
            _ => joined.push(row),
        }
    }
    joined
}

/// How often the file's order comes back to a part that it had left.
fn returns(parts: &[Vec<usize>]) -> usize {
    let numbered = parts.iter().enumerate().flat_map(|(number, part)| part.iter().map(move |&index| (index, number)));
    let mut by_file_order: Vec<(usize, usize)> = numbered.collect();
    by_file_order.sort_unstable();
    by_file_order.chunk_by(|a, b| a.1 == b.1).count() - parts.len()
}
