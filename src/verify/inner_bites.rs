//! The bites of a full board that lie in neither its first row nor its first column.
//!
//! Each leaves some full rows over a shorter rectangle. Taken row by row, they lead to ascending ranks.

use super::row_rules::Rows;

pub struct InnerBites<'a> {
    rules: &'a Rows<'a>,
    length: usize,
    /// For each number of full rows, the rank of those over one column.
    origins: Vec<u64>,
}

impl<'a> InnerBites<'a> {
    pub fn new(rules: &'a Rows<'a>, length: usize) -> Self {
        let rows = rules.tables.len();
        let origins = (0..rows).map(|full| rules.rank(&[vec![length; full], vec![1; rows - full]].concat()));
        InnerBites { rules, length, origins: origins.collect() }
    }

    /// The least rank from this one on that a bite leads to; `u64::MAX` if there is none.
    pub fn next_rank(&self, rank: u64) -> u64 {
        self.first_from(rank).map_or(u64::MAX, |[row, column]| self.rank_after(row, column))
    }

    /// The bite that leads to this rank.
    pub fn cell_of(&self, rank: u64) -> Vec<u32> {
        self.first_from(rank).into_iter().flatten().map(|x| x as u32).collect()
    }

    fn rank_after(&self, row: usize, column: usize) -> u64 {
        self.origins[row] + self.rules.rectangle(self.origins.len() - row, column)
    }

    fn first_from(&self, rank: u64) -> Option<[usize; 2]> {
        for row in 1..self.origins.len() {
            let column =
                self.rules.shortest_rectangle_from(self.origins.len() - row, rank.saturating_sub(self.origins[row]));
            if column < self.length {
                return Some([row, column]);
            }
        }
        None
    }
}
