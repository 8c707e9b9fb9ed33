//! The patterns of losses over fixed lower rows.

use super::Database;
use crate::{
    budget::Budget,
    error::{Result, refuse},
    position::{Position, excerpt, joined},
    theory::{Period, Tails},
};

/// Steps of [`Tails::effort`]: those of one row of 30,000, which takes a few minutes.
const MOST_EFFORT: f64 = 1e10;

impl Database {
    /// The losses over these lower rows, for first and second rows of any length. The rows are those from the third
    /// on. A period is proved by a repeated state, which for one row of 10,000 takes some seconds.
    pub fn period(&self, tail: &[u32]) -> Result<Period> {
        let tail = without_zeros(tail)?;
        Ok(solve_tails(&tail)?.period(&tail))
    }

    /// Like [`Database::period`] for every tail inside this one, in lexicographic order, at no greater cost.
    pub fn periods(&self, tail: &[u32]) -> Result<Vec<Period>> {
        let tail = without_zeros(tail)?;
        Ok(solve_tails(&tail)?.periods())
    }
}

/// Fails unless the lengths are the rows of a position, or all zero.
fn without_zeros(tail: &[u32]) -> Result<Vec<u32>> {
    let rows: Vec<u32> = tail.iter().copied().filter(|&length| length > 0).collect();
    if !rows.is_empty() {
        Position::from_rows(tail.iter().copied())?;
    }
    Ok(rows)
}

fn solve_tails(tail: &[u32]) -> Result<Tails> {
    if Tails::effort(tail) > MOST_EFFORT {
        let tail = excerpt(&joined(tail, ","));
        refuse!("too many tails lie inside {tail}; choose fewer or shorter rows, such as one of up to 30000");
    }
    Tails::solve(tail, Budget::UNLIMITED)
}
