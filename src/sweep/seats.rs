//! The scratch memory that tiles are solved in.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
};

use crate::kernel::{Kernel, Output, Worker};

pub struct Seat<'k> {
    volume: usize,
    pub worker: Box<dyn Worker + 'k>,
    pub output: Output,
}

/// A seat is made only when none of its volume is idle, and no more stay idle than there are threads.
pub struct Seats<'k> {
    /// The one that was used last comes last.
    idle: Mutex<VecDeque<Seat<'k>>>,
    threads: usize,
}

impl<'k> Seats<'k> {
    pub fn new(threads: usize) -> Self {
        Seats { idle: Mutex::default(), threads }
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<Seat<'k>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self, volume: usize, kernel: &'k dyn Kernel) -> Seat<'k> {
        let mut idle = self.idle();
        let found = idle.iter().rposition(|seat| seat.volume == volume).and_then(|place| idle.remove(place));
        drop(idle);
        found.unwrap_or_else(|| Seat { volume, worker: kernel.worker(), output: Output::default() })
    }

    pub fn give_back(&self, seat: Seat<'k>) {
        let mut idle = self.idle();
        idle.push_back(seat);
        let surplus = if idle.len() > self.threads { idle.pop_front() } else { None };
        // Freeing takes long, and must not hold up the others.
        drop(idle);
        drop(surplus);
    }
}
