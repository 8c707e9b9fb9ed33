//! Answers that need no table.

pub mod bundled;
mod minimax;
pub mod theorem;

pub use self::minimax::{FULL_EFFORT, Minimax};
