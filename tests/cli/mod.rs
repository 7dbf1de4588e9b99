//! The command line: its forms of output, its errors, and plain text as its simplest format.

mod batch;
mod errors;
mod escaping;
mod forms;
mod hints;
mod markdown;
mod search;
mod shorthand;
mod spans;
mod text;
