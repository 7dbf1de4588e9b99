//! What lies between docmoat's readers and the wire. It knows no format.
//!
//! A reader implements [`SectionReader`] and gives it to [`Answer::serve`]. It resolves its format's styles into a
//! [`style::TextStyle`], and tells one of the models ([`prose`], [`deck`], [`grid`], [`page`]) what it meets. The models
//! ask [`style`] what a person can see, and write to the [`Sink`].

mod answer;
mod attachments;
pub mod caps;
mod clean;
pub mod container;
pub mod deck;
pub mod grid;
mod job;
mod member;
pub mod page;
pub mod panics;
pub mod prose;
mod reader;
pub mod scene;
mod sink;
mod stop;
pub mod style;
pub mod xml;

pub use docmoat_layout::geometry;
pub use docmoat_math as math;

pub use self::answer::Answer;
pub use self::attachments::{Objects, Outbox};
pub use self::job::{Decoded, Job};
pub use self::member::Member;
pub use self::reader::{Drawing, Overview, SectionReader, iso_timestamp};
pub use self::sink::{Artwork, Draft, Object, Sink, may_hold_text, report_damage};
pub use self::stop::{Result, Stop, ignore_damage};
