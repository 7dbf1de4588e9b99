//! Turns the marks on a page into blocks in reading order: glyphs to lines, lines to regions, regions to blocks.

mod bidi;
mod block;
mod blocks;
mod captions;
mod charts;
mod displays;
mod figures;
mod form;
mod formula;
mod furniture;
pub mod geometry;
mod gutters;
mod headings;
mod hierarchy;
mod hyphens;
mod leaf;
mod lexicon;
mod listings;
mod looks;
mod notes;
mod output;
pub mod page;
mod paragraphs;
mod piece;
mod pool;
mod prose;
mod regions;
mod ruby;
mod ruling;
mod seams;
mod table;
mod text;
mod typeset;
pub mod typewriter;
mod watermarks;

use std::cell::OnceCell;

use self::block::Block;
pub use self::figures::pictures;
use self::figures::{Figure, Figures, Standing};
use self::form::Form;
pub use self::formula::is_sized_to_fit;
use self::furniture::{Furniture, Margins};
use self::geometry::{Bounds, Turn};
pub use self::hierarchy::Hierarchy;
use self::hyphens::LineEnds;
pub use self::leaf::{Leaf, REACH};
pub use self::output::{Cell, Content, PlacedBlock, Run};
use self::page::{Graphic, GraphicKind, Page, Traits};
use self::paragraphs::Paragraph;
use self::piece::Piece;
use self::pool::Pool;
use self::prose::{Body, Sizes};
use self::regions::{Cutter, Region};
use self::ruling::Ruling;
use self::text::{Line, Text};
use self::typeset::Layer;

/// A page's layout depends on this many pages before it and as many after it, and on no others.
const NEIGHBOURS: u32 = 2;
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
    /// The first of the words that are the values of the page's fields.
    first_value: usize,
    line_ends: LineEnds,
    /// With the angle of its layer.
    ruby: Vec<(u16, Vec<Paragraph>)>,
    has_figures: bool,
    layout: OnceCell<Layout>,
}

/// A page's blocks, before its text is joined to that of the pages next to it.
#[derive(Clone)]
struct Layout {
    headers: Vec<Block>,
    main: Vec<Block>,
    /// Those of the other layers, each with the turn that takes them back to the page.
    others: Vec<(Turn, Vec<Block>)>,
    footers: Vec<Block>,
    /// Takes the rest back to the page.
    turn: Turn,
    em: f32,
    /// The traits of the body's type.
    ground: Traits,
    is_leftwards: bool,
}

impl Typeset {
    pub fn new(mut page: Page) -> Self {
        form::prepare(&mut page);
        let (mut text, mut layers) = typeset::layers(&mut page);
        let first_value = form::add_values(&mut page.fields, &mut text, &mut layers);
        // Figures belong to the main layer, which a page has even if it shows no text.
        let is_drawn = |shape: &Graphic| matches!(shape.kind, GraphicKind::Art | GraphicKind::Picture);
        if layers.first().is_none_or(|main| main.is_concealed && page.graphics.iter().any(is_drawn)) {
            layers.insert(0, Layer { angle: 0, is_concealed: false, lines: Vec::new() });
        }
        let ruby = layers.iter_mut().map(|layer| (layer.angle, ruby::take(&text, &mut layer.lines))).collect();
        let main = &layers[0];
        let (sizes, margins) = (Sizes::of(&main.lines), Margins::of(&text, &main.lines, area(&page, main)));
        let line_ends = LineEnds::of(&text, &main.lines);
        let has_leftwards = bidi::has_leftwards(&text.characters);
        Self {
            has_leftwards,
            page,
            text,
            layers,
            sizes,
            margins,
            first_value,
            line_ends,
            ruby,
            has_figures: true,
            layout: OnceCell::new(),
        }
    }

    /// For what OCR has read, which must not change how a document's figures are numbered.
    #[must_use]
    pub fn without_figures(self) -> Self {
        Self { has_figures: false, ..self }
    }

    pub fn concealed_characters(&self) -> usize {
        let concealed = self.text.words.iter().filter(|word| word.is_concealed());
        concealed.map(|word| self.text.spelling(word).chars().count() + usize::from(word.is_spaced)).sum()
    }

    /// The place and the words of each line that can be seen.
    pub fn seen_lines(&self) -> impl Iterator<Item = (Bounds, String)> {
        self.layers.iter().filter(|layer| !layer.is_concealed).flat_map(move |layer| {
            let back = Turn::new(layer.angle).back();
            layer.lines.iter().map(move |line| (back.bounds(line.bounds), self.text.characters_of(line).collect()))
        })
    }

    /// Whether any of `phrases`, which have no blanks, can be seen on it.
    pub fn mentions(&self, phrases: &[&str]) -> bool {
        let seen = self.text.words.iter().filter(|word| !word.is_concealed());
        let letters: String = seen.map(|word| self.text.spelling(word)).collect();
        phrases.iter().any(|phrase| letters.contains(phrase))
    }

    /// `neighbours` are those within [`NEIGHBOURS`] that can be read.
    fn lay_out(&self, neighbours: &[&Self]) -> Layout {
        let (main, others) = (&self.layers[0], &self.layers[1..]);
        let text = &self.text;
        let body = Body::new(&main.lines, &self.sizes, neighbours.iter().map(|page| &page.sizes));
        let margins: Vec<&Margins> = neighbours.iter().map(|page| &page.margins).collect();
        let mut lines = main.lines.clone();
        let [mut headers, footers] =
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
        headers.extend(watermarks::take(&mut lines, body.size));
        let is_leftwards = self.has_leftwards && bidi::runs_leftwards(text, &main.lines);
        let (mut blocks, mut left_over) = self.blocks_of(main, lines, &body);
        left_over.sort_unstable();
        let back = |angle: u16| Turn::new(angle).back();
        let is_emblem = |figure: &Figure| {
            let (shapes, size) =
                (neighbours.iter().flat_map(|it| &it.page.graphics), [self.page.width, self.page.height]);
            figure.labels.is_empty() && furniture::is_emblem(back(main.angle).bounds(figure.area), size, shapes)
        };
        blocks.retain(|block| !matches!(block, Block::Figure(figure) if is_emblem(figure)));

        let mut figures: Vec<&mut Figure> = blocks.iter_mut().filter_map(Block::figure_mut).collect();
        let mut other_blocks = Vec::new();
        for layer in others {
            let (is_minor, mut lines) = (is_minor(&layer), layer.lines.clone());
            lines.retain(|line| !is_minor || left_over.binary_search(&line.words.start).is_ok());
            if !layer.is_concealed {
                lines.retain(|line| !figures.iter_mut().any(|figure| figure.adopts(to_main(layer, line), body.size)));
            }
            other_blocks.push((back(layer.angle), self.blocks_of(layer, lines, &body).0));
        }
        let as_blocks = |paragraphs: Vec<Paragraph>| paragraphs.into_iter().map(Block::Text).collect();
        other_blocks.extend(self.ruby.iter().map(|(angle, notes)| (back(*angle), as_blocks(notes.clone()))));
        let (headers, footers, turn) = (as_blocks(headers), as_blocks(footers), back(main.angle));
        Layout {
            headers,
            main: blocks,
            others: other_blocks,
            footers,
            turn,
            em: body.size,
            ground: body.face.traits,
            is_leftwards,
        }
    }

    /// The blocks that `lines` make, and the first words of the turned lines that no table or figure took.
    fn blocks_of(&self, layer: &Layer, mut lines: Vec<Line>, body: &Body) -> (Vec<Block>, Vec<u32>) {
        let (text, page, turn) = (&self.text, area(&self.page, layer), Turn::new(layer.angle));
        let is_leftwards = self.has_leftwards && bidi::runs_leftwards(text, &lines);
        let is_slight = lines.iter().map(|line| line.length).sum::<u32>() < FEWEST_FOR_TABLES;
        let is_main = std::ptr::eq(layer, &self.layers[0]);
        if !is_main && (is_slight || !layer.angle.is_multiple_of(90)) {
            return (blocks::from_regions(text, vec![Region::Labels(lines)], is_leftwards), Vec::new());
        }
        let upright =
            self.page.graphics.iter().filter(|shape| layer.angle.is_multiple_of(90) && shape.bounds.is_finite());
        let mut shapes: Vec<Graphic> =
            upright.map(|shape| Graphic { bounds: turn.bounds(shape.bounds), ..*shape }).collect();
        shapes.extend(ruling::take_typed_rules(text, &mut lines));
        lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        let mut ruling = Ruling::new(&shapes, &lines, page);
        let fields = if is_main { &self.page.fields[..] } else { &[] };
        let mut form = Form::new((fields, self.first_value), text, &ruling, body.size, is_leftwards, &mut lines);
        let (mut pool, mut marks) = (Pool::new(lines), figures::marks(&shapes));
        let mut figures = Figures::new(text, body, &shapes, page, &pool);
        let charts = charts::marks(text, &shapes, &ruling, &pool, body.size);
        figures.add_charts(&charts, &mut pool);
        let mut tables = table::ruled::find(text, &ruling, &mut pool, &mut marks);
        let listings = listings::find(text, body, &mut pool);
        tables.extend(table::authored::find(text, &ruling, &mut pool));
        let values = form.keep_from_figures(&mut pool, &mut marks);
        let mut figures = figures.finish(&marks, &tables.iter().map(|it| it.bounds).collect::<Vec<_>>(), &mut pool);
        let mut insets: Vec<Figure> = figures.extract_if(.., |figure| figure.standing == Standing::Inset).collect();
        if !(is_main && self.has_figures) {
            insets.clear();
            figures.iter_mut().for_each(|figure| figure.standing = Standing::Boxes);
        }

        let displays = displays::find(text, &mut pool);
        let mut free = pool.into_free();
        free.extend(values);
        form.break_up(&mut tables, &mut free);
        let turned: Vec<Line> = free.extract_if(.., |line| line.is_turned).collect();
        form.gather(&mut free, &mut ruling);
        form::keep_with_questions(text, &mut free);
        let dividers = ruling.level.iter().filter(|rule| rule.length() > DIVIDER_WIDTH * page.width() && !rule.is_edge);
        let pieces = (free.into_iter().map(Piece::Line))
            .chain(tables.into_iter().map(Piece::Table))
            .chain(listings.into_iter().chain(displays).map(Piece::Display))
            .chain(figures.into_iter().map(Piece::Figure))
            .chain(dividers.map(|rule| Piece::Divider(rule.level_bounds())));
        let regions = Cutter { text, ruling: &ruling, em: body.size, is_leftwards }.regions(pieces.collect());
        let mut blocks = blocks::from_regions(text, regions, is_leftwards);
        blocks::classify(text, &self.page.titles, body, &ruling, &mut blocks);
        form.set_apart(&mut blocks);
        insets.into_iter().for_each(|figure| captions::insert(figure, &mut blocks));
        captions::attach(text, body, &mut blocks);
        seams::mark(text, is_leftwards, &mut blocks);
        (blocks, turned.iter().map(|line| line.words.start).collect())
    }
}

/// The page in the coordinates of `layer`.
fn area(page: &Page, layer: &Layer) -> Bounds {
    Turn::new(layer.angle).bounds(Bounds::of_size([page.width, page.height]))
}
