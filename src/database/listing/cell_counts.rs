//! Counts by number of cells.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;
use serde::Serialize;

use crate::{
    answer::Detail,
    database::Database,
    error::Result,
    machine,
    position::{Diagram, Position, square},
    ranking::{RowCursor, Within},
    store::{Families, Region, Stored},
    sweep::thread_pool,
    table::Cursor,
};

/// The ranks of a family are shared among threads in this many pieces.
const PIECES: u64 = 64;

/// Counts for the positions of one size inside a board. It serialises to the JSON of `chomp stats --by cells`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CellCounts {
    /// Their number of cells, poison included.
    pub cells: u64,
    /// How many positions have that many.
    pub positions: u128,
    /// How many of them are losses.
    pub p_positions: u64,
}

impl Database {
    /// Counts the positions and losses inside a full board, for each number of cells. It reads every loss.
    pub fn stats_by_cells(&self, board: &Position) -> Result<Vec<CellCounts>> {
        board.as_board()?;
        let (positions, losses) = match self.region(board, Detail::Outcome)? {
            Region::Families(families) => {
                let losses = thread_pool(machine::cores())?.install(|| losses_in_families(&families))?;
                (diagrams_by_cells(&families.outline).split_off(1), losses)
            }
            Region::Ideals(stored, embedding) => {
                let ideals = &stored.space()?.ideals;
                let mut within = Within::new(ideals, embedding.elements);
                let mut cursor = Cursor::default();
                let positions: Vec<u128> = within.counts_by_size(ideals).into_iter().map(u128::from).collect();
                let mut losses = vec![0; positions.len()];
                while let Some(mut ranks) = within.next(ideals) {
                    while !ranks.is_empty() {
                        cursor
                            .losses(&stored.table, &mut ranks)?
                            .iter()
                            .for_each(|&rank| losses[ideals.unrank(ideals.whole(), rank).count()] += 1);
                    }
                }
                (positions, losses)
            }
        };
        let sizes = (board.poison_cells()..).zip(positions.into_iter().zip(losses));
        Ok(sizes.map(|(cells, (positions, p_positions))| CellCounts { cells, positions, p_positions }).collect())
    }
}

/// The coefficients of the Gaussian binomial, which count the diagrams inside a board by their cells, from 0 on.
fn diagrams_by_cells(board: &Diagram) -> Vec<u128> {
    let short = board.rows().min(board.columns()) as usize;
    let long = board.rows().max(board.columns()) as usize;
    let mut counts = vec![0u128; short * long + 1];
    counts[0] = 1;
    for row in 1..=short {
        (long + row..counts.len())
            .rev()
            .for_each(|cells| counts[cells] = counts[cells].wrapping_sub(counts[cells - long - row]));
        (row..counts.len()).for_each(|cells| counts[cells] = counts[cells].wrapping_add(counts[cells - row]));
    }
    counts
}

/// By cells besides the poison.
fn losses_in_families(families: &Families) -> Result<Vec<u64>> {
    let none = || vec![0; families.outline.area() as usize];
    let stretches = families.stretches()?;
    let pieces =
        stretches.par_iter().flat_map(|stretch| (0..PIECES).into_par_iter().map(move |piece| (stretch, piece)));
    let count = |mut losses: Vec<u64>, ((stored, ranks, _), piece): (&(Arc<Stored>, Range<u64>, bool), u64)| {
        let rows = stored.key.shape.rows() as usize;
        let step = (ranks.end - ranks.start).div_ceil(PIECES);
        let mut cursor = RowCursor::new(stored.ranks()?, rows);
        stored.table.scan_losses(
            ranks.start + piece * step..ranks.end.min(ranks.start + (piece + 1) * step),
            |rank| {
                losses[cursor.lengths_at(rank).iter().sum::<usize>() + rows - 1] += 1;
                Ok(())
            },
        )?;
        Result::<_>::Ok(losses)
    };
    let mut losses = pieces
        .try_fold(none, count)
        .try_reduce(none, |own, other| Ok(own.iter().zip(other).map(|(a, b)| a + b).collect()))?;
    families.square.into_iter().for_each(|side| losses[square::only_loss(side).area() as usize - 1] += 1);
    Ok(losses)
}
