//! Positions with two rows of any length over a fixed *tail* of lower rows.
//!
//! For each second row, at most one first row loses. Its excess over the second row either stops for good, or becomes
//! periodic (Byrnes's theorem).

mod pattern;
mod prover;
mod tails;

pub use self::{pattern::Period, tails::Tails};
