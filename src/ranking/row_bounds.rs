//! The ranks, in one family, of the positions whose rows lie between bounds.

use std::ops::Range;

use smallvec::SmallVec;

use super::Ranks;
use crate::position::Diagram;

/// Both lists fall, have one length for each row of the family, and count the first column.
pub struct RowBounds {
    least: Vec<usize>,
    most: Vec<usize>,
    most_cells: usize,
}

impl RowBounds {
    /// For the positions of exactly `rows` rows that lie between two diagrams, and are at least `shortest` long.
    pub fn between(rows: u32, least: &Diagram, most: &Diagram, shortest: u32, most_cells: u64) -> Option<RowBounds> {
        if !(least.rows()..=most.rows()).contains(&rows) || most.columns() < shortest {
            return None;
        }
        let mut least: Vec<usize> = (0..rows).map(|row| least.row_length(row).max(1) as usize).collect();
        least[0] = least[0].max(shortest as usize);
        let most = (0..rows).map(|row| most.row_length(row) as usize).collect();
        Some(RowBounds { least, most, most_cells: most_cells as usize })
    }

    /// Bounds that admit the positions of both.
    pub fn widened(mut self, other: RowBounds) -> RowBounds {
        for row in 0..self.least.len() {
            self.least[row] = self.least[row].min(other.least[row]);
            self.most[row] = self.most[row].max(other.most[row]);
        }
        self
    }

    /// The first ranks at or after `rank` whose positions keep the bounds.
    pub fn ranks_from(&self, ranks: &Ranks, rank: u64) -> Option<Range<u64>> {
        let rows = self.least.len();
        if rank >= ranks.below(self.most[0], rows) {
            return None;
        }
        let mut lengths: SmallVec<[usize; 32]> = ranks.unrank(rank, rows).map(|past_first| past_first + 1).collect();
        self.advance_into_bounds(&mut lengths)?;
        // The range runs to the end of the first row under which nothing is bounded.
        let row = (0..rows - 1).find(|&row| self.is_free_below(&lengths, row)).unwrap_or(rows - 1);
        let start = first_rank(ranks, &lengths, rows);
        let end = first_rank(ranks, &lengths[..row], rows) + ranks.below(self.longest(&lengths, row), rows - row);
        Some(start..end)
    }

    /// Moves on to the first position that keeps the bounds; `None` if there is no more.
    fn advance_into_bounds(&self, lengths: &mut [usize]) -> Option<()> {
        let Some(broken) = (0..lengths.len()).find(|&row| !self.admits(lengths, row)) else { return Some(()) };
        for row in (0..=broken).rev() {
            let raised = self.least[row].max(lengths[row] + 1);
            if raised <= self.longest(lengths, row) {
                lengths[row] = raised;
                lengths[row + 1..].copy_from_slice(&self.least[row + 1..]);
                return Some(());
            }
        }
        None
    }

    fn admits(&self, lengths: &[usize], row: usize) -> bool {
        (self.least[row]..=self.longest(lengths, row)).contains(&lengths[row])
    }

    /// The most cells that a row may have, given the rows above it.
    fn longest(&self, lengths: &[usize], row: usize) -> usize {
        let in_other_rows: usize = lengths[..row].iter().chain(&self.least[row + 1..]).sum();
        let longest = self.most[row].min(self.most_cells.saturating_sub(in_other_rows));
        if row == 0 { longest } else { longest.min(lengths[row - 1]) }
    }

    fn is_free_below(&self, lengths: &[usize], row: usize) -> bool {
        let rows = lengths.len();
        let longest = self.longest(lengths, row);
        let most_cells = lengths[..row].iter().sum::<usize>() + longest * (rows - row);
        self.least[row + 1] == 1 && self.most[rows - 1] >= longest && most_cells <= self.most_cells
    }
}

/// The least rank among the positions of `rows` rows that begin with these.
fn first_rank(ranks: &Ranks, lengths: &[usize], rows: usize) -> u64 {
    lengths.iter().enumerate().map(|(row, length)| ranks.below(length - 1, rows - row)).sum()
}
