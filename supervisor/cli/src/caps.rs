//! The fixed bounds and defaults that a user of the command line or a client of a server can meet.

use std::time::Duration;

/// One reply's text, unless the request says: about 4,000 tokens, which leaves a model room to work.
pub const REPLY_CHARS: u64 = 16_000;
/// Each block costs a reply its anchor and markup, however short its text.
pub const REPLY_BLOCKS: u64 = 200;
/// So does each section, even one with no text.
pub const REPLY_SECTIONS: u64 = 50;
/// `--limits strict` is for a small machine, whatever its cores.
pub const STRICT_WORKERS: usize = 2;
/// Such a machine also has less memory to spare.
pub const STRICT_CACHE_BYTES: u64 = 32 << 20;
/// A password or token is one line, so a larger file is the wrong one.
pub const LARGEST_SECRET_FILE: u64 = 64 << 10;
/// Lines beyond this are dropped and counted, so that a log that nobody reads cannot stop the service.
pub const MOST_WAITING_LINES: usize = 4_096;

/// Half of the usual limit on descriptors, which leaves the workers their pipes.
pub const MOST_CONNECTIONS: u32 = 512;
/// A request's headers must fit it, and every connection may fill it.
pub const CONNECTION_BUFFER_BYTES: usize = 128 << 10;
/// For a request's headers and between requests, so that silent clients cannot hold every connection.
pub const LONGEST_IDLE_TIME: Duration = Duration::from_secs(30);
/// Clients that cannot retry wait for a slot, but must leave connections for the others.
pub const MOST_QUEUED: usize = 128;
/// A client that waits in vain is told so before it gives up.
pub const LONGEST_QUEUE_TIME: Duration = Duration::from_secs(30);
/// Uploads and the jobs that they became may hold this many of the largest documents for each slot.
pub const UPLOADS_FOR_SLOT: u64 = 2;
/// A handle that is not used for this long is forgotten.
pub const HANDLE_LIFETIME: Duration = Duration::from_secs(600);
/// Handles may hold this many of the largest documents, unless a flag says.
pub const UPLOADS_IN_HANDLES: u64 = 2;
/// A transfer holds memory or a slot, which a client that stalls must give back.
pub const LONGEST_STALL: Duration = Duration::from_secs(4);
/// So must one that trickles.
pub const LEAST_KIB_PER_SECOND: u64 = 64;

/// Claude Desktop drops a result over 1 MB, and the TypeScript client closes the connection on one over 10 MiB.
pub const LARGEST_MCP_REPLY_BYTES: usize = 880_000;
/// No call needs more.
pub const LONGEST_MCP_LINE_BYTES: usize = 64 << 10;
/// A listing of documents must suit one reply to a model.
pub const MOST_LISTED: usize = 100;
/// A search of all documents covers the latest this many.
pub const MOST_SEARCHED: usize = 500;
/// It starts on no further one after this long, since clients give up at 60 s.
pub const LONGEST_SEARCH_TIME: Duration = Duration::from_secs(20);
/// It ends with this many matches, of which one document gives no more than the second number.
pub const MOST_MATCHES_IN_ALL: (usize, u32) = (20, 3);
/// Bounds the time that listing a huge tree takes.
pub const MOST_VISITED: usize = 200_000;
/// Each folder is opened from the root, a name at a time, so depth costs time too.
pub const MOST_LEVELS: usize = 64;
