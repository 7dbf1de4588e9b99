//! A caption shows that the shapes beside it are one figure, however plain or scattered they are.

use super::labels::Caption;
use super::{CAPTION_GAP, FEWEST_MARKS, Figures, MOST_FIGURES, Mark, SMALLEST, Standing, clusters};
use crate::geometry::Bounds;
use crate::page::{Graphic, GraphicKind};
use crate::pool::Pool;
use crate::ruling;

/// In ems. The panels of a figure stand this close to each other.
const PANEL_GAP: f32 = 4.0;
/// No more of a page's tables than this are kept clear of.
const MOST_TABLES: usize = 16;

impl Figures<'_> {
    pub(super) fn join_panels(&mut self, tables: &[Bounds], pool: &mut Pool) {
        if !self.labels.captions.iter().any(|caption| caption.names_figure) {
            return;
        }
        let tables = &tables[..tables.len().min(MOST_TABLES)];
        let is_free = |shape: &&Graphic| !tables.iter().any(|table| table.touches(shape.bounds));
        let mut marks: Vec<Mark> = self.shapes.iter().filter(is_free).filter_map(mark).collect();
        let mut drawn = clusters::find(&marks, self.page);
        // A rule may tie a drawing to something else.
        marks.retain(|mark| mark.weight == FEWEST_MARKS);
        drawn.extend(clusters::find(&marks, self.page));
        let drawn = drawn.into_iter().take(MOST_FIGURES);
        let areas = self.found.iter().map(|figure| figure.area).chain(drawn);
        let areas: Vec<Bounds> = areas.filter(|area| self.is_clear(*area, tables, pool)).collect();
        // A caption names what is on one side of it: the side with the nearest shapes.
        let nearest = |caption: &Caption| {
            let near = areas.iter().filter_map(|area| Some((self.gap(caption, *area)?, caption.is_under(*area))));
            near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, is_under)| is_under)
        };
        let sides: Vec<Option<bool>> = self.labels.captions.iter().map(nearest).collect();
        let caption_of = |area: Bounds| {
            let all = self.labels.captions.iter().enumerate();
            let facing = all.filter(|(place, caption)| sides[*place] == Some(caption.is_under(area)));
            let gaps = facing.filter_map(|(place, caption)| Some((place, self.gap(caption, area)?)));
            gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
        };
        let parts: Vec<(Bounds, Option<usize>)> = areas.iter().map(|area| (*area, caption_of(*area))).collect();
        for caption in 0..self.labels.captions.len() {
            let Some(mut area) = parts.iter().find(|part| part.1 == Some(caption)).map(|part| part.0) else { continue };
            let mut others: Vec<Bounds> =
                parts.iter().filter(|part| part.1.is_none_or(|own| own == caption)).map(|part| part.0).collect();
            others.sort_by(|a, b| a.gap_to(area).total_cmp(&b.gap_to(area)));
            for part in others {
                if part.gap_to(area) < PANEL_GAP * self.em && self.is_clear(area.union(part), tables, pool) {
                    area = area.union(part);
                }
            }
            if area.width().max(area.height()) >= SMALLEST * self.em && area.width().min(area.height()) >= self.em {
                let labels = self.labels.claim_within(area, pool);
                self.add(area, self.em, labels, Standing::Displayed);
                if let Some(figure) = self.found.last_mut() {
                    self.labels.claim_fringe(figure, pool);
                }
            }
        }
    }

    /// How far `caption` is from `area`, if it may be its caption.
    fn gap(&self, caption: &Caption, area: Bounds) -> Option<f32> {
        let gap = caption.bounds.gap_to(area);
        let is_in_column = caption.bounds.shared_width(area) > self.em;
        (caption.names_figure && is_in_column && gap < CAPTION_GAP * self.em).then_some(gap)
    }

    /// Whether `area` holds nothing but the shapes and labels of one figure.
    fn is_clear(&self, area: Bounds, tables: &[Bounds], pool: &Pool) -> bool {
        let inner = area.grown(-self.em / 2.0);
        let near: Vec<&Caption> = self.labels.captions.iter().filter(|it| self.gap(it, area).is_some()).collect();
        // Captions side by side have a figure each.
        !near.windows(2).any(|pair| pair[0].bounds.shared_height(pair[1].bounds) > 0.0)
            && !self
                .labels
                .captions
                .iter()
                .map(|caption| &caption.bounds)
                .chain(tables)
                .any(|other| other.touches(inner))
            && !pool.touching(inner).any(|line| line.is_prose && self.labels.is_text(line))
            && self.labels.are_all_in(area, pool)
    }
}

/// Rules tie a drawing together, but it takes more than a box or two of them to make one.
fn mark(shape: &Graphic) -> Option<Mark> {
    let weight = match shape.kind {
        GraphicKind::Art | GraphicKind::Picture => FEWEST_MARKS,
        GraphicKind::Fill(color) if ruling::is_shade(shape.bounds, color) => FEWEST_MARKS / 2,
        GraphicKind::Fill([255, 255, 255]) => return None,
        GraphicKind::Rule | GraphicKind::Fill(_) => u32::from(shape.bounds.height() > shape.bounds.width()),
    };
    Some(Mark { bounds: shape.bounds, weight })
}
