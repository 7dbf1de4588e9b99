//! PDF, read by the real executable.

mod bad_input;
pub mod build;
mod characters;
mod concealed;
mod content;
mod extras;
mod file;
pub mod font_programs;
mod proofs;
mod status;
mod xfa;
