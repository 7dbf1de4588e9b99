//! OfficeArt, the drawing format of DOC and PPT. All of a PPT is made of its kind of records.

mod extras;
mod look;
mod shape;

use docmoat_model::container::Bytes;

pub use self::extras::{Extras, artwork};
pub use self::look::{Inks, Look, blip};
pub use self::shape::ArtShape;

pub const DRAWING: u16 = 0xF002;
pub const GROUP: u16 = 0xF003;
pub const SHAPE: u16 = 0xF004;
pub const HEADER_BYTES: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct Record<'a> {
    pub kind: u16,
    pub instance: u16,
    pub body: &'a [u8],
    /// Whether it claims more bytes than there are.
    pub is_cut: bool,
}

impl<'a> Record<'a> {
    /// The record at the front of `bytes`.
    pub fn take(bytes: &mut Bytes<'a>) -> Option<Self> {
        let (options, kind, length) = (bytes.u16()?, bytes.u16()?, bytes.u32()? as usize);
        let body = bytes.take(length.min(bytes.0.len()))?;
        Some(Self { kind, instance: options >> 4, body, is_cut: body.len() < length })
    }

    pub fn at(bytes: &'a [u8], offset: usize) -> Option<Self> {
        Self::take(Bytes(bytes).skip(offset)?)
    }

    pub fn fields(self) -> Bytes<'a> {
        Bytes(self.body)
    }

    /// The body as UTF-16.
    pub fn text(self) -> String {
        self.fields().utf16(self.body.len() / 2).unwrap_or_default()
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = self.fields();
        std::iter::from_fn(move || Self::take(&mut rest))
    }

    pub fn all(self, kind: u16) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind == kind)
    }

    pub fn child(self, kind: u16) -> Option<Self> {
        self.all(kind).next()
    }

    pub fn numbered(self, kind: u16, instance: u16) -> Option<Self> {
        self.all(kind).find(|child| child.instance == instance)
    }
}
