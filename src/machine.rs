//! The machine, and how much of its memory this process may use.

use serde::{Deserialize, Serialize};

use crate::platform;

/// Bytes; infinite where nothing sets a limit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Memory {
    pub heap: f64,
    /// For the heap and mapped tables together.
    pub address_space: f64,
}

impl Memory {
    pub const UNLIMITED: Memory = Memory { heap: f64::INFINITY, address_space: f64::INFINITY };

    pub fn available() -> Memory {
        platform::available_memory()
    }

    pub fn least(self, other: Memory) -> Memory {
        Memory { heap: self.heap.min(other.heap), address_space: self.address_space.min(other.address_space) }
    }
}

/// As the system gives it, or else the architecture.
#[cfg(feature = "cli")]
pub fn cpu_name() -> String {
    platform::cpu_name().unwrap_or_else(|| std::env::consts::ARCH.to_owned())
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
