//! The layers that have weights. Each adds its bias and applies its activation while its output is still in the cache.

use std::ops::Range;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp, SimdUnaryOp};
use rten_tensor::NdTensorView;
use rten_vecmath::{Gelu, Softmax};

use super::features::Features;

/// So many pixels are worked on at once. It is a multiple of the rows that a matrix kernel takes.
const BATCH: usize = 96;
/// A depthwise convolution keeps so many vectors of sums in registers, so its channels must come in groups that fill
/// them, on the processor with the widest.
const VECTORS: usize = 3;
pub const CHANNELS_IN_GROUP: usize = VECTORS * 16;

#[derive(Clone, Copy)]
pub enum Activation {
    None,
    Relu,
    Gelu,
    HardSigmoid { slope: f32, offset: f32 },
    Softmax,
}

pub struct Dense {
    pub inputs: usize,
    weights: PackedBMatrix<f32>,
    bias: Vec<f32>,
    activation: Activation,
    kernel: GemmExecutor,
}

/// How a kernel moves over a picture. Each pair is for down and across.
#[derive(Clone, Copy)]
pub struct Window {
    pub size: [usize; 2],
    pub strides: [usize; 2],
    pub padding_before: [usize; 2],
    pub padding_after: [usize; 2],
}

/// Mixes all the channels within a window.
pub struct Convolution {
    pub window: Window,
    /// Takes a window's pixels in reading order.
    pub dense: Dense,
}

/// Mixes each channel with itself alone.
pub struct Depthwise {
    pub window: Window,
    /// For each pixel of the window in reading order, one for each channel.
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Activation {
    fn apply(self, values: &mut [f32], channels: usize) {
        match self {
            Self::None => {}
            Self::Relu => values.iter_mut().for_each(|it| *it = it.max(0.0)),
            Self::Gelu => Gelu {}.map_mut(values),
            Self::HardSigmoid { slope, offset } => {
                values.iter_mut().for_each(|it| *it = (slope * *it + offset).clamp(0.0, 1.0));
            }
            Self::Softmax => values.chunks_mut(channels).for_each(|row| _ = Softmax::new_mut(row).dispatch()),
        }
    }
}

impl Dense {
    /// The `shape` of the weights is that of the inputs and the outputs.
    pub fn new(
        weights: &[f32],
        shape: [usize; 2],
        strides: [usize; 2],
        bias: Vec<f32>,
        activation: Activation,
    ) -> Option<Self> {
        let kernel = GemmExecutor::default();
        let weights = kernel.prepack_b(NdTensorView::from_slice_with_strides(shape, weights, strides).ok()?);
        (bias.len() == shape[1]).then_some(Self { inputs: shape[0], weights, bias, activation, kernel })
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// Appends to `out` what each of `rows` gives.
    pub fn apply(&self, rows: &[f32], out: &mut Vec<f32>) -> Option<()> {
        for batch in rows.chunks(BATCH * self.inputs) {
            let (start, count) = (out.len(), batch.len() / self.inputs);
            (0..count).for_each(|_| out.extend_from_slice(&self.bias));
            let batch = GemmInputA::Unpacked(NdTensorView::try_from_data([count, self.inputs], batch).ok()?);
            let onto_bias = GemmOptions { beta: 1.0, ..GemmOptions::default() };
            self.kernel.gemm(&mut out[start..], batch, GemmInputB::Packed(&self.weights), onto_bias).ok()?;
            self.activation.apply(&mut out[start..], self.outputs());
        }
        Some(())
    }
}

impl Window {
    fn output(&self, input: &Features, channels: usize) -> Option<Features> {
        let length = |axis: usize, side: usize| {
            let padded = self.padding_before[axis] + side + self.padding_after[axis];
            Some(padded.checked_sub(self.size[axis])?.checked_div(self.strides[axis])? + 1)
        };
        Some(Features::empty(length(1, input.width)?, length(0, input.height)?, channels))
    }

    /// For one `place` of the output along `axis`: the steps of the window that lie within the input's `side`, and where
    /// in the input the first of them is.
    fn overlap(&self, axis: usize, place: usize, side: usize) -> (Range<usize>, usize) {
        let (start, padding) = (place * self.strides[axis], self.padding_before[axis]);
        (padding.saturating_sub(start)..self.size[axis].min(side + padding - start), start.saturating_sub(padding))
    }
}

impl Convolution {
    pub fn apply(&self, input: &Features) -> Option<Features> {
        let (Self { window, dense }, channels) = (self, input.channels);
        let mut out = window.output(input, dense.outputs())?;
        if dense.inputs != window.size[0] * window.size[1] * channels {
            return None;
        }
        if window.size == [1, 1] && (out.width, out.height) == (input.width, input.height) {
            return dense.apply(&input.values, &mut out.values).map(|()| out);
        }
        let (count, mut patches) = (out.width * out.height, Vec::new());
        for batch in (0..count).step_by(BATCH) {
            patches.clear();
            patches.resize(BATCH.min(count - batch) * dense.inputs, 0.0);
            for (place, patch) in (batch..).zip(patches.chunks_exact_mut(dense.inputs)) {
                let (rows, top) = window.overlap(0, place / out.width, input.height);
                let (columns, left) = window.overlap(1, place % out.width, input.width);
                let length = columns.len() * channels;
                for (y, row) in (top..).zip(rows) {
                    let pixels = &input.values[(y * input.width + left) * channels..][..length];
                    patch[(row * window.size[1] + columns.start) * channels..][..length].copy_from_slice(pixels);
                }
            }
            dense.apply(&patches, &mut out.values)?;
        }
        Some(out)
    }
}

impl Depthwise {
    pub fn apply(&self, input: &Features) -> Option<Features> {
        Sweep { layer: self, input }.dispatch()
    }
}

/// A depthwise convolution of one picture, compiled for each width of vector that a processor may have.
struct Sweep<'a> {
    layer: &'a Depthwise,
    input: &'a Features,
}

impl SimdOp for Sweep<'_> {
    type Output = Option<Features>;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Option<Features> {
        let (Self { layer: Depthwise { window, weights, bias }, input }, ops) = (self, isa.f32());
        let (channels, length) = (input.channels, ops.len());
        let mut out = window.output(input, channels).filter(|_| channels == bias.len())?;
        let mut taps = Vec::new();
        for y in 0..out.height {
            let (rows, top) = window.overlap(0, y, input.height);
            for x in 0..out.width {
                let (columns, left) = window.overlap(1, x, input.width);
                taps.clear();
                for (y, row) in (top..).zip(rows.clone()) {
                    for (x, column) in (left..).zip(columns.clone()) {
                        let weights = &weights[(row * window.size[1] + column) * channels..][..channels];
                        taps.push((input.pixel(x, y), weights));
                    }
                }
                for start in (0..channels).step_by(VECTORS * length) {
                    let group = start..start + VECTORS * length;
                    let mut sums = ops.load_many::<VECTORS>(&bias[group.clone()]);
                    for (values, weights) in &taps {
                        let values = ops.load_many::<VECTORS>(&values[group.clone()]);
                        let weights = ops.load_many::<VECTORS>(&weights[group.clone()]);
                        for vector in 0..VECTORS {
                            sums[vector] = ops.mul_add(values[vector], weights[vector], sums[vector]);
                        }
                    }
                    for sum in sums {
                        out.values.extend_from_slice(sum.to_array().as_ref());
                    }
                }
            }
        }
        Some(out)
    }
}
