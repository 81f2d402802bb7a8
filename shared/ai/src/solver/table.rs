//! The transposition table: a cache of search results, which threads share without locks.
//!
//! An entry is one atomic 64-bit word, so it can never be read half written. From the highest bit:
//!
//! ```text
//! | top of the key: 42 | log2 of the work it took: 6 | upper bound: 8 | lower bound: 8 |
//! ```
//!
//! The low bits of the key select a bucket of four entries.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::value::{Bounds, Value};

const KEY_SHIFT: u32 = 22;
const KEY_MASK: u64 = u64::MAX << KEY_SHIFT;
const WORK_SHIFT: u32 = 16;
const WORK_MASK: u64 = 63 << WORK_SHIFT;

/// Maps a position's key to bounds on its value. When it is full, it forgets cheap results first.
pub(crate) struct TranspositionTable {
    /// The number of buckets is a power of two.
    buckets: Vec<Bucket>,
    /// The keys of positions that some thread is searching now, indexed by their lowest byte. This
    /// only affects the order of moves, so collisions are harmless.
    busy: [AtomicU64; 256],
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

impl TranspositionTable {
    /// The largest table that fits in `bytes` and can be allocated. It has at least one bucket.
    pub fn new(bytes: usize) -> Self {
        let fitting = (bytes / size_of::<Bucket>()).max(1);
        let mut count = 1 << fitting.ilog2();
        let mut buckets = Vec::new();
        while buckets.try_reserve_exact(count).is_err() && count > 1 {
            count /= 2;
        }
        buckets.resize_with(count, Bucket::default);
        Self {
            buckets,
            busy: [const { AtomicU64::new(0) }; _],
        }
    }

    /// The bounds stored for `key`, or `unknown` if there are none.
    pub fn get_or(&self, key: u64, unknown: Bounds) -> Bounds {
        let mut found = pack_bounds(unknown);
        for entry in self.bucket(key) {
            let entry = entry.load(Relaxed);
            // Which entry matches is random, so a branch here would often be mispredicted.
            found = select_unpredictable(has_key(entry, key), entry, found);
        }
        unpack_bounds(found)
    }

    /// Stores bounds that took `work` to find. They replace the entry for the same key if there is
    /// one, and otherwise the bucket's entry that took the least work.
    pub fn store(&self, key: u64, bounds: Bounds, work: u64) {
        let cost_of_replacing = |entry| {
            if has_key(entry, key) {
                0
            } else {
                1 + (entry & WORK_MASK)
            }
        };
        let replaced = self
            .bucket(key)
            .iter()
            .min_by_key(|entry| cost_of_replacing(entry.load(Relaxed)))
            .expect("a bucket is not empty");
        let log2_work = u64::from((work + 1).ilog2());
        let entry = (key & KEY_MASK) | (log2_work << WORK_SHIFT) | pack_bounds(bounds);
        replaced.store(entry, Relaxed);
    }

    /// Whether some thread seems to be searching this position now.
    pub fn is_busy(&self, key: u64) -> bool {
        self.busy[usize::from(key as u8)].load(Relaxed) == key
    }

    /// Marks the start or the end of a thread's search of this position.
    pub fn set_busy(&self, key: u64, busy: bool) {
        self.busy[usize::from(key as u8)].store(if busy { key } else { 0 }, Relaxed);
    }

    fn bucket(&self, key: u64) -> &[AtomicU64; 4] {
        let index = key as usize & (self.buckets.len() - 1);
        &self.buckets[index].0
    }
}

fn has_key(entry: u64, key: u64) -> bool {
    (entry ^ key) >> KEY_SHIFT == 0
}

fn pack_bounds(bounds: Bounds) -> u64 {
    u16::from_le_bytes([bounds.lower as u8, bounds.upper as u8]).into()
}

fn unpack_bounds(entry: u64) -> Bounds {
    Bounds {
        lower: Value::from(entry as i8),
        upper: Value::from((entry >> 8) as i8),
    }
}
