//! What a report says of the machine and the program, so that two reports can be weighed against each other.

use std::{
    env::consts::{ARCH, OS},
    fmt,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::report::Lap;
use crate::{Result, cli::system, platform::Memory, sweep::thread_pool, units::bytes};

/// Several of a scheduler's slices, and of the ticks that Windows counts processor time in.
const PROBE_TIME: Duration = Duration::from_millis(200);
/// One other busy thread leaves two cores a share of two thirds.
const LEAST_IDLE_SHARE: f64 = 0.8;

#[derive(Serialize, Deserialize)]
pub struct Machine {
    pub system: String,
    /// What the process may use.
    pub memory_bytes: u64,
    pub build: String,
    /// Whether other programs were using the cores before or after some job.
    pub busy: bool,
}

impl Machine {
    pub fn this_one(busy: bool) -> Machine {
        let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
        let features = [("server", cfg!(feature = "server")), ("mpi", cfg!(feature = "mpi"))];
        let features: String =
            features.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| format!(" +{name}")).collect();
        let system = [OS, &system::release(), ARCH].join(" ");
        Machine { system, memory_bytes: Memory::available().heap as u64, build: format!("{profile}{features}"), busy }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Machine { system, memory_bytes, build, busy } = self;
        let warning = if *busy { "; the machine was busy" } else { "" };
        write!(f, "system: {system}; memory: {}; build: {build}{warning}", bytes(*memory_bytes as f64))
    }
}

/// Spins on as many threads as the jobs will use, and sees whether each gets a core to itself.
pub fn is_busy(threads: usize) -> Result<bool> {
    let threads = threads.min(crate::platform::cores());
    let pool = thread_pool(threads)?;
    let end = Instant::now() + PROBE_TIME;
    let (_, lap) = Lap::of(|| pool.broadcast(|_| while Instant::now() < end {}));
    Ok(lap.processor_seconds < LEAST_IDLE_SHARE * lap.seconds * threads as f64)
}
