//! The numbers that are printed on the pages, where the file gives them.

use docmoat_model::prose::Numerals;
use hayro_syntax::object::{Dict, MaybeRef, Name, Object};
use hayro_syntax::xref::XRef;

use crate::file::objects::{copy, decode_text, resolve};
use crate::file::trees;

/// In characters. Nothing says that the page shows its label, so that has no room for a sentence.
const LONGEST_PREFIX: usize = 16;

pub struct PageLabels<'a> {
    xref: &'a XRef,
    /// The first page of each range, from 0 and rising, and how the range is numbered.
    ranges: Vec<(u32, MaybeRef<Object<'a>>)>,
}

impl<'a> PageLabels<'a> {
    pub fn of(xref: &'a XRef, catalog: &Dict<'a>) -> Self {
        let mut ranges = Vec::new();
        trees::walk(xref, catalog.get("PageLabels").unwrap_or_default(), "Nums", |first, style| {
            ranges.extend(first.into_i32().and_then(|first| first.try_into().ok()).map(|first| (first, style)));
        });
        ranges.sort_by_key(|(first, _)| *first);
        Self { xref, ranges }
    }

    /// Pages count from 1.
    pub fn label(&self, page: u32) -> Option<String> {
        let (first, style) = self.ranges[..self.ranges.partition_point(|(first, _)| *first < page)].last()?;
        let style = resolve(self.xref, copy(style))?.into_dict()?;
        let numerals = match style.get::<Name>("S").as_deref().unwrap_or_default() {
            b"D" => Numerals::Decimal,
            b"r" => Numerals::LowerRoman,
            b"R" => Numerals::UpperRoman,
            b"a" => Numerals::LOWER_LETTERS,
            b"A" => Numerals::UPPER_LETTERS,
            _ => Numerals::None,
        };
        let prefix = style.get::<hayro_syntax::object::String>("P");
        let prefix =
            prefix.map(|prefix| decode_text(&prefix[..prefix.len().min(8 * LONGEST_PREFIX)])).unwrap_or_default();
        let number = numerals.write(style.get::<u32>("St").unwrap_or(1).saturating_add(page - 1 - first));
        (prefix.chars().count() <= LONGEST_PREFIX).then(|| prefix + &number)
    }
}
