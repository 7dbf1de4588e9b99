//! How text looks once a format's styles are resolved, and the one judge of whether a person can see it.

mod paint;
mod symbols;
mod text;
mod visibility;

pub use self::paint::{Paint, Rgb};
pub use self::symbols::{BULLET, SymbolFont, Typeface};
pub use self::text::{Script, Size, TextStyle};
pub use self::visibility::{LETTER_HEIGHT, Medium, Surface, blends_in, is_faint, is_too_small, look_alike};
