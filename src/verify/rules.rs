//! The rules of Chomp, one move at a time, on plain row lists and element sets.
//!
//! Nothing here uses a kernel, and 2D ranks come from the formula in `docs/format.md`. Boxes and posets are ranked by
//! the same decision diagram as in the kernels.

use crate::{
    error::Result,
    position::{ElementSet, digest, joined},
    ranking::Space,
    store::Stored,
    table::Table,
};

/// The rules, for the positions of one table.
pub trait Rules: Sync {
    /// Calls `visit` with the table and rank of each option, until it returns `false`.
    fn options(&self, rank: u64, visit: &mut dyn FnMut(&Table, u64) -> Result<bool>) -> Result<()>;

    /// A function from a loss's rank to its share of the digest. It is quickest on ranks that lie close together.
    fn digester(&self) -> Box<dyn FnMut(u64) -> u64 + '_>;

    fn describe(&self, rank: u64) -> String;
}

/// Positions of exactly `tables.len()` rows; `tables` holds this family and the narrower ones.
pub struct Rows<'a> {
    pub tables: Vec<&'a Table>,
    /// For each row, the digest key of its first `n` cells.
    keys: Vec<Vec<u64>>,
    /// `choose[k][n]` is C(n, k).
    choose: Vec<Vec<u64>>,
}

impl<'a> Rows<'a> {
    pub fn new(tables: Vec<&'a Table>, longest: usize) -> Self {
        let mut choose = vec![vec![1u64; longest + tables.len()]];
        for k in 1..=tables.len() {
            let sums =
                choose[k - 1].iter().scan(0u64, |sum, &above| Some(std::mem::replace(sum, sum.saturating_add(above))));
            choose.push(sums.collect());
        }
        Rows { keys: (0..tables.len()).map(|row| digest::row_keys(row, longest)).collect(), tables, choose }
    }

    pub fn rank(&self, lengths: &[usize]) -> u64 {
        lengths.iter().rev().zip(1..).map(|(length, k)| self.choose[k][length + k - 2]).sum()
    }

    /// The rank, in their own family, of `rows` rows of this length.
    pub fn rectangle(&self, rows: usize, length: usize) -> u64 {
        self.choose[rows][length + rows - 1] - 1
    }

    /// The least length at which a rectangle of `rows` rows has at least this rank.
    pub fn shortest_rectangle_from(&self, rows: usize, rank: u64) -> usize {
        self.choose[rows].partition_point(|&count| count <= rank) + 1 - rows
    }

    pub fn is_rectangle_a_loss(&self, rows: usize, length: usize) -> Result<bool> {
        self.tables[rows - 1].is_loss(self.rectangle(rows, length))
    }

    fn lengths(&self, rank: u64) -> Vec<usize> {
        let mut lengths = vec![1; self.tables.len()];
        self.move_to(rank, &mut lengths);
        lengths
    }

    /// Changes the row lengths of any position to those of this rank, and searches only for those that differ.
    fn move_to(&self, mut rank: u64, lengths: &mut [usize]) {
        for (length, k) in lengths.iter_mut().zip((1..=self.tables.len()).rev()) {
            let counts = &self.choose[k];
            let mut n = *length + k - 2;
            if counts[n] > rank || counts.get(n + 1).is_some_and(|&next| next <= rank) {
                n = counts.partition_point(|&count| count <= rank) - 1;
            }
            rank -= counts[n];
            *length = n + 2 - k;
        }
    }
}

impl Rules for Rows<'_> {
    fn options(&self, rank: u64, visit: &mut dyn FnMut(&Table, u64) -> Result<bool>) -> Result<()> {
        let lengths = self.lengths(rank);
        let mut left = Vec::new();
        for (row, column) in
            (0..lengths.len()).flat_map(|row| (0..lengths[row]).map(move |column| (row, column))).skip(1)
        {
            left.clear();
            left.extend(&lengths[..row]);
            left.extend(lengths[row..].iter().map(|&length| length.min(column)).filter(|&length| length > 0));
            if !visit(self.tables[left.len() - 1], self.rank(&left))? {
                break;
            }
        }
        Ok(())
    }

    fn digester(&self) -> Box<dyn FnMut(u64) -> u64 + '_> {
        let mut lengths = self.lengths(0);
        Box::new(move |rank| {
            self.move_to(rank, &mut lengths);
            digest::of_loss(
                self.keys.iter().zip(&lengths).fold(0, |sum, (keys, &length)| sum.wrapping_add(keys[length])),
            )
        })
    }

    fn describe(&self, rank: u64) -> String {
        joined(self.lengths(rank), ",")
    }
}

pub struct Elements<'a> {
    pub table: &'a Table,
    pub space: &'a Space,
}

impl<'a> Elements<'a> {
    pub fn of(stored: &'a Stored) -> Result<Self> {
        Ok(Elements { table: &stored.table, space: stored.space()? })
    }

    /// Each element of the position, with the rank of what biting it leaves.
    pub fn bites(&self, position: &ElementSet) -> impl Iterator<Item = (usize, u64)> {
        let mut left = position.clone();
        position.ones().map(move |element| {
            left.clone_from(position);
            self.space.poset.bite(&mut left, element);
            (element, self.space.ideals.rank(&left))
        })
    }
}

impl Rules for Elements<'_> {
    fn options(&self, rank: u64, visit: &mut dyn FnMut(&Table, u64) -> Result<bool>) -> Result<()> {
        for (_, left) in self.bites(&self.space.elements_at(rank)) {
            if !visit(self.table, left)? {
                break;
            }
        }
        Ok(())
    }

    fn digester(&self) -> Box<dyn FnMut(u64) -> u64 + '_> {
        Box::new(|rank| self.space.digest_of(rank))
    }

    fn describe(&self, rank: u64) -> String {
        format!("the position of rank {rank}")
    }
}
