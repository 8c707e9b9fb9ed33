//! The counts inside a position: from summaries where those have them, and otherwise from the positions themselves.

use std::sync::Arc;

use super::{Filter, Region, Scope, Stored, Tables};
use crate::{
    answer::Detail,
    error::Result,
    position::{Board, Position, square},
    summary::Counts,
};

/// It works on the threads of the current pool.
pub fn stored_counts(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Counts>> {
    let board = Board::inside(position)?;
    if let Some(own) = Summaries::of(tables, &board, detail) {
        return match board {
            Board::Flat { short, long } => own.inside(short, long).map(Some),
            _ => own.counts_in(&own.tables[0], 1).map(Some),
        };
    }
    let Some(region) = Region::find(tables, position, detail)? else { return Ok(None) };
    Ok(Some(region.tally(Filter::ALL, detail)?.counts))
}

/// The tables that make up exactly one board.
struct Summaries {
    tables: Vec<Arc<Stored>>,
    detail: Detail,
}

impl Summaries {
    fn of(tables: &Tables, board: &Board, detail: Detail) -> Option<Summaries> {
        let own = tables.own_tables(board, detail, Scope::Openings)?;
        Some(Summaries { tables: own.into_iter().cloned().collect(), detail })
    }

    fn counts_in(&self, stored: &Stored, length: u32) -> Result<Counts> {
        match self.detail {
            Detail::Grundy => stored.counts_with_histogram(length),
            Detail::Outcome => stored.counts(length).map(|counts| Counts { histogram: Vec::new(), ..counts }),
        }
    }

    /// The counts of the 2D positions with exactly these numbers of rows and columns.
    fn with_sides(&self, rows: u32, columns: u32) -> Result<Counts> {
        let short = rows.min(columns);
        match self.tables.get(short as usize - 1) {
            Some(stored) => self.counts_in(stored, rows.max(columns)),
            None => Ok(Counts::new(0, 1, square::digest_of_loss(short))),
        }
    }

    fn inside(&self, short: u32, long: u32) -> Result<Counts> {
        let mut total = Counts::default();
        for rows in 1..=short {
            for length in rows..=long {
                // The mirror images lie inside the board too, unless they are too tall.
                let times = if length > rows && length <= short { 2 } else { 1 };
                total.add(&self.with_sides(rows, length)?, times);
            }
        }
        Ok(total)
    }
}

/// The counts inside M×1, M×2 and so on. Each step works on the threads of the current pool.
pub struct CountsByLength {
    summaries: Summaries,
    rows: u32,
    length: u32,
    total: Counts,
}

impl CountsByLength {
    /// `None` unless summaries have them up to this many columns.
    pub fn of(tables: &Tables, rows: u32, columns: u32, detail: Detail) -> Option<CountsByLength> {
        let summaries = Summaries::of(tables, &Board::with_sides(&[rows, columns]), detail)?;
        Some(CountsByLength { summaries, rows, length: 0, total: Counts::default() })
    }

    pub fn one_longer(&mut self) -> Result<Counts> {
        self.length += 1;
        for height in 1..=self.rows {
            self.total.add(&self.summaries.with_sides(height, self.length)?, 1);
        }
        Ok(self.total.clone())
    }
}
