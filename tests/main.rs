//! Tests of the real executable. Those of the sandbox are a program of their own, in `sandbox/`.

mod attachments;
mod cli;
mod encryption;
mod every_format;
mod layout;
mod legacy;
mod library;
mod mcp;
mod office;
mod open;
mod paging;
mod pdf;
mod pictures;
mod protocol;
mod retrieval;
mod serve;
mod sheets;
mod snapshots;
mod support;
