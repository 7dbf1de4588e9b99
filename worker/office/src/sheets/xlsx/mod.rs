//! XLSX and its macro and template variants. Each sheet is streamed.

mod cells;
mod charted;
mod comments;
mod conditions;
mod plain;
mod rich_values;
mod strings;
mod stylesheet;
mod surroundings;

use docmoat_model::grid::{DateSystem, Rows, Values};
use docmoat_model::xml::Xml;
use docmoat_model::{Answer, Result, Sink, report_damage};
use docmoat_protocol::{Damage, Format};

use self::cells::Cells;
use self::charted::Charted;
use self::rich_values::RichValues;
use self::strings::SharedStrings;
use self::surroundings::Surroundings;
use super::parts::{self, Attached, People};
use super::styles::Styles;
use super::{Tab, serve};
use crate::package::Package;

/// Libraries that cannot calculate claim to be this version of Excel, store 0 for every result and ask for a
/// recalculation on loading.
const PLACEHOLDER_CALCULATOR: &str = "124519";

struct Workbook<'a> {
    package: &'a Package<'a>,
    dates: DateSystem,
    /// Whether a formula's stored result of 0 means that it was never calculated.
    has_placeholder_results: bool,
    styles: Styles,
    people: People,
    rich_values: RichValues,
}

/// `xml` is the workbook part, at its root.
pub fn open(package: &Package, mut xml: Xml, answer: &mut Answer) -> Result {
    let (mut tabs, mut dates, mut has_placeholder_results) = (Vec::new(), DateSystem::default(), false);
    let root = xml.scope();
    while let Some(element) = xml.child(root)? {
        match element.local_name() {
            "workbookPr" if element.flag("date1904") == Some(true) => dates = DateSystem::From1904,
            "calcPr" => {
                has_placeholder_results = element.flag("fullCalcOnLoad") == Some(true)
                    && element.keyword("calcId") == Some(PLACEHOLDER_CALCULATOR);
            }
            "sheets" => tabs.extend(xml.tree()?.children_named("sheet").map(|sheet| Tab {
                name: strings::decoded(&sheet.attribute("name").unwrap_or_default()).into_owned(),
                hidden: matches!(sheet.keyword("state"), Some("hidden" | "veryHidden")),
                place: sheet.relationship("id").unwrap_or_default().to_owned(),
            })),
            _ => {}
        }
    }
    let (overview, styles) = parts::overview_and_styles(package, Format::Xlsx, stylesheet::read)?;
    let (people, rich_values) = (parts::people(package)?, RichValues::read(package)?);
    let workbook = Workbook { package, dates, has_placeholder_results, styles, people, rich_values };
    let mut strings = SharedStrings::open(package, &workbook.styles.palette)?;
    let charted = Charted::new(&workbook, &tabs);
    serve(overview, &tabs, package, answer, |tab, sink| {
        // A module of macros from Excel 5 is listed as a sheet, and has no part.
        let is_module = tab.place.is_empty() && tab.hidden;
        if is_module { Ok(()) } else { workbook.sheet(&tab.place, &mut strings, &charted, sink) }
    })
}

impl Workbook<'_> {
    fn sheet(&self, id: &str, strings: &mut SharedStrings, charted: &Charted, sink: &mut Sink) -> Result {
        let package = self.package;
        let part = package.part(package.main.target(id).ok_or(Damage::MissingPart)?)?;
        let mut layout = self.layout(&part)?;
        layout.conditions.read_values_with(|| package.zip.job.peek(|| self.values(&part.name)).ok());
        let mut rows = Rows::new(sink, self.dates, layout);
        let (mut surroundings, mut pictures) = (Surroundings::default(), Vec::new());
        let mut xml = package.xml(&part.name)?;
        let root = xml.scope();
        while let Some(element) = xml.child(root)? {
            if element.local_name() == "sheetData" {
                let mut cells = Cells::new(self, strings, &mut rows);
                let read = cells.read(&mut xml);
                pictures.append(&mut cells.pictures);
                rows.flush().and(read)?;
            } else {
                surroundings.take(&mut xml, &mut rows.layout)?;
            }
        }
        let (Rows { layout, sink, .. }, mut notes) = (rows, Vec::new());
        for name in part.all_of("comments") {
            report_damage(comments::read(package, name, &mut notes), sink)?;
        }
        self.rich_values.write_pictures(&pictures, package, sink)?;
        let attached = Attached { notes, objects: surroundings.objects };
        parts::write_attached(package, &part, &self.people, &layout, Some(charted), attached, sink)?;
        surroundings.margins.write(sink)
    }

    fn values(&self, name: &str) -> Result<Values> {
        let (mut xml, mut values) = (self.package.xml(name)?, Values::default());
        let (root, mut strings) = (xml.scope(), SharedStrings::open(self.package, &self.styles.palette)?);
        while let Some(element) = xml.child(root)? {
            if element.local_name() == "sheetData" {
                Cells::new(self, &mut strings, &mut values).read(&mut xml)?;
            }
        }
        Ok(values)
    }
}
