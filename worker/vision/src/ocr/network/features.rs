//! A picture of many channels, and what is done to one without any weights.

/// Each pixel's channels lie together, so a convolution over them is a product of matrices with no copying.
#[derive(Clone, Default)]
pub struct Features {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    pub values: Vec<f32>,
}

impl Features {
    /// With room for its values, and none yet.
    pub(super) fn empty(width: usize, height: usize, channels: usize) -> Self {
        Self { width, height, channels, values: Vec::with_capacity(width * height * channels) }
    }

    pub(super) fn pixel(&self, x: usize, y: usize) -> &[f32] {
        &self.values[(y * self.width + x) * self.channels..][..self.channels]
    }

    pub(super) fn into_planes(self) -> Vec<f32> {
        /// So many pixels stay in the cache while each of their channels is taken.
        const BATCH: usize = 64;
        let (count, mut planes) = (self.width * self.height, vec![0.0; self.values.len()]);
        for (batch, pixels) in self.values.chunks(BATCH * self.channels).enumerate() {
            for (channel, plane) in planes.chunks_mut(count).enumerate() {
                let values = pixels.chunks_exact(self.channels).map(|pixel| pixel[channel]);
                plane[batch * BATCH..].iter_mut().zip(values).for_each(|(to, from)| *to = from);
            }
        }
        planes
    }

    /// `other` is as large as this, or one pixel.
    pub(super) fn combine(mut self, other: &Self, operation: impl Fn(f32, f32) -> f32) -> Option<Self> {
        if other.channels != self.channels || ![self.values.len(), self.channels].contains(&other.values.len()) {
            return None;
        }
        for part in self.values.chunks_exact_mut(other.values.len()) {
            part.iter_mut().zip(&other.values).for_each(|(value, other)| *value = operation(*value, *other));
        }
        Some(self)
    }

    pub(super) fn mean(&self) -> Self {
        let mut sums = vec![0.0; self.channels];
        for pixel in self.values.chunks_exact(self.channels) {
            sums.iter_mut().zip(pixel).for_each(|(sum, value)| *sum += value);
        }
        sums.iter_mut().for_each(|sum| *sum /= (self.width * self.height) as f32);
        Self { width: 1, height: 1, channels: self.channels, values: sums }
    }

    pub(super) fn mean_of_column_pairs(&self) -> Self {
        let (mut means, share) = (Self::empty(self.width / 2, 1, self.channels), 0.5 / self.height as f32);
        means.values.resize(means.width * self.channels, 0.0);
        for (pair, mean) in means.values.chunks_exact_mut(self.channels).enumerate() {
            for pixel in (0..self.height).flat_map(|y| [self.pixel(2 * pair, y), self.pixel(2 * pair + 1, y)]) {
                mean.iter_mut().zip(pixel).for_each(|(mean, value)| *mean += share * value);
            }
        }
        means
    }

    /// The greatest of each pixel and the three to its right and below.
    pub(super) fn greatest_of_four(mut self) -> Self {
        let greater = |values: &mut [f32], others: &[f32]| {
            values.iter_mut().zip(others).for_each(|(it, &other)| *it = if other > *it { other } else { *it });
        };
        let (row_length, mut shifted) = (self.width * self.channels, Vec::new());
        for start in (0..self.values.len()).step_by(row_length) {
            let (row, below) = self.values[start..].split_at_mut(row_length);
            greater(row, below);
            row[self.channels..].clone_into(&mut shifted);
            greater(row, &shifted);
        }
        self
    }

    /// Each pixel becomes a square of this side.
    pub(super) fn enlarged(&self, side: usize) -> Self {
        let mut large = Self::empty(self.width * side, self.height * side, self.channels);
        for y in 0..large.height {
            (0..large.width).for_each(|x| large.values.extend_from_slice(self.pixel(x / side, y / side)));
        }
        large
    }

    /// The channels of all `parts`, which are of one size.
    pub(super) fn join(parts: &[&Self]) -> Option<Self> {
        let (width, height) = (parts.first()?.width, parts.first()?.height);
        if parts.iter().any(|part| (part.width, part.height) != (width, height)) {
            return None;
        }
        let mut whole = Self::empty(width, height, parts.iter().map(|part| part.channels).sum());
        for place in 0..width * height {
            parts.iter().for_each(|part| whole.values.extend_from_slice(part.pixel(place, 0)));
        }
        Some(whole)
    }
}
