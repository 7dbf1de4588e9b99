//! Documents that were uploaded once, for many requests. They live only in memory.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use docmoat_supervisor::internal::{Result, Upload};
use docmoat_supervisor::{Error, ErrorCode};
use lru::LruCache;
use rustix::rand::{GetRandomFlags, getrandom};

use crate::caps::HANDLE_LIFETIME;

/// What an entry costs beyond its bytes.
const ENTRY_BYTES: u64 = 256;

pub struct Handles {
    capacity: u64,
    held: Mutex<Held>,
}

struct Held {
    /// Each with when it was last used.
    uploads: LruCache<String, (Upload, Instant)>,
    bytes: u64,
}

fn cost(upload: &Upload) -> u64 {
    ENTRY_BYTES + upload.bytes.len() as u64
}

impl Handles {
    pub fn new(capacity: u64) -> Self {
        Self { capacity, held: Mutex::new(Held { uploads: LruCache::unbounded(), bytes: 0 }) }
    }

    /// Whoever has the handle can read the document, so it is random and says nothing of that.
    pub fn put(&self, upload: Upload) -> Result<String> {
        if cost(&upload) > self.capacity {
            let hint = "Send it with each request, or raise --handles-size on the server.";
            return Err(ErrorCode::TooLarge.error("The document is larger than the memory for handles.", hint));
        }
        let mut random = [0; 24];
        // The getrandom crate would need /dev/urandom in a static executable. So few bytes never come in part.
        getrandom(&mut random, GetRandomFlags::empty()).map_err(|_| Error::internal())?;
        let (handle, mut held): (String, _) = (random.iter().map(|byte| format!("{byte:02x}")).collect(), self.held());
        held.bytes += cost(&upload);
        held.uploads.put(handle.clone(), (upload, Instant::now()));
        held.drop_oldest_while(|held, _| held > self.capacity);
        Ok(handle)
    }

    pub fn get(&self, handle: &str) -> Result<Upload> {
        let mut held = self.held();
        let (upload, used) = held.uploads.get_mut(handle).ok_or_else(unknown)?;
        *used = Instant::now();
        Ok(upload.clone())
    }

    pub fn remove(&self, handle: &str) -> Result {
        let mut held = self.held();
        held.bytes -= cost(&held.uploads.pop(handle).ok_or_else(unknown)?.0);
        Ok(())
    }

    /// Drops those that have expired, as every other call does too.
    pub fn bytes(&self) -> usize {
        self.held().bytes as usize
    }

    fn held(&self) -> MutexGuard<'_, Held> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        held.drop_oldest_while(|_, used| used.elapsed() > HANDLE_LIFETIME);
        held
    }
}

impl Held {
    fn drop_oldest_while(&mut self, is_due: impl Fn(u64, Instant) -> bool) {
        while self.uploads.peek_lru().is_some_and(|(_, (_, used))| is_due(self.bytes, *used)) {
            self.bytes -= self.uploads.pop_lru().map_or(0, |(_, (upload, _))| cost(&upload));
        }
    }
}

fn unknown() -> Error {
    let message = "The handle is unknown here. It has expired, made room for others, or is from another server.";
    ErrorCode::UnknownDocument.error(message, "Upload the document again, to /v1/documents.")
}
