//! Windows.

pub mod faults;
pub mod files;
pub mod lock;
pub mod resources;
pub mod shell;
