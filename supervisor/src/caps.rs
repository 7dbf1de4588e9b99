//! The fixed bounds and defaults that a caller can meet. Those that a caller sets are in `limits.rs`.

use std::time::Duration;

/// Longer would overflow a clock somewhere, and serves nobody.
pub const LONGEST_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 3600);
/// Each job takes a thread of tokio's blocking pool, which has 512.
pub const MOST_WORKERS: u16 = 256;
/// A quarter of what one worker may use by default.
pub const DEFAULT_CACHE_BYTES: u64 = 128 << 20;
/// A server holds what a reply has beyond this compressed.
pub const LARGEST_PLAIN_REPLY_BYTES: usize = 64 << 20;
/// It must fit one frame with the rest of the request, as must an encoding's label.
pub const LONGEST_PASSWORD_BYTES: usize = 1_024;
/// Room for the medium OCR models twice over.
pub const LARGEST_MODEL_BYTES: u64 = 256 << 20;
/// A table's longer first row is not worth repeating in every piece.
pub const LONGEST_HEADER_BYTES: usize = 4 << 10;
/// A note counts its sections beyond this, so that it stays a line.
pub const MOST_LISTED_RANGES: usize = 20;
/// Each level is a worker that is still alive, and a number in every cursor.
pub const DEEPEST_NESTING: u32 = 32;
/// Attachments of one holder that are taken out before their turn, so that idle cores can start on them.
pub const MOST_WAITING_ATTACHMENTS: usize = 16;
/// No more are taken out once they come to this much.
pub const MOST_WAITING_BYTES: usize = 16 << 20;
/// What a worker that is ahead of its turn may send. Then it waits.
pub const MOST_BYTES_AHEAD: usize = 4 << 20;
/// A notice for a client that takes only text counts the notes beyond these.
pub const MOST_NOTICE_SENTENCES: usize = 20;

/// With their snippets, these suit one reply to a model.
pub const DEFAULT_MATCHES: usize = 20;
/// Matches are held in memory until the search ends.
pub const MOST_MATCHES: usize = 1_000;
/// A query is a phrase, and its length sets how much text is carried from block to block.
pub const LONGEST_QUERY_BYTES: usize = 1_024;
/// A snippet's match can be far longer than the query only through blanks.
pub const LONGEST_SNIPPET_BYTES: usize = 4 * LONGEST_QUERY_BYTES;

/// At 576 pixels to the inch, the finest print is plain.
pub const HIGHEST_ZOOM: f32 = 8.0;
/// The longest side of a picture for which no zoom was named, so that a photo does not come at full size.
pub const USUAL_SIDE: u32 = 2_048;
/// Models shrink an image with a longer side before they look at it.
pub const ATTACHED_SIDE: u32 = 1_568;
/// They also shrink one with more pixels.
pub const ATTACHED_PIXELS: u32 = 1_200_000;
/// Some clients of models refuse a larger image, in Base64.
pub const LARGEST_ATTACHED_BYTES: usize = 700_000;
/// Each image of a reply takes a worker, and all of them share one timeout.
pub const MOST_ATTACHED: u64 = 20;
/// A worker loads the models once for these, and must read them within one timeout.
pub const MOST_PAGES_FOR_OCR_WORKER: u32 = 6;
/// A page that goes to OCR, or comes from it, is held whole. This is the memory that its frames may take.
pub const LARGEST_OCR_SECTION_BYTES: usize = 24 << 20;
/// For each slot, this many jobs can wait for OCR without one.
pub const OCR_JOBS_FOR_SLOT: usize = 2;
/// A cursor holds them all.
pub const MOST_SELECTED_RANGES: usize = 24;
/// About 500 tokens, which most embedding models take.
pub const DEFAULT_CHUNK_CHARS: usize = 2_000;
/// A smaller budget could not hold one marked character.
pub const LEAST_CHUNK_SIZE: usize = 32;
/// A heading is cut to this where it only says what something stands under.
pub const LONGEST_PATH_HEADING_BYTES: usize = 256;
/// An outline must suit one reply to a model.
pub const LONGEST_OUTLINE_BYTES: usize = 12_000;
/// Each further worker opens the PDF and its fonts again, which only a long one repays.
pub const LEAST_SHARED_PAGES: u32 = 500;
/// The frames of this many full pages fit what a worker may send before its turn.
pub const MOST_PAGES_IN_STRETCH: u32 = 700;
