//! The ranks, in one family, of the positions whose rows lie between bounds.

use std::ops::Range;

use smallvec::SmallVec;

use super::Ranks;

/// Both lists fall, have one length for each row of the family, and count the first column.
pub struct RowBounds {
    pub least: Vec<usize>,
    pub most: Vec<usize>,
    pub most_cells: usize,
}

impl RowBounds {
    /// The first ranks at or after `rank` whose positions keep the bounds.
    pub fn ranks_from(&self, ranks: &Ranks, rank: u64) -> Option<Range<u64>> {
        let rows = self.least.len();
        if rank >= ranks.below(self.most[0], rows) {
            return None;
        }
        let mut lengths: SmallVec<[usize; 32]> = ranks.unrank(rank, rows).map(|past_first| past_first + 1).collect();
        let longest = |lengths: &[usize], row: usize| {
            let others: usize = lengths[..row].iter().chain(&self.least[row + 1..]).sum();
            self.most[row].min(self.most_cells.saturating_sub(others)).min(if row == 0 {
                usize::MAX
            } else {
                lengths[row - 1]
            })
        };
        if let Some(broken) = (0..rows).find(|&row| !(self.least[row]..=longest(&lengths, row)).contains(&lengths[row]))
        {
            let raised = |row: usize| (lengths[row] + 1).max(self.least[row]);
            let row = (0..=broken).rfind(|&row| raised(row) <= longest(&lengths, row))?;
            lengths[row] = raised(row);
            lengths[row + 1..].copy_from_slice(&self.least[row + 1..]);
        }
        let rank_of = |lengths: &[usize]| {
            (0..).zip(lengths).map(|(row, length)| ranks.below(length - 1, rows - row)).sum::<u64>()
        };
        // The range runs to the end of the first row under which nothing is bounded.
        let is_free_below = |&row: &usize| {
            let top = longest(&lengths, row);
            let cells = lengths[..row].iter().sum::<usize>() + top * (rows - row);
            self.least[row + 1] == 1 && self.most[rows - 1] >= top && cells <= self.most_cells
        };
        let row = (0..rows - 1).find(is_free_below).unwrap_or(rows - 1);
        Some(rank_of(&lengths)..rank_of(&lengths[..row]) + ranks.below(longest(&lengths, row), rows - row))
    }
}
