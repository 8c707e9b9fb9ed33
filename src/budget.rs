//! The time and memory that some work may spend. It travels with the work, and every long loop asks it.

use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

use crate::{
    error::{Error, ErrorKind, Result},
    platform::Memory,
};

/// The longest that a search may be expected to take, as the manual promises.
pub const SEARCH_SECONDS: f64 = 2.0;
/// The third more that a shared machine may need for the same work.
const SEARCH_DEADLINE: Duration = Duration::from_millis(2600);
/// Small enough for four searches at once on a laptop.
const SEARCH_BYTES: u64 = 400 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    bytes: u64,
}

impl Budget {
    pub const UNLIMITED: Budget = Budget::new(None, u64::MAX);

    pub const fn new(deadline: Option<Instant>, bytes: u64) -> Budget {
        Budget { deadline, bytes }
    }

    /// What all the searches for one question may spend, from now on.
    pub fn for_search() -> Budget {
        static BYTES: LazyLock<u64> = LazyLock::new(|| SEARCH_BYTES.min((Memory::available().heap / 2.0) as u64));
        Budget::new(Some(Instant::now() + SEARCH_DEADLINE), *BYTES)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether work that holds this much memory may go on.
    pub fn allows(&self, bytes: usize) -> bool {
        bytes as u64 <= self.bytes && !self.is_late()
    }

    /// Fails unless it [allows](Budget::allows) that.
    pub fn check(&self, bytes: usize) -> Result<()> {
        if self.is_late() {
            return Err(Error::interrupted());
        }
        self.check_bytes(bytes as u64)
    }

    pub fn check_bytes(&self, bytes: u64) -> Result<()> {
        if bytes > self.bytes {
            return Err(Error::new(ErrorKind::NoRoom, "the tables have outgrown their budget; raise it to go on"));
        }
        Ok(())
    }
}

/// Turns the failure of work that ran out of its budget into `None`.
pub fn unless_spent<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::NoRoom) => Ok(None),
        Err(error) => Err(error),
    }
}
