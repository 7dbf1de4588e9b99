//! Page layout, on PDF pages that the tests set themselves.

mod characters;
mod crowded;
pub mod forms;
mod furniture;
mod headings;
mod order;
pub mod page;
mod tables;
mod tagged;
