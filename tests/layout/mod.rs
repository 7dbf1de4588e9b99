//! Page layout, on PDF pages that the tests set themselves.

mod cells;
mod characters;
mod crowded;
mod furniture;
mod headings;
mod order;
pub mod page;
mod tables;
mod tagged;
