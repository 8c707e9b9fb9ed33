//! What the readers of one set of tables keep: checked copies of blocks, and open files.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use super::Allowance;
use crate::platform::Memory;

/// Blocks are kept up to this share of the process's memory, and up to [`MOST_BYTES`], as the manual promises.
const SHARE_OF_MEMORY: f64 = 1.0 / 8.0;
const MOST_BYTES: f64 = 4e9;
/// A quarter of the lowest usual limit on descriptors, which is 256.
const MOST_OPEN_FILES: usize = 64;
/// A single question needs fewer reads than this, so more are a sign that reading ahead will pay.
const READS_OF_ONE_QUESTION: usize = 1000;
/// A full cache is started anew once this many times its size has been read past it.
const MISSES_BEFORE_RENEWAL: usize = 16;

/// Nothing is ever evicted, so that a hit takes no lock. The whole cache is replaced when it has stopped helping.
pub struct Cache {
    /// The capacity, and what is left of it.
    bytes: OnceLock<(usize, Allowance)>,
    pub(super) open_files: Allowance,
    reads: AtomicUsize,
    missed_bytes: AtomicUsize,
    is_stale: AtomicBool,
}

impl Cache {
    /// Without a capacity in bytes, it is sized to the process's memory on first use.
    pub fn new(capacity: Option<usize>) -> Arc<Cache> {
        Arc::new(Cache {
            bytes: capacity.map_or_else(OnceLock::new, |bytes| (bytes, Allowance::new(bytes)).into()),
            open_files: Allowance::new(MOST_OPEN_FILES),
            reads: 0.into(),
            missed_bytes: 0.into(),
            is_stale: false.into(),
        })
    }

    /// Whether a block of this size may be kept.
    pub(super) fn admit(&self, size: usize) -> bool {
        let (capacity, left) = self.bytes.get_or_init(|| {
            let capacity = (Memory::available().heap * SHARE_OF_MEMORY).min(MOST_BYTES) as usize;
            (capacity, Allowance::new(capacity))
        });
        let is_admitted = left.take(size);
        if !is_admitted && self.missed_bytes.fetch_add(size, Relaxed) > MISSES_BEFORE_RENEWAL * capacity {
            self.is_stale.store(true, Relaxed);
        }
        is_admitted
    }

    pub fn bytes_held(&self) -> usize {
        self.bytes.get().map_or(0, |(capacity, left)| capacity - left.left())
    }

    /// Counts a read, and returns whether there have been many.
    pub(super) fn is_busy(&self) -> bool {
        self.reads.fetch_add(1, Relaxed) > READS_OF_ONE_QUESTION
    }

    /// Whether it is full of blocks that are no longer asked for.
    #[inline]
    pub fn is_stale(&self) -> bool {
        self.is_stale.load(Relaxed)
    }
}
