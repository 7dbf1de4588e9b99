//! What a sheet's part says before and after its cells.

use docmoat_model::grid::{Address, Area, LAST_COLUMN, LAST_ROW, Layout};
use docmoat_model::style::Paint;
use docmoat_model::xml::{Node, Xml};
use docmoat_model::{Result, ignore_damage};

use super::strings::decoded;
use super::{Workbook, conditions};
use crate::package::{Package, Part};
use crate::sheets::binary::POINTS_IN_DIGIT;
use crate::sheets::margins::Margins;
use crate::sheets::objects::Listed;
use crate::sheets::parts;

/// In points.
const LEAST_FITTED_HEIGHT: f32 = 12.0;

/// What the pass over the cells picks up on its way.
#[derive(Default)]
pub struct Surroundings {
    pub margins: Margins,
    pub objects: Vec<Listed>,
}

impl Surroundings {
    /// Takes what is of use from the child of the sheet that `xml` is at.
    pub fn take(&mut self, xml: &mut Xml, layout: &mut Layout) -> Result {
        match xml.element().local_name() {
            "cols" => xml.tree()?.children().for_each(|columns| hide_columns(columns, layout)),
            "oleObjects" | "AlternateContent" => self.objects.extend(Listed::all_in(xml.tree()?)),
            "headerFooter" => {
                let element = xml.tree()?;
                let code =
                    |name| element.child(name).map(|code| decoded(&code.text()).into_owned()).unwrap_or_default();
                self.margins.headers = ["oddHeader", "evenHeader", "firstHeader"].map(code);
                self.margins.footers = ["oddFooter", "evenFooter", "firstFooter"].map(code);
                let differs = |name| element.flag(name) == Some(true);
                self.margins.keep_used(differs("differentOddEven"), differs("differentFirst"));
            }
            _ => {}
        }
        Ok(())
    }
}

fn hide_columns(columns: Node, layout: &mut Layout) {
    if columns.flag("hidden") == Some(true) || columns.number::<f32>("width") == Some(0.0) {
        layout.hide_columns(columns.number("min").unwrap_or(1), columns.number("max").unwrap_or(0));
    }
}

impl<'a> Workbook<'a> {
    /// What bears on the cells and is stored after them or apart: merges, links, conditional formats, tables and shapes.
    pub fn layout(&self, part: &Part) -> Result<Layout<'a>> {
        let (package, mut layout, mut fills) = (self.package, Layout::default(), Vec::new());
        if ignore_damage(self.survey(part, true, &mut layout, &mut fills))?.is_none() {
            layout = Layout::default();
            ignore_damage(self.survey(part, false, &mut layout, &mut fills))?;
        }
        for name in part.all_of("table") {
            let table = ignore_damage(package.tree(name))?.map(|tree| conditions::table(tree.root()));
            table.unwrap_or_default().paint(&self.styles, &mut layout);
        }
        parts::add_drawings(package, part, &mut layout, |last, layout| self.size_rows(part, last, layout, &mut fills))?;
        fills.into_iter().for_each(|(area, fill)| layout.fill(area, fill));
        Ok(layout)
    }

    /// A `quick` survey only inflates the cells, and fails if they hold what might mislead it.
    fn survey(&self, part: &Part, is_quick: bool, layout: &mut Layout, fills: &mut Vec<(Area, Paint)>) -> Result {
        let (package, mut xml) = (self.package, self.package.zip.job.peek(|| self.package.xml(&part.name))?);
        let root = xml.scope();
        while let Some(name) =
            package.zip.job.peek(|| xml.child(root).map(|own| own.map(|own| own.local_name().to_owned())))?
        {
            match name.as_str() {
                "sheetData" if is_quick => package.zip.job.peek(|| xml.skip_unchecked())?,
                "sheetFormatPr" => {
                    let (own, geometry) = (xml.element(), &mut layout.geometry);
                    geometry.columns.usual = width(own, "defaultColWidth").unwrap_or(geometry.columns.usual);
                    // Unless it is a custom height, rows that have text grow to hold it.
                    let least = if own.flag("customHeight") == Some(true) {
                        0.0
                    } else {
                        geometry.rows.usual.min(LEAST_FITTED_HEIGHT)
                    };
                    geometry.rows.usual = own.number("defaultRowHeight").unwrap_or(geometry.rows.usual).max(least);
                }
                "cols" => {
                    let mut all: Vec<_> = xml
                        .tree()?
                        .children()
                        .filter_map(|own| Some((own.number("min")?, own.number("max")?, own)))
                        .collect();
                    all.sort_by_key(|columns| columns.0);
                    for (first, last, own) in all {
                        let size = if own.flag("hidden") == Some(true) { Some(0.0) } else { width(own, "width") };
                        size.into_iter().for_each(|size| layout.geometry.columns.set(first, last, size));
                        let area =
                            Area::between(Address { row: 1, column: first }, Address { row: LAST_ROW, column: last });
                        fills.extend(own.number("style").map(|style| (area, self.styles.get(style).fill)));
                    }
                }
                "mergeCells" | "hyperlinks" => {
                    let list = xml.scope();
                    while let Some(item) = xml.child(list)? {
                        add_merge_or_link(item, part, package, layout)?;
                    }
                }
                "autoFilter" if let Some(area) = xml.element().keyword("ref").and_then(Area::parse) => {
                    layout.head_row(area.first.row);
                }
                "conditionalFormatting" => self.add_rules(xml.tree()?, layout)?,
                "extLst" | "AlternateContent" => {
                    let mut lists =
                        xml.tree()?.descendants().filter(|node| node.local_name() == "conditionalFormatting");
                    lists.try_for_each(|list| self.add_rules(list, layout))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Takes the heights and fills of the rows down to the `last`.
    fn size_rows(&self, part: &Part, last: u32, layout: &mut Layout, fills: &mut Vec<(Area, Paint)>) -> Result {
        self.package.zip.job.peek(|| {
            let mut xml = self.package.xml(&part.name)?;
            let (root, mut number) = (xml.scope(), 0u32);
            while xml.child(root)?.is_some_and(|own| own.local_name() != "sheetData") {}
            let data = xml.scope();
            while number < last
                && let Some(row) = xml.child(data)?
            {
                number = row.number("r").unwrap_or(number + 1);
                let size = if row.flag("hidden") == Some(true) { Some(0.0) } else { row.number("ht") };
                size.into_iter().for_each(|size| layout.geometry.rows.set(number, number, size));
                let area =
                    Area::between(Address { row: number, column: 1 }, Address { row: number, column: LAST_COLUMN });
                fills.extend(row.number("s").map(|style| (area, self.styles.get(style).fill)));
            }
            Ok(())
        })
    }
}

fn width(element: Node, attribute: &str) -> Option<f32> {
    Some(element.number::<f32>(attribute)? * POINTS_IN_DIGIT)
}

fn add_merge_or_link(item: Node, part: &Part, package: &Package, layout: &mut Layout) -> Result {
    let Some(area) = item.keyword("ref").and_then(Area::parse) else { return Ok(()) };
    if item.local_name() == "mergeCell" {
        layout.merge(area);
    } else {
        let location = item.attribute("location").unwrap_or_default();
        layout.link(area, parts::link_target(package, part, item.relationship("id").unwrap_or_default(), &location)?);
    }
    Ok(())
}
