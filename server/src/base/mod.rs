//! What every other layer may use: settings, the log, metrics and two small utilities.

pub mod logs;
pub mod metrics;
mod registry;
pub mod settings;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use registry::Registry;

/// Locks a mutex even after a panic under it, so that a bug in one task does not spread to others.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
