//! Answers that need no table.

pub mod bundled;
mod depth;
pub mod few_cells;
mod minimax;
pub mod parts;
mod periodic;
pub mod principles;
pub mod theorem;

pub use self::{
    depth::Depths,
    minimax::{FULL_EFFORT, Minimax},
    periodic::{Period, Tails},
};
