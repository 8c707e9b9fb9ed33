//! Ranks for the 2D positions inside one diagram.
//!
//! A position is its row lengths, padded with zeros, and its rank is its place in lexicographic order. So rank 0 is the
//! empty board, which is no position.

use smallvec::SmallVec;

use super::{Obstacle, RankingLimits, TooMany};
use crate::position::Diagram;

/// The counts take a word for each cell, so this many take 32 MiB.
pub const MAX_OUTLINE_CELLS: u64 = 1 << 22;

pub struct Outline {
    /// The length of each row.
    bounds: Vec<usize>,
    /// For each row and each length up to one past its bound: the settings of the rows from there on that are shorter.
    /// A last entry stands for no rows at all.
    shorter: Vec<Vec<u64>>,
}

impl Outline {
    pub fn new(diagram: Diagram) -> Result<Outline, TooMany> {
        if diagram.area() > MAX_OUTLINE_CELLS {
            return Err(TooMany { at_least: diagram.area() as f64, obstacle: Obstacle::Cells(MAX_OUTLINE_CELLS) });
        }
        let outline = Outline::of_rows(diagram.row_lengths().map(|length| length as usize).collect());
        let at_least = outline.rank_end() as f64;
        if at_least > RankingLimits::FULL.most_positions {
            return Err(TooMany { at_least, obstacle: Obstacle::Positions });
        }
        Ok(outline)
    }

    /// For falling lengths of any size, zeros allowed. Counts too large for 64 bits saturate.
    pub fn of_rows(bounds: Vec<usize>) -> Outline {
        let mut outline = Outline { shorter: vec![vec![0, 1]; bounds.len() + 1], bounds };
        for row in (0..outline.rows()).rev() {
            let mut shorter = vec![0u64];
            for length in 0..=outline.bounds[row] {
                shorter.push(shorter[length].saturating_add(outline.within(row + 1, length)));
            }
            outline.shorter[row] = shorter;
        }
        outline
    }

    pub fn diagram(&self) -> Diagram {
        Diagram::from_rows(self.bounds.iter().map(|&length| length as u32))
    }

    pub fn contains(&self, diagram: &Diagram) -> bool {
        diagram
            .numbered_runs()
            .all(|(first, length, count)| length as usize <= self.bound((first + count - 1) as usize))
    }

    pub fn rows(&self) -> usize {
        self.bounds.len()
    }

    pub fn bounds(&self) -> &[usize] {
        &self.bounds
    }

    /// The length of a row; 0 past the last.
    pub fn bound(&self, row: usize) -> usize {
        self.bounds.get(row).copied().unwrap_or(0)
    }

    /// How many rows are at least this long.
    pub fn height(&self, length: usize) -> usize {
        self.bounds.partition_point(|&bound| bound >= length)
    }

    /// The fewest first rows and first columns that hold every cell, with at least two rows, and as many as may be.
    pub fn thinnest_cover(&self) -> (usize, usize) {
        let rows = (2..=self.rows()).rev().min_by_key(|&rows| rows + self.bound(rows)).unwrap_or(2);
        (rows, self.bound(rows))
    }

    pub fn rank_end(&self) -> u64 {
        self.within(0, self.bound(0))
    }

    pub fn positions(&self) -> u64 {
        self.rank_end() - 1
    }

    /// How many settings of the rows from `row` on have that row shorter than `length`.
    #[inline]
    pub fn below(&self, row: usize, length: usize) -> u64 {
        let shorter = &self.shorter[row.min(self.rows())];
        shorter[length.min(shorter.len() - 1)]
    }

    #[inline]
    pub fn within(&self, row: usize, length: usize) -> u64 {
        self.below(row, length + 1)
    }

    /// Clipped to `length - 1`, the settings in which `row` is exactly `length` long run through suffixes of the shorter
    /// ones. These are the suffixes' lengths, last first. `length` is at least 1.
    pub fn clipped_suffixes(&self, row: usize, length: usize) -> SmallVec<[u64; 8]> {
        (row + 1..=self.height(length)).rev().map(|first_shorter| self.below(first_shorter, length)).collect()
    }

    /// For a diagram that lies inside.
    pub fn rank(&self, diagram: &Diagram) -> u64 {
        self.rank_of_rows(diagram.row_lengths().map(|length| length as usize))
    }

    /// The rank of these first rows, with none below them.
    #[inline]
    pub fn rank_of_rows(&self, lengths: impl Iterator<Item = usize>) -> u64 {
        lengths.enumerate().map(|(row, length)| self.below(row, length)).sum()
    }

    /// Changes the length of every row to that at this rank. Only those that differ are searched for.
    #[inline]
    pub fn move_to(&self, mut rank: u64, lengths: &mut [usize]) {
        for (length, shorter) in lengths.iter_mut().zip(&self.shorter) {
            if !(shorter[*length]..shorter[*length + 1]).contains(&rank) {
                *length = shorter.partition_point(|&count| count <= rank) - 1;
            }
            rank -= shorter[*length];
        }
    }

    /// The length of `row` in the setting of the rows from there on that has this rank.
    pub fn length_at(&self, row: usize, rank: u64) -> usize {
        self.shorter[row.min(self.rows())].partition_point(|&count| count <= rank) - 1
    }

    /// The first row from which on the rows have at most `count` settings within `length`. `count` is at least 1.
    pub fn first_row_with_at_most(&self, count: u64, length: usize) -> usize {
        self.shorter.partition_point(|shorter| shorter[(length + 1).min(shorter.len() - 1)] > count)
    }

    /// The lengths of the rows that have cells.
    pub fn unrank(&self, mut rank: u64) -> impl Iterator<Item = usize> + '_ {
        self.shorter[..self.rows()].iter().map_while(move |shorter| {
            let length = shorter.partition_point(|&count| count <= rank) - 1;
            rank -= shorter[length];
            (length > 0).then_some(length)
        })
    }

    pub fn diagram_at(&self, rank: u64) -> Diagram {
        Diagram::from_rows(self.unrank(rank).map(|length| length as u32))
    }

    /// Each cell but the poison of a diagram that lies inside, with the rank that biting it leads to.
    pub fn options(&self, diagram: &Diagram) -> Vec<([u32; 2], u64)> {
        let lengths: Vec<usize> = diagram.row_lengths().map(|length| length as usize).collect();
        let own = self.rank(diagram);
        let mut options = Vec::new();
        for column in 0..lengths[0] {
            let mut rank = own;
            for row in (0..lengths.partition_point(|&length| length > column)).rev() {
                rank -= self.below(row, lengths[row]) - self.below(row, column);
                if rank > 0 {
                    options.push(([row as u32, column as u32], rank));
                }
            }
        }
        options
    }
}
