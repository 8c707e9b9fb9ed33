//! Counts over all the positions inside a board.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{
    Database, Detail, Source, bundled,
    plan::space_of,
    space_reader::Ideal,
    stored::Stored,
    tables::{Holding, Tables},
};
use crate::{
    error::{Error, ErrorKind, Result},
    kernel::Shell,
    position::{Board, Patience, Position, digest},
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
        let (shell, source) = if let Some(shell) = self.ask_tables(with_values_if_stored)? {
            (shell, Source::Table)
        } else if let Some(shell) = bundled::counts(&whole).filter(|_| detail == Detail::Outcome) {
            (shell, Source::Bundled)
        } else {
            let searched =
                self.search.board(&whole, detail, &self.tuning)?.map_or(Ok(None), |tables| count(&tables, detail))?;
            (searched.ok_or_else(|| self.advise_solving(&whole, board, detail, Holding::Openings))?, Source::Search)
        };
        let histogram = Some(shell.histogram).filter(|histogram| !histogram.is_empty());
        Ok(Stats {
            board: board.sides(),
            positions: positions_inside(&whole)?,
            p_positions: shell.losses,
            digest: shell.digest,
            max_grundy: histogram.as_ref().map(|histogram| histogram.len() as u64 - 1),
            histogram,
            source,
        })
    }

    /// The losses and digest of a board that has tables of its own, which takes no reading of blocks.
    pub(crate) fn recorded_counts(&self, position: &Position, board: &Board) -> Result<Option<Shell>> {
        self.ask_tables(|tables| match tables.own_tables(board, Detail::Outcome, Holding::Openings) {
            Some(_) => count(tables, position, board, Detail::Outcome),
            None => Ok(None),
        })
    }
}

pub fn positions_inside(board: &Board) -> Result<u128> {
    let ranked = || Some(space_of(board, Patience::FULL).ok()??.ideals.len().into());
    let uncountable =
        || Error::new(ErrorKind::NoRoom, format!("{board} has too many positions to count; choose a smaller one"));
    board.exact_positions().or_else(ranked).ok_or_else(uncountable)
}

fn count(tables: &Tables, position: &Position, board: &Board, detail: Detail) -> Result<Option<Shell>> {
    let shell = |stored: &Arc<Stored>, height| match detail {
        Detail::Grundy => stored.shell_with_histogram(height),
        Detail::Outcome => stored.shell(height).map(|shell| Shell { histogram: Vec::new(), ..shell }),
    };
    let Some(own) = tables.own_tables(board, detail, Holding::Openings) else {
        let enclosing = tables.enclosing(board, detail).zip(Ideal::of(position));
        return enclosing.map_or(Ok(None), |(stored, ideal)| count_inside(stored, &ideal, detail));
    };
    let &Board::Flat { short, long } = board else { return shell(own[0], 1).map(Some) };
    let mut total = Shell::default();
    for (width, stored) in (1..).zip(&own) {
        for height in width..=long {
            // The mirror images lie inside the board too, unless they are too tall.
            total.add(&shell(stored, height)?, if height > width && height <= short { 2 } else { 1 });
        }
    }
    if own.len() < short as usize {
        total.add(&Shell::new(0, 1, digest::of_even_hook(short)), 1);
    }
    Ok(Some(total))
}

/// Goes through the part of a larger box's table that lies inside `ideal`.
fn count_inside(stored: &Stored, ideal: &Ideal, detail: Detail) -> Result<Option<Shell>> {
    let space = stored.space()?;
    let Some(mut within) = ideal.elements(space).map(|elements| space.ideals.within(elements)) else { return Ok(None) };
    let mut total = Shell::default();
    while let Some(ranks) = within.next(&space.ideals) {
        if detail == Detail::Grundy {
            total.add(&stored.histogram(ranks.clone())?, 1);
        }
        stored.table.scan_losses(ranks, |rank| {
            total.add(&Shell::new(0, 1, space.digest_of(rank)), 1);
            Ok(())
        })?;
    }
    Ok(Some(total))
}
