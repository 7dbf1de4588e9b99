//! Encodes a worker's pixels. The file is made here from nothing else, so it can hold no metadata and no trap.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use docmoat_protocol::Picture;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, Result};
use crate::options::ImageFormat;

/// The first is the usual one. The others are for an image that would not fit its reply.
const JPEG_QUALITIES: [u8; 5] = [85, 70, 50, 25, 5];

/// A page or a photo, or a part of one, as an image file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Image {
    /// What it shows, such as `page 3`.
    pub label: String,
    /// That section's number.
    pub section: u32,
    /// The number of the attachment that has that section.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attachment: Option<String>,
    /// `image/png` or `image/jpeg`.
    pub media_type: String,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The file's bytes. JSON has them in Base64.
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub data: Vec<u8>,
}

fn to_base64<S: Serializer>(data: &[u8], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(&STANDARD.encode(data))
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<u8>, D::Error> {
    STANDARD.decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

pub fn base64_bytes(file: &[u8]) -> usize {
    file.len().div_ceil(3) * 4
}

/// `pixels` have been checked against `picture`, and that against the protocol's caps.
/// A JPEG gives up quality until it takes no more than `room` in Base64, if it can.
pub fn encode(picture: Picture, pixels: &[u8], format: ImageFormat, room: usize) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    for quality in JPEG_QUALITIES {
        file = encode_at(quality, picture, pixels, format)?;
        if base64_bytes(&file) <= room {
            break;
        }
    }
    Ok(file)
}

fn encode_at(quality: u8, picture: Picture, pixels: &[u8], format: ImageFormat) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let is_encoded = match format {
        ImageFormat::Png => {
            let mut encoder = png::Encoder::new(&mut file, picture.width, picture.height);
            encoder.set_color(if picture.is_gray { png::ColorType::Grayscale } else { png::ColorType::Rgb });
            encoder.set_compression(png::Compression::Fast);
            encoder.write_header().and_then(|mut png| png.write_image_data(pixels).and_then(|()| png.finish())).is_ok()
        }
        ImageFormat::Jpeg => {
            let color = if picture.is_gray { jpeg_encoder::ColorType::Luma } else { jpeg_encoder::ColorType::Rgb };
            let encoder = jpeg_encoder::Encoder::new(&mut file, quality);
            encoder.encode(pixels, picture.width as u16, picture.height as u16, color).is_ok()
        }
    };
    is_encoded.then_some(file).ok_or_else(Error::internal)
}
