//! Excel 2003 XML, as an XLSX file. Its rows are taken one at a time.

use std::collections::BTreeMap;
use std::fmt::Write;

use docmoat_model::grid::{Address, Area, LAST_COLUMN, LAST_ROW, write_column};
use docmoat_model::xml::{Node, Piece, Xml, escaped};
use docmoat_model::{Job, Result};
use docmoat_protocol::Limit;

use super::excel_styles::{Font, Styles, colour, paint};
use super::parts::{Draft, Parts, RELATIONSHIPS};
use super::r1c1::to_a1;
use crate::sheets::binary::POINTS_IN_DIGIT;

const COMPARISONS: [(&str, &str); 8] = [
    ("Between", "between"),
    ("NotBetween", "notBetween"),
    ("Equal", "equal"),
    ("NotEqual", "notEqual"),
    ("Greater", "greaterThan"),
    ("Less", "lessThan"),
    ("GreaterOrEqual", "greaterThanOrEqual"),
    ("LessOrEqual", "lessThanOrEqual"),
];
const FIRST_CELL: Address = Address { row: 1, column: 1 };

pub fn translate(mut xml: Xml, job: &Job) -> Result<Vec<(String, Vec<u8>)>> {
    let (mut parts, mut book, mut styles) = (Parts::default(), Draft::default(), Styles::default());
    let (root, mut tabs, mut count) = (xml.scope(), String::new(), 0);
    while let Some(child) = xml.child(root)? {
        match child.local_name() {
            "DocumentProperties" => parts.add_properties(xml.tree()?),
            "ExcelWorkbook" => {
                book.xml += xml.tree()?.child("Date1904").map_or("", |_| r#"<workbookPr date1904="1"/>"#)
            }
            "Styles" => {
                let draft;
                (styles, draft) = Styles::read(xml.tree()?);
                parts.add_to(&mut book, "styles", &part_root("styleSheet"), draft);
            }
            "Worksheet" => {
                count += 1;
                if count > job.limits.sections {
                    return Err(Limit::Sections.into());
                }
                let name = text(&xml.element().attribute("Name").unwrap_or_default());
                let mut sheet = Sheet::new(&styles);
                sheet.read(&mut xml)?;
                let state = if sheet.is_hidden { "hidden" } else { "visible" };
                let draft = sheet.finish(&mut parts);
                let id = parts.add_to(&mut book, "worksheet", &part_root("worksheet"), draft);
                let _ = write!(tabs, r#"<sheet name="{name}" state="{state}" r:id="{id}"/>"#);
            }
            _ => {}
        }
    }
    let _ = write!(book.xml, "<sheets>{tabs}</sheets>");
    Ok(parts.finish(&part_root("workbook"), book))
}

fn part_root(name: &str) -> String {
    format!(r#"{name} xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="{RELATIONSHIPS}""#)
}

/// In an XLSX file, `_x0041_` would stand for a letter.
fn text(plain: &str) -> String {
    escaped(plain).replace("_x", "_x005F_x")
}

fn name_of(at: Address) -> String {
    let mut name = String::new();
    write_column(at.column, &mut name);
    name + &at.row.to_string()
}

/// The first and last of the rows, columns or cells that `element` stands for, which follow the one `before`.
fn extent(element: Node, before: u32, more: &str, last: u32) -> (u32, u32) {
    let first = element.number("Index").unwrap_or(0).max(before.saturating_add(1)).min(last);
    (first, first.saturating_add(element.number(more).unwrap_or(0)).min(last))
}

struct Sheet<'s> {
    styles: &'s Styles,
    /// Its XML is the rows, until it is finished.
    draft: Draft,
    columns: String,
    /// The style of each run of columns, with its last, by its first.
    column_styles: BTreeMap<u32, (u32, &'s (usize, Font))>,
    merges: String,
    links: String,
    /// Whatever else follows the rows.
    rest: String,
    authors: Vec<String>,
    comments: String,
    is_hidden: bool,
}

impl<'s> Sheet<'s> {
    fn new(styles: &'s Styles) -> Self {
        let (draft, columns, column_styles, merges, links, rest, authors, comments) = Default::default();
        Self { styles, draft, columns, column_styles, merges, links, rest, authors, comments, is_hidden: false }
    }

    fn read(&mut self, xml: &mut Xml) -> Result {
        let (sheet, mut row, mut column) = (xml.scope(), 0, 0);
        while let Some(child) = xml.child(sheet)? {
            if child.local_name() != "Table" {
                self.take_setting(xml.tree()?);
                continue;
            }
            let table = xml.scope();
            while xml.child(table)?.is_some() {
                match xml.tree()? {
                    own if own.local_name() == "Column" => column = self.columns(own, column),
                    own if own.local_name() == "Row" => row = self.row(own, row),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn columns(&mut self, own: Node, before: u32) -> u32 {
        let ((first, last), is_hidden) = (extent(own, before, "Span", LAST_COLUMN), own.flag("Hidden") == Some(true));
        let width = own.number("Width").map(|points: f32| format!(r#" width="{}""#, points / POINTS_IN_DIGIT));
        let _ = write!(
            self.columns,
            r#"<col min="{first}" max="{last}" hidden="{is_hidden}"{}/>"#,
            width.unwrap_or_default()
        );
        self.column_styles.extend(self.styles.of(own).map(|style| (first, (last, style))));
        last
    }

    fn row(&mut self, own: Node, before: u32) -> u32 {
        let ((row, last), is_hidden) = (extent(own, before, "Span", LAST_ROW), own.flag("Hidden") == Some(true));
        let is_fixed = own.flag("AutoFitHeight") == Some(false);
        let height = own.number("Height").map(|it: f32| format!(r#" ht="{it}" customHeight="{is_fixed}""#));
        let _ = write!(self.draft.xml, r#"<row r="{row}" hidden="{is_hidden}"{}>"#, height.unwrap_or_default());
        let mut before = 0;
        for cell in own.children_named("Cell") {
            let (column, last_column) = extent(cell, before, "MergeAcross", LAST_COLUMN);
            let last_row = row.saturating_add(cell.number("MergeDown").unwrap_or(0)).min(LAST_ROW);
            let of_column = self.column_styles.range(..=column).next_back().filter(|(_, run)| run.0 >= column);
            let style = self.styles.of(cell).or(self.styles.of(own)).or(of_column.map(|(_, run)| run.1));
            self.cell(
                cell,
                Area::between(Address { row, column }, Address { row: last_row, column: last_column }),
                style,
            );
            before = last_column;
        }
        self.draft.xml += "</row>";
        last
    }

    fn cell(&mut self, cell: Node, Area { first, last }: Area, style: Option<&(usize, Font)>) {
        let (name, data) = (name_of(first), cell.child("Data"));
        if first != last {
            let _ = write!(self.merges, r#"<mergeCell ref="{name}:{}"/>"#, name_of(last));
        }
        if let Some(address) = cell.attribute("HRef") {
            let id = self.draft.relate("hyperlink", &address);
            let _ = write!(self.links, r#"<hyperlink ref="{name}" r:id="{id}"/>"#);
        }
        if let Some(comment) = cell.child("Comment") {
            let (author, words) = (self.authors.len(), text(comment.text().trim()));
            let _ = write!(
                self.comments,
                r#"<comment ref="{name}" authorId="{author}"><text><t>{words}</t></text></comment>"#
            );
            self.authors.push(format!("<author>{}</author>", text(&comment.attribute("Author").unwrap_or_default())));
        }
        let stored = |kind, data: Node| (kind, format!("<v>{}</v>", escaped(data.text().trim())));
        let (kind, value) = match data.map(|data| (data, data.keyword("Type").unwrap_or_default())) {
            None => ("n", String::new()),
            Some((data, "Number")) => stored("n", data),
            Some((data, "Boolean")) => stored("b", data),
            Some((data, "DateTime")) => stored("d", data),
            Some((data, "Error")) => stored("e", data),
            Some((data, _)) if data.children().next().is_none() => {
                ("inlineStr", format!("<is><t>{}</t></is>", text(&data.text())))
            }
            Some((data, _)) => {
                ("inlineStr", format!("<is>{}</is>", runs(data, style.map_or(&Font::default(), |it| &it.1))))
            }
        };
        let formula = cell.attribute("Formula").map(|own| to_a1(own.trim_start_matches('='), first));
        let formula = formula.map(|own| format!("<f>{}</f>", escaped(&own))).unwrap_or_default();
        let _ = write!(
            self.draft.xml,
            r#"<c r="{name}" s="{}" t="{kind}">{formula}{value}</c>"#,
            style.map_or(0, |it| it.0)
        );
    }

    fn take_setting(&mut self, setting: Node) {
        let ranges = |text: &str| escaped(&to_a1(text, FIRST_CELL).replace('$', "").replace(',', " ")).into_owned();
        match setting.local_name() {
            "WorksheetOptions" => {
                self.is_hidden = setting.child("Visible").is_some_and(|state| state.text().contains("Hidden"));
                let [header, footer] = ["Header", "Footer"].map(|side| {
                    text(&setting.at(&["PageSetup", side]).and_then(|it| it.attribute("Data")).unwrap_or_default())
                });
                let _ = write!(
                    self.rest,
                    "<headerFooter><oddHeader>{header}</oddHeader><oddFooter>{footer}</oddFooter></headerFooter>"
                );
            }
            "AutoFilter" => {
                let _ = write!(
                    self.rest,
                    r#"<autoFilter ref="{}"/>"#,
                    ranges(&setting.attribute("Range").unwrap_or_default())
                );
            }
            "ConditionalFormatting" => {
                let areas = ranges(&setting.child("Range").map(Node::text).unwrap_or_default());
                let origin = areas.split(' ').next().and_then(Area::parse_lines).map_or(FIRST_CELL, |area| area.first);
                let rules: String =
                    (1..).zip(setting.children_named("Condition")).map(|(rank, it)| rule(it, rank, origin)).collect();
                let _ = write!(self.rest, r#"<conditionalFormatting sqref="{areas}">{rules}</conditionalFormatting>"#);
            }
            _ => {}
        }
    }

    fn finish(self, parts: &mut Parts) -> Draft {
        let Self { mut draft, columns, merges, links, rest, authors, comments, .. } = self;
        draft.xml.insert_str(0, &format!("<cols>{columns}</cols><sheetData>"));
        let _ =
            write!(draft.xml, "</sheetData><mergeCells>{merges}</mergeCells><hyperlinks>{links}</hyperlinks>{rest}");
        if !comments.is_empty() {
            let mut part = Draft::default();
            part.xml = format!("<authors>{}</authors><commentList>{comments}</commentList>", authors.concat());
            parts.add_to(&mut draft, "comments", &part_root("comments"), part);
        }
        draft
    }
}

/// Rich text is marked up much as HTML is.
fn runs(parent: Node, font: &Font) -> String {
    let run = |piece| match piece {
        Piece::Text(words) => format!("<r><rPr>{}</rPr><t>{}</t></r>", font.markup(), text(&words)),
        Piece::Element(child) => runs(child, &font.changed_by(child)),
    };
    parent.pieces().map(run).collect()
}

/// The first condition that holds is the only one that counts. Its look is written as CSS.
fn rule(condition: Node, priority: u32, origin: Address) -> String {
    let qualifier = condition.child("Qualifier").map(Node::text).unwrap_or_default();
    let operator = COMPARISONS.iter().find(|pair| pair.0 == qualifier).map(|pair| pair.1);
    let kind = operator.map_or(r#"type="expression""#.into(), |it| format!(r#"type="cellIs" operator="{it}""#));
    let values = ["Value1", "Value2"].into_iter().filter_map(|name| condition.child(name));
    let formulas: String =
        values.map(|it| format!("<formula>{}</formula>", escaped(&to_a1(&it.text(), origin)))).collect();
    let style = condition.child("Format").and_then(|format| format.attribute("Style")).unwrap_or_default();
    let mut properties = style.split(';').filter_map(|property| property.split_once(':'));
    let ink = paint("color", properties.clone().find(|it| it.0.trim() == "color").and_then(|it| colour(it.1)));
    let fill = match properties.find(|it| it.0.trim() == "background").and_then(|it| colour(it.1)) {
        None => String::new(),
        ground => format!("<fill><patternFill>{}</patternFill></fill>", paint("bgColor", ground)),
    };
    format!(
        r#"<cfRule {kind} priority="{priority}" stopIfTrue="1">{formulas}<dxf><font>{ink}</font>{fill}</dxf></cfRule>"#
    )
}
