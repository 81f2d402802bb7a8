//! What the search remembers, shared between threads without locks.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::value::{Bounds, Value};

/// An entry is one word, so it can never be read half written:
///
/// ```text
/// | top of the key: 42 | log2 of the work it took: 6 | upper bound: 8 | lower bound: 8 |
/// ```
///
/// The bottom of the key picks the bucket.
const KEY_SHIFT: u32 = 22;
const WORK_SHIFT: u32 = 16;
const WORK_MASK: u64 = 63 << WORK_SHIFT;

pub(crate) struct Table {
    buckets: Vec<Bucket>,
    /// Positions that some thread is searching now. A wrong answer only changes the order of moves.
    busy: [AtomicU64; 256],
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

impl Table {
    /// The largest table that fits both in `bytes` and in memory, or a single bucket.
    pub fn new(bytes: usize) -> Self {
        let mut count = 1 << (bytes / size_of::<Bucket>()).max(1).ilog2();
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

    pub fn get_or(&self, key: u64, unknown: Bounds) -> Bounds {
        // Which entry matches is random, so a branch here would often be mispredicted.
        let entries = self.bucket(key).iter().map(|entry| entry.load(Relaxed));
        let entry = entries.fold(pack(unknown), |found, entry| {
            select_unpredictable(holds(entry, key), entry, found)
        });
        Bounds {
            lower: Value::from(entry as i8),
            upper: Value::from((entry >> 8) as i8),
        }
    }

    /// Replaces the position's own entry, or else the one that is cheapest to find again.
    pub fn set(&self, key: u64, bounds: Bounds, work: u64) {
        let worth = |entry| {
            if holds(entry, key) {
                0
            } else {
                1 + (entry & WORK_MASK)
            }
        };
        let slot = self
            .bucket(key)
            .iter()
            .min_by_key(|entry| worth(entry.load(Relaxed)))
            .expect("it has four");
        let work = (work + 1).ilog2();
        slot.store(
            key >> KEY_SHIFT << KEY_SHIFT | u64::from(work) << WORK_SHIFT | pack(bounds),
            Relaxed,
        );
    }

    pub fn is_busy(&self, key: u64) -> bool {
        self.busy[usize::from(key as u8)].load(Relaxed) == key
    }

    pub fn set_busy(&self, key: u64, busy: bool) {
        self.busy[usize::from(key as u8)].store(if busy { key } else { 0 }, Relaxed);
    }

    fn bucket(&self, key: u64) -> &[AtomicU64; 4] {
        &self.buckets[key as usize & (self.buckets.len() - 1)].0
    }
}

fn holds(entry: u64, key: u64) -> bool {
    (entry ^ key) >> KEY_SHIFT == 0
}

fn pack(bounds: Bounds) -> u64 {
    u16::from_le_bytes([bounds.lower as u8, bounds.upper as u8]).into()
}
