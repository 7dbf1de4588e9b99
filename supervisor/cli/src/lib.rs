//! The `docmoat` command, with its HTTP and MCP servers. Each turns its caller's words into a job for a `Reader`, and
//! the reply back. This crate serves the executable alone: to embed docmoat, use `docmoat-supervisor`.

mod audit;
mod caps;
mod command;
mod flags;
mod http;
mod mcp;
mod metrics;
mod models;
mod service;
mod tokenizer;

pub use command::main;
#[doc(hidden)]
pub use http::ScriptedServer;
