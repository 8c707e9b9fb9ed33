//! The ranks, in one outline, of the row lengths that lie between bounds.

use std::ops::Range;

use super::Outline;

/// Both lists fall, and have one length for each row of the outline.
#[derive(Clone)]
pub struct RowBounds {
    least: Vec<usize>,
    most: Vec<usize>,
    most_cells: usize,
    /// For each row, what the bounds say of the rows below it.
    below: Vec<Below>,
}

#[derive(Clone, Copy)]
struct Below {
    least_cells: usize,
    most_cells: usize,
    /// The least bound there that is stricter than the outline's own.
    tightest: usize,
}

impl RowBounds {
    /// `None` if no lengths keep them.
    pub fn new(outline: &Outline, least: Vec<usize>, most: Vec<usize>, most_cells: usize) -> Option<RowBounds> {
        if least.iter().zip(&most).any(|(least, most)| least > most) || least.iter().sum::<usize>() > most_cells {
            return None;
        }
        let mut below = vec![Below { least_cells: 0, most_cells: 0, tightest: usize::MAX }; least.len()];
        for row in (1..least.len()).rev() {
            let own_bound = if most[row] < outline.bound(row) { most[row] } else { usize::MAX };
            below[row - 1] = Below {
                least_cells: below[row].least_cells + least[row],
                most_cells: below[row].most_cells + most[row],
                tightest: below[row].tightest.min(own_bound),
            };
        }
        Some(RowBounds { least, most, most_cells, below })
    }

    /// From the least rank that keeps the bounds, to past the greatest.
    pub fn span(&self, outline: &Outline) -> Range<u64> {
        outline.rank_of_rows(self.least.iter().copied())..outline.rank_of_rows(self.most.iter().copied()) + 1
    }

    /// The first ranks at or after `rank` that keep the bounds. `lengths` may be those of any rank, and is changed.
    pub fn ranks_from(&self, outline: &Outline, rank: u64, lengths: &mut [usize]) -> Option<Range<u64>> {
        if rank >= outline.within(0, self.most[0]) {
            return None;
        }
        outline.move_to(rank, lengths);
        self.advance_into_bounds(lengths)?;
        // The range runs to the end of the first row under which nothing is bounded.
        let mut row = 0;
        let mut cells_above = 0;
        while !self.is_free_below(lengths, row, cells_above) {
            cells_above += lengths[row];
            row += 1;
        }
        let start = outline.rank_of_rows(lengths.iter().copied());
        let block_start = outline.rank_of_rows(lengths[..row].iter().copied());
        Some(start..block_start + outline.within(row, self.longest(lengths, row, cells_above)))
    }

    /// Moves on to the first lengths that keep the bounds; `None` if there are no more.
    fn advance_into_bounds(&self, lengths: &mut [usize]) -> Option<()> {
        let mut row = 0;
        let mut cells_above = 0;
        while (self.least[row]..=self.longest(lengths, row, cells_above)).contains(&lengths[row]) {
            cells_above += lengths[row];
            row += 1;
            if row == lengths.len() {
                return Some(());
            }
        }
        loop {
            let raised = self.least[row].max(lengths[row] + 1);
            if raised <= self.longest(lengths, row, cells_above) {
                lengths[row] = raised;
                lengths[row + 1..].copy_from_slice(&self.least[row + 1..]);
                return Some(());
            }
            row = row.checked_sub(1)?;
            cells_above -= lengths[row];
        }
    }

    /// The most cells that a row may have, given the rows above it.
    fn longest(&self, lengths: &[usize], row: usize, cells_above: usize) -> usize {
        let spare_cells = self.most_cells.saturating_sub(cells_above + self.below[row].least_cells);
        let longest = self.most[row].min(spare_cells);
        if row == 0 { longest } else { longest.min(lengths[row - 1]) }
    }

    /// It holds for the last row.
    fn is_free_below(&self, lengths: &[usize], row: usize, cells_above: usize) -> bool {
        let below = self.below[row];
        let longest = self.longest(lengths, row, cells_above);
        let most_cells_below = below.most_cells.min(longest * (lengths.len() - row - 1));
        let keeps_cells = cells_above + longest + most_cells_below <= self.most_cells;
        below.least_cells == 0 && below.tightest >= longest && keeps_cells
    }
}
