//! Small solves that run side by side, since one alone would leave threads idle at its start and its end.

use super::{Estimate, Request};

/// A longer solve keeps the threads busy by itself, and is worth its checkpoints.
const LONGEST_SECONDS: f64 = 5.0;
/// With this many, few threads are idle until the last ones.
const SOLVES_FOR_EACH_THREAD: usize = 3;
/// Forecasts of tables err by up to this factor.
const MARGIN: f64 = 2.0;

/// What the solves of one round need together. Their tables count as memory, where they may be held.
#[derive(Clone, Copy, Default)]
pub struct Load {
    solves: usize,
    longest_seconds: f64,
    pub total: Estimate,
}

impl Load {
    pub fn with(self, next: &Estimate) -> Load {
        let memory_bytes = self.total.memory_bytes + next.memory_bytes + MARGIN * next.disk_bytes;
        let total = Estimate { memory_bytes, ..self.total.then(*next) };
        Load { solves: self.solves + 1, longest_seconds: self.longest_seconds.max(next.seconds), total }
    }

    /// Whether they may all run at once.
    pub fn is_small(&self, request: &Request) -> bool {
        let most_solves = SOLVES_FOR_EACH_THREAD * (request.threads - 1) + 1;
        self.solves <= most_solves && self.longest_seconds <= LONGEST_SECONDS && self.total.fits_in(request.memory)
    }
}
