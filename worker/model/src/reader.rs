//! What every format offers once a file is open.

use std::ops::RangeInclusive;

use docmoat_protocol::{Damage, Document, Format, Framing, Limitation, LimitationCode, Picture, Timestamp};

use crate::attachments::Outbox;
use crate::job::Decoded;
use crate::sink::Sink;
use crate::stop::Result;

/// What is known of a document before any section is read.
pub struct Overview {
    pub document: Document,
    /// Those that concern it as a whole.
    pub limitations: Vec<Limitation>,
}

impl Overview {
    pub fn new(document: Document) -> Self {
        Self { document, limitations: Vec::new() }
    }

    /// For a file that is one text.
    pub fn of_text(format: Format, text: &Decoded) -> Self {
        Self::new(Document::new(format, 1)).with(LimitationCode::UndecodableBytes, text.has_stray_bytes)
    }

    #[must_use]
    pub fn with(mut self, code: LimitationCode, holds: bool) -> Self {
        if holds {
            self.limitations.push(Limitation { code, detail: 0 });
        }
        self
    }
}

/// Sections count from 1. In each pass they are asked for in rising order, and only those that exist. A pass that counts
/// the figures of earlier sections may come between two of them.
pub trait SectionReader {
    /// Writes the outline of these sections, before any of them is written.
    fn outline(&mut self, _sections: RangeInclusive<u32>, _sink: &mut Sink) -> Result {
        Ok(())
    }

    /// Writes a section's blocks. Damage or a panic fails this section alone.
    fn write(&mut self, number: u32, sink: &mut Sink) -> Result;

    /// Asked only of a format that can be drawn.
    fn draw(&mut self, _number: u32, _framing: &Framing, _sink: &mut Sink) -> Result<Drawing> {
        Err(Damage::Structure.into())
    }

    /// Offers every file that is attached, always in the same order.
    fn hand_over(&mut self, _outbox: &mut Outbox) -> Result {
        Ok(())
    }
}

/// A format that has nothing but sections is a function.
impl<F: FnMut(u32, &mut Sink) -> Result> SectionReader for F {
    fn write(&mut self, number: u32, sink: &mut Sink) -> Result {
        self(number, sink)
    }
}

/// A format that has nothing but attachments is one too.
pub(crate) struct Container<F>(pub F);

impl<F: FnMut(&mut Outbox) -> Result> SectionReader for Container<F> {
    fn write(&mut self, _: u32, _: &mut Sink) -> Result {
        Ok(())
    }

    fn hand_over(&mut self, outbox: &mut Outbox) -> Result {
        self.0(outbox)
    }
}

pub struct Drawing {
    /// The section's own size, in points or pixels.
    pub size: [f32; 2],
    pub picture: Picture,
    pub samples: Vec<u8>,
    pub limitations: Vec<LimitationCode>,
}

/// A date as ISO 8601 writes it, with or without a time and a zone.
pub fn iso_timestamp(text: &str) -> Option<Timestamp> {
    let (date, time) = text.trim().split_once(['T', ' ']).unwrap_or((text.trim(), ""));
    let (clock, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
    let mut date = date.split('-');
    let (year, month, day) = (date.next()?.parse().ok()?, date.next()?.parse().ok()?, date.next()?.parse().ok()?);
    let mut clock = clock.split([':', '.']).map(|field| field.trim().parse().unwrap_or(0));
    let [hour, minute, second] = [(); 3].map(|()| clock.next().unwrap_or(0));
    Some(Timestamp { year, month, day, hour, minute, second, offset_minutes: offset_minutes(zone) })
}

fn offset_minutes(zone: &str) -> Option<i16> {
    if zone == "Z" {
        return Some(0);
    }
    let field = |digits: &str| digits.parse::<u8>().ok().map(i16::from);
    let minutes = field(zone.get(1..3)?)? * 60 + field(zone[3..].trim_start_matches(':')).unwrap_or(0);
    Some(if zone.starts_with('-') { -minutes } else { minutes })
}
