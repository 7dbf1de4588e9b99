//! Puts each figure in its place among the blocks, with its caption beside it.

use docmoat_protocol::BlockKind;

use super::block::Block;
use super::figures::{CAPTION_GAP, Figure};
use super::geometry::Bounds;
use super::lexicon;
use super::paragraphs::Paragraph;
use super::prose::Body;
use super::text::{SMALL_TYPE, Text};

/// In ems. A caption that only its type marks stands this close to its figure.
const PLAIN_GAP: f32 = 1.5;
const MOST_PLAIN_ROWS: usize = 3;
const MOST_CAPTIONS: usize = 32;

/// A figure that takes no room of its own is read next to the nearest block.
pub fn insert(figure: Figure, blocks: &mut Vec<Block>) {
    let area = figure.area;
    let place = nearest(area, blocks.iter().map(Block::bounds).enumerate()).map_or(0, |(place, _)| {
        let bounds = blocks[place].bounds();
        let is_first = area.center_y() < bounds.top || area.center_x() < bounds.left && area.top < bounds.bottom;
        place + usize::from(!is_first)
    });
    blocks.insert(place, Block::Figure(figure));
}

/// The place of the one nearest to `area`, and the gap between them.
fn nearest(area: Bounds, others: impl Iterator<Item = (usize, Bounds)>) -> Option<(usize, f32)> {
    others.map(|(place, bounds)| (place, bounds.gap_to(area))).min_by(|a, b| a.1.total_cmp(&b.1))
}

pub fn attach(text: &Text, body: &Body, blocks: &mut [Block]) {
    if !blocks.iter().any(Block::is_figure) {
        return;
    }
    let names_figure =
        |own: &Paragraph| own.kind == BlockKind::Caption && !lexicon::names_table(text.opening(&own.lines[0]));
    let captions = blocks.iter().filter_map(Block::paragraph).filter(|own| names_figure(own));
    for bounds in captions.map(|own| own.bounds).take(MOST_CAPTIONS).collect::<Vec<_>>() {
        let Some(own) = blocks.iter().position(|block| block.bounds() == bounds) else { continue };
        let figures = blocks.iter().enumerate().filter(|(_, block)| block.is_figure());
        let near = figures.map(|(place, block)| (place, block.bounds()));
        let near = near.filter(|(_, area)| area.gap_to(bounds) < CAPTION_GAP * body.size);
        if near.clone().any(|(place, _)| place.abs_diff(own) == 1) {
            continue;
        }
        let Some((figure, _)) = nearest(bounds, near) else { continue };
        let is_over = bounds.bottom < blocks[figure].bounds().top + body.size;
        if own < figure {
            blocks[own..figure + usize::from(!is_over)].rotate_left(1);
        } else {
            blocks[figure + usize::from(!is_over)..=own].rotate_right(1);
        }
    }
    mark_plain(text, body, blocks);
}

/// A few lines close under a figure or its caption belong to it, if they are small, centred italics or name its source.
fn mark_plain(text: &Text, body: &Body, blocks: &mut [Block]) {
    let mut above: Option<Bounds> = None;
    for block in blocks {
        let bounds = block.bounds();
        above = match (block, above) {
            (Block::Figure(_), _) => Some(bounds),
            (Block::Text(own), Some(area)) => {
                let is_centred = (bounds.center_x() - area.center_x()).abs() < body.size;
                let is_set_off = own.main.size < SMALL_TYPE * body.size
                    || own.main.is_italic && is_centred
                    || lexicon::is_source_note(text.opening(&own.lines[0]));
                let is_close = (-body.size..PLAIN_GAP * body.size).contains(&(bounds.top - area.bottom))
                    && bounds.shared_width(area) > 0.0;
                if own.kind == BlockKind::Paragraph && own.rows <= MOST_PLAIN_ROWS && is_set_off && is_close {
                    own.kind = BlockKind::Caption;
                }
                (own.kind == BlockKind::Caption).then(|| area.union(bounds))
            }
            _ => None,
        };
    }
}
