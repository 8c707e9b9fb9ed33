//! Win/loss inside a 2D shape that a few rows and a few columns cover, such as the L that a thin bite leaves.
//!
//! Those rows are its *arms*, and what lies below them its *legs*. As on a long board, at most one top length of a fibre
//! loses. Each arm and each leg keeps a carry: the top lengths that a bite in it refutes. So a fibre takes one mex over
//! a few words, however many rows the position has.

mod cost;
mod finds;
mod legs;
mod lines;
mod losses;
mod plane;
mod sheets;
mod tiling;

pub use self::{cost::cost, losses::EllLosses};
