//! Whole readings kept in memory as their checked frames, so that paging through a document parses it once.

mod recording;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use docmoat_protocol::codec;
use lru::LruCache;
use serde::Serialize;
use sha2::{Digest, Sha256};

pub use self::recording::{Recorder, Recording};
use crate::delivery::Upload;
use crate::limits::Limits;

/// What an entry costs beyond its lists.
const ENTRY_BYTES: usize = 256;

pub type Key = [u8; 32];

/// Takes the bytes themselves and the password, so that only a caller who has both can reach an entry.
pub fn key(upload: &Upload, options_and_password: &impl Serialize, limits: &Limits) -> Key {
    let limits = (limits.for_parser(), limits.max_output, limits.max_memory, limits.timeout, limits.max_nesting);
    let mut bytes = Vec::new();
    codec::encode(&(upload.sha256(), options_and_password, limits), &mut bytes);
    Sha256::digest(bytes).into()
}

#[derive(Clone)]
pub enum Entry {
    Whole(Arc<Recording>),
    /// Reading it whole failed or did not fit, and is not worth trying again for each piece.
    Unfit,
}

impl Entry {
    fn bytes(&self) -> usize {
        ENTRY_BYTES + if let Self::Whole(recording) = self { recording.bytes() } else { 0 }
    }
}

pub struct Cache {
    capacity: usize,
    /// With the bytes that they hold.
    entries: Mutex<(LruCache<Key, Entry>, usize)>,
}

impl Cache {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, entries: Mutex::new((LruCache::unbounded(), 0)) }
    }

    pub fn get(&self, key: &Key) -> Option<Entry> {
        self.entries().0.get(key).cloned()
    }

    pub fn put(&self, key: Key, entry: Entry) {
        let (entries, held) = &mut *self.entries();
        *held += entry.bytes();
        *held -= entries.put(key, entry).map_or(0, |replaced| replaced.bytes());
        while *held > self.capacity {
            *held -= entries.pop_lru().map_or(*held, |(_, oldest)| oldest.bytes());
        }
    }

    pub fn bytes(&self) -> usize {
        self.entries().1
    }

    pub fn recorder(&self) -> Recorder {
        Recorder::new(self.capacity.saturating_sub(ENTRY_BYTES))
    }

    fn entries(&self) -> MutexGuard<'_, (LruCache<Key, Entry>, usize)> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
