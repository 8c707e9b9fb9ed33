//! The patterns of losses over fixed lower rows.

use std::ops::ControlFlow;

use super::Database;
use crate::{
    budget::Budget,
    error::{Error, ErrorKind, Result, refuse},
    platform::Memory,
    position::{Position, excerpt, joined},
    theory::{Period, Tails},
    units,
};

/// Steps of [`Tails::effort`]: those of one row of 50,000, which takes some minutes.
const MOST_EFFORT: f64 = 2.2e10;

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
        Ok(solve_tails(&tail, SHARE_FOR_PATTERNS, None)?.period(&tail))
    }

    /// Like [`Database::period`] for every tail inside this one, in lexicographic order, at no greater cost.
    pub fn periods(&self, tail: &[u32]) -> Result<Vec<Period>> {
        let mut periods = Vec::new();
        let mut keep = |period| {
            periods.push(period);
            ControlFlow::Continue(())
        };
        // The rows take about as much again as the patterns that they are made of.
        solve_tails(&without_zeros(tail)?, SHARE_FOR_PATTERNS / 2.0, Some(&mut keep))?;
        Ok(periods)
    }

    /// Hands on the rows of [`Database::periods`] as they are proved. [`ControlFlow::Break`] stops the work with
    /// [`ErrorKind::Interrupted`].
    pub fn for_each_period(&self, tail: &[u32], mut visit: impl FnMut(Period) -> ControlFlow<()>) -> Result<()> {
        solve_tails(&without_zeros(tail)?, SHARE_FOR_PATTERNS, Some(&mut visit)).map(drop)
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

type Visitor<'a> = &'a mut dyn FnMut(Period) -> ControlFlow<()>;

fn solve_tails(tail: &[u32], share_of_memory: f64, mut visit: Option<Visitor>) -> Result<Tails> {
    if Tails::effort(tail) > MOST_EFFORT {
        let tail = excerpt(&joined(tail, ","));
        refuse!("too many tails lie inside {tail}; choose fewer or shorter rows, such as one of up to 50000");
    }
    let heap = Memory::available().heap;
    let budget = Budget::new(None, (heap * share_of_memory) as u64);
    let solved = Tails::solve_and_tell(tail, budget, &mut |own, pattern| match visit.as_mut().filter(|_| own[0] > 0) {
        Some(visit) => visit(pattern.describe(own)).continue_value().ok_or_else(Error::interrupted),
        None => Ok(()),
    });
    match solved {
        Err(error) if error.kind() == ErrorKind::NoRoom => {
            let cause = format!(
                "the tails inside {} need more than the {} of memory that are left",
                excerpt(&joined(tail, ",")),
                units::bytes(heap)
            );
            Err(Error::new(ErrorKind::NoRoom, format!("{cause}; raise the limit, or choose fewer or shorter rows")))
        }
        solved => solved,
    }
}
