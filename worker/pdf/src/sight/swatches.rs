//! The colours of pictures that are stored as plain bytes of grey, RGB or a palette. Others are left to proofs.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use docmoat_layout::page::{Bounds, Color};
use docmoat_model::Job;
use hayro_syntax::Filter;
use hayro_syntax::object::{Name, ObjRef, Object, Stream};
use hayro_syntax::xref::XRef;
use rustc_hash::FxHashMap;

use super::ground::Tones;
use crate::canvas::Picture;
use crate::file::objects::identity;
use crate::file::stream;

/// How many bytes one page may decode and search.
const BYTES_PER_PAGE: usize = 48 << 20;
/// Pages often share a background, so this many are kept.
const MOST_KEPT_BYTES: usize = 16 << 20;
/// What a picture costs besides its samples.
const OVERHEAD: usize = 4096;
/// Where an ICC profile names its device.
const PROFILE_MODEL: Range<usize> = 52..56;

pub struct Swatches<'a> {
    xref: &'a XRef,
    job: &'a Job<'a>,
    known: FxHashMap<ObjRef, Option<Swatch<'a>>>,
    /// Whether each profile is sRGB.
    profiles: FxHashMap<usize, bool>,
    kept_bytes: usize,
    bytes_left: usize,
}

struct Swatch<'a> {
    stream: Stream<'a>,
    size: [usize; 2],
    channels: usize,
    /// The colour of each sample if there is one channel, and their range.
    palette: Vec<Color>,
    tones: Option<Tones>,
    samples: OnceCell<Option<Cow<'a, [u8]>>>,
}

impl<'a> Swatches<'a> {
    pub fn new(xref: &'a XRef, job: &'a Job<'a>) -> Self {
        let (known, profiles) = Default::default();
        Self { xref, job, known, profiles, kept_bytes: 0, bytes_left: 0 }
    }

    pub(super) fn begin_page(&mut self) {
        if self.kept_bytes > MOST_KEPT_BYTES {
            *self = Self::new(self.xref, self.job);
        }
        self.bytes_left = BYTES_PER_PAGE;
    }

    /// All that a picture can show, without decoding it.
    pub(super) fn palette(&mut self, picture: &Picture) -> Option<Tones> {
        if !self.known.contains_key(&picture.reference) {
            self.bytes_left = self.bytes_left.checked_sub(OVERHEAD)?;
            self.kept_bytes += OVERHEAD;
            let swatch = self.open(picture.reference);
            self.known.insert(picture.reference, swatch);
        }
        self.known[&picture.reference].as_ref()?.tones
    }

    /// What a picture shows within `place`.
    pub(super) fn within(&mut self, picture: &Picture, place: Bounds) -> Option<Tones> {
        self.palette(picture);
        let swatch @ Swatch { size: [width, height], channels, .. } = self.known.get(&picture.reference)?.as_ref()?;
        let length = width.checked_mul(*height)?.checked_mul(*channels)?;
        if swatch.samples.get().is_none() {
            self.bytes_left = self.bytes_left.checked_sub(length)?;
            self.kept_bytes += length;
        }
        let samples = swatch.samples.get_or_init(|| start_of(&swatch.stream, length, self.job)).as_ref()?;
        let shares = picture.shares(place);
        // Viewers blend each sample into its neighbours.
        let span = |(from, to): (f32, f32), count: usize| {
            let index = |share: f32, shift: f32| ((share * count as f32 + shift) as usize).min(count - 1);
            index(from, -0.5)..index(to, 0.5) + 1
        };
        let (columns, rows) = (span(shares.span(0), *width), span(shares.span(1), *height));
        self.bytes_left = self.bytes_left.checked_sub(columns.len() * rows.len() * channels)?;
        let rows = rows.map(|row| &samples[(row * width + columns.start) * channels..][..columns.len() * channels]);
        if *channels == 3 {
            return range(rows.flat_map(|row| row.as_chunks().0).copied());
        }
        let mut is_used = [false; 256];
        rows.flatten().for_each(|sample| is_used[usize::from(*sample)] = true);
        let (listed, unlisted) = is_used.split_at(swatch.palette.len());
        let used = swatch.palette.iter().zip(listed).filter_map(|(color, is_used)| is_used.then_some(*color));
        range(used).filter(|_| !unlisted.contains(&true))
    }

    fn open(&mut self, reference: ObjRef) -> Option<Swatch<'a>> {
        let stream = self.xref.get::<Stream>(reference.into())?;
        let dict = stream.dict();
        let (size, space) = ([dict.get("Width")?, dict.get("Height")?], dict.get::<Object>("ColorSpace")?);
        let (channels, palette, most) = match self.channels(&space) {
            Some(1) => (1, (0..=u8::MAX).map(|grey| [grey; 3]).collect(), 1.0),
            Some(channels) => (channels, Vec::new(), 1.0),
            None => (1, self.listed_colors(space)?, 255.0),
        };
        let is_plain = dict.get("BitsPerComponent") == Some(8)
            && !size.contains(&0)
            && dict.get::<Vec<f32>>("Decode").is_none_or(|ranges| ranges == [0.0, most].repeat(channels));
        let tones = range(palette.iter().copied());
        is_plain.then(|| Swatch { stream, size, channels, palette, tones, samples: OnceCell::new() })
    }

    /// Of a colour space whose values are shown as they are.
    fn channels(&mut self, space: &Object<'a>) -> Option<usize> {
        match space {
            Object::Name(name) if **name == *b"DeviceGray" => Some(1),
            Object::Name(name) if **name == *b"DeviceRGB" => Some(3),
            Object::Array(parts) => {
                let mut parts = parts.flex_iter();
                parts.next::<Name>().filter(|family| **family == *b"ICCBased")?;
                let profile = parts.next::<Stream>().filter(|profile| profile.dict().get("N") == Some(3))?;
                let is_srgb = self.profiles.entry(identity(profile.dict())).or_insert_with(|| {
                    start_of(&profile, PROFILE_MODEL.end, self.job).is_some_and(|it| it[PROFILE_MODEL] == *b"sRGB")
                });
                is_srgb.then_some(3)
            }
            _ => None,
        }
    }

    fn listed_colors(&mut self, space: Object<'a>) -> Option<Vec<Color>> {
        let mut parts = space.into_array()?.flex_iter();
        parts.next::<Name>().filter(|family| **family == *b"Indexed")?;
        let channels = self.channels(&parts.next::<Object>()?)?;
        let length = (usize::from(parts.next::<u8>()?) + 1) * channels;
        let table = match parts.next::<Object>()? {
            Object::String(table) => table.to_vec().into(),
            table => start_of(&table.into_stream()?, length, self.job)?,
        };
        Some(table.get(..length)?.chunks(channels).map(|color| [0, 1, 2].map(|at| color[at % channels])).collect())
    }
}

/// At least `length` bytes of a stream, if they can be had without decoding the rest.
fn start_of<'a>(stream: &Stream<'a>, length: usize, job: &Job) -> Option<Cow<'a, [u8]>> {
    if !matches!(stream.filters()[..], [] | [Filter::FlateDecode]) || stream.dict().contains_key("DecodeParms") {
        return None;
    }
    let decoded = job.peek(|| stream::decode_start(stream, length, job)).ok()?;
    (decoded.is_whole && decoded.bytes.len() >= length).then_some(decoded.bytes)
}

fn range(colors: impl Iterator<Item = Color>) -> Option<Tones> {
    colors.map(Tones::of).reduce(Tones::union)
}
