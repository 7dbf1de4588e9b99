//! The parts beside a workbook and its sheets that are XML in both XLSX and XLSB.

use docmoat_model::grid::notes::{self, Comment};
use docmoat_model::grid::{Address, Layout};
use docmoat_model::prose::Aside;
use docmoat_model::scene::{Fill, PictureFill};
use docmoat_model::style::{Paint, Rgb};
use docmoat_model::xml::{Node, Xml};
use docmoat_model::{Overview, Result, Sink, ignore_damage, report_damage};
use docmoat_protocol::{Format, LimitationCode};
use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::objects::{self, Listed, Places};
use super::styles::{StyleTables, Styles};
use crate::drawing::{ChartCells, SheetDrawing};
use crate::package::{Package, Part};
use crate::properties;

/// Cells number a theme's colours in this order, which is not the theme's own.
const THEME_COLOURS: [&str; 12] =
    ["lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6", "hlink", "folHlink"];
/// Kinds of control that have a caption, and whether each can be checked.
const CONTROLS: [(&str, bool); 5] =
    [("Checkbox", true), ("Radio", true), ("Button", false), ("Label", false), ("GBox", false)];

/// What is known of the whole workbook, and its styles, which `read` takes from their part.
pub fn overview_and_styles(
    package: &Package,
    format: Format,
    read: fn(&Package, &str, &mut StyleTables) -> Result,
) -> Result<(Overview, Styles)> {
    let usual_name = if format == Format::Xlsb { "xl/styles.bin" } else { "xl/styles.xml" };
    let name = package.main.first_of("styles").unwrap_or(usual_name);
    let (mut tables, mut is_damaged) = (StyleTables::default(), false);
    if package.zip.has(name) {
        tables.palette.theme = theme_colours(package)?;
        is_damaged = ignore_damage(read(package, name, &mut tables))?.is_none();
    }
    let overview = properties::overview(package, format, 0)?
        .with(
            LimitationCode::PicturesNotRead,
            format == Format::Xlsb && package.main.first_of("richValueRel").is_some(),
        )
        .with(LimitationCode::NumberFormatNotApplied, is_damaged);
    Ok((overview, tables.resolve()))
}

fn theme_colours(package: &Package) -> Result<Vec<Option<Rgb>>> {
    let Some(name) = package.main.first_of("theme") else { return Ok(Vec::new()) };
    let Some(theme) = ignore_damage(package.tree(name))? else { return Ok(Vec::new()) };
    let scheme = theme.root().descendant("clrScheme");
    let colour = |name| {
        let colour = scheme?.child(name)?.children().next()?;
        Rgb::from_hex(colour.keyword("lastClr").or(colour.keyword("val"))?)
    };
    Ok(THEME_COLOURS.into_iter().map(colour).collect())
}

/// The names of those who wrote threaded comments, by id.
pub type People = FxHashMap<String, String>;

pub fn people(package: &Package) -> Result<People> {
    let Some(name) = package.main.first_of("person") else { return Ok(People::default()) };
    let Some(list) = ignore_damage(package.tree(name))? else { return Ok(People::default()) };
    let person =
        |node: Node| Some((node.keyword("id")?.to_owned(), Aside::short_label(&node.attribute("displayName")?)));
    Ok(list.root().children().filter_map(person).collect())
}

/// What a sheet has beside its cells and drawings.
#[derive(Default)]
pub struct Attached {
    /// The unthreaded comments.
    pub notes: Vec<Comment>,
    pub objects: Vec<Listed>,
}

/// Writes what floats over a sheet's cells, then its comments.
pub fn write_attached(
    package: &Package,
    sheet: &Part,
    people: &People,
    layout: &Layout,
    cells: Option<&dyn ChartCells>,
    Attached { mut notes, objects }: Attached,
    sink: &mut Sink,
) -> Result {
    sink.limitation_if(LimitationCode::ObjectsNotRead, sheet.first_of("control").is_some())?;
    sink.count_pictures(sheet.first_of("image").is_some().into());
    for name in sheet.all_of("drawing") {
        report_damage(SheetDrawing::open(package, name), sink)?
            .map_or(Ok(()), |drawing| drawing.write(layout, cells, sink))?;
    }
    let mut places = Places::default();
    for name in sheet.all_of("vmlDrawing") {
        report_damage(write_controls(package, name, &mut places, sink), sink)?;
    }
    objects::write(package, sheet, &objects, &places, sink)?;
    let mut threaded = Vec::new();
    for name in sheet.all_of("threadedComment") {
        report_damage(read_threads(package, name, people, &mut threaded), sink)?;
    }
    // For older readers, each thread is also stored as a note that repeats it.
    let threaded_cells: FxHashSet<Address> = threaded.iter().map(|comment| comment.at).collect();
    notes.retain(|note| !threaded_cells.contains(&note.at));
    notes.append(&mut threaded);
    notes::write_comments(notes, sink)
}

fn read_threads(package: &Package, name: &str, people: &People, comments: &mut Vec<Comment>) -> Result {
    let tree = package.tree(name)?;
    comments.extend(tree.root().children().filter_map(|comment| {
        Some(Comment {
            at: Address::parse(comment.keyword("ref")?)?,
            author: comment.keyword("personId").and_then(|id| people.get(id)).cloned().unwrap_or_default(),
            text: comment.child("text")?.text().into_owned(),
        })
    }));
    Ok(())
}

/// Form controls are drawn in VML, as are the boxes of notes, the pictures of headers and the `places` of objects.
fn write_controls(package: &Package, name: &str, places: &mut Places, sink: &mut Sink) -> Result {
    let bytes = package.zip.read(name)?;
    let has = |text: &str| memmem::find(&bytes, text.as_bytes()).is_some();
    if has("imagedata") && !has("ClientData") {
        sink.count_pictures(1);
    }
    if !has("\"Pict\"") && !CONTROLS.iter().any(|(kind, _)| has(&format!("\"{kind}\""))) {
        return Ok(());
    }
    // Excel leaves this one HTML tag unclosed.
    let text = String::from_utf8_lossy(&bytes).replace("<br>", " ").replace("</br>", "");
    let tree = Xml::from_bytes(text.as_bytes(), package.zip.job)?.into_tree()?;
    for shape in tree.root().children_named("shape") {
        let Some(data) = shape.child("ClientData") else { continue };
        let corners = data.child("Anchor").map(Node::text).unwrap_or_default();
        let index = |place| corners.split(',').nth(place).and_then(|number| number.trim().parse().ok()).unwrap_or(0);
        let at = Address::from_indices(index(2), index(0));
        let is_hidden = shape.keyword("style").unwrap_or("").contains("visibility:hidden");
        // Its id is `_x0000_s` and its number, unless the author has named it.
        let number = shape.keyword("spid").or(shape.keyword("id")).and_then(|id| id.rsplit_once("_s")?.1.parse().ok());
        places.extend(number.map(|number: u32| (number, (at, is_hidden))));
        if !is_hidden {
            write_control(shape, data, at, sink).unwrap_or(Ok(()))?;
        }
    }
    Ok(())
}

fn write_control(shape: Node, data: Node, at: Address, sink: &mut Sink) -> Option<Result> {
    let &(_, can_be_checked) = CONTROLS.iter().find(|(kind, _)| data.keyword("ObjectType") == Some(kind))?;
    let checked = can_be_checked.then(|| data.child("Checked").is_some_and(|state| state.text().trim() == "1"));
    let caption = shape.child("textbox").map(Node::text).unwrap_or_default();
    let caption = caption.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(notes::write_control(at, checked, &caption, sink))
}

/// Adds the picture behind a sheet's cells and the shapes over them. `size_rows` reads heights down to the row it is given.
pub fn add_drawings<'a>(
    package: &'a Package<'a>,
    sheet: &Part,
    layout: &mut Layout<'a>,
    mut size_rows: impl FnMut(u32, &mut Layout) -> Result,
) -> Result {
    if let Some(name) = sheet.first_of("image") {
        layout.paper = Fill::Picture(PictureFill::stretched(package.picture(name))).on(Paint::WHITE);
    }
    // A sheet shows one drawing.
    if let Some(drawing) = ignore_damage(SheetDrawing::open(package, sheet.first_of("drawing").unwrap_or_default()))? {
        ignore_damage(size_rows(drawing.last_row(), layout))?;
        drawing.cover(layout);
    }
    Ok(())
}

/// Where a link leads: to the address that the relationship `id` has, to a place in a document, or both.
pub fn link_target(package: &Package, sheet: &Part, id: &str, location: &str) -> Result<String> {
    let address = sheet.get(id).map_or("", |found| &found.target);
    package.zip.job.expand(address.len() as u64)?;
    Ok([address, if location.is_empty() { "" } else { "#" }, location].concat())
}
