//! Office's equations: its own, and the objects of Equation Editor and MathType.

mod mtef;
mod omml;
mod templates;

pub use self::mtef::read as read_object;
pub use self::omml::read;
