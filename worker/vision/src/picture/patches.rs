//! Cuts, joins and blanks out parts of gray pictures, so that OCR meets only what it is to read.

use std::ops::Range;

use docmoat_protocol::Rect;

use super::{Raster, View};

/// The columns and the rows.
type Patch = [Range<usize>; 2];

const WHITE: u8 = 255;

impl View {
    /// The pixels that show this part of the page.
    pub fn pixels_of(&self, part: Rect) -> Patch {
        let span = |start: f32, length: f32, (from, to): (f64, f64), pixels: u32| {
            let place = |at: f32| ((f64::from(at) - from) / (to - from) * f64::from(pixels)).clamp(0.0, pixels.into());
            place(start).floor() as usize..place(start + length.max(0.0)).ceil() as usize
        };
        [
            span(part.x, part.width, (self.region.x0, self.region.x1), self.width),
            span(part.y, part.height, (self.region.y0, self.region.y1), self.height),
        ]
    }
}

impl Raster {
    /// Fills a patch with its commonest tone, which is that of the paper.
    pub fn erase(&mut self, [columns, rows]: Patch) {
        let mut counts = [0usize; 256];
        let lines = || rows.clone().map(|row| row * self.width + columns.start..row * self.width + columns.end);
        lines().flat_map(|line| &self.samples[line]).for_each(|&tone| counts[usize::from(tone)] += 1);
        let paper = (0..=WHITE).max_by_key(|&tone| counts[usize::from(tone)]).unwrap_or(WHITE);
        lines().for_each(|line| self.samples[line].fill(paper));
    }

    pub fn part(&self, [columns, rows]: Patch) -> Self {
        let lines = rows.clone().flat_map(|row| &self.samples[row * self.width..][columns.clone()]);
        Self { width: columns.len(), height: rows.len(), channels: 1, samples: lines.copied().collect() }
    }

    /// One above another, on white paper with a margin around each.
    pub fn stacked(strips: &[Self]) -> Self {
        let margin = strips.iter().map(|strip| strip.height / 2).max().unwrap_or(0).max(1);
        let width = strips.iter().map(|strip| strip.width).max().unwrap_or(0) + 2 * margin;
        let mut samples = vec![WHITE; margin * width];
        for strip in strips {
            let top = samples.len();
            samples.resize(top + (strip.height + margin) * width, WHITE);
            for (row, line) in strip.samples.chunks(strip.width.max(1)).enumerate() {
                samples[top + row * width + margin..][..line.len()].copy_from_slice(line);
            }
        }
        Self { width, height: samples.len() / width, channels: 1, samples }
    }
}
