//! A count of things that may still be taken, shared among threads.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::platform;

pub struct Allowance(AtomicUsize);

impl Allowance {
    pub fn new(count: usize) -> Allowance {
        Allowance(count.into())
    }

    /// Half of the mappings that the system allows a process.
    pub fn of_mappings() -> Arc<Allowance> {
        const USUAL_LIMIT: usize = 65_530;
        Arc::new(Allowance::new(platform::most_mappings().unwrap_or(USUAL_LIMIT).min(USUAL_LIMIT) / 2))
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
