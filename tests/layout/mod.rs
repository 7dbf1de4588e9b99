//! Page layout, on PDF pages that the tests set themselves.

mod cells;
mod characters;
mod crowded;
mod figures;
pub mod forms;
mod formulas;
mod furniture;
mod headings;
mod listings;
mod order;
pub mod page;
mod seams;
mod tables;
mod tagged;
