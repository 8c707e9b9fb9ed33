//! Linux, macOS and their kin.

pub mod faults;
pub mod files;
mod groups;
pub mod lock;
pub mod resources;
pub mod shell;
