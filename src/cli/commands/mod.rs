//! One module for each subcommand.

pub mod bench;
pub mod bites;
pub mod explain;
pub mod export;
pub mod hunt;
pub mod info;
pub mod openings;
pub mod period;
pub mod play;
pub mod plot;
pub mod prune;
pub mod query;
pub mod sample;
#[cfg(feature = "server")]
pub mod serve;
pub mod solve;
pub mod stats;
pub mod verify;
