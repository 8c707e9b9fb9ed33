//! Goes through the losses of a region, or through all its positions with their values.

use std::{collections::VecDeque, ops::Range};

use itertools::Itertools;

use super::{Filter, Part, Region};
use crate::{answer::Detail, error::Result, position::Position, table::Cursor};

/// The values that are handed on at once.
const BATCH: u64 = 1024;

/// Positions with their Grundy values, which are 0 for losses.
pub type Entries = Box<dyn Iterator<Item = Result<(Position, u64)>> + Send + Sync>;

/// The ranks of a part inside some span, ascending.
pub(super) struct Walk {
    part: Box<dyn Part>,
    detail: Detail,
    cursor: Cursor,
    /// What is left of the ranks in hand.
    ranks: Range<u64>,
    end: u64,
}

impl Walk {
    pub fn new(part: &dyn Part, span: Range<u64>, detail: Detail) -> Walk {
        Walk { part: part.fresh(), detail, cursor: Cursor::default(), ranks: span.start..span.start, end: span.end }
    }

    /// Hands the next few ranks to `visit`, each with its value. Returns `false` at the end.
    pub fn step(&mut self, mut visit: impl FnMut(&mut dyn Part, u64, u32) -> Result<()>) -> Result<bool> {
        if self.ranks.is_empty() && !self.advance() {
            return Ok(false);
        }
        let stored = self.part.stored().clone();
        match self.detail {
            Detail::Outcome => {
                for &rank in self.cursor.losses(&stored.table, &mut self.ranks)? {
                    visit(&mut *self.part, rank, 0)?;
                }
            }
            Detail::Grundy => {
                let mut batch = self.ranks.start..self.ranks.end.min(self.ranks.start + BATCH);
                let values = self.cursor.values(&stored.table, &mut batch)?;
                for (rank, &value) in (self.ranks.start..).zip(values) {
                    visit(&mut *self.part, rank, stored.plausible(value)?)?;
                }
                self.ranks.start = batch.start;
            }
        }
        Ok(true)
    }

    fn advance(&mut self) -> bool {
        let from = if self.detail.has_values() { self.ranks.end } else { self.cursor.skip_wins(self.ranks.end) };
        let next = if from < self.end { self.part.ranks_from(from) } else { None };
        self.ranks = match next {
            Some(ranks) if ranks.start < self.end => ranks.start..ranks.end.min(self.end),
            _ => self.end..self.end,
        };
        !self.ranks.is_empty()
    }

    /// Each with its rank.
    fn entries(mut self) -> impl Iterator<Item = Result<(u64, Position, u32)>> {
        let mut ready = VecDeque::new();
        std::iter::from_fn(move || {
            while ready.is_empty() {
                match self.step(|part, rank, value| part.position(rank).map(|own| ready.push_back((rank, own, value))))
                {
                    Ok(true) => {}
                    Ok(false) => return None,
                    Err(error) => return Some(Err(error)),
                }
            }
            ready.pop_front().map(Ok)
        })
    }
}

impl Region {
    /// Table by table and rank by rank, in constant memory. They end with the first error.
    pub fn entries(&self, filter: Filter, detail: Detail) -> Result<Entries> {
        let parts = self.0.parts(filter)?;
        let by_table = parts.chunk_by(|a, b| a.stored().key == b.stored().key);
        let walk = |part: &dyn Part| Walk::new(part, part.span(), detail);
        let walks: Vec<Vec<Walk>> = by_table.map(|parts| parts.iter().map(|part| walk(&**part)).collect()).collect();
        let stored = walks.into_iter().flat_map(merged).map_ok(|(_, position, value)| (position, value.into()));
        let by_rule = self.0.loss_by_rule(filter).map(|(position, _)| Ok((position, 0)));
        Ok(Box::new(by_rule.into_iter().chain(stored).take_while_inclusive(Result::is_ok)))
    }
}

/// Of equal ranks, that of the earlier walk comes first.
fn merged(walks: Vec<Walk>) -> impl Iterator<Item = Result<(u64, Position, u32)>> {
    let numbered = walks.into_iter().enumerate().map(|(number, walk)| walk.entries().map(move |entry| (number, entry)));
    let order =
        |(number, entry): &(usize, Result<(u64, Position, u32)>)| (entry.as_ref().ok().map(|entry| entry.0), *number);
    numbered.kmerge_by(move |a, b| order(a) < order(b)).map(|(_, entry)| entry)
}
