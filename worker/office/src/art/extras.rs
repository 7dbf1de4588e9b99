//! What a shape holds besides paragraphs: a picture, WordArt or a description.

use docmoat_model::container::Bytes;
use docmoat_model::geometry::Bounds;
use docmoat_model::prose::{Aside, Flow, Role};
use docmoat_model::{Artwork, Result};
use docmoat_protocol::{LimitationCode, Origin};

#[derive(Clone, Default)]
pub struct Extras {
    pub has_picture: bool,
    pub is_linked: bool,
    pub word_art: String,
    pub description: String,
}

impl Extras {
    /// Whether a picture with these flags lies in another file alone.
    pub fn links(picture_flags: u32) -> bool {
        picture_flags & 0xC == 0xC
    }

    pub fn write_word_art(&self, flow: &mut Flow) -> Result {
        self.word_art.lines().try_for_each(|line| flow.text(Role::Text, line))
    }

    /// Writes them all, for a shape that hangs on a paragraph.
    pub fn write(&self, is_read: bool, artwork: impl FnOnce() -> Artwork, flow: &mut Flow) -> Result {
        flow.aside(Aside::from(Origin::TextBox), |flow| self.write_word_art(flow))?;
        self.write_picture(is_read, artwork, flow)
    }

    /// `is_read` says that the picture only stands for an object or diagram that has been written.
    pub fn write_picture(&self, is_read: bool, artwork: impl FnOnce() -> Artwork, flow: &mut Flow) -> Result {
        if self.is_linked {
            flow.sink.limitation(LimitationCode::ExternalContentNotRead)?;
        }
        if self.has_picture && !is_read {
            flow.picture(artwork)?;
        }
        flow.alt_text(&self.description)
    }
}

/// A stored picture as a file of its own. A bitmap is stored without the header that a BMP file starts with.
pub fn artwork(stored: Option<Vec<u8>>, crop: Bounds) -> Artwork {
    let Some(stored) = stored else { return Artwork::Absent };
    Artwork::File([bitmap_header(&stored).unwrap_or_default(), stored].concat(), crop)
}

fn bitmap_header(bitmap: &[u8]) -> Option<Vec<u8>> {
    const FILE_HEADER_BYTES: u32 = 14;
    const WITH_MASKS: u32 = 3;
    let mut fields = Bytes(bitmap);
    let header_bytes = fields.u32().filter(|length| matches!(length, 40 | 108 | 124))?;
    let (bits, compression, stated_colours) = (fields.skip(10)?.u16()?, fields.u32()?, fields.skip(12)?.u32()?);
    let colours = match stated_colours {
        0 if bits <= 8 => 1 << bits,
        0 if compression == WITH_MASKS && header_bytes == 40 => 3,
        stated => stated.min(256),
    };
    let numbers = [bitmap.len() as u32 + FILE_HEADER_BYTES, 0, FILE_HEADER_BYTES + header_bytes + 4 * colours];
    Some(b"BM".iter().copied().chain(numbers.into_iter().flat_map(u32::to_le_bytes)).collect())
}
