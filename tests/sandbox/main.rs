//! The sandbox, and the supervisor against workers that misbehave. `docs/security.md` cites these tests by name.

mod architecture;
mod attachments;
mod check;
mod endings;
mod host;
mod hostile;
mod lock_down;
mod secrets;
mod stand_in;
#[path = "../support/mod.rs"]
mod support;
mod unavailable;
