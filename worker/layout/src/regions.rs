//! Lines to regions in reading order: the page is cut at its gutters until each part is one column.

use super::figures::{Figure, Standing};
use super::gutters::{self, Gutter};
use super::paragraphs::Paragraph;
use super::piece::Piece;
use super::ruling::Ruling;
use super::table::{Table, aligned};
use super::text::{Line, SMALL_TYPE, Text, share};

/// No page nests columns deeper, and the limit keeps the work linear.
const DEEPEST: u32 = 16;
/// In ems. White of this height across both columns may end one tier of them and start another.
const TIER_GAP: f32 = 1.0;
/// A page on which more than this share of the pieces change sides was drawn from the top down.
const MOST_CROSSINGS: f32 = 0.6;
const MOST_FIELDS: usize = 500;

pub enum Region {
    /// Lines of one column.
    Text(Vec<Line>),
    /// Scattered lines that belong together.
    Labels(Vec<Line>),
    Table(Table),
    Display(Paragraph),
    Figure(Figure),
}

pub struct Cutter<'a> {
    pub text: &'a Text,
    pub ruling: &'a Ruling,
    /// The size of the body's type.
    pub em: f32,
    pub is_leftwards: bool,
}

impl Cutter<'_> {
    pub fn regions(&self, pieces: Vec<Piece>) -> Vec<Region> {
        let mut regions = Vec::new();
        self.cut(pieces, 0, &mut regions);
        regions
    }

    fn cut(&self, mut pieces: Vec<Piece>, depth: u32, regions: &mut Vec<Region>) {
        sort(&mut pieces);
        let mut gutter = if depth < DEEPEST { gutters::best(&pieces, self.em) } else { None };
        if gutter.as_ref().is_none_or(|gutter| !gutter.is_certain) && self.gather_tables(&mut pieces) {
            gutter = gutter.and_then(|_| gutters::best(&pieces, self.em));
        }
        let Some(Gutter { pieces: range, x, .. }) = gutter else { return read_down(pieces, regions) };
        let below = pieces.split_off(range.end);
        let beside = pieces.split_off(range.start);
        self.cut(pieces, depth + 1, regions);
        let (ends, mut beside) = (self.tiers(&beside, x), beside.into_iter());
        let mut start = 0;
        for end in ends {
            let tier = beside.by_ref().take(end - std::mem::replace(&mut start, end));
            let (first, second) = tier.partition(|piece| (piece.core().center_x() < x) != self.is_leftwards);
            self.cut(first, depth + 1, regions);
            self.cut(second, depth + 1, regions);
        }
        self.cut(below, depth + 1, regions);
    }

    /// Replaces the lines of borderless tables with the tables, and says whether there were any.
    fn gather_tables(&self, pieces: &mut Vec<Piece>) -> bool {
        let cell = |piece: &Piece| match piece {
            Piece::Line(line) if !line.is_field => Some(*line),
            _ => None,
        };
        let mut lines: Vec<Line> = pieces.iter().filter_map(cell).collect();
        let mut tables = aligned::find(self.text, self.ruling, &mut lines);
        let fields = pieces.iter().filter(|piece| matches!(piece, Piece::Line(line) if line.is_field));
        let fields: Vec<_> = fields.map(Piece::core).take(MOST_FIELDS).collect();
        for table in tables.extract_if(.., |table| fields.iter().any(|field| table.bounds.holds_center_of(*field))) {
            lines.extend(table.into_lines());
        }
        let is_found = !tables.is_empty();
        if is_found {
            pieces.retain(|piece| cell(piece).is_none());
            pieces.extend(lines.into_iter().map(Piece::Line).chain(tables.into_iter().map(Piece::Table)));
            sort(pieces);
        }
        is_found
    }

    /// Where each tier of the columns beside the gutter at `x` ends.
    ///
    /// White across both columns may be chance. It ends a tier if text follows and all above it was drawn before
    /// all below it, unless the whole page was drawn from the top down.
    fn tiers(&self, pieces: &[Piece], x: f32) -> Vec<usize> {
        let mut sides: Vec<(u32, bool)> =
            pieces.iter().filter_map(|piece| Some((piece.order()?, piece.core().center_x() < x))).collect();
        sides.sort_unstable();
        let mut ends = Vec::new();
        if share(sides.windows(2).filter(|pair| pair[0].1 != pair[1].1).count(), sides.len()) <= MOST_CROSSINGS {
            let mut earliest_below = vec![u32::MAX; pieces.len() + 1];
            for (place, piece) in pieces.iter().enumerate().rev() {
                earliest_below[place] = earliest_below[place + 1].min(piece.order().unwrap_or(u32::MAX));
            }
            let (mut latest, mut bottom) = (None, f32::MAX);
            for (place, piece) in pieces.iter().enumerate() {
                if matches!(piece, Piece::Line(line) if line.size > SMALL_TYPE * self.em)
                    && piece.core().top - bottom > TIER_GAP * self.em
                    && latest.is_some_and(|latest| latest < earliest_below[place])
                {
                    ends.push(place);
                }
                latest = latest.max(piece.order());
                bottom = if place == 0 { piece.core().bottom } else { bottom.max(piece.core().bottom) };
            }
        }
        ends.push(pieces.len());
        ends
    }
}

fn sort(pieces: &mut [Piece]) {
    pieces.sort_by(|a, b| a.core().top.total_cmp(&b.core().top));
}

fn read_down(pieces: Vec<Piece>, regions: &mut Vec<Region>) {
    let first = regions.len();
    for piece in pieces {
        match (piece, regions[first..].last_mut()) {
            (Piece::Line(line), Some(Region::Text(lines))) => lines.push(line),
            (Piece::Line(line), _) => regions.push(Region::Text(vec![line])),
            (Piece::Display(display), _) => regions.push(Region::Display(display)),
            (Piece::Table(table), _) => regions.push(Region::Table(table)),
            (Piece::Figure(figure), _) if figure.standing != Standing::Boxes => regions.push(Region::Figure(figure)),
            (Piece::Figure(figure), _) if !figure.labels.is_empty() => regions.push(Region::Labels(figure.labels)),
            _ => {}
        }
    }
}
