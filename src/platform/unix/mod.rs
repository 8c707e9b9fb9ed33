//! Linux, macOS and their kin.

pub mod faults;
pub mod files;
mod groups;
pub mod lock;
#[cfg(feature = "server")]
pub mod network;
pub mod resources;
pub mod shell;
#[cfg(feature = "cli")]
pub mod signals;
#[cfg(feature = "cli")]
pub mod terminal;
