//! Counts by number of cells.

use rayon::prelude::*;
use serde::Serialize;

use crate::{
    answer::Detail,
    database::Database,
    error::Result,
    machine,
    position::{Diagram, ElementSet, Position, square},
    ranking::{RowCursor, Within},
    store::{Families, FamilyRanks, InOutline, Region, Stored},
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
        let counts = match self.region(board, Detail::Outcome)? {
            Region::Families(families) => BySize {
                positions: diagrams_by_cells(&families.whole.diagram).split_off(1),
                losses: thread_pool(machine::cores())?.install(|| losses_in_families(&families))?,
            },
            Region::Ideals(stored, embedding) => ideals_by_size(&stored, embedding.elements)?,
            Region::Outline(region) => BySize {
                positions: diagrams_by_cells(&region.whole.diagram).split_off(1),
                losses: losses_in_outline(&region)?,
            },
        };
        let sizes = (board.poison_cells()..).zip(counts.positions).zip(counts.losses);
        Ok(sizes.map(|((cells, positions), p_positions)| CellCounts { cells, positions, p_positions }).collect())
    }
}

/// By cells besides the poison.
struct BySize {
    positions: Vec<u128>,
    losses: Vec<u64>,
}

fn ideals_by_size(stored: &Stored, elements: ElementSet) -> Result<BySize> {
    let ideals = &stored.space()?.ideals;
    let mut within = Within::new(ideals, elements);
    let positions: Vec<u128> = within.counts_by_size(ideals).into_iter().map(u128::from).collect();
    let mut losses = vec![0; positions.len()];
    let mut cursor = Cursor::default();
    while let Some(mut ranks) = within.next(ideals) {
        while !ranks.is_empty() {
            for &rank in cursor.losses(&stored.table, &mut ranks)? {
                losses[ideals.unrank(ideals.whole(), rank).count()] += 1;
            }
        }
    }
    Ok(BySize { positions, losses })
}

/// The coefficients of the Gaussian binomial, which count the diagrams inside a board by their cells, from 0 on.
fn diagrams_by_cells(board: &Diagram) -> Vec<u128> {
    let short = board.rows().min(board.columns()) as usize;
    let long = board.rows().max(board.columns()) as usize;
    let mut counts = vec![0u128; short * long + 1];
    counts[0] = 1;
    for row in 1..=short {
        for cells in (long + row..counts.len()).rev() {
            counts[cells] = counts[cells].wrapping_sub(counts[cells - long - row]);
        }
        for cells in row..counts.len() {
            counts[cells] = counts[cells].wrapping_add(counts[cells - row]);
        }
    }
    counts
}

/// By cells besides the poison.
fn losses_in_families(families: &Families) -> Result<Vec<u64>> {
    let area = families.whole.diagram.area() as usize;
    let all_ranks = families.ranks()?;
    let pieces: Vec<_> = all_ranks.iter().flat_map(|family| (0..PIECES).map(move |piece| (family, piece))).collect();
    let counted = pieces.into_par_iter().map(|(family, piece)| losses_in_piece(family, piece, area));
    let mut losses = counted.try_reduce(|| vec![0; area], |own, other| Ok(added(own, &other)))?;
    if let Some(side) = families.square {
        losses[square::only_loss(side).area() as usize - 1] += 1;
    }
    Ok(losses)
}

fn losses_in_outline(region: &InOutline) -> Result<Vec<u64>> {
    let mut losses = vec![0; region.whole.diagram.area() as usize];
    region.stored.table.scan_losses(region.ranks(&Diagram::rectangle(1, 1)), |rank| {
        if let Some(diagram) = region.diagram_at(rank) {
            losses[diagram.area() as usize - 1] += 1;
        }
        Ok(())
    })?;
    Ok(losses)
}

fn losses_in_piece(family: &FamilyRanks, piece: u64, area: usize) -> Result<Vec<u64>> {
    let FamilyRanks { stored, ranks, .. } = family;
    let rows = stored.key.domain.rows() as usize;
    let step = (ranks.end - ranks.start).div_ceil(PIECES);
    let start = ranks.start + piece * step;
    let mut cursor = RowCursor::new(stored.ranks()?, rows);
    let mut losses = vec![0; area];
    stored.table.scan_losses(start..ranks.end.min(start + step), |rank| {
        let past_first_column: usize = cursor.lengths_at(rank).iter().sum();
        losses[past_first_column + rows - 1] += 1;
        Ok(())
    })?;
    Ok(losses)
}

fn added(mut counts: Vec<u64>, others: &[u64]) -> Vec<u64> {
    for (count, other) in counts.iter_mut().zip(others) {
        *count += other;
    }
    counts
}
