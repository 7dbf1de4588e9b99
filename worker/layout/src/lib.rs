//! Turns the marks on a page into blocks in reading order: glyphs to lines, lines to regions, regions to blocks.

mod bidi;
mod block;
mod blocks;
mod charts;
mod figures;
mod furniture;
pub mod geometry;
mod gutters;
mod headings;
mod hyphens;
mod lexicon;
mod notes;
mod output;
pub mod page;
mod paragraphs;
mod piece;
mod pool;
mod prose;
mod regions;
mod ruling;
mod table;
mod text;
mod typeset;
pub mod typewriter;

use self::block::Block;
use self::furniture::{Furniture, Margins};
use self::geometry::{Bounds, Turn};
use self::hyphens::Hyphens;
use self::output::Joiner;
pub use self::output::{Cell, Content, PlacedBlock, Run};
use self::page::{Graphic, Page};
use self::piece::Piece;
use self::pool::Pool;
use self::prose::{Body, Sizes};
use self::regions::{Cutter, Region};
use self::ruling::Ruling;
use self::text::{Line, Text};
use self::typeset::Layer;

/// A page's blocks depend on this many pages before it and as many after it, and on no others.
pub const NEIGHBOURS: u32 = 2;
/// A level rule across this share of the page's width ends the columns above it.
const DIVIDER_WIDTH: f32 = 0.4;
/// A direction with fewer bytes of text than this has only labels, whatever shapes lie near.
const FEWEST_FOR_TABLES: u32 = 100;
/// In ems, how far below its middle a line has its baseline.
const BASELINE_BELOW_MIDDLE: f32 = 0.3;

/// A page whose glyphs have been set into lines: what its own layout and its neighbours' start from.
pub struct Typeset {
    page: Page,
    text: Text,
    layers: Vec<Layer>,
    has_leftwards: bool,
    sizes: Sizes,
    margins: Margins,
}

impl Typeset {
    pub fn new(mut page: Page) -> Self {
        let (text, layers) = typeset::layers(&mut page);
        let (sizes, margins) = layers.first().map_or_else(Default::default, |main| {
            (Sizes::of(&main.lines), Margins::of(&text, &main.lines, area(&page, main)))
        });
        Self { has_leftwards: bidi::has_leftwards(&text.characters), page, text, layers, sizes, margins }
    }

    pub fn concealed_characters(&self) -> usize {
        let concealed = self.text.words.iter().filter(|word| word.is_concealed());
        concealed.map(|word| self.text.spelling(word).chars().count() + usize::from(word.is_spaced)).sum()
    }

    /// The page's blocks in reading order. `neighbours` are those within [`NEIGHBOURS`] that can be read.
    pub fn blocks(&self, neighbours: &[&Self]) -> Vec<PlacedBlock<'_>> {
        let Some((main, others)) = self.layers.split_first() else { return Vec::new() };
        let text = &self.text;
        let body = Body::new(&main.lines, &self.sizes, neighbours.iter().map(|page| &page.sizes));
        let margins: Vec<&Margins> = neighbours.iter().map(|page| &page.margins).collect();
        let mut lines = main.lines.clone();
        let [headers, footers] =
            Furniture { text, page: area(&self.page, main), body: &body, neighbours: &margins }.take(&mut lines);

        // Column heads are often turned on their sides, so tables may take lines of other directions.
        let to_main = |layer: &Layer, line: &Line| {
            let bounds = Turn::new(main.angle).bounds(Turn::new(layer.angle).back().bounds(line.bounds));
            Line { bounds, baseline: bounds.center_y() + BASELINE_BELOW_MIDDLE * line.size, is_turned: true, ..*line }
        };
        let is_minor = |layer: &&Layer| {
            !layer.is_concealed
                && !layer.lines.iter().any(|line| line.is_prose)
                && layer.lines.len() * 2 < main.lines.len()
        };
        lines.extend(
            others.iter().filter(is_minor).flat_map(|layer| layer.lines.iter().map(|line| to_main(layer, line))),
        );
        let (main_blocks, mut left_over) = self.blocks_of(main, lines, &body);
        left_over.sort_unstable();

        let texts: Vec<&Text> = std::iter::once(text).chain(neighbours.iter().map(|page| &page.text)).collect();
        let mut joiner = Joiner::new(text, &self.page.links, Hyphens::new(&texts), self.has_leftwards);
        let mut add = |layer: &Layer, blocks: Vec<Block>| {
            blocks.into_iter().for_each(|block| joiner.add(block, Turn::new(layer.angle).back()));
        };
        add(main, headers.into_iter().map(Block::Text).chain(main_blocks).collect());
        for layer in others {
            let is_minor = is_minor(&layer);
            let lines =
                layer.lines.iter().filter(|line| !is_minor || left_over.binary_search(&line.words.start).is_ok());
            add(layer, self.blocks_of(layer, lines.copied().collect(), &body).0);
        }
        add(main, footers.into_iter().map(Block::Text).collect());
        joiner.placed
    }

    /// The blocks that `lines` make, and the first words of the turned lines that no table or figure took.
    fn blocks_of(&self, layer: &Layer, mut lines: Vec<Line>, body: &Body) -> (Vec<Block>, Vec<u32>) {
        let (text, page, turn) = (&self.text, area(&self.page, layer), Turn::new(layer.angle));
        let is_leftwards = self.has_leftwards && bidi::runs_leftwards(text, &lines);
        let is_slight = lines.iter().map(|line| line.length).sum::<u32>() < FEWEST_FOR_TABLES;
        if !std::ptr::eq(layer, &self.layers[0]) && (is_slight || !layer.angle.is_multiple_of(90)) {
            return (blocks::from_regions(text, vec![Region::Labels(lines)], is_leftwards), Vec::new());
        }
        let upright =
            self.page.graphics.iter().filter(|shape| layer.angle.is_multiple_of(90) && shape.bounds.is_finite());
        let mut shapes: Vec<Graphic> =
            upright.map(|shape| Graphic { bounds: turn.bounds(shape.bounds), ..*shape }).collect();
        shapes.extend(ruling::take_typed_rules(text, &mut lines));
        lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        let watermarks = table::take_watermarks(&mut lines, body.size);
        let ruling = Ruling::new(&shapes, &lines, page);
        let (mut pool, mut marks, mut figures) = (Pool::new(lines), figures::marks(&shapes), Vec::new());
        let charts = charts::marks(text, &shapes, &ruling, &pool, body.size);
        figures::drawings(text, &charts, page, body, &mut pool, &mut figures);
        let mut tables = table::ruled::find(text, &ruling, &mut pool, &mut marks);
        tables.extend(table::authored::find(text, &ruling, &mut pool));
        figures::drawings(text, &marks, page, body, &mut pool, &mut figures);
        figures.extend(figures::pictures(&shapes, body, &pool));
        figures.retain(|figure| {
            !figure.labels.is_empty() || !tables.iter().any(|table| table.bounds.touches(figure.bounds))
        });

        let (turned, free): (Vec<Line>, Vec<Line>) = pool.into_free().into_iter().partition(|line| line.is_turned);
        let (turned_marks, level_marks): (Vec<Line>, _) = watermarks.into_iter().partition(|line| line.is_turned);
        let dividers = ruling.level.iter().filter(|rule| rule.length() > DIVIDER_WIDTH * page.width() && !rule.is_edge);
        let pieces = (free.into_iter().map(Piece::Line))
            .chain(tables.into_iter().map(Piece::Table))
            .chain(figures.into_iter().map(Piece::Figure))
            .chain(dividers.map(|rule| Piece::Divider(rule.level_bounds())));
        let mut regions = Cutter { text, ruling: &ruling, em: body.size, is_leftwards }.regions(pieces.collect());
        regions.extend(level_marks.into_iter().map(|line| Region::Labels(vec![line])));
        let mut blocks = blocks::from_regions(text, regions, is_leftwards);
        blocks::classify(text, &self.page.titles, body, &mut blocks);
        (blocks, turned.iter().chain(&turned_marks).map(|line| line.words.start).collect())
    }
}

/// The page in the coordinates of `layer`.
fn area(page: &Page, layer: &Layer) -> Bounds {
    Turn::new(layer.angle).bounds(Bounds::of_size([page.width, page.height]))
}
