//! What the kernels that take one mex for each fibre have in common.

use std::{
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

use crate::bits::low_bits;

/// The layers never let two tiles want the same state.
pub fn claim<T>(state: &Mutex<T>) -> MutexGuard<'_, T> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The bits of a band's word that are no top lengths over this second row.
pub fn floor(tops: &Range<usize>, second: usize) -> u64 {
    low_bits(second.saturating_sub(tops.start)) | !low_bits(tops.len())
}

/// Places for state that tiles will claim.
pub fn unused<T: Default>(count: usize) -> Vec<Mutex<T>> {
    (0..count).map(|_| Mutex::default()).collect()
}
