//! HEIC. The library's own way in asks the host how many threads to use, so its parts are put together here.

use docmoat_model::{Job, Result, Sink, Stop};
use docmoat_protocol::{Damage, Foreign, LimitationCode};
use docmoat_vision::picture::{Orientation, Raster};
use heifer::color::{ColorParams, frame_to_rgba_as};
use heifer::heifer_hevc_dec::decoder::{DecodeOptions, decode_picture};
use heifer::heifer_isobmff::boxes::{ColorInfo, Property};
use heifer::heifer_isobmff::{HeifFile, ItemId};

use super::{Dimensions, Photo, check_size};

const ALPHA_PLANES: [&str; 2] = ["urn:mpeg:hevc:2015:auxid:1", "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha"];
/// The library compares each item with every reference. A photo of 200 million pixels has under 1,000 tiles.
const MOST_ITEMS: usize = 4_096;

pub struct Heic<'a> {
    file: HeifFile<'a>,
    coded_size: [u32; 2],
    /// The top left of the part that is shown.
    corner: [u32; 2],
    dimensions: Dimensions,
}

fn damaged<E>(_: E) -> Stop {
    Damage::Structure.into()
}

impl<'a> Heic<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let file = HeifFile::parse(bytes).map_err(|_| Damage::Container)?;
        if file.items.len().max(file.references.len()) > MOST_ITEMS {
            return Err(Damage::Container.into());
        }
        let primary = file.primary_id;
        let first_tile = file.referenced_items(primary, b"dimg").first().copied().unwrap_or(primary);
        let kind = |id: ItemId| file.item(id).map(|item| item.item_type.0).map_err(damaged);
        match (&kind(primary)?, &kind(first_tile)?) {
            (b"hvc1" | b"grid", b"hvc1") => {}
            (_, b"av01") => return Err(Foreign::Avif.into()),
            _ => return Err(Foreign::Picture.into()),
        }
        let coded_size: [u32; 2] = file.image_size(primary).map_err(damaged)?.ok_or(Damage::MissingPart)?.into();
        let (mut corner, mut dimensions) =
            ([0; 2], Dimensions { size: coded_size, orientation: Orientation::default() });
        for property in file.item_properties(primary).map_err(damaged)? {
            let turned = &mut dimensions.orientation;
            match *property {
                Property::CleanAperture { width, height, horiz_offset, vert_offset } => {
                    (corner[0], dimensions.size[0]) = aperture(coded_size[0], width, horiz_offset);
                    (corner[1], dimensions.size[1]) = aperture(coded_size[1], height, vert_offset);
                }
                Property::Rotation(quarters) => (0..quarters).for_each(|_| {
                    let Orientation { is_transposed, flips_x, flips_y } = *turned;
                    *turned = Orientation { is_transposed: !is_transposed, flips_x: flips_y, flips_y: !flips_x };
                }),
                Property::Mirror(true) => turned.flips_y ^= true,
                Property::Mirror(false) => turned.flips_x ^= true,
                _ => {}
            }
        }
        Ok(Self { file, coded_size, corner, dimensions })
    }

    /// A picture that is one coded item or a grid of them, in RGB.
    fn assemble(&self, id: ItemId, job: &Job) -> Result<Raster> {
        let is_grid = self.file.item(id).map_err(damaged)?.item_type.0 == *b"grid";
        let tiles = if is_grid { self.file.referenced_items(id, b"dimg") } else { &[id] };
        let columns = if is_grid { self.file.grid(id).map_err(damaged)?.columns.max(1).into() } else { 1 };
        let [width, height] = self.coded_size.map(|side| side as usize);
        let (mut samples, mut covered) = (vec![0; 3 * width * height], 0);
        for (index, &tile) in tiles.iter().enumerate() {
            let pixels = self.decode_item(tile, job)?;
            let declared = self.file.image_size(tile).map_err(damaged)?.ok_or(Damage::MissingPart)?;
            let [across, down] = [declared.0.min(pixels.width), declared.1.min(pixels.height)].map(|it| it as usize);
            let (left, top) = (index % columns * across, index / columns * down);
            if left >= width || top >= height {
                return Err(Damage::Structure.into());
            }
            let (across, down) = (across.min(width - left), down.min(height - top));
            for (y, row) in pixels.data.chunks_exact(4 * pixels.width as usize).take(down).enumerate() {
                let target = samples[3 * ((top + y) * width + left)..][..3 * across].as_chunks_mut().0;
                target.iter_mut().zip(row.as_chunks().0).for_each(|(pixel, &[r, g, b, _])| *pixel = [r, g, b]);
            }
            covered += across * down;
        }
        (covered == width * height).then_some(Raster { width, height, channels: 3, samples }).ok_or(damaged(()))
    }

    fn decode_item(&self, id: ItemId, job: &Job) -> Result<heifer::Image<u8>> {
        let options = DecodeOptions { max_pixels: job.limits.pixels, ..DecodeOptions::default() };
        let bitstream = self.file.hevc_bitstream(id).map_err(|_| Damage::Truncated)?;
        let frame = decode_picture(&bitstream, options).map_err(|_| Damage::Compression)?;
        let stated = self.file.item_properties(id).map_err(damaged)?.find_map(|property| match *property {
            Property::Color(ColorInfo::Nclx { matrix, full_range, .. }) => Some(ColorParams { matrix, full_range }),
            _ => None,
        });
        Ok(frame_to_rgba_as(&frame, stated.unwrap_or_else(|| ColorParams::from_frame(&frame))))
    }

    fn alpha_plane(&self) -> Option<ItemId> {
        let is_alpha = |it: &Property| matches!(it, Property::AuxiliaryType(urn) if ALPHA_PLANES.contains(&&**urn));
        let mut planes = self.file.referencing_items(self.file.primary_id, b"auxl").into_iter();
        planes.find(|&id| self.file.item_properties(id).is_ok_and(|mut properties| properties.any(is_alpha)))
    }
}

/// The start and length of the part of one side that is shown, from fractions that place it about the middle.
fn aperture(side: u32, length: (u32, u32), offset: (i32, u32)) -> (u32, u32) {
    let length = length.0.checked_div(length.1).unwrap_or(side).min(side);
    let start = f64::from(side - length) / 2.0 + f64::from(offset.0) / f64::from(offset.1.max(1));
    ((start.round() as u32).min(side - length), length)
}

impl Photo for Heic<'_> {
    /// Items of other kinds, such as a second rendering for bright screens, are not further pictures.
    fn limitation(&self) -> Option<LimitationCode> {
        let is_coded = |id: &ItemId| self.file.item(*id).is_ok_and(|it| matches!(&it.item_type.0, b"hvc1" | b"grid"));
        let pictures = self.file.top_level_image_ids().into_iter().filter(is_coded).count();
        (pictures > 1).then_some(LimitationCode::FramesNotRead)
    }

    fn dimensions(&mut self, _: usize) -> Result<Dimensions> {
        Ok(self.dimensions)
    }

    fn decode(&mut self, _: usize, job: &Job, _: &mut Sink) -> Result<Raster> {
        check_size(self.coded_size, job)?;
        let mut raster = self.assemble(self.file.primary_id, job)?;
        if let Some(plane) = self.alpha_plane() {
            let alpha = self.assemble(plane, job)?.into_gray().samples;
            let pixels = raster.samples.as_chunks().0.iter().zip(alpha);
            let samples = pixels.flat_map(|(&[r, g, b], alpha)| [r, g, b, alpha]).collect();
            raster = Raster::flatten(raster.width, raster.height, 4, samples, super::paper(job));
        }
        Ok(raster.crop(self.corner.map(|it| it as usize), self.dimensions.size.map(|it| it as usize)))
    }
}
