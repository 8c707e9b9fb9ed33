//! The patterns of losses over fixed lower rows.

use super::Database;
use crate::{
    budget::{Budget, unless_spent},
    error::{Error, ErrorKind, Result, refuse},
    platform::Memory,
    position::{Position, excerpt, joined},
    theory::{Period, Tails},
    units,
};

/// Steps of [`Tails::effort`]: those of one row of 30,000, which takes a few minutes.
const MOST_EFFORT: f64 = 1e10;

/// The rest of the memory is for the proof in hand.
const SHARE_FOR_PATTERNS: f64 = 0.7;

impl Database {
    /// The losses over these lower rows, for first and second rows of any length. The rows are those from the third
    /// on. A period is proved by a repeated state, which for one row of 10,000 takes some seconds.
    ///
    /// ```
    /// # use chompdb::Database;
    /// assert_eq!(Database::without_tables()?.period(&[120])?.period, Some(2));
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn period(&self, tail: &[u32]) -> Result<Period> {
        let tail = without_zeros(tail)?;
        Ok(solve_tails(&tail, SHARE_FOR_PATTERNS)?.period(&tail))
    }

    /// Like [`Database::period`] for every tail inside this one, in lexicographic order, at no greater cost.
    pub fn periods(&self, tail: &[u32]) -> Result<Vec<Period>> {
        let tail = without_zeros(tail)?;
        // The rows take about as much again as the patterns that they are made of.
        Ok(solve_tails(&tail, SHARE_FOR_PATTERNS / 2.0)?.periods())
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

fn solve_tails(tail: &[u32], share_of_memory: f64) -> Result<Tails> {
    if Tails::effort(tail) > MOST_EFFORT {
        let tail = excerpt(&joined(tail, ","));
        refuse!("too many tails lie inside {tail}; choose fewer or shorter rows, such as one of up to 30000");
    }
    let heap = Memory::available().heap;
    match unless_spent(Tails::solve(tail, Budget::new(None, (heap * share_of_memory) as u64)))? {
        Some(tails) => Ok(tails),
        None => {
            let cause = format!(
                "the tails inside {} need more than the {} of memory that are left",
                excerpt(&joined(tail, ",")),
                units::bytes(heap)
            );
            Err(Error::new(ErrorKind::NoRoom, format!("{cause}; raise the limit, or choose fewer or shorter rows")))
        }
    }
}
