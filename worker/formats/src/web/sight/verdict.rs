//! Sets each run against what lies behind it and in front of it.

use docmoat_model::geometry::{Bounds, Matrix};
use docmoat_model::scene::Index;
use docmoat_model::style::{Paint, Size, Surface, TextStyle, is_faint};
use docmoat_protocol::Exposure;

use super::display_list::{DisplayList, Item, Kind, Panel, Run};
use super::paint::{Fill, faded, stacked};
use super::pictures::Pictures;
use super::{Sight, Window};
use crate::web::css::{Budget, SCREEN};

const POINTS_IN_PIXEL: f32 = 0.75;
const MOST_STEPS_FOR_SEARCH: usize = 100_000;

pub fn judge(list: &DisplayList, window: &Window, pictures: &Pictures, budget: &Budget, sight: &mut Sight) {
    let mut judge = Judge {
        list,
        pictures,
        budget,
        is_scripted: window.is_scripted,
        indexes: Default::default(),
        curtains: Vec::new(),
    };
    for (number, item) in list.items.iter().enumerate().filter(|own| list.has_displaced && own.1.panel().is_some()) {
        if item.shared.context.is_fixed && fills_screen(item) && !item.is_cut_off {
            judge.curtains.push(number);
        } else if !item.is_cut_off {
            judge.indexes.iter_mut().zip(item.areas).for_each(|(index, area)| index.insert(number, area));
        }
    }
    for (number, item) in list.items.iter().enumerate() {
        let Kind::Run(run) = &item.shared.kind else { continue };
        budget.earn();
        let mut look = sight.looks.get(item.node);
        look.is_unseen |= item.is_cut_off;
        if run.is_picture && window.job.wants_scans() {
            sight.exposures.insert(item.node, judge.exposure(number));
        }
        if !look.is_unseen && (run.ink.is_some() || run.is_frame) {
            let setting = judge.setting(number);
            look.is_illegible = setting.as_ref().is_none_or(|setting| {
                is_too_small(run) || is_faint(setting.clarity) || !judge.contrasts(number, run, setting)
            });
            sight.is_beyond_budget |= setting.is_none() || look.is_illegible && budget.is_spent();
            sight.backdrops.extend(setting.filter(|_| run.is_frame).map(|setting| (item.node, setting.backdrop)));
        }
        sight.looks.set(item.node, look);
    }
}

fn is_too_small(run: &Run) -> bool {
    let size = Some(Size::Points(run.pixels * POINTS_IN_PIXEL));
    let style = TextStyle { size, width: Some(run.width), ..TextStyle::default() };
    Surface::of(Paint::WHITE).judge("", &style).concealed
}

fn fills_screen(item: &Item) -> bool {
    item.areas.iter().all(|area| area.grown(1.0).encloses(Bounds::of_size(SCREEN)))
}

struct Judge<'j> {
    list: &'j DisplayList,
    pictures: &'j Pictures<'j>,
    budget: &'j Budget,
    is_scripted: bool,
    /// Of the panels in each layout.
    indexes: [Index; 2],
    /// The fixed panels that fill the screen, wherever the page is scrolled to.
    curtains: Vec<usize>,
}

/// What is sure about a run's place.
struct Setting {
    backdrop: Fill,
    /// The uppermost panel behind it that nothing shows through.
    ground: Option<usize>,
    clarity: f32,
}

impl Judge<'_> {
    fn panel(&self, number: usize) -> Option<&Panel> {
        self.list.items[number].panel()
    }

    fn fill(&self, number: usize) -> Option<Fill> {
        let panel = self.panel(number)?;
        let picture = panel
            .picture
            .as_ref()
            .and_then(|(address, tint)| Some(self.pictures.get(address)?.fill.map(|own| tint.apply(own))));
        stacked(picture, panel.fill.clone())
    }

    /// As it is for a run that is not within it.
    fn faded_fill(&self, number: usize) -> Option<Fill> {
        let opacity = self.panel(number)?.opacity;
        Some(self.fill(number)?.map(|own| faded(own, opacity)))
    }

    /// The panels of other flows that may touch `run` in one layout, or `None` if they are too many.
    fn near(&self, run: &Item, layout: usize) -> Option<Vec<usize>> {
        let (mut near, steps) = self.indexes[layout].near(run.areas[layout], MOST_STEPS_FOR_SEARCH)?;
        near.retain(|&number| {
            let (area, own) = (self.list.items[number].areas[layout], run.areas[layout]);
            area.touches(own) && area.area() > 0.0
        });
        near.extend(&self.curtains);
        near.retain(|&number| self.list.items[number].shared.context.group != run.shared.context.group);
        self.budget.spend(steps + self.curtains.len()).then_some(near)
    }

    /// Whether a run has not left a panel that it is within.
    fn holds(&self, number: usize, run: &Item) -> bool {
        let stretches = self.list.items[number].stretches;
        let areas = self.list.items[number].areas;
        let is_within = |layout: usize| areas[layout].touches(run.areas[layout]) && areas[layout].area() > 0.0;
        stretches || run.is_scrolled || is_within(0) || is_within(1)
    }

    /// Whether a panel of another flow surely takes up all of a run's place, and stays there.
    fn spans(&self, number: usize, run: &Item) -> bool {
        let item = &self.list.items[number];
        let moves_along =
            item.shared.context.is_fixed == run.shared.context.is_fixed && (item.is_scrolled || !run.is_scrolled);
        let encloses = (0..2).all(|layout| item.areas[layout].grown(1.0).encloses(run.areas[layout]));
        self.panel(number).is_some_and(|panel| panel.is_solid)
            && (moves_along && encloses || item.shared.context.is_fixed && fills_screen(item))
    }

    /// Of the picture that is this run. Its own panel comes just before it, and has been cropped.
    fn exposure(&self, number: usize) -> Exposure {
        let (whole, own) = (self.list.items[number].areas, number.saturating_sub(1));
        let Some((panel, setting)) = self.panel(own).zip(self.setting(own)).filter(|it| !is_faint(it.1.clarity)) else {
            return Exposure::NONE;
        };
        let edge = |cells: usize| cells as f32 / Exposure::CELLS as f32;
        let is_cropped = |row: usize, column: usize| {
            let cell = Bounds { left: edge(column), top: edge(row), right: edge(column + 1), bottom: edge(row + 1) };
            let place = |area| Matrix::fitting(Bounds::of_size([1.0; 2]), area).place(cell);
            (0..2).all(|layout| !self.list.items[own].areas[layout].touches(place(whole[layout])))
        };
        let row = |row| (0..Exposure::CELLS).map(|column| u16::from(is_cropped(row, column)) << column).sum();
        let behind = stacked(panel.fill.clone(), Some(setting.backdrop));
        let grays: Vec<u32> =
            behind.iter().flat_map(|fill| fill.0.iter()).map(|it| Paint::Colour(it.colour).gray().into()).collect();
        Exposure {
            // The loose layout never makes it smaller than it is.
            size: Some([whole[1].width(), whole[1].height()].map(|side| side * POINTS_IN_PIXEL)),
            covered: std::array::from_fn(row),
            backdrop: grays.iter().sum::<u32>().checked_div(grays.len() as u32).map_or(u8::MAX, |mean| mean as u8),
            ..Exposure::WHOLE
        }
    }

    fn setting(&self, number: usize) -> Option<Setting> {
        let (list, run) = (self.list, &self.list.items[number]);
        let mut behind = Vec::new();
        let floors = std::iter::successors(run.floor(), |&floor| list.items[floor].floor());
        for floor in floors.filter(|&floor| self.holds(floor, run)) {
            behind.extend(self.fill(floor).map(|fill| (floor, fill)));
            if behind.last().is_some_and(|own| own.1.least_opacity() >= 1.0) {
                break;
            }
        }
        behind.reverse();
        let mut clarity = 1.0;
        if list.has_displaced {
            let (mut is_mixed, mut own_order) = (false, None);
            for other in self.near(run, 1)?.into_iter().filter(|&other| self.spans(other, run)) {
                let Some(fill) = self.faded_fill(other) else { continue };
                let order = list.order(other);
                self.budget.spend(order.len() + behind.len()).then_some(())?;
                if order > *own_order.get_or_insert_with(|| list.order(number)) {
                    // What covers the whole screen stands there until the page's scripts have run.
                    let is_splash = self.is_scripted && fills_screen(&list.items[other]);
                    clarity *= if is_splash { 1.0 } else { 1.0 - fill.least_opacity() };
                } else if behind.iter().all(|own| own.0 != other) {
                    behind.push((other, fill));
                    is_mixed = true;
                }
            }
            if is_mixed {
                behind.sort_by_cached_key(|own| list.order(own.0));
            }
        }
        let ground = behind.iter().rfind(|own| own.1.least_opacity() >= 1.0).map(|own| own.0);
        let backdrop = behind.iter().fold(list.canvas.clone(), |lower, own| own.1.over(&lower));
        Some(Setting { backdrop, ground, clarity })
    }

    /// Whether the ink shows on its backdrop, or on any panel that may lie between the two.
    fn contrasts(&self, number: usize, run: &Run, setting: &Setting) -> bool {
        let Some(ink) = &run.ink else { return true };
        if ink.shows_on(&setting.backdrop, setting.clarity) {
            return true;
        }
        let list = self.list;
        let (lowest, highest) = (setting.ground.map(|ground| list.order(ground)), list.order(number));
        let mut near = (0..2).filter_map(|layout| self.near(&list.items[number], layout)).flatten();
        near.any(|other| {
            let order = list.order(other);
            self.budget.spend(order.len())
                && list.items[other].areas.iter().any(|area| area.width().min(area.height()) >= run.pixels / 2.0)
                && order < highest
                && Some(order) > lowest
                && self
                    .faded_fill(other)
                    .is_some_and(|fill| ink.shows_on(&fill.over(&setting.backdrop), setting.clarity))
        })
    }
}
