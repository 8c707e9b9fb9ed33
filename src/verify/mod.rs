//! Checks files against their checksums, and values against the rules.

pub mod deep;
mod files;

use serde::Serialize;

pub use self::files::{check_volumes, file_problems, volume_faults};

/// How far to go beyond checksums.
#[derive(Clone, Copy)]
pub enum Depth {
    Checksums,
    /// Re-derive this many positions of each table from the rules, half of them losses.
    Sample {
        count: u64,
        seed: u64,
    },
    EveryPosition,
}

#[derive(Serialize)]
pub struct Verified {
    pub ok: bool,
    pub files: usize,
    /// Wins and losses that were re-derived from the rules.
    pub checked_wins: u64,
    pub checked_losses: u64,
    pub problems: Vec<String>,
}
