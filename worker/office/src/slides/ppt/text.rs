//! The paragraphs of a shape. Formatting, links and fields each name their characters by position.

use std::ops::Range;

use docmoat_model::Result;
use docmoat_model::container::Bytes;
use docmoat_model::deck::{Body, Bullet, Paragraph, Run, USUAL_POINTS};
use docmoat_model::prose::{Flow, Role};
use docmoat_model::scene::{Frame, Site};
use docmoat_model::style::{Paint, Script, Size, TextStyle, Typeface};

use super::margins::Margins;
use super::presentation::Presentation;
use super::scene::Scheme;
use super::styles::{LEVELS, Levels, ParagraphStyle, RunStyle, kind, numbering};
use crate::art::Record;

pub const TEXT_HEADER: u16 = 0x0F9F;
pub const NUMBERING: u16 = 0x0FAC;
const WIDE_TEXT: u16 = 0x0FA0;
const FORMATTING: u16 = 0x0FA1;
const NARROW_TEXT: u16 = 0x0FA8;
const SLIDE_NUMBER: u16 = 0x0FD8;
const LINKED_RANGE: u16 = 0x0FDF;
const ACTION: u16 = 0x0FF2;
const TODAY: u16 = 0x0FF7;
const DATE: u16 = 0x0FF8;
const HEADER: u16 = 0x0FF9;
const FOOTER: u16 = 0x0FFA;
const FORMATTED_TODAY: u16 = 0x1015;
const PARAGRAPH_END: u16 = 0x0D;

#[derive(Clone, Copy)]
pub struct Text<'a> {
    records: Record<'a>,
    /// What PowerPoint 2000 added, which is stored apart.
    pub numbering: &'a [u8],
}

/// What a text inherits, and what it is seen against.
pub struct TextFrame<'s> {
    pub presentation: &'s Presentation<'s>,
    pub levels: Levels,
    pub role: Role,
    pub margins: &'s Margins,
    pub scheme: &'s Scheme,
    pub frame: Frame,
    pub site: Site<'s>,
}

/// Stretches of a text in rising order, each with a value.
struct Stretches<T>(Vec<(Range<usize>, T)>);

impl<T: Copy> Stretches<T> {
    /// Each is stored as its length and then its value, up to and including the end of the text.
    fn read(bytes: &mut Bytes, length: usize, value: impl Fn(&mut Bytes) -> Option<T>) -> Self {
        let (mut all, mut start) = (Vec::new(), 0);
        while start <= length
            && let Some((count, value)) = bytes.u32().and_then(|count| Some((count as usize, value(bytes)?)))
        {
            all.push((start..start + count, value));
            start += count;
        }
        Self(all)
    }

    /// The value at `position`, and the position at which that changes.
    fn at(&self, position: usize) -> (Option<T>, usize) {
        match self.0[self.0.partition_point(|(range, _)| range.end <= position)..].first() {
            Some((range, value)) if range.contains(&position) => (Some(*value), range.end),
            Some((range, _)) if range.start > position => (None, range.start),
            _ => (None, usize::MAX),
        }
    }
}

struct Content<'s> {
    units: Vec<u16>,
    runs: Stretches<RunStyle>,
    links: Stretches<&'s str>,
    fields: Stretches<&'s str>,
}

impl<'a> Text<'a> {
    pub fn new(records: Record<'a>) -> Self {
        Self { records, numbering: &[] }
    }

    pub fn kind(self) -> usize {
        let stored = self.records.child(TEXT_HEADER).and_then(|header| header.fields().u32());
        stored.map(|stored| stored as usize).filter(|stored| *stored < kind::COUNT).unwrap_or(kind::OTHER)
    }

    fn characters(self) -> Option<Record<'a>> {
        self.records.children().find(|record| matches!(record.kind, WIDE_TEXT | NARROW_TEXT))
    }

    pub fn is_empty(self) -> bool {
        self.characters().is_none_or(|characters| characters.body.is_empty())
    }

    fn units(self) -> Vec<u16> {
        match self.characters().unwrap_or_default() {
            Record { kind: WIDE_TEXT, body, .. } => {
                body.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()
            }
            Record { body, .. } => body.iter().copied().map(u16::from).collect(),
        }
    }

    pub fn is_bare_number(self) -> bool {
        self.records.child(SLIDE_NUMBER).is_some() && String::from_utf16_lossy(&self.units()).trim().len() == 1
    }

    pub fn write(self, frame: &TextFrame, flow: &mut Flow) -> Result {
        // A master's text is written for every slide.
        frame.presentation.file.job.expand((self.records.body.len() + self.numbering.len()) as u64)?;
        let (units, mut formatting) = (self.units(), self.records.child(FORMATTING).unwrap_or_default().fields());
        let paragraph =
            |bytes: &mut Bytes| Some((usize::from(bytes.u16()?).min(LEVELS - 1), ParagraphStyle::read(bytes)?));
        let paragraphs = Stretches::read(&mut formatting, units.len(), paragraph);
        let runs = Stretches::read(&mut formatting, units.len(), RunStyle::read);
        let content =
            Content { units, runs, links: self.links(frame.presentation), fields: self.fields(frame.margins) };
        let mut stored = Bytes(self.numbering);
        let numberings: Vec<_> = std::iter::from_fn(|| numbering(&mut stored)).collect();
        let (mut start, mut entry, mut body) = (0, 0, Body { frame: frame.frame, paragraphs: Vec::new() });
        for length in content.units.split(|unit| *unit == PARAGRAPH_END).map(<[u16]>::len) {
            let (depth, own) = paragraphs.at(start).0.unwrap_or_default();
            let (style, inherited) = (own.over(frame.levels[depth].0), frame.levels[depth].1);
            let runs = content.runs(start..start + length, inherited, frame)?;
            let points =
                content.runs.at(start).0.unwrap_or_default().over(inherited).points.map_or(USUAL_POINTS, f32::from);
            // A run has only the last four bits of its entry's number, and the numbers mostly rise.
            let low_bits = content.runs.at(start).0.map_or(0, |run| run.numbering);
            let next = entry + (low_bits.wrapping_sub(entry) & 0xF);
            entry = if next < numberings.len() { next } else { low_bits };
            let bullet = bullet(style, numberings.get(entry).copied().unwrap_or(Bullet::None), frame.presentation);
            body.paragraphs.push(Paragraph { format: style.format(points), bullet, depth, runs });
            start += length + 1;
        }
        body.write(frame.role, &frame.site, flow)
    }

    fn links<'s>(self, presentation: &'s Presentation) -> Stretches<&'s str> {
        let link = |(action, range): (Record, Record)| {
            let mut range = Some(range).filter(|range| action.kind == ACTION && range.kind == LINKED_RANGE)?.fields();
            let target = presentation.links.get(&action.children().next()?.fields().skip(4)?.u32()?)?;
            Some((range.u32()? as usize..range.u32()? as usize, target.as_str()))
        };
        let mut links: Vec<_> = self.records.children().zip(self.records.children().skip(1)).filter_map(link).collect();
        links.sort_by_key(|(range, _)| range.end);
        Stretches(links)
    }

    /// Each field is an asterisk in the text. The date of the day is not stored.
    fn fields(self, values: &Margins) -> Stretches<&str> {
        let field = |record: Record| {
            let value = match record.kind {
                SLIDE_NUMBER => &values.number,
                DATE => &values.date,
                HEADER => &values.header,
                FOOTER => &values.footer,
                TODAY | FORMATTED_TODAY => "",
                _ => return None,
            };
            record.fields().u32().map(|position| (position as usize..position as usize + 1, value))
        };
        let mut fields: Vec<_> = self.records.children().filter_map(field).collect();
        fields.sort_by_key(|(range, _)| range.end);
        Stretches(fields)
    }
}

impl<'s> Content<'s> {
    fn runs(&self, mut text: Range<usize>, inherited: RunStyle, frame: &TextFrame) -> Result<Vec<Run<'s>>> {
        let mut runs = Vec::new();
        let font = |number| frame.presentation.font(number);
        while !text.is_empty() {
            let ((own, run_end), (link, link_end)) = (self.runs.at(text.start), self.links.at(text.start));
            let (field, field_end) = self.fields.at(text.start);
            let run = own.unwrap_or_default().over(inherited);
            let end = text.end.min(run_end).min(link_end).min(field_end);
            frame.presentation.file.job.expand(field.map_or(0, str::len) as u64)?;
            let stored = field.map_or_else(|| String::from_utf16_lossy(&self.units[text.start..end]), str::to_owned);
            let style = TextStyle {
                typeface: Typeface::with_symbols(font(run.font), font(run.symbol_font).and_then(Typeface::symbol_font)),
                bold: run.is_bold,
                italic: run.is_italic,
                script: run.rise.map(|percent| Script::at(f32::from(percent) / 100.0)),
                size: run.points.filter(|points| *points > 0).map(|points| Size::Points(points.into())),
                // A link has the scheme's colour for links, whatever its own.
                ink: if link.is_some() { None } else { run.ink.map(|ink| frame.scheme.ink(ink)) },
                halo: (run.has_effect == Some(true)).then_some(Paint::Unknown),
                ..TextStyle::default()
            };
            runs.push(Run { text: stored.into(), style, link, ..Run::default() });
            text.start = end;
        }
        Ok(runs)
    }
}

fn bullet(style: ParagraphStyle, numbering: Bullet, presentation: &Presentation) -> Bullet {
    let font = if style.has_bullet_font == Some(false) { None } else { presentation.font(style.bullet_font) };
    match style.bullet.and_then(|unit| char::from_u32(unit.into())) {
        _ if style.has_bullet != Some(true) => Bullet::None,
        _ if numbering != Bullet::None => numbering,
        Some(sign) if !sign.is_control() => Bullet::Sign(sign, font.and_then(Typeface::symbol_font)),
        _ => Bullet::Sign('•', None),
    }
}
