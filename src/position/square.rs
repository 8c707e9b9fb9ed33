//! The rule for positions with exactly as many columns as rows: biting (2,2) leaves two equal arms and wins, so only
//! that bare hook loses. Win/loss for n×n therefore needs no table of n rows.

use super::{Diagram, Move, digest};

pub fn only_loss(side: u32) -> Diagram {
    Diagram::from_runs([(side, 1), (1, side - 1)])
}

/// The one winning move of the full square, of side 2 or more. Any other leaves a rectangle or allows this same bite.
pub fn opening() -> Move {
    Move::from_cell(&[1, 1])
}

/// The sum of the digest keys of its cells.
pub fn key_of_loss(side: u32) -> u64 {
    only_loss(side).cells().fold(0, |sum, cell| sum.wrapping_add(digest::cell_key(&cell)))
}

pub fn digest_of_loss(side: u32) -> u64 {
    digest::of_loss(key_of_loss(side))
}
