//! A count of things that may still be taken, shared among threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Allowance(AtomicUsize);

impl Allowance {
    pub fn new(count: usize) -> Allowance {
        Allowance(count.into())
    }

    pub fn take(&self, count: usize) -> bool {
        self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(count)).is_ok()
    }

    pub fn left(&self) -> usize {
        self.0.load(Relaxed)
    }

    pub fn is_spent(&self) -> bool {
        self.left() == 0
    }
}
