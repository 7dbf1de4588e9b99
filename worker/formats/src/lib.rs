//! OpenDocument, web pages, books, mail, archives, text and photos. Each module detects its format and opens it.

pub mod archive;
mod delimited;
pub mod epub;
pub mod mail;
mod markdown;
pub mod opendocument;
pub mod photo;
mod terminal;
pub mod text;
pub mod web;
