//! A page's samples as gray or RGB, whatever their depth, arrangement and colour model.

use docmoat_model::Result;
use docmoat_protocol::{Damage, Foreign};
use docmoat_vision::picture::{Raster, narrow};
use tiff::ColorType;
use tiff::tags::{SampleFormat, Tag};

use super::{Decoder, stop};

const MOST_TILE_OVERHANG: usize = 1 << 16;

pub fn decode(page: &mut Decoder, has_palette: bool, paper: u8) -> Result<Raster> {
    let [width, height] = <[u32; 2]>::from(page.dimensions().map_err(stop)?).map(|side| side as usize);
    let (color, layout) = (page.colortype().map_err(stop)?, page.image_buffer_layout().map_err(stop)?);
    let (bits, channels) = match color {
        ColorType::Gray(bits @ (1 | 2 | 4 | 8 | 16)) if bits < 16 || !has_palette => (bits, 1),
        ColorType::Multiband { bit_depth: bits @ (8 | 16), num_samples: 2 } if !has_palette => (bits, 2),
        ColorType::RGB(bits @ (8 | 16)) | ColorType::YCbCr(bits @ 8) => (bits, 3),
        ColorType::RGBA(bits @ (8 | 16)) | ColorType::CMYK(bits @ (8 | 16)) => (bits, 4),
        _ => return Err(Foreign::Picture.into()),
    };
    if layout.sample_format != SampleFormat::Uint || layout.planes > channels {
        return Err(Foreign::Picture.into());
    }
    // The library makes room for a tile's whole row.
    if page.chunk_dimensions().0 as usize > width + MOST_TILE_OVERHANG {
        return Err(Damage::Structure.into());
    }
    let mut samples = vec![0; layout.complete_len];
    page.read_image_bytes(&mut samples).map_err(stop)?;
    match bits {
        16 => narrow(&mut samples),
        8 => {}
        _ => samples = unpack(&samples, width, bits.into()),
    }
    let count = width * height;
    if samples.len() != count * channels {
        return Err(Damage::Structure.into());
    }
    if layout.planes > 1 {
        samples = (0..samples.len()).map(|index| samples[index % channels * count + index / channels]).collect();
    }
    let raster = Raster { width, height, channels, samples };
    Ok(match color {
        _ if has_palette => look_up(&raster, &page.get_tag_u16_vec(Tag::ColorMap).map_err(stop)?)?,
        ColorType::Gray(..8) => raster.map(|[level]| [level * (255 / ((1 << bits) - 1))]),
        ColorType::YCbCr(_) => raster.map(from_ycbcr),
        ColorType::CMYK(_) => {
            raster.map(|[c, m, y, k]| [c, m, y].map(|ink| (u16::from(!ink) * u16::from(!k) / 255) as u8))
        }
        _ => Raster::flatten(width, height, channels, raster.samples, paper),
    })
}

/// Gives each sample a byte. Every row starts on a byte of its own.
fn unpack(packed: &[u8], width: usize, bits: usize) -> Vec<u8> {
    let sample = |row: &[u8], x: usize| row[x * bits / 8] << (x * bits % 8) >> (8 - bits);
    packed.chunks_exact((width * bits).div_ceil(8)).flat_map(|row| (0..width).map(|x| sample(row, x))).collect()
}

/// The map holds all the reds, then the greens, then the blues. They should have 16 bits, but old writers gave 8.
fn look_up(indices: &Raster, map: &[u16]) -> Result<Raster> {
    let (count, shift) = (map.len() / 3, if map.iter().all(|&level| level < 256) { 0 } else { 8 });
    if indices.samples.iter().any(|&index| usize::from(index) >= count) {
        return Err(Damage::Structure.into());
    }
    let color = |&index: &u8| [0, 1, 2].map(|channel| (map[channel * count + usize::from(index)] >> shift) as u8);
    Ok(Raster { channels: 3, samples: indices.samples.iter().flat_map(color).collect(), ..*indices })
}

fn from_ycbcr([luma, blue, red]: [u8; 3]) -> [u8; 3] {
    let (luma, blue, red) = (f32::from(luma) + 0.5, f32::from(blue) - 128.0, f32::from(red) - 128.0);
    [luma + 1.402 * red, luma - 0.344 * blue - 0.714 * red, luma + 1.772 * blue].map(|level| level as u8)
}
