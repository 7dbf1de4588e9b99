//! A chart's titles, and the data that it keeps beside its references to cells.

use docmoat_model::grid::{DateSystem, NumberFormat};
use docmoat_model::prose::{Aside, Chart, Flow, Role, Series};
use docmoat_model::style::{Paint, Rgb, Surface, TextStyle};
use docmoat_model::xml::{Node, Ns};
use docmoat_model::{Result, Sink};
use docmoat_protocol::{LimitationCode, Origin};
use rustc_hash::FxHashMap;

use super::Canvas;
use crate::compatibility;

/// Office numbers its chart styles up to 48, and again from 101.
const FIRST_DARK_STYLE: u32 = 41;

pub type Points = Vec<(u32, String)>;

/// The workbook behind a chart, for one that keeps no copy of its data, as libraries write them.
pub trait ChartCells {
    /// The cells at a reference such as `Data!$B$2:$B$9` as displayed, or nothing if it is of another form.
    fn points(&self, reference: &str, sink: &mut Sink) -> Result<Points>;
}

impl Canvas<'_> {
    pub(super) fn chart(&self, reference: Node, flow: &mut Flow) -> Result {
        let Some((part, tree)) = self.related(reference, "id", flow)? else { return Ok(()) };
        let space = tree.root();
        let is_1904 = space.child("date1904").is_some_and(|setting| setting.flag("val") != Some(false));
        let dates = if is_1904 { DateSystem::From1904 } else { DateSystem::From1900 };
        let mut chart = Chart::default();
        let palette = space.child("clrMapOvr").zip(self.theme).map(|(mapping, theme)| theme.palette(Some(mapping)));
        let own = Canvas { part: &part, palette: palette.as_ref().unwrap_or(self.palette), ..*self };
        let surface = own.chart_surface(space);
        flow.aside(Aside::from(Origin::Chart), |flow| {
            flow.drawn_figure(Origin::Chart)?;
            own.captions(space, surface, flow)?;
            match space.child("userShapes").map(|shapes| own.related(shapes, "id", flow)).transpose()?.flatten() {
                Some((part, shapes)) => Canvas { part: &part, ..own }.captions(shapes.root(), surface, flow),
                None => Ok(()),
            }
        })?;
        if let Some(area) = space.at(&["chart", "plotArea"]) {
            chart.series = match space.name().0 {
                Ns::ChartEx => self.extended_series(space, area, dates)?,
                _ => self.series(area, dates, flow.sink)?,
            };
        }
        if !chart.series.is_empty() && chart.series.iter().all(|series| series.values.is_empty()) {
            flow.sink.limitation(LimitationCode::ChartsNotRead)?;
        }
        chart.write(flow)
    }

    /// A chart that states no fill has none on a slide, a white one on a sheet, and a dark one in the last of its styles.
    fn chart_surface(&self, space: Node) -> Surface {
        let surface = self.site.whole();
        let is_dark = |style: Node| {
            style.local_name() == "style" && style.number::<u32>("val").is_some_and(|it| it % 100 >= FIRST_DARK_STYLE)
        };
        let backdrop = match space.child("spPr").and_then(|own| self.painter().fill_in(own)) {
            Some(fill) => fill.on(surface.backdrop),
            None if space.descendants().any(is_dark) => Paint::between(Rgb::BLACK, Rgb::WHITE),
            None => surface.backdrop.or(Paint::WHITE),
        };
        Surface { backdrop, ..surface }
    }

    /// Titles, labels that were typed over, and text boxes.
    fn captions(&self, parent: Node, surface: Surface, flow: &mut Flow) -> Result {
        let fill = parent.child("spPr").and_then(|own| self.painter().fill_in(own));
        let fill =
            fill.or_else(|| Some(self.painter().referred(parent.at(&["style", "fillRef"])?))).unwrap_or_default();
        let backdrop = match parent.local_name() {
            "title" | "sp" => fill.on(surface.backdrop),
            // A label may stand on a bar or a slice of any colour.
            "dLbl" | "trendlineLbl" => fill.on(Paint::between(Rgb::BLACK, Rgb::WHITE)),
            _ => surface.backdrop,
        };
        let (surface, plain) = (Surface { backdrop, ..surface }, &TextStyle::default());
        for node in parent.children() {
            match node.local_name() {
                "rich" | "txBody" => {
                    self.push_loose(node, surface, flow)?;
                    flow.end_paragraph(Role::Caption, None, plain, surface)?;
                }
                "title" if node.at(&["tx", "rich"]).is_none() => {
                    let text = node.child("tx").and_then(|text| text.descendant("v"));
                    text.map_or(Ok(()), |text| flow.text(Role::Caption, &text.text()))?;
                }
                "AlternateContent" => {
                    compatibility::branch(node).map_or(Ok(()), |own| self.captions(own, surface, flow))?
                }
                "extLst" | "txPr" | "spPr" | "cat" | "val" => {}
                _ => self.captions(node, surface, flow)?,
            }
        }
        Ok(())
    }

    /// The chart's own copy of `data`, or else the cells that it refers to.
    fn data(&self, data: Option<Node>, format: Option<&str>, dates: DateSystem, sink: &mut Sink) -> Result<Points> {
        let copied = levels(data.and_then(cache), format, dates);
        let cells = if copied.is_empty() { self.cells } else { None };
        match cells.zip(data.and_then(|data| data.descendant("f"))) {
            Some((cells, reference)) => cells.points(reference.text().trim(), sink),
            None => Ok(copied),
        }
    }

    fn series(&self, area: Node, dates: DateSystem, sink: &mut Sink) -> Result<Vec<Series>> {
        let (mut all, mut axis) = (Vec::new(), None);
        for (number, one) in (1..).zip(area.children().flat_map(|plot| plot.children_named("ser"))) {
            // A series without categories of its own stands on the axis of the first that has some.
            axis = axis.or(one.child("cat"));
            let categories = one.child("cat").or_else(|| one.child("xVal")).or(one.child("val").and(axis));
            let size = categories.map_or(0, Node::size);
            let (categories, mut name) = (self.data(categories, None, dates, sink)?, copied_name(one));
            if name.is_empty() {
                name = Series::name_of(self.data(one.child("tx"), None, dates, sink)?);
            }
            let labels = one.child("extLst").and_then(|extensions| extensions.descendant("datalabelsRange"));
            let label_format = one.at(&["dLbls", "numFmt"]).filter(|format| format.flag("sourceLinked") != Some(true));
            let label_format = label_format.and_then(|format| format.attribute("formatCode"));
            let columns = [
                ("", one.child("val").or_else(|| one.child("yVal")), label_format.as_deref()),
                (" (size)", one.child("bubbleSize"), None),
                (" (label)", labels, None),
            ];
            for (ending, data, format) in columns {
                let values = self.data(data, format, dates, sink)?;
                if ending.is_empty() || !values.is_empty() {
                    self.package.zip.job.expand(size)?;
                    let mut series = Series { name: name.clone(), categories: categories.clone(), values };
                    series.name_if_unnamed(number);
                    series.name += ending;
                    all.push(series);
                }
            }
        }
        Ok(all)
    }

    /// The charts of Office 2016 keep their data apart from the series that use it.
    fn extended_series(&self, space: Node, area: Node, dates: DateSystem) -> Result<Vec<Series>> {
        let sets = space.child("chartData").into_iter().flat_map(|all| all.children_named("data"));
        let sets: FxHashMap<_, _> = sets.map(|set| (set.keyword("id"), set)).collect();
        let mut all = Vec::new();
        for one in area.child("plotAreaRegion").into_iter().flat_map(|region| region.children_named("series")) {
            let Some(set) = one.child("dataId").and_then(|id| sets.get(&id.keyword("val"))) else { continue };
            self.package.zip.job.expand(set.size())?;
            let [categories, values] = ["strDim", "numDim"].map(|kind| levels(set.child(kind), None, dates));
            let mut series = Series { name: copied_name(one), categories, values };
            series.name_if_unnamed(all.len() + 1);
            all.push(series);
        }
        Ok(all)
    }
}

/// The element with the points of `data`, which are typed in or kept beside a reference.
fn cache(data: Node) -> Option<Node> {
    data.descendants().find(|node| node.local_name().ends_with("Cache") || node.local_name().ends_with("Lit"))
}

fn copied_name(series: Node) -> String {
    let name = series.child("tx").into_iter().flat_map(Node::descendants).filter(|node| node.local_name() == "v");
    name.map(Node::text).collect::<Vec<_>>().join(" ")
}

/// The points of `data`. Categories in several levels, which come innermost first, are joined outermost first.
fn levels(data: Option<Node>, format: Option<&str>, dates: DateSystem) -> Points {
    let Some(data) = data else { return Points::new() };
    let mut all: Points = data.children_named("lvl").flat_map(|level| points(level, None, dates)).collect();
    all.extend(points(data, format, dates));
    all.reverse();
    Series::joined(all)
}

/// `code` is a number format that takes the place of the data's own.
fn points<'t>(level: Node<'t>, code: Option<&'t str>, dates: DateSystem) -> impl Iterator<Item = (u32, String)> {
    let own = || level.child("formatCode").map(Node::text).or_else(|| level.attribute("formatCode"));
    let code = code.map(Into::into).or_else(own);
    let code = code.or(level.local_name().starts_with("num").then_some("General".into()));
    let format = code.map(|code| NumberFormat::compile(&code));
    level.children_named("pt").filter_map(move |point| {
        let stored = point.child("v").unwrap_or(point).text();
        let mut shown = String::new();
        if let Some((format, number)) = format.as_ref().zip(stored.trim().parse().ok().filter(|n: &f64| n.is_finite()))
        {
            format.show_number(number, dates, &mut shown);
        }
        Some((point.number("idx")?, if shown.trim().is_empty() { stored.into_owned() } else { shown }))
    })
}
