//! Counts over all the positions inside a board.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::Database;
use crate::{
    answer::{Detail, Source},
    error::Result,
    position::{Board, Position, digest},
    ranking::{Ideal, positions_inside},
    store::{Scope, Stored, Tables},
    table::Counts,
    theory::bundled,
};

/// Counts for one board. It serialises to the JSON of `chomp stats`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The board's sides as they were given; empty for a poset file.
    pub board: Vec<u32>,
    /// Positions inside the board. Mirror images count as two, and the empty board as none.
    pub positions: u128,
    /// How many of them are losses.
    pub p_positions: u64,
    /// A hash of the set of losses, the same for any kernel, machine or enclosing board.
    #[serde(serialize_with = "as_hex")]
    pub digest: u64,
    /// The largest Grundy value, if those are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_grundy: Option<u64>,
    /// How many positions have each Grundy value, from 0 on, if those are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub histogram: Option<Vec<u64>>,
    /// Where the counts came from.
    pub source: Source,
}

fn as_hex<S: Serializer>(digest: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{digest:016x}"))
}

impl Database {
    /// Counts the positions and losses inside a full board. Where Grundy tables cover it, or with
    /// [`Detail::Grundy`], there is a histogram too.
    pub fn stats(&self, board: &Position, detail: Detail) -> Result<Stats> {
        let whole = board.as_board()?;
        let count = |tables: &Tables, detail| count(tables, board, &whole, detail);
        let with_values_if_stored = |tables: &Tables| match count(tables, Detail::Grundy)? {
            None if detail == Detail::Outcome => count(tables, detail),
            counted => Ok(counted),
        };
        let (counts, source) = if let Some(counts) = self.ask_tables(with_values_if_stored)? {
            (counts, Source::Table)
        } else if let Some(counts) = bundled::counts(&whole).filter(|_| detail == Detail::Outcome) {
            (counts, Source::Bundled)
        } else {
            let searched =
                self.search.board(&whole, detail, &self.tuning)?.map_or(Ok(None), |tables| count(&tables, detail))?;
            (searched.ok_or_else(|| self.advise_solving(&whole, board, detail, Scope::Openings))?, Source::Search)
        };
        let histogram = Some(counts.histogram).filter(|histogram| !histogram.is_empty());
        Ok(Stats {
            board: board.sides(),
            positions: positions_inside(&whole)?,
            p_positions: counts.losses,
            digest: counts.digest,
            max_grundy: histogram.as_ref().map(|histogram| histogram.len() as u64 - 1),
            histogram,
            source,
        })
    }

    /// The losses and digest of a board that has tables of its own, which takes no reading of blocks.
    pub(crate) fn recorded_counts(&self, position: &Position, board: &Board) -> Result<Option<Counts>> {
        self.ask_tables(|tables| match tables.own_tables(board, Detail::Outcome, Scope::Openings) {
            Some(_) => count(tables, position, board, Detail::Outcome),
            None => Ok(None),
        })
    }
}

fn count(tables: &Tables, position: &Position, board: &Board, detail: Detail) -> Result<Option<Counts>> {
    let counts = |stored: &Arc<Stored>, length| match detail {
        Detail::Grundy => stored.counts_with_histogram(length),
        Detail::Outcome => stored.counts(length).map(|counts| Counts { histogram: Vec::new(), ..counts }),
    };
    let Some(own) = tables.own_tables(board, detail, Scope::Openings) else {
        let enclosing = tables.enclosing(board, detail).zip(Ideal::of(position));
        return enclosing.map_or(Ok(None), |(stored, ideal)| count_inside(stored, &ideal, detail));
    };
    let &Board::Flat { short, long } = board else { return counts(own[0], 1).map(Some) };
    let mut total = Counts::default();
    for (row_count, stored) in (1..).zip(&own) {
        for length in row_count..=long {
            // The mirror images lie inside the board too, unless they are too tall.
            total.add(&counts(stored, length)?, if length > row_count && length <= short { 2 } else { 1 });
        }
    }
    if own.len() < short as usize {
        total.add(&Counts::new(0, 1, digest::of_even_hook(short)), 1);
    }
    Ok(Some(total))
}

/// Goes through the part of a larger box's table that lies inside `ideal`.
fn count_inside(stored: &Stored, ideal: &Ideal, detail: Detail) -> Result<Option<Counts>> {
    let space = stored.space()?;
    let Some(mut within) = ideal.elements(space).map(|elements| space.ideals.within(elements)) else { return Ok(None) };
    let mut total = Counts::default();
    while let Some(ranks) = within.next(&space.ideals) {
        if detail == Detail::Grundy {
            total.add(&stored.histogram(ranks.clone())?, 1);
        }
        stored.table.scan_losses(ranks, |rank| {
            total.add(&Counts::new(0, 1, space.digest_of(rank)), 1);
            Ok(())
        })?;
    }
    Ok(Some(total))
}
