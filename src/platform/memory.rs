//! How much memory this process may use.

use serde::{Deserialize, Serialize};

use super::system::resources;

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
        let address_space = resources::address_space_left();
        Memory { heap: resources::heap_limit().min(address_space), address_space }
    }

    pub fn least(self, other: Memory) -> Memory {
        Memory { heap: self.heap.min(other.heap), address_space: self.address_space.min(other.address_space) }
    }
}
