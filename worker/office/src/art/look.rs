//! How a shape is drawn: its outline, fill and stroke, and the frame of its text.

use std::rc::Rc;

use docmoat_model::Artwork;
use docmoat_model::container::Bytes;
use docmoat_model::geometry::{Bounds, Matrix};
use docmoat_model::scene::{Fill, Frame, Layer, Outline, Picture, PictureFill, Rgba, placement};
use docmoat_model::style::{Rgb, look_alike};
use rustc_hash::FxHashMap;

use super::shape::{IDENTITY, PROPERTY_TABLES, properties};
use super::{Record, artwork};
use crate::drawing::{EMU_IN_POINT, USUAL_INSETS, adjusted, unturned};

const ROTATION: u16 = 0x004;
/// Left, and after it top, right and bottom.
const INSETS: u16 = 0x081;
const WRAP: u16 = 0x085;
const ANCHOR: u16 = 0x087;
const TEXT_FLOW: u16 = 0x088;
/// Top, and after it bottom, left and right.
const CROP: u16 = 0x100;
const PICTURE: u16 = 0x104;
const TRANSPARENT_COLOUR: u16 = 0x107;
const CONTRAST: u16 = 0x108;
const BRIGHTNESS: u16 = 0x109;
const VERTICES: u16 = 0x145;
const FILL_KIND: u16 = 0x180;
const FILL_COLOUR: u16 = 0x181;
const FILL_OPACITY: u16 = 0x182;
const BACK_COLOUR: u16 = 0x183;
const BACK_OPACITY: u16 = 0x184;
const FILL_PICTURE: u16 = 0x186;
const SHADES: u16 = 0x197;
const FILL_FLAGS: u16 = 0x1BF;
const LINE_COLOUR: u16 = 0x1C0;
const LINE_WIDTH: u16 = 0x1CB;
const LINE_FLAGS: u16 = 0x1FF;
/// Properties beyond these say nothing of how a shape is drawn.
const LAST_PROPERTY: u16 = LINE_FLAGS;
const MOST_SHADES: usize = 16;
const ONE: f32 = 65_536.0;

/// What a file's numbers for colours and pictures stand for.
pub trait Inks<'a> {
    fn indexed(&self, index: u8) -> Option<Rgb>;
    /// Pictures are counted from 1.
    fn picture(&self, number: u32) -> Option<Picture<'a>>;
    /// The same picture as it is stored.
    fn file(&self, number: u32) -> Option<Vec<u8>>;
    fn background(&self) -> Fill<'a>;
}

#[derive(Clone, Default)]
pub struct Look {
    kind: u16,
    flips: [bool; 2],
    values: FxHashMap<u16, u32>,
    /// The colours of a gradient that has more than two.
    shades: Vec<u32>,
}

impl Look {
    pub fn of(shape: Record) -> Self {
        let mut look = Self::default();
        shape.children().for_each(|record| look.take(record));
        look
    }

    /// For RTF, which spells the properties out.
    pub fn spelled(kind: u16, flips: [bool; 2], values: impl Iterator<Item = (u16, u32)>) -> Self {
        Self { kind, flips, values: values.collect(), shades: Vec::new() }
    }

    /// Word fills a shape with white unless it says otherwise.
    #[must_use]
    pub fn in_word(mut self) -> Self {
        self.values.entry(FILL_COLOUR).or_insert(0xFF_FFFF);
        self
    }

    /// Takes one of a shape's records.
    pub fn take(&mut self, record: Record) {
        if record.kind == IDENTITY {
            let flags = record.fields().skip(4).and_then(Bytes::u32).unwrap_or(0);
            *self = Self { kind: record.instance, flips: [flags & 0x40 != 0, flags & 0x80 != 0], ..Self::default() };
        } else if PROPERTY_TABLES.contains(&record.kind) {
            for (id, value, data) in properties(record).filter(|property| property.0 <= LAST_PROPERTY) {
                // Later tables add further flags to a set.
                *self.values.entry(id).or_default() |= value;
                if id == SHADES {
                    let stops = data.get(6..).unwrap_or_default().chunks(8).take(MOST_SHADES);
                    self.shades = stops.filter_map(|stop| Bytes(stop).u32()).collect();
                }
            }
        }
    }

    /// Takes what it does not say itself from the shape on its master.
    pub fn inherit(&mut self, master: &Self) {
        for (&id, &value) in &master.values {
            let own = self.values.entry(id).or_insert(value);
            if matches!(id, FILL_FLAGS | LINE_FLAGS) {
                let stated = *own >> 16;
                *own = *own & (stated | stated << 16) | value & !(stated | stated << 16);
            }
        }
    }

    fn get(&self, id: u16) -> Option<u32> {
        self.values.get(&id).copied()
    }

    fn fixed(&self, id: u16) -> Option<f32> {
        Some(self.get(id)?.cast_signed() as f32 / ONE)
    }

    /// The upper half of a set of flags says which of the lower half count.
    fn flag(&self, id: u16, bit: u32) -> Option<bool> {
        self.get(id).filter(|flags| flags & bit << 16 != 0).map(|flags| flags & bit != 0)
    }

    pub fn placement(&self, anchor: Bounds) -> Matrix {
        let degrees = self.fixed(ROTATION).unwrap_or(0.0);
        // The turn comes before the flip here, so one flip reverses it.
        let turn = if self.flips[0] == self.flips[1] { degrees } else { -degrees };
        placement(unturned(anchor, degrees), turn, self.flips)
    }

    pub fn frame(&self) -> Frame {
        let inset = |side: u16| self.get(INSETS + side).map(|emu| emu.cast_signed() as f32 / EMU_IN_POINT);
        Frame {
            insets: [0, 1, 2, 3].map(|side| inset(side).unwrap_or(USUAL_INSETS[usize::from(side)])),
            wraps: self.get(WRAP) != Some(2),
            anchor: match self.get(ANCHOR) {
                Some(1 | 4) => 0.5,
                Some(2 | 5 | 7 | 9) => 1.0,
                _ => 0.0,
            },
            quarters: match self.get(TEXT_FLOW) {
                Some(1 | 3 | 5) => 1,
                Some(2) => 3,
                _ => 0,
            },
            ..Frame::default()
        }
    }

    /// Its fill, then its picture and its stroke.
    pub fn layers<'a>(&self, placement: Option<Matrix>, inks: &impl Inks<'a>) -> Vec<Layer<'a>> {
        let Some(placement) = placement else { return Vec::new() };
        let outline = match self.kind {
            _ if self.get(VERTICES).is_some() => Outline::Hollow,
            1 | 2 | 21 | 61 | 62 | 65 | 75 | 84 | 109 | 116 | 176 | 189..=202 => Outline::Box,
            3 | 63 | 96 | 120 => Outline::Ellipse,
            4 | 5 | 7..=13 | 15 | 16 | 22 | 56 | 58..=60 | 66..=72 | 106 | 110..=115 => Outline::Unknown,
            _ => Outline::Hollow,
        };
        let is_line = matches!(self.kind, 20 | 32..=40);
        let picture = self.get(PICTURE).map(|number| self.picture(number, inks).map_or(Fill::Unknown, Fill::Picture));
        let fills = (!is_line).then(|| self.fill(inks)).into_iter().chain(picture);
        let mut layers: Vec<_> = fills.map(|fill| Layer { outline: outline.clone(), placement, fill }).collect();
        let is_straight = matches!(self.kind, 20 | 32);
        if self.flag(LINE_FLAGS, 0x8) != Some(false)
            && (is_straight || matches!(outline, Outline::Box))
            && let Some((width, colour)) =
                self.get(LINE_WIDTH).zip(self.colour(self.get(LINE_COLOUR).unwrap_or(0), inks))
        {
            layers.extend(Layer::stroke(
                placement,
                is_straight,
                width as f32 / EMU_IN_POINT,
                Fill::Solid(Rgba::opaque(colour)),
            ));
        }
        layers
    }

    pub fn fill<'a>(&self, inks: &impl Inks<'a>) -> Fill<'a> {
        const WHITE: u32 = 0xFF_FFFF;
        let colour = |id, opacity| {
            Some(Rgba::new(self.colour(self.get(id).unwrap_or(WHITE), inks)?, self.fixed(opacity).unwrap_or(1.0)))
        };
        let (front, back) = (colour(FILL_COLOUR, FILL_OPACITY), colour(BACK_COLOUR, BACK_OPACITY));
        let picture = |lay: fn(Picture<'a>) -> PictureFill<'a>| {
            Some(
                Fill::Picture(lay(inks.picture(self.get(FILL_PICTURE)?)?))
                    .faded(self.fixed(FILL_OPACITY).unwrap_or(1.0)),
            )
        };
        let known = match (self.flag(FILL_FLAGS, 0x10), self.get(FILL_KIND).unwrap_or(0)) {
            (Some(false), _) => Some(Fill::Clear),
            (None, _) if self.get(PICTURE).is_some() => Some(Fill::Clear),
            // Programs differ on a shape that says nothing of its fill.
            (None, 0) if self.get(FILL_COLOUR).is_none() => None,
            (_, 0) => front.map(Fill::Solid),
            (_, 1) => front.zip(back).map(|(front, back)| Fill::pattern(front, back, 0.5)),
            (_, 2) => picture(PictureFill::tiled),
            (_, 3) => picture(PictureFill::stretched),
            (_, 9) => Some(inks.background()),
            _ => {
                let shades =
                    self.shades.iter().map(|shade| Some(Rgba { colour: self.colour(*shade, inks)?, ..front? }));
                [front, back]
                    .into_iter()
                    .chain(shades)
                    .collect::<Option<Vec<_>>>()
                    .map(|colours| Fill::any_of(&colours))
            }
        };
        known.unwrap_or(Fill::Unknown)
    }

    /// The picture that the shape is, or is filled with.
    pub fn artwork<'a>(&self, inks: &impl Inks<'a>) -> Artwork {
        let number = [PICTURE, FILL_PICTURE].into_iter().find_map(|id| self.get(id).filter(|number| *number > 0));
        artwork(number.and_then(|number| inks.file(number)), self.crop())
    }

    pub fn crop(&self) -> Bounds {
        let [top, bottom, left, right] = [0, 1, 2, 3].map(|side| self.fixed(CROP + side).unwrap_or(0.0));
        Bounds { left, top, right: 1.0 - right, bottom: 1.0 - bottom }
    }

    fn picture<'a>(&self, number: u32, inks: &impl Inks<'a>) -> Option<PictureFill<'a>> {
        let clear = self.get(TRANSPARENT_COLOUR).and_then(|colour| self.colour(colour, inks));
        let (slope, brightness) = (self.fixed(CONTRAST).unwrap_or(1.0), self.fixed(BRIGHTNESS).unwrap_or(0.0) * 2.0);
        let contrast = if slope > 1.0 { 1.0 - 1.0 / slope } else { slope - 1.0 };
        let recolour = move |own: Rgba| match clear {
            Some(clear) if look_alike(clear, own.colour) => Rgba::CLEAR,
            _ => adjusted(own, brightness, contrast),
        };
        let crop = self.crop();
        Some(PictureFill { crop, recolour: Some(Rc::new(recolour)), ..PictureFill::stretched(inks.picture(number)?) })
    }

    /// Red, green and blue, then flags that may make them an index, or a darker or lighter form of the fill's colour.
    fn colour<'a>(&self, value: u32, inks: &impl Inks<'a>) -> Option<Rgb> {
        let plain = |value: u32| match value.to_le_bytes() {
            [channels @ .., 0..0x08] => Some(Rgb(channels)),
            [index, _, _, 0x08] => inks.indexed(index),
            _ => None,
        };
        let [0xF0, change, amount, 0x10] = value.to_le_bytes() else { return plain(value) };
        let towards = if change & 0xF == 1 { Rgb::BLACK } else { Rgb::WHITE };
        Some(towards.mixed(plain(self.get(FILL_COLOUR).unwrap_or(0xFF_FFFF))?, f32::from(amount) / 255.0))
    }
}

/// The file of the picture that an entry of the store holds, or points to in the `delayed` stream.
pub fn blip<'a>(entry: Record<'a>, delayed: &'a [u8]) -> Option<&'a [u8]> {
    const ID_BYTES: usize = 16;
    let mut fields = entry.fields();
    let (offset, name_bytes) = (fields.skip(28)?.u32()?, fields.skip(1)?.u8()?);
    let own =
        Record::take(fields.skip(2 + usize::from(name_bytes))?).or_else(|| Record::at(delayed, offset as usize))?;
    own.body.get(ID_BYTES * (1 + usize::from(own.instance & 1)) + 1..)
}
