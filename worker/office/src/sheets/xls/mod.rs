//! XLS, from Excel 5 to 2003: one stream of records, in a compound file or on its own.

mod cells;
mod chart;
mod cipher;
mod conditions;
mod covers;
mod globals;
mod objects;
mod records;
mod shape;
mod stylesheet;
mod surroundings;

use std::cell::OnceCell;

use docmoat_model::container::Ole;
use docmoat_model::grid::{Geometry, Rows, Strings, Values, notes};
use docmoat_model::prose::{Chart, Flow};
use docmoat_model::scene::Gallery;
use docmoat_model::{Answer, Job, Overview, Result, Sink, ignore_damage};
use docmoat_protocol::{Anchor, Damage, Document, FileType, Foreign, Format, LimitationCode};

use self::cells::Cells;
use self::globals::Globals;
use self::objects::Objects;
use self::records::{Records, Substream};
use self::surroundings::Surroundings;
use super::serve;
use crate::objects::Storages;
use crate::summary;

/// A file that was saved for both Excel 97 and Excel 5 has both.
const STREAMS: [&str; 2] = ["Workbook", "Book"];
const EXCEL_97: u16 = 0x0600;
const GRAPH: u16 = 0x0680;

pub fn open(ole: &Ole, answer: &mut Answer) -> Result {
    let stream = ole.read(STREAMS.iter().find(|name| ole.has(name)).ok_or(Damage::MissingPart)?)?;
    let overview =
        summary::overview(ole, Format::Xls, 0)?.with(LimitationCode::MacrosNotRead, ole.has("_VBA_PROJECT_CUR"));
    open_stream(&stream, Some(ole), overview, ole.job, answer)
}

/// A stream with no compound file around it, as programs export tables.
pub fn detect_bare(bytes: &[u8], _: &Job) -> Option<FileType> {
    matches!(bytes, [0x09, 0x08, 8 | 16, 0, ..]).then_some(FileType::Xls)
}

pub fn open_bare(_: FileType, bytes: Vec<u8>, job: &Job, answer: &mut Answer) -> Result {
    open_stream(&bytes, None, Overview::new(Document::new(Format::Xls, 0)), job, answer)
}

fn open_stream(stream: &[u8], ole: Option<&Ole>, overview: Overview, job: &Job, answer: &mut Answer) -> Result {
    if matches!(stream, [0x09, 0 | 2 | 4, ..]) {
        return Err(Foreign::OldExcel.into());
    }
    let decrypted = cipher::decrypt(stream, job)?;
    let workbook = Workbook::open(decrypted.as_deref().unwrap_or(stream), job)?;
    serve(overview, &workbook.globals.tabs, &Storages { ole, start: "/MBD" }, answer, |tab, sink| match tab.place {
        Some(offset) => workbook.sheet(workbook.substream(offset)?.ok_or(Damage::Structure)?, ole, sink),
        None => sink.limitation(LimitationCode::MacrosNotRead),
    })
}

/// The chart that an embedded object of Microsoft Graph or Excel shows, from its `Workbook` stream.
pub(crate) fn embedded_chart(stream: &[u8], job: &Job) -> Result<Option<Chart>> {
    let mut substreams = Records(stream).filter_map(|record| Substream::at(record.content.0));
    if substreams.next().is_some_and(|first| first.version == GRAPH) {
        return Ok(substreams.next().map(|sheet| chart::graph(sheet.records)));
    }
    let Some(sheet) = substreams.find(|sheet| sheet.kind == Substream::CHART) else { return Ok(None) };
    ignore_damage(Workbook::open(stream, job).and_then(|workbook| workbook.chart(sheet.records)))
}

struct Workbook<'a> {
    stream: &'a [u8],
    job: &'a Job<'a>,
    globals: Globals,
    /// The cells of each sheet that a chart has referred to.
    charted: Vec<OnceCell<Cells<'a>>>,
    /// The records that hold the pictures, joined when a text first touches one.
    drawing_group: OnceCell<Vec<u8>>,
    gallery: Gallery,
}

impl<'a> Workbook<'a> {
    fn open(stream: &'a [u8], job: &'a Job<'a>) -> Result<Self> {
        let own = Substream::at(stream).filter(|own| own.is_whole).ok_or(Damage::Truncated)?;
        let globals = Globals::read(own, job).filter(|globals| !globals.tabs.is_empty()).ok_or(Damage::Structure)?;
        Ok(Self {
            stream,
            job,
            drawing_group: OnceCell::new(),
            gallery: Gallery::default(),
            charted: globals.tabs.iter().map(|_| OnceCell::new()).collect(),
            globals,
        })
    }

    /// It counts as expansion, since many sheets can claim one substream.
    fn substream(&self, offset: usize) -> Result<Option<Substream<'a>>> {
        let substream = self.stream.get(offset..).and_then(Substream::at);
        self.job.expand(substream.map_or(0, |substream| substream.records.0.len() as u64))?;
        Ok(substream)
    }

    fn cells_for_charts(&self, sheet: usize) -> Result<Option<&Cells<'a>>> {
        let Some((tab, cells)) = self.globals.tabs.get(sheet).zip(self.charted.get(sheet)) else { return Ok(None) };
        if cells.get().is_none()
            && let Some(offset) = tab.place
            && let Some(substream) = self.substream(offset)?
        {
            cells.get_or_init(|| Cells::index(substream.records, self.globals.biff));
        }
        Ok(cells.get())
    }

    fn sheet(&'a self, substream: Substream, ole: Option<&Ole>, sink: &mut Sink) -> Result {
        let Globals { biff, dates, names, .. } = &self.globals;
        let cells = Cells::index(substream.records, *biff);
        let Surroundings { mut layout, fills, hidden_rows, margins, .. } =
            Surroundings::read(substream.records, &self.globals, self.job);
        let (mut scene, mut geometry) = (layout.ground(), Geometry::default());
        if substream.kind != Substream::CHART {
            self.cover(substream.records, &mut layout);
            fills.into_iter().for_each(|(area, fill)| layout.fill(area, fill));
            layout.conditions.read_values_with(|| {
                let (mut values, mut own) = (Values::default(), Strings::default());
                for &place in &cells.places {
                    values.push(place.address(), cells.get(place, &self.globals, &mut own)?.content)?;
                }
                Some(values)
            });
            let (mut rows, mut own) = (Rows::new(sink, *dates, layout), Strings::default());
            for &place in &cells.places {
                let (at, Some(cell)) = (place.address(), cells.get(place, &self.globals, &mut own)) else {
                    rows.sink.limitation(LimitationCode::PartUnreadable)?;
                    continue;
                };
                if hidden_rows.contains(&at.row) {
                    rows.hide_row(at.row);
                }
                let formula = cell.tokens.map(|tokens| cells.groups.formula(tokens, at, names, &mut rows));
                rows.cell(at, cell.style, cell.content, formula.transpose()?.flatten())?;
            }
            rows.flush()?;
            scene = rows.layout.ground();
            geometry = rows.layout.geometry;
        }
        let mut objects = Objects::new(self, ole, scene, geometry);
        Flow::at(sink, Anchor::Section, |flow| objects.write(substream, flow))?;
        notes::write_comments(objects.notes, sink)?;
        margins.write(sink)?;
        if substream.is_whole { Ok(()) } else { Err(Damage::Truncated.into()) }
    }
}
